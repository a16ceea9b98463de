//! Replaces a file all at once or not at all.

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Writes beside `path` and renames over it. Pipes and devices are written in place.
pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || {
        if is_stream(path) {
            return write(&mut File::options().append(true).open(path).map_err(Error::from_write)?);
        }
        let (mut temporary, target) = begin(path).map_err(Error::from_write)?;
        write(temporary.as_file_mut())?;
        commit(temporary, &target).map_err(Error::from_write)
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

fn begin(path: &Path) -> io::Result<(NamedTempFile, PathBuf)> {
    // Renaming over a link would replace the link and leave its file as it was.
    let mut target = std::path::absolute(path)?;
    for _ in 0..40 {
        let Ok(next) = fs::read_link(&target) else { break };
        target.pop();
        target.push(next);
    }
    let old = fs::metadata(&target).ok();
    if old.is_some() {
        // A rename would get round a read-only file's protection.
        File::options().write(true).open(&target)?;
    }
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let folder = target.parent().unwrap_or(&target);
    let temporary = tempfile::Builder::new().prefix(".soupglass-").suffix(".tmp").make_in(folder, create)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    Ok((temporary, target))
}

fn commit(temporary: NamedTempFile, target: &Path) -> io::Result<()> {
    // Only an old file can be lost to a power cut, so only that is worth waiting for the disk.
    if target.exists() {
        temporary.as_file().sync_all()?;
    }
    temporary.persist(target).map(drop).map_err(|failure| failure.error)
}
