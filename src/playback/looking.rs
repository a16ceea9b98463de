//! Pictures of a session: layers for the window, and PNG and GIF files.

use super::death::{DeathTimes, Fate};
use super::history::Change;
use super::session::Session;
use crate::board::Rect;
use crate::board::downsample::{self, ALIVE, Blocks, CHANGED};
use crate::engine::Downsampled;
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::render::{Camera, Layer, Palette, Pane, Renderer, Shading, View, VisibleArea, image};
use crate::{Cell, Cells, Result, Rule, Size};
use std::path::PathBuf;
use std::sync::Arc;

/// A picture or a recording to save.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ImageExport {
    pub path: PathBuf,
    pub camera: Camera,
    pub size: Size,
    pub palette: Palette,
    /// How many frames, and the generations from one to the next.
    pub frames: u32,
    pub every: u128,
}

/// The blocks of `visible` that start inside `board`; if there are none, one block of it.
fn blocks_within(visible: VisibleArea, board: Option<Rect>) -> Blocks {
    let Some(board) = board else { return Blocks::covering(visible.area, visible.level) };
    let level = visible.level.min((board.width.max(board.height) as u128).ilog2());
    Blocks::covering(visible.area.intersection(board).unwrap_or(Rect::cell(board.x, board.y)), level)
}

impl Session {
    pub(super) fn set_view(&mut self, view: View) {
        self.factory.view = view;
        self.factory.fit_lookback(&mut self.simulation);
        self.death_times.take_if(|_| view != View::DeathTime);
        self.version += 1;
    }

    /// Replays the last two generations if the activity view lacks them.
    pub(super) fn recover_lookback(&mut self, progress: &Progress) -> Result<()> {
        let has_past = self.history.earliest().is_some_and(|earliest| earliest + 2 <= self.simulation.generation);
        let is_wanted = self.factory.view == View::Activity && !self.simulation.rule.has_fixed_point();
        if is_wanted && has_past && !self.simulation.store().has_lookback() { self.rebuild(progress) } else { Ok(()) }
    }

    pub(super) fn lacks_death_times(&self) -> bool {
        self.factory.view == View::DeathTime && self.simulation.rule.has_fixed_point() && self.death_times.is_none()
    }

    pub(super) fn find_death_times(&mut self, progress: &Progress) -> Result<()> {
        if let (true, Rule::Barrier(rule)) = (self.lacks_death_times(), self.simulation.rule) {
            let world = self.last_edited_world(progress)?;
            let Cells::Finite(board) = world.cells else { unreachable!("a world of barrier death is finite") };
            self.death_times = Some(DeathTimes::new(board, rule, world.generation, progress)?);
        }
        Ok(())
    }

    fn plain_shading(&self) -> Shading {
        if self.simulation.rule.has_fixed_point() { Shading::Barriers } else { Shading::Density }
    }

    /// What `visible` shows, in a form that `display` can draw.
    pub(super) fn layer(&mut self, visible: VisibleArea, display: Option<&Gpu>) -> Result<Arc<Layer>> {
        let board = self.simulation.size.map(Size::rect);
        let blocks = blocks_within(visible, board);
        if let Some(times) = &self.death_times {
            let is_solved = self.past().iter().rev().take(1).any(|entry| matches!(entry.change, Change::Solve));
            let colours = times.colours(blocks, if is_solved { u128::MAX } else { self.simulation.generation });
            return Ok(Arc::new(Layer {
                blocks,
                picture: Downsampled::Host(colours),
                shading: Shading::Colours,
                board,
            }));
        }
        let picture = match self.simulation.store().downsample(blocks)? {
            Downsampled::Device(gpu, view) if Some(&gpu) != display => {
                Downsampled::Host(gpu.read_picture(view.texture())?)
            }
            picture => picture,
        };
        // Beside the checker's board, which has no lookback, both show density.
        let shows_activity = self.simulation.store().has_lookback() && self.verifier.is_none();
        Ok(Arc::new(Layer {
            blocks,
            picture,
            shading: if shows_activity { Shading::Activity } else { self.plain_shading() },
            board,
        }))
    }

