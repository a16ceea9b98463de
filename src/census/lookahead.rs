//! Finds objects that are large, have a long period, or consist of parts that do not touch.
//!
//! The board is run ahead in rounds, to generation 16, 32, 64 and so on. After each round its
//! *envelope*, the set of cells that have ever been alive, is split into *groups* that have never
//! affected one another. If a group's cells of generation 0, run alone, repeat within the round's
//! length, they are one or more objects.
//!
//! ```text
//!   generation 0              envelope after 32 generations
//!   ##   #         ##         ###################   One group. Its start repeats after 30
//!   ##  # ##       ##         ###################   generations: a queen bee shuttle.
//! ```
//!
//! There is no budget that objects share, so an object's answer depends only on what comes near it
//! within twice its period.

use super::catalogue::{Catalogue, Object};
use super::cycle::Cycle;
use super::field::{Corner, Field, Surroundings};
use super::group::{Group, GroupFinder, Piece};
use super::history::{History, STRIDE, TileCells};
use super::shape::Shape;
use crate::Result;
use crate::board::bits::set_bits;
use crate::plane::Tiles;
use crate::progress::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// The limit on the words of a group's bounding box times the round's length. A group beyond it is
/// no longer followed, which bounds the time and memory that one group can take.
const MAX_WORD_GENERATIONS: usize = 1 << 22;
/// The most live cells that a group can have and still be run alone.
const MAX_POPULATION: usize = 1 << 16;

/// The fewest live cells that a tile must have for each changed cell, to count as unchanged.
const CELLS_PER_CHANGE: u64 = 16;

/// A tile, and one live cell for each of its active or large clusters.
pub(super) type Seeds = (Corner, Vec<[u8; 2]>);

/// The result of the look-ahead.
#[derive(Default)]
pub(super) struct Findings<'a> {
    /// The objects that were found, each with the surroundings in whose coordinates it is given.
    /// They may overlap, and one object may be listed more than once.
    pub objects: Vec<(Surroundings<'a>, Object)>,
    /// The live cells of groups that are seen to repeat, but are too large to be identified.
    pub too_large: Tiles,
}

/// The conclusion that can be drawn about a group from the history alone.
enum Verdict {
    DoesNotRepeat,
    /// The group may repeat. To tell, these cells of generation 0 have to be run alone.
    MayRepeat(Shape),
    /// The group is too large to be run alone.
    TooLarge,
}

/// Finds the objects, of periods up to `max_period`, in the groups that hold any of `seeds`.
pub(super) fn search<'a>(
    field: &'a Field<'a>,
    seeds: &[Seeds],
    catalogue: &Catalogue,
    max_period: usize,
    progress: &Progress,
) -> Result<Findings<'a>> {
    let stepper = catalogue.reader().stepper;
    let active: Vec<Corner> = seeds.iter().map(|(corner, _)| *corner).collect();
    let (mut history, mut findings) = (History::new(field, stepper, &active)?, Findings::default());
    // These are the groups that have been identified, each with whether it stays in place.
    let mut identified: FxHashMap<(Corner, Shape), bool> = FxHashMap::default();
    let rounds = std::iter::successors(Some(STRIDE), |length| Some(2 * length));
    for length in rounds.take_while(|&length| length <= max_period) {
        history.advance_to(length, progress)?;
        let (mut finder, mut candidates, mut is_finished) =
            (GroupFinder::new(field, &history), Vec::new(), true);
        for (corner, cell) in seeds
            .iter()
            .flat_map(|(corner, cells)| cells.iter().map(move |cell| (corner, cell)))
        {
            let Some(group) = finder.take(&history, history.indices[corner], *cell, progress)?
            else {
                continue;
            };
            match judge(&group, field, &history, length) {
                Verdict::DoesNotRepeat => is_finished = false,
                Verdict::MayRepeat(start) => candidates.push((group.origin, start)),
                Verdict::TooLarge => {
                    mark_repeating(&group, field, &history, length, &mut findings.too_large)?;
                    group
                        .pieces
                        .iter()
                        .for_each(|piece| history.erase(piece.tile, &piece.cells));
                }
            }
        }

        let unknown = candidates
            .par_iter()
            .filter(|&candidate| !identified.contains_key(candidate));
        let identify = unknown.map_init(
            || catalogue.reader(),
            |reader, candidate @ (origin, start)| {
                progress.check()?;
                // Erasing a large group makes the history inexact, so the cycle is checked on the
                // field.
                let cycle = Cycle::containing(start, length, stepper);
                let cycle = cycle.filter(|cycle| cycle.happens_on(field.around(*origin), stepper));
                Ok(cycle.map(|cycle| {
                    (
                        candidate,
                        cycle.heading == [0, 0],
                        reader.placed_parts(&cycle.phases[0]),
                    )
                }))
            },
        );
        for (candidate, stays, objects) in identify
            .filter_map(Result::transpose)
            .collect::<Result<Vec<_>>>()?
        {
            findings.objects.extend(
                objects
                    .into_iter()
                    .map(|object| (field.around(candidate.0), object)),
            );
            identified.insert(candidate.clone(), stays);
        }
        // A spaceship may yet turn out to be part of an oscillator that bounces it to and fro.
        if is_finished
            && candidates
                .iter()
                .all(|candidate| identified.get(candidate) == Some(&true))
        {
            break;
        }
    }
    Ok(findings)
}

