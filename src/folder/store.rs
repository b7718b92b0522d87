//! Writing into a folder: claiming runs, saving parts, and merging small ones.

use std::path::Path;

use super::claims::lock_with_runs_free;
use super::lock::FolderLock;
use super::part::Draft;
use super::work::Kind;
use super::writer::Writer;
use super::{Chunk, Folder, Manifest, Part, Runs, Survey, WORK, manifest, shown_runs};
use crate::error::{Error, OrCannot, Result, refuse};
use crate::output::disk;
use crate::stop::{Saving, Stop};
use crate::tables::{ROW_GROUP, Table};
use crate::text::shown_path;

/// A part is worth merging while it is below both of these.
const SMALL_ROWS: u64 = 8 * ROW_GROUP as u64;
const SMALL_BYTES: u64 = 64 << 20;
/// Merging rewrites rows, so during a sweep it waits for this many small parts in a row.
const PARTS_WORTH_MERGING: usize = 8;

/// What to do about a folder that already holds results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Existing {
    Refuse,
    /// If they are of the same plan.
    Resume,
    Overwrite,
}

/// On what terms a folder is opened for writing.
#[derive(Clone)]
pub(crate) struct Access {
    pub existing: Existing,
    pub stop: Stop,
    /// Is told what the user should know at once, such as why there is a wait.
    pub notify: fn(&str),
}

impl Access {
    /// Without notices.
    pub(crate) fn new(existing: Existing, stop: &Stop) -> Self {
        Self { existing, stop: stop.clone(), notify: |_| {} }
    }
}

/// The sole right to write some runs into a folder.
pub(crate) struct Store {
    pub folder: Folder,
    /// Of the claimed runs. Its faults have been removed from the folder.
    pub survey: Survey,
    runs: Runs,
    draft: Option<Draft>,
    /// After the draft, so that it is dropped later.
    writer: Writer,
    /// Apart from the workers' pool, which is always busy.
    encoders: rayon::ThreadPool,
}

impl Store {
    /// Whether `manifest` may be written to `path`, and the folder if there is one to resume. Changes nothing.
    pub(crate) fn admit(path: &Path, manifest: &Manifest, access: &Access) -> Result<Option<Folder>> {
        let Access { existing, ref stop, .. } = *access;
        let (shown, plan_file) = (shown_path(path), path.join(manifest::FILE));
        if path.exists() && !path.is_dir() {
            refuse!("{shown} is a file; --out needs a folder");
        }
        if existing == Existing::Overwrite {
            if plan_file.exists() && !Manifest::is_ours(&plan_file) {
                refuse!(
                    "{} is not cellsweep's, and would be replaced; move it, or choose another --out",
                    shown_path(&plan_file)
                );
            }
            return Ok(None);
        }
        // Listed first, as another shard may be writing the plan just now.
        let other = disk::names(path)?.into_iter().find(|name| name != WORK);
        let Some(stored) = Manifest::read(path)? else {
            let Some(other) = other else { return Ok(None) };
            refuse!(
                "{shown} is not empty (it holds {}); choose another --out, or add --overwrite to write beside what is there",
                crate::text::quoted(&other)
            )
        };
        let differences = stored.differences(manifest);
        if existing == Existing::Refuse {
            refuse!("{shown} already holds results; choose another --out, or add --overwrite to replace them");
        } else if !differences.is_empty() {
            refuse!(
                "{shown} holds a different plan:\n  {}\nChoose another --out, or add --overwrite to replace it.",
                differences.join("\n  ")
            );
        }
        Ok(Some(Folder { path: path.to_owned(), manifest: stored, stop: stop.clone() }))
    }

