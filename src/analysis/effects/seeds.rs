//! Why seeds differ: which features of a board predict the outcome among the runs of one combination.

use std::path::Path;

use serde::Serialize;

use super::analysis::Analysis;
use super::board_sample::{BoardRun, BoardSample, FEATURES, feature_fields};
use super::concordance::{Concordance, RatedRun};
use super::held_out::rate_held_out;
use super::notes::extending_command;
use super::values::ValueSource;
use super::{EffectsOutcome, Estimate};
use crate::store::tables::Table;
use crate::support::Result;
use crate::support::text::{counted, grouped, printable};

/// What the features of the boards say about the differences among the seeds of a combination.
///
/// An *AUC* is the chance that a run for which the outcome is true is told from one for which it is false. It is 0.5 for a guess,
/// and 1 at best. For a number, the upper half of a combination's runs counts as true.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SeedDifferences {
    /// The columns of `boards`, the best predictor first. It is empty if they cannot be compared, and the `summary` then says why.
    pub features: Vec<FeatureEffect>,
    /// The AUC of all features together, on seeds that were held out of the fit.
    pub held_out_auc: Option<Estimate>,
    /// The runs that were looked at.
    pub runs: u64,
    /// A sentence or two: how well all features do together, or why nothing can be said.
    pub summary: String,
    /// For a folder without the `boards` table, the command that adds it.
    pub command: Option<String>,
}

/// How well one feature of a board predicts the outcome, on its own.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FeatureEffect {
    /// Its column in `boards`.
    pub name: &'static str,
    /// In the direction in which it does better. `None` if it is the same on all boards of a combination.
    pub auc: Option<Estimate>,
    /// Whether the outcome is `higher` or `lower` where it is high. `None` unless that is more than chance.
    pub direction: Option<&'static str>,
}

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
            let how = if command.is_some() { "To add it, which runs no tick:" } else { "These results lack it." };
            return Ok(Some(SeedDifferences { command, ..only(&format!("The boards table would tell why. {how}")) }));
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
    let verdict = if is_sure { "" } else { " That can be chance." };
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
            format!("one with {of} from one without")
        } else {
            format!("one in the upper half of {of} from one in the lower")
        };
        format!("AUC is how often, among the runs of a combination, a board's feature tells {pair}. A guess has 0.5.")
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
