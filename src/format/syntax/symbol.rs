//! The characters that people draw cells with.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum Symbol {
    /// `*`, `O` or `X`. The formats that are written use these, and an `X` may be a wall.
    Letter(u8),
    /// `#`, a block or a disc.
    Dark,
    /// A dead cell.
    Light,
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
            '.' | '-' | '_' | '·' | '░' | '▒' | '□' | '◻' | '◽' | '▫' | '⬜' | '○' => Self::Light,
            ' ' | '\t' | '\u{a0}' | '\u{1a}' => Self::Space,
            '▀' => Self::UpperHalf,
            '▄' => Self::LowerHalf,
            _ => return None,
        })
    }
}

/// Decodes a line without the selectors that ask for emoji. A line that has been cut inside its
/// last character loses that character.
pub(in crate::format) fn characters(line: &[u8]) -> impl Iterator<Item = char> + Clone {
    let text = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let damage = (line.len() - text.len() > 2).then_some(char::REPLACEMENT_CHARACTER);
    text.chars().filter(|character| !matches!(character, '\u{fe0e}' | '\u{fe0f}')).chain(damage)
}
