//! Parts that were written when their tables had other columns.
//!
//! A table may gain a column in any release. Readers take it for [absent](crate::store::tables::ColumnDef::in_older_rows) in older
//! files, and a writer rewrites those with it, so that all files of a finished table have the same columns.

use std::collections::BTreeMap;

use super::{Contents, Folder, Part, open_table};
use crate::store::tables::Table;
use crate::support::text::{quoted, shown_path};
use crate::support::{Result, refuse};

/// Whether a part lacks a column that its tables have now. Refuses one with a column that this version does not know,
/// as rewriting or merging it would lose that.
pub(super) fn lacks_columns(folder: &Folder, part: &Part) -> Result<bool> {
    let mut lacks_any = false;
    for table in part.tables() {
        let path = folder.file(part.id(), table);
        let stored = open_table(folder, part, table)?.column_names();
        let known = table.defs();
        if let Some(name) = stored.iter().find(|&name| known.iter().all(|def| def.name != name)) {
            refuse!(
                "{} has the column {} of a newer cellsweep; upgrade cellsweep to add to this folder",
                shown_path(&path),
                quoted(name)
            );
        }
        lacks_any |= stored.len() < known.len();
    }
    Ok(lacks_any)
}

/// Whether two files of some table have different columns, as while the older ones are being rewritten.
pub(crate) fn has_mixed_columns(folder: &Folder, contents: &Contents) -> Result<bool> {
    let mut first_columns = BTreeMap::<Table, Vec<String>>::new();
    for part in contents.all_parts() {
        for table in part.tables() {
            let columns = open_table(folder, part, table)?.column_names();
            if *first_columns.entry(table).or_insert_with(|| columns.clone()) != columns {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
