//! Checking and opening a part's files, which a writer may move or merge away at any time.
//!
//! A sweep's rows never change. So a part that has gone since it was listed is read from the one that it was merged into,
//! and a reader sees just the runs that it began with, however long it takes and without holding any file open.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::part::Checksum;
use super::{Folder, Part, Purpose};
use crate::store::tables::{Table, TableFile};
use crate::support::text::shown_path;
use crate::support::{Error, OrCannot, Result};

impl Folder {
    /// The part's rows in a table.
    pub(crate) fn open_table(&self, part: &Part, table: Table) -> Result<TableFile> {
        if table == Table::Census {
            return TableFile::new(&self.file(part.id(), table), part.census.clone());
        }
        if let Some(file) = self.open_if_unchanged(part, table)? {
            return Ok(file);
        }
        let has_its_rows = |other: &&Part| match self.purpose() {
            Purpose::Sweep => other.runs.start <= part.runs.start && part.runs.end <= other.runs.end,
            Purpose::Run | Purpose::Search => other.census == part.census,
        };
        loop {
            let contents = self.contents(std::slice::from_ref(&part.runs))?;
            let Some(successor) = contents.parts_of(part.id().set).find(has_its_rows) else {
                let path = shown_path(&self.file(part.id(), table));
                return Err(Error::Failed(format!("{path} was changed or removed while the folder was being read")));
            };
            if let Some(file) = self.open_if_unchanged(successor, table)? {
                return file.narrowed_to(&part.runs, self.options.stop.clone());
            }
        }
    }

    /// Where a part's file is now.
    pub(crate) fn place_of(&self, part: &Part, table: Table) -> PathBuf {
        let waiting = part.ready.as_ref().map(|ready| ready.join(table.name()));
        waiting.filter(|path| path.exists()).unwrap_or_else(|| self.file(part.id(), table))
    }

    /// `None` if it is missing, or no plain file.
    fn open_file(&self, part: &Part, table: Table) -> io::Result<Option<File>> {
        let waiting = part.ready.iter().map(|ready| ready.join(table.name()));
        for path in waiting.chain([self.file(part.id(), table)]).filter(|path| path.is_file()) {
            match File::open(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                opened => return opened.map(Some),
            }
        }
        Ok(None)
    }

    /// `None` unless it is still the file that was checked.
    fn open_if_unchanged(&self, part: &Part, table: Table) -> Result<Option<TableFile>> {
        let path = self.file(part.id(), table);
        let Some(file) = self.open_file(part, table).or_cannot("read", &path)? else { return Ok(None) };
        let metadata = file.metadata().or_cannot("read", &path)?;
        let is_unchanged = part.files.get(table.name()).is_some_and(|checksum| checksum.bytes == metadata.len())
            && part.checked.get(&table) == Some(&metadata.modified().or_cannot("read", &path)?);
        if is_unchanged { TableFile::new(&path, file).map(Some) } else { Ok(None) }
    }

    /// Holds the part's files to its seal. Returns the first table whose file fails that, and how.
    pub(super) fn check_files(&self, part: &mut Part) -> Result<Option<(Table, &'static str)>> {
        for table in self.manifest.tables_of(part.id()).filter(|&table| table != Table::Census) {
            self.options.stop.check()?;
            let path = self.file(part.id(), table);
            let Some(file) = self.open_file(part, table).or_cannot("read", &path)? else {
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

    /// Whether a writer has replaced or removed the part since it was listed. Then what its files lack is no damage.
    pub(super) fn has_gone(&self, part: &Part) -> Result<bool> {
        let listing = self.listing()?;
        Ok(listing.parts.get(&part.id()).and_then(Option::as_ref).is_none_or(|now| now.census != part.census))
    }
}
