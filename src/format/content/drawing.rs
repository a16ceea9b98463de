//! Collects rows that are drawn with one character for each cell, and decides whether they are Life
//! or barrier death. The plaintext and array readers use it. The doubt arises because an `X` is a
//! wall in barrier death but a live cell in some Life files.
//!
//! In this file, stars are `*`, rings are `O` or `o`, crosses are `X` or `x`, and dots are `.`. The
//! puzzle is the programming problem that defines barrier death, whose input is a line
//! `rows columns` and then rows of `*`, `.` and `X`.

use crate::board::{Board, Size};
use crate::error::refuse;
use crate::format::content::metadata::{Anchor, Content, Metadata};
use crate::format::content::{picture, rows};
use crate::format::io::text::{self, is_space};
use crate::format::kind::BARRIER_RULE;
use crate::format::notice::Notice;
use crate::plane::Tiles;
use crate::{Result, Rule};

/// The evidence from outside the rows about how to read them.
#[derive(Clone, Copy, Default)]
pub(in crate::format) struct Context {
    /// Whether a title such as `Generation 7:` stands above the rows, as in the Game of Life coding
    /// kata.
    pub has_generation_title: bool,
    /// Whether the file has a plaintext comment, or any other form that the puzzle never takes.
    pub suggests_life: bool,
    /// Whether the puzzle's line `rows columns` stands above the rows.
    pub has_size_line: bool,
    /// Whether the options name one of barrier death's formats.
    pub is_named_as_puzzle: bool,
    /// Whether the rows are a whole board, rather than a pattern on the plane.
    pub is_whole_board: bool,
    /// Whether the rows are drawn with dark and light symbols instead of letters. Under a barrier
    /// rule, such a drawing is a maze.
    pub is_dark_and_light: bool,
    /// Whether spaces are the dead cells, in which case rows may have lost their trailing dead
    /// cells.
    pub has_dead_spaces: bool,
}

/// How the rows are interpreted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Interpretation {
    /// The rows are Life, so no `X` is a wall.
    Life,
    /// The rows are barrier death, so each `X` is a wall.
    Barrier,
    /// The rows could be either. They are read as barrier death, with a notice.
    Doubtful,
}

/// The rows that have been read so far, and which symbols they contain.
#[derive(Default)]
pub(in crate::format) struct Drawing {
    /// The cells that are drawn as `*` or `O`.
    alive: Tiles,
    /// The cells that are drawn as `X`.
    crosses: Tiles,
    has_stars: bool,
    has_rings: bool,
    has_crosses: bool,
    has_dots: bool,
    /// The number of `*` and `O`, less the number of `X`.
    surplus_over_crosses: i64,
    /// Whether any row has spaces between its cells.
    has_spaced_cells: bool,
    pub width: usize,
    pub height: i128,
    /// The first reason why the rows are not a rectangle. It is kept until `finish` knows whether
    /// they have to be one.
    raggedness: Option<String>,
}

