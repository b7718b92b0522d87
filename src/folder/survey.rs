//! Finds out which runs a folder holds, without changing it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::SystemTime;

use super::claims::claims;
use super::part::Checksum;
use super::{Folder, Part, Runs, lock, overlap, part_number};
use crate::error::{OrCannot, Result, refuse};
use crate::output::disk;
use crate::tables::Table;
use crate::text::shown_path;

#[derive(Debug, Default)]
pub(crate) struct Survey {
    /// Whole, in order and disjoint.
    pub parts: Vec<Part>,
    pub faults: Vec<Fault>,
    /// The runs on which processes are at work.
    pub claims: Vec<Runs>,
    /// Whether a killed process left a part half moved in.
    pub needs_recovery: bool,
}

/// A part that does not count, and must be removed before its runs are redone.
#[derive(Debug)]
pub(crate) struct Fault {
    pub first: u64,
    pub file: PathBuf,
    pub problem: &'static str,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", shown_path(&self.file), self.problem)
    }
}

impl Survey {
    /// What the parts leave out of `runs`.
    pub(crate) fn gaps(&self, runs: &Runs) -> Vec<Runs> {
        let (mut gaps, mut next) = (Vec::new(), runs.start);
        for part in self.parts.iter().filter(|part| overlap(&part.runs, runs)) {
            gaps.push(next..part.runs.start);
            next = part.runs.end;
        }
        gaps.push(next..runs.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    pub(crate) fn missing(&self, runs: &Runs) -> u64 {
        self.gaps(runs).iter().map(|gap| gap.end - gap.start).sum()
    }
}

impl Folder {
    pub(crate) fn all_runs(&self) -> Runs {
        0..self.manifest.runs
    }

    /// Reads and checks every part that has some of `runs`.
    pub(crate) fn survey(&self, runs: &Runs) -> Result<Survey> {
        let _lock = lock::for_reading(&self.work(), &self.stop)?;
        self.survey_unlocked(runs)
    }

    /// For callers that hold a lock already.
    pub(super) fn survey_unlocked(&self, runs: &Runs) -> Result<Survey> {
        let claims = claims(&self.work(), SystemTime::now())?.into_iter();
        let claims = claims.filter(|claim| claim.liveness.may_be_working()).map(|claim| claim.runs).collect();
        let needs_recovery = !self.ready_parts()?.is_empty();
        let mut survey = Survey { claims, needs_recovery, ..Survey::default() };
        let mut firsts = BTreeSet::new();
        for table in self.manifest.tables() {
            firsts.extend(disk::names(&self.path.join(table.name()))?.iter().filter_map(|name| part_number(name)));
        }

        let mut covered = 0;
        for &first in firsts.range(..runs.end) {
            self.stop.check()?;
            let fault = |table, problem| Fault { first, file: self.file(table, first), problem };
            let Some(part) = self.sealed_part(first)? else {
                let problem = if self.file(Table::Census, first).exists() { "is damaged" } else { "is missing" };
                survey.faults.extend(runs.contains(&first).then(|| fault(Table::Census, problem)));
                continue;
            };
            if first < covered {
                survey
                    .faults
                    .extend(runs.contains(&first).then(|| fault(Table::Census, "repeats runs of an earlier part")));
            } else if part.runs.end <= runs.start {
                covered = part.runs.end;
            } else if let Some((table, problem)) = self.first_bad_file(&part)? {
                survey.faults.push(fault(table, problem));
            } else {
                covered = part.runs.end;
                survey.parts.push(part);
            }
        }
        Ok(survey)
    }

    fn sealed_part(&self, first: u64) -> Result<Option<Part>> {
        let path = self.file(Table::Census, first);
        match Part::read(&path)?.filter(|part| part.runs.start == first) {
            Some(part) if part.plan != self.manifest.fingerprint() => {
                refuse!(
                    "{} belongs to another plan than plan.json; were folders of different sweeps copied together?",
                    shown_path(&path)
                )
            }
            part => Ok(part),
        }
    }

    fn first_bad_file(&self, part: &Part) -> Result<Option<(Table, &'static str)>> {
        for table in self.manifest.tables().filter(|&table| table != Table::Census) {
            let path = self.file(table, part.runs.start);
            if !path.exists() {
                return Ok(Some((table, "is missing")));
            }
            if part.files.get(table.name()) != Some(&Checksum::of(&path).or_cannot("read", &path)?) {
                return Ok(Some((table, "is damaged")));
            }
        }
        Ok(None)
    }
}
