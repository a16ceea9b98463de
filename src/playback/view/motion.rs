//! Finds the regions of a board in which something new is happening, for ambient mode. A *survey*
//! looks for cells that differ from the *lookback*, which is the engine's copy of the cells of two
//! generations ago. That leaves out still lifes and blinkers. An oscillator of a longer period, such
//! as a pulsar, is left out once its region has been seen with the same numbers of cells before.

use super::busiest::{Region, ranked_regions};
use crate::Result;
use crate::playback::timeline::Timeline;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// The most pairs of numbers that are remembered of a region. They cover a pentadecathlon, of period
/// 15, beside a blinker.
const REMEMBERED: usize = 30;

/// The numbers of changed and of live cells that each changing region has lately had, by the
/// region's top left.
#[derive(Default)]
pub(crate) struct MotionSurvey(FxHashMap<[i128; 2], VecDeque<[f64; 2]>>);

impl MotionSurvey {
    /// Returns the regions that move, with the busiest first, or `None` if the engine has no
    /// lookback now. The engine keeps one from now on, until the view is next set.
    pub fn take(&mut self, timeline: &mut Timeline) -> Result<Option<Vec<Region>>> {
        timeline.keep_lookback(true);
        if !timeline.store().has_lookback() {
            return Ok(None);
        }
        let (mut earlier, mut regions) = (std::mem::take(&mut self.0), ranked_regions(timeline)?);
        regions.retain(|region| region.changed > 0.0);
        regions.retain(|region| {
            let (corner, numbers) = (
                [region.area.x, region.area.y],
                [region.changed, region.alive],
            );
            let mut seen = earlier.remove(&corner).unwrap_or_default();
            let is_new = !seen.contains(&numbers);
            if is_new {
                seen.push_front(numbers);
                seen.truncate(REMEMBERED);
            }
            self.0.insert(corner, seen);
            is_new
        });
        Ok(Some(regions))
    }
}
