//! Checks and writes the files that a command names. The checks run before any work, so that a
//! command neither overwrites its input by mistake nor fails only at its end. The path `-` stands
//! for standard input or standard output.

use crate::error::refuse;
use crate::format::atomic;
use crate::{Error, Result};
use std::io::Write;
use std::path::Path;

/// Returns whether `path` stands for standard input or standard output.
pub(super) fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// Returns whether `output` is the file that is read as `input`, even through a redirection.
pub(super) fn is_input(input: &Path, output: &Path) -> bool {
    if is_dash(output) || !is_dash(input) {
        return !is_dash(output) && atomic::is_same_file(input, output);
    }
    let is_stdin = || {
        std::io::Result::Ok(same_file::Handle::stdin()? == same_file::Handle::from_path(output)?)
    };
    !atomic::is_stream(output) && output.is_file() && is_stdin().unwrap_or(false)
}

/// Refuses an `output` that is the same file as `input`. It is for outputs that are not boards,
/// such as tables and pictures. The message names the output by its `option`.
pub(super) fn check_output_is_not_input(
    input: Option<&Path>,
    option: &str,
    output: Option<&Path>,
) -> Result<()> {
    match input.zip(output) {
        Some((input, output)) if is_input(input, output) => {
            refuse!(
                "{option} {} would replace the input; give it a file of its own",
                output.display()
            )
        }
        _ => Ok(()),
    }
}

/// Fails if an output cannot be written, or if two outputs are the same file. Each output is given
/// as the name of its option and its path, if the option was used.
pub(super) fn check_outputs(outputs: &[(&str, Option<&Path>)]) -> Result<()> {
    let outputs: Vec<(&str, &Path)> = outputs
        .iter()
        .filter_map(|&(option, path)| Some((option, path?)))
        .collect();
    for (index, &(option, path)) in outputs.iter().enumerate() {
        for &(other_option, other) in &outputs[..index] {
            if is_dash(path) && is_dash(other) {
                refuse!("{other_option} and {option} would both write to standard output");
            }
            if !is_dash(path) && !is_dash(other) && atomic::is_same_file(path, other) {
                refuse!(
                    "{other_option} and {option} name the same file, {}; give each its own",
                    path.display()
                );
            }
        }
        if !is_dash(path) {
            atomic::check_writable(path)?;
        }
    }
    Ok(())
}

/// Describes `--json` for [`check_outputs`], as an option that writes to standard output.
pub(super) fn json_output(json: bool) -> (&'static str, Option<&'static Path>) {
    ("--json", json.then(|| Path::new("-")))
}

/// Calls `write` to replace the file at `path` atomically, or to write to standard output.
pub(super) fn write(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if !is_dash(path) {
        return atomic::replace(path, write);
    }
    let mut output = std::io::stdout().lock();
    write(&mut output)?;
    output.flush().map_err(Error::from_write)
}

/// Quotes a path so that a shell passes it on unchanged and no program takes it for an option.
pub(super) fn for_shell(path: &Path) -> String {
    let is_like_option = path.as_os_str().as_encoded_bytes().starts_with(b"-") && !is_dash(path);
    let path = if is_like_option {
        Path::new(".").join(path)
    } else {
        path.into()
    };
    super::shell::quoted(path)
}
