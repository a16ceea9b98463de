//! The ways of checking a board: in lockstep with a second engine, in a race, or against a file.
//!
//! At most one of them is on at a time, and the [`Comparer`](comparer::Comparer) holds it.

pub(super) mod comparer;
pub(super) mod differences;
pub(super) mod expected;
pub(super) mod lockstep;
pub(super) mod race;
pub(super) mod solve_timings;
