//! `cellsweep solve`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::export::check_free;
use super::flags::{LimitFlags, SpeedFlags, whole};
use super::inputs::{self, Input};
use super::progress::Progress;
use super::{Status, console};
use crate::engine::{Method, Runner};
use crate::error::{Error, Result, refuse};
use crate::output::disk;
use crate::report::{shown_json, why_not_won};
use crate::search::{Level, PLAY_EVENT_CAPACITY, PLAY_TICKS, Solution};
use crate::stop::{Stop, Stops};
use crate::sweep::Workforce;
use crate::text::{aligned, counted, grouped, printable, shown_path};
use crate::threads;

#[derive(Args)]
pub(super) struct Arguments {
    /// Levels, or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The folder to write: NAME.json gives NAME-solution.json, or NAME-closest.json if it is not solved
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also asks for this many living ticks of the 200
    #[arg(long, value_name = "N", default_value = "0", value_parser = whole(0..=PLAY_TICKS))]
    alive: u32,
    /// Steers the search
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true, value_parser = whole(i64::MIN..=i64::MAX))]
    seed: i64,
    #[command(flatten)]
    limits: LimitFlags,
    /// Replaces solution files that hold something else
    #[arg(long)]
    overwrite: bool,
    /// Prints each level's result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    speed: SpeedFlags,
}

#[derive(Default, Serialize)]
struct Outcome {
    name: String,
    solved: bool,
    already_won: bool,
    won_tick: Option<u32>,
    /// `None` if no layout was run to the end.
    alive_ticks: Option<u32>,
    evaluations: u64,
    seconds: f64,
    file: Option<String>,
    /// What is still wrong.
    problems: Vec<String>,
    #[serde(skip)]
    is_impossible: bool,
}

pub(super) fn main(arguments: Arguments, stop: &Stop) -> Result<Status> {
    let (inputs, workforce) = (inputs::expand(&arguments.files), arguments.speed.workforce(stop)?);
    let mut stems = HashSet::new();
    if let Some(input) = inputs.iter().find(|input| !stems.insert(stem(input))) {
        refuse!(
            "two levels would both be written as {}; solve them into different folders",
            shown_path(&output(&arguments, input, "solution"))
        );
    }
    if arguments.out.exists() && !arguments.out.is_dir() {
        refuse!("{} is a file; --out needs a folder", shown_path(&arguments.out));
    }
    disk::create_folder(&arguments.out)?;

    let (pool, mut status, mut table) = (threads::pool(workforce.threads)?, Status::Done, Vec::new());
    for input in inputs.iter().take_while(|_| !workforce.stop.is_requested()) {
        let outcome = match solve(&arguments, input, &workforce, &pool) {
            Err(Error::Stopped) => break,
            Err(error @ Error::Invalid(_)) => {
                console::error(&error);
                status = status.max(Status::BadInput);
                continue;
            }
            outcome => outcome?,
        };
        if !outcome.solved {
            console::note(format_args!(
                "{} is not solved.\n  {}",
                printable(&outcome.name),
                outcome.problems.join("\n  ")
            ));
            status = status.max(Status::GoalNotReached);
        }
        if arguments.json {
            console::print(console::json_line(json!(outcome)))?;
        } else {
            table.push(outcome.table_row());
        }
    }
    if !table.is_empty() {
        let header =
            ["level", "won_tick", "alive_ticks", "evaluations", "seconds", "result"].map(str::to_owned).to_vec();
        console::print(aligned([header].into_iter().chain(table)))?;
    }
    Ok(if workforce.stop.is_requested() { Status::Interrupted } else { status })
}

fn stem(input: &Input) -> &std::ffi::OsStr {
    input.path.file_stem().filter(|_| !input.is_standard_input()).unwrap_or("level".as_ref())
}

fn output(arguments: &Arguments, input: &Input, kind: &str) -> PathBuf {
    let mut name = stem(input).to_owned();
    name.push(format!("-{kind}.json"));
    arguments.out.join(name)
}

