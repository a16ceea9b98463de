//! Tests the window's comparisons: the lockstep check, in which a second engine repeats each step,
//! races between two engines, the GPU's passes over barrier death, and the check against an
//! expected board from a file. A `Rig` joins the window's model to the worker's player without a
//! window. A *pane* is one side's picture, and a *flood* is a run of barrier death.

use super::rig::{Rig, new_folder};
use crate::board::{Rect, State};
use crate::engine::{EngineSpec, PassKind};
use crate::format::Format;
use crate::playback::{Command, CompareMode, Frame, FrameRequest, Origin, PassReport, RaceSpec};
use crate::render::{Camera, DIFFERENT, Layer, Palette, Pane, Renderer, View, rgb};
use crate::testing::{expected, gpu, recipe, soup, start_wrong};
use crate::ui::{Action, Purpose};
use crate::{Cell, Cells, Edges, EngineKind, Fill, Recipe, Simulation, World, format};
use std::sync::Arc;

/// The side of the boards in cells, and of their pictures in pixels.
const SIDE: u32 = 200;

fn camera() -> Camera {
    Camera::fitting(Rect::square(0, 0, SIDE.into()), [SIDE.into(); 2])
}

fn engines(names: [&str; 2]) -> Option<RaceSpec> {
    Some(RaceSpec::between(
        names.map(|name| EngineSpec::default().amended(name).unwrap()),
    ))
}

/// Returns a rig whose engines are not wrapped in the hook that injects faults.
fn untampered(recipe: Recipe) -> Rig {
    Rig::new(Origin::Recipe(recipe), None, new_folder(), |setup| {
        setup.start_engine = Arc::new(Simulation::start)
    })
}

/// Renders `layer` at one pixel per cell, and returns the colours.
fn pixels(layer: &Arc<Layer>) -> Vec<[u8; 3]> {
    let pane = Pane {
        layer: layer.clone(),
        camera: camera(),
        viewport: [0, 0, SIDE, SIDE],
    };
    let pixels = Renderer::new(&gpu().unwrap())
        .pixels(&[pane], Palette::Glacier)
        .unwrap();
    pixels.into_iter().map(|[colour @ .., _]| colour).collect()
}

impl Rig {
    /// Asks the worker for pictures of the whole board, and returns them.
    fn frame(&mut self) -> Frame {
        let (board, main) = (
            self.model.status.board,
            Some(camera().visible([SIDE.into(); 2])),
        );
        self.player.ask_for_frame(FrameRequest {
            board,
            main,
            is_split: self.model.is_split(),
            ..Default::default()
        });
        self.wait(2);
        self.model.frame.clone()
    }

    fn passes(&mut self) -> PassReport {
        self.frame();
        let session = self.player.session();
        session.presenter.pass_report(&session.timeline).unwrap()
    }
}

#[test]
fn both_panes_of_the_lockstep_check_have_the_same_pixels_in_every_view() {
    let Some(_) = gpu() else { return };
    for rule in ["Life", "barrier"] {
        let mut rig = untampered(recipe(SIDE, SIDE, rule));
        rig.send(Command::Engine {
            spec: EngineSpec::default().with_kind(EngineKind::Gpu),
            adapter: None,
        });
        rig.act(Action::ToggleLockstep);
        rig.model.compare.has_gpu = true;
        let mut seen = Vec::new();
        for view in rig.model.views() {
            rig.send(Command::View(view));
            rig.send(Command::Reset);
            rig.send(Command::Seek(5));
            let frame = rig.frame();
            assert_eq!(
                rig.model
                    .status
                    .compare
                    .lockstep()
                    .map(|state| state.has_sampled),
                Some(false)
            );
            let main = pixels(&frame.panes[0].board);
            assert!(
                main == pixels(&frame.panes[1].board) && !seen.contains(&main),
                "{rule} in the {view} view"
            );
            seen.push(main);
        }
    }
}

#[test]
fn after_a_mismatch_the_panes_differ_in_the_wrong_cell_alone() {
    let Some(_) = gpu() else { return };
    for view in [View::Density, View::Activity] {
        let origin = Origin::Recipe(recipe(SIDE, SIDE, "Life"));
        let mut rig = Rig::new(origin, None, new_folder(), |setup| {
            setup.start_engine = Arc::new(start_wrong)
        });
        rig.send(Command::View(view));
        rig.act(Action::ToggleLockstep);
        rig.send(Command::Seek(13));
        let frame = rig.frame();
        let (main, beside) = (pixels(&frame.panes[0].board), pixels(&frame.panes[1].board));
        let differing: Vec<u32> = (0..SIDE * SIDE)
            .filter(|&index| main[index as usize] != beside[index as usize])
            .collect();
        assert_eq!(differing, [40 * SIDE + 70], "in the {view} view");
    }
}

