//! Reads an array of rows, which is JSON or a literal pasted from a program, and writes JSON.
//! `syntax::array` finds the array among any code around it. The array is then read as a stream of
//! tokens, and stored at one bit for each cell.

mod cells;

use crate::error::refuse;
use crate::format::content::metadata::{Content, Metadata};
use crate::format::content::rows;
use crate::format::io::text::{self, Text, has_only, quote};
use crate::format::notice::Loss;
use crate::format::syntax::array::{self as search, Layout};
use crate::format::syntax::token::{Token, Tokens};
use crate::{Error, Result, World};
use cells::Cells;
use std::io::{self, Write};

const SHAPE: &str = "a board is an array of rows, such as [[0,1],[1,0]]";
const COORDINATES: &str =
    "if these are the coordinates of live cells, list them as `x y` below a line `#Life 1.06`";
/// The number of bytes before the array that are searched for a rule. With the text after the
/// array, the search covers at most twice as many.
const MAX_AROUND: usize = 1 << 16;

pub(in crate::format) fn read(text: &mut Text<'_>, metadata: &mut Metadata) -> Result<Content> {
    let Some((layout, start)) =
        search::find(text.head()).or_else(|| search::find_attempt(text.head()))
    else {
        refuse!("there is no board here; {SHAPE}");
    };
    let mut around = text.take(start)[start.saturating_sub(MAX_AROUND)..].to_vec();
    let (declared_size, first_line) = (search::declared_size(&around), text.line());
    let mut cells = Cells::default();
    if search::is_set_of_tuples(text.head()) {
        take(text, &mut cells)?;
        refuse!("a set has no rows; {COORDINATES}");
    }
    cells.spaces_separate = layout == Layout::Strings && search::has_light_symbols(text.head());
    match layout {
        Layout::Nested | Layout::Strings => read_rows(text, &mut cells, layout)?,
        Layout::RowPerLine => read_lines(text, &mut cells)?,
    }
    if let Some(declared) = declared_size.filter(|&size| size != cells.size()) {
        metadata.lose(Loss::MissingValues {
            declared,
            found: cells.size(),
        });
    }
    let last_line = text.line();
    read_rest(text, &mut around, metadata)?;
    if !read_keys(&around, last_line, metadata)? || cells.has_comments {
        metadata.note_extra("code");
    }
    if around
        .split(|&byte| byte == b'\n')
        .filter(|line| line.windows(3).any(|part| part == b" = "))
        .count()
        > 1
    {
        metadata.remark(format!(
            "line {first_line}: this array is read as the board, and the rest of the program is not run"
        ));
    }
    cells.finish(metadata)
}

/// Reads the rule and the edges from the text around the array. Returns whether that text is
/// nothing more than the object that [`write`] puts there.
fn read_keys(around: &[u8], line: u64, metadata: &mut Metadata) -> Result<bool> {
    if let Some(rule) = text::stated_rule(around) {
        let rule = rule.split(|&byte| byte == b'\n').next().unwrap_or(rule);
        // A comment may describe the rule in words, and a program may have a function named `rule`,
        // so a long unquoted value that does not parse is ignored.
        let is_sentence = !rule.starts_with(b"\"") && rule.split(|&byte| byte == b' ').count() > 3;
        metadata
            .set_rule(rule, line)
            .or_else(|error| if is_sentence { Ok(()) } else { Err(error) })?;
    }
    let (mut tokens, mut key, mut is_ours) = (Tokens::new(around), None::<&[u8]>, true);
    loop {
        match (tokens.take(), key) {
            (Token::End, _) => return Ok(is_ours && !tokens.has_comments),
            (Token::Open(b'{') | Token::Close | Token::Comma, _) => key = None,
            (Token::Mark(b':'), _) | (Token::Quoted(_), Some(b"rule")) => {}
            (Token::Quoted(name @ (b"rule" | b"edges" | b"board")), None) => key = Some(name),
            (Token::Quoted(edges), Some(b"edges")) => {
                metadata.edges = Some(text::decode(edges).parse()?);
                metadata.states_rule = true;
            }
            _ => is_ours = false,
        }
    }
}

/// Takes the next token, and notes in `cells` whether a comment came before it.
#[inline]
fn take<'t>(text: &'t mut Text<'_>, cells: &mut Cells) -> Result<Token<'t>> {
    let mut tokens = Tokens::new(text.ahead()?);
    tokens.take();
    cells.has_comments |= tokens.has_comments;
    let length = tokens.offset;
    Ok(Tokens::new(text.take(length)).take())
}

/// Takes the opening bracket of a row, with any type before it, and returns whether there was one.
fn open_row(text: &mut Text<'_>, cells: &mut Cells) -> Result<bool> {
    let mut tokens = Tokens::new(text.ahead()?);
    let length = search::open_row(&mut tokens).map(|_| tokens.offset);
    cells.has_comments |= tokens.has_comments;
    Ok(length.map(|length| text.take(length)).is_some())
}

