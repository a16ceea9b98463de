//! The ways of checking a board: against a checker, in a race, or against a file. One is on at a time.

use super::{Playback, Player};
use crate::Result;
use crate::engine::EngineSpec;
use crate::error::{Cause, refuse};
use crate::playback::compare::expected::ExpectedBoard;
use crate::playback::compare::race::Race;
use crate::playback::worker::protocol::{BoardId, Command, Event, Reply};
use crate::progress::Progress;
use crate::rule::Dynamics;
use std::path::Path;

/// Tells the boards apart that a race can start from.
pub(super) type RaceOrigin = (BoardId, u64, u128);

impl Player {
    pub(super) fn stop_comparing(&mut self) {
        self.leave_race();
        self.session.stop_verifier();
        self.session.set_answer(None);
        self.frames.forget();
    }

    pub(super) fn set_compare(&mut self, compares: bool, progress: &Progress) -> Result<()> {
        if !compares {
            self.session.stop_verifier();
            self.frames.forget();
            return Ok(());
        }
        self.session.prepare_to_compare(progress)?;
        self.stop_comparing();
        self.session.start_lockstep();
        Ok(())
    }

    pub(super) fn expect(&mut self, path: Option<&Path>, is_lossy: bool, progress: &Progress) -> Result<()> {
        let Some(path) = path else {
            self.session.set_answer(None);
            self.frames.forget();
            return Ok(());
        };
        let (answer, notices) = ExpectedBoard::open(path, self.session.timeline(), is_lossy, progress)?;
        self.stop_comparing();
        self.session.set_answer(Some(answer));
        for notice in notices {
            self.notify(notice);
        }
        Ok(())
    }

    fn race_origin(&self) -> RaceOrigin {
        (self.board, self.session.timeline().jumps(), self.session.timeline().generation())
    }

    /// Any race before it is over, whether or not this one starts: there may be no memory for both.
    pub(super) fn start_race(&mut self, engines: [EngineSpec; 2], progress: &Progress) -> Result<()> {
        self.leave_race();
        let timeline = self.session.timeline_mut();
        // A flood that is over is raced from its beginning.
        let start = if timeline.is_settled() || timeline.has_just_been_solved() {
            timeline.flood_start()
        } else {
            timeline.now()
        };
        let world = timeline.snapshot(start, progress)?.world;
        let race = Race::new(world, engines, timeline.setup(), progress)?;
        self.stop_comparing();
        self.race = Some((self.race_origin(), race));
        Ok(())
    }

    /// The board itself has waited at the start, and stays there.
    pub(super) fn leave_race(&mut self) {
        if self.race.take().is_some() {
            self.set_playback(Playback::Paused);
            self.frames.forget();
        }
    }

    /// Starts the race again if the board has become another.
    pub(super) fn follow_board_with_race(&mut self, progress: &Progress) {
        let Some((_, race)) = self.race.as_ref().filter(|(line, _)| *line != self.race_origin()) else { return };
        let (simulation, mut engines) = (self.session.timeline().simulation(), race.engines());
        if !engines.iter().all(|engine| engine.kind.suits(simulation.rule, simulation.edges)) {
            engines = engines[0].race_engines(simulation.rule, simulation.edges);
        }
        let playback = self.playback;
        match self.attempt(|player| player.start_race(engines, progress)) {
            Ok(()) => self.set_playback(playback),
            Err(error) if error.typed_cause() == Cause::Cancelled => {}
            Err(error) => self.events.push(Event::Failed(error.within("the race is over"))),
        }
    }

    /// A race whose engine has failed or panicked is dropped.
    pub(super) fn drive_race(&mut self, drive: impl FnOnce(&mut Race) -> Result<()>) -> Result<()> {
        let Some((line, mut race)) = self.race.take() else { return Ok(()) };
        self.race_steps += 1;
        let driven = drive(&mut race);
        if let Err(error) = &driven
            && error.typed_cause() != Cause::Cancelled
        {
            self.set_playback(Playback::Paused);
            return driven.map_err(|error| error.within("the race is over"));
        }
        if race.is_over() {
            self.set_playback(Playback::Paused);
        }
        if let Some(mismatch) = race.mismatch()? {
            self.session.note_mismatch_aside(mismatch);
        }
        self.race = Some((line, race));
        driven
    }

    /// `None` unless the command was for the race, and so is done.
    pub(super) fn execute_in_race(&mut self, command: &Command, progress: &Progress) -> Result<Option<Reply>> {
        let Some((_, race)) = &self.race else { return Ok(None) };
        match command {
            Command::Reset => {
                self.start_race(race.engines(), progress)?;
                self.set_playback(Playback::Running);
            }
            Command::FindExtent => return Ok(Some(Reply::Fit(race.extent()))),
            Command::Solve if self.session.timeline().simulation().rule.dynamics() == Dynamics::Flooding => {
                self.drive_race(|race| race.solve(progress))?
            }
            Command::Step
            | Command::StepBack
            | Command::Seek(_)
            | Command::FindBusiest
            | Command::Edit { .. }
            | Command::Rearrange { .. }
            | Command::Preview(_)
            | Command::Copy { .. }
            | Command::Census(_)
            | Command::ExportImage(_) => refuse!(BoardIsRacing: "a race runs on copies, while the board itself waits"),
            _ => return Ok(None),
        }
        Ok(Some(Reply::Nothing))
    }
}
