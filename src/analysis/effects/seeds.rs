//! Why seeds differ: which features of a board predict the outcome among the runs of one combination.

use std::path::Path;

use super::analysis::Analysis;
use super::board_sample::{BoardRun, BoardSample, FEATURES, feature_fields};
use super::concordance::{Concordance, RatedRun};
use super::held_out::rate_held_out;
use super::notes::extending_command;
use super::values::ValueSource;
use super::{EffectsOutcome, Estimate, FeatureEffect, SeedDifferences};
use crate::store::tables::Table;
use crate::support::Result;
use crate::support::text::{counted, grouped, printable};

impl Analysis<'_> {
    /// `None` if the seeds do not differ in the `outcome`. `folder` is where the results are, if they have one.
    pub(crate) fn seed_differences(
        &self,
        outcome: &EffectsOutcome,
        folder: Option<&Path>,
    ) -> Result<Option<SeedDifferences>> {
        let plan = &self.numbering.plan;
        if !plan.uses_seeds() || outcome.seed_share == 0.0 {
            return Ok(None);
        }
        let only = |summary: &str| SeedDifferences { summary: summary.to_owned(), ..SeedDifferences::default() };
        if self.values.source != ValueSource::Rows {
            return Ok(Some(only(
                "To tell why takes the boards of the runs that were not kept too, and so a sweep that keeps all.",
            )));
        }
        if !self.numbering.manifest.has(Table::Boards) {
            let tables = plan.extra_tables.with([Table::Boards]).as_flag();
            let command = folder.map(|folder| extending_command(folder, &tables));
            return Ok(Some(SeedDifferences {
                command,
                ..only("The boards table would tell why, and adding it runs no tick.")
            }));
        }

        let sample = BoardSample::read(self.values.results, self.numbering, &self.values)?;
        if sample.combinations().next().is_none() {
            return Ok(Some(only("Too few runs have their rows in the boards table to tell why.")));
        }
        let mut features = Vec::new();
        for (at, field) in feature_fields().into_iter().enumerate() {
            self.values.results.options().stop.check()?;
            features.push(FeatureEffect::of(field.def.name, at, &sample));
        }
        let strength = |feature: &FeatureEffect| feature.auc.map_or(0.0, |auc| auc.value);
        features.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        let together = rate_held_out(&sample);
        let mut summary = summary_of(&together);
        if (sample.len() as u64) < outcome.runs {
            summary += &format!(
                " These figures are of {} of the {}.",
                grouped(sample.len() as u64),
                counted(outcome.runs, "run")
            );
        }
        Ok(Some(SeedDifferences {
            features,
            held_out_auc: together.auc(),
            runs: sample.len() as u64,
            summary,
            command: None,
        }))
    }
}

impl FeatureEffect {
    fn of(name: &'static str, feature: usize, sample: &BoardSample) -> Self {
        let mut concordance = Concordance::new(sample.seeds);
        for runs in sample.combinations() {
            let rated =
                |run: &BoardRun| RatedRun { seed: run.seed, is_high: run.is_high, rating: run.features[feature] };
            concordance.add(&mut Vec::from_iter(runs.iter().map(rated)));
        }
        let auc = concordance.auc().filter(|_| concordance.varies);
        let is_reversed = auc.is_some_and(|auc| auc.value < 0.5);
        let reversed = |auc: Estimate| Estimate {
            value: 1.0 - auc.value,
            interval: auc.interval.map(|[low, high]| [1.0 - high, 1.0 - low]),
        };
        Self {
            name,
            auc: if is_reversed { auc.map(reversed) } else { auc },
            direction: concordance.is_beyond_chance(FEATURES).then_some(if is_reversed { "lower" } else { "higher" }),
        }
    }
}

fn summary_of(together: &Concordance) -> String {
    let Some(auc) = together.auc() else { return "There are too few seeds to hold some out.".to_owned() };
    let interval = auc.interval.map(|_| format!(" (95% interval {})", shown_interval(auc))).unwrap_or_default();
    let is_sure = auc.value > 0.5 && together.is_beyond_chance(FEATURES);
    let verdict = match auc.interval {
        _ if is_sure => "",
        Some([low, _]) if low > 0.5 => " But the seeds are too few to rule out chance.",
        _ => " That can be chance.",
    };
    format!("All features together have an AUC of {:.2} on seeds that were held out{interval}.{verdict}", auc.value)
}

fn shown_interval(auc: Estimate) -> String {
    auc.interval.map_or("-".to_owned(), |[low, high]| format!("{low:.2} to {high:.2}"))
}

impl SeedDifferences {
    /// What an AUC is, for the outcome that it is about.
    pub(crate) fn legend(outcome: &EffectsOutcome) -> String {
        let of = printable(&outcome.of);
        let pair = if outcome.is_share {
            format!("{of} is true in just one")
        } else {
            format!("just one is in the upper half of {of}")
        };
        format!("AUC is how often a feature tells two runs of a combination apart, if {pair}. A guess has 0.5.")
    }

    /// The first line has the headings. It is empty without features.
    pub(crate) fn table(&self, outcome: &EffectsOutcome) -> Vec<Vec<String>> {
        let headings = ["feature", "AUC", "95% interval", "where it is high"].map(str::to_owned).to_vec();
        let line = |&FeatureEffect { name, auc, direction }: &FeatureEffect| {
            let verdict = match direction {
                _ if auc.is_none() => "the same on all boards".to_owned(),
                None => "too weak to tell".to_owned(),
                Some(direction) if !outcome.is_share => format!("{} is {direction}", outcome.short_name("the mean")),
                Some(direction) => format!(
                    "{} is {} likely",
                    outcome.short_name("true"),
                    if direction == "higher" { "more" } else { "less" }
                ),
            };
            let [value, interval] =
                auc.map_or(["-".to_owned(), String::new()], |auc| [format!("{:.2}", auc.value), shown_interval(auc)]);
            vec![name.to_owned(), value, interval, verdict]
        };
        if self.features.is_empty() {
            Vec::new()
        } else {
            [headings].into_iter().chain(self.features.iter().map(line)).collect()
        }
    }
}
