//! Solves a barrier-death puzzle with the reference engine, which also counts the turns. In each
//! turn, every live cell (`*`) that touches a dead one (`.`) dies, unless barriers (`X`) seal it
//! off. Run it with `cargo run --example puzzle`.

use soupglass::format::{self, Format, ReadOptions};
use soupglass::{EngineKind, Result, Simulation};

/// The puzzle: its numbers of rows and columns, and then its rows.
const PUZZLE: &str = "3 5\n.**X*\n***X*\n**XX*\n";

fn main() -> Result<()> {
    let puzzle = format::read(PUZZLE.as_bytes(), &ReadOptions::default())?.world;
    let mut simulation = Simulation::new(puzzle, &EngineKind::Reference.into())?;
    simulation.solve()?;
    println!("settled after {} turns:", simulation.generation());
    format::write(&simulation.into_world()?, Format::Rows, std::io::stdout())
}
