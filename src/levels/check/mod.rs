//! `levels check`: finds what is wrong in a folder of levels, and rates their difficulty.

mod level_check;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use level_check::LevelCheck;
pub(crate) use level_check::{check_level, serialize_size};

use super::difficulty::DIFFICULTY_SEED;
use super::settings::level_settings;
use crate::sim::engine::Runner;
use crate::sim::parameters::Choices;
use crate::sim::sources::{LevelFile, describe_other_file};
use crate::support::text::shown_path;
use crate::support::{Progress, Result, RunOptions, limits, refuse, text_file};
use crate::sweep::input::{FolderFilter, InputFile, files};

/// The levels that are checked together for each thread. Results are handed over, in order, after each such group.
const LEVELS_PER_THREAD: usize = 8;

/// Finds what is wrong with levels, as they are played, and rates their difficulty.
///
/// A level is a start, `NAME.json`, with `NAME-solution.json` and perhaps `NAME-definition.json` beside it.
///
/// ```
/// use cellsweep::{CheckLevels, ProblemKind, RunOptions};
///
/// let checks = CheckLevels::new(["data/scenarios/market.json"]).collect(&RunOptions::new())?;
/// assert!(checks[0].problems.iter().any(|problem| problem.kind == ProblemKind::StartWins));
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct CheckLevels {
    paths: Vec<PathBuf>,
    seed: i64,
    choices: Choices,
}

impl CheckLevels {
    /// Checks the levels in and below these folders, or those that these files belong to.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self { paths, seed: DIFFICULTY_SEED, choices: Choices::new() }
    }

    /// Checks the levels as they would be with these settings. Each must have one value, and be
    /// [held by files](crate::Parameter::is_held_by_files). Their seed is not used.
    pub fn choices(self, choices: Choices) -> Self {
        Self { choices, ..self }
    }

    /// Draws the layouts behind the difficulty with this seed, instead of 1.
    pub fn seed(self, seed: i64) -> Self {
        Self { seed, ..self }
    }

    /// Checks the levels, and returns what was found of each.
    ///
    /// # Errors
    /// As [`for_each`](Self::for_each).
    pub fn collect(&self, options: &RunOptions) -> Result<Vec<LevelCheck>> {
        let mut checks = Vec::new();
        self.for_each(options, |check| {
            checks.push(check);
            Ok(())
        })?;
        Ok(checks)
    }

    /// Checks the levels on all cores, and hands over what was found of each, in the order of their names. A file that is no
    /// valid scenario is a problem of its level.
    ///
    /// # Errors
    /// If a path stands for no level, which is known before any work; if the settings do not fit a level; if it is
    /// stopped; or the first error that `each` returns.
    pub fn for_each(&self, options: &RunOptions, mut each: impl FnMut(LevelCheck) -> Result<()>) -> Result<()> {
        let settings = level_settings(&self.choices)?;
        let starts = self.starts(options)?;
        let mut done = 0;
        for group in starts.chunks(LEVELS_PER_THREAD * options.thread_count()) {
            let check = |runner: &mut _, (name, path): &(String, PathBuf)| {
                check_level(name, path, &settings, self.seed, runner)
            };
            for checked in options.map_in_parallel(group.iter().collect(), || Runner::of(options), check)? {
                each(checked?)?;
            }
            done += group.len() as u64;
            options.report(Progress::Runs { done, done_before: 0, total: starts.len() as u64 });
        }
        Ok(())
    }

    /// The name and the path of each level's start. That need not exist, if the level has a solution.
    fn starts(&self, options: &RunOptions) -> Result<Vec<(String, PathBuf)>> {
        let mut files = files::expand(&self.paths, FolderFilter::Scenarios);
        for file in &files {
            refuse_other_file(file, options)?;
        }
        files.retain(|file| LevelFile::of(&file.path) != LevelFile::Closest);
        if files.is_empty() {
            refuse!(
                "there is no level to check: a name that ends in -closest, or in -solution and a number, is one that solve gives to a layout"
            );
        }
        let start_of = |file: &InputFile| {
            (LevelFile::start_of(file.name.as_ref()).to_string_lossy().into_owned(), LevelFile::start_of(&file.path))
        };
        // A start's own name goes first, as it may have been lengthened to tell it from another.
        files.sort_by_key(|file| LevelFile::of(&file.path) != LevelFile::Start);
        let mut seen = HashSet::new();
        // By their solutions, as `A.JSON` and `A.json` are the start of the same one.
        let mut is_new = |start: &Path| {
            let solution = LevelFile::Solution.beside(start);
            seen.insert(solution.canonicalize().or_else(|_| start.canonicalize()).unwrap_or(solution))
        };
        let mut starts: Vec<_> = files.iter().map(start_of).filter(|(_, path)| is_new(path)).collect();
        starts.sort_by(|a, b| a.1.cmp(&b.1));
        Ok(starts)
    }
}

/// Refuses a path that is no file, and a definition or a map.
fn refuse_other_file(file: &InputFile, options: &RunOptions) -> Result<()> {
    options.stop.check()?;
    if file.is_standard_input() || (file.path.exists() && !file.path.is_file() && !file.path.is_dir()) {
        refuse!("{} is no file in a folder, so the level's other files cannot be found", shown_path(&file.path));
    }
    let content = text_file::read_if_file(&file.path, limits::FILE_BYTES);
    let is_suspect = !file.path.is_file()
        || content.is_some_and(|content| describe_other_file(&text_file::decode(&content)).is_some());
    if is_suspect { file.read(&options.stop).map(drop) } else { Ok(()) }
}
