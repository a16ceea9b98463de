//! Records the buffer clears, dispatches and reads of one submission, and encodes the dispatches.
//!
//! `WorkQueue` fills a batch, and `CompletionCheck` submits it. A *pass* is one run of a kernel,
//! which may be split into several dispatches. A *job* is the uniform data of one dispatch.

use super::Gpu;
use super::budget::Estimate;
use super::device::Pipeline;
use super::kernel::{Call, Resource};
use super::pipeline::RESOURCE_GROUP;
use crate::{Result, injection};
use std::sync::{Arc, OnceLock};

/// The most dispatches in one submission. The host takes about a millisecond to encode them.
pub(super) const MAX_DISPATCHES: usize = 256;
/// The distance in bytes between two jobs in their buffer. Every adapter allows dynamic offsets
/// that are multiples of it.
pub(super) const JOB_STRIDE: usize = 256;

/// The uniform data of one dispatch. It must match `Job` in `shaders/shared/job.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Job {
    first_workgroup: u32,
    workgroup_step: u32,
    stamp: u32,
    padding: u32,
    parameters: [u8; 32],
}

/// The part of a pass's workgroups that one dispatch runs.
pub(super) struct Grid {
    /// The first workgroup. Workgroup i of the dispatch is workgroup `first + i * step` of the
    /// pass.
    pub first: u32,
    pub step: u32,
    pub count: WorkgroupCount,
}

/// The number of workgroups in a dispatch, which either the host or the device supplies.
pub(super) enum WorkgroupCount {
    Direct(u32),
    /// The device reads the count from this buffer, at this byte offset.
    Indirect(wgpu::Buffer, u64),
}

/// A pending read of the words that a buffer holds at the end of a submission. The words arrive
/// when that submission has passed its completion check.
#[derive(Clone, Debug, Default)]
pub(crate) struct LateRead(pub(super) Arc<OnceLock<Vec<u32>>>);

impl LateRead {
    /// Returns the buffer's words, or `None` if they have not arrived yet.
    pub fn get(&self) -> Option<&[u32]> {
        self.0.get().map(Vec::as_slice)
    }
}

/// A pipeline with the bind group of its resources.
struct Binding {
    name: &'static str,
    pipeline: Pipeline,
    resources: Vec<Resource>,
    bind_group: wgpu::BindGroup,
}

struct Dispatch {
    /// An index into `Batch::bindings`.
    binding: usize,
    /// An index into `Batch::jobs`.
    job: usize,
    count: WorkgroupCount,
}

/// The work of one submission. It clears buffers first, then runs the dispatches, and last copies
/// buffers for the host to read.
#[derive(Default)]
pub(super) struct Batch {
    pub clears: Vec<wgpu::Buffer>,
    bindings: Vec<Binding>,
    jobs: Vec<Job>,
    dispatches: Vec<Dispatch>,
    pub reads: Vec<(wgpu::Buffer, LateRead)>,
    /// The workgroups of each kernel in the batch, from which the kernels' budgets are corrected.
    pub estimate: Estimate,
    /// The batch's expected duration, as a share of the time that a submission aims at.
    pub load: f64,
}

impl Batch {
    pub fn dispatch_count(&self) -> usize {
        self.dispatches.len()
    }

    pub fn is_empty(&self) -> bool {
        self.clears.is_empty()
            && self.dispatches.is_empty()
            && self.reads.is_empty()
            && self.load == 0.0
    }

    /// Appends a dispatch. This compiles the kernel if it has not been compiled yet.
    pub fn add_dispatch(&mut self, gpu: &Gpu, call: Call<'_>, grid: Grid) -> Result<()> {
        let binding = self.binding_for(gpu, call)?;
        let mut job = Job {
            first_workgroup: grid.first,
            workgroup_step: grid.step,
            stamp: 0,
            padding: 0,
            parameters: [0; 32],
        };
        job.parameters[..call.parameters.len()].copy_from_slice(call.parameters);
        if self.jobs.last() != Some(&job) {
            self.jobs.push(job);
        }
        if let WorkgroupCount::Indirect(buffer, _) = &grid.count {
            // The completion check needs to know how many workgroups the device has asked for.
            self.read_at_end(buffer);
        }
        self.dispatches.push(Dispatch {
            binding,
            job: self.jobs.len() - 1,
            count: grid.count,
        });
        Ok(())
    }

