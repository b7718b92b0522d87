//! Which runs of a sweep get rows.

use crate::formula::Formula;
use crate::sim::measures::Measures;
use crate::sim::{Flag, Summary};
use crate::support::lookup;

/// Which runs of a sweep get rows: those that have all of some flags. `census` counts the others too.
///
/// For any other condition, [set](crate::Sweep::set) `keep` to a formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Keep {
    flags: [bool; 5],
    /// Only the measures can tell.
    pub(super) healthy: bool,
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

    /// Each name, with the runs that it keeps.
    pub(super) fn by_name() -> Vec<(&'static str, Self)> {
        let options = [("stable", Self::STABLE), ("healthy", Self::HEALTHY), ("won", Self::WON), ("all", Self::ALL)];
        options.into_iter().chain(Flag::ALL.map(|flag| (flag.name(), flag.into()))).collect()
    }

    /// What is sure to keep every run in which the condition holds.
    pub(crate) fn implied_by(condition: &Formula) -> Self {
        let mut keep = Self::ALL;
        for field in condition.required_columns() {
            let name = if field.def.name == "won_tick" { "won" } else { field.def.name };
            keep = keep.and(lookup("flag", name, Self::by_name()).unwrap_or(Self::ALL));
        }
        keep
    }

    fn flags(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.into_iter().filter(move |&flag| self.flags[flag as usize])
    }

    pub(super) fn names(self) -> Vec<&'static str> {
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
}
