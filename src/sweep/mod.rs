//! Sweeps: plans, the numbers of their runs, making those on all cores, and resuming and extending them.

mod announce;
mod block;
mod families;
mod keep;
mod level_list;
mod level_runs;
mod numbering;
mod plan;
mod reorder;
mod request;
mod run_set;
mod schedule;
mod session;
mod settings;
mod shard;
mod splitter;
mod stream;
#[cfg(test)]
mod tests;
mod trial;
mod warnings;

pub use keep::Keep;
pub(crate) use level_list::LevelList;
pub(crate) use numbering::{Numbering, Stretch};
pub(crate) use plan::Plan;
pub(crate) use request::Request;
pub(crate) use session::{LeftToDo, Session};
pub use shard::Shard;
pub(crate) use stream::{all_batches, stream};
pub(crate) use trial::estimate;
