//! Finds out which runs a folder holds, without changing it.

use std::path::PathBuf;

use super::claims::claimed_runs;
use super::listing::{Listing, has_gone, read_listing, sealed_part};
use super::part_files::check_files;
use super::runs::touches;
use super::{Fault, Folder, Part, PartId, Purpose, Runs, TableSet, common, joined, run_count};
use crate::store::tables::Table;
use crate::support::Result;
use crate::support::text::{counted, listed, shown_path};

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
}

impl Contents {
    pub(crate) fn all_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().chain(&self.added_parts)
    }

    /// The folder of a part that a killed process has left half moved in. Its rows are read from there.
    pub(crate) fn half_moved(&self) -> Option<&PathBuf> {
        self.all_parts().filter(|part| !touches(&self.claims, &part.runs)).find_map(|part| part.ready.as_ref())
    }

    /// The parts of one set of tables, in the order of their runs.
    pub(super) fn parts_of(&self, set: TableSet) -> impl Iterator<Item = &Part> {
        self.all_parts().filter(move |part| part.id().set == set)
    }

    /// The parts that can have rows in a table, in the order of their runs.
    pub(crate) fn parts_with(&self, table: Table) -> Vec<Part> {
        let added = if table == Table::Census { &[][..] } else { &self.added_parts };
        added.iter().chain(&self.parts).filter(|part| part.tables().any(|other| other == table)).cloned().collect()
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

    /// The parts whose measures are still to be made again, in the order of their runs.
    pub(crate) fn without_measures(&self) -> impl Iterator<Item = &Part> {
        self.added_parts.iter().chain(&self.parts).filter(|part| part.lacks_measures)
    }

    /// Those of `runs` that any table still lacks.
    pub(crate) fn missing_runs(&self, runs: &[Runs]) -> Vec<Runs> {
        let unmeasured = self.without_measures().flat_map(|part| runs.iter().map(|runs| common(runs, &part.runs)));
        let gaps = self.gaps(runs).into_iter().flat_map(|(_, gaps)| gaps);
        joined(gaps.chain(unmeasured.filter(|runs| !runs.is_empty())).collect())
    }

    pub(crate) fn missing(&self, runs: &[Runs]) -> u64 {
        run_count(&self.missing_runs(runs))
    }

    /// How many of `runs` have not been made at all. The other missing ones only lack their rows in some tables.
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

/// Warns of what is missing, outdated or stray in the contents of all runs. A search may rightly end with fewer finds than it wanted.
pub(crate) fn warn_about(folder: &Folder, contents: &Contents) {
    let not_made = contents.not_made(&folder.manifest.all_runs());
    let not_filled = contents.missing(&folder.manifest.all_runs()) - not_made;
    let path = shown_path(&folder.path);
    if not_made > 0 && folder.manifest.purpose != Purpose::Search {
        folder.options.warn(format_args!("{path} is unfinished: it lacks {}", counted(not_made, "run")));
    }
    if not_filled > 0 {
        let tables = if contents.without_measures().next().is_some() { "new measures" } else { "added tables" };
        folder.options.warn(format_args!("{path} is unfinished: its {tables} lack {}", counted(not_filled, "run")));
    }
    folder.warn_of_older_measures();
    if let Some(warning) = &contents.stray_warning() {
        folder.options.warn(warning);
    }
}

/// Reads and checks every part that has some of `runs`.
pub(crate) fn read_contents(folder: &Folder, runs: &[Runs]) -> Result<Contents> {
    let claims = claimed_runs(folder)?;
    let Listing { parts, strays } = read_listing(folder)?;
    let sets = folder.manifest.table_sets().collect();
    let mut contents = Contents { sets, strays, claims, ..Contents::default() };

    let end = runs.iter().map(|runs| runs.end).max().unwrap_or(0);
    // A part that starts before this would repeat runs of the last good one.
    let mut next_free = PartId { set: TableSet::Original, first_run: 0 };
    for (id, part) in parts.into_iter().filter(|(id, _)| id.first_run < end) {
        let fault = |table, problem| Fault { name: id.file(table), file: folder.file(id, table), problem };
        let Some(mut part) = part else {
            // Nothing says where this part ends, so it may hold some of `runs` wherever it starts.
            let problem = if folder.file(id, Table::Census).exists() { "is damaged" } else { "is missing" };
            contents.faults.push(fault(Table::Census, problem));
            continue;
        };
        let is_wanted = touches(runs, &part.runs);
        if id < next_free {
            // One that was found ready can have been moved in, and merged, before the earlier one was read.
            if is_wanted && !(part.ready.is_some() && has_gone(folder, &part)?) {
                contents.faults.push(fault(Table::Census, "repeats runs of an earlier part"));
            }
        } else if is_wanted
            && let Some((table, problem)) = check_files(folder, &mut part)?
            && !has_gone(folder, &part)?
        {
            contents.faults.push(fault(table, problem));
        } else {
            next_free = PartId { first_run: part.runs.end, ..id };
            if is_wanted {
                let parts = if id.set == TableSet::Original { &mut contents.parts } else { &mut contents.added_parts };
                parts.push(part);
            }
        }
    }
    Ok(contents)
}

/// Checks the files of a part again.
pub(super) fn fault_in(folder: &Folder, part: &Part) -> Result<Option<Fault>> {
    let bad_file = match sealed_part(folder, part.id())? {
        Some(mut part) => check_files(folder, &mut part)?,
        None => Some((Table::Census, "is damaged")),
    };
    Ok(bad_file.map(|(table, problem)| Fault {
        name: part.id().file(table),
        file: folder.file(part.id(), table),
        problem,
    }))
}
