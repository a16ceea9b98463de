//! Recognises the objects of a short period, such as gliders, toads and pulsars, in the small
//! clusters that `scan` finds to be active. An *island* is a set of live cells that touch.
//!
//! This needs no more room around an object than one period does. So it finds a spaceship that is
//! about to crash or that passes close to ash, which `lookahead` would join to its neighbours.

use super::catalogue::{Object, Reader};
use super::cycle::Cycle;
use super::field::Surroundings;
use super::shape::Shape;

/// The longest period that is tried. It covers what soups commonly make.
const MAX_COMMON_PERIOD: usize = 16;
/// The most islands that are tried one by one. A cluster of more is nearly always chaos.
const MAX_ISLANDS: usize = 4;

/// Returns the cluster's objects, or `None` unless all of its cells are in objects.
pub(super) fn recognise(
    cluster: &Shape,
    around: Surroundings<'_>,
    reader: &mut Reader<'_>,
) -> Option<Vec<Object>> {
    let mut objects_of = |shape: &Shape| {
        let cycle = Cycle::of(shape, MAX_COMMON_PERIOD, reader.stepper)?;
        cycle
            .happens_on(around, reader.stepper)
            .then(|| reader.placed_parts(shape))
    };
    if let Some(objects) = objects_of(cluster) {
        return Some(objects);
    }
    // A spaceship that is passing close to ash never repeats together with it.
    let islands = islands_of(cluster).filter(|islands| islands.len() > 1)?;
    let (mut objects, mut rest) = (Vec::new(), Shape::default());
    for island in islands {
        match objects_of(&island) {
            Some(found) => objects.extend(found),
            None => rest = rest.union(&island),
        }
    }
    if !rest.is_empty() {
        objects.extend((rest != *cluster).then(|| objects_of(&rest))??);
    }
    Some(objects)
}

/// Splits `cluster` into sets of cells that touch. Returns `None` if there are too many.
fn islands_of(cluster: &Shape) -> Option<Vec<Shape>> {
    let (mut remaining, mut islands): (Vec<[i64; 2]>, Vec<Shape>) =
        (cluster.cells().collect(), Vec::new());
    while let Some(first) = remaining.pop() {
        if islands.len() == MAX_ISLANDS {
            return None;
        }
        let (mut island, mut followed) = (vec![first], 0);
        while let Some(&[x, y]) = island.get(followed) {
            island.extend(remaining.extract_if(.., |cell| {
                (cell[0] - x).abs() <= 1 && (cell[1] - y).abs() <= 1
            }));
            followed += 1;
        }
        islands.push(Shape::from_cells(&island));
    }
    Some(islands)
}
