//! Gives blocks of runs to the workers, and hands their rows back in order.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};

use super::{Block, BlockRows, BlockSplitter, BlockWorker};
use crate::sim::engine::Runner;
use crate::support::{Error, POLL, Result, RunOptions, Stop, locked};
use crate::sweep::plan::Numbering;

/// How far the workers may run ahead of the writing.
const BLOCKS_PER_THREAD: usize = 8;

/// What the workers have for the thread that started them.
pub(super) enum Delivery {
    /// Blocks come in order. After a stop, some may be left out.
    Rows(BlockRows),
    NothingYet,
    /// No more will come. This is said at once, even if a worker is still in the middle of a long tick.
    End,
}

/// Makes all the splitter's blocks on a pool of threads, while this thread hands their rows to `receive`.
///
/// After a stop no block is started, and those in hand get some grace before they are given up.
pub(super) fn run_blocks(
    numbering: &Numbering,
    splitter: BlockSplitter<'_>,
    options: &RunOptions,
    receive: &mut dyn FnMut(Delivery) -> Result<()>,
) -> Result<()> {
    let thread_count = options.thread_count();
    let pool = options.pool()?;
    let (block_sender, blocks) = mpsc::channel::<(usize, Block)>();
    let (row_sender, rows) = mpsc::channel();
    let blocks = &Mutex::new(blocks);
    let work = |abandon: &Stop, row_sender: mpsc::Sender<(usize, BlockRows)>| {
        let _stop_the_others = StopOnPanic(abandon);
        let mut runner = Runner::new(options.engine_choice(), abandon.clone());
        let mut worker = BlockWorker::new(numbering, abandon.clone());
        let next_block = || locked(blocks).recv().ok();
        while let Some((number, block)) = next_block()
            && !options.stop.is_requested()
        {
            let rows = worker.evaluate(&mut runner, block);
            if rows.is_none_or(|rows| row_sender.send((number, rows)).is_err()) {
                break;
            }
        }
    };
    let abandon = options.stop.with_grace();
    pool.in_place_scope(|scope| {
        for row_sender in std::iter::repeat_n(row_sender, thread_count) {
            scope.spawn(|_| work(&abandon, row_sender));
        }
        let result = coordinate(splitter, block_sender, &rows, options, &abandon, receive);
        abandon.request();
        result
    })
}

/// Keeps the workers supplied with blocks, and puts their rows in order. It ends early once `abandon` is requested.
fn coordinate(
    mut splitter: BlockSplitter<'_>,
    block_sender: mpsc::Sender<(usize, Block)>,
    rows: &mpsc::Receiver<(usize, BlockRows)>,
    options: &RunOptions,
    abandon: &Stop,
    receive: &mut dyn FnMut(Delivery) -> Result<()>,
) -> Result<()> {
    let max_ahead = BLOCKS_PER_THREAD * options.thread_count();
    // Dropping the sender tells the workers that no more blocks will come.
    let mut block_sender = Some(block_sender);
    let mut sent = 0;
    let mut delivered = 0;
    let mut early = BTreeMap::new();
    while !abandon.is_requested() {
        block_sender.take_if(|_| options.stop.is_requested());
        while let Some(sender) = block_sender.as_ref()
            && sent < delivered + max_ahead
        {
            match splitter.next() {
                // This fails only once the workers have stopped.
                Ok(Some(block)) => drop(sender.send((sent, block))),
                Ok(None) | Err(Error::Stopped) => block_sender = None,
                Err(error) => return Err(error),
            }
            sent += 1;
        }
        match rows.recv_timeout(POLL) {
            Ok((number, rows)) => drop(early.insert(number, rows)),
            Err(RecvTimeoutError::Timeout) => receive(Delivery::NothingYet)?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
        while let Some(rows) = early.remove(&delivered) {
            receive(Delivery::Rows(rows))?;
            delivered += 1;
        }
    }
    let _saving = abandon.saving();
    early.extend(rows.try_iter());
    early.into_values().map(Delivery::Rows).chain([Delivery::End]).try_for_each(receive)
}

/// Without this, a bug in one worker would leave the others waiting for its block for ever.
struct StopOnPanic<'a>(&'a Stop);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.request();
        }
    }
}
