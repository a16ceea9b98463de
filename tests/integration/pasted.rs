//! Tests reading the boards that people paste from forum posts, exercises and programs. The reader
//! must find the board silently, find it with a *notice* of what it assumed, or refuse with the
//! true cause. A *lossy* reading accepts text of which a part has to be left out.

use crate::skip::seeded;
use crate::support::{cropped, in_project, options, read, refusal, rows};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use soupglass::format::{self, ReadOptions};

const GLIDER: &str = ".*. ..* ***";

/// Reads `text`, and returns its rule, its rows and the reader's notices.
fn opened(text: &str, rule: Option<&str>) -> (String, String, String) {
    let loaded = format::read(text.as_bytes(), &options(rule, None, None))
        .unwrap_or_else(|error| panic!("{text:?}: {error}"));
    (
        loaded.world.rule().to_string(),
        rows(&loaded.world),
        loaded.notices.join("\n"),
    )
}

/// Texts that must each be read as a glider in Life, without any notice.
const QUIET_GLIDERS: &[&str] = &[
    // These could be barrier-death puzzles, but something in each shows that it is Life.
    "Generation 7:\n3 3\n.*.\n..*\n***\n",
    "generation 0\n.x.\n..x\nxxx\n",
    "3 3\n.O.\n..O\nOOO\n",
    "!Name: Glider\n.X.\n..X\nXXX\n",
    "!Rule: Life\n3 3\n.*.\n..*\n***\n",
    // These are RLE with unusual comments and headers.
    "bo$2bo$3o!\n#C [[ ZOOM 4 ]]\n",
    "#C [[ ZOOM 4 ]]\nbo$2bo$3o!\n[[ THEME 2 ]]\n",
    "! a glider\nbo$2bo$3o!",
    "```\nbo$2bo$3o!\n```\n",
    "x = 3, y = 3, h = -1, v = 0\nbo$2bo$3o!",
    "x = 3, y = 3, skip = 10, rule = B3/S23, fps = 10, color = (255, 0, 0)\nbo$2bo$3o!",
    "x = 3, y = 3, h = 0 bo$2bo$3o!",
    "x = 3, y = 4, rule = LifeSuper\n.pA$2.G$OEW$2XH!",
    // These are in the dblife format.
    "! \"glider\"\n1k1h@!\n.O\n2.O\n3O\n",
    "!\n.O\n2.O\n3O\n",
    // These are drawn with dark and light characters.
    ".#.\n..#\n###\n",
    "# A glider\n.#\n..#\n###\n",
    "#######\n# Title\n#######\n.#.\n..#\n###\n",
    "   #\n    #\n  ###\n",
    "- # -\n- - #\n# # #\n",
    "3 3\n.#.\n..#\n###\n",
    "□■□\n□□■\n■■■\n",
    "⬜\u{fe0f}⬛\u{fe0f}⬜\u{fe0f}\n⬜⬜⬛\n⬛⬛⬛\n",
    " █\n  █\n███\n",
    " ▀▄\n▀▀▀\n",
    // These have other symbols for a dead cell.
    "-*-\n--*\n***\n",
    "_X_\n__X\nXXX\n",
    " O\n  O\nOOO\n",
    "  1  \n   1 \n 111 \n",
    "-----\n #\n  #\n###\n-----\n",
    "3\n4\n-@--\n--@-\n@@@-\n",
    "\x1b[2J\x1b[1;1H.O.\n..O\nOOO\n",
    // These are arrays in the source code of programs.
    "#include <stdio.h>\nstatic const int board[3][3] = { /* top */\n  {0, 1, 0}, // row [0]\n  {0, 0, 1},\n  {1, 1, 1},\n};\n",
    "int main(void) {\n  int b[N][N] = {{0,1,0},{0,0,1},{1,1,1}};\n  return b[0][1];\n}\n",
    "std::vector<std::vector<int>> board{{0, 1, 0}, {0, 0, 1}, {1, 1, 1}};",
    "boolean[][] b = new boolean[][]{{false,true,false},{false,false,true},{true,true,true}};",
    "int[][] b = { new int[]{0,1,0}, new int[]{0,0,1}, new int[]{1,1,1} };",
    "var b = List.of(List.of(0, 1, 0), List.of(0, 0, 1), List.of(1, 1, 1));",
    "float b[3][3] = {{0.0f, 1.0f, 0.0f}, {0.f, 0.f, 1.f}, {1L, 1u, 1UL}};",
    "char b[3][3] = {{'.', '#', '.'}, {'.', '.', '#'}, {'#', '#', '#'}};",
    "# Conway's [[1]]\nboard: list[list[int]] = [\n  [0, 1, 0],  # it's [0]\n  [0, 0, 1],\n  [1, 1, 1]]\nprint(board[0])\n",
    "show(np.zeros((4, 5)))\nb = ((0, 1, 0), (0, 0, 1), (1, 1, 1))",
    "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]]",
    "board := [][]int{\n\t{0, 1, 0},\n\t{0, 0, 1},\n\t{1, 1, 1},\n}",
    "var b = [3][3]int{[3]int{0, 1, 0}, [3]int{0, 0, 1}, [3]int{1, 1, 1}}",
    "let board: Vec<Vec<i32>> = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1]];",
    "const B: [[u8; 3]; 3] = [[0u8, 1, 0], [0, 0, 1_u8], [1, 1, 1]];",
    "let b: &'static [&[u8]] = &[&[0, 1, 0], &[0, 0, 1], &[1, 1, 1]];",
    "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]\n",
    "{0, 1, 0},\n// middle\n{0, 0, 1},\n{1, 1, 1},\n",
    "['0', '1', '0']\n['0', '0', '1']\n['1', '1', '1']\n",
    "[\"010\", \"001\", \"111\"]",
    "{\"size\": [\n3,\n3\n], \"rows\": [\n\".O.\",\n\"..O\",\n\"OOO\"\n]}",
    "[' # ', '  #', '###']",
    "Board #1: \"[[0,1,0],[0,0,1],[1,1,1]]\"",
    "// Rule: any live cell with fewer than two neighbours dies\n[[0,1,0],[0,0,1],[1,1,1]]",
    "[\". * .\", \". . *\", \"* * *\"]",
    // These are quoted, or come with text that only looks like data.
    "[code]\n.O.\n..O\nOOO\n[/code]\n",
    "> .O.\n> ..O\n> OOO\n",
    "The offset is x = 5, y = 7.\n\nx = 3, y = 3\nbo$2bo$3o!",
    "! see [[1,0],[0,1]]\nbo$2bo$3o!",
    "#C [[ \"now paste it here\" ]]\nbo$2bo$3o!",
    "```\n#MCell 4.20\n#L .A$..A$3A\n```\n",
    // These give their size as a single number.
    "3\n010\n001\n111\n",
    "3\n.*.\n..*\n***\n",
];

