//! `cellsweep levels`, and its subcommands.

use cellsweep::{Result, RunOptions};
use clap::Subcommand;

use super::{Status, levels_check, levels_make};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Finds what is wrong with levels as they are played, and rates their difficulty
    Check(levels_check::Arguments),
    /// Makes new levels, each with a proven solution, or gives existing starts their other files
    Make(Box<levels_make::Arguments>),
}

pub(super) fn main(command: Command, options: RunOptions) -> Result<Status> {
    match command {
        Command::Check(arguments) => levels_check::main(arguments, options),
        Command::Make(arguments) => levels_make::main(&arguments, options),
    }
}
