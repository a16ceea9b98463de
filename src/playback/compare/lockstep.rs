//! Implements the *lockstep* check, in which a second engine on the CPU (the *checker*) repeats
//! each step of the engine that runs the window's board. The checker starts from the cells before
//! the step, and must reach the cells after it. A disagreement is a *mismatch*.
//!
//! If the checker cannot keep up with the whole board, it checks one square *tile* in each step. It
//! then starts from the tile's *light cone*, which is the tile with a margin that holds every cell
//! that can affect the tile within the step.
//!
//! ```text
//!   before the step        after the step
//!   +-------------+
//!   |   margin    |
//!   |   +-----+   |           +-----+
//!   |   |tile |   |    -->    |tile |   is compared with the engine's cells
//!   |   +-----+   |           +-----+
//!   +-------------+
//! ```

use super::differences::Differences;
use crate::board::Rect;
use crate::engine::compare::compare_with;
use crate::engine::{EngineSpec, Excerpts, Finding, Store, Work};
use crate::playback::timeline::setup::Setup;
use crate::progress::Progress;
use crate::timing::EngineRun;
use crate::{
    Board, Edges, EngineKind, EngineOptions, Goal, Result, Simulation, Size, Skip, Timing, World,
};
use std::sync::Arc;
use std::time::Duration;

/// The most cells that a change may travel in one check, which bounds the margin. A check always
/// covers at least one generation, even if the rule's range is greater than this.
const MAX_TRAVEL: u32 = 64;
/// The smallest side and the starting side of a tile, if the checker is the `cpu` engine. With a
/// smaller tile, a check would spend most of its time waiting for the GPU.
const TILES_FOR_CPU: [u32; 2] = [2048, 8192];
/// The smallest side and the starting side of a tile, if the checker is the `reference` engine.
const TILES_FOR_REFERENCE: [u32; 2] = [256, 512];
/// The time that a check may take before the tile shrinks. A check may also take four times as long
/// as the step itself, if that is longer.
const MAX_CHECK_TIME: Duration = Duration::from_millis(80);

/// The progress of the lockstep check, as the window shows it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LockstepReport {
    pub checker: EngineKind,
    /// The last generation that has been checked and found right, if any has.
    pub through: Option<u128>,
    /// The share of the board that the last check covered.
    pub share: f64,
    /// Whether any check has covered less than the whole board.
    pub has_sampled: bool,
    /// The area that the last check covered.
    pub area: Option<Rect>,
    /// The cell updates a second of the engine, and then of the checker.
    pub rates: [f64; 2],
    /// Whether barrier death's fixed point has been found to match the result of the reference
    /// engine's breadth-first search.
    pub matches_search: bool,
}

/// A disagreement between two engines that was found while the window ran a board.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LiveMismatch {
    pub finding: Finding,
    /// The smallest world that was found to reproduce the disagreement.
    pub example: Arc<World>,
}

/// The checker's last result, which the window draws.
pub(crate) struct Checked {
    pub area: Rect,
    /// The cells of `area` as the checker computed them.
    pub expected: Board,
    /// The cells in which the engine differs, or `None` if it agrees.
    pub differences: Option<Differences>,
}

/// The state of the lockstep check on one board.
pub(crate) struct LockstepChecker {
    pub state: LockstepReport,
    pub checked: Option<Checked>,
    /// The generation from which the board has been checked.
    pub first_generation: u128,
    /// The current side of a tile, in cells.
    tile: u32,
    least_tile: u32,
    /// The number of checks so far, which decides the next tile.
    checks: u64,
    /// The engine that is being checked, which is never `auto`.
    engine: EngineKind,
    /// The time that the engine and the checker have each spent on the checked generations.
    times: [Duration; 2],
    /// The share of those generations' cells that the checker has computed.
    covered: Work,
}

/// Copies the light cone of `area` into a world of its own, in which that area evolves for `steps`
/// generations just as it does in `simulation`. Also returns the area's place in that world.
fn light_cone(simulation: &mut Simulation, area: Rect, steps: u128) -> Result<(World, Rect)> {
    let whole = simulation.store().extent();
    // The margin is one cell wider, because barrier death treats the rim of a board differently.
    let wide = area.grown(steps as i128 * i128::from(simulation.rule.requirements().range) + 1);
    let (board, cone, edges) = if area == whole || simulation.edges == Edges::Dead {
        let cone = wide.intersection(whole).unwrap_or(whole);
        (simulation.store().read(cone)?, cone, simulation.edges)
    } else {
        (
            simulation.store().read_around(wide, Edges::Wrap)?,
            wide,
            Edges::Dead,
        )
    };
    let world = World {
        generation: simulation.generation,
        ..World::new(board, simulation.rule, edges)?
    };
    Ok((world, area.shifted(-cone.x, -cone.y)))
}

