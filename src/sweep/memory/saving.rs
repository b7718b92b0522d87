//! Makes a folder of tables in memory.

use std::path::Path;

use super::{MemoryOrigin, MemoryTables};
use crate::store::folder::{Folder, RowBlock, Runs, Store, TableSet, WriteAccess, run_count};
use crate::store::safe_write::Guard;
use crate::store::tables::Table;
use crate::support::text::shown_path;
use crate::support::{Progress, Remedy, Result, RunOptions, refuse};
use crate::sweep::run_list::scenario_copy;

impl MemoryTables {
    /// Writes the folder that the same sweep or list would have written, without running anything again. A sweep's can be
    /// extended, and shards can share it. With `overwrites`, it first removes what cellsweep wrote there before.
    ///
    /// ```
    /// use cellsweep::{RunOptions, Sweep};
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// let options = RunOptions::new();
    /// let sweep = Sweep::new(10).ticks([20]);
    /// sweep.tabulate(&options)?.save(&scratch, false, &options)?;
    /// assert_eq!(sweep.count(15).extend(true).save(&scratch, &options)?.made, 5);
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the folder holds something else or only some of these runs, writing fails, or the work is stopped.
    pub fn save(&self, folder: impl AsRef<Path>, overwrites: bool, options: &RunOptions) -> Result<Folder> {
        let path = folder.as_ref();
        if self.manifest().runs == 0 {
            refuse!("there is no run, and so nothing to write");
        }
        let levels = self.sweep().map_or(&[][..], |sweep| &sweep.numbering.plan.levels);
        let access = WriteAccess { guard: Guard::new([] as [&Path; 0], overwrites, options), options: options.clone() };
        let runs = self.runs_made();
        let mut store = Store::open_with_levels(path, self.manifest().clone(), levels, runs.clone(), &access)?;
        store.warn_of_faults();
        match store.contents.missing(&runs) {
            0 => {}
            missing if missing == run_count(&runs) => self.write(&mut store, runs[0].clone(), options)?,
            _ => {
                refuse!(Remedy::Resume(store.folder.plan_file()) => "{} has only some of these runs", shown_path(path))
            }
        }
        drop(store);
        Folder::open(path, options)
    }

    /// All is one part, so a stop leaves none of it.
    fn write(&self, store: &mut Store, runs: Runs, options: &RunOptions) -> Result<()> {
        let so_far = runs.start..runs.start;
        let batches = || {
            self.tables
                .iter()
                .filter(|(table, _)| **table != Table::Census)
                .flat_map(|(&table, all)| all.iter().map(move |batch| (table, batch)))
        };
        let total = batches().map(|(_, batch)| batch.num_rows() as u64).sum();
        let mut done = 0;
        for (table, batch) in batches().filter(|(_, batch)| batch.num_rows() > 0) {
            options.stop.check()?;
            store.add(RowBlock {
                runs: so_far.clone(),
                batches: vec![(table, batch.clone())],
                ..RowBlock::default()
            })?;
            done += batch.num_rows() as u64;
            options.report(Progress::Reading { done, total });
        }
        if let MemoryOrigin::List(list) = &self.origin {
            for run_id in runs.clone() {
                options.stop.check()?;
                let scenarios = scenario_copy(&list.spec(run_id as usize, options)?, run_id);
                store.add(RowBlock { runs: so_far.clone(), scenarios, ..RowBlock::default() })?;
            }
        }
        store.add(RowBlock { runs, census: self.census(), ..RowBlock::default() })?;
        store.finish(TableSet::Original)
    }
}
