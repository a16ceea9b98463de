//! Tests a [`Session`] (one board with its history, counts, view and comparison) without a thread
//! or a window. The tests cover rewinding, undo, the cap on the history's memory, the lockstep
//! check against a second engine, recovery from a lost GPU, and the views. Where there is no
//! adapter, the parts that need a GPU are skipped.

use super::analysis::Ending;
use super::compare::lockstep::LockstepReport;
use super::document::clipboard;
use super::session::Session;
use super::timeline::Origin;
use super::timeline::edit::Edit;
use super::timeline::setup::Setup;
use super::view::death_times::CellOutcome;
use super::worker::mailbox::Mailbox;
use super::worker::pacing::Speed;
use super::worker::player::{Player, StartupOptions};
use super::worker::protocol::FrameRequest;
use crate::board::Rect;
use crate::engine::Completion;
use crate::engine::cycle::Cycle;
use crate::progress::Progress;
use crate::render::{Camera, Pane, Renderer, View, VisibleArea};
use crate::testing::{expected, gpu, own_gpu, read, recipe, solved, soup, start_wrong};
use crate::{Cell, Cells, Edges, EngineKind, EngineOptions, Fill, Recipe, World};
use std::sync::Arc;

/// A cap on the history's memory, in bytes, that no test reaches.
const ROOMY: u128 = 1 << 30;

fn start(origin: Origin, setup: Setup) -> Session {
    Session::new(origin, setup, View::Activity, &Progress::default()).unwrap()
}

fn open(world: World, kind: EngineKind) -> Session {
    start(Origin::World(world), Setup::new(kind.into(), ROOMY))
}

fn stroke(from: [i128; 2], to: [i128; 2], radius: f64, cell: Cell) -> Edit {
    Edit::Stroke {
        from,
        to,
        radius,
        cell: cell.into(),
    }
}

impl Session {
    fn world(&mut self) -> World {
        self.timeline.world()
    }

    fn ending(&self) -> Option<Ending> {
        self.analysis.ending(&self.timeline)
    }

    fn lockstep(&self) -> LockstepReport {
        self.comparer
            .mode(&self.timeline)
            .lockstep()
            .unwrap()
            .clone()
    }

    fn cells(&mut self) -> Cells {
        self.world().cells
    }

    /// Advances the board by `generations`.
    fn go(&mut self, generations: u128) {
        self.advance(generations, &Progress::default()).unwrap();
    }

    /// Counts the population, and checks that the count arrives at once.
    fn count(&mut self) {
        self.analysis.request_count(&mut self.timeline).unwrap();
        assert!(self.analysis.take_count(&self.timeline));
    }

    /// Makes an edit. Edits with the same `gesture` number are undone together.
    fn draw(&mut self, edit: &Edit, gesture: u64) {
        self.timeline
            .edit(edit, gesture, &Progress::default())
            .unwrap();
    }

    fn choose_rule(&mut self, rule: &str) {
        self.timeline
            .set_rule(rule.parse().unwrap(), &Progress::default())
            .unwrap();
    }

    fn solve(&mut self) {
        self.timeline.solve(&Progress::default()).unwrap();
        self.check_fixed_point(&Progress::default()).unwrap();
    }

    fn keep_checkpoint(&mut self) {
        self.timeline.checkpoint(&Progress::default()).unwrap();
    }
}

#[test]
fn rewinding_is_exact_across_edits_and_rule_changes_on_every_engine() {
    let finite = [EngineKind::Cpu, EngineKind::Reference]
        .into_iter()
        .chain(gpu().map(|_| EngineKind::Gpu))
        .map(|kind| (kind, Edges::Wrap));
    for (kind, edges) in finite.chain([(EngineKind::Hashlife, Edges::Unbounded)]) {
        let mut session = open(soup(90, 70, "B3/S23", edges), kind);
        let mut seen = Vec::new();
        for generation in 0..40 {
            match generation {
                5 | 22 => session.draw(
                    &stroke([3, 3], [60, generation], 2.0, Cell::Alive),
                    generation as u64,
                ),
                11 => session.choose_rule("HighLife"),
                8 | 22.. if generation % 4 == 0 => session.keep_checkpoint(),
                _ => {}
            }
            seen.push(session.world());
            session.go(1);
        }
        for generation in [39, 0, 30, 21, 22, 4, 5, 12, 10, 11, 38] {
            session.seek(generation, &Progress::default()).unwrap();
            assert_eq!(
                session.world(),
                seen[generation as usize],
                "{kind} at {generation}"
            );
        }
        assert_eq!(session.world().edges, edges);
    }
}

