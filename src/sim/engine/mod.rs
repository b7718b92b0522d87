//! Three engines with one result: `reference`, `scalar` and `lanes`. [`Runner`] is the way in.

mod batch;
mod bits;
mod bytes;
mod cost;
mod history;
mod lanes;
mod measuring;
mod myco;
mod observer;
mod reference;
mod run_log;
mod runner;
mod scalar;
mod scenarios;
mod state;
mod tally_builder;
#[cfg(test)]
pub(crate) mod tests;

use std::str::FromStr;

pub(crate) use batch::{Batch, CellEnd, Job, RunOutputs, ScoringPoint};
pub use lanes::Simd;
pub(crate) use lanes::check_lanes;
pub(crate) use measuring::{MeasureCounts, MeasureWatcher, Sum};
pub(crate) use observer::{Event, Observer, Swap, TickEnd};
pub(crate) use runner::Runner;
pub(crate) use scenarios::NOT_COMPACT;
pub(crate) use state::CellState;

use super::score::Tally;
use crate::support::{Error, Result, lookup};

/// Which engine runs the scenarios. It changes speed, never results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The faster of `Scalar` and `Lanes`, for each combination of parameters.
    #[default]
    Auto,
    /// The rules as written: slow, and the oracle for the others.
    Reference,
    /// One scenario at a time.
    Scalar,
    /// Many boards at once in SIMD lanes, and `Scalar` for what those cannot hold.
    Lanes,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::Auto, Self::Reference, Self::Scalar, Self::Lanes];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["auto", "reference", "scalar", "lanes"][self as usize]
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        lookup("engine", name, Self::ALL.iter().map(|&engine| (engine.name(), engine)))
    }
}

/// An engine, and a back end that the processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EngineChoice {
    pub engine: Engine,
    pub backend: Simd,
}

/// With the widest back end.
impl From<Engine> for EngineChoice {
    fn from(engine: Engine) -> Self {
        Self { engine, backend: Simd::widest() }
    }
}

impl EngineChoice {
    /// How many boards run side by side.
    pub(crate) fn lanes(self) -> usize {
        self.backend.lanes().unwrap_or(1)
    }
}

/// A finished run, with its cells as they ended.
#[derive(Debug, PartialEq)]
pub(crate) struct Run<Cells = Vec<CellState>> {
    pub tally: Tally,
    pub cells: Cells,
    /// `None` unless they were wanted.
    pub measures: Option<MeasureCounts>,
}

impl<Cells> Run<Cells> {
    /// The same run, with its cells in another form.
    pub(crate) fn with_cells<Other>(&self, cells: Other) -> Run<Other> {
        Run { tally: self.tally, cells, measures: self.measures }
    }
}

impl<Cells: AsRef<[CellState]>> Run<Cells> {
    /// Completes a tally with what the cells show.
    fn new(mut tally: Tally, cells: Cells) -> Self {
        tally.glowing_cells = cells.as_ref().iter().filter(|cell| cell.glows()).count() as u32;
        tally.strained_cells = state::strained_cells(cells.as_ref()) as u32;
        Self { tally, cells, measures: None }
    }
}
