//! One scenario to run, with all that its row records, wherever it came from.

use std::path::Path;

use super::Replay;
use crate::explain::facts;
use crate::sim::measures::MeasuredRun;
use crate::sim::model::Scenario;
use crate::sim::parameters::{Choices, Overrides, Parameters, check_ranges};
use crate::sim::sources::Level;
use crate::store::folder::{CheckedFolder, Folder, LevelCopy, Purpose, shown_runs, stored_scenario};
use crate::store::tables::{Origin, Record, Rows, RunRow};
use crate::support::text::shown_path;
use crate::support::{Result, RunOptions, Stop, refuse};
use crate::sweep::plan::Numbering;

/// One run to make: a scenario, its length, and where it came from. [`Input::load`](crate::Input::load) gives one too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunSpec {
    pub(crate) origin: Origin,
    /// As its row records them.
    pub(crate) parameters: Parameters,
    pub(crate) scenario: Scenario,
    pub(crate) replay: Replay,
}

impl RunSpec {
    /// A run of so many ticks. `name` is what its row and its page call it.
    ///
    /// # Errors
    /// If `ticks` is more than the game's 2,147,483,647.
    pub fn new(name: impl Into<String>, scenario: Scenario, ticks: u32) -> Result<Self> {
        check_ranges(&Parameters { ticks, ..Parameters::default() })?;
        let scenario = Scenario { ticks, ..scenario };
        let parameters = Parameters::of_file(&scenario);
        Ok(Self {
            origin: Origin::named(&name.into()),
            parameters,
            replay: Replay::of_copy(None, &parameters),
            scenario,
        })
    }

    /// The same run under another name. A generated board then counts as a file's, so its row has no seed.
    #[must_use]
    pub fn named(self, name: impl AsRef<str>) -> Self {
        let name = name.as_ref().into();
        match self.origin {
            Origin::File { seed, .. } => Self { origin: Origin::File { name, seed }, ..self },
            Origin::Seed(_) => {
                let parameters = Parameters::of_file(&self.scenario);
                let replay = Replay::of_copy(None, &parameters);
                Self { origin: Origin::File { name, seed: None }, parameters, replay, ..self }
            }
        }
    }

    /// The name in its row. A generated board has none.
    pub fn name(&self) -> Option<&str> {
        self.origin.name()
    }

    /// The board, with the rules of this run.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The length of the run.
    pub fn ticks(&self) -> u32 {
        self.parameters.ticks
    }

    /// Its name, or its seed if it is generated, as printable text.
    pub fn title(&self) -> String {
        self.origin.title()
    }

    /// Its title and size, such as "Seed 7: 10 × 10, 100 cells, 6 resources, 500 ticks".
    #[doc(hidden)]
    pub fn heading(&self) -> String {
        format!("{}: {}", self.title(), facts(&self.scenario, self.ticks()))
    }

    /// The `cellsweep` command that makes this run. `None` if the scenario is neither generated nor in a lasting file.
    pub fn command(&self) -> Option<String> {
        self.replay.command(&self.parameters).map(|command| command.to_string())
    }

    /// The same board under other settings. They are those that [apply to files](crate::Parameter::applies_to_files), with
    /// `in_play` and `as_loaded`. A `layout` takes the seed, and can be drawn only once.
    ///
    /// ```
    /// use cellsweep::{Choices, Input, Preset, RunOptions};
    ///
    /// let options = RunOptions::new();
    /// let spec = Input::Seed(Preset::Dense.into(), 7).load(&options)?.varied(&Choices::new().max_swap([1]), &options)?;
    /// assert_eq!(spec.command().unwrap(), "cellsweep run --preset dense --max-swap 1 --seed 7");
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a choice is for the generator, has several values, or does not go with the board.
    pub fn varied(self, choices: &Choices, options: &RunOptions) -> Result<Self> {
        self.changed(&choices.variation()?, &options.stop)
    }

    pub(crate) fn changed(self, changes: &Overrides, stop: &Stop) -> Result<Self> {
        if changes.is_empty() {
            return Ok(self);
        }
        let parameters = changes.over(self.parameters);
        match (&self.origin, changes.has("layout")) {
            (&Origin::Seed(seed), _) => {
                parameters.check_for_generator().and_then(|()| Self::generated(parameters, seed, stop))
            }
            (Origin::File { .. }, false) => {
                Ok(Self { parameters, scenario: parameters.applied_to(self.scenario)?, ..self })
            }
            // Its row could name only one of the two layouts, and so would not give its board again.
            (Origin::File { seed: Some(_), .. }, true) => {
                refuse!("its layout is drawn already; for another, start from the scenario that it was drawn from")
            }
            (Origin::File { name, seed: None }, true) => {
                let seed = changes.seed;
                let origin = Origin::of_file(name.clone(), &parameters, seed);
                let replay = self.replay.with_layout_seed(origin.seed());
                Ok(Self { origin, parameters, scenario: self.scenario.varied(&parameters, seed)?, replay })
            }
        }
    }

    pub(crate) fn generated(parameters: Parameters, seed: i64, stop: &Stop) -> Result<Self> {
        let scenario = Scenario::generate_unless_stopped(&parameters, seed, stop)?;
        Ok(Self { origin: Origin::Seed(seed), scenario, parameters, replay: Replay::Seed(seed) })
    }

