//! Named sets of parameters.

use std::str::FromStr;

use strum::IntoStaticStr;
use strum::VariantArray;

use super::{Parameter, Parameters, Value, ValueLists};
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
        let number = Value::Int64;
        let full_board = [("size", number(10)), ("cells", Value::Share(10_000)), ("rocks", number(0))];
        let as_in_levels = [
            ("swap_rounds", number(4)),
            ("need_desired", number(16)),
            ("need_reserve", number(4)),
            ("need_overflow", Value::Bool(true)),
            ("glow_ttl", number(200)),
        ];
        let supply = |resources, rate| [("resources", number(resources)), ("source_rate", number(rate))];
        ValueLists::of_single(&match self {
            Self::Sparse => {
                [&[("size", number(20)), ("cells", number(100)), ("rocks", number(30))][..], &supply(6, 2)].concat()
            }
            Self::Dense => [&full_board[..], &supply(6, 4)].concat(),
            Self::Puzzle => [&full_board[..], &as_in_levels, &supply(6, 32)].concat(),
            Self::Stocked => [&full_board[..], &as_in_levels, &supply(4, 4), &[("start_stock", number(10))]].concat(),
        })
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

/// The fewest flags that give these parameters, perhaps with a preset.
pub(crate) fn flags_for(parameters: &Parameters) -> String {
    let differences = |base: Parameters| {
        let spelled = Parameter::recorded().filter(|parameter| !parameter.is_derived_in(parameters));
        // Without its flag, `min_needs` would be the `needs` that the flags give, and not those of the base.
        let base = Parameters { recipe: base.recipe.min_needs(parameters.recipe.needs), ..base };
        let differing = spelled.filter(|parameter| (parameter.get)(parameters) != (parameter.get)(&base));
        differing.map(|parameter| parameter.flag_for(parameters)).collect::<Vec<_>>()
    };
    let grid = |of: &Parameters| [of.recipe.width, of.recipe.height, of.recipe.rocks];
    let mut shortest = differences(Parameters::default());
    for &preset in Preset::ALL {
        let base = Parameters::from(preset);
        let flags = [vec![format!("--preset {}", preset.name())], differences(base)].concat();
        // A preset's share of cells follows the grid, so only one whose grid is kept will do.
        if grid(&base) == grid(parameters) && flags.len() < shortest.len() {
            shortest = flags;
        }
    }
    shortest.join(" ")
}
