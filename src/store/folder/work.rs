//! The work folder: what is in it, and clearing away what a writer left.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::liveness::{Liveness, WriterId};
use super::work_kind::WorkKind;
use super::{FileName, Part};
use crate::store::safe_write::disk;
use crate::store::tables::Table;
use crate::support::Result;

/// Something in the work folder under one of cellsweep's names.
pub(super) struct WorkFile {
    pub path: PathBuf,
    pub kind: WorkKind,
    /// `None` for the names of format 1, which a user's file could have too.
    pub writer: Option<WriterId>,
}

/// Links are left out, so that nothing is ever removed through one.
pub(super) fn entries(work: &Path) -> Result<Vec<WorkFile>> {
    let entry = |name: String| {
        let (kind, writer) = match name.split_once('.') {
            Some((kind, writer)) => (kind, Some(WriterId::parse(writer)?)),
            None => (name.as_str(), None),
        };
        Some(WorkFile { kind: WorkKind::parse(kind)?, writer, path: work.join(&name) })
            .filter(|entry| !entry.path.is_symlink())
    };
    if work.is_symlink() {
        return Ok(Vec::new());
    }
    Ok(disk::names(work)?.into_iter().filter_map(entry).collect())
}

/// The finished parts that wait to be moved into the tables. `census` is the last to move.
pub(super) fn ready_parts(work: &Path) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    for entry in entries(work)?.into_iter().filter(|entry| matches!(entry.kind, WorkKind::Ready(_))) {
        if let Some(mut part) = Part::read(&entry.path.join(Table::Census.name()))? {
            part.ready = Some(entry.path);
            parts.push(part);
        }
    }
    Ok(parts)
}

/// Removes the work folder, if nothing is left in it but the empty file that older writers locked.
pub(super) fn remove_if_unused(work: &Path) {
    if disk::names(work).is_ok_and(|names| names.iter().all(|name| name == "lock")) {
        let lock = work.join("lock");
        if lock.symlink_metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0) {
            let _ = disk::remove(&lock);
        }
        disk::remove_folder_if_empty(work);
    }
}

/// A writer's sign of life goes last, as all else of its counts as abandoned from then on.
pub(super) fn remove_where(work: &Path, is_removed: impl Fn(&WorkFile) -> bool) -> Result<()> {
    let mut removed: Vec<_> =
        entries(work)?.into_iter().filter(|entry| entry.writer.is_some() && is_removed(entry)).collect();
    removed.sort_by_key(|entry| entry.kind == WorkKind::Writer);
    removed.iter().try_for_each(WorkFile::remove)
}

/// Removes what the writers of a folder of format 1 have left, but for the parts that are ready. Their names have no writer's
/// id. They cleared the whole work folder whenever they started, so no user has kept a file there.
pub(super) fn remove_unsigned(work: &Path) -> Result<()> {
    for entry in entries(work)? {
        let is_left = entry.writer.is_none() && !matches!(entry.kind, WorkKind::Ready(_));
        if is_left && !entry.liveness(work, SystemTime::now()).may_be_working() {
            entry.remove()?;
        }
    }
    Ok(())
}

impl WorkFile {
    pub(super) fn liveness(&self, work: &Path, now: SystemTime) -> Liveness {
        let is_locked = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        match self.writer {
            Some(writer) => writer.liveness(work, now),
            None if self.path.is_file() && File::open(&self.path).is_ok_and(is_locked) => Liveness::Alive,
            None => Liveness::Dead,
        }
    }

    /// In a folder, it leaves whatever has no name of cellsweep's.
    fn remove(&self) -> Result<()> {
        if !self.path.is_dir() {
            return disk::remove(&self.path);
        }
        for name in disk::names(&self.path)?.iter().filter(|name| FileName::is_staged(name)) {
            disk::remove(&self.path.join(name))?;
        }
        disk::remove_folder_if_empty(&self.path);
        Ok(())
    }
}
