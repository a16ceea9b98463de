//! Holds what the views know about one *flood*, which is a run of barrier death. The flood is run
//! separately from its start, to find the *turn* (step of the rule) in which each cell dies and, for
//! the pass view, the GPU pass that kills it. Any stage of the flood can then be drawn.

use super::cell_labels::{CellLabel, label_cells, symbol};
use super::death_times::{CellOutcome, DeathTimes};
use super::layers;
use super::passes::Passes;
use crate::board::Rect;
use crate::playback::timeline::{FloodStart, Timeline};
use crate::progress::Progress;
use crate::render::{Layer, Palette, Shading, VisibleArea};
use crate::{Cells, EngineKind, Result, Rule};
use std::sync::Arc;

/// The times at which the cells of one flood die.
pub(super) struct TimedFlood {
    /// The identity of the flood, which changes when the board is edited.
    start: FloodStart,
    pub times: DeathTimes,
    /// The record of the GPU's passes, if it was asked for.
    pub passes: Option<Passes>,
}

/// The clock by which a picture shows a flood, with the number of its steps that have passed.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    Turns(u32),
    Passes(u32),
}

impl TimedFlood {
    /// Finds the turn in which each cell dies. With `has_passes`, it also starts a GPU engine.
    pub fn new(timeline: &mut Timeline, has_passes: bool, progress: &Progress) -> Result<Self> {
        let world = timeline.snapshot(timeline.flood_start(), progress)?.world;
        let on_gpu = timeline.setup().for_second_engine(EngineKind::Gpu);
        let passes = has_passes
            .then(|| Passes::new(&world, &on_gpu, progress))
            .transpose()?;
        let (Cells::Finite(board), Rule::Barrier(rule)) = (world.cells, world.rule) else {
            unreachable!("a flood is of barrier death, which is finite")
        };
        let times = DeathTimes::new(board, rule, world.generation, progress)?;
        Ok(Self {
            start: timeline.flood_identity(),
            times,
            passes,
        })
    }

    /// Returns whether these times are of the timeline's flood, under its union-find setting.
    pub fn is_of(&self, timeline: &Timeline) -> bool {
        let union_find = timeline.setup().options.union_find;
        self.start == timeline.flood_identity()
            && self
                .passes
                .as_ref()
                .is_none_or(|passes| passes.union_find() == union_find)
    }

    /// Returns the number of turns to show, which is also the number of passes to show. It is
    /// `u32::MAX` once the flood is over.
    pub fn steps(&self, timeline: &Timeline) -> u32 {
        let is_over = timeline.simulation().flood().is_settled || timeline.has_just_been_solved();
        if is_over {
            u32::MAX
        } else {
            self.times.turns_until(timeline.generation())
        }
    }

    fn recorded_passes(&self) -> &Passes {
        self.passes
            .as_ref()
            .expect("only the pass view counts passes")
    }

    /// Returns a layer of the flood at `stage`.
    pub fn layer(&self, visible: VisibleArea, stage: Stage) -> Arc<Layer> {
        let colours = |blocks| match stage {
            Stage::Turns(turns) => self.times.colours(blocks, turns, visible.is_up_close),
            Stage::Passes(passes) => {
                self.recorded_passes()
                    .colours(blocks, passes, &self.times, visible.is_up_close)
            }
        };
        Arc::new(layers::of_part(
            self.times.size().rect(),
            visible,
            Shading::Colours,
            colours,
        ))
    }

    /// Labels each cell of `area` with the turn or pass in which it died, or else with its symbol.
    pub fn labels(
        &self,
        area: Rect,
        stage: Stage,
        layer: &Layer,
        palette: Palette,
    ) -> Result<Vec<CellLabel>> {
        label_cells(area, layer, palette, |x, y| {
            let (x, y) = (x as u32, y as u32);
            let died_in = match (stage, self.times.outcome(x, y)) {
                (Stage::Passes(passes), _) => self
                    .recorded_passes()
                    .killer_of(x, y, passes)
                    .map(u128::from),
                (Stage::Turns(turns), CellOutcome::DiesIn(turn)) => {
                    Some(turn).filter(|&turn| self.times.turns_until(turn) <= turns)
                }
                (Stage::Turns(_), _) => None,
            };
            Some(
                died_in.map_or(symbol(self.times.first_state(x, y)).into(), |step| {
                    step.to_string()
                }),
            )
        })
    }
}
