//! Tests the real window, under a virtual X server (Xvfb) that each test starts for itself.
//! `xdotool` works the keys and the mouse, `xclip` works the clipboard, and the screen's pixels are
//! read from Xvfb's framebuffer file. Some tests inject GPU faults through `SOUPGLASS_FAULT`.

use super::gpu_faults::has_two_adapters;
use super::pictures::ALIVE;
use super::runner::{Ran, Sandbox, eventually, signal};
use crate::support::{has_gpu, has_program};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

/// The position, in a window of 800 x 600, of the button that agrees to replace a file.
const REPLACE_BUTTON: &str = "352 334";
/// The position, in a window of 800 x 600, of the button that recovers unsaved edits.
const RECOVER_BUTTON: &str = "425 488";

/// A child process that is ended when this value is dropped, so that it does not outlive its test.
struct Owned(Option<Child>);

impl Drop for Owned {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            // Unlike SIGKILL, SIGTERM lets an X server remove its lock file.
            signal(&child, "TERM");
            let _ = child.wait();
        }
    }
}

/// An X server, and a temporary folder in which to run the program on it.
struct Desktop {
    display: String,
    _server: Owned,
    sandbox: Sandbox,
}

impl Desktop {
    /// Starts the server, or returns `None` if this machine lacks a GPU adapter or a tool.
    fn start() -> Option<Self> {
        if !(has_gpu() && ["Xvfb", "xdotool", "xclip"].into_iter().all(has_program)) {
            return None;
        }
        let sandbox = Sandbox::new();
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -noreset -screen 0 800x600x24 -fbdir".split(' '))
            .arg(sandbox.path(""));
        let mut server = server
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let number = BufReader::new(server.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Some(Self {
            display: format!(":{number}"),
            _server: Owned(Some(server)),
            sandbox,
        })
    }

    /// Returns a command that opens a window as large as the screen, and prints JSON on closing.
    fn window(&self, arguments: &str) -> Command {
        let mut command = self
            .sandbox
            .command(&format!("--window 800x600 --json {arguments}"));
        command
            .env("DISPLAY", &self.display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env("RUST_LOG", "soupglass=warn");
        command
    }

    /// Runs a command line, such as a call of `xdotool`, on this display and returns its output.
    fn tool(&self, line: &str) -> String {
        let mut words = line.split_whitespace();
        Ran::from(
            Command::new(words.next().unwrap())
                .args(words)
                .env("DISPLAY", &self.display)
                .output()
                .unwrap(),
        )
        .stdout
    }

    /// Starts `command`, and returns its process and the id of its window once that has the focus.
    fn open(&self, mut command: Command) -> (Owned, String) {
        (Owned(Some(command.spawn().unwrap())), self.focus())
    }

    /// Gives the window the keyboard once it has drawn a frame, and returns its id.
    fn focus(&self) -> String {
        let id = eventually("the window", || {
            self.tool("xdotool search --onlyvisible --name .-.Soupglass")
                .lines()
                .next()
                .map(String::from)
        });
        self.tool(&format!("xdotool windowfocus --sync {id}"));
        id
    }

    /// Closes the window with Ctrl+Q, and asserts that the program succeeded.
    fn quit(&self, mut window: Owned) -> Ran {
        self.tool("xdotool key ctrl+q");
        eventually("the window to close", || {
            window.0.as_mut().unwrap().try_wait().unwrap()
        });
        Ran::from(window.0.take().unwrap().wait_with_output().unwrap()).ok()
    }

    fn set_clipboard(&self, text: &str) {
        let mut xclip = Command::new("xclip");
        xclip
            .args(["-selection", "clipboard"])
            .env("DISPLAY", &self.display)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let mut xclip = xclip.stdin(Stdio::piped()).spawn().unwrap();
        xclip
            .stdin
            .take()
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
        xclip.wait().unwrap();
        self.wait_for_clipboard(text);
    }

    fn wait_for_clipboard(&self, text: &str) {
        eventually(text, || {
            (self.tool("xclip -selection clipboard -out") == text).then_some(())
        });
    }

    /// Counts the pixels on the screen that have the colour of a live cell.
    fn live_pixels(&self) -> usize {
        let screen = std::fs::read(self.sandbox.path("Xvfb_screen0")).unwrap();
        screen
            .as_rchunks()
            .1
            .iter()
            .filter(|&&[blue, green, red, _]| [red, green, blue] == ALIVE)
            .count()
    }

    /// Returns the hash of the generated `board` at `generation`, as `soupglass run` computes it.
    fn hash_at(&self, board: &str, generation: &serde_json::Value) -> serde_json::Value {
        self.sandbox
            .run(&format!(
                "run {board} --engine cpu --generations {generation} --json"
            ))
            .ok()
            .json()["hash"]
            .clone()
    }
}

#[test]
fn keys_mouse_and_clipboard_edit_run_and_save_a_board_on_the_gpu() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    desktop
        .sandbox
        .write("board.rle", "x = 0, y = 0, rule = B3/S23:T15,15\n!");
    let (window, id) = desktop.open(desktop.window("board.rle --engine gpu --paused"));
    // This is the position of the board's middle cell while the panel shows. A cell is about 30
    // pixels wide.
    let (x, y) = (528, 295);

    desktop.set_clipboard("bo$2bo$3o!");
    desktop.tool(&format!(
        "xdotool mousemove {x} {y} key ctrl+v key x click 1 key space space space space space BackSpace ctrl+a ctrl+c"
    ));
    desktop.wait_for_clipboard("x = 15, y = 15, rule = B3/S23\n7$6bo$5bo$5b3o!\n");
    desktop.tool("xdotool key Escape");
    eventually("five cells on the screen", || {
        (4000..4800).contains(&desktop.live_pixels()).then_some(())
    });

    desktop.tool(&format!(
        "xdotool key F2 mousemove {} {top} mousedown 1 mousemove {} {top} mouseup 1 key ctrl+a ctrl+c",
        x - 60,
        x + 60,
        top = y - 121
    ));
    desktop.wait_for_clipboard("x = 15, y = 15, rule = B3/S23\n3$5b5o4$6bo$5bo$5b3o!\n");
    assert!(
        desktop
            .tool(&format!("xdotool getwindowname {id}"))
            .starts_with("*board.rle")
    );

    // The file holds generation 0, so the window asks before it replaces that.
    desktop.tool("xdotool key F5 ctrl+z ctrl+s");
    eventually("the save", || {
        desktop.tool(&format!("xdotool mousemove {REPLACE_BUTTON} click 1"));
        desktop
            .sandbox
            .read("board.rle")
            .ends_with("7$6bo$5bo$5b3o!\n")
            .then_some(())
    });
    eventually("a clean title", || {
        desktop
            .tool(&format!("xdotool getwindowname {id}"))
            .starts_with("board.rle")
            .then_some(())
    });
    let report = desktop.quit(window).json();
    assert_eq!(
        serde_json::json!([report["engine"], report["generation"], report["population"]]),
        serde_json::json!(["gpu", 4, 5])
    );
}

#[test]
fn a_running_board_is_the_one_that_run_computes_and_is_verified_live() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    let board = "--size 500x300 --seed 7";
    let report = Ran::from(
        desktop
            .window(&format!("{board} --compare --speed max --quit-after 3"))
            .output()
            .unwrap(),
    )
    .ok()
    .json();
    assert!(
        report["generation"].as_u64() > Some(0) && report["frames"].as_u64() > Some(0),
        "{report}"
    );
    let [median, slowest] =
        ["frame_ms_p50", "frame_ms_p99"].map(|key| report[key].as_f64().unwrap());
    assert!(0.0 < median && median <= slowest, "{report}");
    assert!(
        report["engine"] == "gpu"
            && report["match"] == true
            && report["verified_through"] == report["generation"],
        "{report}"
    );
    assert_eq!(
        report["hash"],
        desktop.hash_at(board, &report["generation"])
    );
}

