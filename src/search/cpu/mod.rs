//! Runs one soup after another on the fast path of the `cpu` search. The parent module says how the
//! fast path works, and why it is exact.

mod place;

use super::cluster::{self, CLUSTER_REACH, Cells, FLOTILLA_REACH, SIDE};
use super::dictionary::{Dictionary, Piece, Reader};
use super::{EPOCH_GENERATIONS, MAX_FAST_GENERATIONS};
use crate::board::Rect;
use crate::board::bits::set_bits;
use crate::census::{Course, Kind};
use crate::engine::cpu::simd::InstructionSet;
use crate::plane::{Pattern, Tiles};
use crate::rule::TwoStateRule;
use crate::{Board, Result};
use place::{CENTRE, Grid, Place, PlacedRow, fence_around};
use std::sync::Arc;

/// The room, in cells, that the fence leaves around the soup in each attempt. With less room spaceships
/// are taken out sooner, but the soup more often catches up with one.
const MARGINS: [i128; 3] = [45, 135, 1000];
/// The most tiles in a pass. A soup that needs more is exploding.
const MAX_ACTIVE_TILES: usize = 400;

/// The reason why the fast path stops a soup without a result.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Failure {
    /// Something has come near a spaceship that has been taken out.
    Crowded,
    /// More room would not help.
    Hopeless,
}

type Attempt<T> = std::result::Result<T, Failure>;

/// A spaceship that has been taken out.
struct Escape {
    course: Course,
    /// The generation in which `course` starts.
    generation: u32,
    /// Whether it is beyond the reach of every live cell for good.
    is_gone: bool,
}

impl Escape {
    fn course_at(&self, generation: u32) -> Course {
        self.course.after(generation - self.generation)
    }
}

/// One thread's place, with the soup that is running in it.
pub(super) struct Runner<'a> {
    place: Place,
    reader: Reader<'a>,
    /// The margin of this attempt, which is one of `MARGINS`.
    margin: i128,
    fence: Rect,
    escapes: Vec<Escape>,
    pub generation: u32,
    /// The kind of each object that has been counted in the soup so far.
    pub found: Vec<Arc<Kind>>,
}

impl<'a> Runner<'a> {
    pub fn new(rule: TwoStateRule, dictionary: &'a Dictionary, simd: InstructionSet) -> Self {
        Self {
            place: Place::new(rule, simd),
            reader: dictionary.reader(),
            margin: 0,
            fence: Rect::cell(0, 0),
            escapes: Vec::new(),
            generation: 0,
            found: Vec::new(),
        }
    }

    /// Runs a soup until it has settled, and leaves its objects in `found`. Returns whether it could.
    pub fn count(&mut self, soup: &Board) -> bool {
        self.attempt(soup, Self::settle)
            .and_then(|()| self.count_ash())
            .is_some()
    }

    /// Starts a soup and calls `run`, with more room each time, until that succeeds.
    fn attempt<T>(&mut self, soup: &Board, run: impl Fn(&mut Self) -> Attempt<T>) -> Option<T> {
        for margin in MARGINS {
            self.start(soup.alive().words(), soup.size().width as usize, margin);
            match run(self) {
                Err(Failure::Crowded) => {}
                result => return result.ok(),
            }
        }
        None
    }

    /// Returns a generation that is probably just before the soup's lifespan, with the cells that have
    /// not escaped by then. It starts the last epoch in which the population is seen to change.
    pub fn shortly_before_settling(&mut self, soup: &Board) -> Result<Option<(u32, Pattern)>> {
        let Some((generation, rows)) = self.attempt(soup, Self::find_last_change) else {
            return Ok(None);
        };
        let mut tiles = Tiles::default();
        for ([x, y], cells) in rows {
            tiles.or_word(x as i128, y as i128, cells)?;
        }
        Ok(Some((generation, tiles.into_pattern(0, 0)?)))
    }

    fn find_last_change(&mut self) -> Attempt<(u32, Vec<PlacedRow>)> {
        let population =
            |rows: &[PlacedRow]| rows.iter().map(|row| row.1.count_ones()).sum::<u32>();
        let (mut rows, mut escapes) = (self.place.live_rows(), 0);
        let mut last_change = (0, rows.clone());
        while !self.run_epoch()? {
            let before = std::mem::replace(&mut rows, self.place.live_rows());
            let has_lost_none = std::mem::replace(&mut escapes, self.escapes.len()) == escapes;
            if has_lost_none && population(&before) != population(&rows) {
                last_change = (self.generation - EPOCH_GENERATIONS, before);
            }
        }
        Ok(last_change)
    }

    /// Returns whether a soup's lifespan is sure to be at most `generation`. That takes about as long as
    /// counting the soup, and sees through any spaceships that are clear of the ash by then.
    pub fn has_settled_by(&mut self, soup: &Board, generation: u64) -> bool {
        // The first few generations are run one by one, so that an epoch ends in the one that is asked about.
        let lead = generation % u64::from(EPOCH_GENERATIONS);
        self.start(&self.place.stepped(soup, lead as usize), SIDE, MARGINS[1]);
        self.is_ash_after((generation - lead) as u32) == Ok(true)
    }

    fn is_ash_after(&mut self, generations: u32) -> Attempt<bool> {
        while self.generation < generations {
            if self.run_epoch()? {
                return Ok(true);
            }
        }
        for ([left, y], cells) in self.place.live_rows() {
            for x in set_bits(cells).map(|bit| left + bit as usize) {
                if self.place.cells.word(x, y) & 1 == 1 {
                    self.take_spaceship([x, y])?;
                }
            }
        }
        self.watch_escapes()?;
        self.place.run_pass();
        Ok(self.place.is_settled() && self.settle().is_ok())
    }

