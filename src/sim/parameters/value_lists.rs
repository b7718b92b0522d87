//! A list of values for each parameter, and the grid of combinations that those make.

use foldhash::HashSet;
use serde::Serialize;
use serde::Serializer;
use serde_json::Value as Json;

use super::{MIN_NEEDS, PARAMETERS, Parameter, Parameters, Value, ValueList};
use crate::support::text::grouped;
use crate::support::{Remedy, Result, limits, refuse};

/// Positions in [`PARAMETERS`].
const SIZE: usize = 0;
const SIDES: [usize; 2] = [1, 2];

/// For each parameter, its distinct values; none if it was not given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ValueLists([ValueList; PARAMETERS.len()]);

impl Default for ValueLists {
    fn default() -> Self {
        Self::of_single(&[])
    }
}

impl ValueLists {
    /// One value for each of these parameters, which must be one that it takes.
    pub(super) fn of_single(values: &[(&str, Value)]) -> Self {
        Self(PARAMETERS.each_ref().map(|parameter| {
            let value = values.iter().find(|(name, _)| *name == parameter.name);
            value.map(|&(_, value)| value.into()).unwrap_or_default()
        }))
    }

    /// Reads a parameter's values, as a plan has them.
    pub(crate) fn set(&mut self, name: &str, values: &Json) -> Result<()> {
        let index = Parameter::index_of(name)?;
        let parameter = &PARAMETERS[index];
        self.0[index] = ValueList::read(parameter, values).map_err(|error| error.within(parameter.name))?;
        Ok(())
    }

    /// Takes values that a program gives. `values` may be endless, and is then refused.
    pub(super) fn set_values(&mut self, name: &str, values: &mut dyn Iterator<Item = Value>) -> Result<()> {
        let index = Parameter::index_of(name)?;
        let checked = values.map(|value| PARAMETERS[index].check(value));
        self.0[index] = ValueList::new(checked).map_err(|error| error.within(name))?;
        Ok(())
    }

    /// The same for shares, in percent.
    pub(super) fn set_shares(&mut self, name: &str, percentages: &mut dyn Iterator<Item = f64>) -> Result<()> {
        let index = Parameter::index_of(name)?;
        let shares = percentages.map(|percent| PARAMETERS[index].parse(&format!("{percent}%")));
        self.0[index] = ValueList::new(shares).map_err(|error| error.within(name))?;
        Ok(())
    }

    /// These lists, with `weaker` filling the gaps.
    pub(crate) fn over(mut self, mut weaker: Self) -> Self {
        if !self.0[SIZE].is_empty() {
            for &side in &SIDES {
                weaker.0[side] = ValueList::default();
            }
        }
        for (own, other) in self.0.iter_mut().zip(weaker.0).filter(|(own, _)| own.is_empty()) {
            *own = other;
        }
        if SIDES.iter().all(|&side| !self.0[side].is_empty()) {
            self.0[SIZE] = ValueList::default();
        }
        self
    }

    /// Spells out the defaults, so that two ways of writing one plan compare equal.
    pub(crate) fn resolved(self) -> Self {
        let mut defaults = Self::default();
        for (values, parameter) in defaults.0.iter_mut().zip(&PARAMETERS).skip(SIZE + 1) {
            *values = (parameter.get)(&Parameters::default()).into();
        }
        let mut resolved = self.over(defaults.of_those_that(|parameter| parameter.name != MIN_NEEDS));
        let [needs, min_needs] = ["needs", MIN_NEEDS].map(|name| resolved.values_of(name).and_then(ValueList::single));
        if needs.is_some() && needs == min_needs {
            resolved = resolved.of_those_that(|parameter| parameter.name != MIN_NEEDS);
        }
        if let Some(size) = resolved.0[SIZE].single() {
            resolved.0[SIZE] = ValueList::default();
            for side in SIDES {
                if resolved.0[side].is_empty() {
                    resolved.0[side] = size.into();
                }
            }
        }
        resolved
    }

    pub(crate) fn given(&self) -> impl DoubleEndedIterator<Item = (&'static Parameter, &ValueList)> {
        PARAMETERS.iter().zip(&self.0).filter(|(_, values)| !values.is_empty())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.given().next().is_none()
    }

    /// The lists of just some parameters.
    pub(crate) fn of_those_that(mut self, is_wanted: impl Fn(&Parameter) -> bool) -> Self {
        for (values, parameter) in self.0.iter_mut().zip(&PARAMETERS) {
            if !is_wanted(parameter) {
                *values = ValueList::default();
            }
        }
        self
    }

