//! Tests that skipping settled tiles is exact on the `cpu` and `gpu` engines. In long runs, tiles
//! settle and become active again, and the results are compared with those of the reference engine,
//! which never skips. A *seam* is where the edges of a torus meet.

use super::super::{Completion, Engine, Steps, cpu, gpu as gpu_engine};
use crate::board::downsample::Blocks;
use crate::progress::Progress;
use crate::testing::{expected, gpu, read, recipe, seeded};
use crate::{
    Board, Cells, Edges, EngineKind, EngineOptions, Fuse, LifeRule, Recipe, Simulation, Size, Skip,
    World,
};
use proptest::prelude::*;
use proptest::sample::select;

const BLOCK: &str = "2o$2o!";
const BLINKER: &str = "3o!";
const PULSAR: &str = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!";
const PENTADECATHLON: &str = "2bo4bo$2ob4ob2o$2bo4bo!";
const R_PENTOMINO: &str = "b2o$2o$bo!";
/// Gliders that fly south-east, north-west, north-east and south-west.
const GLIDERS: [&str; 4] = ["bo$2bo$3o!", "3o$o$bo!", "3o$2bo$bo!", "bo$o$3o!"];
/// The moon, a spaceship of Seeds that moves a cell every generation, heading east, west, south and
/// north.
const MOONS: [&str; 4] = ["o$bo$bo$o!", "bo$o$o$bo!", "o2bo$b2o!", "b2o$o2bo!"];
const SEEDS: LifeRule = LifeRule {
    birth: 1 << 2,
    survival: 0,
};

fn pattern(rle: &str) -> Board {
    let cells = read(&format!("x=0,y=0\n{rle}")).cells;
    cells.crop(cells.extent()).unwrap()
}

fn board_with(width: u32, height: u32, objects: &[(&str, i128, i128)]) -> Board {
    let mut board = Board::new(Size::new(width, height).unwrap()).unwrap();
    for &(rle, x, y) in objects {
        board.paste(&pattern(rle), x, y).unwrap();
    }
    board
}

/// The engines that skip, run in lockstep with the reference engine.
struct Lockstep {
    reference: Simulation,
    /// Each engine comes with a description of its settings.
    engines: Vec<(String, Simulation)>,
}

impl Lockstep {
    /// Starts the `cpu` engine and, if there is an adapter, `gpu` engines for each of `fuses`. Each
    /// setting runs on the adapter's own kernels and on those that hardware gets. The hardware
    /// kernels alternate between using subgroups and not.
    fn new(board: Board, rule: &str, edges: Edges, fuses: &[Fuse]) -> Self {
        let world = World::new(board, rule.parse().unwrap(), edges).unwrap();
        let start = |options: EngineOptions| Simulation::new(world.clone(), &options).unwrap();
        let mut engines = vec![("cpu".to_owned(), start(EngineKind::Cpu.into()))];
        for (gpu, (index, &fuse)) in gpu().iter().cycle().zip(fuses.iter().enumerate()) {
            let options = EngineOptions {
                fuse,
                ..EngineKind::Gpu.into()
            };
            if gpu.is_software() {
                engines.push((format!("gpu with fuse {fuse:?}"), start(options.clone())));
            }
            let has_subgroups = index.is_multiple_of(2) == (edges == Edges::Wrap);
            let engine = gpu_engine::tests::start_as_on_hardware(&world, gpu, fuse, has_subgroups);
            let mut simulation = start(EngineKind::Reference.into());
            simulation.engine = Box::new(engine);
            engines.push((
                format!("hardware's kernels with fuse {fuse:?}, subgroups {has_subgroups}"),
                simulation,
            ));
        }
        Self {
            reference: start(EngineKind::Reference.into()),
            engines,
        }
    }

    /// Applies `act` to the reference and to every engine, and then checks that they agree.
    fn on_each(&mut self, act: impl Fn(&mut Simulation) -> crate::Result<()>) {
        act(&mut self.reference).unwrap();
        for (_, engine) in &mut self.engines {
            act(engine).unwrap();
        }
        self.assert_agreement();
    }

    fn advance(&mut self, strides: &[u128]) {
        for &generations in strides {
            self.on_each(|simulation| simulation.advance(generations));
        }
    }

