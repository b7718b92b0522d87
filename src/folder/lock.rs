//! The lock that is held, briefly, to change which files a folder has or to judge them.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use super::work::{self, WorkKind};
use super::writer::{Writer, random};
use crate::error::Result;
use crate::output::disk;
use crate::stop::Stop;

const LONGEST_PAUSE_MS: u32 = 100;

/// A writer has it while no other living writer has a turn file, which takes no file locks. Where those work, they
/// queue the writers up first, and keep readers out.
pub(super) struct FolderLock<'a> {
    pub writer: &'a Writer,
    _file: Option<File>,
}

impl<'a> FolderLock<'a> {
    pub(super) fn take(writer: &'a Writer, stop: &Stop) -> Result<Self> {
        // Windows locks only a file that is open for reading or writing, not one just for appending.
        let open = |path| File::options().read(true).write(true).create(true).truncate(false).open(path).ok();
        let lock = Self { writer, _file: locked(work::lock_file(&writer.work).and_then(open), File::try_lock, stop)? };
        retry(stop, || {
            disk::create(&writer.path(WorkKind::Turn))?;
            let is_rival = |entry: &work::WorkFile| {
                entry.kind == WorkKind::Turn
                    && entry.writer != Some(writer.id)
                    && entry.liveness(&writer.work, writer.now()).may_be_working()
            };
            let has_rival = work::entries(&writer.work)?.iter().any(is_rival);
            if has_rival {
                disk::remove(&writer.path(WorkKind::Turn))?;
            }
            Ok(!has_rival)
        })?;
        Ok(lock)
    }
}

impl Drop for FolderLock<'_> {
    fn drop(&mut self) {
        let _ = disk::remove(&self.writer.path(WorkKind::Turn));
    }
}

/// Keeps writers out while the file stays open. Readers write nothing, so without file locks they go unprotected.
pub(super) fn for_reading(work: &Path, stop: &Stop) -> Result<Option<File>> {
    locked(work::lock_file(work).and_then(|path| File::open(path).ok()), File::try_lock_shared, stop)
}

/// Waits for the lock, unless the file system has none.
fn locked(
    file: Option<File>,
    try_lock: fn(&File) -> std::result::Result<(), TryLockError>,
    stop: &Stop,
) -> Result<Option<File>> {
    retry(stop, || Ok(file.as_ref().is_none_or(|file| !matches!(try_lock(file), Err(TryLockError::WouldBlock)))))?;
    Ok(file)
}

/// The pauses are random, so that rivals fall out of step.
fn retry(stop: &Stop, mut succeeds: impl FnMut() -> Result<bool>) -> Result<()> {
    let mut longest_pause = 1;
    while !succeeds()? {
        stop.check()?;
        longest_pause = LONGEST_PAUSE_MS.min(2 * longest_pause);
        std::thread::sleep(Duration::from_millis((1 + random() % longest_pause).into()));
    }
    Ok(())
}
