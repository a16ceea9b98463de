//! Splits a *pseudo-object* into the objects that behave the same apart as together. The catalogue
//! calls this for each new shape that repeats.
//!
//! Live cells that touch, in one generation or from one to the next, belong together: they form an
//! *island*. Islands can then affect each other only at a *gap*, which is a cell that stays dead
//! and has neighbours in several islands. Taking some islands away might let the rest bring a gap
//! to life. So a set of islands *stands alone* if its own cells cause no birth at any gap.
//!
//! ```text
//!   bi-block       table on table
//!                      A..A
//!    AA+BB             AAAA         A, B  live cells of two islands
//!    AA+BB             .++.         +     the gaps with the most neighbours
//!                      BBBB
//!                      B..B
//! ```
//!
//! In Life, each marked gap of the bi-block has two neighbours in either block. Neither block
//! causes a birth alone, so they are two objects. Each marked gap between the tables has three
//! neighbours in either table. Either table alone would cause a birth, so together they are one
//! object.
//!
//! With more islands, one may need any of several others, so the split takes three steps:
//!
//! 1. Two islands are joined if a gap lies between just those two, and either alone would bring it
//!    to life. This is repeated until no such pair is left.
//! 2. Islands are linked if they share a gap that some subset of its islands would bring to life.
//!    Each linked set is then split independently.
//! 3. Unless every island of a set stands alone, a backtracking search colours the islands with two
//!    to four colours, so that those of each colour stand alone. Each colour is then split again. A
//!    set that has no such colouring is one object.

use super::cycle::Cycle;
use super::shape::Shape;
use crate::board::bits::set_bits;
use crate::disjoint_sets::DisjointSets;
use crate::progress::Progress;
use crate::rule::{Square, TwoStateRule};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The most colours that are tried. Four are enough for any still life, as they are for any map.
const MAX_COLOURS: usize = 4;
/// The number of times that an island may be given a colour before the search for one linked set is
/// given up.
const MAX_TRIES: u32 = 1 << 18;
/// The most islands of one linked set that the search tries to colour.
const MAX_COLOURED_ISLANDS: usize = 256;
/// The most live cells, summed over all phases, of a cycle that is split.
const MAX_CELLS: u64 = 1 << 19;

/// The live neighbours of a cell that stays dead. Each is given as its island and its bit in the
/// cell's [`Square`].
type Gap = Vec<(usize, u16)>;

/// The parts of a cycle's first phase.
#[derive(Default)]
pub(super) struct Split {
    pub objects: Vec<Shape>,
    /// The parts that stand alone, but had too many ways of being split further to try them all.
    pub unsplit: Vec<Shape>,
}

/// Splits a cycle into objects. Returns `None` if the cycle is too large, or if `progress` is
/// cancelled.
pub(super) fn split(cycle: &Cycle, rule: TwoStateRule, progress: &Progress) -> Option<Split> {
    if cycle.phases.iter().map(Shape::population).sum::<u64>() > MAX_CELLS {
        return None;
    }
    let (mut islands, mut gaps) = find_islands(cycle);
    while join_dependants(&mut islands, &mut gaps, rule) {
        progress.check().ok()?;
    }
    let mut cells: BTreeMap<usize, Vec<[i64; 2]>> = BTreeMap::new();
    for (number, cell) in cycle.phases[0].cells().enumerate() {
        cells.entry(islands.root(number)).or_default().push(cell);
    }
    let shape_of = |part: &Vec<usize>| {
        Shape::from_cells(
            &part
                .iter()
                .flat_map(|island| &cells[island])
                .copied()
                .collect::<Vec<_>>(),
        )
    };

    // Islands that share no gap at which a birth could happen are split independently.
    gaps.retain(|gap| can_give_birth(gap, rule));
    gaps.iter().for_each(|gap| {
        gap.iter()
            .for_each(|(island, _)| islands.join(gap[0].0, *island))
    });
    let mut linked: BTreeMap<usize, (Vec<usize>, Vec<Gap>)> = BTreeMap::new();
    cells.keys().for_each(|&island| {
        linked
            .entry(islands.root(island))
            .or_default()
            .0
            .push(island)
    });
    gaps.into_iter().for_each(|gap| {
        linked
            .entry(islands.root(gap[0].0))
            .or_default()
            .1
            .push(gap)
    });

    let mut split = Split::default();
    for (members, gaps) in linked.into_values() {
        progress.check().ok()?;
        match partition(&members, &gaps, rule, &mut { MAX_TRIES }) {
            Some(parts) => split.objects.extend(parts.iter().map(shape_of)),
            None => split.unsplit.push(shape_of(&members)),
        }
    }
    Some(split)
}

