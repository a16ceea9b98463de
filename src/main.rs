//! Starts the `soupglass` program, all of whose code is in the library.

fn main() -> std::process::ExitCode {
    soupglass::command_line()
}
