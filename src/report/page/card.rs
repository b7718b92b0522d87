//! One of the best boards of a folder.

use super::board::BoardPicture;
use super::verdict::Verdict;
use crate::engine::Runner;
use crate::error::{ErrorKind, Result};
use crate::query::{CheckedFolder, Replay, RunSpec};
use crate::tables::{Record, RunRow};
use crate::text::{grouped, shown_json};

/// A board is drawn in the gallery if it has no more cells and rocks than these, and its replay takes no more cell-ticks.
const MOST_CELLS_DRAWN: i64 = 2_500;
const MOST_ROCKS_DRAWN: i64 = 10_000;
const MOST_REPLAYED: i64 = 20_000_000;

pub(super) struct Card {
    pub title: String,
    pub score: String,
    pub verdict: Verdict,
    pub facts: String,
    pub board: Option<BoardPicture>,
    /// Why its scenario cannot be had, if it cannot.
    pub fault: Option<String>,
    pub command: Option<String>,
}

pub(super) fn card(results: &CheckedFolder<'_>, record: &Record, swept: &[&str], runner: &mut Runner) -> Result<Card> {
    let (origin, parameters) = RunRow::inputs_of(record);
    let number = |key: &str| record[key].as_i64().unwrap_or(0);
    let is_drawn = number("cells") <= MOST_CELLS_DRAWN
        && number("rocks") <= MOST_ROCKS_DRAWN
        && number("cells") * number("ticks") <= MOST_REPLAYED;
    let fault = match results.folder.check_replayable(&results.contents.parts, record) {
        Err(error) if error.kind() == ErrorKind::Invalid => Some(error.to_string()),
        checked => checked.map(|()| None)?,
    };
    let mut draw = || BoardPicture::of_strain(&RunSpec::from_row(results, record)?.scenario, parameters.ticks, runner);
    let board = (is_drawn && fault.is_none()).then(&mut draw).transpose()?;
    let command = fault
        .is_none()
        .then(|| Replay::of_row(results.folder, record))
        .transpose()?
        .and_then(|replay| replay.with_whole_path().command(&parameters));
    let facts =
        swept.iter().chain(&["strained_cells", "run_id"]).map(|&key| format!("{key} {}", shown_json(&record[key])));
    Ok(Card {
        title: origin.title(),
        score: grouped(number("total_score")),
        verdict: Verdict::of_board(record["stable"] == true),
        facts: facts.collect::<Vec<_>>().join(" · "),
        board,
        fault,
        command: command.map(|command| command.to_string()),
    })
}
