//! One of the best boards of a folder.

use super::stored_run::{StoredRun, cell_ticks};
use crate::formula::{FINAL, Order};
use crate::report::parts::{Badge, BoardPicture};
use crate::sim::engine::Runner;
use crate::store::tables::Record;
use crate::support::text::{grouped, printable, shown_json};
use crate::support::{Result, ShellCommand};
use crate::sweep::Results;

/// A board is drawn in the gallery if it has no more cells and rocks than these, and its replay takes no more cell-ticks.
const MAX_CELLS_DRAWN: i64 = 2_500;
const MAX_ROCKS_DRAWN: i64 = 10_000;
const MAX_REPLAYED: i64 = 20_000_000;

pub(super) struct Card {
    pub title: String,
    pub best_flow: Option<String>,
    pub score: String,
    /// Its `quality_index`, if it has one.
    pub quality: Option<String>,
    /// The column or formula by which the boards are ranked, with its value, unless that is the usual order.
    pub ranked_value: Option<String>,
    pub verdict: Badge,
    pub facts: String,
    pub board: Option<BoardPicture>,
    /// Why its scenario cannot be had, if it cannot.
    pub fault: Option<String>,
    /// The commands that replay it on a page, and that give its row.
    pub report_command: Option<ShellCommand>,
    pub run_command: Option<ShellCommand>,
}

impl Card {
    /// `swept` has the columns that tell a sweep's combinations apart.
    pub(super) fn new(
        results: &Results<'_>,
        record: &Record,
        swept: &[&str],
        ranked_by: Option<&Order>,
        runner: &mut Runner,
    ) -> Result<Self> {
        let run = StoredRun::read(results, record)?;
        let is_drawn = run.number("cells") <= MAX_CELLS_DRAWN
            && run.number("rocks") <= MAX_ROCKS_DRAWN
            && cell_ticks(record) <= MAX_REPLAYED
            && run.fault().is_none();
        let board = if is_drawn { Some(picture(&run, runner)?) } else { None };
        let results = [if run.has_win_check() { "alive_ticks" } else { "strained_cells" }, "run_id"];
        Ok(Self {
            title: run.title(),
            best_flow: run.best_flow().map(grouped),
            score: grouped(run.number("total_score")),
            quality: record.get("quality_index").and_then(|quality| Some(format!("{:.2}", quality.as_f64()?))),
            ranked_value: ranked_by.map(|Order { formula, .. }| {
                let key = formula.key();
                format!(
                    "{} {}",
                    printable(if key == FINAL { "Your score" } else { &key }),
                    shown_json(&formula.value_in(record).into())
                )
            }),
            verdict: run.verdict(is_drawn && run.differs_in_play(runner)?),
            // The title has the name.
            facts: run.facts(swept.iter().copied().filter(|&column| column != "name").chain(results)),
            board,
            fault: run.fault().map(str::to_owned),
            report_command: run.report_command(),
            run_command: run.run_command(),
        })
    }
}

fn picture(run: &StoredRun<'_>, runner: &mut Runner) -> Result<BoardPicture> {
    let spec = run.spec()?;
    if run.has_win_check() {
        BoardPicture::of_glow(&spec.scenario, run.won_tick().unwrap_or(spec.ticks()), runner)
    } else {
        BoardPicture::of_strain(&spec.scenario, spec.ticks(), runner)
    }
}
