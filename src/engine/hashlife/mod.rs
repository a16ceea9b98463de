//! The `hashlife` engine: Gosper's HashLife under a memory bound, for the unbounded plane and very
//! long jumps. It advances a `Pattern`, whose quadtree nodes (*squares*) live in a `Forest`.
//!
//! A jump is made of steps that are powers of two. A step that runs out of memory is given up,
//! which loses nothing but time: the garbage is collected, and the step is tried again or in
//! halves.

mod future;
mod leaf;

use super::cpu::simd::InstructionSet;
use super::host::HostPattern;
use super::{Engine, Steps, Store};
use crate::error::Cause;
use crate::plane::forest::Forest;
use crate::plane::{MAX_LEVEL, Pattern, Square};
use crate::progress::Progress;
use crate::rule::TwoStateRule;
use crate::{Board, Cells, Error, Result, memory};
use future::Stepper;
use leaf::LeafRule;

/// A step is at most 2^`MAX_STEP` generations, which leaves the largest tree room to move.
const MAX_STEP: u32 = MAX_LEVEL - 4;
/// A new engine's first step is at most 2^`FIRST_STEP` generations.
const FIRST_STEP: u32 = 10;

pub(super) struct Hashlife {
    store: HostPattern,
    rule: LeafRule,
    /// The memory bound, as a number of squares in the forest.
    max_squares: usize,
    /// The base-2 logarithm of the longest step to try next. It starts small and grows as steps
    /// succeed, so that a long jump shows progress.
    reach: u32,
    /// The number of squares that the last garbage collection left.
    survivors: usize,
}

impl Hashlife {
    /// Creates an engine whose memory bound is `bytes`, capped at the free memory. The default
    /// bound is half of the free memory.
    pub fn new(pattern: Pattern, rule: TwoStateRule, bytes: Option<u64>) -> Self {
        let free = memory::available().saturating_add(pattern.bytes() as u64);
        let bytes = bytes.map_or(free / 2, |bytes| bytes.min(free));
        let max_squares =
            (bytes / Forest::BYTES_PER_SQUARE as u64).min(Forest::MAX_SQUARES as u64) as usize;
        Self {
            store: HostPattern::new(pattern),
            rule: LeafRule::new(rule, InstructionSet::best()),
            max_squares,
            reach: FIRST_STEP,
            survivors: 0,
        }
    }

    /// Returns `root` after 2^`step` generations, or `None` if memory ran out or the work was
    /// cancelled.
    fn stepped(&mut self, root: Square, step: u32, progress: &Progress) -> Result<Option<Square>> {
        let forest = &mut self.store.pattern.forest;
        // A square's future is its middle, so the pattern needs empty space around it to move into.
        let mut root = root.expanded(forest)?.expanded(forest)?;
        while root.level < step + 3 {
            root = root.expanded(forest)?;
        }
        let mut stepper = Stepper {
            forest,
            rule: &self.rule,
            step,
            max_squares: self.max_squares,
            progress,
        };
        let future = stepper.future(root.id, root.level);
        Ok(future.map(|id| Square::root(id, root.level - 1).trimmed(forest)))
    }

    /// Advances the pattern and its lookback (the cells of two generations ago) by 2^`step`
    /// generations. Returns false, and moves neither, if either step is given up.
    fn try_step(&mut self, step: u32, progress: &Progress) -> Result<bool> {
        let Some(root) = self.stepped(self.store.pattern.root, step, progress)? else {
            return Ok(false);
        };
        self.store.lookback = match self.store.lookback {
            Some((lookback, 2)) => match self.stepped(lookback, step, progress)? {
                None => return Ok(false),
                moved => moved.map(|lookback| (lookback, 2)),
            },
            lookback => lookback.map(|(lookback, lag)| (lookback, lag + 1)),
        };
        self.store.pattern.root = root;
        Ok(true)
    }

    /// Frees the squares that neither the pattern nor its lookback uses. With `keep_futures`,
    /// memoised results are kept too, unless they leave the forest at least half full.
    fn collect_garbage(&mut self, mut keep_futures: bool) {
        loop {
            let HostPattern { pattern, lookback } = &mut self.store;
            let mut roots = vec![&mut pattern.root.id];
            roots.extend(lookback.as_mut().map(|(root, _)| &mut root.id));
            pattern.forest.collect_garbage(&mut roots, keep_futures);
            self.survivors = pattern.forest.len();
            if !std::mem::take(&mut keep_futures) || self.survivors < self.max_squares / 2 {
                return;
            }
        }
    }

    fn out_of_memory(&self) -> Error {
        let bytes =
            |squares: usize| memory::format_bytes((squares * Forest::BYTES_PER_SQUARE) as u128);
        let (pattern, bound) = (bytes(self.survivors), bytes(self.max_squares));
        Error::new(
            Cause::HashlifeMemoryBound,
            format!(
                "the pattern does not fit in memory: it takes {pattern} before a step, and the bound is {bound}"
            ),
        )
    }
}

impl Engine for Hashlife {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        let (generations, progress) = (steps.left(), steps.progress);
        let mut failures = 0;
        while steps.has_more()? {
            let is_lookback_starting = self.store.lookback.is_some_and(|(_, lag)| lag < 2);
            let step = if is_lookback_starting {
                0
            } else {
                steps.left().ilog2().min(self.reach)
            };
            let before = self.store.pattern.forest.len();
            if self.try_step(step, progress)? {
                let had_spare_memory =
                    self.store.pattern.forest.len() - before < self.max_squares / 4;
                // Steps of 1, 1, 2, 4, ... end exactly on a power of two.
                let keeps_powers = steps.left() < generations || generations == 1 << step;
                if step == self.reach && step < MAX_STEP && had_spare_memory && keeps_powers {
                    self.reach += 1;
                }
                failures = 0;
                steps.complete(1 << step);
                continue;
            }
            progress.check()?;
            failures += 1;
            if step == 0 && failures > 2 && before <= self.survivors {
                return Err(self.out_of_memory());
            }
            if failures > 1 && step > 0 {
                self.reach = step - 1;
                failures = 1;
            }
            self.collect_garbage(failures < 2);
        }
        Ok(())
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.store.write(source, x, y)
    }

    fn store(&mut self) -> &mut dyn Store {
        // Edits and views make garbage too.
        if self.store.pattern.forest.len()
            > self.max_squares.max(self.survivors + self.survivors / 4)
        {
            self.collect_garbage(true);
        }
        &mut self.store
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        Ok(Cells::Unbounded(self.store.pattern.compacted()))
    }

    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        self.store.keep_lookback(keep);
        Ok(())
    }
}