#[test]
fn conformance_of_rule_changes_and_rewinding_on_a_sleeping_board() {
    // The engines skip the tiles of a blinker and a beehive in Life, but both explode in Seeds.
    let world = read("x = 0, y = 0, rule = B3/S23:T700,200\n3o40$300b2o$299bo2bo$300b2o!");
    let play = |kind: EngineKind| {
        let mut session = open(world.clone(), kind);
        session.go(101);
        assert!(
            kind == EngineKind::Reference
                || session.timeline.simulation().work().active_share() == 0.0
        );
        session.keep_checkpoint();
        session.choose_rule("Seeds");
        session.go(3);
        session.choose_rule("B3/S23");
        session.go(90);
        [194, 150, 102, 100, 37, 194].map(|generation| {
            session.seek(generation, &Progress::default()).unwrap();
            session.cells().hash()
        })
    };
    let expected = play(EngineKind::Reference);
    for kind in [EngineKind::Cpu]
        .into_iter()
        .chain(gpu().map(|_| EngineKind::Gpu))
    {
        assert_eq!(play(kind), expected, "{kind}");
    }
}

#[test]
fn history_stays_under_its_cap_and_still_reaches_every_generation() {
    let recipe = recipe(256, 256, "B3/S23");
    let cap = recipe.size.packed_bytes() * 7 / 2;
    let mut session = start(
        Origin::Recipe(recipe),
        Setup::new(EngineKind::Cpu.into(), cap),
    );
    for _ in 0..30 {
        session.go(3);
        session.keep_checkpoint();
        assert!((1..=cap).contains(&session.timeline.history_bytes()));
    }
    session.seek(7, &Progress::default()).unwrap();
    assert_eq!(session.cells(), expected(&recipe.generate().unwrap(), 7));
    for group in 0..40 {
        session.draw(
            &stroke(
                [0, 0],
                [255, 255],
                9.0,
                if group % 2 == 0 {
                    Cell::Alive
                } else {
                    Cell::Dead
                },
            ),
            group,
        );
        assert!(session.timeline.history_bytes() <= cap && session.timeline.last_edit().is_some());
    }
}

#[test]
fn undo_and_redo_take_a_whole_stroke_and_go_back_in_time() {
    let (mut session, progress) = (
        open(soup(80, 80, "B3/S23", Edges::Wrap), EngineKind::Cpu),
        Progress::default(),
    );
    session.go(3);
    let before = session.cells();
    session.draw(&stroke([0, 0], [40, 40], 1.0, Cell::Alive), 1);
    session.draw(&stroke([40, 40], [79, 0], 1.0, Cell::Alive), 1);
    let after = session.cells();
    assert!(before != after && session.timeline.last_edit().is_some());
    for generations in [0, 10] {
        session.go(generations);
        session.timeline.undo(&progress).unwrap();
        assert_eq!(
            (
                session.timeline.generation(),
                session.cells(),
                session.timeline.last_edit().is_some()
            ),
            (3, before.clone(), false)
        );
        session.go(generations);
        session.timeline.redo(&progress).unwrap();
        assert_eq!(
            (session.timeline.generation(), session.cells()),
            (3, after.clone())
        );
    }
    assert!(session.timeline.redo(&progress).is_err());
}

#[test]
fn a_fast_stroke_has_no_gaps_and_costs_what_it_touches() {
    let empty = Recipe {
        fill: Fill::Empty,
        ..recipe(8192, 8192, "B3/S23")
    };
    let mut session = start(
        Origin::Recipe(empty),
        Setup::new(EngineKind::Cpu.into(), ROOMY),
    );
    session.draw(&stroke([0, 0], [8191, 4000], 0.3, Cell::Alive), 1);
    assert!(session.timeline.history_bytes() < empty.size.packed_bytes() / 20);
    let Cells::Finite(board) = session.cells() else {
        unreachable!()
    };
    assert_eq!(board.population(), 8192);
    assert!(
        (0..8192)
            .all(|x| board.get(x, (f64::from(x) * 4000.0 / 8191.0).round() as u32) == Cell::Alive)
    );
}

