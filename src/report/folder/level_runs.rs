//! A pass over the rows of levels, for the few columns that say how each run went.

use std::cmp::Reverse;

use crate::analysis::{RowLocation, scan};
use crate::formula::{Field, Formula};
use crate::support::Result;
use crate::sweep::Results;

pub(super) struct ScannedRun {
    pub run_id: u64,
    pub combination: u32,
    pub won_tick: Option<i64>,
    pub location: RowLocation,
    /// Its living ticks, its best Flow and its score.
    figures: [Option<i64>; 3],
}

impl ScannedRun {
    pub(super) fn is_ever_alive(&self) -> bool {
        self.figures[0] > Some(0)
    }

    /// Among runs that are not won, it is highest for the one that came nearest.
    pub(super) fn merit(&self) -> impl Ord + use<> {
        let [alive_ticks, best_flow, score] = self.figures;
        (self.won_tick.is_some(), alive_ticks, Reverse(self.won_tick), best_flow, score)
    }
}

pub(super) fn scan_runs(results: &Results<'_>, filters: &[Formula], mut visit: impl FnMut(ScannedRun)) -> Result<()> {
    let columns = ["combination", "won_tick", "alive_ticks", "best_flow", "total_score"];
    let fields = columns.into_iter().map(Field::named).collect::<Result<Vec<_>>>()?;
    scan(results, &fields, filters, &mut |row| {
        let [combination, won_tick, figures @ ..] = std::array::from_fn::<_, 5, _>(|field| row.get(field).as_i64());
        let combination = combination.unwrap_or(0) as u32;
        visit(ScannedRun { run_id: row.run_id, combination, won_tick, location: row.location(), figures });
        Ok(())
    })
}
