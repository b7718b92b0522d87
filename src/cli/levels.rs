//! `cellsweep levels`, and its subcommands.

use cellsweep::{Result, RunOptions};
use clap::Subcommand;

use super::{Status, levels_check};

#[derive(Subcommand)]
pub(super) enum Command {
    /// Finds what is wrong with levels as they are played, and rates their difficulty
    Check(levels_check::Arguments),
}

pub(super) fn main(command: Command, options: RunOptions) -> Result<Status> {
    match command {
        Command::Check(arguments) => levels_check::main(arguments, options),
    }
}
