//! Tests which kernels various adapters and boards get, with and without a calibration. The
//! adapters are only described, so these tests need no GPU.

use super::hardware::automaton_on;
use crate::Fuse;
use crate::engine::gpu::epoch_plan::EpochPlan;
use crate::engine::gpu::tuning::{Design, Tuning};
use crate::engine::gpu::{DeviceCaps, calibration};

const CHIPS: [&str; 5] = [
    "NVIDIA H200",
    "RADV NAVI21",
    "RADV GFX1100",
    "Apple M1",
    "Intel Arc A770",
];

#[test]
fn a_huge_board_streams_and_a_middle_sized_one_gets_the_short_or_the_register_tile_kernel() {
    let choice = |chip: &str, side: u32, fuse: Fuse| {
        let Tuning { design, depth, .. } =
            automaton_on(DeviceCaps::named(chip), "Life", side).guess(fuse);
        (design, depth)
    };
    assert_eq!(choice("NVIDIA H200", 8192, Fuse::Off), (Design::Short, 1));
    assert_eq!(
        choice("NVIDIA H200", 8192, Fuse::Auto),
        (Design::SubgroupTile, 15)
    );
    assert_eq!(
        choice("NVIDIA H200", 65536, Fuse::Off),
        (Design::Streaming, 1)
    );
    assert_eq!(
        choice("NVIDIA H200", 65536, Fuse::Auto),
        (Design::SubgroupStreaming, 7)
    );
    assert_eq!(
        choice("NVIDIA H200", 65536, Fuse::Depth(16)),
        (Design::SubgroupTile, 16)
    );
    assert_eq!(
        choice("RADV NAVI21", 8192, Fuse::Auto),
        (Design::WorkgroupTile, 15)
    );
    // These two GPUs have too few registers for the streaming kernel to fuse deeply.
    assert_eq!(
        choice("Apple M1", 65536, Fuse::Depth(7)),
        (Design::SubgroupTile, 7)
    );
    assert_eq!(
        choice("Intel Arc A770", 65536, Fuse::Auto),
        (Design::SubgroupTile, 15)
    );
}

#[test]
fn every_guess_is_valid_and_its_listed_kernel_covers_a_tile() {
    let chips = CHIPS
        .map(DeviceCaps::named)
        .into_iter()
        .flat_map(|caps| [1, 8, 32].map(|lanes| DeviceCaps { lanes, ..caps }));
    let boards =
        ["Life", "B3/S2-i34q", "/2/9"].map(|rule| [1, 300, 4096, 32768].map(|side| (rule, side)));
    for (caps, &(rule, side)) in
        chips.flat_map(|caps| boards.as_flattened().iter().map(move |board| (caps, board)))
    {
        let automaton = automaton_on(caps, rule, side);
        for fuse in (1..=Fuse::MAX_DEPTH).map(Fuse::Depth).chain([Fuse::Auto]) {
            let full = automaton.guess(fuse);
            assert!(
                automaton.allows(full),
                "{full} for {rule} at {side} on {caps:?}"
            );
            let listed = automaton.listed(full, 32);
            let covers = listed.segment_rows() >= 32 || listed.design == Design::Short;
            assert!(
                covers && listed.depth == full.depth,
                "{listed} beside {full}"
            );
            assert!(
                listed.design != Design::SubgroupTile || listed.lanes <= caps.lanes,
                "{listed} on {caps:?}"
            );
        }
    }
}

#[test]
fn a_chip_lists_no_tiles_on_a_board_whose_full_pass_is_over_in_the_time_of_a_dispatch() {
    let share_worth_listing = |side: u32| {
        let automaton = automaton_on(DeviceCaps::named("NVIDIA H200"), "Life", side);
        let plan = EpochPlan::new(automaton, automaton.guess(Fuse::Off));
        f64::from(plan.max_listed_tiles) / f64::from(plan.tiles)
    };
    assert_eq!([256, 1024, 2048].map(share_worth_listing), [0.0; 3]);
    assert!((0.3..0.5).contains(&share_worth_listing(8192)));
}

#[test]
fn the_search_finds_the_best_design_and_constants() {
    let automaton = automaton_on(DeviceCaps::named("RADV NAVI21"), "Life", 65536);
    let start = automaton.guess(Fuse::Auto);
    let tile = Tuning {
        design: Design::SubgroupTile,
        depth: 11,
        span: 2,
        rows: 6,
        lanes: 32,
        workgroup: 128,
        pairs: 1,
    };
    // A GPU that spills registers at any greater depth must be able to fall back to a single
    // generation.
    let shallow = Tuning {
        design: Design::Streaming,
        depth: 1,
        lanes: 1,
        rows: 64,
        ..start
    };
    for best in [tile, shallow] {
        let seconds = |tried: Tuning| {
            let constants =
                |tuning: Tuning| [tuning.depth, tuning.span, tuning.rows, tuning.workgroup];
            let apart = constants(tried)
                .into_iter()
                .zip(constants(best))
                .map(|(a, b)| f64::from(a.max(b)) / f64::from(a.min(b)));
            Ok(apart.product::<f64>()
                * if tried.design == best.design {
                    1.0
                } else {
                    1e6
                })
        };
        assert_eq!(
            calibration::search(automaton, Fuse::Auto, start, seconds),
            Ok(best)
        );
    }
}
