//! The census of a soup's ash, beside the generations of a fresh soup that it may take as long as.

use super::{Bench, Row};
use crate::census::Census;
use crate::progress::Progress;
use crate::{EngineKind, Error, Recipe, Result, Rule, Simulation, Size};
use std::time::Instant;

const ROUNDS: usize = 3;
const FRESH_GENERATIONS: u128 = 1500;
const ASH_AGE: u128 = 20_000;
const FRESH_PATH: &str = "cpu x 1500";

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let size = Size::square(if bench.is_quick { 256 } else { 8192 });
    let soup = Recipe::new(size, Rule::CONWAY, 1).generate()?;
    let run = |generations: u128| {
        let (mut simulation, started) = (Simulation::new(soup.try_clone()?, &EngineKind::Cpu.into())?, Instant::now());
        simulation.advance(generations).map(|()| (started.elapsed().as_secs_f64(), simulation))
    };
    let row = |board: &str, path: &str, seconds: Vec<f64>| Row {
        board: board.into(),
        size,
        path: path.into(),
        generations: 1,
        seconds,
        busy_time: None,
        baseline: "",
        note: String::new(),
    };
    let seconds = (0..ROUNDS).map(|_| Ok(run(FRESH_GENERATIONS)?.0)).collect::<Result<_>>()?;
    bench.add(row("fresh soup", FRESH_PATH, seconds))?;

    let ash = run(ASH_AGE)?.1.into_world()?;
    let (first, mut seconds) = (Census::take(&ash, &Progress::default())?, Vec::new());
    for _ in 0..ROUNDS {
        let started = Instant::now();
        let census = Census::take(&ash, &Progress::default())?;
        seconds.push(started.elapsed().as_secs_f64());
        if census != first {
            return Err(Error::machine("two censuses of one board differ"));
        }
    }
    bench.add(Row { baseline: FRESH_PATH, note: first.summary(), ..row("ash", "census", seconds) })
}
