//! Draws one exported picture of a [`Session`], with the same renderer as the window. A picture is
//! drawn in *tiles*, so that it can be larger than a texture. It is handed on in *strips*, which are
//! whole rows of pixels: the band of captions, each row of tiles, and the band of the legend.
//!
//! In the age and trails views, each tile has a *record* of how long ago its cells last changed.
//! Those views never have two panes.

use super::ImageSpec;
use crate::board::Rect;
use crate::count::grouped;
use crate::engine::Store;
use crate::gpu::Gpu;
use crate::playback::compare::comparer::CompareMode;
use crate::playback::panes::PanePicture;
use crate::playback::session::Session;
use crate::playback::view::caption::Caption;
use crate::playback::view::cell_labels::LEAST_LABELLED_CELL;
use crate::playback::view::layers;
use crate::playback::view::legend::{Meaning, legend};
use crate::progress::Progress;
use crate::render::image::Pixels;
use crate::render::text::{Canvas, width_of};
use crate::render::{
    Camera, Layer, Pane, Position, REMEMBERED_GENERATIONS, Recency, Renderer, Shading, View,
    VisibleArea, image,
};
use crate::{Result, Size};
use std::sync::Arc;

/// The width and height of a tile in pixels. This size fits the textures of any adapter.
const TILE: [u32; 2] = [4096, 1024];

/// One horizontal part of a picture.
#[derive(Clone, Copy)]
pub(super) enum Strip {
    Captions,
    /// The row of tiles that starts at this pixel row of the panes.
    Tiles(u32),
    Legend,
}

pub(super) struct ImageRenderer {
    gpu: Gpu,
    renderer: Renderer,
    spec: ImageSpec,
    /// The size of each pane in pixels.
    pane: Size,
    /// The record of each tile in reading order, in the age and trails views.
    records: Vec<Recency>,
}

/// One tile of a pane.
#[derive(Clone, Copy)]
struct Tile {
    /// The tile's number in reading order.
    index: usize,
    /// The tile's left edge in its pane, in pixels.
    left: u32,
    size: [u32; 2],
    camera: Camera,
}

impl Tile {
    fn visible(self) -> VisibleArea {
        self.camera.visible(self.size.map(f64::from))
    }
}

impl ImageRenderer {
    /// Prepares to draw the session's board. For age and trails, this replays its last generations.
    pub fn new(session: &Session, spec: ImageSpec, progress: &Progress) -> Result<Self> {
        let pane = spec.layout.pane_size(image::check_size(spec.size)?)?;
        let timeline = &session.timeline;
        let gpu = timeline
            .setup()
            .options
            .device()
            .map_err(|error| error.within("pictures are drawn with wgpu"))?;
        let mut drawing = Self {
            renderer: Renderer::new(&gpu),
            gpu,
            spec,
            pane,
            records: Vec::new(),
        };
        if session
            .drawn_view()
            .shows_recency(timeline.simulation().rule)
        {
            let records = drawing
                .all_tiles()
                .into_iter()
                .map(|_| Recency::new(&drawing.gpu));
            drawing.records = records.collect::<Result<_>>()?;
            let first = timeline
                .generation()
                .saturating_sub(REMEMBERED_GENERATIONS)
                .max(timeline.unchanged_since());
            if first < timeline.generation() {
                let mut replay = timeline.replay_on_second_engine(first, &progress.uncounted())?;
                while replay.generation < timeline.generation() {
                    let (size, generation) = (replay.size, replay.generation);
                    drawing.record_generation(replay.store(), size, generation)?;
                    replay.advance_with_progress(1, &progress.uncounted())?;
                }
            }
        }
        Ok(drawing)
    }

    /// Runs the board for `generations`, and records the last [`REMEMBERED_GENERATIONS`] of them.
    pub fn advance(
        &mut self,
        session: &mut Session,
        generations: u128,
        progress: &Progress,
    ) -> Result<()> {
        let generations_to_record = if self.records.is_empty() {
            0
        } else {
            generations.min(REMEMBERED_GENERATIONS)
        };
        session.advance(generations - generations_to_record, progress)?;
        for _ in 0..generations_to_record {
            let (size, generation) = (
                session.timeline.simulation().size,
                session.timeline.generation(),
            );
            self.record_generation(session.timeline.store(), size, generation)?;
            session.advance(1, progress)?;
        }
        Ok(())
    }

