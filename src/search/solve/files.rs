//! The files that solving a level writes, and those that are there from before.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::BestLayout;
use crate::error::{ErrorKind, Result};
use crate::model::{Scenario, Tile};
use crate::output::{Guard, Target, free_name};
use crate::sources::LevelFile;
use crate::sources::json::ScenarioFile;

pub(crate) struct LevelFiles<'a> {
    document: &'a ScenarioFile,
    guard: &'a Guard,
    pub solution: PathBuf,
    closest: PathBuf,
}

impl<'a> LevelFiles<'a> {
    /// `stem` is the level's file name without its extension.
    pub(crate) fn new(document: &'a ScenarioFile, folder: &Path, stem: &OsStr, guard: &'a Guard) -> Self {
        let start = folder.join(stem).with_added_extension("json");
        let [solution, closest] = [LevelFile::Solution, LevelFile::Closest].map(|file| file.beside(&start));
        Self { document, guard, solution, closest }
    }

    /// Whether `content` is the level's very text with its cells moved, as solving writes it.
    fn is_layout(&self, content: &[u8]) -> bool {
        Scenario::from_json(content).is_ok_and(|other| self.document.with_cells_moved(&other.tiles()) == content)
    }

    /// Whether a new solution may be written, whatever its layout.
    pub(crate) fn check(&self) -> Result<()> {
        self.guard.check(Target::chosen(&self.solution, &|content| self.is_layout(content)), None)
    }

    /// Whether the solution's file is cellsweep's beyond doubt. By its text alone, it could be a layout found by hand.
    pub(crate) fn is_surely_own(&self) -> bool {
        Guard::is_own(Target::chosen(&self.solution, &|_| false))
    }

    /// The layout in the solution's file, if the game accepts that and it has this level's cells, whoever wrote it.
    pub(crate) fn earlier_layout(&self) -> Option<Vec<Tile>> {
        let earlier = self.solution.is_file().then(|| ScenarioFile::read(&self.solution).ok()).flatten()?;
        let mut moved = self.document.scenario.clone();
        moved.cells.iter_mut().zip(&earlier.scenario.cells).for_each(|(cell, other)| cell.tile = other.tile);
        (moved == earlier.scenario && !earlier.is_refused_by_the_game()).then(|| moved.tiles())
    }

    /// Work is never thrown away: if a file that may not be replaced has the name, the name gets a number.
    pub(crate) fn save(&self, solution: &BestLayout) -> Result<PathBuf> {
        let content = self.document.with_cells_moved(&solution.scenario.tiles());
        let is_layout = |content: &[u8]| self.is_layout(content);
        let is_free = |path: &Path| {
            !self
                .guard
                .check(Target::chosen(path, &is_layout), Some(&content))
                .is_err_and(|error| error.kind() == ErrorKind::Invalid)
        };
        let path = free_name(if solution.is_solution() { &self.solution } else { &self.closest }, is_free);
        self.guard.write(Target::chosen(&path, &is_layout), &content)?;
        Ok(path)
    }
}
