//! The values that a user chooses for parameters, by typed methods or as text.

use serde_json::Value as Json;

use super::overrides::RunStart;
use super::{Overrides, Parameter, Parameters, Preset, Value, ValueLists};
use crate::sim::model::Rules;
use crate::support::{Error, Result, number, refuse, switch_in_json, text_in_json};

/// Values for some of the parameters, perhaps with a preset for the others, and a seed.
///
/// Each parameter has a method that takes its values. Only a sweep or a filter takes more than one. A value that is out
/// of range is reported when the choices are used.
///
/// ```
/// use cellsweep::{Choices, Preset};
///
/// let parameters = Choices::new().preset(Preset::Dense).size([12]).max_swap([1]).parameters()?;
/// assert_eq!(parameters.recipe().cells, 144);
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Choices {
    lists: ValueLists,
    preset: Option<Preset>,
    seed: Option<i64>,
    start: Option<RunStart>,
    /// What was wrong with the first value that a typed method could not take.
    problem: Option<String>,
}

/// Gives a type a method for each parameter. It must have a method `with_choices`, which changes its [`Choices`].
macro_rules! parameter_methods {
    () => {
        $crate::sim::parameters::parameter_methods! {
            size: u32,
            width: u32,
            height: u32,
            rocks: u32,
            cells: u32,
            resources: u32,
            source_rate: u32,
            source_interval: u32,
            start_stock: u32,
            need_capacity: u32,
            needs: u32,
            ticks: u32,
            swap_rounds: u32,
            max_swap: u32,
            need_desired: u32,
            need_reserve: u32,
            glow_ttl: u32,
            event_capacity: u32,
            flow_window: u32,
            win_duration: u32,
            moves: u32,
            mycos: u32,
            white_mycos: u32,
            min_needs: u32,
            rate_spread: u32,
            product_skew: u32,
            need_overflow: bool,
            products: $crate::sim::parameters::Products,
            placement: $crate::sim::parameters::Placement,
            rock_pattern: $crate::sim::parameters::RockPattern,
            rng: $crate::sim::parameters::RandomSource,
            layout: $crate::sim::parameters::LayoutKind,
            simulator: $crate::sim::model::Simulator,
        }

        /// Sets the values of the parameter `cells`, as percentages of the tiles without rocks.
        #[must_use]
        pub fn cells_percent(self, percentages: impl IntoIterator<Item = f64>) -> Self {
            self.with_choices(|choices| choices.with_shares("cells", &mut percentages.into_iter()))
        }

        /// Sets the values of the parameter `mycos`, as percentages of the cells.
        #[must_use]
        pub fn mycos_percent(self, percentages: impl IntoIterator<Item = f64>) -> Self {
            self.with_choices(|choices| choices.with_shares("mycos", &mut percentages.into_iter()))
        }

        /// Sets the values of the parameter `white_mycos`, as percentages of the cells.
        #[must_use]
        pub fn white_mycos_percent(self, percentages: impl IntoIterator<Item = f64>) -> Self {
            self.with_choices(|choices| choices.with_shares("white_mycos", &mut percentages.into_iter()))
        }

        /// Takes the parameters that are not set from a preset.
        #[must_use]
        pub fn preset(self, preset: $crate::sim::parameters::Preset) -> Self {
            self.with_choices(|choices| choices.with_preset(preset))
        }

        /// Runs any board in play, as a level does by itself: `moves` is 1 and `event_capacity` 65,536, unless those are set
        /// themselves. With `false`, it runs [as loaded](Self::as_loaded).
        #[must_use]
        pub fn in_play(self, is_in_play: bool) -> Self {
            self.with_choices(|choices| choices.with_in_play(is_in_play))
        }

        /// Runs a level as its file is loaded, and not in play: `moves` is 0 and `event_capacity` 4,096, unless those are set
        /// themselves.
        #[must_use]
        pub fn as_loaded(self, is_as_loaded: bool) -> Self {
            self.with_choices(|choices| choices.with_as_loaded(is_as_loaded))
        }

        /// Sets the seed; in a sweep, the first one. The default is 1.
        #[must_use]
        pub fn seed(self, seed: i64) -> Self {
            self.with_choices(|choices| choices.with_seed(seed))
        }
    };
    ($($name:ident: $type:ty,)+) => {$(
        #[doc = concat!("Sets the values of the parameter `", stringify!($name), "`.")]
        #[must_use]
        pub fn $name(self, values: impl IntoIterator<Item = $type>) -> Self {
            let mut values = values.into_iter().map($crate::sim::parameters::Value::from);
            self.with_choices(|choices| choices.with_values(stringify!($name), &mut values))
        }
    )+};
}
pub(crate) use parameter_methods;

