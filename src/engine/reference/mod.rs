//! The reference engine, against which the others are tested. It is plain code that works cell by
//! cell, and it shares no neighbour logic with any other engine.

pub(crate) mod barrier;
mod finite;
mod in_place;
mod larger;
mod life;
mod states;

pub use in_place::step_in_place;

use super::Engine;
use super::host::{HostBoard, HostPattern};
use crate::{Cells, Edges, Rule};

/// Returns the reference engine that suits the cells and the rule.
pub(crate) fn new(cells: Cells, rule: Rule, edges: Edges) -> Box<dyn Engine> {
    match (cells, rule) {
        (Cells::Finite(board), Rule::Barrier(rule)) => Box::new(barrier::new(board, rule)),
        (Cells::Finite(board), _) => Box::new(finite::Finite {
            store: HostBoard::new(board),
            back: None,
            stencil: rule.stencil().expect("only a flood has none"),
            states: rule.requirements().states,
            edges,
        }),
        (Cells::Unbounded(pattern), _) => Box::new(life::Growing {
            store: HostPattern::new(pattern),
            rule: rule.as_two_state().expect("other rules run on a board"),
        }),
    }
}
