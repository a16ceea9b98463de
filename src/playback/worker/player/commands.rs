//! Carries out each of the window's [`Command`]s, by passing it to the part of the [`Player`] that
//! it concerns. The *document* holds the board and its file, and the *transport* runs and pauses
//! the board. The *comparer* holds the check that is on: a second engine in lockstep, a file of
//! expected cells, or a *race*, in which two engines run copies of the board.

use super::Player;
use crate::engine::EngineSpec;
use crate::error::Cause;
use crate::playback::compare::comparer::{CompareKind, Comparer};
use crate::playback::compare::expected::ExpectedBoard;
use crate::playback::compare::race::RaceSpec;
use crate::playback::document::floating::PieceChange;
use crate::playback::document::{Consent, Document};
use crate::playback::export;
use crate::playback::surprise::surprising_rule;
use crate::playback::timeline::edit::Edit;
use crate::playback::timeline::{Origin, Timeline};
use crate::playback::worker::protocol::{Command, Event, GalleryPreset, PresetBoard, Reply};
use crate::playback::worker::throttle::Throttle;
use crate::playback::worker::transport::RunState;
use crate::progress::Progress;
use crate::render::View;
use crate::timing::sweep::Sweep;
use crate::{EngineOptions, Fill, Result};
use std::sync::Arc;

impl Player {
    /// Carries out any command but a census or a search. `consent` gives the losses that the user has agreed
    /// to.
    pub(super) fn execute(
        &mut self,
        command: &Command,
        consent: Consent,
        progress: &Progress,
    ) -> Result<Reply> {
        let (is_confirmed, state) = (consent.to_lose_work, self.transport.state());
        let (document, transport) = (&mut self.document, &mut self.transport);
        let (generation, [earliest, _]) = (
            document.session.timeline.generation(),
            document.session.timeline.span(),
        );
        let race = document.session.comparer.race();
        match command {
            Command::TogglePlay if state == RunState::Running => {
                transport.pause(&mut document.session)?
            }
            Command::TogglePlay if race.is_some_and(|race| race.is_over()) => {
                return self.execute(&Command::Reset, consent, progress);
            }
            Command::TogglePlay | Command::Play => transport.set_state(RunState::Running),
            Command::Halt => self.halt(),
            Command::Speed(speed) => transport.set_speed(*speed),
            Command::AtEnd(at_end) => transport.set_at_end(*at_end),
            Command::View(view) => self.set_view(*view, progress)?,
            Command::Hidden(is_hidden) => transport.set_hidden(*is_hidden),
            Command::SetDevice(gpu) => self.change_display(gpu.clone())?,
            Command::Engine { spec, adapter } => {
                self.set_engine(*spec, adapter.clone(), progress)?
            }

            Command::Lockstep(true) => self.change_comparison(|comparer, timeline| {
                comparer.start_lockstep(timeline, progress)
            })?,
            Command::Race(Some(spec)) => self.start_race(*spec, RunState::Running, progress)?,
            Command::Expect(Some(path)) => self.expect(path, consent.to_leave_out, progress)?,
            Command::Lockstep(false) => self.stop_comparing(CompareKind::Lockstep),
            Command::Race(None) => self.stop_comparing(CompareKind::Race),
            Command::Expect(None) => self.stop_comparing(CompareKind::Expected),
            Command::Sweep => return self.sweep(progress),

            Command::Reset if race.is_some() => {
                self.change_comparison(|comparer, timeline| {
                    comparer.restart_race(timeline, progress)
                })?;
                self.transport.set_state(RunState::Running);
            }
            Command::Solve if race.is_some_and(|race| race.is_flood()) => {
                transport.drive_race(&mut document.session, |race| race.solve(progress))?
            }
            Command::FindExtent if let Some(race) = race => return Ok(Reply::Fit(race.extent())),

            Command::Step => self.seek(generation.saturating_add(1), progress)?,
            Command::StepBack => self.seek(generation.saturating_sub(1).max(earliest), progress)?,
            Command::Seek(generation) => self.seek(*generation, progress)?,
            Command::Reset => self.reset(progress)?,
            Command::Solve => {
                document.solve(progress)?;
                transport.set_state(RunState::Settled);
                document.session.check_fixed_point(progress)?;
            }
            Command::Undo | Command::Redo => {
                transport.set_state(RunState::Paused);
                let travel = if *command == Command::Undo {
                    Document::undo
                } else {
                    Document::redo
                };
                self.replace_board(|document| travel(document, is_confirmed, progress))?;
            }
            Command::FindExtent => {
                return Ok(Reply::Fit(document.session.timeline.store().extent()));
            }
            Command::FindBusiest => {
                return document.session.busiest_region(progress).map(Reply::FlyTo);
            }
            Command::FindMotion => {
                let session = &mut document.session;
                return Ok(session
                    .motion
                    .take(&mut session.timeline)?
                    .map_or(Reply::Nothing, Reply::Motion));
            }

            Command::NextSoup(size) => {
                self.replace_board(|document| document.next_soup(*size, progress))?;
                self.transport.set_state(RunState::Running);
            }
            Command::Generate(recipe) => {
                let origin = Origin::Recipe(*recipe);
                self.replace_board(|document| {
                    document.open_untitled(origin, is_confirmed, progress)
                })?;
                // An empty board is meant to be drawn on, so it stays paused.
                if state != RunState::Paused && recipe.fill != Fill::Empty {
                    self.transport.set_state(RunState::Running);
                }
            }
            Command::Open(path) => {
                self.replace_board(|document| document.open(path, consent, progress))?
            }
            Command::OpenText(text) => {
                self.replace_board(|document| document.open_text(text, consent, progress))?
            }
            Command::OpenPreset(preset) => self.open_preset(preset, consent, progress)?,
            Command::Reshape(reshape) => {
                self.replace_board(|document| document.reshape(*reshape, is_confirmed, progress))?
            }
            Command::Recover(backup) => {
                self.replace_board(|document| document.open_backup(backup, is_confirmed, progress))?
            }

            Command::Rule(rule) => {
                document.set_rule(*rule, progress)?;
                if state == RunState::Settled {
                    transport.set_state(RunState::Paused);
                }
            }
            Command::SurpriseRule(seed) => self.surprise(*seed, progress)?,
            Command::Edit { edit, gesture } => self.edit(edit, *gesture, progress)?,
            Command::Rearrange {
                area,
                change,
                to,
                gesture,
            } => {
                let bounds = document.rearrange(*area, *change, *to, *gesture, progress)?;
                if state == RunState::Settled {
                    transport.set_state(RunState::Running);
                }
                return Ok(bounds
                    .filter(|_| *change == PieceChange::Step)
                    .map_or(Reply::Nothing, Reply::Stepped));
            }
            Command::Copy {
                area,
                max_bytes,
                cut,
            } => {
                let text = document.copy(*area, *max_bytes)?;
                if let Some(gesture) = cut {
                    self.edit(&Edit::Clear(*area), *gesture, progress)?;
                }
                return Ok(Reply::Copied(text));
            }
            Command::Preview(spec) => {
                let pixels = export::preview(&mut document.session, *spec, progress)?;
                return Ok(Reply::Preview(Arc::new((spec.size, pixels))));
            }
            Command::Save(save) => document.save(save, is_confirmed, progress)?,
            Command::SaveOutput(output, path) => {
                document.export(path, is_confirmed, |session| {
                    output.save(session, path, progress)
                })?
            }
            Command::ExportImage(image) => {
                document.export(&image.path, is_confirmed, |session| {
                    export::save_image(session, image, progress)
                })?
            }
            Command::OpenSoup(search, soup, goal) => {
                return self.open_soup((search, soup), goal, consent, progress);
            }
            Command::Census | Command::Search(..) => unreachable!("it has threads of its own"),
        }
        Ok(Reply::Nothing)
    }

