//! Rows drawn a character a cell, and whether they are Life or barrier death.

use crate::board::{Board, Size};
use crate::error::refuse;
use crate::format::content::metadata::{Anchor, Content, Metadata};
use crate::format::content::{picture, rows};
use crate::format::io::text::{self, is_space};
use crate::format::kind::BARRIER_RULE;
use crate::format::notice::Notice;
use crate::plane::Tiles;
use crate::{Result, Rule};

/// What stands around the rows.
#[derive(Clone, Copy, Default)]
pub(in crate::format) struct Context {
    /// `Generation 7:`, as in the Life kata.
    pub has_generation_title: bool,
    /// A plaintext comment, or any other form that the puzzle never takes.
    pub suggests_life: bool,
    /// The puzzle's `rows columns`.
    pub has_size_line: bool,
    /// The options name one of barrier death's formats.
    pub is_named_as_puzzle: bool,
    /// The rows are a whole board, not a pattern on the plane.
    pub is_whole_board: bool,
    /// The rows are drawn in dark and light, which under a barrier rule is a maze.
    pub is_dark_and_light: bool,
    /// Spaces are the dead cells, so the rows may have lost those at their ends.
    pub has_dead_spaces: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    /// Any `X` is alive.
    Life,
    Barrier,
    /// Either, and so barrier death with a notice.
    Doubtful,
}

#[derive(Default)]
pub(in crate::format) struct Drawing {
    /// The `*` and `O`.
    alive: Tiles,
    /// The `X`.
    crosses: Tiles,
    has_stars: bool,
    has_rings: bool,
    has_crosses: bool,
    has_dots: bool,
    /// The number of `*` and `O`, less the number of `X`.
    surplus_over_crosses: i64,
    has_spaced_cells: bool,
    pub width: usize,
    pub height: i128,
    /// Why this is no rectangle, found before it is known whether that matters.
    raggedness: Option<String>,
}

impl Drawing {
    /// Returns the row's width.
    pub fn add_row(&mut self, line: &[u8], number: u64) -> Result<usize> {
        let is_ring = |byte: u8| byte | 0x20 == b'o';
        let is_alive = |byte: u8| (byte == b'*') | is_ring(byte);
        let is_cross = |byte: u8| byte | 0x20 == b'x';
        let is_cell = |byte: u8| is_alive(byte) | is_cross(byte) | (byte == b'.');
        let mut cells = line;
        let unspaced: Vec<u8>;
        if !line.iter().fold(true, |all, &byte| all & is_cell(byte)) {
            if let Some(&byte) = line.iter().find(|&&byte| !is_cell(byte) && !is_space(byte)) {
                return Err(text::unexpected(byte, "* or O (alive), . (dead) or X (barrier)"));
            }
            unspaced = line.iter().copied().filter(|&byte| is_cell(byte)).collect();
            if line.windows(2).any(|pair| pair.iter().all(|&byte| is_cell(byte))) {
                refuse!(
                    "spaces split this line into groups of cells; put each row on a line of its own, with . for a dead cell"
                );
            }
            (cells, self.has_spaced_cells) = (&unspaced, true);
        }
        self.has_stars |= cells.contains(&b'*');
        self.has_rings |= memchr::memchr2(b'o', b'O', cells).is_some();
        for (chunk, x) in cells.chunks(64).zip((0..).step_by(64)) {
            let (alive, crosses) = (rows::pack(chunk, is_alive), rows::pack(chunk, is_cross));
            self.has_crosses |= crosses != 0;
            self.surplus_over_crosses += i64::from(alive.count_ones()) - i64::from(crosses.count_ones());
            self.has_dots |= ((alive | crosses).count_ones() as usize) < chunk.len();
            self.alive.or_word(x, self.height, alive)?;
            self.crosses.or_word(x, self.height, crosses)?;
        }
        if self.height > 0 && cells.len() != self.width {
            self.raggedness.get_or_insert_with(|| {
                format!("line {number} has {} cells, but the rows above it have {}", cells.len(), self.width)
            });
        }
        (self.width, self.height) = (self.width.max(cells.len()), self.height + 1);
        Ok(cells.len())
    }

