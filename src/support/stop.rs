//! The one way to end long work early, for Ctrl-C and for time limits alike.
//!
//! Work looks at a [`Stop`] at least once a tick, or once in a batch of cells or rows. What cannot look, such as a read that
//! blocks, runs under [`Stop::wait_for`]. Work with something to finish gets [`GRACE`] from [`Stop::watch`].

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Error, Result};

/// How long runs that are in hand, or that confirm a result, may go on after a stop or a time limit.
pub(crate) const GRACE: Duration = Duration::from_secs(1);
/// How often a thread that only waits looks at a stop.
pub(crate) const POLL: Duration = Duration::from_millis(20);

/// A request to end work early, which any thread can make. All clones share it, and it cannot be taken back.
///
/// Give it to an operation with [`RunOptions::stop`](crate::RunOptions::stop). One that has something to show by then saves
/// and returns that, marked `was_stopped`. Any other fails with [`Error::Stopped`].
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

/// A stop that is requested by setting the flag, as a signal handler can.
impl From<Arc<AtomicBool>> for Stop {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// The two stages in which watched work ends.
#[derive(Default)]
pub(crate) struct Stops {
    /// Nothing new is started once this is requested.
    pub work: Stop,
    /// Requested [`GRACE`] later, when all that still runs is abandoned.
    pub closing: Stop,
}

impl Stop {
    /// How long runs that are in hand, or that confirm a result, may go on after a stop or a time limit.
    pub const GRACE: Duration = GRACE;

    /// A stop that has not been requested.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks all work that has this stop to end.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been requested.
    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_requested() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Does `work` on a thread of its own, and leaves that behind if the stop comes first.
    pub(crate) fn wait_for<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        self.check()?;
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new().spawn(move || sender.send(work()))?;
        loop {
            match receiver.recv_timeout(POLL) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) => self.check()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::Failed("a thread ended without a result; this is a bug in cellsweep".into()));
                }
            }
        }
    }

    /// Runs `work` with stops that follow this one or the time limit, whichever comes first. `heartbeat` is called meanwhile.
    pub(crate) fn watch<T>(
        &self,
        time_limit: Option<Duration>,
        heartbeat: impl Fn() + Sync,
        work: impl FnOnce(&Stops) -> T,
    ) -> T {
        let started = Instant::now();
        let stops = Stops::default();
        let (working, finished) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let finished = finished;
                let mut stopped = None;
                while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    if self.is_requested() || time_limit.is_some_and(|limit| started.elapsed() >= limit) {
                        stops.work.request();
                        if stopped.get_or_insert_with(Instant::now).elapsed() >= GRACE {
                            stops.closing.request();
                        }
                    }
                    heartbeat();
                }
            });
            let _working = working;
            work(&stops)
        })
    }
}

/// How many threads hold a [`Saving`].
static SAVING: Mutex<usize> = Mutex::new(0);

fn saving_count() -> MutexGuard<'static, usize> {
    SAVING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Held while results are being written, so that [`unless_saving`] does not cut that short.
pub(crate) struct Saving(());

impl Saving {
    pub(crate) fn start() -> Self {
        *saving_count() += 1;
        Self(())
    }
}

impl Drop for Saving {
    fn drop(&mut self) {
        *saving_count() -= 1;
    }
}

/// Does `action` if no results are being saved in this process, and lets no saving start meanwhile.
///
/// This is for a front end that ends the process when stopped work is stuck: it then loses nothing that was about to be saved.
pub fn unless_saving(action: impl FnOnce()) {
    let count = saving_count();
    if *count == 0 {
        action();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_blocks_is_left_behind() {
        let (_sender, never) = mpsc::channel::<()>();
        let result =
            Stop::default().watch(Some(Duration::ZERO), || (), |stops| stops.work.wait_for(move || Ok(never.recv())));
        assert!(matches!(result, Err(Error::Stopped)));
    }
}