#[test]
fn a_race_checks_its_sides_and_reports_the_lead() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    let ran = Ran::from(
        desktop
            .window("--size 200 --seed 1 --race --engines gpu:fuse=3,reference --distance 100 --quit-after 6")
            .output()
            .unwrap(),
    );
    let report = ran.ok().json();
    let race = &report["race"];
    assert!(
        report["match"] == true
            && race["checks"].as_u64() > Some(0)
            && race["times_faster"].as_f64() >= Some(1.0),
        "{report}"
    );
    assert_eq!(
        [0, 1].map(|side| race["sides"][side]["engine"].as_str()),
        [Some("gpu:fuse=3"), Some("reference")]
    );
    assert!(
        race["distance"] == 100 && race["finished"] == true,
        "{race}"
    );
    for side in race["sides"].as_array().unwrap() {
        assert!(
            side["generation"] == 100 && side["computed_share"].as_f64() > Some(0.0),
            "{side}"
        );
    }
}

#[test]
fn a_paused_window_draws_nothing_more() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    let report = Ran::from(
        desktop
            .window("--size 64 --paused --quit-after 4")
            .output()
            .unwrap(),
    )
    .ok()
    .json();
    assert!(
        (1..15).contains(&report["frames"].as_u64().unwrap()) && report["generation"] == 0,
        "{report}"
    );
}

