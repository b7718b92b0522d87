//! The parameters of a run, and the values that users give them.

mod recipe;
mod table;
mod value_lists;

pub(crate) use recipe::{RandomSource, Recipe};
pub(crate) use table::{Domain, PARAMETERS, Parameter, Scope, Value};
pub(crate) use value_lists::{PRESETS, ValueLists};

use crate::engine::{Job, Wanted};
use crate::error::Result;
use crate::model::{Rules, Scenario};

/// One value for each parameter: all that a generated run depends on, but for its seed.
///
/// ```
/// let parameters = cellsweep::Parameters::new(Some("dense"), &[("max_swap", "1"), ("size", "12")])?;
/// let scenario = cellsweep::Scenario::generate(&parameters, 7)?;
/// assert!(scenario.to_json().contains("cell-143"));
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Parameters {
    pub(crate) recipe: Recipe,
    pub(crate) ticks: u32,
    pub(crate) rules: Rules,
}

impl Default for Parameters {
    fn default() -> Self {
        Self { recipe: Recipe::default(), ticks: 500, rules: Rules::GENERATED }
    }
}

impl Parameters {
    /// The defaults, changed by a preset and then by `values`, which are named and written as in a plan file.
    ///
    /// # Errors
    /// If a name is unknown, a value is out of range, or the values make no board together.
    pub fn new(preset: Option<&str>, values: &[(&str, &str)]) -> Result<Self> {
        let mut given = ValueLists::default();
        for (name, value) in values {
            given.set(name, value)?;
        }
        given.over(preset.map(ValueLists::preset).transpose()?.unwrap_or_default()).single()
    }

    /// What a run of a scenario file records. The parameters of [`Scope::Generator`] mean nothing in it.
    pub(crate) fn of_file(scenario: &Scenario, ticks: u32) -> Self {
        let recipe = Recipe {
            width: scenario.width,
            height: scenario.height,
            cells: scenario.cells.len() as u32,
            resources: scenario.resources.len() as u32,
            rocks: scenario.rocks.len() as u32,
            ..Recipe::default()
        };
        Self { recipe, ticks, rules: scenario.rules }
    }

    /// What an engine is told about a run of these parameters.
    pub(crate) fn job(&self, wanted: Wanted) -> Job {
        Job { form: self.recipe.form(), rules: self.rules, ticks: self.ticks, wanted }
    }

    /// The flags that give these values.
    pub(crate) fn flags(&self) -> String {
        let differences = |base: Self| {
            let differing = Parameter::recorded().filter(|parameter| (parameter.get)(self) != (parameter.get)(&base));
            differing.map(|parameter| parameter.flag_for(self)).collect::<Vec<_>>()
        };
        let mut shortest = differences(Self::default());
        for (name, _) in PRESETS {
            // A preset's share of cells follows the grid, so only use one whose grid is kept.
            let grid = |parameters: &Self| [parameters.recipe.width, parameters.recipe.height, parameters.recipe.rocks];
            let same_grid = |base: &Self| grid(base) == grid(self);
            let Some(base) = Self::new(Some(name), &[]).ok().filter(same_grid) else { continue };
            let flags = [vec![format!("--preset {name}")], differences(base)].concat();
            if flags.len() < shortest.len() {
                shortest = flags;
            }
        }
        shortest.join(" ")
    }
}