    /// Checks that every engine has the reference's cells. It checks counts and pictures too,
    /// because they are recomputed only where tiles have been active.
    fn assert_agreement(&mut self) {
        let summary = |simulation: &mut Simulation| {
            let store = simulation.store();
            let blocks = Blocks::covering(store.extent(), 3);
            let picture = store.downsample(blocks).unwrap().into_shares().unwrap();
            (
                store.cells(&Progress::default()).unwrap(),
                store.counts().unwrap().population,
                picture,
            )
        };
        let (cells, population, picture) = summary(&mut self.reference);
        for (name, engine) in &mut self.engines {
            let place = format!("{name} in generation {}", engine.generation);
            let (its_cells, its_population, its_picture) = summary(engine);
            assert_eq!(its_cells.difference(&cells), Ok(None), "{place}");
            assert_eq!(its_population, population, "{place}");
            assert_eq!(
                engine.store().has_lookback(),
                self.reference.store().has_lookback(),
                "{place}"
            );
            // Engines may round a share differently.
            let mut shares = its_picture
                .as_flattened()
                .iter()
                .zip(picture.as_flattened());
            assert_eq!(
                shares.position(|(a, b)| a.abs_diff(*b) > u8::from(*b > 0)),
                None,
                "the picture of {place}"
            );
        }
    }

    /// Runs on, and checks that every engine computes at most `share` of the board. Without this
    /// check, a run would prove nothing about skipping.
    fn assert_active_at_most(&mut self, share: f64) {
        // Sixty generations are whole passes at every tested depth. That matters because a single
        // generation after a pass of even depth computes all tiles.
        self.advance(&[60]);
        for (name, engine) in &self.engines {
            let active = engine.work().active_share();
            assert!(active <= share, "{name} has {active} active");
        }
    }
}

const FUSES: [Fuse; 3] = [Fuse::Off, Fuse::Depth(3), Fuse::Depth(4)];

#[test]
fn conformance_of_gliders_that_cross_tile_corners_and_the_seam_into_ash() {
    // The last tiles of both engines are one cell wide and one high.
    let (width, height) = (3585, 257);
    let objects = [
        (GLIDERS[0], width - 40, height - 40),
        (BLOCK, 30, 30),
        (GLIDERS[1], 512 + 40, 128 + 40),
        (BLINKER, 512 - 35, 128 - 35),
        (GLIDERS[2], 2240 - 40, 64 + 38),
        (BLOCK, 2240 + 30, 64 - 31),
        (GLIDERS[3], 1792 + 20, height - 22),
        (BLINKER, 1792 - 45, 42),
    ];
    let mut field = Lockstep::new(
        board_with(width as u32, height as u32, &objects),
        "B3/S23",
        Edges::Wrap,
        &FUSES,
    );
    field.advance(&[101, 1, 64, 2, 137]);
    field.assert_active_at_most(0.7);
}

#[test]
fn conformance_of_odd_periods_among_sleeping_tiles() {
    for edges in [Edges::Wrap, Edges::Dead] {
        let objects = [
            (PULSAR, 506, 58),
            (PENTADECATHLON, 219, 31),
            (BLINKER, 510, 200),
            (BLINKER, 700, 288),
        ];
        let mut field = Lockstep::new(board_with(1025, 289, &objects), "B3/S23", edges, &FUSES);
        field.advance(&[90, 15, 45, 3, 1, 1, 96, 31]);
        field.assert_active_at_most(0.5);
    }
}

#[test]
fn conformance_of_dying_cells_among_sleeping_tiles() {
    for edges in [Edges::Wrap, Edges::Dead] {
        // The objects are two spaceships at the speed of light, a still life in the way of one, and
        // a cell that dies slowly.
        let objects = [
            ("BA$BA!", 900, 63),
            ("2A$2B!", 447, 30),
            (".A$3A$.A!", 60, 63),
            ("A!", 700, 200),
        ];
        let mut board = board_with(1025, 481, &[]);
        for (runs, x, y) in objects {
            let cells = read(&format!("x=0,y=0,rule=345/2/70\n{runs}")).cells;
            board
                .paste(&cells.crop(cells.extent()).unwrap(), x, y)
                .unwrap();
        }
        let mut field = Lockstep::new(board, "345/2/70", edges, &[Fuse::Off]);
        field.advance(&[45, 1, 22, 1, 1, 2, 33]);
        field.assert_active_at_most(0.6);
        field.on_each(|simulation| simulation.write(&pattern(MOONS[0]), 300, 300));
        field.advance(&[1, 70]);
    }
}

