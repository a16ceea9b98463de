//! Computes one tile of Larger than Life for the parent module. It counts neighbourhoods with a
//! *summed-area table*, each of whose entries is the number of live cells above and left of a
//! place.
//!
//! The count of any rectangle then takes four entries, and a neighbourhood is a few rectangles, or
//! just one if it is a square. Only the table's rows within range of the current row are kept.
//! Entries may overflow and wrap, which does not affect the differences between them.

use crate::Edges;
use crate::board::bits::{BitGrid, word_at};
use crate::engine::cpu::simd::{SimdJob, Vector};
use crate::progress::Progress;
use crate::rule::{LargerThanLifeRule, Limits};
use std::num::Wrapping;
use std::ops::{Add, Range, Sub};

/// An entry of the table. It need only hold the count of one neighbourhood.
trait Entry: bytemuck::Pod + Add<Output = Self> + Sub<Output = Self> + Ord {
    fn of(count: u32) -> Self;
}

macro_rules! entries {
    ($($integer:ty),*) => {$(
        impl Entry for Wrapping<$integer> {
            #[inline(always)]
            fn of(count: u32) -> Self {
                Self(count as $integer)
            }
        }
    )*};
}

entries!(u8, u16, u32);

/// A rectangle of a neighbourhood, made of adjacent rows that are equally wide. Its ranges are
/// counted from the top left of the neighbourhood's bounding square.
struct Slab {
    rows: Range<usize>,
    columns: Range<usize>,
}

/// A rule with its neighbourhood split into rectangles, which all the tiles share.
pub(super) struct Counter {
    pub rule: LargerThanLifeRule,
    slabs: Vec<Slab>,
    wraps: bool,
    /// The number of cells in the neighbourhood.
    area: u32,
}

impl Counter {
    pub fn new(rule: LargerThanLifeRule, edges: Edges) -> Self {
        let (mut slabs, range): (Vec<Slab>, _) = (Vec::new(), rule.range as usize);
        for row in 0..=2 * range {
            let half_width = rule.half_width(row.abs_diff(range) as u32) as usize;
            let columns = range - half_width..range + half_width + 1;
            match slabs.last_mut() {
                Some(last) if last.columns == columns => last.rows.end += 1,
                _ => slabs.push(Slab {
                    rows: row..row + 1,
                    columns,
                }),
            }
        }
        Self {
            rule,
            slabs,
            wraps: edges == Edges::Wrap,
            area: rule.area(),
        }
    }

    /// Fills `cells` with the cells of `row` from column `left` on. On a narrow torus, this goes
    /// round more than once.
    #[inline(always)]
    fn unroll(&self, row: &[u64], width: i64, left: i64, cells: &mut [u64]) {
        for (x, word) in (left..).step_by(64).zip(cells) {
            *word = word_at(row, x);
            if self.wraps && !(0..=width - 64).contains(&x) {
                let mut start = x.rem_euclid(width);
                while start > -64 {
                    *word |= word_at(row, start);
                    start -= width;
                }
            }
        }
    }
}

/// Memory for the table, which is reused from tile to tile.
#[derive(Default)]
pub(super) struct Scratch(Vec<u32>);

/// The SIMD job that writes a tile's next live cells, as if the rule had no dying states.
pub(super) struct Tile<'a> {
    pub counter: &'a Counter,
    pub source: &'a BitGrid,
    pub rows: Range<usize>,
    /// The tile's columns, as word indices within a row.
    pub words: Range<usize>,
    /// The output, as whole rows of the board from the first of `rows` on.
    pub target: &'a mut [u64],
    pub scratch: &'a mut Scratch,
    /// The source of cancellation. A tile can take seconds at a wide range, so it is left
    /// unfinished once the work is cancelled.
    pub progress: &'a Progress,
}

impl SimdJob for Tile<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        // The entries must also hold the rule's limits, which can be one more than the area.
        match self.counter.area + 1 {
            ..0x100 => self.count::<Wrapping<u8>, V>(),
            0x100..0x1_0000 => self.count::<Wrapping<u16>, V>(),
            _ => self.count::<Wrapping<u32>, V>(),
        }
    }
}

