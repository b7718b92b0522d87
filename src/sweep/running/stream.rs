//! Makes a sweep's runs without touching the disk.

use arrow_array::RecordBatch;

use super::reorder::Reorder;
use super::schedule::{Delivery, run_blocks};
use super::{BlockSplitter, BlockTask};
use crate::store::folder::{RowBlock, Runs, TableSet, run_count};
use crate::store::tables::{CensusRow, Table};
use crate::support::{Progress, Result, RunOptions, check_rows_fit};
use crate::sweep::plan::Numbering;

/// Runs only share a board within so many of each other in a stream, as the rows in between have to wait in memory.
const STREAM_REACH: u64 = 1 << 17;

/// Makes `runs`, and hands over their rows in order.
pub(crate) fn stream(
    numbering: &Numbering,
    runs: Vec<Runs>,
    options: &RunOptions,
    each: &mut dyn FnMut(Table, RecordBatch) -> Result<()>,
) -> Result<()> {
    for_each_block(numbering, runs, STREAM_REACH, options, &mut |block| {
        let census = (Table::Census, CensusRow::to_batch(&block.census));
        block.batches.into_iter().chain([census]).try_for_each(|(table, batch)| each(table, batch))
    })
}

/// Makes `runs`, and returns all their rows in order. The census has one row for each combination.
pub(crate) fn all_batches(
    numbering: &Numbering,
    runs: Vec<Runs>,
    options: &RunOptions,
) -> Result<Vec<(Table, RecordBatch)>> {
    let mut batches = Vec::new();
    let mut census = Vec::new();
    let mut bytes = 0;
    for_each_block(numbering, runs, u64::MAX, options, &mut |block| {
        bytes += block.batches.iter().map(|(_, batch)| batch.get_array_memory_size() as u128).sum::<u128>();
        batches.extend(block.batches);
        CensusRow::append(&mut census, block.census);
        check_rows_fit(bytes)
    })?;
    batches.push((Table::Census, CensusRow::to_batch(&census)));
    Ok(batches)
}

/// Runs that are more than `reach` apart share no board.
fn for_each_block(
    numbering: &Numbering,
    runs: Vec<Runs>,
    reach: u64,
    options: &RunOptions,
    each: &mut dyn FnMut(RowBlock) -> Result<()>,
) -> Result<()> {
    let total = run_count(&runs);
    let mut done = 0;
    let splitter = BlockSplitter::new(numbering, options, BlockTask::Fill(TableSet::Original), runs).within(reach);
    let mut reorder = Reorder::default();
    run_blocks(numbering, splitter, options, &mut |delivery| {
        // After a stop, blocks may be left out, and the caller is to see no gap.
        options.stop.check()?;
        if let Delivery::Rows(block) = delivery {
            done += block.run_count();
            reorder.pass(block).try_for_each(&mut *each)?;
        }
        options.report(Progress::Runs { done, done_before: 0, total });
        Ok(())
    })
}
