//! The window's state, and the one function that applies an action to it.

use super::action::{Action, Effect, Purpose, Switch};
use super::form::{self, Family, Form};
use super::tools::Tools;
use super::viewport::Viewport;
use crate::board::Rect;
use crate::format::Format;
use crate::playback::{AtEnd, Command, Edit, Event, Frame, News, Speed, Status, Task};
use crate::render::{Palette, View};
use crate::{Cell, Recipe, Result};
use std::path::PathBuf;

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
}

/// What a dialog is asking.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Question {
    SaveFirst,
    Path(Purpose, String),
    Help,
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
    pub file: Option<(PathBuf, Format)>,
    pub(super) machine: Machine,
    pub(super) frame: Frame,
    pub(super) task: Option<Task>,
    pub(super) viewport: Viewport,
    pub(super) tools: Tools,
    pub(super) form: Form,
    pub(super) at_end: AtEnd,
    pub(super) shows_panel: bool,
    pub(super) shows_magnifier: bool,
    pub(super) is_side_by_side: bool,
    pub(super) messages: Vec<Message>,
    pub(super) question: Option<Question>,
    /// What waits for unsaved edits to be saved or given up.
    pub(super) after_saving: Option<Effect>,
    pub(super) edits_sent: u64,
}

impl Model {
    pub fn new(status: Status, settings: Settings, machine: Machine) -> Self {
        Self {
            viewport: Viewport::new(status.extent, status.size.is_some(), [1000.0, 700.0]),
            form: Form::new(&status),
            status,
            settings,
            effects: Vec::new(),
            file: None,
            machine,
            frame: Frame::default(),
            task: None,
            tools: Tools::default(),
            at_end: AtEnd::default(),
            shows_panel: true,
            shows_magnifier: true,
            is_side_by_side: true,
            messages: Vec::new(),
            question: None,
            after_saving: None,
            edits_sent: 0,
        }
    }

    pub(super) fn send(&mut self, command: Command) {
        self.effects.push(Effect::Worker(command));
    }