impl LockstepChecker {
    pub fn new(simulation: &Simulation) -> Self {
        let checker = simulation.engine().checker();
        let state = LockstepReport {
            checker,
            through: None,
            share: 1.0,
            has_sampled: false,
            area: None,
            rates: [0.0; 2],
            matches_search: false,
        };
        let [least_tile, tile] = if checker == EngineKind::Cpu {
            TILES_FOR_CPU
        } else {
            TILES_FOR_REFERENCE
        };
        Self {
            state,
            checked: None,
            first_generation: simulation.generation,
            tile,
            least_tile,
            checks: 0,
            engine: simulation.engine(),
            times: [Duration::ZERO; 2],
            covered: Work::default(),
        }
    }

    /// Returns the checker's options. It never skips inactive tiles, because it could then share
    /// the engine's mistake about which tiles are inactive.
    fn checker_options(&self) -> EngineOptions {
        EngineOptions {
            skip: Skip::Off,
            ..self.state.checker.into()
        }
    }

    /// Describes the work of the engine, whose settings are `asked`, and of the checker.
    pub fn runs(&self, simulation: &Simulation, asked: EngineSpec) -> [EngineRun; 2] {
        let own = Timing {
            passes: 0,
            ..Timing::so_far(simulation, self.times[0])
        };
        let checking = Timing {
            engine: self.state.checker,
            adapter: None,
            is_software: false,
            time: self.times[1],
            computed_share: own.computed_share.map(|_| self.covered.computed_share()),
            ..own
        };
        [
            EngineRun::new(asked, own),
            EngineRun::new(self.checker_options().spec(), checking),
        ]
    }

    /// Returns the next tile to check. The tiles come in reading order, and then start again.
    fn next_area(&mut self, size: Size) -> Rect {
        let (columns, rows) = (
            u64::from(size.width.div_ceil(self.tile)),
            u64::from(size.height.div_ceil(self.tile)),
        );
        let (index, side) = (self.checks % (columns * rows), i128::from(self.tile));
        self.checks += 1;
        let tile = Rect::square(
            i128::from(index % columns) * side,
            i128::from(index / columns) * side,
            side,
        );
        tile.intersection(size.rect())
            .expect("the tile starts inside the board")
    }

    /// Runs `simulation` for as many of `generations` as one check can cover, checks one tile, and
    /// returns any mismatch.
    pub fn advance(
        &mut self,
        simulation: &mut Simulation,
        generations: u128,
        setup: &Setup,
        progress: &Progress,
    ) -> Result<Option<LiveMismatch>> {
        let size = simulation.size.expect("only finite boards are verified");
        let most = (MAX_TRAVEL / simulation.rule.requirements().range).max(1);
        let (clock, generations) = (&setup.clock, generations.min(most.into()));
        let started = clock.now();
        let area = self.next_area(size);
        self.engine = simulation.engine();
        let (before, inner) = light_cone(simulation, area, generations)?;

        // Neither engine can be cancelled here, so that no generation goes unchecked.
        let step_started = clock.now();
        simulation.advance_until_settled(generations, &Progress::default())?;
        let step_time = clock.since(step_started);
        let done = simulation.generation - before.generation;
        progress.add(done);

        let mut checker = Simulation::new(before.try_clone()?, &self.checker_options())?;
        let check_started = clock.now();
        checker.advance(generations)?;
        let check_time = clock.since(check_started);
        if done > 0 {
            self.note_rates([(size.rect(), step_time), (area, check_time)], done);
        }
        self.state.share = (area.width * area.height) as f64 / size.area() as f64;
        self.state.has_sampled |= area != size.rect();
        self.times = [self.times[0] + step_time, self.times[1] + check_time];
        self.covered.add(self.state.share, done);

        let (expected, actual) = (checker.store().read(inner)?, simulation.store().read(area)?);
        if let Some(excerpts) = self.compare(area, expected, &actual)? {
            let difference = excerpts.difference;
            let cell = Rect::cell(
                difference.x - area.x + inner.x,
                difference.y - area.y + inner.y,
            );
            let fallback = Arc::new(before);
            // If the search for a smaller example fails, the mismatch is still reported.
            let example = self
                .example(&fallback, cell, generations, setup)
                .map_or(fallback, Arc::new);
            let finding = Finding {
                between: [self.engine, self.state.checker].map(|kind| kind.to_string()),
                generation: Some(simulation.generation),
                excerpts,
            };
            return Ok(Some(LiveMismatch { finding, example }));
        }
        self.state.through = Some(simulation.generation);
        self.fit_tile(
            size,
            area,
            clock.since(started).saturating_sub(step_time),
            step_time,
        );
        Ok(None)
    }

