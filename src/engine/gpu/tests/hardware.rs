//! Every kernel as the engine would choose it on hardware, in SPIR-V, for `scripts/shader-stats`.

use crate::engine::gpu::automaton::{Automaton, copy_shader};
use crate::engine::gpu::regions::{self, Bands};
use crate::engine::gpu::tuning::{Chip, Tuning};
use crate::engine::gpu::{barrier, block_sums, store};
use crate::gpu::Layout;
use crate::gpu::shader::Shader;
use crate::rule::Stencil;
use crate::testing::{RANDOM_MAP, stencil};
use crate::{BarrierRule, Edges, Fuse, LifeRule, Size};
use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};

const SIDE: u32 = 65536;
/// The nine planes of 256 states do not fit a texture at `SIDE`.
const SIDE_OF_MANY_STATES: u32 = SIDE / 2;
/// Its polynomial has the most terms that there can be.
const COSTLY_RULE: LifeRule = LifeRule { birth: 0b0_0000_0001, survival: 0b1_0110_1001 };

struct Entry {
    name: String,
    shader: Shader,
    /// The useful updates of 32 cells in one turn of a Life kernel's loop.
    words: Option<f64>,
}

fn layout(rule: &str, side: u32) -> Layout {
    Layout::new(Size::square(side), rule.parse().unwrap(), 16384).unwrap()
}

fn life(name: &str, automaton: Automaton, tuning: Tuning) -> Entry {
    let share = |useful: u32, all: u32| f64::from(useful) / f64::from(all);
    let Tuning { span, rows, pairs, depth, lanes, .. } = tuning;
    let mut words = f64::from(8 * span * pairs * depth) * share(rows, rows + 2 * depth);
    if lanes > 1 {
        words *= share(lanes - 2, lanes) * share(automaton.layout.stride, automaton.layout.stride + 2);
    }
    Entry { name: name.into(), shader: automaton.step_shader(tuning), words: Some(words) }
}

fn defaults(chip: Chip) -> Vec<Entry> {
    let (board, flood) = (layout("Life", SIDE), layout("barrier", SIDE));
    let automaton = Automaton { layout: board, rule: Stencil::CONWAY, edges: Edges::Wrap, is_software: false };
    let guess = |chip, fuse| Tuning::guess(chip, board, Stencil::CONWAY, fuse);
    let (single, fused) = (guess(chip, Fuse::Off), guess(chip, Fuse::Auto));
    let mut entries = vec![
        life("life", automaton, single),
        life("life-fused", automaton, fused),
        life("life-fused-portable", automaton, guess(Chip { lanes: 1, ..chip }, Fuse::Auto)),
        life("life-tiles", automaton, single.for_tiles()),
        life("life-fused-tiles", automaton, fused.for_tiles()),
    ];
    let isotropic = Automaton { rule: stencil("B3/S2-i34q"), ..automaton };
    for (name, fuse) in [("isotropic", Fuse::Off), ("isotropic-fused", Fuse::Auto)] {
        entries.push(life(name, isotropic, Tuning::guess(chip, board, isotropic.rule, fuse)));
    }
    let brain = Automaton { layout: layout("/2/3", SIDE), rule: stencil("B2/S"), ..automaton };
    let oldest = Automaton { layout: layout("/2/256", SIDE_OF_MANY_STATES), rule: stencil(RANDOM_MAP), ..automaton };
    entries.extend([life("generations", brain, single), life("generations-256-map", oldest, single)]);
    for (name, rule, side) in [
        ("larger-5", "R5,C0,M1,S34..58,B34..45,NM", SIDE),
        ("larger-50", "R50,C0,M1,S2866..4890,B2866..3794,NM", SIDE),
        ("larger-500-seam", "R500,C256,M1,S256694..390374,B231893..306545,NM", SIDE_OF_MANY_STATES + 3),
        ("larger-500-circle", "R500,C256,M1,S256694..390374,B231893..306545,NC", SIDE_OF_MANY_STATES + 3),
    ] {
        let layout = layout(rule, side);
        let larger = Automaton { layout, rule: stencil(rule), ..automaton };
        let tuning = Tuning::guess(chip, layout, larger.rule, Fuse::Off);
        // A turn of its loop is one row. That of any shape but a square holds another loop.
        let words = (side == SIDE).then_some(4.0);
        entries.push(Entry { name: name.into(), shader: larger.step_shader(tuning), words });
        entries.push(Entry { name: format!("{name}-wake"), shader: larger.wake_shader(tuning, 2000), words: None });
    }
    let mut others = vec![
        oldest.wake_shader(single.for_tiles(), 32).named("generations-wake"),
        store::count_shader(oldest.layout, 32).named("count-256"),
        store::downsample_shader(oldest.layout, 32, 2, false).named("downsample-256"),
        Automaton { rule: stencil(RANDOM_MAP), ..automaton }.wake_shader(single.for_tiles(), 32).named("life-wake-map"),
        automaton.wake_shader(single.for_tiles(), 32),
        copy_shader(board, single),
        store::count_shader(flood, 32),
        block_sums::shader(board, 32, true),
    ];
    others.extend([true, false].map(|exact_turn| barrier::shader(flood, BarrierRule::Porous, exact_turn)));
    others.extend(regions::shaders(flood, BarrierRule::Porous, Bands::fitting(flood, 128 << 20).unwrap()));
    entries.extend(others.into_iter().map(|shader| Entry { name: shader.name.into(), shader, words: None }));
    entries.extend((0..=block_sums::LEVEL).map(|level| Entry {
        name: format!("downsample-{level}"),
        shader: store::downsample_shader(board, 32, level, true),
        words: None,
    }));
    entries
}

