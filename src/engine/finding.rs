//! Describes a disagreement between two engines, or between an engine and a file, with enough of
//! both boards to show it. The command line, the window and the HTML report all present it.

use crate::board::{DifferingCell, Rect};
use crate::{Board, Cells, Difference, Result};

/// The number of cells that an excerpt reaches each way from the first differing cell.
const REACH: i128 = 12;

/// A disagreement between two boards that should be the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Finding {
    /// The names of the two that disagree, in the order of the excerpts.
    pub between: [String; 2],
    /// The generation at which they differ, or `None` for the fixed point of barrier death.
    pub generation: Option<u128>,
    pub excerpts: Excerpts,
}

/// The parts of two boards that lie around the first cell in which they differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpts {
    /// The summary of how the whole boards differ.
    pub difference: Difference,
    /// The place of both excerpts on their boards.
    pub area: Rect,
    pub boards: [Board; 2],
}

impl Excerpts {
    /// Compares two sets of cells, and returns `None` if they are equal.
    pub fn between(first: &Cells, second: &Cells) -> Result<Option<Self>> {
        let Some(difference) = first.difference(second)? else {
            return Ok(None);
        };
        let area = area_around(difference, first.size().map(|size| size.rect()));
        let boards = [first.crop(area)?, second.crop(area)?];
        Ok(Some(Self {
            difference,
            area,
            boards,
        }))
    }

    /// Cuts the excerpts from two boards that hold the cells of `part`, and that differ as
    /// `difference` says.
    pub fn from_parts(
        [first, second]: [&Board; 2],
        part: Rect,
        difference: Difference,
    ) -> Result<Self> {
        let area = area_around(difference, Some(part));
        let local = area.shifted(-part.x, -part.y);
        let boards = [first.crop(local)?, second.crop(local)?];
        Ok(Self {
            difference,
            area,
            boards,
        })
    }

    /// Lists the differing cells that lie in the excerpts, in reading order.
    pub fn differing_cells(&self) -> impl Iterator<Item = DifferingCell> {
        self.boards[0].list_differences(&self.boards[1], self.area)
    }
}

/// Returns the area of the excerpts, which stays inside `bounds` if there are any.
fn area_around(difference: Difference, bounds: Option<Rect>) -> Rect {
    let around = Rect::cell(difference.x, difference.y).grown(REACH);
    bounds
        .and_then(|bounds| bounds.intersection(around))
        .unwrap_or(around)
}