    /// Calls `replace` on the document. If that replaces the board, the new board starts paused,
    /// and is counted and drawn afresh.
    pub(super) fn replace_board(
        &mut self,
        replace: impl FnOnce(&mut Document) -> Result<()>,
    ) -> Result<()> {
        let old_board = self.document.id;
        replace(&mut self.document)?;
        if self.document.id != old_board {
            self.counting = Throttle::default();
            self.frames.forget();
            self.transport
                .start_board(self.document.preset_title.is_some());
        }
        Ok(())
    }

    /// Opens an item of the gallery, and runs it with the item's view, speed and race.
    fn open_preset(
        &mut self,
        preset: &GalleryPreset,
        consent: Consent,
        progress: &Progress,
    ) -> Result<()> {
        self.replace_board(|document| match preset.board {
            PresetBoard::Generated(recipe) => {
                document.open_untitled(Origin::Recipe(recipe), consent.to_lose_work, progress)
            }
            PresetBoard::Pattern(text) => document.open_text(text, consent, progress),
        })?;
        self.document.preset_title = Some(preset.title);
        self.stop_comparing(self.document.session.comparer.kind());
        self.document.session.set_view(preset.view);
        if let Some(spec) = preset.race {
            self.start_race(spec, RunState::Running, progress)?;
        }
        self.transport.run_preset(preset.speed);
        Ok(())
    }

    /// Calls `change` to switch the comparison. If that ends a race, the board is paused at the
    /// generation where it has waited during the race.
    fn change_comparison<T>(
        &mut self,
        change: impl FnOnce(&mut Comparer, &mut Timeline) -> T,
    ) -> T {
        let session = &mut self.document.session;
        let was_racing = session.comparer.race().is_some();
        let result = change(&mut session.comparer, &mut session.timeline);
        self.frames.forget();
        if was_racing && session.comparer.race().is_none() {
            self.transport.set_state(RunState::Paused);
        }
        result
    }

    pub(super) fn stop_comparing(&mut self, kind: CompareKind) {
        self.change_comparison(|comparer, _| comparer.stop(kind));
    }

