//! The kernels under every tuning and layout.

mod hardware;
mod translation;

use super::Life;
use super::regions;
use super::tuning::{Chip, Tuning};
use crate::engine::{Engine, Steps};
use crate::gpu::{Layout, Textures};
use crate::progress::Progress;
use crate::rule::{Family, States, Stencil, TwoStateRule};
use crate::testing::{expected, gpu, own_gpu, recipe, seeded, solved, soup};
use crate::{
    BarrierRule, Cells, Edges, EngineKind, EngineOptions, ErrorKind, Fill, Fuse, Recipe, Rule, Simulation, Size,
};
use proptest::prelude::*;
use proptest::sample::select;

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn conformance_of_every_tuning_on_folded_boards(
        (depth, span) in select(vec![(1, 1), (1, 2), (1, 4), (2, 4), (3, 2), (4, 1), (8, 2), (16, 1)]),
        (rows, pairs, workgroup) in (select(vec![4, 16, 1024]), 1..=2u32, select(vec![32, 64, 256])),
        (width, height) in (select(vec![7, 128, 135, 256, 270, 384, 512, 515, 650]), select(vec![3, 64, 65, 300])),
        rule in select(vec!["B3/S23", "B0134/S0358"]),
        edges in select(vec![Edges::Wrap, Edges::Dead]),
    ) {
        let Some(gpu) = gpu() else { return Ok(()) };
        let world = soup(width, height, rule, edges);
        let (Family::Life(rule), Cells::Finite(board)) = (world.rule.family(), &world.cells) else { unreachable!() };
        let textures = Textures::new(&gpu, Layout::new(board.size(), world.rule, 64).unwrap(), board, &Progress::default()).unwrap();
        let mut engine = Life::tuned(textures, rule.into(), edges, &EngineOptions::default(), Tuning { workgroup, span, rows, pairs, depth, lanes: 1 }).unwrap();
        prop_assert_eq!(engine.advance(&mut Steps::new(35, &Progress::default())), Ok(()));
        prop_assert_eq!(engine.store().cells(&Progress::default()).unwrap().difference(&expected(&world, 35)), Ok(None));
    }
}

#[test]
fn conformance_of_the_kernel_for_subgroups() {
    let Some(gpu) = gpu() else { return };
    let lanes = Chip::of(&gpu).lanes;
    if lanes == 1 {
        // It has only the portable kernel. The suite runs on Vulkan too, where that would be a gap.
        crate::testing::or_skip("subgroups", (gpu.info.backend != wgpu::Backend::Vulkan).then_some(()).ok_or("none"));
        return;
    }
    let boards = [(7, 3), (128, 65), (135, 64), (1024, 70), (4100, 37), (2047, 130)];
    for (index, (width, height)) in boards.into_iter().enumerate() {
        for edges in [Edges::Wrap, Edges::Dead] {
            let (rule, depth) = [("B3/S23", 3), ("B0134/S0358", 1), ("B3/S23", 6)][index % 3];
            let world = soup(width, height, rule, edges);
            let (Family::Life(rule), Cells::Finite(board)) = (world.rule.family(), &world.cells) else {
                unreachable!()
            };
            let layout = Layout::new(board.size(), world.rule, 64).unwrap();
            let textures = Textures::new(&gpu, layout, board, &Progress::default()).unwrap();
            let tuning = Tuning { workgroup: 64, span: 1, rows: 16, pairs: 1, depth, lanes };
            let mut engine = Life::tuned(textures, rule.into(), edges, &EngineOptions::default(), tuning).unwrap();
            engine.advance(&mut Steps::new(18, &Progress::default())).unwrap();
            let cells = engine.store().cells(&Progress::default()).unwrap();
            assert_eq!(cells.difference(&expected(&world, 18)), Ok(None), "{width} x {height}, {edges}");
        }
    }
}

#[test]
fn a_large_board_leaves_its_calibration_for_the_next() {
    let (Some(gpu), folder) = (gpu(), tempfile::tempdir().unwrap()) else { return };
    let options = EngineOptions { calibration_folder: Some(folder.path().into()), ..Default::default() };
    let start = || {
        let board = crate::Board::new(Size::new(4096, 2048).unwrap()).unwrap();
        let layout = Layout::new(board.size(), Rule::CONWAY, 8192).unwrap();
        let textures = Textures::new(&gpu, layout, &board, &Progress::default()).unwrap();
        Life::new(textures, Stencil::CONWAY, Edges::Wrap, &options).unwrap()
    };
    let mut first = start();
    let guess = first.freeze_tuning();
    first.calibrate(&Progress::default()).unwrap();
    let record =
        super::calibration::Record::new(folder.path(), &gpu, (TwoStateRule::CONWAY, States::TWO), Fuse::Off, guess);
    assert_eq!(record.read(), Some(first.freeze_tuning()));

    let unusual = Tuning { workgroup: 256, rows: 4, ..guess };
    record.write(unusual);
    assert_eq!(start().freeze_tuning(), unusual);
}

