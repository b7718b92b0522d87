//! What a sweep's parameters do to a column or formula, and how sure that is. `docs/effects.md` has the method.
//!
//! A pass over the rows gives sums by combination and by seed (`pools`). The means and their intervals come from those
//! (`estimator`), and the shares of the variance from a fit to the combinations (`fit`, `variance`).

use super::estimator::{Estimator, Missing, SeedDesign};
use super::fit::AdditiveFit;
use super::matching::MatchedPools;
use super::pools::{Pool, Sums, Totals, first_with_values};
use super::sampling::SamplingError;
use super::seed_effect::squares_of_the_seed;
use super::values::{ValueSource, Values};
use super::variance::{Share, VarianceShares};
use super::{BestCombination, EffectsOutcome, Estimate, Interaction, ParameterEffect, Selection, ValueEffect};
use crate::formula::{Never, Order};
use crate::store::safe_write::free_name;
use crate::store::tables::{ColumnType, TableSource};
use crate::support::{Result, refuse};
use crate::sweep::plan::{Axes, Numbering};

/// What an analysis is about unless something else is asked for, and what tells its runs apart where that does not.
pub(crate) fn usual_outcomes(are_levels: bool) -> [&'static str; 2] {
    if are_levels { ["won", "alive_ticks"] } else { ["stable", "total_score"] }
}

/// The sums of a column or formula over a sweep.
pub(crate) struct Analysis<'a> {
    pub(super) numbering: &'a Numbering,
    pub(super) order: &'a Order,
    pub(super) axes: Axes,
    pub(super) values: Values<'a>,
    /// Its pools are those of each axis, and then one of all runs.
    pub(super) sums: Sums,
    /// Only for a grid that lacks some combinations.
    pub(super) matched: Option<MatchedPools>,
    /// The pairs of axes that move together in the combinations that have values.
    pub(super) confounded: Vec<[usize; 2]>,
    seed_squares: Option<f64>,
    /// What the combinations are ranked by, if not their sums.
    pub(super) ranking: Option<Vec<Totals>>,
}

/// The runs of one value of each of two parameters.
pub(crate) struct PairCell {
    pub runs: u64,
    pub mean: Option<Estimate>,
}

impl<'a> Analysis<'a> {
    /// Refuses what has no mean over runs.
    pub(super) fn check(order: &Order) -> Result<()> {
        order.formula.check_is_of_a_run()?;
        if order.formula.kind() == ColumnType::Text {
            refuse!("{} holds text, which has no mean", order.formula.key());
        }
        Ok(())
    }

    pub(crate) fn read(
        results: &'a dyn TableSource,
        numbering: &'a Numbering,
        selection: &'a Selection,
        order: &'a Order,
    ) -> Result<Self> {
        Self::check(order)?;
        let axes = Axes::of(numbering, selection.narrowed());
        let values = Values::new(results, numbering, selection, &order.formula, Never::AfterItsLast)?;
        let groupings: Vec<_> = (0..axes.all.len()).map(|axis| vec![axis]).chain([Vec::new()]).collect();
        let sums = Sums::by_cells(&values, &axes, &groupings)?;
        if sums.nulls > 0 && order.formula.column().is_some_and(|field| field.def.is_null_for_never()) {
            refuse!(
                "some rows are older than the column {}; sweep the plan into a new folder to get it",
                order.formula.key()
            );
        }
        let bases: Vec<_> = sums.pools[..axes.all.len()].iter().map(|pools| first_with_values(pools)).collect();
        let is_uneven = numbering.plan.skipped.is_some() || !selection.has_every_combination();
        let is_matched = is_uneven && numbering.plan.sampled_settings().is_none();
        let matched = if is_matched { Some(MatchedPools::read(&values, numbering, &axes, &bases)?) } else { None };
        let totals = &sums.by_combination;
        let confounded = axes.confounded((0..totals.len()).filter(|&at| totals[at].count > 0.0));
        let seed_squares = squares_of_the_seed(&values, &sums)?;
        let mut analysis =
            Self { numbering, order, axes, values, sums, matched, confounded, seed_squares, ranking: None };
        // A short run that is never won would else pass for an early win.
        if let Some(longest) = analysis.longest_of_differing_ticks()
            && analysis.values.formula.counts_as_late("won_tick")
        {
            let values = Values::new(results, numbering, selection, &order.formula, Never::After(longest.into()))?;
            analysis.ranking = Some(Sums::by_cells(&values, &analysis.axes, &[])?.by_combination);
        }
        Ok(analysis)
    }

