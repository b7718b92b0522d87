//! Makes the changes under a folder fail from some point on, which leaves the disk as a kill would.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Folders, each with how many more changes succeed there.
static ALLOWED: Mutex<Vec<(PathBuf, u32)>> = Mutex::new(Vec::new());

pub(crate) fn allow(folder: &Path, changes: Option<u32>) {
    let mut allowed = ALLOWED.lock().unwrap();
    allowed.retain(|(other, _)| other != folder);
    allowed.extend(changes.map(|changes| (folder.to_owned(), changes)));
}

pub(super) fn strike(path: &Path) -> std::io::Result<()> {
    for (_, left) in ALLOWED.lock().unwrap().iter_mut().filter(|(folder, _)| path.starts_with(folder)) {
        *left = left.checked_sub(1).ok_or(std::io::ErrorKind::StorageFull)?;
    }
    Ok(())
}
