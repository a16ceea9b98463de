//! Lists the classic Life patterns of the Stamp menu. Choosing a stamp pastes it, so it floats over
//! the board until the user places it.

/// The name of each stamp, and its cells as RLE without a header.
pub(super) const STAMPS: &[(&str, &str)] = &[
    ("Block", "2o$2o!"),
    ("Eater", "2o$obo$2bo$2b2o!"),
    ("Glider", "bo$2bo$3o!"),
    ("Lightweight spaceship", "bo2bo$o$o3bo$4o!"),
    ("Middleweight spaceship", "3bo$bo3bo$o$o4bo$5o!"),
    ("Heavyweight spaceship", "3b2o$bo4bo$o$o5bo$6o!"),
    (
        "Copperhead",
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!",
    ),
    (
        "Gosper glider gun",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    ),
    (
        "Pulsar",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
    ),
    ("Pentadecathlon", "2bo4bo$2ob4ob2o$2bo4bo!"),
    (
        "Queen bee shuttle",
        "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!",
    ),
    ("Pi-heptomino", "3o$obo$obo!"),
    ("R-pentomino", "b2o$2o$bo!"),
    ("Acorn", "bo$3bo$2o2b3o!"),
    ("Diehard", "6bo$2o$bo3b3o!"),
];

/// Returns a stamp as text to paste. The header names Conway's Life, so that the window warns if
/// the board has another rule.
pub(super) fn as_text(rle: &str) -> String {
    format!("x = 0, y = 0, rule = B3/S23\n{rle}")
}

#[cfg(test)]
mod tests {
    use crate::{EngineKind, Simulation, format};

    #[test]
    fn each_stamp_is_what_its_name_says() {
        // Each pair is a generation, and the stamp's known population in that generation.
        let known = [
            (9, 4),
            (9, 7),
            (400, 5),
            (400, 9),
            (400, 11),
            (400, 13),
            (400, 28),
            (300, 86),
            (300, 48),
            (300, 12),
            (300, 20),
            (173, 55),
            (1103, 116),
            (5206, 633),
            (130, 0),
        ];
        assert_eq!(known.len(), super::STAMPS.len());
        for ((name, rle), (generations, population)) in super::STAMPS.iter().zip(known) {
            let world = format::read(rle.as_bytes(), &Default::default())
                .unwrap()
                .world;
            let mut simulation = Simulation::new(world, &EngineKind::Hashlife.into()).unwrap();
            simulation.advance(generations).unwrap();
            assert_eq!(simulation.population(), Ok(population), "{name}");
        }
    }
}
