//! Takes the census of barrier death, which counts by size the regions of live cells that death
//! never reaches. It solves the board, and then labels the connected components of the survivors.

use super::tally::Tally;
use super::{Find, Kind};
use crate::board::Rect;
use crate::board::bits::set_bits;
use crate::disjoint_sets::DisjointSets;
use crate::progress::Progress;
use crate::{EngineKind, Result, Simulation, World};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The population and the bounding box of a region, or of the part that has been seen so far.
#[derive(Clone, Copy)]
struct Region {
    cells: u64,
    area: Rect,
}

/// A run of live cells in the columns `left..right` of one row, with the index of its region.
struct Run {
    left: u32,
    right: u32,
    region: usize,
}

/// Returns the runs of a row. Each starts as a region of its own, numbered from `first`.
fn runs_of(row: &[u64], first: usize) -> Vec<Run> {
    let (mut borders, mut carry) = (Vec::new(), 0);
    for (x, word) in (0..).step_by(64).zip(row.iter().chain([&0])) {
        borders.extend(set_bits(word ^ (word << 1 | carry)).map(|bit| x + bit));
        carry = word >> 63;
    }
    (first..)
        .zip(borders.as_chunks().0)
        .map(|(region, &[left, right])| Run {
            left,
            right,
            region,
        })
        .collect()
}

/// Solves the board and counts its regions. It goes down the board a row at a time, and keeps only
/// the regions that reach that row; the others are complete and go into the tally.
pub(super) fn count(world: &World, progress: &Progress) -> Result<Tally> {
    let mut simulation = Simulation::start(world.try_clone()?, &EngineKind::Cpu.into(), progress)?;
    simulation.solve_with_progress(progress)?;
    let solved = simulation.into_world()?;
    let alive = solved
        .cells
        .board()
        .expect("barrier death is finite")
        .alive();
    let height = alive.size().height;
    progress.begin(height.into());

    let (mut tally, mut kinds) = (Tally::default(), FxHashMap::default());
    let (mut regions, mut above): (Vec<Region>, Vec<Run>) = (Vec::new(), Vec::new());
    for y in 0..=height {
        let mut runs = runs_of(if y < height { alive.row(y) } else { &[] }, regions.len());
        regions.extend(runs.iter().map(|run| {
            let area = Rect {
                x: run.left.into(),
                y: y.into(),
                width: (run.right - run.left).into(),
                height: 1,
            };
            Region {
                cells: area.width as u64,
                area,
            }
        }));
        let mut sets = join_touching(&above, &runs, regions.len());
        for part in 0..regions.len() {
            let (root, Region { cells, area }) = (sets.root(part), regions[part]);
            if root != part {
                regions[root] = Region {
                    cells: regions[root].cells + cells,
                    area: regions[root].area.union(area),
                };
            }
        }

        let (mut open, mut new_numbers) = (Vec::new(), vec![None; regions.len()]);
        for run in &mut runs {
            let root = sets.root(run.region);
            run.region = *new_numbers[root].get_or_insert_with(|| {
                open.push(regions[root]);
                open.len() - 1
            });
        }
        for ended in (0..regions.len())
            .filter(|&part| sets.root(part) == part && new_numbers[part].is_none())
        {
            let Region { cells, area } = regions[ended];
            let kind = kinds
                .entry(cells)
                .or_insert_with(|| Arc::new(Kind::region(cells)));
            tally.add(
                kind,
                Find {
                    area,
                    heading: [0, 0],
                },
                cells,
            );
        }
        regions = open;
        above = runs;
        progress.add(1);
        progress.check()?;
    }
    Ok(tally)
}

/// Joins the regions of the runs that touch across two adjacent rows. Corners count as touching.
fn join_touching(above: &[Run], below: &[Run], regions: usize) -> DisjointSets {
    let (mut sets, mut first) = (DisjointSets::new(regions), 0);
    for run in below {
        first += above[first..]
            .iter()
            .take_while(|upper| upper.right < run.left)
            .count();
        for upper in above[first..]
            .iter()
            .take_while(|upper| upper.left <= run.right)
        {
            sets.join(upper.region, run.region);
        }
    }
    sets
}
