//! The kernels under every tuning and layout, and their translation for every platform.

use super::kernel::{Automaton, copy_shader};
use super::regions::{self, Bands};
use super::tuning::Tuning;
use super::{Life, barrier, store};
use crate::engine::{Engine, Steps};
use crate::gpu::{Layout, Textures};
use crate::progress::Progress;
use crate::testing::{expected, gpu, own_gpu, recipe, seeded, solved, soup};
use crate::{
    BarrierRule, Cells, Edges, EngineKind, EngineOptions, ErrorKind, Fill, Fuse, LifeRule, Recipe, Rule, Simulation,
    Size, Skip,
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
        let (Rule::Life(rule), Cells::Finite(board)) = (world.rule, &world.cells) else { unreachable!() };
        let textures = Textures::new(&gpu, Layout::new(board.size(), world.rule, 64).unwrap(), board, &Progress::default()).unwrap();
        let mut engine = Life::tuned(textures, rule, edges, (Fuse::Depth(depth), Skip::On), Tuning { workgroup, span, rows, pairs, depth }).unwrap();
        prop_assert_eq!(engine.advance(&mut Steps::new(35, &Progress::default())), Ok(()));
        prop_assert_eq!(engine.store().cells(&Progress::default()).unwrap().difference(&expected(&world, 35)), Ok(None));
    }
}

#[test]
fn conformance_after_calibration() {
    let Some(gpu) = gpu() else { return };
    let world = soup(512, 256, "B3/S23", Edges::Wrap);
    let board = world.cells.board().unwrap();
    let textures =
        Textures::new(&gpu, Layout::new(board.size(), world.rule, 8192).unwrap(), board, &Progress::default()).unwrap();
    let mut engine = Life::new(textures, LifeRule::CONWAY, Edges::Wrap, Fuse::Off, Skip::On).unwrap();
    engine.calibrate(&Progress::default()).unwrap();
    engine.advance(&mut Steps::new(9, &Progress::default())).unwrap();
    assert_eq!(
        (engine.freeze_tuning().depth, engine.store().cells(&Progress::default())),
        (1, Ok(expected(&world, 9)))
    );
}

#[test]
fn the_search_finds_the_best_constants() {
    let best = Tuning { workgroup: 128, span: 1, rows: 256, pairs: 1, depth: 7 };
    let distance = |a: u32, b: u32| f64::from(a.ilog2().abs_diff(b.ilog2()));
    let seconds = |t: Tuning| {
        Ok(1.0 + distance(t.workgroup, 128) + distance(t.span, 1) + distance(t.rows, 256) + distance(t.depth, 7))
    };
    assert_eq!(Tuning { workgroup: 64, span: 2, rows: 16, pairs: 1, depth: 3 }.search(true, seconds), Ok(best));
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
        let (Rule::Barrier(rule), Cells::Finite(board)) = (world.rule, &world.cells) else { unreachable!() };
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

fn every_shader() -> Vec<String> {
    let mut shaders = Vec::new();
    for (width, height) in [(5, 3), (1024, 1024), (1000, 70_000)] {
        let [life_layout, barrier_layout] =
            [1, 2].map(|planes| Layout::new(Size::new(width, height).unwrap(), rule_with(planes), 8192).unwrap());
        for (depth, span, rule) in
            [(1, 1, LifeRule::CONWAY), (1, 4, LifeRule { birth: 0b101, survival: 0 }), (4, 2, LifeRule::CONWAY)]
        {
            let tuning = Tuning { workgroup: 64, span, rows: 32, pairs: 1, depth };
            for edges in [Edges::Wrap, Edges::Dead] {
                let automaton = Automaton { layout: life_layout, rule, edges };
                shaders.extend([automaton.step_shader(tuning), automaton.wake_shader(tuning.for_tiles(), 33)]);
            }
            shaders.push(copy_shader(life_layout, tuning));
        }
        for &rule in BarrierRule::ALL {
            shaders.extend([false, true].map(|exact_turn| barrier::shader(barrier_layout, rule, exact_turn)));
            shaders.extend(regions::shaders(barrier_layout, rule, Bands::fitting(barrier_layout, 1 << 20).unwrap()));
        }
        for layout in [life_layout, barrier_layout] {
            shaders.push(store::count_shader(layout, 32));
            shaders.extend((0..10).map(|level| store::downsample_shader(layout, 32, level, layout.planes == 1)));
        }
    }
    let sources = shaders.into_iter().map(|shader| shader.source);
    #[cfg(feature = "app")]
    let sources = sources.chain(crate::render::every_shader());
    sources.collect()
}

#[test]
fn every_shader_translates_for_every_platform_without_optional_features() {
    use naga::back::{glsl, hlsl, msl, spv};
    for source in every_shader() {
        let module =
            naga::front::wgsl::parse_str(&source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
        let info = validator.validate(&module).unwrap();
        assert!(!spv::write_vec(&module, &info, &Default::default(), None).unwrap().is_empty());
        let metal = msl::Options { lang_version: (2, 3), ..Default::default() };
        let mut texts = vec![msl::write_string(&module, &info, &metal, &Default::default()).unwrap().0, String::new()];
        hlsl::Writer::new(&mut texts[1], &Default::default(), &Default::default()).write(&module, &info, None).unwrap();
        for entry in &module.entry_points {
            let (mut text, stage) = (
                String::new(),
                glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None },
            );
            glsl::Writer::new(&mut text, &module, &info, &Default::default(), &stage, Default::default())
                .unwrap()
                .write()
                .unwrap();
            texts.push(text);
        }
        assert!(texts.iter().all(|text| text.contains("return")));
    }
}
