//! Reads the levels of a sweep.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::files::{self, Selection};
use crate::error::{Result, refuse};
use crate::options::RunOptions;
use crate::query::RunSpec;
use crate::sources::Level;
use crate::sweep::LevelList;
use crate::text::quoted;

/// The levels of a sweep, and the files that they are read from.
#[derive(Default)]
pub(super) struct ReadLevels {
    pub levels: Vec<Arc<Level>>,
    pub files: Vec<PathBuf>,
}

/// One bad file refuses them all, as the levels decide what the runs' numbers stand for.
pub(super) fn read_levels<'a>(lists: impl Iterator<Item = &'a LevelList>, options: &RunOptions) -> Result<ReadLevels> {
    let mut read = ReadLevels::default();
    for list in lists {
        add_levels(list, &mut read, options)?;
    }
    Ok(ReadLevels { levels: distinct(read.levels)?, ..read })
}

fn add_levels(list: &LevelList, read: &mut ReadLevels, options: &RunOptions) -> Result<()> {
    match list {
        LevelList::Paths(paths) => {
            for file in files::expand(paths, Selection::Scenarios) {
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
pub(super) fn levels_of(specs: impl IntoIterator<Item = RunSpec>) -> Vec<Arc<Level>> {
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
