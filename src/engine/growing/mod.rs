//! Runs the unbounded plane for the rules that HashLife does not: Generations and Larger than Life.
//!
//! The pattern runs in an inner `Simulation`, on a finite board with dead edges, which is replaced
//! before the pattern can reach them. The *frame* is the region of the plane that this board holds.
//! It leaves out wide empty bands (see `packed`), and a *seam* is where a band was left out.
//!
//! This engine and `Simulation` refer to each other on purpose: the inner board needs the same
//! choice of engine, and the same fallback between adapters, as any other finite board.

mod packed;

use super::{Counts, Downsampled, Engine, EngineOptions, Simulation, Steps, Store, Work};
use crate::board::downsample::{Blocks, share_byte};
use crate::board::hash::combine;
use crate::board::{Board, Rect};
use crate::progress::Progress;
use crate::{Cells, Edges, Error, Pattern, Result, Rule, World};
use packed::{PackedBoard, Region};
use std::collections::VecDeque;
use std::hash::BuildHasher;

/// The most cells that the inner board may have.
const MAX_CELLS: i128 = 1 << 30;
/// The fewest dead cells that a new board has on each side of the pattern.
const LEAST_MARGIN: i128 = 64;
/// The fewest generations of growth for which a new board has room.
const LEAST_GENERATIONS: i128 = 4;

/// An engine for the unbounded plane that delegates to an engine for finite boards.
pub(super) struct Growing {
    pub inner: Simulation,
    /// The part of the plane that the board of `inner` holds. It is `None` if that board is out of
    /// date.
    frame: Option<Region>,
    options: EngineOptions,
    /// The current cells, always trimmed to the smallest region. All reads are answered from this
    /// copy, not from `inner`.
    now: PackedBoard,
    /// Up to two generations before `now`, the oldest first, or `None` if they are not kept.
    lookback: Option<VecDeque<PackedBoard>>,
    work: Work,
}

/// Returns how many dead cells a new board has around the cells of `region`.
fn margin(region: &Region, rule: Rule) -> i128 {
    let [width, height] = region.sides();
    LEAST_MARGIN
        .max(LEAST_GENERATIONS * i128::from(rule.requirements().range))
        .max(width.min(height) / 4)
}

/// Returns the region of a new board around `cells`, or refuses one that is too large.
fn frame_around(cells: &Region, rule: Rule) -> Result<Region> {
    let frame = cells.grown(margin(cells, rule));
    let [width, height] = frame.sides();
    if width.saturating_mul(height) > MAX_CELLS {
        return Err(too_large(rule, format_args!("needs {width} x {height}")));
    }
    Ok(frame)
}

fn too_large(rule: Rule, need: impl std::fmt::Display) -> Error {
    let (family, power) = (rule.family_name(), MAX_CELLS.ilog2());
    Error::input(format!(
        "a pattern with no grid runs {family} on a board of at most 2^{power} cells, and this one {need}"
    ))
}

/// Starts an engine on a new board around `cells`, and returns it with the board's frame.
fn start(
    cells: &PackedBoard,
    rule: Rule,
    options: &EngineOptions,
    progress: &Progress,
) -> Result<(Simulation, Region)> {
    let frame = frame_around(&cells.region, rule)?;
    options.check_fits(frame.size()?, rule, Edges::Dead)?;
    let PackedBoard { board, region } = cells.repacked(frame)?;
    Ok((
        Simulation::start(World::new(board, rule, Edges::Dead)?, options, progress)?,
        region,
    ))
}

impl Growing {
    pub fn new(
        pattern: &Pattern,
        rule: Rule,
        options: &EngineOptions,
        progress: &Progress,
    ) -> Result<Self> {
        if pattern.population()? > MAX_CELLS as u128 {
            return Err(too_large(rule, "has more"));
        }
        let region = Region::of_pattern(pattern);
        frame_around(&region, rule)?;
        let mut now = PackedBoard::of_pattern(pattern, region)?.trimmed()?;
        now.board.limit_ages(rule.last_age())?;
        let (inner, frame) = start(&now, rule, options, progress)?;
        // Every later board goes to the engine that `auto` has chosen for this one.
        Ok(Self {
            options: options.with_kind(inner.engine()),
            inner,
            frame: Some(frame),
            now,
            lookback: None,
            work: Work::default(),
        })
    }

    /// Takes the frame, after replacing the board if the cells have come near its edges.
    fn take_frame(&mut self, progress: &Progress) -> Result<Region> {
        let (rule, cells) = (self.inner.rule, &self.now.region);
        if let Some(frame) = self
            .frame
            .take()
            .filter(|frame| cells.room_within(frame) >= margin(cells, rule) / 2)
        {
            return Ok(frame);
        }
        let (inner, frame) = start(&self.now, rule, &self.options, progress)?;
        self.inner = inner;
        Ok(frame)
    }

    /// Runs the inner board, and reads its cells back into `now`. After a failure, `now` is still
    /// valid, and the next run rebuilds the board from it.
    fn run(&mut self, frame: Region, generations: u128, progress: &Progress) -> Result<()> {
        self.inner
            .advance_with_progress(generations, &progress.uncounted())?;
        let whole = PackedBoard {
            board: self.inner.store().read(frame.size()?.rect())?,
            region: frame,
        };
        let before = std::mem::replace(&mut self.now, whole.trimmed()?);
        self.frame = Some(whole.region);
        self.work.add(self.inner.work().active_share(), generations);
        match &mut self.lookback {
            Some(lookback) if generations == 1 => {
                lookback.drain(..lookback.len().saturating_sub(1));
                lookback.push_back(before);
            }
            Some(lookback) => lookback.clear(),
            None => {}
        }
        Ok(())
    }

