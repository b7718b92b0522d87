//! The one place that decides what a command may remove or replace. Commands ask before they do any work.
//!
//! A file is cellsweep's if its folder's [record](super::record) vouches for it, or if it is a page whose last line does.
//!
//! | What is there | Without overwrite | With overwrite |
//! |---|---|---|
//! | nothing, an empty file, or the very same bytes | written | written |
//! | an input of the command | refused | refused |
//! | a file of cellsweep's | refused, unless it is [renewed](Target::renewed) | replaced |
//! | any other file, if the user has pointed to it | refused | kept as `NAME.kept` |
//! | any other file, or a link, under a name that cellsweep chose | refused | refused |

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::checksum::has_own_checksum;
use super::draft::Draft;
use super::paths::{check_writable, end_of_links, refuse_file_for_folder};
use super::record::OpenRecord;
use super::{clear_abandoned_drafts, disk, folder_of, free_name, is_stream, record};
use crate::support::text::shown_path;
use crate::support::{Error, Remedy, Result, RunOptions, locked, refuse, text_file};

/// A larger file is taken for the user's without being read.
const MAX_BYTES_READ: u64 = 1 << 30;

/// A file that a command wants to write.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    path: &'a Path,
    kind: TargetKind,
    is_renewed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TargetKind {
    Chosen,
    Mended,
    Named,
    Page,
}

impl<'a> Target<'a> {
    /// The user gave its folder, and cellsweep chose its name.
    pub(crate) fn chosen(path: &'a Path) -> Self {
        Self { path, kind: TargetKind::Chosen, is_renewed: false }
    }

    /// It belongs to an input that the user has asked to have mended where it lies.
    pub(crate) fn mended(path: &'a Path) -> Self {
        Self { kind: TargetKind::Mended, ..Self::chosen(path) }
    }

    /// The user gave this very path as the output. It can be a link or a device.
    pub(crate) fn named(path: &'a Path) -> Self {
        Self { kind: TargetKind::Named, ..Self::chosen(path) }
    }

    /// A page that the user named. It carries its own checksum, so it needs no record, and it is renewed.
    pub(crate) fn page(path: &'a Path) -> Self {
        Self { path, kind: TargetKind::Page, is_renewed: true }
    }

    /// An earlier file of cellsweep's is replaced unasked.
    pub(crate) fn renewed(self) -> Self {
        Self { is_renewed: true, ..self }
    }

    fn is_named(self) -> bool {
        matches!(self.kind, TargetKind::Named | TargetKind::Page)
    }

    /// Where its content goes.
    fn place(self) -> Result<PathBuf> {
        if self.is_named() { end_of_links(self.path) } else { Ok(self.path.to_owned()) }
    }
}

/// What is to be done with a target.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Nothing,
    Replace,
    KeepAndReplace,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Guard {
    /// With all links resolved.
    inputs: HashSet<PathBuf>,
    overwrites: bool,
    options: RunOptions,
    /// The records as they were last read, by folder.
    records: Arc<Mutex<HashMap<PathBuf, HashSet<String>>>>,
    /// The folders that it has written in.
    entered: Arc<Mutex<HashSet<PathBuf>>>,
}

impl Guard {
    /// An input of `-` stands for the file that standard input comes from, if it does.
    pub(crate) fn new(
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
        overwrites: bool,
        options: &RunOptions,
    ) -> Self {
        let resolved = |path: &Path| if path == "-" { Path::new("/dev/stdin") } else { path }.canonicalize().ok();
        let inputs = inputs.into_iter().filter_map(|path| resolved(path.as_ref())).collect();
        Self { inputs, overwrites, options: options.clone(), ..Self::default() }
    }

    pub(crate) fn overwrites(&self) -> bool {
        self.overwrites
    }

