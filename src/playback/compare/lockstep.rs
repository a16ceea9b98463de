//! Checks a running engine against another on the CPU.
//!
//! The checker starts from the cells before each step and must reach the cells after it. Where it
//! cannot keep up with the whole board it takes one tile at a time, with the margin from which
//! anything could reach that tile.

use super::differences::Differences;
use crate::board::Rect;
use crate::engine::Store;
use crate::engine::compare::compare_with;
use crate::playback::timeline::setup::Setup;
use crate::progress::Progress;
use crate::{
    Board, Difference, Edges, EngineKind, EngineOptions, Goal, Result, Simulation, Size, Skip,
    World,
};
use std::sync::Arc;
use std::time::Duration;

/// The furthest that anything travels in one check, unless it is of a single generation. That bounds the margin.
const MAX_TRAVEL: u32 = 64;
/// The smallest and the first side of a tile. Below the smallest, a check's time is mostly waiting for the GPU.
const TILES_FOR_CPU: [u32; 2] = [2048, 8192];
const TILES_FOR_REFERENCE: [u32; 2] = [256, 512];
/// A check may take this long, or a few times the step itself, before its tile shrinks.
const MAX_CHECK_TIME: Duration = Duration::from_millis(80);

/// How far the checks have come.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LockstepReport {
    pub checker: EngineKind,
    /// The last generation checked, if any has been.
    pub through: Option<u128>,
    /// The share of the board in the last check, and whether any has left some out.
    pub share: f64,
    pub has_sampled: bool,
    pub area: Option<Rect>,
    /// Cell updates a second: the engine's, then the checker's.
    pub rates: [f64; 2],
    /// Whether the fixed point matches the breadth-first search's.
    pub matches_search: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LiveMismatch {
    /// When it was seen; `None` for the fixed point.
    pub generation: Option<u128>,
    pub difference: Difference,
    /// The smallest world found that goes wrong too.
    pub example: Arc<World>,
}

/// The checker's last result, for showing.
pub(crate) struct Checked {
    pub area: Rect,
    pub expected: Board,
    pub differences: Option<Differences>,
}

pub(crate) struct LockstepChecker {
    pub state: LockstepReport,
    pub checked: Option<Checked>,
    tile: u32,
    least_tile: u32,
    checks: u64,
}

/// A world of its own in which `area` has the same next `steps` as in `simulation`, and where in it `area` lies.
fn light_cone(simulation: &mut Simulation, area: Rect, steps: u128) -> Result<(World, Rect)> {
    let whole = simulation.store().extent();
    // One more, because barrier death treats the rim of a board differently.
    let wide = area.grown(steps as i128 * i128::from(simulation.rule.requirements().range) + 1);
    let (board, cone, edges) = if area == whole || simulation.edges == Edges::Dead {
        let cone = wide.intersection(whole).unwrap_or(whole);
        (simulation.store().read(cone)?, cone, simulation.edges)
    } else {
        let mut board = Board::new(wide.size()?)?;
        let laps = |start: i128, end: i128, side: i128| {
            (start.div_euclid(side)..=(end - 1).div_euclid(side)).map(move |lap| lap * side)
        };
        for (x, y) in laps(wide.y, wide.bottom(), whole.height)
            .flat_map(|y| laps(wide.x, wide.right(), whole.width).map(move |x| (x, y)))
        {
            if let Some(part) = wide.intersection(whole.shifted(x, y)) {
                board.paste(
                    &simulation.store().read(part.shifted(-x, -y))?,
                    part.x - wide.x,
                    part.y - wide.y,
                )?;
            }
        }
        (board, wide, Edges::Dead)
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
            tile,
            least_tile,
            checks: 0,
        }
    }

    /// A checker that skipped could share the engine's mistake about what is at rest.
    fn checker_options(&self) -> EngineOptions {
        EngineOptions {
            skip: Skip::Off,
            ..self.state.checker.into()
        }
    }

    /// The tiles come in reading order, round and round.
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

    /// Runs some of `generations` on `simulation`, and checks them.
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
        let (before, inner) = light_cone(simulation, area, generations)?;

        // Neither side is cancelled, so that no generation goes unchecked.
        let step_started = clock.now();
        simulation.advance_until_settled(generations, &Progress::default())?;
        let step_time = clock.since(step_started);
        let done = simulation.generation - before.generation;
        progress.add(done);

        let mut checker = Simulation::new(before.try_clone()?, &self.checker_options())?;
        let check_started = clock.now();
        checker.advance(generations)?;
        if done > 0 {
            self.note_rates(
                [(size.rect(), step_time), (area, clock.since(check_started))],
                done,
            );
        }
        self.state.share = (area.width * area.height) as f64 / size.area() as f64;
        self.state.has_sampled |= area != size.rect();

        if let Some(difference) = self.compare(
            area,
            checker.store().read(inner)?,
            &simulation.store().read(area)?,
        ) {
            let cell = Rect::cell(
                difference.x - area.x + inner.x,
                difference.y - area.y + inner.y,
            );
            let fallback = Arc::new(before);
            // Failing to find a smaller example must not lose the finding.
            let example = self
                .example(&fallback, cell, generations, setup)
                .map_or(fallback, Arc::new);
            return Ok(Some(LiveMismatch {
                generation: Some(simulation.generation),
                difference,
                example,
            }));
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

    /// Each side's rate is a moving average.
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

    /// Halves the tile if checking holds the board up, and doubles it if four times the cost would not.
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

    /// Checks that `store` is at the fixed point that `search` has found from `before`.
    pub fn check_fixed_point(
        &mut self,
        before: World,
        search: &mut dyn Store,
        store: &mut dyn Store,
    ) -> Result<Option<LiveMismatch>> {
        let area = before.cells.extent();
        let difference = self.compare(area, search.read(area)?, &store.read(area)?);
        self.state.matches_search = difference.is_none();
        Ok(difference.map(|difference| LiveMismatch {
            generation: None,
            difference,
            example: Arc::new(before),
        }))
    }

    fn compare(&mut self, area: Rect, expected: Board, actual: &Board) -> Option<Difference> {
        let differences = Differences::between(&expected, actual, area);
        let difference = differences.as_ref().map(|differences| differences.summary);
        self.checked = Some(Checked {
            area,
            expected,
            differences,
        });
        self.state.area = Some(area);
        difference
    }

    /// The light cone of the wrong cell if that alone goes wrong too, else all that was checked.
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
