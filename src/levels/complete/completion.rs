//! Completing one level, from finding a solution for its start to saving its files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::levels::check::{LevelCheck, check_level};
use crate::levels::difficulty::DIFFICULTY_SEED;
use crate::levels::files::{FileContents, FileKind, FileSet, describing_files, is_layout_of, map};
use crate::levels::make::{MakeOutcome, MakeStatus, SolutionChange};
use crate::levels::proven::ProvenLevel;
use crate::levels::solve::{Solve, moves_between};
use crate::levels::standard::check_win_duration;
use crate::levels::{Standard, win_untouched};
use crate::sim::engine::Runner;
use crate::sim::model::{Scenario, Tile, TileGrid};
use crate::sim::parameters::Overrides;
use crate::sim::sources::{LevelFile, ScenarioFile};
use crate::store::safe_write::{Guard, clear_abandoned_drafts, folder_of};
use crate::support::text::shown_path;
use crate::support::{Error, Result, RunOptions, refuse};
use crate::sweep::input::InputFile;

/// A start that has been read, while its time runs.
pub(super) struct Completion<'a> {
    file: &'a InputFile,
    /// With the new settings.
    document: ScenarioFile,
    settings: &'a Overrides,
    files: FileSet<'a>,
    /// Whether the other files go beside this very start.
    is_in_place: bool,
    /// Their stop comes after the grace, so that a solution which is found in time can still be saved.
    options: RunOptions,
    /// For the search itself.
    in_time: &'a RunOptions,
}

/// A layout that has passed the tests, and what its file is to hold.
struct SolutionFile {
    layout: Scenario,
    content: Vec<u8>,
    /// If not, it was found in a file, which may be anyone's.
    is_new: bool,
}

/// Where the start is copied to, unless its other files go beside it.
fn place_of_copy(file: &InputFile, out: Option<&Path>) -> Result<Option<PathBuf>> {
    if LevelFile::of(&file.path) != LevelFile::Start {
        refuse!("{} has the name of a solution or a definition; give the level's start", shown_path(&file.path));
    }
    let is_same = |a: &Path, b: &Path| same_file::is_same_file(a, b).unwrap_or(false);
    let has_a_folder = file.is_in_a_folder();
    match out {
        Some(out) if !(has_a_folder && is_same(out, &file.path.with_file_name("."))) => {
            Ok(Some(out.join(file.stem()).with_added_extension("json")))
        }
        _ if has_a_folder => Ok(None),
        _ => refuse!("{} is no file in a folder, so give a folder to write to", shown_path(&file.path)),
    }
}

/// A copy that any reader of JSON takes: the same bytes if they are such, and else the scenario written anew.
fn strict_copy(document: &ScenarioFile) -> Vec<u8> {
    if document.is_strict_utf8() { document.content() } else { document.scenario.to_json().into() }
}

/// Where a layout has each of the start's cells. It may list them in another order.
fn tiles_in_order_of(start: &Scenario, layout: &Scenario) -> Vec<Tile> {
    let tiles: HashMap<_, _> = layout.cells.iter().map(|cell| (&cell.id, cell.tile)).collect();
    start.cells.iter().map(|cell| tiles[&cell.id]).collect()
}

impl<'a> Completion<'a> {
    pub(super) fn new(
        file: &'a InputFile,
        document: ScenarioFile,
        settings: &'a Overrides,
        out: Option<&Path>,
        guard: &'a Guard,
        in_time: &'a RunOptions,
    ) -> Result<Self> {
        let copy = place_of_copy(file, out)?;
        let is_in_place = copy.is_none();
        if is_in_place && !settings.is_empty() {
            refuse!("{} is never changed, so other settings take another folder", shown_path(&file.path));
        }
        let document = document.with_settings(settings).map_err(|error| error.within(shown_path(&file.path)))?;
        let files = FileSet::new(copy.unwrap_or_else(|| file.path.clone()), guard).mended_in_place(is_in_place);
        Ok(Self { file, document, settings, files, is_in_place, options: in_time.with_grace(), in_time })
    }