impl Choices {
    /// No choices, so that every parameter has its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a parameter, `preset`, `seed`, `in_play` or `as_loaded` from text, as a plan has it: `"4"`, `"4,5,6"` or `"4..32:4"`.
    ///
    /// # Errors
    /// If the name is unknown, or the text is not a value that it takes.
    pub fn set(self, name: &str, text: &str) -> Result<Self> {
        self.with_key(name, &text.into())
    }

    /// Sets one of those from a plan's value, which may also be a number, true or false, or a list.
    pub(crate) fn with_key(mut self, name: &str, value: &Json) -> Result<Self> {
        let within = |error: Error| error.within(name);
        match name {
            "preset" => Ok(self.with_preset(text_in_json(value).and_then(str::parse).map_err(within)?)),
            "seed" => Ok(self.with_seed(number::whole_in_json(value, i64::MIN..=i64::MAX).map_err(within)?)),
            "in_play" | "as_loaded" => {
                let is_on = switch_in_json(value).map_err(within)?;
                let before = self.start;
                let choices = if name == "in_play" { self.with_in_play(is_on) } else { self.with_as_loaded(is_on) };
                if before.is_some_and(|before| before != RunStart::Own) && before != choices.start {
                    refuse!("in_play and as_loaded contradict each other; give just one");
                }
                Ok(choices)
            }
            _ => {
                self.lists.set(name, value)?;
                Ok(self)
            }
        }
    }

    parameter_methods!();

    /// The one value of each parameter.
    ///
    /// # Errors
    /// If a parameter has several values or one that is out of range, or the values make no board together.
    pub fn parameters(&self) -> Result<Parameters> {
        self.lists()?.single()
    }

    /// The seed that was chosen, or else 1.
    pub fn first_seed(&self) -> i64 {
        self.seed.unwrap_or(1)
    }

    /// The values of each parameter that has some, with the preset filling the gaps.
    pub(crate) fn lists(&self) -> Result<ValueLists> {
        self.check()?;
        Ok(self.own_lists().over(self.preset.map(Preset::lists).unwrap_or_default()))
    }

    /// The values that override a file's own. A preset is for generated boards, so it has no part in them.
    pub(crate) fn overrides(&self) -> Result<Overrides> {
        self.check()?;
        self.lists.refuse_lists()?;
        Ok(Overrides { values: self.own_lists(), start: self.start, seed: self.first_seed() })
    }

    /// The values that change a run which is loaded already. That keeps its moves in play. Refuses what could not change its
    /// board, as the caller would take the result for that of the change.
    pub(crate) fn variation(&self) -> Result<Overrides> {
        self.refuse_generator_choices()?;
        if self.seed.is_some() && !self.draws_a_layout() {
            refuse!("seed does nothing to a board that is there already, unless a layout is drawn from it");
        }
        Ok(Overrides { values: self.lists.clone(), ..self.overrides()? })
    }

    /// Whether their `layout` is one that is drawn from the seed.
    #[doc(hidden)]
    pub fn draws_a_layout(&self) -> bool {
        self.lists.combination(0).layout.is_drawn()
    }

    /// Refuses a preset, and each parameter that only the generator takes. Most operations on files just pass over those.
    #[doc(hidden)]
    pub fn refuse_generator_choices(&self) -> Result<()> {
        self.overrides()?;
        if let Some(name) = self.first_for_the_generator() {
            refuse!("{name} is for generating a board, and cannot change one that is there already");
        }
        Ok(())
    }

    /// The values that are set, or that follow from how runs start.
    fn own_lists(&self) -> ValueLists {
        let implied: &[(&str, Value)] = match self.start {
            Some(RunStart::InPlay) => &[("moves", 1.into()), ("event_capacity", Rules::PLAY_EVENT_CAPACITY.into())],
            Some(RunStart::AsLoaded) => &[("moves", 0.into())],
            Some(RunStart::Own) | None => &[],
        };
        self.lists.clone().over(ValueLists::of_single(implied))
    }

    pub(crate) fn is_as_loaded(&self) -> bool {
        self.start == Some(RunStart::AsLoaded)
    }

    /// Whether they say if runs are in play or as loaded.
    pub(crate) fn has_start(&self) -> bool {
        self.start.is_some()
    }

    /// The values of a sweep of levels. Refuses what only the generator takes, as that would run each level twice.
    pub(crate) fn lists_for_files(&self) -> Result<ValueLists> {
        self.check()?;
        if let Some(name) = self.first_for_the_generator() {
            refuse!("{name} is for generated boards, and does not apply to levels");
        }
        Ok(self.own_lists())
    }

