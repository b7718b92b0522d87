//! The parameters of a run, and the values that users give them.

mod changes;
mod choices;
mod file_changes;
mod preset;
mod recipe;
mod table;
mod value;
mod value_list;
mod value_lists;

pub(crate) use changes::Changes;
pub use choices::Choices;
pub(crate) use choices::{Overrides, parameter_methods};
pub use file_changes::LayoutKind;
pub use preset::Preset;
pub use recipe::{RandomSource, Recipe};
pub(crate) use table::{Domain, OWN_SECTION, PARAMETERS, Scope};
pub use table::{Parameter, ValueKind};
pub(crate) use value::Value;
pub(crate) use value_list::{ValueList, refuse_long_lists};
pub(crate) use value_lists::ValueLists;

use super::engine::{Job, RunOutputs};
use super::model::{Rules, Scenario};
use crate::support::{Result, refuse};
use file_changes::BoardSource;

/// One value for each parameter: all that a generated run depends on, but for its seed. That is a [`Recipe`] for the
/// board, the [`Rules`], and the length of the run.
///
/// ```
/// let parameters = cellsweep::Choices::new().preset(cellsweep::Preset::Dense).max_swap([1]).size([12]).parameters()?;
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
    pub(crate) layout: LayoutKind,
    pub(crate) source: BoardSource,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            recipe: Recipe::default(),
            ticks: Scenario::DEFAULT_TICKS,
            rules: Rules::GENERATED,
            layout: LayoutKind::Given,
            source: BoardSource::Generator,
        }
    }
}

impl Parameters {
    /// The defaults, changed by a preset and then by `values`, which are written as in a plan.
    #[cfg(test)]
    pub(crate) fn from_text(preset: Option<&str>, values: &[(&str, &str)]) -> Result<Self> {
        let mut choices = Choices::new();
        for (name, text) in preset.map(|name| ("preset", name)).iter().chain(values) {
            choices = choices.set(name, text)?;
        }
        choices.parameters()
    }

    /// Puts the three parts together.
    ///
    /// ```
    /// use cellsweep::{Parameters, Preset};
    ///
    /// let dense = Parameters::from(Preset::Dense);
    /// let gentle = Parameters::from_parts(dense.recipe().start_stock(10), dense.rules().max_swap(1), 200)?;
    /// assert_eq!(gentle.recipe().cells, 100);
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a value is out of range, or the values make no board together.
    pub fn from_parts(recipe: Recipe, rules: Rules, ticks: u32) -> Result<Self> {
        let parameters = Self { recipe, ticks, rules, ..Self::default() };
        parameters.check_ranges()?;
        recipe.check()?;
        Ok(parameters)
    }

    /// How the board is generated.
    pub fn recipe(&self) -> Recipe {
        self.recipe
    }

    /// The settings under which it runs.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The length of a run.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    pub(crate) fn check_ranges(&self) -> Result<()> {
        Parameter::recorded().try_for_each(|parameter| parameter.check((parameter.get)(self)))
    }

    /// Refuses values that are each fine, but that the generator makes no board of.
    pub(crate) fn check_for_generator(&self) -> Result<()> {
        if self.layout.is_drawn() {
            refuse!("layout {} moves the cells of a file, and does not apply to generated boards", self.layout.name());
        }
        self.recipe.check()
    }

    /// The parameters that have these values. If `is_of_a_file`, the others have none, as far as a file can do without.
    pub(crate) fn with_values(is_of_a_file: bool, value_of: impl Fn(&Parameter) -> Option<Value>) -> Self {
        let source = if is_of_a_file { BoardSource::File([false; 4]) } else { BoardSource::Generator };
        let mut parameters = Self { source, ..Self::default() };
        for parameter in Parameter::recorded() {
            value_of(parameter).into_iter().for_each(|value| parameter.assign(&mut parameters, value));
        }
        parameters
    }

    /// What a run of a scenario file records, with nothing overridden.
    pub(crate) fn of_file(scenario: &Scenario) -> Self {
        let recipe = Recipe {
            width: scenario.width,
            height: scenario.height,
            cells: scenario.cells.len() as u32,
            resources: scenario.resources.len() as u32,
            rocks: scenario.rocks.len() as u32,
            ..Recipe::default()
        };
        Self { recipe, ticks: scenario.ticks, rules: scenario.rules, ..Self::of_a_bare_file(false) }
    }

    /// What a file runs with as far as it says nothing.
    pub(crate) fn of_a_bare_file(has_win_check: bool) -> Self {
        Self { rules: Rules::of_a_bare_file(has_win_check), source: BoardSource::File([false; 4]), ..Self::default() }
    }

    /// The same before any move, if `is_as_loaded`.
    pub(crate) fn as_loaded_if(self, is_as_loaded: bool) -> Self {
        let plain = if self.is_generated() { Rules::GENERATED } else { Rules::FROM_FILE };
        if is_as_loaded { Self { rules: self.rules.as_loaded_like(plain), ..self } } else { self }
    }

    /// What an engine is told about a run of these parameters.
    pub(crate) fn job(&self, outputs: RunOutputs) -> Job {
        Job::new(self.recipe.form(), self.rules, self.ticks, outputs)
    }

    /// The flags that give these values.
    pub(crate) fn flags(&self) -> String {
        let differences = |base: Self| {
            let differing = Parameter::recorded().filter(|parameter| (parameter.get)(self) != (parameter.get)(&base));
            differing.map(|parameter| parameter.flag_for(self)).collect::<Vec<_>>()
        };
        let mut shortest = differences(Self::default());
        for preset in Preset::ALL.iter().copied() {
            // A preset's share of cells follows the grid, so only use one whose grid is kept.
            let grid = |parameters: &Self| [parameters.recipe.width, parameters.recipe.height, parameters.recipe.rocks];
            let same_grid = |base: &Self| grid(base) == grid(self);
            let Some(base) = Some(Self::from(preset)).filter(same_grid) else { continue };
            let flags = [vec![format!("--preset {}", preset.name())], differences(base)].concat();
            if flags.len() < shortest.len() {
                shortest = flags;
            }
        }
        shortest.join(" ")
    }
}

impl Rules {
    pub(crate) fn check(self) -> Result<()> {
        Parameters { rules: self, ..Parameters::default() }.check_ranges()
    }
}
