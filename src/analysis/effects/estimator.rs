//! Turns sums into estimates, with all that makes them uncertain: the seeds, a sample, and combinations not yet run.

use super::Estimate;
use super::interval::Variance;
use super::pools::{Pool, Totals, minus};
use super::sampling::{PoolError, SamplingError};

const SHARES: [f64; 2] = [0.0, 1.0];
const DIFFERENCES_OF_SHARES: [f64; 2] = [-1.0, 1.0];
const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// What is known about the seeds of the values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SeedDesign {
    Known,
    /// Only how many there are.
    Counted,
    /// They play no part, as each level is run once, as it is given.
    Unused,
}

/// What a combination without any run does to a pool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Missing {
    /// Nothing, as what there is of a sample is a smaller sample.
    Ignored,
    /// Its share can be anything from 0 to 1.
    Bounded,
    /// It can move the mean anywhere.
    Unbounded,
}

pub(super) struct Estimator<'a> {
    pub is_share: bool,
    /// What has been taken from each value.
    pub origin: f64,
    pub seeds: SeedDesign,
    pub missing: Missing,
    pub sampling: Option<&'a SamplingError<'a>>,
}

impl Estimator<'_> {
    /// The means of the pools of some axes. A pool without values has none.
    pub(super) fn means(&self, pools: &[Pool], grouping: &[usize]) -> Vec<Option<Estimate>> {
        pools.iter().zip(self.errors(pools, grouping)).map(|(pool, error)| self.mean(pool, error)).collect()
    }

    /// Its runs all have different seeds, and so are independent.
    pub(super) fn of_combination(&self, totals: &Totals) -> Estimate {
        let value = self.origin + totals.mean();
        let freedom = totals.count - 1.0;
        let spread = Variance { variance: totals.scatter / freedom / totals.count, freedom };
        match self.seeds {
            SeedDesign::Unused => Estimate::without_interval(value),
            _ if self.is_share => Estimate::of_share(value, totals.count),
            _ => Estimate::of_mean(value, (freedom >= 1.0).then_some(spread)),
        }
    }

    /// What a sample adds to the error of each of the pools of some axes.
    pub(super) fn errors(&self, pools: &[Pool], grouping: &[usize]) -> Vec<PoolError> {
        self.sampling.map_or_else(|| vec![PoolError::default(); pools.len()], |sampling| sampling.of_pools(grouping))
    }

    fn with_sampling_error(&self, estimate: Estimate, error: PoolError, range_of_shares: [f64; 2]) -> Estimate {
        let range = if self.is_share { range_of_shares } else { ANY };
        self.sampling.map_or(estimate, |sampling| estimate.widened(sampling.margin(error)).within(range))
    }

    /// Where no seed plays a part, only a sample of the combinations has anything to be unsure of.
    fn without_seeds(&self, value: f64) -> Estimate {
        if self.sampling.is_some() { Estimate::exactly(value) } else { Estimate::without_interval(value) }
    }

    fn lacks_combinations(&self, pool: &Pool) -> bool {
        pool.begun < pool.planned && self.missing != Missing::Ignored
    }

    /// `None` for a pool without values.
    pub(super) fn mean(&self, pool: &Pool, error: PoolError) -> Option<Estimate> {
        let value = self.origin + pool.mean()?;
        let by_seeds = match self.seeds {
            SeedDesign::Unused => self.without_seeds(value),
            _ if self.is_share => self.share(value.clamp(0.0, 1.0), pool),
            _ => Estimate::of_mean(value, pool.spread()),
        };
        let estimate = self.with_sampling_error(by_seeds, error, SHARES);
        if !self.lacks_combinations(pool) {
            return Some(estimate);
        }
        let begun = f64::from(pool.begun) / f64::from(pool.planned);
        let interval = if self.missing == Missing::Bounded { estimate.interval } else { None };
        Some(Estimate { interval: interval.map(|[low, high]| [begun * low, begun * high + 1.0 - begun]), ..estimate })
    }

    /// Its runs are worth between as many trials as there are seeds, and as many as there are runs.
    fn share(&self, value: f64, pool: &Pool) -> Estimate {
        let spread = if self.seeds == SeedDesign::Known { pool.spread() } else { None };
        match spread {
            Some(spread) if spread.variance == 0.0 => Estimate::of_unanimous(value, pool.seeds(), SHARES),
            Some(spread) => Estimate::of_share(value, spread.effective_trials(value).min(pool.runs).max(pool.seeds())),
            None => Estimate::of_share(value, pool.seeds()),
        }
    }

    /// One pool's mean less another's.
    pub(super) fn difference(&self, [pool, base]: [&Pool; 2], [error, base_error]: [PoolError; 2]) -> Option<Estimate> {
        let value = minus(pool.mean()?, base.mean()?);
        if self.seeds == SeedDesign::Counted || self.lacks_combinations(pool) || self.lacks_combinations(base) {
            // Without pairs, all that can be said is that each mean is within its own interval.
            let intervals = self.mean(pool, error)?.interval.zip(self.mean(base, base_error)?.interval);
            return Some(Estimate {
                value,
                interval: intervals.map(|(own, base)| [own[0] - base[1], own[1] - base[0]]),
            });
        }
        let by_seeds = match pool.spread_against(base) {
            _ if self.seeds == SeedDesign::Unused => self.without_seeds(value),
            Some(spread) if self.is_share && spread.variance == 0.0 => {
                Estimate::of_unanimous(value, pool.seeds().min(base.seeds()), DIFFERENCES_OF_SHARES)
            }
            spread if self.is_share => Estimate::of_mean(value, spread).within(DIFFERENCES_OF_SHARES),
            spread => Estimate::of_mean(value, spread),
        };
        Some(self.with_sampling_error(by_seeds, error.against(base_error), DIFFERENCES_OF_SHARES))
    }
}
