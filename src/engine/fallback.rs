//! Moves a running `Simulation` elsewhere when its adapter refuses a kernel.
//!
//! Some kernels are compiled when they are first needed, so an adapter can refuse one in mid-run.
//! The cells are still intact then. They move to the next adapter, or under `auto` to the CPU, and
//! the work is tried again.

use super::simulation::Device;
use super::start::{self, Started};
use super::{Completion, Counts, Downsampled, LateCounts, Simulation, Store};
use crate::board::downsample::Blocks;
use crate::board::{Board, Rect};
use crate::error::Cause;
use crate::progress::Progress;
use crate::{Cells, Result};

impl Simulation {
    /// Runs `work`. Each time that the adapter refuses a kernel, moves a finite board to the next
    /// choice of engine and runs `work` again.
    pub(super) fn retrying<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        loop {
            let refusal = match work(self) {
                Err(error) if error.typed_cause() == Cause::KernelRefused => error,
                outcome => return outcome,
            };
            let (Some(device), Some(size)) = (&self.device, self.size) else {
                return Err(refusal);
            };
            let (options, keeps_lookback, progress) = (
                device.options.clone(),
                device.keeps_lookback,
                Progress::default(),
            );
            let choice = options.choose_after(refusal, size, self.rule, self.edges)?;
            let cells = self.cells(&progress)?;
            let Started { engine, kind, gpu } =
                start::start(choice, cells, self.rule, self.edges, &options, &progress)?;
            self.engine = engine;
            self.kind = kind;
            self.device = gpu.map(|gpu| Device::new(gpu, &options));
            // If there is no memory for the lookback, the activity view shows density instead.
            let _ = self.keep_lookback(keeps_lookback);
        }
    }
}

/// A simulation is itself the store of a finite board on a GPU, so that counting and downsampling
/// are retried if their kernels are refused.
impl Store for Simulation {
    fn cells(&mut self, progress: &Progress) -> Result<Cells> {
        self.engine.store().cells(progress)
    }

    fn extent(&self) -> Rect {
        self.size
            .expect("a board that grows has a store of its own")
            .rect()
    }

    fn counts(&mut self) -> Result<Counts> {
        self.retrying(|simulation| simulation.engine.store().counts())
    }

    fn request_counts(&mut self) -> Result<LateCounts> {
        self.retrying(|simulation| simulation.engine.store().request_counts())
    }

    fn set_completion(&mut self, completion: Completion) -> Result<()> {
        self.engine.store().set_completion(completion)
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.engine.store().read(area)
    }

    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled> {
        self.retrying(|simulation| simulation.engine.store().downsample(blocks))
    }

    fn has_lookback(&mut self) -> bool {
        self.engine.store().has_lookback()
    }
}
