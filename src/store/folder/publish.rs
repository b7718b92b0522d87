//! Moves files into and out of the tables. All of it happens under the folder's lock, and can be repeated after a kill.

use std::path::Path;

use super::claims::clear_away_abandoned;
use super::lock::FolderLock;
use super::part::StagedPart;
use super::sealed::SealedChecksums;
use super::work::WorkKind;
use super::{FileName, Folder, Opening, Part, PartId, Runs, work};
use crate::store::safe_write::{Guard, disk, keep_as};
use crate::store::tables::{Table, TableWriter};
use crate::support::{OrCannot, Result};

impl Folder {
    /// Once the staged part has its new name, the part is as good as in place: a later start finishes the move.
    pub(super) fn publish(&self, staged: &StagedPart, lock: &FolderLock<'_>) -> Result<()> {
        let ready = lock.writer.path(WorkKind::Ready(staged.part.runs.clone()));
        disk::rename(&staged.stage, &ready)?;
        self.move_in(&ready, &staged.part, lock)
    }

    /// The parts that it replaces go first, so that no row is ever there twice; `census` comes last.
    fn move_in(&self, ready: &Path, part: &Part, _lock: &FolderLock<'_>) -> Result<()> {
        let runs = &part.runs;
        let earlier = self.checksums_of(part.id())?;
        for (name, _) in part.scenario_files().filter(|(name, _)| ready.join(name.staged()).exists()) {
            self.put_in_place(&ready.join(name.staged()), name, earlier.vouch_for(name, &self.path)?)?;
        }
        let is_replaced =
            |other: &PartId| *other != part.id() && other.set == part.id().set && runs.contains(&other.first_run);
        for table in part.tables() {
            let name = part.id().file(table);
            if ready.join(name.staged()).exists() {
                for replaced in self.parts_with_a_file_in(table)?.into_iter().filter(is_replaced) {
                    self.take_out_of(replaced, table)?;
                }
                self.put_in_place(&ready.join(name.staged()), name, earlier.vouch_for(name, &self.path)?)?;
            }
            self.remove_placeholder(table)?;
        }
        disk::remove_folder_if_empty(ready);
        Ok(())
    }

    fn parts_with_a_file_in(&self, table: Table) -> Result<Vec<PartId>> {
        let names = FileName::list(&self.path, [table.name()])?.into_iter();
        Ok(names.filter_map(|(_, name)| self.manifest.part_of(name?)).collect())
    }

    /// What the seal that is in place for a part says of its files.
    fn checksums_of(&self, part: PartId) -> Result<SealedChecksums> {
        Ok(SealedChecksums::of(&Part::read(&self.file(part, Table::Census))?))
    }

    /// Whether a table's placeholder is missing or has no rows, and so can be written or removed.
    pub(super) fn may_replace_placeholder(&self, table: Table) -> Result<bool> {
        SealedChecksums::of([]).vouch_for(FileName::Placeholder(table), &self.path)
    }

    fn remove_placeholder(&self, table: Table) -> Result<()> {
        let path = FileName::Placeholder(table).path_in(&self.path);
        if path.exists() && self.may_replace_placeholder(table)? { disk::remove(&path) } else { Ok(()) }
    }

    /// `is_own` says whether the file that has the name now, if any, is cellsweep's.
    pub(super) fn put_in_place(&self, staged: &Path, name: FileName, is_own: bool) -> Result<()> {
        let path = name.path_in(&self.path);
        path.parent().map_or(Ok(()), disk::create_folder)?;
        if !is_own && path.symlink_metadata().is_ok() {
            self.set_aside(name)?;
        }
        disk::rename(staged, &path)
    }

    /// Removes a part's file in a table, or sets it aside if the part's seal does not vouch for it.
    fn take_out_of(&self, part: PartId, table: Table) -> Result<()> {
        let name = part.file(table);
        self.take_out(name, self.checksums_of(part)?.vouch_for(name, &self.path)?)
    }

