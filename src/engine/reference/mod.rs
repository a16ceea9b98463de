//! The reference engine: plain code, cell by cell, that shares no neighbour logic with any other.

pub(crate) mod barrier;
mod in_place;
mod life;

pub use in_place::step_in_place;

use super::Engine;
use super::host::{HostBoard, HostPattern};
use crate::{Cells, Edges, Rule};

pub(crate) fn new(cells: Cells, rule: Rule, edges: Edges) -> Box<dyn Engine> {
    match (cells, rule) {
        (Cells::Finite(board), Rule::Life(rule)) => {
            Box::new(life::Finite { store: HostBoard::new(board), back: None, rule, edges })
        }
        (Cells::Unbounded(pattern), Rule::Life(rule)) => {
            Box::new(life::Growing { store: HostPattern::new(pattern), rule })
        }
        (Cells::Finite(board), Rule::Barrier(rule)) => Box::new(barrier::Barrier::new(board, rule)),
        (Cells::Unbounded(_), Rule::Barrier(_)) => unreachable!("a world of barrier death is finite"),
    }
}
