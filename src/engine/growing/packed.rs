//! A board that holds only those rows and columns of the plane that are near some cell. The
//! `Growing` engine keeps its cells in one, and a `Region` says which rows and columns they are.
//!
//! Spaceships that fly apart leave wide bands of empty rows and columns between them. Leaving the
//! bands out keeps the board as small as the spaceships are:
//!
//! ```text
//!   the plane             the board
//!   A . . . . . .
//!   . . . . . . .           A .
//!   . . . . . . B           . B
//! ```

use crate::board::bits::set_bits;
use crate::board::{Board, Rect, Size};
use crate::{Pattern, Result};
use std::ops::Range;

/// An empty band is left out only if it is at least this wide.
const NARROWEST_BAND: i128 = 256;

/// The columns or the rows that a board holds. The spans are in order, and do not touch.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Axis(Vec<Range<i128>>);

/// A run of columns or rows that two boards share. It starts at `from` on the first board and at
/// `to` on the second.
#[derive(Clone, Copy)]
struct Overlap {
    from: i128,
    to: i128,
    length: i128,
}

impl Axis {
    /// Joins spans, in any order, across gaps that are too narrow to leave out. With no spans at
    /// all, the axis holds the one column or row at 0.
    fn joining(spans: impl IntoIterator<Item = Range<i128>>) -> Self {
        let mut spans: Vec<Range<i128>> = spans.into_iter().collect();
        spans.sort_unstable_by_key(|span| span.start);
        spans.dedup_by(|next, last| {
            let is_near = next.start < last.end + NARROWEST_BAND;
            if is_near {
                last.end = last.end.max(next.end);
            }
            is_near
        });
        if spans.is_empty() {
            spans.push(0..1);
        }
        Self(spans)
    }

    fn length(&self) -> i128 {
        self.0.iter().map(|span| span.end - span.start).sum()
    }

    /// Lists each span with the board's column or row at which it starts.
    fn placed(&self) -> impl Iterator<Item = (i128, &Range<i128>)> {
        self.0.iter().scan(0, |offset, span| {
            Some((
                std::mem::replace(offset, *offset + span.end - span.start),
                span,
            ))
        })
    }

    /// Lists the runs of columns or rows that this axis shares with `other`.
    fn overlaps(&self, other: &Self) -> Vec<Overlap> {
        let (mut overlaps, mut ours, mut theirs) = (
            Vec::new(),
            self.placed().peekable(),
            other.placed().peekable(),
        );
        while let (Some(&(from, one)), Some(&(to, another))) = (ours.peek(), theirs.peek()) {
            let (start, end) = (one.start.max(another.start), one.end.min(another.end));
            if start < end {
                overlaps.push(Overlap {
                    from: from + start - one.start,
                    to: to + start - another.start,
                    length: end - start,
                });
            }
            if one.end < another.end {
                ours.next()
            } else {
                theirs.next()
            };
        }
        overlaps
    }

    /// Returns how far every span could grow within `frame`. The result is negative if a span lies
    /// outside the frame.
    fn room_within(&self, frame: &Self) -> i128 {
        let room = |span: &Range<i128>| {
            let around = frame
                .0
                .get(frame.0.partition_point(|outer| outer.end < span.end));
            around.map_or(-1, |outer| {
                (span.start - outer.start).min(outer.end - span.end)
            })
        };
        self.0.iter().map(room).fold(i128::MAX, i128::min)
    }

    /// Maps the board's columns or rows, which must come in order, to those of the plane.
    fn of_positions(&self, positions: impl Iterator<Item = i128>) -> Self {
        let mut spans = self.placed().peekable();
        Self::joining(positions.filter_map(|position| {
            while spans
                .next_if(|(offset, span)| offset + span.end - span.start <= position)
                .is_some()
            {}
            spans
                .peek()
                .map(|(offset, span)| span.start + position - offset)
                .map(|at| at..at + 1)
        }))
    }
}

/// The columns and the rows of the plane that a board holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Region([Axis; 2]);

impl From<Rect> for Region {
    fn from(area: Rect) -> Self {
        Self([area.x..area.right(), area.y..area.bottom()].map(|span| Axis(vec![span])))
    }
}

impl Region {
    /// Returns a region around a pattern's cells, in time proportional to their number.
    pub fn of_pattern(pattern: &Pattern) -> Self {
        let [mut columns, mut rows] = [(); 2].map(|()| rustc_hash::FxHashSet::default());
        for plane in pattern.planes() {
            let Ok(()) = plane.for_each_word(&mut |x, y, _| {
                columns.insert(x..x + 16);
                rows.insert(y..y + 1);
                Ok::<(), std::convert::Infallible>(())
            });
        }
        Self([columns, rows].map(Axis::joining))
    }

    /// Returns the board's width and height, which may be more than any board can have.
    pub fn sides(&self) -> [i128; 2] {
        self.0.each_ref().map(Axis::length)
    }

