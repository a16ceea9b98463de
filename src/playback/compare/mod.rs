//! Checks the window's board while it runs, in one of three ways. In `lockstep`, a second engine
//! repeats each step. In a `race`, two engines run copies of the board as fast as they can. In
//! `expected`, the board is compared with a file. At most one of them is on at a time, and the
//! [`Comparer`](comparer::Comparer) holds it. `differences` marks the cells that differ, and
//! `solve_timings` times two engines on one barrier death puzzle. `report` saves the result as a web page.

pub(super) mod comparer;
pub(super) mod differences;
pub(super) mod expected;
pub(super) mod lockstep;
pub(super) mod race;
mod report;
pub(super) mod solve_timings;
