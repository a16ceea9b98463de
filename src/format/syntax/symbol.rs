//! Lists the characters that people draw cells with, for the line classifier and for the readers of
//! drawn rows and arrays.

/// What a character stands for in a drawn row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum Symbol {
    /// One of `*`, `O` and `X`, in either case. Our writers use these, and an `X` may be a wall.
    Letter(u8),
    /// A filled mark, such as `#`, a block or a disc. It is a live cell, or a wall in a maze.
    Dark,
    /// A faint or hollow mark, such as `.` or an empty square. It is a dead cell, or a passage in a
    /// maze.
    Light,
    /// White space, which either separates cells or is a dead one, depending on the file's style.
    Space,
    /// A half block draws two cells, one above the other.
    UpperHalf,
    LowerHalf,
}

impl Symbol {
    pub fn of(character: char) -> Option<Self> {
        Some(match character {
            '*' | 'o' | 'O' | 'x' | 'X' => Self::Letter(character as u8),
            '#' | '@' | '█' | '▓' | '■' | '◼' | '◾' | '▪' | '⬛' | '●' => Self::Dark,
            '.' | '-' | '_' | '·' | '░' | '▒' | '□' | '◻' | '◽' | '▫' | '⬜' | '○' => {
                Self::Light
            }
            ' ' | '\t' | '\u{a0}' | '\u{1a}' => Self::Space,
            '▀' => Self::UpperHalf,
            '▄' => Self::LowerHalf,
            _ => return None,
        })
    }
}

/// Decodes a line of UTF-8, and drops the variation selectors that choose between text and emoji. A
/// line that has been cut inside its last character loses that character. Any earlier invalid byte
/// ends the line with U+FFFD.
pub(in crate::format) fn characters(line: &[u8]) -> impl Iterator<Item = char> + Clone {
    let text = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let damage = (line.len() - text.len() > 2).then_some(char::REPLACEMENT_CHARACTER);
    text.chars()
        .filter(|character| !matches!(character, '\u{fe0e}' | '\u{fe0f}'))
        .chain(damage)
}
