//! Every change to the disk goes through here: durable, with a message that names the file, and failable in tests.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use super::mark::Mark;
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
    change("write", path, || sync_as_far_as_possible(file))
}

/// On macOS `sync_all` asks for `F_FULLFSYNC`, which network shares lack; and some file systems lack even `fsync`.
#[cfg(unix)]
fn sync_as_far_as_possible(file: &File) -> io::Result<()> {
    use rustix::io::Errno;
    let is_unsupported =
        |errno| [Errno::INVAL, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::NOSYS].contains(&errno);
    match file.sync_all() {
        Err(error) if Errno::from_io_error(&error).is_some_and(is_unsupported) => {
            rustix::fs::fsync(file).or_else(|errno| if is_unsupported(errno) { Ok(()) } else { Err(errno.into()) })
        }
        result => result,
    }
}

#[cfg(not(unix))]
fn sync_as_far_as_possible(file: &File) -> io::Result<()> {
    file.sync_all()
}

fn write_durably(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes).and_then(|()| sync_as_far_as_possible(file))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    change("write", path, || write_durably(&File::create(path)?, bytes))
}

/// Makes a folder's new and removed names durable, where the system can.
pub(crate) fn sync_folder(path: &Path) {
    let _ = File::open(path).and_then(|folder| sync_as_far_as_possible(&folder));
}

/// Windows refuses to move or remove a file that another program, such as a virus scanner, has open for a moment.
fn patiently(action: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let retries = if cfg!(windows) { 20 } else { 0 };
    for _ in 0..retries {
        match action() {
            Err(error)
                if error.kind() == ErrorKind::PermissionDenied || error.raw_os_error() == Some(SHARING_VIOLATION) =>
            {
                std::thread::sleep(Duration::from_millis(50));
            }
            result => return result,
        }
    }
    action()
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    change("write", to, || patiently(|| fs::rename(from, to)))?;
    to.parent().into_iter().for_each(sync_folder);
    Ok(())
}

/// Only a file or a link: no folder is ever removed with what it holds.
pub(crate) fn remove(path: &Path) -> Result<()> {
    change("remove", path, || unless_missing(patiently(|| fs::remove_file(path))))
}

pub(crate) fn remove_folder_if_empty(path: &Path) {
    if !path.is_symlink() {
        let _ = change("remove", path, || fs::remove_dir(path));
    }
}

/// Writes a file so that it is never seen in part, creating its folder if need be. Only the guard may ask for that.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let _saving = Saving::start();
    path.parent().map_or(Ok(()), create_folder)?;
    // Made as any new file is, and not as a private one, so that it gets the usual permissions.
    let create = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        tempfile::Builder::new().prefix(".cellsweep-").suffix(".tmp").make_in(folder, |aside| File::create_new(aside))
    };
    let (file, aside) = change("write", path, create)?.into_parts();
    change("write", path, || write_durably(&file, bytes))?;
    drop(file);
    Mark::set(&aside, bytes);
    if let Ok(earlier) = path.metadata() {
        let _ = fs::set_permissions(&aside, earlier.permissions());
    }
    // If anything has failed, dropping `aside` removes it.
    rename(&aside, path)
}

pub(super) fn append(path: &Path, bytes: &[u8]) -> Result<()> {
    change("write", path, || File::options().append(true).open(path)?.write_all(bytes))
}

/// The names in a folder, sorted; none if it is not there.
pub(crate) fn names(folder: &Path) -> Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) || folder.is_file() => {
            return Ok(Vec::new());
        }
        entries => entries.or_cannot("list", folder)?,
    };
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>().or_cannot("list", folder)?;
    names.sort();
    Ok(names)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_synced_is_still_written() {
        let path = Path::new("/dev/null");
        assert!(File::create(path).unwrap().sync_all().is_err());
        write(path, b"rows").unwrap();
    }
}
