//! The window's state, and the one function that applies an action to it.

use super::action::{Action, Effect, Purpose, Switch, Tab};
use super::advice::with_advice;
use super::files::{Browsing, Leaving, Question};
use super::form::{self, Family, Form};
use super::requests::Requests;
use super::survey::Survey;
use super::tools::Tools;
use super::viewport::Viewport;
use crate::board::Rect;
use crate::engine::{EngineSpec, UnionFind};
use crate::playback::{AtEnd, Backup, Class, Command, Edit, Event, Frame, News, Speed, Status, Task};
use crate::render::{Palette, View};
use crate::sweep::Scaling;
use crate::{Cell, EngineKind, Recipe, Result};
use std::sync::Arc;

const MAX_MESSAGES: usize = 3;
const MESSAGE_CHARACTERS: usize = 600;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub speed: Speed,
    pub palette: Palette,
    pub shows_plot: bool,
    pub reduces_flicker: bool,
}

/// What the panel offers depends on this.
#[derive(Clone, Default)]
pub(crate) struct Machine {
    pub adapters: Vec<String>,
    pub free_memory: u64,
    /// The most text that other programs can take from the clipboard.
    pub clipboard_bytes: usize,
}

pub(super) struct Message {
    pub text: String,
    pub is_error: bool,
    /// When it was first shown, on egui's clock.
    pub since: Option<f64>,
}

pub(crate) struct Model {
    pub status: Status,
    pub settings: Settings,
    pub effects: Vec<Effect>,
    /// Unsaved edits of windows that were ended. The first is on offer.
    pub backups: Vec<Backup>,
    pub(super) machine: Machine,
    pub(super) frame: Frame,
    pub(super) requests: Requests,
    pub(super) task: Option<Task>,
    /// Whether the task has gone on long enough to be shown.
    pub(super) shows_task: bool,
    pub(super) viewport: Viewport,
    pub(super) tools: Tools,
    pub(super) form: Form,
    pub(super) survey: Survey,
    /// The engines that were last chosen for a race.
    pub(super) rivals: Option<[EngineSpec; 2]>,
    pub(super) scaling: Option<Arc<Scaling>>,
    pub(super) tab: Tab,
    pub(super) at_end: AtEnd,
    pub(super) shows_panel: bool,
    pub(super) shows_magnifier: bool,
    pub(super) is_side_by_side: bool,
    pub(super) messages: Vec<Message>,
    pub(super) question: Option<Question>,
    pub(super) browsing: Option<Browsing>,
}

impl Model {
    pub fn new(status: Status, settings: Settings, machine: Machine) -> Self {
        Self {
            viewport: Viewport::new(status.extent, status.size.is_some(), [1000.0, 700.0]),
            form: Form::new(&status),
            rivals: status.race.as_ref().map(|race| race.asked),
            scaling: None,
            tab: if status.race.is_some() || status.answer.is_some() || status.view == View::Pass {
                Tab::Compare
            } else {
                Tab::Board
            },
            status,
            settings,
            effects: Vec::new(),
            backups: Vec::new(),
            machine,
            frame: Frame::default(),
            requests: Requests::default(),
            task: None,
            shows_task: false,
            tools: Tools::default(),
            survey: Survey::default(),
            at_end: AtEnd::default(),
            shows_panel: true,
            shows_magnifier: true,
            is_side_by_side: true,
            messages: Vec::new(),
            question: None,
            browsing: None,
        }
    }

    pub fn tell(&mut self, text: impl ToString, is_error: bool) {
        let text = as_sentence(&text.to_string().chars().take(MESSAGE_CHARACTERS).collect::<String>());
        self.messages.retain(|message| message.text != text);
        self.messages.drain(..self.messages.len().saturating_sub(MAX_MESSAGES - 1));
        self.messages.push(Message { text, is_error, since: None });
    }

    /// Its pictures may be on a device that must be let go.
    pub fn forget_frame(&mut self) {
        self.frame = Frame::default();
    }

    pub(super) fn is_on(&self, switch: Switch) -> bool {
        match switch {
            Switch::Panel => self.shows_panel,
            Switch::Help => self.question == Some(Question::Help),
            Switch::Plot => self.settings.shows_plot,
            Switch::Magnifier => self.shows_magnifier,
            Switch::SideBySide => self.is_side_by_side,
            Switch::ReducedFlicker => self.settings.reduces_flicker,
        }
    }

    fn set(&mut self, switch: Switch, is_on: bool) {
        match switch {
            Switch::Panel => self.shows_panel = is_on,
            Switch::Help => self.question = is_on.then_some(Question::Help),
            Switch::Plot => self.settings.shows_plot = is_on,
            Switch::Magnifier => self.shows_magnifier = is_on,
            Switch::SideBySide => self.is_side_by_side = is_on,
            Switch::ReducedFlicker => self.settings.reduces_flicker = is_on,
        }
    }

    pub fn apply(&mut self, action: Action) {
        if let Err(error) = self.try_apply(action) {
            self.tell(error, true);
        }
    }

