//! Which runs of a sweep get rows.

use crate::formula::Formula;
use crate::sim::measures::{ExtraTables, Measures};
use crate::sim::{Flag, Summary, strain_allowance};
use crate::support::{Result, lookup};

/// Which runs of a sweep get rows: those that have all of some flags. `census` counts the others too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Keep {
    flags: [bool; 5],
    /// Only the measures can tell.
    pub(crate) healthy: bool,
    pub(super) won: bool,
}

/// The runs that have this flag.
impl From<Flag> for Keep {
    fn from(flag: Flag) -> Self {
        Self { flags: Flag::ALL.map(|other| other == flag), ..Self::ALL }
    }
}

impl Keep {
    /// Every run.
    pub const ALL: Self = Self { flags: [false; 5], healthy: false, won: false };
    /// The runs that have all five flags.
    pub const STABLE: Self = Self { flags: [true; 5], ..Self::ALL };
    /// The stable runs in which more than half of the cells react, and trade in one group.
    pub const HEALTHY: Self = Self { healthy: true, ..Self::STABLE };
    /// The runs of levels that are won.
    pub const WON: Self = Self { won: true, ..Self::ALL };

    /// The runs that both keep.
    #[must_use]
    pub fn and(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        Self {
            flags: std::array::from_fn(|at| self.flags[at] || other.flags[at]),
            healthy: self.healthy || other.healthy,
            won: self.won || other.won,
        }
    }

    /// The runs that have all these flags.
    pub(crate) fn named(names: &[&str]) -> Result<Self> {
        let options = [("stable", Self::STABLE), ("healthy", Self::HEALTHY), ("won", Self::WON), ("all", Self::ALL)];
        let options = options.into_iter().chain(Flag::ALL.map(|flag| (flag.name(), flag.into())));
        let mut keep = Self::ALL;
        for name in names {
            keep = keep.and(lookup("flag", name, options.clone())?);
        }
        Ok(keep)
    }

    /// What is sure to keep every run in which the condition holds.
    pub(crate) fn implied_by(condition: &Formula) -> Self {
        let mut keep = Self::ALL;
        for field in condition.required_columns() {
            let name = if field.def.name == "won_tick" { "won" } else { field.def.name };
            keep = keep.and(Self::named(&[name]).unwrap_or(Self::ALL));
        }
        keep
    }

    fn flags(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.into_iter().filter(move |&flag| self.flags[flag as usize])
    }

    pub(crate) fn names(self) -> Vec<&'static str> {
        let mut names = match self {
            Self { healthy: true, .. } => vec!["healthy"],
            Self { flags: [true, true, true, true, true], .. } => vec!["stable"],
            _ => self.flags().map(Flag::name).collect(),
        };
        if self.won {
            names.push("won");
        }
        names
    }

    /// Whether it keeps every run that `other` does.
    pub(crate) fn covers(self, other: Self) -> bool {
        other.and(self) == other
    }

    pub(crate) fn keeps_all(self) -> bool {
        self == Self::default()
    }

    pub(crate) fn admits(self, summary: &Summary, measures: Option<&Measures>) -> bool {
        self.flags().all(|flag| summary.has(flag))
            && (!self.won || summary.won_tick.is_some())
            && (!self.healthy || measures.is_some_and(Measures::healthy))
    }

    /// These tables, and any other that it takes to tell which runs are kept.
    pub(crate) fn tables_with(self, tables: ExtraTables) -> ExtraTables {
        ExtraTables { measures: tables.measures || self.healthy, ..tables }
    }

    /// `low_strain` is the one flag that can be lost for good before the end.
    pub(crate) fn ends_runs_early(self) -> bool {
        self.flags[Flag::LowStrain as usize]
    }

    pub(crate) fn max_strained(self, cells: u32) -> u32 {
        if self.ends_runs_early() { strain_allowance(cells) } else { u32::MAX }
    }
}