/// Returns the cells of a piece that are alive in generation 0.
fn start_of(piece: &Piece, field: &Field<'_>, history: &History<'_>) -> TileCells {
    let alive = field
        .around(history.records[piece.tile].corner)
        .tile_cells();
    std::array::from_fn(|y| alive[y] & piece.cells[y])
}

/// Decides whether a group is worth running alone, after a round that ended at generation `length`.
fn judge(group: &Group, field: &Field<'_>, history: &History<'_>, length: usize) -> Verdict {
    let (mut population, mut may_oscillate, mut may_move) = (0, true, true);
    for piece in &group.pieces {
        let record = &history.records[piece.tile];
        for (y, start) in start_of(piece, field, history).into_iter().enumerate() {
            population += start.count_ones() as usize;
            // Some multiple of an oscillator's period lies in the second half of the round.
            may_oscillate &= start & !record.recently_alive[y] == 0;
            may_move &= start & record.always_alive[y] == 0;
        }
    }
    if population > MAX_POPULATION || group.words() * length > MAX_WORD_GENERATIONS {
        return Verdict::TooLarge;
    }
    if !may_oscillate && !may_move {
        return Verdict::DoesNotRepeat;
    }
    let cells = group.pieces.iter().flat_map(|piece| {
        let ([left, top], rows) = (piece.offset, start_of(piece, field, history));
        (top..)
            .zip(rows)
            .flat_map(move |(y, row)| set_bits(row).map(move |x| [left + i64::from(x), y]))
    });
    Verdict::MayRepeat(Shape::from_cells(&cells.collect::<Vec<_>>()))
}

/// Adds to `marked` the live cells of a large group that are seen to repeat, in the field's own
/// coordinates.
///
/// A tile is *unchanged* if nearly all of its cells are as in generation 0, since a few may have a
/// period that does not divide the round's length. A tile of chaos can look unchanged by chance. So
/// the unchanged tiles count only if they are the whole group, or, in the first round, before the
/// group has taken in any ash, most of it.
fn mark_repeating(
    group: &Group,
    field: &Field<'_>,
    history: &History<'_>,
    length: usize,
    marked: &mut Tiles,
) -> Result<()> {
    let (mut unchanged, mut unchanged_cells, mut changed_cells) = (Vec::new(), 0, 0);
    for piece in &group.pieces {
        let start = start_of(piece, field, history);
        let now: TileCells = std::array::from_fn(|y| history.cells[piece.tile][y] & piece.cells[y]);
        let kept: TileCells = std::array::from_fn(|y| start[y] & now[y]);
        let [before, after, both] = [start, now, kept].map(|rows| {
            rows.map(|row| u64::from(row.count_ones()))
                .iter()
                .sum::<u64>()
        });
        if CELLS_PER_CHANGE * (before + after - 2 * both) <= after {
            unchanged.push((piece.tile, kept));
            unchanged_cells += after;
        } else {
            changed_cells += after.max(1);
        }
    }
    if changed_cells == 0 || length == STRIDE && unchanged_cells > changed_cells {
        for (tile, cells) in unchanged {
            let [x, top] = history.records[tile].corner;
            (top..)
                .zip(cells)
                .try_for_each(|(y, row)| marked.or_word(x, y, row))?;
        }
    }
    Ok(())
}
