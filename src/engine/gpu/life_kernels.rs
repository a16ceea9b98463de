//! The kernels that run one board under a stepping rule.

use super::automaton::Automaton;
use super::epoch_plan::EpochPlan;
use super::segments::SegmentKernel;
use super::store::summary_shader;
use super::tuning::Tuning;
use crate::Fuse;
use crate::gpu::shader::Shader;
use crate::gpu::{Gpu, Kernel, Layout};

/// The buffer of dispatch sizes has a slot for each of this many epochs. No submission holds as many epochs, since
/// each takes three dispatches or more.
pub(super) const SIZE_SLOTS: u32 = 128;

/// The two kernels for passes of one depth.
pub(super) struct StepKernels {
    pub full: SegmentKernel,
    pub listed: SegmentKernel,
}

/// Each kernel is compiled when it is first needed, unless the engine has asked for it before.
pub(super) struct LifeKernels {
    pub plan: EpochPlan,
    /// The first of these runs the bulk of the generations. The second runs single ones, if the first fuses.
    pub steps: [StepKernels; 2],
    pub search: SegmentKernel,
    pub dispatch_sizes: Kernel,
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
        SegmentKernel { kernel: Kernel::new(gpu, shader, self.cost(tuning)), tuning, layout: self.layout }
    }
}

impl LifeKernels {
    /// `tuning` is that of the full passes which run the bulk of the generations.
    pub fn new(gpu: &Gpu, automaton: Automaton, tuning: Tuning, plan: EpochPlan) -> Self {
        let EpochPlan { tile_rows, reach, .. } = plan;
        let single = if tuning.depth == 1 { tuning } else { automaton.guess(Fuse::Off) };
        let steps = [tuning, single].map(|full| StepKernels {
            full: automaton.step_kernel(gpu, full),
            listed: automaton.step_kernel(gpu, automaton.listed(full, tile_rows)),
        });
        let searching = automaton.searching(tuning, tile_rows);
        Self {
            plan,
            steps,
            search: automaton.segment_kernel(gpu, automaton.wake_shader(searching, tile_rows, reach), searching),
            dispatch_sizes: Kernel::new(gpu, dispatch_sizes_shader(), 1),
            copy_tiles: Kernel::new(gpu, copy_tiles_shader(automaton.layout, tile_rows), tile_rows),
        }
    }

    pub fn tuning(&self) -> Tuning {
        self.steps[0].full.tuning
    }

    /// Returns the index in `steps` of the kernels for `depth`, which is that of the tuning or 1.
    pub fn index_of(&self, depth: u32) -> usize {
        usize::from(depth != self.tuning().depth)
    }

    /// Returns the kernels that a run of this many generations can come to need.
    pub fn needed_for(&self, generations: u128, skips: bool) -> Vec<&Kernel> {
        let depth = u128::from(self.tuning().depth);
        let searches = skips && generations > self.plan.generations.into();
        let lists = searches && self.plan.most_worth_listing > 0;
        let mut needed = Vec::new();
        for (steps, is_used) in self.steps.iter().zip([generations >= depth, !generations.is_multiple_of(depth)]) {
            needed.extend(is_used.then_some(&steps.full.kernel));
            needed.extend((is_used && lists).then_some(&steps.listed.kernel));
        }
        if searches {
            needed.extend([&self.search.kernel, &self.dispatch_sizes]);
        }
        needed
    }
}
