//! The five files of a level in a folder, and writing them so that a start is never there without the rest.

use std::path::{Path, PathBuf};

use super::definition::{Definition, checksums_in, definition, is_own_definition};
use super::map::map;
use super::{ProvenLevel, Provenance, is_layout_of};
use crate::error::{Remedy, Result, refuse};
use crate::model::{Scenario, limits};
use crate::output::{Guard, Target, checksum, disk, free_name};
use crate::sources::{LevelFile, is_definition, is_map};
use crate::stop::Saving;
use crate::text::shown_path;
use crate::text_file;

/// One of a level's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Definition,
    Solution,
    SolutionMap,
    StartMap,
    Start,
}

impl Part {
    /// In the order in which they are written.
    pub(crate) const ALL: [Self; 5] =
        [Self::Definition, Self::Solution, Self::SolutionMap, Self::StartMap, Self::Start];

    /// Whether some content is this sort of file, whoever wrote it.
    fn could_be(self, content: &[u8]) -> bool {
        match self {
            Self::Definition => is_definition(content),
            Self::Solution | Self::Start => Scenario::from_json(content).is_ok(),
            Self::SolutionMap | Self::StartMap => is_map(content),
        }
    }
}

/// What is to be written into some of a level's files, in the order of [`Part::ALL`].
pub(crate) type Contents = Vec<(Part, Vec<u8>)>;

/// All the files of a level that cellsweep has made.
pub(crate) fn contents_of(level: &ProvenLevel, provenance: &Provenance) -> Contents {
    let others = [level.solution.to_json(), map(&level.solution), map(&level.start), level.start.to_json()];
    let definition = definition(level, provenance, &others.each_ref().map(String::as_bytes));
    Part::ALL.into_iter().zip([definition].into_iter().chain(others).map(String::into_bytes)).collect()
}

/// The places of one level's files.
pub(crate) struct FileSet<'a> {
    start: PathBuf,
    guard: &'a Guard,
    /// Those of the files as cellsweep wrote them, from the definition that was there at first.
    checksums: Vec<String>,
    is_mended_in_place: bool,
}

impl<'a> FileSet<'a> {
    pub(crate) fn new(start: PathBuf, guard: &'a Guard) -> Self {
        let mut files = Self { start, guard, checksums: Vec::new(), is_mended_in_place: false };
        files.checksums = files.read(Part::Definition).map(|definition| checksums_in(&definition)).unwrap_or_default();
        files
    }

    /// For a start that the user has named. The files beside it are then known to be its own, though cellsweep did not write
    /// them. If overwriting is allowed, one that is in the way is kept under another name.
    pub(crate) fn mended_in_place(self, is_mended_in_place: bool) -> Self {
        Self { is_mended_in_place, ..self }
    }

    pub(crate) fn path(&self, part: Part) -> PathBuf {
        match part {
            Part::Definition => LevelFile::Definition.beside(&self.start),
            Part::Solution => LevelFile::Solution.beside(&self.start),
            Part::SolutionMap => self.path(Part::Solution).with_extension("txt"),
            Part::StartMap => self.start.with_extension("txt"),
            Part::Start => self.start.clone(),
        }
    }

    /// Whether the file is there, and not empty.
    pub(crate) fn has(&self, part: Part) -> bool {
        self.path(part).metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
    }

    pub(crate) fn read(&self, part: Part) -> Option<Vec<u8>> {
        text_file::read_if_file(&self.path(part), limits::FILE_BYTES)
    }

    /// Whether there is a definition that describes this start and solution.
    pub(crate) fn is_defined_as(&self, start: &Scenario, solution: &Scenario) -> bool {
        self.has(Part::Definition)
            && Definition::read(&self.path(Part::Definition))
                .is_ok_and(|definition| definition.disagreement(start, Some(solution)).is_none())
    }

