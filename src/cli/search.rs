//! `cellsweep search`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cellsweep::frontend::{aligned, counted, printable, shown_json, unless_saving};
use cellsweep::{Goal, Input, Lifespan, Progress, Result, RunOptions, Search, SearchOutcome, Stop};
use clap::Args;
use serde_json::json;

use super::console;
use super::exit_status::{GOAL_NOT_REACHED, Status};
use super::flags::{LimitFlags, ParameterFlags, ScoreFlag, SpeedFlags, whole};
use super::progress::ProgressLine;

#[derive(Args)]
#[command(
    after_help = "The parameters give the grid, rocks and settings; --seed places the rocks, and steers the search."
)]
pub(super) struct SearchArgs {
    #[arg(long, default_value = "stable", value_name = "GOAL|FORMULA", allow_hyphen_values = true, help = goal_help())]
    goal: String,
    /// The folder for the finds and their tables; the best is DIR/best.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Goes on until the limit, to raise this column of runs, measures or boards, or a formula over those, within the goal
    #[arg(long, value_name = "COLUMN|FORMULA", alias = "maximise", allow_hyphen_values = true)]
    maximize: Option<String>,
    /// Goes on until the limit, to lower this column or formula
    #[arg(
        long,
        value_name = "COLUMN|FORMULA",
        alias = "minimise",
        allow_hyphen_values = true,
        conflicts_with = "maximize"
    )]
    minimize: Option<String>,
    #[command(flatten)]
    score: ScoreFlag,
    /// Improves this board, instead of designing one from the parameters
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Finds this many boards that really differ
    #[arg(long, value_name = "K", default_value = "1", value_parser = whole(0..=u32::MAX))]
    finds: u32,
    #[command(flatten)]
    limits: LimitFlags,
    /// Removes what cellsweep wrote in the folder before
    #[arg(long)]
    overwrite: bool,
    /// Prints each find's row as JSON, the best with its lifespan; or else why there is none
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

fn goal_help() -> String {
    let goals: String = Goal::ALL.iter().map(|goal| format!("\n{}: {}", goal.name(), goal.meaning())).collect();
    format!(
        "What a board must be: one of these, a condition such as \"strained_cells <= 10\", or both with a comma between{goals}"
    )
}

impl SearchArgs {
    fn search(&self) -> Result<Search> {
        let start = match &self.from {
            Some(file) => Input::File(file.clone(), self.parameters.for_files(&["seed"])?),
            None => self.parameters.generated()?,
        };
        let mut search = Search::new(start)
            .goal_formula(&self.goal)
            .finds(self.finds as usize)
            .seed(self.parameters.choices()?.first_seed());
        if let Some(maximize) = &self.maximize {
            search = search.maximize(maximize);
        }
        if let Some(minimize) = &self.minimize {
            search = search.minimize(minimize);
        }
        if let Some(time_limit) = self.limits.time_limit {
            search = search.time_limit(time_limit);
        }
        if let Some(evaluations) = self.limits.evaluations {
            search = search.evaluations(evaluations);
        }
        Ok(search.score(self.score.read()?).out(&self.out).overwrite(self.overwrite))
    }
}

pub(super) fn main(arguments: SearchArgs, options: RunOptions, stop: &Stop) -> Result<Status> {
    let SearchArgs { finds: wanted, json, .. } = arguments;
    let search = arguments.search()?;
    let line = Arc::new(ProgressLine::spinner());
    let options = arguments.speed.applied_to(options)?.on_progress({
        let line = line.clone();
        let stop = stop.clone();
        move |progress| match progress {
            Progress::Search(progress) if progress.is_overdue => unless_saving(&stop, || exit_in_mid_step(&line, json)),
            Progress::Search(progress) => line.show(|| progress.to_string()),
            _ => {}
        }
    });
    let outcome = search.run(&options);
    line.clear();
    let outcome = outcome?;

    if let Some(reason) = &outcome.reason {
        give_up(reason, Some(&outcome), json)?;
    } else {
        console::note(format_args!(
            "Found {} of {} after {} in {:.1} s.",
            outcome.finds.len(),
            outcome.wanted,
            counted(outcome.evaluations, "evaluation"),
            outcome.elapsed.as_secs_f64()
        ));
        print_finds(&outcome, json)?;
    }
    if outcome.was_stopped {
        return Ok(Status::Interrupted);
    }
    Ok(if outcome.finds.len() < wanted as usize { Status::GoalNotReached } else { Status::Done })
}

/// On a board of hundreds of thousands of cells, a step that cannot be stopped can take seconds.
fn exit_in_mid_step(line: &ProgressLine, json: bool) {
    line.clear();
    let _ = give_up("The time limit came in the middle of a long step, before there was a board to save.", None, json);
    std::process::exit(GOAL_NOT_REACHED.into());
}

fn give_up(reason: &str, outcome: Option<&SearchOutcome>, json: bool) -> Result<()> {
    let closest = outcome.and_then(|outcome| outcome.closest_file.as_deref()).map(Path::to_string_lossy);
    let lifespan = outcome.and_then(|outcome| outcome.lifespan.as_ref());
    console::note(reason);
    if let Some(lifespan) = lifespan {
        console::note(lifespan);
    }
    let result = json!({ "found": false, "reason": reason, "closest": closest, "lifespan": lifespan });
    if json { console::print(console::json_line(result)) } else { Ok(()) }
}

fn print_finds(outcome: &SearchOutcome, json: bool) -> Result<()> {
    let mut rows: Vec<_> = outcome.finds.iter().map(|find| json!(find)).collect();
    for (row, &value) in rows.iter_mut().zip(&outcome.values) {
        if row.get(&outcome.ranked_by).is_none() {
            row[&outcome.ranked_by] = value.into();
        }
    }
    rows[0]["lifespan"] = json!(outcome.lifespan);
    rows.sort_by_key(|row| row["run_id"].as_u64());
    let rows = rows.into_iter();
    if json {
        return console::print(rows.map(console::json_line).collect::<String>());
    }
    let mut keys = vec!["run_id", "name", "total_score", "strained_cells", "healthy", "largest_group", "quality_index"];
    keys.extend(outcome.finds[0].terms().keys().map(String::as_str));
    keys.extend(Some(outcome.ranked_by.as_str()).filter(|name| !keys.contains(name)));
    let rows = rows.map(|row| keys.iter().map(|&key| shown_json(&row[key])).collect());
    let table = aligned([keys.iter().map(|key| printable(key).into()).collect()].into_iter().chain(rows));
    let best = &outcome.finds[0];
    let command = best.spec().command().unwrap_or_default();
    let unknown = || "The search ended before it was known how long it lasts.".to_owned();
    let lifespan = outcome.lifespan.as_ref().map_or_else(unknown, Lifespan::to_string);
    console::print(format_args!("{table}\n{}\nThe best: {command}\n{lifespan}\n", best.map()))
}