#[test]
fn opening_a_wall_lets_a_settled_flood_go_on() {
    for kind in [EngineKind::Cpu, EngineKind::Reference]
        .into_iter()
        .chain(gpu().map(|_| EngineKind::Gpu))
    {
        let mut session = open(read(".*X**\n**X**\n"), kind);
        session.go(10);
        assert_eq!(
            (session.ending(), session.cells().population()),
            (Some(Ending::Settled), Ok(4))
        );
        session.draw(&stroke([2, 0], [2, 0], 0.1, Cell::Dead), 1);
        session.go(1);
        assert_eq!(
            (session.ending(), session.cells().population()),
            (None, Ok(2))
        );
    }
}

#[test]
fn a_rule_change_keeps_the_board_and_its_edges() {
    let world = soup(40, 30, "B3/S23", Edges::Wrap);
    let mut session = open(world.clone(), EngineKind::Cpu);
    ["barrier", "Seeds", "Life"]
        .into_iter()
        .for_each(|rule| session.choose_rule(rule));
    assert_eq!(session.world(), world);
}

#[test]
fn a_full_history_forgets_old_edits_but_never_the_last_gesture() {
    // With a cap of 0, the history cannot even keep the starting board.
    for cap in [0, 20_000] {
        let mut session = start(
            Origin::World(soup(200, 200, "Life", Edges::Wrap)),
            Setup::new(EngineKind::Cpu.into(), cap),
        );
        for gesture in 0..60 {
            let (before, cell) = (
                session.cells(),
                if gesture % 2 == 0 {
                    Cell::Alive
                } else {
                    Cell::Dead
                },
            );
            session.draw(&stroke([0, 0], [199, 199], 9.0, cell), gesture);
            session.draw(&stroke([199, 199], [0, 199], 9.0, cell), gesture);
            let after = session.cells();
            session.timeline.undo(&Progress::default()).unwrap();
            assert_eq!(session.cells(), before);
            session.timeline.redo(&Progress::default()).unwrap();
            assert_eq!(session.cells(), after);
        }
        assert!(session.timeline.entry_count() < 120 && session.timeline.last_edit().is_some());
    }
}

/// Opens a session with the lockstep check on. If `is_wrong` is set, its engine corrupts the cell
/// at 70, 40 in generation 13, and whenever it solves barrier death.
fn comparing(world: World, kind: EngineKind, is_wrong: bool) -> Session {
    let mut setup = Setup::new(kind.into(), ROOMY);
    if is_wrong {
        setup.start_engine = Arc::new(start_wrong);
    }
    let mut session = start(Origin::World(world), setup);
    session
        .comparer
        .start_lockstep(&mut session.timeline, &Progress::default())
        .unwrap();
    session
}

#[test]
fn live_comparison_verifies_a_right_engine_whole_or_by_tiles() {
    let Some(_) = gpu() else { return };
    for (rule, edges) in [
        ("B3/S23", Edges::Wrap),
        ("B03/S23", Edges::Dead),
        ("barrier-porous", Edges::Dead),
    ] {
        let mut session = comparing(soup(300, 200, rule, edges), EngineKind::Gpu, false);
        session.go(20);
        let (state, reached) = (session.lockstep(), session.timeline.generation());
        assert_eq!(
            (
                state.through,
                state.has_sampled,
                session.comparer.mismatch.as_ref()
            ),
            (Some(reached), false, None)
        );
        assert!(reached == 20 || session.ending() == Some(Ending::Settled));

        // The `cpu` engine is checked by the slow reference engine, which takes a tile at a time.
        let mut session = comparing(soup(700, 600, rule, edges), EngineKind::Cpu, false);
        (0..9).for_each(|_| session.go(3));
        let (state, reached) = (session.lockstep(), session.timeline.generation());
        assert_eq!(
            (
                state.through,
                state.has_sampled,
                session.comparer.mismatch.as_ref()
            ),
            (Some(reached), true, None)
        );
        assert!(reached == 27 || session.ending() == Some(Ending::Settled));
    }
}

