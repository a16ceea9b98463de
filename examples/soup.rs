//! Runs a random board of Life (a soup) on the engine that suits this machine best, and prints its
//! population as it falls. Run it with `cargo run --release --example soup`.

use soupglass::{EngineOptions, Recipe, Result, Rule, Simulation, Size};

fn main() -> Result<()> {
    let soup = Recipe::new(Size::new(2048, 2048)?, Rule::CONWAY, 1).generate()?;
    let mut simulation = Simulation::new(soup, &EngineOptions::default())?;
    println!("running on the {} engine", simulation.engine());
    for _ in 0..5 {
        simulation.advance(200)?;
        println!(
            "generation {:>4}: {} cells",
            simulation.generation(),
            simulation.population()?
        );
    }
    Ok(())
}
