//! Writing into a folder: claiming runs, and saving parts.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::claims::lock_with_runs_free;
use super::columns::lacks_columns;
use super::contents::fault_in;
use super::inventory::{Inventory, check_extension, check_plan_and_work};
use super::lock::FolderLock;
use super::manifest::PLAN_FILE;
use super::merging::mergeable;
use super::publish::Publisher;
use super::staged_part::StagedPart;
use super::work_kind::WorkKind;
use super::writer::Writer;
use super::{
    Contents, Folder, Manifest, Opening, Part, PartId, RowBlock, Runs, TableSet, WriteAccess, read_census,
    read_contents, read_part, shown_runs, work,
};
use crate::sim::sources::Level;
use crate::store::safe_write::disk;
use crate::store::tables::Table;
use crate::support::text::shown_path;
use crate::support::{Error, OrCannot, Remedy, Result, refuse};

/// Merging rewrites rows, so during a sweep it waits for this many small parts in a row.
const PARTS_WORTH_MERGING: usize = 8;

/// How many threads it takes to encode the rows of so many workers.
pub(crate) fn encoder_count(workers: usize) -> usize {
    workers.div_ceil(8)
}

/// The sole right to write some runs into a folder.
pub(crate) struct Store {
    pub folder: Folder,
    /// What it holds of the claimed runs. The faults have been removed from the folder.
    pub contents: Contents,
    /// The claimed runs. No range reaches from one segment into the next.
    pub runs: Vec<Runs>,
    /// The parts that this store has saved.
    saved: BTreeSet<PartId>,
    staged: Option<StagedPart>,
    /// After the staged part, so that it is dropped later.
    writer: Writer,
    /// Apart from the workers' pool, which is always busy.
    encoders: Arc<rayon::ThreadPool>,
}

impl Store {
    /// Whether `manifest` may be written to `path`, and how. Changes nothing.
    pub(crate) fn admit(path: &Path, manifest: &Manifest, access: &WriteAccess) -> Result<Opening> {
        check_plan_and_work(path)?;
        let plan_file = path.join(PLAN_FILE);
        let resumes = || access.resumes(manifest) && plan_file.exists();
        if !resumes() {
            let inventory = Inventory::take(path, access)?.keeping_levels_of(manifest);
            // Another shard may have begun meanwhile, and then the files that were seen are of this very plan.
            if !resumes() {
                inventory.check(path, manifest, plan_file.exists() && !access.resumes(manifest), &access.guard)?;
                return Ok(Opening::Afresh(inventory.earlier));
            }
        }
        let folder = Folder::open(path, &access.options)?;
        if !manifest.continues(&folder.manifest) {
            let mut differences = folder.manifest.differences(manifest);
            if differences.is_empty() {
                differences.push("it has the same runs, but has been extended to them in other steps".to_owned());
            }
            let differences = differences.join("\n  ");
            refuse!(Remedy::OtherFolderOrOverwrite => "{} holds a different plan:\n  {differences}", shown_path(path));
        }
        Ok(Opening::Resume(folder.into()))
    }

    /// Claims `runs`, and makes `manifest` the folder's.
    pub(crate) fn open(path: &Path, manifest: Manifest, runs: Vec<Runs>, access: &WriteAccess) -> Result<Self> {
        Self::open_with_levels(path, manifest, &[], runs, access)
    }

