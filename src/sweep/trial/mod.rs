//! Estimates a sweep's time and size from a short trial, in memory.
//!
//! The trial makes small blocks from all over the sweep, as the sweep itself would, on all its threads. A block starts where a
//! rough model expects most of the work to be. The time that the blocks take for their modelled work then scales the rest.

mod estimate;
mod size;

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub use estimate::SweepEstimate;

use super::plan::Numbering;
use super::running::{Block, BlockRows, BlockSplitter, BlockTask, BlockWorker};
use crate::sim::engine::Runner;
use crate::store::folder::{Folder, Part, Runs, encoder_count, run_count};
use crate::support::{Result, Stop, locked, threads};
use size::SampledTables;

/// No block is started after the first of these, and those still going at the second are given up.
const TRIAL_TIME: Duration = Duration::from_secs(2);
const MAX_TRIAL_TIME: Duration = Duration::from_secs(10);
/// On boards of more tiles than this, a block that fills the lanes gets more time in proportion.
const USUAL_LANE_TILES: u64 = 2_500;
/// The first blocks have this share of a whole block's work. They grow while they take less than [`SHORT_BLOCK`].
const FIRST_SIZE: f64 = 0.125;
const SHORT_BLOCK: Duration = Duration::from_millis(40);
/// Steps of this share of the work, going round, keep landing in the largest gap that the earlier ones have left.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

/// What it takes to make some runs.
#[derive(Default)]
pub(crate) struct Cost {
    pub seconds: f64,
    pub bytes: f64,
    /// The runs that the trial has made.
    pub tried_runs: u64,
    /// Whether some block outlasted the trial, so that the true time and size are larger.
    pub is_incomplete: bool,
}

/// Tries some of the runs of each task. `folder` need not exist; `parts` are those that it has.
pub(crate) fn estimate(
    numbering: &Numbering,
    folder: &Folder,
    parts: &[Part],
    tasks: Vec<(BlockTask, Vec<Runs>)>,
) -> Result<Cost> {
    let options = &folder.options;
    let cores = threads::all_cores();
    let workers = options.thread_count().min(cores);
    let pool = options.clone().threads(workers).pool()?;
    let mut cost = Cost::default();
    for (task, gaps) in tasks.into_iter().filter(|(_, gaps)| !gaps.is_empty()) {
        let splitter = BlockSplitter::for_folder(numbering, folder, parts, task, gaps.clone())?;
        let trial = Mutex::new(SweepTrial::new(numbering, splitter, &gaps));
        let work = |stop: &Stop| {
            let mut runner = Runner::new(options.engine_choice(), stop.clone());
            let mut worker = BlockWorker::new(numbering, stop.clone());
            let next_block = || if stop.is_requested() { Ok(None) } else { locked(&trial).next_block() };
            while let Some(block) = next_block()? {
                let ranges = block.ranges.clone();
                let started = Instant::now();
                let rows = worker.evaluate(&mut runner, block);
                let elapsed = started.elapsed();
                locked(&trial).record(&ranges, elapsed, rows);
            }
            Ok(())
        };
        let stop = options.stop.within(Some(locked(&trial).max_time()));
        let ended = pool.broadcast(|_| work(&stop));
        ended.into_iter().collect::<Result<()>>()?;
        options.stop.check()?;

        let trial = trial.into_inner().unwrap_or_else(PoisonError::into_inner);
        let running = trial.running_seconds();
        let encoders = encoder_count(workers);
        let (bytes, encoding) = match task {
            BlockTask::Fill(set) => {
                options.clone().threads(encoders).pool()?.install(|| trial.tables.scaled_to(numbering, set, &gaps))?
            }
            // The new rows take the place of as many old ones.
            BlockTask::Remeasure => (0.0, 0.0),
        };
        // Rows are encoded on threads of their own, while later runs are made.
        let bottlenecks = [running / workers as f64, encoding, (running + encoding * encoders as f64) / cores as f64];
        cost.seconds += bottlenecks.into_iter().fold(trial.longest_block.as_secs_f64(), f64::max);
        cost.bytes += bytes;
        cost.tried_runs += trial.tried_runs;
        cost.is_incomplete |= trial.is_incomplete;
    }
    Ok(cost)
}

