//! What the export dialog holds, and the picture that this describes.

use super::action::Purpose;
use super::model::Model;
use crate::board::Rect;
use crate::playback::{Command, ImageExport, ImageSpec, Recording};
use crate::render::Camera;
use crate::render::image::{self, Pixels};
use crate::{Result, Size};
use std::path::PathBuf;
use std::sync::Arc;

const USUAL_RECORDING: Recording =
    Recording { frames: 60, every: 1, frame_rate: image::USUAL_FRAME_RATE, ends_at_repeat: true };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    View,
    Selection,
    Board,
}

pub(super) struct Export {
    pub scope: Scope,
    pub is_animated: bool,
    /// In pixels. The height follows from the shape of what is shown.
    pub width: u32,
    pub recording: Recording,
    pub preview: Option<Arc<(Size, Pixels)>>,
    previewed: Option<ImageSpec>,
    /// That of the last picture, in case it has to be saved elsewhere.
    pub last_purpose: Purpose,
}

impl Default for Export {
    fn default() -> Self {
        Self {
            scope: Scope::View,
            is_animated: false,
            width: 1,
            recording: USUAL_RECORDING,
            preview: None,
            previewed: None,
            last_purpose: Purpose::Picture,
        }
    }
}

impl Export {
    /// For the board as it is now. What was chosen for a recording stays.
    pub fn new(model: &Model) -> Self {
        let is_all_in_sight = model.viewport.chosen_camera().is_none();
        let scope = match model.tools.selection {
            Some(_) => Scope::Selection,
            None if is_all_in_sight && model.status.size.is_some() => Scope::Board,
            None => Scope::View,
        };
        let Self { is_animated, mut recording, .. } = model.export;
        if model.status.rule.strobes() {
            recording.every = recording.every.next_multiple_of(2);
        }
        Self { scope, is_animated, recording, width: model.natural_width(scope), ..Self::default() }
    }

    pub fn extension(&self, purpose: Purpose) -> &'static str {
        if purpose == Purpose::Recording || purpose == Purpose::Export && self.is_animated { "gif" } else { "png" }
    }
}

impl Model {
    /// `None` for the view.
    fn area_of_scope(&self, scope: Scope) -> Option<Rect> {
        let extent = self.status.extent;
        match scope {
            Scope::View => None,
            Scope::Selection => self.tools.selection,
            Scope::Board if self.status.size.is_some() => Some(extent),
            // A pattern needs room to move.
            Scope::Board => Some(extent.grown(2 + extent.width.max(extent.height) / 20)),
        }
    }

    pub(super) fn natural_width(&self, scope: Scope) -> u32 {
        let natural = self.area_of_scope(scope).and_then(|area| image::natural_size(area).ok());
        natural.map_or(self.viewport.size[0] as u32, Size::width)
    }

    /// In cells.
    fn shape_of_scope(&self, scope: Scope) -> [f64; 2] {
        let of_view = || self.viewport.size.map(|pixels| pixels / self.viewport.camera.scale);
        self.area_of_scope(scope).map_or_else(of_view, |area| [area.width as f64, area.height as f64])
    }

    pub(super) fn image_spec(&self, scope: Scope, width: u32) -> Result<ImageSpec> {
        let [across, down] = self.shape_of_scope(scope);
        let scale = f64::from(width) / across;
        let size = image::check_size(Size::new(width, ((down * scale).round() as u32).max(1))?)?;
        let camera = match self.area_of_scope(scope) {
            // The width decides, whichever way the height was rounded.
            Some(area) => Camera::fitting_on(self.status.rule.is_hexagonal(), area, [width.into(), f64::INFINITY]),
            None => Camera { scale, ..self.viewport.camera },
        };
        Ok(ImageSpec { camera, size, palette: self.preferences.palette, region: None })
    }

    /// Asks for a preview that fits `room` pixels, unless that is there or on its way.
    pub(super) fn keep_preview_current(&mut self, room: [f64; 2]) {
        let [across, down] = self.shape_of_scope(self.export.scope);
        let width = room[0].min(room[1] * across / down).min(self.export.width.into()).max(1.0) as u32;
        let Ok(spec) = self.image_spec(self.export.scope, width) else { return };
        if self.export.previewed != Some(spec) && !self.requests.is_previewing() {
            self.export.previewed = Some(spec);
            self.send(Command::Preview(spec));
        }
    }

    /// The keys for a picture and a recording save the view as it is; the dialog saves what it describes.
    pub(super) fn image_export(&mut self, mut path: PathBuf, purpose: Purpose) -> Result<ImageExport> {
        if path.extension().is_none() {
            path.set_extension(self.export.extension(purpose));
        }
        image::Kind::of(&path)?;
        let spec = match purpose {
            Purpose::Export => self.image_spec(self.export.scope, self.export.width)?,
            _ => self.image_spec(Scope::View, self.natural_width(Scope::View))?,
        };
        let frames = if self.export.extension(purpose) == "gif" { self.export.recording.frames } else { 1 };
        self.export.last_purpose = purpose;
        let mut recording = Recording { frames, ..self.export.recording };
        if purpose == Purpose::Recording && self.status.rule.strobes() {
            recording.every = recording.every.next_multiple_of(2);
        }
        let is_of_everything = purpose == Purpose::Export && self.export.scope == Scope::Board;
        Ok(ImageExport {
            path,
            spec,
            recording,
            holds_every_frame: is_of_everything && frames > 1 && self.status.size.is_none(),
        })
    }
}
