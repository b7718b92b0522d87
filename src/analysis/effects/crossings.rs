//! Where the outcome passes a mark, for each numeric parameter, and what it takes to be sure of that.

use std::path::Path;

use serde_json::Value as Json;

use super::analysis::Analysis;
use super::curve::{Curve, CurvePoint};
use super::estimator::{Estimator, SeedDesign};
use super::notes::extending_command;
use super::pools::{Pool, Sums};
use super::sampling::PoolError;
use super::{Crossings, EffectsOutcome, Estimate, ParameterCrossings};
use crate::support::{Result, limits, number, refuse};
use crate::sweep::plan::{Axes, Axis};

/// A parameter with more values than this has them pooled into ranges, also for its crossings.
const MAX_VALUES: usize = 1_024;
/// A share that is known to within so much of the mark is as good as on it. For a mean, it is this much of the range of the means.
const TOLERANCE: f64 = 0.01;
/// Stands for an interval that the runs cannot give, as with one seed. It is finite, so that lines can be drawn to its ends.
const UNKNOWN: [f64; 2] = [-1e100, 1e100];
/// Then so many times the seeds, or the combinations of a sample, are a first guess.
const FIRST_GUESS: RunsLacking = RunsLacking { seeds: 100.0, sample: 4.0 };

/// The number that a parameter's value is, or for a share its percent.
pub(crate) fn position_of(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| number::real(value.as_str()?.strip_suffix('%')?).ok())
}

/// Whether all its values are numbers, or all shares.
fn is_numeric(axis: &Axis) -> bool {
    let mut values = axis.groups.iter().flat_map(|group| group.last.iter().chain([&group.first]));
    let is_like_the_first =
        |value: &Json| position_of(value).is_some() && value.is_number() == axis.groups[0].first.is_number();
    !axis.is_levels && axis.groups.len() > 1 && values.all(is_like_the_first)
}

/// By how many times the seeds, and the combinations of a sample, are too few.
#[derive(Default)]
struct RunsLacking {
    seeds: f64,
    sample: f64,
}

impl Analysis<'_> {
    /// `folder` is where the results are, if they have one.
    pub(crate) fn crossings(&self, outcome: &EffectsOutcome, mark: f64, folder: Option<&Path>) -> Result<Crossings> {
        if !mark.is_finite() || (outcome.is_share && !(0.0 < mark && mark < 1.0)) {
            let expected =
                if outcome.is_share { "a share above 0 and below 100%, such as 50%" } else { "a finite number" };
            refuse!("crossing: expected {expected}, found {mark}");
        }
        let plan = &self.numbering.plan;
        let is_confounded = |at: &usize| self.confounded.as_flattened().contains(at);
        let numeric: Vec<_> =
            (0..self.axes.all.len()).filter(|at| is_numeric(&self.axes.all[*at]) && !is_confounded(at)).collect();
        // A grid has runs enough for each value. A sample keeps its ranges.
        let is_pooled = |&at: &usize| self.axes.all[at].groups.len() < self.axes.all[at].selected_count;
        let mut finer = None;
        if plan.sampled_settings().is_none() && numeric.iter().any(is_pooled) {
            let axes = Axes::with_max_groups(self.numbering, self.values.selection.narrowed(), MAX_VALUES);
            let groupings: Vec<_> = (0..axes.all.len()).map(|axis| vec![axis]).collect();
            finer = Some((Sums::by_cells(&self.values, &axes, &groupings)?, axes));
        }
        let (sums, axes) = finer.as_ref().map_or((&self.sums, &self.axes), |(sums, axes)| (sums, axes));

        let mut lacking = RunsLacking::default();
        let mut parameters = Vec::new();
        self.with_estimator(|estimator, _| {
            for &at in &numeric {
                let errors = estimator.errors(&sums.pools[at], &[at]);
                parameters.extend(along(&axes.all[at], &sums.pools[at], &errors, estimator, mark, &mut lacking));
            }
        });
        // What an unfinished sweep needs first is the rest of its runs.
        let is_finished = self.runs_made() == self.values.selection.count as u64 * plan.count;
        let grown = |count: u64, times: f64| (is_finished && times > 1.0).then(|| rounded_up(count as f64 * times));
        let seeds_needed = grown(plan.count, lacking.seeds).filter(|_| plan.uses_seeds());
        let levels = plan.levels.len().max(1);
        let largest_sample = (plan.lists.grid_size() as u64).min((limits::COMBINATIONS / levels) as u64);
        let sample_needed =
            plan.sample.and_then(|size| grown(size, lacking.sample)).map(|size| size.min(largest_sample));
        let flags = [
            seeds_needed.map(|count| format!("--count {count}")),
            sample_needed.map(|size| format!("--sample {size}")),
        ];
        let flags = Vec::from_iter(flags.into_iter().flatten()).join(" ");
        let settling_command = folder.filter(|_| !flags.is_empty()).map(|folder| extending_command(folder, &flags));
        let combinations = sample_needed.map_or(plan.combinations().into(), |size| size * levels as u64);
        let runs_needed =
            seeds_needed.or(sample_needed).map(|_| combinations.saturating_mul(seeds_needed.unwrap_or(plan.count)));
        Ok(Crossings { mark, parameters, seeds_needed, sample_needed, runs_needed, settling_command })
    }
}

