//! Tests that `--until-stable` sees through escaping spaceships, and gives a pattern's lifespan.

use super::runner::Sandbox;
use serde_json::{Value, json};

const ACORN: &str = "bo$3bo$2o2b3o!";

#[test]
fn the_well_known_methuselahs_have_their_published_lifespans_and_populations() {
    let sandbox = Sandbox::new();
    for (name, pattern, lifespan, population, period) in [
        ("R-pentomino", "b2o$2o$bo!", 1103, 116, None),
        ("acorn", ACORN, 5206, 633, None),
        ("rabbits", "o3b3o$3o2bo$bo!", 17_331, 1744, None),
        ("B-heptomino", "ob2o$3o$bo!", 148, 28, None),
        ("pi-heptomino", "3o$obo$obo!", 173, 55, Some(2)),
        ("die hard", "6bo$2o$bo3b3o!", 130, 0, Some(1)),
        ("glider", "bo$2bo$3o!", 0, 5, None),
    ] {
        let report = sandbox
            .pipe("run --until-stable --json", pattern)
            .ok()
            .json();
        let found = ["lifespan", "generation", "population", "period"].map(|key| &report[key]);
        assert_eq!(
            json!(found),
            json!([lifespan, lifespan, population, period]),
            "{name}"
        );
    }
}

#[test]
fn a_spaceship_that_will_hit_something_has_not_escaped() {
    let sandbox = Sandbox::new();
    // The glider reaches the block after about 2,000 generations, and both vanish.
    let doomed = "bo$2bo$3o500$502b2o$502b2o!";
    let run = |pattern: &str, limit: &str| {
        sandbox
            .pipe(&format!("run --until-stable --json {limit}"), pattern)
            .ok()
            .json()
    };
    assert_eq!(run(doomed, "--generations 1500")["lifespan"], Value::Null);
    assert!(run(doomed, "")["lifespan"].as_u64().unwrap() > 1990);
    assert_eq!(run("bo$2bo$3o500$602b2o$602b2o!", "")["lifespan"], 0);
    let gun = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
    assert_eq!(run(gun, "--generations 2000")["lifespan"], Value::Null);
}

#[test]
fn a_census_until_stable_counts_the_final_objects() {
    let sandbox = Sandbox::new();
    let report = sandbox
        .pipe("census --until-stable --json", ACORN)
        .ok()
        .json();
    assert_eq!([&report["lifespan"], &report["unsettled_cells"]], [5206, 0]);
    let objects = report["objects"].as_array().unwrap();
    let gliders = objects
        .iter()
        .find(|object| object["name"] == "glider")
        .unwrap();
    assert_eq!(gliders["count"], 13);

    let ran = sandbox.pipe("census --until-stable", ACORN).ok();
    assert!(
        ran.stderr
            .contains("settles at generation 5206, and 13 spaceships escape")
    );
    assert_eq!(
        sandbox.run("census --soup k_test0 --json").ok().json()["unsettled_cells"],
        0
    );
}