    /// Whether the parameter of this name is given.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.values_of(name).is_some()
    }

    /// Whether it is given with just this value.
    pub(crate) fn has_only(&self, name: &str, value: u32) -> bool {
        self.values_of(name).and_then(ValueList::single) == Some(value.into())
    }

    /// The values of the parameter of this name, if it is given.
    pub(crate) fn values_of(&self, name: &str) -> Option<&ValueList> {
        self.given().find(|(parameter, _)| parameter.name == name).map(|(_, values)| values)
    }

    /// The parameters with more than one value.
    pub(crate) fn swept(&self) -> impl Iterator<Item = (&'static Parameter, &ValueList)> {
        self.given().filter(|(_, values)| values.len() > 1)
    }

    /// The columns of `runs` that tell the combinations apart.
    pub(crate) fn swept_columns(&self) -> Vec<&'static str> {
        let mut columns: Vec<_> = self.swept().flat_map(|(parameter, _)| parameter.columns()).collect();
        let mut seen = HashSet::default();
        columns.retain(|&column| seen.insert(column));
        columns
    }

    /// How many combinations there are of the values and so many levels.
    pub(crate) fn combinations(&self, levels: usize) -> Result<usize> {
        let product = self.given().try_fold(levels, |product, (_, values)| product.checked_mul(values.len()));
        match product {
            Some(product) if product <= limits::COMBINATIONS => Ok(product),
            _ => {
                let sizes = self.swept().map(|(p, values)| format!("{} of {}", values.len(), p.name));
                let mut sizes: Vec<_> = sizes.collect();
                if levels > 1 {
                    sizes.insert(0, format!("{levels} levels"));
                }
                let most = grouped(limits::COMBINATIONS as u64);
                refuse!(Remedy::Sample => "{} make more than the limit of {most} combinations", sizes.join(" × "))
            }
        }
    }

    /// How many combinations the values make, which can be more than any integer holds.
    pub(crate) fn grid_size(&self) -> f64 {
        self.given().map(|(_, values)| values.len() as f64).product()
    }

    /// For each swept parameter, the position of the value that it has in a combination.
    pub(crate) fn positions(&self, mut combination: usize) -> Vec<usize> {
        let mut positions: Vec<usize> = self.swept().map(|(_, values)| values.len()).collect();
        for position in positions.iter_mut().rev() {
            (combination, *position) = (combination / *position, combination % *position);
        }
        positions
    }

    /// The parameters of a combination, which may make no board. The last parameter varies fastest.
    pub(crate) fn combination(&self, combination: usize) -> Parameters {
        self.parameters_at(&self.positions(combination), Parameters::default())
    }

    /// The `parameters`, changed to the combination that has these [positions](Self::positions). If they are a file's, values
    /// that do not apply to files are left out.
    pub(crate) fn parameters_at(&self, positions: &[usize], mut parameters: Parameters) -> Parameters {
        let mut positions = positions.iter().copied();
        for (parameter, values) in self.given() {
            let value = values.get(if values.len() > 1 { positions.next().unwrap_or(0) } else { 0 });
            if parameters.is_generated() || parameter.applies_to_files() {
                parameter.assign(&mut parameters, value);
            }
        }
        parameters
    }

    /// The only combination, checked.
    pub(crate) fn single(&self) -> Result<Parameters> {
        self.refuse_lists()?;
        let parameters = self.combination(0);
        parameters.check_for_generator()?;
        Ok(parameters)
    }

    pub(crate) fn refuse_lists(&self) -> Result<()> {
        match self.swept().next() {
            Some((parameter, _)) => {
                refuse!("{}: expected one value; only a sweep takes lists and ranges", parameter.name)
            }
            None => Ok(()),
        }
    }
}

/// A key for each parameter that is given.
impl Serialize for ValueLists {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.given().map(|(parameter, values)| (parameter.name, values)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::parameters::choices::parameters_from_text;
    use crate::sim::parameters::preset::flags_for;

    fn choices(pairs: &[(&str, &str)]) -> ValueLists {
        let mut choices = ValueLists::default();
        for (name, text) in pairs {
            choices.set(name, &(*text).into()).unwrap();
        }
        choices
    }

    #[test]
    fn lists_and_ranges_include_both_ends_and_drop_repeats() {
        let given = choices(&[("cells", "4..12:4, 8,1,25%..100%:37.5")]);
        let values: Vec<_> = given.given().next().unwrap().1.iter().map(|value| value.to_string()).collect();
        assert_eq!(values, ["4", "8", "12", "1", "25%", "62.5%", "100%"]);
    }

    #[test]
    fn a_stronger_size_beats_a_weaker_width_and_the_other_way_round() {
        let sides = |strong, weak| {
            let parameters = choices(&[strong]).over(choices(&[weak])).resolved().combination(0);
            (parameters.recipe.width, parameters.recipe.height)
        };
        assert_eq!(sides(("size", "30"), ("width", "20")), (30, 30));
        assert_eq!(sides(("width", "20"), ("size", "30")), (20, 30));
    }

    #[test]
    fn a_share_is_of_the_tiles_without_rocks_and_rounds_down() {
        assert_eq!(choices(&[("size", "5"), ("rocks", "2"), ("cells", "50%")]).single().unwrap().recipe.cells, 11);
    }

    #[test]
    fn the_flags_of_parameters_give_those_parameters() {
        let parameters = parameters_from_text(Some("stocked"), &[("max_swap", "3")]).unwrap();
        assert_eq!(flags_for(&parameters), "--preset stocked --max-swap 3");
    }
}
