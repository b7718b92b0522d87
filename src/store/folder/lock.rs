//! The lock that writers hold, briefly, to change which files a folder has.

use std::time::Duration;

use super::liveness::random;
use super::work;
use super::work_kind::WorkKind;
use super::writer::Writer;
use crate::store::safe_write::disk;
use crate::support::{Result, Stop};

const MAX_PAUSE_MS: u32 = 100;

/// A writer has it while no other living writer has a turn file. That takes no file lock, which some file systems lack, and
/// which a forked child would hold on to.
pub(super) struct FolderLock<'a> {
    pub writer: &'a Writer,
}

impl<'a> FolderLock<'a> {
    pub(super) fn take(writer: &'a Writer, stop: &Stop) -> Result<Self> {
        let lock = Self { writer };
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

/// The pauses are random, so that rivals fall out of step.
fn retry(stop: &Stop, mut succeeds: impl FnMut() -> Result<bool>) -> Result<()> {
    let mut longest_pause = 1;
    while !succeeds()? {
        stop.check()?;
        longest_pause = MAX_PAUSE_MS.min(2 * longest_pause);
        std::thread::sleep(Duration::from_millis((1 + random() % longest_pause).into()));
    }
    Ok(())
}
