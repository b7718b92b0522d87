//! What a reader has to be told beside the numbers of an analysis.

use std::path::Path;

use super::Analysis;
use super::estimator::{Estimator, Missing, SeedDesign};
use super::sampling::SamplingError;
use super::values::ValueSource;
use crate::sim::measures::ExtraTables;
use crate::sim::parameters::{Parameter, flags_for};
use crate::store::folder::PLAN_FILE;
use crate::support::ShellCommand;
use crate::support::text::{counted, grouped, listed, printable};
use crate::sweep::plan::{left_out_note, pair_names, shown_axis};

/// One combination is cheap beside a sweep, so it can have more seeds.
const MIN_FRESH_SEEDS: u64 = 500;
pub(super) const NEVER_NOTE: &str = "A tick that never came counts as one later than the run's last.";

impl Analysis<'_> {
    /// `least_seen` is the share of the variance that a sample can tell from chance.
    pub(super) fn notes(&self, estimator: &Estimator<'_>, least_seen: Option<f64>) -> Vec<String> {
        let of = printable(&self.order.formula.key()).into_owned();
        let notes = [
            self.unfinished_note(estimator),
            left_out_note(self.values.selection.left_out),
            self.coverage_note(&of),
            self.condition_note(),
            self.never_note(),
            self.constant_note(&of),
            self.seeds_note(estimator),
            estimator.sampling.map(|sampling| sample_note(sampling, least_seen)),
            self.confounding_note(),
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
            _ if self.values.selection.count == 1 => ".",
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
        let planned = self.values.selection.count as u64 * self.numbering.plan.count;
        let missing = Some(planned - self.runs_made()).filter(|&missing| missing > 0)?;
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

    /// Where the values come from, unless each run that is asked about has one in its row.
    fn coverage_note(&self, of: &str) -> Option<String> {
        if matches!(self.values.source, ValueSource::Census(_)) {
            return Some(format!(
                "Not all runs that are {of} were kept, so they are counted from the census. That does not say which seeds \
                 they have, so the intervals are wider than they need be, and effects are not paired."
            ));
        }
        nulls_note(of, self.all_runs().runs as u64, self.sums.nulls)
    }

    fn condition_note(&self) -> Option<String> {
        let meeting = self.all_runs().runs as u64 + self.sums.nulls;
        (!self.values.selection.has_whole_combinations() && meeting < self.runs_made()).then(|| {
            format!(
                "The condition leaves {} of {}. All figures are of those, and a parameter can also change which they are.",
                grouped(meeting),
                counted(self.runs_made(), "run")
            )
        })
    }

    fn never_note(&self) -> Option<String> {
        if !self.values.formula.counts_never_as_late() || self.values.are_switches() {
            return None;
        }
        let consequence = match (self.longest_of_differing_ticks(), &self.ranking) {
            (Some(_), Some(_)) => {
                " The runs differ in length, so for ranking the combinations it counts as later than the longest."
            }
            (Some(_), None) => " So a longer run can have a later one.",
            (None, _) => "",
        };
        Some(format!("{NEVER_NOTE}{consequence}"))
    }

    fn confounding_note(&self) -> Option<String> {
        let pairs = pair_names(&self.axes, &self.confounded)?;
        Some(format!(
            "In these runs {pairs} move together. Nothing tells which of such a pair makes a difference, so neither has a share \
             or an effect."
        ))
    }

    fn seeds_note(&self, estimator: &Estimator<'_>) -> Option<String> {
        match estimator.seeds {
            SeedDesign::Unused => Some("Each level is run as it is given, so no seed plays a part.".to_owned()),
            _ if self.numbering.plan.count == 1 => {
                Some("With one seed, nothing says how much others would differ.".to_owned())
            }
            _ => None,
        }
    }

    /// Names the parameters whose best pooled value is in no combination as good as the best.
    pub(super) fn pooling_note(&self, best: usize) -> Option<String> {
        let totals = self.ranking.as_ref().unwrap_or(&self.sums.by_combination);
        let best_merit = self.order.merit(totals[best].mean());
        let equals: Vec<_> =
            (0..totals.len()).filter(|&at| self.order.merit(totals[at].mean()) == best_merit).collect();
        let misleads = |&axis: &usize| {
            let merit = |group: usize| {
                self.sums.pools[axis][group].mean().map_or(f64::NEG_INFINITY, |mean| self.order.merit(mean))
            };
            let highest = (0..self.axes.all[axis].groups.len()).map(merit).fold(f64::NEG_INFINITY, f64::max);
            equals.iter().all(|&at| merit(self.axes.group(at, axis)) < highest)
        };
        // In a sample, the best combination is seldom in all the best pools, and that says nothing.
        if self.numbering.plan.sampled_settings().is_some() {
            return None;
        }
        let axes = 0..self.axes.all.len();
        let names =
            listed(axes.filter(misleads).map(|axis| shown_axis(self.axes.all[axis].name).to_owned()), usize::MAX);
        (!names.is_empty()).then(|| {
            let best = self.order.superlative();
            format!("The {best} combination does not have the {best} pooled value of {names}. Choose by whole combinations, not value by value.")
        })
    }

    /// The best of many is flattered by its seeds, which only fresh ones can put right. The command lacks its output.
    pub(crate) fn confirming_command(&self, combination: usize) -> Option<ShellCommand> {
        let plan = &self.numbering.plan;
        if !plan.levels.is_empty() {
            return None;
        }
        let parameters = self.numbering.parameters(combination as u32);
        let first_seed = plan.seed.checked_add_unsigned(plan.count)?;
        let count = plan.count.max(MIN_FRESH_SEEDS);
        parameters.recipe.check_seed(first_seed.checked_add_unsigned(count)?).ok()?;
        let filtered = self.values.selection.row_filters.iter().flat_map(|filter| &filter.fields);
        let tables: ExtraTables = self.order.formula.fields.iter().chain(filtered).map(|field| field.table).collect();
        let flags = flags_for(&parameters);
        let mut command = ShellCommand::new("sweep").flags(&flags);
        // The values that tell it from the other combinations are named, even if its preset has them.
        let swept = plan.swept_columns();
        for parameter in Parameter::recorded().filter(|parameter| swept.contains(&parameter.name)) {
            if !flags.split(' ').any(|word| word.strip_prefix("--") == Some(&parameter.flag())) {
                command = command.flags(&parameter.flag_for(&parameters));
            }
        }
        command = command.flags(&format!("--seed {first_seed} --count {count}"));
        if !plan.keep.keeps_all() {
            command = command.option("--keep", &plan.keep.texts().join(","));
        }
        let lacks_resilience = tables.measures && plan.lacks_resilience;
        Some(command.flags(&tables.as_flag()).flags(if lacks_resilience { "--no-resilience" } else { "" }))
    }
}

/// For a column or formula that has a value in so many `runs`, and is null in so many others.
pub(super) fn nulls_note(of: &str, runs: u64, nulls: u64) -> Option<String> {
    (nulls > 0).then(|| {
        format!(
            "{of} has a value in only {} of the {}. Its figures are of those alone, although the others may be the best \
             or the worst. To count them too, give them a value with coalesce.",
            grouped(runs),
            counted(runs + nulls, "run")
        )
    })
}

/// The command that widens the sweep in this folder by some `flags`.
pub(super) fn extending_command(folder: &Path, flags: &str) -> ShellCommand {
    ShellCommand::new("sweep").path(&folder.join(PLAN_FILE)).flags(flags).flags("--extend").out(folder)
}

fn sample_note(sampling: &SamplingError<'_>, least_seen: Option<f64>) -> String {
    if sampling.is_too_small() {
        return "This sample has too few combinations to tell any effect from chance.".to_owned();
    }
    let limit = least_seen.map(|share| {
        format!(
            " A share below about {:.1}% can be too small to tell from chance. So can a larger one of a pair.",
            (100.0 * share).clamp(0.1, 100.0)
        )
    });
    format!("The combinations are a sample, and the intervals allow for that.{}", limit.unwrap_or_default())
}
