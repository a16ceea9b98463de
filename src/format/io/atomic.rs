//! Replaces a file all at once or not at all.

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::NamedTempFile;

/// The temporary files that exist now.
fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a path among the [`temporaries`] for as long as it lives.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        temporaries().retain(|path| *path != self.0);
    }
}

/// A save under way. The file is dropped, and so removed, before it is unlisted.
struct Replacement {
    temporary: NamedTempFile,
    _listed: Listed,
    target: PathBuf,
}

/// Ends the program without waiting for other threads, and leaves none of their temporary files.
#[cfg(feature = "app")]
pub(crate) fn abandon_saves_and_exit(status: i32) -> ! {
    // Held to the end, so that no thread starts another.
    let temporaries = temporaries();
    for path in temporaries.iter() {
        let _ = fs::remove_file(path);
    }
    std::process::exit(status)
}

/// Writes beside `path` and renames over it. Pipes and devices are written in place.
pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || {
        if is_stream(path) {
            return write(&mut File::options().append(true).open(path).map_err(Error::from_write)?);
        }
        let mut replacement = begin(path).map_err(Error::from_write)?;
        write(replacement.temporary.as_file_mut())?;
        commit(replacement).map_err(Error::from_write)
    };
    attempt().map_err(|error| error.within(path.display()))
}

/// Fails now if saving to `path` would, so that a long run is not lost to a typing mistake.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    if is_stream(path) {
        Ok(())
    } else {
        begin(path).map(drop).map_err(|error| Error::from_write(error).within(path.display()))
    }
}

pub(crate) fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name));
    is_descriptor || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Returns the one spelling of the file that `path` names, or would name once it is written.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let target = follow_links(path).unwrap_or_else(|_| path.into());
    let in_real_folder = || Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?));
    target.canonicalize().ok().or_else(in_real_folder).unwrap_or(target)
}

/// Returns whether two paths name one ordinary file, however they are spelled or linked.
pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    let are_hard_links = || one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false);
    !is_stream(one) && (resolve(one) == resolve(other) || are_hard_links())
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut target = std::path::absolute(path)?;
    for _ in 0..40 {
        let Ok(next) = fs::read_link(&target) else { break };
        target.pop();
        target.push(next);
    }
    Ok(target)
}

fn begin(path: &Path) -> io::Result<Replacement> {
    // Renaming over a link would replace the link and leave its file as it was.
    let target = follow_links(path)?;
    let old = fs::metadata(&target).ok();
    if old.is_some() {
        // A rename would get round a read-only file's protection.
        File::options().write(true).open(&target)?;
    }
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let folder = target.parent().unwrap_or(&target);
    let mut temporaries = temporaries();
    let temporary = tempfile::Builder::new().prefix(".soupglass-").suffix(".tmp").make_in(folder, create)?;
    temporaries.push(temporary.path().into());
    drop(temporaries);
    let listed = Listed(temporary.path().into());
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    Ok(Replacement { temporary, _listed: listed, target })
}

fn commit(replacement: Replacement) -> io::Result<()> {
    let Replacement { temporary, _listed, target } = replacement;
    // Only an old file can be lost to a power cut, so only that is worth waiting for the disk.
    if target.exists() {
        temporary.as_file().sync_all()?;
    }
    // Unlike tempfile's own rename, this takes paths of over 260 characters on Windows.
    let mut path = temporary.into_temp_path();
    fs::rename(&path, target)?;
    path.disable_cleanup(true);
    Ok(())
}
