//! Times two engines as each *solves* the same barrier death board, which means taking it to the
//! fixed point where no more cells can die. It also compares their results. The window shows these
//! timings in a race, in the lockstep check and in the pass view.

use crate::engine::Excerpts;
use crate::playback::timeline::setup::Setup;
use crate::progress::Progress;
use crate::timing::EngineRun;
use crate::{Goal, Result, Simulation, Timing, World};

/// The measurements of two engines on one board.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SolveTimings {
    pub solves: [EngineRun; 2],
    /// Their results around the first cell that differs, or `None` if they agree.
    pub excerpts: Option<Excerpts>,
}

/// Solves `world` on an engine that has been warmed up, and returns the timing and the solved
/// board.
fn solve(world: &World, setup: &Setup, progress: &Progress) -> Result<(EngineRun, Simulation)> {
    let mut simulation = setup.start_warm(world, Goal::FixedPoint, progress)?;
    let timing = Timing::of(&mut simulation, Goal::FixedPoint, progress)?;
    Ok((EngineRun::new(setup.options.spec(), timing), simulation))
}

impl SolveTimings {
    /// Solves `world` with each of `setups` in turn, and returns the timings and the solved boards.
    pub(crate) fn measure(
        world: &World,
        setups: &[Setup; 2],
        progress: &Progress,
    ) -> Result<(Self, [Simulation; 2])> {
        let (first, mut first_board) = solve(world, &setups[0], progress)?;
        let (second, mut second_board) = solve(world, &setups[1], progress)?;
        let excerpts = Excerpts::between(
            &first_board.store().cells(progress)?,
            &second_board.store().cells(progress)?,
        )?;
        Ok((
            Self {
                solves: [first, second],
                excerpts,
            },
            [first_board, second_board],
        ))
    }
}
