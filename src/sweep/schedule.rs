//! Deals blocks of runs out to the workers, and hands their rows back in order.

use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};

use super::Plan;
use super::block::Block;
use crate::engine::{Engine, EngineChoice, Runner, Wanted, check_lanes};
use crate::error::Result;
use crate::folder::{RowBlock, Runs};
use crate::measures::Detail;
use crate::parameters::Parameters;
use crate::stop::{POLL, Saving, Stop};
use crate::threads;

/// About a second's work, in cell-ticks of one swap round on a fast engine.
const BLOCK_EFFORT: f64 = 6e7;
/// These bound a block's memory.
const BLOCK_RUNS: f64 = 4_096.0;
const BLOCK_DETAIL_ROWS: f64 = 32_768.0;
/// How far the workers may run ahead of the writing.
const BLOCKS_FOR_A_THREAD: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct RunOptions {
    pub method: EngineChoice,
    pub threads: usize,
    pub stop: Stop,
}

/// What the workers have for the thread that started them.
pub(super) enum Delivery {
    /// Chunks come in order. After a stop, some may be left out.
    RowBlock(RowBlock),
    NothingYet,
    /// No more will come. This is said at once, even if a worker is still in the middle of a long tick.
    End,
}

impl RunOptions {
    pub(super) fn run(&self, plan: &Plan, gaps: Vec<Runs>, receive: impl FnMut(Delivery) -> Result<()>) -> Result<()> {
        self.stop.watch(None, || (), |stops| self.run_until(&stops.closing, plan, gaps, receive))
    }

    /// The blocks in hand are given up once `abandon` is requested.
    fn run_until(
        &self,
        abandon: &Stop,
        plan: &Plan,
        gaps: Vec<Runs>,
        receive: impl FnMut(Delivery) -> Result<()>,
    ) -> Result<()> {
        let (order_sender, orders) = mpsc::channel::<(usize, Runs)>();
        let (block_sender, chunks) = mpsc::channel();
        let orders = &Mutex::new(orders);
        threads::pool(self.threads)?.in_place_scope(|scope| {
            for block_sender in std::iter::repeat_n(block_sender, self.threads) {
                scope.spawn(move |_| {
                    let _stop_the_others = StopOnPanic(abandon);
                    let mut runner = Runner::new(self.method, abandon.clone());
                    let mut block = Block::new(plan, abandon.clone());
                    let next_order = || orders.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
                    while let Some((number, runs)) = next_order().filter(|_| !self.stop.is_requested()) {
                        let chunk = block.evaluate(&mut runner, runs);
                        if chunk.is_none_or(|chunk| block_sender.send((number, chunk)).is_err()) {
                            break;
                        }
                    }
                });
            }
            let splitter = BlockSplitter {
                options: self,
                plan,
                remaining: gaps.iter().map(|gap| gap.end - gap.start).sum(),
                gaps: gaps.into(),
            };
            let result = self.conduct(splitter, order_sender, &chunks, abandon, receive);
            abandon.request();
            result
        })
    }

    fn conduct(
        &self,
        splitter: BlockSplitter<'_>,
        orders: mpsc::Sender<(usize, Runs)>,
        chunks: &mpsc::Receiver<(usize, RowBlock)>,
        abandon: &Stop,
        mut receive: impl FnMut(Delivery) -> Result<()>,
    ) -> Result<()> {
        let mut blocks = splitter.enumerate().peekable();
        let mut orders = Some(orders);
        let mut early = BTreeMap::new();
        let mut next = 0;
        while !abandon.is_requested() {
            while let Some(order) = blocks.next_if(|&(number, _)| number < next + BLOCKS_FOR_A_THREAD * self.threads) {
                // This fails only once the workers have stopped.
                let _ = orders.as_ref().map(|orders| orders.send(order));
            }
            if blocks.peek().is_none() || self.stop.is_requested() {
                orders = None;
            }
            match chunks.recv_timeout(POLL) {
                Ok((number, chunk)) => drop(early.insert(number, chunk)),
                Err(RecvTimeoutError::Timeout) => receive(Delivery::NothingYet)?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
            while let Some(chunk) = early.remove(&next) {
                receive(Delivery::RowBlock(chunk))?;
                next += 1;
            }
        }
        let _saving = Saving::start();
        early.extend(chunks.try_iter());
        early.into_values().map(Delivery::RowBlock).chain([Delivery::End]).try_for_each(receive)
    }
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

/// Cuts the runs into blocks.
struct BlockSplitter<'a> {
    options: &'a RunOptions,
    plan: &'a Plan,
    gaps: VecDeque<Runs>,
    remaining: u64,
}

impl BlockSplitter<'_> {
    /// The share of a block that one run takes up.
    fn share(&self, parameters: &Parameters) -> f64 {
        let Plan { detail, keep, .. } = *self.plan;
        let cells = f64::from(parameters.recipe.cells);
        let ticks = f64::from(parameters.ticks);
        let slowness = match self.options.method.engine {
            Engine::Reference => 64.0,
            _ if detail != Detail::default() || keep.healthy => 16.0,
            Engine::Auto | Engine::Lanes if check_lanes(&parameters.job(Wanted::TALLY)).is_ok() => 1.0,
            _ => 4.0,
        };
        let rounds = f64::from(parameters.rules.swap_rounds.min(4) + 1) / 2.0;
        let generating = cells * f64::from(parameters.recipe.resources) / 8.0 + parameters.recipe.tiles() as f64;
        let detail_rows = f64::from(u8::from(detail.cells)) * cells + f64::from(u8::from(detail.ticks)) * ticks;
        ((cells * ticks * rounds * slowness + generating) / BLOCK_EFFORT)
            .max(detail_rows / BLOCK_DETAIL_ROWS)
            .max(1.0 / BLOCK_RUNS)
    }

    /// Whether a block of these runs should fill the lanes, even if that makes it longer.
    fn wants_full_lanes(&self, parameters: &Parameters) -> bool {
        let on_lanes = matches!(self.options.method.engine, Engine::Auto | Engine::Lanes)
            && check_lanes(&parameters.job(Wanted::TALLY)).is_ok();
        on_lanes && self.plan.detail == Detail::default()
    }
}

impl Iterator for BlockSplitter<'_> {
    type Item = Runs;

    fn next(&mut self) -> Option<Runs> {
        let gap = self.gaps.pop_front()?;
        let mut runs = 0;
        let mut room = 1.0;
        for (combination, stretch) in self.plan.stretches(gap.clone()) {
            let share = self.share(&self.plan.parameters(combination));
            let fitting = ((room / share) as u64).min(stretch.end - stretch.start);
            runs += fitting;
            room -= fitting as f64 * share;
            if stretch.start + fitting < stretch.end {
                break;
            }
        }
        // Blocks shrink towards the end, so that the threads finish together.
        if self.options.threads > 1 {
            runs = runs.min(self.remaining / (2 * self.options.threads as u64));
        }
        let fills_lanes = self.wants_full_lanes(&self.plan.parameters(self.plan.combination_of(gap.start)));
        let runs = runs.max(1).next_multiple_of(if fills_lanes { self.options.method.lanes() as u64 } else { 1 });
        let end = gap.end.min(gap.start + runs);
        if end < gap.end {
            self.gaps.push_front(end..gap.end);
        }
        self.remaining -= end - gap.start;
        Some(gap.start..end)
    }
}