    /// Whether the target can be written. Without its `content`, whether it can whatever that will be.
    pub(crate) fn check(&self, target: Target<'_>, content: Option<&[u8]>) -> Result<()> {
        if target.is_named() && is_stream(target.path) {
            return Ok(());
        }
        self.decide_ahead(target, content).map(drop)
    }

    /// For a target whose content takes work, and may turn out to be what cellsweep wrote there before. Refuses only the
    /// user's files, and what else no content would let through.
    pub(crate) fn check_for_now(&self, target: Target<'_>) -> Result<()> {
        self.check(target.renewed(), None)
    }

    /// Writes a file in one step.
    pub(crate) fn write(&self, target: Target<'_>, content: &[u8]) -> Result<()> {
        if target.is_named() && is_stream(target.path) {
            return disk::append(target.path, content);
        }
        self.write_together(&[(target, content)])
    }

    /// Writes files of one folder, if it may write them all, with no other process writing there meanwhile.
    ///
    /// The last file is what makes the others count. If it changes, the earlier set goes first, beginning with that file, so
    /// that a kill leaves no mix of two sets.
    pub(crate) fn write_together(&self, files: &[(Target<'_>, &[u8])]) -> Result<()> {
        let ahead = files.iter().map(|&(target, content)| self.decide_ahead(target, Some(content)));
        if ahead.collect::<Result<Vec<_>>>()?.iter().all(|&action| action == Action::Nothing) {
            return Ok(());
        }
        let _saving = self.options.stop.saving();
        let places = files.iter().map(|(target, _)| target.place()).collect::<Result<Vec<_>>>()?;
        let folder = folder_of(&places[0]);
        if locked(&self.entered).insert(folder.to_owned()) {
            clear_abandoned_drafts(folder);
        }
        let drafts = places.iter().zip(files).map(|(place, (_, content))| Draft::write(place, content));
        let drafts = drafts.collect::<Result<Vec<_>>>()?;

        let record = if files[0].0.kind == TargetKind::Page { None } else { OpenRecord::open(folder) };
        let actions = files.iter().map(|&(target, content)| self.decide(target, Some(content), record.as_ref()));
        let actions = actions.collect::<Result<Vec<_>>>()?;
        let is_another_set = files.len() > 1 && actions.last() != Some(&Action::Nothing);
        for (place, action) in places.iter().zip(&actions).rev() {
            match action {
                Action::KeepAndReplace => keep_as(place, place, &self.options)?,
                Action::Replace if is_another_set => disk::remove(place)?,
                _ => {}
            }
        }
        for (at, draft) in drafts.into_iter().enumerate().filter(|&(at, _)| actions[at] != Action::Nothing) {
            if let Some(record) = &record {
                record.add(&record::line_for(&places[at], files[at].1));
            }
            draft.put_in_place()?;
        }
        Ok(())
    }

    /// Decides without holding up other writers. A file that one of those is replacing can look like the user's, so a refusal
    /// only stands if it holds under the record's lock too.
    fn decide_ahead(&self, target: Target<'_>, content: Option<&[u8]>) -> Result<Action> {
        let decided = self.decide(target, content, None);
        if decided.is_err()
            && let Ok(place) = target.place()
            && let Some(record) = OpenRecord::open_if_there(folder_of(&place))
        {
            return self.decide(target, content, Some(&record));
        }
        decided
    }

    /// `record` is that of the target's folder, if this process has it open.
    fn decide(&self, target: Target<'_>, content: Option<&[u8]>, record: Option<&OpenRecord>) -> Result<Action> {
        let path = target.path;
        if !target.is_named() {
            refuse_file_for_folder(folder_of(path))?;
        } else if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            refuse!("{} is a folder, where the name of a file is needed", shown_path(path));
        }
        let old = text_file::read_if_file(path, MAX_BYTES_READ);
        if content.is_some() && old.as_deref() == content {
            return Ok(Action::Nothing);
        }
        let place = target.place()?;
        let mut action = Action::Replace;
        if let Ok(metadata) = place.symlink_metadata() {
            self.refuse_input(path)?;
            if !metadata.is_file() {
                return Err(Self::in_the_way(path));
            }
            let is_own = |old: Vec<u8>| match target.kind {
                TargetKind::Page => has_own_checksum(&old),
                _ => self.is_recorded(&place, &old, record),
            };
            if metadata.len() > 0 {
                action = self.replacing(target, old.is_some_and(is_own))?;
            }
        }
        check_writable(folder_of(&place))?;
        Ok(action)
    }

    /// For a target whose place holds another content.
    fn replacing(&self, target: Target<'_>, is_own: bool) -> Result<Action> {
        let path = shown_path(target.path);
        if is_own {
            if !self.overwrites && !target.is_renewed {
                refuse!(Remedy::Overwrite => "{path} already holds something else");
            }
            return Ok(Action::Replace);
        }
        if target.kind == TargetKind::Chosen {
            return Err(Self::in_the_way(target.path));
        }
        if !self.overwrites {
            refuse!(Remedy::OverwriteAndKeep => "{path} already holds something else");
        }
        Ok(Action::KeepAndReplace)
    }

    /// Whether the file is cellsweep's, as it wrote it.
    pub(crate) fn is_own(&self, path: &Path) -> bool {
        !path.is_symlink()
            && text_file::read_if_file(path, MAX_BYTES_READ).is_some_and(|old| self.is_recorded(path, &old, None))
    }

    /// Enters a file into its folder's record, for a caller that is about to put it in place.
    pub(crate) fn record(path: &Path, content: &[u8]) {
        if let Some(record) = OpenRecord::open(folder_of(path)) {
            record.add(&record::line_for(path, content));
        }
    }

    /// A record is only read again if it did not have the line.
    fn is_recorded(&self, path: &Path, content: &[u8], record: Option<&OpenRecord>) -> bool {
        let line = record::line_for(path, content);
        let mut records = locked(&self.records);
        let lines = records.entry(folder_of(path).to_owned()).or_default();
        if !lines.contains(&line) {
            *lines = record.map_or_else(|| record::lines_in(folder_of(path)), OpenRecord::lines);
        }
        lines.contains(&line)
    }

    /// Whether new results may be started in `folder`, which takes removing the files of cellsweep's `earlier` ones.
    pub(crate) fn check_clearing(&self, folder: &Path, earlier: &[PathBuf]) -> Result<()> {
        refuse_file_for_folder(folder)?;
        for path in earlier {
            self.refuse_input(path)?;
        }
        if !earlier.is_empty() && !self.overwrites {
            refuse!(Remedy::OtherFolderOrOverwrite => "{} already holds results", shown_path(folder));
        }
        check_writable(folder)
    }

    /// The refusal for the user's file, or a link, under a name that cellsweep needs.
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

/// Moves a file of the user's out of the way, to `name` with `.kept` added.
pub(crate) fn keep_as(path: &Path, name: &Path, options: &RunOptions) -> Result<()> {
    let kept = free_name(&name.with_added_extension("kept"), |_| false);
    disk::rename(path, &kept)?;
    options.warn(format_args!(
        "{} was not cellsweep's, or had been changed, and is kept as {}",
        shown_path(path),
        shown_path(&kept)
    ));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_that_another_writer_is_replacing_are_not_taken_for_the_users() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["first", "last"].map(|name| folder.path().join(name));
        let [writer, checker] = [(); 2].map(|()| Guard::new([""; 0], true, &RunOptions::new()));
        std::thread::scope(|scope| {
            let writing = scope.spawn(|| {
                for version in 0..200_u32 {
                    let content = version.to_le_bytes();
                    writer.write_together(&paths.each_ref().map(|path| (Target::chosen(path), &content[..]))).unwrap();
                }
            });
            while !writing.is_finished() {
                for path in &paths {
                    checker.check_for_now(Target::chosen(path)).unwrap();
                }
            }
        });
    }
}
