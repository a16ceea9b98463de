//! Changes one part of a rule at a time, for the window's rule editor. A *condition* is a count of
//! live neighbours at which a dead cell is born, or at which a live cell survives. Every result is a
//! valid rule in its usual form, so a rule can move from one family to another as it is edited.

use super::larger::Limits;
use super::map::Neighbourhood;
use super::{GenerationsRule, LargerThanLifeRule, Rule, Square, States, Stencil, TwoStateRule};
use crate::Result;
use crate::error::refuse;

/// One count of live neighbours, for a dead cell or for a live one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Condition {
    /// Whether the condition is of survival, and not of birth.
    pub is_survival: bool,
    pub count: u8,
}

impl Condition {
    fn covers(self, square: Square, neighbourhood: Neighbourhood) -> bool {
        square.is_alive() == self.is_survival && neighbourhood.count(square) == self.count
    }
}

impl TwoStateRule {
    /// Returns whether the cell is alive next under `condition`, or `None` if that depends on how its
    /// neighbours are arranged.
    pub fn outcome(&self, condition: Condition) -> Option<bool> {
        let squares =
            Square::all().filter(|&square| condition.covers(square, self.neighbourhood()));
        let mut outcomes = squares.map(|square| self.next(square));
        let first = outcomes.next()?;
        outcomes.all(|outcome| outcome == first).then_some(first)
    }

    /// Returns this rule with `condition` turned on for every arrangement, or off if it was so already.
    fn toggled(&self, condition: Condition) -> Self {
        let (neighbourhood, is_on) = (self.neighbourhood(), self.outcome(condition) != Some(true));
        self.retabulated(|square| {
            if condition.covers(square, neighbourhood) {
                is_on
            } else {
                self.next(square)
            }
        })
    }
}

impl Rule {
    /// Returns the rule's neighbourhood and conditions, or refuses barrier death, which has none.
    fn editable_stencil(self) -> Result<Stencil> {
        match self.stencil() {
            Some(stencil) => Ok(stencil),
            None => refuse!("barrier death has no births or survivals to change"),
        }
    }

    /// Builds a rule from its two parts. It fails if they do not make a rule that can be run.
    pub(crate) fn from_stencil(stencil: Stencil, states: States) -> Result<Self> {
        let rule = match stencil {
            Stencil::ThreeByThree(two_state) => Self::from(GenerationsRule { two_state, states }),
            Stencil::LargerThanLife(rule) => LargerThanLifeRule { states, ..rule }.checked()?,
        };
        // The parser has the last word on what can be run, and on the rule's usual form.
        rule.to_string().parse()
    }

    /// Returns this rule with another number of states.
    pub(crate) fn with_states(self, count: u32) -> Result<Self> {
        Self::from_stencil(self.editable_stencil()?, States::new(count)?)
    }

    /// Returns this rule with `condition` switched on or off. Its range must be 1.
    pub(crate) fn toggled(self, condition: Condition) -> Result<Self> {
        let Stencil::ThreeByThree(rule) = self.editable_stencil()? else {
            refuse!("Larger than Life has limits, and no single counts to switch")
        };
        Self::from_stencil(rule.toggled(condition).into(), self.requirements().states)
    }

    /// Returns this rule with another range. The limits keep their shares of the neighbourhood. A
    /// rule of range 1 gets those of Bugs, since Life's own would leave nothing alive.
    pub(crate) fn with_range(self, range: u32) -> Result<Self> {
        if range == self.requirements().range {
            return Ok(self);
        }
        let before = match self.editable_stencil()? {
            Stencil::LargerThanLife(rule) => rule,
            Stencil::ThreeByThree(_) => LargerThanLifeRule::BUGS,
        };
        let mut rule = LargerThanLifeRule { range, ..before };
        let growth = f64::from(rule.area()) / f64::from(before.area());
        let scaled = |limits: Limits| {
            limits.map(|limit| ((f64::from(limit) * growth).round() as u32).max(limit.min(1)))
        };
        (rule.birth, rule.survival) = (scaled(before.birth), scaled(before.survival));
        Self::from_stencil(rule.into(), self.requirements().states)
    }

