//! Questions about results: the best rows, the effects of parameters, and whether the rows are right.

use cellsweep::frontend::{Spelled, Spelling, parse_real_or_percent, parse_whole};
use cellsweep::{Effects, Error, Folder, Ranking, Verify};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::call::Call;
use crate::json::{self, Json};
use crate::results::{Results, Storage};
use crate::score_arg::{ScoreArg, score_of};
use crate::table::PyTable;

/// Returns the rows, and the columns that are worth showing.
#[pyfunction]
pub(crate) fn top(
    call: Call<'_>,
    results: &Results,
    columns: Vec<String>,
    conditions: Vec<String>,
    score: Option<ScoreArg>,
) -> PyResult<(PyTable, Vec<String>)> {
    let place = results.0.clone();
    call.run("row", move |mut keywords, options| {
        let mut ranking = Ranking::new().score(score_of(score)?).ascending(keywords.is_on("ascending")?);
        ranking = if keywords.is_on("pareto")? { ranking.pareto(columns) } else { ranking.by(columns) };
        if let Some(count) = keywords.u32("count")? {
            ranking = ranking.count(count as usize);
        }
        keywords.refuse_others()?;
        for condition in conditions {
            ranking = ranking.filter(condition);
        }
        let (batches, keys) = match place {
            Storage::Memory(tables) => {
                (ranking.tabulate_in_memory(&tables, options)?, ranking.key_columns_in_memory(&tables, options)?)
            }
            Storage::Folder(path) => {
                let folder = Folder::open(path, options)?;
                (ranking.tabulate(&folder)?, ranking.key_columns(&folder)?)
            }
        };
        Ok((PyTable::of_batches("top", batches), keys))
    })
}

/// Returns the effects as text, as a dict and as tables.
#[pyfunction]
pub(crate) fn effects(
    call: Call<'_>,
    results: &Results,
    conditions: Vec<String>,
    score: Option<ScoreArg>,
    labels: Option<Bound<'_, PyAny>>,
) -> PyResult<(String, Json, Vec<PyTable>)> {
    let place = results.0.clone();
    let labels = labels.map(|labels| json::text_of("labels", &labels)).transpose()?;
    call.run("row", move |mut keywords, options| {
        let mut effects = Effects::new().score(score_of(score)?);
        if let Some(of) = keywords.text("of") {
            effects = effects.of(of);
        }
        if let Some(mark) = keywords.parsed("crossing", parse_real_or_percent)? {
            effects = effects.crossing(mark);
        }
        if let Some(count) = keywords.u32("best")? {
            effects = effects.best(count as usize);
        }
        keywords.refuse_others()?;
        if let Some(labels) = labels {
            let labels = serde_json::from_str::<Vec<Value>>(&labels);
            effects = effects.labels(labels.map_err(|_| Error::Invalid("labels: expected a list".into()))?);
        }
        for condition in conditions {
            effects = effects.filter(condition);
        }
        let outcome = match place {
            Storage::Memory(tables) => effects.run_in_memory(&tables, options),
            Storage::Folder(path) => effects.run(&Folder::open(path, options)?),
        }?;
        let tables = outcome.to_batches().into_iter().map(|(name, batch)| PyTable::of_batches(name, vec![batch]));
        Ok((outcome.spelled(Spelling::Keywords), Json(json!(outcome)), tables.collect()))
    })
}

/// Returns what was found, as text and as a dict.
#[pyfunction]
pub(crate) fn verify(call: Call<'_>, results: &Results) -> PyResult<(String, Json)> {
    let place = results.0.clone();
    call.run("run", move |mut keywords, options| {
        let mut verify = Verify::new();
        if let Some(runs) = keywords.parsed("sample", |text| parse_whole(text, 1..=u64::MAX))? {
            verify = verify.sample(runs);
        }
        if let Some(seed) = keywords.seed()? {
            verify = verify.seed(seed);
        }
        keywords.refuse_others()?;
        let outcome = match place {
            Storage::Memory(tables) => verify.run_in_memory(&tables, options),
            Storage::Folder(path) => verify.run(&Folder::open(path, options)?),
        }?;
        Ok((outcome.spelled(Spelling::Keywords), Json(json!(outcome))))
    })
}
