//! Finds the cells that die in one turn of barrier death, 64 cells to an operation. `barrier` plays
//! exact turns with it, and `flood` uses its row masks.
//!
//! A cell dies if it is *mortal* and has a dead neighbour, or if it is *enclosed* by eight
//! barriers. Live cells are mortal, and under the porous rule so are barriers that are not on the
//! board's edge. Enclosure kills barriers, and under the smother rule live cells too.

use crate::board::bits::{BitGrid, WORDS_PER_TASK};
use crate::{BarrierRule, Board, Result, Size};
use rayon::prelude::*;

/// A board's planes of live cells and of barriers, with the rule under which they are read.
#[derive(Clone, Copy)]
pub(super) struct Planes<'a> {
    alive: &'a BitGrid,
    barriers: &'a BitGrid,
    rule: BarrierRule,
}

impl<'a> Planes<'a> {
    pub fn new(board: &'a Board, rule: BarrierRule) -> Self {
        Self {
            alive: board.alive(),
            barriers: board.barriers().expect("barrier death has both planes"),
            rule,
        }
    }

    pub fn size(self) -> Size {
        self.alive.size()
    }

    /// Returns the number of words in a row.
    pub fn stride(self) -> usize {
        self.alive.stride()
    }

    /// Writes to `mortal` the cells of row `y` that would die beside a dead one.
    pub fn mortal(self, y: u32, mortal: &mut [u64]) {
        let (size, alive) = (self.alive.size(), self.alive.row(y));
        if self.rule != BarrierRule::Porous || y == 0 || y + 1 == size.height {
            return mortal.copy_from_slice(alive);
        }
        mortal.copy_from_slice(self.barriers.row(y));
        mortal[0] &= !1;
        mortal[alive.len() - 1] &= self.alive.last_word_mask() >> 1;
        mortal
            .iter_mut()
            .zip(alive)
            .for_each(|(mortal, alive)| *mortal |= alive);
    }

    /// Adds the dead cells of row `y` to `cells`.
    pub fn add_dead(self, y: u32, cells: &mut [u64]) {
        for ((cells, alive), barriers) in cells
            .iter_mut()
            .zip(self.alive.row(y))
            .zip(self.barriers.row(y))
        {
            *cells |= !(alive | barriers);
        }
        cells[self.stride() - 1] &= self.alive.last_word_mask();
    }

    /// Adds the cells of row `y` that die because eight barriers enclose them.
    pub fn add_enclosed(self, y: u32, cells: &mut [u64], scratch: &mut Vec<u64>) {
        if y == 0 || y + 1 == self.size().height {
            return;
        }
        let stride = cells.len();
        let [above, level, below] = [y - 1, y, y + 1].map(|y| &self.barriers.row(y)[..stride]);
        let (alive, walled) = (&self.alive.row(y)[..stride], padded(scratch, stride));
        for index in 0..stride {
            walled[index + 1] = above[index] & level[index] & below[index];
        }
        let smothers = if self.rule == BarrierRule::Smother {
            !0
        } else {
            0
        };
        for index in 0..stride {
            let enclosed = west(walled, index) & east(walled, index) & above[index] & below[index];
            cells[index] |= enclosed & (level[index] | alive[index] & smothers);
        }
    }

    /// Writes the cells of row `y` that die in the next turn.
    fn dying(self, y: u32, dying: &mut [u64], scratch: &mut Vec<u64>) {
        let stride = dying.len();
        let near_dead = padded(scratch, stride);
        for y in y.saturating_sub(1)..self.size().height.min(y + 2) {
            self.add_dead(y, &mut near_dead[1..=stride]);
        }
        self.mortal(y, dying);
        for index in 0..stride {
            dying[index] &= west(near_dead, index) | near_dead[index + 1] | east(near_dead, index);
        }
        self.add_enclosed(y, dying, scratch);
    }

    /// Returns the cells of `rows` that die in the next turn, row after row.
    pub fn dying_in(self, rows: &[u32]) -> Result<Vec<u64>> {
        let stride = self.alive.stride();
        let mut dying = crate::memory::zeroed(rows.len() as u128 * stride as u128, "a turn")?;
        let tasks = dying
            .par_chunks_mut(stride)
            .zip(rows)
            .with_min_len(WORDS_PER_TASK.div_ceil(stride * 4));
        tasks.for_each_init(Default::default, |scratch, (dying, &y)| {
            self.dying(y, dying, scratch)
        });
        Ok(dying)
    }
}

/// Returns `scratch` as an empty row of `stride` words, with a spare word at each end.
#[inline]
fn padded(scratch: &mut Vec<u64>, stride: usize) -> &mut [u64] {
    scratch.clear();
    scratch.resize(stride + 2, 0);
    &mut scratch[..stride + 2]
}

/// Returns the western neighbours of the cells of word `index`, in a [padded] row.
#[inline]
fn west(row: &[u64], index: usize) -> u64 {
    row[index + 1] << 1 | row[index] >> 63
}

/// Returns the eastern neighbours of the cells of word `index`, in a [padded] row.
#[inline]
fn east(row: &[u64], index: usize) -> u64 {
    row[index + 1] >> 1 | row[index + 2] << 63
}

/// Returns whether another turn would leave the board as it is.
pub(crate) fn is_settled(board: &Board, rule: BarrierRule) -> bool {
    let (planes, stride) = (Planes::new(board, rule), board.alive().stride());
    let is_unchanged = |(dying, scratch): &mut (Vec<u64>, Vec<u64>), y: u32| {
        planes.dying(y, dying, scratch);
        dying.iter().all(|&word| word == 0)
    };
    let rows = (0..board.size().height)
        .into_par_iter()
        .with_min_len(WORDS_PER_TASK.div_ceil(stride));
    rows.map_init(|| (vec![0; stride], Default::default()), is_unchanged)
        .all(|is_unchanged| is_unchanged)
}