/// Returns the islands of a cycle, as sets of cell numbers, and the gaps between them. Cells are
/// numbered in reading order, phase after phase.
fn find_islands(cycle: &Cycle) -> (DisjointSets, Vec<Gap>) {
    let period = cycle.phases.len();
    let phases: Vec<Vec<[i64; 2]>> = (0..=period)
        .map(|generation| cycle.phase(generation).cells().collect())
        .collect();
    let mut islands = DisjointSets::new(phases[..period].iter().map(Vec::len).sum());
    let (mut first, mut gaps) = (0, Vec::new());
    for generation in 0..period {
        // This maps each cell to the live cells in its 3 x 3 square.
        let mut squares: FxHashMap<[i64; 2], Gap> = FxHashMap::default();
        for (number, [x, y]) in (first..).zip(&phases[generation]) {
            for neighbour in 0..9 {
                let [east, south] = [neighbour % 3 - 1, neighbour / 3 - 1];
                squares
                    .entry([x - east, y - south])
                    .or_default()
                    .push((number, Square::bit([east, south])));
            }
        }
        let next_first = if generation + 1 == period {
            0
        } else {
            first + phases[generation].len()
        };
        let alive = (first..)
            .zip(&phases[generation])
            .chain((next_first..).zip(&phases[generation + 1]));
        for (number, cell) in alive {
            for (member, _) in squares.get(cell).into_iter().flatten() {
                islands.join(number, *member);
            }
        }
        // The squares of live cells drop out here, because each lies within one island.
        let is_between_islands = |gap: &Gap| {
            gap.iter()
                .any(|&(cell, _)| islands.root(cell) != islands.root(gap[0].0))
        };
        gaps.extend(squares.into_values().filter(is_between_islands));
        first = next_first;
    }
    (islands, gaps)
}

/// Returns whether the gap would come to life if only the included islands were there.
fn gives_birth(gap: &Gap, rule: TwoStateRule, is_included: impl Fn(usize) -> bool) -> bool {
    rule.next(Square(
        gap.iter()
            .filter(|&&(island, _)| is_included(island))
            .map(|(_, bit)| bit)
            .sum(),
    ))
}

/// Returns whether any subset of the gap's islands would bring it to life. The gap must be sorted.
fn can_give_birth(gap: &Gap, rule: TwoStateRule) -> bool {
    let islands: Vec<u16> = gap
        .chunk_by(|a, b| a.0 == b.0)
        .map(|cells| cells.iter().map(|cell| cell.1).sum::<u16>())
        .collect();
    let square = |subset: u64| {
        Square(
            set_bits(subset)
                .map(|island| islands[island as usize])
                .sum(),
        )
    };
    (1..1 << islands.len()).any(|subset| rule.next(square(subset)))
}