    /// Updates the moving averages of the two engines' speeds. `work` holds the area that each
    /// computed and the time that it took.
    fn note_rates(&mut self, work: [(Rect, Duration); 2], generations: u128) {
        const WEIGHT: f64 = 0.1;
        let weight = if self.state.through.is_some() {
            WEIGHT
        } else {
            1.0
        };
        for (rate, (area, time)) in self.state.rates.iter_mut().zip(work) {
            let newest = (area.width * area.height) as f64 * generations as f64
                / time.as_secs_f64().max(1e-9);
            *rate += weight * (newest - *rate);
        }
    }

    /// Halves the side of the tile if checking holds the board up, and doubles it if four times the
    /// cost would still not do so.
    fn fit_tile(&mut self, size: Size, area: Rect, cost: Duration, step_time: Duration) {
        let allowed = MAX_CHECK_TIME.max(4 * step_time);
        if cost > allowed {
            self.tile = (self
                .tile
                .min(size.width.max(size.height).next_power_of_two())
                / 2)
            .max(self.least_tile);
        } else if cost * 6 < allowed && area.width == i128::from(self.tile) && area != size.rect() {
            self.tile *= 2;
        }
    }

    /// Checks that `store` holds the fixed point of barrier death. `search` holds the fixed point
    /// that the breadth-first search has found from the world `before`.
    pub fn check_fixed_point(
        &mut self,
        before: World,
        search: &mut dyn Store,
        store: &mut dyn Store,
    ) -> Result<Option<LiveMismatch>> {
        let area = before.cells.extent();
        let excerpts = self.compare(area, search.read(area)?, &store.read(area)?)?;
        self.state.matches_search = excerpts.is_none();
        let between = [self.engine, EngineKind::Reference].map(|kind| kind.to_string());
        Ok(excerpts.map(|excerpts| LiveMismatch {
            finding: Finding {
                between,
                generation: None,
                excerpts,
            },
            example: Arc::new(before),
        }))
    }

    /// Compares the cells of `area`, and keeps the result for drawing. If they differ, it returns
    /// the engine's cells and the expected ones around the first difference.
    fn compare(&mut self, area: Rect, expected: Board, actual: &Board) -> Result<Option<Excerpts>> {
        let differences = Differences::between(&expected, actual, area);
        let cut =
            |found: &Differences| Excerpts::from_parts([actual, &expected], area, found.summary);
        let excerpts = differences.as_ref().map(cut).transpose()?;
        self.checked = Some(Checked {
            area,
            expected,
            differences,
        });
        self.state.area = Some(area);
        Ok(excerpts)
    }

    /// Returns a world that reproduces a mismatch. That is the light cone of the wrong `cell` if
    /// the engines disagree on it alone, and otherwise all of `before`.
    fn example(
        &self,
        before: &World,
        cell: Rect,
        generations: u128,
        setup: &Setup,
    ) -> Result<World> {
        let (cone, _) = light_cone(
            &mut Simulation::new(before.try_clone()?, &EngineKind::Reference.into())?,
            cell,
            generations,
        )?;
        let on_either = |engine: usize, world: World| {
            if engine == 0 {
                setup.start(world, &Progress::default())
            } else {
                Simulation::new(world, &self.checker_options())
            }
        };
        let goes_wrong = compare_with(
            &cone,
            2,
            Goal::Generations(generations),
            &Progress::default(),
            on_either,
        )?
        .mismatch
        .is_some();
        let mut example = if goes_wrong {
            cone
        } else {
            before.try_clone()?
        };
        example.notes.comments.push(format!(
            "Two engines disagree on this board: soupglass compare FILE --generations {generations}"
        ));
        Ok(example)
    }
}
