//! Finding boards by annealing: designing stable ones, and solving levels.

mod anneal;
mod design;
mod floor;
mod solve;

use std::time::{Duration, Instant};

pub(crate) use design::{Brief, Finds, Goal, Objective, Search, Space};
pub(crate) use solve::{Level, PLAY_EVENT_CAPACITY, PLAY_TICKS, Solution};

use crate::stop::Stop;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub time: Option<Duration>,
    /// Runs on an engine. Unlike time, this ends a search at the same point on any machine.
    pub evaluations: Option<u64>,
}

impl Limits {
    /// Runs `work` with a stop that is requested once the time is up or `outer` is. `heartbeat` is called meanwhile.
    pub(crate) fn watch<T>(self, outer: &Stop, heartbeat: impl Fn() + Sync, work: impl FnOnce(&Stop) -> T) -> T {
        let (started, stop) = (Instant::now(), Stop::default());
        let (working, finished) = std::sync::mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let finished = finished;
                while finished.recv_timeout(Duration::from_millis(40))
                    == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
                {
                    if outer.is_requested() || self.time.is_some_and(|limit| started.elapsed() >= limit) {
                        stop.request();
                    }
                    heartbeat();
                }
            });
            let _working = working;
            work(&stop)
        })
    }
}
