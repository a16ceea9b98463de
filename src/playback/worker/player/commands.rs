//! What each command does.

use super::{Playback, Player, Preset};
use crate::board::Rect;
use crate::board::orientation::Turn;
use crate::engine::EngineSpec;
use crate::error::refuse;
use crate::format::Format;
use crate::playback::document::clipboard;
use crate::playback::document::replaced::Side;
use crate::playback::document::saving::check_is_free;
use crate::playback::export;
use crate::playback::session::Session;
use crate::playback::timeline::EditWarnings;
use crate::playback::timeline::bookmark::Bookmark;
use crate::playback::timeline::edit::Edit;
use crate::playback::worker::pacing::Pacer;
use crate::playback::worker::protocol::{Command, Consent, Reply, Save};
use crate::progress::Progress;
use crate::render::View;
use crate::rule::Dynamics;
use crate::timing::sweep::{Scaling, Sweep};
use crate::{EngineOptions, Result, Rule, format};
use std::path::Path;
use std::sync::Arc;

impl Player {
    pub(super) fn execute(&mut self, command: &Command, consent: Consent, progress: &Progress) -> Result<Reply> {
        let is_confirmed = consent.to_lose_work;
        if let Some(reply) = self.execute_in_race(command, progress)? {
            return Ok(reply);
        }
        let generation = self.session.timeline().generation();
        let [earliest, _] = self.session.timeline().span();
        match command {
            Command::TogglePlay if self.playback == Playback::Running => self.pause()?,
            Command::TogglePlay => self.set_playback(Playback::Running),
            Command::Halt => self.halt(),
            Command::Speed(speed) => {
                self.pacer = Pacer::new(*speed, self.clock.now());
                self.preset = self.preset.map(|preset| Preset { speed_before: *speed, ..preset });
            }
            Command::AtEnd(at_end) => {
                self.at_end = *at_end;
                self.known_ending = None;
                self.is_reseed_due = false;
            }
            Command::View(view) => self.set_view(*view, progress)?,
            Command::Display(gpu) => self.change_display(gpu.clone())?,
            Command::Engine { spec, adapter } => self.set_engine(*spec, adapter.clone(), progress)?,
            Command::Compare(compares) => self.set_compare(*compares, progress)?,
            Command::Race(Some(engines)) => {
                self.start_race(*engines, progress)?;
                self.set_playback(Playback::Running);
            }
            Command::Race(None) => self.leave_race(),
            Command::Expect(path) => self.expect(path.as_deref(), consent.to_leave_out, progress)?,
            Command::Sweep => return self.sweep(progress).map(|scaling| Reply::Swept(Arc::new(scaling))),

            Command::Step => self.seek(generation.saturating_add(1), progress)?,
            Command::StepBack => self.seek(generation.saturating_sub(1).max(earliest), progress)?,
            Command::Seek(generation) => self.seek(*generation, progress)?,
            Command::Reset => {
                self.set_playback(Playback::Paused);
                self.session.timeline_mut().undo_solving(progress)?;
                self.seek(earliest, progress)?;
            }
            Command::Solve => {
                let warnings = self.session.timeline_mut().solve(progress)?;
                self.set_playback(Playback::Resting);
                self.notify_of_warnings(warnings);
                self.session.check_fixed_point(progress)?;
            }
            Command::Undo => self.undo(is_confirmed, progress)?,
            Command::Redo => self.redo(is_confirmed, progress)?,
            Command::FindExtent => return Ok(Reply::Fit(self.session.timeline_mut().store().extent())),
            Command::FindBusiest => return self.session.busiest_region(progress).map(Reply::FlyTo),

            Command::Generate(recipe) => self.generate(*recipe, is_confirmed, progress)?,
            Command::Open(path) => self.open(path, consent, progress)?,
            Command::OpenText(text) => self.open_text(text, consent, progress)?,
            Command::OpenPreset(preset) => self.preset(preset, consent, progress)?,
            Command::Reshape(reshape) => self.reshape(*reshape, is_confirmed, progress)?,
            Command::Recover(backup) => self.open_backup(backup, is_confirmed, progress)?,

            Command::Rule(rule) => self.set_rule(*rule, progress)?,
            Command::Edit { edit, gesture } => self.edit(edit, *gesture, progress)?,
            Command::Rearrange { area, turn, to, gesture } => self.rearrange(*area, *turn, *to, *gesture, progress)?,
            Command::Preview(spec) => {
                let pixels = export::preview(&mut self.session, *spec, progress)?;
                return Ok(Reply::Preview(Arc::new((spec.size, pixels))));
            }
            Command::Copy { area, max_bytes, cut } => return self.copy(*area, *max_bytes, *cut, progress),
            Command::Save(save) => self.save(save, is_confirmed, progress)?,
            Command::Census(counting) => self.start_census(counting, progress)?,
            Command::SaveMismatch(path) => self.save_mismatch(path, is_confirmed)?,
            Command::SaveSweep(scaling, path) => self.export(path, is_confirmed, |_| scaling.save(path))?,
            Command::ExportImage(image) => {
                self.export(&image.path, is_confirmed, |session| export::save_image(session, image, progress))?;
            }
        }
        Ok(Reply::Nothing)
    }

