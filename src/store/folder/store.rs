//! Writing into a folder: claiming runs, and saving parts.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::claims::lock_with_runs_free;
use super::inventory::{Inventory, check_extension, check_plan_and_work};
use super::lock::FolderLock;
use super::part::StagedPart;
use super::work::WorkKind;
use super::writer::Writer;
use super::{Contents, FileName, Folder, Manifest, Part, PartId, Purpose, RowBlock, Runs, manifest, shown_runs, work};
use crate::sim::sources::Level;
use crate::store::safe_write::{Guard, disk};
use crate::support::text::shown_path;
use crate::support::{Error, Remedy, Result, RunOptions, refuse};

/// How many threads it takes to encode the rows of so many workers.
pub(crate) fn encoder_count(workers: usize) -> usize {
    workers.div_ceil(8)
}

/// On what terms a folder is opened for writing.
#[derive(Default)]
pub(crate) struct WriteAccess {
    pub guard: Guard,
    pub options: RunOptions,
}

impl WriteAccess {
    /// Only a sweep goes on with what is there.
    fn resumes(&self, manifest: &Manifest) -> bool {
        manifest.purpose == Purpose::Sweep && !self.guard.overwrites()
    }
}

/// How work in a folder starts.
pub(crate) enum Opening {
    Resume(Box<Folder>),
    /// By taking out these files, each with whether it is as cellsweep wrote it.
    Afresh(Vec<(FileName, bool)>),
}

/// The sole right to write some runs into a folder.
pub(crate) struct Store {
    pub folder: Folder,
    /// What it holds of the claimed runs. The faults have been removed from the folder.
    pub contents: Contents,
    /// The claimed runs. No range reaches from one segment into the next.
    pub runs: Vec<Runs>,
    /// The parts that this store has saved.
    pub(super) saved: BTreeSet<PartId>,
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
        let plan_file = path.join(manifest::FILE);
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

    /// Likewise for a plan that lists `levels`. Their copies are in place before the plan is.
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
        let folder = Folder { path: path.to_owned(), manifest, options: access.options.clone() };
        let stored = Manifest::read(path).ok().flatten();
        if stored.as_ref().is_some_and(|stored| stored.format_version == 1) {
            work::remove_unsigned(&folder.work())?;
        }
        let has_its_plan =
            stored.is_some_and(|stored| stored.continues(&folder.manifest) && folder.manifest.continues(&stored));
        match &start {
            Opening::Resume(stored) => check_extension(stored, &folder.manifest)?,
            Opening::Afresh(earlier) => folder.clear(earlier, &lock)?,
        }
        folder.save_levels(levels, &lock)?;
        if !has_its_plan {
            folder.write_plan(&start, &access.guard, &lock)?;
        }
        folder.recover(&affected, &lock)?;
        let contents = folder.contents(&runs)?;
        let faulty: Vec<_> = contents.faults.iter().filter_map(|fault| folder.manifest.part_of(fault.name)).collect();
        folder.discard(&faulty, &lock)?;
        for runs in &runs {
            disk::create(&writer.path(WorkKind::Claim(runs.clone())))?;
        }
        drop(lock);
        Ok(Self { folder, contents, runs, saved: BTreeSet::new(), staged: None, writer, encoders })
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
        self.folder.publish(&staged, &lock)?;
        self.saved.insert(staged.part.id());
        self.contents.insert(staged.part.clone());
        Ok(())
    }

    /// Drops what has been added since the last save.
    pub(super) fn abandon_staged(&mut self) {
        self.staged = None;
    }
}
