//! Turns a board into layers that a renderer can draw, in the current view.

use super::Timeline;
use super::death::{DeathTimes, Fate};
use super::timeline::EntryId;
use super::verify::Checked;
use crate::board::Rect;
use crate::board::downsample::{self, ALIVE, Blocks, CHANGED};
use crate::engine::Downsampled;
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::render::{Layer, Shading, View, VisibleArea};
use crate::{Cell, Cells, Result, Rule, Size};
use std::sync::Arc;

/// What a flood starts from: a generation, and the last change before it.
type FloodStart = (u128, Option<EntryId>);

pub(super) struct Presenter {
    view: View,
    death_times: Option<(FloodStart, DeathTimes)>,
}

/// The blocks of `visible` that start inside `board`; if there are none, one block of it.
fn blocks_within(visible: VisibleArea, board: Option<Rect>) -> Blocks {
    let Some(board) = board else { return Blocks::covering(visible.area, visible.level) };
    let level = visible.level.min((board.width.max(board.height) as u128).ilog2());
    Blocks::covering(visible.area.intersection(board).unwrap_or(Rect::cell(board.x, board.y)), level)
}

fn plain_shading(rule: Rule) -> Shading {
    match rule {
        Rule::Life(_) => Shading::Density,
        Rule::Barrier(_) => Shading::Barriers,
    }
}

fn flood_start(timeline: &Timeline) -> FloodStart {
    let start = timeline.flood_start();
    (start.generation, timeline.last_entry_before(start))
}

impl Presenter {
    pub fn new(view: View) -> Self {
        Self { view, death_times: None }
    }

    pub fn view(&self) -> View {
        self.view
    }

    /// `None` unless they are wanted, and are of the flood that is showing.
    fn death_times(&self, timeline: &Timeline) -> Option<&DeathTimes> {
        let (start, times) = self.death_times.as_ref()?;
        (*start == flood_start(timeline)).then_some(times)
    }

    pub fn lacks_death_times(&self, timeline: &Timeline) -> bool {
        self.view == View::DeathTime
            && self.view.suits(timeline.simulation().rule)
            && self.death_times(timeline).is_none()
    }

    pub fn find_death_times(&mut self, timeline: &mut Timeline, progress: &Progress) -> Result<()> {
        if !self.lacks_death_times(timeline) {
            return Ok(());
        }
        self.death_times = None;
        let world = timeline.snapshot(timeline.flood_start(), progress)?.world;
        let (Cells::Finite(board), Rule::Barrier(rule)) = (world.cells, world.rule) else {
            unreachable!("the death-time view is of barrier death, which is finite")
        };
        self.death_times = Some((flood_start(timeline), DeathTimes::new(board, rule, world.generation, progress)?));
        Ok(())
    }

    /// What `visible` shows, in a form that `display` can draw.
    pub fn layer(
        &self,
        timeline: &mut Timeline,
        visible: VisibleArea,
        display: Option<&Gpu>,
        may_show_activity: bool,
    ) -> Result<Arc<Layer>> {
        let board = timeline.simulation().size.map(Size::rect);
        let blocks = blocks_within(visible, board);
        if let Some(times) = self.death_times(timeline) {
            let is_over = timeline.simulation().flood().is_settled || timeline.has_just_been_solved();
            let colours = times.colours(blocks, if is_over { u128::MAX } else { timeline.generation() });
            return Ok(Arc::new(Layer {
                blocks,
                picture: Downsampled::Host(colours),
                shading: Shading::Colours,
                board,
            }));
        }
        let picture = match timeline.store().downsample(blocks)? {
            Downsampled::Device(picture) if Some(&picture.gpu) != display => Downsampled::Host(picture.read()?),
            picture => picture,
        };
        let shows_activity = may_show_activity && timeline.store().has_lookback();
        let shading = if shows_activity { Shading::Activity } else { plain_shading(timeline.simulation().rule) };
        Ok(Arc::new(Layer { blocks, picture, shading, board }))
    }

