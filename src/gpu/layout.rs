//! Where a board's rows lie in a texture; `shaders/shared/board.wgsl` is the other side of this.

use super::shader::Shader;
use crate::board::Size;
use crate::rule::{Requirements, States};
use crate::{Error, Result, Rule};
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub size: Size,
    /// The live cells, and then the barriers or the bits of the ages.
    pub planes: u32,
    pub has_barriers: bool,
    pub states: States,
    /// Texels in a row.
    pub stride: u32,
    /// Log2 of the rows in one of the strips that a tall board is folded into.
    fold_shift: u32,
}

impl Layout {
    pub const TEXEL_CELLS: u32 = 128;

    pub fn new(size: Size, rule: Rule, max_texture_side: u32) -> Result<Self> {
        let (Requirements { states, has_barriers, .. }, planes) = (rule.requirements(), rule.requirements().planes());
        let stride = size.width.div_ceil(Self::TEXEL_CELLS);
        if stride > max_texture_side {
            let widest = u64::from(max_texture_side) * u64::from(Self::TEXEL_CELLS);
            return Err(Error::machine(format!(
                "a {size} board is too wide for this adapter, on which the width can be at most {widest}"
            )));
        }
        let largest = max_texture_side.ilog2();
        // Lower strips leave less of the last one empty.
        let folds = (largest.saturating_sub(4)..=largest).rev().map(|fold_shift| Self {
            size,
            planes,
            has_barriers,
            states,
            stride,
            fold_shift,
        });
        let fitting: Vec<Self> = folds.filter(|layout| layout.extent()[0] <= max_texture_side.into()).collect();
        let needed = u128::from(stride) * u128::from(size.height) * u128::from(planes) * 16;
        let snug = fitting.iter().find(|layout| layout.bytes() <= needed + needed / 8);
        snug.or(fitting.last()).copied().ok_or_else(|| {
            let texels = format!("{max_texture_side} x {max_texture_side} texels of 128 cells");
            Error::machine(format!(
                "a {size} board is too large for this adapter, whose textures hold at most {texels}"
            ))
        })
    }

    /// Whether a texel's cells are [interleaved](crate::board::interleave). A flood runs along rows by carrying,
    /// which needs them in order.
    pub fn is_interleaved(self) -> bool {
        !self.has_barriers
    }

    fn rows(self) -> u64 {
        u64::from(self.size.height) * u64::from(self.planes)
    }

    /// The texture's width and height in texels.
    pub fn extent(self) -> [u64; 2] {
        let strip_rows = 1 << self.fold_shift;
        [self.rows().div_ceil(strip_rows) * u64::from(self.stride), self.rows().min(strip_rows)]
    }

    /// The size of one texture.
    pub fn bytes(self) -> u128 {
        self.extent().map(u128::from).iter().product::<u128>() * 16
    }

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

    /// Invocations in a pass where each takes `texels` by `rows` of the board.
    pub fn invocations(self, texels: u32, rows: u32) -> u32 {
        self.stride.div_ceil(texels) * self.size.height.div_ceil(rows)
    }

    /// The start of a compute shader for this board.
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