#[test]
fn each_form_gives_the_glider_and_no_notice() {
    for text in QUIET_GLIDERS {
        for text in [
            text.to_string(),
            text.replace('\n', "\r\n"),
            format!("\u{feff}\n{text}\n\n"),
        ] {
            let (rule, rows, notices) = opened(&text, None);
            assert_eq!(
                (&rule[..], &cropped(&rows).0[..], &notices[..]),
                ("B3/S23", ".O./..O/OOO", ""),
                "{text:?}"
            );
        }
    }
}

#[test]
fn what_could_be_either_is_barrier_death_with_a_notice_until_a_rule_is_given() {
    let doubtful = [
        (".x.\n..x\nxxx\n", ".X. ..X XXX"),
        ("3 3\n.*.\n..*\n***\n", GLIDER),
        (".O.\n..X\nOOO\n", ".*. ..X ***"),
        ("!A board\n.*.\n..X\n***\n", ".*. ..X ***"),
        ("Generation 1:\n3 3\n.*.\n..X\n***\n", ".*. ..X ***"),
    ];
    for (text, walled) in doubtful {
        let (rule, rows, notices) = opened(text, None);
        assert!(
            rule == "barrier" && rows == walled && notices.contains("if it is Life"),
            "{text:?}: {notices}"
        );
        assert_eq!(opened(text, Some("life")).1, GLIDER, "{text:?}");
        assert_eq!(
            opened(&format!("!Rule: Life\n{text}"), None).1,
            GLIDER,
            "{text:?}"
        );
        assert_eq!(opened(text, Some("barrier")).2, "", "{text:?}");
    }
    for puzzle in [
        "1 3\n.*X\n",
        "1 3\n..x\n",
        "! Sample 2\nInput\n1 3\n.XX\n",
        ".*X\n",
    ] {
        let (rule, _, notices) = opened(puzzle, None);
        assert_eq!((&rule[..], &notices[..]), ("barrier", ""), "{puzzle:?}");
    }
    assert!(
        format::read(&b".*X\n"[..], &options(Some("life"), None, None)).is_err(),
        "walls never come to life"
    );
}

