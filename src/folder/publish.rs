//! Moves files into and out of the tables. All of it happens under the folder's lock, and can be repeated after a kill.

use std::path::{Path, PathBuf};

use super::claims::clear_away_abandoned;
use super::lock::FolderLock;
use super::part::StagedPart;
use super::recognise::{self, TableFile};
use super::work::{self, WorkKind};
use super::{FileName, Folder, Part, PartId, Runs};
use crate::error::{OrCannot, Result};
use crate::output::{disk, free_name};
use crate::tables::{Table, TableWriter};
use crate::text::shown_path;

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
        let predecessor = Part::read(&self.file(part.id(), Table::Census))?;
        for (name, _) in part.scenario_files().filter(|(name, _)| ready.join(name.staged()).exists()) {
            let checksum = predecessor.as_ref().and_then(|predecessor| predecessor.checksum_of(name));
            let is_own = checksum.is_some_and(|checksum| checksum.is_of(&name.path_in(&self.path)));
            self.put_in_place(&ready.join(name.staged()), name, is_own)?;
        }
        let is_replaced =
            |other: &PartId| *other != part.id() && other.set == part.id().set && runs.contains(&other.first_run);
        for table in part.tables() {
            let name = part.id().file(table);
            if ready.join(name.staged()).exists() {
                for replaced in self.parts_with_a_file_in(table)?.into_iter().filter(is_replaced) {
                    self.take_out(replaced.file(table))?;
                }
                self.put_in_place(&ready.join(name.staged()), name, self.is_table_file(name))?;
            }
            let placeholder = FileName::Placeholder(table);
            if placeholder.path_in(&self.path).exists() && self.is_table_file(placeholder) {
                self.take_out(placeholder)?;
            }
        }
        disk::remove_folder_if_empty(ready);
        Ok(())
    }

    fn parts_with_a_file_in(&self, table: Table) -> Result<Vec<PartId>> {
        let names = FileName::list(&self.path, [table.name()])?.into_iter();
        Ok(names.filter_map(|(_, name)| self.manifest.part_of(name?)).collect())
    }

    fn is_table_file(&self, name: FileName) -> bool {
        recognise::table_file(&name.path_in(&self.path)) != TableFile::Other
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

    /// Removes a table's file, or sets it aside if it is not cellsweep's.
    fn take_out(&self, name: FileName) -> Result<()> {
        if self.is_table_file(name) { disk::remove(&name.path_in(&self.path)) } else { self.set_aside(name) }
    }

    /// For something else in the place of one of cellsweep's files. It may be damage, but it may be somebody's work.
    fn set_aside(&self, name: FileName) -> Result<()> {
        let path = name.path_in(&self.path);
        let kept = free_name(&self.path.join(format!("{name}.kept").replace('/', "-")), |_| false);
        disk::rename(&path, &kept)?;
        self.options.warn(format_args!(
            "{} was not as cellsweep wrote it, and is kept as {}",
            shown_path(&path),
            shown_path(&kept)
        ));
        Ok(())
    }

    /// The parts that are not yet wholly moved in, each with where it waits.
    pub(super) fn ready_parts(&self) -> Result<Vec<(PathBuf, Part)>> {
        let mut parts = work::ready_parts(&self.work())?;
        parts.retain(|(_, part)| part.plan == self.manifest.segment_of(part.id()).fingerprint);
        Ok(parts)
    }

    /// Finishes what other writers had ready, and removes what they have abandoned.
    pub(super) fn recover(&self, runs: &[Runs], lock: &FolderLock<'_>) -> Result<()> {
        self.ready_parts()?.iter().try_for_each(|(ready, part)| self.move_in(ready, part, lock))?;
        work::remove_where(&self.work(), |entry| matches!(entry.kind, WorkKind::Ready(_)))?;
        clear_away_abandoned(lock, runs)
    }

    /// Removes the files of some parts, and leaves no table without a file.
    pub(super) fn discard(&self, parts: &[PartId], lock: &FolderLock<'_>) -> Result<()> {
        for table in self.manifest.tables() {
            let folder = self.path.join(table.name());
            let placeholder = FileName::Placeholder(table);
            disk::create_folder(&folder)?;
            if self.parts_with_a_file_in(table)?.iter().all(|part| parts.contains(part))
                && self.is_table_file(placeholder)
            {
                let empty =
                    TableWriter::in_memory(table).and_then(TableWriter::into_bytes).or_cannot("write in", &folder)?;
                self.write_whole(&placeholder.path_in(&self.path), &empty, lock)?;
            }
            let mut with_a_file =
                parts.iter().filter(|&&part| self.manifest.tables_of(part).any(|other| other == table));
            with_a_file.try_for_each(|part| self.take_out(part.file(table)))?;
        }
        Ok(())
    }

    pub(super) fn write_whole(&self, path: &Path, bytes: &[u8], lock: &FolderLock<'_>) -> Result<()> {
        let aside = lock.writer.path(WorkKind::Aside);
        disk::write(&aside, bytes)?;
        disk::rename(&aside, path)
    }

    /// Removes the files of `earlier` results. `plan.json` is left to be replaced.
    pub(super) fn clear(&self, earlier: &[FileName], _lock: &FolderLock<'_>) -> Result<()> {
        for &name in earlier {
            match name {
                FileName::Part(..) | FileName::Seal(..) => self.take_out(name)?,
                _ => disk::remove(&name.path_in(&self.path))?,
            }
            name.subfolder().into_iter().for_each(|subfolder| disk::remove_folder_if_empty(&self.path.join(subfolder)));
        }
        work::remove_where(&self.work(), |entry| matches!(entry.kind, WorkKind::Ready(_)))
    }
}
