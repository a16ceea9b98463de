//! Uses the window at random, with injected faults. After every step, its cells, generation,
//! unsaved flag, questions and files must agree with a simple model of what should happen.
//!
//! A `Rig` is the window's state joined to the worker's player. A `SimpleBoard` is the simple model of
//! one board's history, and a `Place` is a point in that history. Every version of a board has an
//! *id*, so a board is saved exactly when its file holds its latest id.

use super::oracle::{Operation, Place, SimpleBoard, new_id};
use super::rig::{InjectedFault, Rig};
use crate::board::Rect;
use crate::engine::EngineSpec;
use crate::format::Format;
use crate::playback::{Command, Edit, Outcome, Reshape};
use crate::render::View;
use crate::rule::Dynamics;
use crate::testing::{recipe, seeded};
use crate::ui::model::dialogs::Question;
use crate::ui::{Action, Effect, Purpose};
use crate::{Board, Cell, Cells, Edges, EngineKind, Recipe, Size, World, format};
use proptest::prelude::*;
use proptest::sample::select;
use std::sync::Arc;

const FILES: [&str; 2] = ["a.pbm", "b.pbm"];
const RULES: [&str; 6] = [
    "Life",
    "HighLife",
    "Brian's Brain",
    "Star Wars",
    "barrier",
    "barrier-porous",
];

