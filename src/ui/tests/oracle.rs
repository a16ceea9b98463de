//! Provides the simple model of a board's history that `model_based.rs` checks the window against.
//! It keeps only the first board and a list of *records*, one for each change. Any other board is
//! worked out the slow way, by replaying those from the start on the reference engine.
//!
//! A *gesture* is a number that is shared by changes which are undone together. A *flood* is a run
//! of barrier death, and solving it jumps to its end.

use crate::board::{Rect, State};
use crate::rule::Dynamics;
use crate::testing::{expected, solved};
use crate::{Board, Cell, Cells, Edges, EngineKind, Rule, Simulation, World};
use std::sync::atomic::{AtomicU64, Ordering};

/// A change to a board.
#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Fill(Rect, Cell),
    /// Pastes a solid block of live cells.
    Paste(Rect),
    /// Moves the cells of an area so that its top-left corner is at this position.
    Move(Rect, [i128; 2]),
    Rule(Rule),
    Solve,
}

/// A change, and the generation in which it was made.
#[derive(Clone, Debug)]
struct Record {
    id: u64,
    generation: u128,
    gesture: u64,
    operation: Operation,
    /// The later records that this change replaced because it was made in the past. Undo restores
    /// them.
    displaced: Vec<Record>,
}

/// A point in the history, as a generation and the number of records that have been applied.
pub type Place = (u128, usize);

/// The history of one board.
#[derive(Clone, Debug)]
pub struct SimpleBoard {
    start: World,
    records: Vec<Record>,
    /// The undone gestures that redo can bring back, each with the place where it began.
    undone: Vec<(Place, Vec<Record>)>,
    /// The id of `start`. Each record has an id too, which stands for the board after its change.
    start_id: u64,
    /// The point that the board is at now.
    pub place: Place,
}

pub fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn moved(board: Board, area: Rect, [left, top]: [i128; 2], has_barriers: bool) -> Board {
    let mut result = filled(board.clone(), area, Cell::Dead);
    for (x, y) in (0..area.width).flat_map(|x| (0..area.height).map(move |y| (x, y))) {
        let state = board.state((area.x + x) as u32, (area.y + y) as u32);
        if has_barriers || state != State::Dead {
            result
                .set_state((left + x) as u32, (top + y) as u32, state)
                .unwrap();
        }
    }
    result
}

fn filled(mut board: Board, area: Rect, cell: Cell) -> Board {
    let size = board.size();
    for (x, y) in (0..size.width).flat_map(|x| (0..size.height).map(move |y| (x, y))) {
        if area.contains(Rect::cell(x.into(), y.into())) {
            board.set(x, y, cell).unwrap();
        }
    }
    board
}

impl SimpleBoard {
    pub fn new(start: World, start_id: u64) -> Self {
        let place = (start.generation, 0);
        Self {
            start,
            records: Vec::new(),
            undone: Vec::new(),
            start_id,
            place,
        }
    }

    pub fn first_generation(&self) -> u128 {
        self.start.generation
    }

    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Returns the id of the board after `applied` records. Solving does not change the id.
    pub fn id(&self, applied: usize) -> u64 {
        self.records[..applied]
            .iter()
            .rfind(|record| !matches!(record.operation, Operation::Solve))
            .map_or(self.start_id, |record| record.id)
    }

    /// Returns whether any record is more than a solve or a change of rule.
    pub fn has_edits(&self) -> bool {
        self.records
            .iter()
            .any(|record| !matches!(record.operation, Operation::Solve | Operation::Rule(_)))
    }

    /// Returns the generation of the last solve among the first `applied` records.
    pub fn solved_at(&self, applied: usize) -> Option<u128> {
        self.records[..applied]
            .iter()
            .rfind(|record| matches!(record.operation, Operation::Solve))
            .map(|record| record.generation)
    }

