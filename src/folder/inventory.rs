//! Whose the files are that a folder has under cellsweep's names, for starting afresh in it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::part::Checksum;
use super::recognise::{self, TableFile};
use super::{FileName, Folder, Manifest, Part, Purpose, WORK, level_copies, manifest, work};
use crate::error::Result;
use crate::model::Scenario;
use crate::options::RunOptions;
use crate::output::{Guard, Target};
use crate::tables::Table;

#[derive(Default)]
pub(super) struct Inventory {
    /// The files of earlier results. `census` comes last, so that after a kill it still vouches for what is left.
    pub earlier: Vec<FileName>,
    others: Vec<FileName>,
}

/// What a folder itself says about its files.
struct Evidence<'a> {
    folder: &'a Path,
    has_plan: bool,
    /// If this version can read it.
    manifest: Option<Manifest>,
    parts: Vec<Part>,
    /// Of the scenario files that the parts vouch for, by name. A file that is being replaced has two.
    checksums: BTreeMap<String, Vec<Checksum>>,
    /// Where there are no checksums, the scenario files that no longer give their rows.
    changed: Vec<FileName>,
}

impl Inventory {
    pub(super) fn take(folder: &Path, options: &RunOptions) -> Result<Self> {
        let is_behind_a_link =
            |name: &FileName| name.subfolder().is_some_and(|subfolder| folder.join(subfolder).is_symlink());
        let (others, names): (Vec<_>, Vec<_>) = FileName::taken_in(folder)?.into_iter().partition(is_behind_a_link);
        let evidence = Evidence::gather(folder, &names, options)?;
        let mut is_own = Vec::new();
        for &name in &names {
            options.stop.check()?;
            is_own.push(evidence.is_own(name));
        }
        // A file that has taken the place of one of a part's files goes with the part, but is set aside and not removed.
        let part_of = |name: FileName| evidence.manifest.as_ref()?.part_of(name);
        let own_names = names.iter().zip(&is_own).filter(|(_, is_own)| **is_own);
        let own_parts: BTreeSet<_> = own_names.filter_map(|(&name, _)| part_of(name)).collect();
        let mut inventory = Self { earlier: Vec::new(), others };
        for (name, is_own) in names.into_iter().zip(is_own) {
            let is_earlier = is_own || part_of(name).is_some_and(|part| own_parts.contains(&part));
            if is_earlier { &mut inventory.earlier } else { &mut inventory.others }.push(name);
        }
        Ok(inventory)
    }

    /// Leaves the copies of levels that `manifest` has too out of the earlier results, as they would only be written again.
    pub(super) fn keeping_levels_of(mut self, manifest: &Manifest) -> Self {
        self.earlier.retain(|&name| !(matches!(name, FileName::Level(_)) && manifest.uses(name)));
        self
    }

    /// Whether `manifest` may be started in the folder. `replaces_plan` says that another plan is there.
    pub(super) fn check(&self, folder: &Path, manifest: &Manifest, replaces_plan: bool, guard: &Guard) -> Result<()> {
        // `best.json` comes last, as it is only known by being like one of the finds.
        let files = self.others.iter().rev().filter(|&&name| manifest.uses(name)).map(|name| name.path_in(folder));
        let subfolders =
            manifest.subfolders().map(|subfolder| folder.join(subfolder)).filter(|path| is_no_plain_folder(path));
        if let Some(path) = subfolders.chain(files).next() {
            return Err(Guard::in_the_way(&path));
        }
        let mut earlier: Vec<_> = self.earlier.iter().map(|name| name.path_in(folder)).collect();
        earlier.extend(replaces_plan.then(|| folder.join(manifest::FILE)));
        guard.check_clearing(folder, &earlier)
    }
}

/// Refuses what already has a name that `extended` will need and the folder's own plan does not. Once the plan is
/// extended, such a file would pass for a damaged part, and be removed.
pub(super) fn check_extension(folder: &Folder, extended: &Manifest) -> Result<()> {
    // A level's copy is never taken for damage, and a killed extension may have left it.
    let is_new =
        |&name: &FileName| !matches!(name, FileName::Level(_)) && extended.uses(name) && !folder.manifest.uses(name);
    let files = FileName::taken_in(&folder.path)?.into_iter().filter(is_new).map(|name| name.path_in(&folder.path));
    let new_tables = extended.tables().filter(|&table| !folder.manifest.has(table));
    let subfolders = new_tables.map(|table| folder.path.join(table.name())).filter(|path| is_no_plain_folder(path));
    subfolders.chain(files).next().map_or(Ok(()), |path| Err(Guard::in_the_way(&path)))
}

