//! Holds what is shared by the writers that list only the cells that are not dead, such as those of
//! RLE and Life 1.06. It presents a finite board and an unbounded pattern alike in the plane's
//! coordinates, in which a finite board is centred on the origin, as in Golly.

use crate::board::bits::set_bits;
use crate::board::{Edges, Rect, Size};
use crate::error::refuse;
use crate::{Cells, Result, World};
use std::io;

/// Returns the rule as Golly writes it, with the grid suffix if the board is finite.
pub(in crate::format) fn rule_with_grid(world: &World) -> String {
    format!("{}{}", world.rule, grid_suffix(world))
}

/// Returns Golly's suffix for a finite board, such as `:T100,50` for a torus or `:P100,50` for dead
/// edges. On the unbounded plane, the suffix is empty.
pub(in crate::format) fn grid_suffix(world: &World) -> String {
    let letter = if world.edges == Edges::Wrap { 'T' } else { 'P' };
    world.cells.size().map_or(String::new(), |size| {
        format!(":{letter}{},{}", size.width, size.height)
    })
}

/// Returns the extent of the cells in the plane's coordinates.
pub(in crate::format) fn place_on_plane(cells: &Cells) -> Rect {
    cells.size().map_or_else(|| cells.extent(), Size::centred)
}

/// Calls `visit(x, y, word)` for each non-zero word of 64 live-cell bits, in reading order. Bit 0
/// is the cell at `x`, `y` in the plane's coordinates.
pub(in crate::format) fn for_each_word(
    cells: &Cells,
    mut visit: impl FnMut(i128, i128, u64) -> io::Result<()>,
) -> io::Result<()> {
    let board = match cells {
        Cells::Finite(board) => board,
        Cells::Unbounded(pattern) => return pattern.for_each_word(&mut visit),
    };
    let place = board.size().centred();
    for y in 0..board.size().height {
        for (index, &word) in board
            .alive()
            .row(y)
            .iter()
            .enumerate()
            .filter(|&(_, &word)| word != 0)
        {
            visit(place.x + index as i128 * 64, place.y + i128::from(y), word)?;
        }
    }
    Ok(())
}

/// Calls `visit(x, y, state)` for each cell that is not dead, in reading order and in the plane's
/// coordinates.
pub(in crate::format) fn for_each_state(
    cells: &Cells,
    mut visit: impl FnMut(i128, i128, u8) -> io::Result<()>,
) -> io::Result<()> {
    let board = match cells {
        Cells::Finite(board) => board,
        Cells::Unbounded(pattern) => return pattern.for_each_state(visit),
    };
    let place = board.size().centred();
    for y in 0..board.size().height {
        for index in 0..board.alive().stride() {
            let occupied = board
                .planes()
                .fold(0, |word, plane| word | plane.row(y)[index]);
            for x in set_bits(occupied).map(|bit| index as u32 * 64 + bit) {
                visit(
                    place.x + i128::from(x),
                    place.y + i128::from(y),
                    board.state_number(x, y),
                )?;
            }
        }
    }
    Ok(())
}

/// Refuses to list an unbounded pattern of over 2^34 cells. A small quadtree can stand for more
/// cells than any disk holds.
pub(in crate::format) fn check_listable(cells: &Cells) -> Result<()> {
    if cells.board().is_none() && cells.population()? > 1 << 34 {
        refuse!(
            "the pattern has {} cells, too many to list (the limit is 2^34); save it as macrocell",
            cells.population()?
        );
    }
    Ok(())
}
