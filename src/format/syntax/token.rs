//! Splits text into the tokens that JSON, C, Java, Python, Go and Rust have in common, so that an
//! array can be found and read in any of these languages. White space and comments are skipped.

use crate::format::io::text::is_space;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum Token<'a> {
    /// An opening bracket, brace or parenthesis.
    Open(u8),
    /// A closing bracket of any kind. Its kind is not matched against the opening one.
    Close,
    Comma,
    /// A name or a number.
    Word(&'a [u8]),
    /// The text of a string, without its quotes.
    Quoted(&'a [u8]),
    /// Any other byte, such as `:` or `=`.
    Mark(u8),
    End,
}

/// A position in some text. Callers look ahead by copying it.
#[derive(Clone, Copy, Default)]
pub(in crate::format) struct Tokens<'a> {
    text: &'a [u8],
    /// The offset just past the last token.
    pub offset: usize,
    /// The offset at which the last token starts.
    pub start: usize,
    /// The number of line breaks just before the last token. Lines of comment do not count.
    pub line_ends: usize,
    /// Whether any comment has been skipped.
    pub has_comments: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    pub fn peek(mut self) -> Token<'a> {
        self.take()
    }

    /// Takes the next token if it is a comma.
    pub fn skip_comma(&mut self) {
        if self.peek() == Token::Comma {
            self.take();
        }
    }

    /// Takes the next token, after skipping white space and comments.
    #[inline]
    pub fn take(&mut self) -> Token<'a> {
        self.skip_gap();
        self.start = self.offset;
        let rest = &self.text[self.offset..];
        let (token, length) = match *rest {
            [] => (Token::End, 0),
            [bracket @ (b'[' | b'{' | b'('), ..] => (Token::Open(bracket), 1),
            [b']' | b'}' | b')', ..] => (Token::Close, 1),
            [b',', ..] => (Token::Comma, 1),
            [b'"' | b'\'', ..] if let Some(inner) = quoted(rest) => {
                (Token::Quoted(inner), inner.len() + 2)
            }
            [b'b', b'"' | b'\'', ..] if let Some(inner) = quoted(&rest[1..]) => {
                (Token::Quoted(inner), inner.len() + 3)
            }
            // The `//` in a web address does not start a comment.
            [b':', b'/', b'/', ..] => (Token::Mark(b':'), 3),
            [first, ..] if is_word_byte(first) => {
                let word = &rest[..rest
                    .iter()
                    .take_while(|&&byte| is_word_byte(byte) || byte == b'\'')
                    .count()];
                (Token::Word(word), word.len())
            }
            [mark, ..] => (Token::Mark(mark), 1),
        };
        self.offset += length;
        token
    }

    /// Skips white space and comments, and counts the line breaks among them.
    #[inline]
    fn skip_gap(&mut self) {
        self.line_ends = 0;
        loop {
            let rest = &self.text[self.offset..];
            self.offset += match *rest {
                [b'\n', ..] => {
                    self.line_ends += 1;
                    1
                }
                [byte, ..] if is_space(byte) => 1,
                // The `#` in a title such as "Board #1: [[0,1]]" does not start a comment.
                [b'#', b'0'..=b'9', ..]
                    if self.line_ends == 0 && self.offset > 0 && is_before_array(rest) =>
                {
                    return;
                }
                [b'!', ..] if self.line_ends == 0 && self.offset > 0 => return,
                [b'#' | b'!', ..] | [b'/', b'/', ..] => {
                    self.has_comments = true;
                    // A comment on a line of its own must not count as an empty line.
                    self.line_ends = self.line_ends.saturating_sub(1);
                    memchr::memchr(b'\n', rest).unwrap_or(rest.len())
                }
                [b'/', b'*', ..] => {
                    self.has_comments = true;
                    memchr::memmem::find(&rest[2..], b"*/").map_or(rest.len(), |end| end + 4)
                }
                _ => return,
            };
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
        || matches!(byte, b'_' | b'.' | b'+' | b'-')
        || !byte.is_ascii() && !is_space(byte)
}

/// Returns whether a `[` comes within 200 bytes on the same line.
fn is_before_array(text: &[u8]) -> bool {
    text.iter()
        .take(200)
        .take_while(|&&byte| byte != b'\n')
        .any(|&byte| byte == b'[')
}

/// Returns the text between the quote at the start and the next such quote on its line. Returns
/// `None` if a `[` comes first, so that an array inside a string is still found.
fn quoted(text: &[u8]) -> Option<&[u8]> {
    let inner = &text[1..][..memchr::memchr3(text[0], b'\n', b'[', &text[1..])?];
    (text[1 + inner.len()] == text[0]).then_some(inner)
}
