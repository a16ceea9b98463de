//! The tour of a board's busiest regions.

use crate::Result;
use crate::board::Rect;
use crate::board::downsample::{ALIVE, Blocks, CHANGED};
use crate::playback::timeline::Timeline;

/// The region with the most change or, without a lookback or any change, the most life. Those in or beside
/// `visited` are passed over until no others are left, and the answer joins them.
pub(crate) fn busiest_region(timeline: &mut Timeline, visited: &mut Vec<Rect>) -> Result<Rect> {
    /// The board is seen in 2^this blocks a side at most, and a region is `GROUP` of them a side.
    const BLOCKS_LEVEL: u32 = 10;
    const GROUP: u32 = 16;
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
