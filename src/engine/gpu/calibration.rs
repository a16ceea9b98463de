//! Fits the Life kernel to an adapter by a short search that times candidate tunings.
//!
//! A *tuning* is a kernel design with its constants (see `tuning.rs`). The search starts from the
//! guessed tuning. `life.rs` runs it once a run is long enough to repay it, and
//! `calibration_record.rs` stores the result.

use super::automaton::Automaton;
use super::segments::SegmentKernel;
use super::tuning::{Design, Tuning};
use crate::error::Cause;
use crate::gpu::Textures;
use crate::progress::Progress;
use crate::{Fuse, Result};
use std::time::{Duration, Instant};

/// The time for which each candidate is run.
pub(super) const TRIAL: Duration = Duration::from_millis(40);
/// A huge board is timed on a part of it, which has enough invocations to fill the GPU this many
/// times over.
const TRIAL_FILLS: u32 = 8;
/// The fewest texels in the part of a huge board that is timed.
const TRIAL_TEXELS: u32 = 1 << 23;
/// A candidate must take at most this share of the best time so far, since a smaller gain is likely
/// to be noise.
const MAX_TIME_RATIO: f64 = 0.96;

/// A constant of a tuning that the search may change.
#[derive(Clone, Copy, PartialEq)]
enum Parameter {
    Depth,
    Span,
    Rows,
    Workgroup,
}

impl Parameter {
    const ALL: [Self; 4] = [Self::Depth, Self::Span, Self::Rows, Self::Workgroup];

    /// Returns the field of `tuning` that this parameter names.
    fn of(self, tuning: &mut Tuning) -> &mut u32 {
        match self {
            Self::Depth => &mut tuning.depth,
            Self::Span => &mut tuning.span,
            Self::Rows => &mut tuning.rows,
            Self::Workgroup => &mut tuning.workgroup,
        }
    }

    /// Returns the values that the search tries, in rising order.
    fn candidates(self, design: Design) -> &'static [u32] {
        use Design::{Short, Streaming, SubgroupStreaming, SubgroupTile, WorkgroupTile};
        match (self, design) {
            (Self::Depth, Short) | (Self::Span, SubgroupStreaming | Short) => &[1],
            (Self::Depth, Streaming | SubgroupStreaming) => &[1, 3, 5, 7, 15],
            (Self::Depth, SubgroupTile | WorkgroupTile) => &[3, 7, 11, 15],
            (Self::Span, Streaming) => &[1, 2, 4],
            (Self::Span, SubgroupTile | WorkgroupTile) => &[1, 2],
            (Self::Rows, Streaming | SubgroupStreaming) => &[4, 8, 16, 32, 64, 128, 256, 512, 1024],
            (Self::Rows, Short) => &[2, 4, 8],
            (Self::Rows, SubgroupTile | WorkgroupTile) => &[2, 4, 6, 8, 12],
            // A lane group is the whole workgroup, and a larger one would not fit every adapter's
            // workgroup memory.
            (Self::Workgroup, WorkgroupTile) => &[super::WORKGROUP],
            (Self::Workgroup, _) => &[32, 64, 128, 256],
        }
    }
}

impl Automaton {
    /// Returns whether a search may pick the tuning: it is valid, compiles in good time, and spills
    /// no registers.
    pub(super) fn allows(self, mut tuning: Tuning) -> bool {
        let Tuning {
            design,
            depth,
            span,
            rows,
            lanes,
            workgroup,
            pairs,
        } = tuning;
        let is_candidate = |parameter: Parameter| {
            parameter
                .candidates(design)
                .contains(parameter.of(&mut tuning))
        };
        if !([Parameter::Span, Parameter::Rows, Parameter::Workgroup]
            .into_iter()
            .all(is_candidate)
            && (1..=self.max_depth()).contains(&depth)
            && (1..=2).contains(&pairs))
        {
            return false;
        }
        let has_subgroups = lanes > 2 && lanes == self.caps.lanes;
        let is_tile = || {
            let is_narrow = span == 1 || self.caps.registers >= 256 && !self.runs_gates();
            depth > 1
                && lanes * rows > 2 * depth
                && span * rows <= self.most_rows_in_registers()
                && is_narrow
        };
        match design {
            Design::Streaming => {
                let has_room = span == 1 || self.caps.registers >= 256 || !self.keeps_ages();
                lanes == 1 && has_room && span * depth <= self.most_streaming_stages()
            }
            Design::SubgroupStreaming => has_subgroups && depth <= self.most_streaming_stages(),
            Design::Short => lanes == 1 && depth == 1 && rows <= self.most_rows_in_registers(),
            Design::SubgroupTile => has_subgroups && is_tile(),
            Design::WorkgroupTile => lanes == workgroup && is_tile(),
        }
    }

