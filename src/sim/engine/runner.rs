//! Sends each job to an engine. A thread keeps one runner, with all the memory that the engines reuse.

use std::ops::Range;

use super::batch::{Outcome, Rerun};
use super::bytes::ByteRules;
use super::cost::CostSample;
use super::lanes::{GridShape, Lanes, byte_rules};
use super::observer::StrainLimit;
use super::scalar::{CompactEngine, GeneralEngine};
use super::scenarios::CompactScenarios;
use super::{
    Batch, CellEnd, CellState, Job, MeasureWatcher, Observer, Run, RunOutputs, ScoringPoint, lanes, reference,
};
use crate::sim::model::{CompactBoard, Rules, Scenario};
use crate::support::{Engine, EngineChoice, RunOptions, Stop};

/// `auto` looks at one board in this many, but at no more than so many, and stops once the choice is this clear.
const JOBS_PER_SAMPLE: usize = 16;
const MAX_SAMPLES: usize = 24;
const CLEAR_RATIO: f64 = 4.0;

pub(crate) struct Runner {
    method: EngineChoice,
    stop: Stop,
    general: GeneralEngine,
    compact: CompactEngine,
    lanes: Option<Box<dyn Lanes>>,
    board: CompactBoard,
    /// What `reference` left.
    cells: Vec<CellState>,
    stretches: Vec<JobGroup>,
    jobs: Vec<usize>,
    replays: Vec<Rerun>,
}

/// Consecutive jobs with the same parameters, which the lanes can hold.
struct JobGroup {
    shape: GridShape,
    jobs: Range<usize>,
    /// Estimates: for all the jobs on `scalar`, and for each tile of one batch of lanes.
    on_scalar: f64,
    on_lanes: f64,
}

impl Runner {
    /// Once `stop` is requested, runs are abandoned.
    pub(crate) fn new(method: EngineChoice, stop: Stop) -> Self {
        Self {
            method,
            stop,
            general: GeneralEngine::new(method.backend),
            compact: CompactEngine::new(method.backend),
            lanes: None,
            board: CompactBoard::default(),
            cells: Vec::new(),
            stretches: Vec::new(),
            jobs: Vec::new(),
            replays: Vec::new(),
        }
    }

    /// On the engine of the options, and until their stop.
    pub(crate) fn of(options: &RunOptions) -> Self {
        Self::new(options.engine_choice(), options.stop.clone())
    }

    pub(crate) fn stop(&self) -> &Stop {
        &self.stop
    }

    /// Runs any scenario, and tells the observer what happens. Returns `None` if the run is abandoned.
    ///
    /// The general engine is compiled once for each type of observer, which slows the build. So this is for observers
    /// in a hot loop. Others come as a `&mut dyn Observer`.
    pub(crate) fn observe(
        &mut self,
        scenario: &Scenario,
        ticks: u32,
        observer: impl Observer,
    ) -> Option<Run<&[CellState]>> {
        self.stop.check().ok()?;
        let mut observer = (observer, self.stop.clone());
        if self.method.engine != Engine::Reference {
            return self.general.run(scenario, ticks, &mut observer);
        }
        let Run { tally, cells, measures } = reference::run(scenario, ticks, &mut observer)?;
        self.cells = cells;
        Some(Run { tally, cells: &self.cells, measures })
    }

    /// Runs one scenario.
    pub(crate) fn run(&mut self, scenario: &Scenario, ticks: u32, outputs: RunOutputs) -> Outcome {
        self.run_all(&[(scenario, ticks)], outputs).pop().flatten()
    }

    /// Runs each scenario for its ticks, and returns the outcomes in the same order. Those that have the compact form run
    /// as one batch, so they can share the lanes.
    pub(crate) fn run_all(&mut self, scenarios: &[(&Scenario, u32)], outputs: RunOutputs) -> Vec<Outcome> {
        let mut outcomes: Vec<Outcome> = scenarios.iter().map(|_| None).collect();
        let mut boards = Vec::new();
        for (at, &(scenario, ticks)) in scenarios.iter().enumerate() {
            // The oracle gets the scenario as it is, so that it checks the conversion too.
            if self.method.engine != Engine::Reference
                && let Some((form, board)) = scenario.to_compact()
            {
                boards.push((Job::new(form, scenario.rules, ticks, outputs), board, at));
            } else {
                outcomes[at] = self.run_in_full(scenario, ticks, outputs);
            }
        }
        boards.sort_by(|a, b| a.0.cmp(&b.0));
        self.run_batch(&mut CompactScenarios { boards, outcomes: &mut outcomes });
        outcomes
    }

    /// Runs any scenario cell by cell, without its compact form.
    fn run_in_full(&mut self, scenario: &Scenario, ticks: u32, outputs: RunOutputs) -> Outcome {
        let limit = StrainLimit(outputs.max_strained);
        let run = if outputs.measures {
            let mut watcher = MeasureWatcher::new(scenario, ticks);
            let run = self.observe(scenario, ticks, (&mut watcher, limit))?;
            Run { measures: Some(watcher.finish()), ..run }
        } else {
            self.observe(scenario, ticks, limit)?
        };
        let ends = if outputs.cell_ends { run.cells.iter().map(CellEnd::from).collect() } else { Vec::new() };
        Some(run.with_cells(ends))
    }