impl Desktop {
    /// Waits until the screen has shown many different boards, which proves that the board runs.
    fn wait_for_motion(&self) {
        let mut seen = std::collections::HashSet::new();
        eventually("the board to run on", || {
            (seen.insert(self.live_pixels()) && seen.len() > 15).then_some(())
        });
    }

    /// Closes the window, and asserts that it ended on the `gpu` engine with the right cells. Its
    /// log must contain `logged`, which shows that the injected fault did occur.
    fn assert_right_board_on_quitting(&self, window: Owned, board: &str, logged: &str) {
        let ran = self.quit(window);
        let report = ran.json();
        assert_eq!(
            (&report["engine"], &report["hash"]),
            (&"gpu".into(), &self.hash_at(board, &report["generation"]))
        );
        assert!(
            ran.stderr.contains(logged) && !ran.stderr.contains("panicked"),
            "{ran:?}"
        );
        // If the lost device were still held, DX12 could not have opened the adapter again.
        assert!(!ran.stderr.contains("still held"), "{ran:?}");
    }
}

/// The options of a small board that never settles.
const RESTLESS: &str = "--size 64 --seed 7 --rule Seeds";

#[test]
fn the_window_recovers_from_a_lost_device() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    desktop
        .sandbox
        .run(&format!("run {RESTLESS} --generations 0 -o board.rle"))
        .ok();
    // The third submission falls before the first board is ready. On a busy machine, the others may too.
    for (board, submission) in [
        ("board.rle", 3),
        (RESTLESS, 3),
        (RESTLESS, 9),
        (RESTLESS, 12),
        (RESTLESS, 14),
    ] {
        let mut command = desktop.window(&format!("{board} --engine gpu --view density"));
        let window = Owned(Some(
            command
                .env("SOUPGLASS_FAULT", format!("device-lost:{submission}"))
                .spawn()
                .unwrap(),
        ));
        desktop.wait_for_motion();
        desktop.focus();
        desktop.assert_right_board_on_quitting(window, board, "the window has been set up again");
    }
}

#[test]
fn the_window_survives_a_lost_surface_and_a_storm_of_resizes() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    let mut command = desktop.window(&format!("{RESTLESS} --engine gpu --view density"));
    command.env("SOUPGLASS_FAULT", "surface-lost:3");
    let (window, id) = desktop.open(command);
    for step in 0..60 {
        desktop.tool(&format!(
            "xdotool windowsize {id} {} {}",
            1 + step * 97 % 800,
            1 + step * 61 % 600
        ));
    }
    desktop.tool(&format!("xdotool windowsize --sync {id} 800 600"));
    desktop.wait_for_motion();
    desktop.assert_right_board_on_quitting(window, RESTLESS, "injected the fault surface-lost");
}

#[test]
fn the_window_recovers_from_work_that_was_dropped() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    let mut command = desktop.window(&format!("{RESTLESS} --engine gpu --view density"));
    let window = Owned(Some(
        command
            .env("SOUPGLASS_FAULT", "workgroup-dropped:9")
            .spawn()
            .unwrap(),
    ));
    desktop.wait_for_motion();
    desktop.focus();
    desktop.assert_right_board_on_quitting(window, RESTLESS, "did not do work");
}

#[test]
fn an_adapter_that_cannot_draw_or_compile_leads_to_the_next() {
    let Some(desktop) = Desktop::start().filter(|_| has_two_adapters()) else {
        return;
    };
    let faults = [
        ("surface-refused@Vulkan", "; drawing with"),
        (
            "surface-lost@Vulkan:3+",
            "its surface is lost; the window has been set up again",
        ),
        (
            "shader-refused@downsample:1",
            "cannot compile the downsample kernel; going on with",
        ),
    ];
    for (fault, logged) in faults {
        let mut command = desktop.window(&format!("{RESTLESS} --engine gpu --view density"));
        let window = Owned(Some(command.env("SOUPGLASS_FAULT", fault).spawn().unwrap()));
        desktop.wait_for_motion();
        desktop.focus();
        desktop.assert_right_board_on_quitting(window, RESTLESS, logged);
    }
    let ran = Ran::from(
        desktop
            .window(RESTLESS)
            .env("SOUPGLASS_FAULT", "surface-refused")
            .output()
            .unwrap(),
    );
    ran.fails(
        3,
        &[
            "on Vulkan cannot draw",
            "on Gl cannot draw",
            "no GPU adapter can draw in the window",
        ],
    );
}

