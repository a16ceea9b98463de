//! Adds the methods that replace a [`Document`]'s board with another: a generated one, a file, a
//! resized copy, or one that undo brings back. If anything fails or is cancelled, the old board
//! stays. A replaced board is kept without its engine, if it fits in memory, so that undo can
//! return to it. A method that would lose work refuses unless `is_confirmed` or `consent` says that
//! the user has agreed.

use super::backup::Backup;
use super::replaced::{Side, SuspendedBoard};
use super::reshape::Reshape;
use super::saving::{BoardFile, SaveState};
use super::{BoardId, Consent, Document};
use crate::error::{Cause, refuse};
use crate::format::{ReadOptions, Reading};
use crate::playback::analysis::Analysis;
use crate::playback::session::Session;
use crate::playback::timeline::bookmark::Bookmark;
use crate::playback::timeline::setup::Setup;
use crate::playback::timeline::{Origin, Timeline};
use crate::progress::Progress;
use crate::{Edges, Recipe, Result, Rule, Size};
use std::path::Path;
use std::time::Duration;

/// The computing time from which a board is not dropped without asking the user.
const LONG_RUN: Duration = Duration::from_secs(2);

/// Reads a board file. If `lossy` is set, content that cannot be kept is left out, and is no error.
fn read(path: &Path, lossy: bool, progress: &Progress) -> Result<Reading> {
    progress.begin(std::fs::metadata(path).map_or(0, |metadata| metadata.len().into()));
    Reading::of_file(
        path,
        &ReadOptions {
            progress: progress.clone(),
            lossy,
            ..Default::default()
        },
    )
}

impl Document {
    /// Replaces the board with one that has no file.
    pub fn open_untitled(
        &mut self,
        origin: Origin,
        is_confirmed: bool,
        progress: &Progress,
    ) -> Result<()> {
        self.prepare_to_leave(is_confirmed, progress)?;
        let session = self.new_session(origin, progress)?;
        self.replace_board(session, SaveState::untitled(), Some(Side::Earlier));
        Ok(())
    }

    /// Generates the board again with a new seed, and does not keep the old one for undo. It does
    /// nothing if the board was not generated from a seed, has unsaved edits, or is one on which
    /// two engines have disagreed.
    pub fn reseed(&mut self, progress: &Progress) -> Result<()> {
        let timeline = &self.session.timeline;
        let Some(recipe) = timeline.recipe().filter(Recipe::uses_seed) else {
            return Ok(());
        };
        if self.session.comparer.mismatch.is_some() || self.has_unsaved_edits() {
            return Ok(());
        }
        let recipe = Recipe {
            seed: Recipe::fresh_seed(),
            ..recipe.under(timeline.simulation().rule)
        };
        let session = self.new_session(Origin::Recipe(recipe), progress)?;
        self.replace_board(session, SaveState::untitled(), None);
        Ok(())
    }

    /// Replaces the board with a new soup under the same rule, unless any work would be lost. A board
    /// that was not generated from a seed is kept for undo, and gives way to a soup of `size`.
    pub fn next_soup(&mut self, size: Size, progress: &Progress) -> Result<()> {
        let timeline = &self.session.timeline;
        if timeline.recipe().is_some_and(|recipe| recipe.uses_seed()) {
            return self.reseed(progress);
        }
        let recipe = Recipe::new(size, timeline.simulation().rule, Recipe::fresh_seed());
        match self.open_untitled(Origin::Recipe(recipe), false, progress) {
            Err(error)
                if matches!(
                    error.typed_cause(),
                    Cause::WouldDropEdits | Cause::WouldDropLongRun
                ) =>
            {
                Ok(())
            }
            generated => generated,
        }
    }

    pub fn open(&mut self, path: &Path, consent: Consent, progress: &Progress) -> Result<()> {
        self.prepare_to_leave(consent.to_lose_work, progress)?;
        let mut reading = read(path, consent.to_leave_out, progress)?;
        let file = BoardFile::opened(path.into(), &mut reading);
        self.show_reading(reading, file, progress)
    }

    /// Opens the text of a pattern, which comes from the clipboard or the gallery.
    pub fn open_text(&mut self, text: &str, consent: Consent, progress: &Progress) -> Result<()> {
        // The text is parsed first, so that the user is not asked about unsaved edits if it is not
        // a pattern.
        let options = ReadOptions {
            progress: progress.clone(),
            lossy: consent.to_leave_out,
            ..Default::default()
        };
        let reading = Reading::of_bytes(text.as_bytes(), &options)
            .map_err(|error| error.within("the clipboard"))?;
        self.prepare_to_leave(consent.to_lose_work, progress)?;
        self.show_reading(reading, None, progress)
    }

