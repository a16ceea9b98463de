//! Writes every kernel, as the engine would choose it for a named hardware GPU, in SPIR-V.
//! `scripts/shader-stats` runs this, and gives the kernels to a driver's compiler for its
//! statistics.

use crate::engine::gpu::life_kernels::{copy_tiles_shader, dispatch_sizes_shader};
use crate::engine::gpu::regions::{self, Bands};
use crate::engine::gpu::tuning::{Design, Tuning};
use crate::engine::gpu::{Automaton, DeviceCaps, barrier, block_sums, store};
use crate::gpu::Layout;
use crate::gpu::shader::Shader;
use crate::testing::{RANDOM_MAP, stencil};
use crate::{BarrierRule, Edges, Fuse, Size};
use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};

const SIDE: u32 = 65536;
const MIDDLE_SIDE: u32 = 8192;
/// The side of the boards with 256 states, whose nine planes do not fit a texture at `SIDE`.
const SIDE_OF_MANY_STATES: u32 = SIDE / 2;
/// A rule whose polynomial has the most terms that there can be.
const COSTLY_RULE: &str = "B0/S03568";

/// A kernel to write, with the figures that relate its instruction count to useful work.
struct Entry {
    name: String,
    shader: Shader,
    /// The number of useful updates of 32 cells in one iteration of a Life kernel's loop.
    words: Option<f64>,
    /// The number of iterations among which the code outside the loop is shared.
    turns: u32,
}

fn layout(rule: &str, side: u32) -> Layout {
    Layout::new(Size::square(side), rule.parse().unwrap(), 16384).unwrap()
}

pub(super) fn automaton_on(caps: DeviceCaps, rule: &str, side: u32) -> Automaton {
    Automaton {
        layout: layout(rule, side),
        rule: stencil(rule),
        edges: Edges::Wrap,
        caps,
    }
}

fn other(name: impl Into<String>, shader: Shader) -> Entry {
    Entry {
        name: name.into(),
        shader,
        words: None,
        turns: 1,
    }
}

/// Returns the entry of a Life kernel whose segments have results for `segment_rows` rows.
fn life(name: &str, automaton: Automaton, tuning: Tuning, segment_rows: u32) -> Entry {
    let share = |useful: u32, all: u32| f64::from(useful) / f64::from(all);
    let (
        Tuning {
            span,
            rows,
            pairs,
            depth,
            lanes,
            ..
        },
        stride,
    ) = (tuning, automaton.layout.stride);
    let streamed = f64::from(8 * span * pairs * depth) * share(rows, rows + 2 * depth);
    let (words, turns) = match tuning.design {
        Design::Streaming => (streamed, 1),
        Design::SubgroupStreaming => (
            streamed * share(lanes - 2, lanes) * share(stride, stride + 2),
            1,
        ),
        Design::Short => (f64::from(4 * rows), 1),
        Design::SubgroupTile | Design::WorkgroupTile => {
            (share(4 * span * segment_rows, lanes), depth)
        }
    };
    Entry {
        name: name.into(),
        shader: automaton.step_shader(tuning),
        words: Some(words),
        turns,
    }
}

fn full(name: &str, automaton: Automaton, tuning: Tuning) -> Entry {
    life(name, automaton, tuning, tuning.segment_rows())
}

fn guessed(name: &str, automaton: Automaton, fuse: Fuse) -> Entry {
    full(name, automaton, automaton.guess(fuse))
}

fn listed(name: &str, automaton: Automaton, fuse: Fuse) -> Entry {
    life(
        name,
        automaton,
        automaton.listed(automaton.guess(fuse), 32),
        32,
    )
}

fn search(name: &str, automaton: Automaton) -> Entry {
    let full = automaton.guess(Fuse::Off);
    let tile_rows = automaton.tile_rows(full);
    other(
        name,
        automaton.wake_shader(
            automaton.searching(full, tile_rows),
            tile_rows,
            32 * automaton.rule.range(),
        ),
    )
}

