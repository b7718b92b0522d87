//! Every change to the disk goes through here: durable, with a message that names the file, and failable in tests.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::error::{OrCannot, Result};
use crate::stop::Saving;

fn change<T>(verb: &str, path: &Path, action: impl FnOnce() -> io::Result<T>) -> Result<T> {
    #[cfg(test)]
    super::faults::strike(path).or_cannot(verb, path)?;
    action().or_cannot(verb, path)
}

fn unless_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    change("create the folder", path, || fs::create_dir_all(path))
}

pub(crate) fn create(path: &Path) -> Result<File> {
    change("create", path, || File::options().read(true).write(true).create(true).truncate(true).open(path))
}

pub(crate) fn sync(file: &File, path: &Path) -> Result<()> {
    change("write", path, || file.sync_all())
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    change("write", path, || {
        File::create(path).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
    })
}

/// Makes a folder's new and removed names durable, where the system can.
pub(crate) fn sync_folder(path: &Path) {
    let _ = File::open(path).and_then(|folder| folder.sync_all());
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    change("write", to, || fs::rename(from, to))?;
    to.parent().into_iter().for_each(sync_folder);
    Ok(())
}

pub(crate) fn remove(path: &Path) -> Result<()> {
    change("remove", path, || {
        unless_missing(if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) })
    })
}

/// Writes a file so that it is never seen in part, creating its folder if need be.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    // A link or a device, such as /dev/stdout, must be written through, not replaced.
    if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return change("write", path, || fs::write(path, bytes));
    }
    let _saving = Saving::start();
    path.parent().map_or(Ok(()), create_folder)?;
    let aside = path.with_file_name(format!(".cellsweep-{}-{:?}.tmp", std::process::id(), std::thread::current().id()));
    let written = change("write", path, || {
        File::create(&aside).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
    });
    written.and_then(|()| rename(&aside, path)).inspect_err(|_| drop(fs::remove_file(&aside)))
}

/// The names in a folder, sorted; none if it is not there.
pub(crate) fn names(folder: &Path) -> Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(Vec::new()),
        entries => entries.or_cannot("list", folder)?,
    };
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>().or_cannot("list", folder)?;
    names.sort();
    Ok(names)
}
