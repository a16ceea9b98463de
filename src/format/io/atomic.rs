//! Replaces a file all at once or not at all, by writing a temporary file beside it and renaming
//! that over it. Patterns, pictures and preferences are all saved this way. The temporary files are
//! kept in a list, so that a forced exit can remove them.

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;

/// Locks and returns the list of the temporary files that currently exist.
fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A guard that removes its path from the [`temporaries`] when it is dropped.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        temporaries().retain(|path| *path != self.0);
    }
}

/// A save that is under way. The order of the fields matters: the temporary file is dropped, and so
/// removed, before its path leaves the list.
struct Replacement {
    temporary: NamedTempFile,
    _listed: Listed,
    target: PathBuf,
}

/// Ends the program without waiting for other threads, and leaves none of their temporary files.
#[cfg(feature = "app")]
pub(crate) fn abandon_saves_and_exit(status: i32) -> ! {
    // The lock is held until the process exits, so that no thread starts another save.
    let temporaries = temporaries();
    for path in temporaries.iter() {
        let _ = fs::remove_file(path);
    }
    std::process::exit(status)
}

/// Calls `write` on a temporary file beside `path`, and renames that file over `path`. Pipes and
/// devices are written in place.
pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || {
        if is_stream(path) {
            // On Windows, the right to append does not allow writing to a pipe.
            let stream = File::options().write(true).append(cfg!(unix)).open(path);
            return write(&mut stream.map_err(Error::from_write)?);
        }
        let mut replacement = begin(path).map_err(Error::from_write)?;
        write(replacement.temporary.as_file_mut())?;
        commit(replacement).map_err(Error::from_write)
    };
    attempt().map_err(|error| error.within(path.display()))
}

/// Fails at once if a save to `path` could not start, so that a long run is not lost to a typing
/// mistake.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    if is_stream(path) {
        Ok(())
    } else {
        begin(path)
            .map(drop)
            .map_err(|error| Error::from_write(error).within(path.display()))
    }
}

/// Returns whether `path` names a pipe, a device or a file descriptor, which a rename cannot
/// replace.
pub(crate) fn is_stream(path: &Path) -> bool {
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|name| path.starts_with(name));
    is_descriptor
        || is_windows_device(path)
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Returns whether `path` is in the device namespace of Windows, as `NUL` and `\\.\pipe\name` are.
/// Windows reports those as ordinary files, and merely asking about a pipe connects to it.
fn is_windows_device(path: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let Some(Component::Prefix(prefix)) = path.components().next() else {
        return false;
    };
    match prefix.kind() {
        Prefix::DeviceNS(name) => name.eq_ignore_ascii_case("pipe") || path.file_name().is_none(),
        _ => false,
    }
}

/// Gives a new file the extended attributes of the one that it replaces, such as a file manager's tags.
/// Any that cannot be copied are left out, because they must not cost the user the save.
#[cfg(unix)]
fn copy_extended_attributes(old: &Path, new: &File) {
    use xattr::FileExt;
    for name in xattr::list(old).into_iter().flatten() {
        if let Ok(Some(value)) = xattr::get(old, &name) {
            let _ = new.set_xattr(&name, &value);
        }
    }
}

/// Returns the canonical path of the file that `path` names, or would name once it is written.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let target = follow_links(path).unwrap_or_else(|_| path.into());
    let in_real_folder = || {
        Some(
            target
                .parent()?
                .canonicalize()
                .ok()?
                .join(target.file_name()?),
        )
    };
    target
        .canonicalize()
        .ok()
        .or_else(in_real_folder)
        .unwrap_or(target)
}

/// Returns whether two paths name one ordinary file, however they are spelled or linked.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    let are_hard_links =
        || one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false);
    !is_stream(one) && (resolve(one) == resolve(other) || are_hard_links())
}

/// Returns the absolute path at the end of a chain of up to 40 symbolic links. Unlike
/// `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut target = std::path::absolute(path)?;
    for _ in 0..40 {
        let Ok(next) = fs::read_link(&target) else {
            break;
        };
        target.pop();
        target.push(next);
    }
    Ok(target)
}

/// Creates and lists the temporary file for a save to `path`, with the old file's permissions and
/// extended attributes.
fn begin(path: &Path) -> io::Result<Replacement> {
    // Renaming over a link would replace the link and leave its file as it was.
    let target = follow_links(path)?;
    let old = fs::metadata(&target).ok();
    if old.is_some() {
        // A rename would get round a read-only file's protection, so this checks that the file may
        // be written.
        File::options().write(true).open(&target)?;
    }
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let folder = target.parent().unwrap_or(&target);
    let mut temporaries = temporaries();
    let temporary = tempfile::Builder::new()
        .prefix(".soupglass-")
        .suffix(".tmp")
        .make_in(folder, create)?;
    temporaries.push(temporary.path().into());
    drop(temporaries);
    let listed = Listed(temporary.path().into());
    if let Some(old) = old {
        #[cfg(unix)]
        copy_extended_attributes(&target, temporary.as_file());
        temporary.as_file().set_permissions(old.permissions())?;
    }
    Ok(Replacement {
        temporary,
        _listed: listed,
        target,
    })
}

/// Renames the temporary file over the target.
fn commit(replacement: Replacement) -> io::Result<()> {
    let Replacement {
        temporary,
        _listed,
        target,
    } = replacement;
    // A power cut can destroy earlier data only if an old file is replaced, so only then is it
    // worth waiting for the disk.
    if target.exists() {
        temporary.as_file().sync_all()?;
    }
    // Unlike tempfile's own rename, this takes paths of over 260 characters on Windows.
    let mut path = temporary.into_temp_path();
    fs::rename(&path, target)?;
    path.disable_cleanup(true);
    Ok(())
}