    /// Puts rows of cells in the middle of the place, and forgets the last soup.
    fn start(&mut self, rows: &[u64], width: usize, margin: i128) {
        let [left, top] = [CENTRE[0] - width / 2, CENTRE[1] - rows.len() / 2];
        self.place.clear();
        self.place.flip([left, top], rows);
        let area = Rect::square(left as i128, top as i128, width.max(rows.len()) as i128);
        self.fence = fence_around(area.grown(margin)).expect("the soup is in the middle");
        (self.margin, self.generation) = (margin, 0);
        self.escapes.clear();
        self.found.clear();
    }

    fn settle(&mut self) -> Attempt<()> {
        while !self.run_epoch()? {}
        Ok(())
    }

    /// Runs one epoch, takes out the spaceships that are leaving, and returns whether the soup has
    /// settled.
    fn run_epoch(&mut self) -> Attempt<bool> {
        self.place.run_pass();
        self.place.run_pass();
        self.generation += EPOCH_GENERATIONS;
        if self.generation > MAX_FAST_GENERATIONS || self.place.computed_tiles() > MAX_ACTIVE_TILES
        {
            return Err(Failure::Hopeless);
        }
        while let Some(cell) = self.place.live_cell_outside(self.fence) {
            if !self.take_spaceship(cell)? {
                self.widen_fence(cell)?;
            }
        }
        Ok(self.watch_escapes()? && self.place.is_settled())
    }

    /// Watches each escaping spaceship, and returns whether all are gone.
    fn watch_escapes(&mut self) -> Attempt<bool> {
        // The list may grow meanwhile, if two spaceships fly close together.
        let (mut index, mut are_all_gone) = (0, true);
        while index < self.escapes.len() {
            are_all_gone &= self.escapes[index].is_gone || self.watch(index)?;
            index += 1;
        }
        Ok(are_all_gone)
    }

    /// Moves the fence out to make room around a cell beyond it.
    fn widen_fence(&mut self, [x, y]: [usize; 2]) -> Attempt<()> {
        let cell = Rect::cell(x as i128, y as i128);
        let wider = fence_around(self.fence.union(cell.grown(self.margin)));
        self.fence = (wider.filter(|fence| fence.contains(cell))).ok_or(Failure::Hopeless)?;
        (self.escapes.iter_mut()).for_each(|escape| escape.is_gone = false);
        Ok(())
    }

    /// Makes sure that no live cell can reach an escaping spaceship in the next epoch, and returns
    /// whether none ever can.
    fn watch(&mut self, index: usize) -> Attempt<bool> {
        let course = self.escapes[index].course_at(self.generation);
        // Live cells spread by at most one cell a generation.
        let spread = i128::from(EPOCH_GENERATIONS) + 1;
        let (Course { reach, velocity }, bound) = (course, self.fence.grown(spread));
        self.escapes[index].is_gone = velocity[0] < 0.0 && reach.right() <= bound.x
            || velocity[0] > 0.0 && reach.x >= bound.right()
            || velocity[1] < 0.0 && reach.bottom() <= bound.y
            || velocity[1] > 0.0 && reach.y >= bound.bottom();
        let path = reach.union(course.after(EPOCH_GENERATIONS).reach);
        while let Some(cell) = self.place.live_cell_in(path.grown(spread)) {
            if !self.take_spaceship(cell)? {
                return Err(Failure::Crowded);
            }
        }
        Ok(self.escapes[index].is_gone)
    }

    /// Takes out and counts the spaceship that holds `cell`, and returns whether there is one. Fails if
    /// it is on course to meet one that was taken out before.
    fn take_spaceship(&mut self, cell: [usize; 2]) -> Attempt<bool> {
        let ([left, top], cells) = linked_to::<FLOTILLA_REACH>(&self.place.cells, cell);
        let (rows, top) = (cells.occupied_rows(), top + cells.span.start);
        let Some((piece, first_column)) = Piece::moving(rows) else {
            return Ok(false);
        };
        let Some(entry) = self.reader.look_up(piece) else {
            return Ok(false);
        };
        let mut course = entry
            .course
            .expect("a piece with no envelope is a spaceship");
        course.reach = (course.reach).shifted(left as i128 + i128::from(first_column), top as i128);
        let generation = self.generation;
        if (self.escapes.iter()).any(|other| other.course_at(generation).meets(course)) {
            return Err(Failure::Crowded);
        }
        self.found.extend_from_slice(&entry.kinds);
        self.place.flip([left, top], rows);
        self.escapes.push(Escape {
            course,
            generation,
            is_gone: false,
        });
        Ok(true)
    }

    /// Counts the objects of a soup that has settled. Returns `None` if some cannot be identified.
    fn count_ash(&mut self) -> Option<()> {
        self.place.find_envelope();
        while let Some(cell) = self.place.next_envelope_cell() {
            let ([left, top], envelope) = linked_to::<CLUSTER_REACH>(&self.place.envelope, cell);
            if envelope.may_be_cut() {
                return None;
            }
            let mut cells = [0; SIDE];
            for y in envelope.span.clone() {
                cells[y] = self.place.cells.word(left, top + y);
                self.place.envelope.flip(left, top + y, envelope.rows[y]);
            }
            cluster::identify(&envelope, &cells, &mut self.reader, &mut self.found)?;
        }
        Some(())
    }
}

/// Returns the top left of the square that is centred on a live cell, and the cells in the square that
/// are linked to it by steps of up to `REACH` cells.
fn linked_to<const REACH: usize>(grid: &Grid, cell: [usize; 2]) -> ([usize; 2], Cells) {
    let [left, top] = cell.map(|at| at - SIDE / 2);
    let row = |y: usize| grid.word(left, top + y);
    ([left, top], Cells::linked_to::<REACH>([SIDE / 2; 2], row))
}