    /// A cell's state, and its fate if the death-time view knows it. `None` outside the board.
    pub fn probe(&self, timeline: &mut Timeline, [x, y]: [i128; 2]) -> Result<Option<(Cell, Option<Fate>)>> {
        if timeline.simulation().size.is_some_and(|size| !size.rect().contains(Rect::cell(x, y))) {
            return Ok(None);
        }
        let cell = timeline.store().read(Rect::cell(x, y))?.get(0, 0);
        Ok(Some((cell, self.death_times(timeline).map(|times| times.fate(x as u32, y as u32)))))
    }
}

impl Checked {
    /// What the checker computed.
    pub(super) fn layer(&self, visible: VisibleArea, rule: Rule) -> Arc<Layer> {
        let blocks = self.blocks(visible);
        self.placed(blocks, self.expected.downsample(blocks, None), plain_shading(rule))
    }

    /// The cells in which the engine differs from that, if any do.
    pub(super) fn differences_layer(&self, visible: VisibleArea) -> Option<Arc<Layer>> {
        let (differing, blocks) = (self.differing.as_ref()?, self.blocks(visible));
        let mut shares = vec![[0; 4]; blocks.len()];
        downsample::downsample_into(&mut shares, CHANGED, blocks, differing, None);
        Some(self.placed(blocks, shares, Shading::Differences))
    }

    fn blocks(&self, visible: VisibleArea) -> Blocks {
        let local = VisibleArea { area: visible.area.shifted(-self.area.x, -self.area.y), ..visible };
        blocks_within(local, Some(self.expected.size().rect()))
    }

    fn placed(&self, blocks: Blocks, shares: downsample::Shares, shading: Shading) -> Arc<Layer> {
        let blocks = Blocks { x: blocks.x + self.area.x, y: blocks.y + self.area.y, ..blocks };
        Arc::new(Layer { blocks, picture: Downsampled::Host(shares), shading, board: Some(self.area) })
    }
}

/// The region with the most change or, without a lookback or any change, the most life. Those in or beside
/// `visited` are passed over until no others are left, and the answer joins them.
pub(super) fn busiest_region(timeline: &mut Timeline, visited: &mut Vec<Rect>) -> Result<Rect> {
    /// The board is seen in 2^this blocks a side at most, and a region is `GROUP` of them a side.
    const BLOCKS_LEVEL: u32 = 10;
    const GROUP: u32 = 16;
    const LONGEST_TOUR: usize = 50;
    let area = timeline.store().extent();
    let blocks = Blocks::covering(area, (area.width.max(area.height) as u128).ilog2().saturating_sub(BLOCKS_LEVEL));
    let shares = timeline.store().downsample(blocks)?.into_shares()?;
    let across = blocks.columns.div_ceil(GROUP);
    let mut sums = vec![(0u32, 0u32); (across * blocks.rows.div_ceil(GROUP)) as usize];
    for (index, share) in (0..).zip(&shares) {
        let sum = &mut sums[(index / blocks.columns / GROUP * across + index % blocks.columns / GROUP) as usize];
        sum.0 += u32::from(share[CHANGED]);
        sum.1 += u32::from(share[ALIVE]);
    }
    let side = i128::from(GROUP) << blocks.level;
    let region = |index: u32| {
        Rect::square(blocks.x + i128::from(index % across) * side, blocks.y + i128::from(index / across) * side, side)
    };
    let mut ranking: Vec<(u32, (u32, u32))> = (0..).zip(sums).collect();
    ranking.sort_by_key(|&(_, sum)| std::cmp::Reverse(sum));
    let is_anything_changing = ranking[0].1.0 > 0;
    let worth_seeing =
        ranking.iter().filter(|&&(_, (changed, alive))| changed > 0 || !is_anything_changing && alive > 0);
    let is_new = |region: &Rect| visited.iter().all(|seen| seen.grown(1).intersection(*region).is_none());
    let next = worth_seeing.map(|&(index, _)| region(index)).find(is_new).filter(|_| visited.len() < LONGEST_TOUR);
    if next.is_none() {
        visited.clear();
    }
    let next = next.unwrap_or(region(ranking[0].0));
    visited.push(next);
    Ok(next)
}
