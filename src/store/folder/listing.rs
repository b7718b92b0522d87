//! Which parts a folder has, as one whole state. Readers take no lock, so writers may be merging parts meanwhile.
//!
//! A part that replaces others is whole in the work folder before any of those is removed, and its seal is the last of its
//! files to move. So the tables are listed first, then the ready parts are read, and then the seals in the tables. A part that
//! has gone before the listing is then found in its successor, in one place or the other. If one goes later, all starts over.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::sealed::may_replace_placeholder;
use super::{FileName, Folder, Part, PartId, work};
use crate::store::tables::Table;
use crate::support::text::shown_path;
use crate::support::{Result, refuse};

/// What file browsers leave in any folder that they show. No reader takes these for rows.
const BROWSERS_FILES: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

type FilesByPart = BTreeMap<PartId, Vec<PathBuf>>;

#[derive(Default)]
pub(super) struct Listing {
    /// A part is there if any file has one of its names. It is `None` if its seal is missing or damaged.
    pub parts: BTreeMap<PartId, Option<Part>>,
    /// What else lies among the tables and scenarios.
    pub strays: Vec<PathBuf>,
}

/// Whether a writer has replaced or removed the part since it was listed. Then what its files lack is no damage.
pub(super) fn has_gone(folder: &Folder, part: &Part) -> Result<bool> {
    let listing = read_listing(folder)?;
    Ok(listing.parts.get(&part.id()).and_then(Option::as_ref).is_none_or(|now| now.census != part.census))
}

/// The parts that are not yet wholly moved in.
pub(super) fn ready_parts_of(folder: &Folder) -> Result<Vec<Part>> {
    let mut parts = work::ready_parts(&folder.work())?;
    parts.retain(|part| part.plan == folder.manifest.segment_of(part.id()).fingerprint);
    Ok(parts)
}

pub(super) fn read_listing(folder: &Folder) -> Result<Listing> {
    loop {
        folder.options.stop.check()?;
        if let Some(listing) = try_listing(folder)? {
            return Ok(listing);
        }
    }
}

/// `None` if a part has gone meanwhile.
fn try_listing(folder: &Folder) -> Result<Option<Listing>> {
    let (ids, strays) = parts_and_strays(folder)?;
    let ready = ready_parts_of(folder)?;
    let is_replaced =
        |id: &PartId| ready.iter().any(|part| part.id().set == id.set && part.runs.contains(&id.first_run));
    let mut listing = Listing { strays, ..Listing::default() };
    for (id, files) in ids.into_iter().filter(|(id, _)| !is_replaced(id)) {
        folder.options.stop.check()?;
        let part = sealed_part(folder, id)?;
        if part.is_none() && files.iter().all(|file| file.symlink_metadata().is_err()) {
            return Ok(None);
        }
        listing.parts.insert(id, part);
    }
    listing.parts.extend(ready.into_iter().map(|part| (part.id(), Some(part))));
    Ok(Some(listing))
}

/// The files in the tables by their part, and all others that do not belong there.
fn parts_and_strays(folder: &Folder) -> Result<(FilesByPart, Vec<PathBuf>)> {
    let mut subfolders: Vec<_> = folder.manifest.subfolders().chain(Table::ALL.map(Table::name)).collect();
    subfolders.sort_unstable();
    subfolders.dedup();
    let mut parts = FilesByPart::new();
    let mut strays = Vec::new();
    for (path, name) in FileName::list(&folder.path, subfolders)? {
        match name.filter(|&name| folder.manifest.uses(name)) {
            Some(FileName::Placeholder(table)) if !may_replace_placeholder(folder, table)? => strays.push(path),
            Some(name) => {
                if let Some(id) = folder.manifest.part_of(name) {
                    parts.entry(id).or_default().push(path);
                }
            }
            None if BROWSERS_FILES.iter().any(|name| path.ends_with(name)) => {}
            None => strays.push(path),
        }
    }
    Ok((parts, strays))
}

/// The part whose seal is in the tables under this id.
pub(super) fn sealed_part(folder: &Folder, id: PartId) -> Result<Option<Part>> {
    let path = folder.file(id, Table::Census);
    match Part::read(&path)?.filter(|part| part.id() == id) {
        Some(part) if part.plan != folder.manifest.segment_of(id).fingerprint => {
            refuse!(
                "{} belongs to another plan than plan.json; were folders of different sweeps copied together?",
                shown_path(&path)
            )
        }
        part => Ok(part),
    }
}
