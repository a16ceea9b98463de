//! Proof that a kernel's submissions have run, and how long they took on the GPU's own clock.
//!
//! Metal reports a command buffer that timed out as complete. So each workgroup adds to a sum (see
//! `shaders/job.wgsl`), and a submission counts as done only if that comes back as it should.

use super::Gpu;
use super::transfer::ReadBack;
use crate::Result;
use std::time::Duration;

const SUM_BYTES: u64 = 8;
const TIMESTAMP_BYTES: u64 = 16;

pub(super) struct Receipts {
    gpu: Gpu,
    sum: wgpu::Buffer,
    binding: wgpu::BindGroup,
    /// What the sum is once all that has been submitted is done. It wraps.
    expected: u32,
    /// The start and the end of a submission, and where they are resolved.
    timestamps: Option<(wgpu::QuerySet, wgpu::Buffer)>,
}

pub(super) struct Ticket {
    read_back: ReadBack,
    expected: u32,
}

impl Receipts {
    pub fn new(gpu: &Gpu, pipeline: &wgpu::ComputePipeline) -> Result<Self> {
        let sum = gpu.storage_buffer("receipt", SUM_BYTES)?;
        let binding = gpu.bind("receipt", &pipeline.get_bind_group_layout(1), [sum.as_entire_binding()]);
        let mut timestamps = None;
        if gpu.is_timing() {
            let queries =
                wgpu::QuerySetDescriptor { label: Some("timestamps"), ty: wgpu::QueryType::Timestamp, count: 2 };
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
            timestamps =
                Some((gpu.device.create_query_set(&queries), gpu.buffer("timestamps", TIMESTAMP_BYTES, usage)?));
        }
        Ok(Self { gpu: gpu.clone(), sum, binding, expected: 0, timestamps })
    }

    /// Announces the next submission, and returns the stamp that its workgroups must add.
    pub fn expect(&mut self, workgroups: u64) -> u32 {
        let stamp = self.gpu.new_stamp();
        self.expected = self.expected.wrapping_add(stamp.wrapping_mul(workgroups as u32));
        stamp
    }

    pub fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, label: &str) -> wgpu::ComputePass<'a> {
        let timestamp_writes = self.timestamps.as_ref().map(|(query_set, _)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        });
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some(label), timestamp_writes });
        pass.set_bind_group(1, &self.binding, &[]);
        pass
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<Ticket> {
        let read_back = self.gpu.begin_read_back(encoder, SUM_BYTES + TIMESTAMP_BYTES, |encoder, target| {
            encoder.copy_buffer_to_buffer(&self.sum, 0, target, 0, SUM_BYTES);
            if let Some((queries, resolved)) = &self.timestamps {
                encoder.resolve_query_set(queries, 0..2, resolved, 0);
                encoder.copy_buffer_to_buffer(resolved, 0, target, SUM_BYTES, TIMESTAMP_BYTES);
            }
        })?;
        Ok(Ticket { read_back, expected: self.expected })
    }

    /// Waits for a submission. If it was not done in full, the device is not trusted again.
    pub fn redeem(&self, ticket: Ticket) -> Result<()> {
        let [sum, start, end]: [u64; 3] = self.gpu.finish_read_back(ticket.read_back, bytemuck::pod_read_unaligned)?;
        if sum != u64::from(ticket.expected) {
            return Err(self.gpu.dropped_work());
        }
        if self.timestamps.is_some() {
            let nanoseconds = end.saturating_sub(start) as f64 * f64::from(self.gpu.queue.get_timestamp_period());
            self.gpu.add_busy_time(Duration::from_nanos(nanoseconds as u64));
        }
        Ok(())
    }
}
