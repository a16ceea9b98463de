//! Remembers which objects each small shape is, so that the census identifies a shape only once.
//!
//! The dictionary starts empty and learns from the soups, so it suits any rule. Each thread has a
//! `Reader` with a cache of its own. The shapes that turn out to be objects are also added to one
//! shared list, which the GPU gets a copy of.

use super::cluster::{Cells, SIDE};
use super::{EPOCH_GENERATIONS, PASS_GENERATIONS};
use crate::census::{Course, Identifier, Kind};
use crate::rule::TwoStateRule;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The greatest width and height of a piece.
pub(super) const PIECE_SIDE: usize = 16;
/// The most entries in the shared list. The commonest shapes tend to be the first that are found.
pub(super) const MAX_ENTRIES: usize = 2048;
/// The most pieces in a reader's cache. A full cache is emptied.
const MAX_CACHED_PIECES: usize = 1 << 12;

/// A small shape with the top left of its bounding box at 0, 0. Each row has the cells of one phase
/// in its low 16 bits, and the envelope in its high 16 bits. A spaceship has an empty envelope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Piece(pub [u32; PIECE_SIDE]);

impl Piece {
    /// Returns the piece with this envelope and those of `cells` that lie in it, unless it is too
    /// large.
    pub fn stationary(envelope: &Cells, cells: &[u64; SIDE]) -> Option<Self> {
        let (Self(mut rows), left) = Self::moving(envelope.occupied_rows())?;
        for (row, y) in rows.iter_mut().zip(envelope.span.clone()) {
            *row = *row << PIECE_SIDE | *row & (cells[y] >> left) as u32;
        }
        Some(Self(rows))
    }

    /// Returns the piece for the rows of what may be a spaceship, and the column of its leftmost cell.
    /// The first row must have a live cell. Returns `None` if the shape is too large.
    pub fn moving(cells: &[u64]) -> Option<(Self, u32)> {
        let columns = cells.iter().fold(0, |columns, row| columns | row);
        let left = columns.trailing_zeros();
        let fits = cells.len() <= PIECE_SIDE && columns >> left >> PIECE_SIDE == 0;
        let row = |y: usize| cells.get(y).map_or(0, |row| (row >> left) as u32);
        fits.then(|| (Self(std::array::from_fn(row)), left))
    }

    fn cells(&self) -> [u64; PIECE_SIDE] {
        self.0.map(|row| (row as u16).into())
    }

    fn envelope(&self) -> [u64; PIECE_SIDE] {
        self.0.map(|row| (row >> PIECE_SIDE).into())
    }
}

/// The objects that a piece consists of.
#[derive(Clone)]
pub(super) struct Entry {
    pub piece: Piece,
    pub kinds: Vec<Arc<Kind>>,
    /// The course of a spaceship, in the piece's coordinates.
    pub course: Option<Course>,
}

/// The entries in the order in which they were found, and the set of their pieces.
#[derive(Default)]
struct Shared {
    entries: Vec<Entry>,
    pieces: FxHashSet<Piece>,
}

pub(super) struct Dictionary {
    identifier: Identifier,
    shared: Mutex<Shared>,
}

/// One thread's handle to the dictionary.
pub(super) struct Reader<'a> {
    dictionary: &'a Dictionary,
    /// The pieces that have been looked up, with `None` for those that are not objects. Those are
    /// the majority, so the entries are boxed.
    cache: FxHashMap<Piece, Option<Box<Entry>>>,
}

impl Dictionary {
    pub fn new(rule: TwoStateRule) -> Self {
        Self {
            identifier: Identifier::new(rule),
            shared: Mutex::default(),
        }
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader {
            dictionary: self,
            cache: FxHashMap::default(),
        }
    }

    /// Returns the entries of the shared list from index `first` on.
    pub fn entries_from(&self, first: usize) -> Vec<Entry> {
        self.shared().entries[first..].to_vec()
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn identify(&self, piece: Piece) -> Option<Entry> {
        let (cells, envelope) = (piece.cells(), piece.envelope());
        let (kinds, course) = if envelope[0] == 0 {
            let (kinds, mut course) = self.identifier.spaceships(&cells)?;
            // A spaceship's box is rounded to whole cells at the end of each epoch.
            let moves = course
                .velocity
                .map(|cells| cells * f64::from(EPOCH_GENERATIONS));
            if moves.iter().any(|cells| cells.fract() != 0.0) {
                course.reach = course.reach.grown(1);
            }
            (kinds, Some(course))
        } else {
            (self.stationary_objects(&cells, &envelope)?, None)
        };
        Some(Entry {
            piece,
            kinds,
            course,
        })
    }

    fn stationary_objects(&self, cells: &[u64], envelope: &[u64]) -> Option<Vec<Arc<Kind>>> {
        (self.identifier).stationary_objects(cells, envelope, PASS_GENERATIONS)
    }

    /// Adds an entry to the shared list, and returns whether it is new there.
    fn share(&self, entry: &Entry) -> bool {
        let mut shared = self.shared();
        let is_new = shared.entries.len() < MAX_ENTRIES && shared.pieces.insert(entry.piece);
        shared.entries.extend(is_new.then(|| entry.clone()));
        is_new
    }

    /// Identifies a piece, and shares the result. A spaceship is shared in all its phases and
    /// orientations, since the GPU has to hand back every soup with one that it does not know.
    fn learn(&self, piece: Piece) -> Option<Entry> {
        let entry = self.identify(piece)?;
        if self.share(&entry) && entry.course.is_some() {
            for cells in self.identifier.appearances(&piece.cells()) {
                if let Some(image) = Piece::moving(&cells).and_then(|(own, _)| self.identify(own)) {
                    self.share(&image);
                }
            }
        }
        Some(entry)
    }
}

impl Reader<'_> {
    /// Returns the objects of a piece, or `None` if it does not repeat by itself.
    pub fn look_up(&mut self, piece: Piece) -> Option<&Entry> {
        if self.cache.len() >= MAX_CACHED_PIECES {
            self.cache.clear();
        }
        let learn = || self.dictionary.learn(piece).map(Box::new);
        self.cache.entry(piece).or_insert_with(learn).as_deref()
    }

    /// Returns the objects of a whole cluster, which may be too large to be a piece.
    pub fn objects_of_whole(
        &mut self,
        envelope: &Cells,
        cells: &[u64; SIDE],
    ) -> Option<Vec<Arc<Kind>>> {
        if let Some(piece) = Piece::stationary(envelope, cells) {
            return self.look_up(piece).map(|entry| entry.kinds.clone());
        }
        let own_cells: [u64; SIDE] = std::array::from_fn(|y| cells[y] & envelope.rows[y]);
        (self.dictionary).stationary_objects(&own_cells, &envelope.rows)
    }
}
