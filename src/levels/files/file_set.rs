//! The five files of a level in a folder, and writing them so that a start is never there without the rest.

use std::path::{Path, PathBuf};

use super::definition::definition;
use super::{Definition, Provenance, is_layout_of, map};
use crate::levels::proven::ProvenLevel;
use crate::sim::model::Scenario;
use crate::sim::sources::LevelFile;
use crate::store::safe_write::{Guard, Target};
use crate::support::text::shown_path;
use crate::support::{Error, Remedy, Result, limits, refuse, text_file};

/// One of a level's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Definition,
    Solution,
    SolutionMap,
    StartMap,
    Start,
}

impl FileKind {
    /// In the order in which they are written.
    pub(crate) const ALL: [Self; 5] =
        [Self::Definition, Self::Solution, Self::SolutionMap, Self::StartMap, Self::Start];
}

/// What is to be written into some of a level's files, in the order of [`FileKind::ALL`].
pub(crate) type FileContents = Vec<(FileKind, Vec<u8>)>;

/// The files that follow from a solution whose own file is to hold `content`: its definition and its map. `is_new` says that
/// cellsweep has found the solution itself.
pub(crate) fn describing_files(
    level: &ProvenLevel,
    start: &Path,
    seed: i64,
    content: &[u8],
    is_new: bool,
) -> [Vec<u8>; 2] {
    let number = LevelFile::number_of(start).unwrap_or(0);
    let method = "made from its start".to_owned();
    let provenance = Provenance { number, seed, method, candidates: 1, ..Provenance::default() };
    let [solution_map, start_map] = [&level.solution, &level.start].map(map);
    let mut own_files = vec![solution_map.as_bytes(), start_map.as_bytes()];
    if is_new {
        own_files.push(content);
    }
    [definition(level, &provenance, &own_files).into(), solution_map.into()]
}

/// All the files of a level that cellsweep has made.
pub(crate) fn contents_of(level: &ProvenLevel, provenance: &Provenance) -> FileContents {
    let others = [level.solution.to_json(), map(&level.solution), map(&level.start), level.start.to_json()];
    let definition = definition(level, provenance, &others.each_ref().map(String::as_bytes));
    FileKind::ALL.into_iter().zip([definition].into_iter().chain(others).map(String::into_bytes)).collect()
}

/// The places of one level's files.
pub(crate) struct FileSet<'a> {
    start: PathBuf,
    guard: &'a Guard,
    is_mended_in_place: bool,
}

impl<'a> FileSet<'a> {
    pub(crate) fn new(start: PathBuf, guard: &'a Guard) -> Self {
        Self { start, guard, is_mended_in_place: false }
    }

    /// For a start that the user has named. The files beside it are then known to be its own, though cellsweep did not write
    /// them. If overwriting is allowed, one that is in the way is kept under another name.
    pub(crate) fn mended_in_place(self, is_mended_in_place: bool) -> Self {
        Self { is_mended_in_place, ..self }
    }

    pub(crate) fn path(&self, part: FileKind) -> PathBuf {
        match part {
            FileKind::Definition => LevelFile::Definition.beside(&self.start),
            FileKind::Solution => LevelFile::Solution.beside(&self.start),
            FileKind::SolutionMap => self.path(FileKind::Solution).with_extension("txt"),
            FileKind::StartMap => self.start.with_extension("txt"),
            FileKind::Start => self.start.clone(),
        }
    }

    /// Whether the file is there, and not empty.
    pub(crate) fn has(&self, part: FileKind) -> bool {
        self.path(part).metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
    }

    pub(crate) fn read(&self, part: FileKind) -> Option<Vec<u8>> {
        text_file::read_if_file(&self.path(part), limits::FILE_BYTES)
    }

    /// Whether there is a definition that describes this start and solution.
    pub(crate) fn is_defined_as(&self, start: &Scenario, solution: &Scenario) -> bool {
        self.has(FileKind::Definition)
            && Definition::read(&self.path(FileKind::Definition))
                .is_ok_and(|definition| definition.disagreement(start, Some(solution)).is_none())
    }

    /// What is wrong with the files beside this start, as far as that shows without a run.
    pub(crate) fn fault(&self, start: &Scenario) -> Option<String> {
        let shown = |part: FileKind| shown_path(&self.path(part));
        let missing: Vec<_> = FileKind::ALL.into_iter().filter(|&part| !self.has(part)).map(shown).collect();
        if !missing.is_empty() {
            return Some(format!("there is no {}", missing.join(", ")));
        }
        let solution = self.read(FileKind::Solution).and_then(|content| Scenario::from_json(content).ok());
        let Some(solution) = solution.filter(|solution| is_layout_of(solution, start)) else {
            return Some(format!("{} is no layout of it", shown(FileKind::Solution)));
        };
        (!self.is_defined_as(start, &solution)).then(|| format!("{} does not describe it", shown(FileKind::Definition)))
    }

    /// Whether the file is cellsweep's, as it wrote it.
    pub(crate) fn is_own(&self, part: FileKind) -> bool {
        self.guard.is_own(&self.path(part))
    }

    fn target<'p>(&self, path: &'p Path) -> Target<'p> {
        if self.is_mended_in_place { Target::mended(path) } else { Target::chosen(path) }
    }

    /// Refuses, before any work, the files that could not be written whatever their content.
    pub(crate) fn check_for_now(&self, parts: &[FileKind]) -> Result<()> {
        for &part in parts {
            self.explained(part, self.guard.check_for_now(self.target(&self.path(part))))?;
        }
        Ok(())
    }

    /// Refuses these files unless it may write them all.
    pub(crate) fn check(&self, contents: &[(FileKind, Vec<u8>)]) -> Result<()> {
        for (part, content) in contents {
            self.explained(*part, self.guard.check(self.target(&self.path(*part)), Some(content)))?;
        }
        Ok(())
    }

    /// Says why a file of the user's would have to make way.
    fn explained(&self, part: FileKind, checked: Result<()>) -> Result<()> {
        let Err(Error::Refused { remedy: Remedy::OverwriteAndKeep, .. }) = checked else { return checked };
        let fault = match part {
            FileKind::Solution => "is no layout of the start, or fails in play",
            _ => "does not agree with the level",
        };
        refuse!(Remedy::OverwriteAndKeep => "{} {fault}", shown_path(&self.path(part)))
    }

    /// Writes these files, if it may write them all.
    pub(crate) fn save(&self, contents: &[(FileKind, Vec<u8>)]) -> Result<()> {
        self.check(contents)?;
        let paths: Vec<_> = contents.iter().map(|&(part, _)| self.path(part)).collect();
        let files: Vec<_> =
            paths.iter().zip(contents).map(|(path, (_, content))| (self.target(path), &content[..])).collect();
        self.guard.write_together(&files)
    }
}
