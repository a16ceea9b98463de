//! Tests a race, in which two engines run copies of a board and compare their cells at fixed
//! generations. The engines run on a simulated clock, so their timings are exact.

use super::*;
use crate::testing::{self, Stage, Tampered, soup, spoil};
use crate::{Cell, Edges, EngineKind, Simulation};
use std::time::{Duration, Instant};

const ENGINES: [EngineKind; 2] = [EngineKind::Cpu, EngineKind::Reference];

/// Starts a race on a simulated clock, on which a generation takes the `cpu` engine 1 ms and the
/// `reference` engine 8 ms. The `cpu` engine gains a stray block at generation `faulty`.
fn race(world: World, faulty: Option<u128>) -> (Race, Clock) {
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
        Race::new(world, engines, &setup, &Progress::default()).unwrap(),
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
    let (mut race, clock) = race(world.clone(), None);
    let report = run_until(&mut race, &clock, |report| {
        report.sides[1].generation >= 330
    });
    let [fast, slow] = &report.sides;
    assert!(report.takes_turns && fast.time.abs_diff(slow.time) < Duration::from_millis(40));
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
    let (mut race, clock) = race(soup(64, 64, "B3/S23", Edges::Wrap), None);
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
    let (mut race, clock) = race(empty.unwrap(), Some(20));
    let report = run_until(&mut race, &clock, |report| {
        report.sides[1].generation > 1000
    });
    assert_eq!(
        (report.sides[1].generation, report.checked_through),
        (64, Some(16))
    );
    let LiveMismatch {
        generation,
        difference,
        example,
    } = race.mismatch().unwrap().unwrap();
    assert_eq!(
        (generation, difference.cells, difference.x, difference.y),
        (Some(64), 4, 5, 5)
    );
    assert!(example.notes.comments[0].ends_with("--engines cpu,reference --generations 64"));
}

#[test]
fn a_flood_ends_the_race_whether_it_is_played_or_solved() {
    let world = soup(90, 70, "barrier", Edges::Dead);
    let (mut played, clock) = race(world.clone(), None);
    let report = run_until(&mut played, &clock, |_| false);
    assert!(report.is_finish_checked && report.sides[0].generation == report.sides[1].generation);

    let (mut solved, _) = race(world, None);
    solved.solve(&Progress::default()).unwrap();
    let SolveTimings { solves, difference } = solved.solve_timings().unwrap();
    assert!(solved.is_over() && difference.is_none());
    assert_eq!(
        solves.map(|solve| solve.turns),
        [None, Some(report.sides[1].generation)]
    );
}
