//! Finds out which runs a folder holds, without changing it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::claims::claims;
use super::part::Checksum;
use super::{FileName, Folder, Part, PartId, Purpose, Runs, TableSet, common, joined, lock, run_count, touches};
use crate::error::{ErrorKind, OrCannot, Result, refuse};
use crate::tables::Table;
use crate::text::{counted, listed, shown_path};

/// What file browsers leave in any folder that they show. No reader takes these for rows.
const BROWSERS_FILES: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];
/// Without file locks a reader can catch a part as it is moved in, so it looks again before it reports a fault.
const SECOND_LOOKS: usize = 3;
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// What a folder holds of some runs.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    /// The whole parts of the runs' original tables, and those of added tables. Each list is in the order of its ids.
    pub parts: Vec<Part>,
    added_parts: Vec<Part>,
    /// The folder's [sets of tables](super::Manifest::table_sets).
    sets: Vec<(TableSet, Runs)>,
    pub faults: Vec<Fault>,
    /// What else lies among the tables and scenarios.
    pub strays: Vec<PathBuf>,
    /// The runs on which processes are at work.
    pub claims: Vec<Runs>,
    /// Whether a killed process left a part half moved in.
    pub needs_recovery: bool,
}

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
    pub(crate) fn all_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().chain(&self.added_parts)
    }

    /// The parts of one set of tables, in the order of their runs.
    pub(super) fn parts_of(&self, set: TableSet) -> impl Iterator<Item = &Part> {
        self.all_parts().filter(move |part| part.id().set == set)
    }

    /// The parts that can have rows in a table, in the order of their runs.
    pub(crate) fn parts_with(&self, table: Table) -> Vec<Part> {
        let added = self.added_parts.iter().filter(|_| table != Table::Census);
        added.chain(&self.parts).filter(|part| part.tables().any(|other| other == table)).cloned().collect()
    }

    /// Takes in a part, in place of those of its tables that start within it.
    pub(super) fn insert(&mut self, new: Part) {
        let parts = if new.id().set == TableSet::Original { &mut self.parts } else { &mut self.added_parts };
        parts.retain(|part| part.id().set != new.id().set || !new.runs.contains(&part.runs.start));
        parts.insert(parts.partition_point(|part| part.id() < new.id()), new);
    }

    /// Each set of tables, with those of `runs` that it is for.
    pub(crate) fn sets_within(&self, runs: &[Runs]) -> Vec<(TableSet, Vec<Runs>)> {
        let within = |all: &Runs| runs.iter().map(|runs| common(runs, all)).filter(|runs| !runs.is_empty()).collect();
        self.sets.iter().map(|(set, all)| (*set, within(all))).collect()
    }

    /// Each set of tables, with those of `runs` that it is for and still lacks.
    pub(crate) fn gaps(&self, runs: &[Runs]) -> Vec<(TableSet, Vec<Runs>)> {
        let gaps_of = |(set, ranges): (TableSet, Vec<Runs>)| {
            let mut gaps = Vec::new();
            for runs in ranges {
                let mut next = runs.start;
                for part in self.parts_of(set).filter(|part| !common(&part.runs, &runs).is_empty()) {
                    gaps.push(next..part.runs.start);
                    next = part.runs.end;
                }
                gaps.push(next..runs.end);
            }
            gaps.retain(|gap| !gap.is_empty());
            (set, gaps)
        };
        self.sets_within(runs).into_iter().map(gaps_of).collect()
    }

    /// Those of `runs` that any table still lacks.
    pub(crate) fn missing_runs(&self, runs: &[Runs]) -> Vec<Runs> {
        joined(self.gaps(runs).into_iter().flat_map(|(_, gaps)| gaps).collect())
    }

    pub(crate) fn missing(&self, runs: &[Runs]) -> u64 {
        run_count(&self.missing_runs(runs))
    }

    /// How many of `runs` have not been made at all. The other missing ones only lack their rows in added tables.
    pub(crate) fn not_made(&self, runs: &[Runs]) -> u64 {
        self.gaps(runs).iter().filter(|(set, _)| *set == TableSet::Original).map(|(_, gaps)| run_count(gaps)).sum()
    }

    /// About the strays that a query on `*.parquet` would take in.
    pub(crate) fn stray_warning(&self) -> Option<String> {
        let paths = self.strays.iter().map(|path| shown_path(path)).filter(|path| path.ends_with(".parquet"));
        let paths = listed(paths, 3);
        (!paths.is_empty()).then(|| {
            format!("stray among the tables: {paths}; cellsweep leaves it out, but a query on *.parquet would not")
        })
    }
}

