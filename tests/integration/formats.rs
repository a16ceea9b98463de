//! Tests reading and writing pattern files through the library. What is written must read back the
//! same, untidy files must still open, and a file that could be misread must be refused with its
//! line and the cause.

use crate::skip::seeded;
use crate::support::{bytes, in_project, options, read, recipe, refusal, rows, text};
use proptest::prelude::*;
use proptest::sample::select;
use soupglass::format::{self, Format, ReadOptions};
use soupglass::{Edges, World};

const GLIDER: &str = ".*. ..* ***";

/// Generates worlds of every kind of edge, with comments that look like the lines of a header.
fn any_world() -> impl Strategy<Value = World> {
    let kinds = vec![
        ("B3/S23", Edges::Wrap),
        ("B36/S125", Edges::Dead),
        ("B2/S", Edges::Unbounded),
        ("barrier-porous", Edges::Dead),
    ];
    let side = || select(vec![1, 2, 3, 8, 9, 63, 64, 65, 130]);
    (
        select(kinds),
        (side(), side()),
        select(vec![0.0, 0.02, 0.5, 1.0]),
        any::<u64>(),
    )
        .prop_map(|((rule, edges), size, density, seed)| {
            let mut recipe = recipe(size, rule, edges, seed);
            recipe.density = Some(density);
            let mut world = recipe.generate().unwrap();
            world.generation = u128::from(seed) << 30;
            (world.notes.name, world.notes.author) = (Some("Ça va".into()), Some("a model".into()));
            world.notes.comments = [
                "x = 1, y = 1",
                "",
                "  indented",
                "Name: no",
                "Rule: B2/S",
                "XRLE Pos=9,9",
            ]
            .map(String::from)
            .into();
            world
        })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn writing_then_reading_is_the_identity(world in any_world(), format in select(Format::ALL)) {
        let mut written = Vec::new();
        if let Err(error) = format::write(&world, format, &mut written) {
            prop_assert!(error.to_string().contains("barriers") && world.cells().board().unwrap().barrier_count() > 0);
            return Ok(());
        }
        // Options stand in for whatever the format cannot hold.
        let holds_grid = matches!(format, Format::Rle | Format::Macrocell | Format::Pbm | Format::Life105);
        let size = world.cells().board().map(|board| board.size().to_string()).filter(|_| format == Format::Life106);
        let given = if holds_grid || format == Format::Cells { ReadOptions::default() } else { options(Some(&world.rule().to_string()), size.as_deref(), Some(world.edges())) };
        let back = format::read(&written[..], &given).unwrap().world;
        prop_assert_eq!((rows(&back), back.rule(), back.edges()), (rows(&world), world.rule(), world.edges()));
        if holds_grid || format == Format::Life106 {
            prop_assert!(back.cells() == world.cells() && back.cells().hash() == world.cells().hash());
        }
        if holds_grid || format == Format::Cells {
            prop_assert_eq!(&back.notes, &world.notes);
        }
        prop_assert!(back.generation == world.generation || !holds_grid || format == Format::Life105);
    }

    #[test]
    fn damaged_input_never_panics(world in any_world(), format in select(Format::ALL), damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>(), 0..3u8), 1..6)) {
        let mut file = Vec::new();
        let _ = format::write(&world, format, &mut file);
        for (place, byte, kind) in damage {
            let place = place.index(file.len() + 1);
            match kind {
                0 => file.truncate(place),
                1 => file.insert(place, byte),
                _ => file.insert(place, b"0129$!#\n[],.*X- "[usize::from(byte % 16)]),
            }
        }
        if let Err(error) = format::read(&file[..], &ReadOptions::default()) {
            prop_assert!(!error.to_string().is_empty() && !error.to_string().contains(char::is_control), "{error:?}");
        }
    }
}

#[test]
fn encodings_line_endings_indentation_and_case_never_matter() {
    let glider = read("[[0,1,0],[0,0,1],[1,1,1]]");
    for &format in Format::ALL {
        let clean = if format == Format::Pbm {
            "P1\n3 3\n0 1 0\n0 0 1\n1 1 1\n".into()
        } else {
            text(&glider, format)
        };
        let utf16 = |order: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{clean}")
                .encode_utf16()
                .flat_map(order)
                .collect::<Vec<u8>>()
        };
        let texts = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            format!("\u{feff}{clean}"),
            format!("\n \n{clean}\n\n"),
            clean
                .lines()
                .map(|line| format!("  \t{line}  \n"))
                .collect(),
            clean.trim_end().into(),
            clean.to_uppercase(),
            clean.to_lowercase(),
        ];
        for variant in texts
            .map(String::into_bytes)
            .into_iter()
            .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
        {
            assert_eq!(
                read(&variant),
                read(&clean),
                "{format}: {:?}",
                String::from_utf8_lossy(&variant)
            );
        }
    }
}

