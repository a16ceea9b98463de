//! Opening, saving and leaving, and the questions that keep those from losing work.

use super::action::{Dialog, Effect, Purpose};
use super::model::Model;
use super::requests::Intent;
use crate::error::refuse;
use crate::format::Format;
use crate::playback::{BoardId, Command, Consent, Save};
use crate::rule::Dynamics;
use crate::{BarrierRule, Fill, Result, Rule};
use std::path::PathBuf;

/// Boards with more cells than this are saved as bitmaps unless the user says otherwise.
const MAX_CELLS_AS_TEXT: u64 = 1 << 26;

/// Something that ends the board which is showing.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum DeferredAction {
    Quit,
    Retry(Intent),
}

/// What a dialog is asking.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Question {
    Help,
    Dialog(Dialog),
    /// The last sweep.
    Chart,
    Path(Purpose, String),
    SaveFirst(DeferredAction),
    /// Each with the worker's reason, and the request that it refused.
    DropRun(String, Intent),
    ReplaceFile(String, Intent),
    LeaveOut(String, LossyRead),
}

/// What is done if the user agrees to leave out part of a pattern.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum LossyRead {
    Open(Intent),
    Paste(String),
}

/// A file dialog that is open. The window goes on behind it, so it remembers what it was opened for.
pub(super) struct Browsing {
    board: BoardId,
    then: Option<Box<DeferredAction>>,
}

impl Model {
    /// Errs towards yes while the worker has edits still to make.
    pub(super) fn has_unsaved_edits(&self) -> bool {
        self.status.has_unsaved_edits || self.requests.may_change_edits()
    }

    pub(super) fn ask(&mut self, question: Question) {
        self.tools.let_go();
        self.question = Some(question);
    }

    /// The worker itself refuses to drop edits for another board, but quitting does not wait for the worker.
    pub(super) fn leave(&mut self, deferred: DeferredAction) {
        match self.requests.follow_last_save(deferred) {
            None => {}
            Some(DeferredAction::Retry(intent)) => self.submit(intent),
            Some(DeferredAction::Quit) if self.has_unsaved_edits() || self.requests.is_saving() => {
                self.ask(Question::SaveFirst(DeferredAction::Quit));
            }
            Some(DeferredAction::Quit) => self.effects.push(Effect::Quit),
        }
    }

    /// Goes on with what the question was about.
    pub(super) fn confirm(&mut self) {
        match self.question.take() {
            Some(Question::SaveFirst(DeferredAction::Quit)) => self.effects.push(Effect::Quit),
            Some(
                Question::SaveFirst(DeferredAction::Retry(intent))
                | Question::DropRun(_, intent)
                | Question::ReplaceFile(_, intent),
            ) => {
                self.submit(intent.losing_work());
            }
            Some(Question::LeaveOut(_, LossyRead::Open(intent))) => self.submit(intent.leaving_out()),
            Some(Question::LeaveOut(_, LossyRead::Paste(text))) => {
                self.paste(text, true).unwrap_or_else(|error| self.notify(error, true));
            }
            other => self.question = other,
        }
    }

    pub(super) fn save_first(&mut self) {
        match self.question.take() {
            Some(Question::SaveFirst(deferred)) => self.save(Some(Box::new(deferred))),
            Some(Question::DropRun(_, intent)) => {
                self.save(Some(Box::new(DeferredAction::Retry(intent.losing_work()))));
            }
            other => self.question = other,
        }
    }

    pub(super) fn save_elsewhere(&mut self) {
        let Some(Question::ReplaceFile(_, intent)) = self.question.clone() else { return };
        let purpose = match &intent.command {
            Command::ExportImage(_) => self.export.last_purpose,
            Command::SaveMismatch(_) => Purpose::Mismatch,
            Command::SaveSweep(..) => Purpose::Chart,
            _ => Purpose::Save,
        };
        self.question = None;
        self.browse(purpose, intent.then);
    }

