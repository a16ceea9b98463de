//! Finite boards: packed cells, their geometry, generated fills and differences.

pub(crate) mod bits;
mod difference;
pub(crate) mod downsample;
pub(crate) mod fill;
mod geometry;
pub(crate) mod hash;
mod maze;

pub use difference::Difference;
pub use fill::Fill;
pub(crate) use geometry::Rect;
pub use geometry::{Edges, Size};

use crate::Result;
use bits::BitGrid;

/// The state of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cell {
    /// Written `.`.
    Dead,
    /// Written `*`.
    Alive,
    /// Written `X`. Only barrier death has these.
    Barrier,
}

/// A finite board at one bit a cell, or two once it has barriers.
#[derive(Clone, Debug)]
pub struct Board {
    pub(crate) alive: BitGrid,
    /// Never set where `alive` is.
    pub(crate) barriers: Option<BitGrid>,
}

impl Board {
    /// A board of dead cells. Fails if memory is short.
    pub fn new(size: Size) -> Result<Self> {
        Ok(Self { alive: BitGrid::new(size)?, barriers: None })
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.alive.size()
    }

    /// The cell in column `x` and row `y`, counted from 0 at the top left.
    ///
    /// # Panics
    /// If the cell is outside the board.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> Cell {
        self.assert_inside(x, y);
        if self.alive.get(x, y) {
            Cell::Alive
        } else if self.barriers.as_ref().is_some_and(|barriers| barriers.get(x, y)) {
            Cell::Barrier
        } else {
            Cell::Dead
        }
    }

    /// Changes one cell. Fails if this is the first barrier and memory is short.
    ///
    /// # Panics
    /// If the cell is outside the board.
    pub fn set(&mut self, x: u32, y: u32, cell: Cell) -> Result<()> {
        self.assert_inside(x, y);
        if cell == Cell::Barrier || self.barriers.is_some() {
            self.barriers_mut()?.set(x, y, cell == Cell::Barrier);
        }
        self.alive.set(x, y, cell == Cell::Alive);
        Ok(())
    }

    #[inline]
    fn assert_inside(&self, x: u32, y: u32) {
        let size = self.size();
        assert!(x < size.width && y < size.height, "cell {x}, {y} is outside the {size} board");
    }

    /// How many cells are alive.
    pub fn population(&self) -> u64 {
        self.alive.count()
    }

    /// How many cells are barriers.
    pub fn barrier_count(&self) -> u64 {
        self.barriers.as_ref().map_or(0, BitGrid::count)
    }

    /// A hash of the cells alone, the same on every platform and in every release.
    pub fn hash(&self) -> u64 {
        let size = self.size();
        let barriers = self.barriers.as_ref().map_or(0, hash::of_grid);
        hash::combine([size.width.into(), size.height.into(), hash::of_grid(&self.alive), barriers])
    }

    pub(crate) fn has_barriers(&self) -> bool {
        self.barriers.as_ref().is_some_and(|barriers| !barriers.is_clear())
    }

    pub(crate) fn barriers_mut(&mut self) -> Result<&mut BitGrid> {
        let barriers = self.barriers.take().map_or_else(|| BitGrid::new(self.alive.size()), Ok)?;
        Ok(self.barriers.insert(barriers))
    }

    /// The live cells, then the barriers if there are any.
    pub(crate) fn planes(&self) -> impl Iterator<Item = &BitGrid> {
        std::iter::once(&self.alive).chain(&self.barriers)
    }

    pub(crate) fn bytes(&self) -> u128 {
        self.size().packed_bytes() * self.planes().count() as u128
    }

    pub(crate) fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            alive: self.alive.try_clone()?,
            barriers: self.barriers.as_ref().map(BitGrid::try_clone).transpose()?,
        })
    }

    /// A copy of `area`; what lies outside this board is dead.
    pub(crate) fn crop(&self, area: Rect) -> Result<Self> {
        let mut part = Self::new(area.size()?)?;
        part.paste(self, -area.x, -area.y)?;
        Ok(part)
    }

    /// Overwrites the cells under `source`, placed with its top-left at `x`, `y` and clipped.
    pub(crate) fn paste(&mut self, source: &Self, x: i128, y: i128) -> Result<()> {
        match (&source.barriers, &mut self.barriers) {
            (Some(barriers), _) => self.barriers_mut()?.paste(barriers, x, y),
            (None, Some(own)) => own.paste(&BitGrid::new(source.size())?, x, y),
            (None, None) => {}
        }
        self.alive.paste(&source.alive, x, y);
        Ok(())
    }

    /// A board of `size` whose cell at `x`, `y` is this board's cell at `from(x, y)`.
    pub(crate) fn remapped(&self, size: Size, from: impl Fn(u32, u32) -> (u32, u32)) -> Result<Self> {
        let mut board = Self::new(size)?;
        for y in 0..size.height {
            for x in 0..size.width {
                let (source_x, source_y) = from(x, y);
                board.set(x, y, self.get(source_x, source_y))?;
            }
        }
        Ok(board)
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.alive == other.alive && (self.barriers == other.barriers || !(self.has_barriers() || other.has_barriers()))
    }
}

impl Eq for Board {}