#[test]
fn what_would_change_the_result_is_refused_unless_the_reading_is_lossy() {
    let second = "another pattern starts here";
    let losses = [
        ("x = 3, y = 3, rule = LifeHistory\nFA$2.A$3A!", "state 6"),
        ("x = 3, y = 3, rule = LifeSuper\nFA$2.A$3A!", "state 6"),
        (
            "[M2]\n#R LifeHistory\n1 6 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n",
            "state 6",
        ),
        (
            "x = 3, y = 3\nbo$2bo$3o!\nOr:\nx = 1, y = 1\no!",
            &format!("line 4: {second}"),
        ),
        (
            "x = 3, y = 3\nbo$2bo$3o!\n#C A dot\nx = 1, y = 1\no!",
            &format!("line 4: {second}"),
        ),
        (
            "x = 3, y = 3\nbo$2bo$3o\nx = 1, y = 1\no!",
            &format!("line 3: {second}"),
        ),
        ("bo$2bo$3o! 2o$2o!", &format!("line 1: {second}")),
        (
            "2o$2o!\nx = 3, y = 3\nbo$2bo$3o!",
            &format!("line 1: {second}"),
        ),
        (
            "x = 3, y = 3\nbo$2bo$3o!\n\nOO\nOO\n",
            &format!("line 4: {second}"),
        ),
        (
            "Generation 1:\n3 3\n.*.\n..*\n***\nGeneration 2:\n3 3\n...\n*.*\n.**\n",
            second,
        ),
        (
            "0 1 0\n0 0 1\n1 1 1\n\nOutput:\n1 0 1\n0 1 1\n",
            &format!("line 6: {second}"),
        ),
        (
            "Generation 1:\n.*.\n..*\n***\nGeneration 2:\n*.*\n.**\n",
            second,
        ),
        ("Before\n.#.\n..#\n###\nAfter\n#.#\n.##\n.#.\n", second),
        ("```\n.O.\n..O\nOOO\n```\n\n```\nOO\nOO\n```\n", second),
        ("OO\nOO\n\nbo$2bo$3o!", second),
        (
            "[code]x = 3, y = 3\nbo$2bo$3o!\n#C [[ ZOOM 4]][/code]\n2o$2o!",
            second,
        ),
        (
            "[[0,1,0],[0,0,1],[1,1,1]]\n\nOO\nOO\n",
            &format!("line 3: {second}"),
        ),
        ("[[1,1],[1,1]]\nx = 3, y = 3\nbo$2bo$3o!", second),
        ("bo$2bo$3o!\nxs4_33", second),
        ("xq4_456\nxp2_7\n", &format!("line 2: {second}")),
        (
            "!Name: a\n.O\n..O\nOOO\n!Name: b\nO\n",
            &format!("line 5: {second}"),
        ),
        (
            "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n#Life 1.06\n1 1\n",
            &format!("line 7: {second}"),
        ),
        (
            "[M2]\n.*$..*$***$\n[M2]\n**$**$\n",
            &format!("line 3: {second}"),
        ),
        (
            "#MCell 4.20\n#L .A$..A$3A\n#MCell 4.20\n#RULE /2\n#L 2A\n",
            second,
        ),
        (
            "#C [[ ZOOM 4\n#C PASTE 2o$2o! 4 4\n#C ]]\nbo$2bo$3o!",
            "script",
        ),
        (
            "x = 3, y = 3\nbo$2bo$3o!\n[[ RLE a 2o$2o! PASTE a 9 9 ]]",
            "script",
        ),
        ("![[ PASTE 3o! ]]\n.O.\n..O\nOOO", "script"),
        ("#P\n.*\n..*\n***\n#I block 9 9\n", "#I"),
        (
            "x = 3, y = 3, rul = B36/S23\nbo$2bo$3o!",
            "B36/S23` looks like a rule",
        ),
        (
            "int b[5][5] = {{0,1,0},{0,0,1},{1,1,1}};",
            "declared with 5 rows of 5",
        ),
        ("x = 3, y = 9\nbo$2bo$3o$", "cut short"),
        ("x = 9, y = 3\nbo$2bo$3o", "cut short"),
        ("[M2]\n**$**$\n.*$..*$***$\n", "cut short"),
    ];
    for (text, cause) in losses {
        let message = refusal(text);
        assert!(message.contains(cause), "{text:?}: {message}");
        let mut lossy = ReadOptions::default();
        lossy.lossy = true;
        let loaded = format::read(text.as_bytes(), &lossy).unwrap();
        assert!(
            loaded.notices.contains(&message),
            "{text:?}: {:?}",
            loaded.notices
        );
        assert_eq!(loaded.world.cells().population(), Ok(5), "{text:?}");
    }
}

