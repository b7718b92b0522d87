//! How the search for a layout is made.

use crate::sim::model::Tile;
use crate::support::{EngineChoice, Stop};

/// The limits, seed and threads of one search.
pub(crate) struct SolveOptions<'a> {
    pub seed: i64,
    pub max_evaluations: Option<u64>,
    pub wants_fewest_moves: bool,
    /// Each cell's tile in a layout that is nearly a solution, if one is known.
    pub near: Option<&'a [Tile]>,
    pub method: EngineChoice,
    pub pool: &'a rayon::ThreadPool,
    pub stop: &'a Stop,
    /// For the runs without which there is nothing to report.
    pub closing: &'a Stop,
}
