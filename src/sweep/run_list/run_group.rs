//! Loads and runs the inputs of a list a group at a time, which bounds memory and keeps the results in order.

use std::path::{Path, PathBuf};

use super::RunResult;
use crate::sim::engine::{Job, NOT_COMPACT, RunOutputs, Runner, check_lanes};
use crate::sim::measures::{ExtraTables, MeasuredRun, add_resilience};
use crate::sim::parameters::{Overrides, Parameters};
use crate::store::safe_write::is_stream;
use crate::support::{Engine, Error, Result, RunOptions};
use crate::sweep::input::{Input, InputFile, RunSpec};
use crate::sweep::memory::KeptInput;

/// The inputs in a group, for each thread: enough to refill the lanes.
const RUNS_PER_THREAD: usize = 256;
/// A group ends early once its inputs have this many cells, and rows in `ticks`, for each thread. A file's cells are guessed from its
/// size, and its ticks are taken to be this many unless they are given.
const GUESSED_TICKS: u32 = 16_000;
const CELLS_PER_THREAD: u64 = 250_000;
const BYTES_PER_CELL: u64 = 200;

/// An input, with the warnings that reading it gave.
type Loaded = (RunSpec, Vec<String>);

/// One input of a list.
#[derive(Clone, Debug)]
pub(super) enum ListedInput {
    /// It takes the list's own choices.
    File(InputFile),
    Input(Box<Input>),
}

impl ListedInput {
    pub(super) fn is_standard_input(&self) -> bool {
        matches!(self, Self::File(file) if file.is_standard_input())
    }

    fn is_read_only_once(&self) -> bool {
        self.path().is_some_and(|path| path == "-" || is_stream(path))
    }

    fn path(&self) -> Option<&Path> {
        match (self, self.input()) {
            (Self::File(InputFile { path, .. }), _) | (_, Some(Input::File(path, _))) => Some(path),
            _ => None,
        }
    }

    fn input(&self) -> Option<&Input> {
        if let Self::Input(input) = self { Some(input) } else { None }
    }

    /// Its length, if that is known without loading it.
    pub(super) fn ticks(&self) -> Option<u32> {
        match self.input()? {
            Input::Seed(parameters, _) => Some(parameters.ticks),
            Input::Scenario(spec) => Some(spec.ticks()),
            _ => None,
        }
    }

    /// What the folder's plan lists it as. A generated scenario has no name.
    pub(super) fn name(&self) -> Option<String> {
        match (self, self.input()) {
            (Self::File(file), _) => Some(file.name.clone()),
            (_, Some(Input::File(path, _))) => Some(path.to_string_lossy().into_owned()),
            (_, Some(Input::Json(name, _))) => Some(name.clone()),
            (_, Some(Input::Scenario(spec))) => spec.name().map(str::to_owned),
            _ => None,
        }
    }

    pub(super) fn files(&self, options: &RunOptions) -> Result<Vec<PathBuf>> {
        match self {
            Self::File(file) => Ok(vec![file.path.clone()]),
            Self::Input(input) => input.files(options),
        }
    }

    /// What tables in memory keep of it, once it has been run as `spec`.
    pub(super) fn kept(&self, spec: &RunSpec) -> KeptInput {
        match self.input() {
            Some(input @ (Input::Seed(..) | Input::Scenario(_) | Input::Json(..))) => {
                KeptInput::Lasting(input.clone().into())
            }
            _ => KeptInput::Loaded(spec.clone().into()),
        }
    }

    /// About how many cells loading it adds to memory.
    fn cells(&self) -> u64 {
        match self.input() {
            Some(Input::Seed(parameters, _)) => parameters.recipe.cells.into(),
            Some(Input::Scenario(spec)) => spec.scenario.cells.len() as u64,
            Some(Input::Json(_, json)) => json.len() as u64 / BYTES_PER_CELL,
            _ => self.path().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len() / BYTES_PER_CELL),
        }
    }
}

/// What is to be said about each run, which takes further runs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Remarks {
    pub explains: bool,
    pub compares_with_play: bool,
}

/// An input's result, with the warnings that are to be given in its turn.
type Finished = (Result<RunResult>, Vec<String>);
/// Scenarios for one thread to run together, each with its position in the group.
type Task = Vec<(usize, RunSpec)>;

pub(super) struct GroupRunner<'a> {
    inputs: &'a [ListedInput],
    /// The position of the next group's first input.
    next: usize,
    /// What a listed file is loaded with.
    overrides: Overrides,
    /// What is done to every input once it is loaded.
    changes: Overrides,
    extra_tables: ExtraTables,
    has_resilience: bool,
    remarks: Remarks,
    options: &'a RunOptions,
    threads: usize,
    has_warned_of_lanes: bool,
}

impl<'a> GroupRunner<'a> {
    pub(super) fn new(
        inputs: &'a [ListedInput],
        overrides: Overrides,
        changes: Overrides,
        extra_tables: ExtraTables,
        has_resilience: bool,
        remarks: Remarks,
        options: &'a RunOptions,
    ) -> Self {
        let threads = options.thread_count().min(inputs.len()).max(1);
        Self {
            inputs,
            next: 0,
            overrides,
            changes,
            extra_tables,
            has_resilience,
            remarks,
            options,
            threads,
            has_warned_of_lanes: false,
        }
    }

