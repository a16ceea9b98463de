//! The reference engine for a finite board under any rule but barrier death. A generation computes
//! the live cells with `life` or `larger`, and then the dying states with `states`.

use super::{larger, life, states};
use crate::engine::host::{HostBoard, blank_like};
use crate::engine::{Engine, Steps, Store};
use crate::rule::{States, Stencil};
use crate::{Board, Cells, Edges, Result};

pub(super) struct Finite {
    pub store: HostBoard,
    /// The buffer that receives the next generation. It is allocated by the first `advance`.
    pub back: Option<Board>,
    pub stencil: Stencil,
    pub states: States,
    pub edges: Edges,
}

impl Engine for Finite {
    fn advance(&mut self, steps: &mut Steps<'_>) -> Result<()> {
        let back = match &mut self.back {
            Some(back) => back,
            None => self.back.insert(blank_like(&self.store.board)?),
        };
        let progress = steps.progress;
        self.store.ping_pong(back, steps, |from, to| {
            let alive = to.planes_mut().next().expect("the live cells come first");
            match &self.stencil {
                Stencil::ThreeByThree(rule) => {
                    life::step(from.alive(), alive, *rule, self.edges, progress)?
                }
                Stencil::LargerThanLife(rule) => {
                    larger::step(from.alive(), alive, rule, self.edges, progress)?
                }
            }
            if self.states != States::TWO {
                states::age(from, to, self.states, progress)?;
            }
            Ok(())
        })
    }

    fn write(&mut self, source: &Board, x: i128, y: i128) -> Result<()> {
        self.store.board.paste(source, x, y)
    }

    fn store(&mut self) -> &mut dyn Store {
        &mut self.store
    }

    fn into_cells(self: Box<Self>) -> Result<Cells> {
        Ok(Cells::Finite(self.store.board))
    }

    fn keep_lookback(&mut self, keep: bool) -> Result<()> {
        self.store.keep_lookback(keep)
    }
}
