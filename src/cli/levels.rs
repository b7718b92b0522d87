//! `cellsweep levels`, and its subcommands.

use cellsweep::{Result, RunOptions};
use clap::Subcommand;

use super::exit_status::Status;
use super::{levels_check, levels_make};

#[derive(Subcommand)]
pub(super) enum LevelsCommand {
    /// Finds what is wrong with levels as they are played, and rates their difficulty
    Check(levels_check::LevelsCheckArgs),
    /// Makes new levels, each with a proven solution, or gives existing starts their other files
    Make(Box<levels_make::LevelsMakeArgs>),
}

pub(super) fn main(command: LevelsCommand, options: RunOptions) -> Result<Status> {
    match command {
        LevelsCommand::Check(arguments) => levels_check::main(arguments, options),
        LevelsCommand::Make(arguments) => levels_make::main(&arguments, options),
    }
}
