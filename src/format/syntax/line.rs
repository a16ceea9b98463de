//! Classifies a line of text by itself, without its context. Detection and the readers share this,
//! so that they cannot disagree about what is a comment, what is prose and what is data. Runs are
//! the body of an RLE pattern, such as `bo$2bo$3o!`, and the head is the start of a file.

use super::symbol::{Symbol, characters};
use crate::format::io::text::{
    after, has_any, has_only, is_space, number_pair, split_number, trim, trim_start, value_of,
};
use crate::format::kind::Format;
use crate::format::syntax::fields;

/// The kind of a line of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum Line {
    Blank,
    /// A line that opens or closes a block of code, in Markdown or on a forum.
    Fence,
    /// A line that names its format, such as `#Life 1.06`.
    Signature(Format),
    HashComment,
    /// A plaintext comment, which starts with `!`. Inside RLE, the same `!` ends the pattern.
    BangComment,
    /// A line that starts with RLE's `x = 3, y = 3`.
    Header,
    /// A line of runs with a `$` or a `!`, which can only be RLE.
    Runs,
    /// A line of runs of `b` and `o` with no `$` or `!`, as where a long row is wrapped.
    UnmarkedRuns,
    /// A row of [symbols](Symbol).
    Cells,
    /// A row of symbols that starts with `#`, and so may be a comment.
    Hashes,
    /// A line of only `-` or `_`, which is an empty row or an underline.
    Ruler,
    /// A row of symbols with a mistake in it, which must not pass for a title.
    DamagedCells,
    /// A row of a matrix, even with a mistake in it, or a line that gives a size.
    Numbers,
    /// A line of words.
    Prose,
    /// Any other line. It may be a title, or damaged runs.
    Other,
}

impl Line {
    pub fn of(line: &[u8]) -> Self {
        let line = trim(line);
        match unquoted(line) {
            _ if line.iter().all(|&byte| byte == b'>') => Self::Blank,
            _ if is_fence(line) => Self::Fence,
            _ if has_only(line, b"-_") => Self::Ruler,
            cells @ [first, ..] if *first != b'#' && is_cell_row(cells) => Self::Cells,
            [b'#', ..] if is_cell_row(line) && !line.iter().any(u8::is_ascii_alphabetic) => {
                Self::Hashes
            }
            _ if let Some(format) = signature(line) => Self::Signature(format),
            [b'#', _, third, ..]
                if *third != b' ' && is_damaged_cell_row(line) && !line.contains(&b'*') =>
            {
                Self::DamagedCells
            }
            [b'#', ..] if !starts_with_spreadsheet_error(line) => Self::HashComment,
            _ if line[0] == b'!' => Self::BangComment,
            _ if is_header(line) => Self::Header,
            runs if is_runs(runs) => Self::Runs,
            _ if is_unmarked_runs(line) => Self::UnmarkedRuns,
            _ if fields::are_numbers(line) || number_pair(line).is_some() => Self::Numbers,
            _ if is_damaged_cell_row(line) => Self::DamagedCells,
            words if is_prose(words) => Self::Prose,
            _ => Self::Other,
        }
    }

    /// Returns whether the line is blank, a fence or a comment, and so holds no cells.
    pub fn is_blank_or_comment(self) -> bool {
        matches!(
            self,
            Self::Blank | Self::Fence | Self::HashComment | Self::BangComment
        )
    }

    /// Returns whether the line is free text, which may stand above or below a board.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Prose | Self::Other)
    }
}

/// A classified line from the head of a file.
#[derive(Clone, Copy)]
pub(in crate::format) struct HeadLine<'a> {
    pub kind: Line,
    pub text: &'a [u8],
    pub number: u64,
    /// The offset in the head at which the line starts.
    pub offset: usize,
}

/// Splits the head of a file into classified lines, numbered from 1.
pub(in crate::format) fn lines_of(head: &[u8]) -> impl Iterator<Item = HeadLine<'_>> + Clone {
    head.split(|&byte| byte == b'\n')
        .zip(1..)
        .scan(0, |next, (text, number)| {
            let offset = std::mem::replace(next, *next + text.len() + 1);
            Some(HeadLine {
                kind: Line::of(text),
                text,
                number,
                offset,
            })
        })
}

/// Returns a line without the quoting that forums and mail put in front of it.
pub(in crate::format) fn unquoted(mut line: &[u8]) -> &[u8] {
    loop {
        line = trim_start(line);
        match [">", "[code]", "`", "Code: Select all"]
            .iter()
            .find_map(|quoting| after(line, quoting))
        {
            Some(rest) => line = rest,
            None => return line,
        }
    }
}

