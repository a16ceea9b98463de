//! Runs a search on threads of its own, and adds their results to the haul in order.
//!
//! The soups are cut into *batches* of consecutive numbers. The threads finish soups in any order, and
//! send the counts of parts of batches. A batch goes into the haul once it is complete, and all batches
//! before it are. So the haul always holds exactly the first N soups.
//!
//! ```text
//!   cpu:   batches --> workers ----------------------------+
//!                                                          v
//!   gpu:   batches --> kernels --+-------------------> Run::wait --> haul
//!                                +--> workers -------------^
//!                                     (the soups that the kernels hand back)
//! ```

use super::counts::{Counts, Settled};
use super::gpu::Driver;
use super::worker::Context;
use super::{Record, lifespans};
use crate::progress::Progress;
use crate::{EngineKind, EngineOptions, Error, Result, crash, threads};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The number of soups in a batch on the host, which is some milliseconds of work.
const HOST_BATCH: u64 = 32;
/// The most soups that the GPU has handed back and no worker has taken. The GPU waits beyond that.
const MAX_WAITING_SOUPS: usize = 1 << 12;
/// The lifespans of the candidates for the longest-lived soups are found once there are this many, or
/// after this time. Finding them cannot be interrupted, so they must not pile up.
const MAX_CANDIDATES: usize = 1 << 14;
const MAX_CANDIDATE_TIME: Duration = Duration::from_secs(2);
/// About the most soups whose counts may wait for [`Run::wait`]. The threads pause beyond that.
const MAX_BACKLOG: u64 = 1 << 14;
/// The fewest parts that may wait, however large the batches are.
const MIN_BACKLOG_PARTS: u64 = 64;

/// The counts of some soups of one batch, with the number of any soup in that batch.
pub(super) type Part = Result<(u64, Counts)>;

/// A search that is running. Dropping it stops its threads.
pub(crate) struct Run {
    context: Arc<Context>,
    record: Record,
    /// The time at which the run started, and the seconds that earlier runs took.
    started: (Instant, f64),
    /// The numbers of the soups that the threads are to run.
    soups: Range<u64>,
    batch_soups: u64,
    parts: Receiver<Part>,
    /// The batches that are not in the haul yet, by their first soup.
    pending: BTreeMap<u64, Counts>,
    /// The soups in the haul that may belong among its longest-lived.
    candidates: Vec<Settled>,
    /// The time at which `candidates` was last emptied.
    resolved_at: Instant,
    threads: Vec<JoinHandle<()>>,
    /// The flag that stops the threads.
    stop: Progress,
}

impl Run {
    /// Starts to add soups to a copy of `record`, until it has `end` of them.
    pub fn start(record: &Record, end: u64, options: &EngineOptions) -> Result<Self> {
        let started = (Instant::now(), record.seconds);
        let context = Arc::new(Context::new(&record.search, options)?);
        (context.least_lifespan).store(lifespans::least_kept(&record.haul), Relaxed);
        let driver = Driver::choose(&record.search, end - record.haul.soups, options)?;
        let engine = match options.kind {
            _ if driver.is_some() => EngineKind::Gpu,
            EngineKind::Auto => EngineKind::Cpu,
            engine => engine,
        };
        let batch_soups = driver.as_ref().map_or(HOST_BATCH, Driver::batch_soups);
        let backlog = (MAX_BACKLOG / batch_soups).max(MIN_BACKLOG_PARTS);
        let (sender, parts) = mpsc::sync_channel(backlog as usize);
        let mut run = Self {
            context,
            record: Record {
                engine,
                adapter: driver.as_ref().map(|driver| driver.adapter.clone()),
                reruns: 0,
                ..record.clone()
            },
            started,
            soups: record.haul.soups..end,
            batch_soups,
            parts,
            pending: BTreeMap::new(),
            candidates: Vec::new(),
            resolved_at: Instant::now(),
            threads: Vec::new(),
            stop: Progress::default(),
        };
        if let Some(driver) = driver {
            run.start_gpu(driver, sender)?;
        } else {
            let firsts = run.soups.clone().step_by(HOST_BATCH as usize);
            let batches = firsts.map(move |first| first..end.min(first.saturating_add(HOST_BATCH)));
            run.start_workers(batches, sender)?;
        }
        Ok(run)
    }

