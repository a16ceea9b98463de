fn main() -> std::process::ExitCode {
    soupglass::command_line()
}
