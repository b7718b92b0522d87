//! Three engines with one result: `reference`, `scalar` and `lanes`. [`Runner`] is the way in.
//!
//! These short cuts matter most:
//!
//! - The rules sort a round's offers to swap, and take them in that order. So do `reference` and `scalar::swaps`, which sorts only
//!   those that exist. A component with up to 256 offers looks after each swap for the best offer that still fits. The lanes take an
//!   offer as soon as it outranks the rest at both its cells, which comes to the same.
//! - Two terms of the score count the reactions and the resources in a buffer of the latest events. The *byte engines*, `lanes` and
//!   `scalar::components`, keep no buffer. They count each tick's events, and note when each resource last flowed. That tells whether a
//!   resource is still in the buffer, unless it last flowed in the very tick of the buffer's oldest event. Then `general` runs it again.
//! - The byte engines skip ahead once a board's stock repeats (`run_log.rs`). The measures also depend on each cell's last few
//!   reactions, so with them those must repeat too. The cycle is then run twice, as a cell's longest streak can span two periods.
//! - They count for the measures as they go, each with a meter that only exists if those are wanted. Likewise, each has a
//!   recorder for the records of cells and ticks (`detail/`).

mod batch;
mod bits;
mod buffer_start;
mod bytes;
mod cell_log;
mod cost;
mod detail;
mod history;
mod holding;
mod lanes;
mod measuring;
mod myco;
mod observer;
mod readings;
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
mod trading_groups;
mod watchers;

pub(crate) use batch::{Batch, CellEnd, Job, RunOutputs, ScoringPoint};
pub(crate) use detail::{CellRecord, Details, StrainCause, TickRecord, TickWatcher};
pub(crate) use lanes::check_lanes;
pub(crate) use measuring::{MeasureCounts, Sum};
pub(crate) use observer::{Cells, Event, Observer, Swap, TickEnd};
pub(crate) use run::Run;
pub(crate) use runner::Runner;
pub(crate) use scenarios::NOT_COMPACT;
pub(crate) use state::CellState;
