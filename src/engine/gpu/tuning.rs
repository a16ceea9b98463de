//! Defines `Tuning`, which is the design of a Life kernel together with its constants. `guess.rs`
//! chooses one for an adapter and a board, and `calibration.rs` may improve on it by measuring.
//!
//! A pass cuts the board into *segments*, each computed by one invocation or by one *lane group*, a
//! set of invocations that exchange cells. A *full* pass covers the board, and a *listed* pass
//! covers only the active tiles.
//!
//! # Fused kernels
//!
//! A pass of one generation does little arithmetic for each texel that it loads and stores, so
//! memory limits its speed. A *fused* pass computes several generations, its *depth*, between the
//! load and the store, and keeps the generations in between in registers. Segments cannot exchange
//! cells during a pass. So each loads a *margin* of `depth` rows above and below, and a *halo* of
//! cells at its sides. The part that is right shrinks by a cell on every side with each generation:
//!
//! ```text
//!                margin |<-- segment -->| margin
//! loaded          # # #  # # # # # # # #  # # #
//! generation 1    . # #  # # # # # # # #  # # .
//! generation 2    . . #  # # # # # # # #  # . .
//! generation 3    . . .  # # # # # # # #  . . .    stored
//! ```
//!
//! Work on the margins is wasted, so segments should be long. But there must also be enough
//! invocations to fill the GPU, and each must fit in its registers. The designs settle this in
//! different ways:
//!
//! - The *streaming* kernel sends one invocation down hundreds of rows, and needs registers for
//!   each generation. It wastes least, but only a huge board has enough such segments.
//! - The *register-tile* kernel spreads a segment over a lane group, and needs registers for each
//!   row instead. It fills the GPU on a smaller board, or with few active tiles.
//! - The *short* kernel does not fuse. It computes one generation of a few rows.

use super::WORKGROUP;
use strum::{Display, EnumIter, EnumString};

/// The number of cells from which a board repays kernels that are slow to compile.
pub(super) const LARGE_BOARD: u64 = 1 << 23;
/// The usual height of a tile that can sleep, and the least under a 3 x 3 rule. A tile is one texel
/// wide.
pub(super) const TILE_ROWS: u32 = 32;

/// The ways to compute a pass. The shader of each design explains it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Design {
    /// An invocation goes down a long segment, and computes a halo word of its own.
    Streaming,
    /// An invocation goes down a long segment, and gets the cells at its sides from the
    /// neighbouring lanes of its subgroup.
    SubgroupStreaming,
    /// An invocation computes one generation of a few rows.
    Short,
    /// A lane group keeps a segment in registers, and exchanges rows by subgroup operations.
    SubgroupTile,
    /// A lane group keeps a segment in registers, and exchanges rows through workgroup memory.
    WorkgroupTile,
}

impl Design {
    pub fn is_register_tile(self) -> bool {
        matches!(self, Self::SubgroupTile | Self::WorkgroupTile)
    }
}

/// A kernel design, with the constants that its shader is assembled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tuning {
    pub design: Design,
    /// The number of generations in a pass.
    pub depth: u32,
    /// The number of texels across that one invocation takes.
    pub span: u32,
    /// The number of rows that one invocation takes.
    pub rows: u32,
    /// The number of invocations in a lane group. This is 1 for the designs that have no lane
    /// groups.
    pub lanes: u32,
    /// The number of invocations in a workgroup.
    pub workgroup: u32,
    /// The number of pairs of rows in each iteration of a streaming kernel's loop. This is 1 for
    /// the other designs.
    pub pairs: u32,
}

impl std::fmt::Display for Tuning {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            design,
            depth,
            span,
            rows,
            lanes,
            workgroup,
            ..
        } = self;
        write!(
            f,
            "{design}, fuse {depth}, {span} x {rows} texels, groups of {workgroup}"
        )?;
        if *lanes > 1 {
            write!(f, ", {lanes} lanes")?;
        }
        Ok(())
    }
}

impl Tuning {
    /// The simplest tuning, which the others are written as changes to.
    pub const PLAIN: Self = Self {
        design: Design::Streaming,
        depth: 1,
        span: 1,
        rows: TILE_ROWS,
        lanes: 1,
        workgroup: WORKGROUP,
        pairs: 1,
    };

    /// Returns the number of rows that a segment of a full pass has results for, without its
    /// margins.
    pub fn segment_rows(self) -> u32 {
        if self.design.is_register_tile() {
            self.lanes * self.rows - 2 * self.depth
        } else {
            self.rows
        }
    }

    /// Returns about how many texels' worth of work an invocation does under Conway's rule.
    pub fn cost(self) -> u32 {
        self.span * self.rows * self.depth.div_ceil(3)
    }
}
