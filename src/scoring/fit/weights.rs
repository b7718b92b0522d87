//! Weights, none negative, under which a sum of terms orders pairs of boards as some rankings do.
//!
//! The chance that a board is ranked above another is taken to be the logistic function of its lead, but for a small share of
//! slips, so that a misplaced board cannot drag the weights after it. Newton's method finds the likeliest weights.

use crate::sim::sources::{Draw, Xoshiro};

/// The share of pairs that are taken to be the wrong way round, however large the lead.
const SLIPS: f64 = 0.03;
/// Draws the weights towards 0, so that a ranking that can be matched perfectly does not drive them to infinity.
const RIDGE: f64 = 1e-4;
/// Beyond so many pairs, a random sample stands for them.
const MAX_PAIRS: usize = 20_000;
const MAX_STEPS: usize = 100;
const SWEEPS: usize = 200;

/// Each ranking has the numbers of its boards, best first. `values` has each board's terms, which must spread alike.
pub(super) fn fit_weights(values: &[Vec<f64>], rankings: &[Vec<usize>]) -> Vec<f64> {
    let lead = |[better, worse]: [usize; 2]| values[better].iter().zip(&values[worse]).map(|(a, b)| a - b).collect();
    let leads: Vec<Vec<f64>> = some_pairs(rankings).into_iter().map(lead).collect();
    let mut weights = vec![0.0; values[0].len()];
    let mut cost = cost_of(&weights, &leads);
    for _ in 0..MAX_STEPS {
        let target = newton_step(&weights, &leads);
        let part_way = |halvings: i32| {
            let moved: Vec<_> =
                weights.iter().zip(&target).map(|(from, to)| from + (to - from) * 0.5f64.powi(halvings)).collect();
            (cost_of(&moved, &leads), moved)
        };
        let Some(better) = (0..10).map(part_way).find(|(lower, _)| *lower < cost - 1e-9) else { break };
        (cost, weights) = better;
    }
    weights
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Each board with each that is ranked below it.
pub(super) fn pairs_of(rankings: &[Vec<usize>]) -> impl Iterator<Item = [usize; 2]> {
    let places = rankings.iter().flat_map(|ranking| (0..ranking.len()).map(move |place| &ranking[place..]));
    places.flat_map(|from_there| from_there[1..].iter().map(|&worse| [from_there[0], worse]))
}

fn some_pairs(rankings: &[Vec<usize>]) -> Vec<[usize; 2]> {
    let pairs: Vec<_> = pairs_of(rankings).take(MAX_PAIRS + 1).collect();
    if pairs.len() <= MAX_PAIRS {
        return pairs;
    }
    let places: Vec<_> =
        rankings.iter().flat_map(|ranking| (0..ranking.len()).map(move |place| (ranking, place))).collect();
    let mut random = Xoshiro::new(1);
    let draw = || {
        let (ranking, place) = places[random.below(places.len())];
        let other = random.below(ranking.len());
        (other != place).then(|| [ranking[place.min(other)], ranking[place.max(other)]])
    };
    std::iter::repeat_with(draw).flatten().take(MAX_PAIRS).collect()
}

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

fn with_slips(chance: f64) -> f64 {
    SLIPS + (1.0 - 2.0 * SLIPS) * chance
}

/// The mean of each pair's negative log-likelihood, with the ridge.
fn cost_of(weights: &[f64], leads: &[Vec<f64>]) -> f64 {
    let surprise: f64 = leads.iter().map(|lead| -with_slips(logistic(dot(weights, lead))).ln()).sum();
    surprise / leads.len().max(1) as f64 + RIDGE * dot(weights, weights) / 2.0
}

/// The weights, none negative, at which a quadratic model of the cost is lowest. Coordinate descent finds those.
fn newton_step(weights: &[f64], leads: &[Vec<f64>]) -> Vec<f64> {
    let terms = weights.len();
    let mut slopes: Vec<_> = weights.iter().map(|weight| RIDGE * weight).collect();
    let mut curvature = vec![vec![0.0; terms]; terms];
    for lead in leads {
        let chance = logistic(dot(weights, lead));
        // A pair counts as far as it is no slip.
        let share = (1.0 - SLIPS / with_slips(chance)) / leads.len() as f64;
        for term in 0..terms {
            slopes[term] -= share * (1.0 - chance) * lead[term];
            for other in 0..terms {
                curvature[term][other] += share * chance * (1.0 - chance) * lead[term] * lead[other];
            }
        }
    }
    for (term, row) in curvature.iter_mut().enumerate() {
        row[term] += RIDGE;
    }
    let mut changes = vec![0.0; terms];
    for term in (0..terms).cycle().take(SWEEPS * terms) {
        let slope = slopes[term] + dot(&curvature[term], &changes);
        changes[term] = (changes[term] - slope / curvature[term][term]).max(-weights[term]);
    }
    weights.iter().zip(changes).map(|(weight, change)| weight + change).collect()
}
