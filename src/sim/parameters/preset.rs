//! Named sets of parameters.

use std::str::FromStr;

use strum::IntoStaticStr;
use strum::VariantArray;

use super::{Choices, Parameters, ValueLists};
use crate::support::{Error, Result, lookup};

/// A set of parameters to start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Preset {
    /// 100 cells and 30 rocks on 20 × 20 tiles.
    Sparse,
    /// A full 10 × 10 board.
    Dense,
    /// A full 10 × 10 board, with the rules and the source rate of the game's levels.
    Puzzle,
    /// A full 10 × 10 board with the levels' rules, four resources and some stock. Most of its boards are stable.
    Stocked,
}

impl Preset {
    /// Every preset.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its name in a plan.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn lists(self) -> ValueLists {
        let full_board = Choices::new().size([10]).cells_percent([100.0]).rocks([0]);
        let as_in_levels = |choices: Choices| {
            choices.swap_rounds([4]).need_desired([16]).need_reserve([4]).need_overflow([true]).glow_ttl([200])
        };
        let choices = match self {
            Self::Sparse => Choices::new().size([20]).cells([100]).rocks([30]).resources([6]).source_rate([2]),
            Self::Dense => full_board.resources([6]).source_rate([4]),
            Self::Puzzle => as_in_levels(full_board).resources([6]).source_rate([32]),
            Self::Stocked => as_in_levels(full_board).resources([4]).source_rate([4]).start_stock([10]),
        };
        choices.lists
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        lookup("preset", name, Self::ALL.iter().map(|&preset| (preset.name(), preset)))
    }
}

impl From<Preset> for Parameters {
    fn from(preset: Preset) -> Self {
        preset.lists().combination(0)
    }
}