impl Tile<'_> {
    /// Computes the tile from the top down, with a table whose entries are of type `E`.
    #[inline(always)]
    fn count<E: Entry, V: Vector>(self) {
        let Self {
            counter,
            source,
            rows,
            words,
            target,
            scratch,
            progress,
        } = self;
        let (range, width, height) = (
            counter.rule.range as usize,
            i64::from(source.size().width),
            i64::from(source.size().height),
        );
        // A row of the table is a word's worth of zeros, and then the running counts of the tile
        // and its margins.
        let (pitch, kept_rows) = (
            64 * (1 + words.len() + (2 * range).div_ceil(64)),
            2 * range + 2,
        );
        scratch.0.clear();
        scratch
            .0
            .resize(kept_rows * pitch * size_of::<E>() / size_of::<u32>(), 0);
        let table: &mut [E] = bytemuck::cast_slice_mut(&mut scratch.0);
        let (start_of, mut corners) = (|row: usize| row % kept_rows * pitch, Vec::new());
        let mut unrolled = vec![0; pitch / 64 - 1];
        let (birth, survival) = (counter.rule.birth, counter.rule.survival_with_middle());

        for row in (0..rows.len() + 2 * range).take_while(|_| !progress.is_cancelled()) {
            let y = (rows.start + row) as i64 - range as i64;
            let cells = if counter.wraps || (0..height).contains(&y) {
                source.row(y.rem_euclid(height) as u32)
            } else {
                &[]
            };
            let [above, new] = table
                .get_disjoint_mut(
                    [row, row + 1].map(|row| start_of(row) + 64..start_of(row) + pitch),
                )
                .expect("they are two rows");
            let left = (64 * words.start) as i64 - range as i64;
            counter.unroll(cells, width, left, &mut unrolled);
            add_row::<E, V>(above, new, &unrolled);

            let Some(top) = row.checked_sub(2 * range) else {
                continue;
            };
            corners.clear();
            corners.extend(counter.slabs.iter().map(|Slab { rows, columns }| {
                let [upper, lower] = [rows.start, rows.end].map(|row| start_of(top + row) + 63);
                [
                    lower + columns.end,
                    lower + columns.start,
                    upper + columns.end,
                    upper + columns.start,
                ]
            }));
            let (alive, target) = (
                source.row((rows.start + top) as u32),
                &mut target[top * source.stride()..][..source.stride()],
            );
            for word in words.clone() {
                let (table, mut counts) = (&table[64 * (word - words.start)..], [E::of(0); 64]);
                for &[a, b, c, d] in &corners {
                    let (a, b, c, d) = (
                        &table[a..][..64],
                        &table[b..][..64],
                        &table[c..][..64],
                        &table[d..][..64],
                    );
                    for x in 0..64 {
                        counts[x] = counts[x] + a[x] - b[x] - c[x] + d[x];
                    }
                }
                target[word] = !alive[word] & within::<E, V>(&counts, birth)
                    | alive[word] & within::<E, V>(&counts, survival);
            }
            if words.end == source.stride() {
                target[words.end - 1] &= source.last_word_mask();
            }
        }
    }
}

/// Writes the table's next row to `new`, as the row `above` plus the prefix sums of `cells`.
#[inline(always)]
fn add_row<E: Entry, V: Vector>(above: &[E], new: &mut [E], cells: &[u64]) {
    let mut before = 0;
    for ((new, above), &cells) in new
        .as_chunks_mut::<64>()
        .0
        .iter_mut()
        .zip(above.as_chunks::<64>().0)
        .zip(cells)
    {
        let running = V::running_counts(cells);
        for x in 0..64 {
            new[x] = above[x] + E::of(before) + E::of(running[x].into());
        }
        before += cells.count_ones();
    }
}

/// Returns a word with a bit set for each of 64 counts that lies within the inclusive limits.
#[inline(always)]
fn within<E: Entry, V: Vector>(counts: &[E; 64], [least, most]: Limits) -> u64 {
    let mut flags = [0u8; 64];
    for (flag, &count) in flags.iter_mut().zip(counts) {
        *flag = if count - E::of(least) <= E::of(most - least) {
            u8::MAX
        } else {
            0
        };
    }
    V::top_bits(flags)
}
