//! Gathers the kernels with which the Life engine runs one board: those that compute generations,
//! and those that find, size and copy the active tiles. `automaton.rs` assembles the shaders of the
//! steps and the search, and `tuning.rs` chooses their constants.

use super::automaton::Automaton;
use super::epoch_plan::EpochPlan;
use super::epochs::summary_shader;
use super::segments::SegmentKernel;
use super::tuning::Tuning;
use crate::Fuse;
use crate::gpu::shader::Shader;
use crate::gpu::{Gpu, Kernel, Layout};

/// The number of slots in the buffer of dispatch sizes, which epochs use in turn. No submission
/// holds that many epochs, since each takes three dispatches or more, so no slot is overwritten
/// before the host has read it.
pub(super) const SIZE_SLOTS: u32 = 128;

/// The two kernels for passes of one depth: one for the whole board, and one for the list of active
/// tiles.
pub(super) struct StepKernels {
    pub full: SegmentKernel,
    pub listed: SegmentKernel,
}

/// All kernels of one board. Each is compiled when it is first needed, unless the engine has
/// compiled it in advance.
pub(super) struct LifeKernels {
    pub plan: EpochPlan,
    /// The kernels that compute generations. The first pair runs the bulk of them. The second pair
    /// runs single generations, if the first fuses several.
    pub steps: [StepKernels; 2],
    /// The kernel that lists the active tiles at the start of an epoch.
    pub search: SegmentKernel,
    /// The kernel that turns the list's length into the arguments of indirect dispatches.
    pub dispatch_sizes: Kernel,
    /// The kernel that copies tiles to the lookback texture.
    pub copy_tiles: Kernel,
}

pub(super) fn dispatch_sizes_shader() -> Shader {
    let shader = Shader::new(1).constant("SLOTS", SIZE_SLOTS);
    shader.build("dispatch-sizes", "life/dispatch_sizes")
}

pub(super) fn copy_tiles_shader(layout: Layout, tile_rows: u32) -> Shader {
    summary_shader(layout, tile_rows).build("copy-tiles", "life/copy_tiles")
}

impl Automaton {
    pub(super) fn step_kernel(self, gpu: &Gpu, tuning: Tuning) -> SegmentKernel {
        self.segment_kernel(gpu, self.step_shader(tuning), tuning)
    }

    fn segment_kernel(self, gpu: &Gpu, shader: Shader, tuning: Tuning) -> SegmentKernel {
        SegmentKernel {
            kernel: Kernel::new(gpu, shader, self.cost(tuning)),
            tuning,
            layout: self.layout,
        }
    }
}

impl LifeKernels {
    /// Creates the kernels without compiling them. `tuning` is for the full passes that run the
    /// bulk of the generations.
    pub fn new(gpu: &Gpu, automaton: Automaton, tuning: Tuning, plan: EpochPlan) -> Self {
        let EpochPlan {
            tile_rows, reach, ..
        } = plan;
        let single = if tuning.depth == 1 {
            tuning
        } else {
            automaton.guess(Fuse::Off)
        };
        let steps = [tuning, single].map(|full| StepKernels {
            full: automaton.step_kernel(gpu, full),
            listed: automaton.step_kernel(gpu, automaton.listed(full, tile_rows)),
        });
        let searching = automaton.searching(tuning, tile_rows);
        Self {
            plan,
            steps,
            search: automaton.segment_kernel(
                gpu,
                automaton.wake_shader(searching, tile_rows, reach),
                searching,
            ),
            dispatch_sizes: Kernel::new(gpu, dispatch_sizes_shader(), 1),
            copy_tiles: Kernel::new(
                gpu,
                copy_tiles_shader(automaton.layout, tile_rows),
                tile_rows,
            ),
        }
    }

    pub fn tuning(&self) -> Tuning {
        self.steps[0].full.tuning
    }

    /// Returns the index in `steps` of the kernels for `depth`, which must be the tuning's depth or
    /// 1.
    pub fn index_of(&self, depth: u32) -> usize {
        usize::from(depth != self.tuning().depth)
    }

    /// Returns the kernel for full passes and the kernel for listed passes at `index` in `steps`.
    /// The index after the last stands for the search, which serves both kinds of pass.
    pub fn at(&self, index: usize) -> [&SegmentKernel; 2] {
        self.steps
            .get(index)
            .map_or([&self.search; 2], |steps| [&steps.full, &steps.listed])
    }

    /// Returns the kernels that a run of this many generations may need. `skips` says whether tiles
    /// may sleep.
    pub fn needed_for(&self, generations: u128, skips: bool) -> Vec<&Kernel> {
        let depth = u128::from(self.tuning().depth);
        let searches = skips && generations > self.plan.generations.into();
        let lists = searches && self.plan.max_listed_tiles > 0;
        let mut needed = Vec::new();
        for (steps, is_used) in self
            .steps
            .iter()
            .zip([generations >= depth, !generations.is_multiple_of(depth)])
        {
            needed.extend(is_used.then_some(&steps.full.kernel));
            needed.extend((is_used && lists).then_some(&steps.listed.kernel));
        }
        if searches {
            needed.extend([&self.search.kernel, &self.dispatch_sizes]);
        }
        needed
    }
}