    pub(super) fn run(&self, seed: i64) -> Result<MakeOutcome> {
        TileGrid::of(&self.document.scenario).map_err(|error| error.within(shown_path(&self.file.path)))?;
        self.files.check(&self.files_of_the_start())?;
        clear_abandoned_drafts(folder_of(&self.files.path(FileKind::Start)));
        // Most of either is rating the difficulty, on one thread.
        let pool = self.options.clone().threads(self.options.thread_count().min(2)).pool()?;
        let (before, outcome) = pool.join(|| self.check_before(), || self.complete(seed));
        let before = before?.map(Box::new);
        let outcome = match outcome {
            Err(Error::Stopped) => MakeOutcome::out_of_time(None),
            outcome => outcome?,
        };
        if outcome.status != MakeStatus::NotMade || self.settings.is_empty() {
            return Ok(MakeOutcome { before, ..outcome });
        }
        if self.files.has(FileKind::Solution) {
            let kept = format!("{} stays as it was, with its solution.", shown_path(&self.files.path(FileKind::Start)));
            let problems = [outcome.problems, vec![kept]].concat();
            return Ok(MakeOutcome { before, problems, ..outcome });
        }
        // Else the folder would pass a check, with a level missing.
        self.files.save(&self.files_of_the_start())?;
        let start = Some(self.document.scenario.clone());
        Ok(MakeOutcome { before, start, file: Some(self.files.path(FileKind::Start)), ..outcome })
    }

    /// What a check finds of the level with its own settings, if it gets others and there is time.
    fn check_before(&self) -> Result<Option<LevelCheck>> {
        if self.settings.is_empty() || !self.file.is_in_a_folder() {
            return Ok(None);
        }
        let InputFile { name, path, .. } = self.file;
        match check_level(name, path, &Overrides::default(), DIFFICULTY_SEED, &mut Runner::of(&self.options)) {
            Err(Error::Stopped) => Ok(None),
            check => check.map(Some),
        }
    }

    fn complete(&self, seed: i64) -> Result<MakeOutcome> {
        let start = &self.document.scenario;
        let old = self.solution_beside_the_start();
        let old_tiles = old.as_ref().map(|old| tiles_in_order_of(start, &old.scenario));
        let solution = match self.known_solution(old)? {
            Some(solution) => solution,
            None => match self.solve(old_tiles.clone(), seed)? {
                Ok(solution) => solution,
                Err(problems) => return Ok(MakeOutcome::not_made(problems)),
            },
        };
        let change = match old_tiles {
            Some(tiles) if tiles == tiles_in_order_of(start, &solution.layout) => SolutionChange::Kept,
            Some(_) => SolutionChange::Mended,
            None => SolutionChange::New,
        };
        Ok(MakeOutcome { solution_change: Some(change), ..self.save(solution, seed)? })
    }

    /// A new solution, or else why there is none. `near` has each cell's tile in a layout to mend.
    fn solve(&self, near: Option<Vec<Tile>>, seed: i64) -> Result<std::result::Result<SolutionFile, Vec<String>>> {
        self.files.check_for_now(&[FileKind::Solution, FileKind::SolutionMap, FileKind::Definition])?;
        let start = &self.document.scenario;
        // With a limit on evaluations, however high, the result does not depend on the threads.
        let solve = Solve::new().near(near).seed(seed).evaluations(u64::MAX);
        let solved = check_win_duration(&start.rules).and_then(|()| solve.level(start, self.in_time));
        let solved = solved.map_err(|error| error.within(shown_path(&self.file.path)))?;
        let layout = match solved.layout {
            Some(layout) if solved.solved => layout,
            _ => return Ok(Err(solved.problems)),
        };
        let layout = Scenario { rules: start.rules, ticks: start.ticks, ..layout };
        let content = if self.document.is_strict_utf8() {
            self.document.with_cells_moved(&layout.tiles())?
        } else {
            layout.to_json().into_bytes()
        };
        Ok(Ok(SolutionFile { layout, content, is_new: true }))
    }

