//! Parameters from values that have not been checked yet.

use serde_json::{Map, Value as Json};

use super::combination::BoardSource;
use super::{Parameter, Parameters, Recipe};
use crate::sim::model::Rules;
use crate::support::Result;

/// Refuses a value that is out of range, by its name.
pub(crate) fn check_ranges(parameters: &Parameters) -> Result<()> {
    for parameter in Parameter::recorded() {
        parameter.check((parameter.get)(parameters)).map_err(|error| error.within(parameter.name))?;
    }
    Ok(())
}

pub(crate) fn check_rules(rules: Rules) -> Result<()> {
    check_ranges(&Parameters { rules, ..Parameters::default() })
}

/// The parameters that a stored row has. Nulls and values out of range leave the default; for a file, they override nothing.
pub(crate) fn parameters_in(row: &Map<String, Json>, is_of_a_file: bool) -> Parameters {
    let source = if is_of_a_file { BoardSource::File([false; 4]) } else { BoardSource::Generator };
    let mut parameters = Parameters { source, ..Parameters::default() };
    for parameter in Parameter::recorded() {
        if let Some(json) = row.get(parameter.name).filter(|json| !json.is_null())
            && let Ok(value) = parameter.read(json)
        {
            parameter.assign(&mut parameters, value);
        }
    }
    parameters
}

impl Parameters {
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
        check_ranges(&parameters)?;
        recipe.check()?;
        Ok(parameters)
    }
}
