//! Finds the *body* of a pattern on the unbounded plane, which is everything but the spaceships that
//! are flying away from the rest. The camera follows the body, because following escaping gliders
//! would shrink the pattern to a dot. A census tells which cells are spaceships.

use crate::board::Rect;
use crate::board::bits::set_bits;
use crate::census::{self, Census, Find};
use crate::playback::timeline::Timeline;
use crate::progress::Progress;
use crate::{Cells, Pattern, Result};
use rustc_hash::FxHashSet;
use std::convert::Infallible;

/// The most live cells of a pattern whose body is looked for. A larger pattern is followed whole.
const MAX_POPULATION: u128 = 50_000;
/// The longest side of a bounding box that is followed whole, because it is small enough to see.
const SMALL_SIDE: i128 = 48;

/// Returns the bounding box of the pattern's body. That is the whole pattern if it is small, if it
/// has nothing but spaceships, or if the census does not know its rule.
pub(crate) fn body(timeline: &mut Timeline) -> Result<Rect> {
    let (extent, rule) = (timeline.store().extent(), timeline.simulation().rule);
    let is_small = extent.width.max(extent.height) <= SMALL_SIDE;
    if is_small
        || census::check_rule(rule).is_err()
        || timeline.store().counts()?.population > MAX_POPULATION
    {
        return Ok(extent);
    }
    let world = timeline
        .snapshot(timeline.now(), &Progress::default())?
        .world;
    let (Cells::Unbounded(pattern), Ok(census)) =
        (&world.cells, Census::take(&world, &Progress::default()))
    else {
        return Ok(extent);
    };
    let finds = census.entries.iter().flat_map(|entry| entry.finds.iter());
    let ships: Vec<Find> = finds.filter(|find| find.heading != [0, 0]).collect();
    let Some(core) = bounds_without(pattern, &ships) else {
        return Ok(extent);
    };
    let approaching = ships.iter().filter(|ship| !is_leaving(ship, core));
    Ok(approaching.map(|ship| ship.area).fold(core, Rect::union))
}

/// Returns the bounding box of the live cells that lie in none of the areas of `ships`.
fn bounds_without(pattern: &Pattern, ships: &[Find]) -> Option<Rect> {
    let cells_of = |area: Rect| {
        (area.y..area.bottom()).flat_map(move |y| (area.x..area.right()).map(move |x| [x, y]))
    };
    let covered: FxHashSet<[i128; 2]> = ships.iter().flat_map(|ship| cells_of(ship.area)).collect();
    let mut bounds: Option<Rect> = None;
    let Ok(()) = pattern.for_each_word(&mut |left, y, word| {
        let cells = set_bits(word)
            .map(|bit| [left + i128::from(bit), y])
            .filter(|cell| !covered.contains(cell));
        bounds = cells
            .map(|[x, y]| Rect::cell(x, y))
            .chain(bounds)
            .reduce(Rect::union);
        Ok::<(), Infallible>(())
    });
    bounds
}

/// Returns whether a spaceship is moving away from the middle of `core`.
fn is_leaving(ship: &Find, core: Rect) -> bool {
    let offset = [
        ship.area.x - core.x - core.width / 2,
        ship.area.y - core.y - core.height / 2,
    ];
    (0..2)
        .map(|axis| offset[axis] as f64 * f64::from(ship.heading[axis]))
        .sum::<f64>()
        > 0.0
}
