//! Makes a session's *layers* (pictures for the renderer) in the current view. Most views come
//! straight from the engine's cells. The others need a run of their own, which the [`Presenter`]
//! keeps in step with the board. A [`TimedFlood`] tells when each cell of a *flood* (a run of
//! barrier death) dies. A [`PingPong`] shows the GPU's two textures under any other rule.

use super::cell_labels::{CellLabel, label_cells, symbol};
use super::death_times::CellOutcome;
use super::layers;
use super::passes::PassReport;
use super::ping_pong::{PingPong, TexturePass, neighbour_labels};
use super::sealed_region::SealedRegion;
use super::timed_flood::{Stage, TimedFlood};
use crate::Result;
use crate::board::{Rect, State};
use crate::gpu::Gpu;
use crate::playback::timeline::Timeline;
use crate::progress::Progress;
use crate::render::{Layer, Palette, Shading, View, VisibleArea};
use std::sync::Arc;

/// The most cells of a flood that is timed in every view, so that its survivors can be pointed at.
const MAX_PUZZLE_CELLS: u64 = 1 << 16;

/// The current view, with any run that it needs beside the board's own.
pub(crate) struct Presenter {
    view: View,
    flood: Option<TimedFlood>,
    ping_pong: Option<PingPong>,
}

/// The moment of the board that one pane shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// The pane shows the board in the current view.
    Board,
    /// The pane shows the board as the density view would, in place of age or trails. Those views
    /// keep a record of the main pane alone.
    Cells,
    /// The pane shows the turns of a flood, up to a generation or else as far as the board has run.
    Turns(Option<u128>),
    /// The pane shows the GPU's texture with this index, which is 0 for A and 1 for B.
    Texture(usize),
}

impl Presenter {
    pub fn new(view: View) -> Self {
        Self {
            view,
            flood: None,
            ping_pong: None,
        }
    }

    pub fn view(&self) -> View {
        self.view
    }

    /// Returns the times of the board's flood, if they have been found.
    fn flood(&self, timeline: &Timeline) -> Option<&TimedFlood> {
        self.flood.as_ref().filter(|flood| flood.is_of(timeline))
    }

    /// Returns whether [`Self::catch_up`] has work to do before the view can be drawn.
    /// `shows_textures` says whether the GPU's two textures are to be shown.
    pub fn is_behind(&self, timeline: &Timeline, shows_textures: bool) -> bool {
        if shows_textures {
            return self.texture_pass(timeline).is_none();
        }
        let (rule, size) = (timeline.simulation().rule, timeline.simulation().size);
        let is_puzzle =
            rule.has_barriers() && size.is_some_and(|size| size.area() <= MAX_PUZZLE_CELLS);
        match self.flood(timeline) {
            Some(flood) => flood
                .passes
                .as_ref()
                .is_some_and(|passes| passes.is_short_of(flood.steps(timeline))),
            None => is_puzzle || self.view.shows_flood_times(rule),
        }
    }

    /// Computes whatever the view still needs. This can take seconds.
    pub fn catch_up(
        &mut self,
        timeline: &mut Timeline,
        shows_textures: bool,
        progress: &Progress,
    ) -> Result<()> {
        if !self.is_behind(timeline, shows_textures) {
            return Ok(());
        }
        if shows_textures {
            let old = self
                .ping_pong
                .take()
                .map(|old| old.caught_up(timeline, progress));
            self.ping_pong = Some(match old.transpose()?.flatten() {
                Some(caught_up) => caught_up,
                None => PingPong::new(timeline, progress)?,
            });
            return Ok(());
        }
        // The old times are dropped first, because there may not be memory for both.
        let flood = match self.flood.take().filter(|flood| flood.is_of(timeline)) {
            Some(flood) => flood,
            None => TimedFlood::new(timeline, self.view == View::Pass, progress)?,
        };
        let (steps, flood) = (flood.steps(timeline), self.flood.insert(flood));
        flood
            .passes
            .as_mut()
            .map_or(Ok(()), |passes| passes.run_to(steps, progress))
    }

    /// Returns the flood and the stage at which a pane shows it, if the view is one of flood times.
    fn stage(&self, timeline: &Timeline, subject: Subject) -> Option<(&TimedFlood, Stage)> {
        let flood = self
            .flood(timeline)
            .filter(|_| self.view.shows_flood_times(timeline.simulation().rule))?;
        let stage = match subject {
            Subject::Turns(Some(generation)) => Stage::Turns(flood.times.turns_until(generation)),
            Subject::Board if self.view == View::Pass => Stage::Passes(flood.steps(timeline)),
            _ => Stage::Turns(flood.steps(timeline)),
        };
        Some((flood, stage))
    }

