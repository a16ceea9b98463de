//! Tests two families of rules on every engine, against Golly, and in files. In *Generations*
//! rules, a cell passes through dying states before it is dead. In *Larger than Life* rules, a cell
//! counts its neighbours within a wider range.

use crate::golly::bgolly;
use crate::skip::seeded;
use crate::support::{
    advanced, bytes, engines, has_program, map_rule, options, read, recipe, rule_text, text,
};
use proptest::prelude::*;
use proptest::sample::select;
use soupglass::format::{self, Format, ReadOptions};
use soupglass::{Cell, Cells, Edges, EngineKind, Goal, Rule, Simulation, World, compare};

/// Generates Generations rules. None has B0, which is birth with no live neighbours.
fn generations_rule() -> impl Strategy<Value = String> {
    let counting =
        (0..256u16, 0..512u16).prop_map(|(birth, survival)| rule_text(birth << 1, survival));
    let mapping =
        (any::<u8>(), any::<[u8; 86]>()).prop_map(|(kind, bits)| map_rule(kind, &bits, false));
    (
        prop_oneof![counting, mapping],
        select(vec![3, 4, 5, 6, 9, 10, 26, 129, 256]),
    )
        .prop_map(|(two_state, states)| format!("{two_state}/{states}"))
}

/// Generates Larger than Life rules with one of `ranges`. Their limits lie near the neighbour
/// counts of a random board, so that the board neither dies nor fills at once.
fn larger_than_life_rule(ranges: Vec<u32>) -> impl Strategy<Value = String> {
    let shapes = select(vec![('M', 1.0), ('N', 0.5), ('C', 0.78)]);
    let limits = || (0.2..0.5, 0.0..0.3);
    (
        select(ranges),
        shapes,
        select(vec![0, 0, 3, 40]),
        0..2u8,
        limits(),
        limits(),
    )
        .prop_map(|(range, (shape, share), states, middle, survival, birth)| {
            let area = f64::from((2 * range + 1).pow(2)) * share;
            let spell = |(least, span): (f64, f64)| {
                format!(
                    "{}..{}",
                    (least * area).ceil(),
                    ((least + span) * area).ceil()
                )
            };
            format!(
                "R{range},C{states},M{middle},S{},B{},N{shape}",
                spell(survival),
                spell(birth)
            )
        })
}

fn any_rule() -> impl Strategy<Value = String> {
    prop_oneof![
        generations_rule(),
        larger_than_life_rule(vec![2, 3, 5, 8, 15])
    ]
}

/// Returns a random board on which a third of the cells that are not alive are dying, in all the
/// states that the rule has.
fn aged_soup(size: (u32, u32), rule: &str, edges: Edges) -> World {
    let soup = recipe(size, rule, Edges::Dead, 1).generate().unwrap();
    let mut board = soup.cells().board().unwrap().clone();
    let has_state = |state: &u32| {
        let mut dot = soupglass::Board::new("1".parse().unwrap()).unwrap();
        dot.set_state_number(0, 0, *state as u8).unwrap();
        World::new(dot, soup.rule(), Edges::Dead).is_ok()
    };
    let dying_states = (2..256).take_while(has_state).count() as u32;
    for (x, y) in (0..size.0).flat_map(|x| (0..size.1).map(move |y| (x, y))) {
        if dying_states > 0 && board.get(x, y) == Cell::Dead && (x + 2 * y) % 3 == 0 {
            board
                .set_state_number(x, y, (2 + (7 * x + 31 * y) % dying_states) as u8)
                .unwrap();
        }
    }
    World::new(board, soup.rule(), edges).unwrap()
}

