//! How far some weights agree with the rankings.

use serde::Serialize;

use super::boards::RatedBoards;
use super::weights::{dot, fit_weights, pairs_of};
use crate::sim::sources::{Draw, Xoshiro};
use crate::support::{Result, RunOptions};

const FOLDS: usize = 10;
/// The most pairs that are named.
const MAX_NAMED: usize = 1_000;

/// Two boards that a fitted score does not put in the order of their ranking.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct UnexplainedPair {
    /// The board that is ranked higher.
    pub better: String,
    /// The other.
    pub worse: String,
    /// Their scores, in that order.
    pub scores: [f64; 2],
}

/// Pairs that were compared, and how many of those were in the right order. A tie counts as half, as a guess would.
#[derive(Clone, Copy, Default)]
pub(super) struct Agreement {
    pub pairs: u64,
    right: f64,
}

impl Agreement {
    pub(super) fn of(pairs: impl Iterator<Item = [usize; 2]>, scores: &[f64]) -> Self {
        let mut agreement = Self::default();
        for [better, worse] in pairs {
            agreement.pairs += 1;
            agreement.right +=
                if scores[better] == scores[worse] { 0.5 } else { f64::from(scores[better] > scores[worse]) };
        }
        agreement
    }

    /// Leaves out a tenth of the boards in turn, fits weights to the others, and tries those on the pairs that have such a board.
    pub(super) fn held_out(values: &[Vec<f64>], rankings: &[Vec<usize>], options: &RunOptions) -> Result<Self> {
        let mut folds: Vec<_> = (0..values.len()).map(|board| board % FOLDS).collect();
        Xoshiro::new(1).shuffle(&mut folds);
        let try_fold = |(): &mut (), fold: usize| -> Result<Self> {
            options.stop.check()?;
            let others = |ranking: &Vec<usize>| ranking.iter().copied().filter(|&board| folds[board] != fold).collect();
            let weights = fit_weights(values, &rankings.iter().map(others).collect::<Vec<_>>());
            let scores: Vec<_> = values.iter().map(|values| dot(values, &weights)).collect();
            Ok(Self::of(pairs_of(rankings).filter(|pair| pair.iter().any(|&board| folds[board] == fold)), &scores))
        };
        let mut total = Self::default();
        for fold in options.map_in_parallel((0..FOLDS).collect(), || (), try_fold)? {
            let Self { pairs, right } = fold?;
            total = Self { pairs: total.pairs + pairs, right: total.right + right };
        }
        Ok(total)
    }

    pub(super) fn share(self) -> f64 {
        self.right / self.pairs as f64
    }
}

/// The pairs that `scores` leaves unexplained.
pub(super) struct Unexplained {
    pub count: u64,
    /// Those that it gets most wrong, first.
    pub pairs: Vec<UnexplainedPair>,
    /// By board, how many it is in.
    pub by_board: Vec<u64>,
}

impl Unexplained {
    pub(super) fn find(boards: &RatedBoards, scores: &[f64]) -> Self {
        let lead = |&[better, worse]: &[usize; 2]| scores[better] - scores[worse];
        let keep_the_worst = |pairs: &mut Vec<[usize; 2]>| {
            pairs.sort_by(|a, b| lead(a).total_cmp(&lead(b)));
            pairs.truncate(MAX_NAMED);
        };
        let mut by_board = vec![0; scores.len()];
        let mut worst = Vec::new();
        let mut bar = f64::INFINITY;
        for pair in pairs_of(&boards.rankings).filter(|pair| lead(pair) <= 0.0) {
            for board in pair {
                by_board[board] += 1;
            }
            worst.extend(Some(pair).filter(|pair| lead(pair) < bar));
            if worst.len() == 2 * MAX_NAMED {
                keep_the_worst(&mut worst);
                bar = lead(&worst[MAX_NAMED - 1]);
            }
        }
        keep_the_worst(&mut worst);
        let named = |[better, worse]: [usize; 2]| UnexplainedPair {
            better: boards.names[better].clone(),
            worse: boards.names[worse].clone(),
            scores: [scores[better], scores[worse]],
        };
        Self { count: by_board.iter().sum::<u64>() / 2, pairs: worst.into_iter().map(named).collect(), by_board }
    }
}
