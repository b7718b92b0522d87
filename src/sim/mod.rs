//! The simulation: boards, their parameters and sources, the engines, the score and the measures. It knows no Arrow and no folders.

pub(crate) mod engine;
pub(crate) mod measures;
pub(crate) mod model;
pub(crate) mod parameters;
mod run;
mod score;
pub(crate) mod sources;
mod win_goal;

#[cfg(test)]
pub(crate) use score::Tally;
pub use score::{Flag, Summary};
pub(crate) use score::{
    Life, POINTS_PER_REACTION, POINTS_PER_RESOURCE, STRAIN_PER_OVERFLOW, before_last_window, min_active,
    strain_allowance,
};
pub(crate) use win_goal::{PLAY_TICKS, TEST_DURATION, TEST_TICKS, WinGoal};
