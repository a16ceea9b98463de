//! Computes the parameters and invocation counts of passes that divide the board into segments.
//!
//! A *segment* is the rectangle of texels that one invocation or lane group computes. This file is
//! the host's side of `shaders/shared/segment.wgsl`.

use super::tuning::{Design, Tuning};
use crate::gpu::{Kernel, Layout};

/// The parameters of a pass, which must match `Parameters` in `shaders/shared/segment.wgsl`. With
/// all fields zero, a dispatch does nothing.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct SegmentParameters {
    segment_rows: u32,
    segments: u32,
    is_listed: u32,
    tile_shift: u32,
    pub epoch: u32,
}

/// A kernel that works on segments, with the tuning and the layout that it was assembled for.
pub(super) struct SegmentKernel {
    pub kernel: Kernel,
    pub tuning: Tuning,
    pub layout: Layout,
}

impl SegmentKernel {
    /// Returns the number of segments that cover the board.
    pub fn segments(&self) -> u32 {
        self.layout
            .invocations(self.tuning.span, self.tuning.segment_rows())
    }

    /// Returns the parameters and the number of invocations of a pass over the whole board.
    pub fn full_pass(&self) -> (SegmentParameters, u32) {
        self.pass_over(self.segments())
    }

    /// Returns the parameters and the number of invocations of a pass over the board's first
    /// `segments` segments.
    pub fn pass_over(&self, segments: u32) -> (SegmentParameters, u32) {
        let (Tuning { design, lanes, .. }, stride) = (self.tuning, self.layout.stride);
        let invocations = match design {
            // Each row of segments has a halo lane at both ends, and so has each lane group. Halo
            // lanes only supply cells to their neighbours.
            Design::SubgroupStreaming => {
                (segments.div_ceil(stride) * (stride + 2)).div_ceil(lanes - 2) * lanes
            }
            _ => segments * lanes,
        };
        (
            SegmentParameters {
                segment_rows: self.tuning.segment_rows(),
                segments,
                ..Default::default()
            },
            invocations,
        )
    }

    /// Returns the parameters of a pass over the active tiles, and its number of invocations for
    /// each tile.
    pub fn listed_pass(&self, tile_rows: u32) -> (SegmentParameters, u32) {
        let segment_rows = self.tuning.segment_rows().min(tile_rows);
        let tile_shift = (tile_rows / segment_rows).ilog2();
        debug_assert!(
            self.tuning.span == 1 && segment_rows << tile_shift == tile_rows,
            "segments must make up a tile"
        );
        let parameters = SegmentParameters {
            segment_rows,
            is_listed: 1,
            tile_shift,
            ..Default::default()
        };
        (parameters, self.tuning.lanes << tile_shift)
    }
}
