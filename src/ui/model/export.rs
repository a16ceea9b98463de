//! Holds the settings of the export dialog, and works out from them the camera and size of a PNG or
//! GIF for the worker thread to render.
//!
//! A *scope* is the part of the board that the picture shows: the view, the selection or all of it.
//! A *recording* is a GIF's number of frames, its generations per frame and its frame rate.

use super::layout::Layout;
use super::tools::Tools;
use super::viewport::Viewport;
use crate::board::Rect;
use crate::playback::{ImageExport, ImageLayout, ImageSpec, Recording, Status};
use crate::render::image::Pixels;
use crate::render::{Camera, Palette, image};
use crate::ui::action::{ExportOptions, Purpose, Scope};
use crate::ui::preferences::Preferences;
use crate::{Result, Size};
use std::path::PathBuf;
use std::sync::Arc;

const USUAL_RECORDING: Recording = Recording {
    frames: 60,
    every: 1,
    frame_rate: image::USUAL_FRAME_RATE,
    ends_at_repeat: true,
};

/// The state of the export dialog.
pub(crate) struct Export {
    pub options: ExportOptions,
    /// The last preview that the worker has rendered.
    pub preview: Option<Arc<(Size, Pixels)>>,
    /// The preview that was last asked for.
    pub previewed: Option<ImageSpec>,
    /// The purpose for which the last picture was saved. "Save elsewhere" opens a file dialog for
    /// the same purpose.
    pub last_purpose: Purpose,
}

impl Default for Export {
    fn default() -> Self {
        let options = ExportOptions {
            scope: Scope::View,
            is_animated: false,
            width: 1,
            recording: USUAL_RECORDING,
            has_legend: false,
        };
        Self {
            options,
            preview: None,
            previewed: None,
            last_purpose: Purpose::Picture,
        }
    }
}

impl Export {
    /// Prepares the dialog for the board as it is now. The choice of PNG or GIF and the recording's
    /// settings are kept.
    pub fn reset(&mut self, source: ImageSource<'_>) {
        let is_all_in_sight = source.viewport.chosen_camera().is_none();
        let scope = match source.selection {
            Some(_) => Scope::Selection,
            None if is_all_in_sight && source.status.size.is_some() => Scope::Board,
            None => Scope::View,
        };
        let recording = source.without_strobing(self.options.recording);
        // Two panes mean little without their captions.
        let has_legend = self.options.has_legend || source.is_split;
        let options = ExportOptions {
            scope,
            width: source.natural_width(scope, has_legend),
            recording,
            has_legend,
            ..self.options
        };
        *self = Self {
            options,
            ..Self::default()
        };
    }

    pub fn extension(&self, purpose: Purpose) -> &'static str {
        if purpose == Purpose::Recording || purpose == Purpose::Export && self.options.is_animated {
            "gif"
        } else {
            "png"
        }
    }

    /// Describes the picture to save at `path`, which gets an extension if it has none. Only
    /// `Purpose::Export` uses the dialog's scope and width. The shortcuts for a picture and a
    /// recording save the view as it is.
    pub fn image_export(
        &mut self,
        mut path: PathBuf,
        purpose: Purpose,
        source: ImageSource<'_>,
    ) -> Result<ImageExport> {
        if path.extension().is_none() {
            path.set_extension(self.extension(purpose));
        }
        image::Kind::of(&path)?;
        let options = match purpose {
            Purpose::Export => self.options,
            _ => ExportOptions {
                scope: Scope::View,
                width: source.natural_width(Scope::View, source.is_split),
                recording: source.without_strobing(self.options.recording),
                has_legend: source.is_split,
                ..self.options
            },
        };
        let ExportOptions {
            scope,
            mut recording,
            ..
        } = options;
        if self.extension(purpose) == "png" {
            recording.frames = 1;
        }
        self.last_purpose = purpose;
        let holds_every_frame = scope == Scope::Board
            && recording.frames > 1
            && source.status.size.is_none()
            && source.status.compare.race().is_none();
        Ok(ImageExport {
            path,
            spec: source.image_spec(options)?,
            recording,
            holds_every_frame,
        })
    }
}