#[test]
fn what_is_skipped_or_assumed_gets_a_notice() {
    let noticed = [
        ("Glider\n.O.\n..O\nOOO\n", "above the board, from `Glider`"),
        (
            "Glider\n#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
            "above the board",
        ),
        (
            "Glider\n#P 0 0\n.*\n#P 2 1\n*\n#P 0 2\n***\n",
            "above the board",
        ),
        ("Glider\n[M2]\n.*$..*$***$\n", "above the board"),
        ("Glider at x=1, y=2\n.O.\n..O\nOOO\n", "above the board"),
        ("Glider\n------\n # \n  #\n###\n", "above the board"),
        ("Glider:\n\n.#.\n..#\n###\n", "above the board"),
        ("b = \"\"\"\n.*.\n..*\n***\n\"\"\"\n", "below the board"),
        (
            ".O.\n..O\nOOO\n\nEnjoy.\n",
            "line 5: skipped the text below",
        ),
        (
            "x = 3, y = 3\nbo$2bo$3o!\n#C It ends as:\nx = 2, y = 2\n2o$\n2o!",
            "the comments quote",
        ),
        (
            "steps = [[0,1],[0,-1]]\nb = [[0,1,0],[0,0,1],[1,1,1]]",
            "line 2: this array",
        ),
        (
            "int b[3][3] = {{0,1,0},{0,0,1},{1,1,1}};\nfor (int x = 0, y = 0; x < N; x++) {}\n",
            "line 1: this array",
        ),
        (
            "b = [[0,1,0],[0,0,1],[1,1,1]]\nnext = [[0]*3 for _ in b]\nprint(\"--\", \"--\")\n",
            "line 1: this array",
        ),
        (".x\n..x\nxxx\n", "X is read as a live cell"),
        (
            "!Rule: Life\nOOXO\nOOOX\nOXXX\n",
            "O is read as a dead cell",
        ),
        ("  ██\n    ██\n██████\n", "each pair"),
        ("0,1,0,\n0,0,1,\n1,1,1,\n", "empty cells at the ends"),
    ];
    for (text, notice) in noticed {
        let (_, rows, notices) = opened(text, None);
        assert!(
            cropped(&rows).0 == ".O./..O/OOO" && notices.contains(notice),
            "{text:?}: {rows}: {notices}"
        );
    }
    assert_eq!(
        opened(
            "#C Paste this into Golly [[ ZOOM 4 ]]\n3o!\n***\nboo!\n1970\n",
            None
        )
        .2,
        ""
    );
}

