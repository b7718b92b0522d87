//! Which of the files under a folder's names are as cellsweep wrote them. Any other is the user's, and is never removed.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use super::part::Checksum;
use super::{FileName, Folder, Part, level_copies};
use crate::store::tables::{Table, TableFile};
use crate::support::Result;

/// What some parts' seals say of their files. A file that is being replaced has two checksums.
pub(super) struct SealedChecksums(HashMap<FileName, Vec<Checksum>>);

impl SealedChecksums {
    pub(super) fn of<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Self {
        let mut checksums = HashMap::<_, Vec<_>>::new();
        for (name, checksum) in parts.into_iter().flat_map(Part::sealed_files) {
            checksums.entry(name).or_default().push(checksum);
        }
        Self(checksums)
    }

    /// Whether removing the file loses nothing but what cellsweep wrote. That is so too if it is gone or empty.
    pub(super) fn vouch_for(&self, name: FileName, folder: &Path) -> Result<bool> {
        let path = name.path_in(folder);
        Ok(match (path.symlink_metadata(), name) {
            (Err(error), _) => error.kind() == std::io::ErrorKind::NotFound,
            (Ok(metadata), _) if !metadata.is_file() => false,
            (Ok(metadata), _) if metadata.len() == 0 => true,
            (_, FileName::Placeholder(_)) => TableFile::open(&path).is_ok_and(|file| file.row_count() == 0),
            (_, FileName::Level(digest)) => level_copies::content(digest, folder).is_ok(),
            _ if name.is_seal() => Part::read(&path)?.is_some(),
            _ => self.0.get(&name).is_some_and(|known| {
                File::open(&path).and_then(|file| Checksum::of(&file)).is_ok_and(|found| known.contains(&found))
            }),
        })
    }
}

/// Whether a table's placeholder is missing or has no rows, and so can be written or removed.
pub(super) fn may_replace_placeholder(folder: &Folder, table: Table) -> Result<bool> {
    SealedChecksums::of([]).vouch_for(FileName::Placeholder(table), &folder.path)
}