    /// Starts comparing the board with the one in the file at `path`. If `is_lossy` is set, reading
    /// the file may leave something out.
    pub(super) fn expect(
        &mut self,
        path: &std::path::Path,
        is_lossy: bool,
        progress: &Progress,
    ) -> Result<()> {
        let (expected, notices) =
            ExpectedBoard::open(path, &self.document.session.timeline, is_lossy, progress)?;
        self.change_comparison(|comparer, _| comparer.expect(expected));
        self.document.notices.extend(notices);
        Ok(())
    }

    /// Starts a race, which is running or paused as `state` says.
    pub(super) fn start_race(
        &mut self,
        spec: RaceSpec,
        state: RunState,
        progress: &Progress,
    ) -> Result<()> {
        self.change_comparison(|comparer, timeline| comparer.start_race(spec, timeline, progress))?;
        self.transport.set_state(state);
        Ok(())
    }

    /// Starts the race again if a request has changed or replaced the board that it began from.
    pub(super) fn restart_stale_race(&mut self, progress: &Progress) {
        let (session, state) = (&self.document.session, self.transport.state());
        if let Some(spec) = session.comparer.spec_of_stale_race(&session.timeline)
            && let Err(error) = self.attempt(|player| player.start_race(spec, state, progress))
            && error.typed_cause() != Cause::Cancelled
        {
            self.outbox
                .events
                .push(Event::Failed(error.within("the race is over")));
        }
    }

    /// Moves the board to another engine. The engine shares the window's device, unless `adapter`
    /// names another.
    fn set_engine(
        &mut self,
        spec: EngineSpec,
        adapter: Option<String>,
        progress: &Progress,
    ) -> Result<()> {
        let gpu = self
            .frames
            .display
            .clone()
            .filter(|gpu| adapter.as_ref().is_none_or(|name| *name == gpu.name()));
        let timeline = &mut self.document.session.timeline;
        timeline.set_engine(
            EngineOptions {
                adapter,
                gpu,
                ..timeline.setup().options.with_spec(spec)
            },
            progress,
        )?;
        self.displaced_engine = None;
        Ok(())
    }

    /// Times the engines on a few board sizes. The board does not run meanwhile, because it would
    /// take a share of the processor.
    fn sweep(&mut self, progress: &Progress) -> Result<Reply> {
        let timeline = &self.document.session.timeline;
        let options = timeline.setup().options.with_unshared_device();
        let scaling =
            Sweep::default_for(timeline.simulation().rule, &options).run(progress, |_| Ok(()))?;
        // Setting the state restarts the pacing, so that the board does not try to catch up.
        self.transport.set_state(self.transport.state());
        Ok(Reply::Swept(Arc::new(scaling)))
    }

    /// Pauses, and gives up the background jobs that would otherwise start again at once.
    fn halt(&mut self) {
        self.transport.set_state(RunState::Paused);
        let session = &mut self.document.session;
        session.analysis.give_up_on_cycles();
        if session.is_view_behind() {
            session.set_view(View::Density);
        }
    }

    fn set_view(&mut self, view: View, progress: &Progress) -> Result<()> {
        let session = &mut self.document.session;
        session.set_view(view);
        if let Some(race) = session.comparer.race_mut() {
            race.keep_lookback(view == View::Activity);
        }
        if self.transport.is_running() {
            Ok(())
        } else {
            session.timeline.recover_lookback(progress)
        }
    }

    /// Rewinds the board to its earliest generation, under the rule that it has now.
    fn reset(&mut self, progress: &Progress) -> Result<()> {
        self.transport.set_state(RunState::Paused);
        let timeline = &mut self.document.session.timeline;
        let (rule, [earliest, _]) = (timeline.simulation().rule, timeline.span());
        timeline.undo_solving(progress)?;
        self.seek(earliest, progress)?;
        self.document.set_rule(rule, progress)
    }

    /// Changes to a random rule, and runs the board. A soup that has not been edited starts again,
    /// because what the last rule left of it may be too little to show anything.
    fn surprise(&mut self, seed: u64, progress: &Progress) -> Result<()> {
        let timeline = &self.document.session.timeline;
        let rule = surprising_rule(timeline.simulation().rule, seed, progress)?;
        if timeline.recipe().is_some() && timeline.last_edit().is_none() {
            self.seek(timeline.earliest_generation(), progress)?;
        }
        self.document.set_rule(rule, progress)?;
        self.transport.set_state(RunState::Running);
        Ok(())
    }

    fn seek(&mut self, generation: u128, progress: &Progress) -> Result<()> {
        self.transport.set_state(RunState::Paused);
        self.document.session.seek(generation, progress)
    }

    /// Makes an edit. If barrier death had stopped at its fixed point, an edit that makes cells
    /// dead sets it running again.
    fn edit(&mut self, edit: &Edit, gesture: u64, progress: &Progress) -> Result<()> {
        self.document.edit(edit, gesture, progress)?;
        if self.transport.state() == RunState::Settled && edit.opens_cells() {
            self.transport.set_state(RunState::Running);
        }
        Ok(())
    }
}
