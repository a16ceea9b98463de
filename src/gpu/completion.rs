//! Submits the batches of a `WorkQueue`, and checks afterwards that each has run in full.
//!
//! Metal reports a command buffer that timed out as complete. So each submission has a *stamp*, an
//! odd number that every workgroup adds to a sum when it is done (see `shaders/shared/job.wgsl`). A
//! submission is *confirmed* only if the sum has grown by the stamp times the number of workgroups.

use super::Gpu;
use super::batch::{Batch, JOB_STRIDE, Job, MAX_DISPATCHES};
use super::pipeline::job_layout;
use super::transfer::ReadBack;
use crate::Result;
use std::time::Duration;
use wgpu::BufferUsages;

/// The size of `completion_sums` in `shaders/shared/job.wgsl`.
const SUM_BYTES: u64 = 2048;
const TIMESTAMP_BYTES: u64 = 16;

/// The buffers that a queue's submissions share, and the running total that checks them.
pub(super) struct CompletionCheck {
    gpu: Gpu,
    /// The uniform buffer that holds the job of each dispatch in a batch.
    jobs: wgpu::Buffer,
    sums: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    /// The wrapping total of the completion sums after the last confirmed submission.
    total: u32,
    /// The timestamp queries for the start and the end of a submission, and the buffer that they
    /// are resolved to. This is `None` unless kernels are being timed.
    timestamps: Option<(wgpu::QuerySet, wgpu::Buffer)>,
}

/// A submission that has not been confirmed yet. It reads back the sums, the timestamps and the
/// batch's buffers.
pub(super) struct Unconfirmed {
    pub read_back: ReadBack,
    stamp: u32,
}

impl CompletionCheck {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let job_bytes = (MAX_DISPATCHES * JOB_STRIDE) as u64;
        let jobs = gpu.buffer(
            "jobs",
            job_bytes,
            BufferUsages::UNIFORM | BufferUsages::COPY_DST,
        )?;
        let sums = gpu.storage_buffer("completion sums", SUM_BYTES)?;
        let job = wgpu::BufferBinding {
            buffer: &jobs,
            offset: 0,
            size: wgpu::BufferSize::new(size_of::<Job>() as u64),
        };
        let resources = [wgpu::BindingResource::Buffer(job), sums.as_entire_binding()];
        let bind_group = gpu.bind("job", &job_layout(&gpu.device), resources);
        let mut timestamps = None;
        if gpu.is_timing() {
            let queries = wgpu::QuerySetDescriptor {
                label: Some("timestamps"),
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            };
            let resolved = gpu.buffer(
                "timestamps",
                TIMESTAMP_BYTES,
                BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
            )?;
            timestamps = Some((gpu.device.create_query_set(&queries), resolved));
        }
        Ok(Self {
            gpu: gpu.clone(),
            jobs,
            sums,
            bind_group,
            total: 0,
            timestamps,
        })
    }

    /// Submits a batch, and starts reading back all that is needed to confirm it.
    pub fn submit(&self, batch: &Batch) -> Result<Unconfirmed> {
        let (stamp, mut encoder) = (self.gpu.new_stamp(), self.gpu.encoder("batch"));
        for buffer in &batch.clears {
            encoder.clear_buffer(buffer, 0, None);
        }
        let timestamps = self.timestamps_of(batch);
        if batch.dispatch_count() > 0 {
            self.gpu
                .queue
                .write_buffer(&self.jobs, 0, &batch.job_bytes(stamp));
            let timestamp_writes =
                timestamps.map(|(query_set, _)| wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(0),
                    end_of_pass_write_index: Some(1),
                });
            let descriptor = wgpu::ComputePassDescriptor {
                label: Some("batch"),
                timestamp_writes,
            };
            batch.encode(
                &mut encoder.begin_compute_pass(&descriptor),
                &self.bind_group,
            );
        }
        let size = SUM_BYTES
            + TIMESTAMP_BYTES
            + batch
                .reads
                .iter()
                .map(|(buffer, _)| buffer.size())
                .sum::<u64>();
        let read_back = self.gpu.begin_read_back(encoder, size, |encoder, target| {
            encoder.copy_buffer_to_buffer(&self.sums, 0, target, 0, SUM_BYTES);
            if let Some((queries, resolved)) = timestamps {
                encoder.resolve_query_set(queries, 0..2, resolved, 0);
                encoder.copy_buffer_to_buffer(resolved, 0, target, SUM_BYTES, TIMESTAMP_BYTES);
            }
            let mut offset = SUM_BYTES + TIMESTAMP_BYTES;
            for (buffer, _) in &batch.reads {
                encoder.copy_buffer_to_buffer(buffer, 0, target, offset, buffer.size());
                offset += buffer.size();
            }
        })?;
        Ok(Unconfirmed { read_back, stamp })
    }

    fn timestamps_of(&self, batch: &Batch) -> Option<&(wgpu::QuerySet, wgpu::Buffer)> {
        self.timestamps
            .as_ref()
            .filter(|_| batch.dispatch_count() > 0)
    }

    /// Waits for a submission, which must be the oldest unconfirmed one, and delivers its reads. If
    /// it did not run in full, nothing is delivered and the device is not trusted again.
    pub fn wait_and_verify(
        &mut self,
        batch: &Batch,
        Unconfirmed { read_back, stamp }: Unconfirmed,
    ) -> Result<()> {
        let words: Vec<u32> = self
            .gpu
            .finish_read_back(read_back, bytemuck::pod_collect_to_vec)?;
        let mut rest = words.as_slice();
        let mut take = |bytes: u64| {
            rest.split_off(..bytes as usize / 4)
                .expect("all of it was copied")
        };
        let total = take(SUM_BYTES).iter().copied().fold(0, u32::wrapping_add);
        let [start, end]: [u64; 2] =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(take(TIMESTAMP_BYTES)));
        let reads: Vec<Vec<u32>> = batch
            .reads
            .iter()
            .map(|(buffer, _)| take(buffer.size()).to_vec())
            .collect();

        if total
            != self
                .total
                .wrapping_add(stamp.wrapping_mul(batch.workgroups(&reads)))
        {
            return Err(self.gpu.dropped_work());
        }
        self.total = total;
        for ((_, read), words) in batch.reads.iter().zip(reads) {
            read.0.get_or_init(|| words);
        }
        if self.timestamps_of(batch).is_some() {
            let nanoseconds =
                end.saturating_sub(start) as f64 * f64::from(self.gpu.queue.get_timestamp_period());
            self.gpu
                .add_busy_time(Duration::from_nanos(nanoseconds as u64));
        }
        Ok(())
    }
}