    pub(super) fn browse(&mut self, purpose: Purpose, then: Option<Box<DeferredAction>>) {
        self.browsing = Some(Browsing { board: self.status.board, then });
        self.effects.push(Effect::Browse(purpose, self.suggested_path(purpose)));
    }

    fn default_format(&self) -> (Format, &'static str) {
        match self.status.size {
            Some(size) if size.area() > MAX_CELLS_AS_TEXT => (Format::Pbm, "pbm"),
            _ if self.status.rule == Rule::Barrier(BarrierRule::Standard) => (Format::Contest, "txt"),
            _ if self.status.rule.has_barriers() => (Format::Pbm, "pbm"),
            _ => (Format::Rle, "rle"),
        }
    }

    pub(super) fn suggested_path(&self, purpose: Purpose) -> PathBuf {
        let generated =
            || self.status.recipe.map_or("board".into(), |recipe| format!("{}-{}", recipe.fill, recipe.seed));
        let folder = self.preferences.last_folder.clone().filter(|folder| folder.is_dir()).unwrap_or_default();
        let path = self
            .status
            .file
            .as_ref()
            .map_or_else(|| folder.join(generated()).with_extension(self.default_format().1), |(path, _)| path.clone());
        match purpose {
            Purpose::Open | Purpose::Expected => path.with_file_name(""),
            Purpose::Chart => path.with_file_name("scaling.svg"),
            Purpose::Save => path,
            Purpose::Picture | Purpose::Recording | Purpose::Export => {
                path.with_extension(self.export.extension(purpose))
            }
            Purpose::Mismatch => {
                path.with_file_name(if self.status.rule.has_barriers() { "fault.pbm" } else { "fault.rle" })
            }
        }
    }

    fn save_command(&self, path: PathBuf, format: Format, includes_later_edits: bool) -> Command {
        Command::Save(Save { path, format, includes_later_edits, camera: self.viewport.chosen_camera() })
    }

    pub(super) fn save(&mut self, then: Option<Box<DeferredAction>>) {
        match self.status.file.clone() {
            Some((path, format)) => {
                let command = self.save_command(path, format, then.is_some());
                self.submit(Intent { then, ..self.intent(command) });
            }
            None => self.browse(Purpose::Save, then),
        }
    }

    /// `may_replace` says whether the user has already agreed to replace a file at this very path.
    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf, may_replace: bool) -> Result<()> {
        self.question.take_if(|question| matches!(question, Question::Path(..)));
        self.preferences.note_folder_of(&path);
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
                self.save_command(path, format, then.is_some())
            }
            Purpose::Mismatch => Command::SaveMismatch(path),
            Purpose::Chart => {
                let Some(scaling) = self.scaling.clone() else { refuse!("no sweep has been run") };
                Command::SaveSweep(scaling, path)
            }
            Purpose::Picture | Purpose::Recording | Purpose::Export => {
                let image = self.image_export(path.clone(), purpose)?;
                is_confirmed &= image.path == path;
                Command::ExportImage(Box::new(image))
            }
        };
        let consent = Consent { to_lose_work: is_confirmed, to_leave_out: false };
        self.submit(Intent { board, command, consent, then: then.filter(|_| purpose == Purpose::Save) });
        Ok(())
    }

    pub(super) fn board_name(&self) -> String {
        let status = &self.status;
        let file_name =
            status.file.as_ref().and_then(|(path, _)| path.file_name()).map(|name| name.to_string_lossy().into_owned());
        let unnamed = match status.recipe.map(|recipe| recipe.fill) {
            Some(Fill::Random) if status.rule.dynamics() == Dynamics::Flooding => "A random flood",
            Some(Fill::Random) => "A random soup",
            Some(Fill::Maze) => "A maze",
            Some(Fill::Spiral) => "A spiral",
            Some(Fill::Serpentine) => "A serpentine",
            Some(Fill::Empty) | None => "Untitled",
        };
        status.name.clone().or(file_name).unwrap_or(unnamed.into())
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
