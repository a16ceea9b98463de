//! Rows drawn in dark and light, with `#` or block characters.
//!
//! A `#` also starts a comment, so no line shows by itself that it is such a row: only the whole file does.

use crate::Result;
use crate::error::refuse;
use crate::format::io::text::{self, trim};
use crate::format::syntax::line::{HeadLine, Line, has_words, lines_of};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::format) enum Shade {
    Dark,
    Light,
    Space,
    UpperHalf,
    LowerHalf,
}

impl Shade {
    pub fn of(character: char) -> Option<Self> {
        Some(match character {
            '#' | '█' | '▓' | '■' | '◼' | '◾' | '▪' | '⬛' | '●' => Self::Dark,
            '.' | '-' | '_' | '·' | '░' | '▒' | '□' | '◻' | '◽' | '▫' | '⬜' | '○' => Self::Light,
            ' ' | '\t' | '\u{a0}' => Self::Space,
            '▀' => Self::UpperHalf,
            '▄' => Self::LowerHalf,
            _ => return None,
        })
    }

    fn is_half(self) -> bool {
        matches!(self, Self::UpperHalf | Self::LowerHalf)
    }

    fn has_dark(self) -> bool {
        self == Self::Dark || self.is_half()
    }
}

/// A line's characters, without the selectors that ask for emoji, or what follows its last cell.
fn characters(line: &[u8]) -> impl Iterator<Item = char> {
    let text = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    // The head of a large file may end inside a character, but a longer remainder is not UTF-8.
    let damage = (line.len() - text.len() > 2).then_some(char::REPLACEMENT_CHARACTER);
    let text = text.trim_end_matches([' ', '\t', '\u{a0}', '\u{1a}']);
    text.chars().filter(|character| !matches!(character, '\u{fe0e}' | '\u{fe0f}')).chain(damage)
}

fn shades(line: &[u8]) -> impl Iterator<Item = Shade> {
    characters(line).filter_map(Shade::of)
}

/// Even with a mistake in it, such as a maze's `S`.
pub(in crate::format) fn is_meant_as_row(line: &[u8], kind: Line) -> bool {
    let (length, known) = (characters(line).count(), shades(line).count());
    let dark = shades(line).filter(|shade| shade.has_dark()).count();
    let is_damaged = dark > 1 && known * 4 >= length * 3 && !has_words(line) && kind != Line::Cells;
    known == length || is_damaged && !line.iter().any(|&byte| byte == b'*' || byte == b'!')
}

/// How a file's rows are drawn.
pub(in crate::format) struct Ink {
    pub first_line: u64,
    /// Where nothing is light, spaces are the dead cells, after this many.
    pub indent: Option<usize>,
    /// With half blocks, each line is two rows.
    pub rows_a_line: usize,
}

impl Ink {
    /// `None` if the file has no such rows, or has other data to which they would be ornament.
    pub fn find(head: &[u8]) -> Option<Self> {
        let mut lines = Vec::new();
        let mut has_size = false;
        for line in lines_of(head) {
            let is_inked = is_meant_as_row(line.text, line.kind);
            match line.kind {
                Line::Blank => continue,
                Line::Numbers if !has_size && text::size_line(line.text).is_some() => has_size = true,
                kind if is_inked || kind.is_aside() || kind.is_text() || kind == Line::DamagedCells => {}
                _ => return None,
            }
            lines.push((line, is_inked));
        }
        let mut blocks = lines.chunk_by(|above, below| above.1 == below.1).peekable();
        let mut is_below_comment = false;
        while let Some(block) = blocks.next() {
            let is_comment = |(line, _): &(HeadLine<'_>, bool)| line.kind == Line::HashComment;
            let is_beside_comment = is_below_comment || blocks.peek().is_some_and(|below| is_comment(&below[0]));
            let is_ornament = block.len() == 1 && is_comment(&block[0]) && is_beside_comment;
            if block[0].1 && !is_ornament {
                let rows: Vec<HeadLine<'_>> = block.iter().map(|&(line, _)| line).collect();
                if let Some(ink) = Self::of_rows(&rows, is_below_comment) {
                    return Some(ink);
                }
                if rows.iter().filter(|row| row.kind == Line::Cells).count() > 1 {
                    return None;
                }
            }
            is_below_comment = block.last().is_some_and(is_comment);
        }
        None
    }

    fn of_rows(mut rows: &[HeadLine<'_>], is_below_comment: bool) -> Option<Self> {
        let has =
            |rows: &[HeadLine<'_>], test: fn(Shade) -> bool| rows.iter().flat_map(|row| shades(row.text)).any(test);
        // A title's underline, above rows whose dead cells are spaces.
        if let [first, rest @ ..] = rows
            && trim(first.text).iter().all(|byte| b"-_".contains(byte))
            && !has(rest, |shade| shade == Shade::Light)
            && rest.iter().any(|row| shades(row.text).count() != shades(first.text).count())
        {
            rows = rest;
        }
        let has_light = has(rows, |shade| shade == Shade::Light);
        // The last line of a banner, or an ornament above an empty board.
        if let [first, second, ..] = rows
            && (is_below_comment || has_light && !has(&rows[1..], Shade::has_dark))
            && first.kind == Line::HashComment
            && (has_light && shades(first.text).count() != shades(second.text).count()
                || !has_light && trim(first.text) == b"#")
        {
            rows = &rows[1..];
        }
        let indent = |row: &HeadLine<'_>| shades(row.text).take_while(|&shade| shade == Shade::Space).count();
        has(rows, Shade::has_dark).then(|| Self {
            first_line: rows[0].number,
            indent: rows.iter().map(indent).min().filter(|_| !has_light),
            rows_a_line: if has(rows, Shade::is_half) { 2 } else { 1 },
        })
    }

    /// Spells one of a line's rows with `*` and `.`.
    pub fn spell(&self, line: &[u8], row: usize) -> Result<Vec<u8>> {
        let mut cells = Vec::new();
        for (column, character) in characters(line).enumerate() {
            cells.push(match (Shade::of(character), self.indent) {
                (None, _) => refuse!("unexpected character {character:?} in a row of # or blocks"),
                (Some(Shade::Space), None) => b' ',
                (Some(Shade::Space), Some(indent)) if column < indent => continue,
                (Some(shade), _) if shade.is_half() && self.rows_a_line == 1 => {
                    refuse!("a half block, in a drawing whose first MiB has none")
                }
                (Some(Shade::Dark), _) => b'*',
                (Some(Shade::UpperHalf), _) if row == 0 => b'*',
                (Some(Shade::LowerHalf), _) if row == 1 => b'*',
                (Some(_), _) => b'.',
            });
        }
        Ok(cells)
    }
}
