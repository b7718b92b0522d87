//! A file that is written beside its place, so that it is never seen there in part.

use std::fs::File;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::disk;
use crate::support::Result;

const PREFIX: &str = ".cellsweep-";
const RANDOM_LETTERS: usize = 6;
const SUFFIX: &str = ".tmp";

/// It is locked while its writer lives. Dropping it removes it.
pub(super) struct Draft {
    file: NamedTempFile,
    place: PathBuf,
}

impl Draft {
    /// Creates the folder too, if need be.
    pub(super) fn write(place: &Path, content: &[u8]) -> Result<Self> {
        let folder = disk::folder_of(place);
        disk::create_folder(folder)?;
        let mut names = tempfile::Builder::new();
        names.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).suffix(SUFFIX);
        let file = loop {
            // Made as any new file is, and not as a private one, so that it gets the usual permissions.
            let file = disk::change("write", place, || names.make_in(folder, |path| File::create_new(path)))?;
            let _ = file.as_file().lock();
            // Until it was locked, another process could take it for abandoned.
            if file.path().exists() {
                break file;
            }
        };
        disk::change("write", place, || disk::write_durably(file.as_file(), content))?;
        if let Ok(earlier) = place.metadata() {
            let _ = file.as_file().set_permissions(earlier.permissions());
        }
        Ok(Self { file, place: place.to_owned() })
    }

    pub(super) fn put_in_place(self) -> Result<()> {
        disk::rename(self.file.path(), &self.place)
    }
}

impl Drop for Draft {
    /// Closing the file would not be enough, as a child that was forked meanwhile has it open too.
    fn drop(&mut self) {
        let _ = self.file.as_file().unlock();
    }
}

/// Removes the drafts that killed processes have left in a folder. Without file locks nothing tells which those are.
pub(crate) fn clear_abandoned_drafts(folder: &Path) {
    let is_draft = |name: &str| {
        let random = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX));
        random.is_some_and(|random| random.len() == RANDOM_LETTERS)
    };
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = disk::remove(&entry.path());
        }
    }
}
