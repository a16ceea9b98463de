//! Writes RLE as Golly does: a `#CXRLE` line with the position and the generation, the notes, the
//! header, and then the runs. The cells come from `content::listing`, so a finite board and an
//! unbounded pattern are written alike.

use super::body::LETTERS;
use crate::format::content::listing::{
    check_listable, for_each_state, for_each_word, place_on_plane, rule_with_grid,
};
use crate::format::content::metadata::lettered_notes;
use crate::{Cells, World};
use std::io::{self, Write};

pub(in crate::format) fn write(world: &World, out: &mut impl Write) -> io::Result<()> {
    check_listable(&world.cells)?;
    let place = place_on_plane(&world.cells);
    let is_nothing = world.cells.board().is_none() && world.cells.population()? == 0;
    let (width, height) = if is_nothing {
        (0, 0)
    } else {
        (place.width, place.height)
    };
    // Golly looks for this line before any comment.
    let generation = if world.generation > 0 {
        format!(" Gen={}", world.generation)
    } else {
        String::new()
    };
    writeln!(out, "#CXRLE Pos={},{}{generation}", place.x, place.y)?;
    writeln!(
        out,
        "{}x = {width}, y = {height}, rule = {}",
        lettered_notes(&world.notes),
        rule_with_grid(world)
    )?;

    let mut runs = Runs {
        out,
        line: Vec::new(),
    };
    if world.rule.last_age() > 0 {
        write_states(&world.cells, &mut runs)?;
    } else {
        write_live_cells(world, &mut runs)?;
    }
    runs.put(1, b'!')?;
    runs.end_line(runs.line.len())
}

/// Writes the runs of a rule with dying states, with `.` for dead cells and letters for the others.
fn write_states(cells: &Cells, runs: &mut Runs<'_, impl Write>) -> io::Result<()> {
    let place = place_on_plane(cells);
    // The run that is not yet written has `length` cells in `state`, and ends at `x` in row `y`.
    let (mut x, mut y, mut state, mut length) = (place.x, place.y, 0, 0);
    for_each_state(cells, |column, row, cell| {
        if (column, row, cell) != (x, y, state) {
            runs.put_state(std::mem::take(&mut length), state)?;
            runs.put(row - y, b'$')?;
            runs.put(column - if row == y { x } else { place.x }, b'.')?;
        }
        (x, y, state, length) = (column + 1, row, cell, length + 1);
        Ok(())
    })?;
    runs.put_state(length, state)
}

/// Writes the runs of a two-state rule, with `b` for dead cells and `o` for live ones.
fn write_live_cells(world: &World, runs: &mut Runs<'_, impl Write>) -> io::Result<()> {
    let place = place_on_plane(&world.cells);
    // The run of live cells that is not yet written ends at `x` in row `y`.
    let (mut x, mut y, mut alive) = (place.x, place.y, 0);
    for_each_word(&world.cells, |mut left, row, mut word| {
        if row != y {
            runs.put(std::mem::take(&mut alive), b'o')?;
            runs.put(row - y, b'$')?;
            (x, y) = (place.x, row);
        }
        while word != 0 {
            let (gap, length) = (
                word.trailing_zeros(),
                (word >> word.trailing_zeros()).trailing_ones(),
            );
            left += i128::from(gap);
            if left != x {
                runs.put(std::mem::take(&mut alive), b'o')?;
                runs.put(left - x, b'b')?;
            }
            (alive, left) = (alive + i128::from(length), left + i128::from(length));
            (x, word) = (left, word.unbounded_shr(gap + length));
        }
        Ok(())
    })?;
    runs.put(alive, b'o')
}

/// A writer that puts runs in lines of at most 70 characters, and never splits a run.
struct Runs<'a, W> {
    out: &'a mut W,
    line: Vec<u8>,
}

impl<W: Write> Runs<'_, W> {
    /// Appends a run of `count` times `tag`. A count of 0 appends nothing.
    #[inline]
    fn put(&mut self, count: i128, tag: u8) -> io::Result<()> {
        let before = self.line.len();
        match count {
            0 => {}
            1..=9 => {
                self.line
                    .extend([if count == 1 { tag } else { b'0' + count as u8 }, tag]);
                self.line.truncate(before + 1 + usize::from(count > 1));
            }
            _ => write!(self.line, "{count}{}", char::from(tag))?,
        }
        if self.line.len() > 70 {
            self.end_line(before)
        } else {
            Ok(())
        }
    }

    /// Appends a run of cells in the state with this number.
    fn put_state(&mut self, count: i128, state: u8) -> io::Result<()> {
        let Some(index) = state.checked_sub(1) else {
            return self.put(count, b'.');
        };
        let (prefix, letter) = (index / LETTERS as u8, b'A' + index % LETTERS as u8);
        if prefix == 0 {
            return self.put(count, letter);
        }
        let before = self.line.len();
        if count > 1 {
            write!(self.line, "{count}")?;
        }
        self.line.extend([b'o' + prefix, letter]);
        if self.line.len() > 70 {
            self.end_line(before)
        } else {
            Ok(())
        }
    }

    /// Writes the first `length` bytes of `line` as a line, and keeps the rest for the next.
    fn end_line(&mut self, length: usize) -> io::Result<()> {
        self.out.write_all(self.line.drain(..length).as_slice())?;
        self.out.write_all(b"\n")
    }
}