    /// What the checker computed, or else the cells in which it differs.
    pub(super) fn checker_layer(&self, visible: VisibleArea, only_differences: bool) -> Option<Arc<Layer>> {
        let checked = self.verifier.as_ref()?.checked.as_ref()?;
        let local = VisibleArea { area: visible.area.shifted(-checked.area.x, -checked.area.y), ..visible };
        let blocks = blocks_within(local, Some(checked.expected.size().rect()));
        let (shares, shading) = if only_differences {
            let (differing, mut shares) = (checked.differing.as_ref()?, vec![[0; 4]; blocks.len()]);
            downsample::downsample_into(&mut shares, CHANGED, blocks, differing, None);
            (shares, Shading::Differences)
        } else {
            (checked.expected.downsample(blocks, None), self.plain_shading())
        };
        let blocks = Blocks { x: blocks.x + checked.area.x, y: blocks.y + checked.area.y, ..blocks };
        Some(Arc::new(Layer { blocks, picture: Downsampled::Host(shares), shading, board: Some(checked.area) }))
    }

    /// A cell's state, and its fate if the death-time view knows it. `None` outside the board.
    pub(super) fn probe(&mut self, [x, y]: [i128; 2]) -> Result<Option<(Cell, Option<Fate>)>> {
        if self.simulation.size.is_some_and(|size| !size.rect().contains(Rect::cell(x, y))) {
            return Ok(None);
        }
        let cell = self.simulation.store().read(Rect::cell(x, y))?.get(0, 0);
        Ok(Some((cell, self.death_times.as_ref().map(|times| times.fate(x as u32, y as u32)))))
    }

    /// The region with the most change or, before there is any, the most life.
    pub(super) fn busiest(&mut self, progress: &Progress) -> Result<Rect> {
        const GROUP: u32 = 16;
        let view = self.factory.view;
        self.set_view(View::Activity);
        let downsampled = self.recover_lookback(progress).and_then(|()| {
            let area = self.simulation.store().extent();
            let blocks = Blocks::covering(area, ((area.width.max(area.height) as u128).ilog2()).saturating_sub(10));
            Ok((blocks, self.simulation.store().downsample(blocks)?.into_shares()?))
        });
        self.set_view(view);
        let (blocks, shares) = downsampled?;
        let across = blocks.columns.div_ceil(GROUP);
        let mut sums = vec![(0u32, 0u32); (across * blocks.rows.div_ceil(GROUP)) as usize];
        for (index, share) in (0..).zip(&shares) {
            let sum = &mut sums[(index / blocks.columns / GROUP * across + index % blocks.columns / GROUP) as usize];
            *sum = (sum.0 + u32::from(share[CHANGED]), sum.1 + u32::from(share[ALIVE]));
        }
        let best = (0..).zip(&sums).max_by_key(|&(_, sum)| sum).map_or(0, |(index, _)| index);
        let side = i128::from(GROUP) << blocks.level;
        Ok(Rect::square(blocks.x + i128::from(best % across) * side, blocks.y + i128::from(best / across) * side, side))
    }

    /// Saves a picture. A recording runs the board on as it goes, and counts its frames in `progress`.
    pub fn export_image(&mut self, export: &ImageExport, progress: &Progress) -> Result<()> {
        let gpu = self.factory.options.device().map_err(|error| error.within("pictures are drawn with wgpu"))?;
        let (mut renderer, Size { width, height }) = (Renderer::new(&gpu), export.size);
        let frame = |index: u32| {
            progress.check()?;
            self.advance(if index == 0 { 0 } else { export.every }, &progress.uncounted())?;
            self.find_death_times(progress)?;
            let layer = self.layer(export.camera.visible([width.into(), height.into()]), Some(&gpu))?;
            progress.add(1);
            renderer.pixels(Pane { layer, camera: export.camera, viewport: [0, 0, width, height] }, export.palette)
        };
        image::save(&export.path, export.size, (0..export.frames).map(frame))
    }
}
