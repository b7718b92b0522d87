//! A part that is being written.

use std::fs::File;
use std::path::PathBuf;

use super::part::Checksum;
use super::work_kind::WorkKind;
use super::writer::Writer;
use super::{Folder, Part, PartId, RowBlock, TableSet, work};
use crate::store::safe_write::disk;
use crate::store::tables::{CensusRow, Table, TableWriter};
use crate::support::{OrCannot, Result};

/// A part being written aside. Dropping it unfinished removes it.
pub(super) struct StagedPart {
    pub stage: PathBuf,
    pub part: Part,
    writers: Vec<(Table, TableWriter<File>)>,
    census: Vec<CensusRow>,
}

impl StagedPart {
    pub(super) fn new(folder: &Folder, writer: &Writer, id: PartId) -> Result<Self> {
        let first = id.first_run;
        let added_by = if let TableSet::AddedBy(segment) = id.set { Some(segment) } else { None };
        let plan = folder.manifest.segment_of(id).fingerprint;
        let part = Part { runs: first..first, added_by, plan, ..Part::default() };
        let mut staged =
            Self { stage: writer.path(WorkKind::Stage(first)), part, writers: Vec::new(), census: Vec::new() };
        disk::create_folder(&staged.stage)?;
        for table in folder.manifest.tables_of(id).filter(|&table| table != Table::Census) {
            if table == Table::Measures {
                staged.part.measures_version = folder.manifest.measures_version().unwrap_or_default();
            }
            let path = staged.stage.join(table.name());
            staged
                .writers
                .push((table, TableWriter::new(disk::create(&path)?, &table.defs()).or_cannot("write", &path)?));
        }
        Ok(staged)
    }

    /// Adds rows, which must follow on from those that it has.
    pub(super) fn add(&mut self, block: RowBlock) -> Result<()> {
        for (at, (table, writer)) in self.writers.iter_mut().enumerate() {
            for (_, batch) in block.batches.iter().filter(|(other, _)| other == table) {
                writer.write(batch).or_cannot("write", &self.stage.join(table.name()))?;
                self.part.rows += if at == 0 { batch.num_rows() as u64 } else { 0 };
            }
        }
        for (name, text) in block.scenarios {
            disk::write(&self.stage.join(name.staged()), text.as_bytes())?;
            self.part.files.insert(name.to_string(), Checksum::of_bytes(text.as_bytes()));
        }
        self.part.runs.end = block.runs.end;
        CensusRow::append(&mut self.census, block.census);
        Ok(())
    }

    /// Goes on vouching for the scenario files of a part that it replaces, unless it has newer ones.
    pub(super) fn take_over_from(&mut self, replaced: &Part) {
        for (name, checksum) in replaced.scenario_files() {
            self.part.files.entry(name.to_string()).or_insert(checksum);
        }
    }

    /// Completes and syncs the files.
    pub(super) fn finish(&mut self) -> Result<()> {
        for (table, writer) in self.writers.drain(..) {
            let path = self.stage.join(table.name());
            disk::sync(&writer.finish().or_cannot("write", &path)?, &path)?;
            let file = File::open(&path).or_cannot("read back", &path)?;
            self.part.files.insert(table.name().to_owned(), Checksum::of(&file).or_cannot("read back", &path)?);
            self.part
                .checked
                .insert(table, file.metadata().and_then(|file| file.modified()).or_cannot("read back", &path)?);
        }
        let path = self.stage.join(Table::Census.name());
        self.part.census = self.part.seal(&self.census).or_cannot("write", &path)?.into();
        disk::write(&path, &self.part.census)?;
        disk::sync_folder(&self.stage);
        Ok(())
    }
}

impl Drop for StagedPart {
    fn drop(&mut self) {
        // Windows cannot remove a folder with open files. If this fails all the same, the next writer clears it away.
        self.writers.clear();
        let _ = self.stage.parent().map(|work| work::remove_where(work, |entry| entry.path == self.stage));
    }
}
