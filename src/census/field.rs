//! Presents a finite board or the plane to the census in one form, as *tiles* of 64 x 64 cells.
//!
//! A `Field` lists the tiles. `Surroundings` reads the cells in and around one tile, in small
//! coordinates that count from the tile's top left, and takes care of wrapped and dead edges.

use super::shape::{Area, Shape};
use crate::board::Rect;
use crate::board::bits::{BitGrid, low_bits, word_at};
use crate::error::refuse;
use crate::plane::Tiles;
use crate::progress::Progress;
use crate::{Cells, Edges, Result, World};

/// The side of a tile, in cells.
pub(super) const TILE: i64 = 64;
/// The most live cells that a census of the plane accepts. A quadtree can stand for far more than
/// could ever be visited.
const MAX_PLANE_POPULATION: u128 = 1 << 32;

/// The top left cell of a tile.
pub(super) type Corner = [i128; 2];

/// The live cells of which a census is taken. On the plane, `corners` lists the occupied tiles.
pub(super) enum Field<'a> {
    Board {
        grid: &'a BitGrid,
        wraps: bool,
    },
    Plane {
        cells: Tiles,
        corners: Vec<[i128; 2]>,
    },
}

/// A view of a field in coordinates that count from one tile's top left. In these coordinates a
/// torus repeats without end.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    field: &'a Field<'a>,
    corner: [i128; 2],
}

impl<'a> Field<'a> {
    pub fn new(world: &'a World, progress: &Progress) -> Result<Self> {
        let pattern = match &world.cells {
            Cells::Finite(board) => {
                return Ok(Self::Board {
                    grid: board.alive(),
                    wraps: world.edges == Edges::Wrap,
                });
            }
            Cells::Unbounded(pattern) => pattern,
        };
        let population = pattern.population()?;
        if population > MAX_PLANE_POPULATION {
            refuse!(
                "a pattern of {population} live cells is too large for a census, which takes up to 2^32"
            );
        }
        let mut cells = Tiles::default();
        pattern.for_each_word(&mut |x, y, word| {
            progress.check().and_then(|()| cells.or_word(x, y, word))
        })?;
        Ok(Self::Plane {
            corners: cells.corners(),
            cells,
        })
    }

    /// Returns the number of tiles. Every live cell is in one of them.
    pub fn tiles(&self) -> usize {
        match self {
            Self::Board { grid, .. } => {
                grid.stride() * grid.size().height.div_ceil(TILE as u32) as usize
            }
            Self::Plane { corners, .. } => corners.len(),
        }
    }

    pub fn tile(&'a self, index: usize) -> Surroundings<'a> {
        self.around(match self {
            Self::Board { grid, .. } => {
                [index % grid.stride(), index / grid.stride()].map(|at| at as i128 * 64)
            }
            Self::Plane { corners, .. } => corners[index],
        })
    }

    pub fn around(&'a self, corner: [i128; 2]) -> Surroundings<'a> {
        Surroundings {
            field: self,
            corner,
        }
    }
}

impl Surroundings<'_> {
    /// Returns the area of the tile itself. Tiles at a board's right and bottom edges are cut
    /// short.
    pub fn tile(self) -> Area {
        let [width, height] = match self.field {
            Field::Board { grid, .. } => {
                let sides = [grid.size().width, grid.size().height];
                [0, 1].map(|axis| TILE.min(i64::from(sides[axis]) - self.corner[axis] as i64))
            }
            Field::Plane { .. } => [TILE; 2],
        };
        Area {
            x: 0,
            y: 0,
            width,
            height,
        }
    }

    /// Returns the 64 cells of row `y` from column `x` on.
    #[inline]
    pub fn word(self, x: i64, y: i64) -> u64 {
        let (grid, wraps) = match self.field {
            Field::Board { grid, wraps } => (grid, *wraps),
            Field::Plane { cells, .. } => {
                return cells.word_at(
                    self.corner[0] + i128::from(x),
                    self.corner[1] + i128::from(y),
                );
            }
        };
        let (width, height) = (i64::from(grid.size().width), i64::from(grid.size().height));
        let (x, y) = (self.corner[0] as i64 + x, self.corner[1] as i64 + y);
        let has_row = (0..height).contains(&y);
        if !wraps || has_row && (0..=width - 64).contains(&x) {
            return if has_row {
                word_at(grid.row(y as u32), x)
            } else {
                0
            };
        }
        let (row, x) = (grid.row(y.rem_euclid(height) as u32), x.rem_euclid(width));
        (0..x + 64)
            .step_by(width as usize)
            .fold(0, |word, lap| word | word_at(row, x - lap))
    }

    /// Returns the cells of the tile itself, with one word for each row.
    pub fn tile_cells(self) -> [u64; TILE as usize] {
        let Area { width, height, .. } = self.tile();
        std::array::from_fn(|y| {
            if (y as i64) < height {
                self.word(0, y as i64) & low_bits(width)
            } else {
                0
            }
        })
    }

    /// Returns the tiles that overlap `area`, each with its corner on the field and its place in
    /// these coordinates. A tile of a small torus is listed once for each time that it repeats in
    /// `area`.
    pub fn tiles_in(self, area: Area) -> Vec<(Corner, Area)> {
        let (area, mut tiles) = (self.clip(area), Vec::with_capacity(9));
        let (mut x, mut y) = (area.x, area.y);
        while y < area.y + area.height {
            let cell = self.cell([x, y]);
            let corner = cell.map(|at| at & -i128::from(TILE));
            let [left, top] = [
                x - (cell[0] - corner[0]) as i64,
                y - (cell[1] - corner[1]) as i64,
            ];
            let tile = Area {
                x: left,
                y: top,
                ..self.field.around(corner).tile()
            };
            tiles.push((corner, tile));
            x = left + tile.width;
            if x >= area.x + area.width {
                (x, y) = (area.x, top + tile.height);
            }
        }
        tiles
    }

    pub fn read(self, area: Area) -> Shape {
        Shape::new(area, |x, y| self.word(x, y))
    }

    /// Returns the part of `area` in which cells can live, which excludes all beyond a dead edge.
    pub fn clip(self, area: Area) -> Area {
        let Field::Board { grid, wraps: false } = self.field else {
            return area;
        };
        let [left, top] = self.corner.map(|at| -at as i64);
        let (x, y) = (area.x.max(left), area.y.max(top));
        let right = (area.x + area.width).min(left + i64::from(grid.size().width));
        let bottom = (area.y + area.height).min(top + i64::from(grid.size().height));
        Area {
            x,
            y,
            width: (right - x).max(0),
            height: (bottom - y).max(0),
        }
    }

    /// Converts a cell to the field's own coordinates, wrapping it round a torus.
    pub fn cell(self, [x, y]: [i64; 2]) -> [i128; 2] {
        let [x, y] = [
            self.corner[0] + i128::from(x),
            self.corner[1] + i128::from(y),
        ];
        match self.field {
            Field::Board { grid, wraps: true }
                if !grid.size().rect().contains(Rect::cell(x, y)) =>
            {
                [
                    x.rem_euclid(grid.size().width.into()),
                    y.rem_euclid(grid.size().height.into()),
                ]
            }
            _ => [x, y],
        }
    }

    /// Converts an area to the field's own coordinates. On a torus the result's top left is on the
    /// board, and the rest may reach over the seam.
    pub fn rect(self, area: Area) -> Rect {
        let [x, y] = self.cell([area.x, area.y]);
        Rect {
            x,
            y,
            width: area.width.into(),
            height: area.height.into(),
        }
    }
}
