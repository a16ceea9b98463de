//! Defines the inputs of the CPU Life kernel. A *pass* advances the board by several generations,
//! from the front buffer to the back buffer. Its work is cut into *strips*, which are independent
//! of each other.

use super::columns::Columns;
use super::geometry::{Geometry, Row};
use super::tiles::DirtyTiles;

/// A vertical run of active tiles in one column, with the memory that receives its results.
pub(super) struct Strip<'a> {
    pub column: usize,
    /// The board row at which the strip starts.
    pub top: usize,
    /// The strip's rows of live cells in the back buffer.
    pub target: &'a mut [Row],
    /// The strip's rows in each age plane of the back buffer.
    pub ages: Vec<&'a mut [Row]>,
    /// The strip's rows in the lookback (the cells of two generations ago), if it is to be updated.
    /// They receive the live cells that `target` held before the pass.
    pub earlier: Option<&'a mut [Row]>,
    /// The dirty tiles that the pass finds, with a bit for each tile of the strip.
    pub dirty: DirtyTiles<u64>,
}

/// The inputs that all the strips of a pass share.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a, C> {
    pub geometry: &'a Geometry,
    /// The front buffer: the plane of live cells, and then a plane for each bit of the ages.
    pub planes: &'a [Columns],
    pub last_age: u8,
    /// The number of generations in the pass, which is odd.
    pub depth: usize,
    pub stepper: C,
    /// Whether to search for dirty tiles. A pass of depth 1 does so in any case.
    pub finds_dirty_tiles: bool,
}