    pub fn tell(&mut self, text: impl ToString, is_error: bool) {
        let mut text = text.to_string();
        // Messages start in lower case to follow a file name or "soupglass:"; a path must stay as it is.
        if let Some(first) = text
            .split(' ')
            .next()
            .filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()))
            .and_then(|word| word.get(..1))
        {
            text = first.to_ascii_uppercase() + &text[1..];
        }
        self.messages.retain(|message| message.text != text);
        self.messages.drain(..self.messages.len().saturating_sub(2));
        self.messages.push(Message { text, is_error, since: None });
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
                let other = View::ALL.iter().find(|&&view| view != self.view() && view.suits(self.status.rule));
                self.send(Command::View(other.copied().unwrap_or(View::Density)));
            }
            Action::ToggleCompare => self.send(Command::Compare(self.status.verification.is_none())),
            Action::Toggle(switch) => self.set(switch, !self.is_on(switch)),

            Action::Zoom(factor, pixel) => self.viewport.zoom(factor, pixel),
            Action::Pan(share) => self.viewport.pan(share),
            Action::Centre(cell) => self.viewport.centre_on(cell),
            Action::Point(pixel) => {
                self.tools.point(pixel, &mut self.viewport).into_iter().for_each(|edit| self.edit(edit))
            }
            Action::Press(button) => {
                self.tools.press(button, &self.viewport).into_iter().for_each(|edit| self.edit(edit))
            }
            Action::Release => self.tools.release(),

            Action::Use(tool) => (self.tools.tool, self.tools.floating) = (tool, None),
            Action::SelectAll => self.tools.selection = Some(self.status.extent),
            Action::Copy => self.send(Command::Copy(self.selection()?, None)),
            Action::Cut => {
                let command = Command::Copy(self.selection()?, Some(self.tools.group + 1));
                (self.tools.group, self.edits_sent) = (self.tools.group + 1, self.edits_sent + 1);
                self.send(command);
            }
            Action::Clear => {
                self.tools.group += 1;
                self.edit(Edit::Clear(self.selection()?));
            }
            Action::Paste(text) => {
                self.tools.pick_up(&text, self.status.rule).map_err(|error| error.within("cannot paste"))?
            }
            Action::AskForPaste => self.effects.push(Effect::ReadClipboard),
            Action::Turn(turn) => self.tools.turn(turn)?,
            Action::Escape => self.escape(),

            Action::Generate(recipe) => self.leave_board(Effect::Worker(Command::Generate(recipe))),
            Action::Reseed => {
                self.form.seed = Recipe::fresh_seed().to_string();
                self.apply(Action::Generate(self.form.recipe(self.status.rule)?));
            }
            Action::CopyCommand => {
                let line = form::command_line(&self.status)?;
                self.tell(format_args!("copied: {line}"), false);
                self.effects.push(Effect::SetClipboard(line));
            }
            Action::Browse(purpose) => self.effects.push(Effect::Browse(purpose, self.suggested_path(purpose))),
            Action::AskForPath(purpose) => {
                self.question = Some(Question::Path(purpose, self.suggested_path(purpose).display().to_string()))
            }
            Action::Chose(purpose, path) => self.use_path(purpose, path)?,
            Action::Save => self.save(),
            Action::Quit => self.leave_board(Effect::Quit),
            Action::SaveFirst => {
                self.question = None;
                self.save();
            }
            Action::Discard => {
                self.question = None;
                self.effects.extend(self.after_saving.take());
            }
            Action::Abandon => (self.question, self.after_saving) = (None, None),
            Action::Fullscreen => self.effects.push(Effect::Fullscreen),
            Action::Complain(text) => self.tell(text, true),
        }
        Ok(())
    }

    /// The view that is showing: one that does not suit the rule shows as density.
    pub(super) fn view(&self) -> View {
        Some(self.status.view).filter(|view| view.suits(self.status.rule)).unwrap_or(View::Density)
    }

    fn selection(&self) -> Result<Rect> {
        self.tools.selection.ok_or_else(|| crate::Error::input("nothing is selected; press F4 and drag"))
    }

    fn edit(&mut self, edit: Edit) {
        self.edits_sent += 1;
        self.send(Command::Edit(edit, self.tools.group));
    }

    fn escape(&mut self) {
        if self.question.is_some() {
            self.apply(Action::Abandon);
        } else if let Some(task) = &self.task {
            task.progress.cancel();
        } else if self.tools.floating.take().is_none() {
            (self.tools.selection, self.messages) = (None, Vec::new());
        }
    }

    pub fn hear(&mut self, News { status, frame, events, task }: News) {
        self.task = task;
        self.frame = frame.unwrap_or_else(|| std::mem::take(&mut self.frame));
        if let Some(status) = status {
            let mismatch = |status: &Status| Some(status.verification.as_ref()?.mismatch.as_ref()?.difference);
            if let Some(cell) = mismatch(&status).filter(|_| mismatch(&status) != mismatch(&self.status)) {
                self.viewport.fly_to(Rect::cell(cell.x, cell.y));
            }
            if status.rule != self.status.rule {
                self.form.rule = status.rule.to_string();
                self.form.family = Family::of(status.rule);
            }
            if !status.rule.has_state(self.tools.paint) {
                self.tools.paint = Cell::Alive;
            }
            self.status = status;
        }
        events.into_iter().for_each(|event| self.hear_event(event));
    }

    fn hear_event(&mut self, event: Event) {
        match event {
            Event::Notice(text) => self.tell(text, false),
            Event::Failed(text) => {
                self.after_saving.take_if(|_| self.question.is_none());
                self.tell(text, true);
            }
            Event::Loaded(file) => {
                self.viewport = Viewport::new(self.status.extent, self.status.size.is_some(), self.viewport.size);
                self.form = Form { frames: self.form.frames, every: self.form.every, ..Form::new(&self.status) };
                (self.file, self.tools.selection) = (file, None);
                self.messages.retain(|message| !message.is_error);
            }
            Event::Saved(path, format) => {
                self.tell(format_args!("saved {}", path.display()), false);
                self.file = Some((path, format));
                // Edits may have been made while it was saving.
                self.after_saving.take().into_iter().for_each(|effect| self.leave_board(effect));
            }
            Event::Copied(text) => self.effects.push(Effect::SetClipboard(text)),
            Event::Fit(area) => self.viewport.fit(area),
            Event::FlyTo(area) => self.viewport.fly_to(area),
        }
    }
}
