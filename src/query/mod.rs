//! Getting things back out of a folder: rankings, samples, and the scenario behind a row.

mod census;
mod field;
mod filter;
mod formula;
mod level_rows;
mod memory;
mod order;
mod rank;
mod replay;
mod run_spec;
mod run_spec_record;
mod sample;
mod scan;
mod sql;
mod sweep_rows;

pub(crate) use field::Field;
pub(crate) use filter::Filter;
pub(crate) use formula::{Formula, Never};
pub(crate) use level_rows::{LEVEL_ORDER, LevelRows, left_out_note};
pub use memory::MemoryTables;
pub(crate) use memory::{MemoryRows, SweptRuns};
pub(crate) use order::Order;
pub(crate) use rank::{Leaders, MOST_ROWS, ParetoFront, RowsSeen};
pub(crate) use replay::Replay;
pub use run_spec::RunSpec;
pub(crate) use sample::{Sample, SampledRun, StoredRows};
pub(crate) use scan::{CheckedFolder, RowLocation};
pub(crate) use sql::Sql;
pub(crate) use sweep_rows::SweepRows;