#[test]
fn only_a_lack_of_memory_is_reported_as_one() {
    let Some(gpu) = own_gpu(wgpu::Limits::defaults()) else { return };
    let error = gpu.storage_buffer("labels", 1 << 30).unwrap_err().to_string();
    assert!(error.contains("does not allow 1.0 GiB for the labels") && !error.contains("memory"), "{error}");
    assert_eq!(gpu.check(), Ok(()));
}

#[test]
fn conformance_after_calibration() {
    let Some(gpu) = gpu() else { return };
    let world = soup(512, 256, "B3/S23", Edges::Wrap);
    let board = world.cells.board().unwrap();
    let textures =
        Textures::new(&gpu, Layout::new(board.size(), world.rule, 8192).unwrap(), board, &Progress::default()).unwrap();
    let mut engine = Life::new(textures, Stencil::CONWAY, Edges::Wrap, &EngineOptions::default()).unwrap();
    engine.calibrate(&Progress::default()).unwrap();
    engine.advance(&mut Steps::new(9, &Progress::default())).unwrap();
    assert_eq!(
        (engine.freeze_tuning().depth, engine.store().cells(&Progress::default())),
        (1, Ok(expected(&world, 9)))
    );
}

#[test]
fn the_search_finds_the_best_constants() {
    let best = Tuning { workgroup: 128, span: 1, rows: 256, pairs: 1, depth: 7, lanes: 32 };
    let distance = |a: u32, b: u32| f64::from(a.ilog2().abs_diff(b.ilog2()));
    let seconds = |t: Tuning| {
        Ok(1.0 + distance(t.workgroup, 128) + distance(t.lanes, 32) + distance(t.rows, 256) + f64::from(7 - t.depth))
    };
    let start = Tuning { workgroup: 256, span: 1, rows: 16, pairs: 1, depth: 3, lanes: 1 };
    assert_eq!(start.search(Chip::named("any", false, 32), true, seconds), Ok(best));
}

/// Relaxation would hide a union-find that kills too little, so this runs it alone, in many bands.
#[test]
fn conformance_of_union_find_alone() {
    let Some(gpu) = own_gpu(wgpu::Limits { max_storage_buffer_binding_size: 24 << 10, ..wgpu::Limits::defaults() })
    else {
        return;
    };
    for (rule, fill, barriers) in [
        ("barrier", Fill::Maze, 0.0),
        ("barrier", Fill::Spiral, 0.0),
        ("barrier", Fill::Random, 0.57),
        ("barrier-porous", Fill::Random, 0.9),
    ] {
        let mut world = Recipe { fill, barriers: Some(barriers), density: Some(0.9995), ..recipe(301, 255, rule) }
            .generate()
            .unwrap();
        world.cells = expected(&world, 1);
        let (Family::Barrier(rule), Cells::Finite(board)) = (world.rule.family(), &world.cells) else { unreachable!() };
        let mut textures =
            Textures::new(&gpu, Layout::new(board.size(), world.rule, 128).unwrap(), board, &Progress::default())
                .unwrap();
        assert_eq!(regions::flood(&mut textures, rule, &Progress::default()), Ok(true));
        assert_eq!(Cells::Finite(textures.into_board().unwrap()).difference(&solved(&world)), Ok(None), "{fill}");
    }
}

#[test]
fn relaxation_alone_has_no_pass_cap() {
    // No room for labels, so there is no shortcut.
    let Some(gpu) = own_gpu(wgpu::Limits { max_storage_buffer_binding_size: 1024, ..wgpu::Limits::defaults() }) else {
        return;
    };
    let world = Recipe { fill: Fill::Spiral, ..recipe(301, 301, "barrier") }.generate().unwrap();
    let mut simulation = Simulation::new(world, &EngineOptions { gpu: Some(gpu), ..EngineKind::Gpu.into() }).unwrap();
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
        let layout = Layout::new(Size::new(width, height).unwrap(), rule_with(planes), 16384).unwrap();
        assert!(layout.extent().iter().all(|&side| side <= 16384));
        assert!(layout.bytes() * 8 <= u128::from(layout.stride) * 16 * u128::from(height * planes) * 9);
    }
    let too_wide = Layout::new(Size::new(2_097_153, 2).unwrap(), Rule::CONWAY, 16384).unwrap_err().to_string();
    assert!(too_wide.contains("the width can be at most 2097152"), "{too_wide}");
    assert_eq!(Layout::new(Size::square(300_000), Rule::CONWAY, 16384).unwrap_err().kind(), ErrorKind::Machine);
}

#[test]
fn a_lost_device_is_an_error_and_never_a_board() {
    let Some(gpu) = own_gpu(wgpu::Limits::defaults()) else { return };
    let mut simulation = Simulation::new(
        soup(64, 64, "B3/S23", Edges::Wrap),
        &EngineOptions { gpu: Some(gpu.clone()), ..EngineKind::Gpu.into() },
    )
    .unwrap();
    gpu.device.destroy();
    assert_eq!(simulation.advance(5).unwrap_err().kind(), ErrorKind::Machine);
    assert_eq!(simulation.into_world().unwrap_err().kind(), ErrorKind::Machine);
}

fn rule_with(planes: u32) -> Rule {
    if planes == 1 { Rule::CONWAY } else { Rule::Barrier(BarrierRule::Standard) }
}
