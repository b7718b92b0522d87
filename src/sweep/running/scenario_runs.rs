//! The runs of a block whose boards are whole scenarios: those of levels, and generated ones with mycos.

use super::planned_run::{Combination, PlannedRun};
use crate::sim::engine::{RunOutputs, Runner};
use crate::sim::measures::{ExtraTables, damage};
use crate::sim::model::Scenario;
use crate::sim::sources::{Generator, LayoutDrawer};

/// Boards that can have the lanes are run together, up to so many cells at a time.
const CELLS_PER_BATCH: usize = 50_000;

/// Takes some runs of one family, each with its board and its ticks. `None` after a stop.
type Visit<'v> = &'v mut dyn FnMut(&Combination<'_>, &[(&Scenario, u32)], &mut [&mut PlannedRun]) -> Option<()>;

/// Those of the `runs` that may be kept.
pub(super) struct ScenarioRuns<'a> {
    pub combinations: &'a [Combination<'a>],
    pub runs: &'a mut [PlannedRun],
    pub generator: &'a mut Generator,
}

impl ScenarioRuns<'_> {
    /// Makes the runs, for these tables. `None` after a stop.
    pub(super) fn make(self, runner: &mut Runner, tables: ExtraTables) -> Option<()> {
        let combinations = self.combinations;
        self.in_batches(&mut |family, scenarios, runs| {
            let mut readings: Vec<_> = scenarios.iter().copied().enumerate().collect();
            for (at, run) in runs.iter().enumerate() {
                if let Some(ticks) = combinations[run.combination].earlier_reading() {
                    readings.push((at, (scenarios[at].0, ticks)));
                }
            }
            readings.sort_by_key(|&(at, (_, ticks))| (runs[at].seed, ticks));
            let (owners, readings): (Vec<_>, Vec<_>) = readings.into_iter().unzip();
            let outputs = tables.added_to(RunOutputs { max_strained: family.max_strained, ..RunOutputs::TALLY });
            for (at, outcome) in owners.into_iter().zip(runner.run_all(&readings, outputs)) {
                let Some(mut reading) = outcome else { continue };
                runs[at].note_strain(&reading);
                if reading.tally.ticks == scenarios[at].1 {
                    let details = std::mem::take(&mut reading.details);
                    runs[at].record(&reading, details);
                }
            }
            runner.stop().check().ok()
        })
    }

    /// Runs the damaged copies of the boards. `None` after a stop.
    pub(super) fn add_resilience(self, runner: &mut Runner) -> Option<()> {
        self.in_batches(&mut |_, scenarios, runs| {
            for (run, resilience) in runs.iter_mut().zip(damage::resilience(runner, scenarios)?) {
                run.set_resilience(resilience);
            }
            Some(())
        })
    }

    /// The members of a family differ only in their ticks. Those with one seed follow each other, shortest first, and have the very
    /// same scenario.
    fn in_batches(self, visit: Visit<'_>) -> Option<()> {
        let Self { combinations, runs, generator } = self;
        let of = |run: &PlannedRun| &combinations[run.combination];
        let mut runs: Vec<_> = runs.iter_mut().filter(|run| run.is_kept && !of(run).parameters.is_compact()).collect();
        runs.sort_by_key(|run| (of(run).family, run.seed, of(run).parameters.ticks));
        for runs in runs.chunk_by_mut(|a, b| of(a).family == of(b).family) {
            let family @ Combination { parameters, level, .. } = of(runs[0]);
            let board = match level {
                Some(level) => {
                    parameters.applied_to(level.scenario.clone()).expect("the plan has checked the overrides")
                }
                None => generator.scenario(parameters, runs[0].seed)?,
            };
            let mut drawer = LayoutDrawer::new(&board, parameters.layout).expect("the plan has checked the layout");
            let together = if board.cell_template().is_some() { CELLS_PER_BATCH / board.cells.len() } else { 1 };
            let mut by_seed: Vec<_> = runs.chunk_by_mut(|a, b| a.seed == b.seed).collect();
            let mut boards: Vec<Scenario> = vec![board; together.clamp(1, by_seed.len())];

            for by_seed in by_seed.chunks_mut(boards.len()) {
                let mut runs = Vec::new();
                let mut scenarios = Vec::new();
                for (sharing, board) in by_seed.iter_mut().zip(&mut boards) {
                    if let Some(drawer) = &mut drawer {
                        drawer.draw(sharing[0].seed, board);
                    } else if level.is_none() {
                        *board = generator.scenario(parameters, sharing[0].seed)?;
                    }
                    for run in sharing.iter_mut() {
                        scenarios.push((&*board, of(run).parameters.ticks));
                        runs.push(&mut **run);
                    }
                }
                visit(family, &scenarios, &mut runs)?;
            }
        }
        Some(())
    }
}
