//! Takes the census under a two-state rule, tile by tile on all cores, for `Census::take`.
//!
//! The first pass hands active and large clusters to `common` and `lookahead`. The second counts
//! the settled clusters (still lifes and period-2 oscillators) that remain. Active clusters go
//! first, because their objects may include settled clusters, as a shuttle includes its blocks.

use super::catalogue::{Catalogue, Object, Reader};
use super::field::{Field, Surroundings};
use super::lookahead::{self, Seeds};
use super::scan::{Cluster, Scan};
use super::shape::{Area, Shape};
use super::tally::Tally;
use super::{Find, common};
use crate::Result;
use crate::plane::Tiles;
use crate::progress::Progress;
use crate::rule::TwoStateRule;
use rayon::prelude::*;

const TILES_PER_TASK: usize = 256;
const MAX_CACHED_SHAPES: usize = 1 << 14;

/// An object, and the surroundings in whose coordinates its shape is given.
type Located<'a> = (Surroundings<'a>, Object);

/// Counts the objects whose period is at most `max_period`.
pub(super) fn count(
    field: &Field<'_>,
    rule: TwoStateRule,
    max_period: usize,
    progress: &Progress,
) -> Result<Tally> {
    let catalogue = Catalogue::new(rule, MAX_CACHED_SHAPES, progress.uncounted());
    // Each tile is scanned twice.
    progress.begin(2 * field.tiles() as u128);
    let advance = || {
        progress.add(1);
        progress.check()
    };

    let scanned = (0..field.tiles()).into_par_iter().map_init(
        || catalogue.reader(),
        |reader, tile| advance().map(|()| scan_active(field.tile(tile), reader)),
    );
    let (seeds, common): (Vec<_>, Vec<_>) = scanned
        .filter_map(Result::transpose)
        .collect::<Result<_>>()?;
    let mut findings = lookahead::search(field, &seeds, &catalogue, max_period, progress)?;
    findings.objects.extend(common.into_iter().flatten());

    // Objects that need no support are still counted among cells that could not be identified.
    let (objects, unsplit): (Vec<_>, Vec<_>) = findings
        .objects
        .into_iter()
        .partition(|(_, object)| object.kind.is_some());
    let mut unidentified = findings.too_large;
    for (around, object) in unsplit {
        cells_of(around, &object, [0, 0]).try_for_each(|[x, y]| unidentified.or_word(x, y, 1))?;
    }
    let marked = unidentified.population();
    let count_marked = |around: Surroundings<'_>, object: &Object, offset: [i64; 2]| match marked {
        0 => 0,
        _ => cells_of(around, object, offset)
            .map(|[x, y]| unidentified.word_at(x, y) & 1)
            .sum(),
    };

    let (mut tally, mut taken, mut reclassified) = (Tally::default(), Tiles::default(), 0);
    for (around, object) in take_disjoint(objects, &mut taken, progress)? {
        reclassified += count_marked(around, &object, [0, 0]);
        add(&mut tally, around, &object, [0, 0]);
    }
    let count_settled = |first: usize| {
        let (mut reader, mut tally, mut reclassified) = (catalogue.reader(), Tally::default(), 0);
        for tile in first..field.tiles().min(first + TILES_PER_TASK) {
            let around = field.tile(tile);
            visit_settled(around, &mut reader, |object, offset| {
                // One cell tells, because an object that overlaps a larger one is part of it.
                if cells_of(around, object, offset)
                    .next()
                    .is_some_and(|[x, y]| taken.word_at(x, y) & 1 == 0)
                {
                    reclassified += count_marked(around, object, offset);
                    add(&mut tally, around, object, offset);
                }
            });
            advance()?;
        }
        Ok((tally.compacted(), reclassified))
    };
    let tasks = (0..field.tiles()).into_par_iter().step_by(TILES_PER_TASK);
    for (part, cells) in tasks.map(count_settled).collect::<Result<Vec<_>>>()? {
        tally.merge(part);
        reclassified += cells;
    }
    tally.unidentified_cells += marked - reclassified;
    Ok(tally)
}

