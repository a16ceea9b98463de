//! The census of a Life board, tile by tile on all cores.
//!
//! Restless clusters go first, because what they turn out to be may take in calm ones: a shuttle's blocks.

use super::catalogue::{Catalogue, Object, Reader};
use super::field::{Field, Surroundings, TILE};
use super::restless::Inquiry;
use super::scan::{Cluster, scan};
use super::tally::Tally;
use super::{Entry, Find, Kind};
use crate::Result;
use crate::plane::Tiles;
use crate::progress::Progress;
use crate::rule::TwoStateRule;
use rayon::prelude::*;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

const TILES_PER_TASK: usize = 256;
/// The work that restless clusters share, in words of cells. A pattern of few cells may well be one large machine,
/// and gets more than a soup does.
const SOUP_BUDGET: usize = 1 << 22;
const PATTERN_BUDGET: usize = 1 << 26;
const NAMING_BUDGET: usize = 1 << 12;
const PATTERN_POPULATION: u128 = 20_000;
const CLUSTER_BUDGET: RangeInclusive<usize> = 1 << 9..=1 << 22;

pub(super) fn count(
    field: &Field<'_>,
    rule: TwoStateRule,
    population: u128,
    progress: &Progress,
) -> Result<Vec<Entry>> {
    let catalogue = Catalogue::new(rule);
    let tasks: Vec<Range<usize>> = (0..field.tiles())
        .step_by(TILES_PER_TASK)
        .map(|first| first..field.tiles().min(first + TILES_PER_TASK))
        .collect();
    // Each tile is gone over three times.
    progress.begin(3 * field.tiles() as u128);
    let advance = || {
        progress.add(1);
        progress.check()
    };

    let stepper = catalogue.reader().stepper;
    let count_restless = |tile: usize| {
        let mut count = 0usize;
        scan(field.tile(tile), stepper, |cluster| count += usize::from(matches!(cluster, Cluster::Restless(_))));
        advance().map(|()| count)
    };
    let restless: Vec<usize> = (0..field.tiles()).into_par_iter().map(count_restless).collect::<Result<_>>()?;
    let shared = if population <= PATTERN_POPULATION { PATTERN_BUDGET } else { SOUP_BUDGET };
    let budget = (shared / restless.iter().sum::<usize>().max(1)).clamp(*CLUSTER_BUDGET.start(), *CLUSTER_BUDGET.end());

    let explain = |reader: &mut Reader<'_>, tile: usize| {
        let around = field.tile(tile);
        let objects = if restless[tile] > 0 { explain_restless(around, reader, budget) } else { Vec::new() };
        advance().map(|()| objects.into_iter().map(move |object| (around, object)))
    };
    let explained = (0..field.tiles()).into_par_iter().map_init(|| catalogue.reader(), explain);
    let found = explained.try_fold(Vec::new, |mut all, objects| {
        all.extend(objects?);
        Ok(all)
    });
    let (mut first, mut taken) = (Tally::default(), Tiles::default());
    for (around, object) in take_disjoint(found.collect::<Result<Vec<_>>>()?.concat(), &mut taken)? {
        first.add(&object.kind, find_of(around, &object, [0, 0]), object.shape.population());
    }

    let count_calm = |tiles: Range<usize>| {
        let (mut reader, mut tally) = (catalogue.reader(), Tally::default());
        for tile in tiles {
            visit_calm(field.tile(tile), &mut reader, &taken, |object, find| {
                tally.add(&object.kind, find, object.shape.population());
            });
            advance()?;
        }
        Ok(tally.compacted())
    };
    let tallies: Vec<Tally> = tasks.into_par_iter().map(count_calm).collect::<Result<_>>()?;
    Ok(Tally::into_entries(std::iter::once(first).chain(tallies)))
}

/// The objects that start in one tile's worth of cells around `middle`, found quickly enough for a frame.
pub(super) fn find_around(field: &Field<'_>, rule: TwoStateRule, middle: [i128; 2]) -> Result<Vec<(Arc<Kind>, Find)>> {
    let (catalogue, around) = (Catalogue::new(rule), field.around(middle.map(|at| at - i128::from(TILE / 2))));
    let (mut reader, mut taken, mut found) = (catalogue.reader(), Tiles::default(), Vec::new());
    let explained = explain_restless(around, &mut reader, NAMING_BUDGET);
    for (_, object) in take_disjoint(explained.into_iter().map(|object| (around, object)).collect(), &mut taken)? {
        found.push((object.kind.clone(), find_of(around, &object, [0, 0])));
    }
    visit_calm(around, &mut reader, &taken, |object, find| found.push((object.kind.clone(), find)));
    Ok(found)
}

fn explain_restless(around: Surroundings<'_>, reader: &mut Reader<'_>, budget: usize) -> Vec<Object> {
    let mut objects = Vec::new();
    scan(around, reader.stepper, |cluster| {
        if let Cluster::Restless(cells) = cluster {
            objects.extend(Inquiry { around, reader, budget }.explain(&cells).unwrap_or_default());
        }
    });
    objects
}

/// An object is found from each of its clusters, and a part of it may be found by itself. The largest counts.
fn take_disjoint<'a>(
    mut found: Vec<(Surroundings<'a>, Object)>,
    taken: &mut Tiles,
) -> Result<Vec<(Surroundings<'a>, Object)>> {
    found.sort_by_cached_key(|(_, object)| std::cmp::Reverse(object.shape.population()));
    let mut kept = Vec::new();
    for (around, object) in found {
        let mut cells: Vec<[i128; 2]> = object.shape.cells().map(|cell| around.cell(cell)).collect();
        cells.sort_unstable();
        // On a small torus, a group can take in its own cells from the next lap.
        let has_twice = cells.windows(2).any(|pair| pair[0] == pair[1]);
        if !has_twice && cells.iter().all(|&[x, y]| taken.word_at(x, y) & 1 == 0) {
            cells.iter().try_for_each(|&[x, y]| taken.or_word(x, y, 1))?;
            kept.push((around, object));
        }
    }
    Ok(kept)
}

fn visit_calm(around: Surroundings<'_>, reader: &mut Reader<'_>, taken: &Tiles, mut visit: impl FnMut(&Object, Find)) {
    scan(around, reader.stepper, |cluster| {
        let Cluster::Calm(shape) = cluster else { return };
        let whole = shape.area();
        for object in reader.parts(shape).iter() {
            let [x, y] = object.shape.cells().next().expect("an object has cells");
            let [x, y] = around.cell([whole.x + x, whole.y + y]);
            if taken.word_at(x, y) & 1 == 0 {
                visit(object, find_of(around, object, [whole.x, whole.y]));
            }
        }
    });
}

fn find_of(around: Surroundings<'_>, object: &Object, [x, y]: [i64; 2]) -> Find {
    let area = object.shape.area();
    let area = around.rect(super::shape::Area { x: area.x + x, y: area.y + y, ..area });
    Find { area, heading: object.heading.map(|cells| cells as i16) }
}