    fn set_engine(&mut self, spec: EngineSpec, adapter: Option<String>, progress: &Progress) -> Result<()> {
        let gpu = self.display.clone().filter(|gpu| adapter.as_ref().is_none_or(|name| *name == gpu.name()));
        let timeline = self.session.timeline_mut();
        timeline.set_engine(EngineOptions { adapter, gpu, ..timeline.setup().options.with_spec(spec) }, progress)?;
        self.displaced_engine = None;
        Ok(())
    }

    /// It holds up the board, which would otherwise take its share of the processor.
    fn sweep(&mut self, progress: &Progress) -> Result<Scaling> {
        let timeline = self.session.timeline();
        let options = timeline.setup().options.with_unshared_device();
        let scaling = Sweep::short(timeline.simulation().rule, &options).run(progress, |_| Ok(()))?;
        self.set_playback(self.playback);
        Ok(scaling)
    }

    /// A pause cuts a slice short, before the two single generations that the activity view needs at its end.
    fn pause(&mut self) -> Result<()> {
        let has_run = self.pacer.has_run();
        self.set_playback(Playback::Paused);
        let timeline = self.session.timeline_mut();
        let is_lookback_wanted =
            timeline.setup().keeps_lookback && timeline.simulation().rule.dynamics() == Dynamics::Stepping;
        if has_run && is_lookback_wanted && !timeline.is_wrong() && !timeline.store().has_lookback() {
            self.session.advance(2, &Progress::default())?;
        }
        Ok(())
    }

    fn halt(&mut self) {
        self.set_playback(Playback::Paused);
        self.session.give_up_on_cycles();
        if self.session.needs_death_times() {
            self.session.set_view(View::Density);
        }
    }

    fn set_view(&mut self, view: View, progress: &Progress) -> Result<()> {
        self.session.set_view(view);
        if let Some((_, race)) = &mut self.race {
            race.keep_lookback(view == View::Activity);
        }
        if self.playback == Playback::Running {
            return Ok(());
        }
        self.session.timeline_mut().recover_lookback(progress)
    }

    fn seek(&mut self, generation: u128, progress: &Progress) -> Result<()> {
        self.set_playback(Playback::Paused);
        self.session.seek(generation, progress)
    }

    fn undo(&mut self, is_confirmed: bool, progress: &Progress) -> Result<()> {
        self.set_playback(Playback::Paused);
        if !self.session.timeline().can_undo() && self.has_board_to_undo_to() {
            return self.bring_back(Side::Earlier, is_confirmed, progress);
        }
        self.session.timeline_mut().undo(progress)
    }

    fn redo(&mut self, is_confirmed: bool, progress: &Progress) -> Result<()> {
        self.set_playback(Playback::Paused);
        if !self.session.timeline().can_redo() && self.has_board_to_redo_to() {
            return self.bring_back(Side::Later, is_confirmed, progress);
        }
        self.session.timeline_mut().redo(progress)
    }

    fn set_rule(&mut self, rule: Rule, progress: &Progress) -> Result<()> {
        let timeline = self.session.timeline_mut();
        let before = timeline.store().counts()?;
        let loses_barriers = !rule.has_barriers() && before.barriers > 0;
        let has_fewer_states = rule.last_age() < timeline.simulation().rule.last_age();
        let warnings = timeline.set_rule(rule, progress)?;
        let loses_states = has_fewer_states && timeline.store().counts()?.population < before.population;
        self.notify_of_warnings(warnings);
        if loses_states {
            self.notify(format!("cells in states that {rule} does not have are now dead; undo brings them back"));
        }
        if loses_barriers {
            self.notify(format!(
                "{} has no barriers, so they are now dead cells; undo brings them back",
                rule.family_name()
            ));
        }
        if self.playback == Playback::Resting {
            self.set_playback(Playback::Paused);
        }
        Ok(())
    }

