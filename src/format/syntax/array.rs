//! Finds the array that holds a board among the names, types and other code around it. Detection
//! and the array reader both use it.
//!
//! Each test looks a bounded number of tokens or lines ahead, so the search takes linear time. A
//! parameter named `inside` is a position just after an opening bracket.

use super::fields::{parse_cell, parse_cell_literal};
use super::symbol::Symbol;
use super::token::{Token, Tokens};
use crate::format::io::text::parse_number;

/// How an array's rows are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum Layout {
    /// The rows are arrays within an array, as in `[[0, 1], [1, 0]]`.
    Nested,
    /// The rows are strings, as in `["01", "10"]`.
    Strings,
    /// The rows are arrays such as `[0, 1]`, each on a line of its own, with no bracket around them
    /// all.
    RowPerLine,
}

/// The most tokens in the type before a row, such as `new int[]`.
const MAX_TYPE_TOKENS: usize = 6;

/// The number of tokens that are examined to decide whether an array holds cells.
const SAMPLE_TOKENS: usize = 200;

/// Returns the layout and the offset of the first array of cells or, if there is none, of the first
/// array that is shaped like a board.
pub(in crate::format) fn find(text: &[u8]) -> Option<(Layout, usize)> {
    find_board(text).or_else(|| find_bracket(text, layout_of))
}

/// Returns the layout and the offset of the first array of cells. It passes over other arrays that
/// a program may have, such as the offsets of a cell's neighbours.
pub(in crate::format) fn find_board(text: &[u8]) -> Option<(Layout, usize)> {
    find_bracket(text, |bracket, inside| {
        layout_of(bracket, inside).filter(|_| holds_cells(inside))
    })
}

fn layout_of(bracket: u8, inside: Tokens<'_>) -> Option<Layout> {
    match () {
        _ if is_nested(bracket, inside) => Some(Layout::Nested),
        _ if is_row_per_line(inside) => Some(Layout::RowPerLine),
        _ if has_row_strings(bracket, inside) => Some(Layout::Strings),
        _ => None,
    }
}

/// Returns whether the first values of an array are all cells or strings.
fn holds_cells(mut inside: Tokens<'_>) -> bool {
    let mut depth = 1;
    for _ in 0..SAMPLE_TOKENS {
        if depth == 1 {
            let mut row = inside;
            if open_row(&mut row).is_some() {
                (inside, depth) = (row, 2);
            }
        }
        match inside.take() {
            Token::Close if depth == 1 => break,
            Token::Close => depth = 1,
            Token::Comma | Token::Quoted(_) | Token::Word(b"...") => {}
            Token::Word(word) if parse_cell_literal(word).is_some() => {}
            _ => return false,
        }
    }
    true
}

/// Returns the numbers of rows and columns if the text ends with a declaration such as
/// `int board[5][5] =`.
pub(in crate::format) fn declared_size(text: &[u8]) -> Option<(u64, u64)> {
    let number = |text: &[u8]| parse_number(text.trim_ascii().strip_suffix(b"]")?);
    let mut parts = text
        .trim_ascii_end()
        .strip_suffix(b"=")?
        .rsplit(|&byte| byte == b'[');
    let columns = number(parts.next()?)?;
    Some((number(parts.next()?)?, columns))
}

/// Returns whether the text starts with tuples in braces. That is a set, which has no order and so
/// no rows.
pub(in crate::format) fn is_set_of_tuples(text: &[u8]) -> bool {
    let mut tokens = Tokens::new(text);
    [tokens.take(), tokens.take()] == [Token::Open(b'{'), Token::Open(b'(')]
}

/// Returns whether the strings of the array at the start of the text have a symbol for a dead cell.
/// If they do, a space is not a cell.
pub(in crate::format) fn has_light_symbols(text: &[u8]) -> bool {
    let mut tokens = Tokens::new(text);
    let is_light = |text: &[u8]| {
        String::from_utf8_lossy(text)
            .chars()
            .any(|symbol| Symbol::of(symbol) == Some(Symbol::Light))
    };
    std::iter::repeat_with(|| tokens.take())
        .take_while(|token| !matches!(token, Token::Close | Token::End))
        .any(|token| matches!(token, Token::Quoted(text) if is_light(text)))
}

/// Finds the start of something that was meant as an array but has a mistake, so that the array
/// reader can report that mistake.
pub(in crate::format) fn find_attempt(text: &[u8]) -> Option<(Layout, usize)> {
    find_bracket(text, |bracket, mut inside| {
        let is_attempt = match inside.take() {
            Token::Open(inner) => inner == bracket,
            token => is_value(token) && inside.take() == Token::Comma,
        };
        (is_attempt && bracket != b'(').then_some(Layout::Nested)
    })
}

/// Returns whether the text starts, after any comma, with a row in brackets or a bare list of
/// cells.
pub(in crate::format) fn starts_with_row(text: &[u8]) -> bool {
    let mut tokens = Tokens::new(text);
    tokens.skip_comma();
    let mut ahead = tokens;
    let is_bare_row =
        is_value(ahead.take()) && ahead.take() == Token::Comma && is_value(ahead.take());
    is_bare_row
        || open_row(&mut tokens).is_some_and(|bracket| bracket != b'(') && starts_with_value(tokens)
}

