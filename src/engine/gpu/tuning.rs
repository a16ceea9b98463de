//! Chooses the design and the constants of a Life kernel from the adapter and the board, without
//! measuring. `calibration.rs` may later improve on this guess.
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
use super::automaton::Automaton;
use super::caps::{FULL_LANE_GROUP, GateSet};
use crate::engine::Fuse;
use crate::rule::{LargerThanLifeRule, Shape, Stencil};

/// The number of cells from which a board repays kernels that are slow to compile.
pub(super) const LARGE_BOARD: u64 = 1 << 23;
/// The number of cells from which a board has enough long segments for the streaming kernel to fill
/// a large GPU.
const HUGE_BOARD: u64 = 1 << 30;
/// The usual height of a tile that can sleep, and the least under a 3 x 3 rule. A tile is one texel
/// wide.
const TILE_ROWS: u32 = 32;
/// The number of generations that the register-tile kernel fuses by default. Passes of an odd
/// depth, unlike those of an even depth, can alternate with single generations without a full pass.
const TILE_DEPTH: u32 = 15;

/// The ways to compute a pass. The shader of each design explains it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub const ALL: [Self; 5] =
        [Self::Streaming, Self::SubgroupStreaming, Self::Short, Self::SubgroupTile, Self::WorkgroupTile];

    pub fn name(self) -> &'static str {
        match self {
            Self::Streaming => "streaming",
            Self::SubgroupStreaming => "subgroup-streaming",
            Self::Short => "short",
            Self::SubgroupTile => "subgroup-tile",
            Self::WorkgroupTile => "workgroup-tile",
        }
    }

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
        let Self { design, depth, span, rows, lanes, workgroup, .. } = self;
        write!(f, "{}, fuse {depth}, {span} x {rows} texels, groups of {workgroup}", design.name())?;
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
        if self.design.is_register_tile() { self.lanes * self.rows - 2 * self.depth } else { self.rows }
    }

    /// Returns about how many texels' worth of work an invocation does under Conway's rule.
    pub fn cost(self) -> u32 {
        self.span * self.rows * self.depth.div_ceil(3)
    }
}

impl Automaton {
    /// Returns the guessed tuning for passes over the whole board.
    pub fn guess(self, fuse: Fuse) -> Tuning {
        if let Stencil::LargerThanLife(rule) = self.rule {
            return self.larger_than_life(rule);
        }
        let streaming = self.streaming(self.depth_of_streaming(fuse));
        let middle_sized = self.for_middle_sized_board(fuse, self.tile_design(FULL_LANE_GROUP));
        // The streaming kernel is chosen only if it can fuse the depth that was asked for, or under
        // `auto` enough generations to be worth it.
        let enough = if fuse == Fuse::Auto { middle_sized.depth.min(3) } else { middle_sized.depth };
        let is_huge = self.layout.size.area() >= HUGE_BOARD;
        if self.caps.is_software || is_huge && streaming.depth >= enough { streaming } else { middle_sized }
    }

    /// Returns the tuning of the short kernel if the depth is 1, and otherwise of the register-tile
    /// kernel with the design `tile`.
    pub fn for_middle_sized_board(self, fuse: Fuse, tile: Design) -> Tuning {
        match self.depth_of_tiles(fuse) {
            1 => self.short(),
            depth => self.register_tile(tile, depth),
        }
    }

    /// Returns the better design for a register tile of this many lanes.
    fn tile_design(self, lanes: u32) -> Design {
        let uses_subgroups = lanes <= self.caps.lanes && !self.caps.has_slow_shuffles;
        if uses_subgroups { Design::SubgroupTile } else { Design::WorkgroupTile }
    }

    /// Returns the number of generations that the register-tile kernel fuses under `fuse`.
    fn depth_of_tiles(self, fuse: Fuse) -> u32 {
        let depth = match fuse {
            Fuse::Off => 1,
            Fuse::Auto => TILE_DEPTH,
            Fuse::Depth(depth) => depth,
        };
        depth.min(self.max_depth())
    }

    /// Returns the number of generations that the streaming kernel fuses under `fuse`.
    pub fn depth_of_streaming(self, fuse: Fuse) -> u32 {
        let depth = match fuse {
            Fuse::Off => 1,
            Fuse::Depth(depth) => depth,
            Fuse::Auto if self.caps.is_software && self.layout.size.area() >= LARGE_BOARD => 15,
            Fuse::Auto if self.caps.is_software || self.caps.gates == GateSet::Lookup => 7,
            Fuse::Auto => 3,
        };
        depth.min(self.max_depth()).min(self.most_streaming_stages())
    }

    /// Returns the most generations that any design can fuse under this rule.
    pub fn max_depth(self) -> u32 {
        if self.keeps_ages() {
            // Ages advance only when a pass writes its results, so a pass can be only one
            // generation.
            1
        } else if self.runs_gates() {
            self.max_depth_for_gates()
        } else {
            Fuse::MAX_DEPTH
        }
    }

    /// Returns the most generations that can be fused under a map rule, whose circuit is long and
    /// keeps more of each row in registers.
    fn max_depth_for_gates(self) -> u32 {
        if self.caps.registers >= 256 { 3 } else { 1 }
    }

    /// Returns the most that the streaming kernel's span times its depth can be without spilling
    /// registers. `scripts/shader-stats` checks these figures.
    pub fn most_streaming_stages(self) -> u32 {
        match self.caps.registers {
            _ if self.runs_gates() => self.max_depth_for_gates(),
            _ if self.caps.is_software => Fuse::MAX_DEPTH,
            256.. => 7,
            128.. => 3,
            _ => 1,
        }
    }