    fn edit(&mut self, edit: &Edit, gesture: u64, progress: &Progress) -> Result<()> {
        let warnings = self.session.timeline_mut().edit(edit, gesture, progress)?;
        self.notify_of_warnings(warnings);
        if self.playback == Playback::Resting && edit.opens_cells() {
            self.set_playback(Playback::Running);
        }
        Ok(())
    }

    fn rearrange(
        &mut self,
        area: Rect,
        turn: Option<Turn>,
        [x, y]: [i128; 2],
        gesture: u64,
        progress: &Progress,
    ) -> Result<()> {
        let mut board = self.session.timeline_mut().store().read(area)?;
        if let Some(turn) = turn {
            board = board.turned(turn)?;
        }
        self.edit(&Edit::All(vec![Edit::Clear(area), Edit::Paste { board: Arc::new(board), x, y }]), gesture, progress)
    }

    fn notify_of_warnings(&mut self, warnings: EditWarnings) {
        if warnings.displaces_later_edits {
            self.notify("this replaces the edits that came later; undo brings them back");
        }
        if warnings.forgets_earlier_changes {
            self.notify("the history was full, so it starts again here; earlier edits stay, but cannot be undone");
        }
    }

    fn copy(&mut self, area: Rect, max_bytes: usize, cut: Option<u64>, progress: &Progress) -> Result<Reply> {
        let rule = self.session.timeline().simulation().rule;
        let text = clipboard::text_of(self.session.timeline_mut().store(), rule, area, max_bytes)?;
        if let Some(gesture) = cut {
            self.edit(&Edit::Clear(area), gesture, progress)?;
        }
        Ok(Reply::Copied(text))
    }

    fn save(&mut self, save: &Save, is_confirmed: bool, progress: &Progress) -> Result<()> {
        let (&Save { ref path, format, includes_later_edits, camera }, view) = (save, self.session.view());
        let timeline = self.session.timeline_mut();
        let moment = if includes_later_edits { timeline.moment_with_all_edits() } else { timeline.now() };
        if !is_confirmed {
            self.files.check_may_replace(&self.document, path, format, timeline, moment)?;
        }
        let mut snapshot = timeline.snapshot(moment, progress)?;
        let (rule, size) = (snapshot.world.rule, snapshot.world.cells.size());
        let view = Some(view).filter(|&view| view.suits(rule) && view != View::usual(rule, size, false));
        let bookmark = if Bookmark::suits(format) {
            Bookmark { seed: timeline.seed(), view, camera }
        } else {
            Bookmark::default()
        };
        bookmark.write_into(&mut snapshot.world.notes);
        let own = self.document.file.as_ref();
        let encoding = own.map_or(format.into(), |own| own.encoding.converted_to(format));
        let omission = encoding.omission(&snapshot.world);
        if let Some(omission) = omission.as_ref().filter(|_| !is_confirmed && path.is_file()) {
            refuse!(WouldReplaceFile: "{omission}");
        }
        self.files.save(&mut self.document, &snapshot, path, encoding, progress)?;
        if let Some(omission) = omission {
            self.notify(format!("exported {}; {omission}", path.display()));
            return Ok(());
        }
        // Its note names the old file, and what it holds has just been saved or will be written again.
        self.backups.remove();

        self.notify(format!("saved {}", path.display()));
        if self.has_unsaved_edits() {
            self.notify("the later edits are not in the file");
        }
        if let Some(incompatibility) = encoding.incompatibility(rule) {
            self.notify(incompatibility);
        }
        Ok(())
    }

    fn save_mismatch(&mut self, path: &Path, is_confirmed: bool) -> Result<()> {
        let Some(mismatch) = self.session.mismatch().cloned() else { refuse!("no mismatch has been found") };
        let format = Format::from_path(path).unwrap_or(Format::Pbm);
        self.export(path, is_confirmed, |_| format::save(&mismatch.example, format, path))
    }

    /// Writes a file other than the board's own.
    fn export(
        &mut self,
        path: &Path,
        is_confirmed: bool,
        write: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<()> {
        if !is_confirmed {
            check_is_free(path)?;
        }
        write(&mut self.session)?;
        self.files.forget(path);
        self.notify(format!("saved {}", path.display()));
        Ok(())
    }
}
