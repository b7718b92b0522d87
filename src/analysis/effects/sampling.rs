//! The error that comes of running only a sample of the combinations.
//!
//! A Sobol sample gives each group nearly the same mix of the other parameters, so their own effects nearly cancel. What the
//! additive model leaves does not cancel, and is taken to vary as it would in a random sample.

use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use super::fit::AdditiveFit;
use super::interval::{CHANCE, Variance};
use crate::sweep::plan::Axes;

/// A table of two parameters has about so many settings in each cell, or more.
const SETTINGS_PER_CELL: f64 = 4.0;

pub(super) struct SamplingError<'a> {
    axes: &'a Axes,
    fit: &'a AdditiveFit<'a>,
    /// Each setting is run with so many levels, which therefore do not count as independent.
    levels: f64,
    /// The share of all settings that are not in the sample.
    unsampled: f64,
    /// The settings that have values, and the degrees of freedom that the model leaves among them.
    settings: f64,
    freedom: f64,
}

/// What is known of the error in one pool's mean.
#[derive(Clone, Copy, Default)]
pub(super) struct PoolError {
    variance: f64,
    /// How far the pool's mix of the other parameters is known to have moved its mean.
    imbalance: f64,
}

impl PoolError {
    /// The error in this pool's mean less another's.
    pub(super) fn against(self, other: Self) -> Self {
        Self { variance: self.variance + other.variance, imbalance: self.imbalance - other.imbalance }
    }
}

/// Sums over a pool's combinations.
#[derive(Clone, Copy, Default)]
struct PoolSums {
    values: f64,
    squared_counts: f64,
    squared_residuals: f64,
    other_terms: f64,
}

impl<'a> SamplingError<'a> {
    pub(super) fn new(axes: &'a Axes, fit: &'a AdditiveFit<'a>, levels: usize, grid_size: f64) -> Self {
        let levels = levels.max(1) as f64;
        let settings = fit.combinations() / levels;
        let unsampled = (1.0 - settings / grid_size).max(0.0);
        let parameters = (0..axes.all.len()).filter(|&axis| !axes.all[axis].is_levels);
        let freedom = settings - 1.0 - parameters.map(|axis| fit.freedom_of(axis)).sum::<f64>();
        Self { axes, fit, levels, unsampled, settings, freedom }
    }

    /// Whether it has too few settings to tell any effect from chance.
    pub(super) fn is_too_small(&self) -> bool {
        self.freedom < 1.0
    }

    /// The numbers of groups for each parameter with which a table of two is worth trying.
    pub(super) fn table_sizes(&self) -> impl Iterator<Item = usize> {
        let most = (self.settings / SETTINGS_PER_CELL).sqrt().max(2.0);
        [2, 4, 8, 16, 32].into_iter().filter(move |&groups| groups as f64 <= most)
    }

    /// The sum of squares that chance gives in the mean, to an effect with so many degrees of freedom.
    fn by_chance(&self, freedom: f64) -> f64 {
        freedom * self.levels * self.fit.unexplained() / self.fit.freedom_left()
    }

    /// The least that an F test is sure is more than chance, if it is one of so many tests. `None` if none is.
    pub(super) fn least_beyond_chance(&self, freedom: f64, tests: usize) -> Option<f64> {
        if self.is_too_small() {
            return None;
        }
        let ratio = FisherSnedecor::new(freedom, self.freedom).ok()?;
        Some((ratio.inverse_cdf(1.0 - CHANCE / tests as f64) - 1.0) * self.by_chance(freedom))
    }

    /// How much of a sum of squares is more than chance gives, or 0 if that is not sure.
    pub(super) fn beyond_chance(&self, squares: f64, freedom: f64, tests: usize) -> f64 {
        let beyond = squares - self.by_chance(freedom);
        if self.least_beyond_chance(freedom, tests).is_some_and(|least| beyond > least) { beyond } else { 0.0 }
    }

    /// For each [cell](Axes::cell) of some axes.
    pub(super) fn of_pools(&self, grouping: &[usize]) -> Vec<PoolError> {
        let mut pools = vec![PoolSums::default(); self.axes.cell_count(grouping)];
        for residual in self.fit.residuals() {
            let pool = &mut pools[self.axes.cell(residual.combination, grouping)];
            pool.values += residual.count;
            pool.squared_counts += residual.count.powi(2);
            pool.squared_residuals += (residual.count * residual.excess).powi(2);
            pool.other_terms += residual.count * self.fit.terms_without(residual.combination, grouping);
        }
        let usual_square = self.fit.unexplained() / pools.iter().map(|pool| pool.values).sum::<f64>();
        let repeats = if grouping.iter().any(|&axis| self.axes.all[axis].is_levels) { 1.0 } else { self.levels };
        // The model was fitted to these very combinations, so it misses them by less than it would others.
        let scale = self.unsampled * repeats * self.settings / self.freedom;
        let error = |pool: &PoolSums| PoolError {
            // A small pool can look calmer than it is.
            variance: scale * pool.squared_residuals.max(usual_square * pool.squared_counts) / pool.values.powi(2),
            imbalance: pool.other_terms / pool.values,
        };
        pools.iter().map(error).collect()
    }

    /// Half the width of its interval, unless the sample is too small to say.
    pub(super) fn margin(&self, error: PoolError) -> Option<f64> {
        let spread = Variance { variance: error.variance, freedom: self.freedom };
        (!self.is_too_small()).then(|| spread.margin() + error.imbalance.abs())
    }
}
