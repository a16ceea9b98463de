//! The `cpu` engine: bit-parallel code on all cores, with SIMD chosen at run time. Each kind of
//! rule has its own implementation: `life` runs two-state and Generations rules, `larger` runs
//! Larger than Life, and `barrier` runs barrier death.

mod ageing;
mod barrier;
pub(crate) mod circuit;
mod flood;
mod larger;
mod life;
pub(crate) mod simd;
mod turn;

pub(crate) use life::Life;
pub(crate) use turn::is_settled;

use super::{Engine, EngineOptions};
use crate::rule::TwoStateRule;
use crate::{Board, Edges, Result, Rule};

/// Returns the CPU engine that runs `rule` on a finite board.
pub(super) fn new(
    board: Board,
    rule: Rule,
    edges: Edges,
    options: &EngineOptions,
) -> Result<Box<dyn Engine>> {
    let simd = options.simd.unwrap_or_else(simd::InstructionSet::best);
    log::info!(
        "the cpu engine uses {} instructions on {} threads",
        simd.name(),
        rayon::current_num_threads()
    );
    let skip = options.skip;
    Ok(match rule {
        Rule::Life(rule) => Box::new(Life::new(
            board,
            TwoStateRule::Counting(rule),
            edges,
            skip,
            simd,
        )?),
        Rule::Map(rule) => Box::new(Life::new(
            board,
            TwoStateRule::Map(rule),
            edges,
            skip,
            simd,
        )?),
        Rule::Generations(rule) => Box::new(Life::new(board, rule, edges, skip, simd)?),
        Rule::LargerThanLife(rule) => {
            Box::new(larger::LargerThanLife::new(board, rule, edges, skip, simd)?)
        }
        Rule::Barrier(rule) => Box::new(barrier::new(board, rule)),
    })
}