    /// Starts the thread that drives the GPU, and the workers for the soups that it hands back.
    fn start_gpu(&mut self, mut driver: Driver, parts: SyncSender<Part>) -> Result<()> {
        let (sender, handed_back) = mpsc::sync_channel(MAX_WAITING_SOUPS);
        self.start_workers(
            handed_back.into_iter().map(|soup| soup..soup + 1),
            parts.clone(),
        )?;
        let soups = self.soups.clone();
        self.spawn(parts, move |context, stop, parts| {
            // Nothing can be sent once the run has been stopped, and nothing is wanted then.
            let deliver = |first, counts| drop(parts.send(Ok((first, counts))));
            driver.run(context, soups, stop, deliver, |soup| _ = sender.send(soup))
        })
    }

    /// Starts as many workers as rayon has threads, which share out `jobs`. They are not rayon's own
    /// threads, because they would keep those from the census and from the window's board for good.
    fn start_workers(
        &mut self,
        jobs: impl Iterator<Item = Range<u64>> + Send + 'static,
        parts: SyncSender<Part>,
    ) -> Result<()> {
        let jobs = Arc::new(Mutex::new(jobs));
        let is_after_gpu = self.record.engine == EngineKind::Gpu;
        let is_fast = is_after_gpu || self.record.engine == EngineKind::Cpu;
        for _ in 0..rayon::current_num_threads() {
            let jobs = jobs.clone();
            self.spawn(parts.clone(), move |context, stop, parts| {
                let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
                let mut runner = is_fast.then(|| context.runner());
                while let Some(soups) = next_job() {
                    let mut counts = context.count(soups.clone(), runner.as_mut(), stop)?;
                    if is_after_gpu {
                        counts.reruns = counts.soups;
                    }
                    let _ = parts.send(Ok((soups.start, counts)));
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Starts a thread. If its work fails or panics, that is sent as a part, because the batch that it was
    /// working on will never be complete.
    fn spawn(
        &mut self,
        parts: SyncSender<Part>,
        work: impl FnOnce(&Context, &Progress, &SyncSender<Part>) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let (context, stop) = (self.context.clone(), self.stop.clone());
        self.threads.push(threads::spawn("search", move || {
            if let Err(error) = crash::catching(|| work(&context, &stop, &parts)) {
                let _ = parts.send(Err(error));
            }
        })?);
        Ok(())
    }

    /// Returns the number of soups in the haul.
    pub fn soups(&self) -> u64 {
        self.record.haul.soups
    }

    pub fn is_finished(&self) -> bool {
        self.record.haul.soups >= self.soups.end
    }

    /// Adds the results that arrive within `time` to the haul. It returns sooner if the search ends.
    pub fn wait(&mut self, time: Duration) -> Result<()> {
        let deadline = Instant::now() + time;
        while !self.is_finished() && Instant::now() < deadline {
            match (self.parts).recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(part) => self.add(part?)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::machine("the threads of the search have stopped"));
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, (soup, counts): (u64, Counts)) -> Result<()> {
        // The GPU's part is empty if it has handed a whole batch back. That batch may be in the haul by now.
        if counts.soups == 0 {
            return Ok(());
        }
        let batch = soup - (soup - self.soups.start) % self.batch_soups;
        self.pending.entry(batch).or_default().merge(counts);
        while let Some(next) = self.pending.first_entry()
            && *next.key() == self.record.haul.soups
            && next.get().soups
                == self
                    .batch_soups
                    .min(self.soups.end - self.record.haul.soups)
        {
            let mut counts = next.remove();
            self.record.haul.add(&self.context.search, &mut counts);
            self.record.reruns += counts.reruns;
            self.candidates.append(&mut counts.settled);
        }
        if self.candidates.len() >= MAX_CANDIDATES
            || self.resolved_at.elapsed() >= MAX_CANDIDATE_TIME
        {
            self.record()?;
        }
        Ok(())
    }

    /// Returns the result so far. The threads go on meanwhile.
    pub fn record(&mut self) -> Result<&Record> {
        let haul = &mut self.record.haul;
        lifespans::resolve(&self.context, &mut self.candidates, haul)?;
        (self.context.least_lifespan).store(lifespans::least_kept(haul), Relaxed);
        haul.sort();
        self.resolved_at = Instant::now();
        self.record.seconds = self.started.1 + self.started.0.elapsed().as_secs_f64();
        Ok(&self.record)
    }

    /// Stops the threads. The soups that are not in the haul yet are dropped.
    pub fn stop(&mut self) {
        self.stop.cancel();
        // A thread may be waiting to send. The parts end once all threads have.
        self.parts.iter().for_each(drop);
        for thread in self.threads.drain(..) {
            let _ = thread.join();
        }
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.stop();
    }
}
