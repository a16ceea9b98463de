//! Runs a kernel's passes in submissions short enough to share the GPU with a window, and to stay
//! far below the operating system's watchdog.

use super::Gpu;
use super::shader::Shader;
use crate::Result;
use crate::progress::Progress;
use std::time::{Duration, Instant};

const TARGET: Duration = Duration::from_millis(12);
/// Texels in a submission before anything is known of the adapter: some milliseconds for the slowest.
const FIRST_TEXELS: u64 = 1 << 19;
const MAX_PASSES: u64 = 1024;
const MAX_WORKGROUPS: u64 = 65_535;

pub(crate) struct Dispatcher {
    gpu: Gpu,
    pipeline: wgpu::ComputePipeline,
    job: wgpu::Buffer,
    workgroup: u32,
    /// Workgroups in a submission. It never falls below where it starts: a wait may be long only
    /// because someone else was drawing.
    budget: u64,
    least_budget: u64,
    /// What the shader gets as `job.arguments` and `job.more_arguments`.
    pub arguments: [u32; 4],
    pub more_arguments: [u32; 4],
}

struct Submission {
    index: wgpu::SubmissionIndex,
    started: Instant,
    workgroups: u64,
    /// The passes that end in it.
    passes: u64,
}

impl Dispatcher {
    /// `cost` is about how many texels' worth of work an invocation does.
    pub fn new(gpu: &Gpu, shader: Shader, cost: u32) -> Result<Self> {
        let budget = (FIRST_TEXELS / (u64::from(cost) * u64::from(shader.workgroup))).max(8);
        let job = gpu.buffer(48, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST)?;
        let pipeline = gpu.pipeline(shader.source)?;
        Ok(Self {
            gpu: gpu.clone(),
            pipeline,
            job,
            workgroup: shader.workgroup,
            budget,
            least_budget: budget,
            arguments: [0; 4],
            more_arguments: [0; 4],
        })
    }

    /// Binds `resources` from binding 1 on.
    pub fn bind<const N: usize>(&self, resources: [wgpu::BindingResource<'_>; N]) -> wgpu::BindGroup {
        self.gpu.bind(
            &self.pipeline.get_bind_group_layout(0),
            std::iter::once(self.job.as_entire_binding()).chain(resources),
        )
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
        let workgroups = u64::from(invocations.div_ceil(self.workgroup));
        if workgroups == 0 {
            finished(passes);
            return Ok(());
        }
        let (mut done, mut first) = (0, 0);
        let mut in_flight = None;
        while done < passes && (first > 0 || !progress.is_cancelled()) {
            // Either several whole passes, or a part of one.
            let part = self.budget.min(MAX_WORKGROUPS).min(workgroups - first);
            let repeats =
                if part == workgroups { (self.budget / workgroups).min(MAX_PASSES).min(passes - done) } else { 1 };
            let mut encoder = self.gpu.encoder();
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            for index in done..done + repeats {
                pass.set_bind_group(0, &bindings[index as usize % bindings.len()], &[]);
                pass.dispatch_workgroups(part as u32, 1, 1);
            }
            drop(pass);
            finished(self.finish(in_flight.take())?);
            self.gpu.queue.write_buffer(
                &self.job,
                0,
                bytemuck::bytes_of(&[[first as u32, 0, 0, 0], self.arguments, self.more_arguments]),
            );
            first = (first + part) % workgroups;
            let passes = if first == 0 { repeats } else { 0 };
            let index = self.gpu.submit(encoder)?;
            in_flight = Some(Submission { index, started: Instant::now(), workgroups: part * repeats, passes });
            done += passes;
        }
        finished(self.finish(in_flight)?);
        Ok(())
    }

    /// Waits for a submission, and learns from how long it took. Returns the passes that it completed.
    fn finish(&mut self, in_flight: Option<Submission>) -> Result<u64> {
        let Some(Submission { index, started, workgroups, passes }) = in_flight else { return Ok(0) };
        self.gpu.wait(index)?;
        let headroom = TARGET.div_duration_f64(started.elapsed()).min(4.0);
        let fitting = (workgroups as f64 * headroom) as u64;
        self.budget = if headroom < 1.0 { fitting.max(self.least_budget) } else { fitting.max(self.budget) };
        Ok(passes)
    }
}
