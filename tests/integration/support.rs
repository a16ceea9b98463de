use crate::skip::or_skip;
use soupglass::format::{self, Format, ReadOptions};
use soupglass::{Board, Edges, EngineKind, EngineOptions, Recipe, Rule, Simulation, Size, World};
use std::path::{Path, PathBuf};

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn has_gpu() -> bool {
    let dot = World::new(Board::new(Size::new(1, 1).unwrap()).unwrap(), Rule::CONWAY, Edges::Dead).unwrap();
    crate::skip::emulated_simd().is_none()
        && or_skip("a GPU adapter", Simulation::new(dot, &EngineKind::Gpu.into())).is_some()
}

pub fn has_program(name: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    or_skip(name, std::env::split_paths(&path).find(|folder| folder.join(name).exists()).ok_or("it is not installed"))
        .is_some()
}

/// Every engine for a finite board.
pub fn engines() -> Vec<EngineOptions> {
    [EngineKind::Reference, EngineKind::Cpu]
        .into_iter()
        .chain(has_gpu().then_some(EngineKind::Gpu))
        .map(Into::into)
        .collect()
}

pub fn options(rule: Option<&str>, size: Option<&str>, edges: Option<Edges>) -> ReadOptions {
    let mut options = ReadOptions::default();
    (options.rule, options.size, options.edges) =
        (rule.map(|rule| rule.parse().unwrap()), size.map(|size| size.parse().unwrap()), edges);
    options
}

pub fn read(text: impl AsRef<[u8]>) -> World {
    format::read(text.as_ref(), &ReadOptions::default())
        .unwrap_or_else(|error| panic!("{error}: {:?}", String::from_utf8_lossy(text.as_ref())))
        .world
}

pub fn bytes(world: &World, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    format::write(world, format, &mut bytes).unwrap();
    bytes
}

pub fn text(world: &World, format: Format) -> String {
    String::from_utf8(bytes(world, format)).unwrap()
}

/// The board as rows of `*`, `.` and `X`, split by spaces.
pub fn rows(world: &World) -> String {
    text(world, Format::Rows).split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn recipe((width, height): (u32, u32), rule: &str, edges: Edges, seed: u64) -> Recipe {
    let mut recipe = Recipe::new(Size::new(width, height).unwrap(), rule.parse().unwrap(), seed);
    recipe.edges = Some(edges);
    recipe
}

pub fn advanced(world: &World, engine: &EngineOptions, generations: u128) -> World {
    let mut simulation = Simulation::new(world.clone(), engine).unwrap();
    simulation.advance(generations).unwrap();
    simulation.into_world().unwrap()
}

/// The fixed point, and the turns if the engine counts them.
pub fn solved(world: &World, engine: &EngineOptions) -> (World, Option<u128>) {
    let mut simulation = Simulation::new(world.clone(), engine).unwrap();
    let turns = simulation.solve().unwrap();
    (simulation.into_world().unwrap(), turns)
}

/// A rule from its birth and survival sets, a bit for each count.
pub fn rule_text(birth: u16, survival: u16) -> String {
    let digits =
        |set: u16| (0..9).filter(|count| set >> count & 1 == 1).map(|count| count.to_string()).collect::<String>();
    format!("B{}/S{}", digits(birth), digits(survival))
}
