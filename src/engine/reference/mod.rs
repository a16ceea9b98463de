//! The reference engine: plain code, cell by cell, that shares no neighbour logic with any other.

pub(crate) mod barrier;
mod finite;
mod in_place;
mod larger;
mod life;
mod states;

pub use in_place::step_in_place;

use super::AnyEngine;
use super::host::{HostBoard, HostPattern};
use crate::rule::{Family, Stencil};
use crate::{Cells, Edges, Rule};

pub(crate) fn new(cells: Cells, rule: Rule, edges: Edges) -> AnyEngine {
    let states = rule.requirements().states;
    let finite = |board, stencil| {
        AnyEngine::Life(Box::new(finite::Finite { store: HostBoard::new(board), back: None, stencil, states, edges }))
    };
    match (cells, rule.family()) {
        (Cells::Finite(board), Family::Life(rule)) => finite(board, Stencil::ThreeByThree(rule)),
        (Cells::Finite(board), Family::Generations(rule)) => finite(board, Stencil::ThreeByThree(rule.two_state)),
        (Cells::Finite(board), Family::LargerThanLife(rule)) => finite(board, Stencil::LargerThanLife(rule)),
        (Cells::Unbounded(pattern), Family::Life(rule)) => {
            AnyEngine::Life(Box::new(life::Growing { store: HostPattern::new(pattern), rule }))
        }
        (Cells::Finite(board), Family::Barrier(rule)) => AnyEngine::Flood(Box::new(barrier::Barrier::new(board, rule))),
        (Cells::Unbounded(_), Family::Generations(_) | Family::LargerThanLife(_) | Family::Barrier(_)) => {
            unreachable!("these run on a board")
        }
    }
}
