//! The census panel's state, and what its buttons do.

use super::action::{Effect, Tab};
use super::advice::with_advice;
use super::model::Model;
use crate::board::Rect;
use crate::census::{Census, Entry, Find, Kind};
use crate::error::refuse;
use crate::playback::{Command, Track};
use crate::progress::Progress;
use crate::{Board, ErrorKind, Result, playback};
use std::collections::HashMap;
use std::sync::Arc;

/// Pixels a cell from which the object under the pointer is named.
const NAMING_SCALE: f64 = 2.0;
/// The largest selection whose objects are named.
const NAMED_SIDE: i128 = 56;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CensusAction {
    ShowOrHide,
    Count,
    Cancel,
    /// Flies to the first of an entry, or to the next if that entry is chosen already.
    Choose(usize),
    Next,
    Previous,
    /// Follows the spaceship under the pointer or else the chosen one, or stops following.
    Follow,
    CopyPattern,
    CopyApgcode,
}

#[derive(Default)]
pub(super) struct CensusPanel {
    pub is_commonest_first: bool,
    pub marks_all: bool,
    pub counting: Option<Progress>,
    pub census: Option<Arc<Census>>,
    /// An entry of the census, and one of its finds.
    pub chosen: Option<(usize, usize)>,
    phases: HashMap<usize, Arc<[Board]>>,
}

impl CensusPanel {
    pub fn forget(&mut self) {
        self.cancel();
        self.replace(None);
    }

    pub fn cancel(&mut self) {
        if let Some(progress) = self.counting.take() {
            progress.cancel();
        }
    }

    /// The same kind stays chosen, if the new census has it.
    fn replace(&mut self, census: Option<Arc<Census>>) {
        let key = self.chosen_entry().map(|entry| entry.kind.key().to_owned());
        let entries = census.iter().flat_map(|census| &census.entries);
        self.chosen = entries.map(|entry| entry.kind.key()).position(|own| Some(own) == key.as_deref()).zip(Some(0));
        self.census = census;
        self.phases.clear();
    }

    pub fn chosen_entry(&self) -> Option<&Entry> {
        self.census.as_ref()?.entries.get(self.chosen?.0)
    }

    pub fn chosen_track(&self) -> Option<Track> {
        let entry = self.chosen_entry()?;
        Some(Track::new(&entry.kind, entry.finds.get(self.chosen?.1)?, self.census.as_ref()?.generation))
    }

    /// An entry's picture in each generation of its period. A region has none.
    pub fn phases(&mut self, index: usize) -> Arc<[Board]> {
        let draw = |census: &Arc<Census>| census.entries[index].kind.phases(census.rule.as_two_state()?).ok();
        self.phases
            .entry(index)
            .or_insert_with(|| self.census.as_ref().and_then(draw).unwrap_or_default().into())
            .clone()
    }
}

impl Model {
    pub(super) fn census(&mut self, action: CensusAction) -> Result<()> {
        match action {
            CensusAction::ShowOrHide if self.tab == Tab::Census && self.shows_panel => self.show_tab(Tab::Board),
            CensusAction::ShowOrHide => self.show_tab(Tab::Census),
            CensusAction::Count => self.count_objects(),
            CensusAction::Cancel => self.census.cancel(),
            CensusAction::Choose(entry) if self.census.chosen.is_some_and(|(chosen, _)| chosen == entry) => {
                self.visit(1)?
            }
            CensusAction::Choose(entry) => {
                self.census.chosen = Some((entry, 0));
                self.visit(0)?;
            }
            CensusAction::Next => self.visit(1)?,
            CensusAction::Previous => self.visit(-1)?,
            CensusAction::Follow => self.toggle_following()?,
            CensusAction::CopyPattern | CensusAction::CopyApgcode => self.copy_find(action)?,
        }
        Ok(())
    }

    pub(super) fn count_objects(&mut self) {
        let progress = Progress::default();
        self.census.cancel();
        self.census.counting = Some(progress.clone());
        self.send(Command::Census(progress));
    }

