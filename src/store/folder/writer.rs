//! This process as a writer of one folder.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use super::liveness::{WriterId, own_writers};
use super::work;
use super::work_kind::{WORK, WorkKind};
use crate::support::{OrCannot, Result};

const HEARTBEAT: Duration = Duration::from_secs(2);

/// Once it is dropped, anyone may clear away what it left.
pub(super) struct Writer {
    pub id: WriterId,
    pub work: PathBuf,
    /// Dropping the sender ends the thread, which holds the file open.
    heartbeat: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

impl Writer {
    pub(super) fn enter(folder: &Path) -> Result<Self> {
        let id = WriterId::new();
        own_writers().push(id);
        let mut writer = Self { id, work: folder.join(WORK), heartbeat: None };
        let file = writer.create_file().or_cannot("write in", folder)?;
        // Where there are no locks, the other signs of life serve.
        let _ = file.lock();
        let touch = move || (&file).rewind().and_then(|()| (&file).write_all(b"\n")).and_then(|()| file.sync_data());
        let _ = touch();
        let (sender, receiver) = mpsc::channel();
        let thread = std::thread::Builder::new().spawn(move || {
            while receiver.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                let _ = touch();
            }
        })?;
        writer.heartbeat = Some((sender, thread));
        Ok(writer)
    }

    /// The last writer to leave removes the work folder, perhaps just as this one has found it there; so it tries again.
    fn create_file(&self) -> std::io::Result<File> {
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        let create = || std::fs::create_dir_all(&self.work).and_then(|()| options.open(self.path(WorkKind::Writer)));
        for _ in 0..5 {
            if let Ok(file) = create() {
                return Ok(file);
            }
        }
        create()
    }

    pub(super) fn path(&self, kind: WorkKind) -> PathBuf {
        kind.path(&self.work, self.id)
    }

    /// By the file system's clock, to within a heartbeat.
    pub(super) fn now(&self) -> SystemTime {
        self.path(WorkKind::Writer)
            .metadata()
            .and_then(|metadata| metadata.modified())
            .unwrap_or_else(|_| SystemTime::now())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.heartbeat.take() {
            drop(sender);
            let _ = thread.join();
        }
        // If any of this fails, the next writer clears it away.
        let _ = work::remove_where(&self.work, |entry| {
            entry.writer == Some(self.id) && !matches!(entry.kind, WorkKind::Ready(_))
        });
        own_writers().retain(|&id| id != self.id);
        work::remove_if_unused(&self.work);
    }
}