fn is_no_plain_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| !metadata.is_dir())
}

/// Refuses what is in the way of any writing: someone else's `plan.json`, or a `.work` that is a file or a link.
pub(super) fn check_plan_and_work(folder: &Path) -> Result<()> {
    let plan =
        Some(folder.join(manifest::FILE)).filter(|plan| plan.symlink_metadata().is_ok() && !Manifest::is_ours(plan));
    let work: Option<PathBuf> = Some(folder.join(WORK)).filter(|work| is_no_plain_folder(work));
    plan.or(work).map_or(Ok(()), |path| Err(Guard::in_the_way(&path)))
}

impl<'a> Evidence<'a> {
    fn gather(folder: &'a Path, names: &[FileName], options: &RunOptions) -> Result<Self> {
        let mut parts: Vec<_> = work::ready_parts(&folder.join(WORK))?.into_iter().map(|(_, part)| part).collect();
        for name in names.iter().filter(|name| matches!(name, FileName::Part(Table::Census, _))) {
            parts.extend(Part::read(&name.path_in(folder))?);
        }
        let mut checksums = BTreeMap::<_, Vec<_>>::new();
        for (name, checksum) in parts.iter().flat_map(Part::scenario_files) {
            checksums.entry(name.to_string()).or_default().push(checksum);
        }
        let readable = Folder::open(folder, options).ok();
        let unvouched =
            readable.as_ref().filter(|folder| checksums.is_empty() && folder.manifest.purpose != Purpose::Sweep);
        let faults = unvouched
            .map(|folder| folder.scenario_faults(&folder.contents_unlocked(&folder.manifest.all_runs())?.parts));
        // A folder too damaged to be read can still be started afresh.
        let changed = faults.into_iter().flatten().flatten().map(|fault| fault.name).collect();
        options.stop.check()?;
        let has_plan = Manifest::is_ours(&folder.join(manifest::FILE));
        Ok(Self { folder, has_plan, manifest: readable.map(|folder| folder.manifest), parts, checksums, changed })
    }

    fn is_own(&self, name: FileName) -> bool {
        let checksums = &self.checksums;
        let path = name.path_in(self.folder);
        match name {
            FileName::Part(..) | FileName::Seal(..) | FileName::Placeholder(_) => match recognise::table_file(&path) {
                TableFile::Whole => true,
                TableFile::Torn => self.has_plan,
                TableFile::Other => false,
            },
            FileName::Level(digest) => !path.is_symlink() && level_copies::content(digest, self.folder).is_ok(),
            _ if checksums.is_empty() => {
                self.accounts_for(name)
                    && !self.changed.contains(&name)
                    && Guard::is_own(Target::chosen(&path, &Scenario::is_own_json))
            }
            _ => {
                checksums.get(&name.to_string()).is_some_and(|known| known.iter().any(|checksum| checksum.is_of(&path)))
            }
        }
    }

    /// Whether the folder's plan and parts lead one to expect the file. This serves where there are no checksums: for
    /// a search without finds, and for folders of the first release.
    fn accounts_for(&self, name: FileName) -> bool {
        let Some(manifest) = self.manifest.as_ref().filter(|manifest| manifest.uses(name)) else { return false };
        let finds = 0..self.parts.iter().map(|part| part.runs.end).max().unwrap_or(0);
        let checksum = |name: FileName| Checksum::of(&name.path_in(self.folder)).ok();
        match name {
            FileName::Find(run_id) => finds.contains(&run_id),
            FileName::Best => {
                checksum(name).is_some_and(|best| finds.map(FileName::Find).any(|find| checksum(find) == Some(best)))
            }
            FileName::Closest => finds.is_empty(),
            _ => manifest.purpose == Purpose::Run,
        }
    }
}