    /// The length of the longest run, if never counts as a late tick and some are shorter.
    pub(super) fn longest_of_differing_ticks(&self) -> Option<u32> {
        if !self.values.formula.counts_never_as_late() {
            return None;
        }
        let selected = (0..self.numbering.combinations()).filter(|&at| self.values.selection.has(at as usize));
        let ticks: Vec<_> = selected.map(|combination| self.numbering.parameters(combination).ticks).collect();
        ticks.iter().max().copied().filter(|longest| ticks.iter().any(|other| other < longest))
    }

    /// The axes that one moves together with.
    fn moving_with(&self, axis: usize) -> impl Iterator<Item = usize> {
        let pairs = self.confounded.iter().filter(move |pair| pair.contains(&axis));
        pairs.map(move |&[first, second]| if first == axis { second } else { first })
    }

    /// With up to so many of the best combinations. It lacks the parts that take another reading of the rows.
    pub(crate) fn outcome(&self, best_count: usize) -> EffectsOutcome {
        self.with_estimator(|estimator, fit| {
            let confounded = self.confounded.as_flattened();
            let shares = VarianceShares::new(&self.axes, fit, estimator.sampling, confounded, self.seed_squares);
            // A condition can leave a parameter just one value.
            let swept = shares.by_axis.iter().filter(|&&(axis, _)| self.axes.all[axis].groups.len() > 1);
            let parameters = swept.map(|&(axis, share)| self.effect_of(axis, share, estimator)).collect();
            let interaction = |&(pair, share): &([usize; 2], f64)| Interaction {
                parameters: pair.map(|axis| self.axes.all[axis].name),
                share,
            };
            let mut interactions: Vec<_> =
                shares.by_pair.iter().filter(|&&(_, share)| share > 0.0).map(interaction).collect();
            interactions.sort_by(|a, b| b.share.total_cmp(&a.share));
            // Where all runs are alike, none is best.
            let best = if self.is_constant() { Vec::new() } else { self.best_combinations(best_count) };
            let confirming = best.first().and_then(|&at| self.confirming_command(at));
            EffectsOutcome {
                of: self.order.formula.key(),
                condition: self.values.selection.text.clone(),
                is_share: estimator.is_share,
                minimizes: self.order.lowest_first,
                superlative: self.order.superlative(),
                combinations: self.values.selection.count as u64,
                seeds: self.numbering.plan.count,
                runs: self.all_runs().runs as u64,
                mean: estimator.means(std::slice::from_ref(self.all_runs()), &[])[0],
                parameters,
                interactions,
                seed_share: shares.seed,
                seed_alone_share: shares.seed_alone,
                crossings: None,
                why_seeds_differ: None,
                best: best.iter().map(|&at| self.described(at, estimator)).collect(),
                notes: self.notes(estimator, shares.least_seen),
                pooling_note: best.first().and_then(|&at| self.pooling_note(at)),
                confirming_command: confirming.map(|command| command.out(&free_name("fresh".as_ref(), |_| false))),
            }
        })
    }

    /// For each pair of parameters, row by row, the table of the first's values by the second's. It reads the rows again.
    pub(crate) fn tables(&self, pairs: &[[&str; 2]]) -> Result<Vec<Vec<PairCell>>> {
        let position = |name: &&str| self.axes.all.iter().position(|axis| axis.name == *name);
        let groupings: Vec<Vec<_>> = pairs.iter().map(|pair| pair.iter().filter_map(position).collect()).collect();
        let sums = Sums::by_cells(&self.values, &self.axes, &groupings)?;
        Ok(self.with_estimator(|estimator, _| {
            let table = |(pools, grouping): (&Vec<Pool>, &Vec<usize>)| {
                let cells = pools.iter().zip(estimator.means(pools, grouping));
                cells.map(|(pool, mean)| PairCell { runs: pool.runs as u64, mean }).collect()
            };
            sums.pools.iter().zip(&groupings).map(table).collect()
        }))
    }

