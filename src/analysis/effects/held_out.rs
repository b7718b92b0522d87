//! How well all features together tell high runs from low ones, on seeds that the model was not fitted to.
//!
//! The model is Fisher's linear discriminant, of the features in units of their spread within a combination. The seeds are dealt out
//! to some *folds*, and each fold is rated by a model of the others.

use super::board_sample::{BoardRun, BoardSample, FEATURES};
use super::concordance::{Concordance, RatedRun};

const MAX_FOLDS: usize = 5;
/// Keeps features that say nearly the same from getting huge weights of opposite sign.
const RIDGE: f64 = 0.01;

type Features = [f64; FEATURES];

/// The normal equations of a least-squares fit: a row for each feature, whose last entry is the right-hand side.
type Equations = [[f64; FEATURES + 1]; FEATURES];

pub(super) fn rate_held_out(sample: &BoardSample) -> Concordance {
    let folds = (sample.seeds / 2).clamp(2, MAX_FOLDS);
    let mut of_the_others = vec![Equations::default(); folds];
    for runs in sample.combinations() {
        let scales = scales_of(runs);
        for fold in 0..folds {
            let equations = equations_of(&Vec::from_iter(runs.iter().filter(|run| run.seed % folds == fold)), scales);
            for (_, sums) in of_the_others.iter_mut().enumerate().filter(|&(other, _)| other != fold) {
                for (sum, part) in sums.as_flattened_mut().iter_mut().zip(equations.as_flattened()) {
                    *sum += part;
                }
            }
        }
    }
    let models: Vec<_> = of_the_others.into_iter().map(solve).collect();

    let mut concordance = Concordance::new(sample.seeds);
    for runs in sample.combinations() {
        let scales = scales_of(runs);
        // Two models need not rate on one scale, so only the runs of a fold are compared.
        for (fold, weights) in models.iter().enumerate() {
            let rated = |run: &BoardRun| RatedRun {
                seed: run.seed,
                is_high: run.is_high,
                rating: (0..FEATURES).map(|at| weights[at] * scales[at] * run.features[at]).sum(),
            };
            concordance.add(&mut Vec::from_iter(runs.iter().filter(|run| run.seed % folds == fold).map(rated)));
        }
    }
    concordance
}

/// 1 over each feature's standard deviation, or 0 for one that is the same in all runs.
fn scales_of(runs: &[BoardRun]) -> Features {
    std::array::from_fn(|feature| {
        let offsets = || runs.iter().map(|run| run.features[feature] - runs[0].features[feature]);
        let mean = offsets().sum::<f64>() / runs.len() as f64;
        let variance = offsets().map(|offset| (offset - mean).powi(2)).sum::<f64>() / runs.len() as f64;
        if variance > 0.0 { variance.sqrt().recip() } else { 0.0 }
    })
}

/// For runs of one combination, whose means are taken off.
fn equations_of(runs: &[&BoardRun], scales: Features) -> Equations {
    let terms = |run: &BoardRun| -> [f64; FEATURES + 1] {
        std::array::from_fn(|at| if at < FEATURES { scales[at] * run.features[at] } else { run.is_high.into() })
    };
    let means: [f64; FEATURES + 1] =
        std::array::from_fn(|at| runs.iter().map(|run| terms(run)[at]).sum::<f64>() / runs.len() as f64);
    let mut equations = Equations::default();
    for terms in runs.iter().map(|run| terms(run)) {
        for (row, sums) in equations.iter_mut().enumerate() {
            for (column, sum) in sums.iter_mut().enumerate() {
                *sum += (terms[row] - means[row]) * (terms[column] - means[column]);
            }
        }
    }
    equations
}

/// Gauss and Jordan's elimination, which needs no pivoting here. The ridge keeps the diagonal above 0.
fn solve(mut equations: Equations) -> Features {
    for (at, row) in equations.iter_mut().enumerate() {
        row[at] += RIDGE * row[at] + 1.0;
    }
    for at in 0..FEATURES {
        let pivot = equations[at].map(|entry| entry / equations[at][at]);
        for row in &mut equations {
            *row = std::array::from_fn(|column| row[column] - row[at] * pivot[column]);
        }
        equations[at] = pivot;
    }
    equations.map(|row| row[FEATURES])
}
