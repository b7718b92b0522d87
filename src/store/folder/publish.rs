//! Moves files into and out of the tables. All of it happens under the folder's lock, and can be repeated after a kill.

use std::path::Path;
use std::sync::Arc;

use super::claims::clear_away_abandoned;
use super::listing::ready_parts_of;
use super::lock::FolderLock;
use super::sealed::{SealedChecksums, may_replace_placeholder};
use super::staged_part::StagedPart;
use super::work_kind::WorkKind;
use super::{FileName, Folder, Opening, Part, PartId, Runs, level_copies, work};
use crate::sim::sources::Level;
use crate::store::safe_write::{Guard, disk, keep_as};
use crate::store::tables::{Table, TableWriter};
use crate::support::{OrCannot, Result};

/// A writer that holds its folder's lock.
pub(super) struct Publisher<'a> {
    pub folder: &'a Folder,
    pub lock: &'a FolderLock<'a>,
}

impl Publisher<'_> {
    /// Once the staged part has its new name, the part is as good as in place: a later start finishes the move.
    pub(super) fn publish(&self, staged: &StagedPart) -> Result<()> {
        let ready = self.lock.writer.path(WorkKind::Ready(staged.part.runs.clone()));
        disk::rename(&staged.stage, &ready)?;
        self.move_in(&ready, &staged.part)
    }

    /// The parts that it replaces go first, so that no row is ever there twice; `census` comes last.
    fn move_in(&self, ready: &Path, part: &Part) -> Result<()> {
        let runs = &part.runs;
        let earlier = self.checksums_of(part.id())?;
        for (name, _) in part.scenario_files().filter(|(name, _)| ready.join(name.staged()).exists()) {
            self.put_in_place(&ready.join(name.staged()), name, earlier.vouch_for(name, &self.folder.path)?)?;
        }
        let is_replaced =
            |other: &PartId| *other != part.id() && other.set == part.id().set && runs.contains(&other.first_run);
        for table in part.tables() {
            let name = part.id().file(table);
            if ready.join(name.staged()).exists() {
                for replaced in self.parts_with_a_file_in(table)?.into_iter().filter(is_replaced) {
                    self.take_out_of(replaced, table)?;
                }
                self.put_in_place(&ready.join(name.staged()), name, earlier.vouch_for(name, &self.folder.path)?)?;
            }
            self.remove_placeholder(table)?;
        }
        disk::remove_folder_if_empty(ready);
        Ok(())
    }

    fn parts_with_a_file_in(&self, table: Table) -> Result<Vec<PartId>> {
        let names = FileName::list(&self.folder.path, [table.name()])?.into_iter();
        Ok(names.filter_map(|(_, name)| self.folder.manifest.part_of(name?)).collect())
    }

    /// What the seal that is in place for a part says of its files.
    fn checksums_of(&self, part: PartId) -> Result<SealedChecksums> {
        Ok(SealedChecksums::of(&Part::read(&self.folder.file(part, Table::Census))?))
    }

    fn remove_placeholder(&self, table: Table) -> Result<()> {
        let path = FileName::Placeholder(table).path_in(&self.folder.path);
        if path.exists() && may_replace_placeholder(self.folder, table)? { disk::remove(&path) } else { Ok(()) }
    }

    /// `is_own` says whether the file that has the name now, if any, is cellsweep's.
    fn put_in_place(&self, staged: &Path, name: FileName, is_own: bool) -> Result<()> {
        let path = name.path_in(&self.folder.path);
        if let Some(parent) = path.parent() {
            disk::create_folder(parent)?;
        }
        if !is_own && path.symlink_metadata().is_ok() {
            self.set_aside(name)?;
        }
        disk::rename(staged, &path)
    }

    /// Removes a part's file in a table, or sets it aside if the part's seal does not vouch for it.
    fn take_out_of(&self, part: PartId, table: Table) -> Result<()> {
        let name = part.file(table);
        self.take_out(name, self.checksums_of(part)?.vouch_for(name, &self.folder.path)?)
    }

    fn take_out(&self, name: FileName, is_own: bool) -> Result<()> {
        if is_own { disk::remove(&name.path_in(&self.folder.path)) } else { self.set_aside(name) }
    }

    /// For something else in the place of one of cellsweep's files. It may be damage, but it may be somebody's work.
    fn set_aside(&self, name: FileName) -> Result<()> {
        keep_as(
            &name.path_in(&self.folder.path),
            &self.folder.path.join(name.to_string().replace('/', "-")),
            &self.folder.options,
        )
    }

    /// Finishes what other writers had ready, and removes what they have abandoned.
    pub(super) fn recover(&self, runs: &[Runs]) -> Result<()> {
        for part in ready_parts_of(self.folder)? {
            if let Some(ready) = &part.ready {
                self.move_in(ready, &part)?;
            }
        }
        work::remove_where(&self.folder.work(), |entry| matches!(entry.kind, WorkKind::Ready(_)))?;
        clear_away_abandoned(self.lock, runs)
    }

    /// Removes the files of the `faulty` parts and the measures of the `outdated` ones, and leaves a placeholder in just the tables
    /// that then have no part.
    pub(super) fn discard(&self, faulty: &[PartId], outdated: &[PartId]) -> Result<()> {
        for table in self.folder.manifest.tables() {
            let parts = [faulty, if table == Table::Measures { outdated } else { &[] }].concat();
            let folder = self.folder.path.join(table.name());
            let placeholder = FileName::Placeholder(table);
            disk::create_folder(&folder)?;
            if self.parts_with_a_file_in(table)?.iter().any(|part| !parts.contains(part)) {
                self.remove_placeholder(table)?;
            } else if may_replace_placeholder(self.folder, table)? {
                let empty =
                    TableWriter::in_memory(table).and_then(TableWriter::into_bytes).or_cannot("write in", &folder)?;
                self.write_whole(&placeholder.path_in(&self.folder.path), &empty)?;
            }
            let with_a_file =
                parts.iter().filter(|&&part| self.folder.manifest.tables_of(part).any(|other| other == table));
            for &part in with_a_file {
                self.take_out_of(part, table)?;
            }
        }
        Ok(())
    }

    /// This one rename is all that it takes to extend a folder. The new plan then has all that the earlier had, the user's keys
    /// too, and so it is only cellsweep's if that was.
    pub(super) fn write_plan(&self, start: &Opening, guard: &Guard) -> Result<()> {
        let path = self.folder.plan_file();
        let content = self.folder.manifest.to_bytes()?;
        let is_users = path.exists() && !guard.is_own(&path);
        let is_afresh = matches!(start, Opening::Afresh(_));
        if is_users && is_afresh {
            keep_as(&path, &path, &self.folder.options)?;
        }
        if !is_users || is_afresh {
            Guard::record(&path, &content);
        }
        self.write_whole(&path, &content)
    }

    fn write_whole(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let aside = self.lock.writer.path(WorkKind::Aside);
        disk::write(&aside, bytes)?;
        disk::rename(&aside, path)
    }

    /// Removes the files of `earlier` results. `plan.json` is left to be replaced.
    pub(super) fn clear(&self, earlier: &[(FileName, bool)]) -> Result<()> {
        for &(name, is_own) in earlier {
            self.take_out(name, is_own)?;
            if let Some(subfolder) = name.subfolder() {
                disk::remove_folder_if_empty(&self.folder.path.join(subfolder));
            }
        }
        work::remove_where(&self.folder.work(), |entry| matches!(entry.kind, WorkKind::Ready(_)))
    }

    /// Writes the copies that the folder lacks. One that has been changed may be somebody's work, and is set aside.
    pub(super) fn save_levels(&self, levels: &[Arc<Level>]) -> Result<()> {
        for level in levels.iter().filter(|level| level_copies::content(level.digest, &self.folder.path).is_err()) {
            let aside = self.lock.writer.path(WorkKind::Aside);
            disk::write(&aside, level.text.as_bytes())?;
            self.put_in_place(&aside, FileName::Level(level.digest), false)?;
        }
        Ok(())
    }
}
