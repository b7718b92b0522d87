//! One scenario to run, with all that its row records, wherever it came from.

use std::path::Path;

use super::{Field, Filter, Results};
use crate::error::{Result, refuse};
use crate::folder::{Folder, Purpose};
use crate::scenario::{Board, Choices, Parameters, Scenario, Settings};
use crate::score::Summary;
use crate::stop::Stop;
use crate::sweep::Plan;
use crate::tables::{Origin, Record, RunRow};
use crate::text::{printable, shell_word, shown_path};

pub(crate) struct Subject {
    pub origin: Origin,
    pub parameters: Parameters,
    pub scenario: Scenario,
}

impl Subject {
    pub(crate) fn generated(parameters: Parameters, seed: i64, stop: &Stop) -> Result<Self> {
        let scenario = Board::generate(&parameters, seed, stop)?.to_scenario(&parameters);
        Ok(Self { origin: Origin::Seed(seed), scenario, parameters })
    }

    /// Settings among the `choices` beat the file's.
    pub(crate) fn from_file(name: String, mut scenario: Scenario, choices: &Choices) -> Self {
        let ticks = choices.apply_to_file(&mut scenario);
        Self { origin: Origin::File(name), parameters: Parameters::of_file(&scenario, ticks), scenario }
    }

    /// A sweep's run need not be done, or kept.
    pub(crate) fn from_folder(folder: Folder, run_id: u64) -> Result<Self> {
        let path = &folder.path.clone();
        if !folder.all_runs().contains(&run_id) {
            refuse!(
                "{} has no run {run_id}; its run_id goes from {}",
                shown_path(path),
                crate::folder::shown_runs(&folder.all_runs())
            );
        }
        if folder.manifest.purpose == Purpose::Sweep {
            let plan = Plan::stored(&folder.manifest)?;
            if plan.runs() != folder.all_runs() {
                refuse!("{}: plan.json has been changed; its plan does not give its number of runs", shown_path(path));
            }
            return Self::generated(plan.parameters(plan.combination_of(run_id)), plan.seed_of(run_id), &folder.stop);
        }
        let (results, mut places) = (Results::of(folder)?, Vec::new());
        results.scan(&[], &[Filter::one_of(Field::named("run_id")?, vec![run_id.into()])], |row| {
            places.push(row.place);
            Ok(())
        })?;
        match results.fetch(&places)?.first() {
            Some(record) => Self::from_row(&results, record),
            None => refuse!("{} has no row with run_id {run_id}", shown_path(path)),
        }
    }

    pub(crate) fn from_row(results: &Results, record: &Record) -> Result<Self> {
        let (origin, parameters) = RunRow::inputs_of(record);
        match origin {
            Origin::Seed(seed) => {
                parameters.check().and_then(|()| Self::generated(parameters, seed, &results.folder.stop))
            }
            Origin::File(_) => Ok(Self { origin, parameters, scenario: results.stored_scenario(record)? }),
        }
    }

    pub(crate) fn row(&self, run_id: i64, summary: Summary) -> RunRow {
        RunRow { run_id, combination: 0, origin: self.origin.clone(), parameters: self.parameters, summary }
    }

    pub(crate) fn title(&self) -> String {
        match &self.origin {
            Origin::Seed(seed) => format!("Seed {seed}"),
            Origin::File(name) => printable(name).into_owned(),
        }
    }

    /// The command that runs it again. `file` is where its scenario is, if it has one.
    pub(crate) fn command(&self, file: &Path) -> String {
        match self.origin {
            Origin::Seed(seed) => format!("cellsweep run {} --seed {seed}", self.parameters.flags()).replace("  ", " "),
            Origin::File(_) => self.command_for_file(file),
        }
    }

    /// The command that runs an exported copy of it, which can hold neither its ticks nor its event buffer's length.
    pub(crate) fn command_for_file(&self, file: &Path) -> String {
        let (file, ticks, capacity) =
            (shell_word(&file.to_string_lossy()), self.parameters.ticks, self.parameters.settings.event_capacity);
        let capacity = if capacity == Settings::FROM_FILE.event_capacity {
            String::new()
        } else {
            format!(" --event-capacity {capacity}")
        };
        format!("cellsweep run {file} --ticks {ticks}{capacity}")
    }
}
