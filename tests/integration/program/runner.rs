//! Runs the real `soupglass` binary for the tests in this folder. Each test makes a `Sandbox`,
//! which is a temporary folder with its own settings and no display, and makes assertions on the
//! `Ran` that a command returns.

use serde_json::Value;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

pub const BINARY: &str = env!("CARGO_BIN_EXE_soupglass");

/// The time after which a test counts as hung. The slowest takes under a minute on two busy cores.
const DEADLINE: Duration = Duration::from_secs(600);

/// A temporary folder in which a test runs the program.
pub struct Sandbox {
    folder: tempfile::TempDir,
    /// Dropping this sender calls off the watchdog.
    _watchdog: Sender<()>,
}

/// Starts a thread that fails the whole test run, naming the current test, unless the returned
/// sender is dropped before the deadline.
fn watchdog() -> Sender<()> {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        if receiver.recv_timeout(DEADLINE) == Err(RecvTimeoutError::Timeout) {
            // The test harness would capture what `eprintln!` prints, and never show it.
            let _ = writeln!(
                std::io::stderr(),
                "{test} has not finished after {DEADLINE:?}"
            );
            std::process::exit(1);
        }
    });
    sender
}

/// Returns a command that has the default signal handlers, even under `nohup`, and that is killed
/// when its test ends. `setpriv` and `env` each replace themselves with the next program, so the
/// child's process id is that of `program`.
fn isolated(program: &str) -> Command {
    if !cfg!(target_os = "linux") {
        return Command::new(program);
    }
    let mut command = Command::new("setpriv");
    command.args(["--pdeathsig", "KILL", "env", "--default-signal", program]);
    command
}

/// The exit status and the output of a command that has finished.
#[derive(Debug)]
pub struct Ran {
    /// The exit status, or `None` if a signal killed the command.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }
}

impl Ran {
    /// Asserts that the command succeeded.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{self:?}");
        self
    }

    /// Parses standard output as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// Asserts that the command exited with `status`, did not panic, and printed each of `words` on
    /// standard error.
    #[track_caller]
    pub fn fails(&self, status: i32, words: &[&str]) {
        assert!(
            self.status == Some(status)
                && words.iter().all(|word| self.stderr.contains(word))
                && !self.stderr.contains("panicked"),
            "{self:?}"
        );
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            _watchdog: watchdog(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Returns the sorted names of everything in the folder.
    pub fn files(&self) -> Vec<String> {
        let mut names: Vec<String> = std::fs::read_dir(&self.folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Returns a command that runs `program` in the folder, with no display and no input.
    fn prepare(&self, program: &str) -> Command {
        let mut command = isolated(program);
        command
            .current_dir(&self.folder)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env("XDG_RUNTIME_DIR", self.folder.path())
            .env("XDG_STATE_HOME", self.path("state"))
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env("XDG_CACHE_HOME", self.path("cache"))
            // All tests share Mesa's cache, or each would compile every kernel again.
            .env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Returns a command that runs `soupglass` with `arguments`, which are split at white space.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.prepare(BINARY);
        command.args(arguments.split_whitespace());
        command
    }

    /// Runs `soupglass` with `arguments`, and waits for it.
    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs `soupglass` with `input` on its standard input, and waits for it.
    pub fn pipe(&self, arguments: &str, input: &str) -> Ran {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        // The write may fail, because the program can refuse its options before it reads any input.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }

    /// Returns a `PATH` on which `zenity`, which shows dialogs, only writes its arguments to `dialog.txt`.
    #[cfg(target_os = "linux")]
    pub fn record_dialogs(&self) -> String {
        self.shell("mkdir bin; printf '#!/bin/sh\\necho \"$@\" >dialog.txt\\n' >bin/zenity; chmod +x bin/zenity").ok();
        format!(
            "{}:{}",
            self.path("bin").display(),
            std::env::var("PATH").unwrap()
        )
    }

    /// Returns a command that runs a bash script, with the binary under test on the `PATH`. The
    /// script stops at its first failure.
    pub fn script(&self, script: &str) -> Command {
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = self.prepare("bash");
        command
            .env("PATH", path)
            .args(["-eo", "pipefail", "-c", script]);
        command
    }

    /// Runs a bash script as [`Self::script`] sets it up, and waits for it.
    pub fn shell(&self, script: &str) -> Ran {
        self.script(script).output().unwrap().into()
    }
}

/// Sends `child` the signal of this name, such as `TERM`.
#[cfg(target_os = "linux")]
pub fn signal(child: &std::process::Child, name: &str) {
    let _ = Command::new("sh")
        .args(["-c", &format!("kill -{name} {}", child.id())])
        .status();
}

/// Polls `found` until it returns a value, to wait for something that another process is about to
/// do. The time limit is there only to end a hung test.
#[track_caller]
pub fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = std::time::Instant::now();
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(
            started.elapsed() < Duration::from_secs(60),
            "gave up waiting for {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}
