//! What a sweep says at its end: how its runs fared, and how to go on from there.

mod advice;
mod decline;
mod next_steps;
mod overview;
mod quality;
mod wins;

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value as Json;

pub(crate) use advice::Advice;
pub(crate) use decline::StrainDecline;
pub(crate) use quality::QualitySummary;

use super::plan::Numbering;
use super::{MemoryRows, MemoryTables};
use crate::sim::Flag;
use crate::store::Sql;
use crate::store::folder::{CheckedFolder, Folder, Runs, census_within, read_contents, run_count, shown_runs};
use crate::store::tables::{Census, CensusRow};
use crate::support::text::listed;
use crate::support::{Result, RunOptions, Spelled, Spelling, serialize};
use next_steps::NextSteps;
use overview::{CombinationCounts, Overview};
use wins::{LevelWins, Wins};

/// How the runs of a sweep, or of a shard, fared.
///
/// It displays as the text that `cellsweep sweep` ends with: the wins of levels, or else the flags, whether `low_strain` is still falling, and the best combinations; any
/// `quality_index`; and for a folder what to do next.
///
/// It serializes as the object that `cellsweep sweep --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SweepSummary {
    /// Runs that have been made.
    pub evaluated: u64,
    /// Of those, the ones that have rows.
    pub kept: u64,
    ended_early: u64,
    /// Of those made, the ones that are won.
    pub won: u64,
    /// Of those made, the stable ones.
    pub stable: u64,
    passed: Json,
    lost_low_strain_late: Option<u64>,
    best: Vec<CombinationCounts>,
    most_failed_flag: Option<&'static str>,
    quality_index: Option<QualitySummary>,
    can_be_won: u64,
    levels: Option<Vec<LevelWins>>,
    #[serde(serialize_with = "serialize::optional_path")]
    out: Option<PathBuf>,
    first_run_id: u64,
    skipped_combinations: usize,
    #[serde(skip)]
    overview: String,
    #[serde(skip)]
    advice: Option<Advice>,
    #[serde(skip)]
    next_steps: Option<NextSteps>,
}

impl SweepSummary {
    /// Reads the census of `runs`, and warns of strays.
    pub(crate) fn new(numbering: &Numbering, folder: &Folder, runs: &[Runs]) -> Result<Self> {
        let is_all = run_count(runs) == numbering.manifest.runs;
        let swept = numbering.plan.swept_columns();
        let contents = read_contents(folder, runs)?;
        let (covered, census) = census_within(folder, &contents.parts, runs)?;
        // A shard checks no parts but its own, and some folders DuckDB cannot open.
        let sql = if is_all { Sql::new(folder, &contents).ok() } else { None };
        let query =
            sql.map(|sql| if numbering.plan.has_win_check() { sql.wins(&swept) } else { sql.best_runs(&swept) });
        if let Some(warning) = &contents.stray_warning() {
            folder.options.warn(warning);
        }
        folder.warn_of_older_measures();
        let results = CheckedFolder { folder, contents };
        let quality =
            if folder.manifest.has_current_measures() { QualitySummary::read(&results, &covered)? } else { None };

        let mut summary = Self::of_census(numbering, &census, &covered, quality);
        summary.out = Some(folder.path.clone());
        summary.next_steps = Some(NextSteps::new(folder, numbering, query));
        Ok(summary)
    }

    /// From the census of the `covered` runs, with nothing about a folder.
    fn of_census(
        numbering: &Numbering,
        census: &[CensusRow],
        covered: &[Runs],
        quality_index: Option<QualitySummary>,
    ) -> Self {
        let overview = Overview::new(numbering, census);
        let is_part = run_count(covered) != numbering.manifest.runs && !covered.is_empty();
        let heading =
            if is_part { format!("Runs {}: ", listed(covered.iter().map(shown_runs), 4)) } else { String::new() };
        let Census { evaluated, kept, ended_early, won, stable, passed, .. } = overview.total;
        Self {
            evaluated,
            kept,
            ended_early,
            won,
            stable,
            passed: Flag::ALL.iter().map(|flag| flag.name()).zip(passed).collect(),
            lost_low_strain_late: overview.total.lost_low_strain_late(),
            best: overview.best(),
            most_failed_flag: overview.total.culprit().map(Flag::name),
            quality_index,
            can_be_won: overview.wins.as_ref().map_or(0, |wins| wins.total.evaluated),
            levels: overview.wins.as_ref().map(Wins::by_level),
            out: None,
            first_run_id: covered.first().map_or(0, |runs| runs.start),
            skipped_combinations: numbering.plan.skipped.as_ref().map_or(0, |(count, _)| *count),
            overview: heading + &overview.to_text(),
            advice: overview.advice(),
            next_steps: None,
        }
    }
}

impl MemoryTables {
    /// How the runs fared, if they are a sweep's.
    pub fn summary(&self) -> Option<SweepSummary> {
        let sweep = self.sweep()?;
        // Nothing can stop this, so it only fails if there are no measures.
        let quality = QualitySummary::read(&MemoryRows { tables: self, options: &RunOptions::new() }, &sweep.runs);
        Some(SweepSummary::of_census(&sweep.numbering, &self.census(), &sweep.runs, quality.ok().flatten()))
    }
}

impl fmt::Display for SweepSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, Spelling::Flags)
    }
}

impl Spelled for SweepSummary {
    fn write(&self, f: &mut dyn fmt::Write, spelling: Spelling) -> fmt::Result {
        f.write_str(&self.overview)?;
        if let Some(advice) = &self.advice {
            write!(f, "\n{}", advice.spelled(spelling))?;
        }
        if let Some(quality) = &self.quality_index {
            writeln!(f, "\n{quality}")?;
        }
        if let Some(next_steps) = &self.next_steps {
            write!(f, "\n{}", next_steps.spelled(spelling))?;
        }
        Ok(())
    }
}