    /// Returns the cells of two generations ago, if they are known.
    fn earlier(&self) -> Option<&PackedBoard> {
        self.lookback
            .as_ref()
            .filter(|lookback| lookback.len() == 2)
            .and_then(VecDeque::front)
    }
}

impl Engine for Growing {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        /// The most work between two chances to cancel, as cell updates times the rule's range.
        const UNINTERRUPTED: u128 = 1 << 31;
        while steps.has_more()? {
            if self.now.board.bounds().is_none() && steps.left() > 2 {
                steps.complete(steps.left() - 2);
            }
            let singles = if self.lookback.is_some() { 2 } else { 0 };
            let (frame, range) = (
                self.take_frame(steps.progress)?,
                u128::from(self.inner.rule.requirements().range),
            );
            // Nothing can reach an edge of the board, or a seam within it, in this many
            // generations.
            let room = self.now.region.room_within(&frame) as u128 / range;
            let cost = u128::from(frame.size()?.area()) * range;
            let generations = steps
                .left()
                .saturating_sub(singles)
                .min(room)
                .min(UNINTERRUPTED / cost)
                .max(1);
            self.run(frame, generations, steps.progress)?;
            steps.complete(generations);
        }
        Ok(())
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        let written = PackedBoard {
            board: source.try_clone()?,
            region: source.size().at(x, y).into(),
        };
        // Dead cells that are written far away need no board.
        let occupied = [&self.now, &written]
            .into_iter()
            .filter(|cells| cells.board.bounds().is_some());
        let Some(region) = occupied
            .map(PackedBoard::occupied)
            .reduce(|one, other| one.union(&other))
        else {
            return Ok(());
        };
        frame_around(&region, self.inner.rule)?;
        let mut cells = self.now.repacked(region)?;
        cells.paste(&written)?;
        let now = cells.trimmed()?;
        if let Some(frame) = self
            .frame
            .take()
            .filter(|frame| now.region.room_within(frame) >= 0)
        {
            written.for_each_part_in(&frame, |part, x, y| self.inner.write(part, x, y))?;
            self.frame = Some(frame);
        }
        self.now = now;
        Ok(())
    }

    fn store(&mut self) -> &mut dyn Store {
        self
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        let Self { now, inner, .. } = *self;
        drop(inner);
        now.to_pattern().map(Cells::Unbounded)
    }

    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        self.lookback = keep.then(|| self.lookback.take().unwrap_or_default());
        Ok(())
    }

    fn work(&self) -> Work {
        self.work
    }
}

impl Store for Growing {
    fn cells(&mut self, _: &Progress) -> Result<Cells> {
        self.now.to_pattern().map(Cells::Unbounded)
    }

    fn extent(&self) -> Rect {
        self.now.region.bounds()
    }

    fn counts(&mut self) -> Result<Counts> {
        let PackedBoard { board, region } = &self.now;
        let digest = combine([board.hash(), rustc_hash::FxBuildHasher.hash_one(region)]);
        Ok(Counts {
            population: board.population().into(),
            barriers: 0,
            digest,
        })
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.now.read(area)
    }

    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled> {
        /// The level of the largest blocks that are downsampled directly. Larger blocks are added
        /// up from these, so that no copy is much larger than the pattern.
        const MAX_LEVEL: u32 = 7;
        let mut sums = vec![[0f32; 4]; blocks.len()];
        let region = self.earlier().map_or(self.now.region.clone(), |earlier| {
            earlier.region.union(&self.now.region)
        });
        for visible in region
            .rects()
            .filter_map(|area| area.intersection(blocks.rect()))
        {
            let parts = Blocks::covering(visible, blocks.level.min(MAX_LEVEL));
            // The parts may reach into a neighbouring rectangle, whose cells must not count twice.
            let read = |cells: &PackedBoard| cells.repacked(visible.into())?.read(parts.rect());
            let earlier = self.earlier().map(read).transpose()?;
            let shares = read(&self.now)?.downsample(
                Blocks {
                    x: 0,
                    y: 0,
                    ..parts
                },
                earlier.as_ref().map(Board::alive),
            );
            let weight = (0.25f32.powi((blocks.level - parts.level) as i32) / f32::from(u8::MAX))
                .max(f32::MIN_POSITIVE);
            let index = |start: i128, part: usize| {
                ((start + ((part as i128) << parts.level)) >> blocks.level) as usize
            };
            for (row, shares) in shares.chunks(parts.columns as usize).enumerate() {
                let sums = &mut sums[index(parts.y - blocks.y, row) * blocks.columns as usize..];
                for (column, share) in shares.iter().enumerate() {
                    for (sum, &channel) in sums[index(parts.x - blocks.x, column)]
                        .iter_mut()
                        .zip(share)
                    {
                        *sum += f32::from(channel) * weight;
                    }
                }
            }
        }
        Ok(Downsampled::Host(
            sums.into_iter().map(|sum| sum.map(share_byte)).collect(),
        ))
    }

    fn has_lookback(&mut self) -> bool {
        self.earlier().is_some()
    }
}
