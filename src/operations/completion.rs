//! Completing one level, from finding a solution for its start to saving its files.

use std::path::{Path, PathBuf};

use super::files::InputFile;
use super::{MakeOutcome, MakeStatus, Solve};
use crate::error::{Error, Result, refuse};
use crate::levels::{Contents, FileSet, Part, ProvenLevel, describing_files, is_layout_of, map};
use crate::model::{Scenario, TileGrid};
use crate::options::RunOptions;
use crate::output::disk::folder_of;
use crate::output::{Guard, clear_abandoned_drafts};
use crate::search::moves_between;
use crate::sources::LevelFile;
use crate::sources::json::ScenarioFile;
use crate::standard::{Standard, check_win_duration, win_untouched};
use crate::stop::Stops;
use crate::text::shown_path;

/// A start that has been read, while its time runs.
pub(super) struct Completion<'a> {
    file: &'a InputFile,
    document: &'a ScenarioFile,
    files: FileSet<'a>,
    /// Whether the other files go beside this very start.
    is_in_place: bool,
    /// Their stop comes after the grace, so that a solution which is found in time can still be saved.
    options: RunOptions,
    stops: &'a Stops,
}

/// A layout that has passed the tests, and what its file is to hold.
struct Solution {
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
    let is_same = |a: &Path, b: &Path| a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b));
    let has_a_folder = file.path.is_file() && !file.is_standard_input();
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

impl<'a> Completion<'a> {
    pub(super) fn new(
        file: &'a InputFile,
        document: &'a ScenarioFile,
        out: Option<&Path>,
        guard: &'a Guard,
        options: &RunOptions,
        stops: &'a Stops,
    ) -> Result<Self> {
        let copy = place_of_copy(file, out)?;
        let is_in_place = copy.is_none();
        let files = FileSet::new(copy.unwrap_or_else(|| file.path.clone()), guard).mended_in_place(is_in_place);
        let options = options.clone().stop(&stops.closing);
        Ok(Self { file, document, files, is_in_place, options, stops })
    }

    pub(super) fn run(&self, seed: i64) -> Result<MakeOutcome> {
        let start = &self.document.scenario;
        let within_file = |error: Error| error.within(shown_path(&self.file.path));
        TileGrid::of(start).map_err(within_file)?;
        self.files.check(&self.files_of_the_start())?;
        clear_abandoned_drafts(folder_of(&self.files.path(Part::Start)));
        if let Some(solution) = self.known_solution()? {
            return self.save(solution, seed);
        }
        self.files.check_for_now(&[Part::Solution, Part::SolutionMap, Part::Definition])?;
        let solved =
            self.solver(seed).and_then(|solve| solve.level(start, &self.options.clone().stop(&self.stops.work)));
        let solved = solved.map_err(within_file)?;
        let Some(layout) = solved.layout.filter(|_| solved.solved) else {
            return Ok(MakeOutcome::not_made(solved.problems));
        };
        let layout = Scenario { rules: start.rules, ticks: start.ticks, ..layout };
        let content = match self.document.is_strict_utf8() {
            true => self.document.with_cells_moved(&layout.tiles())?,
            false => layout.to_json().into_bytes(),
        };
        self.save(Solution { layout, content, is_new: true }, seed)
    }

    /// The start's map, and its copy if it needs one.
    fn files_of_the_start(&self) -> Contents {
        let copy = (!self.is_in_place).then(|| (Part::Start, strict_copy(self.document)));
        [(Part::StartMap, map(&self.document.scenario).into())].into_iter().chain(copy).collect()
    }

    /// The solution in the folder that is written, or else the one beside the start, if it passes.
    fn known_solution(&self) -> Result<Option<Solution>> {
        let saved = self.files.path(Part::Solution);
        let has_another_folder = !self.is_in_place && !self.file.is_standard_input();
        let beside_the_start = has_another_folder.then(|| LevelFile::Solution.beside(&self.file.path));
        let start = &self.document.scenario;
        for path in [saved.clone()].into_iter().chain(beside_the_start).filter(|path| path.is_file()) {
            if let Ok(read) = ScenarioFile::read(&path)
                && read.refusal_in_play().is_none()
                && is_layout_of(&read.scenario, start)
                && let Some(moves) = moves_between(start, &read.scenario)
                && Standard::SOLUTION.is_met_by(&read.scenario, moves, &mut self.options.runner())?
            {
                Standard::SOLUTION.confirm(&read.scenario, moves, &self.options.stop)?;
                let content = if path == saved { read.content() } else { strict_copy(&read) };
                return Ok(Some(Solution { content, layout: read.scenario, is_new: false }));
            }
        }
        Ok(None)
    }

    fn solver(&self, seed: i64) -> Result<Solve> {
        check_win_duration(&self.document.scenario.rules)?;
        // With a limit on evaluations, however high, the result does not depend on the threads.
        Ok(Solve::new().seed(seed).evaluations(u64::MAX))
    }

    /// Writes the files that are missing or do not fit.
    fn save(&self, solution: Solution, seed: i64) -> Result<MakeOutcome> {
        let Self { document, files, .. } = self;
        let moves = moves_between(&document.scenario, &solution.layout).unwrap_or(0);
        let level = ProvenLevel::new(document.scenario.clone(), solution.layout, moves, &mut self.options.runner())?;
        self.warn_of_faults()?;

        let [definition, solution_map] =
            describing_files(&level, &self.file.path, seed, &solution.content, solution.is_new);
        let mut contents = Contents::new();
        if !files.is_defined_as(&level.start, &level.solution) {
            contents.push((Part::Definition, definition));
        }
        contents.extend([(Part::Solution, solution.content), (Part::SolutionMap, solution_map)]);
        contents.extend(self.files_of_the_start());
        contents.retain(|(part, content)| files.read(*part).as_ref() != Some(content));
        files.save(&contents)?;
        let status = if contents.is_empty() { MakeStatus::Kept } else { MakeStatus::Made };
        Ok(MakeOutcome { status, file: Some(files.path(Part::Start)), ..MakeOutcome::made(level) })
    }

    /// Of what is wrong with the start itself, which no solution mends.
    fn warn_of_faults(&self) -> Result<()> {
        let name = shown_path(&self.file.path);
        if win_untouched(&self.document.scenario, &mut self.options.runner())?.is_some() {
            self.options.warn(format_args!("{name} is won untouched, so it is no puzzle"));
        }
        if let Some(refusal) = self.document.refusal_in_play() {
            let result = if self.is_in_place { "it is left as it is" } else { "its copy is written anew" };
            self.options.warn(format_args!("{name}: {refusal}; {result}"));
        }
        Ok(())
    }
}
