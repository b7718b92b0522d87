//! Whose the files are that a folder has under cellsweep's names, for starting afresh in it.

use std::path::{Path, PathBuf};

use super::manifest::PLAN_FILE;
use super::sealed::SealedChecksums;
use super::work_kind::WORK;
use super::{FileName, Folder, Manifest, Part, WriteAccess, work};
use crate::store::safe_write::Guard;
use crate::support::Result;

#[derive(Default)]
pub(super) struct Inventory {
    /// The files of earlier results, each with whether it is as cellsweep wrote it. `census` comes last, so that after a kill
    /// it still vouches for what is left.
    pub earlier: Vec<(FileName, bool)>,
    others: Vec<FileName>,
}

impl Inventory {
    pub(super) fn take(folder: &Path, access: &WriteAccess) -> Result<Self> {
        let is_behind_a_link =
            |name: &FileName| name.subfolder().is_some_and(|subfolder| folder.join(subfolder).is_symlink());
        let (others, names): (Vec<_>, Vec<_>) = FileName::taken_in(folder)?.into_iter().partition(is_behind_a_link);
        let mut seals = work::ready_parts(&folder.join(WORK))?;
        for name in names.iter().filter(|name| name.is_seal()) {
            seals.extend(Part::read(&name.path_in(folder))?);
        }
        let checksums = SealedChecksums::of(&seals);
        let stored = Manifest::read(folder).ok().flatten();

        let mut inventory = Self { earlier: Vec::new(), others };
        for name in names {
            access.options.stop.check()?;
            let is_own = match name {
                FileName::Closest => access.guard.is_own(&name.path_in(folder)),
                _ => checksums.vouch_for(name, folder)?,
            };
            // What has taken the place of one of a part's files goes with the part, but is kept and not removed.
            if is_own || stored.as_ref().is_some_and(|stored| stored.part_of(name).is_some()) {
                inventory.earlier.push((name, is_own));
            } else {
                inventory.others.push(name);
            }
        }
        Ok(inventory)
    }

    /// Leaves the copies of levels that `manifest` has too out of the earlier results, as they would only be written again.
    pub(super) fn keeping_levels_of(mut self, manifest: &Manifest) -> Self {
        self.earlier.retain(|&(name, _)| !(matches!(name, FileName::Level(_)) && manifest.uses(name)));
        self
    }

    /// Whether `manifest` may be started in the folder. `replaces_plan` says that another plan is there.
    pub(super) fn check(&self, folder: &Path, manifest: &Manifest, replaces_plan: bool, guard: &Guard) -> Result<()> {
        let files = self.others.iter().filter(|&&name| manifest.uses(name)).map(|name| name.path_in(folder));
        let subfolders =
            manifest.subfolders().map(|subfolder| folder.join(subfolder)).filter(|path| is_no_plain_folder(path));
        if let Some(path) = subfolders.chain(files).next() {
            return Err(Guard::in_the_way(&path));
        }
        let mut earlier: Vec<_> = self.earlier.iter().map(|(name, _)| name.path_in(folder)).collect();
        if replaces_plan {
            earlier.push(folder.join(PLAN_FILE));
        }
        guard.check_clearing(folder, &earlier)
    }
}

/// Refuses what already has a name that `extended` will need and the folder's own plan does not. Once the plan is
/// extended, such a file would pass for a damaged part.
pub(super) fn check_extension(folder: &Folder, extended: &Manifest) -> Result<()> {
    // A level's copy is never taken for damage, and a killed extension may have left it.
    let is_new =
        |&name: &FileName| !matches!(name, FileName::Level(_)) && extended.uses(name) && !folder.manifest.uses(name);
    let files = FileName::taken_in(&folder.path)?.into_iter().filter(is_new).map(|name| name.path_in(&folder.path));
    let new_tables = extended.tables().filter(|&table| !folder.manifest.has(table));
    let subfolders = new_tables.map(|table| folder.path.join(table.name())).filter(|path| is_no_plain_folder(path));
    if let Some(path) = subfolders.chain(files).next() {
        return Err(Guard::in_the_way(&path));
    }
    Ok(())
}

fn is_no_plain_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| !metadata.is_dir())
}

/// Refuses what is in the way of any writing: someone else's `plan.json`, or a `.work` that is a file or a link.
pub(super) fn check_plan_and_work(folder: &Path) -> Result<()> {
    let plan = Some(folder.join(PLAN_FILE)).filter(|plan| plan.symlink_metadata().is_ok() && !Manifest::is_in(plan));
    let work: Option<PathBuf> = Some(folder.join(WORK)).filter(|work| is_no_plain_folder(work));
    if let Some(path) = plan.or(work) {
        return Err(Guard::in_the_way(&path));
    }
    Ok(())
}