    fn try_apply(&mut self, action: Action) -> Result<()> {
        let (ladder, speed) = (|| Speed::ladder(self.status.size.is_none()).into_iter(), self.settings.speed);
        match action {
            Action::Do(command) => self.send(command),
            Action::Faster => self.apply(Action::SetSpeed(ladder().find(|&rung| rung > speed).unwrap_or(speed))),
            Action::Slower => self.apply(Action::SetSpeed(ladder().rfind(|&rung| rung < speed).unwrap_or(speed))),
            Action::SetSpeed(speed) => {
                self.settings.speed = speed;
                self.send(Command::Speed(speed));
            }
            Action::SetAtEnd(at_end) => {
                self.at_end = at_end;
                self.send(Command::AtEnd(at_end));
            }
            Action::NextView => {
                let views = self.views();
                let next = views.iter().skip_while(|&&view| view != self.view()).nth(1);
                self.send(Command::View(next.copied().unwrap_or(View::Density)));
            }
            Action::ToggleCompare => self.send(Command::Compare(self.status.verification.is_none())),
            Action::ToggleRace => self.send(Command::Race(self.status.race.is_none().then(|| self.rivals()))),
            Action::ToggleUnionFind => self.toggle_union_find(),
            Action::ToggleExpected if self.status.answer.is_some() => self.send(Command::Expect(None)),
            Action::ToggleExpected => self.browse(Purpose::Expected, None),
            Action::ShowTab(tab) => self.show_tab(tab),
            Action::Toggle(switch) => self.set(switch, !self.is_on(switch)),
            Action::Survey(action) => self.survey(action)?,

            Action::Zoom(factor, pixel) => self.viewport.zoom(factor, pixel),
            Action::Pan(share) => self.viewport.pan(share),
            Action::Centre(cell) => self.viewport.centre_on(cell),
            Action::Point(pixel) => {
                if let Some(edit) = self.tools.point(pixel, &mut self.viewport) {
                    self.edit(edit);
                }
            }
            Action::Press(button) => {
                if let Some(edit) = self.tools.press(button, &self.viewport) {
                    self.edit(edit);
                }
            }
            Action::Release => self.tools.release(),

            Action::Use(tool) => {
                self.tools.tool = tool;
                self.tools.floating = None;
            }
            Action::SelectAll => self.tools.selection = Some(self.status.extent),
            Action::Copy => self.copy(None)?,
            Action::Cut => {
                self.tools.gesture_number += 1;
                self.copy(Some(self.tools.gesture_number))?;
            }
            Action::Clear => {
                self.tools.gesture_number += 1;
                self.edit(Edit::Clear(self.selection()?));
            }
            Action::Paste(text) => {
                self.tools.pick_up(&text, self.status.rule).map_err(|error| error.within("cannot paste"))?
            }
            Action::AskForPaste => self.effects.push(Effect::ReadClipboard),
            Action::Turn(turn) => self.tools.turn(turn)?,
            Action::Escape => self.escape(),

            Action::Reseed => {
                self.form.seed = Recipe::fresh_seed().to_string();
                self.send(Command::Generate(self.form.recipe(self.status.rule)?));
            }
            Action::CopyCommand => {
                let line = form::command_line(&self.status)?;
                self.tell(format_args!("copied: {line}"), false);
                self.effects.push(Effect::SetClipboard(line));
            }
            Action::Browse(purpose) => self.browse(purpose, None),
            Action::AskForPath(purpose) => {
                self.ask(Question::Path(purpose, self.suggested_path(purpose).display().to_string()))
            }
            Action::Chose(purpose, path) => self.use_path(purpose, path, true)?,
            Action::Typed(purpose, path) => self.use_path(purpose, path, false)?,
            Action::Save => self.save(None),
            Action::Quit => self.leave(Leaving::Quit),
            Action::SaveFirst => self.save_first(),
            Action::SaveElsewhere => self.save_elsewhere(),
            Action::Confirm => self.confirm(),
            Action::Abandon => {
                self.question = None;
                self.browsing = None;
            }
            Action::RecoverBackup => {
                if let Some(backup) = self.backups.first() {
                    self.send(Command::Recover(backup.clone()));
                }
            }
            Action::DiscardBackup => {
                if !self.backups.is_empty() {
                    self.effects.push(Effect::RemoveBackup(self.backups.remove(0)));
                }
            }
            Action::PostponeBackup => self.backups.clear(),
            Action::Fullscreen => self.effects.push(Effect::Fullscreen),
            Action::Complain(text) => self.tell(text, true),
        }
        Ok(())
    }

    /// The view that is showing: one that does not suit the rule shows as density.
    pub(super) fn view(&self) -> View {
        Some(self.status.view).filter(|view| view.suits(self.status.rule)).unwrap_or(View::Density)
    }

    /// The views that suit the board, on this machine.
    pub(super) fn views(&self) -> Vec<View> {
        let has_passes = |view: &View| *view != View::Pass || !self.machine.adapters.is_empty();
        View::ALL.iter().copied().filter(|view| view.suits(self.status.rule)).filter(has_passes).collect()
    }

