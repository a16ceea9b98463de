//! Defines `State`, the full state of a cell, and reads and writes the dying cells of a `Board`.
//!
//! Under a rule of more than two states, a cell that does not survive goes through states 2, 3 and
//! so on before it is dead. Its *age* is its state's number less one, and is 0 for any cell that is
//! not dying. A board stores ages in binary, with one *age plane* for each bit.
//!
//! The private `State` exists beside the public `Cell` because `Cell::Dying` carries no number, and
//! giving it one would break the code of the library's users. They get the number from
//! `Board::state_number`. Code in this crate that must tell dying states apart passes a `State`.

use super::bits::{BitGrid, WORDS_PER_TASK};
use super::{Board, Cell};
use crate::Result;
use rayon::prelude::*;

/// The state of a cell. Unlike [`Cell`], it tells the dying states apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub(crate) enum State {
    Dead,
    Alive,
    /// A dying state with its number, which is 2 or more.
    #[display("dying, state {_0}")]
    Dying(u8),
    Barrier,
}

impl State {
    /// Returns the state that has this number in Golly: 0 is dead, 1 is alive, and the rest are
    /// dying.
    pub fn numbered(number: u8) -> Self {
        match number {
            0 => Self::Dead,
            1 => Self::Alive,
            _ => Self::Dying(number),
        }
    }

    /// Returns the age of a dying state, counted from 1, or 0 for any other state.
    pub fn age(self) -> u8 {
        match self {
            Self::Dying(number) => number - 1,
            Self::Dead | Self::Alive | Self::Barrier => 0,
        }
    }
}

impl From<Cell> for State {
    fn from(cell: Cell) -> Self {
        match cell {
            Cell::Dead => Self::Dead,
            Cell::Alive => Self::Alive,
            Cell::Barrier => Self::Barrier,
            Cell::Dying => Self::Dying(2),
        }
    }
}

/// Returns the number of planes that it takes to hold every age up to `age`.
pub(crate) fn planes_for_age(age: u8) -> usize {
    (u8::BITS - age.leading_zeros()) as usize
}

impl Board {
    /// Returns the number of a cell's state, as Golly counts them: 0 is dead, 1 is alive, and the
    /// rest are dying. A barrier gives 0.
    ///
    /// # Panics
    /// Panics if the cell is outside the board.
    pub fn state_number(&self, x: u32, y: u32) -> u8 {
        self.assert_inside(x, y);
        match self.age(x, y) {
            0 => self.alive.get(x, y).into(),
            age => age.saturating_add(1),
        }
    }

    /// Puts a cell in the state that has this [number](Self::state_number). Fails if memory is
    /// short.
    ///
    /// # Panics
    /// Panics if the cell is outside the board.
    pub fn set_state_number(&mut self, x: u32, y: u32, number: u8) -> Result<()> {
        self.set_state(x, y, State::numbered(number))
    }

    pub(crate) fn state(&self, x: u32, y: u32) -> State {
        if self.get(x, y) == Cell::Barrier {
            State::Barrier
        } else {
            State::numbered(self.state_number(x, y))
        }
    }

    pub(crate) fn set_state(&mut self, x: u32, y: u32, state: State) -> Result<()> {
        self.assert_inside(x, y);
        self.for_each_bit_of(state, |plane, bit| plane.set(x, y, bit))
    }

