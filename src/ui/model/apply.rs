//! Applies each of the user's [`Action`]s by handing it to the part of the model that it concerns.
//! The model is the window's state.
//!
//! An action on the board becomes a request to the *worker*, which is the thread that runs the
//! board. A request is *pending* until the worker reports its end. Toggles and changes of speed
//! start from what pending requests have asked for, so that quick key presses add up.

use super::Model;
use super::census::is_census;
use super::comparing::{coming_comparison, toggle_union_find};
use super::dialogs::{LossyRead, Question};
use super::export::ImageSource;
use super::requests::DeferredAction;
use super::search::is_search;
use crate::board::Rect;
use crate::playback::{Class, Command, CompareKind, Speed};
use crate::render::View;
use crate::ui::action::{Action, Dialog, Effect, Purpose, Switch, Tab};
use crate::ui::form::{Form, command_line};
use crate::ui::gallery;
use crate::{Edges, Recipe, Result, Rule};

/// The rate, in generations a second, that is assumed at full speed until one has been measured.
/// "Slower" then goes to the first preset below it.
const FASTEST_GUESS: f64 = 2000.0;

impl Model {
    /// Carries out `action`, and shows a message if it fails.
    pub fn apply(&mut self, action: Action) {
        if let Err(error) = self.try_apply(action) {
            self.messages.show_error(error);
        }
        self.yield_to_dialog();
    }

