//! The unbounded plane, on a finite board with dead edges that is replaced before the pattern can reach them.

use super::{Counts, Downsampled, Engine, EngineOptions, LifeEngine, Simulation, Steps, Store, Work};
use crate::board::downsample::{Blocks, share_byte};
use crate::board::hash::combine;
use crate::board::{Board, Rect};
use crate::error::refuse;
use crate::progress::Progress;
use crate::{Cells, Edges, Pattern, Result, Rule, World};
use std::collections::VecDeque;

/// The most cells in the board.
const MAX_CELLS: i128 = 1 << 30;
/// A new board has at least this many cells around the pattern, and room for this many generations.
const LEAST_MARGIN: i128 = 64;
const LEAST_GENERATIONS: i128 = 4;

/// A copy of the cells of an area. All beyond it is dead.
struct Snapshot {
    board: Board,
    area: Rect,
}

impl Snapshot {
    /// Without the dead cells around it. One of them stands for an empty plane.
    fn trimmed(self) -> Result<Self> {
        let area = self.board.bounds().map_or(Rect::cell(0, 0), |bounds| bounds.shifted(self.area.x, self.area.y));
        Ok(Self { board: self.read(area)?, area })
    }

    fn read(&self, area: Rect) -> Result<Board> {
        self.board.crop(area.shifted(-self.area.x, -self.area.y))
    }
}

pub(super) struct Growing {
    inner: Simulation,
    /// Where its board lies on the plane.
    frame: Rect,
    options: EngineOptions,
    /// Always trimmed. It answers every question about the cells.
    now: Snapshot,
    /// If they are kept, up to two generations before `now`, the oldest first.
    lookback: Option<VecDeque<Snapshot>>,
    work: Work,
}

/// A board around `bounds`, with the room that a new one has, divided by `divisor`.
fn around(bounds: Rect, rule: Rule, divisor: i128) -> Rect {
    let least = LEAST_MARGIN.max(LEAST_GENERATIONS * i128::from(rule.needs().range));
    bounds.grown(least.max(bounds.width.min(bounds.height) / 4) / divisor)
}

fn check_size(frame: Rect, rule: Rule) -> Result<Rect> {
    if frame.width.saturating_mul(frame.height) > MAX_CELLS {
        refuse!(
            "a pattern with no grid runs {} on a board of at most 2^{} cells, and this one needs {} x {}",
            rule.family_name(),
            MAX_CELLS.ilog2(),
            frame.width,
            frame.height
        );
    }
    Ok(frame)
}

/// A new board around `cells`, on an engine.
fn frame(cells: &Snapshot, rule: Rule, options: &EngineOptions, progress: &Progress) -> Result<(Simulation, Rect)> {
    let frame = check_size(around(cells.area, rule, 1), rule)?;
    options.check_fits(frame.size()?, rule, Edges::Dead)?;
    Ok((Simulation::start(World::new(cells.read(frame)?, rule, Edges::Dead)?, options, progress)?, frame))
}

impl Growing {
    pub fn new(pattern: &Pattern, rule: Rule, options: &EngineOptions, progress: &Progress) -> Result<Self> {
        let area = pattern.bounds().unwrap_or(Rect::cell(0, 0));
        check_size(around(area, rule, 1), rule)?;
        let mut now = Snapshot { board: pattern.crop(area)?, area };
        now.board.limit_ages(rule.last_age())?;
        let (inner, frame) = frame(&now, rule, options, progress)?;
        // Every later board goes to the engine that `auto` has chosen for this one.
        Ok(Self {
            options: options.with_kind(inner.engine()),
            inner,
            frame,
            now,
            lookback: None,
            work: Work::default(),
        })
    }

    pub fn inner(&self) -> &Simulation {
        &self.inner
    }

    /// The generations in which nothing can reach the board's edge, after making sure that there are some.
    fn make_room(&mut self, progress: &Progress) -> Result<u128> {
        let (rule, cells) = (self.inner.rule, self.now.area);
        if !self.frame.contains(around(cells, rule, 2)) {
            (self.inner, self.frame) = frame(&self.now, rule, &self.options, progress)?;
        }
        let frame = self.frame;
        let gaps =
            [cells.x - frame.x, cells.y - frame.y, frame.right() - cells.right(), frame.bottom() - cells.bottom()];
        Ok(gaps.into_iter().fold(i128::MAX, i128::min) as u128 / u128::from(rule.needs().range))
    }

