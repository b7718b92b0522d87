//! Sweeps, into memory or into a folder.

use std::path::PathBuf;

use cellsweep::frontend::{Spelled, Spelling};
use cellsweep::{Error, Result, RunOptions, Sweep, SweepSummary};
use pyo3::prelude::*;
use serde_json::json;

use crate::call::Call;
use crate::json::Json;
use crate::keywords::Keywords;
use crate::results::Results;
use crate::source::ScenarioArg;

/// The keys of a plan that are no parameters.
const PLAN_KEYS: [&str; 6] = ["count", "sample", "keep", "tables", "resilience", "skip_invalid"];

/// Returns the results, and their summary as text and as a dict. That also says how many runs were `made` this time.
#[pyfunction]
pub(crate) fn sweep(
    call: Call<'_>,
    plan: Option<PathBuf>,
    levels: Option<Vec<ScenarioArg>>,
    out: Option<PathBuf>,
) -> PyResult<(Results, String, Json)> {
    call.run("run", move |keywords, options| {
        let sweep = planned(keywords, plan, levels, out.is_some(), options)?;
        match out {
            Some(folder) => {
                let outcome = sweep.save(&folder, options)?;
                // After a stop the caller raises its own exception, and should not wait for a summary.
                let summary = if outcome.was_stopped { Err(Error::Stopped) } else { outcome.summary() }?;
                Ok(described(Results::in_folder(&folder)?, &summary, outcome.made))
            }
            None => {
                let tables = sweep.tabulate(options)?;
                let summary = tables.summary().expect("these are the tables of a sweep");
                Ok(described(Results::in_memory(tables), &summary, summary.evaluated))
            }
        }
    })
}

/// Returns what the same sweep would take, as text and as a dict.
#[pyfunction]
pub(crate) fn estimate(
    call: Call<'_>,
    plan: Option<PathBuf>,
    levels: Option<Vec<ScenarioArg>>,
    out: Option<PathBuf>,
) -> PyResult<(String, Json)> {
    call.run("run", move |keywords, options| {
        let sweep = planned(keywords, plan, levels, out.is_some(), options)?;
        let estimate =
            out.map_or_else(|| sweep.estimate_in_memory(options), |folder| sweep.estimate_in(folder, options))?;
        Ok((estimate.to_string(), Json(json!(estimate))))
    })
}

fn planned(
    mut keywords: Keywords,
    plan: Option<PathBuf>,
    levels: Option<Vec<ScenarioArg>>,
    has_a_folder: bool,
    options: &RunOptions,
) -> Result<Sweep> {
    let extends = keywords.is_on("extend")?;
    if extends && !has_a_folder {
        return Err(Error::Invalid("extend takes a folder to grow; give it as out".into()));
    }
    let mut sweep = plan.map_or_else(|| Ok(Sweep::default()), Sweep::read)?.extend(extends);
    if let Some(levels) = levels {
        sweep = with_levels(sweep, levels, options)?;
    }
    with_keywords(sweep, keywords)
}

fn with_levels(sweep: Sweep, levels: Vec<ScenarioArg>, options: &RunOptions) -> Result<Sweep> {
    if let Some(paths) = ScenarioArg::all_paths(&levels) {
        return Ok(sweep.levels(paths));
    }
    Ok(sweep.levels_of(levels.iter().map(|level| level.0.load(options)).collect::<Result<Vec<_>>>()?))
}

fn with_keywords(mut sweep: Sweep, mut keywords: Keywords) -> Result<Sweep> {
    for key in PLAN_KEYS {
        if let Some(text) = keywords.text(key) {
            sweep = sweep.set(key, &text)?;
        }
    }
    if let Some(shard) = keywords.named("shard")? {
        sweep = sweep.shard(shard);
    }
    if let Some(checkpoint) = keywords.seconds("checkpoint")? {
        sweep = sweep.checkpoint(checkpoint);
    }
    Ok(sweep.overwrite(keywords.is_on("overwrite")?).choices(keywords.choices()?))
}

fn described(results: Results, summary: &SweepSummary, made: u64) -> (Results, String, Json) {
    let mut json = json!(summary);
    json["made"] = made.into();
    (results, summary.spelled(Spelling::Keywords), Json(json))
}
