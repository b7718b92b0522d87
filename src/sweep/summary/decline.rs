//! Whether the share of the runs with `low_strain` is still falling as they end. Strain only grows, so it can never rise.

use std::fmt;

use crate::sim::{Flag, before_last_window};
use crate::store::tables::{Census, CensusRow};
use crate::support::text::{counted, grouped, percent};
use crate::sweep::plan::Numbering;

/// It displays as a sentence or two.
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
}

impl fmt::Display for StrainDecline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] = [self.passed + self.lost, self.passed].map(|runs| percent(runs, self.runs));
        match self.ticks {
            Some(ticks) => {
                let [start, end] = [before_last_window(ticks), ticks].map(grouped);
                write!(f, "low_strain is still falling: from {before} at tick {start} to {after} at tick {end}")
            }
            None => write!(f, "low_strain is still falling: from {before} to {after} in the last fifth of each run"),
        }?;
        write!(f, " ({}).\nStrain only grows, so with more ticks, expect fewer stable runs.", counted(self.lost, "run"))
    }
}
