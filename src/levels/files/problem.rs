//! What can be wrong with a level.

use strum::IntoStaticStr;

use std::fmt;

/// A kind of fault in a level's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum ProblemKind {
    /// The playable game would not load one of the files.
    GameRefuses,
    /// There is a solution, but no start.
    NoStart,
    /// The start requires no cell, so it can never be won.
    NoWinCondition,
    /// The start is won untouched, within 200 ticks.
    StartWins,
    /// There is no solution beside the start.
    NoSolution,
    /// The solution's cells are not the start's.
    SolutionHasOtherCells,
    /// It has the start's cells, but another grid or other rocks.
    SolutionHasOtherBoard,
    /// It has the start's cells, but other settings, resources or win condition.
    SolutionHasOtherSettings,
    /// No moves lead to it, as the grid has no empty tile.
    SolutionOutOfReach,
    /// It is not won in play within 200 ticks.
    SolutionLosesInPlay,
    /// It fails the designers' test in play: 200 living ticks in a row, within 900.
    SolutionDiesEarly,
    /// It is won in play, but not as its file is loaded, which is how a player who comes back to the level finds it.
    SolutionLosesAsLoaded,
    /// In the web build's simulator, it fails a test that it passes in the C# one.
    SolutionLosesOnWeb,
    /// The definition does not describe the start and the solution.
    DefinitionDisagrees,
}

impl ProblemKind {
    /// Its name for scripts, such as `start_wins`.
    pub fn code(self) -> &'static str {
        self.into()
    }

    /// What it means, in a few words.
    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::GameRefuses => "The game would not load one of its files",
            Self::NoStart => "There is a solution, but no start",
            Self::NoWinCondition => "The start requires no cell",
            Self::StartWins => "The start is won untouched",
            Self::NoSolution => "There is no solution beside the start",
            Self::SolutionHasOtherCells => "The solution has other cells",
            Self::SolutionHasOtherBoard => "The solution has another grid or other rocks",
            Self::SolutionHasOtherSettings => "The solution has other settings",
            Self::SolutionOutOfReach => "No moves lead to the solution",
            Self::SolutionLosesInPlay => "The solution is not won in play",
            Self::SolutionDiesEarly => "The solution fails the designers' test",
            Self::SolutionLosesAsLoaded => "The solution is not won as it is loaded",
            Self::SolutionLosesOnWeb => "The solution fails in the web build",
            Self::DefinitionDisagrees => "The definition does not describe the level",
        }
    }
}

/// One fault in a level's files. It displays as its code and its detail.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What kind of fault it is.
    pub kind: ProblemKind,
    /// What exactly is wrong, as printable text.
    pub detail: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind.code(), self.detail)
    }
}