/// The parts of the model that decide what a picture shows.
#[derive(Clone, Copy)]
pub(crate) struct ImageSource<'a> {
    pub status: &'a Status,
    pub viewport: &'a Viewport,
    pub selection: Option<Rect>,
    pub palette: Palette,
    /// Whether the window shows two panes, which a picture then does too.
    pub is_split: bool,
}

impl<'a> ImageSource<'a> {
    pub fn new(
        status: &'a Status,
        viewport: &'a Viewport,
        tools: &Tools,
        preferences: &Preferences,
        layout: Layout,
    ) -> Self {
        Self {
            status,
            viewport,
            selection: tools.selection,
            palette: preferences.palette,
            is_split: layout.is_split(status),
        }
    }

    /// Makes a recording skip the odd generations of a rule under which empty space flashes.
    fn without_strobing(&self, recording: Recording) -> Recording {
        let multiple = if self.status.rule.strobes() { 2 } else { 1 };
        Recording {
            every: recording.every.next_multiple_of(multiple),
            ..recording
        }
    }

    /// Returns the cells that `scope` covers, or `None` if the picture uses the window's camera.
    fn area_of_scope(&self, scope: Scope) -> Option<Rect> {
        let extent = self.status.extent;
        match scope {
            Scope::View => None,
            Scope::Selection => self.selection,
            Scope::Board if self.status.size.is_some() => Some(extent),
            // A pattern on the unbounded plane gets a margin, so that it has room to move.
            Scope::Board => Some(extent.grown(2 + extent.width.max(extent.height) / 20)),
        }
    }

    /// Returns the default width in pixels of a picture of `scope`.
    pub fn natural_width(&self, scope: Scope, has_legend: bool) -> u32 {
        let layout = ImageLayout {
            is_split: self.is_split,
            has_legend,
        };
        let natural = self
            .area_of_scope(scope)
            .and_then(|area| layout.natural_size(area).ok());
        natural.map_or(
            layout.whole_width(self.viewport.size[0] as u32),
            Size::width,
        )
    }

    /// Returns the width and height of `scope` in cells.
    fn shape_of_scope(&self, scope: Scope) -> [f64; 2] {
        let of_view = || {
            self.viewport
                .size
                .map(|pixels| pixels / self.viewport.camera.scale)
        };
        self.area_of_scope(scope)
            .map_or_else(of_view, |area| [area.width as f64, area.height as f64])
    }

    /// Describes the picture that `options` ask for. It fails if that is too large or too small.
    pub fn image_spec(&self, options: ExportOptions) -> Result<ImageSpec> {
        let (scope, layout) = (
            options.scope,
            ImageLayout {
                is_split: self.is_split,
                has_legend: options.has_legend,
            },
        );
        let ([across, down], width) =
            (self.shape_of_scope(scope), layout.pane_width(options.width));
        let scale = f64::from(width) / across;
        let size = image::check_size(
            layout.whole_size(options.width, ((down * scale).round() as u32).max(1))?,
        )?;
        layout.pane_size(size)?;
        let camera = match self.area_of_scope(scope) {
            // The width alone sets the scale, so that the rounding of the height has no effect.
            Some(area) => Camera::fitting_on(
                self.status.rule.is_hexagonal(),
                area,
                [width.into(), f64::INFINITY],
            ),
            None => Camera {
                scale,
                ..self.viewport.camera
            },
        };
        Ok(ImageSpec {
            camera,
            size,
            layout,
            palette: self.palette,
            region: None,
        })
    }

    /// Describes a preview of the picture that has about twice as many pixels each way as `room`, or
    /// else is the picture itself. The dialog scales it down.
    pub fn preview_spec(&self, options: ExportOptions, room: [f64; 2]) -> Result<ImageSpec> {
        let [across, down] = self.shape_of_scope(options.scope);
        let panes = if self.is_split { 2.0 } else { 1.0 };
        let fitting = 2.0 * room[0].min(room[1] * panes * across / down);
        self.image_spec(ExportOptions {
            width: options.width.min(fitting.max(8.0) as u32),
            ..options
        })
    }
}