    /// The results of the next inputs; `None` after the last. A run that a stop has ended gives [`Error::Stopped`].
    pub(super) fn run_next_group(&mut self) -> Result<Option<Vec<Finished>>> {
        let first = self.next;
        let Some(group) = self.take_group() else { return Ok(None) };
        let loaded = self.load_all(group.iter().collect())?;

        let mut finished: Vec<Finished> = Vec::new();
        let mut specs = Vec::new();
        for (at, loaded) in loaded.into_iter().enumerate() {
            match loaded {
                Ok((spec, mut warnings)) => {
                    warnings.extend(self.lanes_warning(&spec));
                    finished.push((Err(Error::Stopped), warnings));
                    specs.push((at, spec));
                }
                Err(error) => finished.push((Err(error), Vec::new())),
            }
        }
        let run = |runner: &mut Runner, task| self.run_task(runner, task, first);
        let done = self.options.map_in_parallel(self.tasks(specs), || Runner::of(self.options), run)?;
        for (at, result) in done.into_iter().flatten().flatten() {
            finished[at].0 = Ok(result);
        }
        Ok(Some(finished))
    }

    /// Loads each input and drops it again, and returns the first error. A pipe is left alone, as it can be read only once.
    pub(super) fn check_inputs(mut self) -> Result<()> {
        while let Some(group) = self.take_group() {
            self.options.stop.check()?;
            for loaded in self.load_all(group.iter().filter(|input| !input.is_read_only_once()).collect())? {
                loaded?;
            }
        }
        Ok(())
    }

    fn load_all(&self, inputs: Vec<&ListedInput>) -> Result<Vec<Result<Loaded>>> {
        self.options.map_in_parallel(inputs, || (), |(), input| self.load(input))
    }

    fn take_group(&mut self) -> Option<&'a [ListedInput]> {
        let threads = self.threads;
        let most = threads * RUNS_PER_THREAD;
        let rest = &self.inputs[self.next..];
        let mut count = 0;
        let mut cells = 0;
        while count < most.min(rest.len()) && (count < threads || cells < CELLS_PER_THREAD * threads as u64) {
            let ticks = rest[count].ticks().unwrap_or(GUESSED_TICKS);
            let ticks = self.changes.over(self.overrides.over(Parameters { ticks, ..Parameters::default() })).ticks;
            cells += rest[count].cells() + u64::from(self.extra_tables.ticks) * u64::from(ticks);
            count += 1;
        }
        self.next += count;
        (count > 0).then(|| &rest[..count])
    }

    fn load(&self, input: &ListedInput) -> Result<Loaded> {
        let (spec, warnings) = match input {
            ListedInput::File(file) => {
                let read = file.read(&self.options.stop)?;
                (RunSpec::from_file(&file.name, &file.path, read.scenario, &self.overrides)?, read.warnings)
            }
            ListedInput::Input(input) => (input.load(self.options)?, Vec::new()),
        };
        let title = spec.title();
        let spec = spec.changed(&self.changes, &self.options.stop).map_err(|error| error.within(title))?;
        self.extra_tables.check_ticks(spec.ticks())?;
        Ok((spec, warnings))
    }

    /// For the first scenario that cannot have the lanes, if those were asked for.
    fn lanes_warning(&mut self, spec: &RunSpec) -> Option<String> {
        if self.has_warned_of_lanes || self.options.engine_choice().engine != Engine::Lanes {
            return None;
        }
        let reason = match spec.scenario.to_compact() {
            Some((form, _)) => check_lanes(&Job { form, ..spec.parameters.job(RunOutputs::TALLY) }).err()?,
            None => NOT_COMPACT.to_owned(),
        };
        self.has_warned_of_lanes = true;
        Some(format!("{}: lanes cannot hold a board where {reason}; scalar runs those", spec.title()))
    }

    /// Compact scenarios are shared out evenly, to run as batches. Each other one is a task of its own, as they differ in length.
    fn tasks(&self, specs: Task) -> Vec<Task> {
        let (mut compact, others): (Task, Task) =
            specs.into_iter().partition(|(_, spec)| spec.scenario.cell_template().is_some());
        let lanes = self.options.engine_choice().lanes();
        let share = compact.len().div_ceil(self.threads);
        let share = if compact.len() > lanes { share.next_multiple_of(lanes) } else { share };
        let mut tasks = Vec::new();
        while !compact.is_empty() {
            tasks.push(compact.drain(..share.min(compact.len())).collect());
        }
        tasks.extend(others.into_iter().map(|other| vec![other]));
        tasks
    }

    /// `None` if the runs are abandoned. `first` is the `run_id` of the group's first input.
    fn run_task(&self, runner: &mut Runner, task: Task, first: usize) -> Option<Vec<(usize, RunResult)>> {
        let scenarios: Vec<_> = task.iter().map(|(_, spec)| (&spec.scenario, spec.ticks())).collect();
        let mut runs = MeasuredRun::all(runner, &scenarios, self.extra_tables)?;
        if self.has_resilience {
            add_resilience(runner, &scenarios, &mut runs)?;
        }
        let mut results = Vec::new();
        for ((at, spec), run) in task.into_iter().zip(runs) {
            let mut result = RunResult::new(spec, (first + at) as u64, run);
            if self.remarks.explains {
                result = result.explained(runner, self.remarks.compares_with_play)?;
            } else if self.remarks.compares_with_play {
                result = result.compared_with_play(runner)?;
            }
            results.push((at, result));
        }
        Some(results)
    }
}