#[test]
fn live_comparison_stops_at_a_wrong_engine_shows_the_cell_and_keeps_an_example() {
    let mut session = comparing(
        soup(200, 150, "B3/S23", Edges::Wrap),
        EngineKind::Reference,
        true,
    );
    while session.comparer.mismatch.as_ref().is_none() {
        session.go(1);
    }
    let mismatch = session.comparer.mismatch.clone().unwrap();
    assert_eq!(
        (mismatch.finding.generation, session.lockstep().through),
        (Some(13), Some(12))
    );
    assert_eq!(
        (
            mismatch.finding.excerpts.difference.cells,
            mismatch.finding.excerpts.difference.x,
            mismatch.finding.excerpts.difference.y
        ),
        (1, 70, 40)
    );

    let differences = session
        .comparer
        .differences(&mut session.timeline)
        .unwrap()
        .unwrap();
    let layer = differences.layer(VisibleArea {
        area: Rect::cell(70, 40),
        level: 0,
        is_up_close: true,
    });
    let marked: Vec<usize> = (0..)
        .zip(layer.picture.clone().into_shares().unwrap())
        .filter(|(_, share)| *share != [0; 4])
        .map(|(index, _)| index)
        .collect();
    assert_eq!(marked, [70]);

    let mut replayed = start_wrong(
        (*mismatch.example).clone(),
        &EngineKind::Cpu.into(),
        &Progress::default(),
    )
    .unwrap();
    replayed.advance(1).unwrap();
    assert_ne!(
        replayed.into_world().unwrap().cells,
        expected(&mismatch.example, 1)
    );
}

#[test]
fn live_comparison_checks_a_fixed_point_against_the_search() {
    for is_wrong in [false, true] {
        let mut session = comparing(
            soup(120, 90, "barrier", Edges::Dead),
            EngineKind::Cpu,
            is_wrong,
        );
        session.solve();
        assert_eq!(
            (
                session.lockstep().matches_search,
                session.comparer.mismatch.as_ref().is_some()
            ),
            (!is_wrong, is_wrong)
        );
    }
}

#[test]
fn a_lost_device_is_recovered_from_the_last_checkpoint() {
    let Some(gpu) = own_gpu(wgpu::Limits::defaults()) else {
        return;
    };
    let world = soup(100, 100, "B3/S23", Edges::Wrap);
    let options = EngineOptions {
        gpu: Some(gpu.clone()),
        ..EngineKind::Gpu.into()
    };
    let mut session = start(Origin::World(world.clone()), Setup::new(options, ROOMY));
    session.go(25);
    gpu.device.destroy();
    assert!(session.advance(5, &Progress::default()).is_err());
    let goal = session.timeline.now();
    session
        .timeline
        .repair(goal, EngineKind::Gpu, &Progress::default())
        .unwrap();
    assert_eq!(
        (session.timeline.simulation().engine(), session.cells()),
        (EngineKind::Gpu, expected(&world, 25))
    );
}

#[test]
fn conformance_of_edits_rule_changes_and_rewinds_while_work_is_still_queued() {
    let world = Recipe {
        density: Some(0.03),
        ..recipe(700, 400, "Life")
    }
    .generate()
    .unwrap();
    let play = |kind: EngineKind| {
        let mut session = open(world.clone(), kind);
        let go_without_waiting = |session: &mut Session, generations: u128| {
            session
                .timeline
                .store()
                .set_completion(Completion::LeaveQueued)
                .unwrap();
            session.go(generations);
        };
        go_without_waiting(&mut session, 301);
        session.draw(&stroke([100, 30], [140, 34], 1.0, Cell::Alive), 1);
        go_without_waiting(&mut session, 150);
        session.choose_rule("HighLife");
        go_without_waiting(&mut session, 99);
        session.seek(320, &Progress::default()).unwrap();
        go_without_waiting(&mut session, 250);
        session.world()
    };
    assert!(gpu().is_none() || play(EngineKind::Gpu) == play(EngineKind::Cpu));
}

