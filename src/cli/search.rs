//! `cellsweep search`.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::Args;
use serde_json::json;

use super::flags::{LimitFlags, ParameterFlags, SpeedFlags, whole};
use super::progress::Progress;
use super::{Status, console, inputs};
use crate::engine::Runner;
use crate::error::Result;
use crate::folder::{BEST, Existing};
use crate::measures::{Detail, Study};
use crate::query::Subject;
use crate::report::{map, shown_json};
use crate::scenario::Scenario;
use crate::score::{Flag, strain_allowance};
use crate::search::{Brief, Finds, Goal, Objective, Search, Space};
use crate::stop::Stop;
use crate::sweep::Workforce;
use crate::tables::{Record, Table};
use crate::text::{aligned, counted, grouped, shell_word, shown_path};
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
    fn space(&self) -> Result<Space> {
        let Some(path) = &self.from else {
            return self.parameters.single().and_then(|(parameters, seed)| Space::generated(parameters, seed));
        };
        let document = inputs::read_one(path)?;
        let subject = Subject::from_file(String::new(), document.scenario, &self.parameters.for_files(&["seed"])?);
        Space::around(subject.scenario, subject.parameters.ticks)
    }

    fn brief(&self) -> Result<Brief> {
        let column = self.maximize.as_ref().or(self.minimize.as_ref());
        let objective = column.map(|column| Objective::new(column, self.minimize.is_some())).transpose()?;
        let (seed, most_evaluations) = (self.parameters.request()?.first_seed(), self.limits.limits().evaluations);
        Ok(Brief { goal: self.goal, objective, finds: self.finds.into(), seed, most_evaluations })
    }
}

pub(super) fn main(arguments: Arguments) -> Result<Status> {
    let (space, brief) = (arguments.space()?, arguments.brief()?);
    let workforce = arguments.speed.workforce(console::stop_on_signals()?)?;
    if let Some(reason) = space.obstacle() {
        return give_up(&arguments, &format!("No such board can be {}: {reason}.", brief.goal.name()), None);
    }
    let existing = if arguments.overwrite { Existing::Overwrite } else { Existing::Refuse };
    let (mut finds, pool) = (Finds::open(&arguments.out, &space, &brief, existing)?, threads::pool(workforce.threads)?);

    let (progress, state) = (Progress::new(None), Mutex::new("drawing up blueprints".to_owned()));
    let state = || state.lock().unwrap_or_else(PoisonError::into_inner);
    let heartbeat = || progress.show(|| format!("{:.0} s: {}", progress.started.elapsed().as_secs_f64(), state()));
    let (evaluations, closest) = arguments.limits.limits().watch(&workforce.stop, heartbeat, |stop| {
        let mut search = Search::new(&space, &brief, workforce.method, &pool, stop);
        search.run(&mut |search, has_changed| {
            if has_changed {
                finds.save(&search.finds())?;
            }
            *state() = describe(search, &space, &brief);
            Ok(())
        })?;
        Ok::<_, crate::Error>((search.evaluations(), search.closest()))
    })?;
    let effort = format!("{} in {:.1} s", counted(evaluations, "evaluation"), progress.started.elapsed().as_secs_f64());
    drop(progress);

    let rows = finds.rows();
    let records: Vec<Record> = rows
        .records(Table::Runs)
        .into_iter()
        .zip(rows.records(Table::Measures))
        .map(|(run, measures)| run.into_iter().chain(measures).collect())
        .collect();
    let status = if records.is_empty() {
        let (file, wrong) = (finds.save_closest(&closest)?, what_is_wrong(&closest, space.ticks(), &workforce));
        give_up(
            &arguments,
            &format!("No {} board after {effort}. The closest, {}, {wrong}.", brief.goal.name(), shown_path(&file)),
            Some(&file),
        )?
    } else {
        console::note(format_args!(
            "Found {} of {} after {effort}.",
            records.len(),
            counted(brief.finds, &format!("{} board", brief.goal.name()))
        ));
        print_finds(&arguments, &brief, &space, records.as_slice())?;
        if records.len() < brief.finds { Status::GoalNotReached } else { Status::Done }
    };
    Ok(if workforce.stop.is_requested() { Status::Interrupted } else { status })
}

fn describe(search: &Search<'_>, space: &Space, brief: &Brief) -> String {
    let (finds, evaluations) = (search.finds(), counted(search.evaluations(), "evaluation"));
    match (finds.first(), search.fewest_strained()) {
        (Some(best), _) => {
            let column = brief.objective.map_or("total_score", |objective| objective.0.field.heading.name);
            format!(
                "{evaluations}, {} of {} found, best {column} {}",
                finds.len(),
                brief.finds,
                (best.merit().abs() * 1e3).round() / 1e3
            )
        }
        (None, strained) => {
            let allowed = strain_allowance(space.template().cells.len() as u32);
            format!(
                "{evaluations}, best so far {} strained cells of at most {allowed}",
                strained.map_or("-".to_owned(), grouped)
            )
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

fn what_is_wrong(scenario: &Scenario, ticks: u32, workforce: &Workforce) -> String {
    let detail = Detail::MEASURES;
    let study =
        Study::without_resilience(&mut Runner::new(workforce.method, Stop::default()), scenario, ticks, detail, ());
    let Some((summary, measures)) = study.and_then(|study| Some((study.summary, study.measures?))) else {
        return "was not run".into();
    };
    let failure = |flag: Flag| {
        let condition = summary.condition(flag);
        format!(
            "fails {} ({} is {}, and must be {})",
            flag.name(),
            condition.column,
            grouped(condition.value),
            condition.requirement()
        )
    };
    match Flag::ALL.into_iter().filter(|&flag| !summary.has(flag)).map(failure).collect::<Vec<_>>() {
        failures if !failures.is_empty() => failures.join(", and "),
        _ => format!(
            "is stable, with largest_group {} and reacting_cells {}; healthy takes over half of the cells in each",
            measures.largest_group, measures.reacting_cells
        ),
    }
}

fn print_finds(arguments: &Arguments, brief: &Brief, space: &Space, records: &[Record]) -> Result<()> {
    if arguments.json {
        return console::print(records.iter().cloned().map(console::json_line).collect::<String>());
    }
    let mut keys = vec!["run_id", "name", "total_score", "strained_cells", "healthy", "largest_group", "calm_index"];
    keys.extend(brief.objective.map(|objective| objective.0.field.heading.name).filter(|name| !keys.contains(name)));
    let rows = records.iter().map(|record| keys.iter().map(|&key| shown_json(&record[key])).collect());
    let table = aligned([keys.iter().map(|&key| key.to_owned()).collect()].into_iter().chain(rows));

    let file = arguments.out.join(BEST);
    let scenario = Scenario { settings: space.template().settings, ..Scenario::read(&file)? };
    let mut runner = Runner::new(crate::Engine::Auto.into(), Stop::default());
    let run = runner.observe(&scenario, space.ticks(), ());
    let board = map(&scenario, |cell| run.as_ref().is_some_and(|run| run.cells[cell].strain() > 0));
    let flags = format!(
        "{} --ticks {} --event-capacity {}",
        shell_word(&file.to_string_lossy()),
        space.ticks(),
        scenario.settings.event_capacity
    );
    console::print(format_args!("{table}\n{board}\nThe best: cellsweep run {flags}\n"))
}
