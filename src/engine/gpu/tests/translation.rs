//! Checks that naga validates the shaders and translates them to every platform's shading language.
//! These tests need no GPU.

use super::rule_with;
use crate::engine::gpu::life_kernels::{copy_tiles_shader, dispatch_sizes_shader};
use crate::engine::gpu::regions::{self, Bands};
use crate::engine::gpu::tuning::{Design, Tuning};
use crate::engine::gpu::{Automaton, DeviceCaps, barrier, block_sums, store};
use crate::gpu::Layout;
use crate::rule::Stencil;
use crate::testing::stencil;
use crate::{BarrierRule, Edges, Size};

const TILE: Tuning = Tuning {
    design: Design::WorkgroupTile,
    depth: 15,
    rows: 4,
    lanes: 16,
    ..Tuning::PLAIN
};

fn every_shader() -> Vec<String> {
    let (mut shaders, caps) = (vec![dispatch_sizes_shader()], DeviceCaps::named("NVIDIA"));
    for (width, height) in [(5, 3), (1024, 1024), (1000, 70_000)] {
        let [life_layout, barrier_layout] = [1, 2].map(|planes| {
            Layout::new(Size::new(width, height).unwrap(), rule_with(planes), 8192).unwrap()
        });
        for (tuning, rule) in [
            (Tuning::PLAIN, Stencil::CONWAY),
            (
                Tuning {
                    span: 4,
                    ..Tuning::PLAIN
                },
                stencil("B02/S"),
            ),
            (
                Tuning {
                    depth: 3,
                    ..Tuning::PLAIN
                },
                stencil("B2-a/S12"),
            ),
            (
                Tuning {
                    depth: 4,
                    span: 2,
                    ..Tuning::PLAIN
                },
                Stencil::CONWAY,
            ),
            (
                Tuning {
                    design: Design::Short,
                    rows: 4,
                    ..Tuning::PLAIN
                },
                Stencil::CONWAY,
            ),
            (TILE, stencil("B2-a/S12")),
        ] {
            for edges in [Edges::Wrap, Edges::Dead] {
                let automaton = Automaton {
                    layout: life_layout,
                    rule,
                    edges,
                    caps,
                };
                let search = automaton.wake_shader(automaton.searching(tuning, 32), 32, 33);
                shaders.extend([automaton.step_shader(tuning), search]);
            }
        }
        shaders.push(copy_tiles_shader(life_layout, 32));
        #[cfg(feature = "app")]
        shaders.push(crate::engine::gpu::baseline::copy_shader(
            life_layout,
            Tuning::PLAIN,
        ));
        for &rule in BarrierRule::ALL {
            shaders.extend(
                [false, true].map(|exact_turn| barrier::shader(barrier_layout, rule, exact_turn)),
            );
            shaders.extend(regions::shaders(
                barrier_layout,
                rule,
                Bands::fitting(barrier_layout, 1 << 20).unwrap(),
            ));
        }
        let aged = Layout::new(
            Size::new(width, height).unwrap(),
            "/2/9".parse().unwrap(),
            8192,
        )
        .unwrap();
        let automaton = Automaton {
            layout: aged,
            rule: stencil("B2/S"),
            edges: Edges::Wrap,
            caps,
        };
        let tuning = Tuning::PLAIN;
        shaders.extend([
            automaton.step_shader(tuning),
            automaton.wake_shader(tuning, 32, 32),
        ]);
        for (rule, edges) in [
            ("R5,C9,M1,S34..58,B34..45,NM", Edges::Wrap),
            ("R99,C9,M0,S0..8,B1..2,NC", Edges::Dead),
        ] {
            let automaton = Automaton {
                rule: stencil(rule),
                edges,
                ..automaton
            };
            shaders.extend([
                automaton.step_shader(tuning),
                automaton.wake_shader(tuning, 32, 400),
            ]);
        }
        for layout in [life_layout, barrier_layout, aged] {
            shaders.extend([
                store::count_shader(layout, 32),
                block_sums::shader(layout, 32, layout.planes == 1),
            ]);
            shaders.extend(
                (0..10)
                    .map(|level| store::downsample_shader(layout, 32, level, layout.planes == 1)),
            );
        }
    }
    #[cfg(feature = "app")]
    for rule in ["Life", "B2-a/S12"] {
        let rule = crate::testing::two_state(rule);
        shaders.extend(crate::search::gpu::shaders(rule, caps, 8192));
    }
    let sources = shaders.into_iter().map(|shader| shader.source);
    #[cfg(feature = "app")]
    let sources = sources.chain(crate::render::every_shader());
    sources.collect()
}

#[test]
fn every_shader_translates_for_every_platform_without_optional_features() {
    assert_translate(every_shader(), naga::valid::Capabilities::empty());
}

#[test]
fn the_kernels_for_subgroups_translate_for_every_platform_that_has_them() {
    let layout = Layout::new(Size::new(5000, 70_000).unwrap(), rule_with(1), 8192).unwrap();
    let streaming = Tuning {
        design: Design::SubgroupStreaming,
        depth: 3,
        lanes: 32,
        ..Tuning::PLAIN
    };
    for edges in [Edges::Wrap, Edges::Dead] {
        let automaton = Automaton {
            layout,
            rule: Stencil::CONWAY,
            edges,
            caps: DeviceCaps::named("RADV"),
        };
        let sources = [
            streaming,
            Tuning {
                design: Design::SubgroupTile,
                ..TILE
            },
        ]
        .map(|tuning| automaton.step_shader(tuning).source);
        assert_translate(sources.into(), naga::valid::Capabilities::SUBGROUP);
    }
}

fn assert_translate(sources: Vec<String>, capabilities: naga::valid::Capabilities) {
    use naga::back::{glsl, hlsl, msl, spv};
    for source in sources {
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), capabilities);
        let info = validator.validate(&module).unwrap();
        let vulkan = spv::Options {
            lang_version: (1, 3),
            ..Default::default()
        };
        assert!(
            !spv::write_vec(&module, &info, &vulkan, None)
                .unwrap()
                .is_empty()
        );
        let metal = msl::Options {
            lang_version: (2, 3),
            ..Default::default()
        };
        let mut texts = vec![
            msl::write_string(&module, &info, &metal, &Default::default())
                .unwrap()
                .0,
            String::new(),
        ];
        hlsl::Writer::new(&mut texts[1], &Default::default(), &Default::default())
            .write(&module, &info, None)
            .unwrap();
        for entry in module
            .entry_points
            .iter()
            .filter(|_| capabilities.is_empty())
        {
            let (mut text, stage) = (
                String::new(),
                glsl::PipelineOptions {
                    shader_stage: entry.stage,
                    entry_point: entry.name.clone(),
                    multiview: None,
                },
            );
            glsl::Writer::new(
                &mut text,
                &module,
                &info,
                &Default::default(),
                &stage,
                Default::default(),
            )
            .unwrap()
            .write()
            .unwrap();
            texts.push(text);
        }
        assert!(texts.iter().all(|text| text.contains("return")));
    }
}
