//! Tests the web pages that `compare --report` and `bench --report` write.

use super::runner::Sandbox;

/// Returns the text between `start` and the next `end`.
fn between<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = page
        .split_once(start)
        .unwrap_or_else(|| panic!("{start}: {page}"));
    rest.split_once(end).unwrap().0
}

#[test]
fn the_command_in_a_report_gives_the_same_board_although_the_seed_was_drawn() {
    let sandbox = Sandbox::new();
    let first = sandbox
        .run("--size 90x70 compare --engines cpu:skip=off,reference --json --report r.html")
        .ok()
        .json();
    let page = sandbox.read("r.html");
    let hash = first["hash"].as_str().unwrap();
    for words in [
        "The engines match",
        "data:image/png;base64,",
        "<svg",
        "skip=off",
        hash,
        env!("CARGO_PKG_VERSION"),
    ] {
        assert!(page.contains(words), "{words}: {page}");
    }
    assert!(!page.contains("http://") && !page.contains("https://") && !page.contains("<script"));

    let command = between(&page, "<pre><code>", "</code>");
    assert!(!command.contains("--report"), "{command}");
    assert_eq!(sandbox.shell(command).ok().json()["hash"], hash);
}

#[test]
fn a_difference_is_shown_on_both_boards_and_the_users_text_stays_text() {
    let sandbox = Sandbox::new();
    let header = "x = 9, y = 9, rule = B3/S23:T9,9";
    sandbox.write(
        "<i>.rle",
        format!("#N <script>alert(1)</script>\n#O a&b\n#C \"><img src=x>\n{header}\n2o$2o!"),
    );
    sandbox.write("<b>.rle", format!("{header}\n2o$o!"));
    let ran = sandbox
        .run("compare <i>.rle --engines cpu --generations 2 --expect <b>.rle --report r.html");
    assert_eq!(ran.status, Some(1), "{ran:?}");
    assert!(
        ran.stdout
            .ends_with("  x = 1, y = 1: alive in cpu, dead in <b>.rle\n"),
        "{ran:?}"
    );

    let page = sandbox.read("r.html");
    for markup in ["<script", "<i>", "<b>", "<img src=x"] {
        assert!(!page.contains(markup), "{markup}: {page}");
    }
    for words in [
        "&lt;script&gt;alert(1)",
        "a&amp;b",
        "'&lt;i&gt;.rle'",
        "1, 1: alive",
        "1, 1: dead",
        "The boards differ",
    ] {
        assert!(page.contains(words), "{words}: {page}");
    }
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_the_work() {
    let sandbox = Sandbox::new();
    let endless = "compare --size 4096 --engines reference,reference --generations 1e12";
    let ran = sandbox.run(&format!("{endless} --report missing/r.html"));
    assert!(
        ran.status > Some(1) && ran.stderr.contains("missing/r.html"),
        "{ran:?}"
    );
    sandbox
        .run(&format!("{endless} --report board.rle"))
        .fails(2, &[".html"]);
    sandbox.write("board.html", "x = 1, y = 1\no!");
    sandbox
        .run("compare board.html --report board.html")
        .fails(2, &["would replace the input"]);
    assert_eq!(sandbox.files(), ["board.html"]);
}

#[test]
fn the_report_of_a_sweep_has_its_chart_and_its_command() {
    let sandbox = Sandbox::new();
    sandbox
        .run("bench --sizes 64,32x16 --engines cpu,reference --report r.html")
        .ok();
    let page = sandbox.read("r.html");
    assert!(page.contains("<svg") && page.contains("data:image/png"));
    assert_eq!(
        between(&page, "<pre><code>", "</code>"),
        "soupglass bench --rule B3/S23 --sizes 32x16,64x64 --engines cpu,reference"
    );
}