/// `None` unless two of its values have a mean.
fn along(
    axis: &Axis,
    pools: &[Pool],
    errors: &[PoolError],
    estimator: &Estimator<'_>,
    mark: f64,
    lacking: &mut RunsLacking,
) -> Option<ParameterCrossings> {
    let mut points = Vec::new();
    // The same means, with just the error that is due to the seeds.
    let mut by_seeds = Vec::new();
    for ((group, pool), &error) in axis.groups.iter().zip(pools).zip(errors) {
        let Some(mut mean) = estimator.mean(pool, error) else { continue };
        if estimator.seeds != SeedDesign::Unused || estimator.sampling.is_some() {
            mean.interval.get_or_insert(UNKNOWN);
        }
        let ends = [group.first.clone(), group.last.as_ref().unwrap_or(&group.first).clone()];
        points.push(CurvePoint { position: position_of(&ends[0])?.midpoint(position_of(&ends[1])?), ends, mean });
        by_seeds.extend(Estimator { sampling: None, ..*estimator }.mean(pool, error));
    }
    points.get(1)?;
    let curve = Curve { points: &points, mark };
    let means = || points.iter().map(|point| point.mean.value);
    let range = if estimator.is_share { 1.0 } else { means().reduce(f64::max)? - means().reduce(f64::min)? };
    let margin = |mean: Estimate| mean.interval.map_or(0.0, |[low, high]| (high - low) / 2.0);
    let mut unsettled = Vec::new();
    for at in curve.open_points() {
        let CurvePoint { ends: [value, _], mean, .. } = &points[at];
        if mean.interval == Some(UNKNOWN) {
            unsettled.push(value.clone());
            if by_seeds[at].interval.is_none() {
                lacking.seeds = lacking.seeds.max(FIRST_GUESS.seeds);
            } else {
                lacking.sample = lacking.sample.max(FIRST_GUESS.sample);
            }
        } else if margin(*mean) > TOLERANCE * range && range > 0.0 {
            unsettled.push(value.clone());
            // With twice the runs that would just do, four times in five a gap that is real shows. A margin shrinks with their root.
            let allowed = ((mean.value - mark).powi(2) / 2.0).max((TOLERANCE * range).powi(2) / 1.1);
            let allowed = if estimator.sampling.is_some() { allowed / 2.0 } else { allowed };
            let of_seeds = margin(by_seeds[at]).powi(2);
            lacking.seeds = lacking.seeds.max(of_seeds / allowed);
            lacking.sample = lacking.sample.max((margin(*mean).powi(2) - of_seeds) / allowed);
        }
    }
    Some(ParameterCrossings {
        name: axis.name,
        starts_above: curve.is_above(0),
        crossings: curve.crossings(),
        unsettled,
    })
}

/// To two digits.
fn rounded_up(count: f64) -> u64 {
    let unit = 10f64.powf(count.log10().floor() - 1.0).max(1.0);
    ((count / unit).ceil() * unit) as u64
}
