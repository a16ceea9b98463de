//! Decodes the body of an RLE pattern: runs of cells such as `bo$2bo$3o!`, in any number of states.
//! The RLE, MCell and dblife readers feed it text in pieces of any size.
//!
//! A marking is one of Golly's History or Super rules, whose extra states only mark cells. Under a
//! marking, the odd states are alive and the even ones are dead.

use crate::Result;
use crate::board::State;
use crate::board::bits::low_bits;
use crate::error::refuse;
use crate::format::content::metadata::Metadata;
use crate::format::io::text::{self, MAX_COORDINATE, is_space};
use crate::plane::StateTiles;
use crate::rule::spelling::Marking;

/// The number of states that the letters `A` to `X` stand for. Each prefix from `p` on adds as many
/// again.
pub(super) const LETTERS: u32 = 24;
/// The highest state of a Super rule.
const LAST_SUPER_STATE: u8 = 25;

/// An incremental decoder of runs, which gathers live cells a 64-bit word at a time.
#[derive(Default)]
pub(in crate::format) struct Body {
    tiles: StateTiles,
    /// The cells from column `x` on that are not yet in `tiles`. Bit 0 is the cell at `x`.
    word: u64,
    /// The number of cells in `word`, which is always below 64.
    filled: u64,
    x: i128,
    y: i128,
    /// The width of the widest row so far.
    width: i128,
    /// The value of the digits that have been read of the next run's count.
    count: Option<i128>,
    /// The number of further cells that runs which fill or cross a word may hold. Pasting sets this
    /// limit, so that a few bytes from the clipboard cannot take long to read.
    live_cells_left: Option<i128>,
    marking: Option<Marking>,
    /// The highest state that a letter may stand for, less 1. If it is 0, the runs have two states,
    /// or the marks of a History rule.
    last_age: u8,
    /// The amount that a prefix, `p` to `y`, adds to the next letter's state, or 0 if none is
    /// pending.
    prefix: u32,
    /// Whether the closing `!` has been read.
    pub is_finished: bool,
    /// Whether text follows the closing `!` on its line. Such text starts RLE's own free comment.
    pub has_closing_comment: bool,
    /// Whether a marked cell is in state 6. Unlike the other marks, that state kills its neighbours
    /// in Golly.
    pub has_state_6: bool,
}

impl Body {
    pub fn new(metadata: &Metadata) -> Self {
        Self {
            live_cells_left: metadata.options.max_live_cells,
            ..Self::default()
        }
    }

    /// Updates the meaning of the letters from what `metadata` knows of the rule so far.
    pub fn follow_rule(&mut self, metadata: &Metadata) {
        self.marking = metadata.marking;
        self.last_age = match self.marking {
            Some(Marking::History) => 0,
            Some(Marking::Super) => LAST_SUPER_STATE - 1,
            None => metadata.states.last_age,
        };
    }

