//! Barrier death on six boards, from the easiest flood to the most winding.

use super::{Bench, Row, check_hash};
use crate::{BarrierRule, Cells, EngineKind, EngineOptions, Fill, Goal, Recipe, Result, Rule, Simulation, Size, World};
use std::time::Instant;

const ROUNDS: usize = 3;

/// Name, fill and barrier share. `scripts/bench_peers.py` makes the same boards for OpenCV.
const BOARDS: [(&str, Fill, f64); 6] = [
    ("open", Fill::Random, 0.0),
    ("30% barriers", Fill::Random, 0.3),
    ("58% barriers", Fill::Random, 0.58),
    ("serpentine", Fill::Serpentine, 0.0),
    ("upright serpentine", Fill::Serpentine, 0.0),
    ("perfect maze", Fill::Maze, 0.0),
];

pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let sides: &[u32] = if bench.is_quick { &[256] } else { &[2048, 4096] };
    for &side in sides {
        for (name, fill, barriers) in BOARDS {
            let recipe = Recipe::new(Size::square(side), Rule::Barrier(BarrierRule::Standard), 1);
            let mut world = Recipe { fill, barriers: Some(barriers), ..recipe }.generate()?;
            if let (true, Cells::Finite(board)) = (name.starts_with("upright"), &mut world.cells) {
                *board = board.transposed()?;
            }
            measure_board(bench, name, &world, recipe.size)?;
        }
    }
    Ok(())
}

fn measure_board(bench: &mut Bench, name: &str, world: &World, size: Size) -> Result<()> {
    let mut expected = None;
    for kind in [EngineKind::Reference, EngineKind::Cpu].into_iter().chain(bench.gpu.as_ref().map(|_| EngineKind::Gpu))
    {
        let options = EngineOptions { gpu: bench.gpu.clone(), ..kind.into() }.with_goal(Goal::FixedPoint);
        let mut passes = 0;
        let mut round = |_| {
            let mut simulation = Simulation::new(world.try_clone()?, &options)?;
            let started = Instant::now();
            simulation.solve()?;
            let seconds = started.elapsed().as_secs_f64();
            passes = simulation.flood().passes;
            let hash = simulation.into_world()?.cells.hash();
            check_hash(kind.name(), hash, *expected.get_or_insert(hash)).map(|()| seconds)
        };
        // Only the GPU has anything to warm up: its first round compiles shaders.
        let device = bench.gpu.clone().filter(|_| kind == EngineKind::Gpu);
        if let Some(gpu) = &device {
            round(0)?;
            gpu.take_busy_time();
        }
        let seconds = (0..ROUNDS).map(round).collect::<Result<Vec<f64>>>()?;
        let baseline = if kind == EngineKind::Reference { "" } else { "reference" };
        let note = if kind == EngineKind::Gpu { format!("{passes} passes") } else { String::new() };
        bench.add(Row {
            board: name.into(),
            size,
            path: kind.name().into(),
            generations: 1,
            seconds,
            busy_time: device.and_then(|gpu| gpu.take_busy_time()),
            baseline,
            note,
        })?;
    }
    Ok(())
}
