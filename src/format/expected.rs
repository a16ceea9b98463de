//! Reads a file that says what a board should have become, so that the command line and the window
//! can compare a result with it.

use crate::error::refuse;
use crate::format::options::ReadOptions;
use crate::format::placement::Reading;
use crate::{Cells, Edges, Pattern, Result, Rule, Size, world};
use std::borrow::Cow;
use std::path::Path;

/// The cells that a run is expected to end with.
pub(crate) struct Expected {
    cells: Cells,
    /// Whether the file says where on the plane its cells lie.
    is_positioned: bool,
    /// The generation that the file states, or 0 if it states none.
    pub generation: u128,
}

impl Expected {
    /// Reads `path` by calling `read`, under the rule and the edges of the board to be checked. The
    /// file gets that board's size unless it states its own, and a different size is refused.
    pub fn read(
        path: &Path,
        (rule, edges, size): (Rule, Edges, Option<Size>),
        read: impl FnOnce(ReadOptions) -> Result<Reading>,
    ) -> Result<Self> {
        let Reading {
            world,
            is_positioned,
            ..
        } = read(ReadOptions {
            rule: Some(rule),
            edges: Some(edges),
            default_size: size,
            ..Default::default()
        })?;
        if world.cells.size() != size {
            let [held, wanted] = [world.cells.size(), size].map(world::describe);
            refuse!(
                "{}: it holds {held}, and the result is {wanted}",
                path.display()
            );
        }
        Ok(Self {
            cells: world.cells,
            is_positioned,
            generation: world.generation,
        })
    }

    /// Returns the expected cells, ready to be compared with `result`. If the file does not say
    /// where on the plane they lie, their bounding box is moved to the top-left corner of
    /// `result`'s.
    pub fn placed_on(&self, result: &Cells) -> Result<Cow<'_, Cells>> {
        if self.is_positioned || result.board().is_some() {
            return Ok(Cow::Borrowed(&self.cells));
        }
        let (board, place) = (self.cells.crop(self.cells.extent())?, result.extent());
        Ok(Cow::Owned(Cells::Unbounded(Pattern::from_board(
            &board, place.x, place.y,
        )?)))
    }
}