impl Folder {
    /// Warns of what is missing or stray in the contents of all runs. A search may rightly end with fewer finds than it wanted.
    pub(crate) fn warn_about(&self, contents: &Contents) {
        let not_made = contents.not_made(&self.manifest.all_runs());
        let not_filled = contents.missing(&self.manifest.all_runs()) - not_made;
        let path = shown_path(&self.path);
        if not_made > 0 && self.manifest.purpose != Purpose::Search {
            self.options.warn(format_args!("{path} is unfinished: it lacks {}", counted(not_made, "run")));
        }
        if not_filled > 0 {
            self.options
                .warn(format_args!("{path} is unfinished: its added tables lack {}", counted(not_filled, "run")));
        }
        contents.stray_warning().iter().for_each(|warning| self.options.warn(warning));
    }

    /// Reads and checks every part that has some of `runs`.
    pub(crate) fn contents(&self, runs: &[Runs]) -> Result<Contents> {
        self.read_with_contents(runs, Ok)
    }

    /// Also calls `read`, before any writer can merge the parts away.
    pub(crate) fn read_with_contents<T>(&self, runs: &[Runs], read: impl Fn(Contents) -> Result<T>) -> Result<T> {
        let _lock = lock::for_reading(&self.work(), &self.options.stop)?;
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
    pub(super) fn contents_unlocked(&self, runs: &[Runs]) -> Result<Contents> {
        let claims = claims(&self.work(), SystemTime::now())?.into_iter();
        let claims = claims.filter(|claim| claim.liveness.may_be_working()).map(|claim| claim.runs).collect();
        let needs_recovery = !self.ready_parts()?.is_empty();
        let (ids, strays) = self.parts_and_strays()?;
        let sets = self.manifest.table_sets().collect();
        let mut contents = Contents { sets, strays, claims, needs_recovery, ..Contents::default() };

        let end = runs.iter().map(|runs| runs.end).max().unwrap_or(0);
        // A part that starts before this would repeat runs of the last good one.
        let mut next_free = PartId { set: TableSet::Original, first_run: 0 };
        for id in ids.into_iter().filter(|id| id.first_run < end) {
            self.options.stop.check()?;
            let fault = |table, problem| Fault { name: id.file(table), file: self.file(id, table), problem };
            let Some(part) = self.sealed_part(id)? else {
                // Nothing says where this part ends, so it may hold some of `runs` wherever it starts.
                let problem = if self.file(id, Table::Census).exists() { "is damaged" } else { "is missing" };
                contents.faults.push(fault(Table::Census, problem));
                continue;
            };
            let is_wanted = touches(runs, &part.runs);
            if id < next_free {
                contents.faults.extend(is_wanted.then(|| fault(Table::Census, "repeats runs of an earlier part")));
            } else if is_wanted && let Some((table, problem)) = self.first_bad_file(&part)? {
                contents.faults.push(fault(table, problem));
            } else {
                next_free = PartId { first_run: part.runs.end, ..id };
                let parts = if id.set == TableSet::Original { &mut contents.parts } else { &mut contents.added_parts };
                parts.extend(is_wanted.then_some(part));
            }
        }
        Ok(contents)
    }

    /// A part is there if any file has one of its names.
    fn parts_and_strays(&self) -> Result<(BTreeSet<PartId>, Vec<PathBuf>)> {
        let subfolders: BTreeSet<_> = self.manifest.subfolders().chain(Table::ALL.map(Table::name)).collect();
        let mut ids = BTreeSet::new();
        let mut strays = Vec::new();
        for (path, name) in FileName::list(&self.path, subfolders)? {
            match name.filter(|&name| self.manifest.uses(name)) {
                Some(FileName::Placeholder(table)) if !self.may_replace_placeholder(table)? => strays.push(path),
                Some(name) => ids.extend(self.manifest.part_of(name)),
                None if BROWSERS_FILES.iter().any(|name| path.ends_with(name)) => {}
                None => strays.push(path),
            }
        }
        Ok((ids, strays))
    }

    fn sealed_part(&self, id: PartId) -> Result<Option<Part>> {
        let path = self.file(id, Table::Census);
        match Part::read(&path)?.filter(|part| part.id() == id) {
            Some(part) if part.plan != self.manifest.segment_of(id).fingerprint => {
                refuse!(
                    "{} belongs to another plan than plan.json; were folders of different sweeps copied together?",
                    shown_path(&path)
                )
            }
            part => Ok(part),
        }
    }

    /// Checks the files of a part again.
    pub(super) fn fault_in(&self, part: &Part) -> Result<Option<Fault>> {
        let bad_seal = self.sealed_part(part.id())?.is_none().then_some((Table::Census, "is damaged"));
        let fault =
            |(table, problem)| Fault { name: part.id().file(table), file: self.file(part.id(), table), problem };
        Ok(bad_seal.or(self.first_bad_file(part)?).map(fault))
    }

    fn first_bad_file(&self, part: &Part) -> Result<Option<(Table, &'static str)>> {
        for table in self.manifest.tables_of(part.id()).filter(|&table| table != Table::Census) {
            let path = self.file(part.id(), table);
            self.options.stop.check()?;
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