#[test]
fn both_panes_of_a_finished_race_have_the_same_pixels_in_every_view() {
    let Some(_) = gpu() else { return };
    let mut rig = untampered(recipe(SIDE, SIDE, "barrier"));
    rig.send(Command::Solve);
    rig.send(Command::Race(engines(["gpu", "reference"])));
    while rig.model.status.is_running {
        rig.wait(10);
    }
    let race = rig.model.status.compare.race().unwrap();
    assert!(
        race.is_finish_checked && race.sides[0].generation > 16,
        "a solved flood is raced from its beginning"
    );
    for view in [View::Density, View::DeathTime, View::Pass] {
        rig.send(Command::View(view));
        let frame = rig.frame();
        assert!(
            pixels(&frame.panes[0].board) == pixels(&frame.panes[1].board),
            "in the {view} view"
        );
    }
}

#[test]
fn a_race_leaves_the_board_alone_and_starts_again_on_a_new_one() {
    let mut rig = Rig::generated(recipe(40, 40, "Life"));
    rig.send(Command::Seek(3));
    rig.paint(1, 1, Cell::Alive);
    let before = rig.world();
    rig.act(Action::ToggleRace);
    rig.wait(20);
    rig.send(Command::TogglePlay);
    let race = rig.model.status.compare.race().cloned().unwrap();
    assert!(race.sides.iter().all(|side| side.generation > 7) && race.checks >= 2);
    rig.send(Command::Solve);
    assert!(rig.has_said("Only barrier death") && rig.model.status.compare.race().is_some());
    rig.paint(9, 9, Cell::Alive);
    assert!(rig.has_said("T leaves the race"));
    assert_eq!(rig.world(), before);

    rig.send(Command::Rule("HighLife".parse().unwrap()));
    assert_eq!(
        rig.model
            .status
            .compare
            .race()
            .cloned()
            .unwrap()
            .sides
            .map(|side| side.generation),
        [3, 3]
    );
    rig.send(Command::Race(engines(["hashlife", "cpu"])));
    assert!(rig.has_said("unbounded plane") && rig.model.status.compare.race().is_none());
    assert_eq!(
        (rig.world().cells, rig.model.status.has_unsaved_edits),
        (before.cells, true)
    );
}

#[test]
fn the_passes_that_are_stepped_are_those_that_solving_makes() {
    let Some(_) = gpu() else { return };
    let mut rig = untampered(Recipe {
        fill: Fill::Spiral,
        ..recipe(SIDE, SIDE, "barrier")
    });
    rig.send(Command::View(View::Pass));
    let mut kinds = Vec::new();
    while !rig.passes().is_gpu_done {
        rig.send(Command::Step);
        kinds.extend(rig.passes().kind);
    }
    let stepped = rig.passes();
    assert_eq!(
        kinds,
        [
            [PassKind::ExactTurn].as_slice(),
            &[PassKind::Relaxation; 8],
            &[PassKind::UnionFind]
        ]
        .concat()
    );
    assert_eq!(
        (
            stepped.pass,
            stepped.union_find_pass,
            stepped.turn,
            stepped.is_search_done
        ),
        (11, Some(10), 11, false)
    );

    rig.send(Command::Solve);
    let (solve_timings, solved) = (
        rig.model.status.solve_timings.clone().unwrap(),
        rig.passes(),
    );
    assert_eq!(
        solve_timings
            .solves
            .map(|solve| (solve.timing.flood_passes(), solve.timing.turns)),
        [(Some(11), None), (None, Some(solved.turn.into()))]
    );
    assert!(solve_timings.excerpts.is_none() && solved.turn > SIDE * SIDE / 3);

    rig.act(Action::ToggleUnionFind);
    rig.send(Command::Solve);
    let plain = rig.passes();
    assert!(
        plain.pass > 100 && plain.union_find_pass.is_none(),
        "{plain:?}"
    );
    assert_eq!(
        rig.model.status.solve_timings.as_ref().unwrap().solves[0]
            .timing
            .flood_passes(),
        Some(plain.pass.into())
    );
    rig.send(Command::Reset);
    rig.send(Command::Seek(50));
    let midway = rig.passes();
    assert!(
        (1..midway.tiles).contains(&midway.active_tiles),
        "{midway:?}"
    );
}

