//! Which share of the variance among all runs is due to each parameter, to each pair of them, and to the seed.

use super::axes::Axes;
use super::fit::{AdditiveFit, Residual};
use super::sampling::SamplingError;

/// A smaller share is only rounding.
const LEAST_SHARE: f64 = 1e-9;

pub(super) struct VarianceShares {
    /// The axes with their shares, largest first. Those that a sample cannot tell from chance go by what they seem to have.
    /// One has none if nothing can be said of it.
    pub by_axis: Vec<(usize, Option<f64>)>,
    /// What two axes explain together, beyond what they do apart.
    pub by_pair: Vec<([usize; 2], f64)>,
    /// The variance within the combinations.
    pub seed: f64,
    /// In a sample, the share below which some parameter's would count as 0.
    pub least_seen: Option<f64>,
}

impl VarianceShares {
    pub(super) fn new(axes: &Axes, fit: &AdditiveFit<'_>, sampling: Option<&SamplingError<'_>>) -> Self {
        let share = |squares: f64| Some(squares / (fit.within + fit.between)).filter(|&share| share >= LEAST_SHARE);
        let mut explained: Vec<_> = (0..axes.all.len()).map(|axis| (axis, fit.explained_by(axis))).collect();
        explained.sort_by(|a, b| share(b.1).unwrap_or(0.0).total_cmp(&share(a.1).unwrap_or(0.0)));
        let of_axis = |(axis, squares): (usize, f64)| {
            // Every level has the same settings, so no chance of the sample is in their difference.
            let sampling = sampling.filter(|_| !axes.all[axis].is_levels);
            let squares = sampling.map_or(squares, |sampling| sampling.beyond_chance(squares, fit.freedom_of(axis), 1));
            let is_known = fit.freedom_of(axis) > 0.0 && !sampling.is_some_and(SamplingError::is_too_small);
            (axis, is_known.then(|| share(squares).unwrap_or(0.0)))
        };
        let mut by_axis: Vec<_> = explained.into_iter().map(of_axis).collect();
        by_axis.sort_by(|a, b| b.1.unwrap_or(-1.0).total_cmp(&a.1.unwrap_or(-1.0)));
        let parameters = (0..axes.all.len()).filter(|&axis| !axes.all[axis].is_levels);
        let most_freedom = parameters.map(|axis| fit.freedom_of(axis)).fold(0.0, f64::max);
        let residuals: Vec<_> = fit.residuals().collect();
        let of_pair = |pair| {
            let Some(sampling) = sampling else { return interaction(axes, pair, usize::MAX, &residuals).0 };
            // A coarse table finds a broad interaction in few combinations, and a fine one a narrow interaction.
            let tests = axes.pairs().count() * sampling.table_sizes().count();
            let tables = sampling.table_sizes().map(|groups| interaction(axes, pair, groups, &residuals));
            tables.map(|(squares, freedom)| sampling.beyond_chance(squares, freedom, tests)).fold(0.0, f64::max)
        };
        Self {
            by_axis,
            least_seen: sampling.and_then(|sampling| share(sampling.least_beyond_chance(most_freedom, 1)?)),
            by_pair: axes.pairs().map(|pair| (pair, share(of_pair(pair)).unwrap_or(0.0))).collect(),
            seed: share(fit.within).unwrap_or(0.0),
        }
    }
}

/// The sum of squares that a table of two axes explains of what the additive model leaves, and its degrees of freedom. A
/// parameter's neighbouring groups are pooled until it has no more than `most_groups`.
fn interaction(axes: &Axes, pair: [usize; 2], most_groups: usize, residuals: &[Residual]) -> (f64, f64) {
    let fine = pair.map(|axis| axes.all[axis].groups.len());
    let coarse =
        [0, 1].map(|side| if axes.all[pair[side]].is_levels { fine[side] } else { fine[side].min(most_groups) });
    let mut cells = vec![(0.0, 0.0); coarse[0] * coarse[1]];
    for residual in residuals {
        let [row, column] = [0, 1].map(|side| axes.group(residual.combination, pair[side]) * coarse[side] / fine[side]);
        let (count, sum) = &mut cells[row * coarse[1] + column];
        *count += residual.count;
        *sum += residual.count * residual.excess;
    }
    let squares = cells.iter().filter(|&&(count, _)| count > 0.0).map(|(count, sum)| sum * sum / count).sum();
    (squares, ((coarse[0] - 1) * (coarse[1] - 1)) as f64)
}