    /// `workers` is the number of threads whose rows it must keep up with.
    pub(crate) fn open(path: &Path, manifest: Manifest, runs: Runs, workers: usize, access: &Access) -> Result<Self> {
        Self::admit(path, &manifest, access)?;
        let encoders = crate::threads::pool(workers.div_ceil(8))?;
        let writer = Writer::enter(path)?;
        let affected = if access.existing == Existing::Resume { runs.clone() } else { 0..u64::MAX };
        let lock = lock_with_runs_free(&writer, &affected, access)?;
        let stored = Self::admit(path, &manifest, access)?;

        let is_new = stored.is_none();
        let folder = stored.unwrap_or(Folder { path: path.to_owned(), manifest, stop: access.stop.clone() });
        if is_new {
            folder.clear(&lock)?;
            folder.write_whole(&path.join(manifest::FILE), &folder.manifest.to_bytes(), &lock)?;
        }
        folder.recover(&affected, &lock)?;
        let survey = folder.survey_unlocked(&runs)?;
        folder.discard(&survey.faults.iter().map(|fault| fault.first).collect::<Vec<_>>(), &lock)?;
        if !runs.is_empty() {
            disk::create(&writer.path(Kind::Claim(runs.clone())))?;
        }
        drop(lock);
        Ok(Self { folder, survey, runs, draft: None, writer, encoders })
    }

    /// The rows are safe only after the next [`Self::save`].
    pub(crate) fn add(&mut self, chunk: Chunk) -> Result<()> {
        if self.draft.as_ref().is_some_and(|draft| draft.part.runs.end != chunk.runs.start) {
            self.save()?;
        }
        let mut draft =
            self.draft.take().map_or_else(|| Draft::new(&self.folder, &self.writer, chunk.runs.start), Ok)?;
        self.encoders.install(|| draft.add(chunk))?;
        self.draft = Some(draft);
        Ok(())
    }

    /// Publishes what has been added, in place of any parts that start within it.
    pub(crate) fn save(&mut self) -> Result<()> {
        let Some(mut draft) = self.draft.take() else { return Ok(()) };
        let saving = Saving::start();
        self.encoders.install(|| draft.finish())?;
        // Another process can keep the lock for any time, so waiting for it does not count as saving.
        drop(saving);
        let lock = FolderLock::take(&self.writer, &Stop::default())?;
        if !self.writer.path(Kind::Claim(self.runs.clone())).exists() {
            let (runs, folder) = (shown_runs(&self.runs), shown_path(&self.folder.path));
            return Err(Error::Failed(format!(
                "this process no longer has runs {runs} in {folder}; another may have taken them over"
            )));
        }
        let _saving = Saving::start();
        self.folder.publish(&draft, &lock)?;
        let parts = &mut self.survey.parts;
        parts.retain(|part| !draft.part.runs.contains(&part.runs.start));
        parts.insert(parts.partition_point(|part| part.runs.start < draft.part.runs.start), draft.part.clone());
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
        for group in self.survey.mergeable(&self.runs, fewest) {
            match group.iter().try_for_each(|part| self.copy(part)) {
                Err(Error::Stopped) => self.draft = None,
                copied => copied.and_then(|()| self.save())?,
            }
        }
        Ok(())
    }

    fn copy(&mut self, part: &Part) -> Result<()> {
        let tables: Vec<_> = self.folder.manifest.tables().filter(|&table| table != Table::Census).collect();
        // Damage must not pass into a part with a fresh checksum.
        if let Some(fault) = self.folder.survey(&part.runs)?.faults.first() {
            return Err(fault).or_cannot("merge the parts in", &self.folder.path);
        }
        for table in tables {
            let mut cursor = self.folder.rows(part, table, None)?;
            while let Some(batch) = cursor.next_batch()? {
                self.add(Chunk {
                    runs: part.runs.start..part.runs.start,
                    batches: vec![(table, batch)],
                    census: Vec::new(),
                })?;
            }
        }
        self.add(Chunk {
            runs: part.runs.clone(),
            batches: Vec::new(),
            census: self.folder.census(std::slice::from_ref(part))?,
        })
    }
}

impl Survey {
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
