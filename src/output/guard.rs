//! The one place that decides what a command may remove or replace. Commands ask before they do any work.
//!
//! | What is there | Without overwrite | With overwrite |
//! |---|---|---|
//! | nothing, an empty file, or the very same bytes | written | written |
//! | an input of the command | refused | refused |
//! | a file that cellsweep can tell that it wrote | refused, unless it is [renewed](Target::renewed) | replaced |
//! | any other file, if the user named it as the output | refused | replaced |
//! | any other file, or a link, under a name that cellsweep chose | refused | refused |

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::disk;
use super::mark::Mark;
use crate::error::{Error, OrCannot, Remedy, Result, refuse};
use crate::text::shown_path;
use crate::text_file;

/// A larger file is taken for someone else's without being read.
const MOST_BYTES_READ: u64 = 1 << 30;
const MOST_LINKS: usize = 40;

/// A file that a command wants to write.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    path: &'a Path,
    /// Whether some content is just what cellsweep writes into such a file.
    recognises: &'a dyn Fn(&[u8]) -> bool,
    is_named_by_user: bool,
    is_renewed: bool,
}

impl<'a> Target<'a> {
    /// The user gave this very path as the output.
    pub(crate) fn named(path: &'a Path, recognises: &'a dyn Fn(&[u8]) -> bool) -> Self {
        Self { path, recognises, is_named_by_user: true, is_renewed: false }
    }

    /// The user gave its folder, and cellsweep chose its name.
    pub(crate) fn chosen(path: &'a Path, recognises: &'a dyn Fn(&[u8]) -> bool) -> Self {
        Self { is_named_by_user: false, ..Self::named(path, recognises) }
    }

    /// For what can be made again at any time, such as a page: an earlier one is replaced unasked.
    pub(crate) fn renewed(self) -> Self {
        Self { is_renewed: true, ..self }
    }
}

/// What is to be done with a target.
enum Action {
    Nothing,
    Replace(PathBuf),
    /// For a device or a pipe.
    Append,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Guard {
    /// With all links resolved.
    inputs: HashSet<PathBuf>,
    overwrites: bool,
}

impl Guard {
    /// An input of `-` stands for the file that standard input comes from, if it does.
    pub(crate) fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>, overwrites: bool) -> Self {
        let resolved = |path: &Path| if path == "-" { Path::new("/dev/stdin") } else { path }.canonicalize().ok();
        Self { inputs: inputs.into_iter().filter_map(|path| resolved(path.as_ref())).collect(), overwrites }
    }

    pub(crate) fn overwrites(&self) -> bool {
        self.overwrites
    }

    /// Whether the target can be written. Without its `content`, whether it can whatever that will be.
    pub(crate) fn check(&self, target: Target<'_>, content: Option<&[u8]>) -> Result<()> {
        self.decide(target, content).map(drop)
    }

    /// For a target whose content takes work, and may turn out to be what cellsweep wrote there before. Refuses only what
    /// no content would let through.
    pub(crate) fn check_for_now(&self, target: Target<'_>) -> Result<()> {
        self.check(target.renewed(), None)
    }

    /// Checks again, as the disk may have changed during the work.
    pub(crate) fn write(&self, target: Target<'_>, content: &[u8]) -> Result<()> {
        match self.decide(target, Some(content))? {
            Action::Nothing => Ok(()),
            Action::Replace(path) => disk::replace(&path, content),
            Action::Append => disk::append(target.path, content),
        }
    }