#[test]
fn files_as_people_save_and_type_them() {
    let gliders = [
        "0;1;0\n0;0;1\n1;1;1\n;;\n;;\n",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"\n",
        "sep=;\n0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0\n",
        "0.000e+00 1.000e+00 0.000e+00\n0.0 0.0 1.0\n1 1 1\n",
        "My glider, version 1,,\n,,\nA,B,C\nFALSE,TRUE,FALSE\nfalse,false,true\nTrue,True,True\n",
        "*-*-*\n*-*-*\n0,1,0\n0,0,1\n1,1,1\n",
        "3 3\n010\n001\n111\n",
        "3,3,\n0,1,0\n0,0,1\n1,1,1\n",
        "\t0\t1\t0\t\n\t0\t0\t1\t\n\t1\t1\t1\t\n",
        "board = [\n  [0, 1, 0],\n  [0, 0, 1],\n  [1, 1, 1],\n];\n",
        "{\"board\": [[false, true, false], [0.0, 0.0, 1.0], [1, 1, 1]]}",
        "3 3\n. * .\n. . *\n* * *\n",
        "Look what I found!\nCode: Select all\n\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n\nIt costs $5, or 3o.\n",
        "> x = 3, y = 3, rule = B3/S23\n> bo$2b\n> o$3o!\n",
        "[code]x = 3, y = 3, rule = B3/S23 bo$2bo$3o![/code]",
        "\"0,0\",\"1,0\",\"0,0\"\n\"0,0\",\"0,0\",\"1,0\"\n\"1,0\",\"1,0\",\"1,0\"\n",
        "0E+00,+1,-0.0\n0,0,1\n1,1,1\n",
        "```csv\n0,1,0\n0,0,1\n1,1,1\n```\n",
        "array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], dtype=uint8)",
        "Input\n3 3\n.*.\n..*\n***\n",
        "# Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "#Life 1.05\n#Random soup\n#Pattern: glider\n.*\n..*\n***\n",
        "Bob\nHi,\nbo$2bo$3o!",
        "Here is a glider:\nbo$2bo$3o!\nEnjoy.\n",
    ];
    for file in gliders {
        assert_eq!(rows(&read(file)), GLIDER, "{file:?}");
    }
    assert_eq!(rows(&read(b"P4\r\n3 3\r\n\x40\x20\xe0")), GLIDER);
    assert_eq!(rows(&read("ob2o")), "*.**");
    assert_eq!(rows(&read("1 1\n1\n")), "*");
    assert_eq!(rows(&read("1 1\n1 0\n")), "** *.");
}

#[test]
fn a_rule_is_never_passed_over() {
    let headers = [
        "Try this: x = 3, y = 3, rule = B36/S23",
        "[b]x = 3, y = 3, rule = B36/S23[/b]",
        "rule = B36/S23",
        "rule = B36/S23, x = 3, y = 3",
        "x = 3, y = 3\nrule = B36/S23",
        "x: 3, y: 3, rule: B36/S23",
        "x = 3, y = 3, rule = \"B36/S23\"",
        "x = 3, y = 3, rule = B36/S23 (HighLife)",
        "x = 3, y = 3, color = #ff0000, name = Glider (small), rule = B36/S23",
        "x = 3, y = 3, x0 = 5, rule: B36/S23, step-size = 5",
        "#R23/36",
        "#rule B36/S23",
    ];
    let others = [
        "#R 23/36\n.*.\n..*\n***",
        "#R 23/36\n.#.\n..#\n###",
        "Rule: B36/S23\n.O\n..O\nOOO",
        "Glider\n#R 23/36\n.*.\n..*\n***",
        "!Rule: B36/S23\n.O\n..O\nOOO",
        r#"{"board":[[0,1,0],[0,0,1],[1,1,1]],"rule":"B36/S23"}"#,
    ];
    for file in headers
        .map(|header| format!("{header}\nbo$2bo$3o!"))
        .into_iter()
        .chain(others.map(String::from))
    {
        let world = read(&file);
        assert_eq!(
            (world.rule().to_string(), rows(&world)),
            ("B36/S23".into(), GLIDER.into()),
            "{file:?}"
        );
    }
}

