//! What solving a level gives, with the reasons if it is not solved.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::Move;
use super::verdict::{BestLayout, Verdict};
use crate::explain::why_not_won;
use crate::sim::WinGoal;
use crate::sim::engine::Runner;
use crate::sim::model::Scenario;
use crate::support::serialize;
use crate::support::text::shown_path;

/// How the solving of one level went.
///
/// It serializes as the object that `cellsweep solve --json` prints.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SolveOutcome {
    /// The name of the level's file, or else "level".
    pub name: String,
    /// Whether `layout` is a solution, or for a hint wins in play, as `reference` has confirmed.
    pub solved: bool,
    /// Whether the level does so as it stands.
    pub already_won: bool,
    /// Whether the folder had a solution, which is kept.
    pub already_solved: bool,
    /// The tick in which the layout wins in play, after one move.
    pub won_tick: Option<u32>,
    /// Its living ticks; `None` if no layout was run to the end.
    pub alive_ticks: Option<u32>,
    /// Its highest Flow.
    pub best_flow: Option<u32>,
    /// The tick in which it wins after its own number of moves, or after one if it has none.
    pub won_tick_in_play: Option<u32>,
    /// Its living ticks in that run.
    pub alive_ticks_in_play: Option<u32>,
    /// In JSON, a level that is not solved has null for its moves, and not an empty list.
    #[serde(rename = "moves")]
    pub(super) moves_if_solved: Option<Vec<Move>>,
    /// With [`fewest_moves`](crate::Solve::fewest_moves), for a solution that is saved: no move or one, if that is fewer and wins
    /// in play, although it is no solution.
    pub shortcut_in_play: Option<Vec<Move>>,
    /// Layouts that were run.
    pub evaluations: u64,
    /// How long it took.
    #[serde(rename = "seconds", serialize_with = "serialize::seconds")]
    pub elapsed: Duration,
    /// The file that holds it.
    #[serde(serialize_with = "serialize::optional_path")]
    pub file: Option<PathBuf>,
    /// What is still wrong, as sentences.
    pub problems: Vec<String>,
    /// Whether it is certain that no layout can win.
    #[serde(skip)]
    pub is_impossible: bool,
    /// The level with its cells moved: the solution, or else the closest layout. It has the settings that it was solved under,
    /// and runs in play.
    #[serde(skip)]
    pub layout: Option<Scenario>,
    /// The length of the runs in which it had to win.
    #[serde(skip)]
    pub ticks: u32,
    /// For a solution, the moves that lead to it from the start, in an order in which a player can make them.
    #[serde(skip)]
    pub moves: Vec<Move>,
}

impl SolveOutcome {
    pub(super) fn impossible(reason: &str) -> Self {
        let problems = vec![format!("No layout can win: {reason}.")];
        Self { problems, is_impossible: true, alive_ticks: Some(0), ..Self::default() }
    }

    pub(super) fn new(best: BestLayout, file: Option<PathBuf>, runner: &mut Runner) -> Self {
        let solved = best.is_solution();
        let mut problems = Vec::new();
        if let Some(file) = &file
            && !solved
        {
            problems.push(format!("The closest layout is in {}.", shown_path(file)));
        }
        problems.extend(shortfalls(&best, runner));
        Self {
            solved,
            already_won: solved && best.moves.is_empty(),
            won_tick: best.shown.and_then(|life| life.won_tick),
            alive_ticks: best.shown.map(|life| life.alive_ticks),
            best_flow: best.shown.and_then(|life| life.best_flow),
            won_tick_in_play: best.after_own_moves.and_then(|life| life.won_tick),
            alive_ticks_in_play: best.after_own_moves.map(|life| life.alive_ticks),
            evaluations: best.evaluations,
            layout: Some(best.scenario),
            moves_if_solved: solved.then(|| best.moves.clone()),
            moves: best.moves,
            shortcut_in_play: best.shortcut,
            file,
            problems,
            ..Self::default()
        }
    }
}

/// Why a layout is no solution.
fn shortfalls(best: &BestLayout, runner: &mut Runner) -> Vec<String> {
    let test = match best.verdict {
        Verdict::Solution => return Vec::new(),
        Verdict::Unconfirmed => {
            return vec![
                "It meets the goal on a fast engine, but time ran out before reference had confirmed that.".into(),
            ];
        }
        Verdict::Unknown => return vec!["Time ran out before its run had ended.".into()],
        Verdict::Fails(test) => test,
    };
    let mut sentences = vec![format!("The closest layout fails: {}.", test.failure())];
    if test.goal == WinGoal::DESIGNERS_TEST {
        sentences.push("That is the designers' test. For a win that need not last, give the ticks to win in.".into());
    } else {
        sentences.extend(why_not_won(runner, &test.applied_to(&best.scenario), test.goal.ticks));
    }
    sentences
}
