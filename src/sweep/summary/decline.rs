//! Whether the share of the runs with `low_strain` is still falling as they end. Strain only grows, so it can never rise.

use crate::sim::{Flag, before_last_window};
use crate::store::tables::{Census, CensusRow};
use crate::support::text::{Percents, counted, grouped};
use crate::sweep::plan::Numbering;

pub(crate) struct StrainDecline {
    runs: u64,
    /// The runs that have `low_strain` at their end, and those that lost it in their last window.
    passed: u64,
    lost: u64,
    /// The length of the runs, if all have the same.
    ticks: Option<u32>,
}

impl StrainDecline {
    /// `None` unless it is known to be falling.
    pub(crate) fn of(numbering: &Numbering, census: &[CensusRow]) -> Option<Self> {
        let total = Census::total(census);
        let lost = total.lost_low_strain_late().filter(|&lost| lost > 0)?;
        let mut lengths = census.iter().map(|row| numbering.parameters(row.combination).ticks);
        let ticks = lengths.next().filter(|&first| lengths.all(|ticks| ticks == first));
        Some(Self { runs: total.evaluated, passed: total.passed[Flag::LowStrain as usize], lost, ticks })
    }

    pub(crate) fn to_text(&self, percents: Percents) -> String {
        let [before, after] = [self.passed + self.lost, self.passed].map(|runs| percents.of(runs, self.runs));
        let fall = match self.ticks {
            Some(ticks) => {
                let [start, end] = [before_last_window(ticks), ticks].map(grouped);
                format!("from {before} at tick {start} to {after} at tick {end}")
            }
            None => format!("from {before} to {after} in the last fifth of each run"),
        };
        let lost = counted(self.lost, "run");
        format!(
            "low_strain is still falling: {fall} ({lost}).\nStrain only grows, so with more ticks, expect fewer stable runs."
        )
    }
}