/// Returns whether the text starts like `x = 3, y =`, with the two keys in either order.
fn starts_with_size(text: &[u8]) -> bool {
    [("x", "y"), ("y", "x")].iter().any(|(first, second)| {
        let value = value_of(text, first).filter(|value| matches!(value, [b'0'..=b'9' | b'-', ..]));
        value.is_some_and(|value| value_of(split_number(value).1, second).is_some())
    })
}

/// Returns the line from its `x = 3, y = 3` on, whatever words or markup stand before that. The
/// header must start within 200 bytes.
pub(in crate::format) fn header_in(line: &[u8]) -> Option<&[u8]> {
    memchr::memchr(b'=', line)?;
    (0..line.len().min(200))
        .map(|start| &line[start..])
        .find(|rest| starts_with_size(rest))
}

/// Returns the same as `Line::of(line) == Line::Header`, but is quick enough to call on every line
/// of a huge file.
pub(in crate::format) fn is_header(line: &[u8]) -> bool {
    starts_with_size(unquoted(line))
}

/// Returns the number of the line that holds RLE's header. Code and prose also say `x = 0, y = 0`,
/// so a header in the middle of a line counts only if runs or a rule follow it.
pub(in crate::format) fn find_header(head: &[u8]) -> Option<u64> {
    let is_comment = |line: &[u8]| matches!(unquoted(line), [] | [b'#', ..]);
    let mut lines = head
        .split(|&byte| byte == b'\n')
        .zip(1..)
        .filter(|(line, _)| !is_comment(line))
        .peekable();
    while let Some((line, number)) = lines.next() {
        let Some(header) = header_in(line).filter(|_| !trim_start(line).starts_with(b"!")) else {
            continue;
        };
        let has_runs = |line: &[u8]| {
            line.split(|&byte| is_space(byte))
                .any(|word| has_any(word, b"$!") && could_be_runs(word))
        };
        let goes_on = |(below, _): &(&[u8], u64)| {
            could_be_runs(trim(unquoted(below))) || value_of(unquoted(below), "rule").is_some()
        };
        if is_header(line) || has_runs(header) || lines.peek().is_some_and(goes_on) {
            return Some(number);
        }
    }
    None
}

/// Returns whether the text could be runs in any number of states. It needs a `$`, a `!` or a
/// count: a long row is wrapped without a `$`, but has counts.
fn could_be_runs(text: &[u8]) -> bool {
    let body = text.split(|&byte| byte == b'!').next().unwrap_or(text);
    let is_marked = body.len() < text.len()
        || body
            .iter()
            .any(|&byte| byte == b'$' || byte.is_ascii_digit());
    let is_state = |byte: &u8| matches!(byte, b'b' | b'o'..=b'z' | b'A'..=b'Z' | b'.' | b'*');
    let has_cells = body.iter().any(is_state) || text == b"!";
    is_marked
        && has_cells
        && body
            .iter()
            .all(|byte| is_state(byte) || byte.is_ascii_digit() || b"$ ".contains(byte))
}

fn is_fence(line: &[u8]) -> bool {
    after(line, "```").is_some_and(|language| language.iter().all(u8::is_ascii_alphabetic))
        || ["[code]", "[/code]"]
            .iter()
            .any(|tag| line.eq_ignore_ascii_case(tag.as_bytes()))
}

/// Returns the format whose signature starts the line, ignoring spaces and letter case.
fn signature(line: &[u8]) -> Option<Format> {
    let signatures = [
        ("[M2]", Format::Macrocell),
        ("#Life1.05", Format::Life105),
        ("#Life1.06", Format::Life106),
    ];
    let starts_line = |signature: &str| {
        let mut compact = line.iter().filter(|&&byte| !is_space(byte));
        signature.bytes().all(|wanted| {
            compact
                .next()
                .is_some_and(|byte| byte.eq_ignore_ascii_case(&wanted))
        })
    };
    signatures
        .into_iter()
        .find(|(signature, _)| starts_line(signature))
        .map(|(_, format)| format)
}

/// Returns whether a line is a row of numbers that starts with an error value such as `#N/A`, and
/// so is not a comment.
fn starts_with_spreadsheet_error(line: &[u8]) -> bool {
    let errors = [
        "#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!",
    ];
    errors.iter().any(|error| after(line, error).is_some()) && fields::are_numbers(line)
}

fn is_cell_row(line: &[u8]) -> bool {
    characters(line).next().is_some()
        && characters(line).all(|character| Symbol::of(character).is_some())
}

/// Returns whether at least half of a line's visible characters are cells, and it has no words or
/// quotes.
fn is_damaged_cell_row(line: &[u8]) -> bool {
    let marks = characters(line)
        .map(Symbol::of)
        .filter(|&symbol| symbol != Some(Symbol::Space));
    let is_mostly_cells = marks.clone().flatten().count() * 2 >= marks.count();
    let has_telling_cell = matches!(line[0], b'O' | b'X')
        || line
            .iter()
            .any(|byte| b".*#".contains(byte) || !byte.is_ascii());
    is_mostly_cells && has_telling_cell && !has_words(line) && !has_any(line, b"$\"',")
}

