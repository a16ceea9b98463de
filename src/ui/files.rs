//! Opening and saving, and the rule that unsaved edits are never dropped without asking.

use super::action::{Action, Effect, Purpose};
use super::model::{Model, Question};
use crate::format::Format;
use crate::playback::{Command, ImageExport};
use crate::render::image;
use crate::{Result, Size};
use std::path::PathBuf;

impl Model {
    pub(super) fn has_unsaved_edits(&self) -> bool {
        self.status.has_unsaved_edits || self.edits_sent > self.status.edits_seen
    }

    /// Carries out `effect`, which ends this board, once any edits are saved or given up.
    pub(super) fn leave_board(&mut self, effect: Effect) {
        if self.has_unsaved_edits() {
            (self.question, self.after_saving) = (Some(Question::SaveFirst), Some(effect));
        } else {
            self.effects.push(effect);
        }
    }

    fn default_format(&self) -> (Format, &'static str) {
        match self.status.size {
            Some(size) if size.area() > 1 << 26 => (Format::Pbm, "pbm"),
            _ if Format::usual_for(self.status.rule) == Format::Contest => (Format::Contest, "txt"),
            _ => (Format::Rle, "rle"),
        }
    }

    pub(super) fn suggested_path(&self, purpose: Purpose) -> PathBuf {
        let generated =
            || self.status.recipe.map_or("board".into(), |recipe| format!("{}-{}", recipe.fill, recipe.seed));
        let path = self.file.as_ref().map_or_else(
            || PathBuf::from(generated()).with_extension(self.default_format().1),
            |(path, _)| path.clone(),
        );
        match purpose {
            Purpose::Open => path.with_file_name(""),
            Purpose::Save => path,
            Purpose::Picture => path.with_extension("png"),
            Purpose::Recording => path.with_extension("gif"),
            Purpose::Mismatch => path.with_file_name(if self.status.rule.has_state(crate::Cell::Barrier) {
                "fault.pbm"
            } else {
                "fault.rle"
            }),
        }
    }

    pub(super) fn save(&mut self) {
        match self.file.clone() {
            Some((path, format)) => self.send(Command::Save(path, format)),
            None => self.apply(Action::Browse(Purpose::Save)),
        }
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) -> Result<()> {
        self.question = None;
        match purpose {
            Purpose::Open => self.leave_board(Effect::Worker(Command::Open(path))),
            Purpose::Save => {
                let format = Format::from_path(&path).unwrap_or(self.default_format().0);
                self.send(Command::Save(path, format));
            }
            Purpose::Mismatch => self.send(Command::SaveMismatch(path)),
            Purpose::Picture | Purpose::Recording => {
                let is_recording = purpose == Purpose::Recording;
                let path = if path.extension().is_some() {
                    path
                } else {
                    path.with_extension(if is_recording { "gif" } else { "png" })
                };
                let frames =
                    if image::Kind::of(&path)? == image::Kind::Gif && is_recording { self.form.frames } else { 1 };
                let [width, height] = self.viewport.size.map(|pixels| pixels as u32);
                let size = image::check_size(Size::new(width, height)?)?;
                self.send(Command::ExportImage(Box::new(ImageExport {
                    path,
                    camera: self.viewport.camera,
                    size,
                    palette: self.settings.palette,
                    frames,
                    every: self.form.every.into(),
                })));
            }
        }
        Ok(())
    }

    /// What the window's title bar says.
    pub fn title(&self) -> String {
        let file =
            self.file.as_ref().and_then(|(path, _)| path.file_name()).map(|name| name.to_string_lossy().into_owned());
        let generated = || self.status.size.map_or("Unbounded".into(), |size| size.to_string());
        let edited = if self.has_unsaved_edits() { "*" } else { "" };
        format!(
            "{edited}{}, {} - Soupglass",
            file.or_else(|| self.status.name.clone()).unwrap_or_else(generated),
            self.status.rule
        )
    }
}