/// Returns the body of the RLE of the cells' bounding box, which is all that Golly's RLE keeps.
fn shape(world: &World) -> String {
    let on_plane = world
        .cells()
        .board()
        .map(|board| World::new(board.clone(), world.rule(), Edges::Unbounded).unwrap());
    let rle = text(on_plane.as_ref().unwrap_or(world), Format::Rle);
    rle.lines()
        .filter(|line| !line.starts_with('#') && !line.starts_with("x ="))
        .collect()
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn conformance_of_the_families(
        size in (select(vec![1, 2, 7, 64, 127, 128, 129, 225, 256, 449]), select(vec![1, 2, 3, 17, 64, 70])),
        rule in any_rule(),
        edges in select(Edges::ALL),
        generations in 1..36u128,
    ) {
        let mismatch = compare(&aged_soup(size, &rule, edges), &engines(), Goal::Generations(generations)).unwrap().mismatch;
        prop_assert!(mismatch.is_none(), "{mismatch:?}");
    }
}

#[test]
fn conformance_of_the_widest_neighbourhoods() {
    let rules = [
        (1, 'N', 5),
        (63, 'M', 16_129),
        (64, 'N', 8321),
        (127, 'M', 65_025),
        (128, 'M', 66_049),
        (150, 'C', 71_157),
        (500, 'M', 1_002_001),
        (500, 'C', 786_997),
    ];
    for (index, (range, shape, area)) in rules.into_iter().enumerate() {
        let (width, height) = [(300, 70), (256, 131), (5, 40)][index % 3];
        // The rule's limits lie at this board's mean neighbour count, so that a small miscount
        // changes cells. Dead edges leave a cell fewer neighbours than a torus does.
        for (edges, seen) in [
            (Edges::Wrap, area),
            (Edges::Dead, area.min(width * height * 2 / 3)),
        ] {
            let population = recipe((width, height), "Life", edges, 1)
                .generate()
                .unwrap()
                .cells()
                .population()
                .unwrap();
            let mean = u128::from(seen) * population / u128::from(width * height);
            let rule = format!("R{range},C0,M1,S0..{mean},B{mean}..{area},N{shape}");
            let world = recipe((width, height), &rule, edges, 1).generate().unwrap();
            let comparison = compare(&world, &engines(), Goal::Generations(1)).unwrap();
            assert!(
                comparison.mismatch.is_none() && comparison.world.cells() != world.cells(),
                "{rule}, {edges}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn golly_runs_spells_and_writes_them_as_we_do(rule in any_rule(), edges in select(Edges::ALL)) {
        let (world, folder) = (aged_soup((41, 30), &rule, edges), tempfile::tempdir().unwrap());
        if !has_program("bgolly") {
            return Ok(());
        }
        let [ours, theirs] = ["ours.rle", "golly.rle"].map(|name| folder.path().join(name));
        format::save(&world, Format::Rle, &ours).unwrap();
        let result = advanced(&world, &EngineKind::Reference.into(), 7);
        prop_assert_eq!(Ok(bgolly(world.rule(), &ours, 7, Some(&theirs))), result.cells().population());
        let written = std::fs::read_to_string(&theirs).unwrap();
        let (header, runs) = written.split_once('\n').unwrap();
        prop_assert_eq!(header.split_once("rule = ").unwrap().1.split(':').next().unwrap(), world.rule().to_string());
        prop_assert_eq!(runs.replace('\n', ""), shape(&result));
        prop_assert_eq!(shape(&read(&written)), shape(&result));
    }

    #[test]
    fn states_survive_the_formats_that_hold_them_and_the_others_refuse(rule in generations_rule(), edges in select(Edges::ALL)) {
        let world = aged_soup((70, 9), &rule, edges);
        for &format in Format::ALL {
            if matches!(format, Format::Rle | Format::Macrocell | Format::Pbm) {
                let back = read(bytes(&world, format));
                prop_assert!(back == world && back.cells().hash() == world.cells().hash(), "{format}");
            } else {
                prop_assert!(format::write(&world, format, Vec::new()).unwrap_err().to_string().contains("would lose the dying states"));
            }
        }
    }
}

#[test]
fn we_read_golly_s_macrocell_of_many_states() {
    let (world, folder) = (
        aged_soup((41, 30), "345/2/40", Edges::Unbounded),
        tempfile::tempdir().unwrap(),
    );
    if has_program("bgolly") {
        let [ours, theirs] = ["ours.rle", "golly.mc"].map(|name| folder.path().join(name));
        format::save(&world, Format::Rle, &ours).unwrap();
        bgolly(world.rule(), &ours, 5, Some(&theirs));
        let theirs = format::open(theirs, &ReadOptions::default()).unwrap().world;
        assert_eq!(theirs, advanced(&world, &EngineKind::Cpu.into(), 5));
    }
}

#[test]
fn conformance_of_a_board_that_grows_with_its_pattern() {
    // In Brian's Brain this spaceship flies east at one cell a generation, so it outruns any board
    // of a fixed size.
    let ship = read("x = 2, y = 2, rule = /2/3\nBA$BA!");
    for engine in engines() {
        let Cells::Unbounded(later) = advanced(&ship, &engine, 1000).cells().clone() else {
            unreachable!()
        };
        let states =
            [(1000, 0), (1001, 0), (1000, 1), (1001, 1)].map(|(x, y)| later.state_number(x, y));
        assert_eq!(
            (states, later.population()),
            ([2, 1, 2, 1], Ok(4)),
            "{}",
            engine.kind
        );
    }
    let lone_cell = read("x = 1, y = 1, rule = /2/3\nA!");
    assert_eq!(
        advanced(&lone_cell, &EngineKind::Cpu.into(), u128::MAX)
            .cells()
            .population(),
        Ok(0)
    );

    // Empty rows and columns between far-apart cells take neither time nor memory.
    for runs in [
        "2A7000000.2B$2B7000000.2A!",
        "AB$AB20000$20000.BA$20000.BA!",
    ] {
        let later = advanced(
            &read(format!("x = 0, y = 0, rule = /2/3\n{runs}")),
            &EngineKind::Cpu.into(),
            100,
        );
        assert!(
            later.cells().population().unwrap() >= 8 && read(bytes(&later, Format::Rle)) == later,
            "{runs}"
        );
    }
    let diagonal: String = (0..400)
        .map(|step| format!("{}.A100$", 100 * step + 1))
        .collect();
    let spread_out = read(format!("x = 0, y = 0, rule = /2/3\n{diagonal}!"));
    let refusal = Simulation::new(spread_out, &EngineKind::Cpu.into())
        .unwrap_err()
        .to_string();
    assert!(refusal.contains("at most 2^30 cells"), "{refusal}");
    let refusal = Simulation::new(ship, &EngineKind::Hashlife.into())
        .unwrap_err()
        .to_string();
    assert!(refusal.contains("does not run Generations"), "{refusal}");
}

#[test]
fn a_state_that_the_rule_lacks_is_refused_unless_the_rule_is_overridden_and_the_reading_lossy() {
    let reading =
        |text: &str, rule: Option<&str>| format::read(text.as_bytes(), &options(rule, None, None));
    for (runs, cause) in [
        ("AC!", "state 3"),
        ("ApA!", "state 25"),
        ("Ap", "truncated"),
        ("p$", "a letter from A to X"),
    ] {
        let refusal = reading(&format!("x = 2, y = 1, rule = /2/3\n{runs}"), None)
            .unwrap_err()
            .to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    let (text, mut overriding) = (
        "x = 3, y = 1, rule = 345/2/4\nABC!",
        options(Some("/2/3"), None, None),
    );
    assert!(
        reading(text, Some("/2/3"))
            .unwrap_err()
            .to_string()
            .contains("dying states")
    );
    overriding.lossy = true;
    let loaded = format::read(text.as_bytes(), &overriding).unwrap();
    assert!(
        shape(&loaded.world) == "AB!" && loaded.notices[0].contains("dying states"),
        "{:?}",
        loaded.notices
    );
    let board = aged_soup((9, 9), "/2/3", Edges::Dead)
        .cells()
        .board()
        .unwrap()
        .clone();
    assert!(World::new(board, Rule::CONWAY, Edges::Dead).is_err());
}