    /// Adds the cells of one generation to the record of each tile.
    fn record_generation(
        &mut self,
        store: &mut dyn Store,
        size: Option<Size>,
        generation: u128,
    ) -> Result<()> {
        for tile in self.all_tiles() {
            let layer = layers::of_store(
                store,
                size,
                tile.visible(),
                Shading::Trails { generation },
                Some(&self.gpu),
            )?;
            self.update_record(tile, &layer)?;
        }
        Ok(())
    }

    /// Adds `layer` to the tile's record if there is one, and returns the layer to draw.
    fn update_record(&mut self, tile: Tile, layer: &Arc<Layer>) -> Result<Arc<Layer>> {
        let Some(record) = self.records.get_mut(tile.index) else {
            return Ok(layer.clone());
        };
        let mut encoder = self.gpu.encoder("record");
        let layer = record.update(&mut self.renderer, &mut encoder, layer)?;
        self.gpu.submit_and_wait(encoder)?;
        Ok(layer)
    }

    fn all_tiles(&self) -> Vec<Tile> {
        (0..self.pane.height)
            .step_by(TILE[1] as usize)
            .flat_map(|top| self.tiles_at(top))
            .collect()
    }

    /// Lists the tiles whose top pixel row is `top`, from the left.
    fn tiles_at(&self, top: u32) -> Vec<Tile> {
        let (camera, pane) = (self.spec.camera, self.pane);
        let from_middle = |start: u32, length: u32, whole: u32| {
            f64::from(start) + (f64::from(length) - f64::from(whole)) / 2.0
        };
        let columns = pane.width.div_ceil(TILE[0]);
        let tile = |column: u32| {
            let left = column * TILE[0];
            let size = [
                TILE[0].min(pane.width - left),
                TILE[1].min(pane.height - top),
            ];
            let centre = camera.position_at([
                from_middle(left, size[0], pane.width),
                from_middle(top, size[1], pane.height),
            ]);
            Tile {
                index: (top / TILE[1] * columns + column) as usize,
                left,
                size,
                camera: Camera { centre, ..camera },
            }
        };
        (0..columns).map(tile).collect()
    }

    /// Lists the strips from the top down.
    pub fn strips(&self) -> Vec<Strip> {
        let band = |strip: Strip| self.spec.layout.has_legend.then_some(strip);
        let tiles = (0..self.pane.height)
            .step_by(TILE[1] as usize)
            .map(Strip::Tiles);
        band(Strip::Captions)
            .into_iter()
            .chain(tiles)
            .chain(band(Strip::Legend))
            .collect()
    }

    pub fn draw_strip(
        &mut self,
        session: &mut Session,
        strip: Strip,
        progress: &Progress,
    ) -> Result<Pixels> {
        session.prepare_view(&progress.uncounted())?;
        let ImageSpec {
            size,
            layout,
            palette,
            ..
        } = self.spec;
        let canvas = match strip {
            Strip::Captions => {
                layout.captions(size.width, &captions(session, layout.is_split), palette)
            }
            Strip::Tiles(top) => self.row_of_tiles(session, top, progress)?,
            Strip::Legend => layout.legend(size.width, &self.legend_entries(session)?, palette),
        };
        Ok(canvas.pixels)
    }

    /// Draws the whole picture.
    pub fn whole(&mut self, session: &mut Session, progress: &Progress) -> Result<Pixels> {
        let mut pixels = Vec::with_capacity(self.spec.size.area() as usize);
        for strip in self.strips() {
            pixels.extend(self.draw_strip(session, strip, progress)?);
        }
        Ok(pixels)
    }

    fn legend_entries(&self, session: &mut Session) -> Result<Vec<Meaning>> {
        let (rule, spec) = (session.timeline.simulation().rule, self.spec);
        let mut legend_entries = legend(
            session.drawn_view(),
            rule,
            spec.palette,
            spec.camera.scale >= 1.0,
        );
        let differences = session.comparer.differences(&mut session.timeline)?;
        legend_entries.extend(differences.map(|_| Meaning::of_differences()));
        Ok(legend_entries)
    }

