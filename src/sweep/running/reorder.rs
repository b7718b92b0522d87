//! Puts rows back in order. A shared run gives rows of several combinations, whose `run_id`s lie far apart.

use std::collections::BTreeMap;

use super::BlockRows;
use crate::store::folder::RowBlock;

/// The rows that have come before their turn.
#[derive(Default)]
pub(super) struct Reorder {
    waiting: BTreeMap<u64, RowBlock>,
    bytes: usize,
}

fn bytes_of(rows: &RowBlock) -> usize {
    size_of_val(rows.census.as_slice())
        + rows.batches.iter().map(|(_, batch)| batch.get_array_memory_size()).sum::<usize>()
}

impl Reorder {
    /// Takes the rows of the next block, and returns those whose turn has come, in order.
    pub(super) fn pass(&mut self, block: BlockRows) -> impl Iterator<Item = RowBlock> + use<> {
        self.bytes += block.rows.iter().map(bytes_of).sum::<usize>();
        self.waiting.extend(block.rows.into_iter().map(|rows| (rows.runs.start, rows)));
        self.take_before(block.next_run)
    }

    /// Returns all that wait, in order, although there are gaps between them.
    pub(super) fn take_all(&mut self) -> impl Iterator<Item = RowBlock> + use<> {
        self.take_before(u64::MAX)
    }

    /// About how much memory the waiting rows take.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    fn take_before(&mut self, run_id: u64) -> impl Iterator<Item = RowBlock> + use<> {
        let later = self.waiting.split_off(&run_id);
        let due = std::mem::replace(&mut self.waiting, later);
        self.bytes -= due.values().map(bytes_of).sum::<usize>();
        due.into_values()
    }
}
