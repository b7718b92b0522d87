//! Finding boards by annealing: designing stable ones, and solving levels.

mod anneal;
mod design;
mod floor;
mod solve;

use std::time::Duration;

pub(crate) use design::{Brief, Closest, Find, Finds, Goal, Objective, Search, Shortfall, Space};
pub(crate) use solve::{Level, LevelFiles, PLAY_EVENT_CAPACITY, PLAY_TICKS, Solution};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub time: Option<Duration>,
    /// Runs on an engine. Unlike time, this ends a search at the same point on any machine.
    pub evaluations: Option<u64>,
}
