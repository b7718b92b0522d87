//! Making runs: `sweep` with its plans, and `run` and `export` with their inputs.

pub(crate) mod input;
mod memory;
mod operation;
mod outcome;
pub(crate) mod plan;
mod results;
pub(crate) mod run_list;
mod running;
pub(crate) mod summary;
#[cfg(test)]
mod tests;
pub(crate) mod trial;

pub(crate) use memory::MemoryRows;
pub use memory::MemoryTables;
pub use operation::Sweep;
pub use outcome::SweepOutcome;
pub(crate) use results::Results;