    /// A run of the file at `path`, as the overrides change it.
    pub(crate) fn from_file(name: &str, path: &Path, file: Scenario, overrides: &Overrides) -> Result<Self> {
        let parameters = overrides.over(Parameters::of_file(&file));
        let origin = Origin::of_file(name.into(), &parameters, overrides.seed);
        let replay = Replay::of_input(path, &file, &origin);
        let scenario = file.varied(&parameters, overrides.seed).map_err(|error| error.within(shown_path(path)))?;
        Ok(Self { origin, parameters, scenario, replay })
    }

    /// A run of a sweep's level. `folder` has the copy of that, if the sweep has a folder.
    fn of_level(folder: Option<&Path>, level: &Level, parameters: Parameters, seed: i64) -> Result<Self> {
        let origin = Origin::of_file(level.name.clone(), &parameters, seed);
        let replay = match folder {
            Some(folder) => Replay::of_input(&LevelCopy::of(level).path_in(folder), &level.scenario, &origin),
            None => Replay::of_copy(None, &parameters),
        };
        Ok(Self { origin, parameters, scenario: level.scenario.clone().varied(&parameters, seed)?, replay })
    }

    /// A run of a folder's sweep, as its plan has it.
    pub(crate) fn planned(folder: &Folder, numbering: &Numbering, run_id: u64) -> Result<Self> {
        Self::numbered(numbering, run_id, Some(&folder.path), &folder.options.stop)
    }

    /// A run of a sweep that need not have a folder.
    pub(crate) fn numbered(numbering: &Numbering, run_id: u64, folder: Option<&Path>, stop: &Stop) -> Result<Self> {
        let stretch = numbering.stretch_from(run_id);
        let parameters = numbering.parameters(stretch.combination);
        match numbering.level(stretch.combination) {
            Some(level) => Self::of_level(folder, level, parameters, stretch.seed_of(run_id)),
            None => Self::generated(parameters, stretch.seed_of(run_id), stop),
        }
    }

    pub(crate) fn from_row(results: &CheckedFolder<'_>, record: &Record) -> Result<Self> {
        let folder = results.folder;
        let (origin, parameters) = RunRow::inputs_of(record);
        match origin {
            Origin::Seed(seed) => {
                parameters.recipe.check().and_then(|()| Self::generated(parameters, seed, &folder.options.stop))
            }
            Origin::File { name, seed } if folder.purpose() == Purpose::Sweep => {
                let level = folder.level_copy(&name)?.read(&folder.path)?;
                Self::of_level(Some(&folder.path), &level, parameters, seed.unwrap_or_default())
            }
            Origin::File { .. } => {
                let file = stored_scenario(folder, &results.contents.parts, record)?;
                // The file has the run's cells. An older one lacks its ticks, its event buffer and its moves.
                let loaded = Parameters { ticks: file.ticks, rules: file.rules, ..parameters };
                let replay = Replay::of_copy(Some(&folder.scenario_file(RunRow::id_of(record))), &loaded);
                let scenario = Scenario { ticks: parameters.ticks, rules: parameters.rules, ..file };
                Ok(Self { origin, parameters, scenario, replay })
            }
        }
    }

    /// The rows that its `run` has in every table.
    pub(crate) fn rows(&self, run_id: u64, combination: u32, run: MeasuredRun) -> Rows {
        let run_id = run_id as i64;
        let row = RunRow {
            run_id,
            combination,
            origin: self.origin.clone(),
            parameters: self.parameters,
            summary: run.summary,
        };
        let mut rows = Rows::default();
        rows.add(row, run.measures);
        rows.add_board(run_id, run.features);
        rows.add_cells(run_id, &self.scenario, run.details.cells);
        rows.add_ticks(run_id, run.details.ticks);
        rows
    }
}

impl Folder {
    /// What the run with this `run_id` ran. A sweep's run need not be done, or kept.
    ///
    /// # Errors
    /// If the folder has no such run, or its copy of the scenario is missing or changed.
    pub fn run_spec(&self, run_id: u64) -> Result<RunSpec> {
        self.run_specs()?(run_id)
    }

    /// The same for many runs, for which the plan is read, or the folder checked, only once.
    pub(crate) fn run_specs(&self) -> Result<impl FnMut(u64) -> Result<RunSpec>> {
        let is_sweep = self.manifest.purpose == Purpose::Sweep;
        let numbering = is_sweep.then(|| Numbering::stored(self)).transpose()?;
        let results = (!is_sweep).then(|| CheckedFolder::new(self)).transpose()?;
        Ok(move |run_id| {
            let path = shown_path(&self.path);
            let all_runs = 0..self.manifest.runs;
            if !all_runs.contains(&run_id) {
                refuse!("{path} has no run {run_id}; its run_id goes from {}", shown_runs(&all_runs));
            }
            if let Some(numbering) = &numbering {
                return RunSpec::planned(self, numbering, run_id);
            }
            if let Some(results) = &results
                && let Some(record) = results.run_record(run_id)?
            {
                return RunSpec::from_row(results, &record);
            }
            refuse!("{path} has no row with run_id {run_id}")
        })
    }
}
