//! Runs a kernel's passes in submissions short enough to share the GPU with a window, and to stay
//! far below the operating system's watchdog.
//!
//! The next submission is queued before the last is waited for, so the GPU does not idle while one is encoded.

use super::Gpu;
use super::receipts::{Receipts, Ticket};
use super::shader::Shader;
use crate::Result;
use crate::progress::Progress;
use std::time::{Duration, Instant};

/// For one submission. A frame may have to wait for two.
const TARGET: Duration = Duration::from_millis(4);
/// A software driver draws on the same cores, and loses more between submissions.
const SOFTWARE_TARGET: Duration = Duration::from_millis(12);
/// Texels in a submission before anything is known of the adapter: some milliseconds for the slowest.
const FIRST_TEXELS: u64 = 1 << 19;
const MAX_PASSES: u64 = 1024;
const MAX_WORKGROUPS: u64 = 65_535;

/// As in `shaders/job.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Job {
    first_workgroup: u32,
    stamp: u32,
    padding: [u32; 2],
    arguments: [u32; 4],
    more_arguments: [u32; 4],
}

pub(crate) struct Dispatcher {
    gpu: Gpu,
    name: &'static str,
    pipeline: wgpu::ComputePipeline,
    job: wgpu::Buffer,
    receipts: Receipts,
    workgroup: u32,
    /// Workgroups in a submission. It never falls below where it starts: a wait may be long only
    /// because someone else was drawing.
    budget: u64,
    least_budget: u64,
    last_finished: Instant,
    /// What the shader gets as `job.arguments` and `job.more_arguments`.
    pub arguments: [u32; 4],
    pub more_arguments: [u32; 4],
}

/// Either several whole passes, or a part of one.
struct Batch {
    passes: std::ops::Range<u64>,
    first_workgroup: u64,
    workgroups: u64,
}

struct Submission {
    ticket: Ticket,
    queued: Instant,
    workgroups: u64,
    /// The passes that end in it.
    passes: u64,
}

impl Dispatcher {
    /// `cost` is about how many texels' worth of work an invocation does.
    pub fn new(gpu: &Gpu, shader: Shader, cost: u32) -> Result<Self> {
        let Shader { name, workgroup, .. } = shader;
        let budget = (FIRST_TEXELS / (u64::from(cost) * u64::from(workgroup))).max(8);
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let pipeline = gpu.pipeline(shader)?;
        Ok(Self {
            gpu: gpu.clone(),
            name,
            job: gpu.buffer("job", size_of::<Job>() as u64, usage)?,
            receipts: Receipts::new(gpu, &pipeline)?,
            pipeline,
            workgroup,
            budget,
            least_budget: budget,
            last_finished: Instant::now(),
            arguments: [0; 4],
            more_arguments: [0; 4],
        })
    }

    /// Binds `resources` from binding 1 on.
    pub fn bind<const N: usize>(&self, resources: [wgpu::BindingResource<'_>; N]) -> wgpu::BindGroup {
        let resources = std::iter::once(self.job.as_entire_binding()).chain(resources);
        self.gpu.bind(self.name, &self.pipeline.get_bind_group_layout(0), resources)
    }

    pub fn run_once(&mut self, bindings: wgpu::BindGroup, invocations: u32) -> Result<()> {
        self.run(&[bindings], invocations, 1, &Progress::default(), |_| {})
    }

    /// Runs passes that use each of `bindings` in turn, and tells `finished` how many more the GPU has
    /// done. Cancellation ends this early, but never within a pass.
    pub fn run(
        &mut self,
        bindings: &[wgpu::BindGroup],
        invocations: u32,
        passes: u64,
        progress: &Progress,
        mut finished: impl FnMut(u64),
    ) -> Result<()> {
        let whole = u64::from(invocations.div_ceil(self.workgroup));
        if whole == 0 {
            finished(passes);
            return Ok(());
        }
        let (mut done, mut first_workgroup) = (0, 0);
        let mut in_flight = None;
        while done < passes && (first_workgroup > 0 || !progress.is_cancelled()) {
            let workgroups = self.budget.min(MAX_WORKGROUPS).min(whole - first_workgroup);
            let repeats =
                if workgroups == whole { (self.budget / whole).min(MAX_PASSES).min(passes - done) } else { 1 };
            let ticket = self.submit(bindings, Batch { passes: done..done + repeats, first_workgroup, workgroups })?;

            first_workgroup = (first_workgroup + workgroups) % whole;
            let passes = if first_workgroup == 0 { repeats } else { 0 };
            done += passes;
            let queued = Submission { ticket, queued: Instant::now(), workgroups: workgroups * repeats, passes };
            if let Some(earlier) = in_flight.replace(queued) {
                finished(self.finish(earlier)?);
            }
        }
        if let Some(last) = in_flight {
            finished(self.finish(last)?);
        }
        Ok(())
    }

    fn submit(&mut self, bindings: &[wgpu::BindGroup], batch: Batch) -> Result<Ticket> {
        let Batch { passes, first_workgroup, workgroups } = batch;
        let job = Job {
            first_workgroup: first_workgroup as u32,
            stamp: self.receipts.expect(workgroups * (passes.end - passes.start)),
            padding: [0; 2],
            arguments: self.arguments,
            more_arguments: self.more_arguments,
        };
        self.gpu.queue.write_buffer(&self.job, 0, bytemuck::bytes_of(&job));

        let dropped = u32::from(crate::injection::strikes("workgroup-dropped"));
        let mut encoder = self.gpu.encoder(self.name);
        let mut pass = self.receipts.begin_pass(&mut encoder, self.name);
        pass.set_pipeline(&self.pipeline);
        for index in passes {
            pass.set_bind_group(0, &bindings[index as usize % bindings.len()], &[]);
            pass.dispatch_workgroups(workgroups as u32 - dropped, 1, 1);
        }
        drop(pass);
        self.receipts.submit(encoder)
    }

    /// Waits for a submission, and learns from how long it took. Returns the passes that it completed.
    fn finish(&mut self, Submission { ticket, queued, workgroups, passes }: Submission) -> Result<u64> {
        self.receipts.redeem(ticket)?;
        let started = queued.max(std::mem::replace(&mut self.last_finished, Instant::now()));
        let target = if self.gpu.is_software() { SOFTWARE_TARGET } else { TARGET };
        let headroom = target.div_duration_f64(started.elapsed()).min(4.0);
        let fitting = (workgroups as f64 * headroom) as u64;
        self.budget = if headroom < 1.0 { fitting.max(self.least_budget) } else { fitting.max(self.budget) };
        Ok(passes)
    }
}
