//! Reads the levels of a sweep.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::files::{self, Selection};
use crate::error::{Result, refuse};
use crate::options::RunOptions;
use crate::parameters::{Parameter, Parameters, ValueLists};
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

/// The parameters of which some run has another value than its board would have as a level's file.
pub(super) fn lost_parameters(specs: &[RunSpec]) -> Vec<&'static str> {
    let is_lost = |parameter: &Parameter, spec: &RunSpec| {
        let own = Parameters::of_file(&spec.scenario, spec.ticks());
        let as_saved = Parameters { ticks: Parameters::default().ticks, rules: own.rules.as_saved(), ..own };
        parameter.value(&own) != parameter.value(&as_saved)
    };
    let lost = Parameter::recorded().filter(|parameter| specs.iter().any(|spec| is_lost(parameter, spec)));
    lost.map(|parameter| parameter.name).collect()
}

/// Warns of those of the `lost` parameters that the sweep has no values for.
pub(super) fn warn_of_lost(lost: &[&str], given: &ValueLists, options: &RunOptions) {
    let lost: Vec<_> = lost.iter().copied().filter(|name| !given.has(name)).collect();
    if !lost.is_empty() {
        let names = lost.join(", ");
        options.warn(format_args!(
            "a sweep runs its levels as files, without their own {names}; give the sweep what it is to use"
        ));
    }
}
