//! Carries out opening, saving and quitting, and the answers to the questions that keep those from
//! losing work. It only builds requests: the *worker* thread reads and writes the files.
//!
//! An `Intent` is a request that is not sent yet, or that the worker has refused until the user
//! consents. A `DeferredAction`, such as quitting, waits for a save to succeed. The parameters
//! named `then` hold one.

use super::dialogs::{Browsing, Dialogs, LossyRead, Question};
use super::export::{Export, ImageSource};
use super::requests::{DeferredAction, Intent, Requests};
use crate::format::Format;
use crate::playback::{Command, Consent, Output, Save, Status};
use crate::search::Record;
use crate::timing::sweep::Scaling;
use crate::ui::action::{Effect, Purpose};
use crate::ui::preferences::Preferences;
use crate::{BarrierRule, Error, Result, Rule};
use std::path::PathBuf;
use std::sync::Arc;

/// The most cells of a board that is saved as text by default. A larger one is saved as a bitmap.
const MAX_CELLS_AS_TEXT: u64 = 1 << 26;

/// The parts of the model that opening, saving and leaving work on.
pub(super) struct FileActions<'a> {
    pub dialogs: &'a mut Dialogs,
    pub requests: &'a mut Requests,
    pub export: &'a mut Export,
    pub image: ImageSource<'a>,
    pub status: &'a Status,
    pub preferences: &'a Preferences,
    /// The result of the last sweep, which times the engines on several sizes of board.
    pub scaling: Option<&'a Arc<Scaling>>,
    /// The result of the soup search so far.
    pub search: Option<&'a Arc<Record>>,
}

