//! Finds a random rule that is worth watching, for the window's "Surprise me". Each rule that is
//! drawn gets a *trial* on a small soup. Most random rules fail it, because their soups die out,
//! freeze, or fill the board with noise.

use crate::board::Rect;
use crate::error::refuse;
use crate::progress::Progress;
use crate::{Board, EngineKind, Recipe, Result, Rule, Simulation, Size};

/// The most rules that are tried.
const MAX_TRIALS: u32 = 3000;
/// The side of a trial's board in cells, for each cell of the rule's range up to [`MAX_SIDE`].
const SIDE_PER_RANGE: u32 = 64;
const MAX_SIDE: u32 = 384;
const GENERATIONS: u128 = 120;
/// The shares of the board that may be alive or dying at the end of a trial.
const POPULATIONS: std::ops::Range<f64> = 0.015..0.6;
/// The shares of the board that may differ then from twelve generations earlier. Noise changes more.
const CHANGES: std::ops::Range<f64> = 0.008..0.25;

/// Returns a random rule with the neighbourhood and the states of `like` that passes its trial.
pub(crate) fn surprising_rule(like: Rule, seed: u64, progress: &Progress) -> Result<Rule> {
    let mut random = fastrand::Rng::with_seed(seed);
    for _ in 0..MAX_TRIALS {
        let rule = like.randomised(&mut random)?;
        if rule != like && passes_trial(rule, progress)? {
            return Ok(rule);
        }
    }
    refuse!(
        "none of {MAX_TRIALS} random rules with this neighbourhood and these states stayed lively"
    )
}

/// Returns whether a soup under `rule` is still partly alive and partly changing after a while.
fn passes_trial(rule: Rule, progress: &Progress) -> Result<bool> {
    let range = rule.requirements().range;
    let side = (SIDE_PER_RANGE * range).min(MAX_SIDE).max(4 * range);
    let soup = Recipe::new(Size::square(side), rule, 1).generate()?;
    let mut simulation = Simulation::new(soup, &EngineKind::Cpu.into())?;
    let mut after = |generations: u128| -> Result<Board> {
        simulation.advance_with_progress(generations, &progress.uncounted())?;
        simulation.store().read(Rect::square(0, 0, side.into()))
    };
    // Twelve generations are a whole number of periods for nearly every oscillator.
    let (earlier, last) = (after(GENERATIONS - 12)?, after(12)?);
    let share = |cells: u64| cells as f64 / last.size().area() as f64;
    Ok(POPULATIONS.contains(&share(last.population()))
        && CHANGES.contains(&share(last.differing_cells(&earlier).count())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_that_die_freeze_or_fill_up_are_passed_over() {
        let passes =
            |text: &str| passes_trial(text.parse().unwrap(), &Progress::default()).unwrap();
        for lively in ["Life", "Day & Night", "HighLife"] {
            assert!(passes(lively), "{lively}");
        }
        for dull in [
            "B/S",
            "B3/S",
            "Life without Death",
            "B345678/S345678",
            "B234/S234",
            "Maze",
        ] {
            assert!(!passes(dull), "{dull}");
        }
    }

    #[test]
    fn a_surprise_keeps_the_neighbourhood_and_the_states() {
        for (text, seed) in ["Life", "B2/S34H", "345/2/4", "Bugs"].into_iter().zip(1..) {
            let like: Rule = text.parse().unwrap();
            let rule = surprising_rule(like, seed, &Progress::default()).unwrap();
            let parts = |rule: Rule| {
                (
                    rule.is_hexagonal(),
                    rule.last_age(),
                    rule.requirements().range,
                )
            };
            assert!(rule != like && parts(rule) == parts(like), "{text}: {rule}");
        }
    }
}