    /// Whether there are two panes.
    pub(super) fn is_split(&self) -> bool {
        let has_partner =
            self.status.verification.is_some() || self.view() == View::Pass && self.status.answer.is_none();
        self.status.race.is_some() || has_partner && self.is_side_by_side
    }

    /// The engines that race, or that would.
    pub(super) fn rivals(&self) -> [EngineSpec; 2] {
        let status = &self.status;
        let suit =
            |engines: &[EngineSpec; 2]| engines.iter().all(|engine| engine.kind.suits(status.rule, status.edges));
        let usual = match status.asked.rivals(status.edges) {
            [first, cpu] if first.kind == EngineKind::Gpu && self.machine.adapters.is_empty() => {
                [cpu, cpu.with_kind(EngineKind::Reference)]
            }
            usual => usual,
        };
        status.race.as_ref().map(|race| race.asked).or(self.rivals.filter(suit)).unwrap_or(usual)
    }

    fn toggle_union_find(&mut self) {
        let union_find = if self.status.asked.union_find == UnionFind::On { UnionFind::Off } else { UnionFind::On };
        let spec = EngineSpec { union_find, ..self.status.asked };
        self.send(Command::Engine { spec, adapter: self.status.asked_adapter.clone() });
        self.tell(format_args!("union-find is {union_find}"), false);
    }

    pub(super) fn show_tab(&mut self, tab: Tab) {
        self.tab = tab;
        self.shows_panel = true;
        if tab == Tab::Census && self.survey.census.is_none() && self.survey.counting.is_none() {
            self.count_objects();
        }
    }

    fn selection(&self) -> Result<Rect> {
        self.tools.selection.ok_or_else(|| crate::Error::input("nothing is selected; press F4 and drag"))
    }

    fn copy(&mut self, cut: Option<u64>) -> Result<()> {
        self.send(Command::Copy { area: self.selection()?, max_bytes: self.machine.clipboard_bytes, cut });
        Ok(())
    }

    fn edit(&mut self, edit: Edit) {
        self.send(Command::Edit { edit, gesture: self.tools.gesture_number });
    }

    /// Backs out of one thing: a question, long work, a paste, or the selection and the messages.
    fn escape(&mut self) {
        if self.question.is_some() {
            self.apply(Action::Abandon);
        } else if let Some(task) = self.task.clone().filter(|_| self.shows_task) {
            self.tools.release();
            self.requests.cancel(|_| true);
            task.progress.cancel();
            if task.is_background {
                self.send(Command::Halt);
            }
        } else if self.survey.counting.is_some() {
            self.survey.cancel();
        } else if !self.requests.cancel(is_worth_cancelling_unseen) && self.tools.floating.take().is_none() {
            self.tools.selection = None;
            self.messages.clear();
        }
    }

    pub fn hear(&mut self, News { status, frame, events, task }: News) {
        self.shows_task &= task.is_some();
        self.task = task;
        if let Some(status) = status {
            self.hear_status(status);
        }
        if let Some(frame) = frame.filter(|frame| frame.board == self.status.board) {
            self.frame = frame;
        }
        self.keep_following();
        for event in events {
            match event {
                Event::Finished(id, outcome) => self.finish_request(id, outcome),
                Event::Counted(progress, census) => self.hear_census(&progress, census),
                Event::Notice(text) => self.tell(text, false),
                Event::Failed(error) => self.tell(with_advice(error), true),
            }
        }
    }

    fn hear_status(&mut self, status: Status) {
        let old = std::mem::replace(&mut self.status, status);
        let status = &self.status;
        if status.board != old.board {
            self.viewport = Viewport::new(status.extent, status.size.is_some(), self.viewport.size);
            self.form = Form { frames: self.form.frames, every: self.form.every, ..Form::new(status) };
            self.frame = Frame::default();
            self.survey.forget();
            self.tools.selection = None;
            self.tools.release();
            self.messages.retain(|message| !message.is_error);
        } else if status.rule != old.rule {
            self.form.rule = status.rule.to_string();
            self.form.family = Family::of(status.rule);
        }
        if !status.rule.has_state(self.tools.paint) {
            self.tools.paint = Cell::Alive;
        }
        if let (Some(mismatch), None) = (&status.mismatch, &old.mismatch) {
            self.viewport.fly_to(Rect::cell(mismatch.difference.x, mismatch.difference.y));
        }
    }
}

/// Escape often follows an edit, a copy or a step at once, and is then not meant for it.
fn is_worth_cancelling_unseen(command: &Command) -> bool {
    command.class() == Class::Replacement
        || matches!(
            command,
            Command::Seek(_) | Command::Solve | Command::Sweep | Command::Save { .. } | Command::ExportImage(_)
        )
}

/// Messages start in lower case, to follow a file name or "soupglass:". A path must stay as it is.
pub(super) fn as_sentence(text: &str) -> String {
    let first_word = text.split(' ').next().unwrap_or_default();
    if first_word.is_empty() || !first_word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return text.into();
    }
    text[..1].to_ascii_uppercase() + &text[1..]
}
