//! Chooses the design and the constants of a Life kernel from the adapter and the board, without
//! measuring. `calibration.rs` may later improve on this guess.
//!
//! A kernel *fuses* `depth` generations into one pass over the board. A pass cuts the board into
//! *segments*, each computed by one invocation or by a *lane group* of invocations that exchange
//! cells. A *full* pass covers the board, and a *listed* pass covers only the active tiles.
//! `tuning.rs` compares the three designs: streaming, register-tile and short.

use super::WORKGROUP;
use super::automaton::Automaton;
use super::caps::{FULL_LANE_GROUP, GateSet};
use super::tuning::{Design, LARGE_BOARD, TILE_ROWS, Tuning};
use crate::engine::Fuse;
use crate::rule::{LargerThanLifeRule, Shape, Stencil};

/// The number of cells from which a board has enough long segments for the streaming kernel to fill
/// a large GPU.
const HUGE_BOARD: u64 = 1 << 30;
/// The number of generations that the register-tile kernel fuses by default. Passes of an odd
/// depth, unlike those of an even depth, can alternate with single generations without a full pass.
const TILE_DEPTH: u32 = 15;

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
        let enough = if fuse == Fuse::Auto {
            middle_sized.depth.min(3)
        } else {
            middle_sized.depth
        };
        let is_huge = self.layout.size.area() >= HUGE_BOARD;
        if self.caps.is_software || is_huge && streaming.depth >= enough {
            streaming
        } else {
            middle_sized
        }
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
        if uses_subgroups {
            Design::SubgroupTile
        } else {
            Design::WorkgroupTile
        }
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
        depth
            .min(self.max_depth())
            .min(self.most_streaming_stages())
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
        let pairs = if layout.size.area() >= LARGE_BOARD && depth > 2 && has_room {
            2
        } else {
            1
        };
        // A segment starts `depth` rows early and ends as many late, so it is made as long as it
        // can be while the segments still fill the GPU.
        let rows =
            (layout.invocations(span, 1) / caps.invocations()).clamp(8 * depth, 128 * depth.min(4));
        let tuning = Tuning {
            depth,
            span,
            rows: 1 << rows.ilog2(),
            pairs,
            ..Tuning::PLAIN
        };
        // A single generation is limited by memory, so it gains more from whole, aligned rows than
        // from the instructions that subgroups save.
        if !caps.is_software
            && caps.lanes == FULL_LANE_GROUP
            && layout.stride >= FULL_LANE_GROUP
            && depth > 1
        {
            return Tuning {
                design: Design::SubgroupStreaming,
                lanes: caps.lanes,
                ..tuning
            };
        }
        tuning
    }

    fn short(self) -> Tuning {
        let rows = self.most_rows_in_registers().min(4);
        Tuning {
            design: Design::Short,
            rows,
            workgroup: 2 * WORKGROUP,
            ..Tuning::PLAIN
        }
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
        let lanes = if design == Design::SubgroupTile {
            FULL_LANE_GROUP
        } else {
            WORKGROUP
        };
        // More rows to a lane make the margins a smaller share, but leave fewer invocations.
        let with_rows = |rows: u32| Tuning {
            design,
            depth,
            rows,
            lanes,
            ..Tuning::PLAIN
        };
        let fills_the_gpu = |tuning: &Tuning| {
            self.layout.invocations(1, tuning.segment_rows()) * lanes >= self.caps.invocations() / 2
        };
        let fitting = [8, 4]
            .into_iter()
            .filter(|&rows| rows <= self.most_rows_in_registers());
        fitting
            .map(with_rows)
            .find(fills_the_gpu)
            .unwrap_or(with_rows(2))
    }

    fn larger_than_life(self, rule: LargerThanLifeRule) -> Tuning {
        // Under a square neighbourhood a segment starts two ranges early, so it must be long, even
        // if that leaves a software driver only a few vectors' worth of segments. Under any other
        // shape, every row of the segment sums all rows of the neighbourhood.
        let (workgroup, invocations, longest) = if self.caps.is_software {
            (8, 16, 1024)
        } else {
            (WORKGROUP, self.caps.invocations(), 256)
        };
        let wanted = if rule.shape == Shape::Square {
            (8 * rule.range).next_power_of_two().max(128)
        } else {
            256 / rule.range
        };
        let rows = wanted
            .min((self.layout.invocations(1, 1) / invocations).max(8))
            .clamp(4, longest);
        Tuning {
            workgroup,
            rows: 1 << rows.ilog2(),
            ..Tuning::PLAIN
        }
    }

    /// Returns the height of the tiles that can sleep, when full passes have the tuning `full`.
    pub fn tile_rows(self, full: Tuning) -> u32 {
        match self.rule {
            Stencil::LargerThanLife(_) => full.rows,
            Stencil::ThreeByThree(_) if self.caps.is_software => {
                (8 * full.depth).next_power_of_two().max(TILE_ROWS)
            }
            Stencil::ThreeByThree(_) => TILE_ROWS,
        }
    }

    /// Returns the tuning for passes over the active tiles, in an engine whose full passes have the
    /// tuning `full`.
    pub fn listed(self, full: Tuning, tile_rows: u32) -> Tuning {
        if self.caps.is_software || matches!(self.rule, Stencil::LargerThanLife(_)) {
            return Tuning {
                design: Design::Streaming,
                span: 1,
                rows: tile_rows,
                lanes: 1,
                ..full
            };
        }
        // Few tiles may be active, so each is shared among several invocations.
        if full.depth == 1 {
            return self.short();
        }
        let holds_a_tile = |&(lanes, rows): &(u32, u32)| {
            lanes * rows >= tile_rows + 2 * full.depth && rows <= self.most_rows_in_registers()
        };
        let (lanes, rows) = [(8, 6), (16, 4)]
            .into_iter()
            .find(holds_a_tile)
            .unwrap_or((32, 2));
        Tuning {
            design: self.tile_design(lanes),
            depth: full.depth,
            rows,
            lanes,
            ..Tuning::PLAIN
        }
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
