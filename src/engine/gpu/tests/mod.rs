//! Tests the GPU kernels under every tuning and layout against the expected cells, and provides the
//! helpers with which other engine tests start unusual kernels.

mod hardware;
mod translation;
mod tuning;

use super::caps::GateSet;
use super::epoch_plan::EpochPlan;
use super::regions::{Condition, Regions};
use super::tuning::{Design, Tuning};
use super::{Automaton, DeviceCaps, Life};
use crate::engine::{Engine, Steps};
use crate::gpu::{Gpu, Layout, Textures};
use crate::progress::Progress;
use crate::testing::{expected, gpu, own_gpu, recipe, seeded, solved, soup, stencil};
use crate::{
    BarrierRule, Cells, Edges, EngineKind, EngineOptions, ErrorKind, Fill, Fuse, Recipe, Rule,
    Simulation, Size, World,
};
use proptest::prelude::*;
use proptest::sample::select;

/// Returns the automaton of `world` for textures of at most `texture_side` texels a side. A small
/// side folds the board.
pub(super) fn automaton(world: &World, gpu: &Gpu, texture_side: u32) -> Automaton {
    let layout = Layout::new(world.cells.size().unwrap(), world.rule, texture_side).unwrap();
    Automaton {
        layout,
        rule: stencil(&world.rule.to_string()),
        edges: world.edges,
        caps: DeviceCaps::of(gpu),
    }
}

fn start(world: &World, gpu: &Gpu, automaton: Automaton, tuning: Tuning, plan: EpochPlan) -> Life {
    let (board, options) = (world.cells.board().unwrap(), EngineOptions::default());
    Life::tuned(
        gpu,
        automaton,
        (tuning, plan),
        board,
        &options,
        &Progress::default(),
    )
    .unwrap()
}

/// Starts the kernels that a hardware GPU with or without subgroups would get. Unlike on hardware,
/// listed passes are used as soon as any tile can sleep.
pub(in crate::engine) fn start_as_on_hardware(
    world: &World,
    gpu: &Gpu,
    fuse: Fuse,
    has_subgroups: bool,
) -> Life {
    let own = automaton(world, gpu, 8192);
    let (lanes, gates) = if has_subgroups {
        (own.caps.lanes, GateSet::Lookup)
    } else {
        (1, GateSet::SomeOfThreeInputs)
    };
    let automaton = Automaton {
        caps: DeviceCaps {
            is_software: false,
            lanes,
            gates,
            ..own.caps
        },
        ..own
    };
    let tuning = automaton.guess(fuse);
    let plan = EpochPlan::new(automaton, tuning);
    start(
        world,
        gpu,
        automaton,
        tuning,
        EpochPlan {
            max_listed_tiles: plan.tiles - 1,
            ..plan
        },
    )
}

/// Starts the usual kernels, but with a search that wakes tiles one cell less far than it must.
pub(in crate::engine) fn start_with_short_reach(world: &World, gpu: &Gpu) -> Life {
    let automaton = automaton(world, gpu, 8192);
    let tuning = automaton.guess(Fuse::Off);
    let plan = EpochPlan::new(automaton, tuning);
    start(
        world,
        gpu,
        automaton,
        tuning,
        EpochPlan {
            reach: plan.reach - 1,
            max_listed_tiles: plan.tiles,
            ..plan
        },
    )
}

/// Runs two passes and one more generation on a folded board, and asserts that the cells are right.
#[track_caller]
fn assert_conforms(world: &World, gpu: &Gpu, gates: GateSet, tuning: Tuning) {
    let mut automaton = automaton(world, gpu, 64);
    automaton.caps.gates = gates;
    let mut engine = start(
        world,
        gpu,
        automaton,
        tuning,
        EpochPlan::new(automaton, tuning),
    );
    let generations = u128::from(2 * tuning.depth + 1);
    engine
        .advance(&mut Steps::new(generations, &Progress::default()))
        .unwrap();
    let difference = engine
        .store()
        .cells(&Progress::default())
        .unwrap()
        .difference(&expected(world, generations));
    assert_eq!(
        difference,
        Ok(None),
        "{tuning} with {gates:?} on {:?}, {}",
        automaton.layout.size,
        world.edges
    );
}

