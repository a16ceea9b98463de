//! Barrier death, 64 cells to an operation.

use crate::board::bits::{BitGrid, WORDS_PER_TASK};
use crate::engine::host::HostBoard;
use crate::engine::{Engine, Flood, Store};
use crate::progress::Progress;
use crate::{BarrierRule, Board, Cells, Result};
use rayon::prelude::*;

pub(super) struct Barrier {
    store: HostBoard,
    rule: BarrierRule,
    flood: Flood,
}

/// A board's two planes, read under a rule.
#[derive(Clone, Copy)]
pub(super) struct Planes<'a> {
    alive: &'a BitGrid,
    barriers: &'a BitGrid,
    rule: BarrierRule,
}

impl<'a> Planes<'a> {
    pub fn new(board: &'a Board, rule: BarrierRule) -> Self {
        Self { alive: &board.alive, barriers: board.barriers.as_ref().expect("barrier death has both planes"), rule }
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
    let (planes, stride) = (Planes::new(board, rule), board.alive.stride());
    let is_calm = |(dying, columns): &mut (Vec<u64>, [Vec<u64>; 2]), y: u32| {
        planes.dying(y, dying, columns);
        dying.iter().all(|&word| word == 0)
    };
    let rows = (0..board.size().height).into_par_iter().with_min_len(WORDS_PER_TASK.div_ceil(stride));
    rows.map_init(|| (vec![0; stride], Default::default()), is_calm).all(|is_calm| is_calm)
}

impl Barrier {
    pub fn new(board: Board, rule: BarrierRule) -> Self {
        Self { store: HostBoard::new(board), rule, flood: Flood::default() }
    }
}

/// Plays a turn on `rows`, and returns the rows that can change in the next one.
fn turn(board: &mut Board, rule: BarrierRule, rows: &[u32]) -> Result<Vec<u32>> {
    let dying = Planes::new(board, rule).dying_in(rows)?;
    let (mut next, height) = (Vec::new(), board.size().height);
    for (dying, &y) in
        dying.chunks(board.alive.stride()).zip(rows).filter(|(dying, _)| dying.iter().any(|&word| word != 0))
    {
        for plane in std::iter::once(&mut board.alive).chain(&mut board.barriers) {
            plane.row_mut(y).iter_mut().zip(dying).for_each(|(word, dying)| *word &= !dying);
        }
        let first = next.last().map_or(0, |last| last + 1).max(y.saturating_sub(1));
        next.extend(first..height.min(y + 2));
    }
    Ok(next)
}

impl Engine for Barrier {
    fn advance(&mut self, turns: u128, progress: &Progress) -> Result<u128> {
        let mut rows = Ok((0..self.store.board.size().height).collect::<Vec<u32>>());
        let done = self.flood.play(turns, progress, || {
            rows = turn(&mut self.store.board, self.rule, rows.as_deref().unwrap_or_default());
            rows.as_ref().is_ok_and(|rows| !rows.is_empty())
        });
        rows.map(|_| done)
    }

    fn solve(&mut self, progress: &Progress) -> Result<Option<u128>> {
        super::flood::solve(&mut self.store.board, self.rule, progress)?;
        self.flood = Flood { passes: self.flood.passes + 1, is_settled: true };
        Ok(None)
    }

    fn flood(&self) -> Flood {
        self.flood
    }

    fn store(&mut self) -> &mut dyn Store {
        &mut self.store
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        Ok(Cells::Finite(self.store.board))
    }
}
