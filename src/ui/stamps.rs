//! Classic patterns to stamp on a board.

/// Name and RLE.
pub(super) const STAMPS: &[(&str, &str)] = &[
    ("Glider", "bo$2bo$3o!"),
    ("Lightweight spaceship", "bo2bo$o$o3bo$4o!"),
    (
        "Gosper glider gun",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    ),
    ("Pulsar", "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"),
    ("Pentadecathlon", "2bo4bo$2ob4ob2o$2bo4bo!"),
    ("R-pentomino", "b2o$2o$bo!"),
    ("Acorn", "bo$3bo$2o2b3o!"),
    ("Diehard", "6bo$2o$bo3b3o!"),
];

#[cfg(test)]
mod tests {
    use crate::{EngineKind, Simulation, format};

    #[test]
    fn each_stamp_is_what_its_name_says() {
        // A generation, and the population then.
        let known = [(400, 5), (400, 9), (300, 86), (300, 48), (300, 12), (1103, 116), (5206, 633), (130, 0)];
        assert_eq!(known.len(), super::STAMPS.len());
        for ((name, rle), (generations, population)) in super::STAMPS.iter().zip(known) {
            let world = format::read(rle.as_bytes(), &Default::default()).unwrap().world;
            let mut simulation = Simulation::new(world, &EngineKind::Hashlife.into()).unwrap();
            simulation.advance(generations).unwrap();
            assert_eq!(simulation.population(), Ok(population), "{name}");
        }
    }
}
