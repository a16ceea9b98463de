//! A file that says what a board should have become.

use crate::error::refuse;
use crate::format::options::ReadOptions;
use crate::format::placement::Reading;
use crate::{Cells, Edges, Pattern, Result, Rule, Size, world};
use std::borrow::Cow;
use std::path::Path;

pub(crate) struct Expected {
    cells: Cells,
    is_positioned: bool,
    /// As the file gives it, or 0.
    pub generation: u128,
}

impl Expected {
    /// Reads `path` with `read`, on the grid of the board that it is for unless it has its own.
    pub fn read(
        path: &Path,
        (rule, edges, size): (Rule, Edges, Option<Size>),
        read: impl FnOnce(ReadOptions) -> Result<Reading>,
    ) -> Result<Self> {
        let Reading { world, is_positioned, .. } =
            read(ReadOptions { rule: Some(rule), edges: Some(edges), default_size: size, ..Default::default() })?;
        if world.cells.size() != size {
            let [held, wanted] = [world.cells.size(), size].map(world::describe);
            refuse!("{}: it holds {held}, and the result is {wanted}", path.display());
        }
        Ok(Self { cells: world.cells, is_positioned, generation: world.generation })
    }

    /// If the file does not say where on the plane it lies, its box goes on `result`'s.
    pub fn placed_on(&self, result: &Cells) -> Result<Cow<'_, Cells>> {
        if self.is_positioned || result.board().is_some() {
            return Ok(Cow::Borrowed(&self.cells));
        }
        let (board, place) = (self.cells.crop(self.cells.extent())?, result.extent());
        Ok(Cow::Owned(Cells::Unbounded(Pattern::from_board(&board, place.x, place.y)?)))
    }
}
