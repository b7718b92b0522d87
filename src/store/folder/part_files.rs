//! Finding a part's files, and holding them to its seal.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::part::Checksum;
use super::{Folder, Part};
use crate::store::tables::Table;
use crate::support::{OrCannot, Result};

/// Where a part's file is now.
pub(crate) fn place_of_file(folder: &Folder, part: &Part, table: Table) -> PathBuf {
    let waiting = part.ready.as_ref().map(|ready| ready.join(table.name()));
    waiting.filter(|path| path.exists()).unwrap_or_else(|| folder.file(part.id(), table))
}

/// `None` if it is missing, or no plain file.
pub(super) fn open_file(folder: &Folder, part: &Part, table: Table) -> io::Result<Option<File>> {
    let waiting = part.ready.iter().map(|ready| ready.join(table.name()));
    for path in waiting.chain([folder.file(part.id(), table)]).filter(|path| path.is_file()) {
        match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            opened => return opened.map(Some),
        }
    }
    Ok(None)
}

/// Holds the part's files to its seal. Returns the first table whose file fails that, and how.
pub(super) fn check_files(folder: &Folder, part: &mut Part) -> Result<Option<(Table, &'static str)>> {
    part.lacks_measures = part.has_other_measures_than(folder.manifest.measures_version());
    for table in folder.manifest.tables_of(part.id()) {
        if table == Table::Census || (table == Table::Measures && part.lacks_measures) {
            continue;
        }
        folder.options.stop.check()?;
        let path = folder.file(part.id(), table);
        let Some(file) = open_file(folder, part, table).or_cannot("read", &path)? else {
            return Ok(Some((table, "is missing")));
        };
        let modified = file.metadata().and_then(|metadata| metadata.modified()).or_cannot("read", &path)?;
        if part.files.get(table.name()) != Some(&Checksum::of(&file).or_cannot("read", &path)?) {
            return Ok(Some((table, "is damaged")));
        }
        part.checked.insert(table, modified);
    }
    Ok(None)
}
