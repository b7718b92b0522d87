//! A [`RunSpec`] as JSON, for sending it to another process.

use serde_json::Value as Json;

use super::{Replay, RunSpec};
use crate::sim::model::Scenario;
use crate::sim::parameters::Parameter;
use crate::store::tables::{Origin, Record, RunRow};
use crate::support::{Result, RunOptions, refuse};

/// The key of the scenario's own text.
const SCENARIO: &str = "scenario";

impl RunSpec {
    /// What its row of `runs` says before it is run: `name`, `seed`, and each parameter.
    #[doc(hidden)]
    pub fn input_columns(&self) -> Record {
        let origin = [("name", Json::from(self.origin.name())), ("seed", self.origin.seed().into())];
        let parameters =
            Parameter::recorded().map(|parameter| (parameter.name, parameter.value(&self.parameters).into()));
        origin.into_iter().chain(parameters).map(|(key, value)| (key.to_owned(), value)).collect()
    }

    /// All that [`from_record`](Self::from_record) needs: the `name`, `seed` and parameters of its row,
    /// and the scenario's text unless it is generated.
    pub fn to_record(&self) -> Record {
        let mut record = self.input_columns();
        record.extend(self.origin.name().map(|_| (SCENARIO.to_owned(), self.scenario.to_json().into())));
        record
    }

    /// The run that [`to_record`](Self::to_record) has described. It no longer knows the file that it was read from.
    ///
    /// # Errors
    /// If the record describes no run, or the work is stopped.
    pub fn from_record(record: &Record, options: &RunOptions) -> Result<Self> {
        let (origin, parameters) = RunRow::inputs_of(record);
        match (&origin, record.get(SCENARIO).and_then(Json::as_str)) {
            (Origin::Seed(seed), _) => {
                parameters.check_for_generator().and_then(|()| Self::generated(parameters, *seed, &options.stop))
            }
            (Origin::File { .. }, Some(text)) => {
                let scenario = Scenario::from_json(text)?.with_rules(parameters.rules)?;
                Ok(Self { origin, parameters, scenario, replay: Replay::of_copy(None, &parameters) })
            }
            (Origin::File { .. }, None) => refuse!("the record has neither a seed to generate from nor a scenario"),
        }
    }
}
