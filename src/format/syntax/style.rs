//! Works out how a file draws its rows, for detection and the plaintext reader. No line shows that
//! by itself: a `#` may start a comment or be a cell, and a space may separate cells or be a dead
//! one. The plain style is the one that our writers use, with `*`, `O`, `X` and `.`, and
//! `Style::spell` translates any other style into it.

use super::line::{HeadLine, Line, lines_of};
use super::symbol::{Symbol, characters};
use crate::Result;
use crate::error::refuse;
use crate::format::io::text::{has_any, has_only, trim};

/// The way in which a file draws its rows.
#[derive(Clone, Copy, Default)]
pub(in crate::format) struct Style {
    /// The number of the line that holds the first row.
    pub first_line: u64,
    /// Whether live cells are `*`, `O` or `X`. A line that starts with `#` is then a comment.
    pub has_letters: bool,
    /// Whether the rows are drawn as our writers draw them, so that they need no translation.
    pub is_plain: bool,
    /// If spaces are dead cells, the number of spaces at the start of each row that are only its
    /// indent. It is `None` if spaces are not cells.
    pub dead_space_indent: Option<usize>,
    /// Whether live cells are drawn as `1` on a background of spaces.
    has_ones: bool,
    /// Whether the rows use half blocks, so that each line draws two rows.
    pub has_halves: bool,
    /// Whether each cell is two characters wide, as terminals need for a square.
    pub is_double_width: bool,
}

/// Returns a line's symbols up to its last cell. A `1` counts as dark.
fn symbols(line: &[u8]) -> Vec<Symbol> {
    let symbol = |character| {
        if character == '1' {
            Some(Symbol::Dark)
        } else {
            Symbol::of(character)
        }
    };
    let mut symbols: Vec<Symbol> = characters(&line[..line.len().min(4096)])
        .filter_map(symbol)
        .collect();
    while symbols.pop_if(|symbol| *symbol == Symbol::Space).is_some() {}
    symbols
}

fn is_ones_and_spaces(line: &[u8]) -> bool {
    has_only(line, b"1 ")
}

/// Returns whether the items come in equal pairs.
fn is_doubled<T: PartialEq>(items: &[T]) -> bool {
    items
        .chunks(2)
        .all(|pair| pair.len() == 2 && pair[0] == pair[1])
}

impl Style {
    pub fn plain() -> Self {
        Self {
            has_letters: true,
            is_plain: true,
            ..Self::default()
        }
    }

    /// Infers the style from the start of a file. Returns `None` if that has no drawn row.
    pub fn find(head: &[u8]) -> Option<Self> {
        const SAMPLE: usize = 1000;
        let lines = lines_of(head).filter(|line| line.kind != Line::Blank);
        let lines: Vec<HeadLine<'_>> = lines
            .skip_while(|line| line.kind == Line::BangComment)
            .take(SAMPLE)
            .collect();
        let is_lettered =
            |line: &HeadLine<'_>| line.kind == Line::Cells && has_any(line.text, b"*oOxX");
        let mut numbers = lines.iter().filter(|line| line.kind == Line::Numbers);
        // Every row of a matrix starts with a number, whereas a drawing in ones may start a row
        // with spaces.
        let is_staggered =
            |line: &HeadLine<'_>| line.text.iter().position(|&byte| byte == b'1') != Some(0);
        let has_ones = numbers.clone().all(|line| is_ones_and_spaces(line.text))
            && numbers.clone().any(is_staggered)
            && numbers
                .next()
                .is_some_and(|first| numbers.any(|line| line.text != first.text));
        let mut style = Self {
            has_letters: lines.iter().any(is_lettered),
            has_ones,
            ..Self::default()
        };

        let is_row = move |line: &HeadLine<'_>| style.is_row(line.kind, line.text);
        let first =
            (0..lines.len()).find(|&index| is_row(&lines[index]) && !is_ornament(&lines, index))?;
        let drawn = lines[first..]
            .iter()
            .take_while(|line| is_row(line) || line.kind.is_blank_or_comment())
            .filter(|line| is_row(line));
        let rows: Vec<Vec<Symbol>> = drawn.clone().map(|line| symbols(line.text)).collect();
        let is_ruler = |line: &HeadLine<'_>| line.kind == Line::Ruler;
        let has_light = drawn
            .clone()
            .zip(&rows)
            .any(|(line, row)| !is_ruler(line) && row.contains(&Symbol::Light));
        let indent = |row: &Vec<Symbol>| {
            row.iter()
                .take_while(|&&symbol| symbol == Symbol::Space)
                .count()
        };
        let is_spaced_out = |row: &Vec<Symbol>| {
            let alternates = (0..)
                .zip(&row[indent(row)..])
                .all(|(index, &symbol)| (symbol == Symbol::Space) == (index % 2 == 1));
            (alternates || !row[indent(row)..].contains(&Symbol::Space))
                && indent(row) == indent(&rows[0])
        };
        let spaces_only_separate = rows.iter().all(is_spaced_out)
            && rows.iter().all(|row| {
                row[indent(row)..].contains(&Symbol::Space)
                    == rows[0][indent(row)..].contains(&Symbol::Space)
            })
            && (style.has_letters || rows.iter().all(|row| !row.contains(&Symbol::Space)));

        style.first_line = lines[first].number;
        // If there is only one line of letters, its spaces could as well separate rows, so they are
        // not taken for dead cells.
        let has_dead_spaces =
            !has_light && !spaces_only_separate && (rows.len() > 1 || !style.has_letters);
        style.dead_space_indent = rows.iter().map(indent).min().filter(|_| has_dead_spaces);
        style.has_halves = rows
            .iter()
            .flatten()
            .any(|symbol| matches!(symbol, Symbol::UpperHalf | Symbol::LowerHalf));
        style.is_plain = style.dead_space_indent.is_none()
            && drawn.clone().all(|line| {
                has_only(line.text, b".*oOxX> \t")
                    || line.kind == Line::DamagedCells && style.has_letters
            });
        // Doubled symbols are no evidence if there are only one or two rows, or if the rows are
        // doubled too, because blocks of two by two are as likely to be real cells.
        let start = style.dead_space_indent.unwrap_or(0);
        style.is_double_width = !style.has_letters
            && !style.is_plain
            && rows.len() > 2
            && rows.iter().all(|row| is_doubled(&row[start..]))
            && !is_doubled(&rows);
        Some(style)
    }