/// Returns the kernels that are used without a calibration.
fn defaults(caps: DeviceCaps) -> Vec<Entry> {
    let portable = DeviceCaps { lanes: 1, ..caps };
    let [huge, middle] = [SIDE, MIDDLE_SIDE].map(|side| automaton_on(caps, "Life", side));
    let isotropic = automaton_on(caps, "B3/S2-i34q", SIDE);
    let oldest = Automaton {
        rule: stencil(RANDOM_MAP),
        ..automaton_on(caps, "/2/256", SIDE_OF_MANY_STATES)
    };
    let mut entries = vec![
        guessed("life", huge, Fuse::Off),
        guessed("life-fused", huge, Fuse::Auto),
        guessed(
            "life-fused-portable",
            Automaton {
                caps: portable,
                ..huge
            },
            Fuse::Auto,
        ),
        guessed("life-short", middle, Fuse::Off),
        guessed("life-tile", middle, Fuse::Auto),
        listed("life-tile-listed", middle, Fuse::Auto),
        guessed("isotropic", isotropic, Fuse::Off),
        guessed("isotropic-fused", isotropic, Fuse::Auto),
        guessed("generations", automaton_on(caps, "/2/3", SIDE), Fuse::Off),
        guessed("generations-256-map", oldest, Fuse::Off),
        search("life-wake", huge),
        search("life-wake-map", automaton_on(caps, RANDOM_MAP, SIDE)),
        search("generations-wake", oldest),
        other("count-256", store::count_shader(oldest.layout, 32)),
        other(
            "downsample-256",
            store::downsample_shader(oldest.layout, 32, 2, false),
        ),
    ];
    for (name, rule, side) in [
        ("larger-5", "R5,C0,M1,S34..58,B34..45,NM", SIDE),
        ("larger-50", "R50,C0,M1,S2866..4890,B2866..3794,NM", SIDE),
        (
            "larger-500-seam",
            "R500,C256,M1,S256694..390374,B231893..306545,NM",
            SIDE_OF_MANY_STATES + 3,
        ),
        (
            "larger-500-circle",
            "R500,C256,M1,S256694..390374,B231893..306545,NC",
            SIDE_OF_MANY_STATES + 3,
        ),
    ] {
        let larger = automaton_on(caps, rule, side);
        // One iteration of this kernel's loop is one row. For any shape but a square, the iteration
        // holds another loop.
        entries.push(Entry {
            words: (side == SIDE).then_some(4.0),
            ..guessed(name, larger, Fuse::Off)
        });
        entries.push(search(&format!("{name}-wake"), larger));
    }
    let (board, flood) = (huge.layout, layout("barrier", SIDE));
    let mut others = vec![
        dispatch_sizes_shader(),
        copy_tiles_shader(board, 32),
        store::count_shader(flood, 32),
        block_sums::shader(board, 32, true),
    ];
    others.extend(
        [true, false].map(|exact_turn| barrier::shader(flood, BarrierRule::Porous, exact_turn)),
    );
    others.extend(regions::shaders(
        flood,
        BarrierRule::Porous,
        Bands::fitting(flood, 128 << 20).unwrap(),
    ));
    entries.extend(others.into_iter().map(|shader| other(shader.name, shader)));
    let downsampling = |level| {
        other(
            format!("downsample-{level}"),
            store::downsample_shader(board, 32, level, true),
        )
    };
    entries.extend((0..=block_sums::LEVEL).map(downsampling));
    entries
}

