//! Fills in the HTML report of the comparison that is on in the window. That is a *race*, in which
//! two engines ran copies of the board, or the *lockstep* check, in which a second engine repeated
//! each step. `crate::report` lays out the page.

use super::lockstep::{LiveMismatch, LockstepChecker};
use super::race::Race;
use crate::error::refuse;
use crate::playback::timeline::Timeline;
use crate::progress::Progress;
use crate::report::{Attachment, Page, Times, Verdict, describe_length, describe_moment};
use crate::rule::Dynamics;
use crate::timing::EngineRun;
use crate::{Result, World, count};
use std::path::Path;

/// Returns the words of a command line that give the board `start`, and that board as an
/// attachment unless the command can generate it.
fn board_words(start: &World, timeline: &Timeline) -> Result<(String, Option<Attachment>)> {
    if let Some(recipe) = timeline
        .recipe()
        .filter(|_| start.generation == 0 && timeline.follows_recipe())
    {
        return Ok((recipe.options(), None));
    }
    let attachment = Attachment::of(start)?;
    Ok((attachment.name.into(), Some(attachment)))
}

fn engine_words([left, right]: &[EngineRun; 2]) -> String {
    format!("--engines {},{}", left.spec, right.spec)
}

/// Saves the report of a race, which must be over.
pub(super) fn save_race(
    race: &mut Race,
    timeline: &Timeline,
    path: &Path,
    progress: &Progress,
) -> Result<()> {
    if !race.is_over() {
        refuse!("the race has not finished, so it has no report yet");
    }
    let (report, mismatch, board) = (race.report(), race.mismatch()?, race.left_world(progress)?);
    let runs = report.sides.map(|side| side.run);
    let (words, attachment) = board_words(&race.start, timeline)?;
    let distance = report
        .distance
        .map_or(String::new(), |distance| format!(" --distance {distance}"));
    let lead = report.lead.map_or(String::new(), |lead| {
        let [faster, slower] = [lead.side, 1 - lead.side].map(|side| runs[side].spec);
        format!(
            ", and {faster} was {} times as fast as {slower}",
            count::ratio(lead.times_faster)
        )
    });
    let moment = describe_moment(
        board.rule,
        (report.distance.is_some() || mismatch.is_some()).then_some(board.generation),
    );
    let page = Page {
        kind: "Race",
        length: describe_length(board.rule, report.distance),
        verdict: match &mismatch {
            Some(mismatch) => Verdict::Different(&mismatch.finding),
            None => Verdict::Match(format!(
                "The final boards are the same in every cell{lead}."
            )),
        },
        board: &board,
        board_caption: format!("The board at {moment}, as {} computed it", runs[0].spec),
        times: Times::Runs(&runs),
        command: format!("soupglass {words} --race {}{distance}", engine_words(&runs)),
        attachment,
    };
    page.save(path)
}

/// Saves the report of the lockstep check. `runs` describes the engine and the one that checks it.
/// The page's command starts from the mismatch's example if there is one, and otherwise from the
/// last edit.
pub(super) fn save_lockstep(
    checker: &LockstepChecker,
    runs: [EngineRun; 2],
    mismatch: Option<&LiveMismatch>,
    timeline: &mut Timeline,
    path: &Path,
    progress: &Progress,
) -> Result<()> {
    let (state, rule) = (&checker.state, timeline.simulation().rule);
    let (verdict, end) = match (mismatch, state.through) {
        (Some(mismatch), _) => (
            Verdict::Different(&mismatch.finding),
            mismatch.finding.generation,
        ),
        _ if state.matches_search => {
            let sentence = "The fixed point is that of the breadth-first search, in every cell.";
            (Verdict::Match(sentence.into()), None)
        }
        (None, Some(through)) => {
            let cells = if state.has_sampled {
                "every sampled cell"
            } else {
                "every cell"
            };
            let (first, last) = (
                describe_moment(rule, Some(checker.first_generation)),
                count::grouped(through),
            );
            (
                Verdict::Match(format!(
                    "From {first} to {last}, {cells} was the same after each step."
                )),
                Some(through),
            )
        }
        (None, None) => refuse!("nothing has been checked yet; run or step the board first"),
    };
    let (start, (words, attachment)) = match mismatch {
        Some(LiveMismatch { example, .. }) => {
            let attachment = Attachment::of(example)?;
            (
                example.generation,
                (attachment.name.to_owned(), Some(attachment)),
            )
        }
        None => {
            let moment = match rule.dynamics() {
                Dynamics::Stepping => timeline.moment(timeline.unchanged_since()),
                Dynamics::Flooding => timeline.flood_start(),
            };
            let start = timeline.snapshot(moment, progress)?.world;
            (start.generation, board_words(&start, timeline)?)
        }
    };
    let generations = end.map(|end| end.saturating_sub(start));
    let length = generations.map_or(String::new(), |generations| {
        format!(" --generations {generations}")
    });
    let board = timeline.snapshot(timeline.now(), progress)?.world;
    let moment = describe_moment(
        rule,
        (!timeline.has_just_been_solved()).then_some(board.generation),
    );
    let page = Page {
        kind: "Lockstep check",
        length: format!("checked up to {}", describe_moment(rule, end)),
        verdict,
        board: &board,
        board_caption: format!("The board at {moment}"),
        times: Times::Runs(&runs),
        command: format!("soupglass compare {words} {}{length}", engine_words(&runs)),
        attachment,
    };
    page.save(path)
}
