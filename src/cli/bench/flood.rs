//! Measures barrier death for the table of `soupglass bench`. In barrier death, death spreads from
//! dead cells to live ones until barriers stop it, and a run of it is a *flood*. The six boards
//! range from the easiest flood to the most winding.

use super::{Bench, Row};
use crate::progress::Progress;
use crate::timing::{Harness, measure_engine, run_round};
use crate::{
    BarrierRule, Cells, EngineKind, EngineOptions, Fill, Recipe, Result, Rule, Size, World,
};

/// The name, the fill and the share of barriers of each board. A name that starts with "upright"
/// stands for the transposed board. `scripts/bench_peers.py` makes the same boards for OpenCV.
const BOARDS: [(&str, Fill, f64); 6] = [
    ("open", Fill::Random, 0.0),
    ("30% barriers", Fill::Random, 0.3),
    ("58% barriers", Fill::Random, 0.58),
    ("serpentine", Fill::Serpentine, 0.0),
    ("upright serpentine", Fill::Serpentine, 0.0),
    ("perfect maze", Fill::Maze, 0.0),
];

/// Adds a row for each size, board and engine.
pub(super) fn measure(bench: &mut Bench) -> Result<()> {
    let sides: &[u32] = if bench.is_quick {
        &[256]
    } else {
        &[2048, 4096]
    };
    for &side in sides {
        for (name, fill, barriers) in BOARDS {
            let recipe = Recipe::new(Size::square(side), Rule::Barrier(BarrierRule::Standard), 1);
            let mut world = Recipe {
                fill,
                barriers: Some(barriers),
                ..recipe
            }
            .generate()?;
            if let (true, Cells::Finite(board)) = (name.starts_with("upright"), &mut world.cells) {
                *board = board.transposed()?;
            }
            measure_board(bench, name, &world, recipe.size)?;
        }
    }
    Ok(())
}

/// Times how long each engine takes to solve `world`, and adds a row for each.
fn measure_board(bench: &mut Bench, name: &str, world: &World, size: Size) -> Result<()> {
    let progress = Progress::default();
    let (_, expected) = run_round(world, &EngineKind::Cpu.into(), 1, &progress)?;
    // The expected hash comes from the `cpu` engine. The reference is measured first, so that it
    // confirms that hash before any other row is printed.
    for kind in [EngineKind::Reference, EngineKind::Cpu]
        .into_iter()
        .chain(bench.gpu.as_ref().map(|_| EngineKind::Gpu))
    {
        let options = EngineOptions {
            gpu: bench.gpu.clone(),
            ..kind.into()
        };
        let harness = Harness {
            gpu: bench.gpu.as_ref(),
            ..Harness::FIXED
        };
        let (rounds, last) =
            measure_engine(harness, world, &options, &progress, |_| Ok(Some(expected)))?;
        let baseline = if kind == EngineKind::Reference {
            ""
        } else {
            "reference"
        };
        let note = last
            .flood_passes()
            .map_or(String::new(), |passes| format!("{passes} passes"));
        bench.add(Row {
            baseline,
            note,
            ..Row::new(name, size, kind.name(), rounds)
        })?;
    }
    Ok(())
}
