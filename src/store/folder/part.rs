//! A part: the files, one in each of its tables, that hold a range of runs. Its `census` file vouches for all of them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use arrow_array::RecordBatch;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{FileName, MeasuresVersion, PartId, Runs, TableSet};
use crate::store::tables::{CensusRow, Table, TableWriter};
use crate::support::{OrCannot, Result};

/// The rows of consecutive runs.
#[derive(Default)]
pub(crate) struct RowBlock {
    pub set: TableSet,
    pub runs: Runs,
    pub batches: Vec<(Table, RecordBatch)>,
    pub census: Vec<CensusRow>,
    /// Scenario files. They come into place with their part, which vouches for them.
    pub scenarios: Vec<(FileName, String)>,
}

/// What a part holds. It is stored as JSON, the part's *seal*, in the metadata of its `census` file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Part {
    pub runs: Runs,
    /// The segment that added its tables, if they are not the runs' original ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) added_by: Option<usize>,
    /// Its segment's fingerprint.
    pub(super) plan: u32,
    /// The rows in its first table, which is `runs` unless its tables were added.
    pub rows: u64,
    #[serde(default, skip_serializing_if = "MeasuresVersion::is_first")]
    pub(super) measures_version: MeasuresVersion,
    /// Whether it has been found to have other measures than its folder. They count for nothing, and their file may be gone.
    #[serde(skip)]
    pub lacks_measures: bool,
    /// By a table's name, or a scenario file's path within the folder.
    pub(super) files: BTreeMap<String, Checksum>,
    /// Its `census` file. That is held, as a merge adds up rows that no reader could take apart again.
    #[serde(skip)]
    pub(super) census: Bytes,
    /// The folder in which it was found waiting to be moved into the tables.
    #[serde(skip)]
    pub(super) ready: Option<PathBuf>,
    /// When each file that has been checked was last modified, by which it is known again.
    #[serde(skip)]
    pub(super) checked: BTreeMap<Table, SystemTime>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Checksum {
    pub bytes: u64,
    crc32: u32,
}

impl Checksum {
    pub(super) fn of_bytes(bytes: &[u8]) -> Self {
        Self { bytes: bytes.len() as u64, crc32: crc32fast::hash(bytes) }
    }

    pub(super) fn of(mut file: &File) -> std::io::Result<Self> {
        let mut hasher = crc32fast::Hasher::new();
        let mut bytes = 0;
        let mut buffer = vec![0; 1 << 16];
        while let read @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..read]);
            bytes += read as u64;
        }
        Ok(Self { bytes, crc32: hasher.finalize() })
    }
}

/// In the `census` file, this is followed by the file's own checksum, taken with those eight digits as zeros, and then
/// by the [`Part`]. So a damaged file is known before a Parquet reader sees it.
const SEAL: &str = "cellsweep-seal:";
const BLANK: &str = "00000000";

fn seal_digits(bytes: &[u8]) -> Option<std::ops::Range<usize>> {
    let start = bytes.windows(SEAL.len()).rposition(|window| window == SEAL.as_bytes())? + SEAL.len();
    Some(start..start + BLANK.len()).filter(|digits| digits.end <= bytes.len())
}

fn stamp(bytes: &mut [u8]) -> Option<()> {
    let digits = seal_digits(bytes)?;
    bytes[digits.clone()].copy_from_slice(BLANK.as_bytes());
    let checksum = format!("{:08x}", crc32fast::hash(bytes));
    bytes[digits].copy_from_slice(checksum.as_bytes());
    Some(())
}

impl Part {
    pub(crate) fn id(&self) -> PartId {
        PartId { set: self.added_by.map_or(TableSet::Original, TableSet::AddedBy), first_run: self.runs.start }
    }

    /// The tables in which it has a file. `census` comes last.
    pub(super) fn tables(&self) -> impl Iterator<Item = Table> {
        Table::ALL.into_iter().filter(|&table| match table {
            Table::Census => true,
            Table::Measures if self.lacks_measures => false,
            _ => self.files.contains_key(table.name()),
        })
    }

    pub(super) fn has_other_measures_than(&self, version: Option<MeasuresVersion>) -> bool {
        self.files.contains_key(Table::Measures.name()) && version != Some(self.measures_version)
    }

    /// The size of its tables' files.
    pub(crate) fn bytes(&self) -> u64 {
        self.tables().filter_map(|table| self.files.get(table.name())).map(|file| file.bytes).sum()
    }

    /// A part of format 1 lists none.
    pub(super) fn scenario_files(&self) -> impl Iterator<Item = (FileName, Checksum)> {
        self.files.iter().filter_map(|(name, &checksum)| Some((FileName::parse(name)?, checksum)))
    }

    /// All the files that its seal lists.
    pub(super) fn sealed_files(&self) -> impl Iterator<Item = (FileName, Checksum)> {
        let of_table = |table: Table| Some((self.id().file(table), *self.files.get(table.name())?));
        Table::ALL.into_iter().filter_map(of_table).chain(self.scenario_files())
    }

    pub(super) fn checksum_of(&self, name: FileName) -> Option<Checksum> {
        self.files.get(&name.to_string()).copied()
    }

    /// From a `census` file; `None` if that is missing or damaged.
    pub(super) fn read(path: &Path) -> Result<Option<Self>> {
        match path.is_file().then(|| std::fs::read(path)) {
            Some(Err(error)) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
            bytes => Ok(bytes.transpose().or_cannot("read", path)?.and_then(Self::unseal)),
        }
    }

    fn unseal(bytes: Vec<u8>) -> Option<Self> {
        let mut restamped = bytes.clone();
        stamp(&mut restamped).filter(|()| restamped == bytes)?;
        let part = serde_json::Deserializer::from_slice(&bytes[seal_digits(&bytes)?.end..]).into_iter().next()?.ok()?;
        Some(Self { census: bytes.into(), ..part })
    }

    pub(super) fn seal(&self, census: &[CensusRow]) -> parquet::errors::Result<Vec<u8>> {
        let mut writer = TableWriter::in_memory(Table::Census)?;
        for rows in census.chunks(4_096) {
            writer.write(&CensusRow::to_batch(rows))?;
        }
        writer.add_metadata("cellsweep", format!("{SEAL}{BLANK}{}", serde_json::json!(self)));
        let mut bytes = writer.into_bytes()?;
        stamp(&mut bytes);
        Ok(bytes)
    }
}
