//! How well a number tells the high runs of a combination from its low ones: the AUC, with the seed as the unit.

use statrs::distribution::{ContinuousCDF, Normal};

use super::Estimate;
use super::interval::{CHANCE, Variance};

/// A run, as far as it is compared with others.
#[derive(Clone, Copy)]
pub(super) struct RatedRun {
    /// It counts from the plan's first.
    pub seed: usize,
    pub is_high: bool,
    pub rating: f64,
}

/// What the runs of one seed add.
#[derive(Clone, Copy, Default)]
struct SeedPairs {
    /// The pairs of a high and a low run that they are in, and those of them in which the high one is rated higher. A tie counts half.
    pairs: f64,
    in_order: f64,
    /// How many more pairs are in order if its ratings go from the lowest to the highest.
    leverage: f64,
}

pub(super) struct Concordance {
    by_seed: Vec<SeedPairs>,
    /// Whether any two runs that were compared have different ratings.
    pub varies: bool,
}

impl Concordance {
    pub(super) fn new(seeds: usize) -> Self {
        Self { by_seed: vec![SeedPairs::default(); seeds], varies: false }
    }

    /// Compares each high one of these runs with each low one.
    pub(super) fn add(&mut self, runs: &mut [RatedRun]) {
        let count =
            |runs: &[RatedRun]| [false, true].map(|kind| runs.iter().filter(|run| run.is_high == kind).count() as f64);
        let [low, high] = count(runs);
        if low == 0.0 || high == 0.0 {
            return;
        }
        runs.sort_unstable_by(|a, b| a.rating.total_cmp(&b.rating));
        self.varies |= runs[0].rating < runs[runs.len() - 1].rating;
        // Among few runs, ranks are spread a little more widely than they would be between two ends.
        let spread = (1.0 + 1.0 / (low + high)).sqrt();
        let [mut low_below, mut high_below] = [0.0; 2];
        for tied in runs.chunk_by(|a, b| a.rating == b.rating) {
            let [low_tied, high_tied] = count(tied);
            for run in tied {
                let seed = &mut self.by_seed[run.seed];
                seed.pairs += if run.is_high { low } else { high };
                seed.in_order +=
                    if run.is_high { low_below + low_tied / 2.0 } else { high - high_below - high_tied / 2.0 };
                seed.leverage += spread * if run.is_high { low } else { -high };
            }
            low_below += low_tied;
            high_below += high_tied;
        }
    }

    /// Each pair is counted at both its runs.
    fn pairs(&self) -> f64 {
        self.by_seed.iter().map(|seed| seed.pairs).sum::<f64>() / 2.0
    }

    /// The share of the pairs that are in order, with DeLong's interval by seed. `None` without any pair.
    pub(super) fn auc(&self) -> Option<Estimate> {
        let pairs = Some(self.pairs()).filter(|&pairs| pairs > 0.0)?;
        let value = self.by_seed.iter().map(|seed| seed.in_order).sum::<f64>() / 2.0 / pairs;
        let errors = self
            .by_seed
            .iter()
            .filter(|seed| seed.pairs > 0.0)
            .map(|seed| (seed.in_order - value * seed.pairs) / pairs);
        let spread = Variance::of_errors(errors).filter(|spread| spread.variance > 0.0);
        Some(Estimate::of_mean(value, spread).within([0.0, 1.0]))
    }

    /// Whether the AUC is further from a half than ratings would put it that were dealt out to the seeds at random, if this is one
    /// of so many tests.
    pub(super) fn is_beyond_chance(&self, tests: usize) -> bool {
        let variance = self.by_seed.iter().map(|seed| seed.leverage.powi(2)).sum::<f64>() / 12.0;
        let margin = Normal::standard().inverse_cdf(1.0 - CHANCE / 2.0 / tests as f64) * variance.sqrt() / self.pairs();
        self.auc().is_some_and(|auc| (auc.value - 0.5).abs() > margin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(groups: &[&[(bool, f64)]]) -> Concordance {
        let mut concordance = Concordance::new(100);
        for runs in groups {
            let run = |(seed, &(is_high, rating))| RatedRun { seed, is_high, rating };
            concordance.add(&mut Vec::from_iter(runs.iter().enumerate().map(run)));
        }
        concordance
    }

    #[test]
    fn only_runs_of_one_group_are_paired_and_a_tie_counts_half() {
        let first = [(true, 3.0), (true, 1.0), (false, 1.0), (false, 2.0)];
        assert_eq!(of(&[&first, &[(true, 0.0), (false, -1.0)], &[(false, 9.0)]]).auc().unwrap().value, 3.5 / 5.0);
        assert!(of(&[&[(true, 1.0), (true, 2.0)]]).auc().is_none());
    }

    #[test]
    fn the_same_seeds_in_many_combinations_prove_no_more_than_in_one() {
        let top = |high: u32| Vec::from_iter((0..100).map(|seed| (seed < high, -f64::from(seed))));
        assert!(!of(&[&top(2)[..]; 500]).is_beyond_chance(7));
        assert!(of(&[&top(5)]).is_beyond_chance(7));
    }
}