/// Reads the rows from the outer bracket to the bracket that closes it.
fn read_rows(text: &mut Text<'_>, cells: &mut Cells, layout: Layout) -> Result<()> {
    take(text, cells)?;
    let mut is_after_row = false;
    loop {
        if layout == Layout::Nested && open_row(text, cells)? {
            read_values(text, cells)?;
            is_after_row = true;
            continue;
        }
        match take(text, cells)? {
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

/// Reads rows that stand one on each line, with no bracket around them all.
fn read_lines(text: &mut Text<'_>, cells: &mut Cells) -> Result<()> {
    // An empty line starts another board, unless there is one between every two rows.
    let mut is_double_spaced = None;
    loop {
        let mut tokens = Tokens::new(text.ahead()?);
        tokens.skip_comma();
        if !matches!(tokens.take(), Token::Open(_)) {
            return Ok(());
        }
        let (length, has_gap) = (tokens.offset, tokens.line_ends > 1);
        cells.has_comments |= tokens.has_comments;
        text.take(length);
        if cells.height() > 0 && *is_double_spaced.get_or_insert(has_gap) != has_gap {
            refuse!(
                "an empty line splits the rows; if a second board starts there, give one at a time"
            );
        }
        read_values(text, cells)?;
    }
}

/// Reads one row, from just inside its opening bracket to the bracket that closes it.
fn read_values(text: &mut Text<'_>, cells: &mut Cells) -> Result<()> {
    let mut is_after_value = false;
    loop {
        if !is_after_value {
            take_plain_values(text, cells)?;
        }
        let line = text.line();
        let token = take(text, cells)?;
        let was_after_value = std::mem::replace(&mut is_after_value, token != Token::Comma);
        match token {
            Token::Close => return cells.end_row(line),
            Token::Comma if was_after_value => {}
            Token::Word(word) => cells.push_word(word).map_err(|error| {
                // The value 255 is more likely a picture's white than a coordinate.
                let is_coordinate = word != b"255" && has_only(word, b"-0123456789");
                let is_in_pair = cells.numbers.column < 2 && cells.numbers.width <= 2;
                if is_coordinate && is_in_pair {
                    error.advise(COORDINATES)
                } else {
                    error
                }
            })?,
            Token::Quoted(string) => cells.push_string(string)?,
            Token::Open(_) => refuse!("the arrays are nested too deep; {SHAPE}"),
            token => return Err(unexpected(token, "0 or 1")),
        }
    }
}

/// Takes a stretch of `0,` and `1,` without the tokeniser. This is the fast path, because such
/// values are nearly all of a large file.
fn take_plain_values(text: &mut Text<'_>, cells: &mut Cells) -> Result<()> {
    let (head, mut length) = (text.ahead()?, 0);
    while let [digit @ (b'0' | b'1'), b',', ref rest @ ..] = head[length..] {
        cells.numbers.push(digit == b'1')?;
        length += 2 + usize::from(rest.first() == Some(&b' '));
    }
    text.take(length);
    Ok(())
}

fn unexpected(token: Token<'_>, expected: &str) -> Error {
    match token {
        Token::End => Error::input("the array has no closing bracket; the file looks truncated"),
        Token::Comma => Error::input("a value is missing before a comma"),
        Token::Mark(b'"' | b'\'') => {
            Error::input("a string does not end on its line, or within 1 MiB")
        }
        Token::Mark(byte) | Token::Open(byte) => text::unexpected(byte, expected),
        Token::Word(text) | Token::Quoted(text) => {
            Error::input(format!("unexpected {}; expected {expected}", quote(text)))
        }
        Token::Close => Error::input(format!("unexpected closing bracket; expected {expected}")),
    }
}

/// Checks that no more cells follow the board, and adds what does follow to `around`.
fn read_rest(text: &mut Text<'_>, around: &mut Vec<u8>, metadata: &mut Metadata) -> Result<()> {
    let mut is_first_piece = true;
    while !text.ahead()?.is_empty() {
        if let Some((_, start)) = search::find_board(text.head()) {
            text.take(start + 1);
            refuse!(
                "a second board starts here; give one at a time, such as an exercise's input without its output"
            );
        }
        if std::mem::take(&mut is_first_piece) && search::starts_with_row(text.head()) {
            refuse!("a row stands after the bracket that closes the board");
        }
        let number = text.line();
        let piece = text.take(text.head().len());
        for (line, number) in piece.split(|&byte| byte == b'\n').zip(number..) {
            // The keys of an object are left to `read_keys`.
            if has_only(line, b"}, \t") || line.contains(&b'"') {
                metadata.scan_text(line)?;
            } else {
                metadata.skip_line(line, number)?;
            }
        }
        around.extend(
            piece
                .iter()
                .take((2 * MAX_AROUND).saturating_sub(around.len())),
        );
    }
    Ok(())
}

/// Writes the bare array, or with `states_rule` an object that also has the rule and the edges.
pub(in crate::format) fn write(
    world: &World,
    states_rule: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let board = rows::board_to_write(&world.cells)?;
    if states_rule {
        write!(
            out,
            r#"{{"rule":"{}","edges":"{}","board":"#,
            world.rule, world.edges
        )?;
    }
    for y in 0..board.size().height {
        out.write_all(if y == 0 { b"[[" } else { b"],[" })?;
        out.write_all(&rows::spell_numbers(&board, y, b','))?;
    }
    out.write_all(if states_rule { b"]]}\n" } else { b"]]\n" })
}
