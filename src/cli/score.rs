//! `cellsweep score`, and its subcommands.

use std::path::PathBuf;
use std::sync::Arc;

use cellsweep::{CheckScore, FitScore, Folder, Result, RunOptions, Score};
use clap::{Args, Subcommand};

use super::console;
use super::exit_status::Status;
use super::flags::{ParameterFlags, ScoreFlag, SpeedFlags};
use super::progress::ProgressLine;

#[derive(Subcommand)]
pub(super) enum ScoreCommand {
    /// Tests whether a score rewards one broad circuit that works, and nothing else
    Check(ScoreCheckArgs),
    /// Finds the weights under which a sum of terms agrees with your ranking of some boards
    Fit(ScoreFitArgs),
}

#[derive(Args)]
#[command(after_help = "Exit status: 0 if the score passes, 3 if it does not.")]
pub(super) struct ScoreCheckArgs {
    /// A column or formula of which higher is better, or a score file
    #[arg(value_name = "FORMULA|FILE", allow_hyphen_values = true)]
    score: PathBuf,
    /// A folder of results, in which to see how the terms are spread, and which say the same
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Saves the exploit, if there is one, as a scenario file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replaces that file; one that cellsweep did not write is kept as FILE.kept
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Prints it all as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    speed: SpeedFlags,
}

#[derive(Args)]
pub(super) struct ScoreFitArgs {
    /// A text file with a scenario's path on each line, best first; an empty line starts another ranking
    #[arg(value_name = "RANKING")]
    ranking: PathBuf,
    /// The columns or formulas to weigh; one of which less is better takes a minus, as in -hoarding
    #[arg(long, value_name = "A,B,…", required = true, allow_hyphen_values = true)]
    terms: Vec<String>,
    /// Takes the lines for run_ids of this folder
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    #[command(flatten)]
    score: ScoreFlag,
    /// Saves the score as this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replaces that file; one that cellsweep did not write is kept as FILE.kept
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Prints it all as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

pub(super) fn main(command: ScoreCommand, options: RunOptions) -> Result<Status> {
    match command {
        ScoreCommand::Check(arguments) => check(&arguments, options),
        ScoreCommand::Fit(arguments) => fit(&arguments, options),
    }
}

fn check(arguments: &ScoreCheckArgs, options: RunOptions) -> Result<Status> {
    let options = arguments.speed.applied_to(options)?;
    let mut check = CheckScore::new(Score::from_file_or_formula(&arguments.score)?).overwrite(arguments.overwrite);
    if let Some(out) = &arguments.out {
        check = check.out(out);
    }
    let check = match &arguments.folder {
        Some(folder) => check.run_on(&Folder::open(folder, &options)?),
        None => check.run(&options),
    }?;
    console::print(if arguments.json { console::json_line(&check) } else { check.to_string() })?;
    match (&check.exploit, &arguments.out) {
        (Some(_), None) if !arguments.json => console::note("To save the exploit, add --out exploit.json."),
        (None, Some(_)) => console::note("There is no exploit to save."),
        _ => {}
    }
    Ok(if check.passed { Status::Done } else { Status::GoalNotReached })
}

fn fit(arguments: &ScoreFitArgs, options: RunOptions) -> Result<Status> {
    let line = Arc::new(ProgressLine::bar());
    let options = arguments.speed.applied_to(options)?.on_progress(line.counting("run"));
    let rankings = match &arguments.from {
        Some(folder) => FitScore::read_runs(&arguments.ranking, &Folder::open(folder, &options)?),
        None => FitScore::read(&arguments.ranking),
    };
    let mut fit = rankings?
        .terms(&arguments.terms)
        .score(arguments.score.read()?)
        .varied(arguments.parameters.for_files(&[])?)
        .overwrite(arguments.overwrite);
    if let Some(out) = &arguments.out {
        fit = fit.out(out);
    }
    let fit = fit.run(&options);
    line.clear();
    let fit = fit?;
    console::print(if arguments.json { console::json_line(&fit) } else { fit.to_string() }).map(|()| Status::Done)
}
