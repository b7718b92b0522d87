//! Makes a folder's older measures again, before any row is added to it.
//!
//! One process does so for all shards, as the first step takes all the older measures out.

use std::path::Path;

use super::reorder::Reorder;
use super::schedule::{Delivery, run_blocks};
use super::{BlockSplitter, BlockTask};
use crate::store::folder::{BETWEEN_LOOKS, Opening, Part, Store, WriteAccess, claimed_runs, common, run_count};
use crate::support::text::shown_path;
use crate::support::{Progress, Result};
use crate::sweep::plan::Numbering;

/// Returns for how many runs it has made them again.
pub(crate) fn remeasure(numbering: &Numbering, path: &Path, access: &WriteAccess) -> Result<u64> {
    let Some(mut store) = claim_all_runs(numbering, path, access)? else { return Ok(0) };
    store.warn_of_faults();
    let parts: Vec<_> = store.contents.without_measures().cloned().collect();
    let runs: Vec<_> = parts.iter().map(|part| part.runs.clone()).collect();
    let total = run_count(&runs);
    access.options.report(Progress::Remeasuring { runs: total });
    let mut done = 0;
    for part in parts {
        remeasure_part(numbering, &mut store, &part, &mut |runs| {
            done += runs;
            access.options.report(Progress::Runs { done, done_before: 0, total });
        })?;
    }
    Ok(total)
}

/// `None` once there is nothing to make again. While any other process works in the folder, it waits.
fn claim_all_runs(numbering: &Numbering, path: &Path, access: &WriteAccess) -> Result<Option<Store>> {
    let manifest = numbering.manifest.clone().with_current_measures();
    if manifest.measures_version().is_none() || !access.resumes(&manifest) {
        return Ok(None);
    }
    let mut has_waited = false;
    loop {
        let Opening::Resume(folder) = Store::admit(path, &manifest, access)? else { return Ok(None) };
        if !folder.needs_remeasuring()? {
            return Ok(None);
        }
        if claimed_runs(&folder)?.is_empty() {
            let store =
                Store::open_with_levels(path, manifest.clone(), &numbering.plan.levels, manifest.all_runs(), access);
            // Another may have been quicker.
            if store.is_ok() || claimed_runs(&folder)?.is_empty() {
                return store.map(Some);
            }
        } else if !std::mem::replace(&mut has_waited, true) {
            let path = shown_path(path);
            access.options.warn(format_args!(
                "{path} has older measures to make again; waiting for the process that works there"
            ));
        }
        access.options.stop.check()?;
        std::thread::sleep(BETWEEN_LOOKS);
    }
}

/// `advance` is told of the runs that have been replayed since it last was.
fn remeasure_part(numbering: &Numbering, store: &mut Store, part: &Part, advance: &mut dyn FnMut(u64)) -> Result<()> {
    let folder = store.folder.clone();
    let has_its_runs = |other: &&Part| !common(&other.runs, &part.runs).is_empty();
    let made: Vec<_> = store.contents.parts.iter().filter(has_its_runs).cloned().collect();
    let splitter = BlockSplitter::for_folder(numbering, &folder, &made, BlockTask::Remeasure, vec![part.runs.clone()])?;
    store.add_measures(part, |add| {
        let mut reorder = Reorder::default();
        run_blocks(numbering, splitter, &folder.options, &mut |delivery| {
            let Delivery::Rows(block) = delivery else { return Ok(()) };
            advance(block.run_count());
            reorder.pass(block).try_for_each(&mut *add)
        })?;
        // After a stop, some rows are missing.
        folder.options.stop.check()
    })
}
