//! `cellsweep search`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::Args;
use serde_json::json;

use super::flags::{LimitFlags, ParameterFlags, SpeedFlags, whole};
use super::inputs::{self, Input};
use super::progress::ProgressLine;
use super::signals::LAST_WORDS;
use super::{GOAL_NOT_REACHED, Status, console};
use crate::error::{Error, Result};
use crate::folder::FileName;
use crate::output::Guard;
use crate::parameters::Parameters;
use crate::query::{Replay, RunSpec};
use crate::report::map;
use crate::score::{Flag, Summary, strain_allowance};
use crate::search::{Closest, DesignSpace, Designer, Find, FindsFolder, Goal, Objective, SearchOptions, Shortfall};
use crate::stop::{self, GRACE, Stop, Stops};
use crate::tables::{Record, Table};
use crate::text::{aligned, counted, grouped, shown_json, shown_path};
use crate::threads;

#[derive(Args)]
#[command(
    after_help = "The parameters give the grid, rocks and settings; --seed places the rocks, and steers the search."
)]
pub(super) struct Arguments {
    /// What a board must be
    #[arg(long, default_value = "stable", ignore_case = true)]
    goal: Goal,
    /// The folder for the finds and their tables; the best is DIR/best.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Goes on until the limit, to raise this column of runs or measures within the goal
    #[arg(long, value_name = "COLUMN", alias = "maximise")]
    maximize: Option<String>,
    /// Likewise, to lower it
    #[arg(long, value_name = "COLUMN", alias = "minimise", conflicts_with = "maximize")]
    minimize: Option<String>,
    /// Improves this board, instead of designing one from the parameters
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Finds this many boards that really differ
    #[arg(long, value_name = "K", default_value = "1", value_parser = whole(1..=1_000u16))]
    finds: u16,
    #[command(flatten)]
    limits: LimitFlags,
    /// Removes what cellsweep wrote in the folder before
    #[arg(long)]
    overwrite: bool,
    /// Prints each find's row as JSON, or else why there is none
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

impl Arguments {
    fn space(&self, from: Option<&Input>, stop: &Stop) -> Result<DesignSpace> {
        let Some(input) = from else {
            return self
                .parameters
                .single()
                .and_then(|(parameters, seed)| DesignSpace::generated(parameters, seed, stop));
        };
        let document = input.read_and_warn(stop)?;
        let spec =
            RunSpec::from_file(String::new(), &input.path, document.scenario, &self.parameters.for_files(&["seed"])?);
        DesignSpace::around(spec.scenario, spec.parameters.ticks)
    }

