//! Writing into a folder: claiming runs, saving parts, and merging small ones.

use std::path::Path;

use super::claims::lock_with_runs_free;
use super::inventory::{Inventory, check_plan_and_work};
use super::lock::FolderLock;
use super::part::StagedPart;
use super::work::WorkKind;
use super::writer::Writer;
use super::{Contents, FileName, Folder, Manifest, Part, Purpose, RowBlock, Runs, manifest, shown_runs};
use crate::error::{Error, OrCannot, Remedy, Result, refuse};
use crate::output::{Guard, disk};
use crate::stop::{Saving, Stop};
use crate::tables::{ROW_GROUP, Table};
use crate::text::shown_path;

/// A part is worth merging while it is below both of these.
const SMALL_ROWS: u64 = 8 * ROW_GROUP as u64;
const SMALL_BYTES: u64 = 64 << 20;
/// Merging rewrites rows, so during a sweep it waits for this many small parts in a row.
const PARTS_WORTH_MERGING: usize = 8;

/// On what terms a folder is opened for writing.
pub(crate) struct WriteAccess {
    pub guard: Guard,
    pub stop: Stop,
    /// Is told what the user should know at once, such as why there is a wait.
    pub notify: fn(&str),
}

impl WriteAccess {
    /// Without inputs, overwriting or notices.
    pub(crate) fn plain(stop: &Stop) -> Self {
        Self { guard: Guard::default(), stop: stop.clone(), notify: |_| {} }
    }

    /// Only a sweep goes on with what is there.
    fn resumes(&self, manifest: &Manifest) -> bool {
        manifest.purpose == Purpose::Sweep && !self.guard.overwrites()
    }
}

/// How work in a folder starts.
pub(crate) enum Start {
    Resume(Folder),
    /// By removing these files.
    Afresh(Vec<FileName>),
}

/// The sole right to write some runs into a folder.
pub(crate) struct Store {
    pub folder: Folder,
    /// Of the claimed runs. Its faults have been removed from the folder.
    pub contents: Contents,
    runs: Runs,
    staged: Option<StagedPart>,
    /// After the draft, so that it is dropped later.
    writer: Writer,
    /// Apart from the workers' pool, which is always busy.
    encoders: rayon::ThreadPool,
}

impl Store {
    /// Whether `manifest` may be written to `path`, and how. Changes nothing.
    pub(crate) fn admit(path: &Path, manifest: &Manifest, access: &WriteAccess) -> Result<Start> {
        check_plan_and_work(path)?;
        let plan_file = path.join(manifest::FILE);
        let resumes = || access.resumes(manifest) && plan_file.exists();
        if !resumes() {
            let inventory = Inventory::take(path, &access.stop)?;
            // Another shard may have begun meanwhile, and then the files that were seen are of this very plan.
            if !resumes() {
                let keeps_plan = access.resumes(manifest) || (access.guard.overwrites() && manifest.is_stored_in(path));
                inventory.check(path, manifest, plan_file.exists() && !keeps_plan, &access.guard)?;
                return Ok(Start::Afresh(inventory.earlier));
            }
        }
        let folder = Folder::open(path, &access.stop)?;
        let differences = folder.manifest.differences(manifest);
        if !differences.is_empty() {
            refuse!(
                Remedy::OtherFolderOrOverwrite => "{} holds a different plan:\n  {}",
                shown_path(path),
                differences.join("\n  ")
            );
        }
        Ok(Start::Resume(folder))
    }

    /// `workers` is the number of threads whose rows it must keep up with.
    pub(crate) fn open(
        path: &Path,
        manifest: Manifest,
        runs: Runs,
        workers: usize,
        access: &WriteAccess,
    ) -> Result<Self> {
        Self::admit(path, &manifest, access)?;
        let encoders = crate::threads::pool(workers.div_ceil(8))?;
        let writer = Writer::enter(path, access.notify)?;
        let affected = if access.resumes(&manifest) { runs.clone() } else { 0..u64::MAX };
        let lock = lock_with_runs_free(&writer, &affected, access)?;
        let folder = match Self::admit(path, &manifest, access)? {
            Start::Resume(folder) => folder,
            Start::Afresh(earlier) => {
                let folder = Folder { path: path.to_owned(), manifest, stop: access.stop.clone() };
                folder.clear(&earlier, &lock)?;
                if !folder.manifest.is_stored_in(path) {
                    folder.write_whole(&path.join(manifest::FILE), &folder.manifest.to_bytes(), &lock)?;
                }
                folder
            }
        };
        folder.recover(&affected, &lock)?;
        let contents = folder.contents_unlocked(&runs)?;
        if let Some(stray) = contents.stray_in_the_way(&runs) {
            return Err(Guard::in_the_way(stray));
        }
        folder
            .discard(&contents.faults.iter().filter_map(|fault| fault.name.first_run()).collect::<Vec<_>>(), &lock)?;
        if !runs.is_empty() {
            disk::create(&writer.path(WorkKind::Claim(runs.clone())))?;
        }
        drop(lock);
        Ok(Self { folder, contents, runs, staged: None, writer, encoders })
    }

