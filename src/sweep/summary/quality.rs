//! The `quality_index` of a sweep's runs.

use std::fmt;

use serde::Serialize;

use crate::store::folder::Runs;
use crate::store::tables::{Table, TableSource};
use crate::support::Result;
use crate::support::text::counted;

/// Of the runs that have measures.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct QualitySummary {
    runs: u64,
    mean: f64,
    best: f64,
    best_run_id: u64,
}

impl QualitySummary {
    /// `None` if none of these runs has that column.
    pub(crate) fn read(source: &dyn TableSource, runs: &[Runs]) -> Result<Option<Self>> {
        let mut rows = source.cursor(Table::Measures, Table::Measures.defs_named(&["run_id", "quality_index"]))?;
        let mut summary = Self { best: -1.0, ..Self::default() };
        let mut sum = 0.0;
        while let Some(run_id) = rows.run_id() {
            if let Some(quality) = rows.get(1).as_f64().filter(|_| runs.iter().any(|runs| runs.contains(&run_id))) {
                summary.runs += 1;
                sum += quality;
                if quality > summary.best {
                    (summary.best, summary.best_run_id) = (quality, run_id);
                }
            }
            rows.advance()?;
        }
        Ok((summary.runs > 0).then(|| Self { mean: sum / summary.runs as f64, ..summary }))
    }
}

impl fmt::Display for QualitySummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { runs, mean, best, best_run_id } = *self;
        match runs {
            1 => write!(f, "quality_index is {best:.3}."),
            _ if best == 0.0 => write!(f, "quality_index is 0 in all {} with measures.", counted(runs, "run")),
            _ => write!(
                f,
                "quality_index is {mean:.3} in the mean of {} with measures, and {best:.3} at best (run_id {best_run_id}).",
                counted(runs, "run")
            ),
        }
    }
}
