//! Larger than Life: birth and survival within limits on the count of a wide neighbourhood.

use super::{LifeRule, Rule, States};
use crate::Result;
use crate::error::refuse;
use std::fmt;

const MAX_RANGE: u32 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Square,
    Diamond,
    /// The cells that are less than half a cell beyond the range.
    Circle,
}

impl Shape {
    const LETTERS: [(Self, &str); 3] = [(Self::Square, "M"), (Self::Diamond, "N"), (Self::Circle, "C")];
}

/// The least and the most.
pub(crate) type Limits = [u32; 2];

/// A rule that counts the live cells in a square, a diamond or a circle that reaches up to 500 cells each way.
/// It may have dying states, as a [`GenerationsRule`](super::GenerationsRule) has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LargerThanLifeRule {
    pub(crate) range: u32,
    pub(crate) shape: Shape,
    pub(crate) states: States,
    /// Whether a cell is among its own neighbours.
    pub(crate) counts_itself: bool,
    pub(crate) birth: Limits,
    pub(crate) survival: Limits,
}

impl LargerThanLifeRule {
    /// How far the neighbourhood reaches to each side, this many rows above or below its middle.
    pub(crate) fn half_width(&self, rows: u32) -> u32 {
        match self.shape {
            Shape::Square => self.range,
            Shape::Diamond => self.range - rows,
            Shape::Circle => (self.range * (self.range + 1) - rows * rows).isqrt(),
        }
    }

    /// The cells in the neighbourhood, with its middle.
    pub(crate) fn area(&self) -> u32 {
        (0..=2 * self.range).map(|row| 2 * self.half_width(row.abs_diff(self.range)) + 1).sum()
    }

    /// Those of survival, for a count that includes the middle.
    pub(crate) fn survival_with_middle(&self) -> Limits {
        self.survival.map(|limit| limit + u32::from(!self.counts_itself))
    }

    /// Reads `R5,C0,M1,S34..58,B34..45,NM`, `R5,C2,S33-57,B34-45`, `5,34,45,34,58` or `r5b34t45s34t58`, in lower case.
    /// `None` if it is written in none of these ways.
    pub(super) fn parse(text: &str) -> Option<Result<Rule>> {
        let is_catagolue_s = text.chars().filter(|character| !character.is_ascii_digit()).eq("rbtst".chars());
        let fields: Vec<&str> =
            if is_catagolue_s { text[1..].split(['b', 't', 's']).collect() } else { text.split(',').collect() };
        let numbers: Option<Vec<u32>> = fields.iter().map(|field| field.parse().ok()).collect();
        if let Some(&[range, least_birth, most_birth, least_survival, most_survival]) = numbers.as_deref() {
            let (birth, survival) = ([least_birth, most_birth], [least_survival, most_survival]);
            return Some(
                Self { range, shape: Shape::Square, states: States::TWO, counts_itself: true, birth, survival }
                    .checked(),
            );
        }

        let mut fields = fields.into_iter().peekable();
        let mut field = |letter: char| fields.next_if(|field| field.starts_with(letter)).map(|field| &field[1..]);
        let limits = |text: &str| {
            let (least, most) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
            Some([least.parse().ok()?, most.parse().ok()?])
        };
        let (range, states) = (field('r')?.parse().ok()?, field('c').unwrap_or("0").parse::<u32>().ok()?);
        let counts_itself = field('m').unwrap_or("0").parse::<u8>().ok().filter(|&middle| middle <= 1)? == 1;
        let (survival, birth, letter) = (limits(field('s')?)?, limits(field('b')?)?, field('n').unwrap_or("m"));
        let shape = Shape::LETTERS.into_iter().find(|(_, known)| known.eq_ignore_ascii_case(letter))?.0;
        let rule = |states| Self { range, shape, states, counts_itself, birth, survival }.checked();
        fields.next().is_none().then(|| States::new(states.max(2)).and_then(rule))
    }

    fn checked(self) -> Result<Rule> {
        if !(1..=MAX_RANGE).contains(&self.range) {
            refuse!("the range must be from 1 to {MAX_RANGE}, not {}", self.range);
        }
        for (name, [least, most]) in [("birth", self.birth), ("survival", self.survival)] {
            if least > most || most > self.area() {
                refuse!(
                    "the {name} counts {least}..{most} must run upwards, within the neighbourhood's {} cells",
                    self.area()
                );
            }
        }
        let is_life_like = self.range == 1 && self.shape != Shape::Diamond && self.states == States::TWO;
        if !is_life_like {
            return Ok(Rule::LargerThanLife(self));
        }
        let counts = |[least, most]: Limits, middle: u32| {
            (0..=8).filter(|count| (least..=most).contains(&(count + middle))).map(|count| 1u16 << count).sum()
        };
        Ok(Rule::Life(LifeRule { birth: counts(self.birth, 0), survival: counts(self.survival_with_middle(), 1) }))
    }
}

/// Golly's canonical form.
impl fmt::Display for LargerThanLifeRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { range, birth, survival, .. } = self;
        let states = if self.states == States::TWO { 0 } else { self.states.count() };
        let (middle, shape) = (u8::from(self.counts_itself), Shape::LETTERS[self.shape as usize].1);
        write!(f, "R{range},C{states},M{middle},S{}..{},B{}..{},N{shape}", survival[0], survival[1], birth[0], birth[1])
    }
}
