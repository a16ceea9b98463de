//! Reads and writes Alan Hensel's notation for isotropic non-totalistic rules, for `MapRule`.
//!
//! A *list*, such as the `2-i34q` of `B3/S2-i34q`, names numbers of live neighbours. Letters after
//! a number select some arrangements of those neighbours, or exclude them if they follow a minus
//! sign.

use super::square::{Square, Symmetry};
use crate::Result;
use crate::error::refuse;
use std::sync::LazyLock;

/// One example of each letter's arrangement, as the bits of a [`Square`], for one to four live
/// neighbours. With more than four, the dead neighbours form the arrangement.
const ARRANGEMENTS: [&[(char, u16)]; 4] = [
    &[('c', 0b000_000_001), ('e', 0b000_000_010)],
    &[
        ('a', 0b000_000_011),
        ('c', 0b000_000_101),
        ('e', 0b000_001_010),
        ('i', 0b000_101_000),
        ('k', 0b000_100_001),
        ('n', 0b001_000_100),
    ],
    &[
        ('a', 0b000_001_011),
        ('c', 0b001_000_101),
        ('e', 0b000_101_010),
        ('i', 0b000_000_111),
        ('j', 0b000_001_110),
        ('k', 0b001_100_010),
        ('n', 0b000_001_101),
        ('q', 0b001_000_110),
        ('r', 0b000_101_001),
        ('y', 0b001_100_001),
    ],
    &[
        ('a', 0b000_001_111),
        ('c', 0b101_000_101),
        ('e', 0b010_101_010),
        ('i', 0b000_101_101),
        ('j', 0b001_101_010),
        ('k', 0b001_100_011),
        ('n', 0b001_000_111),
        ('q', 0b001_100_110),
        ('r', 0b000_101_011),
        ('t', 0b001_101_001),
        ('w', 0b001_001_110),
        ('y', 0b001_100_101),
        ('z', 0b001_101_100),
    ],
];

/// Returns the letters and arrangements of `count` neighbours, in alphabetical order. Counts of 0
/// and 8 have none.
fn letters(count: u8) -> &'static [(char, u16)] {
    usize::from(count.min(8 - count))
        .checked_sub(1)
        .map_or(&[], |index| ARRANGEMENTS[index])
}

/// Returns the letter of the arrangement of a square's live neighbours, if their count has letters.
fn letter_of(square: Square) -> Option<char> {
    static LETTERS: LazyLock<Vec<Option<char>>> = LazyLock::new(|| {
        let find = |square: Square| {
            let fewer = Square(
                if square.neighbours() > 4 {
                    !square.0
                } else {
                    square.0
                } & Square::NEIGHBOURS,
            );
            let is_like = |arrangement: u16| {
                Symmetry::square().any(|symmetry| fewer.turned(symmetry).0 == arrangement)
            };
            letters(square.neighbours())
                .iter()
                .find(|&&(_, arrangement)| is_like(arrangement))
                .map(|&(letter, _)| letter)
        };
        Square::all().map(find).collect()
    });
    LETTERS[usize::from(square.0)]
}

/// Returns whether `text` has the syntax of a list such as `2-i34q`. It does not check that each
/// letter exists for its count.
pub(super) fn is_list(text: &str) -> bool {
    let is_letter = |character: char| letters(4).iter().any(|&(letter, _)| letter == character);
    text.chars()
        .next()
        .is_none_or(|first| first.is_ascii_digit())
        && text
            .chars()
            .all(|character| character.is_ascii_digit() || character == '-' || is_letter(character))
}

/// Parses a list that [`is_list`] accepts. Returns a function that tells whether a square's
/// neighbours match the list.
pub(super) fn parse(mut text: &str) -> Result<impl Fn(Square) -> bool> {
    let mut conditions = Vec::new();
    while let Some(digit) = text.bytes().next() {
        let end = text[1..]
            .find(|character: char| character.is_ascii_digit())
            .map_or(text.len(), |end| end + 1);
        let (count, named) = (digit - b'0', &text[1..end]);
        if count > 8 {
            refuse!("neighbour count {count}; a cell has 8 neighbours");
        }
        let (is_inverted, named) = named
            .strip_prefix('-')
            .map_or((named.is_empty(), named), |rest| (true, rest));
        if let Some(stray) = named
            .chars()
            .find(|&given| letters(count).iter().all(|&(letter, _)| letter != given))
        {
            refuse!("no arrangement of {count} neighbours is called {stray}");
        }
        conditions.push((count, is_inverted, named));
        text = &text[end..];
    }
    Ok(move |square: Square| {
        conditions.iter().any(|&(count, is_inverted, named)| {
            square.neighbours() == count
                && letter_of(square).is_some_and(|letter| named.contains(letter)) != is_inverted
        })
    })
}

/// Returns the shortest list that matches the squares that `holds` accepts, as Golly writes it.
/// `holds` must treat rotated and reflected squares alike.
pub(super) fn spell(holds: impl Fn(Square) -> bool) -> String {
    let mut text = String::new();
    for count in 0..=8 {
        let squares =
            Square::all().filter(|square| !square.is_alive() && square.neighbours() == count);
        let held: Vec<Square> = squares.filter(|&square| holds(square)).collect();
        let all = letters(count).iter().map(|&(letter, _)| letter);
        let (with, without): (String, String) =
            all.partition(|&letter| held.iter().any(|&square| letter_of(square) == Some(letter)));
        if held.is_empty() {
            continue;
        }
        text += &match without.len() {
            0 => count.to_string(),
            left_out if left_out + 1 < with.len() => format!("{count}-{without}"),
            _ => format!("{count}{with}"),
        };
    }
    text
}