    pub(super) fn all_runs(&self) -> &Pool {
        &self.sums.pools[self.axes.all.len()][0]
    }

    pub(super) fn runs_made(&self) -> u64 {
        self.values.made_counts.iter().sum()
    }

    pub(super) fn with_estimator<T>(&self, work: impl FnOnce(&Estimator<'_>, &AdditiveFit<'_>) -> T) -> T {
        let plan = &self.numbering.plan;
        let fit = AdditiveFit::new(&self.axes, &self.sums.by_combination);
        let levels = self.axes.all.iter().find(|axis| axis.is_levels).map_or(1, |axis| axis.selected_count);
        // As much of the grid is taken to meet the condition as of the sample.
        let selected = self.values.selection.count as f64 / f64::from(self.numbering.combinations());
        let grid = plan.lists.grid_size() * selected * plan.levels.len().max(1) as f64 / levels as f64;
        let sampling = plan.sampled_settings().map(|_| SamplingError::new(&self.axes, &fit, levels, grid));
        let is_share = self.values.are_switches();
        let seeds = match self.values.source {
            _ if !plan.uses_seeds() => SeedDesign::Unused,
            ValueSource::Census(_) => SeedDesign::Counted,
            ValueSource::Rows | ValueSource::RowsElseFalse | ValueSource::RowsElseNever => SeedDesign::Known,
        };
        let missing = if sampling.is_some() && plan.levels.len() < 2 {
            Missing::Ignored
        } else if is_share && seeds != SeedDesign::Unused && self.all_runs().runs as u64 == self.runs_made() {
            Missing::Bounded
        } else {
            Missing::Unbounded
        };
        work(&Estimator { is_share, origin: self.sums.origin, seeds, missing, sampling: sampling.as_ref() }, &fit)
    }

    fn effect_of(&self, axis: usize, share: Share, estimator: &Estimator<'_>) -> ParameterEffect {
        let pools = &self.sums.pools[axis];
        let errors = estimator.errors(pools, &[axis]);
        let base = first_with_values(pools);
        let moves_with: Vec<_> = self.moving_with(axis).map(|other| self.axes.all[other].name).collect();
        let effect = |at: usize| {
            let pair = self.matched.as_ref().map_or([&pools[at], &pools[base]], |matched| matched.pair(axis, at));
            (base < at && moves_with.is_empty()).then(|| estimator.difference(pair, [errors[at], errors[base]]))?
        };
        // The mean is then of the other's value too, and no interval would hold for this one's alone.
        let of_its_own =
            |mean: Estimate| if moves_with.is_empty() { mean } else { Estimate::without_interval(mean.value) };
        let values = self.axes.all[axis].groups.iter().enumerate().map(|(at, group)| ValueEffect {
            value: group.first.clone(),
            up_to: group.last.clone(),
            runs: pools[at].runs as u64,
            mean: estimator.mean(&pools[at], errors[at]).map(of_its_own),
            effect: effect(at),
        });
        ParameterEffect {
            name: self.axes.all[axis].name,
            share: if let Share::Known(share) = share { Some(share) } else { None },
            is_too_small_to_tell: share == Share::TooSmallToTell,
            values: values.collect(),
            moves_with,
        }
    }

    /// Of equals, the one with more runs comes first, and then the earlier.
    fn best_combinations(&self, count: usize) -> Vec<usize> {
        let totals = self.ranking.as_ref().unwrap_or(&self.sums.by_combination);
        let has_several = self.values.selection.count > 1;
        let mut best: Vec<_> = (0..totals.len()).filter(|&at| totals[at].count > 0.0 && has_several).collect();
        let key = |at: usize| (self.order.merit(totals[at].mean()), totals[at].count);
        best.sort_by(|&a, &b| key(b).0.total_cmp(&key(a).0).then(key(b).1.total_cmp(&key(a).1)));
        best.truncate(count);
        best
    }

    fn described(&self, combination: usize, estimator: &Estimator<'_>) -> BestCombination {
        let totals = &self.sums.by_combination[combination];
        let values = self.numbering.swept_values(combination as u32);
        BestCombination {
            combination: combination as u64,
            parameters: values.map(|(name, value)| (name.to_owned(), value)).collect(),
            runs: totals.count as u64,
            mean: estimator.of_combination(totals),
        }
    }
}