/// The trial of one task. Work is as [modelled](BlockSplitter::work_of), and times are of one thread.
struct SweepTrial<'a> {
    numbering: &'a Numbering,
    splitter: BlockSplitter<'a>,
    /// Each stretch of the runs to make, with the work up to its end.
    stretches: Vec<(Runs, f64)>,
    started: Instant,
    blocks_started: u32,
    block_size: f64,
    /// Of the blocks that have ended.
    tried_runs: u64,
    tried_work: f64,
    tried_seconds: f64,
    longest_block: Duration,
    /// The sum of each block's seconds for a unit of work, times its weight; and the sum of the weights.
    weighted_paces: f64,
    weights: f64,
    is_incomplete: bool,
    tables: SampledTables,
}

impl<'a> SweepTrial<'a> {
    fn new(numbering: &'a Numbering, splitter: BlockSplitter<'a>, gaps: &[Runs]) -> Self {
        let mut work = 0.0;
        let stretches = gaps.iter().flat_map(|gap| numbering.stretches(gap.clone())).map(|stretch| {
            work += splitter.work_of(&stretch);
            (stretch.runs, work)
        });
        Self {
            numbering,
            stretches: stretches.collect(),
            splitter,
            started: Instant::now(),
            blocks_started: 0,
            block_size: FIRST_SIZE,
            tried_runs: 0,
            tried_work: 0.0,
            tried_seconds: 0.0,
            longest_block: Duration::ZERO,
            weighted_paces: 0.0,
            weights: 0.0,
            is_incomplete: false,
            tables: SampledTables::default(),
        }
    }

    fn max_time(&self) -> Duration {
        let tiles = self.stretches.iter().map(|(runs, _)| self.splitter.lane_tiles(runs.start));
        MAX_TRIAL_TIME.mul_f64(tiles.fold(USUAL_LANE_TILES, u64::max) as f64 / USUAL_LANE_TILES as f64)
    }

    fn all_work(&self) -> f64 {
        self.stretches.last().map_or(0.0, |&(_, work)| work)
    }

    fn next_block(&mut self) -> Result<Option<Block>> {
        if self.blocks_started > 0 && self.started.elapsed() > TRIAL_TIME {
            return Ok(None);
        }
        self.blocks_started += 1;
        let run_id = self.run_after((GOLDEN_STEP * f64::from(self.blocks_started)).fract() * self.all_work());
        // A block shares runs only with later combinations, so it has to start with the first of a family.
        let stretch = self.numbering.stretch_from(run_id);
        let first = self.numbering.family(&stretch.combination)[0];
        let shared = self.numbering.runs_with_seeds_of(&stretch, first).find(|runs| !runs.is_empty());
        let start = shared.map(|runs| runs.start).filter(|&start| self.has_run(start)).unwrap_or(run_id);
        self.splitter.next_from(start, self.block_size)
    }

    /// The run that comes after so much work.
    fn run_after(&self, work: f64) -> u64 {
        let at = self.stretches.partition_point(|&(_, until)| until <= work).min(self.stretches.len() - 1);
        let before = at.checked_sub(1).map_or(0.0, |previous| self.stretches[previous].1);
        let (runs, until) = &self.stretches[at];
        let passed = (work - before) / (until - before) * (runs.end - runs.start) as f64;
        (runs.start + passed as u64).min(runs.end - 1)
    }

    fn has_run(&self, run_id: u64) -> bool {
        let at = self.stretches.partition_point(|(runs, _)| runs.end <= run_id);
        self.stretches.get(at).is_some_and(|(runs, _)| runs.contains(&run_id))
    }

    /// A block has no rows if it was given up.
    fn record(&mut self, ranges: &[Runs], elapsed: Duration, rows: Option<BlockRows>) {
        let stretches = ranges.iter().flat_map(|runs| self.numbering.stretches(runs.clone()));
        let work: f64 = stretches.map(|stretch| self.splitter.work_of(&stretch)).sum();
        self.tried_work += work;
        self.tried_seconds += elapsed.as_secs_f64();
        self.longest_block = self.longest_block.max(elapsed);
        // Each start stands for as much of the work, so a block that had to be larger counts no more than another.
        let weight = work.min(self.block_size);
        self.weighted_paces += weight * elapsed.as_secs_f64() / work;
        self.weights += weight;
        if elapsed < SHORT_BLOCK {
            self.block_size = (2.0 * self.block_size).min(1.0);
        }
        match rows {
            Some(block) => {
                self.tried_runs += run_count(ranges);
                for rows in block.rows {
                    self.tables.add(self.numbering, rows);
                }
            }
            None => self.is_incomplete = true,
        }
    }

    /// The time that all runs would take on one thread.
    fn running_seconds(&self) -> f64 {
        self.tried_seconds + (self.all_work() - self.tried_work).max(0.0) * self.weighted_paces / self.weights
    }
}