    /// Opens a folder for a plan that lists `levels`. Their copies are in place before the plan is.
    pub(crate) fn open_with_levels(
        path: &Path,
        manifest: Manifest,
        levels: &[Arc<Level>],
        runs: Vec<Runs>,
        access: &WriteAccess,
    ) -> Result<Self> {
        Self::admit(path, &manifest, access)?;
        let encoders = access.options.clone().threads(encoder_count(access.options.thread_count())).pool()?;
        let writer = Writer::enter(path)?;
        let affected = if access.resumes(&manifest) { runs.clone() } else { vec![0..u64::MAX; 1] };
        let lock = lock_with_runs_free(&writer, &affected, access)?;
        let start = Self::admit(path, &manifest, access)?;
        let stored = Manifest::read(path).ok().flatten();
        // Another process may have begun to make the measures again, and there is no way back.
        let is_behind = stored.as_ref().is_some_and(|stored| stored.measures_version() > manifest.measures_version());
        let manifest = if is_behind { manifest.with_current_measures() } else { manifest };
        let folder = Folder { path: path.to_owned(), manifest, options: access.options.clone() };
        if stored.as_ref().is_some_and(|stored| stored.format_version == 1) {
            work::remove_unsigned(&folder.work())?;
        }
        let has_its_plan = stored.is_some_and(|stored| {
            stored.continues(&folder.manifest)
                && folder.manifest.continues(&stored)
                && stored.measures_version() == folder.manifest.measures_version()
        });
        let publisher = Publisher { folder: &folder, lock: &lock };
        match &start {
            Opening::Resume(stored) => check_extension(stored, &folder.manifest)?,
            Opening::Afresh(earlier) => publisher.clear(earlier)?,
        }
        publisher.save_levels(levels)?;
        if !has_its_plan {
            publisher.write_plan(&start, &access.guard)?;
        }
        publisher.recover(&affected)?;
        let contents = read_contents(&folder, &runs)?;
        let faulty: Vec<_> = contents.faults.iter().filter_map(|fault| folder.manifest.part_of(fault.name)).collect();
        let outdated: Vec<_> = contents.without_measures().map(Part::id).collect();
        publisher.discard(&faulty, &outdated)?;
        for runs in &runs {
            disk::create(&writer.path(WorkKind::Claim(runs.clone())))?;
        }
        drop(lock);
        Ok(Self { folder, contents, runs, saved: BTreeSet::new(), staged: None, writer, encoders })
    }

    /// Says which parts were taken out as it opened.
    pub(crate) fn warn_of_faults(&self) {
        for fault in &self.contents.faults {
            self.folder.options.warn(format_args!("{fault}, so its part is taken out, to be made again"));
        }
    }

    /// Adds rows, which are safe only after the next [`Self::save`].
    pub(crate) fn add(&mut self, block: RowBlock) -> Result<()> {
        let id = PartId { set: block.set, first_run: block.runs.start };
        let starts_a_range = self.runs.iter().any(|runs| runs.start == id.first_run);
        let is_continued = |part: &Part| {
            part.id().set == id.set && part.runs.end == id.first_run && (part.runs.is_empty() || !starts_a_range)
        };
        if self.staged.as_ref().is_some_and(|staged| !is_continued(&staged.part)) {
            self.save()?;
        }
        let mut staged = self.staged.take().map_or_else(|| StagedPart::new(&self.folder, &self.writer, id), Ok)?;
        self.encoders.install(|| staged.add(block))?;
        self.staged = Some(staged);
        Ok(())
    }

    /// Publishes what has been added, in place of any parts of the same tables that start within it.
    pub(crate) fn save(&mut self) -> Result<()> {
        let Some(mut staged) = self.staged.take() else { return Ok(()) };
        let runs = staged.part.runs.clone();
        for replaced in self.contents.parts_of(staged.part.id().set).filter(|part| runs.contains(&part.runs.start)) {
            staged.take_over_from(replaced);
        }
        let stop = &self.folder.options.stop;
        let _saving = stop.saving();
        self.encoders.install(|| staged.finish())?;
        // Another process can keep the lock for any time, so after a stop it is waited for only a little.
        let lock = FolderLock::take(&self.writer, &stop.within(None).with_grace())?;
        if let Some(lost) = self.runs.iter().find(|&runs| !self.writer.path(WorkKind::Claim(runs.clone())).exists()) {
            return Err(Error::Failed(format!(
                "this process no longer has runs {} in {}; another may have taken them over",
                shown_runs(lost),
                shown_path(&self.folder.path)
            )));
        }
        Publisher { folder: &self.folder, lock: &lock }.publish(&staged)?;
        self.saved.insert(staged.part.id());
        self.contents.insert(staged.part.clone());
        Ok(())
    }

