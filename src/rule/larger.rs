//! Defines Larger than Life rules, and parses the notations of Golly, Kellie Evans and Catagolue
//! for them. A cell is born or survives if the number of live cells in a wide neighbourhood lies
//! within limits. The *range* is how many cells the neighbourhood reaches each way.

use super::{LifeRule, Rule, States};
use crate::Result;
use crate::error::refuse;
use std::fmt;

pub(crate) const MAX_RANGE: u32 = 500;

/// The shape of a neighbourhood, which is written as its letter in Golly's notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub(crate) enum Shape {
    #[strum(serialize = "M")]
    Square,
    #[strum(serialize = "N")]
    Diamond,
    /// A circle of the cells whose distance is less than the range plus half a cell.
    #[strum(serialize = "C")]
    Circle,
}

/// The least and the greatest count of live cells, both inclusive.
pub(crate) type Limits = [u32; 2];

/// A rule that counts the live cells in a square, a diamond or a circle that reaches up to 500
/// cells each way. It may have dying states, as a [`GenerationsRule`](super::GenerationsRule) has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LargerThanLifeRule {
    pub(crate) range: u32,
    pub(crate) shape: Shape,
    pub(crate) states: States,
    /// Whether a cell counts as one of its own neighbours.
    pub(crate) counts_itself: bool,
    pub(crate) birth: Limits,
    pub(crate) survival: Limits,
}

impl LargerThanLifeRule {
    /// Bugs, the best known rule of the family.
    pub(super) const BUGS: Self = Self {
        range: 5,
        shape: Shape::Square,
        states: States::TWO,
        counts_itself: true,
        birth: [34, 45],
        survival: [34, 58],
    };

    /// Returns how many cells the neighbourhood reaches to each side, in the row that is `rows`
    /// above or below its middle.
    pub(crate) fn half_width(&self, rows: u32) -> u32 {
        match self.shape {
            Shape::Square => self.range,
            Shape::Diamond => self.range - rows,
            Shape::Circle => (self.range * (self.range + 1) - rows * rows).isqrt(),
        }
    }

    /// Returns the number of cells in the neighbourhood, including the middle one.
    pub(crate) fn area(&self) -> u32 {
        (0..=2 * self.range)
            .map(|row| 2 * self.half_width(row.abs_diff(self.range)) + 1)
            .sum()
    }

    /// Returns the survival limits for a count that includes the middle cell.
    pub(crate) fn survival_with_middle(&self) -> Limits {
        self.survival
            .map(|limit| limit + u32::from(!self.counts_itself))
    }

    /// Reads a rule in lower case. Returns `None` if it is not written as one of this family, or if
    /// its counts have gaps.
    pub(super) fn parse(text: &str) -> Option<Result<Rule>> {
        parse_golly(text)
            .or_else(|| parse_evans(text, 2))
            .or_else(|| parse_catagolue(text))
    }

    /// Builds a rule from its parts as they are written. A list of counts is `None` if it is empty.
    fn from_parts(
        range: u32,
        shape: Shape,
        states: u32,
        counts_itself: bool,
        [birth, survival]: [Option<Limits>; 2],
    ) -> Result<Rule> {
        let states = States::new(states.max(2))?;
        let mut rule = Self {
            range,
            shape,
            states,
            counts_itself,
            birth: [0; 2],
            survival: [0; 2],
        };
        if let (Some(birth), Some(survival)) = (birth, survival) {
            return Self {
                birth,
                survival,
                ..rule
            }
            .checked();
        }
        // `Limits` cannot be empty, so an empty list becomes a count that never occurs. If the
        // middle cell is counted, no live cell has a count of 0, and no dead cell has the full
        // count.
        rule.counts_itself = true;
        rule.survival = survival.map_or([0; 2], |limits| {
            limits.map(|limit| limit.saturating_add((!counts_itself).into()))
        });
        rule.birth = birth.unwrap_or(
            [Self {
                range: range.min(MAX_RANGE),
                ..rule
            }
            .area(); 2],
        );
        rule.checked()
    }

    /// Checks the range and the limits. A rule that is in fact Life-like becomes a `Rule::Life`.
    pub(super) fn checked(self) -> Result<Rule> {
        if !(1..=MAX_RANGE).contains(&self.range) {
            refuse!(
                "the range must be from 1 to {MAX_RANGE}, not {}",
                self.range
            );
        }
        for (name, [least, most]) in [("birth", self.birth), ("survival", self.survival)] {
            if least > most || most > self.area() {
                refuse!(
                    "the {name} counts {least}..{most} must run upwards, within the neighbourhood's {} cells",
                    self.area()
                );
            }
        }
        let is_life_like =
            self.range == 1 && self.shape != Shape::Diamond && self.states == States::TWO;
        if !is_life_like {
            return Ok(Rule::LargerThanLife(self));
        }
        let counts = |[least, most]: Limits, middle: u32| {
            (0..=8)
                .filter(|count| (least..=most).contains(&(count + middle)))
                .map(|count| 1u16 << count)
                .sum()
        };
        Ok(Rule::Life(LifeRule {
            birth: counts(self.birth, 0),
            survival: counts(self.survival_with_middle(), 1),
        }))
    }
}

