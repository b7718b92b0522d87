//! The engines against the game's own results, and against each other.

pub(crate) mod cases;
mod conformance;
mod properties;
pub(crate) mod strategies;

use std::ops::ControlFlow;

use super::{Batch, CellEnd, Engine, EngineChoice, Job, Runner, Simd};
use crate::engine::Wanted;
use crate::model::CompactBoard;
use crate::parameters::Parameters;
use crate::score::Tally;
use crate::sources::Generator;
use crate::stop::Stop;

/// `scalar`, `auto`, and `lanes` on every back end that the processor has.
fn fast_methods() -> impl Iterator<Item = EngineChoice> {
    let lanes = Simd::available().map(|backend| EngineChoice { engine: Engine::Lanes, backend });
    [Engine::Scalar.into(), Engine::Auto.into()].into_iter().chain(lanes)
}

pub(crate) fn runner(engine: Engine) -> Runner {
    Runner::new(engine.into(), Stop::default())
}

type Outcome = Option<(Tally, Vec<CellEnd>)>;

/// Runs (parameters, seed) pairs as one batch.
fn run_seeds(method: EngineChoice, seeds: &[(Parameters, i64)], most_strained: u32) -> Vec<Outcome> {
    struct Seeds<'a>(&'a [(Parameters, i64)], Vec<Job>, Vec<Outcome>);
    impl Batch for Seeds<'_> {
        fn len(&self) -> usize {
            self.0.len()
        }

        fn job(&self, number: usize) -> &Job {
            &self.1[number]
        }

        fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()> {
            Generator::new(Stop::default()).fill(board, &self.0[number].0.recipe, self.0[number].1)
        }

        fn finish(&mut self, number: usize, tally: Tally, ends: &[CellEnd]) {
            assert!(self.2[number].replace((tally, ends.to_vec())).is_none(), "job {number} was finished twice");
        }
    }
    let jobs = seeds.iter().map(|(parameters, _)| parameters.job(Wanted { cell_ends: true, most_strained })).collect();
    let mut batch = Seeds(seeds, jobs, vec![None; seeds.len()]);
    Runner::new(method, Stop::default()).run(&mut batch);
    batch.2
}
