//! Putting another board in the window. Whatever fails or is cancelled, the old one stays.

use super::throttle::Throttle;
use super::{Playback, Player, Preset};
use crate::error::refuse;
use crate::format::{ReadOptions, Reading};
use crate::playback::analysis::Analysis;
use crate::playback::document::backup::Backup;
use crate::playback::document::replaced::{Side, SuspendedBoard};
use crate::playback::document::reshape::Reshape;
use crate::playback::document::saving::{BoardFile, Document};
use crate::playback::session::Session;
use crate::playback::timeline::bookmark::Bookmark;
use crate::playback::timeline::setup::Setup;
use crate::playback::timeline::{Origin, Timeline};
use crate::playback::worker::protocol::{BoardId, Consent, GalleryPreset, PresetBoard};
use crate::progress::Progress;
use crate::{Edges, Fill, Recipe, Result, Rule};
use std::path::Path;
use std::time::Duration;

/// A run that has taken this long to compute is not dropped without asking.
const LONG_RUN: Duration = Duration::from_secs(2);

fn read(path: &Path, lossy: bool, progress: &Progress) -> Result<Reading> {
    progress.begin(std::fs::metadata(path).map_or(0, |metadata| metadata.len().into()));
    Reading::of_file(path, &ReadOptions { progress: progress.clone(), lossy, ..Default::default() })
}

impl Player {
    pub(super) fn generate(&mut self, recipe: Recipe, is_confirmed: bool, progress: &Progress) -> Result<()> {
        self.prepare_to_leave(is_confirmed, progress)?;
        let session = self.new_session(Origin::Recipe(recipe), progress)?;
        // An empty board is there to be drawn on.
        let runs = self.playback != Playback::Paused && recipe.fill != Fill::Empty;
        self.replace_board(session, Document::untitled(), Some(Side::Earlier));
        self.set_playback(if runs { Playback::Running } else { Playback::Paused });
        Ok(())
    }

    /// Starts again with a new seed, unless the board is a file's or holds something worth keeping.
    pub(super) fn reseed(&mut self, progress: &Progress) -> Result<()> {
        let timeline = self.session.timeline();
        let Some(recipe) = timeline.recipe().filter(Recipe::uses_seed) else { return Ok(()) };
        if self.session.mismatch().is_some() || self.has_unsaved_edits() {
            return Ok(());
        }
        let recipe = Recipe { seed: Recipe::fresh_seed(), ..recipe.under(timeline.simulation().rule) };
        let session = self.new_session(Origin::Recipe(recipe), progress)?;
        self.replace_board(session, Document::untitled(), None);
        self.set_playback(Playback::Running);
        Ok(())
    }

    pub(super) fn open(&mut self, path: &Path, consent: Consent, progress: &Progress) -> Result<()> {
        self.prepare_to_leave(consent.to_lose_work, progress)?;
        let mut reading = read(path, consent.to_leave_out, progress)?;
        let file = BoardFile::opened(path.into(), &mut reading);
        self.show_reading(reading, file, progress)
    }

    pub(super) fn open_text(&mut self, text: &str, consent: Consent, progress: &Progress) -> Result<()> {
        // The text is read first, so that one which is no pattern raises no question about edits.
        let options = ReadOptions { progress: progress.clone(), lossy: consent.to_leave_out, ..Default::default() };
        let reading = Reading::of_bytes(text.as_bytes(), &options).map_err(|error| error.within("the clipboard"))?;
        self.prepare_to_leave(consent.to_lose_work, progress)?;
        self.show_reading(reading, None, progress)
    }

    fn show_reading(&mut self, reading: Reading, file: Option<BoardFile>, progress: &Progress) -> Result<()> {
        let session = self.new_session(Origin::World(reading.world), progress)?;
        let document = self.files.open(file);
        self.replace_board(session, document, Some(Side::Earlier));
        for notice in reading.notices {
            self.notify(notice.to_string());
        }
        Ok(())
    }

    pub(super) fn preset(&mut self, preset: &GalleryPreset, consent: Consent, progress: &Progress) -> Result<()> {
        let speed_before = self.preset.map_or(self.pacer.speed, |preset| preset.speed_before);
        match preset.board {
            PresetBoard::Generated(recipe) => self.generate(recipe, consent.to_lose_work, progress)?,
            PresetBoard::Pattern(text) => self.open_text(text, consent, progress)?,
        }
        self.preset = Some(Preset { title: preset.title, speed_before });
        self.stop_comparing();
        self.session.set_view(preset.view);
        if let Some(engines) = preset.race {
            self.start_race(engines, progress)?;
        }
        self.pacer.speed = preset.speed;
        self.set_playback(Playback::Running);
        Ok(())
    }

    /// The new board takes the file over, and any edits that are not in it.
    pub(super) fn reshape(&mut self, reshape: Reshape, is_confirmed: bool, progress: &Progress) -> Result<()> {
        let timeline = self.session.timeline_mut();
        let (mut world, seed) = (timeline.snapshot(timeline.now(), progress)?.world, timeline.seed());
        let is_crop = matches!(reshape, Reshape::Crop(_));
        // The old board has a first and a last checkpoint to be kept with.
        let loses_nothing =
            timeline.is_past_all_changes() && (!is_crop || 4 * world.cells.bytes() <= self.replaced.cap());
        Bookmark { seed, view: Some(self.session.view()), camera: None }.write_into(&mut world.notes);
        let world = reshape.apply(world)?;
        self.prepare_to_leave(is_confirmed || loses_nothing, progress)?;
        let session = self.new_session(Origin::World(world), progress)?;
        let document = self.document.reshaped(is_crop || self.has_unsaved_edits(), self.session.timeline());
        self.replace_board(session, document, Some(Side::Earlier));
        Ok(())
    }

