//! Gathers the pictures of a [`Session`] for the window and for exported files. A session has a main
//! *pane* (side 0), and may have a second one beside it (side 1):
//!
//! | What is on | Side 0 | Side 1 |
//! |---|---|---|
//! | A race | the first engine's board | the second engine's board |
//! | The lockstep check | the board | the cells that the checking engine computed |
//! | The pass view of barrier death | the GPU's passes | the turns of a breadth-first search |
//! | The pass view of another rule | the GPU's texture A | the GPU's texture B |
//!
//! A *layer* is a picture for the renderer, and a *flood* is a run of barrier death.

use super::compare::comparer::CompareKind;
use super::compare::lockstep::Checked;
use super::session::Session;
use super::view::caption::Caption;
use super::view::cell_labels::CellLabel;
use super::view::layers;
use super::view::presenter::Subject;
use crate::Result;
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::render::{Layer, Palette, Shading, View, VisibleArea};
use std::sync::Arc;

/// Everything that one pane shows.
#[derive(Clone)]
pub(crate) struct PanePicture {
    pub board: Arc<Layer>,
    /// The layer that marks the cells that differ, or the tiles that a pass has computed.
    pub overlay: Option<Arc<Layer>>,
    pub labels: Arc<[CellLabel]>,
}

impl PanePicture {
    /// Returns the layers from back to front.
    pub fn layers(&self) -> impl Iterator<Item = &Arc<Layer>> {
        std::iter::once(&self.board).chain(&self.overlay)
    }
}

impl Session {
    /// Returns the view in which the board is drawn, which the rule and any comparison may change.
    pub fn drawn_view(&self) -> View {
        self.comparer
            .kind()
            .drawn_view(self.view(), self.timeline.simulation().rule)
    }

    /// Returns whether the panes show the GPU's two textures. A comparison needs them for itself.
    pub fn shows_textures(&self) -> bool {
        self.view().shows_textures(self.timeline.simulation().rule)
            && self.comparer.kind() == CompareKind::Off
    }

    /// Returns whether [`Self::prepare_view`] has work to do before the panes can be drawn.
    pub fn is_view_behind(&self) -> bool {
        self.presenter
            .is_behind(&self.timeline, self.shows_textures())
    }

    /// Computes whatever the view needs beside the board's cells. This can take seconds.
    pub fn prepare_view(&mut self, progress: &Progress) -> Result<()> {
        let shows_textures = self.shows_textures();
        self.presenter
            .catch_up(&mut self.timeline, shows_textures, progress)
    }

    fn subject(&self, side: usize) -> Subject {
        let rule = self.timeline.simulation().rule;
        match self.comparer.race() {
            Some(race) => Subject::Turns(Some(race.flood_generation(side))),
            None if self.shows_textures() => Subject::Texture(side),
            None if self.view().shows_recency(rule) && self.drawn_view() == View::Density => {
                Subject::Cells
            }
            None if side == 0 || self.comparer.kind() == CompareKind::Lockstep => Subject::Board,
            None => Subject::Turns(None),
        }
    }

    /// Returns a layer of the board on `side`, in a form that the device `display` can draw.
    pub fn layer(
        &mut self,
        side: usize,
        visible: VisibleArea,
        display: Option<&Gpu>,
    ) -> Result<Arc<Layer>> {
        let subject = self.subject(side);
        match self.comparer.race_mut() {
            Some(race) => match self.presenter.flood_layer(&self.timeline, subject, visible) {
                Some(layer) => Ok(layer),
                None => race.layer(side, visible, display),
            },
            None => self
                .presenter
                .layer(&mut self.timeline, subject, visible, display),
        }
    }

    /// Returns a layer for the minimap or the magnifier, which show neither age nor trails.
    pub fn inset_layer(
        &mut self,
        visible: VisibleArea,
        display: Option<&Gpu>,
    ) -> Result<Arc<Layer>> {
        match self.drawn_view() {
            View::Age | View::Trails => {
                self.presenter
                    .layer(&mut self.timeline, Subject::Cells, visible, display)
            }
            _ => self.layer(0, visible, display),
        }
    }

    /// Returns the pictures of the main pane and, with `is_split`, of the one beside it. If
    /// `label_palette` is given, the cells get their labels, in colours that suit that palette.
    pub fn panes(
        &mut self,
        visible: VisibleArea,
        is_split: bool,
        label_palette: Option<Palette>,
        display: Option<&Gpu>,
    ) -> Result<Vec<PanePicture>> {
        let differences = self
            .comparer
            .differences(&mut self.timeline)?
            .map(|found| found.layer(visible));
        let mut panes: Vec<PanePicture> = Vec::new();
        for side in 0..=usize::from(is_split) {
            let is_checker = side == 1 && self.comparer.kind() == CompareKind::Lockstep;
            let board = match is_checker {
                true => self.checker_layer(&panes[0].board, visible)?,
                false => self.layer(side, visible, display)?,
            };
            let subject = self.subject(side);
            // The labels come from the board's own cells, which a checker that differs does not have.
            let labels = match label_palette.filter(|_| !is_checker || differences.is_none()) {
                Some(palette) => self.presenter.labels(
                    &mut self.timeline,
                    subject,
                    visible.area,
                    &board,
                    palette,
                )?,
                None => Vec::new(),
            };
            let overlay = differences
                .clone()
                .or_else(|| self.presenter.tiles_layer(&self.timeline, subject, visible));
            panes.push(PanePicture {
                board,
                overlay,
                labels: labels.into(),
            });
        }
        Ok(panes)
    }

    /// Returns a layer of the cells that the lockstep checker computed, in the area that it last
    /// checked.
    fn checker_layer(&self, main: &Arc<Layer>, visible: VisibleArea) -> Result<Arc<Layer>> {
        // Until something has been checked, both panes show the same board.
        let Some(Checked {
            area,
            expected,
            differences,
        }) = self.comparer.checked(&self.timeline)
        else {
            return Ok(main.clone());
        };
        // The main layer can be reused if the cells are equal, or if it shows a flood's death
        // times, whose colours do not come from the engine's cells.
        if differences.is_some() && main.shading != Shading::Colours {
            return layers::shaded_like(main, expected, *area, visible);
        }
        Ok(if main.board == Some(*area) {
            main.clone()
        } else {
            main.clipped_to(*area)
        })
    }

    /// Returns the captions of both panes in the pass view, or `None` in any other view.
    pub fn pass_captions(&self) -> Option<[Caption; 2]> {
        match self.presenter.texture_pass(&self.timeline) {
            Some(pass) => self.shows_textures().then(|| pass.captions()),
            None => self
                .presenter
                .pass_report(&self.timeline)
                .map(|report| report.captions()),
        }
    }
}