    /// Decodes `bytes`, and returns the part that follows the closing `!`, which is empty if there
    /// is none.
    pub fn feed<'a>(&mut self, mut bytes: &'a [u8]) -> Result<&'a [u8]> {
        while !self.is_finished {
            if self.count.is_none() && self.prefix == 0 {
                bytes = self.short_runs(bytes)?;
            }
            let Some((&byte, rest)) = bytes.split_first() else {
                break;
            };
            self.take(byte)?;
            bytes = rest;
        }
        Ok(bytes)
    }

    /// Decodes runs of `b` and `o` with counts of at most one digit, and returns the remaining
    /// bytes. Such runs are nearly all of a soup. Whether a count comes next is unpredictable
    /// there, so this avoids branching on it.
    fn short_runs<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let (mut word, mut filled, mut at) = (self.word, self.filled, 0);
        while let Some(&[first, second]) = bytes[at..].first_chunk() {
            let is_counted = first.wrapping_sub(b'1') < 9;
            let (length, tag) = std::hint::select_unpredictable(
                is_counted,
                (u64::from(first & 15), second),
                (1, first),
            );
            // `b` and `o` differ in their lowest bit, so that bit tells which of them the tag has
            // to be.
            let is_alive = tag & 1;
            if tag != b'b' + is_alive * (b'o' - b'b') {
                break;
            }
            let run = ((1u64 << length) - 1) * u64::from(is_alive);
            word |= run << filled;
            filled += length;
            if filled >= 64 {
                self.tiles.alive.or_word(self.x, self.y, word)?;
                self.x += 64;
                filled -= 64;
                word = run >> (length - filled);
            }
            at += 1 + usize::from(is_counted);
        }
        (self.word, self.filled) = (word, filled);
        Ok(&bytes[at..])
    }

    /// Decodes one byte. This is the general path, for everything that `short_runs` leaves.
    fn take(&mut self, byte: u8) -> Result<()> {
        if self.last_age > 0 && self.take_letter(byte)? {
            return Ok(());
        }
        match byte.to_ascii_lowercase() {
            digit @ b'0'..=b'9' => {
                let count = self.count.unwrap_or(0) * 10 + i128::from(digit - b'0');
                // A run may span both the negative and the positive half of the range.
                if count > 2 * MAX_COORDINATE {
                    refuse!("a run is longer than the coordinate range");
                }
                self.count = Some(count);
            }
            b'b' | b'.' => self.run(false)?,
            // Old collections use `x`, `y` and `z` for live cells that they mean to point out.
            b'o' | b'a' | b'*' | b'x' | b'y' | b'z' => self.run(true)?,
            letter @ b'c'..=b'f' if self.marking.is_some() => self.marked_run(letter - b'a' + 1)?,
            b'$' => {
                let rows = self.take_count()?;
                self.flush()?;
                (self.x, self.y) = (0, self.y + rows);
            }
            b'!' => self.is_finished = true,
            _ if is_space(byte) => {}
            _ if self.last_age > 0 => {
                return Err(text::unexpected(
                    byte,
                    "a count, a state such as ., A or pA, $ or the closing !",
                ));
            }
            _ => {
                return Err(text::unexpected(
                    byte,
                    "a count, b, o, $ or the closing ! of a two-state pattern",
                ));
            }
        }
        Ok(())
    }

    /// Decodes the byte if it is part of a state's name, such as `A` or `pA`, and returns whether
    /// it was.
    fn take_letter(&mut self, byte: u8) -> Result<bool> {
        match (byte, self.prefix) {
            (b'A'..=b'X', _) => {
                let number = std::mem::take(&mut self.prefix) + u32::from(byte - b'A') + 1;
                if number > u32::from(self.last_age) + 1 {
                    refuse!(
                        "a cell is in state {number}, and the rule's last state is {}",
                        u32::from(self.last_age) + 1
                    );
                }
                match self.marking {
                    Some(_) => self.marked_run(number as u8)?,
                    None => self.state_run(State::numbered(number as u8))?,
                }
            }
            (b'p'..=b'y', 0) => self.prefix = LETTERS * u32::from(byte - b'o'),
            (_, 0) => return Ok(false),
            _ if is_space(byte) => {}
            _ => {
                return Err(text::unexpected(
                    byte,
                    "a letter from A to X, which ends a state's name",
                ));
            }
        }
        Ok(true)
    }

    /// Adds a run in a state of a History or Super rule.
    fn marked_run(&mut self, state: u8) -> Result<()> {
        self.has_state_6 |= state == 6;
        self.run(state % 2 == 1)
    }

    /// Adds a run of live or dying cells under a rule with dying states.
    fn state_run(&mut self, state: State) -> Result<()> {
        let (x, length) = (self.x + i128::from(self.filled), self.count.unwrap_or(1));
        self.run(state == State::Alive)?;
        if state != State::Alive && length >= 64 {
            self.count_against_limit(length)?;
        }
        self.tiles.add_dying_run(x, self.y, length, state)
    }

    /// Counts a long run of cells that are not dead against `live_cells_left`, and refuses it if it
    /// exceeds the limit.
    fn count_against_limit(&mut self, length: i128) -> Result<()> {
        if let Some(left) = &mut self.live_cells_left {
            *left -= length;
            if *left < 0 {
                refuse!("the pattern has too many cells; open it as a file");
            }
        }
        Ok(())
    }

    /// Takes the pending count, which is 1 if none was written.
    fn take_count(&mut self) -> Result<i128> {
        match self.count.take().unwrap_or(1) {
            0 => refuse!("a run has a count of 0"),
            count if self.x.max(self.y) + count > 2 * MAX_COORDINATE => {
                refuse!("the pattern is larger than the coordinate range")
            }
            count => Ok(count),
        }
    }

    fn run(&mut self, is_alive: bool) -> Result<()> {
        let length = self.take_count()?;
        if length < i128::from(64 - self.filled) {
            self.word |= if is_alive {
                low_bits(length as i64) << self.filled
            } else {
                0
            };
            self.filled += length as u64;
            return Ok(());
        }
        self.flush()?;
        if is_alive {
            self.count_against_limit(length)?;
            self.tiles.alive.add_run(self.x, self.y, length)?;
        }
        self.x += length;
        Ok(())
    }

    /// Moves the cells in `word` into `tiles`.
    fn flush(&mut self) -> Result<()> {
        self.tiles
            .alive
            .or_word(self.x, self.y, std::mem::take(&mut self.word))?;
        self.x += i128::from(std::mem::take(&mut self.filled));
        self.width = self.width.max(self.x);
        Ok(())
    }

    /// Returns the cells, and the width and height that the runs span. Refuses input that ends in
    /// the middle of a run.
    pub fn finish(mut self) -> Result<(StateTiles, (i128, i128))> {
        if self.prefix > 0 {
            refuse!("the pattern ends in the middle of a state's name; the file looks truncated");
        }
        if let Some(count) = self.count.filter(|_| !self.is_finished) {
            refuse!(
                "the pattern ends in the middle of a run, after the count {count}; the file looks truncated"
            );
        }
        self.flush()?;
        Ok((self.tiles, (self.width, self.y + i128::from(self.x > 0))))
    }
}
