//! One scenario to run, with all that its row records, wherever it came from.

use std::path::Path;

use super::{CheckedFolder, Field, Filter, Replay};
use crate::error::{Result, refuse};
use crate::folder::{Folder, Purpose, shown_runs};
use crate::model::Scenario;
use crate::parameters::{Parameters, ValueLists};
use crate::score::Summary;
use crate::stop::Stop;
use crate::sweep::Numbering;
use crate::tables::{Origin, Record, RunRow};
use crate::text::shown_path;

pub(crate) struct RunSpec {
    pub origin: Origin,
    pub parameters: Parameters,
    pub scenario: Scenario,
    pub replay: Replay,
}

impl RunSpec {
    pub(crate) fn generated(parameters: Parameters, seed: i64, stop: &Stop) -> Result<Self> {
        let scenario = Scenario::generate_unless_stopped(&parameters, seed, stop)?;
        Ok(Self { origin: Origin::Seed(seed), scenario, parameters, replay: Replay::Seed(seed) })
    }

    /// Settings among the `choices` beat the file's.
    pub(crate) fn from_file(name: String, path: &Path, mut scenario: Scenario, choices: &ValueLists) -> Self {
        let replay = Replay::of_input(path, scenario.rules);
        let ticks = choices.apply_to_file(&mut scenario);
        Self { origin: Origin::File(name), parameters: Parameters::of_file(&scenario, ticks), scenario, replay }
    }

    /// A sweep's run need not be done, or kept.
    pub(crate) fn from_folder(folder: &Folder, run_id: u64) -> Result<Self> {
        let path = &folder.path;
        let all_runs = 0..folder.manifest.runs;
        if !all_runs.contains(&run_id) {
            refuse!("{} has no run {run_id}; its run_id goes from {}", shown_path(path), shown_runs(&all_runs));
        }
        if folder.manifest.purpose == Purpose::Sweep {
            let numbering = Numbering::stored(folder)?;
            let stretch = numbering.stretch_from(run_id);
            return Self::generated(
                numbering.parameters(stretch.combination),
                stretch.seed_of(run_id),
                &folder.options.stop,
            );
        }
        let results = CheckedFolder::new(folder)?;
        let mut places = Vec::new();
        results.scan(&[], &[Filter::one_of(Field::named("run_id")?, vec![run_id.into()])], &mut |row| {
            places.push(row.location());
            Ok(())
        })?;
        match results.fetch(&places)?.first() {
            Some(record) => Self::from_row(&results, record),
            None => refuse!("{} has no row with run_id {run_id}", shown_path(path)),
        }
    }

    pub(crate) fn from_row(results: &CheckedFolder<'_>, record: &Record) -> Result<Self> {
        let (origin, parameters) = RunRow::inputs_of(record);
        match origin {
            Origin::Seed(seed) => {
                parameters.recipe.check().and_then(|()| Self::generated(parameters, seed, &results.folder.options.stop))
            }
            Origin::File(_) => {
                let replay = Replay::of_row(results.folder, record);
                Ok(Self {
                    origin,
                    parameters,
                    scenario: results.folder.stored_scenario(&results.contents.parts, record)?,
                    replay,
                })
            }
        }
    }

    pub(crate) fn row(&self, run_id: i64, summary: Summary) -> RunRow {
        RunRow { run_id, combination: 0, origin: self.origin.clone(), parameters: self.parameters, summary }
    }
}