#[test]
fn a_board_at_full_speed_is_counted_and_drawn_without_draining_the_queue() {
    let Some(gpu) = own_gpu(wgpu::Limits::defaults()) else {
        return;
    };
    let world = soup(512, 512, "Seeds", Edges::Wrap);
    let startup = StartupOptions {
        file_to_ask_about: None,
        is_lossy: false,
        origin: Origin::World(world.clone()),
        file: None,
        notices: Vec::new(),
        view: View::Activity,
        speed: Speed::MAX,
        is_running: true,
        check: None,
        backup_folder: None,
    };
    let setup = Setup::new(
        EngineOptions {
            gpu: Some(gpu.clone()),
            ..EngineKind::Gpu.into()
        },
        0,
    );
    let mailbox = Arc::new(Mailbox::new(|| {}));
    let mut player = Player::new(startup, setup, mailbox.clone(), &Progress::default()).unwrap();
    let main = Some(Camera::fitting(world.cells.extent(), [64.0; 2]).visible([64.0; 2]));
    // This closure returns the plot once it has `points` points, with the number of times that the
    // GPU's queue has been drained. The first steps may be waited for, because the board is not yet
    // behind its speed, so only the later drains are compared.
    let mut run_until_counted = |points: usize| loop {
        player.ask_for_frame(FrameRequest {
            main,
            ..Default::default()
        });
        player.work_in_background(&Progress::default());
        if let Some(status) = mailbox
            .take()
            .status
            .filter(|status| status.plot.concat().len() >= points)
        {
            break (
                status.plot,
                gpu.drains.load(std::sync::atomic::Ordering::Relaxed),
            );
        }
    };
    let ((_, drains_before), (plot, drains)) = (run_until_counted(3), run_until_counted(6));
    assert_eq!(drains, drains_before);

    let mut checker = crate::Simulation::new(world, &EngineKind::Cpu.into()).unwrap();
    for [generation, population] in plot.concat() {
        checker
            .advance(generation as u128 - checker.generation())
            .unwrap();
        assert_eq!(
            checker.population(),
            Ok(population as u128),
            "at {generation}"
        );
    }
}

#[test]
fn frames_allocate_nothing_on_the_gpu_while_the_board_runs_and_the_camera_moves() {
    let Some(gpu) = own_gpu(wgpu::Limits::defaults()) else {
        return;
    };
    let mut renderer = Renderer::new(&gpu);
    let target = renderer
        .target([64, 64], wgpu::TextureFormat::Rgba8Unorm)
        .unwrap();
    for kind in [EngineKind::Gpu, EngineKind::Cpu] {
        let setup = Setup::new(
            EngineOptions {
                gpu: Some(gpu.clone()),
                ..kind.into()
            },
            0,
        );
        let mut session = start(Origin::World(soup(600, 400, "B3/S23", Edges::Wrap)), setup);
        let mut draw_frame = |frame: i128| {
            session.go(1);
            session.count();
            let panes = [64, 256].map(|side| {
                let camera = Camera::fitting(Rect::square(3 * frame, frame, side), [64.0; 2]);
                let layer = session
                    .layer(0, camera.visible([64.0; 2]), Some(&gpu))
                    .unwrap();
                Pane {
                    layer,
                    camera,
                    viewport: [0, 0, 64, 64],
                }
            });
            let mut encoder = gpu.encoder("frame");
            drop(
                renderer
                    .draw(&mut encoder, &target, &panes, Default::default(), 1.0)
                    .unwrap(),
            );
            gpu.submit(encoder).unwrap();
            gpu.allocations.load(std::sync::atomic::Ordering::Relaxed)
        };
        let counts: Vec<u32> = (0..80).map(&mut draw_frame).collect();
        assert_eq!(counts[40], counts[79], "{kind}: {counts:?}");
    }
}

#[test]
fn a_circling_glider_is_first_quiet_and_then_periodic() {
    let mut session = open(
        read("x = 3, y = 3, rule = B3/S23:T50,60\nbo$2bo$3o!"),
        EngineKind::Cpu,
    );
    let mut endings = Vec::new();
    while session.timeline.generation() < 20_000 {
        session.count();
        session
            .analysis
            .confirm_cycle(&session.timeline, &Progress::default())
            .unwrap();
        endings.push(session.ending());
        session.go(7);
    }
    endings.dedup();
    assert_eq!(
        endings,
        [
            None,
            Some(Ending::Quiet),
            Some(Ending::Periodic(Cycle {
                start: 0,
                period: 1200
            }))
        ]
    );
}

#[test]
fn the_busiest_region_is_where_things_change_and_not_where_most_live() {
    let still = "2o2b".repeat(20);
    let mut session = open(
        read(&format!(
            "x = 0, y = 0, rule = B3/S23:P600,600\n{still}${still}400$500bb2o$500b2o$500bbo!"
        )),
        EngineKind::Cpu,
    );
    session.set_view(View::Density);
    session.go(6);
    assert!(
        session
            .busiest_region(&Progress::default())
            .unwrap()
            .grown(8)
            .contains(Rect::cell(501, 402))
    );
}

