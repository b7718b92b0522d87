//! Locks. The system releases them when a process dies, so none can go stale.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{Runs, WORK};
use crate::error::{OrCannot, Result};
use crate::output::disk;

/// Held, briefly, to change which files a folder has or to judge them.
pub(super) struct FolderLock {
    work: PathBuf,
    _file: File,
}

impl FolderLock {
    pub(super) fn take(folder: &Path) -> Result<Self> {
        let work = folder.join(WORK);
        let path = work.join("lock");
        // The last process to leave removes the file, perhaps while this one waits for it.
        loop {
            let file =
                match fs::create_dir_all(&work).and_then(|()| File::options().append(true).create(true).open(&path)) {
                    Err(error)
                        if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::AlreadyExists)
                            && is_plain_folder(folder, &work) =>
                    {
                        continue;
                    }
                    file => file.or_cannot("write in", folder)?,
                };
            file.lock().or_cannot("lock", &path)?;
            if is_same_file(&file, &path) {
                return Ok(Self { work, _file: file });
            }
        }
    }

    /// For readers, which write nothing. `None` if no process has been at work, or the folder cannot be locked.
    pub(super) fn share(folder: &Path) -> Option<Self> {
        let work = folder.join(WORK);
        let file = File::open(work.join("lock")).ok()?;
        file.lock_shared().ok().map(|()| Self { work, _file: file })
    }

    /// The runs that living processes have claimed.
    pub(super) fn claims(&self) -> Result<Vec<Runs>> {
        let is_held = |name: &String| {
            File::open(self.work.join(name))
                .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
        };
        Ok(disk::names(&self.work)?.into_iter().filter(is_held).filter_map(|name| runs_in(&name, "claim-")).collect())
    }

    /// The claim lasts as long as the file stays open.
    pub(super) fn claim(&self, runs: &Runs) -> Result<(File, PathBuf)> {
        let path = self.work.join(name_with("claim-", runs));
        let file = disk::create(&path)?;
        file.lock().or_cannot("lock", &path)?;
        Ok((file, path))
    }

    /// Removes the work folder, if the lock is all that it holds.
    pub(super) fn tidy_up(self) {
        if disk::names(&self.work).is_ok_and(|names| names == ["lock"]) {
            let _ = fs::remove_file(self.work.join("lock")).and_then(|()| fs::remove_dir(&self.work));
        }
    }
}

/// Whether trying again can help: it cannot if the folder is gone, or a file or a broken link is in the way.
fn is_plain_folder(folder: &Path, work: &Path) -> bool {
    folder.is_dir()
        && work.symlink_metadata().ok().is_none_or(|metadata| metadata.is_dir())
        && !work.join("lock").is_symlink()
}

#[cfg(unix)]
fn is_same_file(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), path.metadata()), (Ok(held), Ok(named)) if held.ino() == named.ino())
}

#[cfg(not(unix))]
fn is_same_file(_: &File, path: &Path) -> bool {
    path.exists()
}

pub(super) fn name_with(prefix: &str, runs: &Runs) -> String {
    format!("{prefix}{}-{}", runs.start, runs.end)
}

pub(super) fn runs_in(name: &str, prefix: &str) -> Option<Runs> {
    let (start, end) = name.strip_prefix(prefix)?.split_once('-')?;
    Some(start.parse().ok()?..end.parse().ok()?)
}
