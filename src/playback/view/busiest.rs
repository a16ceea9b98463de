//! Finds the regions of a board where the most cells change, for the window's command that moves
//! the camera to them. Repeated calls make a *tour*, from the busiest region to quieter ones.
//! Change is measured against the *lookback*, which is the engine's copy of the cells of two
//! generations ago.

use crate::Result;
use crate::board::Rect;
use crate::board::downsample::{ALIVE, Blocks, CHANGED};
use crate::playback::timeline::Timeline;

/// The board is downsampled to between 2^`BLOCKS_LEVEL` and twice as many blocks on its longer
/// side. A smaller board has a block for each cell.
const BLOCKS_LEVEL: u32 = 10;
/// The side of a region, in blocks.
const GROUP: u32 = 16;
/// The most regions in a tour.
const LONGEST_TOUR: usize = 50;

/// One square of a grid that covers the board, with its rough numbers of cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Region {
    pub area: Rect,
    pub changed: f64,
    pub alive: f64,
}

/// Returns every region, in order of falling change and then of falling population.
pub(super) fn ranked_regions(timeline: &mut Timeline) -> Result<Vec<Region>> {
    let area = timeline.store().extent();
    let blocks = Blocks::covering(
        area,
        (area.width.max(area.height) as u128)
            .ilog2()
            .saturating_sub(BLOCKS_LEVEL),
    );
    let shares = timeline.store().downsample(blocks)?.into_shares()?;
    let across = blocks.columns.div_ceil(GROUP);
    let mut sums = vec![(0u32, 0u32); (across * blocks.rows.div_ceil(GROUP)) as usize];
    for (index, share) in (0..).zip(&shares) {
        let sum = &mut sums
            [(index / blocks.columns / GROUP * across + index % blocks.columns / GROUP) as usize];
        sum.0 += u32::from(share[CHANGED]);
        sum.1 += u32::from(share[ALIVE]);
    }
    let side = i128::from(GROUP) << blocks.level;
    let cells_per_share = 4f64.powi(blocks.level as i32) / 255.0;
    let mut ranking: Vec<(u32, (u32, u32))> = (0..).zip(sums).collect();
    ranking.sort_by_key(|&(_, sum)| std::cmp::Reverse(sum));
    let region = |(index, (changed, alive)): (u32, (u32, u32))| Region {
        area: Rect::square(
            blocks.x + i128::from(index % across) * side,
            blocks.y + i128::from(index / across) * side,
            side,
        ),
        changed: f64::from(changed) * cells_per_share,
        alive: f64::from(alive) * cells_per_share,
    };
    Ok(ranking.into_iter().map(region).collect())
}

/// Returns the region with the most change or, if there is no lookback or no change, the most live
/// cells, and adds it to `visited`. Regions in or beside `visited` are skipped. When no others are
/// left, or the tour has grown too long, it starts again.
pub(crate) fn busiest_region(timeline: &mut Timeline, visited: &mut Vec<Rect>) -> Result<Rect> {
    let ranking = ranked_regions(timeline)?;
    let is_anything_changing = ranking[0].changed > 0.0;
    let is_worth_seeing =
        |region: &&Region| region.changed > 0.0 || !is_anything_changing && region.alive > 0.0;
    let is_new = |area: &Rect| {
        visited
            .iter()
            .all(|seen| seen.grown(1).intersection(*area).is_none())
    };
    let next = ranking
        .iter()
        .filter(is_worth_seeing)
        .map(|region| region.area)
        .find(is_new)
        .filter(|_| visited.len() < LONGEST_TOUR);
    if next.is_none() {
        visited.clear();
    }
    let next = next.unwrap_or(ranking[0].area);
    visited.push(next);
    Ok(next)
}