/// All that `--fuse` or a calibration can pick: for Life on a plain torus, and where a kernel has the most to do.
fn candidates(chip: Chip) -> Vec<Entry> {
    let (costly, map) = (Stencil::Near(COSTLY_RULE.into()), stencil(RANDOM_MAP));
    let (odd, oldest) = (layout("Life", SIDE + 3), layout("/2/256", SIDE_OF_MANY_STATES + 3));
    let boards = [
        ("", layout("Life", SIDE), Stencil::CONWAY, Edges::Wrap),
        ("-seam", odd, costly, Edges::Wrap),
        ("-dead", odd, costly, Edges::Dead),
        ("-map", odd, map, Edges::Dead),
        ("-256", oldest, costly, Edges::Wrap),
        ("-256-map", oldest, map, Edges::Wrap),
    ];
    let mut entries = Vec::new();
    for (suffix, layout, rule, edges) in boards {
        let automaton = Automaton { layout, rule, edges, is_software: false };
        let chip = chip.running(rule, layout.states);
        let deepest = if chip.keeps_ages { 1 } else { Fuse::MAX_DEPTH };
        for depth in 1..=deepest {
            let guess = Tuning::guess(chip, automaton.layout, rule, Fuse::Depth(depth));
            assert!(guess.suits(chip), "{guess}");
            for (span, lanes) in [(1, 1), (2, 1), (4, 1), (1, chip.lanes)] {
                let tuning = Tuning { depth, span, lanes, ..guess };
                if tuning.suits(chip) {
                    entries.push(life(
                        &format!("life-depth{depth}-span{span}-lanes{lanes}{suffix}"),
                        automaton,
                        tuning,
                    ));
                }
            }
        }
    }
    entries
}

/// As wgpu translates it for a Vulkan driver with robust access. With it come the bindings, as `group.binding.kind`.
fn translate(source: &str) -> (Vec<u32>, Vec<String>) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let mut validator = naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::SUBGROUP);
    let info = validator.validate(&module).unwrap();
    let bounds_check_policies = BoundsCheckPolicies {
        index: BoundsCheckPolicy::Restrict,
        buffer: BoundsCheckPolicy::Unchecked,
        image_load: BoundsCheckPolicy::Unchecked,
        binding_array: BoundsCheckPolicy::Unchecked,
    };
    let options =
        spv::Options { lang_version: (1, 5), bounds_check_policies, force_loop_bounding: true, ..Default::default() };
    let bindings = module.global_variables.iter().filter_map(|(_, variable)| {
        let kind = match (variable.space, &module.types[variable.ty].inner) {
            (naga::AddressSpace::Uniform, _) => "uniform",
            (_, naga::TypeInner::Image { class: naga::ImageClass::Storage { .. }, .. }) => "image",
            (_, naga::TypeInner::Image { .. }) => "texture",
            _ => "buffer",
        };
        variable.binding.map(|place| format!("{}.{}.{kind}", place.group, place.binding))
    });
    (spv::write_vec(&module, &info, &options, None).unwrap(), bindings.collect())
}

#[test]
#[ignore = "scripts/shader-stats runs it, with SOUPGLASS_KERNEL_FOLDER and SOUPGLASS_ADAPTER_NAME set"]
fn write_kernels_for_hardware() {
    let folder = std::path::PathBuf::from(std::env::var_os("SOUPGLASS_KERNEL_FOLDER").expect("a folder"));
    let adapter_name = std::env::var("SOUPGLASS_ADAPTER_NAME").expect("an adapter's name");
    let chip = Chip::named(&adapter_name, false, 32);
    let mut index = String::new();
    for Entry { name, shader, words } in defaults(chip).into_iter().chain(candidates(chip)) {
        let (code, bindings) = translate(&shader.source);
        std::fs::write(folder.join(format!("{name}.spv")), bytemuck::cast_slice(&code)).unwrap();
        index += &format!("{name} {} {}\n", words.unwrap_or(0.0), bindings.join(" "));
    }
    std::fs::write(folder.join("index.txt"), index).unwrap();
}
