//! Shows a board in the current view, and keeps what the views of a flood need.

use super::death_times::{CellOutcome, DeathTimes};
use super::layers;
use super::passes::{PassReport, Passes};
use crate::board::{Rect, State};
use crate::gpu::Gpu;
use crate::playback::timeline::{FloodStart, Timeline};
use crate::progress::Progress;
use crate::render::{Layer, Shading, View, VisibleArea};
use crate::{Cells, EngineKind, Result, Rule};
use std::sync::Arc;

pub(crate) struct Presenter {
    view: View,
    flood: Option<TimedFlood>,
}

struct TimedFlood {
    start: FloodStart,
    times: DeathTimes,
    /// For the pass view only.
    passes: Option<Passes>,
}

impl TimedFlood {
    /// Turns and passes are shown in step: this many of each.
    fn steps(&self, timeline: &Timeline) -> u32 {
        let is_over = timeline.simulation().flood().is_settled || timeline.has_just_been_solved();
        if is_over {
            u32::MAX
        } else {
            self.times.turns_until(timeline.generation())
        }
    }

    fn turns_layer(&self, visible: VisibleArea, turns: u32) -> Arc<Layer> {
        let colours = |blocks| self.times.colours(blocks, turns);
        Arc::new(layers::of_part(
            self.times.size().rect(),
            visible,
            Shading::Colours,
            colours,
        ))
    }
}

impl Presenter {
    pub fn new(view: View) -> Self {
        Self { view, flood: None }
    }

    pub fn view(&self) -> View {
        self.view
    }

    /// `None` unless the view needs it, and it is the flood that is showing.
    fn flood(&self, timeline: &Timeline) -> Option<&TimedFlood> {
        let union_find = timeline.setup().options.union_find;
        let flood = self
            .flood
            .as_ref()
            .filter(|flood| flood.start == timeline.flood_identity())?;
        flood
            .passes
            .as_ref()
            .is_none_or(|passes| passes.union_find() == union_find)
            .then_some(flood)
    }

    pub fn needs_death_times(&self, timeline: &Timeline) -> bool {
        if !self.view.needs_flood_times() || !self.view.suits(timeline.simulation().rule) {
            return false;
        }
        let Some(flood) = self.flood(timeline) else {
            return true;
        };
        flood
            .passes
            .as_ref()
            .is_some_and(|passes| passes.is_short_of(flood.steps(timeline)))
    }

    pub fn find_death_times(&mut self, timeline: &mut Timeline, progress: &Progress) -> Result<()> {
        if !self.needs_death_times(timeline) {
            return Ok(());
        }
        if self.flood(timeline).is_none() {
            self.flood = None;
            self.flood = Some(self.time_flood(timeline, progress)?);
        }
        let flood = self.flood.as_mut().expect("it has just been timed");
        let steps = flood.steps(timeline);
        flood
            .passes
            .as_mut()
            .map_or(Ok(()), |passes| passes.run_to(steps, progress))
    }

    fn time_flood(&self, timeline: &mut Timeline, progress: &Progress) -> Result<TimedFlood> {
        let world = timeline.snapshot(timeline.flood_start(), progress)?.world;
        let passes = (self.view == View::Pass)
            .then(|| Passes::new(&world, &timeline.setup().aside(EngineKind::Gpu), progress))
            .transpose()?;
        let (Cells::Finite(board), Rule::Barrier(rule)) = (world.cells, world.rule) else {
            unreachable!("these views are of barrier death, which is finite")
        };
        let times = DeathTimes::new(board, rule, world.generation, progress)?;
        Ok(TimedFlood {
            start: timeline.flood_identity(),
            times,
            passes,
        })
    }

    /// What `visible` shows, in a form that `display` can draw.
    pub fn layer(
        &self,
        timeline: &mut Timeline,
        visible: VisibleArea,
        display: Option<&Gpu>,
    ) -> Result<Arc<Layer>> {
        if let Some(flood) = self.flood(timeline) {
            let steps = flood.steps(timeline);
            let Some(passes) = &flood.passes else {
                return Ok(flood.turns_layer(visible, steps));
            };
            let colours = |blocks| passes.colours(blocks, steps, &flood.times);
            return Ok(Arc::new(layers::of_part(
                flood.times.size().rect(),
                visible,
                Shading::Colours,
                colours,
            )));
        }
        let (rule, size) = (timeline.simulation().rule, timeline.simulation().size);
        let shading = layers::shading(rule, timeline.store().has_lookback());
        layers::of_store(timeline.store(), size, visible, shading, display)
    }

    /// The search's turns, in a view that times the flood: up to `generation`, or else as far as the board is.
    pub fn turns_layer(
        &self,
        timeline: &Timeline,
        visible: VisibleArea,
        generation: Option<u128>,
    ) -> Option<Arc<Layer>> {
        let flood = self.flood(timeline)?;
        let turns = generation.map_or_else(
            || flood.steps(timeline),
            |generation| flood.times.turns_until(generation),
        );
        Some(flood.turns_layer(visible, turns))
    }

    pub fn pass_report(&self, timeline: &Timeline) -> Option<PassReport> {
        let flood = self.flood(timeline)?;
        Some(
            flood
                .passes
                .as_ref()?
                .report(flood.steps(timeline), &flood.times),
        )
    }

    /// A cell's state, and its fate if the view knows it. `None` outside the board.
    pub fn probe(
        &self,
        timeline: &mut Timeline,
        [x, y]: [i128; 2],
    ) -> Result<Option<(State, Option<CellOutcome>)>> {
        if timeline
            .simulation()
            .size
            .is_some_and(|size| !size.rect().contains(Rect::cell(x, y)))
        {
            return Ok(None);
        }
        let cell = timeline.store().read(Rect::cell(x, y))?.state(0, 0);
        Ok(Some((
            cell,
            self.flood(timeline)
                .map(|flood| flood.times.outcome(x as u32, y as u32)),
        )))
    }
}
