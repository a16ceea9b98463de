//! Defines `Shape`, a small set of cells that can be run alone, and `Area`, its bounding box. The
//! census copies clusters and objects out of the board as shapes, to step and compare them.

use super::stepper::Stepper;
use crate::board::bits::{low_bits, set_bits, word_at};
use crate::rule::Symmetry;
use std::hash::BuildHasher;

/// A rectangle of cells, which may be empty. Its coordinates usually count from a nearby tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Area {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

impl Area {
    pub fn grown(self, margin: i64) -> Self {
        let [width, height] = [self.width, self.height].map(|side| (side + 2 * margin).max(0));
        Self {
            x: self.x - margin,
            y: self.y - margin,
            width,
            height,
        }
    }

    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let right = (self.x + self.width).max(other.x + other.width);
        let bottom = (self.y + self.height).max(other.y + other.height);
        Self {
            x,
            y,
            width: right - x,
            height: bottom - y,
        }
    }

    pub fn longer_side(self) -> i64 {
        self.width.max(self.height)
    }

    fn stride(self) -> usize {
        (self.width as usize).div_ceil(64)
    }

    /// Returns the number of words that a bitmap of the area takes, which is also a measure of the
    /// work of stepping it.
    pub fn words(self) -> usize {
        self.stride() * self.height as usize
    }
}

/// A set of live cells, as a bitmap. Its area is always its exact bounding box, so equal sets are
/// equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    area: Area,
    words: Vec<u64>,
}

impl Shape {
    /// Builds a shape from the cells in `area`. `word(x, y)` must give the 64 cells of row `y` from
    /// column `x` on. It is called for one column of words after another, each from the top down.
    pub fn new(area: Area, mut word: impl FnMut(i64, i64) -> u64) -> Self {
        let (stride, mut words) = (area.stride(), vec![0; area.words()]);
        let (mut columns, mut rows) = ([i64::MAX, 0], [i64::MAX, 0]);
        for x in (0..area.width).step_by(64) {
            for y in 0..area.height {
                let cells = word(area.x + x, area.y + y) & low_bits(area.width - x);
                words[y as usize * stride + x as usize / 64] = cells;
                if cells != 0 {
                    let (first, end) = (
                        i64::from(cells.trailing_zeros()),
                        i64::from(64 - cells.leading_zeros()),
                    );
                    columns = [columns[0].min(x + first), columns[1].max(x + end)];
                    rows = [rows[0].min(y), rows[1].max(y + 1)];
                }
            }
        }
        if rows[1] == 0 {
            return Self::default();
        }
        let ([left, right], [top, bottom]) = (columns, rows);
        let tight = Area {
            x: area.x + left,
            y: area.y + top,
            width: right - left,
            height: bottom - top,
        };
        if tight != area {
            let rows = words
                .chunks(stride)
                .take(bottom as usize)
                .skip(top as usize);
            words = rows
                .flat_map(|row| (left..right).step_by(64).map(|x| word_at(row, x)))
                .collect();
        }
        Self { area: tight, words }
    }

    pub fn from_cells(cells: &[[i64; 2]]) -> Self {
        let boxes = cells.iter().map(|&[x, y]| Area {
            x,
            y,
            width: 1,
            height: 1,
        });
        let area = boxes.reduce(Area::union).unwrap_or_default();
        let mut words = vec![0; area.words()];
        for [x, y] in cells
            .iter()
            .map(|[x, y]| [(x - area.x) as usize, (y - area.y) as usize])
        {
            words[y * area.stride() + x / 64] |= 1 << (x % 64);
        }
        Self { area, words }
    }

    pub fn area(&self) -> Area {
        self.area
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn population(&self) -> u64 {
        self.words
            .iter()
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }

    /// Lists the live cells in reading order.
    pub fn cells(&self) -> impl Iterator<Item = [i64; 2]> {
        let (Area { x, y, .. }, stride) = (self.area, self.area.stride() as i64);
        (0..).zip(&self.words).flat_map(move |(index, &word)| {
            set_bits(word).map(move |bit| {
                [
                    x + 64 * (index % stride) + i64::from(bit),
                    y + index / stride,
                ]
            })
        })
    }

    /// Returns the 64 cells of row `y` from column `x` on.
    #[inline]
    pub fn word(&self, x: i64, y: i64) -> u64 {
        if !(0..self.area.height).contains(&(y - self.area.y)) {
            return 0;
        }
        let stride = self.area.stride();
        word_at(
            &self.words[(y - self.area.y) as usize * stride..][..stride],
            x - self.area.x,
        )
    }

    /// Moves the shape so that the top left of its bounding box is at `x`, `y`.
    pub fn at(mut self, x: i64, y: i64) -> Self {
        self.area = Area { x, y, ..self.area };
        self
    }

    /// Returns the shape's image under `symmetry`, with its top left at 0, 0.
    pub fn turned(&self, symmetry: Symmetry) -> Self {
        let cells: Vec<[i64; 2]> = self.cells().map(|cell| symmetry.apply(cell)).collect();
        Self::from_cells(&cells).at(0, 0)
    }

    /// Returns a hash of the cells that does not depend on where they lie.
    pub fn fingerprint(&self) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(&self.words)
    }

    /// Returns this shape's offset from `other`, if it is a translated copy of `other`.
    pub fn offset_from(&self, other: &Self) -> Option<[i64; 2]> {
        let is_alike = self.area.width == other.area.width && self.words == other.words;
        is_alike.then_some([self.area.x - other.area.x, self.area.y - other.area.y])
    }

    pub fn union(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self }.clone();
        }
        Self::new(self.area.union(other.area), |x, y| {
            self.word(x, y) | other.word(x, y)
        })
    }

    pub fn without(&self, other: &Self) -> Self {
        Self::new(self.area, |x, y| self.word(x, y) & !other.word(x, y))
    }

    /// Returns those live cells of another bitmap, which `word` reads, that lie within `reach` of
    /// any cell of this shape.
    pub fn find_near(&self, reach: i64, word: impl Fn(i64, i64) -> u64) -> Self {
        let area = self.area.grown(reach);
        let wide = Self::new(area, |x, y| {
            (-reach..=reach).fold(0, |near, by| near | self.word(x + by, y))
        });
        Self::new(area, |x, y| {
            word(x, y) & (-reach..=reach).fold(0, |near, by| near | wide.word(x, y + by))
        })
    }

    /// Returns the part of the next generation that lies in `area`.
    pub fn step_within(&self, area: Area, stepper: &Stepper) -> Self {
        let mut column = vec![0; area.height as usize];
        Self::new(area, |x, y| {
            if y == area.y {
                stepper.step(
                    |row| [x - 1, x, x + 1].map(|x| self.word(x, y - 1 + row as i64)),
                    &mut column,
                );
            }
            column[(y - area.y) as usize]
        })
    }

    /// Returns the next generation of the shape, alone on an empty plane.
    pub fn step(&self, stepper: &Stepper) -> Self {
        self.step_within(self.area.grown(1), stepper)
    }
}
