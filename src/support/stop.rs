//! The one way to end long work early, for Ctrl-C and for time limits alike.
//!
//! Work looks at a [`Stop`] at least once a tick, or once in a batch of cells or rows. What cannot look, such as a read that
//! blocks, runs under [`Stop::wait_for`]. A time limit is a stop [`within`](Stop::within) another, and work that has something
//! to finish goes by a stop [`with_grace`](Stop::with_grace).

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::{Error, Result, locked};

/// How long runs that are in hand, or that confirm a result, may go on after a stop or a time limit.
pub const GRACE: Duration = Duration::from_secs(1);
/// How often a thread that only waits looks at a stop.
pub(crate) const POLL: Duration = Duration::from_millis(20);
/// A look at a stop that has a deadline reads the clock. So a loop of tiny steps looks only once in so many.
pub(crate) const STEPS_PER_LOOK: u64 = 256;

/// A request to end work early, which any thread can make. All clones share it, and it cannot be taken back.
///
/// Give it to an operation with [`RunOptions::stop`](crate::RunOptions::stop). One that has something to show by then saves
/// and returns that, marked `was_stopped`. Any other fails with [`Error::Stopped`].
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<StopState>);

#[derive(Debug, Default)]
struct StopState {
    flag: Arc<AtomicBool>,
    /// When the flag was first seen. A signal handler can only set it.
    seen_at: OnceLock<Instant>,
    deadline: Option<Instant>,
    parent: Option<ParentStop>,
    /// How many threads hold a [`Saving`]. All stops that follow from one share it.
    savers: Arc<Mutex<usize>>,
}

#[derive(Debug)]
struct ParentStop {
    stop: Stop,
    /// When its child was made, which cannot be due before that.
    since: Instant,
    /// How long after it its child is due.
    delay: Duration,
}

/// A stop that is requested by setting the flag, as a signal handler can.
impl From<Arc<AtomicBool>> for Stop {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(Arc::new(StopState { flag, ..StopState::default() }))
    }
}

impl Stop {
    /// A stop that has not been requested.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks all work that has this stop to end.
    pub fn request(&self) {
        self.0.flag.store(true, Ordering::Relaxed);
    }

    /// Whether it has been requested.
    pub fn is_requested(&self) -> bool {
        self.due().is_some_and(|due| due <= Instant::now())
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_requested() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// A stop that comes with this one, or after the time limit. Requesting it leaves this one as it is.
    pub(crate) fn within(&self, time_limit: Option<Duration>) -> Self {
        self.child(time_limit, Duration::ZERO)
    }

    /// A stop that comes [`GRACE`] after this one.
    pub(crate) fn with_grace(&self) -> Self {
        self.child(None, GRACE)
    }

    fn child(&self, time_limit: Option<Duration>, delay: Duration) -> Self {
        let since = Instant::now();
        Self(Arc::new(StopState {
            deadline: time_limit.and_then(|limit| since.checked_add(limit)),
            parent: Some(ParentStop { stop: self.clone(), since, delay }),
            savers: self.0.savers.clone(),
            ..StopState::default()
        }))
    }

    /// From when on it holds, as far as that is known.
    fn due(&self) -> Option<Instant> {
        let StopState { flag, seen_at, deadline, parent, .. } = &*self.0;
        let requested = flag.load(Ordering::Relaxed).then(|| *seen_at.get_or_init(Instant::now));
        let inherited =
            parent.as_ref().and_then(|parent| Some(parent.stop.due()?.checked_add(parent.delay)?.max(parent.since)));
        [requested, *deadline, inherited].into_iter().flatten().min()
    }

    /// The numbers of so many tiny steps, until it is requested.
    pub(crate) fn steps(&self, count: u64) -> impl Iterator<Item = u64> {
        (0..count).take_while(|step| !(step.is_multiple_of(STEPS_PER_LOOK) && self.is_requested()))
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

    /// To be held while results are written, so that [`unless_saving`] does not cut that short.
    pub(crate) fn saving(&self) -> Saving {
        *locked(&self.0.savers) += 1;
        Saving(self.0.savers.clone())
    }
}

/// From [`Stop::saving`].
pub(crate) struct Saving(Arc<Mutex<usize>>);

impl Drop for Saving {
    fn drop(&mut self) {
        *locked(&self.0) -= 1;
    }
}

/// Does `action` if no work under this stop is saving results, and lets none start saving meanwhile.
///
/// This is for a front end that ends the process when stopped work is stuck: it then loses nothing that was about to be saved.
pub fn unless_saving(stop: &Stop, action: impl FnOnce()) {
    let savers = locked(&stop.0.savers);
    if *savers == 0 {
        action();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_blocks_is_left_behind() {
        let (_sender, never) = mpsc::channel::<()>();
        let result = Stop::new().within(Some(POLL)).wait_for(move || Ok(never.recv()));
        assert!(matches!(result, Err(Error::Stopped)));
    }

    #[test]
    fn a_stop_follows_its_parent_and_never_the_other_way() {
        let parent = Stop::new();
        let [first, second] = [parent.within(None), parent.within(Some(Duration::MAX))];
        first.request();
        assert!(parent.within(Some(Duration::ZERO)).is_requested());
        assert!(first.is_requested() && !second.is_requested() && !parent.is_requested());
        parent.request();
        assert!(second.is_requested());
    }

    #[test]
    fn grace_counts_from_the_deadline_or_the_request() {
        let limited = Stop::new().within(Some(Duration::from_secs(60)));
        assert_eq!(limited.with_grace().due(), Some(limited.due().unwrap() + GRACE));

        let stop = Stop::new();
        let closing = stop.with_grace();
        assert_eq!(closing.due(), None);
        stop.request();
        assert_eq!(closing.due(), Some(stop.due().unwrap() + GRACE));
    }

    #[test]
    fn saving_holds_off_only_the_stop_that_it_is_under() {
        let [stop, other] = [Stop::new(), Stop::new()];
        let mut ends = 0;
        let saving = stop.with_grace().saving();
        unless_saving(&stop, || ends += 1);
        unless_saving(&other, || ends += 10);
        drop(saving);
        unless_saving(&stop, || ends += 100);
        assert_eq!(ends, 110);
    }
}