fn folded_soup(rules: &[&'static str]) -> impl Strategy<Value = World> + use<> {
    let size = (
        select(vec![7, 128, 135, 256, 270, 384, 512, 515, 650]),
        select(vec![1, 3, 64, 65, 301]),
    );
    (
        size,
        select(rules.to_vec()),
        select(vec![Edges::Wrap, Edges::Dead]),
    )
        .prop_map(|((width, height), rule, edges)| soup(width, height, rule, edges))
}

fn any_gates() -> impl Strategy<Value = GateSet> {
    select(vec![
        GateSet::TwoInputs,
        GateSet::SomeOfThreeInputs,
        GateSet::Lookup,
    ])
}

/// Returns the number of lanes in the adapter's subgroups, if it has any. On Vulkan, having none
/// would leave a gap in the suite, so it is reported as a skipped test.
fn subgroup_lanes(gpu: &Gpu) -> Option<u32> {
    let lanes = Some(DeviceCaps::of(gpu).lanes).filter(|&lanes| lanes > 1);
    if gpu.info.backend == wgpu::Backend::Vulkan {
        crate::testing::or_skip("subgroups", lanes.ok_or("none"))
    } else {
        lanes
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn conformance_of_the_streaming_kernel(
        (depth, span) in select(vec![(1, 1), (1, 2), (1, 4), (2, 4), (3, 2), (4, 1), (8, 2), (16, 1)]),
        (rows, pairs, workgroup) in (select(vec![4, 16, 1024]), 1..=2u32, select(vec![32, 64, 256])),
        world in folded_soup(&["B3/S23", "B0134/S0358"]),
        gates in any_gates(),
    ) {
        let Some(gpu) = gpu() else { return Ok(()) };
        assert_conforms(&world, &gpu, gates, Tuning { workgroup, span, rows, pairs, depth, ..Tuning::PLAIN });
    }

    #[test]
    fn conformance_of_the_short_kernel(
        (rows, workgroup) in (select(vec![2, 4, 8]), select(vec![32, 128])),
        world in folded_soup(&["B3/S23", "B3/S23", "B0134/S0358", "B3/S2-i34q", "345/2/6"]),
        gates in any_gates(),
    ) {
        let Some(gpu) = gpu() else { return Ok(()) };
        assert_conforms(&world, &gpu, gates, Tuning { design: Design::Short, rows, workgroup, ..Tuning::PLAIN });
    }

    #[test]
    fn conformance_of_the_register_tile_kernel(
        (depth, span, rows) in select(vec![(2, 1, 2), (3, 2, 2), (4, 1, 4), (7, 1, 4), (15, 2, 4), (15, 1, 8), (16, 1, 6)]),
        uses_subgroups: bool,
        world in folded_soup(&["B3/S23", "B3/S23", "B0134/S0358", "B2/S34H"]),
        gates in any_gates(),
    ) {
        let Some(gpu) = gpu() else { return Ok(()) };
        let (design, lanes) = match subgroup_lanes(&gpu).filter(|lanes| uses_subgroups && lanes * rows > 2 * depth) {
            Some(lanes) => (Design::SubgroupTile, lanes),
            None => (Design::WorkgroupTile, 32),
        };
        assert_conforms(&world, &gpu, gates, Tuning { design, depth, span, rows, lanes, workgroup: 32, pairs: 1 });
    }
}

#[test]
fn conformance_of_the_streaming_kernel_for_subgroups() {
    let Some((lanes, gpu)) = gpu().and_then(|gpu| Some((subgroup_lanes(&gpu)?, gpu))) else {
        return;
    };
    let boards = [
        (7, 3),
        (128, 65),
        (135, 64),
        (1024, 70),
        (4100, 37),
        (2047, 130),
    ];
    for (index, (width, height)) in boards.into_iter().enumerate() {
        for edges in [Edges::Wrap, Edges::Dead] {
            let (rule, depth) = [("B3/S23", 3), ("B0134/S0358", 1), ("B3/S23", 6)][index % 3];
            let tuning = Tuning {
                design: Design::SubgroupStreaming,
                rows: 16,
                depth,
                lanes,
                ..Tuning::PLAIN
            };
            assert_conforms(
                &soup(width, height, rule, edges),
                &gpu,
                GateSet::Lookup,
                tuning,
            );
        }
    }
}

#[test]
fn a_large_board_leaves_its_calibration_for_the_next() {
    let (Some(gpu), folder) = (gpu(), tempfile::tempdir().unwrap()) else {
        return;
    };
    let options = EngineOptions {
        calibration_folder: Some(folder.path().into()),
        ..Default::default()
    };
    let world = soup(4096, 2048, "Life", Edges::Wrap);
    let automaton = automaton(&world, &gpu, 8192);
    let start = || {
        Life::new(
            &gpu,
            automaton,
            world.cells.board().unwrap(),
            &options,
            &Progress::default(),
        )
        .unwrap()
    };
    let mut first = start();
    first.calibrate(&Progress::default()).unwrap();
    let record = super::calibration_record::Record::new(folder.path(), &gpu, automaton, Fuse::Off);
    assert_eq!(record.read(), Some(first.freeze_tuning()));

    let unusual = Tuning {
        design: Design::Short,
        workgroup: 256,
        rows: 2,
        ..Tuning::PLAIN
    };
    record.write(unusual);
    assert_eq!(start().freeze_tuning(), unusual);
}

#[test]
fn only_a_lack_of_memory_is_reported_as_one() {
    let Some(gpu) = own_gpu(wgpu::Limits::defaults()) else {
        return;
    };
    let error = gpu
        .storage_buffer("labels", 1 << 30)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("does not allow 1.0 GiB for the labels") && !error.contains("memory"),
        "{error}"
    );
    assert_eq!(gpu.check(), Ok(()));
}

#[test]
fn conformance_after_calibration() {
    let Some(gpu) = gpu() else { return };
    let world = soup(512, 256, "B3/S23", Edges::Wrap);
    let (automaton, board) = (automaton(&world, &gpu, 8192), world.cells.board().unwrap());
    let mut engine = Life::new(
        &gpu,
        automaton,
        board,
        &EngineOptions::default(),
        &Progress::default(),
    )
    .unwrap();
    engine.calibrate(&Progress::default()).unwrap();
    engine
        .advance(&mut Steps::new(9, &Progress::default()))
        .unwrap();
    assert_eq!(
        (
            engine.freeze_tuning().depth,
            engine.store().cells(&Progress::default())
        ),
        (1, Ok(expected(&world, 9)))
    );
}

#[test]
fn conformance_when_the_numbers_of_epochs_run_out() {
    let Some(gpu) = gpu() else { return };
    let world = Recipe {
        density: Some(0.04),
        ..recipe(700, 300, "Life")
    }
    .generate()
    .unwrap();
    let mut engine = start_as_on_hardware(&world, &gpu, Fuse::Off, false);
    engine.skip_to_epoch(u32::MAX - 6);
    for generation in (50..=500).step_by(50) {
        engine
            .advance(&mut Steps::new(50, &Progress::default()))
            .unwrap();
        let cells = (generation % 250 == 0).then(|| expected(&world, generation));
        let population = engine.store().counts().unwrap().population;
        assert!(
            cells.is_none_or(|cells| cells.population() == Ok(population)),
            "at {generation}"
        );
    }
    assert!(engine.work().active_share() < 1.0);
}

/// Relaxation would hide a union-find that kills too little, so this runs it alone, in many bands.
#[test]
fn conformance_of_union_find_alone() {
    let Some(gpu) = own_gpu(wgpu::Limits {
        max_storage_buffer_binding_size: 24 << 10,
        ..wgpu::Limits::defaults()
    }) else {
        return;
    };
    for (rule, fill, barriers) in [
        ("barrier", Fill::Maze, 0.0),
        ("barrier", Fill::Spiral, 0.0),
        ("barrier", Fill::Random, 0.57),
        ("barrier-porous", Fill::Random, 0.9),
    ] {
        let mut world = Recipe {
            fill,
            barriers: Some(barriers),
            density: Some(0.9995),
            ..recipe(301, 255, rule)
        }
        .generate()
        .unwrap();
        world.cells = expected(&world, 1);
        let (Rule::Barrier(rule), Cells::Finite(board)) = (world.rule, &world.cells) else {
            unreachable!()
        };
        let layout = Layout::new(board.size(), world.rule, 128).unwrap();
        let mut textures = Textures::new(&gpu, layout, board, &Progress::default()).unwrap();
        let condition = Condition {
            last_change: &gpu.storage_buffer("last change", 4).unwrap(),
            previous_pass: 0,
        };
        let regions = Regions::new(&gpu, layout, rule).unwrap();
        assert_eq!(
            regions.queue(&mut textures, condition, &Progress::default()),
            Ok(true)
        );
        assert_eq!(
            Cells::Finite(textures.into_board().unwrap()).difference(&solved(&world)),
            Ok(None),
            "{fill}"
        );
    }
}

#[test]
fn relaxation_alone_has_no_pass_cap() {
    // The binding limit leaves no room for labels, so union-find cannot run.
    let Some(gpu) = own_gpu(wgpu::Limits {
        max_storage_buffer_binding_size: 2048,
        ..wgpu::Limits::defaults()
    }) else {
        return;
    };
    let world = Recipe {
        fill: Fill::Spiral,
        ..recipe(301, 301, "barrier")
    }
    .generate()
    .unwrap();
    let mut simulation = Simulation::new(
        world,
        &EngineOptions {
            gpu: Some(gpu),
            ..EngineKind::Gpu.into()
        },
    )
    .unwrap();
    simulation.solve().unwrap();
    assert!(simulation.flood().passes > 1000);
    assert_eq!(simulation.population(), Ok(0));
}

#[test]
fn the_largest_boards_fit_common_textures_with_little_waste() {
    for (width, height, planes) in [
        (65536, 65536, 1),
        (100_000, 100_000, 1),
        (131_072, 131_072, 1),
        (131_072, 131_072, 2),
        (1, 1_000_000, 2),
        (1_000_000, 1, 2),
    ] {
        let layout =
            Layout::new(Size::new(width, height).unwrap(), rule_with(planes), 16384).unwrap();
        assert!(layout.extent().iter().all(|&side| side <= 16384));
        assert!(
            layout.bytes() * 8 <= u128::from(layout.stride) * 16 * u128::from(height * planes) * 9
        );
    }
    let too_wide = Layout::new(Size::new(2_097_153, 2).unwrap(), Rule::CONWAY, 16384)
        .unwrap_err()
        .to_string();
    assert!(
        too_wide.contains("the width can be at most 2097152"),
        "{too_wide}"
    );
    assert_eq!(
        Layout::new(Size::square(300_000), Rule::CONWAY, 16384)
            .unwrap_err()
            .kind(),
        ErrorKind::Machine
    );
}

#[test]
fn a_lost_device_is_an_error_and_never_a_board() {
    let Some(gpu) = own_gpu(wgpu::Limits::defaults()) else {
        return;
    };
    let mut simulation = Simulation::new(
        soup(64, 64, "B3/S23", Edges::Wrap),
        &EngineOptions {
            gpu: Some(gpu.clone()),
            ..EngineKind::Gpu.into()
        },
    )
    .unwrap();
    gpu.device.destroy();
    assert_eq!(
        simulation.advance(5).unwrap_err().kind(),
        ErrorKind::Machine
    );
    assert_eq!(
        simulation.into_world().unwrap_err().kind(),
        ErrorKind::Machine
    );
}

fn rule_with(planes: u32) -> Rule {
    if planes == 1 {
        Rule::CONWAY
    } else {
        Rule::Barrier(BarrierRule::Standard)
    }
}