    /// Returns the guessed tuning of each design that can be the fastest on this adapter.
    pub(super) fn designs(self, fuse: Fuse) -> Vec<Tuning> {
        let streaming = Tuning {
            design: Design::Streaming,
            lanes: 1,
            ..self.streaming(self.depth_of_streaming(fuse))
        };
        let by_subgroups = Tuning {
            design: Design::SubgroupStreaming,
            span: 1,
            lanes: self.caps.lanes,
            ..streaming
        };
        let mut designs = vec![streaming, by_subgroups];
        if !self.caps.is_software {
            designs.extend(
                [Design::SubgroupTile, Design::WorkgroupTile]
                    .map(|tile| self.for_middle_sized_board(fuse, tile)),
            );
            designs.dedup();
        }
        let depth = self.guess(fuse).depth;
        designs
            .retain(|&tuning| self.allows(tuning) && (fuse == Fuse::Auto || tuning.depth == depth));
        designs
    }
}

/// Returns the fastest tuning found. The search picks the fastest design, and then moves one
/// constant at a time up or down for as long as that saves time.
pub(super) fn search(
    automaton: Automaton,
    fuse: Fuse,
    start: Tuning,
    mut seconds_per_generation: impl FnMut(Tuning) -> Result<f64>,
) -> Result<Tuning> {
    let (mut best, mut least) = (start, seconds_per_generation(start)?);
    let mut try_candidate = |best: &mut Tuning, candidate: Tuning| {
        let seconds = if automaton.allows(candidate) {
            seconds_per_generation(candidate)?
        } else {
            f64::MAX
        };
        let gains = seconds < least * MAX_TIME_RATIO;
        if gains {
            (*best, least) = (candidate, seconds);
        }
        Ok::<bool, crate::Error>(gains)
    };
    for candidate in automaton
        .designs(fuse)
        .into_iter()
        .filter(|other| other.design != start.design)
    {
        try_candidate(&mut best, candidate)?;
    }
    for parameter in Parameter::ALL
        .into_iter()
        .filter(|&parameter| parameter != Parameter::Depth || fuse == Fuse::Auto)
    {
        let (values, first) = (parameter.candidates(best.design), *parameter.of(&mut best));
        let upwards: Vec<u32> = values
            .iter()
            .copied()
            .filter(|&value| value > first)
            .collect();
        let downwards: Vec<u32> = values
            .iter()
            .copied()
            .filter(|&value| value < first)
            .rev()
            .collect();
        for values in [upwards, downwards] {
            for value in values {
                let mut candidate = best;
                *parameter.of(&mut candidate) = value;
                if !try_candidate(&mut best, candidate)? {
                    break;
                }
            }
            if *parameter.of(&mut best) != first {
                break;
            }
        }
    }
    Ok(best)
}

/// Returns the seconds that a tuning takes for one generation of the whole board, or `f64::MAX` if
/// the driver refuses the kernel or the calibration has been cancelled.
pub(super) fn time_candidate(
    textures: &mut Textures,
    automaton: Automaton,
    tuning: Tuning,
    progress: &Progress,
) -> Result<f64> {
    if progress.is_cancelled() {
        return Ok(f64::MAX);
    }
    let kernel = automaton.step_kernel(&textures.gpu, tuning);
    match seconds_per_pass(textures, &kernel, automaton.caps.invocations()) {
        Err(error) if error.typed_cause() == Cause::KernelRefused => {
            textures.gpu.forget_refusal();
            Ok(f64::MAX)
        }
        seconds => Ok(seconds? / f64::from(tuning.depth)),
    }
}

/// Returns the seconds that a full pass takes. The trial passes overwrite the back texture. `invocations_to_fill`
/// is the number of invocations that fill the GPU.
pub(super) fn seconds_per_pass(
    textures: &mut Textures,
    kernel: &SegmentKernel,
    invocations_to_fill: u32,
) -> Result<f64> {
    let Tuning { span, lanes, .. } = kernel.tuning;
    let invocations_per_segment = if kernel.tuning.design.is_register_tile() {
        lanes
    } else {
        1
    };
    let enough = (TRIAL_TEXELS / (span * kernel.tuning.segment_rows()))
        .max(TRIAL_FILLS * invocations_to_fill / invocations_per_segment);
    let segments = kernel.segments().min(enough);
    let (parameters, invocations) = kernel.pass_over(segments);
    let no_list = textures.gpu.storage_buffer("empty list", 8)?;
    let resources = textures.pass_resources(&no_list);
    let mut time_passes = |passes: u32, invocations: u32| {
        let started = Instant::now();
        for _ in 0..passes {
            textures
                .queue
                .dispatch(kernel.kernel.with(&resources, &parameters), invocations)?;
        }
        textures
            .queue
            .finish()
            .map(|()| started.elapsed().as_secs_f64() / f64::from(passes))
    };
    // The first dispatch compiles the kernel.
    time_passes(1, 1)?;
    let (started, mut passes, mut fastest) = (Instant::now(), 1, f64::INFINITY);
    while started.elapsed() < TRIAL {
        fastest = fastest.min(time_passes(passes, invocations)?);
        passes *= 2;
    }
    Ok(fastest * f64::from(kernel.segments()) / f64::from(segments))
}