    /// The name of the first choice that does not apply to files.
    fn first_for_the_generator(&self) -> Option<&'static str> {
        let parameter =
            self.lists.given().map(|(parameter, _)| parameter).find(|parameter| !parameter.applies_to_files());
        parameter.map(|parameter| parameter.name).or(self.preset.map(|_| "preset"))
    }

    pub(crate) fn chosen_seed(&self) -> Option<i64> {
        self.seed
    }

    /// These choices, with `weaker` filling the gaps.
    pub(crate) fn over(self, weaker: Self) -> Self {
        Self {
            lists: self.lists.over(weaker.lists),
            preset: self.preset.or(weaker.preset),
            seed: self.seed.or(weaker.seed),
            start: self.start.or(weaker.start),
            problem: weaker.problem.or(self.problem),
        }
    }

    fn check(&self) -> Result<()> {
        match &self.problem {
            Some(problem) => refuse!("{problem}"),
            None => Ok(()),
        }
    }

    fn with_choices(self, change: impl FnOnce(Self) -> Self) -> Self {
        change(self)
    }

    pub(crate) fn with_preset(self, preset: Preset) -> Self {
        Self { preset: Some(preset), ..self }
    }

    pub(crate) fn with_seed(self, seed: i64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    pub(crate) fn with_in_play(self, is_in_play: bool) -> Self {
        Self { start: Some(if is_in_play { RunStart::InPlay } else { RunStart::AsLoaded }), ..self }
    }

    pub(crate) fn with_as_loaded(self, is_as_loaded: bool) -> Self {
        let start = match self.start {
            _ if is_as_loaded => RunStart::AsLoaded,
            Some(RunStart::InPlay) => RunStart::InPlay,
            _ => RunStart::Own,
        };
        Self { start: Some(start), ..self }
    }

    pub(crate) fn with_values(mut self, name: &str, values: &mut dyn Iterator<Item = Value>) -> Self {
        let problem = self.lists.set_values(name, values).err();
        self.with_problem(problem)
    }

    pub(crate) fn with_shares(mut self, name: &str, percentages: &mut dyn Iterator<Item = f64>) -> Self {
        let problem = self.lists.set_shares(name, percentages).err();
        self.with_problem(problem)
    }

    fn with_problem(self, problem: Option<Error>) -> Self {
        Self { problem: self.problem.or(problem.map(|error| error.to_string())), ..self }
    }
}

/// Chooses just these values.
impl From<Parameters> for Choices {
    fn from(parameters: Parameters) -> Self {
        let mut choices = Self::new();
        for parameter in Parameter::recorded().filter(|parameter| !parameter.is_derived_in(&parameters)) {
            choices = choices.with_values(parameter.name, &mut std::iter::once((parameter.get)(&parameters)));
        }
        choices
    }
}

/// The defaults, changed by a preset and then by `values`, which are written as in a plan.
#[cfg(test)]
pub(crate) fn parameters_from_text(preset: Option<&str>, values: &[(&str, &str)]) -> Result<Parameters> {
    let mut choices = Choices::new();
    for (name, text) in preset.map(|name| ("preset", name)).iter().chain(values) {
        choices = choices.set(name, text)?;
    }
    choices.parameters()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::parameters::table::PARAMETERS;

    #[test]
    fn every_parameter_has_a_typed_method() {
        for parameter in &PARAMETERS {
            assert!(
                include_str!("choices.rs").contains(&format!("            {}: ", parameter.name)),
                "{}",
                parameter.name
            );
        }
    }

    #[test]
    fn typed_values_are_those_of_the_same_text() {
        let typed = Choices::new().max_swap((2..=8).step_by(3)).cells_percent([12.5, 100.0]).need_overflow([true]);
        let texts = [("max_swap", "2..8:3"), ("cells", "12.5%,100%"), ("need_overflow", "true")];
        let read = texts.iter().fold(Choices::new(), |choices, (name, text)| choices.set(name, text).unwrap());
        assert_eq!(typed.lists, read.lists);
    }

    #[test]
    fn in_play_fills_in_only_what_is_not_given() {
        let of = |choices: Choices| choices.parameters().map(|p| (p.rules.moves, p.rules.event_capacity)).unwrap();
        assert_eq!(of(Choices::new().in_play(true)), (1, 65_536));
        assert_eq!(of(Choices::new().moves([0]).in_play(true)), (0, 65_536));
        assert_eq!(of(Choices::new().in_play(true).over(Choices::new().event_capacity([9]))), (1, 9));
        assert_eq!(of(Choices::new().in_play(false).over(Choices::new().in_play(true))), (0, 262_144));
    }

    #[test]
    fn a_bad_typed_value_is_reported_on_use() {
        for (choices, message) in [
            (Choices::new().needs([4]).size([5]), "needs: expected a whole number from 1 to 3, found \"4\""),
            (Choices::new().ticks([]), "ticks: expected at least one value"),
            (Choices::new().ticks(0..), "ticks: the list has more than the limit"),
            (Choices::new().cells_percent([50.0, f64::NAN]), "cells: expected a share from 0.01% to 100%"),
        ] {
            let found = choices.parameters().unwrap_err().to_string();
            assert!(found.starts_with(message), "{found}");
        }
    }
}