#[test]
fn a_puzzle_opens_unsolved_unless_the_window_quits_by_itself() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    desktop.sandbox.write("puzzle.txt", "1 4\n.***\n");
    let (window, _) = desktop.open(desktop.window("puzzle.txt --speed max"));
    desktop.tool("xdotool key ctrl+a ctrl+c");
    desktop.wait_for_clipboard(".***\n");
    assert_eq!(desktop.quit(window).json()["population"], 3);

    let report = Ran::from(
        desktop
            .window("puzzle.txt --speed max --quit-after 2")
            .output()
            .unwrap(),
    )
    .ok()
    .json();
    assert!(
        report["population"] == 0 && report["generation"] == 3,
        "{report}"
    );
}

#[test]
fn a_window_that_is_sent_a_signal_offers_its_edits_at_the_next_start() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    desktop
        .sandbox
        .write("board.rle", "x = 3, y = 1, rule = B3/S23:T15,15\n3o!");
    let title = |id: &str| desktop.tool(&format!("xdotool getwindowname {id}"));
    let (mut window, mut id) = desktop.open(desktop.window("board.rle --paused"));
    desktop.tool("xdotool key ctrl+a Delete");
    for name in ["TERM", "HUP", "INT"] {
        eventually("the edit", || {
            title(&id).starts_with("*board.rle").then_some(())
        });
        let child = window.0.take().unwrap();
        signal(&child, name);
        let ran = Ran::from(child.wait_with_output().unwrap());
        ran.fails(130, &["will be offered at the next start"]);
        assert_eq!(ran.json()["population"], 0);

        (window, id) = desktop.open(desktop.window("--size 64 --paused"));
        eventually("the recovery", || {
            desktop.tool(&format!("xdotool mousemove {RECOVER_BUTTON} click 1"));
            title(&id).starts_with("*board.rle").then_some(())
        });
    }
}

#[test]
fn the_window_outlives_a_panic_of_its_worker() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    let mut command = desktop.window(&format!("{RESTLESS} --quit-after 3"));
    let ran = Ran::from(
        command
            .env("SOUPGLASS_FAULT", "worker-panic:4")
            .output()
            .unwrap(),
    )
    .ok();
    assert!(ran.stderr.contains("an injected fault"), "{ran:?}");
    assert_eq!(
        ran.json()["hash"],
        desktop.hash_at(RESTLESS, &ran.json()["generation"])
    );
}

#[test]
fn a_crash_leaves_a_log_and_a_dialog_says_where() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    let dialogs = desktop.sandbox.record_dialogs();
    let mut command = desktop.window("--size 64 --error-dialog");
    command
        .env("SOUPGLASS_FAULT", "window-panic:2")
        .env("PATH", dialogs);
    let ran = Ran::from(command.output().unwrap());
    let log = desktop.sandbox.path("state/soupglass/crash.log");
    let place = log.to_str().unwrap();
    assert!(
        ran.status == Some(101) && ran.stderr.contains(place),
        "{ran:?}"
    );
    assert!(desktop.sandbox.read("dialog.txt").contains(place));
    let text = std::fs::read_to_string(&log).unwrap();
    assert!(
        text.contains("an injected fault") && text.contains("soupglass::window::"),
        "{text}"
    );
}

#[test]
fn the_window_remembers_its_files_unless_it_quits_by_itself() {
    let Some(desktop) = Desktop::start() else {
        return;
    };
    desktop.sandbox.write("board.rle", "3o!");
    Ran::from(
        desktop
            .window("board.rle --quit-after 0.2")
            .output()
            .unwrap(),
    )
    .ok();
    assert!(!desktop.sandbox.path("config/soupglass").exists());

    let (window, _) = desktop.open(desktop.window("board.rle --palette paper"));
    desktop.tool("xdotool key ctrl+minus");
    desktop.quit(window);
    let settings: serde_json::Value =
        serde_json::from_str(&desktop.sandbox.read("config/soupglass/settings.json")).unwrap();
    assert!(
        settings["recent_files"][0]
            .as_str()
            .unwrap()
            .ends_with("/board.rle"),
        "{settings}"
    );
    // The `--palette` and `--window` options applied to that run only, and were not saved.
    assert!(
        settings["interface_scale"] != 1.0
            && settings["palette"] == "ember"
            && settings["window"].is_null(),
        "{settings}"
    );
}
