//! Finds out which runs a folder holds, without changing it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::claims::claims;
use super::part::Checksum;
use super::recognise::{self, TableFile};
use super::{FileName, Folder, Part, Purpose, Runs, lock, overlap};
use crate::error::{ErrorKind, OrCannot, Result, refuse};
use crate::tables::Table;
use crate::text::{counted, listed, shown_path};

/// What file browsers leave in any folder that they show. No reader takes these for rows.
const BROWSERS_FILES: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];
/// Without file locks a reader can catch a part as it is moved in, so it looks again before it reports a fault.
const SECOND_LOOKS: usize = 3;
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

#[derive(Debug, Default)]
pub(crate) struct Contents {
    /// Whole, in order and disjoint.
    pub parts: Vec<Part>,
    pub faults: Vec<Fault>,
    pub strays: Vec<Stray>,
    /// The runs on which processes are at work.
    pub claims: Vec<Runs>,
    /// Whether a killed process left a part half moved in.
    pub needs_recovery: bool,
}

/// Something else among the tables or scenarios, with the first run that its name stands for if it has a part's.
type Stray = (PathBuf, Option<u64>);

/// A file that is not as it was written. If it is a table's, its part does not count, and goes before its runs are redone.
#[derive(Debug)]
pub(crate) struct Fault {
    pub name: FileName,
    pub file: PathBuf,
    pub problem: &'static str,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", shown_path(&self.file), self.problem)
    }
}

impl Contents {
    /// What the parts leave out of `runs`.
    pub(crate) fn gaps(&self, runs: &Runs) -> Vec<Runs> {
        let mut gaps = Vec::new();
        let mut next = runs.start;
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

    /// One that has the name of a part that may yet be written.
    pub(super) fn stray_in_the_way(&self, runs: &Runs) -> Option<&Path> {
        let gaps = self.gaps(runs);
        let is_needed = |first: u64| gaps.iter().any(|gap| gap.contains(&first));
        self.strays.iter().find(|(_, first)| first.is_some_and(is_needed)).map(|(path, _)| path.as_path())
    }

    /// About the strays that a query on `*.parquet` would take in.
    pub(crate) fn stray_warning(&self) -> Option<String> {
        let paths = self.strays.iter().map(|(path, _)| shown_path(path)).filter(|path| path.ends_with(".parquet"));
        let paths = listed(paths, 3);
        (!paths.is_empty()).then(|| {
            format!("stray among the tables: {paths}; cellsweep leaves it out, but a query on *.parquet would not")
        })
    }
}

impl Folder {
    pub(crate) fn all_runs(&self) -> Runs {
        0..self.manifest.runs
    }

    /// What a reader should know about a survey of all runs. A search may rightly end with fewer finds than it wanted.
    pub(crate) fn warnings(&self, contents: &Contents) -> Vec<String> {
        let missing = contents.missing(&self.all_runs());
        let is_unfinished = missing > 0 && self.manifest.purpose != Purpose::Search;
        let unfinished = || format!("{} is unfinished: it lacks {}", shown_path(&self.path), counted(missing, "run"));
        is_unfinished.then(unfinished).into_iter().chain(contents.stray_warning()).collect()
    }

    /// Reads and checks every part that has some of `runs`.
    pub(crate) fn contents(&self, runs: &Runs) -> Result<Contents> {
        self.read_with_contents(runs, Ok)
    }

    /// Also calls `read`, before any writer can merge the parts away.
    pub(crate) fn read_with_contents<T>(&self, runs: &Runs, read: impl Fn(Contents) -> Result<T>) -> Result<T> {
        let _lock = lock::for_reading(&self.work(), &self.stop)?;
        for _ in 0..SECOND_LOOKS {
            match self.contents_unlocked(runs) {
                Ok(contents) if !contents.faults.is_empty() && !contents.claims.is_empty() => {}
                found => match found.and_then(&read) {
                    Err(error) if error.kind() == ErrorKind::Failed && self.work().exists() => {}
                    result => return result,
                },
            }
            std::thread::sleep(BETWEEN_LOOKS);
        }
        self.contents_unlocked(runs).and_then(read)
    }

    /// For callers that hold a lock already.
    pub(super) fn contents_unlocked(&self, runs: &Runs) -> Result<Contents> {
        let claims = claims(&self.work(), SystemTime::now())?.into_iter();
        let claims = claims.filter(|claim| claim.liveness.may_be_working()).map(|claim| claim.runs).collect();
        let needs_recovery = !self.ready_parts()?.is_empty();
        let (firsts, strays) = self.parts_and_strays()?;
        let mut contents = Contents { strays, claims, needs_recovery, ..Contents::default() };

        let mut covered = 0;
        for &first in firsts.range(..runs.end) {
            self.stop.check()?;
            let fault =
                |table, problem| Fault { name: FileName::Part(table, first), file: self.file(table, first), problem };
            let Some(part) = self.sealed_part(first)? else {
                // Nothing says where this part ends, so it may hold some of `runs` wherever it starts.
                let problem = if self.file(Table::Census, first).exists() { "is damaged" } else { "is missing" };
                contents.faults.push(fault(Table::Census, problem));
                continue;
            };
            if first < covered {
                contents
                    .faults
                    .extend(overlap(&part.runs, runs).then(|| fault(Table::Census, "repeats runs of an earlier part")));
            } else if !overlap(&part.runs, runs) {
                covered = part.runs.end;
            } else if let Some((table, problem)) = self.first_bad_file(&part)? {
                contents.faults.push(fault(table, problem));
            } else {
                covered = part.runs.end;
                contents.parts.push(part);
            }
        }
        Ok(contents)
    }

    /// A part is there if at least one of its files is cellsweep's.
    fn parts_and_strays(&self) -> Result<(BTreeSet<u64>, Vec<Stray>)> {
        let subfolders: BTreeSet<_> = self.manifest.subfolders().chain(Table::ALL.map(Table::name)).collect();
        let mut files = FileName::list(&self.path, subfolders)?;
        files.retain(|(path, _)| !BROWSERS_FILES.iter().any(|name| path.ends_with(name)));
        files.iter_mut().for_each(|(_, name)| *name = name.filter(|&name| self.manifest.uses(name)));
        // Links are followed, as a reader would.
        let is_table_file =
            |path: &Path| recognise::table_file(&path.canonicalize().unwrap_or(path.to_owned())) != TableFile::Other;
        let mut firsts = BTreeSet::new();
        for (path, name) in &files {
            if let Some(FileName::Part(_, first)) = *name
                && !firsts.contains(&first)
                && is_table_file(path)
            {
                firsts.insert(first);
            }
        }
        let strays = files.into_iter().filter_map(|(path, name)| match name {
            Some(FileName::Part(_, first)) => (!firsts.contains(&first)).then_some((path, Some(first))),
            Some(FileName::Placeholder(_)) => (!is_table_file(&path)).then_some((path, None)),
            Some(_) => None,
            None => Some((path, None)),
        });
        let strays = strays.collect();
        Ok((firsts, strays))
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
            self.stop.check()?;
            if !path.is_file() {
                return Ok(Some((table, "is missing")));
            }
            if part.files.get(table.name()) != Some(&Checksum::of(&path).or_cannot("read", &path)?) {
                return Ok(Some((table, "is damaged")));
            }
        }
        Ok(None)
    }
}