    /// Returns a layer of the flood's times, or `None` if the view shows none.
    pub fn flood_layer(
        &self,
        timeline: &Timeline,
        subject: Subject,
        visible: VisibleArea,
    ) -> Option<Arc<Layer>> {
        self.stage(timeline, subject)
            .map(|(flood, stage)| flood.layer(visible, stage))
    }

    /// Returns a layer of the `visible` area, in a form that the device `display` can draw.
    pub fn layer(
        &mut self,
        timeline: &mut Timeline,
        subject: Subject,
        visible: VisibleArea,
        display: Option<&Gpu>,
    ) -> Result<Arc<Layer>> {
        if let Some(layer) = self.flood_layer(timeline, subject, visible) {
            return Ok(layer);
        }
        if let Some(pass) = self.texture_pass(timeline)
            && let Some(ping_pong) = &mut self.ping_pong
            && subject == Subject::Texture(1 - pass.read_side())
        {
            return ping_pong.written_layer(visible, display);
        }
        let (rule, size) = (timeline.simulation().rule, timeline.simulation().size);
        let generation = timeline.generation();
        let shading = match self.view {
            view if subject != Subject::Board || !view.suits(rule) => layers::shading(rule, false),
            View::Age => Shading::Age {
                generation,
                has_dying: rule.last_age() > 0,
            },
            View::Trails => Shading::Trails { generation },
            view => layers::shading(
                rule,
                view == View::Activity && timeline.store().has_lookback(),
            ),
        };
        layers::of_store(timeline.store(), size, visible, shading, display)
    }

    /// Returns the overlay of the tiles that the pass has computed, if `subject` is the texture that
    /// it has written.
    pub fn tiles_layer(
        &self,
        timeline: &Timeline,
        subject: Subject,
        visible: VisibleArea,
    ) -> Option<Arc<Layer>> {
        let is_written = subject == Subject::Texture(1 - self.texture_pass(timeline)?.read_side());
        Some(
            self.ping_pong
                .as_ref()
                .filter(|_| is_written)?
                .tiles_layer(visible),
        )
    }

    /// Returns the text in the cells of `area`, which `layer` shows. Most views have none.
    pub fn labels(
        &self,
        timeline: &mut Timeline,
        subject: Subject,
        area: Rect,
        layer: &Layer,
        palette: Palette,
    ) -> Result<Vec<CellLabel>> {
        let Some(area) = layer
            .board
            .map_or(Some(area), |board| board.intersection(area))
        else {
            return Ok(Vec::new());
        };
        if let Some((flood, stage)) = self.stage(timeline, subject) {
            return flood.labels(area, stage, layer, palette);
        }
        match subject {
            Subject::Texture(side) if side as u128 == timeline.generation() % 2 => {
                neighbour_labels(timeline, area, layer, palette)
            }
            Subject::Board if timeline.simulation().rule.has_barriers() => {
                let cells = timeline.store().read(area)?;
                label_cells(area, layer, palette, |x, y| {
                    Some(symbol(cells.state((x - area.x) as u32, (y - area.y) as u32)).into())
                })
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Returns the progress of the GPU's passes over a flood, or `None` outside that view.
    pub fn pass_report(&self, timeline: &Timeline) -> Option<PassReport> {
        let flood = self.flood(timeline)?;
        Some(
            flood
                .passes
                .as_ref()?
                .report(flood.steps(timeline), &flood.times),
        )
    }

    /// Returns the pass that makes the board's next generation, if the view has run it.
    pub fn texture_pass(&self, timeline: &Timeline) -> Option<TexturePass> {
        self.ping_pong
            .as_ref()
            .filter(|ping_pong| ping_pong.is_current(timeline))
            .map(PingPong::pass)
    }

    /// Returns the number of turns in which anything dies in the flood, if that is known.
    pub fn flood_turns(&self, timeline: &Timeline) -> Option<u32> {
        self.flood(timeline).map(|flood| flood.times.last())
    }

    /// Returns the sealed region of a cell that survives the flood, if the flood has been timed.
    pub fn sealed_region(&self, timeline: &Timeline, cell: [i128; 2]) -> Option<SealedRegion> {
        self.flood(timeline)?.times.sealed_region(cell)
    }

    /// Returns the state of a cell, with its fate in the flood if that has been timed. Returns
    /// `None` for a cell outside the board.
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
