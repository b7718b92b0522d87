//! `cellsweep levels check`.

use std::path::PathBuf;
use std::sync::Arc;

use cellsweep::frontend::{aligned, counted, grouped, printable, shown_json};
use cellsweep::{CheckLevels, LevelCheck, Progress, Result, RunOptions};
use clap::Args;
use serde_json::Value as Json;
use serde_json::json;

use super::console;
use super::exit_status::Status;
use super::flags::{SettingFlags, SpeedFlags, whole};
use super::progress::ProgressLine;

/// The columns that a table of levels starts with.
pub(super) const LEVEL_COLUMNS: [&str; 7] =
    ["level", "grid", "cells", "won_tick", "alive_ticks", "best_flow", "difficulty"];

#[derive(Args)]
#[command(after_help = "\
A level is NAME.json, with NAME-solution.json and perhaps NAME-definition.json beside it. The winning tick, the living \
ticks and the best Flow are the solution's, in 200 ticks of play. Difficulty is a model's figure, with no data on people behind it.

Exit status: 0 if no level has a problem, 3 if any has.")]
pub(super) struct LevelsCheckArgs {
    /// Folders of levels, or single starts
    #[arg(value_name = "FOLDER", required = true)]
    paths: Vec<PathBuf>,
    /// Draws the layouts from which difficulty is estimated
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true, value_parser = whole(i64::MIN..=i64::MAX))]
    seed: i64,
    /// Prints each level's result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

pub(super) fn main(arguments: LevelsCheckArgs, options: RunOptions) -> Result<Status> {
    let line = Arc::new(ProgressLine::spinner());
    let options = arguments.speed.applied_to(options)?.on_progress(show_checked(&line));
    let mut table = vec![LEVEL_COLUMNS.into_iter().chain(["problems"]).map(str::to_owned).collect()];
    let mut details = Vec::new();
    let check = CheckLevels::new(&arguments.paths).seed(arguments.seed).choices(arguments.settings.0.choices()?);
    let checked = check.for_each(&options, |check| {
        table.push(table_row(&check));
        if !check.problems.is_empty() {
            details.push(detail(&check));
        }
        if arguments.json { line.suspend(|| console::print(console::json_line(&check))) } else { Ok(()) }
    });
    line.clear();
    checked?;

    let levels = counted(table.len() - 1, "level");
    if !arguments.json {
        console::print(aligned(table))?;
    }
    for detail in &details {
        console::note(detail);
    }
    if details.is_empty() {
        console::note(format_args!("No problem in {levels}."));
        return Ok(Status::Done);
    }
    console::note(format_args!("Problems in {} of {levels}.", grouped(details.len() as u64)));
    Ok(Status::GoalNotReached)
}

/// A listener that shows how many levels have been checked.
pub(super) fn show_checked(line: &Arc<ProgressLine>) -> impl Fn(&Progress) + use<> {
    let line = line.clone();
    move |progress| {
        if let Progress::Runs { done, total, .. } = *progress {
            line.show(|| format!("{} of {} checked", grouped(done), counted(total, "level")));
        }
    }
}

fn detail(check: &LevelCheck) -> String {
    check.problems.iter().fold(printable(&check.name).into_owned(), |text, problem| format!("{text}\n  {problem}"))
}

fn table_row(check: &LevelCheck) -> Vec<String> {
    let mut row = level_cells(&json!(check));
    row.push(check.problem_codes().join(" "));
    row
}

/// What a table shows under [`LEVEL_COLUMNS`], from the JSON of a level that is checked or made.
pub(super) fn level_cells(level: &Json) -> Vec<String> {
    let grid = level["width"].as_u64().map(|width| format!("{width} × {}", level["height"]));
    let difficulty = level["difficulty"].as_f64().map(|bits| format!("{bits:.1}"));
    let [name, cells, won_tick, alive_ticks, best_flow] =
        ["name", "cells", "won_tick", "alive_ticks", "best_flow"].map(|key| shown_json(&level[key]));
    vec![name, shown_json(&grid.into()), cells, won_tick, alive_ticks, best_flow, shown_json(&difficulty.into())]
}
