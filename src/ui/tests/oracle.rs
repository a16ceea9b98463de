//! What a board should be, worked out the slow way: from its start, cell by cell, on the reference engine.

use crate::board::Rect;
use crate::testing::{expected, solved};
use crate::{Board, Cell, Cells, Edges, EngineKind, Rule, Simulation, World};

#[derive(Clone, Copy, Debug)]
pub enum Deed {
    Fill(Rect, Cell),
    Rule(Rule),
    Solve,
}

#[derive(Clone, Debug)]
struct Record {
    id: u64,
    generation: u128,
    gesture: u64,
    deed: Deed,
    displaced: Vec<Record>,
}

/// A generation, and how many records have been applied.
pub type Place = (u128, usize);

#[derive(Clone, Debug)]
pub struct Sheet {
    start: World,
    records: Vec<Record>,
    undone: Vec<(Place, Vec<Record>)>,
    next_id: u64,
    pub place: Place,
    /// The ids of the edits in the board's file.
    pub saved_edits: Vec<u64>,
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

impl Sheet {
    pub fn new(start: World) -> Self {
        let place = (start.generation, 0);
        Self { start, records: Vec::new(), undone: Vec::new(), next_id: 0, place, saved_edits: Vec::new() }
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

    pub fn edits(&self, applied: usize) -> Vec<u64> {
        self.records[..applied]
            .iter()
            .filter(|record| matches!(record.deed, Deed::Fill(..)))
            .map(|record| record.id)
            .collect()
    }

    pub fn is_unsaved(&self) -> bool {
        self.edits(self.len()) != self.saved_edits
    }

    pub fn solved_at(&self, applied: usize) -> Option<u128> {
        self.records[..applied]
            .iter()
            .rfind(|record| matches!(record.deed, Deed::Solve))
            .map(|record| record.generation)
    }

    fn after(&self, deed: Deed, world: World) -> World {
        let mut board = world.cells.board().unwrap().clone();
        if let Deed::Rule(rule) = deed {
            let size = board.size();
            for (x, y) in (0..size.width).flat_map(|x| (0..size.height).map(move |y| (x, y))) {
                if board.get(x, y) != Cell::Alive && !rule.has_state(board.state(x, y)) {
                    board.set(x, y, Cell::Dead).unwrap();
                }
            }
        }
        match deed {
            Deed::Fill(area, cell) => World { cells: Cells::Finite(filled(board, area, cell)), ..world },
            Deed::Solve => World { cells: solved(&world), ..world },
            Deed::Rule(rule @ Rule::Barrier(_)) => {
                World { generation: world.generation, ..World::new(board, rule, Edges::Dead).unwrap() }
            }
            Deed::Rule(rule) => {
                World { generation: world.generation, ..World::new(board, rule, self.start.edges).unwrap() }
            }
        }
    }

    pub fn world(&self, (generation, applied): Place) -> World {
        let run = |world: World, goal: u128| World {
            cells: expected(&world, goal - world.generation),
            generation: goal,
            ..world
        };
        let mut world = self.start.clone();
        for record in &self.records[..applied] {
            world = self.after(record.deed, run(world, record.generation));
        }
        run(world, generation)
    }

    /// Where going to a generation ends: a flood goes no further than its last death.
    pub fn destination(&self, goal: u128) -> Place {
        let applied = self.records.partition_point(|record| record.generation <= goal);
        let last_change = self.records.last().map_or(self.start.generation, |record| record.generation);
        if applied < self.len() || !self.world((last_change, applied)).rule.has_fixed_point() {
            return (goal, applied);
        }
        let mut search = Simulation::new(self.world((last_change, applied)), &EngineKind::Reference.into()).unwrap();
        (goal.min(last_change + search.solve().unwrap().unwrap()), applied)
    }

    /// Now, or else the first later place with every edit.
    pub fn place_with_all_edits(&self) -> Place {
        match self.records.iter().rposition(|record| matches!(record.deed, Deed::Fill(..))) {
            Some(index) if index >= self.place.1 => (self.records[index].generation, index + 1),
            _ => self.place,
        }
    }

    /// A deed that changes nothing leaves no record.
    pub fn record(&mut self, deed: Deed, gesture: u64) {
        let before = self.world(self.place);
        if self.after(deed, before.clone()) == before {
            return;
        }
        self.next_id += 1;
        let displaced = self.records.split_off(self.place.1);
        self.records.push(Record { id: self.next_id, generation: self.place.0, gesture, deed, displaced });
        self.undone.clear();
        self.place.1 += 1;
    }

    pub fn undo(&mut self) {
        let gesture = self.records.last().unwrap().gesture;
        let applied = self.records.iter().rposition(|record| record.gesture != gesture).map_or(0, |index| index + 1);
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