    /// Calls `write` with each plane and the bit that `state` has in that plane. Any planes that
    /// the state needs are added first.
    #[inline]
    pub(super) fn for_each_bit_of(
        &mut self,
        state: State,
        mut write: impl FnMut(&mut BitGrid, bool),
    ) -> Result<()> {
        self.allow_ages(planes_for_age(state.age()))?;
        if state == State::Barrier || self.barriers.is_some() {
            write(self.barriers_mut()?, state == State::Barrier);
        }
        write(&mut self.alive, state == State::Alive);
        for (bit, plane) in self.ages.iter_mut().enumerate() {
            write(plane, state.age() >> bit & 1 == 1);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn age(&self, x: u32, y: u32) -> u8 {
        self.ages
            .iter()
            .rev()
            .fold(0, |age, plane| age << 1 | u8::from(plane.get(x, y)))
    }

    /// Returns the age planes, with the lowest bit first.
    pub(crate) fn ages(&self) -> &[BitGrid] {
        &self.ages
    }

    /// Returns the age planes up to the highest one that is not empty.
    pub(crate) fn used_ages(&self) -> &[BitGrid] {
        &self.ages[..self
            .ages
            .iter()
            .rposition(|plane| !plane.is_clear())
            .map_or(0, |last| last + 1)]
    }

    pub(crate) fn with_ages(self, ages: Vec<BitGrid>) -> Self {
        assert!(ages.iter().all(|plane| plane.size() == self.size()));
        Self { ages, ..self }
    }

    /// Gives the board at least this many age planes.
    #[inline]
    pub(crate) fn allow_ages(&mut self, planes: usize) -> Result<()> {
        while self.ages.len() < planes {
            self.ages.push(BitGrid::new(self.size())?);
        }
        Ok(())
    }

    /// Returns word number `index` of the grid of dying cells.
    #[inline]
    pub(crate) fn dying_word(&self, index: usize) -> u64 {
        self.ages
            .iter()
            .fold(0, |dying, plane| dying | plane.words()[index])
    }

    pub(super) fn dying_count(&self) -> u64 {
        let words = 0..self.ages.first().map_or(0, |plane| plane.words().len());
        let count = |index: usize| u64::from(self.dying_word(index).count_ones());
        words
            .into_par_iter()
            .with_min_len(WORDS_PER_TASK)
            .map(count)
            .sum()
    }

    /// Returns word number `index` of the grid of cells that are older than `age`.
    fn older_word(&self, age: u8, index: usize) -> u64 {
        if planes_for_age(age) > self.ages.len() {
            return 0;
        }
        // The comparison runs from the lowest bit up, so each bit overrules those below it.
        self.ages.iter().enumerate().fold(0, |older, (bit, plane)| {
            if age >> bit & 1 == 1 {
                older & plane.words()[index]
            } else {
                older | plane.words()[index]
            }
        })
    }

    pub(crate) fn has_cells_older_than(&self, age: u8) -> bool {
        !self.ages.is_empty()
            && (0..self.alive.words().len()).any(|index| self.older_word(age, index) != 0)
    }

    /// Kills the cells that are older than `age`, and leaves the board with exactly the planes that
    /// ages up to `age` need.
    pub(crate) fn limit_ages(&mut self, age: u8) -> Result<()> {
        if self.has_cells_older_than(age) {
            for index in 0..self.alive.words().len() {
                let older = self.older_word(age, index);
                for plane in &mut self.ages {
                    plane.words_mut()[index] &= !older;
                }
            }
        }
        self.ages.truncate(planes_for_age(age));
        self.allow_ages(planes_for_age(age))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;

    fn every_state() -> Board {
        let mut board = Board::new(Size::new(256, 1).unwrap()).unwrap();
        (0..=255).for_each(|number| board.set_state_number(number.into(), 0, number).unwrap());
        board
    }

    #[test]
    fn limiting_ages_kills_the_older_cells_and_no_others() {
        for age in 0..=254 {
            let mut board = every_state();
            assert_eq!(board.has_cells_older_than(age), age < 254);
            board.limit_ages(age).unwrap();
            assert!(
                (0..=255)
                    .all(|x| board.state_number(x.into(), 0) == if x <= age + 1 { x } else { 0 }),
                "{age}"
            );
            assert_eq!(board.population(), u64::from(age) + 1);
        }
    }

    #[test]
    fn planes_that_hold_nothing_change_neither_hash_nor_equality() {
        let (plain, mut board) = (
            Board::new(Size::square(9)).unwrap(),
            Board::new(Size::square(9)).unwrap(),
        );
        board.set_state_number(3, 3, 200).unwrap();
        assert!(board != plain && board.hash() != plain.hash() && board.get(3, 3) == Cell::Dying);
        board.set(3, 3, Cell::Dead).unwrap();
        assert!(board == plain && board.hash() == plain.hash());
    }
}