#[test]
fn each_search_for_the_busiest_region_goes_on_to_the_next_and_then_starts_again() {
    let mut session = open(
        read("x = 0, y = 0, rule = B3/S23:T400,400\n38$39b2o$38b2o$39bo100$230bo$231bo$229b3o!"),
        EngineKind::Cpu,
    );
    session.go(12);
    let [first, second, third] =
        [(); 3].map(|()| session.busiest_region(&Progress::default()).unwrap());
    assert!(
        first == third && (first.x - second.x).abs() > 150,
        "{first:?}, {second:?}, {third:?}"
    );
}

#[test]
fn death_times_give_each_cell_its_turn_also_after_solving() {
    let world = read(".***X*\nXXXXXX\n");
    let mut session = open(world.clone(), EngineKind::Cpu);
    session.solve();
    session.set_view(View::DeathTime);
    session.prepare_view(&Progress::default()).unwrap();
    let fates = [0, 1, 3, 4, 5].map(|x| {
        session
            .presenter
            .probe(&mut session.timeline, [x, 0])
            .unwrap()
            .unwrap()
            .1
            .unwrap()
    });
    assert_eq!(
        fates,
        [
            CellOutcome::Unchanged,
            CellOutcome::DiesIn(1),
            CellOutcome::DiesIn(3),
            CellOutcome::Unchanged,
            CellOutcome::SealedOff
        ]
    );
    assert_eq!(session.cells(), solved(&world));
}

#[test]
fn the_clipboard_gets_rle_without_a_grid() {
    let mut session = open(
        read("x = 3, y = 3, rule = B36/S23:T9,9\nbo$2bo$3o!"),
        EngineKind::Cpu,
    );
    let rule = session.world().rule;
    assert_eq!(
        clipboard::text_of(session.timeline.store(), rule, Rect::square(3, 3, 4), 1000).unwrap(),
        "x = 4, y = 4, rule = B36/S23\nbo$2bo$3o!\n"
    );
}

#[test]
fn a_pattern_from_which_gliders_escape_ends_with_its_lifespan() {
    let mut session = open(read("b2o$2o$bo!"), EngineKind::Auto);
    while session.timeline.generation() < 3000 {
        session.count();
        if session.analysis.suspects_escape(&session.timeline) {
            let progress = Progress::default();
            session
                .analysis
                .look_for_escape(&mut session.timeline, &progress)
                .unwrap();
        }
        session.go(7);
    }
    let wanted = Ending::Escaping {
        lifespan: 1103,
        spaceships: 6,
    };
    assert_eq!(session.ending(), Some(wanted));
    session.draw(&stroke([0, 0], [9, 0], 0.1, Cell::Alive), 1);
    assert_eq!(session.ending(), None);
}

#[test]
fn an_erased_cell_leaves_no_trail_and_one_that_dies_does() {
    let Some(gpu) = own_gpu(wgpu::Limits::defaults()) else {
        return;
    };
    let mut renderer = Renderer::new(&gpu);
    let mut recency = crate::render::Recency::new(&gpu).unwrap();
    let mut session = open(
        read("x = 8, y = 8, rule = B3/S23:T8,8\no3bo!"),
        EngineKind::Cpu,
    );
    session.set_view(View::Trails);
    let camera = Camera::fitting(Rect::square(0, 0, 8), [8.0; 2]);
    let camera = Camera {
        scale: 1.0,
        ..camera
    };
    let mut draw = |session: &mut Session| {
        let picture = session
            .layer(0, camera.visible([8.0; 2]), Some(&gpu))
            .unwrap();
        let mut encoder = gpu.encoder("frame");
        let layer = recency
            .update(&mut renderer, &mut encoder, &picture)
            .unwrap();
        gpu.submit_and_wait(encoder).unwrap();
        let pane = Pane {
            layer,
            camera,
            viewport: [0, 0, 8, 8],
        };
        renderer.pixels(&[pane], Default::default()).unwrap()
    };
    draw(&mut session);
    session.draw(&stroke([0, 0], [0, 0], 0.1, Cell::Dead), 1);
    let pixels = draw(&mut session);
    assert_eq!(pixels[0], pixels[2]);
    session.go(1);
    let pixels = draw(&mut session);
    assert_ne!(pixels[4], pixels[2]);
}
