//! Defines `Board`, the finite grid of cells that files, engines and edits exchange.
//!
//! A board is a stack of *bit planes*, each a `BitGrid` with one bit for every cell. There is
//! always a plane of live cells. Barrier death adds a plane of barriers, and a rule of more than
//! two states adds planes for the ages of dying cells (see `state`). The submodules generate,
//! change, compare, turn and downsample boards.

pub(crate) mod bits;
mod change;
mod difference;
pub(crate) mod downsample;
pub(crate) mod fill;
mod geometry;
pub(crate) mod hash;
pub(crate) mod interleave;
mod maze;
pub(crate) mod named_soup;
pub(crate) mod orientation;
mod state;
mod symmetry;

pub use difference::Difference;
pub(crate) use difference::DifferingCell;
pub use fill::Fill;
pub(crate) use geometry::Rect;
pub use geometry::{Edges, Size};
pub(crate) use state::{State, planes_for_age};
pub use symmetry::Symmetry;

use crate::Result;
use bits::BitGrid;

/// The state of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cell {
    /// A dead cell, which is written `.`.
    Dead,
    /// A live cell, which is written `*`.
    Alive,
    /// A barrier, which is written `X`. Only barrier death has barriers.
    Barrier,
    /// A cell on its way from alive to dead, under a rule of more than two states.
    /// [`Board::state_number`] says which dying state it is in. Setting a cell to `Dying` puts it
    /// in the first one.
    Dying,
}

/// A finite board. It takes one bit a cell, and more once it has barriers or dying cells.
// This is the exchange format between files, engines and edits, and hashes and seeds are defined on
// it. Invariants: all planes have one size, and no cell is more than one of alive, barrier and
// dying.
#[derive(Clone, Debug)]
pub struct Board {
    alive: BitGrid,
    barriers: Option<BitGrid>,
    /// One plane for each bit of the dying cells' ages, with the lowest bit first.
    ages: Vec<BitGrid>,
}

impl Board {
    /// Creates a board of dead cells. Fails if memory is short.
    pub fn new(size: Size) -> Result<Self> {
        Ok(Self::from_planes(BitGrid::new(size)?, None))
    }

