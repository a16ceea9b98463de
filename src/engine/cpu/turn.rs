//! Which cells die in one turn of barrier death, 64 cells to an operation.

use crate::board::bits::{BitGrid, WORDS_PER_TASK};
use crate::{BarrierRule, Board, Result, Size};
use rayon::prelude::*;

/// A board's two planes, read under a rule.
#[derive(Clone, Copy)]
pub(super) struct Planes<'a> {
    alive: &'a BitGrid,
    barriers: &'a BitGrid,
    rule: BarrierRule,
}

impl<'a> Planes<'a> {
    pub fn new(board: &'a Board, rule: BarrierRule) -> Self {
        Self { alive: board.alive(), barriers: board.barriers().expect("barrier death has both planes"), rule }
    }

    pub fn size(self) -> Size {
        self.alive.size()
    }

    /// Words in a row.
    pub fn stride(self) -> usize {
        self.alive.stride()
    }

    /// Writes the cells of row `y` that die beside a dead one.
    pub fn mortal(self, y: u32, mortal: &mut [u64]) {
        let (size, alive) = (self.alive.size(), self.alive.row(y));
        if self.rule != BarrierRule::Porous || y == 0 || y + 1 == size.height {
            return mortal.copy_from_slice(alive);
        }
        mortal.copy_from_slice(self.barriers.row(y));
        mortal[0] &= !1;
        mortal[alive.len() - 1] &= self.alive.last_word_mask() >> 1;
        mortal.iter_mut().zip(alive).for_each(|(mortal, alive)| *mortal |= alive);
    }

    /// Writes the cells of row `y` that die in the next turn. `columns` is scratch.
    fn dying(self, y: u32, dying: &mut [u64], columns: &mut [Vec<u64>; 2]) {
        let (stride, height) = (dying.len(), self.alive.size().height);
        // For each column of three rows, with a word to spare at each end: any is dead; all are barriers.
        let [near_dead, walled] = columns;
        near_dead.clear();
        near_dead.resize(stride + 2, 0);
        walled.clear();
        walled.resize(stride + 2, 0);
        let [above, level, below] = [y.saturating_sub(1), y, (y + 1).min(height - 1)]
            .map(|y| (&self.alive.row(y)[..stride], &self.barriers.row(y)[..stride]));
        for index in 0..stride {
            near_dead[index + 1] = !((above.0[index] | above.1[index])
                & (level.0[index] | level.1[index])
                & (below.0[index] | below.1[index]));
            walled[index + 1] = above.1[index] & level.1[index] & below.1[index];
        }
        near_dead[stride] &= self.alive.last_word_mask();
        let erodes = if y == 0 || y + 1 == height { 0 } else { !0 };
        let smothers = if self.rule == BarrierRule::Smother { !0 } else { 0 };
        let (near_dead, walled) = (&near_dead[..stride + 2], &walled[..stride + 2]);
        let west = |words: &[u64], index: usize| words[index + 1] << 1 | words[index] >> 63;
        let east = |words: &[u64], index: usize| words[index + 1] >> 1 | words[index + 2] << 63;
        self.mortal(y, dying);
        for index in 0..stride {
            let enclosed = west(walled, index) & east(walled, index) & above.1[index] & below.1[index] & erodes;
            dying[index] &= west(near_dead, index) | near_dead[index + 1] | east(near_dead, index);
            dying[index] |= enclosed & (level.1[index] | level.0[index] & smothers);
        }
    }

    /// The cells of `rows` that die in the next turn, row after row.
    pub fn dying_in(self, rows: &[u32]) -> Result<Vec<u64>> {
        let stride = self.alive.stride();
        let mut dying = crate::memory::zeroed(rows.len() as u128 * stride as u128, "a turn")?;
        let tasks = dying.par_chunks_mut(stride).zip(rows).with_min_len(WORDS_PER_TASK.div_ceil(stride * 4));
        tasks.for_each_init(Default::default, |columns, (dying, &y)| self.dying(y, dying, columns));
        Ok(dying)
    }
}

/// Whether another turn would leave the board as it is.
pub(crate) fn is_settled(board: &Board, rule: BarrierRule) -> bool {
    let (planes, stride) = (Planes::new(board, rule), board.alive().stride());
    let is_calm = |(dying, columns): &mut (Vec<u64>, [Vec<u64>; 2]), y: u32| {
        planes.dying(y, dying, columns);
        dying.iter().all(|&word| word == 0)
    };
    let rows = (0..board.size().height).into_par_iter().with_min_len(WORDS_PER_TASK.div_ceil(stride));
    rows.map_init(|| (vec![0; stride], Default::default()), is_calm).all(|is_calm| is_calm)
}