#[test]
fn apgcodes_dblife_and_sides_put_their_cells_where_they_say() {
    for code in [
        "xq4_153",
        " XQ4_153\n",
        "Found:\nxq4_153",
        "https://catagolue.example/object/xq4_153/b3s23",
    ] {
        assert_eq!(rows(&read(code)), "*** ..* .*.", "{code}");
    }
    for code in [
        "xq4_153 b36s23",
        "apgcode: xq4_153 (glider)\nB36/S23",
        "object?apgcode=xq4_153&rule=b36s23",
    ] {
        assert_eq!(
            opened(code, None),
            ("B36/S23".into(), "*** ..* .*.".into(), String::new()),
            "{code}"
        );
    }
    assert_eq!(
        rows(&read("xs4_1w1y01zx1")),
        "*..*....* ......... ......... ......... ......... ...*....."
    );
    assert_eq!(
        read("2k3h@!\n.O\n").cells(),
        read("#Life 1.06\n-2 -2\n").cells()
    );
    assert_eq!(rows(&read("!\n2O\n\n.\nO\n")), "** .. .. *.");
    let ten = format!("10\n{}", "1 0 0 0 0 0 0 0 0 0\n".repeat(10));
    assert_eq!(rows(&read(ten)), ["*........."; 10].join(" "));
    assert_eq!(rows(&read("10\n01\n")), "*. .*");
    assert_eq!(opened("[\"*X\", \".*\"]", Some("barrier")).1, "*X .*");
}

#[test]
fn under_a_barrier_rule_dark_rows_are_a_maze() {
    let (_, rows, notices) = opened("#####\n#   #\n#####\n", Some("barrier"));
    assert!(
        rows == "XXXXX X.**X XXXXX" && notices.contains("column 1, row 1"),
        "{rows}: {notices}"
    );
}