    /// The rows are safe only after the next [`Self::save`].
    pub(crate) fn add(&mut self, chunk: RowBlock) -> Result<()> {
        if self.staged.as_ref().is_some_and(|staged| staged.part.runs.end != chunk.runs.start) {
            self.save()?;
        }
        let mut staged =
            self.staged.take().map_or_else(|| StagedPart::new(&self.folder, &self.writer, chunk.runs.start), Ok)?;
        self.encoders.install(|| staged.add(chunk))?;
        self.staged = Some(staged);
        Ok(())
    }

    /// Publishes what has been added, in place of any parts that start within it.
    pub(crate) fn save(&mut self) -> Result<()> {
        let Some(mut staged) = self.staged.take() else { return Ok(()) };
        let runs = staged.part.runs.clone();
        self.contents
            .parts
            .iter()
            .filter(|part| runs.contains(&part.runs.start))
            .for_each(|part| staged.take_over_from(part));
        let _saving = Saving::start();
        self.encoders.install(|| staged.finish())?;
        // Another process can keep the lock for any time, so after a stop it is waited for only a little.
        let lock = self.folder.stop.watch(None, || (), |stops| FolderLock::take(&self.writer, &stops.closing))?;
        if !self.writer.path(WorkKind::Claim(self.runs.clone())).exists() {
            let runs = shown_runs(&self.runs);
            let folder = shown_path(&self.folder.path);
            return Err(Error::Failed(format!(
                "this process no longer has runs {runs} in {folder}; another may have taken them over"
            )));
        }
        self.folder.publish(&staged, &lock)?;
        let parts = &mut self.contents.parts;
        parts.retain(|part| !runs.contains(&part.runs.start));
        parts.insert(parts.partition_point(|part| part.runs.start < runs.start), staged.part.clone());
        Ok(())
    }

    /// Saves, and merges small parts if there are many.
    pub(crate) fn checkpoint(&mut self) -> Result<()> {
        self.save()?;
        self.compact(PARTS_WORTH_MERGING)
    }

    /// Saves, and merges all small parts.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.save()?;
        self.compact(2)
    }

    /// Merging only tidies up, so a stop ends it without an error.
    fn compact(&mut self, fewest: usize) -> Result<()> {
        for group in self.contents.mergeable(&self.runs, fewest) {
            match group.iter().try_for_each(|part| self.copy(part)).and_then(|()| self.save()) {
                Err(Error::Stopped) => self.staged = None,
                merged => merged?,
            }
        }
        Ok(())
    }

    fn copy(&mut self, part: &Part) -> Result<()> {
        let tables: Vec<_> = self.folder.manifest.tables().filter(|&table| table != Table::Census).collect();
        // Damage must not pass into a part with a fresh checksum.
        if let Some(fault) = self.folder.contents(&part.runs)?.faults.first() {
            return Err(fault.to_string()).or_cannot("merge the parts in", &self.folder.path);
        }
        for table in tables {
            let mut cursor = self.folder.rows(part, table, None)?;
            while let Some(batch) = cursor.next_batch()? {
                self.add(RowBlock {
                    runs: part.runs.start..part.runs.start,
                    batches: vec![(table, batch)],
                    ..RowBlock::default()
                })?;
            }
        }
        self.add(RowBlock {
            runs: part.runs.clone(),
            census: self.folder.census(std::slice::from_ref(part))?,
            ..RowBlock::default()
        })
    }
}

impl Contents {
    /// Groups of small parts within `runs` that follow on from each other, and are at least `fewest` or no longer small.
    pub(crate) fn mergeable(&self, runs: &Runs, fewest: usize) -> Vec<Vec<Part>> {
        let is_small = |parts: &[Part]| {
            parts.iter().map(|part| part.rows).sum::<u64>() < SMALL_ROWS
                && parts.iter().map(Part::bytes).sum::<u64>() < SMALL_BYTES
        };
        let is_own = |part: &&Part| runs.start <= part.runs.start && part.runs.end <= runs.end;
        let mut groups: Vec<Vec<Part>> = Vec::new();
        for part in self.parts.iter().filter(is_own).filter(|&part| is_small(std::slice::from_ref(part))) {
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
