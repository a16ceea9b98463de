//! Reads and changes the dying cells of a `Pattern`, under rules of more than two states.
//!
//! A dying cell's [age](crate::board::State::age) is its state's number less one. A pattern stores
//! ages in binary, with one further quadtree for each bit. Such a tree is itself a `Pattern`, whose
//! live cells are those that have the bit set.

use super::Pattern;
use super::forest::Id;
use crate::board::bits::set_bits;
use crate::board::{Board, Rect, planes_for_age};
use crate::{Error, Result};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::collections::hash_map::Entry;

impl Pattern {
    /// Returns the number of a cell's state, as [`Board::state_number`](crate::Board::state_number)
    /// does.
    pub fn state_number(&self, x: i128, y: i128) -> u8 {
        match self
            .ages
            .iter()
            .rev()
            .fold(0u8, |age, plane| age << 1 | u8::from(plane.is_alive(x, y)))
        {
            0 => self.is_alive(x, y).into(),
            age => age.saturating_add(1),
        }
    }

    /// Lists the live cells' tree, and then the tree of each bit of the ages.
    pub(crate) fn planes(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.ages)
    }

    /// Visits every cell that is not dead, in reading order, with the number of its state.
    pub(crate) fn for_each_state<E: From<Error>>(
        &self,
        mut visit: impl FnMut(i128, i128, u8) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        // The leaves of the current band of 16 rows are kept as boards, by their columns.
        let (mut top, mut leaves) = (None, FxHashMap::<i128, Board>::default());
        self.occupied()?.for_each_word(&mut |x, y, word| {
            let row = (y - self.root.y).rem_euclid(16);
            if top.replace(y - row) != Some(y - row) {
                leaves.clear();
            }
            let leaf = match leaves.entry(x) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(self.crop(Rect::square(x, y - row, 16))?),
            };
            set_bits(word).try_for_each(|bit| {
                visit(x + i128::from(bit), y, leaf.state_number(bit, row as u32))
            })
        })
    }

    pub(crate) fn with_ages(mut self, ages: Vec<Self>) -> Self {
        self.ages = ages;
        self.trim_ages();
        self
    }

    /// Drops empty trees from the end of `ages`, so that equal patterns have equally many.
    pub(super) fn trim_ages(&mut self) {
        while self
            .ages
            .pop_if(|plane| plane.root.id == Id::EMPTY)
            .is_some()
        {}
    }

    /// Returns a pattern whose live cells are the live and the dying cells of this one.
    pub(super) fn occupied(&self) -> Result<Cow<'_, Self>> {
        let with =
            |all: Cow<'_, Self>, plane: &Self| all.merged(plane, |a, b| a | b).map(Cow::Owned);
        self.ages.iter().try_fold(Cow::Borrowed(self), with)
    }

    /// Returns a pattern whose live cells are the cells of this one that are older than `age`.
    fn older_than(&self, age: u8) -> Result<Self> {
        if planes_for_age(age) > self.ages.len() {
            return Ok(Self::default());
        }
        // The comparison runs from the lowest bit up, so each bit overrules those below it.
        self.ages
            .iter()
            .enumerate()
            .try_fold(Self::default(), |older, (bit, plane)| {
                older.merged(
                    plane,
                    if age >> bit & 1 == 1 {
                        |a, b| a & b
                    } else {
                        |a, b| a | b
                    },
                )
            })
    }

    pub(crate) fn has_cells_older_than(&self, age: u8) -> Result<bool> {
        Ok(self.older_than(age)?.root.id != Id::EMPTY)
    }

    /// Kills the cells that are older than `age`.
    pub(crate) fn limit_ages(&mut self, age: u8) -> Result<()> {
        let older = self.older_than(age)?;
        self.ages = self
            .ages
            .iter()
            .map(|plane| plane.merged(&older, |a, b| a & !b))
            .collect::<Result<_>>()?;
        self.trim_ages();
        Ok(())
    }
}
