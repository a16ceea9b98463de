//! Carries out the actions of the rule editor, and remembers the rules that the board has had so
//! that the user can go back through them. The *worker* thread changes the board's rule.

use super::requests::Requests;
use crate::playback::{Command, Status};
use crate::ui::action::RuleAction;
use crate::{Recipe, Result, Rule};

/// The most rules that are remembered.
const MAX_REMEMBERED: usize = 100;

/// The rules that the editor has left, with the latest last.
#[derive(Default)]
pub(crate) struct RuleHistory(Vec<Rule>);

/// Returns the rule that the board will have once the worker has served every request, as far as
/// that is known. Edits start from it, so that quick clicks add up.
pub(crate) fn coming_rule(status: &Status, requests: &Requests) -> Rule {
    let asked = requests.latest(|command| {
        if let Command::Rule(rule) = command {
            Some(*rule)
        } else {
            None
        }
    });
    asked.unwrap_or(status.rule)
}

impl RuleHistory {
    /// Returns the rule that going back leads to, from the `present` one.
    pub fn previous(&self, present: Rule) -> Option<Rule> {
        self.0.iter().copied().rfind(|&rule| rule != present)
    }

    pub fn apply(
        &mut self,
        action: RuleAction,
        status: &Status,
        requests: &mut Requests,
    ) -> Result<()> {
        let present = coming_rule(status, requests);
        let command = match action {
            RuleAction::Set(rule) => Command::Rule(rule),
            RuleAction::Toggle(condition) => Command::Rule(present.toggled(condition)?),
            RuleAction::Mutate => Command::Rule(present.mutated(&mut fastrand::Rng::new())?),
            RuleAction::Surprise => Command::SurpriseRule(Recipe::fresh_seed()),
            RuleAction::Back => {
                // A change that the worker refused has left the present rule in the list.
                let previous = std::iter::from_fn(|| self.0.pop()).find(|&rule| rule != present);
                previous
                    .into_iter()
                    .for_each(|rule| requests.send(Command::Rule(rule)));
                return Ok(());
            }
        };
        self.0.push(present);
        self.0.drain(..self.0.len().saturating_sub(MAX_REMEMBERED));
        requests.send(command);
        Ok(())
    }
}
