//! Every change to the disk goes through here: durable, with a message that names the file, and failable in tests.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use crate::support::{OrCannot, Result};

pub(super) fn change<T>(verb: &str, path: &Path, action: impl FnOnce() -> io::Result<T>) -> Result<T> {
    #[cfg(test)]
    super::faults::strike(path).or_cannot(verb, path)?;
    action().or_cannot(verb, path)
}

fn unless_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// The folder that a path is in, also if it is a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes the folders above it too, if need be.
pub(crate) fn create_folder(path: &Path) -> Result<()> {
    let missing: Vec<_> = path.ancestors().take_while(|path| !path.as_os_str().is_empty() && !path.exists()).collect();
    change("create the folder", path, || fs::create_dir_all(path))?;
    for made in missing {
        sync_folder(folder_of(made));
    }
    Ok(())
}

pub(super) fn open_to_append(path: &Path) -> Result<File> {
    change("write", path, || File::options().read(true).append(true).create(true).open(path))
}

pub(crate) fn create(path: &Path) -> Result<File> {
    change("create", path, || File::options().read(true).write(true).create(true).truncate(true).open(path))
}

pub(crate) fn sync(file: &File, path: &Path) -> Result<()> {
    change("write", path, || make_durable(file))
}

/// The unit tests skip this. They inject their faults before it, and would spend most of their time in it.
fn make_durable(file: &File) -> io::Result<()> {
    if cfg!(test) { Ok(()) } else { sync_as_far_as_possible(file) }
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

pub(super) fn write_durably(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes).and_then(|()| make_durable(file))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    change("write", path, || write_durably(&File::create(path)?, bytes))
}

/// Makes a folder's new and removed names durable, where the system can.
pub(crate) fn sync_folder(path: &Path) {
    let _ = File::open(path).and_then(|folder| make_durable(&folder));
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
    sync_folder(folder_of(to));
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
    fn a_file_that_cannot_be_synced_is_no_error() {
        let file = File::create("/dev/null").unwrap();
        assert!(file.sync_all().is_err());
        sync_as_far_as_possible(&file).unwrap();
    }
}
