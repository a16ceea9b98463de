//! Measures the census for the table of `soupglass bench`. The census counts and names the objects
//! in *ash*, which is what remains of a random board (a soup) once it has calmed down. Its baseline
//! is the time of 1,500 generations of the fresh soup, which the census is meant not to exceed.

use super::{Bench, Row};
use crate::census::Census;
use crate::progress::Progress;
use crate::timing::{Harness, run_round, time};
use crate::{EngineKind, Recipe, Result, Rule, Simulation, Size};
use std::hash::BuildHasher;

/// The number of generations that the baseline runs.
const FRESH_GENERATIONS: u128 = 1500;
/// The generation at which the soup counts as ash.
const ASH_AGE: u128 = 20_000;
/// The name of the baseline in the table.
const FRESH_PATH: &str = "cpu x 1500";

/// Adds a row for the baseline and a row for the census.
pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let size = Size::square(if bench.is_quick { 256 } else { 8192 });
    let soup = Recipe::new(size, Rule::CONWAY, 1).generate()?;
    let (options, progress) = (EngineKind::Cpu.into(), Progress::default());
    let fresh = |_| {
        run_round(&soup, &options, FRESH_GENERATIONS, &progress)
            .map(|(timing, hash)| (timing.time, hash))
    };
    bench.add(Row::new(
        "fresh soup",
        size,
        FRESH_PATH,
        Harness::FIXED.measure("cpu", fresh, |_| Ok(None))?,
    ))?;

    let mut simulation = Simulation::new(soup, &options)?;
    simulation.advance(ASH_AGE)?;
    let (ash, mut note) = (simulation.into_world()?, String::new());
    // The census's summary is hashed in place of a board, so that the rounds have to agree.
    let count = |_| {
        let time = time(|| Census::take(&ash, &progress).map(|census| note = census.summary()))?;
        Ok((time, rustc_hash::FxBuildHasher.hash_one(&note)))
    };
    let rounds = Harness::FIXED.measure("the census", count, |_| Ok(None))?;
    bench.add(Row {
        baseline: FRESH_PATH,
        note,
        ..Row::new("ash", size, "census", rounds)
    })
}