#[test]
fn what_could_be_misread_is_refused_with_its_line_and_cause() {
    let refusals = [
        ("2 3\n*.\n*.\n*.\n", "line 2", "rows first"),
        ("3 2\n*.\n*.\n", "line 3", "promises 3"),
        ("1 2\n*.\n*.\n", "line 3", "more than"),
        ("2 2\n*.\n*?\n", "line 3", "`?`"),
        ("2 3\n0 1\n1 1\n0 0\n", "line 4", "rows first"),
        ("0,1,0\n0,1\n", "line 2", "2 cells"),
        ("0,1,O,1\n0,1,0,1\n", "line 1", "`O`"),
        ("0,1,0\n0,,1\n", "line 2", "empty"),
        (",1,0\n0,1,\n", "line 2", "empty cells"),
        ("0,1\n1,1\n\n1,0\n0,0\n", "line 4", "splits"),
        ("0,1,2\n0,1,0\n", "line 1", "column numbers"),
        ("0,1,0\n#N/A,0,1\n1,1,1\n", "line 2", "`#N/A`"),
        (".*.\n###\n...\n", "line 2", "drawn with #"),
        ("1\t1\t\n\t1\t1\n", "line 2", "empty cells"),
        (",1,\n,1,\n,1,\n", "line 3", "empty cells"),
        ("x,0,x\n0,0,1\n", "line 2", "title"),
        ("**X *XX\n", "line 1", "groups"),
        (
            "Try: x = 3, y = 3, rule = B45/S34L\no!",
            "line 1",
            "triangular",
        ),
        ("[[0,1],\n[1,2]]", "line 2", "`2`"),
        ("[[0,1],[1,0]", "line 1", "truncated"),
        ("[0,1,0]", "line 1", "array of rows"),
        ("[[0,1]] [[1,1]]", "line 1", "second board"),
        ("X*X\nX*\n", "line 2", "not a rectangle"),
        ("x = 3, y = 3\nbo$2bo$3", "line 2", "truncated"),
        ("x = 3, y = 3\nbo$\n2bG!", "line 3", "`G`"),
        (
            "#C a\nx = 3, y = 3, rule = B3/S23:T30+7,20\no!",
            "line 2",
            "shifted torus",
        ),
        ("x = 3, y = 3, rule = B3/S23:S30\no!", "line 1", "sphere"),
        ("x = 1, y = 1, rule = B0/S\no!", "line 1", "B0"),
        (
            "#CXRLE Pos=4,0\nx = 3, y = 1, rule = B3/S23:T10,10\n3o!",
            "line 2",
            "does not fit",
        ),
        ("#Life 1.06\n0 0\n1\n", "line 3", "two whole numbers"),
        ("P4\n64 64\nshort", "line 3", "truncated"),
    ];
    for (file, line, cause) in refusals {
        let message = refusal(file);
        assert!(
            message.starts_with(line) && message.contains(cause),
            "{file:?}: {message}"
        );
    }
    assert!(refusal("[".repeat(1_000_000)).contains("nested too deep"));
}

#[test]
fn a_size_places_a_pattern_as_golly_does() {
    let placed = |file: &str, size: &str| {
        rows(
            &format::read(file.as_bytes(), &options(None, Some(size), None))
                .unwrap()
                .world,
        )
    };
    assert_eq!(placed("x = 3, y = 1\n3o!", "6x2"), "...... ..***.");
    assert_eq!(
        placed("#CXRLE Pos=-3,-1\nx = 3, y = 1\n3o!", "6x2"),
        "***... ......"
    );
    assert_eq!(placed("OOO\n", "6x2"), "...... ..***.");
    assert_eq!(placed("#Life 1.06\n900 900\n", "3x1"), ".*.");
}

#[test]
fn names_and_comments_stay_text() {
    let mut world = read(b"#N caf\xe9 \x1b[31m\nx = 1, y = 1\no!");
    assert_eq!(world.notes.name.as_deref(), Some("caf\u{fffd}  [31m"));
    world
        .notes
        .comments
        .push("one\nx = 9, y = 9\r3o!\u{9b}\u{2028}".into());
    for format in [
        Format::Rle,
        Format::Cells,
        Format::Life105,
        Format::Macrocell,
        Format::Pbm,
    ] {
        let back = read(bytes(&world, format));
        assert_eq!(
            (rows(&back).as_str(), &back.notes.comments[..]),
            ("*", &["one x = 9, y = 9 3o!".to_owned()][..])
        );
    }
}

#[test]
fn a_huge_tree_stays_a_tree() {
    let world = format::open(
        in_project("tests/cases/bad-mc-too-large.mc"),
        &ReadOptions::default(),
    )
    .unwrap()
    .world;
    assert_eq!(world.cells().population(), Ok(5 << 74));
    assert_eq!(read(bytes(&world, Format::Macrocell)), world);
    assert!(
        format::write(&world, Format::Rle, std::io::sink())
            .unwrap_err()
            .to_string()
            .contains("macrocell")
    );
}

#[test]
fn a_file_larger_than_one_read_is_the_same_in_every_format() {
    let world = recipe((2100, 1100), "Life", Edges::Dead, 1)
        .generate()
        .unwrap();
    for format in [
        Format::Rle,
        Format::Cells,
        Format::Json,
        Format::Matrix,
        Format::Contest,
    ] {
        let file = text(&world, format);
        let one_line =
            (format == Format::Rle).then(|| file.replacen('\n', "\r", 2).replace('\n', ""));
        for variant in one_line.into_iter().chain([file.replace('\n', "\r\n")]) {
            let back = format::read(variant.as_bytes(), &options(None, None, Some(Edges::Dead)))
                .unwrap()
                .world;
            assert!(back.cells() == world.cells(), "{format}");
        }
    }
}
