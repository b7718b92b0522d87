//! `status`: what is done in a folder, and what is wrong there.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use serde::Serialize;
use serde::Serializer;
use serde_json::json;

use super::folder::{Fault, Folder, Part, Purpose, read_contents, run_count, scenario_faults};
use super::tables::Table;
use crate::support::text::shown_path;
use crate::support::{Result, serialize};

/// What is done in a folder, and what is wrong there.
///
/// It serializes as the object that `cellsweep status --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FolderStatus {
    /// The operation that wrote it.
    #[serde(rename = "command")]
    pub purpose: Purpose,
    /// The version of its format.
    pub format_version: u64,
    /// That of the definitions that its measures follow, if it has any.
    pub measures_version: Option<u32>,
    finished: bool,
    /// The runs of its plan.
    pub runs: u64,
    /// Of those, the ones that all its tables have.
    pub done: u64,
    /// The number of the others.
    pub missing: u64,
    /// Of those, how many have been made, and only lack their rows in tables that an extension has added, or in measures that are
    /// being made again.
    pub unfilled: u64,
    /// How often it has been extended.
    pub extensions: usize,
    /// The rows in `runs`.
    pub kept: u64,
    /// The parts that are whole.
    pub parts: usize,
    /// The size of their tables.
    pub bytes: u64,
    /// The tables that it has.
    pub tables: Vec<Table>,
    /// The runs that are missing, by `run_id`.
    #[serde(serialize_with = "serialize_ranges")]
    pub missing_runs: Vec<Range<u64>>,
    /// The runs on which processes are at work.
    #[serde(serialize_with = "serialize_ranges")]
    pub running: Vec<Range<u64>>,
    /// The files that are missing, damaged or changed.
    pub damaged: Vec<Damage>,
    /// What lies among its tables and scenarios, but is no part of them.
    #[serde(rename = "stray", serialize_with = "serialize::paths")]
    pub strays: Vec<PathBuf>,
    /// The version of cellsweep that began it.
    #[serde(skip)]
    pub cellsweep_version: String,
}

/// Each with its `first` and its `last` run.
fn serialize_ranges<S: Serializer>(ranges: &[Range<u64>], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_seq(ranges.iter().map(|runs| json!({ "first": runs.start, "last": runs.end - 1 })))
}

/// A file that is not as it was written. It displays as a sentence.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Damage {
    /// The file.
    #[serde(serialize_with = "serialize::path")]
    pub file: PathBuf,
    /// What is wrong with it, such as "is missing".
    pub problem: &'static str,
}

impl Damage {
    pub(crate) fn of(fault: &Fault) -> Self {
        Self { file: fault.file.clone(), problem: fault.problem }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", shown_path(&self.file), self.problem)
    }
}

impl FolderStatus {
    /// Whether no run is missing and no file damaged.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Checks every file.
    pub(super) fn of(folder: &Folder) -> Result<FolderStatus> {
        let all_runs = folder.manifest.all_runs();
        let contents = read_contents(folder, &all_runs)?;
        let scenario_faults = scenario_faults(folder, &contents.parts)?;
        let faults = contents.faults.iter().chain(&scenario_faults);
        let mut damaged: Vec<_> = faults.map(Damage::of).collect();
        if let Some(ready) = contents.half_moved() {
            damaged
                .push(Damage { file: ready.clone(), problem: "has rows that are still to be moved into the tables" });
        }
        let missing_runs = contents.missing_runs(&all_runs);
        Ok(Self {
            purpose: folder.purpose(),
            tables: folder.tables(),
            format_version: folder.manifest.format_version,
            measures_version: folder.measures_version(),
            cellsweep_version: folder.manifest.cellsweep_version.clone(),
            extensions: folder.manifest.segments.len() - 1,
            runs: folder.manifest.runs,
            done: folder.manifest.runs - run_count(&missing_runs),
            missing: run_count(&missing_runs),
            finished: missing_runs.is_empty() && damaged.is_empty(),
            unfilled: run_count(&missing_runs) - contents.not_made(&all_runs),
            missing_runs,
            kept: contents.parts.iter().map(|part| part.rows).sum(),
            parts: contents.all_parts().count(),
            bytes: contents.all_parts().map(Part::bytes).sum(),
            damaged,
            strays: contents.strays,
            running: contents.claims,
        })
    }
}
