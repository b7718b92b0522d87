//! The additive model: a run's value is the overall mean, plus one term for each of its parameters' values.
//!
//! On a whole grid a term is just its group's mean less the overall one. Where combinations are sampled, skipped or missing,
//! the groups of one parameter differ in the others too, and the least-squares fit tells their effects apart.

use super::pools::Totals;
use crate::sweep::plan::Axes;

/// A fit ends once a round explains less than this share of the variance more, or after so many rounds.
const CONVERGED: f64 = 1e-15;
const MAX_ROUNDS: usize = 1_000;

pub(super) struct AdditiveFit<'a> {
    axes: &'a Axes,
    totals: &'a [Totals],
    mean: f64,
    /// Where each axis has its terms; the last entry is their number.
    starts: Vec<usize>,
    /// For each two terms, the values that have both; and for each term, the sum of its values less the mean.
    overlaps: Vec<Vec<f64>>,
    sums: Vec<f64>,
    /// Those of each axis have a mean of 0.
    terms: Vec<f64>,
    /// Sums of squares: within the combinations, between them, and as much of that as the model explains.
    pub within: f64,
    pub between: f64,
    explained: f64,
}

impl<'a> AdditiveFit<'a> {
    pub(super) fn new(axes: &'a Axes, totals: &'a [Totals]) -> Self {
        let mut starts = vec![0];
        for axis in &axes.all {
            starts.push(starts[starts.len() - 1] + axis.groups.len());
        }
        let term_count = starts[axes.all.len()];
        let count: f64 = totals.iter().map(|totals| totals.count).sum();
        let mean = totals.iter().map(|totals| totals.sum).sum::<f64>() / count;
        let mut fit = Self {
            axes,
            totals,
            mean,
            starts,
            overlaps: vec![vec![0.0; term_count]; term_count],
            sums: vec![0.0; term_count],
            terms: Vec::new(),
            within: 0.0,
            between: 0.0,
            explained: 0.0,
        };
        for (combination, totals) in with_values(totals) {
            fit.within += totals.scatter;
            fit.between += totals.count * (totals.mean() - mean).powi(2);
            let terms: Vec<_> = (0..axes.all.len()).map(|axis| fit.term_of(combination, axis)).collect();
            for &term in &terms {
                fit.sums[term] += totals.sum - mean * totals.count;
                for &other in &terms {
                    fit.overlaps[term][other] += totals.count;
                }
            }
        }
        (fit.terms, fit.explained) = fit.solve(None);
        for &[start, end] in fit.starts.array_windows() {
            let offset = (start..end).map(|term| fit.terms[term] * fit.overlaps[term][term]).sum::<f64>() / count;
            for term in &mut fit.terms[start..end] {
                *term -= offset;
            }
        }
        fit
    }

    fn term_of(&self, combination: usize, axis: usize) -> usize {
        self.starts[axis] + self.axes.group(combination, axis)
    }

    /// The terms of an axis whose groups have values.
    fn used_terms(&self, axis: usize) -> impl Iterator<Item = usize> {
        (self.starts[axis]..self.starts[axis + 1]).filter(|&term| self.overlaps[term][term] > 0.0)
    }

    /// Returns the best terms without an axis, and the sum of squares that they explain. Each term in turn takes up what the
    /// others leave (Gauss–Seidel), which also works where two parameters always go together.
    fn solve(&self, without: Option<usize>) -> (Vec<f64>, f64) {
        let mut terms = vec![0.0; self.sums.len()];
        let mut explained = 0.0;
        for _ in 0..MAX_ROUNDS {
            let mut gain = 0.0;
            for term in
                (0..self.axes.all.len()).filter(|&axis| Some(axis) != without).flat_map(|axis| self.used_terms(axis))
            {
                let overlaps = &self.overlaps[term];
                let left = self.sums[term] - overlaps.iter().zip(&terms).map(|(count, term)| count * term).sum::<f64>();
                terms[term] += left / overlaps[term];
                gain += left * left / overlaps[term];
            }
            explained += gain;
            if gain <= CONVERGED * self.between {
                break;
            }
        }
        (terms, explained)
    }

    /// The sum of squares that an axis explains, and the others cannot.
    pub(super) fn explained_by(&self, axis: usize) -> f64 {
        self.explained - self.solve(Some(axis)).1
    }

    /// The sum of squares between the combinations that no axis explains.
    pub(super) fn unexplained(&self) -> f64 {
        (self.between - self.explained).max(0.0)
    }

    /// The degrees of freedom that an axis takes.
    pub(super) fn freedom_of(&self, axis: usize) -> f64 {
        self.used_terms(axis).count().saturating_sub(1) as f64
    }

    /// The combinations that have values.
    pub(super) fn combinations(&self) -> f64 {
        with_values(self.totals).count() as f64
    }

    /// The degrees of freedom that the model leaves between the combinations.
    pub(super) fn freedom_left(&self) -> f64 {
        self.combinations() - 1.0 - (0..self.axes.all.len()).map(|axis| self.freedom_of(axis)).sum::<f64>()
    }

    /// The sum of a combination's terms, but for those of some axes.
    pub(super) fn terms_without(&self, combination: usize, axes: &[usize]) -> f64 {
        let others = (0..self.axes.all.len()).filter(|axis| !axes.contains(axis));
        others.map(|axis| self.terms[self.term_of(combination, axis)]).sum()
    }

    /// Each combination that has values.
    pub(super) fn residuals(&self) -> impl Iterator<Item = Residual> {
        with_values(self.totals).map(|(combination, totals)| Residual {
            combination,
            count: totals.count,
            excess: totals.mean() - self.mean - self.terms_without(combination, &[]),
        })
    }
}

/// By how much a combination's mean is above the model's.
pub(super) struct Residual {
    pub combination: usize,
    /// Its values.
    pub count: f64,
    pub excess: f64,
}

fn with_values(totals: &[Totals]) -> impl Iterator<Item = (usize, &Totals)> {
    totals.iter().enumerate().filter(|(_, totals)| totals.count > 0.0)
}