    pub(crate) fn from_planes(alive: BitGrid, barriers: Option<BitGrid>) -> Self {
        if let Some(barriers) = &barriers {
            assert_eq!(alive.size(), barriers.size());
            debug_assert!(
                !alive.overlaps(barriers),
                "a cell is both alive and a barrier"
            );
        }
        Self {
            alive,
            barriers,
            ages: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn alive(&self) -> &BitGrid {
        &self.alive
    }

    #[inline]
    pub(crate) fn barriers(&self) -> Option<&BitGrid> {
        self.barriers.as_ref()
    }

    pub(crate) fn into_alive(self) -> BitGrid {
        self.alive
    }

    /// Returns the board's width and height.
    pub fn size(&self) -> Size {
        self.alive.size()
    }

    /// Returns the cell in column `x` and row `y`, counted from 0 at the top left.
    ///
    /// # Panics
    /// Panics if the cell is outside the board.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> Cell {
        self.assert_inside(x, y);
        if self.alive.get(x, y) {
            Cell::Alive
        } else if self
            .barriers
            .as_ref()
            .is_some_and(|barriers| barriers.get(x, y))
        {
            Cell::Barrier
        } else if self.age(x, y) > 0 {
            Cell::Dying
        } else {
            Cell::Dead
        }
    }

    /// Changes one cell. Fails if this is the first barrier or dying cell, and memory is short.
    ///
    /// # Panics
    /// Panics if the cell is outside the board.
    pub fn set(&mut self, x: u32, y: u32, cell: Cell) -> Result<()> {
        self.set_state(x, y, cell.into())
    }

    #[inline]
    fn assert_inside(&self, x: u32, y: u32) {
        let size = self.size();
        assert!(
            x < size.width && y < size.height,
            "cell {x}, {y} is outside the {size} board"
        );
    }

    /// Counts the cells that are alive or dying.
    pub fn population(&self) -> u64 {
        self.alive.count() + self.dying_count()
    }

    /// Counts the cells that are barriers.
    pub fn barrier_count(&self) -> u64 {
        self.barriers.as_ref().map_or(0, BitGrid::count)
    }

    /// Returns a hash of the cells alone, which is the same on every platform and in every release.
    pub fn hash(&self) -> u64 {
        let size = self.size();
        let barriers = self.barriers.as_ref().map_or(0, hash::of_grid);
        let parts = [
            size.width.into(),
            size.height.into(),
            hash::of_grid(&self.alive),
            barriers,
        ];
        hash::combine(
            parts
                .into_iter()
                .chain(self.used_ages().iter().map(hash::of_grid)),
        )
    }

    /// Returns whether any cell is a barrier. A board can have a barrier plane that is empty.
    pub(crate) fn has_barriers(&self) -> bool {
        self.barriers
            .as_ref()
            .is_some_and(|barriers| !barriers.is_clear())
    }

    /// Returns the barrier plane, after adding an empty one if there is none.
    fn barriers_mut(&mut self) -> Result<&mut BitGrid> {
        let barriers = match self.barriers.take() {
            Some(barriers) => barriers,
            None => BitGrid::new(self.size())?,
        };
        Ok(self.barriers.insert(barriers))
    }

    /// Gives the board a plane for barriers, if it has none.
    pub(crate) fn allow_barriers(&mut self) -> Result<()> {
        self.barriers_mut()?;
        Ok(())
    }

    /// Turns all barriers into dead cells, and frees their plane.
    pub(crate) fn remove_barriers(&mut self) {
        self.barriers = None;
    }

    /// Lists the plane of live cells, then the barrier plane and the age planes if there are any.
    pub(crate) fn planes(&self) -> impl Iterator<Item = &BitGrid> {
        std::iter::once(&self.alive)
            .chain(&self.barriers)
            .chain(&self.ages)
    }

    /// Lists the planes for writing, in the order of `planes`. It is meant for an engine that
    /// writes a whole generation. The caller must keep the board's invariants.
    pub(crate) fn planes_mut(&mut self) -> impl Iterator<Item = &mut BitGrid> {
        std::iter::once(&mut self.alive)
            .chain(&mut self.barriers)
            .chain(&mut self.ages)
    }

    /// Returns the bounding box of the cells that are not dead, if there are any.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        self.planes()
            .filter_map(BitGrid::bounds)
            .reduce(Rect::union)
    }

    /// Builds a new board by applying `change` to each plane of this one.
    fn with_each_plane(&self, change: impl Fn(&BitGrid) -> Result<BitGrid>) -> Result<Self> {
        Ok(Self {
            alive: change(&self.alive)?,
            barriers: self.barriers.as_ref().map(&change).transpose()?,
            ages: self.ages.iter().map(&change).collect::<Result<_>>()?,
        })
    }

    pub(crate) fn bytes(&self) -> u128 {
        self.size().packed_bytes() * self.planes().count() as u128
    }

    pub(crate) fn try_clone(&self) -> Result<Self> {
        self.with_each_plane(BitGrid::try_clone)
    }

    /// Returns a copy of `area`. Any part of it that lies outside this board is dead.
    pub(crate) fn crop(&self, area: Rect) -> Result<Self> {
        self.with_each_plane(|plane| {
            let mut part = BitGrid::new(area.size()?)?;
            part.paste(plane, -area.x, -area.y);
            Ok(part)
        })
    }
}

/// Boards are equal if their cells are. Barrier and age planes that are empty make no difference.
impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.alive == other.alive
            && (self.barriers == other.barriers || !(self.has_barriers() || other.has_barriers()))
            && self.used_ages() == other.used_ages()
    }
}

impl Eq for Board {}