    /// `last` is the number of the last blank line.
    pub fn add_blank_rows(&mut self, count: i128, last: u64) {
        self.height += count;
        self.raggedness.get_or_insert_with(|| format!("line {last} is blank"));
    }

    /// Where this is `Doubtful`, stating a Life rule must make it `Life`.
    fn reading(&self, context: Context, rule: Option<Rule>) -> Reading {
        let is_puzzle = context.has_size_line && self.has_crosses && !context.has_generation_title;
        let says_life = context.has_generation_title || context.suggests_life && !is_puzzle;
        let is_all_walls = is_puzzle && !self.has_dots;
        let has_puzzles_symbols = (self.has_stars && self.has_crosses || is_all_walls) && !self.has_rings;
        match rule {
            Some(rule) if rule.has_barriers() => Reading::Barrier,
            // The rule will refuse these walls, which is better than bringing them to life.
            _ if has_puzzles_symbols && !says_life => Reading::Barrier,
            Some(_) => Reading::Life,
            None if is_puzzle || context.is_named_as_puzzle => Reading::Barrier,
            None if self.has_crosses && self.has_stars => Reading::Doubtful,
            None if says_life => Reading::Life,
            None if self.has_crosses && self.raggedness.is_none() => Reading::Doubtful,
            None if context.has_size_line && !self.has_rings => Reading::Doubtful,
            None => Reading::Life,
        }
    }

    /// Also returns whether it is barrier death.
    pub fn finish(self, context: Context, metadata: &mut Metadata<'_>) -> Result<(Content, bool)> {
        let reading = self.reading(context, metadata.rule);
        let is_life = reading == Reading::Life;
        let is_whole_board = !is_life || context.is_whole_board;
        match &self.raggedness {
            Some(why) if is_whole_board && !context.has_dead_spaces => refuse!("the board is not a rectangle: {why}"),
            Some(why) if self.has_spaced_cells => {
                refuse!("spaces may stand for dead cells here ({why}); write each dead cell as .")
            }
            _ => {}
        }
        let size = || Size::checked(self.width as i128, self.height);
        if !is_life {
            if reading == Reading::Doubtful {
                metadata.notices.push(Notice::GuessedBarrierDeath { has_crosses: self.has_crosses });
            }
            metadata.rule.get_or_insert(BARRIER_RULE);
            let size = size()?;
            let alive = self.alive.into_grid(size, 0, 0)?;
            let board = if context.is_dark_and_light {
                picture::maze(alive, metadata)?
            } else {
                Board::from_planes(alive, Some(self.crosses.into_grid(size, 0, 0)?))
            };
            return Ok((Content::Dense(board), true));
        }
        let size = is_whole_board.then(size).transpose()?;
        let anchor = Anchor::Box(self.width as i128, self.height);
        let alive = self.into_live_cells(context, metadata)?;
        let content = match size {
            Some(size) => Content::Dense(Board::from_planes(alive.into_grid(size, 0, 0)?, None)),
            None => {
                metadata.anchor = anchor;
                Content::Sparse(alive.into())
            }
        };
        Ok((content, false))
    }

    /// Decides what an `X` is under Life.
    fn into_live_cells(self, context: Context, metadata: &mut Metadata<'_>) -> Result<Tiles> {
        let has_other_letters = self.has_stars || self.has_rings;
        if self.has_crosses && has_other_letters && !self.has_dots {
            // There is no third symbol, so one of the two is dead. Boards have more dead cells than live ones.
            let (dead, alive) = if self.surplus_over_crosses > 0 { ("O", self.crosses) } else { ("X", self.alive) };
            metadata
                .remark(format!("each {dead} is read as a dead cell, because it is the commoner of the two symbols"));
            return Ok(alive);
        }
        let is_vouched_for = metadata.rule.is_some() || context.suggests_life || context.has_generation_title;
        if self.has_crosses && (has_other_letters || !is_vouched_for) {
            metadata.remark("each X is read as a live cell, not as a wall of barrier death");
        }
        self.alive.united_with(self.crosses)
    }
}