    pub(super) fn open_backup(&mut self, backup: &Backup, is_confirmed: bool, progress: &Progress) -> Result<()> {
        self.prepare_to_leave(is_confirmed, progress)?;
        let session = self.new_session(Origin::World(read(&backup.board(), true, progress)?.world), progress)?;
        self.replace_board(session, Document::recovered(backup.original_file()), Some(Side::Earlier));
        self.backups.adopt(backup.clone(), self.document.revision(self.session.timeline()));
        Ok(())
    }

    pub(super) fn has_board_to_undo_to(&self) -> bool {
        self.replaced.nearest(Side::Earlier).is_some()
    }

    pub(super) fn has_board_to_redo_to(&self) -> bool {
        self.replaced.nearest(Side::Later).is_some()
    }

    /// Changes places with the nearest replaced board on one side.
    pub(super) fn bring_back(&mut self, side: Side, is_confirmed: bool, progress: &Progress) -> Result<()> {
        // All that a reshaped board has is in the board that it was made from.
        let undoes_reshaping = side == Side::Earlier && self.document.is_only_reshaped(self.session.timeline());
        self.prepare_to_leave(is_confirmed || undoes_reshaping, progress)?;
        let board = self.replaced.nearest(side).expect("the caller has looked");
        let setup = self.setup_for(board.rule, board.edges);
        let mut simulation = board.history.replay(board.moment, &setup, progress)?;
        // All that can fail comes before the board is taken off the list.
        let analysis = Analysis::new(simulation.store(), board.moment.generation)?;
        progress.check()?;
        let board = self.replaced.take_nearest(side).expect("it was there just now");
        let timeline = Timeline::resume(simulation, board.history, board.moment, setup);
        let session = Session::around(timeline, analysis, self.session.view(), board.mismatch);
        self.replace_board(session, board.document, Some(side.opposite()));
        self.notify(match side {
            Side::Earlier => "back to the board before; redo returns to the other",
            Side::Later => "back to the later board; undo returns to the other",
        });
        Ok(())
    }

    /// Refuses, until the user confirms, to leave a board that has something to lose.
    fn prepare_to_leave(&mut self, is_confirmed: bool, progress: &Progress) -> Result<()> {
        if !is_confirmed && self.has_unsaved_edits() {
            refuse!(WouldDropEdits: "this board has edits that are not in any file");
        }
        let timeline = self.session.timeline_mut();
        let can_come_back = timeline.prepare_to_suspend(self.replaced.cap(), progress)?;
        if !is_confirmed && !can_come_back && timeline.time() >= LONG_RUN {
            let (step, generation) =
                (timeline.simulation().rule.step_name(), crate::count::grouped(timeline.generation()));
            refuse!(WouldDropLongRun: "this board has run to {step} {generation}, and is too large for undo to keep");
        }
        Ok(())
    }

    fn setup_for(&self, rule: Rule, edges: Edges) -> Setup {
        let mut setup = self.session.timeline().setup().suiting(rule, edges);
        setup.options.gpu.take_if(|gpu| gpu.check().is_err());
        setup
    }

    fn new_session(&self, origin: Origin, progress: &Progress) -> Result<Session> {
        let setup = self.setup_for(origin.rule(), origin.edges());
        let leaves_preset =
            self.preset.is_some() && !matches!(origin, Origin::Recipe(recipe) if self.is_like(Some(recipe)));
        let keeps_view = !leaves_preset
            && origin.rule().family() == self.session.timeline().simulation().rule.family()
            && (!self.session.view().times_a_flood() || origin.usual_view().times_a_flood());
        let view = origin.saved_view().unwrap_or(if keeps_view { self.session.view() } else { origin.usual_view() });
        let session = Session::new(origin, setup, view, progress)?;
        progress.check()?;
        Ok(session)
    }

    /// Returns whether a new board is generated just as the present one was, but for its seed.
    fn is_like(&self, recipe: Option<Recipe>) -> bool {
        let kind = |recipe: Recipe| (recipe.rule, recipe.fill, recipe.size);
        recipe.is_some() && recipe.map(kind) == self.session.timeline().recipe().map(kind)
    }

    /// The old board is kept on the given side of the new one, if it fits. The new one starts paused.
    fn replace_board(&mut self, mut session: Session, document: Document, keep_on: Option<Side>) {
        if self.session.verification().is_some() && session.timeline().simulation().size.is_some() {
            session.start_lockstep();
        }
        if !self.is_like(session.timeline().recipe())
            && let Some(preset) = self.preset.take()
        {
            self.pacer.speed = preset.speed_before;
        }
        let old = std::mem::replace(&mut self.session, session);
        let document = std::mem::replace(&mut self.document, document);
        let mismatch = old.mismatch().cloned();
        self.has_found_mismatch |= mismatch.is_some();
        let (rule, edges) = (old.timeline().simulation().rule, old.timeline().simulation().edges);
        if let Some(side) = keep_on
            && let Some((history, moment)) = old.into_timeline().suspend()
        {
            self.replaced.push(side, SuspendedBoard { history, moment, rule, edges, document, mismatch });
        }
        self.session.timeline_mut().set_history_cap(self.history_cap - self.replaced.bytes());

        self.board = BoardId(self.board.0 + 1);
        self.backups.remove();
        self.counting = Throttle::default();
        self.frames.forget();
        self.known_ending = None;
        self.shown_since = self.clock.now();
        self.set_playback(Playback::Paused);
    }
}