    fn search_options(&self) -> Result<SearchOptions> {
        let column = self.maximize.as_ref().or(self.minimize.as_ref());
        let objective = column.map(|column| Objective::new(column, self.minimize.is_some())).transpose()?;
        let seed = self.parameters.choices()?.first_seed();
        let most_evaluations = self.limits.limits().evaluations;
        Ok(SearchOptions { goal: self.goal, objective, finds: self.finds.into(), seed, most_evaluations })
    }
}

/// What the thread that keeps the time knows of the search.
enum Stage {
    /// There is no find yet. The text describes the progress.
    Seeking(String),
    Improving(String),
    /// Saving and printing the result, which no limit cuts short.
    Ending,
}

pub(super) fn main(arguments: Arguments, stop: &Stop) -> Result<Status> {
    let progress = ProgressLine::spinner();
    let time_limit = arguments.limits.limits().time;
    let stage = Mutex::new(Stage::Seeking("drawing up blueprints".to_owned()));
    let stage = || stage.lock().unwrap_or_else(PoisonError::into_inner);
    let heartbeat = || {
        let elapsed = progress.started.elapsed();
        let stage = stage();
        if let Stage::Seeking(description) | Stage::Improving(description) = &*stage {
            progress.show(|| format!("{:.0} s: {description}", elapsed.as_secs_f64()));
        }
        if matches!(*stage, Stage::Seeking(_))
            && time_limit.is_some_and(|limit| elapsed.saturating_sub(limit) > GRACE + LAST_WORDS)
        {
            stop::unless_saving(|| exit_in_mid_step(&arguments, &progress));
        }
    };
    let work = |stops: &Stops| search(&arguments, stops, &progress, |new| *stage() = new);
    match stop.watch(time_limit, heartbeat, work) {
        Ok(_) if stop.is_requested() => Ok(Status::Interrupted),
        Err(Error::Stopped) if !stop.is_requested() => {
            progress.clear();
            give_up(&arguments, "The time limit came before there was a board to start from.", None)
        }
        result => result,
    }
}

/// On a board of hundreds of thousands of cells, a step that cannot be stopped can take seconds.
fn exit_in_mid_step(arguments: &Arguments, progress: &ProgressLine) {
    progress.clear();
    let _ =
        give_up(arguments, "The time limit came in the middle of a long step, before there was a board to save.", None);
    std::process::exit(GOAL_NOT_REACHED.into());
}

fn search(arguments: &Arguments, stops: &Stops, progress: &ProgressLine, enter: impl Fn(Stage)) -> Result<Status> {
    let search_options = arguments.search_options()?;
    let options = arguments.speed.applied_to(crate::cli::options(&stops.work))?;
    let from = arguments.from.as_deref().map(inputs::one).transpose()?;
    let access = super::access(Guard::new(from.iter().map(|input| &input.path), arguments.overwrite), &stops.closing);
    FindsFolder::check(&arguments.out, &search_options, &access)?;
    let space = arguments.space(from.as_ref(), &stops.closing)?;
    if let Some(reason) = space.obstacle() {
        enter(Stage::Ending);
        progress.clear();
        return give_up(arguments, &format!("No such board can be {}: {reason}.", search_options.goal.name()), None);
    }
    let mut finds = FindsFolder::open(&arguments.out, &space, &search_options, access)?;
    let pool = threads::pool(options.thread_count())?;
    let mut search = Designer::new(&space, &search_options, options.engine_choice(), &pool, stops);
    let closest = search.run(&mut |search, has_changed| {
        if has_changed {
            finds.save(&search.finds())?;
        }
        enter(describe(search, &space, &search_options));
        Ok(())
    })?;
    enter(Stage::Ending);
    let closest =
        closest.map(|closest| finds.save_closest(&closest.scenario).map(|file| (closest, file))).transpose()?;
    progress.clear();
    let seconds = progress.started.elapsed().as_secs_f64();
    let effort = format!("{} in {seconds:.1} s", counted(search.evaluations(), "evaluation"));
    if let Some((closest, file)) = closest {
        return give_up(arguments, &why_no_find(&closest, &file, search_options.goal, &effort), Some(&file));
    }

    let found = search.finds();
    let wanted = counted(search_options.finds, &format!("{} board", search_options.goal.name()));
    console::note(format_args!("Found {} of {wanted} after {effort}.", found.len()));
    print_finds(arguments, &search_options, &finds, found[0], space.ticks())?;
    Ok(if found.len() < search_options.finds { Status::GoalNotReached } else { Status::Done })
}

fn describe(search: &Designer<'_>, space: &DesignSpace, search_options: &SearchOptions) -> Stage {
    let finds = search.finds();
    let evaluations = counted(search.evaluations(), "evaluation");
    match (finds.first(), search.fewest_strained()) {
        (Some(best), _) => {
            let column = search_options.objective.map_or("total_score", |objective| objective.0.field.heading.name);
            Stage::Improving(format!(
                "{evaluations}, {} of {} found, best {column} {}",
                finds.len(),
                search_options.finds,
                (best.merit().abs() * 1e3).round() / 1e3
            ))
        }
        (None, strained) => {
            let allowed = strain_allowance(space.template().cells.len() as u32);
            Stage::Seeking(format!(
                "{evaluations}, best so far {} strained cells of at most {allowed}",
                strained.map_or("-".to_owned(), grouped)
            ))
        }
    }
}

fn give_up(arguments: &Arguments, reason: &str, closest: Option<&Path>) -> Result<Status> {
    console::note(reason);
    if arguments.json {
        console::print(console::json_line(
            json!({ "found": false, "reason": reason, "closest": closest.map(Path::to_string_lossy) }),
        ))?;
    }
    Ok(Status::GoalNotReached)
}

fn why_no_find(closest: &Closest, file: &Path, goal: Goal, effort: &str) -> String {
    let file = shown_path(file);
    let fault = match &closest.shortfall {
        Shortfall::NotRun => {
            return format!("The search ended, after {effort}, before any run had. The board to start from is {file}.");
        }
        Shortfall::Unconfirmed => {
            return format!(
                "{file} is stable on a fast engine, but the search ended, after {effort}, before reference had confirmed it as {}.",
                goal.name()
            );
        }
        Shortfall::NotStable(summary) => failed_flags(summary),
        Shortfall::NotHealthy(measures) => format!(
            "is stable, with largest_group {} and reacting_cells {}; healthy takes over half of the cells in each",
            measures.largest_group, measures.reacting_cells
        ),
    };
    format!("No {} board after {effort}. The closest, {file}, {fault}.", goal.name())
}

fn failed_flags(summary: &Summary) -> String {
    let failure = |flag: Flag| {
        let condition = summary.condition(flag);
        let value = grouped(condition.value);
        let requirement = condition.requirement();
        format!("fails {} ({} is {value}, and must be {requirement})", flag.name(), condition.column)
    };
    Flag::ALL.into_iter().filter(|&flag| !summary.has(flag)).map(failure).collect::<Vec<_>>().join(", and ")
}

fn print_finds(
    arguments: &Arguments,
    search_options: &SearchOptions,
    finds: &FindsFolder,
    best: &Find,
    ticks: u32,
) -> Result<()> {
    let rows = finds.rows();
    let joined = rows.records(Table::Runs).into_iter().zip(rows.records(Table::Measures));
    let records: Vec<Record> = joined.map(|(run, measures)| run.into_iter().chain(measures).collect()).collect();
    if arguments.json {
        return console::print(records.into_iter().map(console::json_line).collect::<String>());
    }
    let mut keys = vec!["run_id", "name", "total_score", "strained_cells", "healthy", "largest_group", "calm_index"];
    keys.extend(
        search_options.objective.map(|objective| objective.0.field.heading.name).filter(|name| !keys.contains(name)),
    );
    let rows = records.iter().map(|record| keys.iter().map(|&key| shown_json(&record[key])).collect());
    let table = aligned([keys.iter().map(|&key| key.to_owned()).collect()].into_iter().chain(rows));

    let file = FileName::Best.path_in(&arguments.out);
    let board = map(&best.scenario, |cell| best.strained[cell]);
    let command = Replay::of_copy(&file, best.scenario.rules).instruction(&Parameters::of_file(&best.scenario, ticks));
    console::print(format_args!("{table}\n{board}\nThe best: {command}\n"))
}
