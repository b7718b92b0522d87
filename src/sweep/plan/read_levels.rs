//! Reads the levels of a sweep.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::LevelList;
use crate::sim::sources::{Level, LevelFile};
use crate::store::folder::LevelCopy;
use crate::support::text::{counted, listed, quoted, shown_path};
use crate::support::{Result, RunOptions, refuse};
use crate::sweep::input::{FolderFilter, InputFile, RunSpec, files};

const NAMES_SHOWN: usize = 5;

/// The levels of a sweep, and the files that they are read from.
#[derive(Default)]
pub(crate) struct ReadLevels {
    pub levels: Vec<Arc<Level>>,
    pub files: Vec<PathBuf>,
}

/// One bad file refuses them all, as the levels decide what the runs' numbers stand for. `swept` has those of the folder that the
/// sweep goes on with.
pub(crate) fn read_levels<'a>(
    lists: impl Iterator<Item = &'a LevelList>,
    swept: &[LevelCopy],
    options: &RunOptions,
) -> Result<ReadLevels> {
    let mut read = ReadLevels::default();
    for list in lists {
        add_levels(list, swept, &mut read, options)?;
    }
    Ok(ReadLevels { levels: distinct(read.levels)?, ..read })
}

/// The files that `paths` stand for. A folder that has starts with their solutions stands for its solutions, as starts are meant to
/// lose, and for what has been `swept` of it before.
fn files_to_sweep(paths: &[PathBuf], swept: &[LevelCopy], options: &RunOptions) -> Vec<InputFile> {
    let mut files = files::expand(paths, FolderFilter::Scenarios);
    let swept: HashSet<_> = swept.iter().map(|copy| copy.name.as_str()).collect();
    let is_solution = |file: &InputFile| LevelFile::of(&file.path) == LevelFile::Solution;
    let folders: BTreeSet<_> = files.iter().filter_map(|file| file.found_in.clone()).collect();
    for folder in folders {
        let is_within = |file: &InputFile| file.found_in.as_ref() == Some(&folder);
        let solutions: Vec<_> = files.iter().filter(|file| is_within(file) && is_solution(file)).collect();
        if !solutions.iter().any(|solution| LevelFile::start_of(&solution.path).is_file()) {
            continue;
        }
        let solutions = counted(solutions.len(), "solution");
        let is_left_out = |file: &mut InputFile| {
            is_within(file) && !is_solution(file) && file.path.is_file() && !swept.contains(file.name.as_str())
        };
        let left_out: Vec<_> = files.extract_if(.., is_left_out).collect();
        if !left_out.is_empty() {
            options.warn(format_args!(
                "{} has starts and solutions, so it stands for its {solutions}; to sweep its {} too, name them",
                shown_path(&folder),
                counted(left_out.len(), "other file")
            ));
        }
        let is_unsolved = |file: &&InputFile| {
            LevelFile::of(&file.path) == LevelFile::Start && !LevelFile::Solution.beside(&file.path).is_file()
        };
        let unsolved = listed(left_out.iter().filter(is_unsolved).map(|file| quoted(&file.name)), NAMES_SHOWN);
        if !unsolved.is_empty() {
            options.warn(format_args!("there is no solution to stand for {unsolved}"));
        }
    }
    files
}

fn add_levels(list: &LevelList, swept: &[LevelCopy], read: &mut ReadLevels, options: &RunOptions) -> Result<()> {
    match list {
        LevelList::Paths(paths) => {
            for file in files_to_sweep(paths, swept, options) {
                read.levels.push(Level::new(&file.name, file.read_and_warn(options)?.scenario).into());
                read.files.push(file.path);
            }
        }
        LevelList::Copies(folder, copies) => {
            for copy in copies {
                options.stop.check()?;
                read.levels.push(copy.read(folder)?.into());
                read.files.push(copy.path_in(folder));
            }
        }
        LevelList::Loaded(levels) => read.levels.extend_from_slice(levels),
    }
    Ok(())
}

/// Drops the repeats. A row is tied to its level by name, so two different ones cannot share that.
fn distinct(levels: Vec<Arc<Level>>) -> Result<Vec<Arc<Level>>> {
    let mut digests = HashMap::new();
    let mut distinct = Vec::new();
    for level in levels {
        match digests.insert(level.name.clone(), level.digest) {
            None => distinct.push(level),
            Some(digest) if digest == level.digest => {}
            Some(_) => refuse!(
                "two different levels are both named {}; rename one, or if it has been edited, sweep it into another folder",
                quoted(&level.name)
            ),
        }
    }
    Ok(distinct)
}

/// Runs as levels, each under its title. Different ones that have the same title are told apart by a number.
pub(crate) fn levels_of(specs: impl IntoIterator<Item = RunSpec>) -> Vec<Arc<Level>> {
    let mut levels = Vec::new();
    let mut digests_by_title = HashMap::<String, Vec<u64>>::new();
    for spec in specs {
        let title = spec.title();
        let mut level = Level::new(&title, spec.scenario);
        let digests = digests_by_title.entry(title).or_default();
        let number = digests.iter().position(|&digest| digest == level.digest).unwrap_or(digests.len());
        if number == digests.len() {
            digests.push(level.digest);
        }
        if number > 0 {
            level.name = format!("{} ({})", level.name, number + 1).into();
        }
        levels.push(level.into());
    }
    levels
}
