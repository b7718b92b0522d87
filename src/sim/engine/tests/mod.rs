//! The engines against the game's own results, and against each other.

pub(crate) mod cases;
mod conformance;
mod limits;
mod observing;
mod properties;
mod scoring_points;
pub(crate) mod strategies;

use std::ops::ControlFlow;

use super::batch::Outcome;
use super::{Batch, CellEnd, Job, Run, RunOutputs, Runner};
use crate::sim::model::{CompactBoard, Scenario};
use crate::sim::parameters::{Parameters, Recipe};
use crate::sim::sources::Generator;
use crate::support::{Engine, EngineChoice, Simd, Stop};

const ALL_OUTPUTS: RunOutputs =
    RunOutputs { measures: true, cell_records: true, tick_records: true, ..RunOutputs::CELL_ENDS };

/// `auto`, and `scalar` and `lanes` on every back end that the processor has.
fn fast_methods() -> impl Iterator<Item = EngineChoice> {
    let on = |backend| [Engine::Scalar, Engine::Lanes].map(|engine| EngineChoice { engine, backend });
    Simd::available().flat_map(on).chain([Engine::Auto.into()])
}

fn scalar_methods() -> impl Iterator<Item = EngineChoice> {
    fast_methods().filter(|method| method.engine == Engine::Scalar)
}

pub(crate) fn runner(engine: Engine) -> Runner {
    Runner::new(engine.into(), Stop::default())
}

/// Runs (parameters, seed) pairs as one batch.
fn run_seeds(method: EngineChoice, seeds: &[(Parameters, i64)], outputs: RunOutputs) -> Vec<Outcome> {
    let boards: Vec<_> =
        seeds.iter().map(|&(parameters, seed)| (parameters.job(outputs), parameters.recipe, seed)).collect();
    run_jobs(method, &boards).into_iter().flatten().collect()
}

/// Runs generated boards as one batch, and returns the outcome of each at each of its scoring points.
fn run_jobs(method: EngineChoice, boards: &[(Job, Recipe, i64)]) -> Vec<Vec<Outcome>> {
    struct GeneratedBatch<'a>(&'a [(Job, Recipe, i64)], Vec<Vec<Outcome>>);
    impl Batch for GeneratedBatch<'_> {
        fn len(&self) -> usize {
            self.0.len()
        }

        fn job(&self, number: usize) -> &Job {
            &self.0[number].0
        }

        fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()> {
            Generator::new(Stop::default()).fill(board, &self.0[number].1, self.0[number].2)
        }

        fn finish(&mut self, number: usize, point: usize, run: Run<&[CellEnd]>) {
            let earlier = self.1[number][point].replace(run.map_cells(<[_]>::to_vec));
            assert!(earlier.is_none(), "job {number} was finished twice");
        }
    }
    let mut batch =
        GeneratedBatch(boards, boards.iter().map(|(job, ..)| job.points.iter().map(|_| None).collect()).collect());
    Runner::new(method, Stop::default()).run_batch(&mut batch);
    batch.1
}

fn assert_scenarios_agree(scenarios: &[(&Scenario, u32)], outputs: RunOutputs) {
    let expected = runner(Engine::Reference).run_all(scenarios, outputs);
    for method in fast_methods() {
        let found = Runner::new(method, Stop::default()).run_all(scenarios, outputs);
        for (at, (found, expected)) in found.iter().zip(&expected).enumerate() {
            assert_eq!(found, expected, "scenario {at} on {method:?}");
        }
    }
}

/// Holds all fast methods to `reference`: with all outputs, with each of the optional ones alone, and with none. The records of ticks
/// are left out of a job whose scoring points differ in their `glow_ttl`.
fn assert_jobs_agree(mut boards: Vec<(Job, Recipe, i64)>) {
    let ask_for = |boards: &mut [(Job, Recipe, i64)], [measures, cell_records, tick_records]: [bool; 3]| {
        for (job, ..) in boards {
            let tick_records = tick_records && job.points.iter().all(|point| point.glow_ttl == job.points[0].glow_ttl);
            job.outputs = RunOutputs { measures, cell_records, tick_records, ..job.outputs };
        }
    };
    ask_for(&mut boards, [true; 3]);
    let in_full = run_jobs(Engine::Reference.into(), &boards);
    assert!(in_full.iter().flatten().flatten().all(|run| run.measures.is_some() && !run.details.cells.is_empty()));
    for wanted in [[true; 3], [true, false, false], [false, true, false], [false, false, true], [false; 3]] {
        ask_for(&mut boards, wanted);
        let mut expected = in_full.clone();
        for run in expected.iter_mut().flatten().flatten() {
            run.measures.take_if(|_| !wanted[0]);
            run.details.cells.retain(|_| wanted[1]);
            run.details.ticks.retain(|_| wanted[2]);
        }
        for method in fast_methods() {
            for ((found, expected), board) in run_jobs(method, &boards).iter().zip(&expected).zip(&boards) {
                assert_eq!(found, expected, "{board:?} on {method:?}");
            }
        }
    }
}
