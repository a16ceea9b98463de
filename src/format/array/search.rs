//! Finds the board among the names, types and other code around it.
//!
//! Each test looks a bounded number of tokens or lines ahead, so the search takes time in step with the text.

use super::token::{Token, Tokens};
use crate::format::fields::truth;
use crate::format::ink::Shade;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// `[[0, 1], [1, 0]]`
    Nested,
    /// `["01", "10"]`
    Strings,
    /// `[0, 1]` and `[1, 0]`, each on a line of its own.
    RowPerLine,
    /// `{0, 1,` and `1, 0}`: one array, whose lines are taken for rows.
    Flat,
}

/// The most tokens in the type before a row, such as `new int[]`.
const MAX_TYPE_TOKENS: usize = 6;

/// The first board's layout, and the offset of its first bracket.
pub(super) fn find(text: &[u8]) -> Option<(Layout, usize)> {
    find_rows(text)
        .or_else(|| find_bracket(text, |bracket, inside| (bracket != b'(' && is_flat(inside)).then_some(Layout::Flat)))
}

/// The same, where the rows are marked.
pub(super) fn find_rows(text: &[u8]) -> Option<(Layout, usize)> {
    find_bracket(text, |bracket, inside| match () {
        _ if is_nested(bracket, inside) => Some(Layout::Nested),
        _ if is_row_per_line(inside) => Some(Layout::RowPerLine),
        _ if has_row_strings(bracket, inside) => Some(Layout::Strings),
        _ => None,
    })
}

/// The start of something that was meant as an array, and has a mistake.
pub(super) fn find_attempt(text: &[u8]) -> Option<(Layout, usize)> {
    find_bracket(text, |bracket, mut inside| {
        let is_attempt = match inside.take() {
            Token::Open(inner) => inner == bracket,
            token => is_value(token) && inside.take() == Token::Comma,
        };
        (is_attempt && bracket != b'(').then_some(Layout::Nested)
    })
}

/// Whether a row comes first, after any comma.
pub(super) fn starts_with_row(text: &[u8]) -> bool {
    let mut tokens = Tokens::new(text);
    if tokens.peek() == Token::Comma {
        tokens.take();
    }
    open_row(&mut tokens).is_some_and(|bracket| bracket != b'(') && starts_with_value(tokens)
}

fn find_bracket(text: &[u8], layout: impl Fn(u8, Tokens<'_>) -> Option<Layout>) -> Option<(Layout, usize)> {
    memchr::memchr3(b'[', b'{', b'(', text)?;
    let mut tokens = Tokens::new(text);
    loop {
        let is_first = tokens.offset == 0;
        match tokens.take() {
            Token::End => return None,
            Token::Open(bracket) => {
                tokens.line_ends += usize::from(is_first);
                if let Some(layout) = layout(bracket, tokens) {
                    return Some((layout, tokens.start));
                }
            }
            _ => {}
        }
    }
}

/// Moves past a row's opening bracket and any type before it, as in `vec![`, `[]int{` or `List.of(`.
pub(super) fn open_row(tokens: &mut Tokens<'_>) -> Option<u8> {
    let mut last_word: Option<&[u8]> = None;
    for _ in 0..MAX_TYPE_TOKENS {
        match tokens.take() {
            Token::Open(b'[') if let Some(past) = past_dimension(*tokens) => *tokens = past,
            Token::Open(b'[') => return last_word.is_none().then_some(b'['),
            Token::Open(b'{') => return Some(b'{'),
            Token::Open(_) => {
                let makes_list = |word: &[u8]| [&b"of"[..], b"Of", b"List"].iter().any(|end| word.ends_with(end));
                return last_word.is_none_or(makes_list).then_some(b'(');
            }
            token @ Token::Word(word) if !is_value(token) && word[0] != b'.' => last_word = Some(word),
            Token::Mark(b'!' | b'&') => last_word = None,
            _ => return None,
        }
    }
    None
}

/// Past the `]` of `[]int` or `[5]int`, from just inside it.
fn past_dimension(mut tokens: Tokens<'_>) -> Option<Tokens<'_>> {
    if matches!(tokens.peek(), Token::Word(_)) {
        tokens.take();
    }
    let is_closed = tokens.take() == Token::Close;
    let mut next = tokens;
    let has_type = matches!(next.take(), Token::Word([b'a'..=b'z' | b'A'..=b'Z', ..]) | Token::Open(b'{'));
    (is_closed && has_type && next.line_ends == 0).then_some(tokens)
}

/// Whether it is meant as a cell, even if it is not 0 or 1.
fn is_value(token: Token<'_>) -> bool {
    match token {
        Token::Word(word) => {
            matches!(word, [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..]) || truth(word).is_some()
        }
        Token::Quoted(text) => truth(text).is_some() || is_row_string(text),
        _ => false,
    }
}

fn is_row_string(text: &[u8]) -> bool {
    let is_cell = |character: char| "01*oOxX,".contains(character) || Shade::of(character).is_some();
    !text.is_empty() && str::from_utf8(text).is_ok_and(|text| text.chars().all(is_cell))
}

/// Whether a value comes next, and not a key.
fn starts_with_value(mut tokens: Tokens<'_>) -> bool {
    is_value(tokens.take()) && tokens.take() != Token::Mark(b':')
}

fn is_nested(outer: u8, mut inside: Tokens<'_>) -> bool {
    match (outer, open_row(&mut inside)) {
        // Not the arguments of a call, as in `zeros((4, 5))`.
        (b'(', Some(b'(')) => matches!(inside.peek(), Token::Word(word) if truth(word).is_some()),
        (b'(', _) | (_, None) => false,
        _ => starts_with_value(inside),
    }
}

/// Past the end of a row that has the rest of its line to itself, and past the first token of the next line.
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
    if tokens.peek() == Token::Comma {
        tokens.take();
    }
    let next = tokens.take();
    (tokens.line_ends > 0 || next == Token::End).then_some((next, tokens))
}

fn is_row_per_line(inside: Tokens<'_>) -> bool {
    matches!(past_line_row(inside), Some((Token::Open(_), below)) if starts_with_value(below))
}

fn has_row_strings(bracket: u8, mut inside: Tokens<'_>) -> bool {
    // One character is a cell, and `1.0` is too.
    let is_row =
        |token| matches!(token, Token::Quoted(text) if is_row_string(text) && text.len() > 1 && truth(text).is_none());
    is_row(inside.take())
        && match inside.take() {
            Token::Comma => bracket != b'(' || is_row(inside.take()),
            Token::Close => bracket == b'[',
            next => is_row(next),
        }
}

/// Whether values run over more than one line.
fn is_flat(mut inside: Tokens<'_>) -> bool {
    let mut has_value = false;
    loop {
        match inside.take() {
            token if is_value(token) && has_value && inside.line_ends > 0 => return true,
            token if is_value(token) => has_value = true,
            Token::Comma => {}
            _ => return false,
        }
    }
}