impl FileActions<'_> {
    /// Carries out `deferred`, or makes it wait for a save that is under way.
    ///
    /// The worker itself refuses to replace a board that has unsaved edits. Quitting does not wait
    /// for the worker, so this function asks the user about those edits.
    pub fn run_deferred(&mut self, deferred: DeferredAction) {
        match self.requests.follow_last_save(deferred) {
            None => {}
            Some(DeferredAction::Retry(intent)) => self.requests.submit(intent),
            Some(DeferredAction::Quit)
                if self.status.has_unsaved_edits
                    || self.requests.may_change_edits()
                    || self.requests.is_saving() =>
            {
                self.dialogs.question = Some(Question::SaveFirst(DeferredAction::Quit));
            }
            Some(DeferredAction::Quit) => self.requests.effects.push(Effect::Quit),
        }
    }

    /// Answers the open question by going on: it quits, or sends the refused request again with the
    /// user's consent.
    pub fn confirm(&mut self) {
        match self.dialogs.question.take() {
            Some(Question::SaveFirst(DeferredAction::Quit)) => {
                self.requests.effects.push(Effect::Quit)
            }
            Some(
                Question::SaveFirst(DeferredAction::Retry(intent))
                | Question::DropRun(_, intent)
                | Question::ReplaceFile(_, intent),
            ) => {
                self.requests.submit(intent.losing_work());
            }
            Some(Question::LeaveOut(_, LossyRead::Open(intent))) => {
                self.requests.submit(intent.leaving_out())
            }
            other => self.dialogs.question = other,
        }
    }

    /// Answers the open question by saving the board. The action that was asked about follows if
    /// the save succeeds.
    pub fn save_first(&mut self) {
        match self.dialogs.question.take() {
            Some(Question::SaveFirst(deferred)) => self.save(Some(Box::new(deferred))),
            Some(Question::DropRun(_, intent)) => {
                self.save(Some(Box::new(DeferredAction::Retry(intent.losing_work()))));
            }
            other => self.dialogs.question = other,
        }
    }

    /// Answers the question about replacing a file by asking for another path.
    pub fn save_elsewhere(&mut self) {
        let Some(Question::ReplaceFile(_, intent)) = self.dialogs.question.clone() else {
            return;
        };
        let purpose = match &intent.command {
            Command::ExportImage(_) => self.export.last_purpose,
            Command::SaveOutput(Output::Mismatch, _) => Purpose::Mismatch,
            Command::SaveOutput(Output::Report, _) => Purpose::Report,
            Command::SaveOutput(Output::SweepChart(_), _) => Purpose::Chart,
            Command::SaveOutput(Output::SweepReport(_), _) => Purpose::SweepReport,
            Command::SaveOutput(Output::Population, _) => Purpose::Population,
            Command::SaveOutput(Output::Kills, _) => Purpose::Kills,
            Command::SaveOutput(Output::Search(_), _) => Purpose::Search,
            _ => Purpose::Save,
        };
        self.dialogs.question = None;
        self.browse(purpose, intent.then);
    }

    /// Opens a file dialog, and remembers which board it is for.
    pub fn browse(&mut self, purpose: Purpose, then: Option<Box<DeferredAction>>) {
        self.dialogs.browsing = Some(Browsing {
            board: self.status.board,
            then,
        });
        self.requests
            .effects
            .push(Effect::Browse(purpose, self.suggested_path(purpose)));
    }

    /// Returns the format and the extension for a board whose path does not decide them.
    fn default_format(&self) -> (Format, &'static str) {
        match self.status.size {
            Some(size) if size.area() > MAX_CELLS_AS_TEXT => (Format::Pbm, "pbm"),
            _ if self.status.rule == Rule::Barrier(BarrierRule::Standard) => {
                (Format::Contest, "txt")
            }
            _ if self.status.rule.has_barriers() => (Format::Pbm, "pbm"),
            _ => (Format::Rle, "rle"),
        }
    }

    /// Returns the path at which a file dialog starts. It is based on the board's file, or else on
    /// the last folder and the board's fill and seed.
    pub fn suggested_path(&self, purpose: Purpose) -> PathBuf {
        let generated = || {
            self.status.recipe.map_or("board".into(), |recipe| {
                format!("{}-{}", recipe.fill, recipe.seed)
            })
        };
        let folder = self
            .preferences
            .last_folder
            .clone()
            .filter(|folder| folder.is_dir())
            .unwrap_or_default();
        let path = self.status.file.as_ref().map_or_else(
            || {
                folder
                    .join(generated())
                    .with_extension(self.default_format().1)
            },
            |(path, _)| path.clone(),
        );
        match purpose {
            Purpose::Open | Purpose::Expected => path.with_file_name(""),
            Purpose::Chart => path.with_file_name("scaling.svg"),
            Purpose::Report | Purpose::SweepReport => path.with_file_name("report.html"),
            Purpose::Population => path.with_file_name("population.csv"),
            Purpose::Kills => path.with_file_name("passes.csv"),
            Purpose::Search => path.with_file_name("haul.json"),
            Purpose::Save => path,
            Purpose::Picture | Purpose::Recording | Purpose::Export => {
                path.with_extension(self.export.extension(purpose))
            }
            Purpose::Mismatch => path.with_file_name(if self.status.rule.has_barriers() {
                "fault.pbm"
            } else {
                "fault.rle"
            }),
        }
    }

    fn save_command(&self, path: PathBuf, format: Format, includes_later_edits: bool) -> Command {
        Command::Save(Save {
            path,
            format,
            includes_later_edits,
            camera: self.image.viewport.chosen_camera(),
        })
    }

    /// Saves the board to its own file, or asks for a path if it has none. If an action follows,
    /// the save includes any edits that the user has rewound past, since they would be lost
    /// otherwise.
    pub fn save(&mut self, then: Option<Box<DeferredAction>>) {
        match self.status.file.clone() {
            Some((path, format)) => {
                let command = self.save_command(path, format, then.is_some());
                self.requests.submit(Intent {
                    then,
                    ..self.requests.intent(command)
                });
            }
            None => self.browse(Purpose::Save, then),
        }
    }

    /// Opens or saves the file that the user has chosen for `purpose`. `may_replace` says whether
    /// the user has already agreed to replace a file at exactly this path.
    pub fn use_path(
        &mut self,
        purpose: Purpose,
        mut path: PathBuf,
        may_replace: bool,
    ) -> Result<()> {
        self.dialogs
            .question
            .take_if(|question| matches!(question, Question::Path(..)));
        if purpose.is_to_read() {
            self.requests.send(if purpose == Purpose::Open {
                Command::Open(path)
            } else {
                Command::Expect(Some(path))
            });
            return Ok(());
        }
        let Browsing { board, then } = self.dialogs.browsing.take().unwrap_or(Browsing {
            board: self.status.board,
            then: None,
        });
        // If an extension is added, the user has not agreed to replace that file.
        let mut is_confirmed = may_replace;
        let suggestion = self.suggested_path(purpose);
        if let (Some(extension), None) = (suggestion.extension(), path.extension()) {
            path.set_extension(extension);
            is_confirmed = false;
        }
        let scaling = || {
            self.scaling
                .cloned()
                .ok_or_else(|| Error::input("no sweep has been run"))
        };
        let command = match purpose {
            Purpose::Open | Purpose::Expected | Purpose::Save => {
                let format = Format::from_path(&path).unwrap_or(self.default_format().0);
                self.save_command(path, format, then.is_some())
            }
            Purpose::Mismatch => Command::SaveOutput(Output::Mismatch, path),
            Purpose::Population => Command::SaveOutput(Output::Population, path),
            Purpose::Kills => Command::SaveOutput(Output::Kills, path),
            Purpose::Search => {
                let record = self.search.cloned();
                let record = record.ok_or_else(|| Error::input("no search has been run"))?;
                Command::SaveOutput(Output::Search(record), path)
            }
            Purpose::Report => Command::SaveOutput(Output::Report, path),
            Purpose::Chart => Command::SaveOutput(Output::SweepChart(scaling()?), path),
            Purpose::SweepReport => Command::SaveOutput(Output::SweepReport(scaling()?), path),
            Purpose::Picture | Purpose::Recording | Purpose::Export => {
                let image = self
                    .export
                    .image_export(path.clone(), purpose, self.image)?;
                is_confirmed &= image.path == path;
                Command::ExportImage(Box::new(image))
            }
        };
        let consent = Consent {
            to_lose_work: is_confirmed,
            to_leave_out: false,
        };
        self.requests.submit(Intent {
            board,
            command,
            consent,
            then: then.filter(|_| purpose == Purpose::Save),
        });
        Ok(())
    }
}
