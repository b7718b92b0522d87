//! What the game itself does not work out: the added measures, and traces.

pub(crate) mod damage;
mod extra_tables;
mod measured_run;
mod qualities;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use extra_tables::ExtraTables;
pub(crate) use measured_run::{MeasuredRun, add_resilience};
pub use qualities::Measures;
pub(crate) use qualities::QUALITIES;
pub(crate) use trace::Trace;
pub use trace::TraceLine;
