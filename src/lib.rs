//! Soupglass runs Conway's Life and barrier death on the GPU and the CPU, exact to the cell.
//! Life includes its relatives, such as Generations and Larger than Life. Barrier death is a flood
//! of death that spreads from dead cells and stops at walls.
//!
//! A [`World`] comes from a [`Recipe`] or from a file (see [`format`](mod@format)). A
//! [`Simulation`] runs it on an engine, and [`compare`] checks engines against each other.
//!
//! ```
//! use soupglass::{EngineKind, Goal, Recipe, Rule, Size, compare};
//!
//! let soup = Recipe::new(Size::new(300, 200)?, Rule::CONWAY, 42).generate()?;
//! let engines = [EngineKind::Auto.into(), EngineKind::Reference.into()];
//! assert!(compare(&soup, &engines, Goal::Generations(50))?.mismatch.is_none());
//! # Ok::<(), soupglass::Error>(())
//! ```
//!
//! With `default-features = false`, the library builds without the window and the command line.

#![deny(unsafe_code)]
#![warn(missing_docs)]
// The engines have hooks that only the window uses.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

// The modules are listed in layers. Each group imports only from the groups above it.
#[cfg(feature = "app")]
mod count;
#[cfg(feature = "app")]
mod crash;
mod disjoint_sets;
mod error;
mod injection;
#[cfg(feature = "app")]
mod machine;
mod memory;
mod named;
mod progress;
#[cfg(feature = "app")]
mod table;
#[cfg(feature = "app")]
mod threads;

mod board;

mod plane;
mod rule;

mod world;

pub mod format;
mod gpu;

mod engine;

#[cfg(feature = "app")]
mod census;
#[cfg(feature = "app")]
mod render;
#[cfg(feature = "app")]
mod timing;

#[cfg(feature = "app")]
mod report;
#[cfg(feature = "app")]
mod search;

#[cfg(feature = "app")]
mod playback;

#[cfg(feature = "app")]
mod ui;

#[cfg(feature = "app")]
mod window;

#[cfg(feature = "app")]
mod cli;

#[cfg(test)]
mod testing;

pub use board::{Board, Cell, Difference, Edges, Fill, Size, Symmetry};
pub use engine::Goal;
pub use engine::compare::{Comparison, Mismatch, Timing, compare};
pub use engine::reference::step_in_place;
pub use engine::{EngineKind, EngineOptions, Fuse, Simulation, Skip};
pub use error::{Error, ErrorKind, Result};
pub use plane::Pattern;
pub use rule::{BarrierRule, GenerationsRule, LargerThanLifeRule, LifeRule, MapRule, Rule};
pub use world::{Cells, Notes, Recipe, World};

/// The `soupglass` program. It is public only so that the binary can call it.
#[cfg(feature = "app")]
#[doc(hidden)]
pub use cli::main as command_line;
