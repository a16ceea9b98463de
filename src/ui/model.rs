//! The window's state, and the one function that applies an action to it.

use super::action::{Action, Dialog, Effect, Purpose, Switch, Tab};
use super::advice::with_advice;
use super::census::CensusPanel;
use super::comparing::Check;
use super::export::Export;
use super::files::{Browsing, DeferredAction, Question};
use super::form::Form;
use super::preferences::{INTERFACE_SCALES, Preferences};
use super::requests::Requests;
use super::tools::Tools;
use super::viewport::Viewport;
use super::words::HelpPage;
use super::{form, gallery};
use crate::board::{Rect, State};
use crate::engine::EngineSpec;
use crate::playback::{AtEnd, Backup, Class, Command, Event, Frame, Speed, Status, Task, WorkerUpdate};
use crate::render::{Camera, View};
use crate::rule::Dynamics;
use crate::timing::sweep::Scaling;
use crate::{Fill, Recipe, Result};
use std::sync::Arc;

/// Where `-` goes from full speed, if no rate has been measured: to just under this.
const FASTEST_GUESS: f64 = 2000.0;
const MAX_MESSAGES: usize = 3;
const MESSAGE_CHARACTERS: usize = 600;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub speed: Speed,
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
    pub preferences: Preferences,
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
    /// Whether the board has come since the last frame was laid out.
    is_camera_new: bool,
    pub(super) form: Form,
    pub(super) export: Export,
    /// What the fields outside dialogs hold.
    pub(super) rule_text: String,
    pub(super) generation_text: String,
    pub(super) help_page: HelpPage,
    pub(super) census: CensusPanel,
    /// The engines that were last chosen for a race.
    pub(super) race_engines: Option<[EngineSpec; 2]>,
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
    pub fn new(status: Status, settings: Settings, mut preferences: Preferences, machine: Machine) -> Self {
        if let Some((path, _)) = &status.file {
            preferences.note_file(path);
        }
        Self {
            viewport: Viewport::new(status.extent, status.size.is_some(), [1000.0, 700.0]),
            form: Form::new(&status),
            rule_text: status.rule.to_string(),
            generation_text: String::new(),
            race_engines: status.race.as_ref().map(|race| race.asked),
            scaling: None,
            tab: if status.race.is_some() || status.answer.is_some() || status.view == View::Pass {
                Tab::Compare
            } else {
                Tab::Board
            },
            status,
            settings,
            preferences,
            is_camera_new: true,
            export: Export::default(),
            help_page: HelpPage::default(),
            effects: Vec::new(),
            backups: Vec::new(),
            machine,
            frame: Frame::default(),
            requests: Requests::default(),
            task: None,
            shows_task: false,
            tools: Tools::default(),
            census: CensusPanel::default(),
            at_end: AtEnd::default(),
            shows_panel: true,
            shows_magnifier: true,
            is_side_by_side: true,
            messages: Vec::new(),
            question: None,
            browsing: None,
        }
    }

    pub fn notify(&mut self, text: impl ToString, is_error: bool) {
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
            Switch::AutoFit => self.viewport.is_auto_fitting(),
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
            Switch::AutoFit if is_on => self.viewport.auto_fit(self.status.extent),
            Switch::AutoFit => self.viewport.hold_still(),
        }
    }

    pub fn apply(&mut self, action: Action) {
        if let Err(error) = self.try_apply(action) {
            self.notify(error, true);
        }
    }

    fn try_apply(&mut self, action: Action) -> Result<()> {
        let (presets, speed) = (|| Speed::presets(self.status.size.is_none()).into_iter(), self.settings.speed);
        match action {
            Action::Do(command) => self.send(command),
            Action::Faster => self.apply(Action::SetSpeed(presets().find(|&preset| preset > speed).unwrap_or(speed))),
            Action::Slower => self.apply(Action::SetSpeed(self.slower())),
            Action::SetSpeed(speed) => {
                self.settings.speed = speed;
                self.send(Command::Speed(speed));
            }
            Action::SetAtEnd(at_end) => {
                self.at_end = at_end;
                self.send(Command::AtEnd(at_end));
            }
            Action::NextView => {
                let pending =
                    self.requests.latest(|command| if let Command::View(view) = command { Some(*view) } else { None });
                let (views, present) = (self.views(), pending.unwrap_or(self.view()));
                let next = views.iter().skip_while(|&&view| view != present).nth(1);
                self.send(Command::View(next.copied().unwrap_or(View::Density)));
            }
            Action::ToggleCompare => self.send(Command::Compare(self.coming_check() != Some(Check::Lockstep))),
            Action::ToggleRace => {
                self.send(Command::Race((self.coming_check() != Some(Check::Race)).then(|| self.race_engines())))
            }
            Action::ToggleUnionFind => self.toggle_union_find(),
            Action::ToggleExpected if self.coming_check() == Some(Check::Expected) => self.send(Command::Expect(None)),
            Action::ToggleExpected => self.browse(Purpose::Expected, None),
            Action::ShowTab(tab) => self.show_tab(tab),
            Action::Toggle(switch) => self.set(switch, !self.is_on(switch)),
            Action::Census(action) => self.census(action)?,

            Action::Zoom(factor, pixel) => {
                self.preferences.has_zoomed = true;
                self.viewport.zoom(factor, pixel);
            }
            Action::Pan(share) => self.viewport.pan(share),
            Action::Centre(cell) => self.viewport.centre_on(cell),
            Action::GoTo(cell) => self.viewport.go_to(cell),
            Action::Point(pixel) => self.point(pixel),
            Action::Press(button) => self.press(button),
            Action::Release => self.release()?,

            Action::Edit(action) => self.apply_edit_action(action)?,
            Action::Open(dialog) => self.open_dialog(dialog),
            Action::OpenPreset(index) => {
                self.question = None;
                self.send(Command::OpenPreset(Box::new(gallery::ITEMS[index].preset(self))));
            }
            Action::AskForClipboard(use_of_it) => self.effects.push(Effect::ReadClipboard(use_of_it)),
            Action::SetPalette(palette) => self.preferences.palette = palette,
            Action::ScaleInterface(steps) => self.scale_interface(steps),
            Action::Escape => self.escape(),

            Action::Reseed => {
                self.send(Command::Generate(Recipe {
                    seed: Recipe::fresh_seed(),
                    ..Form::new(&self.status).recipe()?
                }));
            }
            Action::CopyCommand => {
                let line = form::command_line(&self.status)?;
                self.notify(format_args!("copied: {line}"), false);
                self.effects.push(Effect::SetClipboard(line));
            }
            Action::Browse(purpose) => self.browse(purpose, None),
            Action::AskForPath(purpose) => {
                self.ask(Question::Path(purpose, self.suggested_path(purpose).display().to_string()))
            }
            Action::Chose(purpose, path) => self.use_path(purpose, path, true)?,
            Action::Typed(purpose, path) => self.use_path(purpose, path, false)?,
            Action::Save => self.save(None),
            Action::Quit => self.leave(DeferredAction::Quit),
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
            Action::ShowError(text) => self.notify(text, true),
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

    pub(super) fn show_tab(&mut self, tab: Tab) {
        self.tab = tab;
        self.shows_panel = true;
        if tab == Tab::Census && self.census.census.is_none() && self.census.counting.is_none() {
            self.count_objects();
        }
    }

    /// From above what the engine achieves, the next step down is below that.
    fn slower(&self) -> Speed {
        let ceiling = match self.status.rate {
            0.0 if self.settings.speed == Speed::MAX => FASTEST_GUESS,
            0.0 => self.settings.speed.0,
            achieved => self.settings.speed.0.min(achieved),
        };
        let presets = Speed::presets(self.status.size.is_none());
        presets
            .iter()
            .copied()
            .rfind(|preset| preset.0 < ceiling)
            .unwrap_or(Speed(presets[0].0.min(self.settings.speed.0)))
    }

    fn scale_interface(&mut self, steps: isize) {
        let (scale, mut scales) = (self.preferences.interface_scale, INTERFACE_SCALES.into_iter());
        self.preferences.interface_scale = match steps {
            0 => 1.0,
            1.. => scales.find(|&larger| larger > scale).unwrap_or(scale),
            _ => scales.rfind(|&smaller| smaller < scale).unwrap_or(scale),
        };
    }

    fn open_dialog(&mut self, dialog: Dialog) {
        self.form = Form::new(&self.status);
        match dialog {
            Dialog::Export => self.export = Export::new(self),
            Dialog::NewBoard => self.form.seed = Recipe::fresh_seed().to_string(),
            Dialog::Gallery | Dialog::Resize | Dialog::GoTo => {}
        }
        self.ask(Question::Dialog(dialog));
    }

    /// Once the pane's size is known, points the camera at a board that has just come.
    pub(super) fn open_camera(&mut self) {
        self.viewport.set_hexagonal(self.status.rule.is_hexagonal());
        if !std::mem::take(&mut self.is_camera_new) {
            return;
        }
        let is_soup = self.status.recipe.is_some_and(|recipe| recipe.fill == Fill::Random)
            && self.status.rule.dynamics() == Dynamics::Stepping;
        // The file may have been run on since, and the pattern have left.
        let sees_pattern =
            |camera: &Camera| camera.visible(self.viewport.size).area.intersection(self.status.extent).is_some();
        match self.status.saved_camera.filter(sees_pattern) {
            Some(camera) => self.viewport.open_at(camera),
            None if is_soup && self.status.race.is_none() => self.viewport.open_up_close(self.tools.pixels_per_point),
            None => {}
        }
    }

    /// Backs out of one thing: a question, a drag, long work, a paste, or the selection and the messages.
    fn escape(&mut self) {
        if self.question.is_some() {
            self.apply(Action::Abandon);
        } else if self.tools.is_dragging() && !self.shows_task {
            self.tools.let_go();
        } else if let Some(task) = self.task.clone().filter(|_| self.shows_task) {
            self.tools.let_go();
            self.requests.cancel(|_| true);
            task.progress.cancel();
            if task.is_background {
                self.send(Command::Halt);
            }
        } else if self.census.counting.is_some() {
            self.census.cancel();
        } else if !self.requests.cancel(is_worth_cancelling_unseen) && self.tools.floating.take().is_none() {
            self.tools.selection = None;
            self.messages.clear();
        }
    }

    pub fn handle_update(&mut self, WorkerUpdate { status, frame, events, task }: WorkerUpdate) {
        self.shows_task &= task.is_some();
        self.task = task;
        if let Some(status) = status {
            self.handle_status(status);
        }
        if let Some(frame) = frame.filter(|frame| frame.board == self.status.board) {
            self.frame = frame;
        }
        self.keep_following();
        for event in events {
            match event {
                Event::Finished(id, outcome) => self.finish_request(id, outcome),
                Event::Counted(progress, census) => self.hear_census(&progress, census),
                Event::OpenAgain(path) => self.send(Command::Open(path)),
                Event::Notice(text) => self.notify(text, false),
                Event::Failed(error) => self.notify(with_advice(error), true),
            }
        }
    }

    fn handle_status(&mut self, status: Status) {
        let old = std::mem::replace(&mut self.status, status);
        let status = &self.status;
        if status.board != old.board {
            self.viewport = Viewport::new(status.extent, status.size.is_some(), self.viewport.size);
            self.is_camera_new = true;
            // The old picture stands in until the new one comes, where that is of the same cells.
            let main = self.frame.main.take().filter(|_| status.size.is_some() && status.size == old.size);
            self.frame = Frame { main, ..Frame::default() };
            self.census.forget();
            self.tools.selection = None;
            self.tools.let_go();
            self.messages.retain(|message| !message.is_error);
        }
        if self.requests.latest(|command| matches!(command, Command::Speed(_)).then_some(())).is_none() {
            self.settings.speed = status.speed;
        }
        if status.rule != old.rule {
            self.rule_text = status.rule.to_string();
        }
        if let Some((path, _)) = status.file.as_ref().filter(|_| status.file != old.file) {
            self.preferences.note_file(path);
        }
        if status.race.is_some() && old.race.is_none() {
            self.tab = Tab::Compare;
        }
        self.viewport.keep_in_sight(status.extent, status.is_running);
        if !status.rule.has_state(self.tools.paint) {
            self.tools.paint = State::Alive;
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
            Command::Seek(_) | Command::Solve | Command::Sweep | Command::Save(_) | Command::ExportImage(_)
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
