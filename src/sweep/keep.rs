//! `--keep`: which runs get rows.

use crate::error::Result;
use crate::lookup::lookup;
use crate::score::{Flag, Summary, strain_allowance};

/// The flags that a run must all have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Keep {
    flags: [bool; 5],
    /// Only a replay in detail can tell.
    pub healthy: bool,
}

impl Keep {
    /// From names with commas between them.
    pub(super) fn named(list: &str) -> Result<Self> {
        let single =
            Flag::ALL.map(|flag| (flag.name(), Self { flags: Flag::ALL.map(|other| other == flag), healthy: false }));
        let stable = Self { flags: [true; 5], healthy: false };
        let options = [("stable", stable), ("healthy", Self { healthy: true, ..stable }), ("all", Self::default())];
        let mut keep = Self::default();
        for name in list.split(',').filter(|name| !name.trim().is_empty()) {
            let more = lookup("flag", name, options.into_iter().chain(single))?;
            keep = Self {
                flags: std::array::from_fn(|at| keep.flags[at] || more.flags[at]),
                healthy: keep.healthy || more.healthy,
            };
        }
        Ok(keep)
    }

    fn flags(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.into_iter().filter(move |&flag| self.flags[flag as usize])
    }

    pub(crate) fn names(self) -> Vec<&'static str> {
        match self {
            Self { healthy: true, .. } => vec!["healthy"],
            Self { flags: [true, true, true, true, true], .. } => vec!["stable"],
            _ => self.flags().map(Flag::name).collect(),
        }
    }

    pub(crate) fn keeps_all(self) -> bool {
        self == Self::default()
    }

    pub(super) fn admits(self, summary: &Summary) -> bool {
        self.flags().all(|flag| summary.has(flag))
    }

    /// `low_strain` is the one flag that can be lost for good before the end.
    pub(super) fn most_strained(self, cells: u32) -> u32 {
        if self.flags[Flag::LowStrain as usize] { strain_allowance(cells) } else { u32::MAX }
    }
}
