//! `cellsweep solve`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::flags::{LimitFlags, SpeedFlags, whole};
use super::inputs::{self, Input};
use super::progress::ProgressLine;
use super::{Status, console};
use crate::engine::Runner;
use crate::error::{Error, ErrorKind, Result, refuse};
use crate::options::RunOptions;
use crate::output::Guard;
use crate::report::why_not_won;
use crate::search::{BestLayout, LevelFiles, LevelSolver, PLAY_EVENT_CAPACITY, PLAY_TICKS};
use crate::sources::json::ScenarioFile;
use crate::stop::{Stop, Stops};
use crate::text::{aligned, counted, grouped, printable, shown_json, shown_path};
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
    /// Solves levels again, replacing the layouts that cellsweep wrote there before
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
    /// Whether the folder had a solution, which is kept.
    already_solved: bool,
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

/// What solving one level after another needs.
struct Solver<'a> {
    arguments: &'a Arguments,
    options: RunOptions,
    pool: rayon::ThreadPool,
    guard: Guard,
}

pub(super) fn main(arguments: Arguments, stop: &Stop) -> Result<Status> {
    let inputs = inputs::expand(&arguments.files);
    refuse_equal_stems(&inputs)?;
    let options = arguments.speed.applied_to(crate::cli::options(stop))?;
    let guard = Guard::new(inputs.iter().map(|input| &input.path), arguments.overwrite);
    let solver = Solver { arguments: &arguments, pool: threads::pool(options.thread_count())?, options, guard };

    let mut status = Status::Done;
    let mut table = Vec::new();
    for input in inputs.iter().take_while(|_| !stop.is_requested()) {
        let outcome = match solver.solve(input) {
            Err(Error::Stopped) => break,
            Err(error) if error.kind() == ErrorKind::Invalid => {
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
    Ok(if stop.is_requested() { Status::Interrupted } else { status })
}

fn stem(input: &Input) -> &std::ffi::OsStr {
    input.path.file_stem().filter(|_| !input.is_standard_input()).unwrap_or("level".as_ref())
}

fn refuse_equal_stems(inputs: &[Input]) -> Result<()> {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    let folded = |input| if ignores_case { stem(input).to_ascii_lowercase() } else { stem(input).to_owned() };
    let mut stems = HashSet::new();
    match inputs.iter().find(|input| !stems.insert(folded(input))) {
        Some(input) => refuse!(
            "two levels would both be written as {}-solution.json; solve them into different folders",
            shown_path(stem(input).as_ref())
        ),
        None => Ok(()),
    }
}

impl Solver<'_> {
    /// Solves one level within the limits, which also cover reading it and saving the result.
    fn solve(&self, input: &Input) -> Result<Outcome> {
        let progress = ProgressLine::spinner();
        let stop = &self.options.stop;
        let level = OnceLock::new();
        let describe = || {
            let (evaluations, flaws) = level.get().map_or((0, None), LevelSolver::progress);
            let flaws = flaws.map_or_else(String::new, |flaws| format!(", best so far has {flaws} flaws"));
            let seconds = progress.started.elapsed().as_secs_f64();
            format!("{}: {seconds:.0} s, {}{flaws}", printable(&input.name), counted(evaluations, "evaluation"))
        };
        let work = |stops: &Stops| self.solve_until(stops, input, &level);
        let outcome = match stop.watch(self.arguments.limits.limits().time, || progress.show(describe), work) {
            Err(Error::Stopped) if !stop.is_requested() => Outcome {
                problems: vec!["The time limit came before solving could start.".into()],
                ..Outcome::default()
            },
            outcome => outcome?,
        };
        let seconds = (progress.started.elapsed().as_secs_f64() * 1e3).round() / 1e3;
        Ok(Outcome { name: input.name.clone(), seconds, ..outcome })
    }

    /// `shown_level` is given the level once it is read, for showing its progress.
    fn solve_until(&self, stops: &Stops, input: &Input, shown_level: &OnceLock<LevelSolver>) -> Result<Outcome> {
        let Self { arguments, options, pool, guard } = self;
        let document = input.read_and_warn(&stops.closing)?;
        let document = stops.closing.wait_for(|| document.repaired())?;
        let mut scenario = document.scenario.clone();
        scenario.rules.event_capacity = PLAY_EVENT_CAPACITY;
        let alive = arguments.alive;
        let level = stops
            .closing
            .wait_for(move || LevelSolver::new(scenario, alive))
            .map_err(|error| error.within(shown_path(&input.path)))?;
        let level = shown_level.get_or_init(|| level);
        if let Some(reason) = level.obstacle() {
            let problems = vec![format!("No layout can win: {reason}.")];
            return Ok(Outcome { problems, is_impossible: true, alive_ticks: Some(0), ..Outcome::default() });
        }

        let files = LevelFiles::new(&document, &arguments.out, stem(input), guard);
        let may_write = files.check();
        if (may_write.is_err() || !files.is_surely_own())
            && let Some(tiles) = files.earlier_layout()
        {
            let earlier = level.try_layout(&tiles, &stops.closing)?;
            if earlier.meets_goal {
                return Ok(Outcome { already_solved: true, ..Outcome::of(&earlier, &document, &files.solution) });
            }
            stops.closing.check()?;
        }
        may_write?;
        let solution =
            level.solve(arguments.seed, arguments.limits.limits().evaluations, options.engine_choice(), pool, stops)?;
        let file = files.save(&solution)?;
        let mut outcome = Outcome::of(&solution, &document, &file);
        if !solution.meets_goal {
            let mut runner = Runner::new(options.engine_choice(), stops.closing.clone());
            outcome.problems = problems(&solution, arguments.alive, &mut runner, &file);
        } else if file != files.solution {
            console::warn(format_args!(
                "{} has appeared meanwhile, so the solution is {}",
                shown_path(&files.solution),
                shown_path(&file)
            ));
        }
        Ok(outcome)
    }
}

fn problems(solution: &BestLayout, alive: u32, runner: &mut Runner, file: &Path) -> Vec<String> {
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
    fn of(solution: &BestLayout, level: &ScenarioFile, file: &Path) -> Self {
        Self {
            solved: solution.meets_goal,
            already_won: solution.meets_goal && solution.scenario.cells == level.scenario.cells,
            won_tick: solution.life.and_then(|life| life.won_tick),
            alive_ticks: solution.life.map(|life| life.alive_ticks),
            evaluations: solution.evaluations,
            file: Some(file.to_string_lossy().into_owned()),
            ..Self::default()
        }
    }

    fn table_row(&self) -> Vec<String> {
        let result = match self {
            Self { already_won: true, .. } => "the start layout already wins",
            Self { already_solved: true, .. } => "solved before",
            Self { solved: true, .. } => "solved",
            Self { is_impossible: true, .. } => "NOT solved: impossible",
            _ => "NOT solved",
        };
        let name = printable(&self.name).into_owned();
        let seconds = format!("{:.2}", self.seconds);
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
