//! Makes a session's *layers* (pictures for the renderer) in the current view. Most views come
//! straight from the engine's cells. Two are for a *flood*, which is a run of barrier death. The
//! death-time view shows the *turn* (step of the rule) in which each cell dies, and the pass view
//! shows the GPU pass that kills it. For these, the [`Presenter`] runs the flood separately from
//! its start, and keeps the results.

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

/// The current view, with any results that it needs about the flood.
pub(crate) struct Presenter {
    view: View,
    flood: Option<TimedFlood>,
}

/// The times at which the cells of one flood die.
struct TimedFlood {
    /// The identity of the flood, which changes when the board is edited.
    start: FloodStart,
    times: DeathTimes,
    /// The record of the GPU's passes, which only the pass view has.
    passes: Option<Passes>,
}

impl TimedFlood {
    /// Returns the number of turns to show, which is also the number of passes to show. It is
    /// `u32::MAX` once the flood is over.
    fn steps(&self, timeline: &Timeline) -> u32 {
        let is_over = timeline.simulation().flood().is_settled || timeline.has_just_been_solved();
        if is_over {
            u32::MAX
        } else {
            self.times.turns_until(timeline.generation())
        }
    }

    /// Returns a layer of the death times after `turns` turns.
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

    /// Returns the stored results, or `None` if there are none, or if they are for another flood or
    /// another union-find setting.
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

    /// Returns whether [`Self::find_death_times`] has work to do before the view can be drawn.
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

    /// Computes any death times and passes that the view still needs. This can take seconds.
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

    /// Finds the turn in which each cell dies and, for the pass view, starts a GPU engine.
    fn time_flood(&self, timeline: &mut Timeline, progress: &Progress) -> Result<TimedFlood> {
        let world = timeline.snapshot(timeline.flood_start(), progress)?.world;
        let passes = (self.view == View::Pass)
            .then(|| {
                Passes::new(
                    &world,
                    &timeline.setup().for_hidden_engine(EngineKind::Gpu),
                    progress,
                )
            })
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

    /// Returns a layer of the `visible` area, in a form that the device `display` can draw.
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

    /// Returns a layer of the turn in which each cell dies, up to `generation` or else as far as
    /// the board has run. Returns `None` if the view has not computed those turns.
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

    /// Returns the progress of the GPU's passes, or `None` outside the pass view.
    pub fn pass_report(&self, timeline: &Timeline) -> Option<PassReport> {
        let flood = self.flood(timeline)?;
        Some(
            flood
                .passes
                .as_ref()?
                .report(flood.steps(timeline), &flood.times),
        )
    }

    /// Returns the state of a cell, with its fate in the flood if the view has computed that.
    /// Returns `None` for a cell outside the board.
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
