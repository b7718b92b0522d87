//! The measures beyond the game's score. `docs/measures.md` defines them.

use crate::sim::Summary;
use crate::sim::engine::{MeasureCounts, Run, Sum};
use crate::sim::score::{Tally, WINDOWS};

/// Each of the seven qualities' column, and what it stands for.
pub(crate) const QUALITIES: [(&str, &str); 7] = [
    ("settlement_index", "Flow that ends in fulfilment"),
    ("breadth_index", "Breadth of participation"),
    ("sustained_index", "Sustained flow"),
    ("repair_index", "Repair"),
    ("calm_index", "Low strain"),
    ("limits_index", "Efficient use of limits"),
    ("chain_index", "Chain reactions"),
];

/// What cellsweep measures of a run beyond the game's score. Each method gives the `measures` column of the same name, which
/// `docs/measures.md` defines. The seven qualities are from 0 to 1, and higher is better.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// In the order of [`QUALITIES`].
    pub(crate) qualities: [f64; 7],
    pub(crate) resilience: Option<i64>,
    pub(crate) repairs: i64,
    pub(crate) autonomy: i64,
    pub(crate) hoarding: i64,
    pub(crate) dead_loops: i64,
    pub(crate) failed_swaps: i64,
    pub(crate) largest_group: i64,
    pub(crate) reacting_cells: i64,
    pub(crate) healthy: bool,
    /// The most cells of one trading group that reacted in the last window. It is no column.
    pub(crate) most_reacting_together: u64,
    total_score: i64,
}

macro_rules! getters {
    ($measures:ident; $($name:ident -> $type:ty = $value:expr;)*) => {$(
        #[doc = concat!("The column `", stringify!($name), "`.")]
        pub fn $name(&self) -> $type {
            let $measures = self;
            $value
        }
    )*};
}

impl Measures {
    /// Returns those of a run, if it was measured.
    pub(crate) fn of<Cells>(run: &Run<Cells>) -> Option<Self> {
        Some(Self::new(run.measures.as_ref()?, run.tally))
    }

    /// Leaves out `resilience`, as that takes further runs.
    pub(super) fn new(counts: &MeasureCounts, tally: Tally) -> Self {
        let MeasureCounts { sums, cells, consumed, untroubled_cells, largest_group, reacting_cells, .. } = *counts;
        let summary = Summary::from(tally);
        let ratio = |above: u64, below: u64| if below == 0 { 0.0 } else { above as f64 / below as f64 };
        let moved = 2 * sums[Sum::Swapped];
        let breadth = if cells == 0 { 0.0 } else { (counts.broadest_group / cells as f64).min(1.0) };
        let [reactions, swaps] = counts.by_window.map(|mut windows| {
            windows.sort_unstable();
            ratio(windows[0], windows[WINDOWS - 1])
        });
        let cell_ticks = cells * u64::from(tally.ticks);
        Self {
            qualities: [
                ratio(consumed.min(moved), consumed.max(moved)),
                breadth,
                reactions.min(swaps),
                ratio(sums[Sum::QuickRepairs] + untroubled_cells, sums[Sum::Episodes] + untroubled_cells),
                ratio(cell_ticks - sums[Sum::LackingCells], cell_ticks),
                ratio(sums[Sum::EfficientSlots], counts.slot_ticks),
                ratio(sums[Sum::ChainedIgnitions], sums[Sum::Ignitions]),
            ],
            resilience: None,
            repairs: sums[Sum::Repairs] as i64,
            autonomy: counts.longest_streaks as i64,
            hoarding: sums[Sum::HoardingCells] as i64,
            dead_loops: sums[Sum::DeadLoops] as i64,
            // Every swap was an offer first.
            failed_swaps: sums[Sum::OfferingEdges] as i64 - summary.swaps,
            largest_group: largest_group as i64,
            reacting_cells: reacting_cells as i64,
            healthy: summary.stable() && 2 * largest_group.min(reacting_cells) > cells,
            most_reacting_together: counts.most_reacting_together,
            total_score: summary.total_score,
        }
    }

    getters! { measures;
        settlement_index -> f64 = measures.qualities[0];
        breadth_index -> f64 = measures.qualities[1];
        sustained_index -> f64 = measures.qualities[2];
        repair_index -> f64 = measures.qualities[3];
        calm_index -> f64 = measures.qualities[4];
        limits_index -> f64 = measures.qualities[5];
        chain_index -> f64 = measures.qualities[6];
        repairs -> i64 = measures.repairs;
        autonomy -> i64 = measures.autonomy;
        hoarding -> i64 = measures.hoarding;
        dead_loops -> i64 = measures.dead_loops;
        failed_swaps -> i64 = measures.failed_swaps;
        largest_group -> i64 = measures.largest_group;
        reacting_cells -> i64 = measures.reacting_cells;
        healthy -> bool = measures.healthy;
    }

    /// The column `quality_index`: breadth × sustained flow × the mean of the other five qualities.
    pub fn quality_index(&self) -> f64 {
        let [settlement, breadth, sustained, repair, calm, limits, chain] = self.qualities;
        breadth * sustained * ((settlement + repair + calm + limits + chain) / 5.0)
    }

    /// The column `resilience`. It takes five more runs, and is `None` if those were left out.
    pub fn resilience(&self) -> Option<i64> {
        self.resilience
    }

    /// The column `extended_score`, which is known wherever [`resilience`](Self::resilience) is.
    pub fn extended_score(&self) -> Option<i64> {
        let gains = self.total_score + self.resilience? + self.repairs + self.autonomy;
        Some(gains - self.hoarding - self.dead_loops - self.failed_swaps)
    }
}
