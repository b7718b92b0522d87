//! Moves files into and out of the tables. All of it happens under the folder's lock, and can be repeated after a kill.

use std::path::{Path, PathBuf};

use super::claims::clear_away_abandoned;
use super::lock::FolderLock;
use super::part::Draft;
use super::work::{self, Kind};
use super::{BEST, CLOSEST, Folder, Manifest, PLACEHOLDER, Part, Purpose, Runs, number_in, part_number};
use crate::error::{OrCannot, Result};
use crate::output::disk;
use crate::tables::{Table, TableWriter};

impl Folder {
    /// Once the draft has its new name, the part is as good as in place: a later start finishes the move.
    pub(super) fn publish(&self, draft: &Draft, lock: &FolderLock<'_>) -> Result<()> {
        let ready = lock.writer.path(Kind::Ready(draft.part.runs.clone()));
        disk::rename(&draft.stage, &ready)?;
        self.move_in(&ready, &draft.part)
    }

    /// The parts that it replaces go first, so that no row is ever there twice; `census` comes last.
    fn move_in(&self, ready: &Path, part: &Part) -> Result<()> {
        let runs = &part.runs;
        for table in self.manifest.tables() {
            let (folder, staged) = (self.path.join(table.name()), ready.join(table.name()));
            if staged.exists() {
                disk::create_folder(&folder)?;
                let replaced = disk::names(&folder)?.into_iter().filter_map(|name| part_number(&name));
                for first in replaced.filter(|first| *first != runs.start && runs.contains(first)) {
                    disk::remove(&self.file(table, first))?;
                }
                disk::rename(&staged, &self.file(table, runs.start))?;
            }
            if folder.join(PLACEHOLDER).exists() {
                disk::remove(&folder.join(PLACEHOLDER))?;
            }
        }
        disk::remove_folder_if_empty(ready);
        Ok(())
    }

    /// The parts that are not yet wholly moved in, each with where it waits.
    pub(super) fn ready_parts(&self) -> Result<Vec<(PathBuf, Part)>> {
        let mut parts = work::ready_parts(&self.work())?;
        parts.retain(|(_, part)| part.plan == self.manifest.fingerprint());
        Ok(parts)
    }

    /// Finishes what other writers had ready, and removes what they have abandoned.
    pub(super) fn recover(&self, runs: &Runs, lock: &FolderLock<'_>) -> Result<()> {
        self.ready_parts()?.iter().try_for_each(|(ready, part)| self.move_in(ready, part))?;
        work::remove_where(&self.work(), |entry| matches!(entry.kind, Kind::Ready(_)))?;
        clear_away_abandoned(lock, runs)
    }

    /// Removes the files of some parts, and leaves no table without a file.
    pub(super) fn discard(&self, parts: &[u64], lock: &FolderLock<'_>) -> Result<()> {
        for table in self.manifest.tables() {
            let folder = self.path.join(table.name());
            disk::create_folder(&folder)?;
            if disk::names(&folder)?.iter().filter_map(|name| part_number(name)).all(|first| parts.contains(&first)) {
                let empty =
                    TableWriter::in_memory(table).and_then(TableWriter::into_bytes).or_cannot("write in", &folder)?;
                self.write_whole(&folder.join(PLACEHOLDER), &empty, lock)?;
            }
            parts.iter().try_for_each(|&first| disk::remove(&self.file(table, first)))?;
        }
        Ok(())
    }

    pub(super) fn write_whole(&self, path: &Path, bytes: &[u8], lock: &FolderLock<'_>) -> Result<()> {
        let aside = lock.writer.path(Kind::Aside);
        disk::write(&aside, bytes)?;
        disk::rename(&aside, path)
    }

    /// Removes what cellsweep wrote, and nothing else. `plan.json` is left to be replaced.
    pub(super) fn clear(&self, _: &FolderLock<'_>) -> Result<()> {
        work::remove_where(&self.work(), |entry| matches!(entry.kind, Kind::Ready(_)))?;
        let earlier = Manifest::read(&self.path).ok().flatten().map(|manifest| manifest.purpose);
        if let Some(purpose @ (Purpose::Run | Purpose::Search)) = earlier {
            let (folder, prefix) = purpose.scenario_place();
            self.clear_folder(folder, |name| number_in(name, prefix, ".json").is_some())?;
        }
        if earlier == Some(Purpose::Search) {
            [BEST, CLOSEST].iter().try_for_each(|name| disk::remove(&self.path.join(name)))?;
        }
        let is_ours = |name: &str| name == PLACEHOLDER || part_number(name).is_some();
        Table::ALL.iter().rev().try_for_each(|table| self.clear_folder(table.name(), is_ours))
    }

    fn clear_folder(&self, name: &str, is_ours: impl Fn(&str) -> bool) -> Result<()> {
        let folder = self.path.join(name);
        disk::names(&folder)?
            .iter()
            .filter(|name| is_ours(name))
            .try_for_each(|name| disk::remove(&folder.join(name)))?;
        // This fails, as it should, if the user keeps something there.
        let _ = std::fs::remove_dir(&folder);
        Ok(())
    }
}
