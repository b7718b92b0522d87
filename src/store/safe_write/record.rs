//! The record of the files that cellsweep has written into a folder. A file that it does not vouch for is the user's.
//!
//! It is a text file with a line for each file written: the checksum of its content, and its name as a JSON string. Lines
//! are appended, so that many files cost no more each than one, and processes can share a folder. A line that is lost or
//! damaged only makes its file the user's. So the record is never synced, and failing to write it is no error.

use std::collections::{BTreeMap, HashSet};
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::{checksum, disk};
use crate::support::{POLL, text_file};

const FILE: &str = ".cellsweep-files";
const HEADING: &str = "# cellsweep wrote these files, and may replace them as long as they have these checksums.\n";
const MAX_BYTES: u64 = 1 << 30;
/// A shorter record is not worth compacting.
const MIN_COMPACTED_BYTES: u64 = 1 << 16;
/// The lock is held for a few renames. After this long, its holder is taken to be stuck.
const PATIENCE: Duration = Duration::from_secs(10);

/// The line that vouches for this content in the file at `path`.
pub(super) fn line_for(path: &Path, content: &[u8]) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    format!("{} {}", checksum(content), serde_json::Value::from(name))
}

/// The lines of a folder's record; none if it has no record.
pub(super) fn lines_in(folder: &Path) -> HashSet<String> {
    lines_of(&text_file::read_if_file(&folder.join(FILE), MAX_BYTES).unwrap_or_default())
}

fn lines_of(record: &[u8]) -> HashSet<String> {
    text_file::decode(record).lines().map(str::to_owned).collect()
}

/// A folder's record, open for adding to. Where file locks work, one writer at a time has it.
pub(super) struct OpenRecord(File);

impl OpenRecord {
    /// `None` if the folder cannot have a record, as when something else has its name.
    pub(super) fn open(folder: &Path) -> Option<Self> {
        let path = folder.join(FILE);
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return None;
        }
        let file = disk::open_to_append(&path).ok()?;
        let started = Instant::now();
        while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) && started.elapsed() < PATIENCE {
            std::thread::sleep(POLL);
        }
        Some(Self(file))
    }

    /// Opens a folder's record, and leaves a folder that has none as it is.
    pub(super) fn open_if_there(folder: &Path) -> Option<Self> {
        if folder.join(FILE).exists() { Self::open(folder) } else { None }
    }

    /// On Windows, a locked file can only be read through the handle that has locked it.
    pub(super) fn lines(&self) -> HashSet<String> {
        lines_of(&self.read_from(0).unwrap_or_default())
    }

    pub(super) fn add(&self, line: &str) {
        let _ = self.append(line);
    }

    fn read_from(&self, start: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        (&self.0).seek(SeekFrom::Start(start))?;
        (&self.0).take(MAX_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn append(&self, line: &str) -> io::Result<()> {
        let length = self.0.metadata()?.len();
        let before = match self.read_from(length.saturating_sub(1))?.first() {
            None => HEADING,
            Some(b'\n') => "",
            Some(_) => "\n",
        };
        let text = format!("{before}{line}\n");
        // Only when its length passes a power of two, so that the cost for each line stays the same.
        if length >= MIN_COMPACTED_BYTES && length.ilog2() < (length + text.len() as u64).ilog2() {
            let _ = self.compact();
        }
        (&self.0).write_all(text.as_bytes())
    }

    /// Keeps only the last line for each name, if that halves the record.
    fn compact(&self) -> io::Result<()> {
        let bytes = self.read_from(0)?;
        let text = text_file::decode(&bytes);
        let last: BTreeMap<_, _> =
            text.lines().map(|line| (line.split_once(' ').map(|(_, name)| name), line)).collect();
        let mut lines: Vec<_> = last.into_values().collect();
        lines.sort_unstable();
        let compacted = lines.join("\n") + "\n";
        if 2 * compacted.len() <= bytes.len() {
            self.0.set_len(0)?;
            (&self.0).write_all(compacted.as_bytes())?;
        }
        Ok(())
    }
}

impl Drop for OpenRecord {
    /// Closing the file would not be enough, as a child that was forked meanwhile has it open too.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_written_again_and_again_keeps_the_record_short() {
        let folder = tempfile::tempdir().unwrap();
        let record = OpenRecord::open(folder.path()).unwrap();
        let line = |name: &str, version: u32| line_for(Path::new(name), &version.to_le_bytes());
        record.add(&line("once.json", 0));
        for version in 0..20_000 {
            record.add(&line("often.json", version));
        }
        drop(record);
        let lines = lines_in(folder.path());
        assert!(lines.contains(&line("once.json", 0)) && lines.contains(&line("often.json", 19_999)));
        assert!(folder.path().join(FILE).metadata().unwrap().len() <= 2 * MIN_COMPACTED_BYTES);
    }

    #[test]
    fn a_line_that_was_cut_short_spoils_no_other() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(FILE), "1234").unwrap();
        let line = line_for(Path::new("line\nbreak.json"), b"{}");
        OpenRecord::open(folder.path()).unwrap().add(&line);
        assert!(lines_in(folder.path()).contains(&line));
    }
}
