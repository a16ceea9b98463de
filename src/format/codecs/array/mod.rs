//! An array of rows: JSON, or a literal pasted from a program. It is read as a stream, at one bit a cell.

mod cells;
mod search;
mod token;

use crate::error::refuse;
use crate::format::content::metadata::{Content, Metadata};
use crate::format::content::rows;
use crate::format::io::text::{self, Text, is_space, quote};
use crate::{Error, Result, World};
use cells::Cells;
use search::Layout;
use std::io::{self, Write};
use token::{Token, Tokens};

const SHAPE: &str = "a board is an array of rows, such as [[0,1],[1,0]]";
const COORDINATES: &str = "if these are the coordinates of live cells, list them as `x y` below a line `#Life 1.06`";
/// How much of the text around the array is searched for a rule.
const MAX_AROUND: usize = 1 << 16;

pub(in crate::format) fn is_in(head: &[u8]) -> bool {
    search::find(head).is_some()
}

/// Whether there is one whose values are cells.
pub(in crate::format) fn is_board_in(text: &[u8]) -> bool {
    search::find_board(text).is_some()
}

/// Whether an array was meant, so that the reader is the one to say what is wrong with it.
pub(in crate::format) fn is_attempted_in(head: &[u8]) -> bool {
    search::find_attempt(head).is_some()
}

pub(in crate::format) fn read(text: &mut Text<'_>, metadata: &mut Metadata<'_>) -> Result<Content> {
    let Some((layout, start)) = search::find(text.head()).or_else(|| search::find_attempt(text.head())) else {
        refuse!("there is no board here; {SHAPE}");
    };
    let passed_over = search::find_rows(text.head()).map(|(_, first)| first).filter(|&first| first < start);
    if let Some(first) = passed_over {
        let line = 1 + memchr::memchr_iter(b'\n', &text.head()[..first]).count();
        metadata.notices.push(format!("line {line}: skipped an array that holds other values than 0 and 1"));
    }
    let mut around = text.take(start)[start.saturating_sub(MAX_AROUND)..].to_vec();
    if search::is_set_of_tuples(text.head()) {
        take(text)?;
        refuse!("a set has no rows; {COORDINATES}");
    }
    let mut cells = Cells::default();
    cells.spaces_separate = layout == Layout::Strings && search::has_light_symbols(text.head());
    match layout {
        Layout::Nested | Layout::Strings => read_rows(text, &mut cells, layout)?,
        Layout::RowPerLine => read_lines(text, &mut cells)?,
        Layout::Flat => {
            take(text)?;
            read_values(text, &mut cells, true)?;
            metadata.notices.push("the array has no rows of its own, so each line is read as one".into());
        }
    }
    if let Some((rows, columns)) = search::declared_size(&around).filter(|&size| size != cells.size()) {
        let (height, width) = cells.size();
        metadata.notices.push(format!(
            "the array is declared with {rows} rows of {columns}, but the board is the {height} rows of {width} that it lists"
        ));
    }
    let last_line = text.line();
    read_rest(text, &mut around, metadata)?;
    if let Some(rule) = text::stated_rule(&around) {
        let rule = rule.split(|&byte| byte == b'\n').next().unwrap_or(rule);
        // A comment may say in words what the rule is, and a program may have a function of that name.
        let is_sentence = !rule.starts_with(b"\"") && rule.split(|&byte| byte == b' ').count() > 3;
        metadata.set_rule(rule, last_line).or_else(|error| if is_sentence { Ok(()) } else { Err(error) })?;
    }
    metadata.omissions.has_code = !around.iter().copied().all(is_space);
    cells.finish(metadata)
}

/// Takes a token, and returns it with the number of lines that ended just before it.
#[inline]
fn take<'t>(text: &'t mut Text<'_>) -> Result<(Token<'t>, usize)> {
    let mut tokens = Tokens::new(text.ahead()?);
    tokens.take();
    let length = tokens.offset;
    let mut tokens = Tokens::new(text.take(length));
    Ok((tokens.take(), tokens.line_ends))
}

/// Takes the opening of a row, if one comes next.
fn open_row(text: &mut Text<'_>) -> Result<bool> {
    let mut tokens = Tokens::new(text.ahead()?);
    let length = search::open_row(&mut tokens).map(|_| tokens.offset);
    Ok(length.map(|length| text.take(length)).is_some())
}

/// From the outer bracket to the one that closes it.
fn read_rows(text: &mut Text<'_>, cells: &mut Cells, layout: Layout) -> Result<()> {
    take(text)?;
    let mut is_after_row = false;
    loop {
        if layout == Layout::Nested && open_row(text)? {
            read_values(text, cells, false)?;
            is_after_row = true;
            continue;
        }
        match take(text)?.0 {
            Token::Close => return Ok(()),
            Token::Comma if is_after_row => is_after_row = false,
            Token::Quoted(row) if layout == Layout::Strings => {
                cells.push_string(row)?;
                cells.end_row(text.line())?;
                is_after_row = true;
            }
            Token::Word(b"...") => refuse!("{}", cells::ELIDED),
            token => return Err(unexpected(token, &format!("a row; {SHAPE}"))),
        }
    }
}