    /// Returns `world` after the change `operation`.
    fn after(&self, operation: Operation, world: World) -> World {
        let mut board = world.cells.board().unwrap().clone();
        if let Operation::Rule(rule) = operation {
            let size = board.size();
            for (x, y) in (0..size.width).flat_map(|x| (0..size.height).map(move |y| (x, y))) {
                if board.get(x, y) != Cell::Alive && !rule.has_state(board.state(x, y)) {
                    board.set(x, y, Cell::Dead).unwrap();
                }
            }
        }
        match operation {
            Operation::Fill(area, cell) => World {
                cells: Cells::Finite(filled(board, area, cell)),
                ..world
            },
            Operation::Paste(area) => World {
                cells: Cells::Finite(filled(board, area, Cell::Alive)),
                ..world
            },
            Operation::Move(area, to) => World {
                cells: Cells::Finite(moved(board, area, to, world.rule.has_barriers())),
                ..world
            },
            Operation::Solve => World {
                cells: solved(&world),
                ..world
            },
            Operation::Rule(rule @ Rule::Barrier(_)) => World {
                generation: world.generation,
                ..World::new(board, rule, Edges::Dead).unwrap()
            },
            Operation::Rule(rule) => World {
                generation: world.generation,
                ..World::new(board, rule, self.start.edges).unwrap()
            },
        }
    }

    /// Returns the board at a place, by replaying the history from its start.
    pub fn world(&self, (generation, applied): Place) -> World {
        let run = |world: World, goal: u128| World {
            cells: expected(&world, goal - world.generation),
            generation: goal,
            ..world
        };
        let mut world = self.start.clone();
        for record in &self.records[..applied] {
            world = self.after(record.operation, run(world, record.generation));
        }
        run(world, generation)
    }

    /// Returns the place where going to generation `goal` ends. A flood goes no further than the
    /// last turn in which a cell dies.
    pub fn destination(&self, goal: u128) -> Place {
        let applied = self
            .records
            .partition_point(|record| record.generation <= goal);
        let last_change = self
            .records
            .last()
            .map_or(self.start.generation, |record| record.generation);
        if applied < self.len()
            || self.world((last_change, applied)).rule.dynamics() == Dynamics::Stepping
        {
            return (goal, applied);
        }
        let mut search = Simulation::new(
            self.world((last_change, applied)),
            &EngineKind::Reference.into(),
        )
        .unwrap();
        (
            goal.min(last_change + search.solve().unwrap().unwrap()),
            applied,
        )
    }

    /// Returns the present place if it includes every edit, or else the first later place that
    /// does.
    pub fn place_with_all_edits(&self) -> Place {
        match self
            .records
            .iter()
            .rposition(|record| !matches!(record.operation, Operation::Solve))
        {
            Some(index) if index >= self.place.1 => (self.records[index].generation, index + 1),
            _ => self.place,
        }
    }

    /// Makes a change at the present place, in place of any later records. A change that alters
    /// nothing leaves no record.
    pub fn record(&mut self, operation: Operation, gesture: u64) {
        let before = self.world(self.place);
        // A move that puts back the same cells has still written them, so it leaves a record.
        let lifts_cells = matches!(operation, Operation::Move(area, _) if self.after(Operation::Fill(area, Cell::Dead), before.clone()) != before);
        if !lifts_cells && self.after(operation, before.clone()) == before {
            return;
        }
        let displaced = self.records.split_off(self.place.1);
        self.records.push(Record {
            id: new_id(),
            generation: self.place.0,
            gesture,
            operation,
            displaced,
        });
        self.undone.clear();
        self.place.1 += 1;
    }

    pub fn undo(&mut self) {
        let gesture = self.records.last().unwrap().gesture;
        let applied = self
            .records
            .iter()
            .rposition(|record| record.gesture != gesture)
            .map_or(0, |index| index + 1);
        let mut records = self.records.split_off(applied);
        self.place = (records[0].generation, applied);
        self.records.append(&mut records[0].displaced);
        self.undone.push((self.place, records));
    }

    pub fn redo(&mut self) {
        let ((_, applied), mut records) = self.undone.pop().unwrap();
        records[0].displaced = self.records.split_off(applied);
        self.records.append(&mut records);
        self.place = (self.records.last().unwrap().generation, self.len());
    }
}
