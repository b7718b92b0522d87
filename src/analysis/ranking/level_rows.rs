//! Which of a folder's rows are those of levels, and so can be won.

use crate::analysis::scan;
use crate::formula::{Field, Formula, one_of};
use crate::store::folder::{CheckedFolder, Folder, Purpose, read_contents};
use crate::store::tables::TableSource;
use crate::support::Result;
use crate::sweep::Results;

/// What the rows of levels are ranked by, unless something else is asked for.
pub(crate) const LEVEL_ORDER: &str = "won, alive_ticks, total_score";

/// The rows of a folder that has some levels.
#[derive(Default)]
pub(crate) struct LevelRows {
    /// What passes just those. It is empty if all rows are of levels, or if that cannot be told.
    pub filters: Vec<Formula>,
    /// The files that it leaves out.
    pub left_out: usize,
}

impl LevelRows {
    /// `None` if there is no level.
    pub(crate) fn of(results: &Results<'_>) -> Result<Option<Self>> {
        match results {
            _ if results.manifest().purpose != Purpose::Sweep => Self::of_files(results),
            Results::Folder(checked) => Self::of_folder(checked.folder),
            Results::Memory(rows) => {
                let levels = rows.tables.sweep().into_iter().flat_map(|sweep| &sweep.numbering.plan.levels);
                Self::of_sweep(levels.map(|level| (&*level.name, level.scenario.has_win_check())).collect())
            }
        }
    }

    /// The same without a word about the folder's state. A copy that cannot be read counts as a level, so that the rows can be
    /// ranked whatever has become of it.
    pub(super) fn of_folder(folder: &Folder) -> Result<Option<Self>> {
        if folder.purpose() != Purpose::Sweep {
            return Self::of_files(&CheckedFolder {
                folder,
                contents: read_contents(folder, &folder.manifest.all_runs())?,
            });
        }
        let mut files = Vec::new();
        for copy in &folder.manifest.levels {
            folder.options.stop.check()?;
            files.push((
                copy.name.as_str(),
                copy.read(&folder.path).map_or(true, |level| level.scenario.has_win_check()),
            ));
        }
        Self::of_sweep(files)
    }

    /// From the name of each of its files, with whether that is a level.
    fn of_sweep(files: Vec<(&str, bool)>) -> Result<Option<Self>> {
        let names: Vec<_> = files.iter().filter(|(_, is_level)| *is_level).map(|&(name, _)| name.into()).collect();
        if names.is_empty() {
            return Ok(None);
        }
        let left_out = files.len() - names.len();
        let filters = if left_out > 0 { vec![one_of("name", names)?] } else { Vec::new() };
        Ok(Some(Self { filters, left_out }))
    }

    /// Only a level has a Flow. In rows that are older than that column, living ticks show that there is one.
    fn of_files(results: &dyn TableSource) -> Result<Option<Self>> {
        let [mut with_flow, mut without_flow] = [0, 0];
        let mut is_any_alive = false;
        scan(results, &[Field::named("best_flow")?, Field::named("alive_ticks")?], &[], &mut |row| {
            *(if row.get(0).as_i64().is_some() { &mut with_flow } else { &mut without_flow }) += 1;
            is_any_alive |= row.get(1).as_i64() > Some(0);
            Ok(())
        })?;
        if with_flow > 0 && without_flow > 0 {
            return Ok(Some(Self { filters: vec![Formula::parse("best_flow is not null")?], left_out: without_flow }));
        }
        Ok((with_flow > 0 || is_any_alive).then(Self::default))
    }
}
