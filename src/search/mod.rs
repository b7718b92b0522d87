//! Finding boards by annealing: designing stable ones, and solving levels.

mod anneal;
mod design;
mod solve;
mod tile_grid;

use std::time::Duration;

pub(crate) use design::{Closest, DesignSpace, Designer, Find, FindsFolder, Goal, Objective, SearchOptions, Shortfall};
pub(crate) use solve::{BestLayout, LevelFiles, LevelSolver, PLAY_EVENT_CAPACITY, PLAY_TICKS};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub time: Option<Duration>,
    /// Runs on an engine. Unlike time, this ends a search at the same point on any machine.
    pub evaluations: Option<u64>,
}
