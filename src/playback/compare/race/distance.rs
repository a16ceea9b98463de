//! Picks the *distance* of a race, which is the number of generations that both engines run, if the
//! user has not chosen one. A short trial of each engine tells how far it gets in a few seconds.

use crate::playback::timeline::setup::Setup;
use crate::progress::Progress;
use crate::{Goal, Result, World};
use std::time::Duration;

/// The time that the slower engine should need.
const RACE_TIME: Duration = Duration::from_secs(5);
/// The time after which a trial ends.
const TRIAL_TIME: Duration = Duration::from_millis(100);
/// The number of generations after which a trial ends, before a small soup has turned to ash.
const TRIAL_GENERATIONS: u128 = 1024;
/// The longest distance that is picked. A longer race would measure little but the skipping of ash.
const LONGEST: u128 = 1_000_000;

/// Returns a round distance that takes the slower of the two engines about [`RACE_TIME`] at most.
pub(super) fn pick(start: &World, setups: &[Setup; 2], progress: &Progress) -> Result<u128> {
    let [left, right] = setups;
    let reach = reach_of(start, left, progress)?.min(reach_of(start, right, progress)?);
    Ok(rounded_down((reach as u128).clamp(1, LONGEST)))
}

/// Estimates how many generations an engine runs in [`RACE_TIME`].
fn reach_of(start: &World, setup: &Setup, progress: &Progress) -> Result<f64> {
    let mut simulation = setup.start_warm(start, Goal::Generations(1), progress)?;
    let (started, mut generations) = (setup.clock.now(), 0);
    while generations < TRIAL_GENERATIONS && setup.clock.since(started) < TRIAL_TIME {
        let stride = generations.max(1);
        simulation.advance_with_progress(stride, &progress.uncounted())?;
        generations += stride;
    }
    let trial = setup.clock.since(started).max(Duration::from_micros(1));
    let trials = RACE_TIME.div_duration_f64(trial);
    // A pattern on the unbounded plane may spread both ways, so that twice the distance takes eight
    // times as long.
    let factor = if simulation.size.is_some() {
        trials
    } else {
        trials.cbrt()
    };
    Ok(generations as f64 * factor)
}

/// Rounds a positive number down to 1, 2 or 5 times a power of ten.
fn rounded_down(number: u128) -> u128 {
    let decade = 10u128.pow(number.ilog10());
    match number / decade {
        1 => decade,
        2..5 => 2 * decade,
        _ => 5 * decade,
    }
}