#[test]
fn conformance_of_a_wide_neighbourhood_among_sleeping_tiles() {
    // This bug flies south-east, through a corner of the tiles and over the seam. Blocks stand
    // still.
    const BUG: &str = "4b2o$2b2ob3o$b2o2b5o$bo4b4o$o5b4o$3o3b4o$b9o$b8o$2b6o$2b5o!";
    const WIDE_BLOCK: &str = "6o$6o$6o$6o$6o$6o!";
    for edges in [Edges::Wrap, Edges::Dead] {
        let objects = [
            (BUG, 1000, 590),
            (WIDE_BLOCK, 1030, 20),
            (WIDE_BLOCK, 2045, 300),
        ];
        let mut field = Lockstep::new(board_with(2049, 641, &objects), "Bugs", edges, &[Fuse::Off]);
        field.on_each(|simulation| simulation.keep_lookback(true));
        field.advance(&[41, 1, 1, 30]);
        field.assert_active_at_most(0.85);
        field.on_each(|simulation| simulation.write(&pattern(BUG), 2020, 280));
        field.advance(&[1, 30]);
    }
}

#[test]
fn conformance_of_a_background_that_flashes() {
    for (rule, edges) in [
        ("B0123478/S01234678", Edges::Wrap),
        ("B03/S23", Edges::Wrap),
        ("B0/S", Edges::Dead),
    ] {
        let mut field = Lockstep::new(
            board_with(600, 321, &[(R_PENTOMINO, 510, 62)]),
            rule,
            edges,
            &FUSES,
        );
        field.advance(&[77, 1, 40, 2, 33]);
        field.assert_active_at_most(0.8);
    }
}

#[test]
fn conformance_of_edits_and_the_lookback_on_a_sleeping_board() {
    let objects = [(BLINKER, 222, 15), (BLOCK, 511, 127), (BLINKER, 560, 170)];
    let mut field = Lockstep::new(
        board_with(700, 300, &objects),
        "B3/S23",
        Edges::Wrap,
        &FUSES,
    );
    field.advance(&[81]);
    field.assert_active_at_most(0.0);
    field.on_each(|simulation| simulation.keep_lookback(true));
    field.advance(&[1, 1, 1, 6]);
    field.on_each(|simulation| simulation.write(&pattern(GLIDERS[0]), 500, 117));
    field.advance(&[1, 1, 1, 70, 1, 1, 35]);
    field.on_each(|simulation| simulation.keep_lookback(false));
    field.on_each(|simulation| simulation.write(&pattern("o!"), 223, 15));
    field.advance(&[2, 67]);
    field.on_each(|simulation| simulation.keep_lookback(true));
    field.advance(&[1, 2, 41]);
}

#[test]
fn conformance_of_a_sleeping_board_in_the_far_future() {
    let board = board_with(
        300,
        100,
        &[(BLINKER, 222, 15), (BLOCK, 127, 63), ("3o$o!", 30, 30)],
    );
    let mut field = Lockstep::new(board, "B3/S23", Edges::Dead, &FUSES);
    field.reference.advance(101).unwrap();
    for (_, engine) in &mut field.engines {
        engine.advance((1 << 60) + 1).unwrap();
    }
    field.assert_agreement();
}

