//! What the game itself does not work out: the added measures, the features of a board, and traces.

pub(crate) mod damage;
mod extra_tables;
mod features;
mod measured_run;
mod qualities;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use extra_tables::ExtraTables;
pub use features::BoardFeatures;
pub(crate) use features::FeatureFinder;
pub(crate) use measured_run::{MeasuredRun, add_resilience};
pub use qualities::Measures;
pub(crate) use qualities::QUALITIES;
pub(crate) use trace::Trace;
pub use trace::TraceLine;
