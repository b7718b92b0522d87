//! Three engines with one result: `reference`, `scalar` and `lanes`. [`Runner`] is the way in.

mod batch;
mod bits;
mod bytes;
mod cell_log;
mod cost;
mod history;
mod lanes;
mod measuring;
mod myco;
mod observer;
mod reference;
mod run;
mod run_log;
mod runner;
mod scalar;
mod scenarios;
mod state;
mod tally_builder;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use batch::{Batch, CellEnd, Job, RunOutputs, ScoringPoint};
pub(crate) use lanes::check_lanes;
pub(crate) use measuring::{MeasureCounts, MeasureWatcher, Sum};
pub(crate) use observer::{Event, Observer, Swap, TickEnd};
pub(crate) use run::Run;
pub(crate) use runner::Runner;
pub(crate) use scenarios::NOT_COMPACT;
pub(crate) use state::CellState;