#[test]
fn an_expected_board_shows_its_missing_and_extra_cells_at_its_generation() {
    let Some(_) = gpu() else { return };
    let start = soup(SIDE, SIDE, "Life", Edges::Wrap);
    let right = World {
        cells: expected(&start, 9),
        generation: 9,
        ..start.clone()
    };
    let mut board = right.cells.board().unwrap().clone();
    let [alive, dead] =
        [Cell::Alive, Cell::Dead].map(|cell| (0..SIDE).find(|&x| board.get(x, 7) == cell).unwrap());
    board.set(alive, 7, Cell::Dead).unwrap();
    board.set(dead, 7, Cell::Alive).unwrap();
    let mut rig = Rig::new(Origin::World(start), None, new_folder(), |_| {});
    format::save(
        &World {
            cells: Cells::Finite(board),
            ..right.clone()
        },
        Format::Rle,
        rig.path("wrong.rle"),
    )
    .unwrap();
    format::save(&right, Format::Rle, rig.path("right.rle")).unwrap();
    format::save(
        &soup(30, 30, "Life", Edges::Wrap),
        Format::Rle,
        rig.path("small.rle"),
    )
    .unwrap();

    rig.act(Action::Typed(Purpose::Expected, rig.path("wrong.rle")));
    let CompareMode::Expected(file) = rig.model.status.compare.clone() else {
        panic!("no file is expected")
    };
    rig.send(Command::Seek(file.generation.unwrap()));
    let frame = rig.frame();
    assert_eq!(
        frame
            .difference
            .map(|found| (found.cells, found.x, found.y)),
        Some((2, 0, 7))
    );
    let marks = pixels(frame.panes[0].overlay.as_ref().unwrap());
    assert_eq!(
        [alive, dead].map(|x| marks[(7 * SIDE + x) as usize]),
        [rgb(DIFFERENT); 2]
    );
    let mut visited = Vec::new();
    for step in [0, 1, 1, -1] {
        rig.act(Action::StepDifference(step));
        let (_, cell) = rig.model.chosen_difference().unwrap();
        let states = if cell.x == alive.into() {
            [State::Alive, State::Dead]
        } else {
            [State::Dead, State::Alive]
        };
        assert_eq!((cell.y, cell.states), (7, states));
        visited.push(cell.x as u32);
    }
    let (first, second) = (alive.min(dead), alive.max(dead));
    assert_eq!(visited, [first, second, first, second]);

    rig.act(Action::Typed(Purpose::Expected, rig.path("small.rle")));
    assert!(rig.has_said("30 x 30") && rig.frame().difference.is_some());
    rig.act(Action::Typed(Purpose::Expected, rig.path("right.rle")));
    let frame = rig.frame();
    assert_eq!(
        (frame.expected.unwrap().name, frame.difference),
        ("right.rle".into(), None)
    );
}

#[test]
fn a_finished_race_stops_and_runs_again_over_the_same_distance() {
    let mut rig = Rig::generated(recipe(40, 40, "Life"));
    let spec = RaceSpec {
        distance: Some(50),
        ..engines(["cpu:skip=off", "reference"]).unwrap()
    };
    rig.act(Action::SetRace(spec));
    rig.act(Action::ToggleRace);
    for _ in 0..2 {
        assert!(!rig.model.status.compare.race().unwrap().is_finished());
        rig.wait(300);
        let race = rig.model.status.compare.race().unwrap();
        assert!(race.is_finish_checked && !rig.model.status.is_running);
        for side in &race.sides {
            assert_eq!(
                (side.generation, side.run.timing.computed_share),
                (50, Some(1.0))
            );
        }
        rig.send(Command::Reset);
    }
}

/// Saves the report of the comparison that is on, and returns the page.
fn report(rig: &mut Rig) -> String {
    rig.act(Action::Chose(Purpose::Report, rig.path("report.html")));
    rig.text("report.html")
}

#[test]
fn a_race_has_a_report_once_it_has_finished() {
    let mut rig = Rig::generated(recipe(40, 40, "Life"));
    rig.send(Command::Race(Some(RaceSpec {
        distance: Some(50),
        ..engines(["cpu", "reference"]).unwrap()
    })));
    rig.act(Action::Typed(Purpose::Report, rig.path("early")));
    assert!(rig.has_said("has not finished") && !rig.path("early.html").exists());
    rig.wait(300);
    let (page, options) = (report(&mut rig), recipe(40, 40, "Life").options());
    assert!(
        page.contains(&format!(
            "soupglass {options} --race --engines cpu,reference --distance 50"
        )),
        "{page}"
    );
    assert!(page.contains("The engines match") && !page.contains("download="));
}

#[test]
fn the_report_of_a_lockstep_check_holds_an_edited_board_or_the_mismatch() {
    let mut rig = Rig::generated(recipe(40, 40, "Life"));
    rig.send(Command::Seek(3));
    rig.paint(1, 1, Cell::Alive);
    rig.act(Action::ToggleLockstep);
    rig.act(Action::Typed(Purpose::Report, rig.path("early.html")));
    assert!(rig.has_said("othing has been checked"));
    rig.send(Command::Seek(10));
    let page = report(&mut rig);
    for words in [
        "From generation 3 to 10, every cell",
        "compare board.rle --engines cpu,reference --generations 7",
        "download=\"board.rle\"",
    ] {
        assert!(page.contains(words), "{words}: {page}");
    }

    let origin = Origin::Recipe(recipe(SIDE, SIDE, "Life"));
    let mut rig = Rig::new(origin, None, new_folder(), |setup| {
        setup.start_engine = Arc::new(start_wrong)
    });
    rig.act(Action::ToggleLockstep);
    rig.send(Command::Seek(13));
    let page = report(&mut rig);
    assert!(
        page.contains("differ in 1 cell. The first is at x = 70, y = 40."),
        "{page}"
    );
    assert_eq!(page.matches("<rect class=\"differs\"").count(), 2);
}
