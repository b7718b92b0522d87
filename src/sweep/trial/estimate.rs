//! What a sweep would take, for `sweep --dry-run`.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde::Serializer;

use super::estimate;
use crate::store::folder::{Folder, Runs, TableSet, read_contents, run_count};
use crate::support::text::{aligned, counted, grouped, shown_bytes, shown_time};
use crate::support::{Result, RunOptions};
use crate::sweep::plan::{Numbering, Shard, warn_of_costs};
use crate::sweep::running::{BlockTask, LeftToDo};

/// What a sweep would take, from [`Sweep::estimate`](crate::Sweep::estimate). It displays as a few lines of text.
///
/// It serializes as the object that `cellsweep sweep --dry-run --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SweepEstimate {
    /// The combinations of the plan.
    pub combinations: u64,
    /// How many its values and levels make, with those that are not sampled or make no board. It can be beyond any integer.
    pub grid: f64,
    /// Seeds for each combination.
    pub seeds: u64,
    /// The runs of the plan, or of the shard if there is one.
    pub runs: u64,
    /// Of those, the ones that the folder does not have yet.
    pub runs_to_make: u64,
    /// The earlier runs for which tables that an extension adds are to be filled.
    pub runs_to_fill: u64,
    /// The earlier runs whose older measures are to be made again.
    pub runs_to_remeasure: u64,
    /// The time that this takes, on the threads of this machine that it would use.
    #[serde(rename = "seconds", serialize_with = "exact_seconds")]
    pub time: Duration,
    /// How many threads that is.
    pub threads: usize,
    /// The size of the tables that it adds.
    pub bytes: u64,
    /// The runs that were made for the estimate.
    pub tried_runs: u64,
    /// Whether some runs are too long for a trial. The time and size are then only the least that it takes.
    pub is_lower_bound: bool,
}

fn exact_seconds<S: Serializer>(time: &Duration, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_secs_f64())
}

impl SweepEstimate {
    /// `resumed` is the folder, if it holds this sweep or a narrower one.
    pub(crate) fn new(
        numbering: &Numbering,
        shard: Option<Shard>,
        resumed: Option<&Path>,
        extends: bool,
        options: RunOptions,
    ) -> Result<Self> {
        let runs = numbering.runs_of(shard);
        warn_of_costs(numbering, &runs, &options);
        let path = resumed.map(Path::to_owned).unwrap_or_default();
        let folder = Folder { path, manifest: numbering.manifest.clone().with_current_measures(), options };
        let mut outdated: Vec<Runs> = Vec::new();
        let (gaps, parts) = if resumed.is_some() {
            let checked = if folder.needs_remeasuring()? { folder.manifest.all_runs() } else { runs.clone() };
            let contents = read_contents(&folder, &checked)?;
            outdated.extend(contents.without_measures().map(|part| part.runs.clone()));
            (contents.gaps(&runs), contents.parts)
        } else {
            (vec![(TableSet::Original, runs.clone())], Vec::new())
        };
        let left = LeftToDo::of(gaps.clone());
        let keeps_older_measures = numbering.manifest.measures_version() < folder.manifest.measures_version();
        if keeps_older_measures && !extends && left.to_make + left.to_fill == 0 {
            outdated.clear();
        }
        let runs_to_remeasure = run_count(&outdated);
        let tasks =
            gaps.into_iter().map(|(set, gaps)| (BlockTask::Fill(set), gaps)).chain([(BlockTask::Remeasure, outdated)]);
        let cost = estimate(numbering, &folder, &parts, tasks.collect())?;
        let plan = &numbering.plan;
        Ok(Self {
            combinations: numbering.combinations().into(),
            grid: plan.lists.grid_size() * plan.levels.len().max(1) as f64,
            seeds: plan.count,
            runs: run_count(&runs),
            runs_to_make: left.to_make,
            runs_to_fill: left.to_fill,
            runs_to_remeasure,
            time: Duration::try_from_secs_f64(cost.seconds).unwrap_or(Duration::MAX),
            threads: folder.options.thread_count(),
            bytes: cost.bytes as u64,
            tried_runs: cost.tried_runs,
            is_lower_bound: cost.is_incomplete,
        })
    }
}

impl fmt::Display for SweepEstimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.runs_to_make + self.runs_to_fill + self.runs_to_remeasure == 0 {
            return writeln!(f, "There is nothing to do: of {}, none is still to make.", counted(self.runs, "run"));
        }
        let mut combinations = grouped(self.combinations);
        if self.grid > self.combinations as f64 {
            let grid = if self.grid < 1e15 { grouped(self.grid as u64) } else { format!("{:.2e}", self.grid) };
            combinations += &format!(" of the {grid} that the values make");
        }
        let whose = if self.runs < self.combinations * self.seeds { " in this shard" } else { "" };
        let mut runs =
            format!("{}{whose}, with {} for each combination", grouped(self.runs), counted(self.seeds, "seed"));
        if self.runs_to_make < self.runs {
            runs += &format!("; {} still to make", grouped(self.runs_to_make));
        }
        if self.runs_to_fill > 0 {
            runs += &format!(", and {} to replay for added tables", grouped(self.runs_to_fill));
        }
        if self.runs_to_remeasure > 0 {
            runs += &format!(", and {} to replay for new measures", grouped(self.runs_to_remeasure));
        }
        let about = if self.is_lower_bound { "at least" } else { "about" };
        let time = format!("{about} {} on {}", shown_time(self.time), counted(self.threads, "thread"));
        let size = match self.bytes {
            0 if self.is_lower_bound => "unknown".to_owned(),
            bytes => format!("{about} {} in a folder", shown_bytes(bytes.into())),
        };
        let lines = [("Combinations", combinations), ("Runs", runs), ("Time", time), ("Size", size)];
        f.write_str(&aligned(lines.map(|(name, value)| vec![name.to_owned(), value])))?;
        let too_long = if self.is_lower_bound { ", as others were too long to try" } else { "" };
        writeln!(f, "\nEstimated from a trial of {}{too_long}. Nothing is written.", counted(self.tried_runs, "run"))
    }
}
