//! Compares like with like, in a grid from which some combinations have been dropped, such as those that make no board.
//!
//! There, the runs of two values differ in the other parameters too: only large grids hold many cells, say. So a value is
//! compared with the parameter's first in just those *contexts*, or values of all other parameters, that make a board with both.

use super::pools::{Pool, Sums};
use super::values::Values;
use crate::support::Result;
use crate::sweep::plan::{Axes, Numbering};

/// For each axis and each of its groups: the runs of that group, and those of the first, in the contexts that they share.
pub(super) struct MatchedPools(Vec<Vec<Pool>>);

impl MatchedPools {
    /// `bases` has each axis's first group that has values. The plan must be no sample.
    pub(super) fn read(values: &Values<'_>, numbering: &Numbering, axes: &Axes, bases: &[usize]) -> Result<Self> {
        let lengths: Vec<_> = axes.all.iter().map(|axis| axis.value_count()).collect();
        let grid: usize = lengths.iter().product();
        let number = |combination| {
            Axes::positions(numbering, combination).zip(&lengths).fold(0, |number, (at, length)| number * length + at)
        };
        let numbers: Vec<usize> = (0..numbering.combinations()).map(number).collect();
        // A context is a combination's number in the whole grid, without one axis's digit.
        let context = |combination: usize, axis: usize| {
            let step: usize = lengths[axis + 1..].iter().product();
            numbers[combination] / (step * lengths[axis]) * step + numbers[combination] % step
        };
        let group_count = |axis: usize| axes.all[axis].groups.len();
        let mut has_group: Vec<_> =
            (0..lengths.len()).map(|axis| vec![false; grid / lengths[axis] * group_count(axis)]).collect();
        for (axis, has_group) in has_group.iter_mut().enumerate() {
            for combination in (0..numbers.len()).filter(|&combination| values.selection.has(combination)) {
                has_group[context(combination, axis) * group_count(axis) + axes.group(combination, axis)] = true;
            }
        }

        let sizes: Vec<_> = (0..lengths.len()).map(|axis| 2 * group_count(axis)).collect();
        let sums = Sums::read(values, &sizes, |combination, places| {
            for (axis, &base) in bases.iter().enumerate() {
                let in_context =
                    &has_group[axis][context(combination, axis) * group_count(axis)..][..group_count(axis)];
                let group = axes.group(combination, axis);
                if group == base {
                    let others = (0..in_context.len()).filter(|&other| in_context[other] && other != base);
                    places.extend(others.map(|other| (axis, 2 * other + 1)));
                } else if in_context[base] {
                    places.push((axis, 2 * group));
                }
            }
        })?;
        Ok(Self(sums.pools))
    }

    pub(super) fn pair(&self, axis: usize, group: usize) -> [&Pool; 2] {
        [&self.0[axis][2 * group], &self.0[axis][2 * group + 1]]
    }
}
