//! Queues a board's GPU work, and keeps the GPU busy while the host prepares more.
//!
//! Dispatches are recorded into a batch, which is submitted when it holds about 4 ms of work.
//! *Load* measures work in units of one such batch. Submissions stay in flight, and the host waits
//! only for the oldest, and only when enough is queued behind that one:
//!
//! ```text
//!             confirmed          in flight             recording
//! host     ... [ 7 ] [ 8 ]   [ 9 ] [ 10 ]   <-submit-   [ 11 ]
//!                              ^ The GPU runs 9. The host waits for it before it records 12.
//! ```
//!
//! Whatever the host wants to know comes back with a submission, as a [`LateRead`]. A submission is
//! *confirmed* once its completion check (see `completion.rs`) has passed, and only then are its
//! reads delivered.

use super::Gpu;
use super::batch::{Batch, Grid, LateRead, MAX_DISPATCHES, WorkgroupCount};
use super::budget::Measured;
use super::completion::{CompletionCheck, Unconfirmed};
use super::kernel::{Call, Kernel};
use super::transfer::{Region, TRANSFER_BYTES};
use crate::Result;
use crate::progress::Progress;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// The most workgroups that WebGPU allows a dispatch along one axis.
const MAX_WORKGROUPS: u32 = 65_535;
/// The number of unconfirmed submissions at which the host waits, however small they are.
const MAX_IN_FLIGHT: usize = 8;
/// The host waits for the oldest submission while at least this much load is queued behind it.
const LOAD_BEHIND_OLDEST: f64 = 0.5;
/// A dispatch counts as at least this much load, because it takes some microseconds however little
/// it does.
const LEAST_LOAD: f64 = 1.0 / 1024.0;
/// A submission of indirect dispatches lasts at most this many times the target time, however wrong
/// the host's guess at their size is.
const MAX_OVERRUN: f64 = 64.0;
/// A pass is abandoned on cancellation only once it has run for this long, because its work so far
/// is lost then.
const LONG_PASS: Duration = Duration::from_millis(250);

/// A pass whose number of workgroups is computed on the device.
pub(crate) struct IndirectPass<'a> {
    /// The buffer that holds the dispatch arguments of one part, at the byte offset `offset`. It
    /// must keep them until the submission has ended.
    pub sizes: &'a wgpu::Buffer,
    pub offset: u64,
    /// The number of dispatches that the pass is split into. Part p runs the workgroups p, p +
    /// parts, p + 2 * parts and so on.
    pub parts: u32,
    pub guess: PassSize,
}

/// The host's estimate of the size of an indirect pass, and the upper bounds on that size.
#[derive(Clone, Copy)]
pub(crate) struct PassSize {
    pub likely_invocations: u32,
    pub most_invocations: u32,
    /// The load of the pass if it should cover the whole board.
    pub most_load: f64,
}

impl PassSize {
    /// Returns the number of dispatches to split the pass into, so that each is short enough and
    /// within WebGPU's limit on workgroups.
    pub fn parts(self, kernel: &Kernel) -> u32 {
        let by_limit = kernel
            .workgroups(self.most_invocations)
            .div_ceil(MAX_WORKGROUPS);
        by_limit.max(self.load(kernel).ceil() as u32).max(1)
    }

    fn load(self, kernel: &Kernel) -> f64 {
        kernel
            .load(self.likely_invocations)
            .max(self.most_load / MAX_OVERRUN)
    }
}

/// A batch that has been submitted but not yet confirmed.
struct Submission {
    batch: Batch,
    check: Unconfirmed,
    submitted: Instant,
    /// The value of `queued_steps` when the batch was submitted.
    steps: u128,
}

