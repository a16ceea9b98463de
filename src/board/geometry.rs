//! Defines the geometry that the whole crate shares: the size of a finite board, the kinds of edge
//! that it can have, and rectangles of cells. Columns grow to the right and rows downwards.

use crate::error::refuse;
use crate::named::impl_names;
use crate::{Error, Result};
use strum::{Display, IntoStaticStr, VariantArray};

/// The kind of boundary that a board has, which decides what lies beyond it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Edges {
    /// Each edge joins the opposite one, so the board is a torus.
    Wrap,
    /// The cells beyond the edges are always dead.
    Dead,
    /// There are no edges: the cells lie on the infinite plane.
    Unbounded,
}
impl_names!(Edges, "edges");

/// The width and height of a finite board, each from 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{width} x {height}")]
pub struct Size {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Size {
    /// The longest side that a board can have.
    pub const MAX_SIDE: u32 = 1 << 30;

    /// Creates a size. Fails if a side is 0 or over [`Size::MAX_SIDE`].
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Self::checked(width.into(), height.into())
    }

    pub(crate) fn checked(width: i128, height: i128) -> Result<Self> {
        if width < 1 || height < 1 {
            refuse!("a {width} x {height} board has no cells; each side must be at least 1");
        }
        if width.max(height) > Self::MAX_SIDE.into() {
            refuse!(
                "a {width} x {height} board is too large; a side can be at most {}",
                Self::MAX_SIDE
            );
        }
        Ok(Self {
            width: width as u32,
            height: height as u32,
        })
    }

    pub(crate) const fn square(side: u32) -> Self {
        Self {
            width: side,
            height: side,
        }
    }

    /// Returns the size of this height that has the 16:9 shape of most screens.
    pub(crate) const fn wide(height: u32) -> Self {
        Self {
            width: height * 16 / 9,
            height,
        }
    }

    /// Returns the number of columns.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Returns the number of rows.
    pub fn height(self) -> u32 {
        self.height
    }

    /// Returns the number of cells.
    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub(crate) fn transposed(self) -> Self {
        Self {
            width: self.height,
            height: self.width,
        }
    }

    /// Returns the bytes that a grid of this size takes at one bit a cell, with rows padded to
    /// whole words.
    pub(crate) fn packed_bytes(self) -> u128 {
        u128::from(self.width.div_ceil(64)) * 8 * u128::from(self.height)
    }

    pub(crate) fn rect(self) -> Rect {
        self.at(0, 0)
    }

    pub(crate) fn at(self, x: i128, y: i128) -> Rect {
        Rect {
            x,
            y,
            width: self.width.into(),
            height: self.height.into(),
        }
    }

    /// Returns the rectangle in which Golly puts a grid of this size, centred on the origin.
    pub(crate) fn centred(self) -> Rect {
        self.at(-i128::from(self.width / 2), -i128::from(self.height / 2))
    }
}

impl std::str::FromStr for Size {
    type Err = Error;

    /// Reads `N` or `WxH`.
    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Self::checked(width, height),
            _ => refuse!("{text:?} is not a size; write N or WxH, such as 1024 or 1920x1080"),
        }
    }
}

/// A rectangle of cells, which is never empty. Its coordinates are wide enough for the unbounded
/// plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub x: i128,
    pub y: i128,
    pub width: i128,
    pub height: i128,
}

impl Rect {
    pub fn cell(x: i128, y: i128) -> Self {
        Self::square(x, y, 1)
    }

    pub fn square(x: i128, y: i128, side: i128) -> Self {
        Self {
            x,
            y,
            width: side,
            height: side,
        }
    }

    /// Returns the first column beyond the rectangle.
    pub fn right(self) -> i128 {
        self.x + self.width
    }

    /// Returns the first row below the rectangle.
    pub fn bottom(self) -> i128 {
        self.y + self.height
    }

    pub fn size(self) -> Result<Size> {
        Size::checked(self.width, self.height)
    }

    pub fn shifted(self, dx: i128, dy: i128) -> Self {
        Self {
            x: self.x + dx,
            y: self.y + dy,
            ..self
        }
    }

    pub fn transposed(self) -> Self {
        Self {
            x: self.y,
            y: self.x,
            width: self.height,
            height: self.width,
        }
    }

    pub fn grown(self, margin: i128) -> Self {
        Self {
            x: self.x - margin,
            y: self.y - margin,
            width: self.width + 2 * margin,
            height: self.height + 2 * margin,
        }
    }

    /// Returns the bounding box of both rectangles.
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self {
            x,
            y,
            width: self.right().max(other.right()) - x,
            height: self.bottom().max(other.bottom()) - y,
        }
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (width, height) = (
            self.right().min(other.right()) - x,
            self.bottom().min(other.bottom()) - y,
        );
        (width > 0 && height > 0).then_some(Self {
            x,
            y,
            width,
            height,
        })
    }

    pub fn contains(self, other: Self) -> bool {
        self.intersection(other) == Some(other)
    }

    /// Returns the bounding box of the set bits of `rows`, if there are any. Each word is one row,
    /// and bit 0 of the first is the cell at `x`, `y`.
    pub fn around_bits(x: i128, y: i128, rows: &[u64]) -> Option<Self> {
        let top = rows.iter().position(|&row| row != 0)?;
        let bottom = rows.iter().rposition(|&row| row != 0)?;
        let columns = rows.iter().fold(0, |all, row| all | row);
        let left = columns.trailing_zeros();
        let (width, height) = (
            i128::from(columns.ilog2() + 1 - left),
            (bottom + 1 - top) as i128,
        );
        Some(Self {
            x: x + i128::from(left),
            y: y + top as i128,
            width,
            height,
        })
    }
}
