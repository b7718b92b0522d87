//! Making the runs of a sweep on all threads, into a folder or into memory.

mod block;
mod level_runs;
mod planned_run;
mod reorder;
mod run_set;
mod schedule;
mod session;
mod splitter;
mod stream;

pub(crate) use block::{Block, BlockRows, BlockWorker};
pub(crate) use session::{LeftToDo, Session};
pub(crate) use splitter::BlockSplitter;
pub(crate) use stream::{all_batches, stream};
