//! A set of runs, from which any can be taken out.

use std::collections::BTreeMap;

use crate::store::folder::{Runs, common, run_count};

/// Ranges of runs that do not overlap. Those that touch are not joined.
pub(super) struct RunSet {
    /// Each range's end, by its start.
    ends: BTreeMap<u64, u64>,
    pub count: u64,
}

impl RunSet {
    pub(super) fn new(ranges: Vec<Runs>) -> Self {
        let count = run_count(&ranges);
        Self {
            ends: ranges.into_iter().filter(|runs| !runs.is_empty()).map(|runs| (runs.start, runs.end)).collect(),
            count,
        }
    }

    /// The first consecutive runs that it has from this one on.
    pub(super) fn first_from(&self, run_id: u64) -> Option<Runs> {
        let around = self.ends.range(..=run_id).next_back().filter(|&(_, &end)| end > run_id);
        around.or_else(|| self.ends.range(run_id..).next()).map(|(&start, &end)| start.max(run_id)..end)
    }

    /// Takes out those of `runs` that it has, and returns them.
    pub(super) fn take(&mut self, runs: Runs) -> Vec<Runs> {
        let before_end = self.ends.range(..runs.end).rev().map(|(&start, &end)| start..end);
        let touched: Vec<_> = before_end.take_while(|range| !runs.is_empty() && range.end > runs.start).collect();
        for range in &touched {
            self.ends.remove(&range.start);
            let rest = [range.start..runs.start, runs.end..range.end];
            self.ends.extend(rest.into_iter().filter(|rest| !rest.is_empty()).map(|rest| (rest.start, rest.end)));
        }
        let taken: Vec<_> = touched.iter().map(|range| common(range, &runs)).collect();
        self.count -= run_count(&taken);
        taken
    }
}