    /// Returns the index of the call's binding, which is created if the batch has none like it.
    /// Passes alternate between a few sets of resources, so each bind group is made once a batch.
    fn binding_for(
        &mut self,
        gpu: &Gpu,
        Call {
            kernel, resources, ..
        }: Call<'_>,
    ) -> Result<usize> {
        let pipeline = kernel.pipeline(gpu)?;
        let is_same = |known: &Binding| known.pipeline == *pipeline && known.resources == resources;
        if let Some(index) = self.bindings.iter().rposition(is_same) {
            return Ok(index);
        }
        let name = kernel.shader.name;
        let bind_group = gpu.bind(
            name,
            &pipeline.resource_layout,
            resources.iter().map(Resource::as_binding),
        );
        self.bindings.push(Binding {
            name,
            pipeline: pipeline.clone(),
            resources: resources.to_vec(),
            bind_group,
        });
        Ok(self.bindings.len() - 1)
    }

    /// Requests the words that `buffer` holds after the batch. Each buffer is copied only once.
    pub fn read_at_end(&mut self, buffer: &wgpu::Buffer) -> LateRead {
        let index = self.index_of_read(buffer).unwrap_or_else(|| {
            self.reads.push((buffer.clone(), LateRead::default()));
            self.reads.len() - 1
        });
        self.reads[index].1.clone()
    }

    fn index_of_read(&self, buffer: &wgpu::Buffer) -> Option<usize> {
        self.reads.iter().position(|(known, _)| known == buffer)
    }

    /// Returns the contents of the jobs' uniform buffer, with `stamp` written into every job.
    pub fn job_bytes(&self, stamp: u32) -> Vec<u8> {
        let mut bytes = vec![0; self.jobs.len() * JOB_STRIDE];
        for (slot, &job) in bytes.chunks_mut(JOB_STRIDE).zip(&self.jobs) {
            slot[..size_of::<Job>()].copy_from_slice(bytemuck::bytes_of(&Job { stamp, ..job }));
        }
        bytes
    }

    /// Encodes the dispatches. wgpu validates every command, so nothing is set again that has not
    /// changed.
    pub fn encode(&self, pass: &mut wgpu::ComputePass<'_>, job_bind_group: &wgpu::BindGroup) {
        let mut previous: Option<&Dispatch> = None;
        for dispatch in &self.dispatches {
            let Binding {
                name,
                pipeline,
                bind_group,
                ..
            } = &self.bindings[dispatch.binding];
            if previous.is_none_or(|previous| self.bindings[previous.binding].pipeline != *pipeline)
            {
                pass.set_pipeline(&pipeline.raw);
            }
            if previous.is_none_or(|previous| previous.job != dispatch.job) {
                pass.set_bind_group(0, job_bind_group, &[(dispatch.job * JOB_STRIDE) as u32]);
            }
            pass.set_bind_group(RESOURCE_GROUP, bind_group, &[]);
            match &dispatch.count {
                WorkgroupCount::Direct(count) => {
                    let dropped = u32::from(injection::should_inject_at("workgroup-dropped", name));
                    pass.dispatch_workgroups(count - dropped, 1, 1);
                }
                WorkgroupCount::Indirect(..)
                    if injection::should_inject_at("indirect-dispatch-dropped", name) => {}
                WorkgroupCount::Indirect(buffer, offset) => {
                    pass.dispatch_workgroups_indirect(buffer, *offset)
                }
            }
            previous = Some(dispatch);
        }
    }

    /// Returns how many workgroups should have run, modulo 2^32. `words` holds the result of each
    /// of the batch's reads, among which are the sizes of its indirect dispatches.
    pub fn workgroups(&self, words: &[Vec<u32>]) -> u32 {
        let count_of = |dispatch: &Dispatch| match &dispatch.count {
            WorkgroupCount::Direct(count) => *count,
            WorkgroupCount::Indirect(buffer, offset) => {
                let read = self.index_of_read(buffer).expect("the sizes are read");
                words[read][*offset as usize / 4]
            }
        };
        self.dispatches
            .iter()
            .map(count_of)
            .fold(0, u32::wrapping_add)
    }
}