    /// Saves, and merges the small parts of a set of tables if there are many.
    pub(crate) fn checkpoint(&mut self, set: TableSet) -> Result<()> {
        self.save()?;
        self.merge(set, self.grown(set), PARTS_WORTH_MERGING)
    }

    /// Saves, and merges all small parts of a set of tables.
    pub(crate) fn finish(&mut self, set: TableSet) -> Result<()> {
        self.save()?;
        self.merge(set, self.grown(set), 2)
    }

    /// Merges the small parts of every segment, for a store that has no run to make.
    pub(crate) fn merge_all(&mut self) -> Result<()> {
        for (set, runs) in self.contents.sets_within(&self.runs) {
            self.merge(set, runs, 2)?;
        }
        Ok(())
    }

    /// Those of its ranges to which it has added, so that an extension leaves the files of a finished segment as they are.
    fn grown(&self, set: TableSet) -> Vec<Runs> {
        let has_grown = |runs: &&Runs| self.saved.iter().any(|part| part.set == set && runs.contains(&part.first_run));
        self.runs.iter().filter(has_grown).cloned().collect()
    }

    /// Rewrites the parts that lack a column. A part that several shards have runs of is left to the one that has its first.
    pub(crate) fn add_missing_columns(&mut self) -> Result<()> {
        let mut outdated = Vec::new();
        for part in self.contents.all_parts() {
            if lacks_columns(&self.folder, part)? && self.runs.iter().any(|runs| runs.contains(&part.runs.start)) {
                outdated.push(vec![part.clone()]);
            }
        }
        self.rewrite(outdated)?;
        // They are not this store's own for that.
        self.saved.clear();
        Ok(())
    }

    /// Rewrites a part that lacks its measures. `measure` hands their rows, in order, to the function that it is given.
    pub(crate) fn add_measures(
        &mut self,
        part: &Part,
        measure: impl FnOnce(&mut dyn FnMut(RowBlock) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let (set, start) = (part.id().set, part.runs.start);
        let measured = measure(&mut |rows| self.add(RowBlock { set, runs: start..start, ..rows }));
        let saved = measured.and_then(|()| self.copy(part)).and_then(|()| self.save());
        self.staged = None;
        saved
    }

    /// A shard merges only the parts that it has saved itself. Any other can be in a copy of the folder too, in which another
    /// shard works, and its rows would be there twice once the two are copied together.
    fn merge(&mut self, set: TableSet, ranges: Vec<Runs>, fewest: usize) -> Result<()> {
        let is_shard = self.runs != self.folder.manifest.all_runs();
        let parts = self.contents.parts_of(set).filter(|part| !is_shard || self.saved.contains(&part.id()));
        self.rewrite(mergeable(parts, &ranges, fewest))
    }

    /// Makes one part of each group. That only tidies up, so a stop ends it without an error.
    fn rewrite(&mut self, groups: Vec<Vec<Part>>) -> Result<()> {
        for group in groups.into_iter().filter(|group| group.iter().all(|part| !part.lacks_measures)) {
            match group.iter().try_for_each(|part| self.copy(part)).and_then(|()| self.save()) {
                Err(Error::Stopped) => self.staged = None,
                rewritten => rewritten?,
            }
        }
        Ok(())
    }

    fn copy(&mut self, part: &Part) -> Result<()> {
        // Damage must not pass into a part with a fresh checksum.
        if let Some(fault) = fault_in(&self.folder, part)? {
            return Err(fault.to_string()).or_cannot("rewrite the parts in", &self.folder.path);
        }
        let set = part.id().set;
        for table in part.tables().filter(|&table| table != Table::Census) {
            for batch in read_part(&self.folder, part, table, table.defs(), None)? {
                let runs = part.runs.start..part.runs.start;
                self.add(RowBlock { set, runs, batches: vec![(table, batch?)], ..RowBlock::default() })?;
            }
        }
        let census = read_census(&self.folder, std::slice::from_ref(part))?;
        self.add(RowBlock { set, runs: part.runs.clone(), census, ..RowBlock::default() })
    }
}
