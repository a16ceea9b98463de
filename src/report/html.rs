//! Lays out the HTML of a report, with a function for each section of the page. maud escapes every
//! value that is spliced in, so names, comments and paths stay text. Only the program's own style
//! sheet and the chart that plotters has drawn go in unescaped.

use super::{
    Attachment, Page, Times, Verdict, board_picture, describe_moment, describe_world, diagrams,
};
use crate::engine::cpu::simd::InstructionSet;
use crate::engine::{EngineSpec, Finding};
use crate::rule::{Dynamics, Family};
use crate::timing::EngineRun;
use crate::timing::sweep::{Scaling, size_label};
use crate::{EngineKind, Result, Rule, World, count, machine};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// The most differing cells that the page lists.
const LISTED_CELLS: usize = 12;
/// The most lines of a board's comments that the page shows.
const COMMENT_LINES: usize = 40;
/// The page may load nothing from elsewhere, and may run no script.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub(super) fn page(page: &Page<'_>) -> Result<Markup> {
    let rule = page.board.rule;
    let subject = match page.times {
        Times::Runs(_) => describe_world(page.board),
        Times::Sweep(_) => rule.to_string(),
    };
    let (class, headline) = match page.verdict {
        Verdict::Match(_) => ("match", "The engines match"),
        Verdict::Different(_) => ("different", "The boards differ"),
    };
    Ok(html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (headline) ": " (subject) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { main {
                header class=(class) {
                    p.kind { "Soupglass · " (page.kind) }
                    h1 { (headline) }
                    p.verdict { (verdict(&page.verdict, rule)) }
                    p.faint { (subject) ", " (page.length) }
                }
                @if let Verdict::Different(finding) = page.verdict { (difference(finding, rule)) }
                @match page.times {
                    Times::Runs(runs) => (times(runs, rule)),
                    Times::Sweep(scaling) => (sweep(scaling)?),
                }
                (board(page.board, &page.board_caption)?)
                (computer(&page.times))
                (repetition(&page.command, page.attachment.as_ref()))
            } }
        }
    })
}

fn verdict(verdict: &Verdict<'_>, rule: Rule) -> String {
    let Finding {
        between: [first, second],
        generation,
        excerpts,
    } = match verdict {
        Verdict::Match(sentence) => return sentence.clone(),
        Verdict::Different(finding) => finding,
    };
    let difference = excerpts.difference;
    format!(
        "At {}, {first} and {second} differ in {}. The first is at x = {}, y = {}.",
        describe_moment(rule, *generation),
        count::of(difference.cells, "cell", "cells"),
        difference.x,
        difference.y
    )
}

/// Shows both boards around the first differing cell, and lists the cells that differ there.
fn difference(
    Finding {
        between, excerpts, ..
    }: &Finding,
    rule: Rule,
) -> Markup {
    let area = excerpts.area;
    html! { section {
        h2 { "Around the first differing cell" }
        div.pair {
            @for (side, name) in between.iter().enumerate() {
                figure { figcaption.name { (name) } (diagrams::excerpt(excerpts, side)) }
            }
        }
        p.key {
            span.swatch.differs {} "differs" span.swatch.alive {} "alive" span.swatch.dead {} "dead"
            @if rule.last_age() > 0 { span.swatch.dying {} "dying" }
            @if rule.has_barriers() { span.swatch.wall {} "wall" }
        }
        p.faint {
            "The pictures show columns " (area.x) " to " (area.right() - 1)
            " and rows " (area.y) " to " (area.bottom() - 1) "."
        }
        div.scrolls { table {
            tr { th { "x" } th { "y" } @for name in between { th { (name) } } }
            @for cell in excerpts.differing_cells().take(LISTED_CELLS) {
                tr { td { (cell.x) } td { (cell.y) } @for state in cell.states { td { (state) } } }
            }
        } }
    } }
}

fn software_caution() -> Markup {
    html! { p.caution { "The gpu engine ran on a software driver, which uses the CPU. Its times say nothing of real GPUs." } }
}

/// Lists every setting that has an effect on this engine under `rule`.
fn settings(spec: EngineSpec, rule: Rule) -> String {
    let is_gpu = spec.kind == EngineKind::Gpu;
    let settings = [
        (is_gpu && rule.family() == Family::Life).then(|| format!("fuse={}", spec.fuse)),
        spec.kind
            .can_skip(rule)
            .then(|| format!("skip={}", spec.skip)),
        (is_gpu && rule.dynamics() == Dynamics::Flooding)
            .then(|| format!("union-find={}", spec.union_find)),
    ];
    let settings: Vec<String> = settings.into_iter().flatten().collect();
    if settings.is_empty() {
        "none".into()
    } else {
        settings.join(", ")
    }
}