    fn try_apply(&mut self, action: Action) -> Result<()> {
        let comparison = coming_comparison(&self.status, &self.requests);
        match action {
            Action::Do(command) => self.requests.send(command),
            Action::Faster => self.requests.send(Command::Speed(self.faster())),
            Action::Slower => self.requests.send(Command::Speed(self.slower())),
            Action::NextView => self.requests.send(Command::View(self.next_view())),
            Action::ToggleLockstep => self
                .requests
                .send(Command::Lockstep(comparison != CompareKind::Lockstep)),
            Action::ToggleRace if comparison == CompareKind::Race => {
                self.requests.send(Command::Race(None))
            }
            Action::ToggleRace => self
                .requests
                .send(Command::Race(Some(self.compare.race_spec(&self.status)))),
            Action::ToggleExpected if comparison == CompareKind::Expected => {
                self.requests.send(Command::Expect(None))
            }
            Action::ToggleExpected => self.files().browse(Purpose::Expected, None),
            Action::ToggleUnionFind => {
                let union_find = toggle_union_find(&self.status, &mut self.requests);
                self.messages
                    .notify(format_args!("union-find is {union_find}"));
            }
            Action::SetRace(spec) => {
                spec.check(self.status.generation)?;
                self.compare.chosen_race = Some(spec);
                if comparison == CompareKind::Race {
                    self.requests.send(Command::Race(Some(spec)));
                }
            }
            Action::StepDifference(step) => self.step_difference(step),
            Action::ShowChart => self.dialogs.question = Some(Question::Chart),
            Action::ShowTab(tab) => self.show_tab(tab),
            Action::ToggleCensus => self.show_tab(if self.layout.shows_census() {
                Tab::Board
            } else {
                Tab::Census
            }),
            Action::Toggle(switch) => self.set_switch(switch, !self.is_on(switch)),
            Action::Rule(action) => self.rules.apply(action, &self.status, &mut self.requests)?,
            Action::Search(action) => self.search_actions().apply(action)?,
            Action::Census(action) => self.census_actions().apply(action)?,

            Action::Zoom(factor, pixel) => {
                self.preferences.has_zoomed = true;
                self.viewport.zoom(factor, pixel);
            }
            Action::Pan(share) => self.viewport.pan(share),
            Action::Centre(cell) => self.viewport.centre_on(cell),
            Action::GoTo(cell) => self.viewport.go_to(cell),
            Action::Point(pixel) => self.editor().point(pixel),
            Action::Press(button) => self.editor().press(button),
            Action::Release => self.editor().release()?,
            Action::Edit(action) => self.editor().apply(action)?,

            Action::Open(dialog) => {
                if dialog == Dialog::Export {
                    self.export.reset(ImageSource::new(
                        &self.status,
                        &self.viewport,
                        &self.tools,
                        &self.preferences,
                        self.layout,
                    ));
                }
                self.dialogs.question = Some(Question::Dialog(dialog));
            }
            Action::OpenPreset(index) => {
                let engines =
                    self.compare
                        .default_race_engines(self.status.asked, Rule::CONWAY, Edges::Wrap);
                self.dialogs.question = None;
                self.requests.send(Command::OpenPreset(Box::new(
                    gallery::ITEMS[index].preset(engines),
                )));
            }
            Action::SetExport(options) => self.export.options = options,
            Action::PreviewExport(spec) => {
                self.export.previewed = Some(spec);
                self.requests.send(Command::Preview(spec));
            }
            Action::AskForClipboard(purpose) => {
                self.requests.effects.push(Effect::ReadClipboard(purpose))
            }
            Action::ClipboardRefused(cut) => self.editor().take_back_cut(cut)?,
            Action::SetPalette(palette) => self.preferences.palette = palette,
            Action::ScaleInterface(steps) => self.preferences.scale_interface(steps),
            Action::Escape => self.escape(),
            Action::Reseed => {
                let recipe = Form::new(&self.status).recipe()?;
                self.requests.send(Command::Generate(Recipe {
                    seed: Recipe::fresh_seed(),
                    ..recipe
                }));
            }
            Action::CopyCommand => {
                let line = command_line(&self.status)?;
                self.messages.notify(format_args!("copied: {line}"));
                self.requests.effects.push(Effect::SetClipboard(line, None));
            }

            Action::Browse(purpose) => self.files().browse(purpose, None),
            Action::AskForPath(purpose) => {
                let suggestion = self.files().suggested_path(purpose).display().to_string();
                self.dialogs.question = Some(Question::Path(purpose, suggestion));
            }
            Action::Chose(purpose, ref path) | Action::Typed(purpose, ref path) => {
                self.preferences.note_folder_of(path);
                self.files().use_path(
                    purpose,
                    path.clone(),
                    matches!(action, Action::Chose(..)),
                )?;
            }
            Action::Save => self.files().save(None),
            Action::Quit => self.files().run_deferred(DeferredAction::Quit),
            Action::SaveFirst => self.files().save_first(),
            Action::SaveElsewhere => self.files().save_elsewhere(),
            Action::Confirm
                if let Some(Question::LeaveOut(_, LossyRead::Paste(text))) =
                    self.dialogs.question.clone() =>
            {
                self.dialogs.question = None;
                self.editor().paste(text, true)?;
            }
            Action::Confirm => self.files().confirm(),
            Action::CloseDialog => (self.dialogs.question, self.dialogs.browsing) = (None, None),
            Action::RecoverBackup if let Some(backup) = self.dialogs.backups.first() => {
                self.requests.send(Command::Recover(backup.clone()))
            }
            Action::DiscardBackup if !self.dialogs.backups.is_empty() => {
                self.requests
                    .effects
                    .push(Effect::RemoveBackup(self.dialogs.backups.remove(0)));
            }
            Action::RecoverBackup | Action::DiscardBackup | Action::PostponeBackup => {
                self.dialogs.backups.clear()
            }
            Action::ShowError(text) => self.messages.show_error(text),
        }
        Ok(())
    }

    fn set_switch(&mut self, switch: Switch, is_on: bool) {
        match switch {
            Switch::Panel => self.layout.shows_panel = is_on,
            Switch::Help => self.dialogs.question = is_on.then_some(Question::Help),
            Switch::Plot => self.layout.shows_plot = is_on,
            Switch::Magnifier => self.layout.shows_magnifier = is_on,
            Switch::SideBySide => self.layout.is_side_by_side = is_on,
            Switch::ReducedFlicker => self.layout.reduces_flicker = is_on,
            Switch::Fullscreen => self.layout.is_fullscreen = is_on,
            Switch::Ambient if is_on => self.start_ambient(),
            Switch::Ambient => self.stop_ambient(),
            Switch::AutoFit if is_on => self.viewport.auto_fit(self.status.extent),
            Switch::AutoFit => self.viewport.stop_auto_fit(),
        }
    }