    fn take_out(&self, name: FileName, is_own: bool) -> Result<()> {
        if is_own { disk::remove(&name.path_in(&self.path)) } else { self.set_aside(name) }
    }

    /// For something else in the place of one of cellsweep's files. It may be damage, but it may be somebody's work.
    fn set_aside(&self, name: FileName) -> Result<()> {
        keep_as(&name.path_in(&self.path), &self.path.join(name.to_string().replace('/', "-")), &self.options)
    }

    /// The parts that are not yet wholly moved in.
    pub(super) fn ready_parts(&self) -> Result<Vec<Part>> {
        let mut parts = work::ready_parts(&self.work())?;
        parts.retain(|part| part.plan == self.manifest.segment_of(part.id()).fingerprint);
        Ok(parts)
    }

    /// Finishes what other writers had ready, and removes what they have abandoned.
    pub(super) fn recover(&self, runs: &[Runs], lock: &FolderLock<'_>) -> Result<()> {
        for part in self.ready_parts()? {
            if let Some(ready) = &part.ready {
                self.move_in(ready, &part, lock)?;
            }
        }
        work::remove_where(&self.work(), |entry| matches!(entry.kind, WorkKind::Ready(_)))?;
        clear_away_abandoned(lock, runs)
    }

    /// Removes the files of some parts, and leaves a placeholder in just the tables that then have no part.
    pub(super) fn discard(&self, parts: &[PartId], lock: &FolderLock<'_>) -> Result<()> {
        for table in self.manifest.tables() {
            let folder = self.path.join(table.name());
            let placeholder = FileName::Placeholder(table);
            disk::create_folder(&folder)?;
            if self.parts_with_a_file_in(table)?.iter().any(|part| !parts.contains(part)) {
                self.remove_placeholder(table)?;
            } else if self.may_replace_placeholder(table)? {
                let empty =
                    TableWriter::in_memory(table).and_then(TableWriter::into_bytes).or_cannot("write in", &folder)?;
                self.write_whole(&placeholder.path_in(&self.path), &empty, lock)?;
            }
            let mut with_a_file =
                parts.iter().filter(|&&part| self.manifest.tables_of(part).any(|other| other == table));
            with_a_file.try_for_each(|&part| self.take_out_of(part, table))?;
        }
        Ok(())
    }

    /// This one rename is all that it takes to extend a folder. The new plan then has all that the earlier had, the user's keys
    /// too, and so it is only cellsweep's if that was.
    pub(super) fn write_plan(&self, start: &Opening, guard: &Guard, lock: &FolderLock<'_>) -> Result<()> {
        let path = self.plan_file();
        let content = self.manifest.to_bytes()?;
        let is_users = path.exists() && !guard.is_own(&path);
        let is_afresh = matches!(start, Opening::Afresh(_));
        if is_users && is_afresh {
            keep_as(&path, &path, &self.options)?;
        }
        if !is_users || is_afresh {
            Guard::record(&path, &content);
        }
        self.write_whole(&path, &content, lock)
    }

    fn write_whole(&self, path: &Path, bytes: &[u8], lock: &FolderLock<'_>) -> Result<()> {
        let aside = lock.writer.path(WorkKind::Aside);
        disk::write(&aside, bytes)?;
        disk::rename(&aside, path)
    }

    /// Removes the files of `earlier` results. `plan.json` is left to be replaced.
    pub(super) fn clear(&self, earlier: &[(FileName, bool)], _lock: &FolderLock<'_>) -> Result<()> {
        for &(name, is_own) in earlier {
            self.take_out(name, is_own)?;
            name.subfolder().into_iter().for_each(|subfolder| disk::remove_folder_if_empty(&self.path.join(subfolder)));
        }
        work::remove_where(&self.work(), |entry| matches!(entry.kind, WorkKind::Ready(_)))
    }
}
