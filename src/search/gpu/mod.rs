//! Drives the fast path of the `gpu` search, in which thousands of soups share two textures.
//!
//! The kernels make the soups, step them, see that they have settled and count their objects (see
//! `kernels`). The host keeps their queue full, and reads their counts a few submissions late. It also
//! identifies the shapes that they do not know yet, and adds those to their dictionary.

mod kernels;
mod naming;
mod results;
mod table;

#[cfg(test)]
pub(crate) use kernels::shaders;

use super::Search;
use super::counts::Counts;
use super::worker::Context;
use crate::engine::gpu::DeviceCaps;
use crate::gpu::{Gpu, LateRead};
use crate::progress::Progress;
use crate::{EngineKind, EngineOptions, Result};
use kernels::{Kernels, Round, SLOTS_ACROSS};
use results::Batches;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use table::Table;

/// The number of soups that the CPU runs first, so that the dictionary knows the common objects.
const TRIAL_SOUPS: u64 = 256;
/// The kernels number their soups in 32 bits, so they start from 0 again after this many.
const MAX_NUMBERED_SOUPS: u64 = 1 << 30;
/// The number of readings of the results that may be on their way, before the host waits for the oldest.
const MAX_PENDING_READS: usize = 3;

pub(super) struct Driver {
    kernels: Kernels,
    /// The number of rounds between two readings of the results.
    rounds: u32,
    table: Table,
    pub adapter: String,
}

/// Returns a GPU that should finish `soups` sooner than the CPU, if there is one.
fn faster_gpu(soups: u64, options: &EngineOptions) -> Option<Gpu> {
    /// These are rough costs: the seconds to open a device and compile the kernels, the cell updates
    /// that a soup is worth on a GPU, and the seconds that a soup takes on a thread.
    const START_SECONDS: f64 = 2.0;
    const CELLS_PER_SOUP: f64 = 3e7;
    const THREAD_SECONDS: f64 = 1e-4;
    let on_cpu = soups as f64 * THREAD_SECONDS / rayon::current_num_threads() as f64;
    let wins = |rate: f64| START_SECONDS + soups as f64 * CELLS_PER_SOUP / rate < on_cpu;
    let gpu = wins(DeviceCaps::FASTEST_RATE).then(|| options.computing_device().ok())??;
    (!gpu.is_software() && wins(DeviceCaps::of(&gpu).rate)).then_some(gpu)
}

impl Driver {
    /// Returns a driver for this many soups, or `None` if they are to run on the host. Under `auto`, a
    /// GPU that cannot run the kernels is passed over.
    pub fn choose(search: &Search, soups: u64, options: &EngineOptions) -> Result<Option<Self>> {
        match options.kind {
            EngineKind::Gpu => Self::new(&options.computing_device()?, search, soups).map(Some),
            EngineKind::Auto => {
                let started = faster_gpu(soups, options).map(|gpu| Self::new(&gpu, search, soups));
                Ok(started.transpose().unwrap_or_else(|error| {
                    (options.listener).notify(&format!("{error}; going on with the cpu engine"));
                    None
                }))
            }
            _ => Ok(None),
        }
    }

    fn new(gpu: &Gpu, search: &Search, soups: u64) -> Result<Self> {
        // A slot takes 85 KiB. A large GPU needs about 100,000 active tiles to be busy.
        let (most_slots, rounds) = match DeviceCaps::of(gpu) {
            caps if caps.is_software => (256, 1),
            caps if caps.rate < DeviceCaps::FASTEST_RATE => (2048, 2),
            _ => (8192, 6),
        };
        let slots = (soups / 8)
            .clamp(SLOTS_ACROSS.into(), most_slots)
            .next_power_of_two();
        Ok(Self {
            kernels: Kernels::new(gpu, search, slots as u32)?,
            rounds,
            table: Table::default(),
            adapter: gpu.name(),
        })
    }

    pub fn batch_soups(&self) -> u64 {
        kernels::batch_soups(self.kernels.slots).into()
    }

    /// Runs `soups`. It calls `deliver` with the first soup and the counts of each batch, and `hand_back`
    /// with each soup that those counts leave out.
    pub fn run(
        &mut self,
        context: &Context,
        soups: Range<u64>,
        stop: &Progress,
        deliver: impl Fn(u64, Counts),
        hand_back: impl Fn(u64),
    ) -> Result<()> {
        let (trial, mut runner) = (context.search.trial(), context.runner());
        for number in 0..TRIAL_SOUPS {
            stop.check()?;
            runner.count(&trial.soup(number)?);
        }
        let mut reader = context.dictionary.reader();
        for first_soup in soups.clone().step_by(MAX_NUMBERED_SOUPS as usize) {
            let end = soups.end.min(first_soup.saturating_add(MAX_NUMBERED_SOUPS));
            let mut batches = Batches::new(first_soup..end, self.batch_soups());
            let mut reads: VecDeque<LateRead> = VecDeque::new();
            self.kernels.reset_numbers()?;
            while !batches.are_all_taken() {
                stop.check()?;
                if let Some(bytes) = self.table.update(&context.dictionary) {
                    self.kernels.upload_dictionary(&bytes);
                }
                let round = Round {
                    first_soup,
                    allowed_soups: batches.allowed_soups(),
                    least_lifespan: context.least_lifespan.load(Relaxed),
                };
                reads.push_back(self.kernels.submit_rounds(self.rounds, round)?);
                let must_wait = reads.len() > MAX_PENDING_READS;
                let Some(read) = reads.pop_front_if(|read| must_wait || read.get().is_some())
                else {
                    continue;
                };
                let words = bytemuck::cast_slice(self.kernels.queue.wait_for(&read)?);
                let handed_back =
                    batches.add(bytemuck::from_bytes(words), &self.table, &mut reader);
                handed_back.into_iter().for_each(&hand_back);
                while let Some((first, counts)) = batches.take_next() {
                    self.table.note_soups(&counts);
                    deliver(first, counts);
                }
            }
        }
        self.kernels.queue.finish()
    }
}
