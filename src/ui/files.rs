//! Opening, saving and leaving, and the questions that keep those from losing work.

use super::action::{Effect, Purpose};
use super::model::Model;
use super::requests::Intent;
use crate::error::refuse;
use crate::format::Format;
use crate::playback::{BoardId, Command, ImageExport};
use crate::render::image;
use crate::{Cell, Result, Size};
use std::path::PathBuf;

/// Boards with more cells than this are saved as bitmaps unless the user says otherwise.
const MAX_CELLS_AS_TEXT: u64 = 1 << 26;

/// Something that ends the board which is showing.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Leaving {
    Quit,
    Retry(Intent),
}

/// What a dialog is asking.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Question {
    Help,
    /// The last sweep.
    Chart,
    Path(Purpose, String),
    SaveFirst(Leaving),
    /// Each with the worker's reason, and the request that it refused.
    DropRun(String, Intent),
    ReplaceFile(String, Intent),
}

/// A file dialog that is open. The window goes on behind it, so it remembers what it was opened for.
pub(super) struct Browsing {
    board: BoardId,
    then: Option<Box<Leaving>>,
}

impl Model {
    /// Errs towards yes while the worker has edits still to make.
    pub(super) fn has_unsaved_edits(&self) -> bool {
        self.status.has_unsaved_edits || self.requests.may_change_edits()
    }

    pub(super) fn ask(&mut self, question: Question) {
        self.tools.release();
        self.question = Some(question);
    }

    /// The worker itself refuses to drop edits for another board, but quitting does not wait for the worker.
    pub(super) fn leave(&mut self, leaving: Leaving) {
        match self.requests.follow_last_save(leaving) {
            None => {}
            Some(Leaving::Retry(intent)) => self.submit(intent),
            Some(Leaving::Quit) if self.has_unsaved_edits() || self.requests.is_saving() => {
                self.ask(Question::SaveFirst(Leaving::Quit));
            }
            Some(Leaving::Quit) => self.effects.push(Effect::Quit),
        }
    }

    /// Goes on with what the question was about.
    pub(super) fn confirm(&mut self) {
        match self.question.take() {
            Some(Question::SaveFirst(Leaving::Quit)) => self.effects.push(Effect::Quit),
            Some(
                Question::SaveFirst(Leaving::Retry(intent))
                | Question::DropRun(_, intent)
                | Question::ReplaceFile(_, intent),
            ) => {
                self.submit(Intent { is_confirmed: true, ..intent });
            }
            other => self.question = other,
        }
    }

    pub(super) fn save_first(&mut self) {
        match self.question.take() {
            Some(Question::SaveFirst(leaving)) => self.save(Some(Box::new(leaving))),
            Some(Question::DropRun(_, intent)) => {
                self.save(Some(Box::new(Leaving::Retry(Intent { is_confirmed: true, ..intent }))));
            }
            other => self.question = other,
        }
    }

    pub(super) fn save_elsewhere(&mut self) {
        let Some(Question::ReplaceFile(_, intent)) = self.question.clone() else { return };
        let purpose = match &intent.command {
            Command::ExportImage(image) if image.frames > 1 => Purpose::Recording,
            Command::ExportImage(_) => Purpose::Picture,
            Command::SaveMismatch(_) => Purpose::Mismatch,
            Command::SaveSweep(..) => Purpose::Chart,
            _ => Purpose::Save,
        };
        self.question = None;
        self.browse(purpose, intent.then);
    }

    pub(super) fn browse(&mut self, purpose: Purpose, then: Option<Box<Leaving>>) {
        self.browsing = Some(Browsing { board: self.status.board, then });
        self.effects.push(Effect::Browse(purpose, self.suggested_path(purpose)));
    }

    fn default_format(&self) -> (Format, &'static str) {
        match self.status.size {
            Some(size) if size.area() > MAX_CELLS_AS_TEXT => (Format::Pbm, "pbm"),
            _ if Format::usual_for(self.status.rule) == Format::Contest => (Format::Contest, "txt"),
            _ => (Format::Rle, "rle"),
        }
    }