/// Charts and lists the times of engines that each ran one board.
fn times(runs: &[EngineRun], rule: Rule) -> Markup {
    let slowest = runs.iter().map(EngineRun::seconds).fold(0.0, f64::max);
    html! { section {
        h2 { "Times" }
        (diagrams::time_bars(runs))
        div.scrolls { table {
            tr { th { "Engine" } th { "Settings" } th { "Work" } th.number { "Time" } th.number { "Speed-up" } }
            @for run in runs {
                tr {
                    td { (run.spec.kind) }
                    td { (settings(run.spec, rule)) }
                    td { (run.work().unwrap_or_default()) }
                    td.number { (count::duration(run.timing.time)) }
                    td.number { (count::ratio(slowest / run.seconds())) " ×" }
                }
            }
        } }
        p.faint { "The times leave out loading the board and compiling the kernels. A speed-up is relative to the slowest engine." }
        @if runs.iter().any(|run| run.timing.is_software) { (software_caution()) }
    } }
}

/// Charts and lists the speeds of engines on boards of several sizes.
fn sweep(scaling: &Scaling) -> Result<Markup> {
    Ok(html! { section {
        h2 { "Times" }
        div.chart { (PreEscaped(scaling.svg()?)) }
        div.scrolls { table {
            tr {
                th { "Board" } th { "Engine" } th { "Settings" }
                th.number { "Cells a second" } th.number { "Spread" }
            }
            @for measurement in &scaling.measurements {
                tr {
                    td { (size_label(measurement.size)) }
                    td { (measurement.spec.kind) }
                    td { (settings(measurement.spec, scaling.rule)) }
                    td.number { (count::rounded(measurement.rate())) }
                    td.number { (count::percentage(measurement.rounds.spread())) }
                }
            }
        } }
        p.faint { "Each speed is that of the median round. The spread is the slowest round's time minus the fastest's, as a share of the median." }
        @for message in &scaling.left_out { p.caution { (message) } }
    } })
}

fn board(world: &World, caption: &str) -> Result<Markup> {
    let ((png, size), notes) = (board_picture::png(world)?, &world.notes);
    Ok(html! { section {
        h2 { "Board" }
        div.pair {
            figure {
                img src={ "data:image/png;base64," (BASE64_STANDARD.encode(png)) }
                    width=(size.width) height=(size.height) alt=(caption);
                figcaption { (caption) }
            }
            div {
                dl {
                    @if let Some(name) = &notes.name { dt { "Name" } dd { (name) } }
                    @if let Some(author) = &notes.author { dt { "Author" } dd { (author) } }
                    dt { "Rule" } dd { (world.rule) }
                    @if let Some(size) = world.cells.size() { dt { "Size" } dd { (size) } }
                    dt { "Edges" } dd { (world.edges) }
                    dt { "Population" } dd { (count::grouped(world.cells.population()?)) }
                    dt { "Hash" } dd { code { (format!("{:016x}", world.cells.hash())) } }
                }
                @if !notes.comments.is_empty() {
                    p.comments {
                        @for line in notes.comments.iter().take(COMMENT_LINES) { (line) "\n" }
                        @if notes.comments.len() > COMMENT_LINES { "…" }
                    }
                }
            }
        }
    } })
}

fn computer(times: &Times<'_>) -> Markup {
    let mut adapters: Vec<(&str, bool)> = match times {
        Times::Runs(runs) => runs
            .iter()
            .filter_map(|run| Some((run.timing.adapter.as_deref()?, run.timing.is_software)))
            .collect(),
        Times::Sweep(scaling) => scaling
            .adapter
            .iter()
            .map(|adapter| (adapter.name.as_str(), adapter.is_software))
            .collect(),
    };
    adapters.dedup();
    let threads = count::of(rayon::current_num_threads() as u64, "thread", "threads");
    html! { section {
        h2 { "Machine" }
        dl {
            @for (name, is_software) in adapters {
                dt { "GPU" } dd { (name) @if is_software { ", a software driver" } }
            }
            dt { "CPU" } dd { (machine::processor()) ", " (threads) ", " (InstructionSet::best().name()) }
            dt { "System" } dd { (machine::system()) }
            dt { "Version" } dd { "Soupglass " (env!("CARGO_PKG_VERSION")) }
        }
    } }
}

fn repetition(command: &str, attachment: Option<&Attachment>) -> Markup {
    html! { section {
        h2 { "To repeat it" }
        pre { code { (command) } }
        @match attachment {
            Some(Attachment { name, content: Some(content) }) => p {
                "This page holds the starting board, as "
                a download=(name) href={ "data:application/octet-stream;base64," (BASE64_STANDARD.encode(content)) } { (name) }
                "."
            },
            Some(_) => p { "The starting board is too large for this page, so the command needs a saved copy of it." },
            None => {},
        }
    } }
}