    /// Returns whether a line is meant as a row, even with a mistake in it.
    pub fn is_row(&self, kind: Line, line: &[u8]) -> bool {
        match kind {
            Line::Cells | Line::Ruler => true,
            Line::DamagedCells => !self.has_letters || !trim(line).starts_with(b"#"),
            Line::Hashes => !self.has_letters,
            Line::Numbers => self.has_ones && is_ones_and_spaces(line),
            _ => false,
        }
    }

    /// Translates a line into a row of `*`, `O`, `X` and `.`. With half blocks, `is_lower` selects
    /// the lower of the line's two rows.
    pub fn spell(&self, line: &[u8], is_lower: bool) -> Result<Vec<u8>> {
        let line = &line[..line.trim_ascii_end().len()];
        let mut cells = Vec::new();
        for character in characters(line).skip(self.dead_space_indent.unwrap_or(0)) {
            cells.push(match Symbol::of(character) {
                None if character == '1' && self.has_ones => b'*',
                None => refuse!("unexpected character {character:?} in a row of cells"),
                Some(Symbol::Dark) if self.has_letters => {
                    refuse!("some cells are drawn with {character} and others are not; write a live cell as * and a wall as X")
                }
                Some(Symbol::UpperHalf | Symbol::LowerHalf) if !self.has_halves => {
                    refuse!("this row has a half block, and the first rows have none")
                }
                Some(Symbol::Letter(letter)) => letter,
                Some(Symbol::Space) if self.dead_space_indent.is_none() => b' ',
                Some(Symbol::Dark) => b'*',
                Some(Symbol::UpperHalf) if !is_lower => b'*',
                Some(Symbol::LowerHalf) if is_lower => b'*',
                Some(_) => b'.',
            });
        }
        if characters(line)
            .take(self.dead_space_indent.unwrap_or(0))
            .any(|character| Symbol::of(character) != Some(Symbol::Space))
        {
            refuse!("this row starts further left than the first rows; write each dead cell as .");
        }
        if self.is_double_width && !is_doubled(&cells) {
            refuse!("the first rows are drawn with two characters a cell, and this one is not");
        }
        Ok(cells
            .into_iter()
            .step_by(1 + usize::from(self.is_double_width))
            .collect())
    }
}

/// Returns whether a solid line of `#` or `-` frames or underlines a title.
fn is_ornament(lines: &[HeadLine<'_>], index: usize) -> bool {
    let line = trim(lines[index].text);
    let is_words = |line: &HeadLine<'_>| line.kind.is_text() || line.kind == Line::HashComment;
    let Some(below) = lines.get(index + 1) else {
        return false;
    };
    let underlines = index > 0
        && is_words(&lines[index - 1])
        && symbols(below.text).len() != symbols(lines[index].text).len();
    matches!(lines[index].kind, Line::Hashes | Line::Ruler)
        && line.iter().all(|&byte| byte == line[0])
        && (underlines || is_words(below) || below.kind == Line::Numbers)
}