    fn decide(&self, target: Target<'_>, content: Option<&[u8]>) -> Result<Action> {
        let Target { path, is_named_by_user, .. } = target;
        if !is_named_by_user {
            path.parent().map_or(Ok(()), refuse_file_for_folder)?;
        } else if is_stream(path) {
            return Ok(Action::Append);
        } else if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            refuse!("{} is a folder, where the name of a file is needed", shown_path(path));
        }
        let old = text_file::read_if_file(path, MOST_BYTES_READ);
        if content.is_some() && old.as_deref() == content {
            return Ok(Action::Nothing);
        }
        let destination = if is_named_by_user { end_of_links(path)? } else { path.to_owned() };
        if let Ok(metadata) = destination.symlink_metadata() {
            self.refuse_input(path)?;
            self.check_replacing(target, old.as_deref().filter(|_| metadata.is_file()))?;
        }
        check_writable(destination.parent().unwrap_or(path))?;
        Ok(Action::Replace(destination))
    }

    /// `old` is `None` for anything but a readable file.
    fn check_replacing(&self, target: Target<'_>, old: Option<&[u8]>) -> Result<()> {
        let mark = old.map_or(Mark::Absent, |old| Mark::of(target.path, old));
        let is_recognised = mark != Mark::Stale && old.is_some_and(target.recognises);
        let can_be_overwritten = is_recognised || mark == Mark::Intact || target.is_named_by_user;
        if old.is_some_and(<[u8]>::is_empty) || (is_recognised && target.is_renewed) {
            Ok(())
        } else if !can_be_overwritten {
            Err(Self::in_the_way(target.path))
        } else if !self.overwrites {
            refuse!(Remedy::Overwrite => "{} already holds something else", shown_path(target.path))
        } else {
            Ok(())
        }
    }

    /// Whether a lone file is cellsweep's, as it wrote it.
    pub(crate) fn is_own(target: Target<'_>) -> bool {
        if target.path.is_symlink() {
            return false;
        }
        text_file::read_if_file(target.path, MOST_BYTES_READ).is_some_and(|content| {
            match Mark::of(target.path, &content) {
                Mark::Absent => (target.recognises)(&content),
                mark => mark == Mark::Intact,
            }
        })
    }

    /// Whether new results may be started in `folder`, which takes removing the files of cellsweep's `earlier` ones.
    pub(crate) fn check_clearing(&self, folder: &Path, earlier: &[PathBuf]) -> Result<()> {
        refuse_file_for_folder(folder)?;
        earlier.iter().try_for_each(|path| self.refuse_input(path))?;
        if !earlier.is_empty() && !self.overwrites {
            refuse!(Remedy::OtherFolderOrOverwrite => "{} already holds results", shown_path(folder));
        }
        check_writable(folder)
    }

    /// The refusal for someone else's file, or a link, under a name that cellsweep needs.
    pub(crate) fn in_the_way(path: &Path) -> Error {
        let what = if path.is_symlink() { "is a link" } else { "is not cellsweep's, or has been changed" };
        Error::Invalid(format!(
            "{} {what}, and cellsweep needs its name; move it away, or choose another folder",
            shown_path(path)
        ))
    }

    fn refuse_input(&self, path: &Path) -> Result<()> {
        if !self.inputs.is_empty() && path.canonicalize().is_ok_and(|path| self.inputs.contains(&path)) {
            refuse!(
                "{} is an input, and would be replaced or removed; use a copy of it, or write somewhere else",
                shown_path(path)
            );
        }
        Ok(())
    }
}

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
fn end_of_links(path: &Path) -> Result<PathBuf> {
    let next = |path: &PathBuf| Some(path.parent()?.join(path.read_link().ok()?));
    let end = std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).find(|path| !path.is_symlink());
    end.ok_or("its links lead in a circle").or_cannot("write", path)
}

fn refuse_file_for_folder(folder: &Path) -> Result<()> {
    if folder.exists() && !folder.is_dir() {
        refuse!("{} is a file, where a folder is needed", shown_path(folder));
    }
    Ok(())
}

/// Whether files can be made in `folder`, which need not exist yet.
fn check_writable(folder: &Path) -> Result<()> {
    let nearest = folder.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
    match nearest.is_dir() {
        false => Err(format!("{} is not a folder", shown_path(nearest))).or_cannot("write in", folder),
        #[cfg(unix)]
        true => rustix::fs::access(nearest, rustix::fs::Access::WRITE_OK)
            .map_err(std::io::Error::from)
            .or_cannot("write in", nearest),
        #[cfg(not(unix))]
        true => Ok(()),
    }
}
