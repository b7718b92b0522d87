//! How a command ends.

use cellsweep::{Error, ErrorKind, Result};

use super::console;

pub(super) const GOAL_NOT_REACHED: u8 = 3;
pub(super) const INTERRUPTED: u8 = 130;

/// How a command ended, unless it failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Done,
    /// A folder's rows are not what its runs give.
    Differs,
    GoalNotReached,
    /// Some inputs were bad, and have been reported.
    BadInput,
    Interrupted,
}

/// Reports an error, if that is how the command has ended.
pub(super) fn exit_status(ended: Result<Status>) -> u8 {
    match ended {
        Ok(Status::Done) => 0,
        Ok(Status::Differs) => 1,
        Ok(Status::BadInput) => 2,
        Ok(Status::GoalNotReached) => GOAL_NOT_REACHED,
        Ok(Status::Interrupted) => INTERRUPTED,
        Err(Error::Stopped) => {
            console::note("Interrupted.");
            INTERRUPTED
        }
        Err(error) => {
            console::error(&error);
            if error.kind() == ErrorKind::Invalid { 2 } else { 1 }
        }
    }
}
