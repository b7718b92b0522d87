//! Checking a score, and fitting one.

use std::path::PathBuf;

use cellsweep::frontend::{Spelled, Spelling};
use cellsweep::{CheckScore, Error, FitScore, Folder, Input, Result, RunOptions};
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde_json::json;

use crate::call::Call;
use crate::json::Json;
use crate::results::{Results, Storage};
use crate::scenario::{RunFields, run_fields};
use crate::score_arg::{ScoreArg, score_of};
use crate::source::ScenarioArg;

/// Returns the check as text and as a dict, and its exploit.
#[pyfunction]
pub(crate) fn check_score(
    call: Call<'_>,
    score: ScoreArg,
    results: Option<PyRef<'_, Results>>,
    out: Option<PathBuf>,
) -> PyResult<(String, Json, Option<RunFields>)> {
    let place = results.map(|results| results.0.clone());
    call.run("run", move |mut keywords, options| {
        let mut check = CheckScore::new(score_of(Some(score))?).overwrite(keywords.is_on("overwrite")?);
        keywords.refuse_others()?;
        if let Some(out) = out {
            check = check.out(out);
        }
        let mut check = match place {
            None => check.run(options),
            Some(Storage::Memory(tables)) => check.run_in_memory(&tables, options),
            Some(Storage::Folder(path)) => check.run_on(&Folder::open(path, options)?),
        }?;
        check.command = None;
        Ok((check.spelled(Spelling::Keywords), Json(json!(check)), check.exploit.as_ref().map(run_fields)))
    })
}

/// Rankings as Python hands them over.
pub(crate) enum RankingArg {
    File(PathBuf),
    RunIds(Vec<Vec<u64>>),
    Scenarios(Vec<Vec<ScenarioArg>>),
}

impl<'py> FromPyObject<'_, 'py> for RankingArg {
    type Error = PyErr;

    fn extract(ranking: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if ranking.is_instance_of::<PyString>() {
            return ranking.extract().map(Self::File);
        }
        ranking.extract().map(Self::RunIds).or_else(|_: PyErr| ranking.extract().map(Self::Scenarios))
    }
}

/// Returns the fit as text and as a dict, which has the score's terms.
#[pyfunction]
pub(crate) fn fit_score(
    call: Call<'_>,
    ranking: RankingArg,
    terms: Vec<String>,
    results: Option<PyRef<'_, Results>>,
    score: Option<ScoreArg>,
    out: Option<PathBuf>,
) -> PyResult<(String, Json)> {
    let place = results.map(|results| results.0.clone());
    call.run("run", move |mut keywords, options| {
        let mut fit = rankings(ranking, place, options)?.terms(terms).score(score_of(score)?);
        if let Some(out) = out {
            fit = fit.out(out);
        }
        let mut fit = fit.overwrite(keywords.is_on("overwrite")?).varied(keywords.choices()?).run(options)?;
        fit.command = None;
        let mut json = json!(fit);
        json["score"] = fit.score.terms().collect();
        Ok((fit.to_string(), Json(json)))
    })
}

fn rankings(ranking: RankingArg, place: Option<Storage>, options: &RunOptions) -> Result<FitScore> {
    match (ranking, place) {
        (RankingArg::Scenarios(rankings), _) => {
            Ok(FitScore::new(rankings.into_iter().map(|ranking| ranking.into_iter().map(|board| -> Input { board.0 }))))
        }
        (RankingArg::File(file), None) => FitScore::read(file),
        (RankingArg::File(file), Some(Storage::Folder(path))) => {
            FitScore::read_runs(file, &Folder::open(path, options)?)
        }
        (RankingArg::RunIds(rankings), Some(Storage::Folder(path))) => {
            FitScore::of_runs(&rankings, &Folder::open(path, options)?)
        }
        (RankingArg::RunIds(rankings), Some(Storage::Memory(tables))) => {
            FitScore::of_runs_in_memory(&rankings, &tables, options)
        }
        (RankingArg::RunIds(rankings), None) if rankings.concat().is_empty() => Ok(FitScore::default()),
        (RankingArg::RunIds(_), None) => {
            Err(Error::Invalid("ranking: run_ids take the results that they are of".into()))
        }
        (RankingArg::File(_), Some(Storage::Memory(_))) => Err(Error::Invalid(
            "ranking: a file of run_ids takes a folder; for results in memory, give a list of them".into(),
        )),
    }
}
