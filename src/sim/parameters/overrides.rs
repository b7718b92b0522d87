//! Changes to the settings of a run that has its board already.

use super::{Parameter, Parameters, Value, ValueLists};
use crate::sim::model::Scenario;
use crate::support::Result;

/// How runs start, as far as `moves` and `event_capacity` are not chosen themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RunStart {
    /// As each scenario does by itself: a level in play, and any other as loaded.
    Own,
    InPlay,
    AsLoaded,
}

/// One value for some of the parameters, to beat those of a scenario.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    /// None has more than one value.
    pub(super) values: ValueLists,
    pub(super) start: Option<RunStart>,
    /// The seed of a layout that is drawn.
    pub seed: i64,
}

impl Overrides {
    pub(crate) fn is_empty(&self) -> bool {
        self.values.is_empty() && self.start.is_none()
    }

    /// Whether the parameter of this name is given.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.values.has(name)
    }

    pub(crate) fn given(&self) -> impl Iterator<Item = (&'static Parameter, Value)> {
        self.values.given().map(|(parameter, values)| (parameter, values.get(0)))
    }

    /// Just the values of some parameters.
    pub(crate) fn only(&self, is_wanted: impl Fn(&Parameter) -> bool) -> Self {
        Self { values: self.values.clone().of_those_that(is_wanted), start: None, seed: self.seed }
    }

    /// The `parameters` with these values. If they are a file's, values that do not apply to files are left out.
    pub(crate) fn over(&self, parameters: Parameters) -> Parameters {
        let mut parameters = parameters.as_loaded_if(self.start == Some(RunStart::AsLoaded));
        if self.start == Some(RunStart::InPlay) {
            parameters.rules = parameters.rules.in_play();
        }
        self.values.parameters_at(&[], parameters)
    }

    /// The file's scenario with these values. Its cells stay where they are.
    pub(crate) fn applied_to(&self, file: Scenario) -> Result<Scenario> {
        self.over(Parameters::of_file(&file)).applied_to(file)
    }
}
