//! Defines the sixteen symmetries that Catagolue gives its soups, and makes a whole board symmetric.
//!
//! A board is made symmetric by *folds*. Each fold keeps one part of the board, and overwrites
//! another part with its image. Every cell is then a copy of one original cell, so the share of live
//! cells stays as it was.

use super::bits::{low_bits, word_at};
use super::orientation::Turn;
use super::{Board, Size};
use crate::Result;
use crate::error::refuse;
use crate::named::impl_names;
use strum::{Display, IntoStaticStr, VariantArray};

/// A symmetry of a soup, under Catagolue's name for it. `C` stands for rotations and `D` for
/// reflections, in the axes (`+`) or in the diagonals (`x`). The last digit is the number of cells
/// that touch the centre or, for `D2_+`, that touch the mirror line in each column.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray,
)]
#[non_exhaustive]
pub enum Symmetry {
    /// No symmetry.
    #[default]
    C1,
    /// A half turn about a cell.
    C2_1,
    /// A half turn about the middle of a cell's side.
    C2_2,
    /// A half turn about a cell's corner.
    C2_4,
    /// A quarter turn about a cell.
    C4_1,
    /// A quarter turn about a cell's corner.
    C4_4,
    /// A reflection in a row of cells.
    #[strum(serialize = "D2_+1")]
    D2Plus1,
    /// A reflection in the line between two rows.
    #[strum(serialize = "D2_+2")]
    D2Plus2,
    /// A reflection in the rising diagonal.
    #[strum(serialize = "D2_x")]
    D2X,
    /// Reflections in a row and in a column.
    #[strum(serialize = "D4_+1")]
    D4Plus1,
    /// Reflections in a row and in the line between two columns.
    #[strum(serialize = "D4_+2")]
    D4Plus2,
    /// Reflections in the lines between two rows and between two columns.
    #[strum(serialize = "D4_+4")]
    D4Plus4,
    /// Reflections in both diagonals through a cell.
    #[strum(serialize = "D4_x1")]
    D4X1,
    /// Reflections in both diagonals through a cell's corner.
    #[strum(serialize = "D4_x4")]
    D4X4,
    /// All the rotations and reflections about a cell.
    D8_1,
    /// All the rotations and reflections about a cell's corner.
    D8_4,
}
impl_names!(Symmetry, "symmetry");

/// One step in making a board symmetric.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fold {
    LeftOntoRight,
    TopOntoBottom,
    /// The top half is turned onto the bottom half.
    HalfTurn,
    /// The top left quarter is turned onto the top right quarter.
    QuarterTurn,
    /// The top left triangle is reflected onto the bottom right one.
    RisingDiagonal,
    /// The bottom left triangle is reflected onto the top right one.
    FallingDiagonal,
}

impl Symmetry {
    /// Returns the folds in an order in which none undoes the symmetry of those before it.
    fn folds(self) -> &'static [Fold] {
        use Fold::*;
        match self {
            Self::C1 => &[],
            Self::C2_1 | Self::C2_2 | Self::C2_4 => &[HalfTurn],
            Self::C4_1 | Self::C4_4 => &[QuarterTurn, HalfTurn],
            Self::D2Plus1 | Self::D2Plus2 => &[TopOntoBottom],
            Self::D2X => &[RisingDiagonal],
            Self::D4Plus1 | Self::D4Plus2 | Self::D4Plus4 => &[LeftOntoRight, TopOntoBottom],
            Self::D4X1 | Self::D4X4 => &[RisingDiagonal, FallingDiagonal],
            Self::D8_1 | Self::D8_4 => &[FallingDiagonal, LeftOntoRight, TopOntoBottom],
        }
    }

    /// Returns whether a symmetric board has a middle column, and whether it has a middle row. An
    /// answer is `None` if the symmetry allows either.
    pub(crate) fn has_middle_lines(self) -> [Option<bool>; 2] {
        match self {
            Self::C1 | Self::D2X => [None, None],
            Self::D2Plus1 => [None, Some(true)],
            Self::D2Plus2 => [None, Some(false)],
            Self::C2_1 | Self::C4_1 | Self::D4Plus1 | Self::D4X1 | Self::D8_1 => [Some(true); 2],
            Self::C2_2 | Self::D4Plus2 => [Some(false), Some(true)],
            Self::C2_4 | Self::C4_4 | Self::D4Plus4 | Self::D4X4 | Self::D8_4 => [Some(false); 2],
        }
    }

    /// Returns whether the symmetry turns rows into columns, so that it needs a square board.
    pub(crate) fn needs_square(self) -> bool {
        use Fold::*;
        let swaps = |fold: &Fold| matches!(fold, QuarterTurn | RisingDiagonal | FallingDiagonal);
        self.folds().iter().any(swaps)
    }

    /// Returns the largest size within `size` whose sides are odd or even as this symmetry needs.
    /// Fails if there is none, or if the symmetry needs a square and `size` is not one.
    pub(crate) fn size_within(self, size: Size) -> Result<Size> {
        if self.needs_square() && size.width != size.height {
            refuse!("the symmetry {self} needs a square board, and {size} is not square");
        }
        let side = |side: u32, is_odd: Option<bool>| {
            side - u32::from(is_odd.is_some_and(|is_odd| is_odd != (side % 2 == 1)))
        };
        let [has_column, has_row] = self.has_middle_lines();
        Size::new(side(size.width, has_column), side(size.height, has_row))
            .or_else(|_| refuse!("a {size} board is too small for the symmetry {self}"))
    }

    /// Makes `board` symmetric about its centre. Its size must be one that
    /// [`size_within`](Self::size_within) gives.
    pub(crate) fn impose_on(self, board: &mut Board) -> Result<()> {
        let Size { width, height } = board.size();
        for &fold in self.folds() {
            let image = fold.image_of(board)?;
            for (plane, image) in board.planes_mut().zip(image.planes()) {
                plane.update_rows(|y, row| {
                    let first = fold.first_overwritten(y, width, height);
                    for (word, left) in row.iter_mut().zip((0..).step_by(64)) {
                        let kept = low_bits(i64::from(first) - left);
                        *word = *word & kept | word_at(image.row(y), left) & !kept;
                    }
                });
            }
        }
        Ok(())
    }
}

impl Fold {
    fn image_of(self, board: &Board) -> Result<Board> {
        match self {
            Self::LeftOntoRight => board.turned(Turn::FlipAcross),
            Self::TopOntoBottom => board.turned(Turn::FlipDown),
            Self::HalfTurn => board.turned(Turn::FlipAcross)?.turned(Turn::FlipDown),
            Self::QuarterTurn => board.turned(Turn::Clockwise),
            Self::RisingDiagonal => board.turned(Turn::Clockwise)?.turned(Turn::FlipDown),
            Self::FallingDiagonal => board.transposed(),
        }
    }

    /// Returns the column from which row `y` is overwritten, which is `width` if none of it is.
    fn first_overwritten(self, y: u32, width: u32, height: u32) -> u32 {
        let (is_in_top, is_in_bottom) = (y < height / 2, y >= height.div_ceil(2));
        match self {
            Self::TopOntoBottom | Self::HalfTurn if is_in_bottom => 0,
            Self::TopOntoBottom => width,
            Self::HalfTurn if is_in_top => width,
            Self::LeftOntoRight | Self::HalfTurn => width.div_ceil(2),
            Self::QuarterTurn if is_in_top => width / 2,
            Self::QuarterTurn => width,
            Self::RisingDiagonal => width - y,
            Self::FallingDiagonal => y + 1,
        }
    }
}
