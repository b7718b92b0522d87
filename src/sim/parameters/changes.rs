//! Changes to the settings of a run that has its board already.

use super::choices::RunStart;
use super::{Choices, LayoutKind, Parameters, ValueLists};
use crate::support::{Result, refuse};

/// One new value for some of the parameters that [apply to files](super::Parameter::applies_to_files).
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    lists: ValueLists,
    /// The layout, if one is given, and its seed.
    pub layout: Option<(LayoutKind, i64)>,
    start: Option<RunStart>,
}

impl Changes {
    /// Refuses what could not change a board that is there, as the caller would take the result for that of the change.
    pub(crate) fn new(choices: &Choices) -> Result<Self> {
        choices.refuse_generator_choices()?;
        let lists = choices.lists.clone();
        let layout = lists.has("layout").then(|| (lists.combination(0).layout, choices.first_seed()));
        if choices.chosen_seed().is_some() && !choices.draws_a_layout() {
            refuse!("seed does nothing to a board that is there already, unless a layout is drawn from it");
        }
        Ok(Self { lists, layout, start: choices.start })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lists.is_empty() && self.start.is_none()
    }

    /// The new length of a run, if one is given.
    pub(crate) fn ticks(&self) -> Option<u32> {
        self.lists.has("ticks").then(|| self.lists.combination(0).ticks)
    }

    pub(crate) fn applied_to(&self, parameters: Parameters) -> Parameters {
        let mut parameters = parameters.as_loaded_if(self.start == Some(RunStart::AsLoaded));
        if self.start == Some(RunStart::InPlay) {
            parameters.rules = parameters.rules.in_play();
        }
        self.lists.given().for_each(|(parameter, values)| parameter.assign(&mut parameters, values.get(0)));
        parameters
    }
}

impl Choices {
    /// Whether their `layout` is one that is drawn from the seed.
    #[doc(hidden)]
    pub fn draws_a_layout(&self) -> bool {
        self.lists.combination(0).layout.is_drawn()
    }

    /// Refuses a preset, and each parameter that only the generator takes. Most operations on files just pass over those.
    ///
    /// # Errors
    /// If there is one, or a value is out of range.
    #[doc(hidden)]
    pub fn refuse_generator_choices(&self) -> Result<()> {
        self.overrides()?;
        if let Some(name) = self.first_for_the_generator() {
            refuse!("{name} is for generating a board, and cannot change one that is there already");
        }
        Ok(())
    }
}
