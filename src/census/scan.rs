//! Finds the clusters of a tile, and tells the settled ones from the active ones. This is the first
//! step of the census. It works in the tile's *window*, which is the tile with a margin around it.
//!
//! A *cluster* is a set of cells of this generation and the next that are linked by gaps of at most
//! one cell. Different clusters have no neighbour in common, so for two generations each does what
//! it would do alone. A cluster is *settled* if it repeats in two generations, and *active*
//! otherwise. An *island* is a part of a cluster whose cells touch.

use super::cycle::Cycle;
use super::field::Surroundings;
use super::shape::{Area, Shape};
use super::stepper::Stepper;
use super::window::{self, AREA, Component, MARGIN, SIDE, Window, widened};

/// The longest side of a small cluster. Such a cluster is seen whole, with all that could join it,
/// from any tile that it touches.
const MAX_CLUSTER_SIDE: i64 = MARGIN as i64 - 4;
/// The longest side of an island that is seen whole together with neighbours of the same size.
const MAX_ISLAND_SIDE: i64 = MAX_CLUSTER_SIDE / 2 - 1;

/// A cluster that a scan has found. A small one is reported only by the tile of its first live
/// cell.
pub(super) enum Cluster {
    Settled(Shape),
    Active(Shape),
    /// The cluster is too large for the window, and this is one of its live cells in the tile.
    Large([i64; 2]),
}

/// The first three generations of a tile's window.
pub(super) struct Scan<'a> {
    around: Surroundings<'a>,
    stepper: &'a Stepper,
    generations: [Window; 3],
}

impl<'a> Scan<'a> {
    /// Returns `None` if the tile is empty.
    pub fn new(around: Surroundings<'a>, stepper: &'a Stepper) -> Option<Self> {
        let now = window::read(around);
        let (rows, columns) = window::rows_and_columns(around.tile());
        now[rows].iter().any(|row| row & columns != 0).then(|| {
            let next = window::step(&now, 1..SIDE - 1, stepper);
            Self {
                around,
                stepper,
                generations: [now, next, window::step(&next, 1..SIDE - 1, stepper)],
            }
        })
    }

    /// Visits the small clusters that start in the tile, and the large ones that have a live cell
    /// in it.
    pub fn for_each_cluster(&self, mut visit: impl FnMut(Cluster)) {
        self.for_each_component(self.around.tile(), 2, |cluster, seed| {
            if cluster.area().longer_side() > MAX_CLUSTER_SIDE {
                return visit(Cluster::Large(seed));
            }
            let cells = cluster.shape_in(&self.generations[0]);
            if self.starts_in_tile(&cells) {
                visit(if self.is_settled(cluster) {
                    Cluster::Settled(cells)
                } else {
                    Cluster::Active(cells)
                });
            }
        });
    }

    /// Finds the still lifes and period-2 oscillators inside large clusters, such as a field of
    /// blocks that has no end on a torus.
    ///
    /// An island counts if it needs no support, and none of its neighbours needs any either.
    pub fn free_islands(&self) -> Vec<Shape> {
        let mut large = [0; SIDE];
        self.for_each_component(self.around.tile(), 2, |cluster, _| {
            if cluster.area().longer_side() > MAX_CLUSTER_SIDE {
                cluster.add_to(&mut large);
            }
        });
        let (mut islands, mut dependent) = (Vec::new(), [0; SIDE]);
        self.for_each_component(
            self.around.tile().grown(MAX_ISLAND_SIDE + 2),
            1,
            |island, _| {
                let is_in_large_cluster =
                    island.rows.clone().any(|y| island.cells[y] & large[y] != 0);
                match is_in_large_cluster
                    .then(|| self.self_supporting(island))
                    .flatten()
                {
                    Some(cycle) if self.starts_in_tile(&cycle.phases[0]) => islands.push(cycle),
                    Some(_) => {}
                    None => island.add_to(&mut dependent),
                }
            },
        );
        let dependent = Shape::new(AREA, |x, y| {
            (dependent[(y - AREA.y) as usize] >> (x - AREA.x)) as u64
        });
        islands.retain(|cycle| {
            cycle
                .envelope()
                .find_near(2, |x, y| dependent.word(x, y))
                .is_empty()
        });
        islands
            .into_iter()
            .filter_map(|cycle| cycle.phases.into_iter().next())
            .collect()
    }

    /// Visits each connected set of this generation's and the next one's cells that has a live
    /// cell in `area`, together with one such cell.
    fn for_each_component(
        &self,
        area: Area,
        reach: usize,
        mut visit: impl FnMut(&Component, [i64; 2]),
    ) {
        let [now, next, _] = &self.generations;
        let (rows, columns) = window::rows_and_columns(area);
        let (mut remaining, mut component) =
            (std::array::from_fn(|y| now[y] | next[y]), Component::EMPTY);
        for y in rows {
            while let seeds @ 1.. = remaining[y] & now[y] & columns {
                component.take_from(&mut remaining, y, seeds, reach);
                visit(
                    &component,
                    [
                        AREA.x + i64::from(seeds.trailing_zeros()),
                        AREA.y + y as i64,
                    ],
                );
            }
        }
    }

    /// Returns whether the first of `cells` in reading order lies in this tile.
    fn starts_in_tile(&self, cells: &Shape) -> bool {
        let tile = self.around.tile();
        cells
            .cells()
            .next()
            .is_some_and(|[x, y]| (0..tile.width).contains(&x) && (0..tile.height).contains(&y))
    }

    /// Returns whether a small component repeats in two generations without crossing a dead edge.
    fn is_settled(&self, component: &Component) -> bool {
        let ([now, _, later], Component { cells, rows }) = (&self.generations, component);
        let is_unchanged = |y: usize| {
            widened(cells[y - 1] | cells[y] | cells[y + 1], 1) & (now[y] ^ later[y]) == 0
        };
        (rows.start - 1..=rows.end).all(is_unchanged)
            && self.around.clip(component.area()) == component.area()
    }

    /// Returns the island's cycle if it is settled, and does the same alone as on the board.
    fn self_supporting(&self, island: &Component) -> Option<Cycle> {
        if island.area().longer_side() > MAX_ISLAND_SIDE || !self.is_settled(island) {
            return None;
        }
        let cycle = Cycle::of(&island.shape_in(&self.generations[0]), 2, self.stepper)?;
        (cycle.phase(1) == island.shape_in(&self.generations[1])).then_some(cycle)
    }
}