#[test]
fn a_refusal_names_the_true_cause() {
    let refusals = [
        ("1 0\n2 1\n0 2\n", "Life 1.06"),
        ("-1 0\n0 0\n1 0\n", "Life 1.06"),
        ("2 1\n0 2\n", "Life 1.06"),
        ("[(1, 0), (2, 1), (0, 2)]", "Life 1.06"),
        ("0,1,2\n0,1,0\n", "column numbers"),
        ("1,0,1\n2,1,1\n", "row numbers"),
        ("0,1,7\n0,1,0\n", "`7`"),
        ("int b[] = {0, 1, 0, 1};", "array of rows"),
        ("int b[2][3] = {{0, 1, 2}, {0, 0, 1}};", "`2`"),
        ("int b[2][3] = {{0, 1, 1}, {0}};", "row 2 has 1"),
        ("Input: [[0,1]]\nOutput: [[1,1]]", "line 2: a second board"),
        ("[0,1]\n[1,1]\n\n[1,1]\n[1,1]\n", "second board"),
        ("[[0,1]],[1,1]]", "after the bracket"),
        (
            "array([[0, 1, ..., 0],\n       ...,\n       [1, 0, ..., 1]])",
            "numpy",
        ),
        ("[[0, 1],\n ...,\n [1, 0]]", "numpy"),
        ("[\"01\", \"*.\"]", "symbols"),
        ("3\n0 1 0\n0 1 0\n", "promises 3 rows"),
        (".#.\n..#\n#?#\n", "'?'"),
        ("?O.\n..O\nOOO\n", "`?`"),
        ("b = [\n [x,1,0],\n [0,0,1],\n [1,1,1],\n]", "`x`"),
        ("b := [3][3]int{\n{},\n{0,0,1},\n{1,1,1},\n}", "row 2 has 3"),
        ("b = [0, 1, 0],\n[0, 0, 1],\n[1, 1, 1]", "array of rows"),
        ("[0,1,0],\n[0,0,1],\n1,1,1]", "after the bracket"),
        ("block = {(0,0),(0,1),(1,0),(1,1)}", "Life 1.06"),
        ("[[  0 255]\n [255   0]]", "`255`"),
        (
            "uint8_t b[] = {\n 0, 1, 0,\n 0, 0, 1,\n 1, 1, 1,\n};",
            "array of rows",
        ),
        (". O\n. . O\nO O O\n", "spaces may stand"),
        (".O.\n..O\nOOO\n\x1b[H...\n", "escape code"),
        (
            "n_states:2\nneighborhood:Moore\n0,1,0,0,0,1\n",
            "rule table",
        ),
        ("x = 1, y = 1, rule = MyOwnLoops\nB!", "rule table"),
        ("5 7 1\n6 7 1\n", "Life 1.06"),
        ("#S###\n#   #\n#####\n", "'S'"),
        ("3 3 5\n.*.\n..*\n***\n", "`rows columns`"),
        ("1\n3 3\n.*.\n..*\n***\n", "`rows columns`"),
        ("xs5_33", "promises 5 cells"),
        ("xp2_7y", "truncated"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "grows"),
        ("!\n@!\n3O?\n", "dblife"),
    ];
    for (text, cause) in refusals {
        let message = refusal(text);
        assert!(
            message.contains(cause) && message.contains("Life 1.06") == (cause == "Life 1.06"),
            "{text:?}: {message}"
        );
    }
}

#[test]
fn long_rows_and_large_drawings_cross_every_buffer() {
    let row = "10".repeat(700);
    let wanted = read(format!("{row}\n").repeat(1000));
    let spaced = row.replace('1', "1, ").replace('0', "false, /* dead */ ");
    let forms = [
        format!("[{}]", format!("\"{row}\",\n").repeat(1000)),
        format!(
            "int b[][] = {{{}}};",
            format!("{{{spaced}}}, // a row\n").repeat(1000)
        ),
        format!(
            "1000 1400\n{}",
            format!("{}\n", row.replace('1', "█").replace('0', "░")).repeat(1000)
        ),
    ];
    for form in forms {
        assert!(read(&form).cells() == wanted.cells(), "{}", &form[..10]);
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_damage_to_any_form_panics(form: Index, damage in prop::collection::vec((any::<Index>(), any::<u8>(), 0..4u8), 1..5), rule in select(vec![None, Some("barrier")])) {
        let samples = std::fs::read_dir(in_project("tests/inputs")).unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap());
        let mut files: Vec<Vec<u8>> = QUIET_GLIDERS.iter().map(|text| text.as_bytes().into()).chain(samples).collect();
        files.sort();
        let mut file = form.get(&files).clone();
        for (place, byte, kind) in damage {
            let place = place.index(file.len() + 1);
            match kind {
                0 => file.truncate(place),
                1 => file.insert(place, byte),
                2 => drop(file.drain(place..file.len().min(place + 2))),
                _ => file.insert(place, b"012\"'!#\n[]{},./ "[usize::from(byte % 16)]),
            }
        }
        let options: ReadOptions = options(rule, None, None);
        let said = format::read(&file[..], &options).map_or_else(|error| error.to_string(), |loaded| loaded.notices.concat());
        prop_assert!(!said.contains(char::is_control), "{said:?}");
    }
}
