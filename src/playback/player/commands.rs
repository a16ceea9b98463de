//! What each command does.

use super::Player;
use crate::format::{self, Format, ReadOptions};
use crate::playback::pacing::Pacer;
use crate::playback::shared::SAVING;
use crate::playback::{Command, Edit, Event, Origin};
use crate::{EngineOptions, Result};
use std::time::Instant;

impl Player {
    fn seek(&mut self, generation: u128) -> Result<()> {
        self.play(false);
        let ahead = generation.checked_sub(self.session.simulation.generation).map(|generations| generations as f64);
        self.shared.task("Going to the generation", ahead, |progress| self.session.seek(generation, progress))
    }

    pub(super) fn obey(&mut self, command: Command) -> Result<()> {
        let (shared, generation) = (self.shared.clone(), self.session.simulation.generation);
        let earliest = self.session.history.earliest().unwrap_or(0);
        match command {
            Command::FrameRequest(look) => self.wanted = Some(*look),
            Command::TogglePlay => self.play(!self.is_running),
            Command::Step => self.seek(generation.saturating_add(1))?,
            Command::StepBack => self.seek(generation.saturating_sub(1).max(earliest))?,
            Command::Seek(generation) => self.seek(generation)?,
            Command::Reset => {
                self.play(false);
                shared.task("Resetting", None, |progress| self.session.reset(progress))?;
            }
            Command::Solve => {
                shared.task("Solving", None, |progress| self.session.solve(progress))?;
                (self.is_running, self.is_resting) = (false, true);
            }
            Command::Speed(speed) => self.pacer = Pacer::new(speed, Instant::now()),
            Command::AtEnd(at_end) => (self.at_end, self.known_ending) = (at_end, None),
            Command::Generate(recipe) => {
                shared.task("Generating", None, |_| self.load(Origin::Recipe(recipe), None))?
            }
            Command::Open(path) => {
                let length = std::fs::metadata(&path).ok().map(|metadata| metadata.len() as f64);
                let loaded = shared.task("Opening", length, |progress| {
                    format::open(&path, &ReadOptions { progress: progress.clone(), ..Default::default() })
                })?;
                self.load(Origin::World(loaded.world), Some((path, loaded.format)))?;
                self.events.extend(loaded.notices.into_iter().map(Event::Notice));
            }
            Command::Save(path, format) => {
                shared.task(SAVING, None, |progress| {
                    format::save_with_progress(&self.session.simulation.world()?, format, &path, progress)
                })?;
                self.session.note_saved();
                self.events.push(Event::Saved(path, format));
                let rule = self.session.simulation.rule;
                if format.loses_rule(rule) {
                    self.events.push(Event::Notice(format!(
                        "the {format} format holds no rule; after opening the file, choose {rule} again"
                    )));
                }
            }
            Command::SaveMismatch(path) => {
                let Some(example) = self.session.mismatch().map(|mismatch| &mismatch.example) else { return Ok(()) };
                format::save(example, Format::from_path(&path).unwrap_or(Format::Pbm), &path)?;
                self.events.push(Event::Notice(format!("saved {}", path.display())));
            }
            Command::ExportImage(export) => {
                shared.task("Drawing", Some(export.frames.into()), |progress| {
                    self.session.export_image(&export, progress)
                })?;
                self.events.push(Event::Notice(format!("saved {}", export.path.display())));
            }
            Command::Rule(rule) => {
                let loses_barriers = !rule.has_fixed_point() && self.session.counts.barriers > 0;
                self.session.set_rule(rule)?;
                self.events.extend(loses_barriers.then(|| {
                    Event::Notice("Life has no barriers, so they are now dead cells; undo brings them back".into())
                }));
            }
            Command::Engine { kind, adapter, fuse } => {
                let gpu = self.display.clone().filter(|gpu| adapter.as_ref().is_none_or(|name| *name == gpu.name()));
                let options = EngineOptions { kind, adapter, fuse, gpu, ..self.session.factory.options.clone() };
                shared.task("Switching engine", None, |_| self.session.set_engine(options))?;
            }
            Command::Display(gpu) => {
                self.session.factory.options.gpu = self.session.factory.options.adapter.is_none().then(|| gpu.clone());
                (self.display, self.drawing.version, self.minimap.version) = (Some(gpu), None, None);
            }
            Command::View(view) => {
                self.session.set_view(view);
                if !self.is_running {
                    shared.task("Replaying", None, |progress| self.session.recover_lookback(progress))?;
                }
            }
            Command::Compare(compares) => self.session.set_compare(compares)?,
            Command::Edit(edit, group) => {
                self.edits_seen += 1;
                self.session.edit(&edit, group)?;
                if self.is_resting {
                    self.play(true);
                }
            }
            Command::Copy(area, cut) => {
                let text =
                    self.session.clipboard_text(area).inspect_err(|_| self.edits_seen += u64::from(cut.is_some()))?;
                self.events.push(Event::Copied(text));
                cut.map_or(Ok(()), |group| self.obey(Command::Edit(Edit::Clear(area), group)))?;
            }
            Command::Undo | Command::Redo => {
                self.play(false);
                shared.task("Replaying", None, |progress| {
                    if command == Command::Undo { self.session.undo(progress) } else { self.session.redo(progress) }
                })?;
            }
            Command::FindExtent => self.events.push(Event::Fit(self.session.simulation.store().extent())),
            Command::FindBusiest => self
                .events
                .push(Event::FlyTo(shared.task("Searching", None, |progress| self.session.busiest(progress))?)),
        }
        Ok(())
    }
}
