//! Defines the boards on which `soupglass doctor` checks an engine, and those on which it times
//! one. A check compares an engine with the `reference` engine, which is plain cell-by-cell code.
//! It covers the cells, the population count, and the downsampled picture that the window would
//! draw.

use crate::board::downsample::{ALIVE, Blocks};
use crate::progress::Progress;
use crate::timing::{Harness, WHOLE_PASSES, measure_engine};
use crate::{
    Cells, Edges, EngineKind, EngineOptions, Fill, Fuse, Recipe, Result, Simulation, Size, Skip,
    World,
};
use std::time::Duration;

/// The shortest time for which the speed of Life is measured.
const TIMED: Duration = Duration::from_millis(100);

/// The description of one board to generate, and of how to run it.
struct Case {
    rule: &'static str,
    size: [u32; 2],
    edges: Edges,
    fill: Fill,
    density: Option<f64>,
    /// The number of generations that the GPU computes in one pass.
    fuse: Fuse,
    /// The number of generations to run, or `None` to solve barrier death.
    generations: Option<u128>,
}

/// The defaults of a Life case.
const LIFE: Case = Case {
    rule: "B3/S23",
    size: [1, 1],
    edges: Edges::Wrap,
    fill: Fill::Random,
    density: None,
    fuse: Fuse::Off,
    generations: Some(23),
};
/// The defaults of a barrier-death case.
const FLOOD: Case = Case {
    rule: "barrier",
    edges: Edges::Dead,
    density: Some(0.999),
    generations: None,
    ..LIFE
};

/// The cases. Their sizes fall just beside the sizes of the units in which the engines store and
/// compute cells: words, texels, tiles and groups of GPU lanes.
const CASES: [Case; 14] = [
    Case {
        size: [7, 5],
        ..LIFE
    },
    Case {
        size: [129, 67],
        edges: Edges::Dead,
        rule: "B3678/S34678",
        ..LIFE
    },
    Case {
        size: [447, 33],
        rule: "B0134/S0358",
        ..LIFE
    },
    Case {
        size: [4099, 70],
        fuse: Fuse::Depth(3),
        ..LIFE
    },
    Case {
        size: [4096, 41],
        edges: Edges::Dead,
        fuse: Fuse::Depth(2),
        ..LIFE
    },
    Case {
        size: [130, 67],
        rule: "B3/S2-i34q",
        ..LIFE
    },
    Case {
        size: [257, 45],
        rule: "345/2/6",
        density: Some(0.2),
        ..LIFE
    },
    Case {
        size: [259, 131],
        rule: "R5,C0,M1,S34..58,B34..45,NM",
        generations: Some(9),
        ..LIFE
    },
    // This board is so sparse that the engines soon skip most of its tiles.
    Case {
        size: [1153, 257],
        density: Some(0.025),
        generations: Some(150),
        ..LIFE
    },
    Case {
        size: [257, 131],
        generations: Some(9),
        ..FLOOD
    },
    Case {
        size: [511, 385],
        ..FLOOD
    },
    Case {
        size: [511, 385],
        fill: Fill::Maze,
        density: None,
        ..FLOOD
    },
    Case {
        size: [130, 129],
        rule: "barrier-porous",
        ..FLOOD
    },
    Case {
        size: [63, 300],
        rule: "barrier-smother",
        ..FLOOD
    },
];

/// A case with its generated board and the reference engine's result.
pub(super) struct Check {
    case: &'static Case,
    world: World,
    expected: CaseResult,
}

/// The results of running one case on one engine.
struct CaseResult {
    cells: Cells,
    population: u128,
    /// Whether each block of the downsampled picture has a live cell.
    picture: Vec<bool>,
}