/// The ordered work on one board: the batch that is being recorded, and the submissions in flight.
pub(crate) struct WorkQueue {
    gpu: Gpu,
    check: CompletionCheck,
    batch: Batch,
    /// The unconfirmed submissions, the oldest first.
    in_flight: VecDeque<Submission>,
    /// The time at which the host last saw a submission end. The next cannot have started much
    /// earlier.
    last_wait_ended: Instant,
    /// The number of generations that have been queued. It wraps.
    queued_steps: u128,
    /// The number of generations whose submissions have been confirmed. It wraps.
    confirmed_steps: u128,
}

impl WorkQueue {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            check: CompletionCheck::new(gpu)?,
            batch: Batch::default(),
            in_flight: VecDeque::new(),
            last_wait_ended: Instant::now(),
            queued_steps: 0,
            confirmed_steps: 0,
        })
    }

    /// Queues a pass of `invocations`, in as many dispatches as keep the submissions short.
    pub fn dispatch(&mut self, call: Call<'_>, invocations: u32) -> Result<()> {
        self.dispatch_unless_cancelled(call, invocations, &Progress::default())
    }

    /// Does the same as [`dispatch`](Self::dispatch), but a cancellation may leave a long pass
    /// incomplete.
    pub fn dispatch_unless_cancelled(
        &mut self,
        call: Call<'_>,
        invocations: u32,
        progress: &Progress,
    ) -> Result<()> {
        let (started, total, mut first) = (Instant::now(), call.kernel.workgroups(invocations), 0);
        while first < total {
            if first > 0 && started.elapsed() > LONG_PASS {
                progress.check()?;
            }
            let budget = call.kernel.budget.workgroups();
            let parts = (total - first).div_ceil(budget.min(MAX_WORKGROUPS.into()) as u32);
            let count = (total - first).div_ceil(parts);
            let grid = Grid {
                first,
                step: 1,
                count: WorkgroupCount::Direct(count),
            };
            self.record(call, grid, count.into(), f64::from(count) / budget as f64)?;
            first += count;
        }
        Ok(())
    }

    /// Queues a pass whose size the device computes. A cancellation may leave a long pass
    /// incomplete.
    pub fn dispatch_indirect(
        &mut self,
        call: Call<'_>,
        pass: IndirectPass<'_>,
        progress: &Progress,
    ) -> Result<()> {
        let IndirectPass {
            sizes,
            offset,
            parts,
            guess,
        } = pass;
        let workgroups =
            f64::from(call.kernel.workgroups(guess.likely_invocations)) / f64::from(parts);
        let started = Instant::now();
        for first in 0..parts {
            if first > 0 && started.elapsed() > LONG_PASS {
                progress.check()?;
            }
            let grid = Grid {
                first,
                step: parts,
                count: WorkgroupCount::Indirect(sizes.clone(), offset),
            };
            self.record(
                call,
                grid,
                workgroups,
                guess.load(call.kernel) / f64::from(parts),
            )?;
        }
        Ok(())
    }

    /// Adds a dispatch to the batch, which is submitted first if it has no room. If this fails, the
    /// dispatch has not been recorded.
    fn record(&mut self, call: Call<'_>, grid: Grid, workgroups: f64, load: f64) -> Result<()> {
        if self.batch.load + load > 1.0 || self.batch.dispatch_count() == MAX_DISPATCHES {
            self.submit()?;
        }
        self.batch.add_dispatch(&self.gpu, call, grid)?;
        self.batch.estimate.add(&call.kernel.budget, workgroups);
        self.batch.load += load.max(LEAST_LOAD);
        Ok(())
    }

    /// Queues the zeroing of a buffer.
    pub fn clear(&mut self, buffer: &wgpu::Buffer) -> Result<()> {
        if self.batch.dispatch_count() > 0 || !self.batch.reads.is_empty() {
            self.submit()?;
        }
        self.batch.clears.push(buffer.clone());
        Ok(())
    }

    /// Queues the upload of whole rows of texels.
    pub(super) fn write_region(&mut self, region: Region<'_>, bytes: &[u8]) -> Result<()> {
        // wgpu performs the write before the commands of the next submission, so the work that was
        // recorded earlier must be submitted first.
        self.submit()?;
        self.gpu.write_region(region, bytes);
        self.batch.load = bytes.len() as f64 / f64::from(TRANSFER_BYTES);
        self.submit()
    }

    /// Asks for the words that `buffer` will hold at the end of the batch that is being recorded.
    pub fn read_late(&mut self, buffer: &wgpu::Buffer) -> LateRead {
        self.batch.read_at_end(buffer)
    }

    /// Asks for the words that `buffer` will hold after the work so far, and submits that work.
    pub fn read_soon(&mut self, buffer: &wgpu::Buffer) -> Result<LateRead> {
        let read = self.read_late(buffer);
        self.submit().map(|()| read)
    }

    /// Submits the batch. This waits only if the GPU has enough to do meanwhile.
    pub fn submit(&mut self) -> Result<()> {
        if self.batch.is_empty() {
            return Ok(());
        }
        let check = self.check.submit(&self.batch)?;
        let batch = std::mem::take(&mut self.batch);
        self.in_flight.push_back(Submission {
            batch,
            check,
            submitted: Instant::now(),
            steps: self.queued_steps,
        });
        self.confirm_finished()?;
        while self.in_flight.len() >= MAX_IN_FLIGHT
            || self.load_behind_oldest() >= LOAD_BEHIND_OLDEST
        {
            self.confirm_oldest()?;
        }
        Ok(())
    }

    fn load_behind_oldest(&self) -> f64 {
        self.in_flight
            .iter()
            .skip(1)
            .map(|submission| submission.batch.load)
            .sum()
    }

    /// Confirms the submissions that have ended, and waits for none.
    pub fn confirm_finished(&mut self) -> Result<()> {
        self.gpu.poll()?;
        while self
            .in_flight
            .front()
            .is_some_and(|oldest| oldest.check.read_back.has_arrived())
        {
            self.confirm_oldest()?;
        }
        Ok(())
    }

    /// Waits for a read that has been submitted, and for no later work.
    pub fn wait_for<'a>(&mut self, read: &'a LateRead) -> Result<&'a [u32]> {
        self.confirm_finished()?;
        loop {
            match read.get() {
                Some(words) => return Ok(words),
                None => self.confirm_oldest()?,
            }
        }
    }

    /// Waits until all work so far has been confirmed. The GPU then has nothing to do.
    pub fn finish(&mut self) -> Result<()> {
        self.submit()?;
        self.confirm_finished()?;
        while !self.in_flight.is_empty() {
            self.confirm_oldest()?;
        }
        self.confirmed_steps = self.queued_steps;
        Ok(())
    }

    /// Waits for the oldest submission, checks it, and corrects the kernels' budgets by its
    /// duration.
    fn confirm_oldest(&mut self) -> Result<()> {
        let Submission {
            batch,
            check,
            submitted,
            steps,
        } = self.in_flight.pop_front().expect("work is in flight");
        let had_arrived = check.read_back.has_arrived();
        self.check.wait_and_verify(&batch, check)?;
        self.confirmed_steps = steps;

        if had_arrived {
            batch.estimate.correct(
                Measured::AtMost(submitted.elapsed()),
                self.gpu.is_software(),
            );
        } else {
            let time = submitted.max(self.last_wait_ended).elapsed();
            batch
                .estimate
                .correct(Measured::About(time), self.gpu.is_software());
            self.last_wait_ended = Instant::now();
        }
        Ok(())
    }

    /// Notes that the work queued so far computes `steps` more generations.
    pub fn count_steps(&mut self, steps: u128) {
        self.queued_steps = self.queued_steps.wrapping_add(steps);
    }

    /// Returns how many of the generations given to `count_steps` have not been confirmed.
    pub fn unconfirmed_steps(&self) -> u128 {
        self.queued_steps.wrapping_sub(self.confirmed_steps)
    }
}
