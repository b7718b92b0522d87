//! Making the runs of a sweep on all threads, into a folder or into memory.
//!
//! 1. `Session` claims its runs in the `Store`, and finds out which are missing. Older measures have been made again
//!    before that, in `remeasure.rs`.
//! 2. `BlockSplitter` cuts those into blocks of about a second's work. The combinations that can share a run are a *family*, and a
//!    block has the same seeds for all of one family.
//! 3. On each thread, a `BlockWorker` makes a block's runs, drops those that are not kept, and then runs the damaged copies for
//!    `resilience`. Compact boards go through `compact_runs.rs`; levels, and boards with mycos, through `scenario_runs.rs`.
//! 4. `Reorder` holds back the rows that come before their turn, and the rest go to the `Store`. At each checkpoint all are saved. Each
//!    stretch of consecutive runs becomes a part, which is a file in each table.

mod block;
mod compact_runs;
mod planned_run;
mod remeasure;
mod reorder;
mod run_boards;
mod run_set;
mod scenario_runs;
mod schedule;
mod session;
mod splitter;
mod stream;

pub(crate) use block::{Block, BlockRows, BlockTask, BlockWorker};
pub(crate) use remeasure::remeasure;
pub(crate) use session::{LeftToDo, Session};
pub(crate) use splitter::BlockSplitter;
pub(crate) use stream::{all_batches, stream};
