//! What the game itself does not work out: the added measures, detail by cell and by tick, and traces.

mod cells;
pub(crate) mod damage;
mod extra_tables;
mod measured_run;
mod qualities;
#[cfg(test)]
mod tests;
mod ticks;
mod trace;

pub(crate) use cells::{CellRecord, StrainCause};
pub(crate) use extra_tables::ExtraTables;
pub(crate) use measured_run::{MeasuredRun, add_resilience};
pub use qualities::Measures;
pub(crate) use qualities::QUALITIES;
pub(crate) use ticks::{TickRecord, TickWatcher};
pub(crate) use trace::Trace;
pub use trace::TraceLine;