    /// After a failure, `now` is still right, and the board is made again from it.
    fn run(&mut self, generations: u128) -> Result<()> {
        let frame = std::mem::replace(&mut self.frame, Rect::cell(0, 0));
        self.inner.advance(generations)?;
        let area = self.now.area.grown(generations as i128 * i128::from(self.inner.rule.needs().range));
        let board = self.inner.store().read(area.shifted(-frame.x, -frame.y))?;
        let before = std::mem::replace(&mut self.now, Snapshot { board, area }.trimmed()?);
        self.frame = frame;
        self.work.add(self.inner.work().awake_share(), generations);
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

    fn earlier(&self) -> Option<&Snapshot> {
        self.lookback.as_ref().filter(|lookback| lookback.len() == 2).and_then(VecDeque::front)
    }
}

impl Engine for Growing {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        /// Cell updates, times the range, between two chances to cancel.
        const UNINTERRUPTED: u128 = 1 << 31;
        while steps.has_more()? {
            if self.now.board.bounds().is_none() && steps.left() > 2 {
                steps.complete(steps.left() - 2);
            }
            let singles = if self.lookback.is_some() { 2 } else { 0 };
            let room = self.make_room(steps.progress)?;
            let cost = (self.frame.width * self.frame.height) as u128 * u128::from(self.inner.rule.needs().range);
            let generations = steps.left().saturating_sub(singles).min(room).min(UNINTERRUPTED / cost).max(1);
            self.run(generations)?;
            steps.complete(generations);
        }
        Ok(())
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        let (rule, written) = (self.inner.rule, source.size().at(x, y));
        // Dead cells that are written far away need no board.
        let [kept, added] = [(&self.now.board, self.now.area), (source, written)]
            .map(|(board, place)| board.bounds().map(|bounds| bounds.shifted(place.x, place.y)));
        let Some(area) = kept.into_iter().chain(added).reduce(Rect::union) else { return Ok(()) };
        check_size(around(area, rule, 1), rule)?;
        let mut board = self.now.read(area)?;
        board.paste(source, x - area.x, y - area.y)?;
        if self.frame.contains(area) {
            self.inner.write(source, x - self.frame.x, y - self.frame.y)?;
        } else {
            // No pattern has room in this, so the next generation starts with a new board.
            self.frame = Rect::cell(0, 0);
        }
        self.now = Snapshot { board, area }.trimmed()?;
        Ok(())
    }

    fn store(&mut self) -> &mut dyn Store {
        self
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        let Self { now, inner, .. } = *self;
        drop(inner);
        Pattern::from_board(&now.board, now.area.x, now.area.y).map(Cells::Unbounded)
    }
}

impl LifeEngine for Growing {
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
        Pattern::from_board(&self.now.board, self.now.area.x, self.now.area.y).map(Cells::Unbounded)
    }

    fn extent(&self) -> Rect {
        self.now.area
    }

    fn counts(&mut self) -> Result<Counts> {
        let Snapshot { board, area } = &self.now;
        let digest = combine([board.hash(), area.x as u64, area.y as u64]);
        Ok(Counts { population: board.population().into(), barriers: 0, digest })
    }

    fn read(&mut self, area: Rect) -> Result<Board> {
        self.now.read(area)
    }

    fn downsample(&mut self, blocks: Blocks) -> Result<Downsampled> {
        /// Larger blocks are added up from these, so that no copy is much larger than the pattern.
        const MAX_LEVEL: u32 = 7;
        let mut sums = vec![[0f32; 4]; blocks.len()];
        let cells = self.earlier().map_or(self.now.area, |earlier| earlier.area.union(self.now.area));
        if let Some(visible) = cells.intersection(blocks.rect()) {
            let parts = Blocks::covering(visible, blocks.level.min(MAX_LEVEL));
            let earlier = self.earlier().map(|earlier| earlier.read(parts.rect())).transpose()?;
            let shares = self
                .now
                .read(parts.rect())?
                .downsample(Blocks { x: 0, y: 0, ..parts }, earlier.as_ref().map(Board::alive));
            let weight =
                (0.25f32.powi((blocks.level - parts.level) as i32) / f32::from(u8::MAX)).max(f32::MIN_POSITIVE);
            let index = |start: i128, part: usize| ((start + ((part as i128) << parts.level)) >> blocks.level) as usize;
            for (row, shares) in shares.chunks(parts.columns as usize).enumerate() {
                let sums = &mut sums[index(parts.y - blocks.y, row) * blocks.columns as usize..];
                for (column, share) in shares.iter().enumerate() {
                    for (sum, &channel) in sums[index(parts.x - blocks.x, column)].iter_mut().zip(share) {
                        *sum += f32::from(channel) * weight;
                    }
                }
            }
        }
        Ok(Downsampled::Host(sums.into_iter().map(|sum| sum.map(share_byte)).collect()))
    }

    fn has_lookback(&mut self) -> bool {
        self.earlier().is_some()
    }
}
