//! Which of a folder's rows are those of levels, and so can be won.

use crate::analysis::scan;
use crate::formula::{Field, Formula, one_of};
use crate::store::folder::{CheckedFolder, Folder, Purpose, read_contents};
use crate::support::Result;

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
    /// `None` if the folder has no level.
    pub(crate) fn of(folder: &Folder) -> Result<Option<Self>> {
        if folder.purpose() == Purpose::Sweep { Self::of_sweep(folder) } else { Self::of_files(folder) }
    }

    /// A copy that cannot be read counts as a level, so that the rows can be ranked whatever has become of it.
    fn of_sweep(folder: &Folder) -> Result<Option<Self>> {
        let copies = &folder.manifest.levels;
        let mut names = Vec::new();
        for copy in copies {
            folder.options.stop.check()?;
            if copy.read(&folder.path).map_or(true, |level| level.scenario.has_win_check()) {
                names.push(copy.name.as_str().into());
            }
        }
        if names.is_empty() {
            return Ok(None);
        }
        let left_out = copies.len() - names.len();
        let filters = if left_out > 0 { vec![one_of("name", names)?] } else { Vec::new() };
        Ok(Some(Self { filters, left_out }))
    }

    /// Only a level has a Flow. In rows that are older than that column, living ticks show that there is one.
    fn of_files(folder: &Folder) -> Result<Option<Self>> {
        let results = CheckedFolder { folder, contents: read_contents(folder, &folder.manifest.all_runs())? };
        let [mut with_flow, mut without_flow] = [0, 0];
        let mut is_any_alive = false;
        scan(&results, &[Field::named("best_flow")?, Field::named("alive_ticks")?], &[], &mut |row| {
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