    /// Draws the row of tiles whose top pixel row is `top`, in every pane.
    fn row_of_tiles(
        &mut self,
        session: &mut Session,
        top: u32,
        progress: &Progress,
    ) -> Result<Canvas> {
        let (
            ImageSpec {
                camera,
                size,
                layout,
                palette,
                ..
            },
            pane,
        ) = (self.spec, self.pane);
        let height = TILE[1].min(pane.height - top);
        let mut strip = Canvas::filled(size.width, height, palette.colours().outside);
        let has_labels = layout.has_legend && camera.scale >= LEAST_LABELLED_CELL;
        for tile in self.tiles_at(top) {
            progress.check()?;
            let pictures = session.panes(
                tile.visible(),
                layout.is_split,
                has_labels.then_some(palette),
                Some(&self.gpu),
            )?;
            for (side, picture) in pictures.into_iter().enumerate() {
                let picture = PanePicture {
                    board: self.update_record(tile, &picture.board)?,
                    ..picture
                };
                strip.paste(
                    &self.draw_tile(&picture, tile.camera, tile.size)?,
                    layout.pane_left(side, size.width) + tile.left,
                );
            }
        }
        Ok(strip)
    }

    /// Draws the part of one pane that `camera` sees, with the labels of its cells.
    fn draw_tile(
        &mut self,
        picture: &PanePicture,
        camera: Camera,
        [width, height]: [u32; 2],
    ) -> Result<Canvas> {
        let region = self.spec.region;
        let panes: Vec<Pane> = picture
            .layers()
            .map(|layer| Pane {
                layer: region.map_or(layer.clone(), |region| layer.clipped_to(region)),
                camera,
                viewport: [0, 0, width, height],
            })
            .collect();
        let mut tile = Canvas {
            pixels: self.renderer.pixels(&panes, self.spec.palette)?,
            width,
        };
        for label in picture.labels.iter() {
            let cell = Rect::cell(label.cell[0], label.cell[1]);
            if region.is_none_or(|region| region.contains(cell)) {
                let [x, y] = camera
                    .pixel_of(Position::middle_of(cell))
                    .map(|pixels| pixels as f32);
                let size = label.font_size(camera.scale as f32);
                let start = [
                    x + (width as f32 - width_of(&label.text, size)) / 2.0,
                    y + height as f32 / 2.0,
                ];
                tile.write(&label.text, start, size, label.ink);
            }
        }
        Ok(tile)
    }
}

/// Returns the caption of each pane, which gives its generation or its pass.
fn captions(session: &Session, is_split: bool) -> Vec<Caption> {
    let (timeline, simulation) = (&session.timeline, session.timeline.simulation());
    let (rule, step) = (simulation.rule, simulation.rule.step_name());
    let generation_label = |generation: u128| {
        format!(
            "{}{} {}",
            step[..1].to_uppercase(),
            &step[1..],
            grouped(generation)
        )
    };
    let current_label = match session.presenter.flood_turns(timeline) {
        _ if !timeline.has_just_been_solved() => generation_label(timeline.generation()),
        Some(turns) => format!(
            "Fixed point, after {}",
            crate::count::of(turns, "turn", "turns")
        ),
        None => "Fixed point".into(),
    };
    let pane_captions = match session.comparer.mode(timeline) {
        CompareMode::Race(race) => Some(race.sides.map(|side| {
            let caption = side.caption(step);
            Caption::new(
                caption.title,
                [generation_label(side.generation)]
                    .into_iter()
                    .chain(caption.lines),
            )
        })),
        CompareMode::Lockstep(report) if is_split => Some(
            [simulation.engine(), report.checker]
                .map(|engine| Caption::new(engine.to_string(), [current_label.clone()])),
        ),
        _ => session
            .pass_captions()
            .filter(|_| session.view() == View::Pass),
    };
    match pane_captions {
        Some(pane_captions) => pane_captions
            .into_iter()
            .take(1 + usize::from(is_split))
            .collect(),
        None => {
            let name = simulation
                .notes
                .name
                .iter()
                .map(|name| name.chars().take(60).collect());
            vec![Caption::new(current_label, name.chain([rule.to_string()]))]
        }
    }
}