    /// The start's map, and its copy if it needs one.
    fn files_of_the_start(&self) -> FileContents {
        let copy = (!self.is_in_place).then(|| (FileKind::Start, strict_copy(&self.document)));
        [(FileKind::StartMap, map(&self.document.scenario).into())].into_iter().chain(copy).collect()
    }

    /// The file at `path` with these settings, if it is then a layout of the start.
    fn layout_at(&self, path: &Path, settings: &Overrides) -> Option<ScenarioFile> {
        let file = path.is_file().then(|| ScenarioFile::read(path).and_then(|file| file.with_settings(settings)))?;
        file.ok().filter(|file| is_layout_of(&file.scenario, &self.document.scenario))
    }

    fn solution_beside_the_start(&self) -> Option<ScenarioFile> {
        if !self.file.is_in_a_folder() {
            return None;
        }
        self.layout_at(&LevelFile::Solution.beside(&self.file.path), self.settings)
    }

    /// The solution in the folder that is written, or else the `old` one from beside the start, if it passes.
    fn known_solution(&self, old: Option<ScenarioFile>) -> Result<Option<SolutionFile>> {
        let saved = self.layout_at(&self.files.path(FileKind::Solution), &Overrides::default());
        let mut candidates = Vec::from_iter(saved.map(|saved| (saved.content(), saved)));
        if !self.is_in_place {
            candidates.extend(old.map(|old| (strict_copy(&old), old)));
        }
        for (content, file) in candidates {
            if file.refusal_in_play().is_none()
                && let Some(moves) = moves_between(&self.document.scenario, &file.scenario)
                && Standard::SOLUTION.is_met_by(&file.scenario, moves, &mut Runner::of(&self.options))?
            {
                Standard::SOLUTION.confirm(&file.scenario, moves, &self.options.stop)?;
                return Ok(Some(SolutionFile { content, layout: file.scenario, is_new: false }));
            }
        }
        Ok(None)
    }

    /// Writes the files that are missing or do not fit.
    fn save(&self, solution: SolutionFile, seed: i64) -> Result<MakeOutcome> {
        let Self { document, files, .. } = self;
        let moves = moves_between(&document.scenario, &solution.layout).unwrap_or(0);
        let level =
            ProvenLevel::new(document.scenario.clone(), solution.layout, moves, &mut Runner::of(&self.options))?;
        self.warn_of_faults()?;

        let [definition, solution_map] =
            describing_files(&level, &self.file.path, seed, &solution.content, solution.is_new);
        let mut contents = FileContents::new();
        if !files.is_defined_as(&level.start, &level.solution) {
            contents.push((FileKind::Definition, definition));
        }
        contents.extend([(FileKind::Solution, solution.content), (FileKind::SolutionMap, solution_map)]);
        contents.extend(self.files_of_the_start());
        contents.retain(|(part, content)| files.read(*part).as_ref() != Some(content));
        files.save(&contents)?;
        let status = if contents.is_empty() { MakeStatus::Kept } else { MakeStatus::Made };
        Ok(MakeOutcome { status, file: Some(files.path(FileKind::Start)), ..MakeOutcome::made(level) })
    }

    /// Of what is wrong with the start itself, which no solution mends.
    fn warn_of_faults(&self) -> Result<()> {
        let name = shown_path(&self.file.path);
        if win_untouched(&self.document.scenario, &mut Runner::of(&self.options))?.is_some() {
            self.options.warn(format_args!("{name} is won untouched, so it is no puzzle"));
        }
        if let Some(refusal) = self.document.refusal_in_play() {
            let result = if self.is_in_place { "it is left as it is" } else { "its copy is written anew" };
            self.options.warn(format_args!("{name}: {refusal}; {result}"));
        }
        Ok(())
    }
}
