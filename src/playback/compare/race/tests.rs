//! Tests a race, in which two engines run copies of a board and compare their cells at fixed
//! generations. The engines run on a simulated clock, so their timings are exact.

use super::*;
use crate::testing::{self, Stage, Tampered, soup, spoil};
use crate::{Cell, Edges, EngineKind, Simulation};
use std::time::{Duration, Instant};

const ENGINES: [EngineKind; 2] = [EngineKind::Cpu, EngineKind::Reference];

/// A distance that no test runs to its end.
const FAR: Option<u128> = Some(1 << 40);

/// Starts a race on a simulated clock, on which a generation takes the `cpu` engine 1 ms and the
/// `reference` engine 8 ms. The `cpu` engine gains a stray block at generation `faulty`.
fn race(world: World, distance: Option<u128>, faulty: Option<u128>) -> (Race, Clock) {
    let time = Arc::new(Mutex::new(Instant::now()));
    let (mut setup, read) = (Setup::new(Default::default(), 0), time.clone());
    setup.clock = Clock::new(move || *read.lock().unwrap());
    setup.start_engine = Arc::new(move |world, options, progress| {
        let (time, is_cpu, steps) = (time.clone(), options.kind == EngineKind::Cpu, Mutex::new(0));
        let hook = move |stage: Stage, simulation: &mut Simulation| {
            let mut steps = steps.lock().unwrap();
            *steps += u128::from(stage == Stage::AfterStep);
            *time.lock().unwrap() += Duration::from_millis(if is_cpu { 1 } else { 8 });
            if is_cpu && Some(*steps) == faulty {
                for (x, y) in [(5, 5), (6, 5), (5, 6), (6, 6)] {
                    spoil(simulation, x, y, Cell::Alive)?;
                }
            }
            Ok(())
        };
        Tampered::start(world, options, progress, Arc::new(hook))
    });
    let engines = ENGINES.map(|kind| EngineSpec::default().with_kind(kind));
    (
        Race::new(
            world,
            RaceSpec { engines, distance },
            &setup,
            &Progress::default(),
        )
        .unwrap(),
        setup.clock,
    )
}

fn run_until(
    race: &mut Race,
    clock: &Clock,
    is_far_enough: impl Fn(&RaceReport) -> bool,
) -> RaceReport {
    while !race.is_over() && !is_far_enough(&race.report()) {
        race.step(clock, &Progress::default()).unwrap();
    }
    race.report()
}

#[test]
fn sides_that_share_a_processor_get_equal_time_and_the_lead_is_their_ratio() {
    let world = soup(64, 64, "B3/S23", Edges::Wrap);
    let (mut race, clock) = race(world.clone(), FAR, None);
    let report = run_until(&mut race, &clock, |report| {
        report.sides[1].generation >= 330
    });
    let [fast, slow] = &report.sides;
    assert!(
        report.takes_turns
            && fast.run.timing.time.abs_diff(slow.run.timing.time) < Duration::from_millis(40)
    );
    let lead = report.lead.unwrap();
    assert_eq!(
        (lead.side, lead.times_faster.round(), lead.generations),
        (0, 8.0, slow.generation)
    );
    assert_eq!(
        [fast, slow].map(|side| side.rate().unwrap().round()),
        [1000.0, 125.0]
    );
    assert_eq!((report.checks, report.checked_through), (6, Some(320)));
    assert_eq!(
        race.runners[0].simulation.world().unwrap().cells,
        testing::expected(&world, fast.generation)
    );
}

#[test]
fn sides_on_processors_of_their_own_run_at_once_and_are_checked_all_the_same() {
    let (mut race, clock) = race(soup(64, 64, "B3/S23", Edges::Wrap), FAR, None);
    race.takes_turns = false;
    let report = run_until(&mut race, &clock, |report| {
        report.sides.iter().all(|side| side.generation > 64)
    });
    assert!(report.checks >= 4 && race.mismatch().unwrap().is_none());
}

