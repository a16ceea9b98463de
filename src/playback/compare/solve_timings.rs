//! Two engines solve one flood, against the clock.

use crate::engine::EngineSpec;
use crate::playback::timeline::setup::Setup;
use crate::progress::Progress;
use crate::{Difference, Goal, Result, Simulation, Timing, World};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Solve {
    pub engine: EngineSpec,
    pub time: Duration,
    /// Each where the engine counts them.
    pub passes: Option<u64>,
    pub turns: Option<u128>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SolveTimings {
    pub solves: [Solve; 2],
    pub difference: Option<Difference>,
}

fn solve(world: &World, setup: &Setup, progress: &Progress) -> Result<(Solve, Simulation)> {
    let mut simulation = setup.start_warm(world, Goal::FixedPoint, progress)?;
    let timing = Timing::of(&mut simulation, Goal::FixedPoint, progress)?;
    let solve = Solve {
        engine: setup.options.spec().with_kind(timing.engine),
        time: timing.time,
        passes: timing.flood_passes(),
        turns: timing.turns,
    };
    Ok((solve, simulation))
}

impl SolveTimings {
    /// Also returns the solved boards.
    pub(crate) fn measure(
        world: &World,
        setups: &[Setup; 2],
        progress: &Progress,
    ) -> Result<(Self, [Simulation; 2])> {
        let (first, mut first_board) = solve(world, &setups[0], progress)?;
        let (second, mut second_board) = solve(world, &setups[1], progress)?;
        let difference = first_board
            .store()
            .cells(progress)?
            .difference(&second_board.store().cells(progress)?)?;
        Ok((
            Self {
                solves: [first, second],
                difference,
            },
            [first_board, second_board],
        ))
    }
}
