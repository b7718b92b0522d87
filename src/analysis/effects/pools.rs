//! Sums of the values, by combination and by seed, in memory that does not depend on the number of runs.
//!
//! Combinations share their seeds, so runs are not independent, but seeds are. The runs of a *pool*, such as all those with
//! one value of a parameter, are therefore summed seed by seed. Many seeds are dealt out to a fixed number of *batches*, which
//! are as independent as single seeds.

use super::interval::{ROUNDING, Variance};
use super::seed_sums::SeedSums;
use super::values::{Addition, Values, ValuesRead};
use crate::support::Result;
use crate::sweep::plan::Axes;

/// The most batches in a pool, and in all pools together. One takes 16 bytes.
const MAX_BATCHES: usize = 4_096;
const MAX_BATCHES_IN_ALL: usize = 1 << 21;

/// The values of one combination.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub count: f64,
    pub sum: f64,
    /// The sum of their squared distances from their mean.
    pub scatter: f64,
}

impl Totals {
    /// Welford's way, which keeps the scatter's precision.
    pub(super) fn add(&mut self, value: f64) {
        let before = if self.count > 0.0 { self.mean() } else { value };
        self.count += 1.0;
        self.sum += value;
        self.scatter += minus(value, before).powi(2) * (self.count - 1.0) / self.count;
    }

    pub(super) fn mean(&self) -> f64 {
        self.sum / self.count
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct SeedBatch {
    weight: f64,
    sum: f64,
}

/// The values of some combinations. A run's weight is 1 in a finished folder. In an unfinished one it also stands for the
/// runs that its combination lacks, so that all combinations count alike.
#[derive(Clone, Debug, Default)]
pub(super) struct Pool {
    batches: Vec<SeedBatch>,
    /// The runs that have a value.
    pub runs: f64,
    /// Its combinations in the plan, and those of them that have any run.
    pub planned: u32,
    pub begun: u32,
    /// The weight of one run of each of those.
    seed_weight: f64,
}

/// All that one reading of the values gives. Sums and means are less `origin`.
pub(super) struct Sums {
    pub origin: f64,
    /// The runs that are asked about, and have no value.
    pub nulls: u64,
    pub by_seed: SeedSums,
    pub by_combination: Vec<Totals>,
    pub pools: Vec<Vec<Pool>>,
}

/// One pool: its list, and its position there.
pub(super) type PoolIndex = (usize, usize);

impl Sums {
    /// Has a list of pools for each list of axes, with one for each of their [cells](Axes::cell).
    pub(super) fn by_cells(values: &Values<'_>, axes: &Axes, groupings: &[Vec<usize>]) -> Result<Self> {
        let sizes: Vec<_> = groupings.iter().map(|grouping| axes.cell_count(grouping)).collect();
        Self::read(values, &sizes, |combination, places| {
            places.extend(groupings.iter().map(|grouping| axes.cell(combination, grouping)).enumerate());
        })
    }

    /// Has lists of pools of these `sizes`. `add_places` names the pools that a combination is in.
    pub(super) fn read(
        values: &Values<'_>,
        sizes: &[usize],
        add_places: impl Fn(usize, &mut Vec<PoolIndex>),
    ) -> Result<Self> {
        let seeds = values.seeds();
        let pool_count: usize = sizes.iter().sum();
        let batches = (MAX_BATCHES_IN_ALL / pool_count.max(1)).clamp(2, MAX_BATCHES).min(seeds as usize);
        let empty = Pool { batches: vec![SeedBatch::default(); batches], ..Pool::default() };
        let mut pools: Vec<_> = sizes.iter().map(|&size| vec![empty.clone(); size]).collect();
        let weight_of = |combination: usize| seeds as f64 / values.made_counts[combination] as f64;

        let mut by_combination = vec![Totals::default(); values.made_counts.len()];
        let mut present = None;
        let mut places = Vec::new();
        let mut by_seed = SeedSums::new(seeds);
        let ValuesRead { origin, nulls } = values.read(|addition| {
            by_seed.add(&addition, 0.0);
            let Addition { combination, ref seeds, count, sum, squares } = addition;
            if present.replace(combination) != Some(combination) {
                places.clear();
                add_places(combination, &mut places);
            }
            let runs = seeds.end - seeds.start;
            let totals = &mut by_combination[combination];
            totals.count += runs as f64 * count;
            totals.sum += runs as f64 * sum;
            totals.scatter += runs as f64 * squares;
            for (batch, times) in batches_of(seeds.start, runs, batches) {
                let weight = times * weight_of(combination);
                for &(list, at) in &places {
                    let batch = &mut pools[list][at].batches[batch];
                    batch.weight += weight * count;
                    batch.sum += weight * sum;
                }
            }
        })?;

        for (combination, totals) in by_combination.iter_mut().enumerate().filter(|&(at, _)| values.selection.has(at)) {
            totals.scatter = (totals.scatter - totals.sum * totals.mean()).max(0.0);
            places.clear();
            add_places(combination, &mut places);
            for &(list, at) in &places {
                let pool = &mut pools[list][at];
                pool.planned += 1;
                if values.made_counts[combination] > 0 {
                    pool.runs += totals.count;
                    pool.begun += 1;
                    pool.seed_weight += weight_of(combination);
                }
            }
        }
        Ok(Self { origin, nulls, by_seed, by_combination, pools })
    }
}

/// The batches that so many consecutive seeds fall into, each with how many of those it gets.
#[inline]
fn batches_of(first_seed: u64, seeds: u64, batches: usize) -> impl Iterator<Item = (usize, f64)> {
    let batches = batches as u64;
    (0..seeds.min(batches))
        .map(move |step| (((first_seed + step) % batches) as usize, (seeds - step).div_ceil(batches) as f64))
}

impl Pool {
    fn weight(&self) -> f64 {
        self.batches.iter().map(|batch| batch.weight).sum()
    }

    /// `None` if it has no value.
    pub(super) fn mean(&self) -> Option<f64> {
        (self.runs > 0.0).then(|| self.batches.iter().map(|batch| batch.sum).sum::<f64>() / self.weight())
    }

    /// How many independent values it is worth at the least, which is if a seed gives the same in every combination.
    pub(super) fn seeds(&self) -> f64 {
        (self.weight() / self.seed_weight).max(1.0)
    }

    /// What each batch adds to the error of the mean. `None` for a batch without values.
    fn errors(&self) -> impl Iterator<Item = Option<f64>> {
        let mean = self.mean().unwrap_or(0.0);
        let weight = self.weight();
        self.batches
            .iter()
            .map(move |batch| (batch.weight > 0.0).then(|| minus(batch.sum, mean * batch.weight) / weight))
    }

    pub(super) fn spread(&self) -> Option<Variance> {
        Variance::of_errors(self.errors().flatten())
    }

    /// That of its mean less another's. What a seed does to both drops out.
    pub(super) fn spread_against(&self, other: &Self) -> Option<Variance> {
        self.spread().and(other.spread())?;
        let paired = self.errors().zip(other.errors()).filter(|(own, other)| own.or(*other).is_some());
        Variance::of_errors(paired.map(|(own, other)| minus(own.unwrap_or(0.0), other.unwrap_or(0.0))))
    }
}

/// The difference, or exactly 0 if that is only rounding.
pub(super) fn minus(a: f64, b: f64) -> f64 {
    if (a - b).abs() <= ROUNDING * a.abs() { 0.0 } else { a - b }
}

/// The position of the pool with which the others of a parameter are compared.
pub(super) fn first_with_values(pools: &[Pool]) -> usize {
    pools.iter().position(|pool| pool.runs > 0.0).unwrap_or(0)
}
