//! Which share of the variance among all runs is due to each parameter, to each pair of them, and to the seed.

use super::fit::{AdditiveFit, Residual};
use super::sampling::SamplingError;
use crate::sweep::plan::{Axes, Axis};

/// A smaller share is only rounding.
const MIN_SHARE: f64 = 1e-9;

/// What is known of an axis's share.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Share {
    Known(f64),
    /// A sample cannot tell it from chance.
    TooSmallToTell,
    Unknown,
}

pub(super) struct VarianceShares {
    /// The axes with their shares, largest first. Those that a sample cannot tell from chance go by what they seem to have.
    pub by_axis: Vec<(usize, Share)>,
    /// What two axes explain together, beyond what they do apart.
    pub by_pair: Vec<([usize; 2], f64)>,
    /// The variance within the combinations, and as much of that as the seed explains on its own.
    pub seed: f64,
    pub seed_alone: Option<f64>,
    /// In a sample, the share below which some parameter's could not be told from chance.
    pub least_seen: Option<f64>,
}

impl VarianceShares {
    /// A `confounded` axis has no share, alone or in a pair.
    pub(super) fn new(
        axes: &Axes,
        fit: &AdditiveFit<'_>,
        sampling: Option<&SamplingError<'_>>,
        confounded: &[usize],
        seed_squares: Option<f64>,
    ) -> Self {
        let share = |squares: f64| Some(squares / (fit.within + fit.between)).filter(|&share| share >= MIN_SHARE);
        let mut explained: Vec<_> = (0..axes.all.len()).map(|axis| (axis, fit.explained_by(axis))).collect();
        explained.sort_by(|a, b| share(b.1).unwrap_or(0.0).total_cmp(&share(a.1).unwrap_or(0.0)));
        let of_axis = |(axis, squares): (usize, f64)| {
            // Every level has the same settings, so no chance of the sample is in their difference.
            let sampling = if axes.all[axis].is_levels { None } else { sampling };
            if fit.freedom_of(axis) == 0.0
                || confounded.contains(&axis)
                || sampling.is_some_and(SamplingError::is_too_small)
            {
                return (axis, Share::Unknown);
            }
            let squares = sampling.map_or(squares, |sampling| sampling.beyond_chance(squares, fit.freedom_of(axis), 1));
            match share(squares) {
                None if sampling.is_some() && share(fit.unexplained()).is_some() => (axis, Share::TooSmallToTell),
                share => (axis, Share::Known(share.unwrap_or(0.0))),
            }
        };
        let mut by_axis: Vec<_> = explained.into_iter().map(of_axis).collect();
        let size = |share: Share| match share {
            Share::Known(share) => share,
            Share::TooSmallToTell => 0.0,
            Share::Unknown => -1.0,
        };
        by_axis.sort_by(|a, b| size(b.1).total_cmp(&size(a.1)));
        let parameters = (0..axes.all.len()).filter(|&axis| !axes.all[axis].is_levels);
        let most_freedom = parameters.map(|axis| fit.freedom_of(axis)).fold(0.0, f64::max);
        let mut residuals: Vec<_> = fit.residuals().collect();
        let mut pairs: Vec<_> =
            axes.pairs().filter(|pair| !pair.iter().any(|axis| confounded.contains(axis))).collect();
        // A sample can confuse two pairs. So those of the strongest parameters are tried first, and take what they explain.
        let rank = |axis: usize| by_axis.iter().position(|&(other, _)| other == axis);
        pairs.sort_by_key(|pair| (rank(pair[0]).max(rank(pair[1])), rank(pair[0]).min(rank(pair[1]))));
        let of_pair = |pair| {
            let squares = match sampling {
                None => PairTable::new(axes, pair, usize::MAX, &residuals).squares(),
                Some(sampling) => take_beyond_chance(axes, pair, sampling, &mut residuals),
            };
            (pair, share(squares).unwrap_or(0.0))
        };
        let by_pair = pairs.into_iter().map(of_pair).collect();
        Self {
            by_axis,
            least_seen: sampling.and_then(|sampling| share(sampling.least_beyond_chance(most_freedom, 1)?)),
            by_pair,
            seed: share(fit.within).unwrap_or(0.0),
            seed_alone: seed_squares.map(|squares| share(squares.min(fit.within)).unwrap_or(0.0)),
        }
    }
}

/// The sum of squares that a pair explains in a sample, beyond chance. If there is any, it is taken out of the residuals.
fn take_beyond_chance(axes: &Axes, pair: [usize; 2], sampling: &SamplingError<'_>, residuals: &mut [Residual]) -> f64 {
    // A coarse table finds a broad interaction in few combinations, and a fine one a narrow interaction.
    let tables: Vec<_> = sampling.table_sizes().map(|groups| PairTable::new(axes, pair, groups, residuals)).collect();
    let tests = axes.pairs().count() * tables.len();
    let beyond_chance = |table: &PairTable<'_>| sampling.beyond_chance(table.squares(), table.freedom(), tests);
    let squares = tables.iter().map(beyond_chance).fold(0.0, f64::max);
    if let Some(finest) = tables.last()
        && squares > 0.0
    {
        for residual in residuals.iter_mut() {
            residual.excess -= finest.mean_around(residual);
        }
    }
    squares
}

/// What the additive model leaves, summed by the groups of two axes.
struct PairTable<'a> {
    axes: &'a Axes,
    pair: [usize; 2],
    /// Its rows and columns.
    sizes: [usize; 2],
    /// The count of values in each cell, and the sum of their residuals.
    cells: Vec<(f64, f64)>,
}

impl<'a> PairTable<'a> {
    /// A parameter's neighbouring groups are pooled until it has no more than `max_groups`.
    fn new(axes: &'a Axes, pair: [usize; 2], max_groups: usize, residuals: &[Residual]) -> Self {
        let size = |axis: &Axis| if axis.is_levels { axis.groups.len() } else { axis.groups.len().min(max_groups) };
        let sizes = pair.map(|axis| size(&axes.all[axis]));
        let mut table = Self { axes, pair, sizes, cells: vec![(0.0, 0.0); sizes[0] * sizes[1]] };
        for residual in residuals {
            let cell = table.cell_of(residual);
            let (count, sum) = &mut table.cells[cell];
            *count += residual.count;
            *sum += residual.count * residual.excess;
        }
        table
    }

    fn cell_of(&self, residual: &Residual) -> usize {
        let [row, column] = [0, 1].map(|side| {
            let axis = self.pair[side];
            self.axes.group(residual.combination, axis) * self.sizes[side] / self.axes.all[axis].groups.len()
        });
        row * self.sizes[1] + column
    }

    /// The mean of the cell that a residual is in.
    fn mean_around(&self, residual: &Residual) -> f64 {
        let (count, sum) = self.cells[self.cell_of(residual)];
        sum / count
    }

    /// The sum of squares that it explains.
    fn squares(&self) -> f64 {
        self.cells.iter().filter(|&&(count, _)| count > 0.0).map(|(count, sum)| sum * sum / count).sum()
    }

    fn freedom(&self) -> f64 {
        ((self.sizes[0] - 1) * (self.sizes[1] - 1)) as f64
    }
}