/// Solves one level within the limits, which also cover reading it and saving the result.
fn solve(arguments: &Arguments, input: &Input, workforce: &Workforce, pool: &rayon::ThreadPool) -> Result<Outcome> {
    let progress = Progress::new(None);
    let level = OnceLock::new();
    let describe = || {
        let (evaluations, flaws) = level.get().map_or((0, None), Level::progress);
        let flaws = flaws.map_or_else(String::new, |flaws| format!(", best so far has {flaws} flaws"));
        let seconds = progress.started.elapsed().as_secs_f64();
        format!("{}: {seconds:.0} s, {}{flaws}", printable(&input.name), counted(evaluations, "evaluation"))
    };
    let work = |stops: &Stops| solve_until(stops, arguments, input, &level, workforce.method, pool);
    let outcome = match workforce.stop.watch(arguments.limits.limits().time, || progress.show(describe), work) {
        Err(Error::Stopped) if !workforce.stop.is_requested() => Outcome {
            problems: vec!["The time limit came before the level had been read.".into()],
            ..Outcome::default()
        },
        outcome => outcome?,
    };
    let seconds = (progress.started.elapsed().as_secs_f64() * 1e3).round() / 1e3;
    Ok(Outcome { name: input.name.clone(), seconds, ..outcome })
}

/// `shown_level` is given the level once it is read, for showing its progress.
fn solve_until(
    stops: &Stops,
    arguments: &Arguments,
    input: &Input,
    shown_level: &OnceLock<Level>,
    method: Method,
    pool: &rayon::ThreadPool,
) -> Result<Outcome> {
    let document = input.read(&stops.closing)?;
    document.warnings.iter().for_each(console::warn);
    let document = document.repaired()?;
    let mut scenario = document.scenario.clone();
    scenario.settings.event_capacity = PLAY_EVENT_CAPACITY;
    let level = Level::new(scenario, arguments.alive).map_err(|error| error.within(shown_path(&input.path)))?;
    let level = shown_level.get_or_init(|| level);
    let mut outcome = Outcome::default();
    if let Some(reason) = level.obstacle() {
        return Ok(Outcome {
            problems: vec![format!("No layout can win: {reason}.")],
            is_impossible: true,
            alive_ticks: Some(0),
            ..outcome
        });
    }
    let solution = level.solve(arguments.seed, arguments.limits.limits().evaluations, method, pool, stops)?;

    let tiles: Vec<_> = solution.scenario.cells.iter().map(|cell| cell.tile).collect();
    let (bytes, closest) = (document.with_cells_moved(&tiles), output(arguments, input, "closest"));
    let file = if solution.meets_goal { output(arguments, input, "solution") } else { closest.clone() };
    if solution.meets_goal {
        check_free(&file, &bytes, arguments.overwrite)?;
    } else {
        outcome.problems = problems(&solution, arguments.alive, &mut Runner::new(method, stops.closing.clone()), &file);
    }
    disk::replace(&file, &bytes)?;
    Ok(Outcome {
        solved: solution.meets_goal,
        already_won: solution.meets_goal && solution.scenario.cells == document.scenario.cells,
        won_tick: solution.life.and_then(|life| life.won_tick),
        alive_ticks: solution.life.map(|life| life.alive_ticks),
        evaluations: solution.evaluations,
        file: Some(file.to_string_lossy().into_owned()),
        ..outcome
    })
}

fn problems(solution: &Solution, alive: u32, runner: &mut Runner, file: &Path) -> Vec<String> {
    let problems = match solution.life {
        _ if solution.seems_solved => {
            vec!["It meets the goal on a fast engine, but time ran out before reference had confirmed that.".into()]
        }
        None => vec!["Time ran out before its run had ended.".into()],
        Some(life) if life.won_tick.is_some() => {
            vec![format!(
                "It wins, but is alive in only {} of the {alive} asked for.",
                counted(life.alive_ticks, "tick")
            )]
        }
        Some(_) => why_not_won(runner, &solution.scenario, PLAY_TICKS),
    };
    [vec![format!("The closest layout is in {}.", shown_path(file))], problems].concat()
}

impl Outcome {
    fn table_row(&self) -> Vec<String> {
        let result = match self {
            Self { already_won: true, .. } => "the start layout already wins",
            Self { solved: true, .. } => "solved",
            Self { is_impossible: true, .. } => "NOT solved: impossible",
            _ => "NOT solved",
        };
        let (name, seconds) = (printable(&self.name).into_owned(), format!("{:.2}", self.seconds));
        vec![
            name,
            shown_json(&self.won_tick.into()),
            shown_json(&self.alive_ticks.into()),
            grouped(self.evaluations),
            seconds,
            result.to_owned(),
        ]
    }
}