impl Case {
    /// Runs this case from `world` on the engine of `options`.
    fn run(&self, world: &World, options: &EngineOptions) -> Result<CaseResult> {
        let mut simulation = Simulation::new(
            world.clone(),
            &EngineOptions {
                fuse: self.fuse,
                ..options.clone()
            },
        )?;
        match self.generations {
            Some(generations) => simulation.advance(generations)?,
            None => drop(simulation.solve()?),
        }
        let store = simulation.store();
        let shares = store
            .downsample(Blocks::covering(store.extent(), 1))?
            .into_shares()?;
        Ok(CaseResult {
            cells: store.cells(&Progress::default())?,
            population: store.counts()?.population,
            picture: shares.iter().map(|share| share[ALIVE] > 0).collect(),
        })
    }
}

impl Check {
    /// Generates the board of every case, and runs the reference engine on it.
    pub fn all() -> Result<Vec<Self>> {
        let prepare = |case: &'static Case| {
            let recipe = Recipe::new(
                Size::new(case.size[0], case.size[1])?,
                case.rule.parse()?,
                1,
            );
            let world = Recipe {
                fill: case.fill,
                edges: Some(case.edges),
                density: case.density,
                ..recipe
            }
            .generate()?;
            Ok(Self {
                case,
                expected: case.run(&world, &EngineKind::Reference.into())?,
                world,
            })
        };
        CASES.iter().map(prepare).collect()
    }

    /// Returns the options with which `soupglass compare` runs the same board.
    pub fn options(&self) -> String {
        let Case {
            rule,
            size: [width, height],
            edges,
            fill,
            density,
            fuse,
            generations,
        } = self.case;
        let mut options =
            format!("--rule {rule} --size {width}x{height} --edges {edges} --fill {fill} --seed 1");
        options.extend(density.map(|density| format!(" --density {density}")));
        options.extend(generations.map(|generations| format!(" --generations {generations}")));
        if let Fuse::Depth(depth) = fuse {
            options += &format!(" --fuse {depth}");
        }
        options
    }

    /// Runs the engine of `options`, and describes how its result differs from the reference's, if
    /// it does.
    pub fn difference(&self, options: &EngineOptions) -> Result<Option<String>> {
        let (found, expected) = (self.case.run(&self.world, options)?, &self.expected);
        Ok(
            if let Some(crate::Difference { cells, x, y }) =
                found.cells.difference(&expected.cells)?
            {
                Some(format!("cells that differ: {cells}, the first at {x}, {y}"))
            } else if found.population != expected.population {
                Some(format!(
                    "the population is counted as {}, and is {}",
                    found.population, expected.population
                ))
            } else {
                (found.picture != expected.picture)
                    .then(|| "the cells are right, and their picture is not".into())
            },
        )
    }
}

/// Returns the cell updates a second on a fresh random board of Life, with no tiles skipped.
pub(super) fn life_rate(options: &EngineOptions, side: u32, fuse: Fuse) -> Result<f64> {
    let harness = Harness {
        unit: WHOLE_PASSES,
        min_time: TIMED,
        max_generations: u128::MAX,
        rounds: 1,
        gpu: None,
    };
    rate(
        harness,
        LIFE.rule,
        side,
        &EngineOptions {
            fuse,
            skip: Skip::Off,
            ..options.clone()
        },
    )
}

/// Returns the cells a second at which the engine solves a random board of barrier death.
pub(super) fn flood_rate(options: &EngineOptions, side: u32) -> Result<f64> {
    rate(
        Harness {
            rounds: 1,
            ..Harness::FIXED
        },
        FLOOD.rule,
        side,
        options,
    )
}

/// Times the engine on a generated square board, and returns its cells a second.
fn rate(harness: Harness<'_>, rule: &str, side: u32, options: &EngineOptions) -> Result<f64> {
    let world = Recipe::new(Size::square(side), rule.parse()?, 1).generate()?;
    let (rounds, _) = measure_engine(harness, &world, options, &Progress::default(), |_| Ok(None))?;
    Ok(rounds.rate(Size::square(side).area()))
}