    /// Runs a batch of compact boards, each on the engine that suits it.
    pub(crate) fn run_batch(&mut self, batch: &mut dyn Batch) {
        let mut stretches = std::mem::take(&mut self.stretches);
        let mut start = 0;
        while start < batch.len() {
            let job = batch.job(start).clone();
            let end = (start..batch.len()).find(|&number| *batch.job(number) != job).unwrap_or(batch.len());
            match self.consider_lanes(batch, start..end, &job) {
                Some(stretch) => stretches.push(stretch),
                None => {
                    for job in start..end {
                        self.run_alone(batch, job);
                    }
                }
            }
            start = end;
        }

        stretches.sort_by_key(|stretch| stretch.shape);
        let mut rest = stretches.as_slice();
        while let Some((shape, group)) = self.next_group(rest) {
            self.run_group(batch, shape, &rest[..group]);
            rest = &rest[group..];
        }
        stretches.clear();
        self.stretches = stretches;
    }

    fn consider_lanes(&mut self, batch: &mut dyn Batch, jobs: Range<usize>, job: &Job) -> Option<JobGroup> {
        let shape = GridShape::of(job);
        let byte_rules = byte_rules(job)?;
        match self.method.engine {
            Engine::Reference | Engine::Scalar => return None,
            Engine::Lanes => return Some(JobGroup { shape, jobs, on_scalar: f64::INFINITY, on_lanes: 0.0 }),
            Engine::Auto => {}
        }
        let mut sample = CostSample::default();
        let mut on_scalar = 0.0;
        let mut on_lanes = 0.0;
        for (looked_at, number) in jobs.clone().take((jobs.len() / JOBS_PER_SAMPLE).clamp(1, MAX_SAMPLES)).enumerate() {
            batch.fill(number, &mut self.board).continue_value()?;
            sample.add(&mut self.compact, job, &byte_rules, &self.board);
            on_scalar = sample.on_scalar(job, self.method.backend);
            on_lanes = sample.on_lanes(job, self.method.backend);
            if looked_at >= 3 && (on_scalar * self.method.lanes() as f64 / on_lanes).ln().abs() > CLEAR_RATIO.ln() {
                break;
            }
        }
        let stretch = JobGroup {
            shape,
            on_scalar: on_scalar * jobs.len() as f64,
            on_lanes: on_lanes / shape.tiles() as f64,
            jobs,
        };
        (on_lanes / (self.method.lanes() as f64) < on_scalar).then_some(stretch)
    }

    /// How many of the stretches share a grid: those of one frame, and further ones while lanes would stay empty.
    fn next_group(&self, stretches: &[JobGroup]) -> Option<(GridShape, usize)> {
        let mut shape = stretches.first()?.shape;
        let mut jobs = 0;
        for (count, stretch) in stretches.iter().enumerate() {
            let has_room = stretch.shape == shape || jobs + stretch.jobs.len() <= self.method.lanes();
            match shape.around(stretch.shape) {
                Some(wider) if has_room => shape = wider,
                _ => return Some((shape, count)),
            }
            jobs += stretch.jobs.len();
        }
        Some((shape, stretches.len()))
    }

    fn run_group(&mut self, batch: &mut dyn Batch, shape: GridShape, group: &[JobGroup]) {
        let jobs = group.iter().flat_map(|stretch| stretch.jobs.clone());
        // Too few jobs are not worth even one batch.
        let one_batch = group.iter().map(|stretch| stretch.on_lanes).fold(0.0, f64::max) * shape.tiles() as f64;
        if one_batch < group.iter().map(|stretch| stretch.on_scalar).sum() {
            self.lanes = self.lanes.take().or_else(|| lanes::new(self.method.backend));
            if let Some(lanes) = &mut self.lanes {
                self.jobs.clear();
                self.jobs.extend(jobs);
                lanes.run(batch, &self.jobs, shape, &mut self.replays, &self.stop);
                return self.replay(batch);
            }
        }
        for job in jobs {
            self.run_alone(batch, job);
        }
    }

    fn run_alone(&mut self, batch: &mut dyn Batch, number: usize) {
        if self.stop.is_requested() || batch.fill(number, &mut self.board).is_break() {
            return;
        }
        let job = batch.job(number);
        let byte_rules = if self.method.engine == Engine::Reference { None } else { ByteRules::of(job) };
        let Some(byte_rules) = byte_rules else {
            // Strain only grows, so once a run is abandoned, a longer one would be too.
            for point in 0..job.points.len() {
                if self.run_as_scenario(batch, number, point).is_none() {
                    break;
                }
            }
            return;
        };
        for point in 0..self.compact.run(job, &byte_rules, &self.board, &self.stop) {
            match self.compact.result(point) {
                Some(run) => batch.finish(number, point, run),
                None => self.replays.push(Rerun { number, point }),
            }
        }
        self.replay(batch);
    }

    fn replay(&mut self, batch: &mut dyn Batch) {
        while let Some(Rerun { number, point }) = self.replays.pop() {
            if batch.fill(number, &mut self.board).is_continue() {
                self.run_as_scenario(batch, number, point);
            }
        }
    }

    /// Runs the board in hand up to one scoring point. Returns `None` if the run is abandoned.
    fn run_as_scenario(&mut self, batch: &mut dyn Batch, number: usize, point: usize) -> Option<()> {
        let job = batch.job(number);
        let ScoringPoint { ticks, glow_ttl, event_capacity } = job.points[point];
        let scenario = self.board.to_scenario(&job.form, Rules { glow_ttl, event_capacity, ..job.rules });
        let run = self.run_in_full(&scenario, ticks, job.outputs)?;
        batch.finish(number, point, run.with_cells(&run.cells));
        Some(())
    }
}