#[test]
fn a_fault_of_the_leader_is_found_when_the_other_reaches_its_checkpoint() {
    let empty = World::new(
        crate::Board::new(crate::Size::square(32)).unwrap(),
        crate::Rule::CONWAY,
        Edges::Wrap,
    );
    let (mut race, clock) = race(empty.unwrap(), FAR, Some(20));
    let report = run_until(&mut race, &clock, |report| {
        report.sides[1].generation > 1000
    });
    assert_eq!(
        (report.sides[1].generation, report.checked_through),
        (64, Some(16))
    );
    let LiveMismatch { finding, example } = race.mismatch().unwrap().unwrap();
    let (generation, difference) = (finding.generation, finding.excerpts.difference);
    assert_eq!(finding.between, ["cpu", "reference"]);
    assert_eq!(
        finding.excerpts.boards.map(|board| board.population()),
        [4, 0]
    );
    assert_eq!(
        (generation, difference.cells, difference.x, difference.y),
        (Some(64), 4, 5, 5)
    );
    assert!(example.notes.comments[0].ends_with("--engines cpu,reference --generations 64"));
}

#[test]
fn a_flood_ends_the_race_whether_it_is_played_or_solved() {
    let world = soup(90, 70, "barrier", Edges::Dead);
    let (mut played, clock) = race(world.clone(), FAR, None);
    let midway = run_until(&mut played, &clock, |report| report.sides[1].generation > 4);
    assert!((0.001..0.999).contains(&midway.sides[1].progress) && midway.distance.is_none());
    let report = run_until(&mut played, &clock, |_| false);
    assert!(report.is_finish_checked && report.sides[0].generation == report.sides[1].generation);

    let (mut solved, _) = race(world, None, None);
    solved.solve(&Progress::default()).unwrap();
    let SolveTimings { solves, excerpts } = solved.solve_timings().unwrap();
    assert!(solved.is_over() && excerpts.is_none());
    assert_eq!(
        solves.map(|solve| solve.timing.turns),
        [None, Some(report.sides[1].generation)]
    );
}

#[test]
fn both_sides_stop_at_the_distance_and_the_lead_is_the_ratio_of_their_times() {
    let world = soup(64, 64, "B3/S23", Edges::Wrap);
    let (mut race, clock) = race(
        World {
            generation: 7,
            ..world.clone()
        },
        Some(333),
        None,
    );
    let midway = run_until(&mut race, &clock, |report| report.sides[0].is_finished);
    assert!(!midway.is_finished() && (0.05..0.5).contains(&midway.sides[1].progress));

    let report = run_until(&mut race, &clock, |_| false);
    assert!(report.is_finished() && report.is_finish_checked);
    for (side, runner) in report.sides.iter().zip(&mut race.runners) {
        assert_eq!((side.generation, side.progress), (340, 1.0));
        assert_eq!(
            runner.simulation.world().unwrap().cells,
            testing::expected(&world, 333)
        );
    }
    let [fast, slow] = report.sides.each_ref().map(|side| side.run.seconds());
    assert_eq!(report.lead.unwrap().times_faster, slow / fast);
}

#[test]
fn a_fault_after_the_last_checkpoint_is_found_at_the_finish() {
    let (mut race, clock) = race(soup(32, 32, "B/S", Edges::Wrap), Some(70), Some(70));
    let report = run_until(&mut race, &clock, |_| false);
    assert!(report.is_finished() && !report.is_finish_checked);
    assert_eq!(
        race.mismatch().unwrap().unwrap().finding.generation,
        Some(70)
    );
}

#[test]
fn the_picked_distance_takes_the_slower_side_some_seconds() {
    let (mut race, clock) = race(soup(32, 32, "B3/S23", Edges::Wrap), None, None);
    let report = run_until(&mut race, &clock, |_| false);
    let seconds = report.sides[1].run.seconds();
    assert!(
        (2.0..=5.0).contains(&seconds),
        "{seconds} s for {:?}",
        report.distance
    );
    assert!(matches!(report.distance, Some(200 | 500)));
}
