//! What a path that is to be written leads to.

use std::path::{Path, PathBuf};

use crate::support::text::shown_path;
use crate::support::{OrCannot, Result, refuse};

const MAX_LINKS: usize = 40;

/// `path`, or else the first of `NAME-2.EXT`, `NAME-3.EXT` and so on that `is_free`.
pub(crate) fn free_name(path: &Path, is_free: impl Fn(&Path) -> bool) -> PathBuf {
    let numbered = |number: u32| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    };
    let mut candidates = std::iter::once(path.to_owned()).chain((2..u32::MAX).map(numbered));
    candidates.find(|path| path.symlink_metadata().is_err() || is_free(path)).unwrap_or_else(|| path.to_owned())
}

/// Whether a later command would find the same content under this path.
pub(crate) fn is_lasting_file(path: &Path) -> bool {
    path.is_file() && !is_stream(path)
}

/// `/dev/stdout` counts even where it leads to a plain file, as the shell has that open.
pub(crate) fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        path.parent().is_some_and(|parent| ["/dev", "/dev/fd", "/proc/self/fd"].map(Path::new).contains(&parent));
    path.metadata().is_ok_and(|metadata| !metadata.is_dir() && (is_descriptor || !metadata.is_file()))
}

/// A link that the user names is kept, and the file that it leads to is replaced as a whole.
pub(super) fn end_of_links(path: &Path) -> Result<PathBuf> {
    let next = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    let end = std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).find(|path| !path.is_symlink());
    end.ok_or("its links lead in a circle").or_cannot("write", path)
}

pub(super) fn refuse_file_for_folder(folder: &Path) -> Result<()> {
    if folder.exists() && !folder.is_dir() {
        refuse!("{} is a file, where a folder is needed", shown_path(folder));
    }
    Ok(())
}

/// Whether files can be made in `folder`, which need not exist yet.
pub(super) fn check_writable(folder: &Path) -> Result<()> {
    let nearest = folder.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
    if !nearest.is_dir() {
        return Err(format!("{} is not a folder", shown_path(nearest))).or_cannot("write in", folder);
    }
    #[cfg(unix)]
    rustix::fs::access(nearest, rustix::fs::Access::WRITE_OK)
        .map_err(std::io::Error::from)
        .or_cannot("write in", nearest)?;
    Ok(())
}
