//! Solving levels.

use std::path::PathBuf;

use cellsweep::{Error, Result, RunSpec, Solve, SolveOutcome};
use pyo3::prelude::*;
use serde_json::json;

use crate::call::Call;
use crate::json::Json;
use crate::keywords::Keywords;
use crate::scenario::{Spec, rearranged_name};
use crate::source::ScenarioArg;

/// The fields of Python's `Solution`: its layout, and all others.
type SolutionFields = (Option<Spec>, Json);

#[pyfunction]
pub(crate) fn solve(call: Call<'_>, level: ScenarioArg) -> PyResult<SolutionFields> {
    call.run("level", move |keywords, options| {
        let level = level.0.load(options)?;
        let mut outcome = solve_of(keywords)?.level(level.scenario(), options).map_err(|error| match error {
            Error::Invalid(message) => Error::Invalid(format!("solving {}: {message}", level.title())),
            other => other,
        })?;
        outcome.name = level.title();
        fields(outcome)
    })
}

#[pyfunction]
pub(crate) fn solve_files(call: Call<'_>, paths: Vec<PathBuf>, out: Option<PathBuf>) -> PyResult<Vec<SolutionFields>> {
    call.run("level", move |mut keywords, options| {
        let overwrites = keywords.is_on("overwrite")?;
        let solve = solve_of(keywords)?.overwrite(overwrites);
        let mut solutions = Vec::new();
        let each = |outcome: Result<SolveOutcome>| outcome.and_then(fields).map(|solution| solutions.push(solution));
        match out {
            Some(out) => solve.files(paths, out, options, each),
            None => solve.files_unsaved(paths, options, each),
        }?;
        Ok(solutions)
    })
}

fn solve_of(mut keywords: Keywords) -> Result<Solve> {
    let mut solve = Solve::new().fewest_moves(keywords.is_on("fewest_moves")?);
    if let Some(alive) = keywords.u32("alive")? {
        solve = solve.alive(alive);
    }
    if let Some(time_limit) = keywords.seconds("time_limit")? {
        solve = solve.time_limit(time_limit);
    }
    if let Some(evaluations) = keywords.u64("evaluations")? {
        solve = solve.evaluations(evaluations);
    }
    let choices = keywords.choices()?;
    choices.refuse_generator_choices().map(|()| solve.choices(choices))
}

fn fields(outcome: SolveOutcome) -> Result<SolutionFields> {
    let mut json = json!(outcome);
    json["impossible"] = outcome.is_impossible.into();
    let layout =
        outcome.layout.map(|layout| RunSpec::new(rearranged_name(&outcome.name), layout, outcome.ticks)).transpose()?;
    Ok((layout.map(Spec::from), Json(json)))
}