    /// What is wrong with the files beside this start, as far as that shows without a run.
    pub(crate) fn fault(&self, start: &Scenario) -> Option<String> {
        let shown = |part: Part| shown_path(&self.path(part));
        let missing: Vec<_> = Part::ALL.into_iter().filter(|&part| !self.has(part)).map(shown).collect();
        if !missing.is_empty() {
            return Some(format!("there is no {}", missing.join(", ")));
        }
        let solution = self.read(Part::Solution).and_then(|content| Scenario::from_json(content).ok());
        let Some(solution) = solution.filter(|solution| is_layout_of(solution, start)) else {
            return Some(format!("{} is no layout of it", shown(Part::Solution)));
        };
        (!self.is_defined_as(start, &solution)).then(|| format!("{} does not describe it", shown(Part::Definition)))
    }

    fn with_target<T>(&self, part: Part, action: impl FnOnce(Target<'_>) -> T) -> T {
        let recognises = |content: &[u8]| match part {
            Part::Definition => is_own_definition(content),
            _ => self.checksums.contains(&checksum(content)),
        };
        action(Target::chosen(&self.path(part), &recognises))
    }

    /// Whether the file is cellsweep's, as it wrote it.
    fn is_own(&self, part: Part) -> bool {
        self.with_target(part, Guard::is_own)
    }

    /// Whether the file has to get another name before `content`, or any content, can be written.
    fn must_be_set_aside(&self, part: Part, content: Option<&[u8]>) -> Result<bool> {
        let is_in_the_way = |old: Vec<u8>| Some(old.as_slice()) != content && part.could_be(&old) && !self.is_own(part);
        let must = self.is_mended_in_place && self.read(part).is_some_and(is_in_the_way);
        if must && !self.guard.overwrites() {
            let fault = match part {
                Part::Solution => "is no layout of the start, or fails in play",
                _ => "does not agree with the level",
            };
            refuse!(Remedy::OverwriteAndKeep => "{} {fault}", shown_path(&self.path(part)));
        }
        Ok(must)
    }

    /// Refuses, before any work, the files that could not be written whatever their content.
    pub(crate) fn check_for_now(&self, parts: &[Part]) -> Result<()> {
        for &part in parts {
            if !self.must_be_set_aside(part, None)? {
                self.with_target(part, |target| self.guard.check_for_now(target))?;
            }
        }
        Ok(())
    }

    /// Refuses these files unless it may write them all. Returns those that it would have to set aside.
    pub(crate) fn check(&self, contents: &[(Part, Vec<u8>)]) -> Result<Vec<PathBuf>> {
        let mut in_the_way = Vec::new();
        for (part, content) in contents {
            match self.must_be_set_aside(*part, Some(content))? {
                true => in_the_way.push(self.path(*part)),
                false => self.with_target(*part, |target| self.guard.check(target, Some(content)))?,
            }
        }
        Ok(in_the_way)
    }

    /// Writes these files, if it may write them all. Returns the new names of those that it has set aside.
    pub(crate) fn save(&self, contents: &[(Part, Vec<u8>)]) -> Result<Vec<PathBuf>> {
        let in_the_way = self.check(contents)?;
        let _saving = Saving::start();
        // An earlier level goes first, beginning with its start. So a kill leaves no mix of two, for a rerun to keep.
        if contents.iter().any(|(part, content)| *part == Part::Start && self.read(*part).as_ref() != Some(content)) {
            contents.iter().rev().try_for_each(|&(part, _)| disk::remove(&self.path(part)))?;
        }
        let set_aside = in_the_way.iter().map(|path| set_aside(path)).collect::<Result<_>>()?;
        for (part, content) in contents {
            self.with_target(*part, |target| self.guard.write(target, content))?;
        }
        Ok(set_aside)
    }
}

fn set_aside(path: &Path) -> Result<PathBuf> {
    let kept = free_name(&path.with_added_extension("kept"), |_| false);
    disk::rename(path, &kept).map(|()| kept)
}
