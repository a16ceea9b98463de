//! Writes a *report*, which is one HTML page about a comparison of engines. The page needs no other
//! file and no network, so that it can be posted or attached to a bug.
//!
//! `soupglass compare`, `soupglass bench` and the window each fill a [`Page`]. `html` lays it out
//! with maud, which escapes all text. `board_picture` and `diagrams` draw its figures on the CPU,
//! so that a report about a faulty GPU does not depend on that GPU.

mod board_picture;
mod diagrams;
mod html;
#[cfg(test)]
mod tests;

use crate::engine::Finding;
use crate::error::refuse;
use crate::format::{self, Format, atomic};
use crate::timing::EngineRun;
use crate::timing::sweep::Scaling;
use crate::{Error, Result, Rule, World, count, world};
use std::path::Path;

/// The most bytes that a board may take, in memory and as a file, to be attached to the page.
const MAX_ATTACHED_BYTES: usize = 4 << 20;
/// The most cells of the board that a sweep's page shows, unless all of its boards are larger.
const MAX_SWEEP_PICTURE_CELLS: u64 = 1 << 20;

/// The content of a report.
pub(crate) struct Page<'a> {
    /// The kind of comparison, such as "Race".
    pub kind: &'static str,
    /// The extent of what was run, as in "for 100 generations".
    pub length: String,
    pub verdict: Verdict<'a>,
    /// The board that the page shows.
    pub board: &'a World,
    /// The words under that board's picture, as in "The board at generation 100".
    pub board_caption: String,
    pub times: Times<'a>,
    /// The command line that repeats the comparison.
    pub command: String,
    /// The board that `command` starts from, if the command cannot generate it.
    pub attachment: Option<Attachment>,
}

/// The result of a comparison.
pub(crate) enum Verdict<'a> {
    /// The engines agree. The sentence says how much was compared.
    Match(String),
    Different(&'a Finding),
}

/// The timings that a page charts.
pub(crate) enum Times<'a> {
    /// Each engine ran one board.
    Runs(&'a [EngineRun]),
    /// Each engine ran boards of several sizes.
    Sweep(&'a Scaling),
}

/// A board's file, which the page offers as a download.
pub(crate) struct Attachment {
    pub name: &'static str,
    /// The file's content, or `None` if it is too large to go into the page.
    content: Option<Vec<u8>>,
}

impl Attachment {
    /// Writes `world` in a format that loses nothing of it.
    pub fn of(world: &World) -> Result<Self> {
        let (format, name) = match world.cells.size() {
            _ if world.rule.has_barriers() => (Format::Pbm, "board.pbm"),
            Some(_) => (Format::Rle, "board.rle"),
            None => (Format::Macrocell, "board.mc"),
        };
        let mut content = Vec::new();
        let is_small = world.cells.bytes() <= MAX_ATTACHED_BYTES as u128;
        if is_small {
            format::write(world, format, &mut content)?;
        }
        let fits = is_small && content.len() <= MAX_ATTACHED_BYTES;
        Ok(Self {
            name,
            content: fits.then_some(content),
        })
    }
}

impl Page<'_> {
    /// Writes the page to `path`, and replaces any file there atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        let text = html::page(self)?.into_string();
        atomic::replace(path, |file| {
            file.write_all(text.as_bytes()).map_err(Error::from_write)
        })
    }
}

/// Refuses a path that is not named like a web page, so that a slip cannot replace a board's file.
pub(crate) fn check_name(path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if extension != "html" && extension != "htm" {
        refuse!(
            "{}: a report is a web page, so name it .html",
            path.display()
        );
    }
    Ok(())
}

/// Writes the report of a sweep, which times engines on boards of several sizes.
pub(crate) fn save_sweep(scaling: &Scaling, path: &Path) -> Result<()> {
    let mut sizes = scaling
        .measurements
        .iter()
        .map(|measurement| measurement.size);
    let size = sizes
        .rfind(|size| size.area() <= MAX_SWEEP_PICTURE_CELLS)
        .unwrap_or(scaling.measurements[0].size);
    let page = Page {
        kind: "Sweep",
        length: "on boards of several sizes".into(),
        verdict: Verdict::Match(
            "Every timed run ended with the same hash as the cpu engine's.".into(),
        ),
        board: &scaling.recipe(size).generate()?,
        board_caption: format!("The {size} board before the first round"),
        times: Times::Sweep(scaling),
        command: scaling.command(),
        attachment: None,
    };
    page.save(path)
}

/// Names a world's rule and board, as in "B3/S23 on a 64 x 64 board with wrap edges".
pub(crate) fn describe_world(world: &World) -> String {
    let size = world.cells.size();
    let edges = size.map_or(String::new(), |_| format!(" with {} edges", world.edges));
    format!("{} on {}{edges}", world.rule, world::describe(size))
}

/// Says how far a run goes, which is to the fixed point if there is no number of `generations`.
pub(crate) fn describe_length(rule: Rule, generations: Option<u128>) -> String {
    let step = rule.step_name();
    generations.map_or("to the fixed point".into(), |generations| {
        format!("for {}", count::of(generations, step, &format!("{step}s")))
    })
}

/// Names a generation, as in "generation 1,200", or the fixed point for `None`.
pub(crate) fn describe_moment(rule: Rule, generation: Option<u128>) -> String {
    generation.map_or("the fixed point".into(), |generation| {
        format!("{} {}", rule.step_name(), count::grouped(generation))
    })
}
