//! Defines `MapRule`, which holds any two-state rule on a cell and its eight neighbours as a truth
//! table. It is built from lists of counts, or from Golly's MAP notation, which is the table in
//! base64.

use super::square::Square;
use super::{LifeRule, TwoStateRule, hensel};
use crate::Result;
use crate::error::refuse;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use base64::{Engine, alphabet};
use std::fmt;

/// The base64 dialect of a MAP. Golly writes no padding, and ignores the spare bits of the last
/// character.
const BASE_64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    NO_PAD.with_decode_allow_trailing_bits(true),
);

/// The cells around a cell that a rule looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Neighbourhood {
    Moore,
    /// The six neighbours that remain without north-east and south-west.
    Hexagonal,
    VonNeumann,
}

/// The order of a neighbourhood's rows in a hexagonal MAP. Golly takes them from the bottom up for
/// a two-state rule, and from the top down for a Generations rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HexagonOrder {
    BottomUp,
    TopDown,
}

impl Neighbourhood {
    const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    /// Returns the bits of a [`Square`] that are neighbours.
    fn mask(self) -> u16 {
        match self {
            Self::Moore => Square::NEIGHBOURS,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    /// Returns the number of neighbours.
    pub fn size(self) -> u8 {
        self.mask().count_ones() as u8
    }

    /// Counts the live cells of `square` that are neighbours.
    pub fn count(self, square: Square) -> u8 {
        (square.0 & self.mask()).count_ones() as u8
    }

    /// Lists the squares that have no live cell outside the neighbourhood and its middle, in the
    /// order of a MAP's bits.
    fn squares(self, order: HexagonOrder) -> impl Iterator<Item = Square> {
        // Entry `n` is the bit of the square that bit `n` of its position in the MAP stands for.
        let order: &[u16] = match self {
            Self::Moore => &[0, 1, 2, 3, 4, 5, 6, 7, 8],
            Self::Hexagonal if order == HexagonOrder::BottomUp => &[7, 8, 3, 4, 5, 0, 1],
            Self::Hexagonal => &[0, 1, 3, 4, 5, 7, 8],
            Self::VonNeumann => &[1, 3, 4, 5, 7],
        };
        let square = move |number: u16| {
            Square(
                (0..)
                    .zip(order)
                    .map(|(place, bit)| (number >> place & 1) << bit)
                    .sum(),
            )
        };
        (0..1 << order.len()).map(square)
    }

    /// Returns the number of base64 characters in a MAP of this neighbourhood.
    fn map_length(self) -> usize {
        (2usize << self.size()).div_ceil(6)
    }
}

/// The notation in which a rule was given, and in which it is written again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Notation {
    /// Lists of birth and survival counts, which may have Hensel's letters if there are eight
    /// neighbours.
    Counts,
    Map,
}

/// A two-state rule that looks at which neighbours are alive, and not only at how many of the
/// eight: isotropic non-totalistic, hexagonal, von Neumann, or any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MapRule {
    /// The next state of the middle cell, with one bit for each [`Square`]. No [`LifeRule`] has the
    /// same table.
    table: [u64; 8],
    neighbourhood: Neighbourhood,
    notation: Notation,
}

impl MapRule {
    #[inline]
    pub(crate) fn next(&self, Square(bits): Square) -> bool {
        self.table[usize::from(bits / 64)] >> (bits % 64) & 1 == 1
    }

    pub(crate) fn table(&self) -> [u64; 8] {
        self.table
    }

    pub(crate) fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// Returns the birth and survival counts within the rule's own neighbourhood, if the rule
    /// depends on nothing else.
    pub(crate) fn counts(&self) -> Option<LifeRule> {
        self.counts_within(self.neighbourhood)
    }

    pub(super) fn counts_within(&self, neighbourhood: Neighbourhood) -> Option<LifeRule> {
        let counts = |is_alive: bool| {
            let squares =
                Square::all().filter(|&square| square.is_alive() == is_alive && self.next(square));
            squares.fold(0, |counts, square| {
                counts | 1 << neighbourhood.count(square)
            })
        };
        let rule = LifeRule {
            birth: counts(false),
            survival: counts(true),
        };
        let agrees = |square: Square| {
            self.next(square) == rule.next(square.is_alive(), neighbourhood.count(square))
        };
        Square::all().all(agrees).then_some(rule)
    }

