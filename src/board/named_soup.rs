//! Makes the soups that Catagolue and apgsearch name by a text, such as `k_test0`.
//!
//! The SHA-256 digest of the name is a *block* of 16 x 16 cells. Row `y` is the big-endian number in
//! bytes `2y` and `2y + 1`, with its lowest bit at the left. The block is the soup if there is no
//! symmetry. Otherwise it is the bottom left quarter, and its images are laid around it:
//!
//! ```text
//!   +-------------------+-------------------+
//!   | flipped down      | turned half round |
//!   +-------------------+-------------------+
//!   | the block         | flipped across    |
//!   +-------------------+-------------------+
//! ```
//!
//! If the symmetry has a middle row or column, the quarters overlap there, and a cell is alive if it
//! is alive in either.

use super::bits::{BitGrid, set_bits};
use super::{Board, Size, Symmetry};
use crate::Result;
use sha2::{Digest, Sha256};

const SIDE: usize = 16;

/// The rows of a block from the top down. Bit 0 is a row's leftmost cell.
type Block = [u16; SIDE];

/// Returns the block reflected in its rising diagonal.
fn reflected(block: Block) -> Block {
    let last = SIDE - 1;
    std::array::from_fn(|y| {
        (0..SIDE)
            .map(|x| (block[last - x] >> (last - y) & 1) << x)
            .sum()
    })
}

/// Returns the top left triangle of `block`, together with its reflection in the rising diagonal.
fn folded(block: Block) -> Block {
    let image = reflected(block);
    std::array::from_fn(|y| block[y] & (u16::MAX >> y) | image[y] & !(u16::MAX >> y))
}

/// Returns the block for the bottom left and the top right, and the block for the other quarters.
fn blocks(name: &str, digest: [u8; 32], symmetry: Symmetry) -> [Block; 2] {
    let block: Block =
        std::array::from_fn(|y| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]));
    match symmetry {
        // The versions of apgsearch whose roots start with `l_` did not reflect these soups.
        Symmetry::C2_2 if !name.starts_with("l_") => [reflected(block); 2],
        Symmetry::C4_1 | Symmetry::C4_4 => [block, reflected(block)],
        Symmetry::D4X1 | Symmetry::D4X4 => [folded(block), folded(reflected(block))],
        Symmetry::D2X | Symmetry::D8_1 | Symmetry::D8_4 => [folded(block); 2],
        _ => [block; 2],
    }
}

/// Returns the name of a soup's pattern, which must stay on one line.
pub(crate) fn title(name: &str, symmetry: Symmetry) -> String {
    format!("{} ({symmetry})", name.replace(char::is_control, " "))
}

/// Returns the cells of the soup with this name and symmetry, on a board of at most 32 x 32 cells.
pub(crate) fn generate(name: &str, symmetry: Symmetry) -> Result<Board> {
    from_digest(name, Sha256::digest(name).into(), symmetry)
}

/// Returns the soup that `name` would have if this were its digest. The soup of a digest is the union
/// of the soups of its single bits.
pub(crate) fn from_digest(name: &str, digest: [u8; 32], symmetry: Symmetry) -> Result<Board> {
    let [block, other] = blocks(name, digest, symmetry);
    let [width, height] = symmetry
        .has_middle_lines()
        .map(|has_middle| match has_middle {
            Some(has_middle) => 2 * SIDE as u32 - u32::from(has_middle),
            None => SIDE as u32,
        });
    let mut grid = BitGrid::new(Size::new(width, height)?)?;
    let is_half_turn = matches!(symmetry, Symmetry::C2_1 | Symmetry::C2_2 | Symmetry::C2_4);
    for (is_right, is_top) in [(false, false), (false, true), (true, false), (true, true)] {
        let is_other = is_right != is_top;
        let has_room = (!is_right || width > SIDE as u32) && (!is_top || height > SIDE as u32);
        if !has_room || is_other && is_half_turn {
            continue;
        }
        let rows = if is_other { other } else { block };
        for (row, y) in rows.into_iter().zip(height - SIDE as u32..) {
            for x in set_bits(row.into()) {
                let x = if is_right { width - 1 - x } else { x };
                grid.set(x, if is_top { height - 1 - y } else { y }, true);
            }
        }
    }
    Ok(Board::from_planes(grid, None))
}