/// Returns the layout and the offset of the first opening bracket for which `layout` gives one.
fn find_bracket(
    text: &[u8],
    layout: impl Fn(u8, Tokens<'_>) -> Option<Layout>,
) -> Option<(Layout, usize)> {
    memchr::memchr3(b'[', b'{', b'(', text)?;
    let mut tokens = Tokens::new(text);
    loop {
        let is_first = tokens.offset == 0;
        let before = text[..tokens.offset]
            .strip_suffix(b",")
            .unwrap_or(&text[..tokens.offset]);
        match tokens.take() {
            Token::End => return None,
            Token::Open(bracket) => {
                // A row that follows another row, however malformed that one is, is not the first
                // of a board.
                let is_below_row = matches!(before.last(), Some(b']' | b'}' | b'[' | b'{'));
                tokens.line_ends = if is_below_row {
                    0
                } else {
                    tokens.line_ends + usize::from(is_first)
                };
                if let Some(layout) = layout(bracket, tokens) {
                    return Some((layout, tokens.start));
                }
            }
            _ => {}
        }
    }
}

/// Moves past a row's opening bracket and any type before it, as in `vec![`, `[]int{` or
/// `List.of(`, and returns the bracket. If no row opens, it returns `None` and may still have moved
/// `tokens`.
pub(in crate::format) fn open_row(tokens: &mut Tokens<'_>) -> Option<u8> {
    let mut last_word: Option<&[u8]> = None;
    for _ in 0..MAX_TYPE_TOKENS {
        match tokens.take() {
            Token::Open(b'[') if let Some(past) = past_dimension(*tokens) => *tokens = past,
            Token::Open(b'[') => return last_word.is_none().then_some(b'['),
            Token::Open(b'{') => return Some(b'{'),
            Token::Open(_) => {
                let makes_list = |word: &[u8]| {
                    [&b"of"[..], b"Of", b"List"]
                        .iter()
                        .any(|end| word.ends_with(end))
                };
                return last_word.is_none_or(makes_list).then_some(b'(');
            }
            token @ Token::Word(word) if !is_value(token) && word[0] != b'.' => {
                last_word = Some(word)
            }
            Token::Mark(b'!' | b'&') => last_word = None,
            _ => return None,
        }
    }
    None
}

/// Returns the position after the `]` of a type such as `[]int` or `[5]int`, given the position
/// after its `[`. Returns `None` if the brackets are not part of a type.
fn past_dimension(mut tokens: Tokens<'_>) -> Option<Tokens<'_>> {
    if matches!(tokens.peek(), Token::Word(_)) {
        tokens.take();
    }
    let is_closed = tokens.take() == Token::Close;
    let mut next = tokens;
    let has_type =
        matches!(next.take(), Token::Word([b'a'..=b'z' | b'A'..=b'Z', ..]) | Token::Open(b'{'));
    (is_closed && has_type && next.line_ends == 0).then_some(tokens)
}

/// Returns whether a token is meant as a cell or a string of cells, even if it is not 0 or 1.
fn is_value(token: Token<'_>) -> bool {
    match token {
        Token::Word(word) => {
            matches!(word, [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..])
                || parse_cell(word).is_some()
        }
        Token::Quoted(text) => parse_cell(text).is_some() || is_row_string(text),
        _ => false,
    }
}

fn is_row_string(text: &[u8]) -> bool {
    let is_cell = |character: char| "01,".contains(character) || Symbol::of(character).is_some();
    !text.is_empty() && str::from_utf8(text).is_ok_and(|text| text.chars().all(is_cell))
}

/// Returns whether a value comes next, and not an object's key.
fn starts_with_value(mut tokens: Tokens<'_>) -> bool {
    is_value(tokens.take()) && tokens.take() != Token::Mark(b':')
}

/// Returns whether the first element after the bracket `outer` is a row of values.
fn is_nested(outer: u8, mut inside: Tokens<'_>) -> bool {
    match (outer, open_row(&mut inside)) {
        // Nested tuples must start with 0 or 1, which excludes a call such as `zeros((4, 5))`.
        (b'(', Some(b'(')) => {
            matches!(inside.peek(), Token::Word(word) if parse_cell(word).is_some())
        }
        (b'(', _) | (_, None) => false,
        _ => starts_with_value(inside),
    }
}

/// Skips a row that has a line to itself. Returns the first token of the next line and the position
/// after that token, or `None` if there is no such row.
fn past_line_row(mut tokens: Tokens<'_>) -> Option<(Token<'_>, Tokens<'_>)> {
    if tokens.line_ends == 0 || !starts_with_value(tokens) {
        return None;
    }
    loop {
        match tokens.take() {
            _ if tokens.line_ends > 0 => return None,
            Token::Close => break,
            Token::Word(_) | Token::Quoted(_) | Token::Comma => {}
            _ => return None,
        }
    }
    tokens.skip_comma();
    let next = tokens.take();
    (tokens.line_ends > 0 || next == Token::End).then_some((next, tokens))
}

fn is_row_per_line(inside: Tokens<'_>) -> bool {
    matches!(past_line_row(inside), Some((Token::Open(_), below)) if starts_with_value(below))
}

/// Returns whether an array's elements are strings that each draw a row.
fn has_row_strings(bracket: u8, mut inside: Tokens<'_>) -> bool {
    // A string of one character is a cell rather than a row, and so is `1.0`.
    let is_row = |token| matches!(token, Token::Quoted(text) if is_row_string(text) && text.len() > 1 && parse_cell(text).is_none());
    let first = inside.take();
    is_row(first)
        && match inside.take() {
            Token::Comma if bracket == b'(' => {
                matches!((first, inside.take()), (Token::Quoted(above), Token::Quoted(below)) if is_row_string(below) && above != below)
            }
            Token::Comma => true,
            Token::Close => bracket == b'[',
            next => is_row(next),
        }
}