/// Returns the tile's seeds for the look-ahead, and the common objects among its active clusters.
fn scan_active<'a>(
    around: Surroundings<'a>,
    reader: &mut Reader<'_>,
) -> Option<(Seeds, Vec<Located<'a>>)> {
    let (mut seeds, mut objects) = (Vec::new(), Vec::new());
    Scan::new(around, reader.stepper)?.for_each_cluster(|cluster| match cluster {
        Cluster::Settled(_) => {}
        Cluster::Large(cell) => seeds.push(cell),
        Cluster::Active(cells) => {
            seeds.extend(cells.cells().next());
            let found = common::recognise(&cells, around, reader).unwrap_or_default();
            objects.extend(found.into_iter().map(|object| (around, object)));
        }
    });
    let seeds: Vec<[u8; 2]> = seeds
        .into_iter()
        .map(|cell| cell.map(|at| at as u8))
        .collect();
    (!seeds.is_empty()).then(|| ((around.cell([0, 0]), seeds), objects))
}

/// Returns those of `found` that do not overlap, and adds their cells to `taken`. An object may be
/// found more than once, and a part of it may be found by itself, so the largest is preferred.
fn take_disjoint<'a>(
    mut found: Vec<Located<'a>>,
    taken: &mut Tiles,
    progress: &Progress,
) -> Result<Vec<Located<'a>>> {
    found.sort_by_cached_key(|(_, object)| std::cmp::Reverse(object.shape.population()));
    let mut kept = Vec::new();
    for (around, object) in found {
        progress.check()?;
        let mut cells: Vec<[i128; 2]> = cells_of(around, &object, [0, 0]).collect();
        cells.sort_unstable();
        // On a small torus, a shape can wrap round and hold the same cell twice.
        let has_cell_twice = cells.windows(2).any(|pair| pair[0] == pair[1]);
        if !has_cell_twice && cells.iter().all(|&[x, y]| taken.word_at(x, y) & 1 == 0) {
            cells
                .iter()
                .try_for_each(|&[x, y]| taken.or_word(x, y, 1))?;
            kept.push((around, object));
        }
    }
    Ok(kept)
}

/// Visits each still life and period-2 oscillator that starts in the tile, with the offset that
/// puts its shape in place.
fn visit_settled(
    around: Surroundings<'_>,
    reader: &mut Reader<'_>,
    mut visit: impl FnMut(&Object, [i64; 2]),
) {
    let Some(scan) = Scan::new(around, reader.stepper) else {
        return;
    };
    let mut visit_parts = |shape: Shape| {
        let Area { x, y, .. } = shape.area();
        reader
            .parts(shape)
            .iter()
            .for_each(|object| visit(object, [x, y]));
    };
    let mut has_large_cluster = false;
    scan.for_each_cluster(|cluster| match cluster {
        Cluster::Settled(shape) => visit_parts(shape),
        Cluster::Large(_) => has_large_cluster = true,
        Cluster::Active(_) => {}
    });
    if has_large_cluster {
        scan.free_islands().into_iter().for_each(visit_parts);
    }
}

/// Returns the object's cells in the field's own coordinates, with its shape moved by an offset.
fn cells_of(
    around: Surroundings<'_>,
    object: &Object,
    [left, top]: [i64; 2],
) -> impl Iterator<Item = [i128; 2]> {
    object
        .shape
        .cells()
        .map(move |[x, y]| around.cell([left + x, top + y]))
}

/// Records an object in `tally`, after moving its shape by the given offset.
fn add(tally: &mut Tally, around: Surroundings<'_>, object: &Object, [x, y]: [i64; 2]) {
    let (area, population) = (object.shape.area(), object.shape.population());
    let area = around.rect(Area {
        x: area.x + x,
        y: area.y + y,
        ..area
    });
    match &object.kind {
        Some(kind) => tally.add(
            kind,
            Find {
                area,
                heading: object.heading.map(|cells| cells as i16),
            },
            population,
        ),
        None => tally.unidentified_cells += population,
    }
}
