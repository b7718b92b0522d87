//! Checking, making and completing levels.

use std::path::PathBuf;

use cellsweep::frontend::parse_chance;
use cellsweep::{CheckLevels, CompleteLevels, LevelCheck, MakeLevels, MakeOutcome, Result, RunSpec, Scenario};
use pyo3::prelude::*;
use serde_json::Value;
use serde_json::json;

use crate::call::Call;
use crate::json::Json;
use crate::keywords::Keywords;
use crate::scenario::{Spec, rearranged_name};

/// The fields of Python's `LevelCheck` or `MadeLevel`: its start, its solution, and all others.
type LevelFields = (Option<Spec>, Option<Spec>, Json);
/// Those of a `MadeLevel`, and of its `before`.
type MadeFields = (LevelFields, Option<LevelFields>);

#[pyfunction]
pub(crate) fn check_levels(call: Call<'_>, paths: Vec<PathBuf>) -> PyResult<Vec<LevelFields>> {
    call.run("level", move |mut keywords, options| {
        let mut check = CheckLevels::new(paths);
        if let Some(seed) = keywords.seed()? {
            check = check.seed(seed);
        }
        check.choices(keywords.choices()?).collect(options)?.into_iter().map(check_fields).collect()
    })
}

#[pyfunction]
pub(crate) fn make_levels(call: Call<'_>, out: Option<PathBuf>) -> PyResult<Vec<MadeFields>> {
    call.run("level", move |keywords, options| {
        let make = make_of(keywords)?;
        let Some(out) = out else { return make.collect(options)?.into_iter().map(made_fields).collect() };
        let mut levels = Vec::new();
        make.save(out, options, |outcome| outcome.and_then(made_fields).map(|level| levels.push(level)))?;
        Ok(levels)
    })
}

#[pyfunction]
pub(crate) fn complete_levels(call: Call<'_>, paths: Vec<PathBuf>, out: Option<PathBuf>) -> PyResult<Vec<MadeFields>> {
    call.run("level", move |mut keywords, options| {
        let mut complete = CompleteLevels::new(paths);
        if let Some(out) = &out {
            complete = complete.out(out);
        }
        if let Some(seed) = keywords.seed()? {
            complete = complete.seed(seed);
        }
        if let Some(time_limit) = keywords.seconds("time_limit")? {
            complete = complete.time_limit(time_limit);
        }
        let complete = complete.overwrite(keywords.is_on("overwrite")?).choices(keywords.choices()?);
        let mut levels = Vec::new();
        complete.save(options, |outcome| outcome.and_then(made_fields).map(|level| levels.push(level)))?;
        Ok(levels)
    })
}

fn make_of(mut keywords: Keywords) -> Result<MakeLevels> {
    let mut make = MakeLevels::parse(&keywords.text("numbers").unwrap_or_default())?;
    if let Some(seed) = keywords.seed()? {
        make = make.seed(seed);
    }
    if let Some(difficulty) = keywords.named("difficulty")? {
        make = make.difficulty(difficulty);
    }
    if let Some(producers) = keywords.u32("producers")? {
        make = make.producers(producers);
    }
    if let Some(mycos) = keywords.u32("mycos")? {
        make = make.mycos(mycos);
    }
    if let Some(rocks) = keywords.u32("rocks")? {
        make = make.rocks(rocks);
    }
    if let Some(resources) = keywords.u32("resources")? {
        make = make.resources(resources);
    }
    if let Some(relay) = keywords.parsed("relay", parse_chance)? {
        make = make.relay(relay);
    }
    if let Some(time_limit) = keywords.seconds("time_limit")? {
        make = make.time_limit(time_limit);
    }
    Ok(make.overwrite(keywords.is_on("overwrite")?).choices(keywords.choices()?))
}

fn check_fields(check: LevelCheck) -> Result<LevelFields> {
    let json = json!(check);
    level_fields(&check.name, [check.start, check.solution], json)
}

fn made_fields(made: MakeOutcome) -> Result<MadeFields> {
    let json = json!(made);
    Ok((
        level_fields(&made.name, [made.start, made.solution], json)?,
        made.before.map(|check| check_fields(*check)).transpose()?,
    ))
}

/// The start and the solution run for as long as their files would.
fn level_fields(name: &str, [start, solution]: [Option<Scenario>; 2], json: Value) -> Result<LevelFields> {
    let spec = |name: String, level: Option<Scenario>| {
        let spec = |level: Scenario| {
            let ticks = level.ticks();
            RunSpec::new(name, level, ticks).map(Spec::from)
        };
        level.map(spec).transpose()
    };
    Ok((spec(name.to_owned(), start)?, spec(rearranged_name(name), solution)?, Json(json)))
}
