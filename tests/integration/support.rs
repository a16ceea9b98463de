//! Provides the helpers that the integration tests share, for making, running, reading and printing
//! worlds. A `World` is a set of cells with its rule and edges. The helpers panic on any error that
//! they do not expect.

use crate::skip::or_skip;
use soupglass::format::{self, Format, ReadOptions};
use soupglass::{
    Board, Edges, EngineKind, EngineOptions, ErrorKind, Recipe, Rule, Simulation, Size, World,
};
use std::path::{Path, PathBuf};

/// Returns the absolute form of a path that is relative to the repository's root.
pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Returns whether the `gpu` engine can start. If it cannot, the test is reported as skipped,
/// except under an emulator.
pub fn has_gpu() -> bool {
    let dot = World::new(
        Board::new(Size::new(1, 1).unwrap()).unwrap(),
        Rule::CONWAY,
        Edges::Dead,
    )
    .unwrap();
    crate::skip::emulated_simd().is_none()
        && or_skip(
            "a GPU adapter",
            Simulation::new(dot, &EngineKind::Gpu.into()),
        )
        .is_some()
}

/// Returns whether a program is on the `PATH`. If it is not, the test is reported as skipped.
pub fn has_program(name: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    or_skip(
        name,
        std::env::split_paths(&path)
            .find(|folder| folder.join(name).exists())
            .ok_or("it is not installed"),
    )
    .is_some()
}

/// Returns every engine that can run a finite board on this machine, the reference first.
pub fn engines() -> Vec<EngineOptions> {
    [EngineKind::Reference, EngineKind::Cpu]
        .into_iter()
        .chain(has_gpu().then_some(EngineKind::Gpu))
        .map(Into::into)
        .collect()
}

/// Returns reading options that override a file's rule, size and edges where those are given.
pub fn options(rule: Option<&str>, size: Option<&str>, edges: Option<Edges>) -> ReadOptions {
    let mut options = ReadOptions::default();
    (options.rule, options.size, options.edges) = (
        rule.map(|rule| rule.parse().unwrap()),
        size.map(|size| size.parse().unwrap()),
        edges,
    );
    options
}

/// Reads a world from the content of a file, in any format.
pub fn read(text: impl AsRef<[u8]>) -> World {
    format::read(text.as_ref(), &ReadOptions::default())
        .unwrap_or_else(|error| panic!("{error}: {:?}", String::from_utf8_lossy(text.as_ref())))
        .world
}

/// Returns the content of a file that holds `world` in `format`.
pub fn bytes(world: &World, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    format::write(world, format, &mut bytes).unwrap();
    bytes
}

pub fn text(world: &World, format: Format) -> String {
    String::from_utf8(bytes(world, format)).unwrap()
}

/// Returns the board as rows of `*` (alive), `.` (dead) and `X` (barrier), separated by spaces.
pub fn rows(world: &World) -> String {
    text(world, Format::Rows)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// Returns the recipe for a random board.
pub fn recipe((width, height): (u32, u32), rule: &str, edges: Edges, seed: u64) -> Recipe {
    let mut recipe = Recipe::new(
        Size::new(width, height).unwrap(),
        rule.parse().unwrap(),
        seed,
    );
    recipe.edges = Some(edges);
    recipe
}

/// Returns `world` after `engine` has run it for `generations`.
pub fn advanced(world: &World, engine: &EngineOptions, generations: u128) -> World {
    let mut simulation = Simulation::new(world.clone(), engine).unwrap();
    simulation.advance(generations).unwrap();
    simulation.into_world().unwrap()
}

/// Runs barrier death until nothing changes. Returns the result, and the number of turns if the
/// engine counts them.
pub fn solved(world: &World, engine: &EngineOptions) -> (World, Option<u128>) {
    let mut simulation = Simulation::new(world.clone(), engine).unwrap();
    let turns = simulation.solve().unwrap();
    (simulation.into_world().unwrap(), turns)
}

/// Returns the text of a Life-like rule. Bit `n` of `birth` or `survival` stands for `n` live
/// neighbours.
pub fn rule_text(birth: u16, survival: u16) -> String {
    let digits = |set: u16| {
        (0..9)
            .filter(|count| set >> count & 1 == 1)
            .map(|count| count.to_string())
            .collect::<String>()
    };
    format!("B{}/S{}", digits(birth), digits(survival))
}

/// Returns the text of a two-state rule that is made from the random `bits`. `kind` chooses among
/// Hensel's letters, the hexagonal and von Neumann neighbourhoods, and three lengths of MAP string.
/// Only with `has_b0` may a cell be born with no live neighbours.
pub fn map_rule(kind: u8, bits: &[u8; 86], has_b0: bool) -> String {
    const LETTERS: [&str; 9] = [
        "",
        "ce",
        "aceikn",
        "aceijknqry",
        "aceijknqrtwyz",
        "aceijknqry",
        "aceikn",
        "ce",
        "",
    ];
    const BASE_64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut coins = bits
        .iter()
        .flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1));
    let mut list = |first: usize, last: usize, has_letters: bool| {
        let condition = |count: usize| {
            let letters: String = LETTERS[count]
                .chars()
                .filter(|_| has_letters && coins.next().unwrap())
                .collect();
            if coins.next().unwrap() {
                format!("{count}{letters}")
            } else {
                String::new()
            }
        };
        (first..=last).map(condition).collect::<String>()
    };
    let first = usize::from(!has_b0);
    let map = |length: usize| {
        let digit =
            |index: usize| usize::from(bits[index]) % if index == 0 && !has_b0 { 32 } else { 64 };
        format!(
            "MAP{}",
            (0..length)
                .map(|index| char::from(BASE_64[digit(index)]))
                .collect::<String>()
        )
    };
    match kind % 6 {
        0 => format!("B{}/S{}", list(first, 8, true), list(0, 8, true)),
        1 => format!("B{}/S{}H", list(first, 6, false), list(0, 6, false)),
        2 => format!("B{}/S{}V", list(first, 4, false), list(0, 4, false)),
        3 => map(86),
        4 => map(22),
        _ => map(6),
    }
}

/// Crops the output of [`rows`] to the bounding box of its live cells. Returns the box as rows of
/// `O` and `.` separated by `/`, and its top left corner as `x,y`.
pub fn cropped(rows: &str) -> (String, String) {
    let rows: Vec<&str> = rows.split(' ').collect();
    let (Some(top), Some(bottom)) = (
        rows.iter().position(|row| row.contains('*')),
        rows.iter().rposition(|row| row.contains('*')),
    ) else {
        return Default::default();
    };
    let (left, right) = (
        rows.iter().filter_map(|row| row.find('*')).min().unwrap(),
        rows.iter().filter_map(|row| row.rfind('*')).max().unwrap(),
    );
    (
        rows[top..=bottom]
            .iter()
            .map(|row| row[left..=right].replace('*', "O"))
            .collect::<Vec<_>>()
            .join("/"),
        format!("{left},{top}"),
    )
}

/// Asserts that reading `input` is refused as bad input, and returns the message.
pub fn refusal(input: impl AsRef<[u8]>) -> String {
    let error = format::read(input.as_ref(), &ReadOptions::default())
        .map(|loaded| rows(&loaded.world))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input, "{error}");
    error.to_string()
}