/// An operation that a property test applies to every engine.
#[derive(Clone, Debug)]
enum Act {
    Advance(u128),
    Write(&'static str, i128, i128),
    KeepLookback(bool),
}

impl Act {
    fn apply(&self, simulation: &mut Simulation) -> crate::Result<()> {
        match *self {
            Self::Advance(generations) => simulation.advance(generations),
            Self::Write(rle, x, y) => simulation.write(&pattern(rle), x, y),
            Self::KeepLookback(keep) => simulation.keep_lookback(keep),
        }
    }
}

fn act() -> impl Strategy<Value = Act> {
    let objects = select([&GLIDERS[..], &[BLOCK, BLINKER, PULSAR, R_PENTOMINO]].concat());
    // The places are close to the corners of tiles, and to the board's edges.
    let place = (
        select(vec![0, 224, 256, 448, 512]),
        select(vec![0, 32, 128, 256]),
        -14..14i128,
        -14..14i128,
    );
    prop_oneof![
        2 => (1..4u128).prop_map(Act::Advance),
        3 => (30..90u128).prop_map(Act::Advance),
        2 => (objects, place).prop_map(|(rle, (x, y, right, down))| Act::Write(rle, x + right, y + down)),
        1 => any::<bool>().prop_map(Act::KeepLookback),
    ]
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn conformance_of_any_run_on_a_sparse_board(
        (width, height) in (select(vec![449, 513, 520]), select(vec![257, 287])),
        edges in select(vec![Edges::Wrap, Edges::Dead]),
        fuse in select(vec![Fuse::Off, Fuse::Depth(2), Fuse::Depth(5)]),
        acts in prop::collection::vec(act(), 16),
    ) {
        let mut field = Lockstep::new(board_with(width, height, &[]), "B3/S23", edges, &[fuse]);
        for act in acts {
            field.on_each(|simulation| act.apply(simulation));
        }
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn conformance_of_edits_and_counts_while_work_is_still_queued(
        edges in select(vec![Edges::Wrap, Edges::Dead]),
        fuse in select(vec![Fuse::Off, Fuse::Depth(4), Fuse::Depth(15)]),
        acts in prop::collection::vec(act(), 20),
    ) {
        let mut field = Lockstep::new(board_with(520, 600, &[(GLIDERS[0], 500, 590)]), "B3/S23", edges, &[fuse]);
        let mut populations = Vec::new();
        for simulation in field.engines.iter_mut().map(|(_, engine)| engine).chain([&mut field.reference]) {
            simulation.store().set_completion(Completion::LeaveQueued).unwrap();
            let mut requests = Vec::new();
            for act in &acts {
                act.apply(simulation).unwrap();
                requests.push(simulation.store().request_counts().unwrap());
            }
            simulation.store().set_completion(Completion::Wait).unwrap();
            populations.push(requests.iter().map(|counts| counts.get().unwrap().population).collect::<Vec<_>>());
        }
        prop_assert!(populations.iter().all(|found| Some(found) == populations.last()), "{populations:?}");
        field.assert_agreement();
    }
}

#[test]
fn conformance_of_a_soup_that_cools() {
    // The soup is so thin that most of it settles within a few generations, while some stays
    // active.
    let world = Recipe {
        density: Some(0.025),
        ..recipe(1100, 300, "B3/S23")
    }
    .generate()
    .unwrap();
    let mut field = Lockstep::new(
        world.cells.board().unwrap().clone(),
        "B3/S23",
        Edges::Wrap,
        &FUSES,
    );
    field.advance(&[33, 170, 1, 60]);
    field.assert_active_at_most(0.8);
}

/// Returns whether an engine keeps a moon intact for `laps` laps of a torus. Each lap meets the
/// tiles at another moment of a pass or an epoch.
fn keeps_moon(
    moon: &str,
    [width, height]: [u32; 2],
    laps: u32,
    start: impl Fn(Board) -> Box<dyn Engine>,
) -> bool {
    let (board, generations) = (
        board_with(width, height, &[(moon, 2, 2)]),
        u128::from(laps * width.max(height)),
    );
    let world = World::new(board.clone(), crate::Rule::Life(SEEDS), Edges::Wrap).unwrap();
    assert_eq!(
        expected(&world, width.max(height).into()),
        world.cells,
        "a lap brings it back"
    );
    let mut engine = start(board.clone());
    engine
        .advance(&mut Steps::new(generations, &Progress::default()))
        .unwrap();
    engine.into_cells().unwrap() == Cells::Finite(board)
}

#[test]
fn conformance_at_the_speed_of_light_fails_on_the_cpu_if_the_reach_is_one_cell_short() {
    let simd = cpu::simd::InstructionSet::best();
    let right = |board| {
        Box::new(
            cpu::Life::new(
                board,
                crate::rule::TwoStateRule::from(SEEDS),
                Edges::Wrap,
                Skip::On,
                simd,
            )
            .unwrap(),
        ) as _
    };
    let short = |board| {
        Box::new(
            cpu::Life::with_short_reach(board, crate::rule::TwoStateRule::from(SEEDS), Edges::Wrap)
                .unwrap(),
        ) as _
    };
    for moon in &MOONS[..2] {
        assert!(keeps_moon(moon, [907, 8], 15, right));
        assert!(!keeps_moon(moon, [907, 8], 15, short));
    }
    for moon in &MOONS[2..] {
        assert!(keeps_moon(moon, [8, 113], 15, right));
    }
}

#[test]
fn conformance_at_the_speed_of_light_fails_on_the_gpu_if_the_reach_is_one_cell_short() {
    let Some(gpu) = gpu() else { return };
    let world = |board| World::new(board, crate::Rule::Life(SEEDS), Edges::Wrap).unwrap();
    let short = |board| {
        Box::new(gpu_engine::tests::start_with_short_reach(
            &world(board),
            &gpu,
        )) as _
    };
    for fuse in [Fuse::Off, Fuse::Depth(15)] {
        let right = |board| {
            Box::new(gpu_engine::tests::start_as_on_hardware(
                &world(board),
                &gpu,
                fuse,
                true,
            )) as _
        };
        // A last tile of 31 rows lets a moon cross two borders in one epoch.
        for moon in &MOONS[2..] {
            assert!(keeps_moon(moon, [8, 159], 32, right));
        }
        for moon in &MOONS[..2] {
            assert!(keeps_moon(moon, [1055, 8], 4, right));
        }
    }
    for moon in &MOONS[2..] {
        assert!(!keeps_moon(moon, [8, 159], 32, short));
    }
}
