//! Moves files into and out of the tables. All of it happens under the folder's lock, and can be repeated after a kill.

use super::claim::{FolderLock, name_with, runs_in};
use super::part::Draft;
use super::{BEST, CLOSEST, Folder, Manifest, PLACEHOLDER, Purpose, Runs, WORK, number_in, part_number};
use crate::error::{OrCannot, Result};
use crate::output::disk;
use crate::tables::{Table, TableWriter};

pub(super) const READY: &str = "ready-";

impl Folder {
    /// Once the draft has its new name, the part is as good as in place: a later start finishes the move.
    pub(super) fn publish(&self, draft: &Draft, _: &FolderLock) -> Result<()> {
        disk::rename(&draft.stage, &self.work().join(name_with(READY, &draft.part.runs)))?;
        self.move_in(&draft.part.runs)
    }

    /// The parts that it replaces go first, so that no row is ever there twice; `census` comes last.
    fn move_in(&self, runs: &Runs) -> Result<()> {
        let ready = self.work().join(name_with(READY, runs));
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
        disk::remove(&ready)
    }

    /// Finishes what dead processes had ready, and removes what they had not.
    pub(super) fn recover(&self, lock: &FolderLock) -> Result<()> {
        let claims = lock.claims()?;
        for name in disk::names(&self.work())? {
            let owned_from = number_in(&name, "stage-", "").or(runs_in(&name, "claim-").map(|runs| runs.start));
            if let Some(runs) = runs_in(&name, READY) {
                self.move_in(&runs)?;
            } else if name != "lock"
                && !owned_from.is_some_and(|first| claims.iter().any(|claim| claim.contains(&first)))
            {
                disk::remove(&self.work().join(name))?;
            }
        }
        Ok(())
    }

    /// Removes the files of some parts, and leaves no table without a file.
    pub(super) fn discard(&self, parts: &[u64], _: &FolderLock) -> Result<()> {
        for table in self.manifest.tables() {
            let folder = self.path.join(table.name());
            disk::create_folder(&folder)?;
            if disk::names(&folder)?.iter().filter_map(|name| part_number(name)).all(|first| parts.contains(&first)) {
                let empty =
                    TableWriter::in_memory(table).and_then(TableWriter::into_bytes).or_cannot("write in", &folder)?;
                self.write_whole(&folder.join(PLACEHOLDER), &empty)?;
            }
            parts.iter().try_for_each(|&first| disk::remove(&self.file(table, first)))?;
        }
        Ok(())
    }

    pub(super) fn write_whole(&self, path: &std::path::Path, bytes: &[u8]) -> Result<()> {
        let aside = self.work().join("aside");
        disk::write(&aside, bytes)?;
        disk::rename(&aside, path)
    }

    /// Removes what cellsweep wrote, and nothing else. `plan.json` is left to be replaced.
    pub(super) fn clear(&self, _: &FolderLock) -> Result<()> {
        self.clear_folder(WORK, |name| name != "lock")?;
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
