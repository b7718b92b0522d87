//! What making or completing a level gives.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use strum::IntoStaticStr;

use crate::levels::check::{LevelCheck, serialize_size};
use crate::levels::proven::ProvenLevel;
use crate::sim::model::Scenario;
use crate::support::serialize;

/// What became of a level that was asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, IntoStaticStr, Serialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum MakeStatus {
    /// It is made, and saved if there is a folder.
    Made,
    /// The folder had it already, and nothing is written.
    Kept,
    /// It could not be made. Nothing is written, but for a start that gets other settings.
    #[default]
    NotMade,
}

impl MakeStatus {
    /// Its name for scripts, such as `not_made`.
    pub fn code(self) -> &'static str {
        self.into()
    }
}

/// What [`CompleteLevels`](crate::CompleteLevels) has made of the solution that lay beside a start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, Serialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum SolutionChange {
    /// It holds, and has its cells where they were.
    Kept,
    /// It failed, and another layout has taken its place.
    Mended,
    /// There was none that is a layout of the start.
    New,
}

impl SolutionChange {
    /// Its name for scripts, such as `mended`.
    pub fn code(self) -> &'static str {
        self.into()
    }
}

/// How the making of one level went. A level that [`MakeLevels`](crate::MakeLevels) keeps is not run, so it has only its start.
///
/// It serializes as the object that `cellsweep levels make --json` prints.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct MakeOutcome {
    /// The name of the start's file, such as `level-045.json`.
    pub name: String,
    /// The level's number, if it has one.
    pub number: Option<u32>,
    /// What became of it.
    #[serde(rename = "result")]
    pub status: MakeStatus,
    /// The start.
    #[serde(flatten, serialize_with = "serialize_size")]
    pub start: Option<Scenario>,
    /// The fewest moves that lead there.
    pub moves: Option<u32>,
    /// The tick in which the solution is won in play, after one move.
    pub won_tick: Option<u32>,
    /// Its living ticks, of 200.
    pub alive_ticks: Option<u32>,
    /// Its highest Flow in those.
    pub best_flow: Option<u32>,
    /// The level's [difficulty](crate::LevelCheck::difficulty), in bits.
    #[serde(serialize_with = "serialize::thousandths")]
    pub difficulty: Option<f64>,
    /// For a start that is completed, what has become of its solution.
    pub solution_change: Option<SolutionChange>,
    /// For a start that is given other settings, what a check finds of the level with its own.
    pub before: Option<Box<LevelCheck>>,
    /// How long it took.
    #[serde(rename = "seconds", serialize_with = "serialize::seconds")]
    pub elapsed: Duration,
    /// The start's file. The other four are beside it.
    #[serde(serialize_with = "serialize::optional_path")]
    pub file: Option<PathBuf>,
    /// Why it is not made, as sentences.
    pub problems: Vec<String>,
    /// The same cells, in a layout that is a [solution](crate::Solve).
    #[serde(skip)]
    pub solution: Option<Scenario>,
}

impl MakeOutcome {
    pub(crate) fn made(level: ProvenLevel) -> Self {
        Self {
            status: MakeStatus::Made,
            moves: Some(level.moves),
            won_tick: level.life.won_tick,
            alive_ticks: Some(level.life.alive_ticks),
            best_flow: level.life.best_flow,
            difficulty: Some(level.difficulty),
            start: Some(level.start),
            solution: Some(level.solution),
            ..Self::default()
        }
    }

    /// `shortfall` says what has come of the work, if anything has.
    pub(crate) fn out_of_time(shortfall: Option<String>) -> Self {
        Self::not_made(["The time limit came first.".to_owned()].into_iter().chain(shortfall))
    }

    pub(crate) fn not_made(problems: impl IntoIterator<Item = String>) -> Self {
        Self { problems: problems.into_iter().collect(), ..Self::default() }
    }
}