    fn show_reading(
        &mut self,
        reading: Reading,
        file: Option<BoardFile>,
        progress: &Progress,
    ) -> Result<()> {
        let session = self.new_session(Origin::World(reading.world), progress)?;
        let save_state = self.files.open(file);
        self.replace_board(session, save_state, Some(Side::Earlier));
        for notice in reading.notices {
            self.notify(notice.to_string());
        }
        Ok(())
    }

    /// Replaces the board with a resized or cropped copy. The copy inherits the board's file, and
    /// counts as unsaved if the board did.
    pub fn reshape(
        &mut self,
        reshape: Reshape,
        is_confirmed: bool,
        progress: &Progress,
    ) -> Result<()> {
        let timeline = &mut self.session.timeline;
        let (mut world, seed) = (
            timeline.snapshot(timeline.now(), progress)?.world,
            timeline.seed(),
        );
        let is_crop = matches!(reshape, Reshape::Crop(_));
        // A copy lacks any edits that are still to be replayed. A crop also loses cells, unless
        // undo has ample room for the old board, which is kept as two checkpoints (copies).
        let loses_nothing = timeline.is_past_all_changes()
            && (!is_crop || 4 * world.cells.bytes() <= self.replaced.cap());
        Bookmark {
            seed,
            view: Some(self.session.view()),
            camera: None,
        }
        .write_into(&mut world.notes);
        let world = reshape.apply(world)?;
        self.prepare_to_leave(is_confirmed || loses_nothing, progress)?;
        let session = self.new_session(Origin::World(world), progress)?;
        let save_state = self
            .save_state
            .reshaped(is_crop || self.has_unsaved_edits(), &self.session.timeline);
        self.replace_board(session, save_state, Some(Side::Earlier));
        Ok(())
    }

    /// Opens the backup that an earlier window left of its unsaved edits.
    pub fn open_backup(
        &mut self,
        backup: &Backup,
        is_confirmed: bool,
        progress: &Progress,
    ) -> Result<()> {
        self.prepare_to_leave(is_confirmed, progress)?;
        let session = self.new_session(
            Origin::World(read(&backup.board(), true, progress)?.world),
            progress,
        )?;
        self.replace_board(
            session,
            SaveState::recovered(backup.original_file()),
            Some(Side::Earlier),
        );
        self.backups.adopt(
            backup.clone(),
            self.save_state.revision(&self.session.timeline),
        );
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        self.session.timeline.can_undo() || self.replaced.nearest(Side::Earlier).is_some()
    }

    pub fn can_redo(&self) -> bool {
        self.session.timeline.can_redo() || self.replaced.nearest(Side::Later).is_some()
    }

    /// Undoes the last change or, if there is none, brings back the previous board.
    pub fn undo(&mut self, is_confirmed: bool, progress: &Progress) -> Result<()> {
        if self.can_undo() && !self.session.timeline.can_undo() {
            return self.bring_back(Side::Earlier, is_confirmed, progress);
        }
        self.session.timeline.undo(progress)
    }

    /// Redoes the last change that was undone or, if there is none, returns to the later board.
    pub fn redo(&mut self, is_confirmed: bool, progress: &Progress) -> Result<()> {
        if self.can_redo() && !self.session.timeline.can_redo() {
            return self.bring_back(Side::Later, is_confirmed, progress);
        }
        self.session.timeline.redo(progress)
    }

    /// Swaps the current board with the nearest replaced board on `side`.
    fn bring_back(&mut self, side: Side, is_confirmed: bool, progress: &Progress) -> Result<()> {
        // Undoing a resize or a crop loses nothing, if the copy has not been edited since.
        let undoes_reshaping =
            side == Side::Earlier && self.save_state.is_only_reshaped(&self.session.timeline);
        self.prepare_to_leave(is_confirmed || undoes_reshaping, progress)?;
        let board = self.replaced.nearest(side).expect("the caller has looked");
        let setup = self.setup_for(board.rule, board.edges);
        let mut simulation = board.history.replay(board.moment, &setup, progress)?;
        // Everything that can fail is done before the board is taken off the list.
        let analysis = Analysis::new(simulation.store(), board.moment.generation)?;
        progress.check()?;
        let board = self
            .replaced
            .take_nearest(side)
            .expect("it was there just now");
        let timeline = Timeline::resume(simulation, board.history, board.moment, setup);
        let mut session = Session::from_parts(timeline, analysis, self.session.view());
        session.comparer.mismatch = board.mismatch;
        self.replace_board(session, board.save_state, Some(side.opposite()));
        self.notify(match side {
            Side::Earlier => "back to the board before; redo returns to the other",
            Side::Later => "back to the later board; undo returns to the other",
        });
        Ok(())
    }