    /// Returns this rule with one condition switched, or under Larger than Life with one limit moved
    /// by a little. It never switches birth from 0 neighbours, which would make the board flash.
    pub(crate) fn mutated(self, random: &mut fastrand::Rng) -> Result<Self> {
        let mut rule = match self.editable_stencil()? {
            Stencil::LargerThanLife(rule) => rule,
            Stencil::ThreeByThree(rule) => {
                let is_survival = random.bool();
                let count = random.u8(u8::from(!is_survival)..=rule.neighbourhood().size());
                return self.toggled(Condition { is_survival, count });
            }
        };
        let (area, is_survival, end) = (rule.area(), random.bool(), random.usize(..2));
        let limits = if is_survival {
            &mut rule.survival
        } else {
            &mut rule.birth
        };
        // The limit moves outwards or inwards, whichever has room.
        let [least, most] = if end == 0 {
            [1.min(limits[0]), limits[1]]
        } else {
            [limits[0], area]
        };
        let step = (area / 100).max(1);
        let moves = [
            limits[end].saturating_sub(step).max(least),
            (limits[end] + step).min(most),
        ];
        let moves: Vec<u32> = moves
            .into_iter()
            .filter(|&moved| moved != limits[end])
            .collect();
        limits[end] = random.choice(moves).unwrap_or(limits[end]);
        Self::from_stencil(rule.into(), rule.states)
    }

    /// Returns a rule with random conditions, and with this rule's neighbourhood and states.
    pub(crate) fn randomised(self, random: &mut fastrand::Rng) -> Result<Self> {
        let stencil = match self.editable_stencil()? {
            Stencil::ThreeByThree(rule) => {
                // Birth from fewer than two neighbours spreads in every direction at once.
                let [births, survivals] = [random.u16(..) & !0b11, random.u16(..)];
                let counts = |square: Square| if square.is_alive() { survivals } else { births };
                rule.retabulated(|square| {
                    counts(square) >> rule.neighbourhood().count(square) & 1 == 1
                })
                .into()
            }
            Stencil::LargerThanLife(rule) => {
                let mut limits = |least: f64, width: f64| {
                    let low = least + 0.2 * random.f64();
                    [low, low + width * random.f64()]
                        .map(|share| (share * f64::from(rule.area())).ceil() as u32)
                };
                LargerThanLifeRule {
                    birth: limits(0.18, 0.2),
                    survival: limits(0.15, 0.4),
                    ..rule
                }
                .into()
            }
        };
        Self::from_stencil(stencil, self.requirements().states)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(text: &str) -> Rule {
        text.parse().unwrap()
    }

    #[test]
    fn each_edit_gives_the_rule_that_its_text_would() {
        let toggled = |text: &str, is_survival: bool, count: u8| {
            rule(text)
                .toggled(Condition { is_survival, count })
                .unwrap()
        };
        for (edited, text) in [
            (toggled("Life", false, 6), "B36/S23"),
            (toggled("Life", true, 2), "B3/S3"),
            (toggled("B2/S34H", true, 6), "B2/S346H"),
            (toggled("B2-a/S12", true, 3), "B2-a/S123"),
            (toggled("B2-a/S12", false, 2), "B2/S12"),
            (toggled("345/2/4", false, 7), "345/27/4"),
            (rule("Life").with_states(5).unwrap(), "23/3/5"),
            (rule("/2/3").with_states(2).unwrap(), "B2/S"),
            (rule("Life").with_range(5).unwrap(), "Bugs"),
            (
                rule("Bugs").with_range(10).unwrap(),
                "R10,C0,M1,S124..211,B124..164,NM",
            ),
            (rule("Bugs").with_range(1).unwrap(), "B3/S23"),
        ] {
            assert_eq!(edited, rule(text));
        }
        assert!(rule("barrier").with_states(3).is_err());
    }

    #[test]
    fn a_mutation_changes_exactly_one_condition() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let Ok(Rule::Life(life)) = Rule::CONWAY.mutated(&mut random) else {
                panic!("it is no longer Life-like")
            };
            assert_eq!(
                (life.birth ^ 0b1000).count_ones() + (life.survival ^ 0b1100).count_ones(),
                1
            );
            assert!(!life.next(false, 0));

            let Ok(Rule::LargerThanLife(bugs)) = rule("Bugs").mutated(&mut random) else {
                panic!("it is no longer Larger than Life")
            };
            let limits = [bugs.birth, bugs.survival]
                .concat()
                .into_iter()
                .zip([34, 45, 34, 58]);
            assert_eq!(limits.map(|(new, old)| new.abs_diff(old)).sum::<u32>(), 1);
        }
    }
}
