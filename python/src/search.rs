//! Designing boards.

use std::path::PathBuf;

use cellsweep::{Error, Input, Result, RunOptions, RunSpec, Search};
use pyo3::prelude::*;
use serde_json::json;

use crate::call::Call;
use crate::json::Json;
use crate::keywords::Keywords;
use crate::scenario::{RunFields, Spec, generated, run_fields};
use crate::score_arg::{ScoreArg, score_of};
use crate::source::ScenarioArg;

/// Returns the finds, the closest board, and the other fields of Python's `Search`.
#[pyfunction]
pub(crate) fn search(
    call: Call<'_>,
    start: Option<ScenarioArg>,
    score: Option<ScoreArg>,
    out: Option<PathBuf>,
) -> PyResult<(Vec<RunFields>, Option<Spec>, Json)> {
    call.run("run", move |keywords, options| {
        let mut search = search_of(start, keywords, options)?.score(score_of(score)?);
        if let Some(out) = &out {
            search = search.out(out);
        }
        let outcome = search.run(options)?;
        let fields = json!({
            "ranked_by": outcome.ranked_by,
            "values": outcome.values,
            "lifespan": outcome.lifespan,
            "lifespan_text": outcome.lifespan.as_ref().map(ToString::to_string),
            "reason": outcome.reason,
            "evaluations": outcome.evaluations,
            "seconds": outcome.elapsed.as_secs_f64(),
        });
        let closest = outcome.closest.map(|board| RunSpec::new("closest", board, outcome.ticks)).transpose()?;
        Ok((outcome.finds.iter().map(run_fields).collect(), closest.map(Spec::from), Json(fields)))
    })
}

fn search_of(start: Option<ScenarioArg>, mut keywords: Keywords, options: &RunOptions) -> Result<Search> {
    let goal = keywords.text("goal");
    let finds = keywords.u32("finds")?;
    let maximize = keywords.text("maximize");
    let minimize = keywords.text("minimize");
    let time_limit = keywords.seconds("time_limit")?;
    let evaluations = keywords.u64("evaluations")?;
    let overwrites = keywords.is_on("overwrite")?;
    let seed = keywords.seed()?.unwrap_or(1);
    if maximize.is_some() && minimize.is_some() {
        return Err(Error::Invalid("maximize and minimize cannot both be given; write one formula".into()));
    }
    let choices = keywords.choices()?;
    // As in the command, the one seed also generates the board or draws its layout.
    let choices = if start.is_none() || choices.draws_a_layout() { choices.seed(seed) } else { choices };
    let start = match start {
        None => generated(&choices)?,
        // The search has to know the file, so that it does not write over it.
        Some(ScenarioArg(Input::File(path, _))) => {
            choices.refuse_generator_choices().map(|()| Input::File(path, choices))?
        }
        Some(ScenarioArg(input)) => input.load(options)?.varied(&choices, options)?.into(),
    };

    let mut search = Search::new(start).seed(seed).overwrite(overwrites);
    if let Some(goal) = goal {
        search = search.goal_formula(goal);
    }
    if let Some(finds) = finds {
        search = search.finds(finds as usize);
    }
    if let Some(maximize) = maximize {
        search = search.maximize(maximize);
    }
    if let Some(minimize) = minimize {
        search = search.minimize(minimize);
    }
    if let Some(time_limit) = time_limit {
        search = search.time_limit(time_limit);
    }
    if let Some(evaluations) = evaluations {
        search = search.evaluations(evaluations);
    }
    Ok(search)
}
