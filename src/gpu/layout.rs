//! Decides where a board's cells lie in a texture. `Textures` uses the layout to upload and
//! download cells, and `shaders/shared/board.wgsl` does the same arithmetic on the device.
//!
//! # Texels
//!
//! A texel is four 32-bit words, and holds 128 cells of one row, one to a bit. Under a stepping
//! rule the cells are *interleaved*: bit i of word k is cell 4i + k.
//!
//! ```text
//! cell   0 1 2 3   4 5 6 7   8 9 10 11   ...   124 125 126 127
//! word   0 1 2 3   0 1 2 3   0 1  2  3   ...     0   1   2   3
//! bit    0 0 0 0   1 1 1 1   2 2  2  2   ...    31  31  31  31
//! ```
//!
//! A cell's neighbour in the row is then usually the same bit of another word, so a kernel needs
//! only two shifted words for a texel, where plain order would need eight. A flood fills runs of
//! cells with the carry of an addition, so its texels are in plain order: word k holds the cells
//! from 32k to 32k + 31.
//!
//! # Planes and folding
//!
//! A *plane* has one bit for each cell. The live cells come first. The barriers, or each bit of the
//! dying cells' ages, follow as further rows. That can make far more rows than a texture may have,
//! while a row takes few texels. So the rows are *folded*: they are cut into *strips* of R rows,
//! where R is a power of two, and the strips stand side by side.
//!
//! ```text
//!  the board's rows                            the texture
//! +----------------+       +----------------+----------------+----------------+
//! | live cells     |       | row 0          | row R          | row 2R         |
//! |                |  -->  | ...            | ...            | ...            |
//! |                |       |                |                +----------------+
//! +----------------+       | row R - 1      | row 2R - 1     | unused         |
//! | barriers, or   |       +----------------+----------------+----------------+
//! | an age bit     |       |<--- stride --->|
//! |                |
//! +----------------+
//! ```
//!
//! Finding a row thus takes a shift and a mask. A plane need not start where a strip does.

use super::shader::Shader;
use crate::board::Size;
use crate::rule::{Requirements, States};
use crate::{Error, Result, Rule};
use std::ops::Range;

/// The arrangement of one board in a texture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub size: Size,
    /// The number of planes: one for the live cells, and then one for the barriers or one for each
    /// bit of the ages.
    pub planes: u32,
    pub has_barriers: bool,
    pub states: States,
    /// The number of texels in one row of the board.
    pub stride: u32,
    /// The base-2 logarithm of the number of rows in a strip.
    fold_shift: u32,
}

impl Layout {
    /// The number of cells in a texel.
    pub const TEXEL_CELLS: u32 = 128;

    /// Returns the layout with the tallest strips that add at most an eighth to the memory needed,
    /// or else with the shortest strips that fit. Fails if the board fits no texture.
    pub fn new(size: Size, rule: Rule, max_texture_side: u32) -> Result<Self> {
        let Requirements {
            states,
            has_barriers,
            ..
        } = rule.requirements();
        let planes = rule.requirements().planes();
        let stride = size.width.div_ceil(Self::TEXEL_CELLS);
        if stride > max_texture_side {
            let widest = u64::from(max_texture_side) * u64::from(Self::TEXEL_CELLS);
            return Err(Error::machine(format!(
                "a {size} board is too wide for this adapter, on which the width can be at most {widest}"
            )));
        }
        let largest = max_texture_side.ilog2();
        // Shorter strips leave less of the last strip empty, but make the texture wider.
        let folds = (largest.saturating_sub(4)..=largest)
            .rev()
            .map(|fold_shift| Self {
                size,
                planes,
                has_barriers,
                states,
                stride,
                fold_shift,
            });
        let fitting: Vec<Self> = folds
            .filter(|layout| layout.extent()[0] <= max_texture_side.into())
            .collect();
        let needed = u128::from(stride) * u128::from(size.height) * u128::from(planes) * 16;
        let compact = fitting
            .iter()
            .find(|layout| layout.bytes() <= needed + needed / 8);
        compact.or(fitting.last()).copied().ok_or_else(|| {
            let texels = format!("{max_texture_side} x {max_texture_side} texels of 128 cells");
            Error::machine(format!(
                "a {size} board is too large for this adapter, whose textures hold at most {texels}"
            ))
        })
    }

    /// Returns whether a texel's cells are [interleaved](crate::board::interleave). A flood spreads
    /// along rows by the carry of an addition, which needs the cells in plain order.
    pub fn is_interleaved(self) -> bool {
        !self.has_barriers
    }

    /// Returns the number of rows in all planes together.
    fn rows(self) -> u64 {
        u64::from(self.size.height) * u64::from(self.planes)
    }

    /// Returns the texture's width and height in texels.
    pub fn extent(self) -> [u64; 2] {
        let strip_rows = 1 << self.fold_shift;
        [
            self.rows().div_ceil(strip_rows) * u64::from(self.stride),
            self.rows().min(strip_rows),
        ]
    }

    /// Returns the size of one texture in bytes.
    pub fn bytes(self) -> u128 {
        self.extent().map(u128::from).iter().product::<u128>() * 16
    }

    /// Returns the texture coordinates of a texel. `column` is in texels, and `row` counts through
    /// all planes.
    pub fn place(self, column: u32, row: u32) -> wgpu::Origin3d {
        wgpu::Origin3d {
            x: column + (row >> self.fold_shift) * self.stride,
            y: row & ((1 << self.fold_shift) - 1),
            z: 0,
        }
    }

    /// Splits rows into runs of at most `limit` that each lie within one strip.
    pub fn runs(self, rows: Range<u32>, limit: u32) -> impl Iterator<Item = Range<u32>> {
        let run_from = move |start: u32| {
            let strip_end = ((start >> self.fold_shift) + 1) << self.fold_shift;
            (start < rows.end).then(|| start..rows.end.min(strip_end).min(start + limit))
        };
        std::iter::successors(run_from(rows.start), move |run| run_from(run.end))
    }

    /// Returns the number of invocations that cover the board if each takes a part that is `texels`
    /// wide and `rows` high.
    pub fn invocations(self, texels: u32, rows: u32) -> u32 {
        self.stride.div_ceil(texels) * self.size.height.div_ceil(rows)
    }

    /// Starts a compute shader with the constants that `shaders/shared/board.wgsl` needs.
    pub fn shader(self, workgroup: u32) -> Shader {
        Shader::new(workgroup)
            .constant("WIDTH", self.size.width)
            .constant("HEIGHT", self.size.height)
            .constant("STRIDE", self.stride)
            .constant("FOLD_SHIFT", self.fold_shift)
            .flag("IS_FOLDED", self.rows() > 1 << self.fold_shift)
            .flag("IS_INTERLEAVED", self.is_interleaved())
            .flag("HAS_BARRIERS", self.has_barriers)
            .constant("AGE_PLANES", self.states.age_planes() as u32)
            .constant("LAST_AGE", self.states.last_age.into())
    }
}