/// Returns the largest kernels that `--fuse` or a calibration can pick, for Life on a plain torus
/// and for the boards on which a kernel has the most to do.
fn candidates(caps: DeviceCaps) -> Vec<Entry> {
    let (odd, oldest) = (
        automaton_on(caps, COSTLY_RULE, SIDE + 3),
        automaton_on(caps, "/2/256", SIDE_OF_MANY_STATES + 3),
    );
    let boards = [
        ("", automaton_on(caps, "Life", SIDE)),
        ("-seam", odd),
        (
            "-dead",
            Automaton {
                edges: Edges::Dead,
                ..odd
            },
        ),
        (
            "-map",
            Automaton {
                rule: stencil(RANDOM_MAP),
                edges: Edges::Dead,
                ..odd
            },
        ),
        (
            "-256",
            Automaton {
                rule: odd.rule,
                ..oldest
            },
        ),
        (
            "-256-map",
            Automaton {
                rule: stencil(RANDOM_MAP),
                ..oldest
            },
        ),
    ];
    let mut entries = Vec::new();
    for (suffix, automaton) in boards {
        let mut tunings = Vec::new();
        for depth in 1..=automaton.most_streaming_stages() {
            let streaming = automaton.streaming(depth);
            tunings.push(Tuning {
                design: Design::SubgroupStreaming,
                lanes: caps.lanes,
                ..streaming
            });
            tunings.extend([1, 2, 4].map(|span| Tuning {
                design: Design::Streaming,
                lanes: 1,
                span,
                ..streaming
            }));
        }
        // The registers of the other designs do not depend on the depth.
        let depth = automaton.max_depth();
        for (design, depth, lanes) in [
            (Design::Short, 1, 1),
            (Design::SubgroupTile, depth, caps.lanes),
            (Design::WorkgroupTile, depth, 64),
        ] {
            for span in [1, 2] {
                let with_rows = |rows: u32| Tuning {
                    design,
                    depth,
                    span,
                    rows,
                    lanes,
                    ..Tuning::PLAIN
                };
                tunings.extend(
                    [12, 8, 6, 4, 2]
                        .map(with_rows)
                        .into_iter()
                        .find(|&tuning| automaton.allows(tuning)),
                );
            }
        }
        for tuning in tunings
            .into_iter()
            .filter(|&tuning| automaton.allows(tuning))
        {
            let Tuning {
                design,
                depth,
                span,
                rows,
                ..
            } = tuning;
            entries.push(full(
                &format!("{design}-depth{depth}-{span}x{rows}{suffix}"),
                automaton,
                tuning,
            ));
        }
    }
    entries
}

/// Translates a shader as wgpu does for a Vulkan driver with robust access. Returns the SPIR-V, and
/// the bindings as `group.binding.kind`.
fn translate(source: &str) -> (Vec<u32>, Vec<String>) {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let mut validator =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::SUBGROUP);
    let info = validator.validate(&module).unwrap();
    let bounds_check_policies = BoundsCheckPolicies {
        index: BoundsCheckPolicy::Restrict,
        buffer: BoundsCheckPolicy::Unchecked,
        image_load: BoundsCheckPolicy::Unchecked,
        binding_array: BoundsCheckPolicy::Unchecked,
    };
    let options = spv::Options {
        lang_version: (1, 5),
        bounds_check_policies,
        force_loop_bounding: true,
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..Default::default()
    };
    let bindings = module.global_variables.iter().filter_map(|(_, variable)| {
        let kind = match (variable.space, &module.types[variable.ty].inner) {
            (naga::AddressSpace::Uniform, _) => "uniform",
            (
                _,
                naga::TypeInner::Image {
                    class: naga::ImageClass::Storage { .. },
                    ..
                },
            ) => "image",
            (_, naga::TypeInner::Image { .. }) => "texture",
            _ => "buffer",
        };
        variable
            .binding
            .map(|place| format!("{}.{}.{kind}", place.group, place.binding))
    });
    (
        spv::write_vec(&module, &info, &options, None).unwrap(),
        bindings.collect(),
    )
}

#[test]
#[ignore = "scripts/shader-stats runs it, with SOUPGLASS_KERNEL_FOLDER and SOUPGLASS_ADAPTER_NAME set"]
fn write_kernels_for_hardware() {
    let folder =
        std::path::PathBuf::from(std::env::var_os("SOUPGLASS_KERNEL_FOLDER").expect("a folder"));
    let adapter_name = std::env::var("SOUPGLASS_ADAPTER_NAME").expect("an adapter's name");
    let caps = DeviceCaps::named(&adapter_name);
    let mut index = String::new();
    for Entry {
        name,
        shader,
        words,
        turns,
    } in defaults(caps).into_iter().chain(candidates(caps))
    {
        let (code, bindings) = translate(&shader.source);
        std::fs::write(
            folder.join(format!("{name}.spv")),
            bytemuck::cast_slice(&code),
        )
        .unwrap();
        index += &format!(
            "{name} {} {turns} {}\n",
            words.unwrap_or(0.0),
            bindings.join(" ")
        );
    }
    std::fs::write(folder.join("index.txt"), index).unwrap();
}
