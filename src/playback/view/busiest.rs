//! Finds the regions of a board where the most cells change, for the window's command that moves
//! the camera to them. Repeated calls make a *tour*, from the busiest region to quieter ones.
//! Change is measured against the *lookback*, which is the engine's copy of the cells of two
//! generations ago.

use crate::Result;
use crate::board::Rect;
use crate::board::downsample::{ALIVE, Blocks, CHANGED};
use crate::playback::timeline::Timeline;

/// Returns the region with the most change or, if there is no lookback or no change, the most live
/// cells, and adds it to `visited`. Regions in or beside `visited` are skipped. When no others are
/// left, or the tour has grown too long, it starts again.
pub(crate) fn busiest_region(timeline: &mut Timeline, visited: &mut Vec<Rect>) -> Result<Rect> {
    /// The board is downsampled to between 2^`BLOCKS_LEVEL` and twice as many blocks on its longer
    /// side. A smaller board has a block for each cell.
    const BLOCKS_LEVEL: u32 = 10;
    /// The side of a region, in blocks.
    const GROUP: u32 = 16;
    /// The most regions in a tour.
    const LONGEST_TOUR: usize = 50;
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
    let region = |index: u32| {
        Rect::square(
            blocks.x + i128::from(index % across) * side,
            blocks.y + i128::from(index / across) * side,
            side,
        )
    };
    let mut ranking: Vec<(u32, (u32, u32))> = (0..).zip(sums).collect();
    ranking.sort_by_key(|&(_, sum)| std::cmp::Reverse(sum));
    let is_anything_changing = ranking[0].1.0 > 0;
    let worth_seeing = ranking
        .iter()
        .filter(|&&(_, (changed, alive))| changed > 0 || !is_anything_changing && alive > 0);
    let is_new = |region: &Rect| {
        visited
            .iter()
            .all(|seen| seen.grown(1).intersection(*region).is_none())
    };
    let next = worth_seeing
        .map(|&(index, _)| region(index))
        .find(is_new)
        .filter(|_| visited.len() < LONGEST_TOUR);
    if next.is_none() {
        visited.clear();
    }
    let next = next.unwrap_or(region(ranking[0].0));
    visited.push(next);
    Ok(next)
}
