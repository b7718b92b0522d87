//! The processes that write in a folder, and whether each still lives.
//!
//! File locks alone cannot tell: some file systems have none, and on others a lock is seen only on its own machine. So a
//! writer keeps a file in the work folder, which it locks if it can, names after its machine and process, and touches
//! every few seconds.

use std::fs::{File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use super::work_kind::WorkKind;

/// A writer that cannot be asked is given up once its file has not been touched for this long.
pub(super) const PATIENCE: Duration = Duration::from_secs(20);

/// Equal for processes that can see each other's numbers.
static MACHINE: LazyLock<u32> = LazyLock::new(|| {
    let boot = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok();
    let container = std::fs::read_link("/proc/self/ns/pid").ok();
    crc32fast::hash(format!("{:?}", (host_name(), boot, container)).as_bytes())
});
/// The writers of this process.
static OWN_WRITERS: Mutex<Vec<WriterId>> = Mutex::new(Vec::new());

pub(super) fn own_writers() -> MutexGuard<'static, Vec<WriterId>> {
    OWN_WRITERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn random() -> u32 {
    RandomState::new().hash_one(()) as u32
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct WriterId {
    machine: u32,
    process: u32,
    random: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Liveness {
    Alive,
    /// It cannot be asked, but touched its file lately, at this time.
    Heard(SystemTime),
    /// It cannot be asked, and has not touched its file for [`PATIENCE`].
    Silent,
    Dead,
}

impl Liveness {
    pub(super) fn may_be_working(self) -> bool {
        matches!(self, Self::Alive | Self::Heard(_))
    }
}

impl std::fmt::Display for WriterId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:08x}-{}-{:08x}", self.machine, self.process, self.random)
    }
}

impl WriterId {
    /// For a new writer of this process.
    pub(super) fn new() -> Self {
        Self { machine: *MACHINE, process: std::process::id(), random: random() }
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let [machine, process, random] = text.split('-').collect::<Vec<_>>()[..] else { return None };
        let hex = |digits| u32::from_str_radix(digits, 16).ok();
        Some(Self { machine: hex(machine)?, process: process.parse().ok()?, random: hex(random)? })
            .filter(|id| id.to_string() == text)
    }

    /// `now` is best taken from the file system, whose clock stamps the files.
    pub(super) fn liveness(self, work: &Path, now: SystemTime) -> Liveness {
        if (self.machine, self.process) == (*MACHINE, std::process::id()) {
            return if own_writers().contains(&self) { Liveness::Alive } else { Liveness::Dead };
        }
        // Opening the file also makes NFS look at it afresh.
        let opened = File::open(WorkKind::Writer.path(work, self)).and_then(|file| Ok((file.metadata()?, file)));
        let (metadata, file) = match opened {
            Ok(opened) => opened,
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Liveness::Dead,
            Err(_) => return Liveness::Alive,
        };
        let lock = file.try_lock_shared();
        // A writer locks its file before it first writes to it.
        let has_lost_its_lock = lock.is_ok() && metadata.len() > 0;
        let touched = metadata.modified().unwrap_or(now);
        let is_locked = matches!(lock, Err(TryLockError::WouldBlock));
        let is_silent = now.duration_since(touched).is_ok_and(|silence| silence > PATIENCE);
        // A child that the writer forked keeps the lock after the writer has died, so that alone proves nothing.
        if self.machine == *MACHINE && has_ended(self.process).unwrap_or(has_lost_its_lock) {
            Liveness::Dead
        } else if is_locked && (self.machine == *MACHINE || !is_silent) {
            Liveness::Alive
        } else if is_silent {
            Liveness::Silent
        } else {
            Liveness::Heard(touched)
        }
    }
}

#[cfg(unix)]
fn host_name() -> Vec<u8> {
    rustix::system::uname().nodename().to_bytes().to_vec()
}

#[cfg(not(unix))]
fn host_name() -> Vec<u8> {
    std::env::var_os("COMPUTERNAME").unwrap_or_default().into_encoded_bytes()
}

/// `None` if the system cannot be asked.
#[cfg(unix)]
fn has_ended(process: u32) -> Option<bool> {
    let id = rustix::process::Pid::from_raw(process.try_into().ok()?)?;
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    Some(rustix::process::test_kill_process(id) == Err(rustix::io::Errno::SRCH) || status.contains("State:\tZ"))
}

#[cfg(not(unix))]
fn has_ended(_: u32) -> Option<bool> {
    None
}
