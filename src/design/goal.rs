//! What a search is to find.

use std::str::FromStr;

use strum::IntoStaticStr;
use strum::VariantArray;

use crate::sim::Summary;
use crate::sim::measures::Measures;
use crate::support::text::grouped;
use crate::support::{Error, Result, limits, lookup, refuse};

/// A lasting board is still healthy after so many times its ticks.
const SPAN_IN_RUNS: u32 = 20;

/// What a search is to find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Goal {
    /// All five of the game's flags hold.
    #[default]
    Stable,
    /// Stable, and more than half of the cells react, and trade in one group.
    Healthy,
    /// Healthy, and still so in a run that is 20 times as long.
    Lasting,
}

impl Goal {
    /// Every goal.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// What it asks of a board, in a few words.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Stable => "All five of the game's flags hold",
            Self::Healthy => "Stable, and more than half of the cells react, and trade in one group",
            Self::Lasting => "Healthy, and still so in a run that is 20 times as long",
        }
    }

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What it asks of each single run.
    pub(super) fn of_a_run(self) -> Self {
        if self == Self::Lasting { Self::Healthy } else { self }
    }

    /// Whether one run is as it asks.
    pub(super) fn is_met(self, summary: &Summary, measures: Option<Measures>) -> bool {
        summary.stable() && (self == Self::Stable || measures.is_some_and(|measures| measures.healthy))
    }

    /// The longest run that it asks about.
    pub(super) fn last_tick(self, ticks: u32) -> u32 {
        if self == Self::Lasting { span(ticks) } else { ticks }
    }

    /// Refuses a length of run for which that would be too long.
    pub(crate) fn check_ticks(self, ticks: u32) -> Result<()> {
        let most = limits::NUMBER as u32 / SPAN_IN_RUNS;
        if self == Self::Lasting && ticks > most {
            refuse!("ticks {} is over the limit of {} for a lasting board", grouped(ticks), grouped(most));
        }
        Ok(())
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        lookup("goal", name, Self::ALL.iter().map(|&goal| (goal.name(), goal)))
    }
}

/// The ticks for which a board has to last, as far as a run can have so many.
pub(super) fn span(ticks: u32) -> u32 {
    ticks.saturating_mul(SPAN_IN_RUNS).min(limits::NUMBER as u32)
}
