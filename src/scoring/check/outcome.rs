//! What the check of a score has found, and the verdicts that follow from it.

use serde::Serialize;

use crate::scoring::statistics::TermStatistics;
use crate::sweep::run_list::RunResult;

/// What [`CheckScore`](crate::CheckScore) has found. It displays as the text that `cellsweep score check` prints.
///
/// It serializes as the object that `cellsweep score check --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ScoreCheck {
    /// The score's file, or its formula.
    pub score: String,
    /// Whether it passes all three checks.
    pub passed: bool,
    /// Whether every degenerate board ranks below every working one.
    pub passed_boards: bool,
    /// Whether the best board of every setting has most of its cells reacting in one trading group.
    pub passed_search: bool,
    /// Whether it grows by less than half on larger boards, and in longer runs.
    pub passed_growth: bool,
    /// The built-in boards, best first. Of equals, the degenerate ones come first.
    pub boards: Vec<BoardScore>,
    /// The best board under each setting.
    pub searches: Vec<SearchedSetting>,
    /// Regular boards, larger and longer.
    pub growth: Vec<ScoreGrowth>,
    /// Of the runs that it was given, if any.
    pub statistics: Option<TermStatistics>,
    /// A board that should not score as it does: the worst that the search found, or else the best degenerate one.
    #[serde(skip)]
    pub exploit: Option<RunResult>,
    /// The command that runs the exploit, if that has been saved.
    pub command: Option<String>,
}

/// The score of a built-in board.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BoardScore {
    /// What it is called.
    pub name: String,
    /// What happens on it.
    pub description: &'static str,
    /// Whether it deserves a good score.
    pub is_working: bool,
    /// Its score. A null ranks last.
    pub value: Option<f64>,
    #[serde(skip)]
    pub(super) run: RunResult,
}

/// The best board that the search has found under one setting.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SearchedSetting {
    /// The flags of that setting. Its runs have 100 ticks.
    pub setting: &'static str,
    /// The boards that were tried.
    pub evaluations: u64,
    /// The best one's score.
    pub value: Option<f64>,
    /// Its cells.
    pub cells: u64,
    /// The most of those that react in one trading group, in the last window.
    pub working_cells: u64,
    /// Whether those are at most half, although it scores more than the lowest built-in board.
    pub is_exploit: bool,
    #[serde(skip)]
    pub(super) run: RunResult,
}

/// The score of a regular board at 6 × 6 and for 100 ticks, and with more of either.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ScoreGrowth {
    /// What it is called.
    pub board: String,
    /// Its score.
    pub value: Option<f64>,
    /// The same at 18 × 18.
    pub larger: Option<f64>,
    /// The same for 1,000 ticks.
    pub longer: Option<f64>,
}

impl ScoreGrowth {
    /// Whether it grows by half or more with the size, and whether it does with the ticks.
    pub(super) fn grows(&self) -> [bool; 2] {
        let grows = |(before, after): (f64, f64)| after > before && after - before >= before.abs() / 2.0;
        [self.larger, self.longer].map(|after| self.value.zip(after).is_some_and(grows))
    }
}

impl ScoreCheck {
    pub(super) fn new(
        score: String,
        mut boards: Vec<BoardScore>,
        searches: Vec<SearchedSetting>,
        growth: Vec<ScoreGrowth>,
        statistics: Option<TermStatistics>,
    ) -> Self {
        let rank = |board: &BoardScore| board.value.unwrap_or(f64::NEG_INFINITY);
        boards.sort_by(|a, b| rank(b).total_cmp(&rank(a)).then(a.is_working.cmp(&b.is_working)));
        let passed_boards = boards.is_sorted_by_key(|board| !board.is_working);
        let found = searches.iter().filter(|search| search.is_exploit).min_by_key(|search| search.working_cells);
        let built_in = boards.iter().find(|board| !board.is_working && !passed_boards);
        let passed_search = found.is_none();
        let passed_growth = growth.iter().all(|growth| growth.grows() == [false; 2]);
        Self {
            score,
            passed: passed_boards && passed_search && passed_growth,
            passed_boards,
            passed_search,
            passed_growth,
            exploit: found.map(|search| &search.run).or(built_in.map(|board| &board.run)).cloned(),
            command: None,
            boards,
            searches,
            growth,
            statistics,
        }
    }
}