/// One thing that the user does.
#[derive(Clone, Copy, Debug)]
enum Use {
    /// Paints a row of cells. With `continues`, it is undone together with the last gesture.
    Draw {
        x: i128,
        y: i128,
        length: i128,
        cell: Cell,
        continues: bool,
    },
    Clear {
        x: i128,
        y: i128,
    },
    Paste([i128; 2]),
    Move([i128; 2], [i128; 2]),
    /// Cuts this many columns off the board's left side.
    Crop(i128),
    /// Widens the board by twice this many columns, and gives it these edges.
    Resize(u32, Edges),
    /// Saves into a folder that does not exist.
    FailToSave,
    /// Waits for a backup, which fails if the folder is blocked.
    BackUp {
        is_blocked: bool,
    },
    Seek(u128),
    /// Runs for this many rounds of the worker's loop.
    Run(u32),
    Solve,
    Undo,
    Redo,
    Rule(&'static str),
    Engine(EngineKind),
    View(View),
    /// Saves to the board's own file, or to `file` if it has none or `is_elsewhere` is set.
    Save {
        file: usize,
        is_elsewhere: bool,
    },
    Open(usize),
    Generate(&'static str, u64),
    /// Asks for a new board and for a save, both before the worker has seen either.
    GenerateAndSave(u64),
}

/// One use of the window, what goes wrong with it, and the answer if it leads to a question.
#[derive(Clone, Copy, Debug)]
struct Step {
    what: Use,
    /// The fault to inject, and the number of engine calls that succeed before it.
    fault: Option<(InjectedFault, u32)>,
    /// Whether the request is cancelled before the worker begins it.
    is_escaped_at_once: bool,
    answer: Answer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    GoOn,
    SaveFirst,
    Cancel,
}

fn any_step() -> impl Strategy<Value = Step> {
    let cell = select(vec![Cell::Alive, Cell::Dead, Cell::Barrier, Cell::Dying]);
    let what = prop_oneof![
        6 => (0..12i128, 0..10i128, 1..40i128, cell, any::<bool>())
            .prop_map(|(x, y, length, cell, continues)| Use::Draw { x, y, length, cell, continues }),
        1 => (0..40i128, 0..10i128).prop_map(|(x, y)| Use::Clear { x, y }),
        1 => [0..12i128, 0..8i128].prop_map(Use::Paste),
        2 => ([0..4i128, 0..6i128], [0..4i128, 0..6i128]).prop_map(|(from, to)| Use::Move(from, to)),
        2 => (1..3i128).prop_map(Use::Crop),
        2 => (0..3u32, select(vec![Edges::Wrap, Edges::Dead])).prop_map(|(margin, edges)| Use::Resize(margin, edges)),
        1 => Just(Use::FailToSave),
        1 => any::<bool>().prop_map(|is_blocked| Use::BackUp { is_blocked }),
        5 => (0..60u128).prop_map(Use::Seek),
        2 => (1..5u32).prop_map(Use::Run),
        1 => Just(Use::Solve),
        4 => Just(Use::Undo),
        3 => Just(Use::Redo),
        2 => select(&RULES[..]).prop_map(Use::Rule),
        1 => select(vec![EngineKind::Cpu, EngineKind::Reference]).prop_map(Use::Engine),
        1 => select(vec![View::Density, View::Activity]).prop_map(Use::View),
        4 => (0..2usize, any::<bool>()).prop_map(|(file, is_elsewhere)| Use::Save { file, is_elsewhere }),
        1 => (0..2usize).prop_map(Use::Open),
        1 => (select(&RULES[..]), 0..9u64).prop_map(|(rule, seed)| Use::Generate(rule, seed)),
        1 => (0..9u64).prop_map(Use::GenerateAndSave),
    ];
    let fault = prop::option::weighted(
        0.25,
        (
            select(vec![
                InjectedFault::Cancel,
                InjectedFault::Error,
                InjectedFault::Panic,
            ]),
            0..3u32,
        ),
    );
    let answer = select(vec![
        Answer::GoOn,
        Answer::GoOn,
        Answer::SaveFirst,
        Answer::Cancel,
    ]);
    (what, fault, prop::bool::weighted(0.05), answer).prop_map(
        |(what, fault, is_escaped_at_once, answer)| Step {
            what,
            fault,
            is_escaped_at_once,
            answer,
        },
    )
}

fn small(rule: &str, seed: u64) -> Recipe {
    let recipe = Recipe {
        seed,
        ..recipe(45, 10, rule)
    };
    if recipe.rule.dynamics() == Dynamics::Flooding {
        Recipe {
            barriers: Some(0.3),
            density: Some(0.99),
            ..recipe
        }
    } else {
        recipe
    }
}

/// The simple model of a board: its history, and what it knows of its file.
#[derive(Clone)]
struct Document {
    sheet: SimpleBoard,
    file: Option<Binding>,
    /// Whether the board that the history starts from exists nowhere else, as after a crop.
    is_start_unsaved: bool,
    /// Whether the board was made by cropping or resizing another.
    is_reshaped: bool,
}

impl Document {
    fn generated(recipe: Recipe) -> Self {
        Self {
            sheet: SimpleBoard::new(recipe.generate().unwrap(), new_id()),
            file: None,
            is_start_unsaved: false,
            is_reshaped: false,
        }
    }
}

/// The link from a board to its file.
#[derive(Clone, Copy)]
struct Binding {
    /// The index of the file in `FILES`.
    file: usize,
    /// The id of the version that the board last read from the file or wrote to it.
    known: Option<u64>,
}

/// The board that a file should hold.
#[derive(Clone)]
struct Content {
    world: World,
    id: u64,
    solved_at: Option<u128>,
}

/// The window under test, and the state that it should be in.
struct Test {
    rig: Rig,
    now: Document,
    /// The replaced boards, which undo brings back once the present board has nothing to undo.
    earlier: Vec<Document>,
    /// The boards that undo has left, which redo brings back.
    later: Vec<Document>,
    files: [Option<Content>; 2],
    gesture: u64,
}

impl Test {
    fn new() -> Self {
        let first = small("Life", 1);
        let now = Document::generated(first);
        Self {
            rig: Rig::generated(first),
            now,
            earlier: Vec::new(),
            later: Vec::new(),
            files: Default::default(),
            gesture: 0,
        }
    }

    fn is_unsaved(&self) -> bool {
        let Document {
            sheet,
            file,
            is_start_unsaved,
            ..
        } = &self.now;
        match file {
            Some(binding) => self.files[binding.file].as_ref().unwrap().id != sheet.id(sheet.len()),
            None => *is_start_unsaved || sheet.has_edits(),
        }
    }

    /// Crops or resizes the board to `frame`.
    fn reshape(&mut self, reshape: Reshape, frame: Rect, edges: Edges, step: Step) {
        let (old, was_unsaved) = (self.now.clone(), self.is_unsaved());
        let loses_later_changes = old.sheet.place.1 < old.sheet.len();
        let step = Step {
            answer: if step.answer == Answer::SaveFirst {
                Answer::GoOn
            } else {
                step.answer
            },
            ..step
        };
        if !self.leave_asking(
            Command::Reshape(reshape),
            step,
            false,
            loses_later_changes && was_unsaved,
        ) {
            return;
        }
        let world = old.sheet.world(old.sheet.place);
        let world = World {
            cells: Cells::Finite(world.cells.crop(frame).unwrap()),
            edges,
            ..world
        };
        let was_solved = old.sheet.solved_at(old.sheet.place.1).is_some();
        self.replace(Document {
            sheet: SimpleBoard::new(world, new_id()),
            file: old.file.map(|binding| Binding {
                known: binding.known.filter(|_| !was_solved),
                ..binding
            }),
            is_start_unsaved: was_unsaved || matches!(reshape, Reshape::Crop(_)),
            is_reshaped: true,
        });
    }

    /// Waits for a backup, and checks that unsaved edits end up in one or else that the user is
    /// told. With `is_blocked`, a file first takes the place of the backups' folder.
    fn back_up(&mut self, is_blocked: bool) {
        let folder = self.rig.path("backups");
        self.rig.plan(None);
        if is_blocked && !folder.exists() {
            std::fs::write(&folder, "").unwrap();
        }
        self.rig.wait(120);
        if folder.is_file() {
            assert!(!self.is_unsaved() || self.rig.has_said("cannot be backed up"));
            std::fs::remove_file(&folder).unwrap();
            self.rig.wait(120);
        }
        let paths = std::fs::read_dir(&folder)
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path());
        let boards: Vec<_> = paths
            .filter(|path| path.extension() == Some("board".as_ref()))
            .collect();
        assert_eq!(boards.len(), usize::from(self.is_unsaved()));
        // Removing the folder, if it is empty, lets the next backup be blocked again.
        let _ = std::fs::remove_dir(&folder);
    }

    /// Applies `action`, and returns whether its request succeeded. The request may fail only if
    /// `may_fail` is set, or if the step injects a fault or cancels it.
    fn request(&mut self, action: Action, step: Step, may_fail: bool) -> bool {
        let before = self.rig.outcomes.len();
        self.rig.queue(action);
        if step.is_escaped_at_once {
            self.rig.model.requests.cancel(|_| true);
        }
        self.rig.serve();
        let outcome = &self.rig.outcomes[before];
        let is_done = matches!(outcome, Outcome::Done(_));
        assert!(
            is_done || may_fail || step.fault.is_some() || step.is_escaped_at_once,
            "{outcome:?}"
        );
        is_done
    }

    fn command(&mut self, command: Command, step: Step, may_fail: bool) -> bool {
        self.request(Action::Do(command), step, may_fail)
    }

    /// Checks that interrupted work has stopped within `range`, and moves the simple model there.
    fn stop_within(&mut self, range: std::ops::RangeInclusive<Place>) {
        let moment = self.rig.player.timeline().now();
        self.now.sheet.place = (moment.generation, moment.applied);
        assert!(
            range.contains(&self.now.sheet.place),
            "{moment:?} is not in {range:?}"
        );
    }

    /// Sends `command`, and records `operation` in the simple model if it succeeds.
    fn change(&mut self, command: Command, operation: Operation, step: Step, is_valid: bool) {
        if self.command(command, step, !is_valid) {
            assert!(is_valid);
            self.now.sheet.record(operation, self.gesture);
        }
    }

    /// Takes one step in both the window and the simple model.
    fn take(&mut self, step: Step) {
        let (place, rule) = (self.now.sheet.place, self.rig.model.status.rule);
        if !matches!(
            step.what,
            Use::Draw {
                continues: true,
                ..
            } | Use::Seek(_)
                | Use::Save { .. }
        ) {
            self.gesture += 1;
        }
        self.rig.plan(step.fault);
        match step.what {
            Use::Draw {
                x, y, length, cell, ..
            } => {
                let edit = Edit::Stroke {
                    from: [x, y],
                    to: [x + length - 1, y],
                    radius: 0.1,
                    cell: cell.into(),
                };
                let operation = Operation::Fill(
                    Rect {
                        x,
                        y,
                        width: length,
                        height: 1,
                    },
                    cell,
                );
                self.change(
                    Command::Edit {
                        edit,
                        gesture: self.gesture,
                    },
                    operation,
                    step,
                    rule.has_state(cell.into()),
                );
            }
            Use::Clear { x, y } => {
                let (area, gesture) = (Rect::square(x, y, 6), self.gesture);
                self.change(
                    Command::Edit {
                        edit: Edit::Clear(area),
                        gesture,
                    },
                    Operation::Fill(area, Cell::Dead),
                    step,
                    true,
                );
            }
            Use::Paste([x, y]) => {
                let mut block = Board::new(Size::square(2)).unwrap();
                block.invert();
                let edit = Edit::Paste {
                    board: Arc::new(block),
                    x,
                    y,
                };
                self.change(
                    Command::Edit {
                        edit,
                        gesture: self.gesture,
                    },
                    Operation::Paste(Rect::square(x, y, 2)),
                    step,
                    true,
                );
            }
            Use::Move([x, y], to) => {
                let area = Rect::square(x, y, 4);
                // The simple model has no floating piece, so any earlier one is put down first.
                self.rig.player.put_down_piece();
                self.change(
                    Command::Rearrange {
                        area,
                        change: crate::playback::PieceChange::Keep,
                        to,
                        gesture: self.gesture,
                    },
                    Operation::Move(area, to),
                    step,
                    true,
                );
            }
            Use::Crop(columns) => {
                let (whole, edges) = (self.rig.model.status.extent, self.rig.model.status.edges);
                let area = Rect {
                    x: columns,
                    width: whole.width - columns,
                    ..whole
                };
                self.reshape(Reshape::Crop(area), area, edges, step);
            }
            Use::Resize(margin, edges) => {
                let size = self.rig.model.status.size.unwrap();
                let (size, edges) = (
                    Size {
                        width: size.width + 2 * margin,
                        ..size
                    },
                    if rule.has_barriers() {
                        Edges::Dead
                    } else {
                        edges
                    },
                );
                self.reshape(
                    Reshape::Resize(size, edges),
                    size.at(-i128::from(margin), 0),
                    edges,
                    step,
                );
            }
            Use::FailToSave => {
                let action = Action::Typed(Purpose::Save, self.rig.path("missing/a.pbm"));
                assert!(!self.request(action, step, true));
            }
            Use::BackUp { is_blocked } => self.back_up(is_blocked),
            Use::Solve => {
                self.change(
                    Command::Solve,
                    Operation::Solve,
                    step,
                    rule.dynamics() == Dynamics::Flooding,
                );
                self.rig.send(Command::Halt);
                self.gesture += 1;
            }
            Use::Rule(name) => {
                let rule = name.parse().unwrap();
                self.change(Command::Rule(rule), Operation::Rule(rule), step, true);
                self.gesture += 1;
            }
            Use::Seek(generations) => {
                let goal = self.now.sheet.first_generation() + generations;
                let destination = self.now.sheet.destination(goal);
                if self.command(Command::Seek(goal), step, false) {
                    self.now.sheet.place = destination;
                } else {
                    self.stop_within(place.min(destination)..=place.max(destination));
                }
            }
            Use::Run(rounds) => {
                self.rig.send(Command::TogglePlay);
                self.rig.wait(rounds);
                self.rig.send(Command::Halt);
                self.stop_within(place..=self.now.sheet.destination(place.0 + 100));
            }
            Use::Undo if self.now.sheet.len() > 0 => {
                if self.command(Command::Undo, step, false) {
                    self.now.sheet.undo();
                }
            }
            Use::Redo if self.now.sheet.can_redo() => self.redo(step),
            Use::Undo | Use::Redo => self.bring_back(matches!(step.what, Use::Undo), step),
            Use::Engine(kind) => {
                self.command(
                    Command::Engine {
                        spec: EngineSpec::default().with_kind(kind),
                        adapter: None,
                    },
                    step,
                    false,
                );
            }
            Use::View(view) => {
                self.command(Command::View(view), step, false);
            }
            Use::Save { file, is_elsewhere } => self.save(file, is_elsewhere, step),
            Use::Open(file) => {
                let path = self.rig.path(FILES[file]);
                if self.leave(Command::Open(path), step, self.files[file].is_none()) {
                    let content = self.files[file].as_mut().expect("there is such a file");
                    content.solved_at = None;
                    let (sheet, binding) = (
                        SimpleBoard::new(content.world.clone(), content.id),
                        Binding {
                            file,
                            known: Some(content.id),
                        },
                    );
                    self.replace(Document {
                        sheet,
                        file: Some(binding),
                        is_start_unsaved: false,
                        is_reshaped: false,
                    });
                }
            }
            Use::Generate(rule, seed) => {
                if self.leave(Command::Generate(small(rule, seed)), step, false) {
                    self.replace(Document::generated(small(rule, seed)));
                }
            }
            Use::GenerateAndSave(seed) if self.now.file.is_some() && !self.is_unsaved() => {
                self.rig
                    .queue(Action::Do(Command::Generate(small("Life", seed))));
                self.rig.act(Action::Save);
                self.replace(Document::generated(small("Life", seed)));
            }
            Use::GenerateAndSave(_) => {}
        }
        self.rig.plan(None);
    }

    fn redo(&mut self, step: Step) {
        let mut redone = self.now.sheet.clone();
        redone.redo();
        let redos_before = self.rig.player.timeline().redo_count();
        if self.command(Command::Redo, step, false) {
            self.now.sheet = redone;
            return;
        }
        if self.rig.player.timeline().redo_count() < redos_before {
            self.now.sheet = redone;
        }
        self.stop_within((0, 0)..=(u128::MAX, 0));
    }

    fn replace(&mut self, document: Document) {
        self.earlier
            .push(std::mem::replace(&mut self.now, document));
    }

    /// Undoes or redoes the replacement of a whole board.
    fn bring_back(&mut self, is_undo: bool, step: Step) {
        let is_possible = !(if is_undo { &self.earlier } else { &self.later }).is_empty();
        if !is_possible {
            assert!(!self.command(
                if is_undo {
                    Command::Undo
                } else {
                    Command::Redo
                },
                step,
                true
            ));
            return;
        }
        let undoes_reshaping = is_undo && self.now.is_reshaped && !self.now.sheet.has_edits();
        let must_ask = self.is_unsaved() && !undoes_reshaping;
        if self.leave_asking(
            if is_undo {
                Command::Undo
            } else {
                Command::Redo
            },
            step,
            false,
            must_ask,
        ) {
            let (from, to) = if is_undo {
                (&mut self.earlier, &mut self.later)
            } else {
                (&mut self.later, &mut self.earlier)
            };
            to.push(std::mem::replace(&mut self.now, from.pop().unwrap()));
        }
    }

    /// Sends a command that replaces the board, and returns whether the board was replaced. The
    /// window must ask first if there are unsaved edits.
    fn leave(&mut self, command: Command, step: Step, may_fail: bool) -> bool {
        self.leave_asking(command, step, may_fail, self.is_unsaved())
    }

    /// Does the work of `leave`, with `is_unsaved` saying whether the window must ask first.
    fn leave_asking(
        &mut self,
        command: Command,
        step: Step,
        may_fail: bool,
        is_unsaved: bool,
    ) -> bool {
        let is_done = self.command(command, step, may_fail || is_unsaved);
        let is_asking = matches!(
            self.rig.model.dialogs.question,
            Some(Question::SaveFirst(_))
        );
        assert_eq!(is_asking, is_unsaved && !step.is_escaped_at_once);
        if !is_asking {
            return is_done;
        }
        match step.answer {
            Answer::GoOn => self.request(Action::Confirm, step, may_fail),
            Answer::SaveFirst if self.now.file.is_some() => {
                let (file, board) = (self.now.file.unwrap().file, self.rig.model.status.board);
                let place = self.now.sheet.place_with_all_edits();
                self.finish_saving(
                    Action::SaveFirst,
                    file,
                    place,
                    Step {
                        answer: Answer::GoOn,
                        ..step
                    },
                );
                self.rig.model.status.board != board
            }
            Answer::SaveFirst | Answer::Cancel => {
                self.rig.act(Action::Escape);
                false
            }
        }
    }

    fn save(&mut self, file: usize, is_elsewhere: bool, step: Step) {
        match self.now.file {
            Some(binding) if !is_elsewhere => {
                self.finish_saving(Action::Save, binding.file, self.now.sheet.place, step)
            }
            _ => {
                self.rig.act(Action::Browse(Purpose::Save));
                assert!(matches!(self.rig.effects.pop(), Some(Effect::Browse(..))));
                self.finish_saving(
                    Action::Typed(Purpose::Save, self.rig.path(FILES[file])),
                    file,
                    self.now.sheet.place,
                    step,
                );
            }
        }
    }

    /// Applies an action that saves the board at `place` to `file`. The window must ask before the
    /// save replaces another board, or an earlier generation of this one.
    fn finish_saving(&mut self, action: Action, file: usize, place: Place, step: Step) {
        let solved_at = self.now.sheet.solved_at(place.1);
        let is_own = |content: &Content| {
            self.now
                .file
                .is_some_and(|binding| (binding.file, binding.known) == (file, Some(content.id)))
                && place.0 <= content.world.generation
                && (solved_at.is_none() || solved_at == content.solved_at)
        };
        let must_ask = self.files[file]
            .as_ref()
            .is_some_and(|content| !is_own(content));
        let mut is_done = self.request(action, step, must_ask);
        let is_asking = matches!(
            self.rig.model.dialogs.question,
            Some(Question::ReplaceFile(..))
        );
        assert_eq!(is_asking, must_ask && !step.is_escaped_at_once);
        if is_asking && step.answer == Answer::GoOn {
            is_done = self.request(Action::Confirm, step, false);
        } else if is_asking {
            self.rig.act(Action::Escape);
        }
        if is_done {
            let id = self.now.sheet.id(place.1);
            self.files[file] = Some(Content {
                world: self.now.sheet.world(place),
                id,
                solved_at,
            });
            self.now.file = Some(Binding {
                file,
                known: Some(id),
            });
        }
    }

    /// Asserts that the window and the files agree with the simple model.
    fn check(&mut self) {
        let (sheet, status) = (&self.now.sheet, self.rig.model.status.clone());
        // The simple model knows nothing of the seed and the view that a save writes in its notes.
        let bare = |world: World| World {
            notes: Default::default(),
            ..world
        };
        assert_eq!(bare(self.rig.world()), sheet.world(sheet.place));
        assert_eq!(
            (status.generation, status.solved_at),
            (sheet.place.0, sheet.solved_at(sheet.place.1))
        );
        assert_eq!(self.rig.model.has_unsaved_edits(), self.is_unsaved());
        if let Some(content) = self
            .now
            .file
            .and_then(|binding| self.files[binding.file].as_ref())
        {
            // Whatever the ids say, a board that counts as saved has its file's size and rule.
            let [saved, last] = [&content.world, &sheet.world(sheet.place_with_all_edits())]
                .map(|world| (world.cells.size(), world.rule));
            assert!(self.rig.model.has_unsaved_edits() || saved == last);
        }
        assert_eq!(
            status.file,
            self.now
                .file
                .map(|binding| (self.rig.path(FILES[binding.file]), Format::Pbm))
        );
        assert_eq!(self.rig.model.dialogs.question, None);
        for (name, content) in FILES.into_iter().zip(&self.files) {
            assert_eq!(
                &format::open(self.rig.path(name), &Default::default())
                    .ok()
                    .map(|loaded| bare(loaded.world)),
                &content.as_ref().map(|content| content.world.clone())
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn cells_generation_unsaved_and_files_agree_with_the_model_after_every_step(steps in prop::collection::vec(any_step(), 50)) {
        let mut test = Test::new();
        for step in steps {
            test.take(step);
            test.check();
        }
    }
}
