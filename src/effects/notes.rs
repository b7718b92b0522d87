//! What a reader has to be told beside the numbers of an analysis.

use std::path::Path;

use super::Analysis;
use super::estimator::{Estimator, Missing, Seeds};
use super::sampling::SamplingError;
use super::values::Source;
use crate::command::Command;
use crate::output::free_name;
use crate::tables::Table;
use crate::text::{counted, grouped, listed, printable};

/// One combination is cheap beside a sweep, so it can have more seeds.
const FEWEST_FRESH_SEEDS: u64 = 500;

impl Analysis<'_> {
    /// `least_seen` is the share of the variance that a sample can tell from chance.
    pub(super) fn notes(&self, estimator: &Estimator<'_>, least_seen: Option<f64>) -> Vec<String> {
        let of = printable(&self.order.formula.key()).into_owned();
        let notes = [
            self.unfinished_note(estimator),
            self.coverage_note(&of),
            self.constant_note(&of),
            self.seeds_note(estimator),
            estimator.sampling.map(|sampling| sample_note(sampling, least_seen)),
            self.numbering.plan.skipped.as_ref().map(|_| {
                let effects = match self.matched {
                    Some(_) => "An effect is of just the combinations that the two values share, so go by that.",
                    None => "An effect can then be due to those others, and even have the wrong sign.",
                };
                format!("Some combinations make no board, so a parameter's values are pooled over different others. {effects}")
            }),
        ];
        notes.into_iter().flatten().collect()
    }

    pub(super) fn is_constant(&self) -> bool {
        let mut with_values = self.sums.by_combination.iter().filter(|totals| totals.count > 0.0).peekable();
        let first = with_values.peek().map(|totals| totals.mean());
        with_values.all(|totals| totals.scatter == 0.0 && Some(totals.mean()) == first)
    }

    fn constant_note(&self, of: &str) -> Option<String> {
        let consequence = match of {
            _ if self.numbering.combinations() == 1 => ".",
            // Other columns are known only for the runs that were kept.
            "stable" if self.numbering.plan.keep.keeps_all() => {
                ", so no parameter has an effect on it here. The effects on strained_cells or total_score may still tell the \
                 settings apart."
            }
            _ => ", so no parameter has an effect on it here.",
        };
        (self.all_runs().runs > 1.0 && self.is_constant())
            .then(|| format!("{of} is the same in every run{consequence}"))
    }

    fn unfinished_note(&self, estimator: &Estimator<'_>) -> Option<String> {
        let missing = Some(self.numbering.manifest.runs - self.runs_made()).filter(|&missing| missing > 0)?;
        let all = self.all_runs();
        let lacks = format!("The sweep is unfinished: it lacks {}", counted(missing, "run"));
        let alike = "Each combination that has runs counts alike, however many it has.";
        if all.begun == all.planned {
            return Some(format!("{lacks}. {alike}"));
        }
        let far_off = "Pooled values and shares of the variance are of those alone, and can be far off.";
        let consequence = match estimator.missing {
            Missing::Ignored => "So far it is a smaller sample.".to_owned(),
            Missing::Bounded => format!("{far_off} The intervals allow for anything that the others may give."),
            Missing::Unbounded => format!("{far_off} A value that lacks a combination has no interval."),
        };
        let combinations = counted(all.planned - all.begun, "combination");
        Some(format!("{lacks}, with all those of {combinations}. {alike} {consequence}"))
    }

    /// Which runs the values are of, unless they are of all that were made.
    fn coverage_note(&self, of: &str) -> Option<String> {
        let runs = self.all_runs().runs as u64;
        let some = format!("{} of the {}", grouped(runs), counted(self.runs_made(), "run"));
        let keep = self.numbering.plan.keep;
        match self.values.source {
            Source::Census(_) => Some(format!(
                "Not all runs that are {of} were kept, so they are counted from the census. That does not say which seeds \
                 they have, so the intervals are wider than they need be, and effects are not paired."
            )),
            _ if runs == self.runs_made() || (runs == 0 && keep.keeps_all()) => None,
            _ if keep.keeps_all() => Some(format!(
                "{of} has a value in only {some}. Its figures are of those alone, although the others may be the best or the \
                 worst. To count them too, give them a value with coalesce."
            )),
            _ => Some(format!(
                "Only runs that are {} were kept, so {of} is known for just {some}. Its figures are of those alone, and say \
                 nothing of the others.",
                keep.names().join(" and ")
            )),
        }
    }

    fn seeds_note(&self, estimator: &Estimator<'_>) -> Option<String> {
        let plan = &self.numbering.plan;
        let hint = if plan.has_win_check() && !self.order.formula.is_won() {
            " For the share of wins, take the effects of won."
        } else {
            ""
        };
        match estimator.seeds {
            Seeds::Unused => Some(format!("Each level is run as it is given, so no seed plays a part.{hint}")),
            _ if plan.count == 1 => Some(format!("With one seed, nothing says how much others would differ.{hint}")),
            _ => (!hint.is_empty()).then(|| hint.trim_start().to_owned()),
        }
    }

    /// Names the parameters whose best pooled value is in no combination as good as the best.
    pub(super) fn pooling_note(&self, best: usize) -> Option<String> {
        let totals = &self.sums.by_combination;
        let best_merit = self.merit(totals[best].mean());
        let equals: Vec<_> = (0..totals.len()).filter(|&at| self.merit(totals[at].mean()) == best_merit).collect();
        let misleads = |&axis: &usize| {
            let merit =
                |group: usize| self.sums.pools[axis][group].mean().map_or(f64::NEG_INFINITY, |mean| self.merit(mean));
            let highest = (0..self.axes.all[axis].groups.len()).map(merit).fold(f64::NEG_INFINITY, f64::max);
            equals.iter().all(|&at| merit(self.axes.group(at, axis)) < highest)
        };
        // In a sample, the best combination is seldom in all the best pools, and that says nothing.
        let axes = (0..self.axes.all.len()).filter(|_| self.numbering.plan.sampled_settings().is_none());
        let names = listed(axes.filter(misleads).map(|axis| self.axes.all[axis].name.to_owned()), usize::MAX);
        (!names.is_empty()).then(|| {
            format!("The best combination does not have the best pooled value of {names}. Choose by whole combinations, not value by value.")
        })
    }

    /// The best of many is flattered by its seeds, which only fresh ones can put right.
    pub(super) fn confirming_command(&self, combination: usize) -> Option<String> {
        let plan = &self.numbering.plan;
        let parameters = Some(self.numbering.parameters(combination as u32)).filter(|_| plan.levels.is_empty())?;
        let first_seed = plan.seed.checked_add_unsigned(plan.count)?;
        let count = plan.count.max(FEWEST_FRESH_SEEDS);
        parameters.recipe.check_seed(first_seed.checked_add_unsigned(count)?).ok()?;
        let has_measures = self.order.formula.fields.iter().any(|field| field.table == Table::Measures);
        let keep =
            if plan.keep.keeps_all() { String::new() } else { format!("--keep {}", plan.keep.names().join(",")) };
        let command = Command::new("sweep")
            .flags(&parameters.flags())
            .flags(&format!("--seed {first_seed} --count {count}"))
            .flags(&keep)
            .flags(if has_measures { "--tables measures" } else { "" })
            .flags(if has_measures && plan.lacks_resilience { "--no-resilience" } else { "" });
        Some(command.out(&free_name(Path::new("fresh"), |_| false)).to_string())
    }
}

fn sample_note(sampling: &SamplingError<'_>, least_seen: Option<f64>) -> String {
    if sampling.is_too_small() {
        return "This sample has too few combinations to tell any effect from chance.".to_owned();
    }
    let limit = least_seen.map(|share| {
        format!(
            " A share below about {:.1}% can be lost in chance, and then counts as 0. So can a larger one of a pair.",
            (100.0 * share).clamp(0.1, 100.0)
        )
    });
    format!("The combinations are a sample, and the intervals allow for that.{}", limit.unwrap_or_default())
}