    /// Builds a rule from the function `next`, which sees only the neighbourhood and its middle.
    fn tabulate(
        neighbourhood: Neighbourhood,
        notation: Notation,
        next: impl Fn(Square) -> bool,
    ) -> Self {
        let table = Square::table(|square| {
            next(Square(square.0 & (neighbourhood.mask() | Square::CENTRE)))
        });
        Self {
            table,
            neighbourhood,
            notation,
        }
    }

    /// Builds a rule from the function `next`, with the neighbourhood and the notation of `model`.
    pub(super) fn like(model: &TwoStateRule, next: impl Fn(Square) -> bool) -> Self {
        match model {
            TwoStateRule::Counting(_) => {
                Self::tabulate(Neighbourhood::Moore, Notation::Counts, next)
            }
            TwoStateRule::Map(model) => Self::tabulate(model.neighbourhood, model.notation, next),
        }
    }

    /// Builds a rule from its birth and survival lists, each of which [`hensel::is_list`] must
    /// accept.
    pub(super) fn from_lists(
        neighbourhood: Neighbourhood,
        birth: &str,
        survival: &str,
    ) -> Result<Self> {
        if neighbourhood != Neighbourhood::Moore {
            let size = neighbourhood.size();
            if let Some(stray) = birth
                .chars()
                .chain(survival.chars())
                .find(|digit| digit.to_digit(10).is_none_or(|count| count > size.into()))
            {
                refuse!("{stray} is no count of this neighbourhood's {size} cells");
            }
        }
        let (is_born, survives) = (hensel::parse(birth)?, hensel::parse(survival)?);
        Ok(Self::tabulate(neighbourhood, Notation::Counts, |square| {
            if square.is_alive() {
                survives(square)
            } else {
                is_born(square)
            }
        }))
    }

    /// Builds a rule from the text that follows `MAP`. Its length tells the neighbourhood.
    pub(super) fn from_base_64(text: &str, order: HexagonOrder) -> Result<Self> {
        let text = text.trim_end_matches('=');
        let neighbourhood = Neighbourhood::ALL
            .into_iter()
            .find(|neighbourhood| neighbourhood.map_length() == text.len());
        let Some((bytes, neighbourhood)) = BASE_64.decode(text).ok().zip(neighbourhood) else {
            refuse!(
                "MAP takes 86 characters of base64, or 22 for hexagonal and 6 for von Neumann neighbours"
            )
        };
        let mut lives = [false; 512];
        for (index, Square(bits)) in neighbourhood.squares(order).enumerate() {
            lives[usize::from(bits)] = bytes[index / 8] >> (7 - index % 8) & 1 == 1;
        }
        Ok(Self::tabulate(
            neighbourhood,
            Notation::Map,
            |Square(bits)| lives[usize::from(bits)],
        ))
    }

    /// Returns the text that follows `MAP` in a Generations rule, if this rule is in MAP notation.
    pub(super) fn as_generations_map(&self) -> Option<String> {
        (self.notation == Notation::Map).then(|| self.base_64(HexagonOrder::TopDown))
    }

    fn base_64(&self, order: HexagonOrder) -> String {
        let lives: Vec<bool> = self
            .neighbourhood
            .squares(order)
            .map(|square| self.next(square))
            .collect();
        let byte = |bits: &[bool]| bits.iter().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
        BASE_64.encode(lives.chunks(8).map(byte).collect::<Vec<u8>>())
    }
}

/// Writes the rule in Golly's canonical form.
impl fmt::Display for MapRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.notation, self.neighbourhood, self.counts()) {
            (Notation::Map, ..) => write!(f, "MAP{}", self.base_64(HexagonOrder::BottomUp)),
            (_, Neighbourhood::Hexagonal, Some(counts)) => write!(f, "{counts}H"),
            (_, Neighbourhood::VonNeumann, Some(counts)) => write!(f, "{counts}V"),
            _ => {
                let list =
                    |centre: u16| hensel::spell(|Square(bits)| self.next(Square(bits | centre)));
                write!(f, "B{}/S{}", list(0), list(Square::CENTRE))
            }
        }
    }
}
