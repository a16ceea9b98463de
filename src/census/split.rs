//! Splits a pseudo-object, such as a bi-block, into the objects that do the same apart as together.
//!
//! Live cells that touch, in one generation or from one to the next, belong together: they form an *island*.
//! Islands can then affect each other only at a dead cell between them, which some of them alone would bring to
//! life. So a set of islands stands alone if its cells alone bring about no birth at any such *gap*.

use super::cycle::Cycle;
use super::shape::Shape;
use crate::disjoint_sets::DisjointSets;
use crate::rule::{Square, TwoStateRule};
use rustc_hash::FxHashMap;

/// Four colours do for any still life, as for any map.
const MOST_COLOURS: usize = 4;
/// Islands that are coloured in one search before it is given up.
const PATIENCE: u32 = 1 << 18;

/// The live neighbours of a cell that stays dead: each one's island, and its bit of the cell's [`Square`].
type Gap = Vec<(usize, u16)>;

/// The first phase of each object. `None` if there are too many ways to try.
pub(super) fn split(cycle: &Cycle, rule: TwoStateRule) -> Option<Vec<Shape>> {
    let (mut islands, mut gaps) = find_islands(cycle);
    join_dependants(&mut islands, &mut gaps, rule);
    let mut cells: FxHashMap<usize, Vec<[i64; 2]>> = FxHashMap::default();
    for (number, cell) in cycle.phases[0].cells().enumerate() {
        cells.entry(islands.root(number)).or_default().push(cell);
    }
    let mut all: Vec<usize> = cells.keys().copied().collect();
    all.sort_unstable();
    let shape_of = |part: &Vec<usize>| {
        Shape::from_cells(&part.iter().flat_map(|island| &cells[island]).copied().collect::<Vec<_>>())
    };
    Some(partition(&all, &gaps, rule)?.iter().map(shape_of).collect())
}

/// Cells are numbered in reading order, phase after phase.
fn find_islands(cycle: &Cycle) -> (DisjointSets, Vec<Gap>) {
    let period = cycle.phases.len();
    let phases: Vec<Vec<[i64; 2]>> = (0..=period).map(|generation| cycle.phase(generation).cells().collect()).collect();
    let mut islands = DisjointSets::new(phases[..period].iter().map(Vec::len).sum());
    let (mut first, mut gaps) = (0, Vec::new());
    for generation in 0..period {
        // For each cell, the live cells in its 3 x 3 square.
        let mut squares: FxHashMap<[i64; 2], Gap> = FxHashMap::default();
        for (number, [x, y]) in (first..).zip(&phases[generation]) {
            for neighbour in 0..9 {
                let [east, south] = [neighbour % 3 - 1, neighbour / 3 - 1];
                squares.entry([x - east, y - south]).or_default().push((number, Square::bit([east, south])));
            }
        }
        let next_first = if generation + 1 == period { 0 } else { first + phases[generation].len() };
        let alive = (first..).zip(&phases[generation]).chain((next_first..).zip(&phases[generation + 1]));
        for (number, cell) in alive {
            for (member, _) in squares.get(cell).into_iter().flatten() {
                islands.join(number, *member);
            }
        }
        // The squares of live cells are among these, but each lies within one island.
        gaps.extend(squares.into_values().filter(|gap| gap.len() > 1));
        first = next_first;
    }
    (islands, gaps)
}

fn gives_birth(gap: &Gap, rule: TwoStateRule, is_included: impl Fn(usize) -> bool) -> bool {
    rule.next(Square(gap.iter().filter(|&&(island, _)| is_included(island)).map(|(_, bit)| bit).sum()))
}

/// Joins each island that needs just one other to stop a birth. Afterwards the gaps hold roots, of several islands.
fn join_dependants(islands: &mut DisjointSets, gaps: &mut Vec<Gap>, rule: TwoStateRule) {
    loop {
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
            if is_between_two && ends.iter().any(|&end| gives_birth(gap, rule, |island| island == end)) {
                islands.join(ends[0], ends[1]);
                has_joined = true;
            }
        }
        if !has_joined {
            return;
        }
    }
}

/// `islands` is sorted, and stands alone.
fn partition(islands: &[usize], gaps: &[Gap], rule: TwoStateRule) -> Option<Vec<Vec<usize>>> {
    // From here on an island is its index, and a gap is listed under its last island.
    let mut gaps_ending_at = vec![Vec::new(); islands.len()];
    for gap in gaps {
        let own: Gap =
            gap.iter().filter_map(|(island, bit)| Some((islands.binary_search(island).ok()?, *bit))).collect();
        if let Some(&(last, _)) = own.last() {
            gaps_ending_at[last].push(own);
        }
    }
    let mut search = Colouring { gaps_ending_at, rule, colours: (0..islands.len()).collect(), tries_left: PATIENCE };
    if (0..islands.len()).all(|island| search.holds_at(island)) {
        return Some(islands.iter().map(|&island| vec![island]).collect());
    }
    for colours in 2..=MOST_COLOURS.min(islands.len()) {
        search.colours = vec![0];
        if search.complete(colours)? {
            let part = |colour: usize| {
                let members = islands.iter().zip(&search.colours).filter(|(_, own)| **own == colour);
                partition(&members.map(|(island, _)| *island).collect::<Vec<_>>(), gaps, rule)
            };
            return Some((0..colours).map(part).collect::<Option<Vec<_>>>()?.concat());
        }
    }
    Some(vec![islands.to_vec()])
}

/// A search for sets of islands that each stand alone.
struct Colouring {
    gaps_ending_at: Vec<Vec<Gap>>,
    rule: TwoStateRule,
    /// Of the first islands.
    colours: Vec<usize>,
    tries_left: u32,
}

impl Colouring {
    fn holds_at(&self, last: usize) -> bool {
        self.gaps_ending_at[last].iter().all(|gap| {
            let gives_birth =
                |one: usize| gives_birth(gap, self.rule, |other| self.colours[other] == self.colours[one]);
            !gap.iter().any(|&(island, _)| gives_birth(island))
        })
    }

    /// Whether the other islands can be coloured so that all of `wanted` colours are used. `None` on giving up.
    fn complete(&mut self, wanted: usize) -> Option<bool> {
        self.tries_left = self.tries_left.checked_sub(1)?;
        let used = self.colours.iter().max().map_or(0, |highest| highest + 1);
        if !self.holds_at(self.colours.len() - 1) {
            return Some(false);
        }
        if self.colours.len() == self.gaps_ending_at.len() {
            return Some(used == wanted);
        }
        for colour in 0..wanted.min(used + 1) {
            self.colours.push(colour);
            if self.complete(wanted)? {
                return Some(true);
            }
            self.colours.pop();
        }
        Some(false)
    }
}