    /// Returns the tuning of the streaming kernel at this depth.
    pub fn streaming(self, depth: u32) -> Tuning {
        let Self { caps, layout, .. } = self;
        // Hardware is short of registers, so it gets a span of 1. In software, loads are slow, and
        // so is carrying state round a loop, which favours a wider span.
        let span = match caps.is_software {
            true if self.runs_gates() => 1,
            true if layout.stride >= 4 && depth == 1 && self.rule == Stencil::CONWAY => 4,
            true if layout.stride >= 2 && depth <= 8 => 2,
            _ => 1,
        };
        // Unrolling the loop to two pairs of rows saves moving the state between registers.
        let has_room = caps.registers >= 256 && !self.runs_gates();
        let pairs = if layout.size.area() >= LARGE_BOARD && depth > 2 && has_room { 2 } else { 1 };
        // A segment starts `depth` rows early and ends as many late, so it is made as long as it
        // can be while the segments still fill the GPU.
        let rows = (layout.invocations(span, 1) / caps.invocations()).clamp(8 * depth, 128 * depth.min(4));
        let tuning = Tuning { depth, span, rows: 1 << rows.ilog2(), pairs, ..Tuning::PLAIN };
        // A single generation is limited by memory, so it gains more from whole, aligned rows than
        // from the instructions that subgroups save.
        if !caps.is_software && caps.lanes == FULL_LANE_GROUP && layout.stride >= FULL_LANE_GROUP && depth > 1 {
            return Tuning { design: Design::SubgroupStreaming, lanes: caps.lanes, ..tuning };
        }
        tuning
    }

    fn short(self) -> Tuning {
        let rows = self.most_rows_in_registers().min(4);
        Tuning { design: Design::Short, rows, workgroup: 2 * WORKGROUP, ..Tuning::PLAIN }
    }

    /// Returns how many texels an invocation of the short or the register-tile kernel can hold
    /// without spilling.
    pub fn most_rows_in_registers(self) -> u32 {
        let is_costly = self.runs_gates() || self.keeps_ages();
        match self.caps.registers {
            256.. if !is_costly => 16,
            128.. if !is_costly => 8,
            256.. => 4,
            _ => 2,
        }
    }

    /// Returns the tuning of the register-tile kernel with this design and depth.
    fn register_tile(self, design: Design, depth: u32) -> Tuning {
        let lanes = if design == Design::SubgroupTile { FULL_LANE_GROUP } else { WORKGROUP };
        // More rows to a lane make the margins a smaller share, but leave fewer invocations.
        let with_rows = |rows: u32| Tuning { design, depth, rows, lanes, ..Tuning::PLAIN };
        let fills_the_gpu =
            |tuning: &Tuning| self.layout.invocations(1, tuning.segment_rows()) * lanes >= self.caps.invocations() / 2;
        let fitting = [8, 4].into_iter().filter(|&rows| rows <= self.most_rows_in_registers());
        fitting.map(with_rows).find(fills_the_gpu).unwrap_or(with_rows(2))
    }

    fn larger_than_life(self, rule: LargerThanLifeRule) -> Tuning {
        // Under a square neighbourhood a segment starts two ranges early, so it must be long, even
        // if that leaves a software driver only a few vectors' worth of segments. Under any other
        // shape, every row of the segment sums all rows of the neighbourhood.
        let (workgroup, invocations, longest) =
            if self.caps.is_software { (8, 16, 1024) } else { (WORKGROUP, self.caps.invocations(), 256) };
        let wanted =
            if rule.shape == Shape::Square { (8 * rule.range).next_power_of_two().max(128) } else { 256 / rule.range };
        let rows = wanted.min((self.layout.invocations(1, 1) / invocations).max(8)).clamp(4, longest);
        Tuning { workgroup, rows: 1 << rows.ilog2(), ..Tuning::PLAIN }
    }

    /// Returns the height of the tiles that can sleep, when full passes have the tuning `full`.
    pub fn tile_rows(self, full: Tuning) -> u32 {
        match self.rule {
            Stencil::LargerThanLife(_) => full.rows,
            Stencil::ThreeByThree(_) if self.caps.is_software => (8 * full.depth).next_power_of_two().max(TILE_ROWS),
            Stencil::ThreeByThree(_) => TILE_ROWS,
        }
    }

    /// Returns the tuning for passes over the active tiles, in an engine whose full passes have the
    /// tuning `full`.
    pub fn listed(self, full: Tuning, tile_rows: u32) -> Tuning {
        if self.caps.is_software || matches!(self.rule, Stencil::LargerThanLife(_)) {
            return Tuning { design: Design::Streaming, span: 1, rows: tile_rows, lanes: 1, ..full };
        }
        // Few tiles may be active, so each is shared among several invocations.
        if full.depth == 1 {
            return self.short();
        }
        let holds_a_tile = |&(lanes, rows): &(u32, u32)| {
            lanes * rows >= tile_rows + 2 * full.depth && rows <= self.most_rows_in_registers()
        };
        let (lanes, rows) = [(8, 6), (16, 4)].into_iter().find(holds_a_tile).unwrap_or((32, 2));
        Tuning { design: self.tile_design(lanes), depth: full.depth, rows, lanes, ..Tuning::PLAIN }
    }

    /// Returns the tuning for the search for active tiles.
    pub fn searching(self, full: Tuning, tile_rows: u32) -> Tuning {
        match self.rule {
            Stencil::LargerThanLife(_) => full,
            Stencil::ThreeByThree(_) => Tuning {
                depth: if self.keeps_ages() { 1 } else { 2 },
                rows: if self.caps.is_software { tile_rows } else { 8 },
                ..Tuning::PLAIN
            },
        }
    }
}