    /// Moves on in the list of differing cells, which wraps round. The camera goes to that cell,
    /// unless it is in plain sight already.
    fn step_difference(&mut self, step: isize) {
        let Some((index, _)) = self.chosen_difference() else {
            return;
        };
        let cells = &self.frame.differing_cells;
        self.compare.difference_index =
            (index as isize + step).rem_euclid(cells.len() as isize) as usize;
        let cell = cells[self.compare.difference_index];
        let visible = self.viewport.camera.visible(self.viewport.size);
        if !visible.is_up_close || !visible.area.contains(Rect::cell(cell.x, cell.y)) {
            self.viewport.fly_to(Rect::cell(cell.x, cell.y));
        }
    }

    /// Shows a page of the side panel. Showing the census page starts a census, unless one is there
    /// or under way already.
    fn show_tab(&mut self, tab: Tab) {
        (self.layout.tab, self.layout.shows_panel) = (tab, true);
        if tab == Tab::Census
            && self.census.census.is_none()
            && self.requests.progress_of(is_census).is_none()
        {
            self.requests.send(Command::Census);
        }
    }

    /// Returns the view after the one that was last asked for, or the density view after the last.
    fn next_view(&self) -> View {
        let pending = self.requests.latest(|command| {
            if let Command::View(view) = command {
                Some(*view)
            } else {
                None
            }
        });
        let present = pending.unwrap_or(self.view());
        self.views()
            .into_iter()
            .skip_while(|&view| view != present)
            .nth(1)
            .unwrap_or(View::Density)
    }

    /// Returns the next preset speed up, or the present speed if there is none.
    fn faster(&self) -> Speed {
        let mut presets = Speed::presets(self.status.size.is_none()).into_iter();
        presets
            .find(|&preset| preset > self.speed())
            .unwrap_or(self.speed())
    }

    /// Returns the next preset speed down. If the engine cannot keep up, the result is below the
    /// rate that it achieves, so that the board really slows down.
    fn slower(&self) -> Speed {
        let ceiling = match self.status.rate {
            0.0 if self.speed() == Speed::MAX => FASTEST_GUESS,
            0.0 => self.speed().0,
            achieved => self.speed().0.min(achieved),
        };
        let presets = Speed::presets(self.status.size.is_none());
        presets
            .iter()
            .copied()
            .rfind(|preset| preset.0 < ceiling)
            .unwrap_or(Speed(presets[0].0.min(self.speed().0)))
    }

    /// Closes or cancels the first of these that applies: a dialog, work that shows a progress bar,
    /// a drag, a census, other slow requests, a floating paste, or the selection together with the
    /// messages.
    fn escape(&mut self) {
        if self.dialogs.question.is_some() {
            self.apply(Action::CloseDialog);
        } else if let Some(task) = self
            .requests
            .task
            .clone()
            .filter(|_| self.requests.shows_task)
        {
            self.tools.cancel_gesture();
            self.requests
                .cancel(|command| !is_census(command) && !is_search(command));
            task.progress.cancel();
            if task.is_background {
                self.requests.send(Command::Halt);
            }
        } else if self.tools.is_dragging() {
            self.tools.cancel_gesture();
        } else if !self.requests.cancel(is_census)
            && !self.requests.cancel(is_worth_cancelling_unseen)
            && self.tools.floating.take().is_none()
        {
            self.tools.selection = None;
            self.messages.0.clear();
        }
    }
}

/// Returns whether Escape cancels `command` before it shows a progress bar. Edits, copies and steps
/// are spared, because an Escape that closely follows one is seldom meant for it.
fn is_worth_cancelling_unseen(command: &Command) -> bool {
    command.class() == Class::Replacement
        || matches!(
            command,
            Command::Seek(_)
                | Command::Solve
                | Command::Sweep
                | Command::Save(_)
                | Command::ExportImage(_)
        )
}
