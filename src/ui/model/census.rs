//! Holds the state of the side panel's census page, and carries out its actions.
//!
//! A *census* counts the objects on a board. It has an *entry* for each kind of object, such as the
//! glider, and a *find* for each single object. A `Track` predicts where a find is in a later
//! generation, so that the camera can follow a spaceship.

use super::labels::Labels;
use super::messages::Messages;
use super::requests::Requests;
use super::viewport::Viewport;
use crate::census::{Census, Entry};
use crate::error::refuse;
use crate::playback::{Command, Status, Track};
use crate::ui::action::{CensusAction, Effect};
use crate::{Board, Result, playback};
use std::sync::{Arc, OnceLock};

/// The last census of the board, and the user's choice within it.
#[derive(Default)]
pub(crate) struct CensusPanel {
    pub census: Option<Arc<Census>>,
    /// The index of the chosen entry, and the index of the chosen find within that entry.
    pub chosen: Option<(usize, usize)>,
    /// The phases of each entry, which are computed when they are first needed.
    phases: Vec<OnceLock<Vec<Board>>>,
}

pub(crate) fn is_census(command: &Command) -> bool {
    *command == Command::Census
}

impl CensusPanel {
    /// Replaces the census. The chosen kind stays chosen, at its first find, if the new census has
    /// it.
    pub fn replace(&mut self, census: Option<Arc<Census>>) {
        let key = self.chosen_entry().map(|entry| entry.kind.key().to_owned());
        let entries = census.iter().flat_map(|census| &census.entries);
        self.chosen = entries
            .map(|entry| entry.kind.key())
            .position(|own| Some(own) == key.as_deref())
            .zip(Some(0));
        self.phases = census
            .iter()
            .flat_map(|census| &census.entries)
            .map(|_| OnceLock::new())
            .collect();
        self.census = census;
    }

    pub fn chosen_entry(&self) -> Option<&Entry> {
        self.census.as_ref()?.entries.get(self.chosen?.0)
    }

    pub fn chosen_track(&self) -> Option<Track> {
        let entry = self.chosen_entry()?;
        Some(Track::new(
            &entry.kind,
            entry.finds.get(self.chosen?.1)?,
            self.census.as_ref()?.generation,
        ))
    }

    /// Returns the cells of the entry at `index` in each generation of its period. A sealed-off
    /// region of barrier death has no phases.
    pub fn phases(&self, index: usize) -> &[Board] {
        let draw = |census: &Arc<Census>| {
            census.entries[index]
                .kind
                .phases(census.rule.as_two_state()?)
                .ok()
        };
        self.phases[index].get_or_init(|| self.census.as_ref().and_then(draw).unwrap_or_default())
    }
}

/// The parts of the model that the census panel's buttons work on.
pub(super) struct CensusActions<'a> {
    pub census: &'a mut CensusPanel,
    pub viewport: &'a mut Viewport,
    pub requests: &'a mut Requests,
    pub messages: &'a mut Messages,
    pub status: &'a Status,
    pub labels: Labels<'a>,
}

impl CensusActions<'_> {
    pub fn apply(&mut self, action: CensusAction) -> Result<()> {
        match action {
            CensusAction::Count => {
                self.requests.cancel(is_census);
                self.requests.send(Command::Census);
            }
            CensusAction::Cancel => drop(self.requests.cancel(is_census)),
            CensusAction::Choose(entry)
                if self
                    .census
                    .chosen
                    .is_some_and(|(chosen, _)| chosen == entry) =>
            {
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

    /// Moves the choice on by `onwards` finds, wrapping around, and flies the camera to that find.
    /// The camera then follows it if it is a spaceship.
    fn visit(&mut self, onwards: isize) -> Result<()> {
        let count = self.census.chosen_entry().map(Entry::count);
        let (Some((_, find)), Some(count)) = (&mut self.census.chosen, count) else {
            refuse!("choose a kind in the census first; K opens it")
        };
        *find = (*find as isize + onwards).rem_euclid(count as isize) as usize;
        let track = self.census.chosen_track().expect("there are that many");
        self.viewport.fly_to(track.area(
            self.status.generation,
            self.status.size,
            self.status.edges,
        ));
        if track.is_moving() {
            self.follow(track);
        }
        Ok(())
    }

    fn follow(&mut self, track: Track) {
        self.viewport.follow(
            track,
            track.position(self.status.generation, self.status.size, self.status.edges),
        );
    }

    /// Stops following, or else follows the first spaceship among the object under the pointer, the
    /// objects in the selection and the chosen find.
    fn toggle_following(&mut self) -> Result<()> {
        if self.viewport.stop_following() {
            return Ok(());
        }
        let seen = self
            .labels
            .pointed_object()
            .into_iter()
            .chain(self.labels.selected_objects());
        let mut tracks = seen
            .map(|(kind, find)| Track::new(kind, *find, self.status.generation))
            .chain(self.census.chosen_track());
        let Some(track) = tracks.find(|track| track.is_moving()) else {
            refuse!("point at a spaceship to follow, or choose one in the census")
        };
        drop(tracks);
        self.follow(track);
        Ok(())
    }

    /// Moves the camera along with the followed spaceship, or stops following if the last frame
    /// reports that it is gone.
    pub fn keep_following(&mut self) {
        let Some(track) = self.viewport.followed() else {
            return;
        };
        if self.labels.frame.lost == Some(track) {
            self.viewport.stop_following();
            self.messages.notify("the spaceship is gone");
        } else {
            self.follow(track);
        }
    }

    /// Copies the chosen kind to the clipboard, as a pattern or as its apgcode.
    fn copy_find(&mut self, action: CensusAction) -> Result<()> {
        let (Some((index, _)), Some(census)) = (self.census.chosen, self.census.census.clone())
        else {
            return Ok(());
        };
        let kind = &census.entries[index].kind;
        let text = match self.census.phases(index).first() {
            Some(board) if action == CensusAction::CopyPattern => {
                playback::as_text(board.clone(), census.rule)?
            }
            _ => kind.key().into(),
        };
        self.requests.effects.push(Effect::SetClipboard(text, None));
        self.messages
            .notify(format_args!("copied the {}", kind.title()));
        Ok(())
    }
}