    pub(super) fn suggested_path(&self, purpose: Purpose) -> PathBuf {
        let generated =
            || self.status.recipe.map_or("board".into(), |recipe| format!("{}-{}", recipe.fill, recipe.seed));
        let path = self.status.file.as_ref().map_or_else(
            || PathBuf::from(generated()).with_extension(self.default_format().1),
            |(path, _)| path.clone(),
        );
        match purpose {
            Purpose::Open | Purpose::Expected => path.with_file_name(""),
            Purpose::Chart => path.with_file_name("scaling.svg"),
            Purpose::Save => path,
            Purpose::Picture => path.with_extension("png"),
            Purpose::Recording => path.with_extension("gif"),
            Purpose::Mismatch => {
                path.with_file_name(if self.status.rule.has_state(Cell::Barrier) { "fault.pbm" } else { "fault.rle" })
            }
        }
    }

    pub(super) fn save(&mut self, then: Option<Box<Leaving>>) {
        match self.status.file.clone() {
            Some((path, format)) => {
                let command = Command::Save { path, format, includes_later_edits: then.is_some() };
                self.submit(Intent { then, ..self.intent(command) });
            }
            None => self.browse(Purpose::Save, then),
        }
    }

    /// `may_replace` says whether the user has already agreed to replace a file at this very path.
    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf, may_replace: bool) -> Result<()> {
        self.question.take_if(|question| matches!(question, Question::Path(..)));
        if purpose.is_to_read() {
            self.send(if purpose == Purpose::Open { Command::Open(path) } else { Command::Expect(Some(path)) });
            return Ok(());
        }
        let Browsing { board, then } =
            self.browsing.take().unwrap_or(Browsing { board: self.status.board, then: None });
        let mut is_confirmed = may_replace;
        let command = match purpose {
            Purpose::Open | Purpose::Expected | Purpose::Save => {
                let format = Format::from_path(&path).unwrap_or(self.default_format().0);
                Command::Save { path, format, includes_later_edits: then.is_some() }
            }
            Purpose::Mismatch => Command::SaveMismatch(path),
            Purpose::Chart => {
                let Some(scaling) = self.scaling.clone() else { refuse!("no sweep has been run") };
                Command::SaveSweep(scaling, path)
            }
            Purpose::Picture | Purpose::Recording => {
                let image = self.image_export(path.clone(), purpose == Purpose::Recording)?;
                is_confirmed &= image.path == path;
                Command::ExportImage(Box::new(image))
            }
        };
        self.submit(Intent { board, command, is_confirmed, then: then.filter(|_| purpose == Purpose::Save) });
        Ok(())
    }

    fn image_export(&self, mut path: PathBuf, is_recording: bool) -> Result<ImageExport> {
        if path.extension().is_none() {
            path.set_extension(if is_recording { "gif" } else { "png" });
        }
        let frames = if image::Kind::of(&path)? == image::Kind::Gif && is_recording { self.form.frames } else { 1 };
        let [width, height] = self.viewport.size.map(|pixels| pixels as u32);
        Ok(ImageExport {
            path,
            camera: self.viewport.camera,
            size: image::check_size(Size::new(width, height)?)?,
            palette: self.settings.palette,
            frames,
            every: self.form.every.into(),
        })
    }

    /// What the window's title bar says.
    pub fn title(&self) -> String {
        let file_name = self.status.file.as_ref().and_then(|(path, _)| path.file_name());
        let name = match (file_name, &self.status.name, self.status.size) {
            (Some(file_name), ..) => file_name.to_string_lossy().into_owned(),
            (None, Some(name), _) => name.clone(),
            (None, None, Some(size)) => size.to_string(),
            (None, None, None) => "Unbounded".into(),
        };
        let edited = if self.has_unsaved_edits() { "*" } else { "" };
        format!("{edited}{name}, {} - Soupglass", self.status.rule)
    }
}
