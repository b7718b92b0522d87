//! The scenario files that an operation is given: by name, by pattern, by folder, or as `-` for standard input.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use glob::MatchOptions;
use walkdir::{DirEntry, WalkDir};

use crate::sim::sources::{LevelFile, ScenarioFile, is_definition};
use crate::store::folder::{FileName, Manifest};
use crate::support::text::shown_path;
use crate::support::{Error, Result, RunOptions, Stop, limits, refuse, text_file};
use crate::sweep::plan::Plan;

/// A file of this size is read in a moment.
const MAX_QUICK_BYTES: u64 = 1 << 20;

/// A scenario file that has not been read yet.
#[derive(Clone, Debug)]
pub(crate) struct InputFile {
    pub path: PathBuf,
    /// The file's name, or its whole path if another input has the same name.
    pub name: String,
    /// The folder that was given for it, unless it was named itself.
    pub found_in: Option<PathBuf>,
    /// Why a folder gave no files.
    problem: Option<String>,
}

impl InputFile {
    pub(crate) fn is_standard_input(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Whether it is a regular file, which can have others beside it.
    pub(crate) fn is_in_a_folder(&self) -> bool {
        self.path.is_file() && !self.is_standard_input()
    }

    /// Its name without the extension, for naming what is written of it.
    pub(crate) fn stem(&self) -> &OsStr {
        match self.path.file_stem() {
            Some(stem) if !self.is_standard_input() => stem,
            _ => "level".as_ref(),
        }
    }

    /// Errors and warnings name the file. Standard input or a pipe can block for ever, and a
    /// large file takes seconds, so those are only waited for.
    pub(crate) fn read(&self, stop: &Stop) -> Result<ScenarioFile> {
        if self.is_in_a_folder() && self.path.metadata().is_ok_and(|file| file.len() <= MAX_QUICK_BYTES) {
            stop.check()?;
            return self.read_to_the_end();
        }
        let file = self.clone();
        stop.wait_for(move || file.read_to_the_end())
    }

    pub(crate) fn read_and_warn(&self, options: &RunOptions) -> Result<ScenarioFile> {
        let read = self.read(&options.stop)?;
        for warning in &read.warnings {
            options.warn(warning);
        }
        Ok(read)
    }

    fn read_to_the_end(&self) -> Result<ScenarioFile> {
        let place = if self.is_standard_input() { "standard input".to_owned() } else { shown_path(&self.path) };
        let bytes = match &self.problem {
            Some(problem) => Err(Error::Invalid(problem.clone())),
            None if self.is_standard_input() => text_file::read_stream(std::io::stdin().lock(), limits::FILE_BYTES),
            None => text_file::read_file(&self.path, limits::FILE_BYTES),
        };
        let mut read = bytes.and_then(|bytes| parse(&bytes)).map_err(|error| error.within(&place))?;
        for warning in &mut read.warnings {
            *warning = format!("{place}: {warning}");
        }
        Ok(read)
    }
}

fn parse(bytes: &[u8]) -> Result<ScenarioFile> {
    ScenarioFile::parse(bytes).map_err(|error| {
        if Plan::is_plan(bytes) { Error::Invalid("this is a plan for a sweep, not a scenario".into()) } else { error }
    })
}

/// A file, `-`, or a pattern that one file matches.
pub(super) fn one(path: &Path) -> Result<InputFile> {
    match &matches(path)[..] {
        [path] => Ok(file(path, None)),
        several => refuse!("{} matches {} files, where one is needed", shown_path(path), several.len()),
    }
}

/// Shells on Windows leave patterns to the program. A path that exists, or that nothing matches, stands for itself.
fn matches(path: &Path) -> Vec<PathBuf> {
    let pattern = path.to_str().filter(|text| text.contains(['*', '?', '[']) && path.symlink_metadata().is_err());
    let options =
        MatchOptions { case_sensitive: !cfg!(windows), require_literal_leading_dot: true, ..MatchOptions::new() };
    let found = pattern.and_then(|pattern| glob::glob_with(pattern, options).ok()).into_iter().flatten();
    // A folder that cannot be listed is kept, so that it is reported and not passed over.
    let found: Vec<_> = found.map(|found| found.unwrap_or_else(|error| error.path().to_owned())).collect();
    if found.is_empty() { vec![path.to_owned()] } else { found }
}

/// Which of a folder's `.json` files it stands for. The levels' definitions are never among them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FolderFilter {
    Scenarios,
    /// Not the layouts that solve a level, or that came closest to that.
    Starts,
}