    pub fn size(&self) -> Result<Size> {
        let [width, height] = self.sides();
        Size::checked(width, height)
    }

    pub fn bounds(&self) -> Rect {
        let [(x, right), (y, bottom)] = self
            .0
            .each_ref()
            .map(|axis| (axis.0[0].start, axis.0[axis.0.len() - 1].end));
        Rect {
            x,
            y,
            width: right - x,
            height: bottom - y,
        }
    }

    pub fn grown(&self, margin: i128) -> Self {
        Self(self.0.each_ref().map(|axis| {
            Axis::joining(
                axis.0
                    .iter()
                    .map(|span| span.start - margin..span.end + margin),
            )
        }))
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(
            [0, 1]
                .map(|axis| Axis::joining(self.0[axis].0.iter().chain(&other.0[axis].0).cloned())),
        )
    }

    /// Returns how far the region could grow within `frame`. That is negative if it does not fit.
    pub fn room_within(&self, frame: &Self) -> i128 {
        self.0[0]
            .room_within(&frame.0[0])
            .min(self.0[1].room_within(&frame.0[1]))
    }

    /// Lists the rectangles of the plane that make up the region.
    pub fn rects(&self) -> impl Iterator<Item = Rect> {
        let [columns, rows] = &self.0;
        let rect = |x: &Range<i128>, y: &Range<i128>| Rect {
            x: x.start,
            y: y.start,
            width: x.end - x.start,
            height: y.end - y.start,
        };
        rows.0
            .iter()
            .flat_map(move |y| columns.0.iter().map(move |x| rect(x, y)))
    }
}

/// The cells of a region. All cells outside the region are dead.
pub(super) struct PackedBoard {
    pub board: Board,
    pub region: Region,
}

impl PackedBoard {
    pub fn of_pattern(pattern: &Pattern, region: Region) -> Result<Self> {
        let mut packed = Self {
            board: Board::new(region.size()?)?,
            region: region.clone(),
        };
        for area in region.rects() {
            packed.paste(&Self {
                board: pattern.crop(area)?,
                region: area.into(),
            })?;
        }
        Ok(packed)
    }

    pub fn to_pattern(&self) -> Result<Pattern> {
        Pattern::from_boards(
            self.region
                .rects()
                .map(|area| Ok((self.read(area)?, area.x, area.y))),
        )
    }

    /// Calls `write` with each part of this board that also lies in `other`, and with that part's
    /// column and row on a board that holds `other`.
    pub fn for_each_part_in(
        &self,
        other: &Region,
        mut write: impl FnMut(&Board, i128, i128) -> Result<()>,
    ) -> Result<()> {
        let [columns, rows] = [0, 1].map(|axis| self.region.0[axis].overlaps(&other.0[axis]));
        for (x, y) in rows
            .iter()
            .flat_map(|y| columns.iter().map(move |x| (x, y)))
        {
            write(
                &self.board.crop(Rect {
                    x: x.from,
                    y: y.from,
                    width: x.length,
                    height: y.length,
                })?,
                x.to,
                y.to,
            )?;
        }
        Ok(())
    }

    pub fn paste(&mut self, source: &Self) -> Result<()> {
        source.for_each_part_in(&self.region, |part, x, y| self.board.paste(part, x, y))
    }

    /// Returns the same cells on a board of another region.
    pub fn repacked(&self, region: Region) -> Result<Self> {
        if [&self.region, &region]
            .iter()
            .all(|region| region.rects().nth(1).is_none())
        {
            let origin = self.region.bounds();
            return Ok(Self {
                board: self
                    .board
                    .crop(region.bounds().shifted(-origin.x, -origin.y))?,
                region,
            });
        }
        let mut packed = Self {
            board: Board::new(region.size()?)?,
            region,
        };
        packed.paste(self)?;
        Ok(packed)
    }

    pub fn read(&self, area: Rect) -> Result<Board> {
        self.repacked(area.into()).map(|packed| packed.board)
    }

    /// Returns the smallest region that holds all the live and dying cells. It depends only on
    /// those cells, not on the current region.
    pub fn occupied(&self) -> Region {
        let (mut columns, mut rows) = (vec![0u64; self.board.alive().stride()], Vec::new());
        for y in 0..self.board.size().height {
            let mut any = 0;
            for plane in self.board.planes() {
                for (column, word) in columns.iter_mut().zip(plane.row(y)) {
                    *column |= word;
                    any |= word;
                }
            }
            rows.extend((any != 0).then_some(i128::from(y)));
        }
        let columns = (0..)
            .zip(columns)
            .flat_map(|(index, word)| set_bits(word).map(move |bit| index * 64 + i128::from(bit)));
        Region([
            self.region.0[0].of_positions(columns),
            self.region.0[1].of_positions(rows.into_iter()),
        ])
    }

    /// Returns the same cells on a board of the smallest region.
    pub fn trimmed(&self) -> Result<Self> {
        self.repacked(self.occupied())
    }
}
