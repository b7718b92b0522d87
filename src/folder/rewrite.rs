//! Rewriting parts: to merge small ones, and to give older ones the columns that they lack.

use super::{Contents, Part, RowBlock, Runs, Store, TableSet};
use crate::error::{Error, OrCannot, Result};
use crate::tables::{ROW_GROUP, Table};

/// A part is worth merging while it is below both of these.
const SMALL_ROWS: u64 = 8 * ROW_GROUP as u64;
const SMALL_BYTES: u64 = 64 << 20;
/// Merging rewrites rows, so during a sweep it waits for this many small parts in a row.
const PARTS_WORTH_MERGING: usize = 8;

impl Store {
    /// Saves, and merges the small parts of a set of tables if there are many.
    pub(crate) fn checkpoint(&mut self, set: TableSet) -> Result<()> {
        self.save()?;
        self.merge(set, PARTS_WORTH_MERGING)
    }

    /// Saves, and merges all small parts of a set of tables.
    pub(crate) fn finish(&mut self, set: TableSet) -> Result<()> {
        self.save()?;
        self.merge(set, 2)
    }

    /// Rewrites the parts that lack a column. A part that several shards have runs of is left to the one that has its first.
    pub(crate) fn add_missing_columns(&mut self) -> Result<()> {
        let mut outdated = Vec::new();
        for part in self.contents.all_parts() {
            if self.folder.lacks_columns(part)? && self.runs.iter().any(|runs| runs.contains(&part.runs.start)) {
                outdated.push(vec![part.clone()]);
            }
        }
        self.rewrite(outdated)
    }

    /// Only where something has been added, so that an extension leaves the files of a finished segment as they are.
    fn merge(&mut self, set: TableSet, fewest: usize) -> Result<()> {
        let has_grown = |runs: &&Runs| self.saved.iter().any(|part| part.set == set && runs.contains(&part.first_run));
        let groups = self.runs.iter().filter(has_grown).flat_map(|runs| self.contents.mergeable(set, runs, fewest));
        self.rewrite(groups.collect())
    }

    /// Makes one part of each group. That only tidies up, so a stop ends it without an error.
    fn rewrite(&mut self, groups: Vec<Vec<Part>>) -> Result<()> {
        for group in groups {
            match group.iter().try_for_each(|part| self.copy(part)).and_then(|()| self.save()) {
                Err(Error::Stopped) => self.abandon_staged(),
                rewritten => rewritten?,
            }
        }
        Ok(())
    }

    fn copy(&mut self, part: &Part) -> Result<()> {
        // Damage must not pass into a part with a fresh checksum.
        if let Some(fault) = self.folder.fault_in(part)? {
            return Err(fault.to_string()).or_cannot("rewrite the parts in", &self.folder.path);
        }
        let set = part.id().set;
        for table in part.tables().filter(|&table| table != Table::Census) {
            let mut cursor = self.folder.rows(part, table, None)?;
            while let Some(batch) = cursor.next_batch()? {
                let runs = part.runs.start..part.runs.start;
                self.add(RowBlock { set, runs, batches: vec![(table, batch)], ..RowBlock::default() })?;
            }
        }
        let census = self.folder.census(std::slice::from_ref(part))?;
        self.add(RowBlock { set, runs: part.runs.clone(), census, ..RowBlock::default() })
    }
}

impl Contents {
    /// Groups of small parts within `runs` that follow on from each other, and are at least `fewest` or no longer small.
    fn mergeable(&self, set: TableSet, runs: &Runs, fewest: usize) -> Vec<Vec<Part>> {
        let is_small = |parts: &[Part]| {
            parts.iter().map(|part| part.rows).sum::<u64>() < SMALL_ROWS
                && parts.iter().map(Part::bytes).sum::<u64>() < SMALL_BYTES
        };
        let is_own = |part: &&Part| runs.start <= part.runs.start && part.runs.end <= runs.end;
        let mut groups: Vec<Vec<Part>> = Vec::new();
        for part in self.parts_of(set).filter(is_own).filter(|&part| is_small(std::slice::from_ref(part))) {
            let continues = |group: &&mut Vec<Part>| {
                is_small(group) && group.last().is_some_and(|last| last.runs.end == part.runs.start)
            };
            match groups.last_mut().filter(continues) {
                Some(group) => group.push(part.clone()),
                None => groups.push(vec![part.clone()]),
            }
        }
        groups.retain(|group| group.len() >= fewest || !is_small(group));
        groups
    }
}