    /// Also for a census that never started.
    pub(super) fn hear_census(&mut self, progress: &Progress, census: Result<Arc<Census>>) {
        if self.census.counting.take_if(|awaited| awaited == progress).is_none() {
            return;
        }
        match census {
            Ok(census) => self.census.replace(Some(census)),
            Err(error) if error.kind() == ErrorKind::Cancelled => {}
            Err(error) => self.notify(with_advice(error), true),
        }
    }

    fn visit(&mut self, onwards: isize) -> Result<()> {
        let count = self.census.chosen_entry().map(Entry::count);
        let (Some((_, find)), Some(count)) = (&mut self.census.chosen, count) else {
            refuse!("choose a kind in the census first; K opens it")
        };
        *find = (*find as isize + onwards).rem_euclid(count as isize) as usize;
        let track = self.census.chosen_track().expect("there are that many");
        self.viewport.fly_to(self.area_of(track));
        if track.is_moving() {
            self.follow(track);
        }
        Ok(())
    }

    pub(super) fn area_of(&self, track: Track) -> Rect {
        track.area(self.status.generation, self.status.size, self.status.edges)
    }

    fn follow(&mut self, track: Track) {
        self.viewport.follow(track, track.position(self.status.generation, self.status.size, self.status.edges));
    }

    fn toggle_following(&mut self) -> Result<()> {
        if self.viewport.stop_following() {
            return Ok(());
        }
        let seen = self.pointed_object().into_iter().chain(self.selected_objects());
        let mut tracks =
            seen.map(|(kind, find)| Track::new(kind, *find, self.status.generation)).chain(self.census.chosen_track());
        let Some(track) = tracks.find(|track| track.is_moving()) else {
            refuse!("point at a spaceship to follow, or choose one in the census")
        };
        drop(tracks);
        self.follow(track);
        Ok(())
    }

    /// Keeps the camera on a spaceship for as long as that is there.
    pub(super) fn keep_following(&mut self) {
        let Some(track) = self.viewport.followed() else { return };
        if self.frame.lost == Some(track) {
            self.viewport.stop_following();
            self.notify("the spaceship is gone", false);
        } else {
            self.follow(track);
        }
    }

    fn copy_find(&mut self, action: CensusAction) -> Result<()> {
        let (Some((index, _)), Some(census)) = (self.census.chosen, self.census.census.clone()) else { return Ok(()) };
        let kind = &census.entries[index].kind;
        let text = match self.census.phases(index).first() {
            Some(board) if action == CensusAction::CopyPattern => playback::as_text(board.clone(), census.rule)?,
            _ => kind.key().into(),
        };
        self.effects.push(Effect::SetClipboard(text));
        self.notify(format_args!("copied the {}", kind.title()), false);
        Ok(())
    }

    /// The places around which the worker is to name objects.
    pub(super) fn places_to_name(&self) -> [Option<[i128; 2]>; 2] {
        let pointer = self.tools.cell(&self.viewport).filter(|_| self.viewport.camera.scale >= NAMING_SCALE);
        let selection = self.tools.selection.filter(|area| area.width.max(area.height) <= NAMED_SIDE);
        [pointer, selection.map(|area| [area.x + area.width / 2, area.y + area.height / 2])]
    }

    /// Of those whose boxes are under the pointer or beside it, the nearest and smallest.
    pub(super) fn pointed_object(&self) -> Option<&(Arc<Kind>, Find)> {
        let cell = self.places_to_name()[0].map(|[x, y]| Rect::cell(x, y))?;
        let near = self.frame.objects.iter().filter(|(_, find)| find.area.grown(1).contains(cell));
        near.min_by_key(|(_, find)| (!find.area.contains(cell), find.area.width * find.area.height))
    }

    pub(super) fn selected_objects(&self) -> impl Iterator<Item = &(Arc<Kind>, Find)> {
        let selection = self.tools.selection.filter(|_| self.places_to_name()[1].is_some());
        self.frame.objects.iter().filter(move |(_, find)| selection.is_some_and(|area| area.contains(find.area)))
    }
}