/// Joins each pair of islands in which one needs the other to prevent a birth, and returns whether
/// there was any. Once there is none, each gap is sorted and holds the roots of several islands.
fn join_dependants(islands: &mut DisjointSets, gaps: &mut Vec<Gap>, rule: TwoStateRule) -> bool {
    for gap in gaps.iter_mut() {
        for (member, _) in gap.iter_mut() {
            *member = islands.root(*member);
        }
        gap.sort_unstable();
    }
    gaps.retain(|gap| gap[0].0 != gap[gap.len() - 1].0);
    gaps.sort_unstable();
    gaps.dedup();
    let mut has_joined = false;
    for gap in gaps.iter() {
        let ends = [gap[0].0, gap[gap.len() - 1].0];
        let is_between_two = gap.iter().all(|(island, _)| ends.contains(island));
        if is_between_two
            && ends
                .iter()
                .any(|&end| gives_birth(gap, rule, |island| island == end))
        {
            islands.join(ends[0], ends[1]);
            has_joined = true;
        }
    }
    has_joined
}

/// Splits `islands`, which must be sorted and stand alone, into sets that cannot be split further.
/// Returns `None` if the search is given up.
fn partition(
    islands: &[usize],
    gaps: &[Gap],
    rule: TwoStateRule,
    tries_left: &mut u32,
) -> Option<Vec<Vec<usize>>> {
    // From here on an island is its index, and a gap is listed under its last island.
    let mut gaps_ending_at = vec![Vec::new(); islands.len()];
    for gap in gaps {
        let own: Gap = gap
            .iter()
            .filter_map(|(island, bit)| Some((islands.binary_search(island).ok()?, *bit)))
            .collect();
        if let Some(&(last, _)) = own.last() {
            gaps_ending_at[last].push(own);
        }
    }
    let mut search = Colouring {
        gaps_ending_at,
        rule,
        colours: (0..islands.len()).collect(),
    };
    if (0..islands.len()).all(|island| search.holds_at(island)) {
        return Some(islands.iter().map(|&island| vec![island]).collect());
    }
    if islands.len() > MAX_COLOURED_ISLANDS {
        return None;
    }
    for colours in 2..=MAX_COLOURS.min(islands.len()) {
        search.colours = vec![0];
        if search.complete(colours, tries_left)? {
            let part = |colour: usize| {
                let members = islands
                    .iter()
                    .zip(&search.colours)
                    .filter(|(_, own)| **own == colour);
                partition(
                    &members.map(|(island, _)| *island).collect::<Vec<_>>(),
                    gaps,
                    rule,
                    tries_left,
                )
            };
            return Some((0..colours).map(part).collect::<Option<Vec<_>>>()?.concat());
        }
    }
    Some(vec![islands.to_vec()])
}

/// A backtracking search for a colouring in which the islands of each colour stand alone.
struct Colouring {
    /// The gaps, each listed under its last island, so that it is checked once all its islands have
    /// colours.
    gaps_ending_at: Vec<Vec<Gap>>,
    rule: TwoStateRule,
    /// The colours of the first islands, as far as the search has got.
    colours: Vec<usize>,
}

impl Colouring {
    /// Returns whether no colour alone causes a birth at any gap whose last island is `last`.
    fn holds_at(&self, last: usize) -> bool {
        self.gaps_ending_at[last].iter().all(|gap| {
            let gives_birth = |one: usize| {
                gives_birth(gap, self.rule, |other| {
                    self.colours[other] == self.colours[one]
                })
            };
            !gap.iter().any(|&(island, _)| gives_birth(island))
        })
    }

    /// Tries to colour the remaining islands so that all of `wanted` colours are used, and returns
    /// whether it could. Returns `None` if the tries run out.
    fn complete(&mut self, wanted: usize, tries_left: &mut u32) -> Option<bool> {
        *tries_left = tries_left.checked_sub(1)?;
        let used = self.colours.iter().max().map_or(0, |highest| highest + 1);
        if !self.holds_at(self.colours.len() - 1) {
            return Some(false);
        }
        if self.colours.len() == self.gaps_ending_at.len() {
            return Some(used == wanted);
        }
        for colour in 0..wanted.min(used + 1) {
            self.colours.push(colour);
            if self.complete(wanted, tries_left)? {
                return Some(true);
            }
            self.colours.pop();
        }
        Some(false)
    }
}