/// Rows that have no bracket around them all.
fn read_lines(text: &mut Text<'_>, cells: &mut Cells) -> Result<()> {
    // Unless every row has an empty line above it, one starts another board.
    let mut is_double_spaced = None;
    loop {
        let mut tokens = Tokens::new(text.ahead()?);
        if tokens.peek() == Token::Comma {
            tokens.take();
        }
        if !matches!(tokens.take(), Token::Open(_)) {
            return Ok(());
        }
        let (length, has_gap) = (tokens.offset, tokens.line_ends > 1);
        text.take(length);
        if cells.height() > 0 && *is_double_spaced.get_or_insert(has_gap) != has_gap {
            refuse!("an empty line splits the rows; if a second board starts there, give one at a time");
        }
        read_values(text, cells, false)?;
    }
}

/// From inside a bracket to the one that closes it.
fn read_values(text: &mut Text<'_>, cells: &mut Cells, are_lines_rows: bool) -> Result<()> {
    let (mut is_after_value, mut has_value) = (false, false);
    loop {
        if !are_lines_rows && !is_after_value {
            take_plain_values(text, cells)?;
        }
        let line = text.line();
        let (token, line_ends) = take(text)?;
        if are_lines_rows && line_ends > 0 && token != Token::Close && std::mem::take(&mut has_value) {
            cells.end_row(line)?;
        }
        let was_after_value = std::mem::replace(&mut is_after_value, token != Token::Comma);
        has_value |= is_after_value;
        match token {
            Token::Close => return cells.end_row(line),
            Token::Comma if was_after_value => {}
            Token::Word(word) => {
                if let Err(error) = cells.push_word(word) {
                    // 255 is a picture's white.
                    let is_whole_number =
                        word != b"255" && word.iter().all(|&byte| byte.is_ascii_digit() || byte == b'-');
                    return Err(if is_whole_number && is_in_pair(text, cells) {
                        error.advise(COORDINATES)
                    } else {
                        error
                    });
                }
            }
            Token::Quoted(string) => cells.push_string(string)?,
            Token::Open(_) => refuse!("the arrays are nested too deep; {SHAPE}"),
            token => return Err(unexpected(token, "0 or 1")),
        }
    }
}

/// `0,` and `1,` are nearly all of a large file.
fn take_plain_values(text: &mut Text<'_>, cells: &mut Cells) -> Result<()> {
    let (head, mut length) = (text.ahead()?, 0);
    while let [digit @ (b'0' | b'1'), b',', ref rest @ ..] = head[length..] {
        cells.numbers.push(digit == b'1')?;
        length += 2 + usize::from(rest.first() == Some(&b' '));
    }
    text.take(length);
    Ok(())
}

/// Whether the value that has just been taken is one of two in its row.
fn is_in_pair(text: &Text<'_>, cells: &Cells) -> bool {
    let mut tokens = Tokens::new(text.head());
    let rest = std::iter::repeat_with(|| tokens.take()).take(4).take_while(|&token| token != Token::Close);
    cells.numbers.column + rest.filter(|&token| token != Token::Comma).count() as u64 == 1
}

fn unexpected(token: Token<'_>, expected: &str) -> Error {
    match token {
        Token::End => Error::input("the array has no closing bracket; the file looks truncated"),
        Token::Comma => Error::input("a value is missing before a comma"),
        Token::Mark(b'"' | b'\'') => Error::input("a string does not end on its line, or within 1 MiB"),
        Token::Mark(byte) | Token::Open(byte) => text::unexpected(byte, expected),
        Token::Word(text) | Token::Quoted(text) => {
            Error::input(format!("unexpected {}; expected {expected}", quote(text)))
        }
        Token::Close => Error::input(format!("unexpected closing bracket; expected {expected}")),
    }
}

/// Checks that no more cells follow the board, and adds what does follow to `around`.
fn read_rest(text: &mut Text<'_>, around: &mut Vec<u8>, metadata: &mut Metadata<'_>) -> Result<()> {
    let mut is_first_piece = true;
    while !text.ahead()?.is_empty() {
        if let Some((_, start)) = search::find_board(text.head()) {
            text.take(start + 1);
            refuse!("a second board starts here; give one at a time, such as an exercise's input without its output");
        }
        if std::mem::take(&mut is_first_piece) && search::starts_with_row(text.head()) {
            refuse!("a row stands after the bracket that closes the board");
        }
        let number = text.line();
        let piece = text.take(text.head().len());
        for (line, number) in piece.split(|&byte| byte == b'\n').zip(number..) {
            metadata.omissions.pass_over(line, number);
        }
        around.extend(piece.iter().take((2 * MAX_AROUND).saturating_sub(around.len())));
    }
    Ok(())
}

pub(in crate::format) fn write(world: &World, out: &mut impl Write) -> io::Result<()> {
    let board = rows::whole(&world.cells)?;
    for y in 0..board.size().height {
        out.write_all(if y == 0 { b"[[" } else { b"],[" })?;
        out.write_all(&rows::spell_numbers(&board, y, b','))?;
    }
    out.write_all(b"]]\n")
}
