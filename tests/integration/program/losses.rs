//! Tests that no command destroys a file, or leaves out something that changes the result, unless
//! `--lossy` is given. It also tests that odd names and input do no harm to messages, tables or
//! memory.

use super::runner::Sandbox;

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";

#[test]
fn a_file_that_holds_more_than_its_board_is_replaced_only_with_lossy() {
    let files = [
        (
            "life.py",
            "import sys\nboard = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]\nprint(board)\n",
        ),
        (
            "post.rle",
            "Look at this:\nx = 3, y = 3\nbo$2bo$3o!\nThanks!\n",
        ),
        ("titled.csv", "My board\n0,1,0\n0,0,1\n1,1,1\n"),
        (
            "marks.rle",
            "x = 3, y = 3, rule = LifeHistory\n.AB$2.A$3A!\n",
        ),
    ];
    for (name, text) in files {
        let sandbox = Sandbox::new();
        sandbox.write(name, text);
        sandbox
            .run(&format!("run {name} -o ./{name}"))
            .fails(2, &[name, "--lossy"]);
        sandbox
            .shell(&format!("soupglass run -o {name} < {name}"))
            .fails(2, &["--lossy"]);
        assert_eq!(sandbox.read(name), text);
        sandbox.run(&format!("run {name} -o {name} --lossy")).ok();
        assert_ne!(sandbox.read(name), text);
    }
}

#[test]
fn no_output_replaces_the_input_or_another_output_however_it_is_spelled() {
    let sandbox = Sandbox::new();
    sandbox.write("g.rle", GLIDER);
    sandbox
        .shell("ln -s g.rle soft.csv; ln g.rle hard.csv; cp g.rle g.png; mkdir sub")
        .ok();
    for name in ["g.rle", "sub/../g.rle", "soft.csv", "hard.csv"] {
        sandbox
            .run(&format!("run g.rle --stats {name}"))
            .fails(2, &["would replace the input"]);
    }
    sandbox
        .run("render g.png -o ./g.png")
        .fails(2, &["would replace the input"]);
    sandbox
        .run("run g.rle --stats b.csv -o sub/../b.csv")
        .fails(2, &["same file"]);
    assert!(
        sandbox.read("g.rle") == GLIDER
            && sandbox.read("g.png") == GLIDER
            && !sandbox.path("b.csv").exists()
    );
}

#[test]
fn a_pipe_keeps_the_rule_and_the_edges_that_its_file_gave() {
    let files = [
        "!Rule: B36/S23\n..OOO\n.O..O\nO...O\nO..O.\nOOO..\n",
        r#"{"rule": "B36/S23", "edges": "wrap", "board": [[0,0,1,1,1],[0,1,0,0,1],[1,0,0,0,1],[1,0,0,1,0],[1,1,1,0,0]]}"#,
    ];
    for text in files {
        let sandbox = Sandbox::new();
        sandbox.write("in", text);
        let piped = sandbox
            .shell("soupglass run in --generations 2 | soupglass run --generations 2 --json")
            .ok()
            .json();
        let direct = sandbox.run("run in --generations 4 --json").ok().json();
        assert_eq!(piped["rule"], "B36/S23");
        assert!(
            ["edges", "population"]
                .iter()
                .all(|key| piped[key] == direct[key]),
            "{piped}\n{direct}"
        );
    }
}

#[test]
fn plaintext_keeps_a_torus_and_an_export_says_what_it_leaves_out() {
    let sandbox = Sandbox::new();
    let board = "--size 12 --seed 1";
    assert_eq!(
        sandbox
            .run(&format!(
                "run {board} --generations 0 -o a.cells --engine cpu"
            ))
            .ok()
            .stderr,
        ""
    );
    let hash = |source: &str| {
        sandbox
            .run(&format!("run {source} --generations 9 --json"))
            .ok()
            .json()["hash"]
            .clone()
    };
    assert_eq!(hash("a.cells"), hash(board));
    for name in ["a.csv", "a.json"] {
        assert!(
            sandbox
                .run(&format!("run {board} -o {name}"))
                .ok()
                .stderr
                .contains("edges"),
            "{name}"
        );
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused_unless_lossy() {
    let sandbox = Sandbox::new();
    for name in ["a.rle", "a.mc"] {
        sandbox
            .shell(&format!(
                "soupglass run --size 200 --seed 1 -o {name}; head -100 {name} > half"
            ))
            .ok();
        sandbox.run("run half").fails(2, &["cut short", "--lossy"]);
        assert!(
            sandbox
                .run("run half --lossy --json")
                .ok()
                .stderr
                .contains("cut short")
        );
    }
}

#[test]
fn compare_goes_to_the_generation_of_the_expected_board() {
    let sandbox = Sandbox::new();
    sandbox.write("in.json", "[[0,1,0,0],[0,0,1,0],[1,1,1,0],[0,0,0,0]]");
    sandbox.write("g.rle", GLIDER);
    for (input, run) in [
        ("in.json", "-o ok.json"),
        ("g.rle", "--generations 7 -o ok.rle"),
    ] {
        sandbox.run(&format!("run {input} {run}")).ok();
        let expected = run.rsplit(' ').next().unwrap();
        sandbox
            .run(&format!(
                "compare {input} --engines reference --expect {expected}"
            ))
            .ok();
    }
}

#[test]
fn text_stays_text_in_messages_and_tables() {
    let sandbox = Sandbox::new();
    let ran = sandbox.shell(r"soupglass run $'a\n\e[31mb.rle'");
    assert!(
        ran.status == Some(2) && !ran.stderr.contains('\x1b') && ran.stderr.lines().count() == 1,
        "{ran:?}"
    );

    sandbox
        .run("bench --sizes 16 --rule Bugs --engines cpu --csv s.csv")
        .ok();
    assert!(
        sandbox
            .read("s.csv")
            .contains("\"R5,C0,M1,S34..58,B34..45,NM\"")
    );
}

#[test]
fn a_dash_prints_the_statistics() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.pipe("run --stats -", GLIDER).ok().stdout,
        "generation,population\n0,5\n1,5\n"
    );
    assert!(sandbox.files().is_empty());
}

#[test]
fn gzip_may_be_padded_with_zeros_but_not_hold_endless_text() {
    let sandbox = Sandbox::new();
    sandbox.write("g.rle", GLIDER);
    let padded = "(gzip < g.rle; head -c 999 /dev/zero) | soupglass run --json";
    assert_eq!(sandbox.shell(padded).ok().json()["population"], 5);
    let endless = "set +o pipefail; (cat g.rle; yes a) | gzip -1 | soupglass run";
    sandbox.shell(endless).fails(2, &["64 MiB"]);
}
