//! The reference engine: plain code, cell by cell, that shares no neighbour logic with any other.

pub(crate) mod barrier;
mod in_place;
mod life;

pub use in_place::step_in_place;

use super::AnyEngine;
use super::host::{HostBoard, HostPattern};
use crate::rule::Family;
use crate::{Cells, Edges, Rule};

pub(crate) fn new(cells: Cells, rule: Rule, edges: Edges) -> AnyEngine {
    match (cells, rule.family()) {
        (Cells::Finite(board), Family::Life(rule)) => {
            AnyEngine::Life(Box::new(life::Finite { store: HostBoard::new(board), back: None, rule, edges }))
        }
        (Cells::Unbounded(pattern), Family::Life(rule)) => {
            AnyEngine::Life(Box::new(life::Growing { store: HostPattern::new(pattern), rule }))
        }
        (Cells::Finite(board), Family::Barrier(rule)) => AnyEngine::Flood(Box::new(barrier::Barrier::new(board, rule))),
        (Cells::Unbounded(_), Family::Barrier(_)) => unreachable!("a world of barrier death is finite"),
    }
}