/// Returns whether a byte can be part of a run, in two states or in LifeHistory's seven.
fn is_run_byte(byte: u8) -> bool {
    is_space(byte) || b"0123456789.*boxyzBOXYZACDEF".contains(&byte)
}

fn is_runs(line: &[u8]) -> bool {
    let body = line.split(|&byte| byte == b'!').next().unwrap_or(line);
    let is_marked = body.len() < line.len() || body.contains(&b'$');
    let has_cells = has_any(body, b"boBOA");
    let is_word =
        matches!(body, [b'A'..=b'Z', b'a'..=b'z', ..]) && body.iter().all(u8::is_ascii_alphabetic);
    is_marked && has_cells && !is_word && body.iter().all(|&byte| is_run_byte(byte) || byte == b'$')
}

fn is_unmarked_runs(line: &[u8]) -> bool {
    // Among nothing but 0 and 1, an `o` is a mistyped 0.
    has_only(line, b"0123456789bo")
        && line.contains(&b'o')
        && line.iter().any(|byte| !b"01o".contains(byte))
}

/// Returns whether a line has three consecutive letters that cannot all be part of runs.
pub(in crate::format) fn has_words(line: &[u8]) -> bool {
    line.windows(3)
        .any(|run| run.iter().all(u8::is_ascii_alphabetic) && !run.iter().copied().all(is_run_byte))
}

fn is_prose(line: &[u8]) -> bool {
    let is_short_word = !line.iter().any(u8::is_ascii_digit)
        && (!line.iter().copied().all(is_run_byte)
            || matches!(line, [b'A'..=b'Z', b'a'..=b'z', ..]));
    (has_words(line) || is_short_word) && !line.contains(&b'$')
}

/// A scanner for LifeViewer scripts, which stand between `[[` and `]]` and may run over many lines.
#[derive(Default)]
pub(in crate::format) struct Script {
    /// Whether the text so far ends inside a script.
    pub is_open: bool,
}

impl Script {
    /// Scans the next line, and returns the first command in it by which a script changes cells.
    pub fn find_editing_command(&mut self, line: &[u8]) -> Option<&'static str> {
        const COMMANDS: [&str; 3] = ["PASTE", "RANDOMIZE", "KILLGLIDERS"];
        let mut found = None;
        // Text in quotes is a caption, and holds no commands.
        let unquoted = line.split(|&byte| byte == b'"').step_by(2);
        for word in unquoted.flat_map(|part| part.split(|&byte| is_space(byte))) {
            self.is_open =
                (self.is_open || word == b"[[") && !word.windows(2).any(|pair| pair == b"]]");
            let command = COMMANDS
                .into_iter()
                .find(|command| word.eq_ignore_ascii_case(command.as_bytes()));
            found = found.or(command.filter(|_| self.is_open));
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_line_is_told_from_its_neighbours() {
        let kinds = [
            (
                Line::HashComment,
                &[
                    "#C [[ ZOOM 4 ]]",
                    "#P 0 1",
                    "> #N quoted",
                    "#C x = 1, y = 1",
                ][..],
            ),
            (Line::BangComment, &["!Name: Glider", "!x = 1, y = 1"]),
            (Line::Signature(Format::Life106), &["# life 1.06"]),
            (Line::Header, &["x=1,y=1", "> y = 2, x = 1"]),
            (Line::Runs, &["bo$2bo$3o!", "> 3o! and words", "2.A$"]),
            (Line::UnmarkedRuns, &["ob2o"]),
            (Line::Cells, &[".O.", "* X .", "xox", "-*-", "_X_", "█░█"]),
            (Line::Hashes, &["#.#", "####"]),
            (Line::Ruler, &["-----"]),
            (Line::DamagedCells, &["?.O", ".0.", "OO?", "#S###"]),
            (
                Line::Numbers,
                &["0,1,0", "4 5", "-1 0", "TRUE;FALSE", "#N/A,0,1"],
            ),
            (
                Line::Prose,
                &[
                    "Glider",
                    "Bob!",
                    "Generation 7:",
                    "* a list",
                    "Put it at x=1, y=2",
                    "[[ ZOOM 4 ]]",
                ],
            ),
            (Line::Other, &["2o3?b", "2026-12-25"]),
        ];
        for (kind, lines) in kinds {
            for line in lines {
                assert_eq!(
                    (Line::of(line.as_bytes()), is_header(line.as_bytes())),
                    (kind, kind == Line::Header),
                    "{line}"
                );
            }
        }
    }
}
