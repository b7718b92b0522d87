//! One scenario with its settings, and running one or many.

use std::path::PathBuf;
use std::sync::Arc;

use cellsweep::{Choices, Error, Export, Input, Result, RunList, RunOptions, RunResult, RunSpec, Table};
use pyo3::prelude::*;
use pyo3::types::PyType;
use serde_json::json;

use crate::call::Call;
use crate::errors::OrRaise;
use crate::json::Json;
use crate::keywords::Keywords;
use crate::results::Results;
use crate::score_arg::{ScoreArg, score_of};
use crate::source::ScenarioArg;

/// What Python's `Scenario` holds.
#[pyclass(frozen, module = "cellsweep._native")]
pub(crate) struct Spec(Arc<RunSpec>);

/// The fields of Python's `Run`: its row, its text, its scenario, and how play and the other simulator differ.
pub(crate) type RunFields = (Json, String, Spec, Option<String>, Option<String>);

impl From<RunSpec> for Spec {
    fn from(spec: RunSpec) -> Self {
        Self(spec.into())
    }
}

impl Spec {
    pub(crate) fn input(&self) -> Input {
        self.0.clone().into()
    }
}

#[pymethods]
impl Spec {
    /// Reads the source, or without one generates a board.
    #[staticmethod]
    fn load(call: Call<'_>, source: Option<ScenarioArg>) -> PyResult<Self> {
        call.run("run", |mut keywords, options| {
            let name = keywords.text("name");
            let choices = keywords.choices()?;
            let mut spec = match source {
                Some(ScenarioArg(input)) => input.load(options)?.varied(&choices, options)?,
                None => generated(&choices)?.load(options)?,
            };
            if let Some(name) = name {
                spec = spec.named(name);
            }
            Ok(spec.into())
        })
    }

    #[new]
    fn from_record(py: Python<'_>, record: &str) -> PyResult<Self> {
        let damaged = |error| Error::Invalid(format!("the pickled scenario is damaged: {error}"));
        let read = || RunSpec::from_record(&serde_json::from_str(record).map_err(damaged)?, &RunOptions::new());
        py.detach(read).map(Self::from).or_raise()
    }

    /// For `pickle`: the class, and what its constructor takes.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (py.detach(|| serde_json::Value::from(self.0.to_record()).to_string()),))
    }

    fn title(&self) -> String {
        self.0.title()
    }

    fn heading(&self) -> String {
        self.0.heading()
    }

    fn input_columns(&self) -> Json {
        Json(self.0.input_columns().into())
    }

    fn is_same_run(&self, other: &Self) -> bool {
        self.0.scenario() == other.0.scenario()
    }

    fn to_json(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.scenario().to_json())
    }

    fn to_svg(&self, py: Python<'_>) -> Option<String> {
        py.detach(|| self.0.to_svg())
    }

    fn save(&self, call: Call<'_>, file: PathBuf) -> PyResult<()> {
        let export = Export::new(self.input()).out(file);
        call.run("run", |mut keywords, options| export.overwrite(keywords.is_on("overwrite")?).run(options).map(drop))
    }

    fn run(&self, call: Call<'_>, explains: bool, score: Option<ScoreArg>) -> PyResult<RunFields> {
        let list = RunList::new([self.input()]).explain(explains).compare_with_play(true);
        call.run("run", |keywords, options| {
            Ok(run_fields(&with_keywords(list, keywords)?.score(score_of(score)?).collect(options)?[0]))
        })
    }
}

/// A solution or a closest layout has a name of its own, so that a sweep can take it together with its start.
pub(crate) fn rearranged_name(start: &str) -> String {
    format!("{start}, rearranged")
}

/// The board that the choices generate.
pub(crate) fn generated(choices: &Choices) -> Result<Input> {
    Ok(Input::Seed(choices.parameters()?, choices.first_seed()))
}

pub(crate) fn run_fields(result: &RunResult) -> RunFields {
    let in_play = result.difference_in_play().map(str::to_owned);
    let between_simulators = result.difference_between_simulators().map(str::to_owned);
    (Json(json!(result)), result.to_string(), result.spec().clone().into(), in_play, between_simulators)
}

fn with_keywords(mut list: RunList, mut keywords: Keywords) -> Result<RunList> {
    if let Some(tables) = keywords.parsed("tables", Table::parse_list)? {
        list = list.tables(tables);
    }
    if let Some(resilience) = keywords.switch("resilience")? {
        list = list.resilience(resilience);
    }
    Ok(list.varied(keywords.choices()?))
}

#[pyfunction]
pub(crate) fn run_many(call: Call<'_>, sources: Vec<ScenarioArg>, out: Option<PathBuf>) -> PyResult<Results> {
    call.run("run", move |mut keywords, options| {
        let list = match ScenarioArg::all_paths(&sources) {
            Some(paths) => RunList::files(paths, Choices::new()),
            None => RunList::new(sources.into_iter().map(|source| source.0)),
        };
        let list = with_keywords(list.overwrite(keywords.is_on("overwrite")?), keywords)?;
        match out {
            Some(folder) => Results::in_folder(list.save(folder, options)?.path()),
            None => list.tabulate(options).map(Results::in_memory),
        }
    })
}