/// Reads `r5,c0,m1,s34..58,b34..45,nm`, or the same with lists such as `s33-50,51-57`.
fn parse_golly(text: &str) -> Option<Result<Rule>> {
    let mut fields = text.split(',').peekable();
    let mut field = |letter: char| {
        let mut items = vec![&fields.next_if(|field| field.starts_with(letter))?[1..]];
        items.extend(std::iter::from_fn(|| {
            fields.next_if(|field| !field.starts_with(char::is_alphabetic))
        }));
        Some(items.join(","))
    };
    let range = field('r')?.parse().ok()?;
    let states = field('c').map_or(Some(0), |count| count.parse().ok())?;
    let counts_itself = field('m')
        .map_or(Some(0), |middle| middle.parse::<u8>().ok())
        .filter(|&middle| middle <= 1)?
        == 1;
    let (survival, birth) = (parse_counts(&field('s')?)?, parse_counts(&field('b')?)?);
    let shape = field('n').map_or(Some(Shape::Square), |letter| letter.parse().ok())?;
    fields.next().is_none().then(|| {
        LargerThanLifeRule::from_parts(range, shape, states, counts_itself, [birth, survival])
    })
}

/// Reads Kellie Evans's `5,34,45,34,58`, which does not give the number of states.
fn parse_evans(text: &str, states: u32) -> Option<Result<Rule>> {
    let numbers: Vec<u32> = text
        .split(',')
        .map(|field| field.parse().ok())
        .collect::<Option<_>>()?;
    let [
        range,
        least_birth,
        most_birth,
        least_survival,
        most_survival,
    ] = numbers.try_into().ok()?;
    let lists = [
        Some([least_birth, most_birth]),
        Some([least_survival, most_survival]),
    ];
    Some(LargerThanLifeRule::from_parts(
        range,
        Shape::Square,
        states,
        true,
        lists,
    ))
}

/// Reads `r5b34t45s34t58` or `r2b0000c0s0001e0`. Either may follow a number of states, as in
/// `g4`.
fn parse_catagolue(text: &str) -> Option<Result<Rule>> {
    let (states, rest) = text.split_once('r')?;
    let states = if states.is_empty() {
        2
    } else {
        states.strip_prefix('g')?.parse().ok()?
    };
    let (range, lists) = rest.split_once('b')?;
    let (birth, survival) = lists.split_once('s')?;
    if birth.contains('t') && survival.contains('t') {
        let numbers = format!("{range},{birth},{survival}").replace('t', ",");
        return parse_evans(&numbers, states);
    }
    // Bit n of a hexadecimal list stands for n + 1 neighbours, and a final `z` for survival on
    // none.
    let range = range.parse().ok().filter(|range| (1..=5).contains(range))?;
    let bits = |digits: &str| {
        u128::from_str_radix(digits, 16)
            .ok()
            .filter(|_| digits.len() == (range * (range + 1)) as usize)
    };
    let birth = limits_of_bits(bits(birth)? << 1)?;
    let survival = limits_of_bits(
        bits(survival.trim_end_matches('z'))? << 1 | u128::from(survival.ends_with('z')),
    )?;
    Some(LargerThanLifeRule::from_parts(
        range,
        Shape::Square,
        states,
        false,
        [birth, survival],
    ))
}

/// Reads a list such as `6-8,9`. Returns `None` if it is malformed or has a gap, and `Some(None)`
/// if it is empty.
fn parse_counts(list: &str) -> Option<Option<Limits>> {
    let mut joined: Option<Limits> = None;
    for item in list.split(',').filter(|item| !item.is_empty()) {
        let (least, most) = item
            .split_once("..")
            .or(item.split_once('-'))
            .unwrap_or((item, item));
        let [least, most] = [least.parse().ok()?, most.parse().ok()?];
        joined = match joined {
            None => Some([least, most]),
            Some([first, last]) if last.checked_add(1) == Some(least) => Some([first, most]),
            Some(_) => return None,
        };
    }
    Some(joined)
}

/// Returns the positions of the lowest and the highest set bit. As in [`parse_counts`], a gap gives
/// `None`, and no bits at all give `Some(None)`.
fn limits_of_bits(bits: u128) -> Option<Option<Limits>> {
    let Some(most) = bits.checked_ilog2() else {
        return Some(None);
    };
    let least = bits.trailing_zeros();
    (bits.count_ones() == most - least + 1).then_some(Some([least, most]))
}

/// Writes the rule in Golly's canonical form.
impl fmt::Display for LargerThanLifeRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            range,
            birth,
            survival,
            ..
        } = self;
        let states = if self.states == States::TWO {
            0
        } else {
            self.states.count()
        };
        let (middle, shape) = (u8::from(self.counts_itself), self.shape);
        write!(
            f,
            "R{range},C{states},M{middle},S{}..{},B{}..{},N{shape}",
            survival[0], survival[1], birth[0], birth[1]
        )
    }
}
