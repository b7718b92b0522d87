//! The files that solving a level writes, and those that are there from before.

use std::path::{Path, PathBuf};

use super::verdict::BestLayout;
use crate::levels::files::{FileKind, FileSet, describing_files, is_layout_of};
use crate::levels::proven::ProvenLevel;
use crate::sim::engine::Runner;
use crate::sim::model::{Scenario, Tile};
use crate::sim::sources::{LevelFile, ScenarioFile};
use crate::store::safe_write::{Guard, Target, free_name};
use crate::support::text::shown_path;
use crate::support::{ErrorKind, Remedy, Result, RunOptions, refuse};
use crate::sweep::input::InputFile;

/// The files that describe a solution, and that would be stale beside another.
const DESCRIBING: [FileKind; 2] = [FileKind::Definition, FileKind::SolutionMap];

pub(super) struct SolutionFiles<'a> {
    document: &'a ScenarioFile,
    guard: &'a Guard,
    /// The level's files in the folder that is written.
    files: FileSet<'a>,
    pub solution: PathBuf,
    /// The start's path and content, if it has got other settings, and so is saved too.
    start: Option<(PathBuf, Vec<u8>)>,
}

impl<'a> SolutionFiles<'a> {
    /// Refuses a start that is to be saved, but may not be.
    pub(super) fn new(
        level: &InputFile,
        document: &'a ScenarioFile,
        saves_start: bool,
        out: &Path,
        guard: &'a Guard,
    ) -> Result<Self> {
        let files = FileSet::new(out.join(level.stem()).with_added_extension("json"), guard);
        let start = saves_start.then(|| (files.path(FileKind::Start), document.content()));
        if let Some((path, content)) = &start {
            let saved_as = format!("under other settings, the start is saved as {}", shown_path(path));
            guard.check(Target::chosen(path), Some(content)).map_err(|error| error.within(saved_as))?;
        }
        Ok(Self { document, guard, solution: files.path(FileKind::Solution), files, start })
    }

    /// The start's file, if that is to be saved.
    fn start_file(&self) -> Option<(Target<'_>, &[u8])> {
        self.start.as_ref().map(|(path, content)| (Target::chosen(path), &content[..]))
    }

    pub(super) fn save_start(&self) -> Result<()> {
        if let Some((target, content)) = self.start_file() {
            self.guard.write(target, content)?;
        }
        Ok(())
    }

    /// Whether a new solution may be written, whatever its layout. One that replaces another must leave its level whole.
    pub(super) fn check(&self) -> Result<()> {
        self.guard.check(Target::chosen(&self.solution), None)?;
        let solution = shown_path(&self.solution);
        if !self.files.has(FileKind::Solution) {
            return Ok(());
        }
        let start = self.files.path(FileKind::Start);
        let has_other_start = self.stored_start().is_some_and(|stored| !is_layout_of(&stored, &self.document.scenario));
        if (has_other_start && self.start.is_none()) || (self.describing().next().is_some() && !self.is_of_this_level())
        {
            refuse!("{solution} belongs to {}, which is another level; choose another folder", shown_path(&start));
        }
        for part in self.describing() {
            if !self.files.is_own(part) {
                let path = shown_path(&self.files.path(part));
                refuse!(Remedy::CompleteLevel(start) => "{path} is not cellsweep's, and would not fit a new {solution}");
            }
        }
        Ok(())
    }

    /// Whether the solution's file is cellsweep's, as it wrote it.
    pub(super) fn is_own(&self) -> bool {
        self.files.is_own(FileKind::Solution)
    }

    /// Those of the files that describe a solution which are there.
    fn describing(&self) -> impl Iterator<Item = FileKind> {
        DESCRIBING.into_iter().filter(|&part| self.files.has(part))
    }

    fn stored_start(&self) -> Option<Scenario> {
        Scenario::from_json(self.files.read(FileKind::Start)?).ok()
    }

    /// Whether the start in the folder, if there is one, is the one that is solved.
    fn is_of_this_level(&self) -> bool {
        let level = &self.document.scenario;
        let is_same = |start: Scenario| is_layout_of(&start, level) && start.tiles() == level.tiles();
        !self.files.has(FileKind::Start) || self.stored_start().is_some_and(is_same)
    }

    /// The layout in the solution's file, if the game accepts that and it has this level's cells, whoever wrote it.
    pub(super) fn earlier_layout(&self) -> Option<Vec<Tile>> {
        let earlier = ScenarioFile::parse(&self.files.read(FileKind::Solution)?).ok()?;
        let mut moved = self.document.scenario.with_tiles(&earlier.scenario.tiles());
        // The game ignores what cellsweep keeps in a file for itself.
        moved.ticks = earlier.scenario.ticks;
        moved.rules = moved.rules.with_saved_of(earlier.scenario.rules);
        (moved == earlier.scenario && !earlier.is_refused_by_the_game()).then(|| moved.tiles())
    }

    /// Work is never thrown away: if a file that may not be replaced has the name, the name gets a number.
    pub(super) fn save(&self, best: &BestLayout, seed: i64, options: &RunOptions) -> Result<PathBuf> {
        let content = self.document.with_cells_moved(&best.scenario.tiles())?;
        let is_free = |path: &Path| {
            let checked = self.guard.check(Target::chosen(path), Some(&content));
            !checked.is_err_and(|error| error.kind() == ErrorKind::Invalid)
        };
        let closest = LevelFile::Closest.beside(&self.files.path(FileKind::Start));
        let path = free_name(if best.is_solution() { &self.solution } else { &closest }, is_free);
        if path == self.solution && self.describing().next().is_some() {
            self.save_with_descriptions(best, &content, seed, options)?;
        } else {
            let layout = (Target::chosen(&path), &content[..]);
            // A solution that stays must keep its own start.
            let start =
                if path == self.solution || !self.files.has(FileKind::Solution) { self.start_file() } else { None };
            self.guard.write_together(&[layout].into_iter().chain(start).collect::<Vec<_>>())?;
        }
        Ok(path)
    }

    /// Writes the solution, and with it cellsweep's own definition and map of the earlier one anew.
    fn save_with_descriptions(&self, best: &BestLayout, content: &[u8], seed: i64, options: &RunOptions) -> Result<()> {
        let start = self.files.path(FileKind::Start);
        let solution = self.document.scenario.with_tiles(&best.scenario.tiles());
        let moves = best.moves.len() as u32;
        let level = ProvenLevel::new(self.document.scenario.clone(), solution, moves, &mut Runner::of(options))?;
        let descriptions = describing_files(&level, &start, seed, content, true);
        let paths = DESCRIBING.map(|part| self.files.path(part));
        let mut files = Vec::new();
        for ((part, path), description) in DESCRIBING.into_iter().zip(&paths).zip(&descriptions) {
            if self.files.is_own(part) && self.is_of_this_level() {
                files.push((Target::chosen(path).renewed(), &description[..]));
            } else if self.files.read(part).is_some_and(|old| old != *description) {
                let message = format!("{} is left as it is, and may not fit the new solution", shown_path(path));
                options.advise(message, Some(Remedy::CompleteLevel(start.clone())));
            }
        }
        files.push((Target::chosen(&self.solution), content));
        self.guard.write_together(&files)?;
        self.save_start()
    }
}
