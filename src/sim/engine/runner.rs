//! Sends each job to an engine. A thread keeps one runner, with all the memory that the engines reuse.

use std::ops::Range;

use super::batch::{Outcome, Rerun};
use super::bytes::ByteRules;
use super::cost::CostSample;
use super::lanes::{GridShape, Lanes, byte_rules};
use super::observer::StrainLimit;
use super::scalar::{CompactEngine, GeneralEngine};
use super::scenarios::{CompactScenario, CompactScenarios};
use super::watchers::Watchers;
use super::{Batch, CellEnd, CellState, Job, Observer, Run, RunOutputs, ScoringPoint, lanes, reference};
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
        self.load(scenario, &[ticks])?;
        self.run_to(scenario, ticks, observer)
    }

    /// Gets ready for a run that is read after each of `lengths`. `None` after a stop.
    fn load(&mut self, scenario: &Scenario, lengths: &[u32]) -> Option<()> {
        self.stop.check().ok()?;
        if self.method.engine != Engine::Reference {
            self.general.load(scenario, lengths);
        }
        Some(())
    }

    /// Runs on to the next of those lengths. `reference` takes only one.
    fn run_to(&mut self, scenario: &Scenario, ticks: u32, observer: impl Observer) -> Option<Run<&[CellState]>> {
        let mut observer = (observer, self.stop.clone());
        if self.method.engine != Engine::Reference {
            return self.general.run_to(scenario, ticks, &mut observer);
        }
        Some(reference::run(scenario, ticks, &mut observer)?.map_cells(|cells| {
            self.cells = cells;
            self.cells.as_slice()
        }))
    }

    /// Runs one scenario cell by cell, and tells the observer what happens.
    pub(crate) fn run_observed(
        &mut self,
        scenario: &Scenario,
        ticks: u32,
        outputs: RunOutputs,
        observer: &mut dyn Observer,
    ) -> Outcome {
        self.run_in_full(scenario, &[ticks], outputs, Some(observer)).pop()
    }

    /// Runs one scenario.
    pub(crate) fn run(&mut self, scenario: &Scenario, ticks: u32, outputs: RunOutputs) -> Outcome {
        self.run_all(&[(scenario, ticks)], outputs).pop().flatten()
    }

    /// Runs each scenario for its ticks, and returns the outcomes in the same order.
    ///
    /// Those that have the compact form run as one batch, so they can share the lanes. Entries in a row that refer to the very same
    /// scenario share one run, as long as their ticks rise.
    pub(crate) fn run_all(&mut self, scenarios: &[(&Scenario, u32)], outputs: RunOutputs) -> Vec<Outcome> {
        // The oracle gets each scenario as it is, and by itself, so that it checks the conversion and the sharing too.
        let takes_short_cuts = self.method.engine != Engine::Reference;
        let mut outcomes: Vec<Outcome> = Vec::with_capacity(scenarios.len());
        let mut boards = Vec::new();
        for sharing in scenarios.chunk_by(|a, b| takes_short_cuts && std::ptr::eq(a.0, b.0) && a.1 < b.1) {
            let (scenario, first) = (sharing[0].0, outcomes.len());
            let lengths = sharing.iter().map(|&(_, ticks)| ticks);
            if takes_short_cuts && let Some((form, board)) = scenario.to_compact() {
                let points = lengths.map(|ticks| ScoringPoint::new(ticks, &scenario.rules)).collect();
                boards.push(CompactScenario {
                    job: Job { form, rules: scenario.rules, points, outputs },
                    most_needs: board.most_needs(),
                    board,
                    scenario,
                    first,
                });
            } else {
                outcomes
                    .extend(self.run_in_full(scenario, &Vec::from_iter(lengths), outputs, None).into_iter().map(Some));
            }
            outcomes.resize_with(first + sharing.len(), || None);
        }
        boards.sort_by(|a, b| a.likeness().cmp(&b.likeness()));
        self.run_batch(&mut CompactScenarios { boards, outcomes: &mut outcomes });
        outcomes
    }

    /// Runs any scenario cell by cell, without its compact form. Returns the run after each of `lengths` that it reaches.
    fn run_in_full(
        &mut self,
        scenario: &Scenario,
        lengths: &[u32],
        outputs: RunOutputs,
        mut extra: Option<&mut dyn Observer>,
    ) -> Vec<Run<Vec<CellEnd>>> {
        let mut runs = Vec::new();
        if self.load(scenario, lengths).is_some() {
            let mut watchers = Watchers::new(scenario, lengths, outputs);
            for &ticks in lengths {
                let limit = StrainLimit(outputs.max_strained);
                let run = if watchers.are_needed() || extra.is_some() {
                    self.run_to(scenario, ticks, (watchers.observer(), (extra.as_deref_mut(), limit)))
                } else {
                    self.run_to(scenario, ticks, limit)
                };
                let Some(run) = run else { break };
                runs.push(watchers.read(run, runs.len() + 1 < lengths.len()));
            }
        }
        runs
    }

    /// Runs a batch of compact boards, each on the engine that suits it.
    pub(crate) fn run_batch(&mut self, batch: &mut dyn Batch) {
        let mut stretches = std::mem::take(&mut self.stretches);
        let mut start = 0;
        while start < batch.len() {
            let job = batch.job(start).clone();
            let end = (start..batch.len()).find(|&number| !batch.are_alike(start, number)).unwrap_or(batch.len());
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
        let Some(byte_rules) = byte_rules else { return self.run_points_as_scenario(batch, number) };
        for point in 0..self.compact.run(job, &byte_rules, &self.board, &self.stop) {
            match self.compact.result(point, batch.job(number), &byte_rules, &self.board) {
                Some(run) => batch.finish(number, point, run),
                None => self.replays.push(Rerun { number, point }),
            }
        }
        self.replay(batch);
    }

    fn replay(&mut self, batch: &mut dyn Batch) {
        while let Some(Rerun { number, point }) = self.replays.pop() {
            if batch.fill(number, &mut self.board).is_continue() {
                self.run_as_scenario(batch, number, &[point]);
            }
        }
    }

    /// Runs the board in hand as few times as its scoring points allow.
    fn run_points_as_scenario(&mut self, batch: &mut dyn Batch, number: usize) {
        let points = batch.job(number).points.clone();
        let scoring = |&point: &usize| (points[point].glow_ttl, points[point].event_capacity);
        let takes_short_cuts = self.method.engine != Engine::Reference;
        let mut order = Vec::from_iter(0..points.len());
        order.sort_by_key(scoring);
        for sharing in order.chunk_by(|a, b| takes_short_cuts && scoring(a) == scoring(b)) {
            self.run_as_scenario(batch, number, sharing);
        }
    }

    /// Runs the board in hand once, for those of its scoring points. They differ only in their ticks.
    fn run_as_scenario(&mut self, batch: &mut dyn Batch, number: usize, points: &[usize]) {
        let job = batch.job(number);
        let ScoringPoint { glow_ttl, event_capacity, .. } = job.points[points[0]];
        let scenario = self.board.to_scenario(&job.form, Rules { glow_ttl, event_capacity, ..job.rules });
        let lengths: Vec<_> = points.iter().map(|&point| job.points[point].ticks).collect();
        for (&point, run) in points.iter().zip(self.run_in_full(&scenario, &lengths, job.outputs, None)) {
            run.hand_to(batch, number, point);
        }
    }
}
