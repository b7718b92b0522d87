//! `cellsweep solve`.

use std::path::PathBuf;
use std::sync::Arc;

use cellsweep::frontend::{aligned, grouped, printable, shown_json};
use cellsweep::{Move, Progress, Result, RunOptions, Solve, SolveOutcome, Stop};
use clap::Args;

use super::console;
use super::exit_status::Status;
use super::flags::{LimitFlags, ParameterFlags, SpeedFlags, whole};
use super::progress::ProgressLine;

#[derive(Args)]
#[command(
    mut_args(ParameterFlags::for_solving),
    after_help = "In both simulators, a solution wins within 200 ticks and passes the designers' test in play, and wins as loaded. \
--alive, --ticks and --win-duration set another goal, in place of that test."
)]
pub(super) struct SolveArgs {
    /// Levels, or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The folder to write: NAME.json gives NAME-solution.json, or NAME-closest.json if it is not solved
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Asks for a win with this many living ticks
    #[arg(long, value_name = "N", value_parser = whole(0..=u32::MAX))]
    alive: Option<u32>,
    /// Goes on to look for fewer moves, so that the first is a hint; without --out, they only have to win in play
    #[arg(long)]
    fewest_moves: bool,
    #[command(flatten)]
    limits: LimitFlags,
    /// Solves levels again, replacing the layouts that cellsweep wrote there before
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Prints each level's result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

pub(super) fn main(arguments: SolveArgs, options: RunOptions, stop: &Stop) -> Result<Status> {
    let mut solve = Solve::new()
        .choices(arguments.parameters.for_files(&["seed"])?)
        .fewest_moves(arguments.fewest_moves)
        .overwrite(arguments.overwrite);
    if let Some(alive) = arguments.alive {
        solve = solve.alive(alive);
    }
    if let Some(time_limit) = arguments.limits.time_limit {
        solve = solve.time_limit(time_limit);
    }
    if let Some(evaluations) = arguments.limits.evaluations {
        solve = solve.evaluations(evaluations);
    }
    let line = Arc::new(ProgressLine::spinner());
    let options = arguments.speed.applied_to(options)?.on_progress({
        let line = line.clone();
        move |progress| {
            if let Progress::Solve(progress) = progress {
                line.show(|| progress.to_string());
            }
        }
    });

    let mut status = Status::Done;
    let mut table = Vec::new();
    let mut moves = String::new();
    let mut print = |outcome: Result<SolveOutcome>| {
        let Ok(outcome) = outcome.inspect_err(console::error) else {
            status = status.max(Status::BadInput);
            return Ok(());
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
            return console::print(console::json_line(&outcome));
        }
        table.push(table_row(&outcome));
        if !outcome.moves.is_empty() {
            moves += &list_of_moves(&outcome);
        }
        Ok(())
    };
    let each = |outcome| line.suspend(|| print(outcome));
    let solved = match &arguments.out {
        Some(out) => solve.files(&arguments.files, out, &options, each),
        None => solve.files_unsaved(&arguments.files, &options, each),
    };
    line.clear();
    solved?;

    // For many levels that are saved, the lists would bury the table.
    let shows_moves = table.len() == 1 || arguments.fewest_moves || arguments.out.is_none();
    if !table.is_empty() {
        let header = ["level", "won_tick", "alive_ticks", "best_flow", "moves", "evaluations", "seconds", "result"];
        console::print(aligned([header.map(str::to_owned).to_vec()].into_iter().chain(table)))?;
        console::print(if shows_moves { moves } else { String::new() })?;
    }
    Ok(if stop.is_requested() { Status::Interrupted } else { status })
}

fn list_of_moves(outcome: &SolveOutcome) -> String {
    let line = |(step, number): (&Move, u32)| {
        vec![format!("  {number}."), printable(&step.cell).into_owned(), format!("from {} to {}", step.from, step.to)]
    };
    let shortcut = match outcome.shortcut_in_play.as_deref() {
        None => String::new(),
        Some([]) => "In play alone, the board already wins as it stands.\n".to_owned(),
        Some([step, ..]) => {
            format!("In play alone, one move wins: {} from {} to {}.\n", printable(&step.cell), step.from, step.to)
        }
    };
    // The table has the tick after one move, which can be another.
    let in_play = outcome.won_tick_in_play.map(|tick| format!("In play, it is then won in tick {tick}.\n"));
    format!(
        "\nThe moves for {}, as (column, row):\n{}{}{shortcut}",
        printable(&outcome.name),
        aligned(outcome.moves.iter().zip(1..).map(line)),
        in_play.unwrap_or_default()
    )
}

fn table_row(outcome: &SolveOutcome) -> Vec<String> {
    let result = match outcome {
        SolveOutcome { already_won: true, .. } => "the start layout already wins",
        SolveOutcome { already_solved: true, .. } => "solved before",
        SolveOutcome { solved: true, .. } => "solved",
        SolveOutcome { is_impossible: true, .. } => "NOT solved: impossible",
        _ => "NOT solved",
    };
    vec![
        printable(&outcome.name).into_owned(),
        shown_json(&outcome.won_tick.into()),
        shown_json(&outcome.alive_ticks.into()),
        shown_json(&outcome.best_flow.into()),
        shown_json(&outcome.solved.then_some(outcome.moves.len()).into()),
        grouped(outcome.evaluations),
        format!("{:.2}", outcome.elapsed.as_secs_f64()),
        result.to_owned(),
    ]
}
