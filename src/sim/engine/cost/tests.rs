//! Fits the cost model's weights to this processor. It times both engines on many kinds of board, and prints the
//! weights to put into `mod.rs`, with how well they choose. It takes a few minutes:
//!
//! ```sh
//! cargo test --release --lib fit_the_cost_model -- --ignored --nocapture
//! ```

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{CostSample, Work, weighted_sum, weights};
use crate::sim::engine::bytes::ByteRules;
use crate::sim::engine::scalar::CompactEngine;
use crate::sim::engine::{Batch, CellEnd, Job, Run, RunOutputs, Runner};
use crate::sim::model::CompactBoard;
use crate::sim::parameters::{Recipe, parameters_from_text};
use crate::sim::sources::Generator;
use crate::support::{Engine, EngineChoice, Simd, Stop};

const SHORTEST_TIMING: Duration = Duration::from_millis(40);
const TIMINGS: usize = 3;

/// So many generated boards of one kind, whose results are dropped.
struct Kind {
    job: Job,
    recipe: Recipe,
    boards: usize,
    generator: Generator,
}

impl Batch for Kind {
    fn len(&self) -> usize {
        self.boards
    }

    fn job(&self, _: usize) -> &Job {
        &self.job
    }

    fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()> {
        self.generator.fill(board, &self.recipe, number as i64)
    }

    fn finish(&mut self, _: usize, _: usize, _: Run<&[CellEnd]>) {}
}

/// Boards around the fills at which the choice changes. Size, length and measures take turns.
fn kinds() -> Vec<Kind> {
    let mut kinds = Vec::new();
    for preset in ["dense", "puzzle", "stocked"] {
        for cells in ["25%", "40%", "50%", "60%", "75%", "100%"] {
            for resources in ["4", "6", "12", "26"] {
                let turn = kinds.len();
                let (size, ticks) =
                    [("10", "500"), ("6", "500"), ("10", "100"), ("14", "300"), ("8", "1500")][turn % 5];
                let values = [("size", size), ("cells", cells), ("resources", resources), ("ticks", ticks)];
                let parameters = parameters_from_text(Some(preset), &values).unwrap();
                let job = parameters.job(RunOutputs { measures: turn % 3 == 0, ..RunOutputs::TALLY });
                kinds.push(Kind {
                    job,
                    recipe: parameters.recipe,
                    boards: 0,
                    generator: Generator::new(Stop::default()),
                });
            }
        }
    }
    kinds
}

impl Kind {
    fn work(&mut self) -> Work {
        let mut engine = CompactEngine::new(Simd::Portable);
        let mut sample = CostSample::default();
        let mut board = CompactBoard::default();
        for number in 0..100 {
            assert!(self.fill(number, &mut board).is_continue());
            sample.add(&mut engine, &self.job, &ByteRules::of(&self.job).unwrap(), &board);
        }
        sample.work(&self.job)
    }

    /// The nanoseconds that a board takes, in a batch of at least `fewest`.
    fn time(&mut self, choice: EngineChoice, fewest: usize) -> f64 {
        let mut time = |boards| {
            self.boards = boards;
            let started = Instant::now();
            Runner::new(choice, Stop::default()).run_batch(self);
            started.elapsed()
        };
        let boards =
            (0..).map(|doublings| fewest << doublings).find(|&boards| time(boards) >= SHORTEST_TIMING).unwrap();
        (0..TIMINGS).map(|_| time(boards)).min().unwrap().as_nanos() as f64 / boards as f64
    }
}

/// Returns positive weights whose sums miss the times by the smallest factors: least squares of the logarithms.
fn fitted<const N: usize>(timed: &[([f64; N], f64)]) -> [f64; N] {
    let mut weights = [1.0; N];
    for _ in 0..5_000 {
        // Each weight is scaled by the mean error of the timings, each counting by that weight's share in it.
        weights = std::array::from_fn(|kind| {
            let [mut errors, mut shares] = [0.0; 2];
            for (work, time) in timed {
                let estimate = weighted_sum(work, &weights);
                let share = work[kind] * weights[kind] / estimate;
                errors += share * (time / estimate).ln();
                shares += share;
            }
            weights[kind] * (errors / shares).exp()
        });
    }
    weights
}

#[test]
fn fitting_finds_exact_weights_again() {
    let work = [[1.0, 0.0, 3.0], [2.0, 5.0, 1.0], [0.0, 1.0, 9.0], [4.0, 4.0, 0.0]];
    let found = fitted(&work.map(|work| (work, weighted_sum(&work, &[7.0, 30.0, 0.5]))));
    assert_eq!(format!("{found:.4?}"), "[7.0000, 30.0000, 0.5000]");
}

#[test]
#[ignore = "a tool that times the engines"]
fn fit_the_cost_model() {
    for backend in Simd::available() {
        let [scalar, lanes] = [Engine::Scalar, Engine::Lanes].map(|engine| EngineChoice { engine, backend });
        let width = lanes.lanes() as f64;
        let time = |mut kind: Kind| (kind.work(), kind.time(scalar, 8), width * kind.time(lanes, 2 * lanes.lanes()));
        let timed: Vec<_> = kinds().into_iter().map(time).collect();
        let found = Work {
            scalar: fitted(&timed.iter().map(|&(work, time, _)| (work.scalar, time)).collect::<Vec<_>>()),
            lanes: fitted(&timed.iter().map(|&(work, _, time)| (work.lanes, time)).collect::<Vec<_>>()),
        };
        println!("{}: {found:.2?}", backend.name());
        for (name, weights) in [("these", found), ("the present", weights(backend))] {
            let share_of_best = |&(work, on_scalar, on_lanes): &(Work, f64, f64)| {
                let takes_lanes =
                    weighted_sum(&work.lanes, &weights.lanes) / width < weighted_sum(&work.scalar, &weights.scalar);
                on_scalar.min(on_lanes / width) / if takes_lanes { on_lanes / width } else { on_scalar }
            };
            let mean = timed.iter().map(share_of_best).sum::<f64>() / timed.len() as f64;
            let worst = timed.iter().map(share_of_best).fold(1.0, f64::min);
            println!("  with {name} weights, auto has {mean:.3} of the best speed, and {worst:.2} at worst");
        }
    }
}
