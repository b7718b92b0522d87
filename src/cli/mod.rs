//! The commands. Each parses its flags, calls one operation of the public library, and prints.
//!
//! This module is public only so that the binary and the Python package can call it. `tests/project.rs` also compiles it
//! outside the crate, which holds it to the public API.

mod console;
mod effects;
mod exit_status;
mod export;
mod flags;
mod input;
mod levels;
mod levels_check;
mod levels_make;
mod progress;
mod report;
mod run;
mod score;
mod search;
mod signals;
mod solve;
mod status;
mod sweep;
mod top;
mod trace;
mod verify;
mod views;
mod words;

use std::ffi::OsString;

use cellsweep::{Result, RunOptions, Stop};
use clap::{CommandFactory, Parser, Subcommand};
use exit_status::{Status, exit_status};
use signals::Signals;

/// An exact, fast batch engine for the puzzle game Cellular.
#[derive(Parser)]
#[command(version, max_term_width = 120, args_override_self = true, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Start with:
  cellsweep sweep --preset stocked --max-swap 1,4,8 --count 200 --out first

Exit status: 0 done, 1 failed, 2 bad arguments or input, 3 goal not reached. After Ctrl-C a shell shows 130.";

#[derive(Subcommand)]
enum Command {
    /// Runs many seeds, or levels, for every combination of parameters, and writes Parquet tables; resumes if run again
    Sweep(sweep::SweepArgs),
    /// Runs scenario files, or with none the scenario generated from --seed, and prints the result
    Run(run::RunArgs),
    /// Prints a generated scenario, a run of a folder or a scenario file as the game's JSON
    Export(export::ExportArgs),
    /// Tells what is done in a folder, and which files are missing, changed or stray
    Status(status::StatusArgs),
    /// Makes a sample of a folder's runs again on the reference engine, and compares their rows
    Verify(verify::VerifyArgs),
    /// Prints SQL that makes a DuckDB view of each table of a folder
    Views(views::ViewsArgs),
    /// Ranks the runs of a folder, and can save the best as scenario files
    Top(top::TopArgs),
    /// Tells what each swept parameter does, how sure that is, and which combinations are best
    Effects(effects::EffectsArgs),
    /// Draws results, a folder of levels or one scenario as a self-contained HTML page
    Report(report::ReportArgs),
    /// Checks a score of your own, and fits one to a ranking
    #[command(subcommand)]
    Score(score::ScoreCommand),
    /// Designs boards that meet a goal
    Search(search::SearchArgs),
    /// Moves a level's cells until it is won in play, and lists the moves
    Solve(solve::SolveArgs),
    /// Checks levels, and makes new ones
    #[command(subcommand)]
    Levels(levels::LevelsCommand),
    /// Prints a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs a command line, whose first word names the program, and returns the exit status. It takes over the process's
/// signals, and may end the process itself.
pub fn run(words: Vec<OsString>) -> u8 {
    let words = words::with_switches_spelled_out(words);
    let command = Cli::parse_from(&words).command;
    for flag in words::repeated_flags(Cli::command(), &words) {
        console::warn(format_args!("--{flag} is given more than once, and only the last one counts"));
    }
    let signals = match Signals::listen() {
        Ok(signals) => signals,
        Err(error) => return exit_status(Err(error)),
    };
    let status = exit_status(dispatch(command, &signals.stop));
    signals.die_if_received();
    status
}

fn dispatch(command: Command, stop: &Stop) -> Result<Status> {
    let options = RunOptions::new().stop(stop).on_warning(|warning| console::warn(warning.describe(console::in_flags)));
    match command {
        Command::Sweep(arguments) => sweep::main(arguments, options),
        Command::Run(arguments) => run::main(arguments, options, stop),
        Command::Export(arguments) => export::main(arguments, &options),
        Command::Status(arguments) => status::main(arguments, &options),
        Command::Verify(arguments) => verify::main(arguments, options),
        Command::Views(arguments) => views::main(arguments, &options),
        Command::Top(arguments) => top::main(arguments, &options),
        Command::Effects(arguments) => effects::main(arguments, options),
        Command::Report(arguments) => report::main(arguments, options),
        Command::Score(command) => score::main(command, options),
        Command::Search(arguments) => search::main(arguments, options, stop),
        Command::Solve(arguments) => solve::main(arguments, options, stop),
        Command::Levels(command) => levels::main(command, options),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "cellsweep", &mut script);
            console::print(String::from_utf8_lossy(&script)).map(|()| Status::Done)
        }
    }
}
