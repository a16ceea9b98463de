//! Tests soups that are named as on Catagolue, and symmetric boards. The named soups are compared
//! with those of lifelib, an independent Life library.

use super::runner::Sandbox;
use crate::skip::or_skip;
use soupglass::{Cell, Edges, Recipe, Rule, Size, Symmetry};
use std::collections::BTreeSet;

type Cells = BTreeSet<[i64; 2]>;

/// Prints one line of coordinates for each symmetry and name in its arguments. It needs only the
/// headers of lifelib.
const LIFELIB_SOUPS: &str = r#"
#include <cstring>
#include <iostream>
#include "soup/hashsoup.h"
int main(int count, char **words) {
    for (int at = 1; at < count; at += 2) {
        apg::bitworld soup = apg::hashsoup(words[at + 1], words[at])[0];
        for (auto cell : soup.getcells()) std::cout << cell.first << ' ' << cell.second << ' ';
        std::cout << '\n';
    }
}
"#;

/// Reads pairs of coordinates, and moves them so that their bounding box starts at 0, 0.
fn cells_of(text: &str) -> Cells {
    let numbers: Vec<i64> = text
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    let cells: &[[i64; 2]] = numbers.as_chunks().0;
    let [left, top] = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).min().unwrap());
    cells.iter().map(|[x, y]| [x - left, y - top]).collect()
}

#[test]
fn a_named_soup_has_the_cells_of_lifelib_in_every_symmetry() {
    let sandbox = Sandbox::new();
    sandbox.write("soups.cpp", LIFELIB_SOUPS);
    let headers = "$(python3 -c 'import lifelib; print(lifelib.__path__[0])' | tail -1)";
    let built = sandbox.shell(&format!(
        "g++ -std=c++11 -I \"{headers}\" soups.cpp -o soups"
    ));
    let built = if built.status == Some(0) {
        Ok(())
    } else {
        Err(built.stderr)
    };
    if or_skip("python-lifelib and g++", built).is_none() {
        return;
    }
    for symmetry in Symmetry::ALL {
        for name in ["k_test0", "l_old17", "=1+1,\"x\"/é 5"] {
            let theirs = sandbox.shell(&format!("./soups {symmetry} '{name}'"));
            let ours = sandbox.shell(&format!(
                "soupglass run --soup '{name}' --symmetry {symmetry} --generations 0 --format life106 | grep -v '^#'"
            ));
            assert_eq!(
                cells_of(&ours.stdout),
                cells_of(&theirs.stdout),
                "{name} in {symmetry}"
            );
        }
    }
}

#[test]
fn a_soups_address_means_the_same_as_its_name() {
    let sandbox = Sandbox::new();
    for (generations, population) in [(0, 131), (100, 90), (1000, 31)] {
        let report = sandbox
            .run(&format!(
                "run --soup k_test0 --generations {generations} --json"
            ))
            .ok()
            .json();
        assert_eq!(report["population"], population);
        assert_eq!(report["edges"], "unbounded");
    }
    let run = |board: &str| {
        let report = sandbox
            .run(&format!("run {board} --generations 50 --json"))
            .ok()
            .json();
        (report["rule"].clone(), report["hash"].clone())
    };
    let address = "https://catagolue.hatsya.com/hashsoup/D4_%2B1/k_test7/b36s23";
    sandbox.write("post.txt", format!("Look at this one:\n{address}.\n"));
    let wanted = run("--soup k_test7 --symmetry d4_+1 --rule HighLife");
    for board in [address, "hashsoup/D4_+1/k_test7/b36s23/", "post.txt"] {
        assert_eq!(run(board), wanted, "{board}");
    }

    sandbox.write("found.rle", format!("{address}\nbo$2bo$3o!"));
    let glider = sandbox.run("run found.rle --json").ok().json();
    assert_eq!(glider["population"], 5);
    sandbox.write("two.txt", format!("{address}\n{address}\n"));
    sandbox.run("run two.txt").fails(2, &["--lossy"]);
    sandbox
        .run("run hashsoup/8x32/k_test0/b3s23")
        .fails(2, &["unknown symmetry", "D8_4"]);
    sandbox
        .run("run --soup k_test0 --seed 1")
        .fails(2, &["--seed is for generated boards"]);
    sandbox
        .run("run found.rle --symmetry C2_1")
        .fails(2, &["--symmetry is for generated boards"]);
}

/// Returns the names of the reflections and turns that leave `cells` as they are.
fn symmetries_of(cells: &Cells) -> String {
    let [right, bottom] = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).max().unwrap());
    let image = |name: &str, [x, y]: [i64; 2]| match name {
        "across" => [right - x, y],
        "down" => [x, bottom - y],
        "half" => [right - x, bottom - y],
        "quarter" => [right - y, x],
        "rising" => [right - y, bottom - x],
        _ => [y, x],
    };
    let names = ["across", "down", "half", "quarter", "rising", "falling"].into_iter();
    let kept = names.filter(|name| cells.iter().all(|&cell| cells.contains(&image(name, cell))));
    format!(
        "{} with sides {}, {}",
        kept.collect::<Vec<_>>().join(" "),
        right % 2,
        bottom % 2
    )
}

#[test]
fn a_generated_board_has_the_symmetry_of_a_named_soup_and_keeps_its_density() {
    let sandbox = Sandbox::new();
    for &symmetry in &Symmetry::ALL[1..] {
        let soup = sandbox.shell(&format!(
            "soupglass run --soup k_test0 --symmetry {symmetry} --generations 0 --format life106 | grep -v '^#'"
        ));
        let wanted = symmetries_of(&cells_of(&soup.stdout));
        // These symmetries allow a side to be odd or even.
        let is_loose = symmetry.name().starts_with("D2");
        for side in [130, 131]
            .into_iter()
            .filter(|&side| !is_loose || side == 130)
        {
            let mut recipe = Recipe::new(Size::new(side, side).unwrap(), Rule::CONWAY, 1);
            (recipe.symmetry, recipe.density) = (symmetry, Some(0.3));
            let world = recipe.generate().unwrap();
            let board = world.cells().board().unwrap();
            let places = (0..side).flat_map(|x| (0..side).map(move |y| [x, y]));
            let alive = places.filter(|&[x, y]| board.get(x, y) == Cell::Alive);
            let cells: Cells = alive.map(|cell| cell.map(i64::from)).collect();
            assert_eq!(symmetries_of(&cells), wanted, "{symmetry} at {side}");
            let share = cells.len() as f64 / f64::from(side * side);
            assert!(
                (0.26..0.34).contains(&share),
                "{symmetry} at {side} has {share}"
            );
            assert_eq!((board.size(), world.edges()), (recipe.size, Edges::Wrap));
        }
    }
}

#[test]
fn a_size_that_cannot_have_the_symmetry_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .run("run --size 64x32 --symmetry C4_4")
        .fails(2, &["needs a square board"]);
    sandbox
        .run("run --size 64 --symmetry D8_1 --edges dead")
        .fails(2, &["a 63 x 63 board can"]);
    sandbox
        .run("run --size 1 --symmetry C2_4")
        .fails(2, &["too small"]);
}