    /// Prepares the current board to be kept for undo. Unless `is_confirmed` is set, it refuses if
    /// the board has unsaved edits, or took long to compute and is too large to keep.
    fn prepare_to_leave(&mut self, is_confirmed: bool, progress: &Progress) -> Result<()> {
        if !is_confirmed && self.has_unsaved_edits() {
            refuse!(WouldDropEdits: "this board has edits that are not in any file");
        }
        let timeline = &mut self.session.timeline;
        let can_come_back = timeline.prepare_to_suspend(self.replaced.cap(), progress)?;
        if !is_confirmed && !can_come_back && timeline.time() >= LONG_RUN {
            let (step, generation) = (
                timeline.simulation().rule.step_name(),
                crate::count::grouped(timeline.generation()),
            );
            refuse!(WouldDropLongRun: "this board has run to {step} {generation}, and is too large for undo to keep");
        }
        Ok(())
    }

    /// Returns the engine settings for a new board, without the GPU device if that has been lost.
    fn setup_for(&self, rule: Rule, edges: Edges) -> Setup {
        let mut setup = self.session.timeline.setup().suiting(rule, edges);
        setup.options.gpu.take_if(|gpu| gpu.check().is_err());
        setup
    }

    /// Starts a session on a new board. Its view is the one that it was saved in, or else the
    /// current view if that carries over, or else the default for such a board.
    fn new_session(&self, origin: Origin, progress: &Progress) -> Result<Session> {
        let setup = self.setup_for(origin.rule(), origin.edges());
        let leaves_preset = self.preset_title.is_some()
            && !matches!(origin, Origin::Recipe(recipe) if self.is_like(Some(recipe)));
        let keeps_view = !leaves_preset
            && origin.rule().family() == self.session.timeline.simulation().rule.family()
            && (!self.session.view().shows_flood_times(origin.rule())
                || origin.usual_view().shows_flood_times(origin.rule()));
        let view = origin.saved_view().unwrap_or(if keeps_view {
            self.session.view()
        } else {
            origin.usual_view()
        });
        let session = Session::new(origin, setup, view, progress)?;
        progress.check()?;
        Ok(session)
    }

    /// Returns whether `recipe` has the same rule, fill and size as the current board's recipe.
    fn is_like(&self, recipe: Option<Recipe>) -> bool {
        let kind = |recipe: Recipe| (recipe.rule, recipe.fill, recipe.size);
        recipe.is_some() && recipe.map(kind) == self.session.timeline.recipe().map(kind)
    }

    /// Makes `session` the current board. The old board is kept for undo or redo, as `keep_on`
    /// says, if it fits in memory.
    fn replace_board(
        &mut self,
        mut session: Session,
        save_state: SaveState,
        keep_on: Option<Side>,
    ) {
        self.put_down_piece();
        session
            .comparer
            .take_over(&mut self.session.comparer, &session.timeline);
        if !self.is_like(session.timeline.recipe()) {
            self.preset_title = None;
        }
        self.had_mismatch = self.has_found_mismatch();
        let Session {
            timeline, comparer, ..
        } = std::mem::replace(&mut self.session, session);
        let save_state = std::mem::replace(&mut self.save_state, save_state);
        let (rule, edges, mismatch) = (
            timeline.simulation().rule,
            timeline.simulation().edges,
            comparer.mismatch,
        );
        if let Some(side) = keep_on
            && let Some((history, moment)) = timeline.suspend()
        {
            self.replaced.push(
                side,
                SuspendedBoard {
                    history,
                    moment,
                    rule,
                    edges,
                    save_state,
                    mismatch,
                },
            );
        }
        self.session
            .timeline
            .set_history_cap(self.history_cap - self.replaced.bytes());
        self.id = BoardId(self.id.0 + 1);
        self.backups.remove();
    }
}