/// A folder stands for the selected files in it and below it, in the order of their names.
pub(crate) fn expand(paths: &[PathBuf], selection: FolderFilter) -> Vec<InputFile> {
    let mut files = Vec::new();
    for path in &paths.iter().flat_map(|path| matches(path)).collect::<Vec<_>>() {
        let before = files.len();
        if path.is_dir() && path != Path::new("-") {
            add_folder(path, selection, &mut files);
        } else {
            files.push(file(path, None));
        }
        if files.len() == before {
            let others = if selection == FolderFilter::Starts { "definitions and solutions" } else { "definitions" };
            files.push(file(path, Some(format!("holds no .json files to take; levels' {others} are passed over"))));
        }
    }
    let mut uses = HashMap::<_, usize>::new();
    for file in &files {
        *uses.entry(file.name.clone()).or_default() += 1;
    }
    for file in files.iter_mut().filter(|file| uses[&file.name] > 1) {
        file.name = file.path.to_string_lossy().into_owned();
    }
    files
}

fn file(path: &Path, problem: Option<String>) -> InputFile {
    InputFile {
        path: path.to_owned(),
        name: path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
        found_in: None,
        problem,
    }
}

/// Hidden files and folders are passed over. Links to folders are not followed, as they can lead in a circle.
fn add_folder(folder: &Path, selection: FolderFilter, files: &mut Vec<InputFile>) {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if is_selected(&entry, selection) => {
                files.push(InputFile { found_in: Some(folder.to_owned()), ..file(entry.path(), None) });
            }
            Ok(_) => {}
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                files.push(file(error.path().unwrap_or(folder), Some(format!("cannot be listed: {cause}"))));
            }
        }
    }
}

fn is_selected(entry: &DirEntry, selection: FolderFilter) -> bool {
    let path = entry.path();
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    // A pipe could keep its reader waiting for ever. A link that leads nowhere is taken, so that it is reported.
    let is_no_file = entry.depth() == 0 || entry.file_type().is_dir() || (path.exists() && !path.is_file());
    let is_layout = matches!(LevelFile::of(path), LevelFile::Solution | LevelFile::Closest);
    let is_unwanted = || {
        (is_layout && selection == FolderFilter::Starts)
            || (path.ends_with("plan.json") && Manifest::is_in(path))
            || is_copy_among_results(entry)
            || is_definition_file(path)
    };
    is_json && !is_no_file && !is_unwanted()
}

/// Results may be written below the folder of their inputs, and their copies of those are no further inputs.
fn is_copy_among_results(entry: &DirEntry) -> bool {
    let has_a_plan =
        || entry.path().ancestors().nth(2).is_some_and(|folder| Manifest::is_in(&folder.join("plan.json")));
    match FileName::of_copy(entry.path()) {
        Some(FileName::Level(_)) => entry.depth() > 1,
        Some(_) => entry.depth() > 2 && has_a_plan(),
        None => false,
    }
}

/// Only a file whose name or first bytes suggest it is read in full, as a folder can hold very many scenarios.
fn is_definition_file(path: &Path) -> bool {
    let read = || text_file::read_if_file(path, limits::FILE_BYTES);
    if LevelFile::of(path) == LevelFile::Definition {
        return read().is_some_and(|content| ScenarioFile::parse(&content).is_err());
    }
    let starts_as_one = || {
        let mut start = Vec::new();
        let is_read = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok();
        is_read && text_file::decode(&start).contains("\"levelNumber\"")
    };
    path.is_file()
        && (path.ends_with("level.json") || starts_as_one())
        && read().is_some_and(|content| {
            is_definition(&text_file::decode(&content)) && ScenarioFile::parse(&content).is_err()
        })
}

/// For levels whose results go into one folder.
pub(crate) fn refuse_equal_stems(levels: &[InputFile]) -> Result<()> {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    let folded =
        |level: &InputFile| if ignores_case { level.stem().to_ascii_lowercase() } else { level.stem().to_owned() };
    let mut stems = HashSet::new();
    match levels.iter().find(|level| !stems.insert(folded(level))) {
        Some(level) => refuse!(
            "two levels would both be written as {}-solution.json; write them into different folders",
            shown_path(level.stem().as_ref())
        ),
        None => Ok(()),
    }
}