impl Drawing {
    /// Adds the row on line `number`, and returns its width in cells.
    pub fn add_row(&mut self, line: &[u8], number: u64) -> Result<usize> {
        let is_ring = |byte: u8| byte | 0x20 == b'o';
        let is_alive = |byte: u8| (byte == b'*') | is_ring(byte);
        let is_cross = |byte: u8| byte | 0x20 == b'x';
        let is_cell = |byte: u8| is_alive(byte) | is_cross(byte) | (byte == b'.');
        let mut cells = line;
        let unspaced: Vec<u8>;
        if !line.iter().fold(true, |all, &byte| all & is_cell(byte)) {
            if let Some(&byte) = line.iter().find(|&&byte| !is_cell(byte) && !is_space(byte)) {
                return Err(text::unexpected(
                    byte,
                    "* or O (alive), . (dead) or X (barrier)",
                ));
            }
            unspaced = line.iter().copied().filter(|&byte| is_cell(byte)).collect();
            if line
                .windows(2)
                .any(|pair| pair.iter().all(|&byte| is_cell(byte)))
            {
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
            self.surplus_over_crosses +=
                i64::from(alive.count_ones()) - i64::from(crosses.count_ones());
            self.has_dots |= ((alive | crosses).count_ones() as usize) < chunk.len();
            self.alive.or_word(x, self.height, alive)?;
            self.crosses.or_word(x, self.height, crosses)?;
        }
        if self.height > 0 && cells.len() != self.width {
            self.raggedness.get_or_insert_with(|| {
                format!(
                    "line {number} has {} cells, but the rows above it have {}",
                    cells.len(),
                    self.width
                )
            });
        }
        (self.width, self.height) = (self.width.max(cells.len()), self.height + 1);
        Ok(cells.len())
    }

    /// Adds `count` rows of dead cells for blank lines, the last of which is line `last`.
    pub fn add_blank_rows(&mut self, count: i128, last: u64) {
        self.height += count;
        self.raggedness
            .get_or_insert_with(|| format!("line {last} is blank"));
    }

    /// Decides whether the rows are Life or barrier death. Wherever the answer is `Doubtful`,
    /// stating a Life rule must change it to `Life`, because the notice advises the user to do
    /// that.
    fn reading(&self, context: Context, rule: Option<Rule>) -> Interpretation {
        let is_puzzle = context.has_size_line && self.has_crosses && !context.has_generation_title;
        let says_life = context.has_generation_title || context.suggests_life && !is_puzzle;
        let is_all_walls = is_puzzle && !self.has_dots;
        let has_puzzles_symbols =
            (self.has_stars && self.has_crosses || is_all_walls) && !self.has_rings;
        match rule {
            Some(rule) if rule.has_barriers() => Interpretation::Barrier,
            // A rule without barriers will refuse these walls, which is better than reading them as
            // live cells.
            _ if has_puzzles_symbols && !says_life => Interpretation::Barrier,
            Some(_) => Interpretation::Life,
            None if is_puzzle || context.is_named_as_puzzle => Interpretation::Barrier,
            None if self.has_crosses && self.has_stars => Interpretation::Doubtful,
            None if says_life => Interpretation::Life,
            None if self.has_crosses && self.raggedness.is_none() => Interpretation::Doubtful,
            None if context.has_size_line && !self.has_rings => Interpretation::Doubtful,
            None => Interpretation::Life,
        }
    }

    /// Returns the cells, and whether they were read as barrier death.
    pub fn finish(self, context: Context, metadata: &mut Metadata) -> Result<(Content, bool)> {
        let reading = self.reading(context, metadata.rule);
        let is_life = reading == Interpretation::Life;
        let is_whole_board = !is_life || context.is_whole_board;
        match &self.raggedness {
            Some(why) if is_whole_board && !context.has_dead_spaces => {
                refuse!("the board is not a rectangle: {why}")
            }
            Some(why) if self.has_spaced_cells => {
                refuse!("spaces may stand for dead cells here ({why}); write each dead cell as .")
            }
            _ => {}
        }
        let size = || Size::checked(self.width as i128, self.height);
        if !is_life {
            if reading == Interpretation::Doubtful {
                metadata.notices.push(Notice::GuessedBarrierDeath {
                    has_crosses: self.has_crosses,
                });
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

    /// Returns the live cells of a Life drawing. An `X` is normally alive. If the drawing has no
    /// dots and mixes `X` with `*` or `O`, only the rarer of the two is alive.
    fn into_live_cells(self, context: Context, metadata: &mut Metadata) -> Result<Tiles> {
        let has_other_letters = self.has_stars || self.has_rings;
        if self.has_crosses && has_other_letters && !self.has_dots {
            // There is no third symbol, so one of the two is dead. Boards usually have more dead
            // cells than live ones.
            let (dead, alive) = if self.surplus_over_crosses > 0 {
                (if self.has_stars { "*" } else { "O" }, self.crosses)
            } else {
                ("X", self.alive)
            };
            metadata.remark(format!(
                "each {dead} is read as a dead cell, because it is the commoner of the two symbols"
            ));
            return Ok(alive);
        }
        let has_life_evidence =
            metadata.rule.is_some() || context.suggests_life || context.has_generation_title;
        if self.has_crosses && (has_other_letters || !has_life_evidence) {
            metadata.remark("each X is read as a live cell, not as a wall of barrier death");
        }
        self.alive.united_with(self.crosses)
    }
}
