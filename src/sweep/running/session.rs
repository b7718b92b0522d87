//! One process's work on a sweep's folder.

use std::path::Path;
use std::time::{Duration, Instant};

use super::reorder::Reorder;
use super::schedule::{Delivery, run_blocks};
use super::{BlockSplitter, BlockTask};
use crate::store::folder::{
    Opening, PartId, Runs, Store, TableSet, WriteAccess, has_mixed_columns, is_untidy, joined, read_contents, run_count,
};
use crate::store::tables::Table;
use crate::support::text::shown_path;
use crate::support::{Error, Progress, Result, SweepStart};
use crate::sweep::plan::{Numbering, warn_of_costs};

/// In a folder, rows that have come early are saved out of turn once they take up so much.
const MAX_WAITING_BYTES: usize = 48 << 20;

/// How many runs are still to be made, and for how many an added table is still to be filled.
pub(crate) struct LeftToDo {
    pub to_make: u64,
    pub to_fill: u64,
}

impl LeftToDo {
    /// From each set of tables, with the runs that it lacks.
    pub(crate) fn of(gaps: Vec<(TableSet, Vec<Runs>)>) -> Self {
        let (original, added): (Vec<_>, Vec<_>) = gaps.into_iter().partition(|(set, _)| *set == TableSet::Original);
        let count = |sets: Vec<(TableSet, Vec<Runs>)>| {
            run_count(&joined(sets.into_iter().flat_map(|(_, gaps)| gaps).collect()))
        };
        Self { to_make: count(original), to_fill: count(added) }
    }
}

/// A sweep that has claimed its runs in a folder.
pub(crate) struct Session<'a> {
    pub(super) numbering: &'a Numbering,
    pub store: Store,
}

impl<'a> Session<'a> {
    /// Whether the folder already has this plan and holds all of `runs` in good order. It is then tidied up.
    pub(crate) fn is_finished(
        numbering: &'a Numbering,
        path: &Path,
        runs: &[Runs],
        access: &WriteAccess,
    ) -> Result<bool> {
        if let Opening::Resume(folder) = Store::admit(path, &numbering.manifest, access)?
            && folder.manifest.segments.len() == numbering.manifest.segments.len()
        {
            let contents = read_contents(&folder, runs)?;
            let is_whole = contents.missing(runs) == 0 && contents.faults.is_empty() && contents.half_moved().is_none();
            if is_whole && folder.level_faults().is_empty() && !has_mixed_columns(&folder, &contents)? {
                if is_untidy(&folder, &contents, runs) {
                    Self::tidy(numbering, path, runs.to_vec(), access)?;
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Any older measures must have been [made again](super::remeasure()), if rows are to be added.
    pub(crate) fn claim(numbering: &'a Numbering, path: &Path, runs: Vec<Runs>, access: &WriteAccess) -> Result<Self> {
        let Numbering { manifest, plan, .. } = numbering;
        let store = Store::open_with_levels(path, manifest.clone(), &plan.levels, runs, access)?;
        Ok(Self { numbering, store })
    }

    /// Clears away leftovers and merges small parts. A finished folder is of use without that, and may be read-only.
    fn tidy(numbering: &'a Numbering, path: &Path, runs: Vec<Runs>, access: &WriteAccess) -> Result<()> {
        let tidy = |mut store: Store| {
            let before = store.contents.all_parts().count() as u64;
            store.add_missing_columns()?;
            store.merge_all()?;
            let after = store.contents.all_parts().count() as u64;
            if after < before {
                access.options.report(Progress::PartsMerged { before, after });
            }
            Ok(())
        };
        match Self::claim(numbering, path, runs, access).and_then(|session| tidy(session.store)) {
            Err(Error::Stopped) => return Err(Error::Stopped),
            Err(error) => access.options.warn(format_args!("{} is not tidied up: {error}", shown_path(path))),
            Ok(()) => {}
        }
        Ok(())
    }

    /// Each set of tables, with the claimed runs that it still lacks.
    pub(super) fn gaps(&self) -> Vec<(TableSet, Vec<Runs>)> {
        self.store.contents.gaps(&self.store.runs)
    }

    /// Tells the caller what is about to be done.
    pub(crate) fn announce(&self) {
        let folder = &self.store.folder;
        let options = &folder.options;
        self.store.warn_of_faults();
        let mut added_tables = Vec::new();
        for (set, _) in self.gaps().into_iter().filter(|(set, gaps)| *set != TableSet::Original && !gaps.is_empty()) {
            let tables = folder.manifest.tables_of(PartId { set, first_run: 0 });
            added_tables.extend(tables.filter(|&table| table != Table::Census).map(Table::name));
        }
        let left = self.left_to_do();
        let runs = run_count(&self.store.runs);
        options.report(Progress::SweepStarts(SweepStart {
            combinations: self.numbering.combinations().into(),
            seeds: self.numbering.plan.count,
            runs,
            runs_made: runs - left.to_make,
            runs_to_fill: left.to_fill,
            added_tables,
            is_extended: folder.manifest.segments.len() > 1,
            threads: options.thread_count(),
            engine: options.engine_choice().engine,
            simd: options.engine_choice().backend,
        }));
        warn_of_costs(self.numbering, &self.store.runs, options);
    }

    pub(crate) fn left_to_do(&self) -> LeftToDo {
        LeftToDo::of(self.gaps())
    }

    /// Does what is missing, or as much as it gets to before a stop, and saves at every `checkpoint`.
    ///
    /// Runs are made first and added tables filled after, as it takes `runs` to tell which runs are kept.
    pub(crate) fn run(&mut self, checkpoint: Duration) -> Result<()> {
        let Self { numbering, store } = self;
        store.add_missing_columns()?;
        let options = store.folder.options.clone();
        let count = |sets: &[(TableSet, Vec<Runs>)]| sets.iter().map(|(_, runs)| run_count(runs)).sum::<u64>();
        let gaps = store.contents.gaps(&store.runs);
        let total = count(&store.contents.sets_within(&store.runs));
        let done_before = total - count(&gaps);
        if done_before == total {
            return store.merge_all();
        }
        let mut done = done_before;
        let mut last_saved = Instant::now();

        for (set, gaps) in gaps {
            options.stop.check()?;
            let splitter =
                BlockSplitter::for_folder(numbering, &store.folder, &store.contents.parts, BlockTask::Fill(set), gaps)?;
            let mut reorder = Reorder::default();
            run_blocks(numbering, splitter, &options, &mut |delivery| {
                let is_end = matches!(delivery, Delivery::End);
                if let Delivery::Rows(block) = delivery {
                    done += block.run_count();
                    for rows in reorder.pass(block) {
                        store.add(rows)?;
                    }
                }
                let is_due = last_saved.elapsed() >= checkpoint;
                if is_end || is_due || reorder.bytes() > MAX_WAITING_BYTES {
                    for rows in reorder.take_all() {
                        store.add(rows)?;
                    }
                }
                if is_end {
                    return store.finish(set);
                }
                if is_due {
                    store.checkpoint(set)?;
                    last_saved = Instant::now();
                }
                options.report(Progress::Runs { done, done_before, total });
                Ok(())
            })?;
        }
        Ok(())
    }
}
