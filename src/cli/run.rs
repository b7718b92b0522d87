//! `cellsweep run`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use cellsweep::frontend::{aligned, counted, grouped, shown_json, shown_path, some_of};
use cellsweep::{Flag, Record, Result, RunList, RunOptions, RunResult, Stop, Table};
use clap::Args;

use super::console;
use super::exit_status::Status;
use super::flags::{ParameterFlags, ScoreFlag, SpeedFlags};
use super::trace::TraceFlags;

const LEVEL_HEADER: [&str; 7] = ["name", "cells", "won_tick", "alive_ticks", "best_flow", "total_score", "result"];
const BOARD_HEADER: [&str; 5] = ["name", "cells", "total_score", "stable", "failed flags"];

#[derive(Args)]
pub(super) struct RunArgs {
    /// Scenario files, folders of them, or - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Prints each row of the runs table as JSON
    #[arg(long)]
    json: bool,
    /// Also writes the tables into this folder, as Parquet
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Removes what cellsweep wrote in that folder before
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Further tables: measures, boards, cells, ticks
    #[arg(long, value_name = "TABLES")]
    tables: Vec<String>,
    /// Leaves resilience and extended_score out of the measures, which saves five runs of each board
    #[arg(long)]
    no_resilience: bool,
    #[command(flatten)]
    score: ScoreFlag,
    /// Says why a level is won or not, or any other board stable or not
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    trace: TraceFlags,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

pub(super) fn main(arguments: RunArgs, options: RunOptions, stop: &Stop) -> Result<Status> {
    let options = arguments.speed.applied_to(options)?;
    let tables = Table::parse_list(&arguments.tables.join(","))?;
    let has_detail = tables.iter().any(|table| ![Table::Runs, Table::Census].contains(table));
    let list = if arguments.files.is_empty() {
        RunList::new([arguments.parameters.generated()?])
    } else {
        RunList::files(&arguments.files, arguments.parameters.for_files(&[])?)
    };
    let mut list = list
        .tables(tables)
        .resilience(!arguments.no_resilience)
        .score(arguments.score.read()?)
        .explain(arguments.explain)
        .compare_with_play(true)
        .overwrite(arguments.overwrite);
    if let Some(out) = &arguments.out {
        list = list.out(out);
    }
    let saves = arguments.out.is_some();
    let in_full = list.len() == 1 || arguments.explain || arguments.trace.is_on() || (has_detail && !saves);

    let mut status = Status::Done;
    let mut tables = ResultTables::default();
    let outcome = list.for_each(&options, |result| {
        match result {
            Ok(result) => {
                status = status.max(arguments.trace.print(result.spec(), arguments.json, &options)?);
                if arguments.json || !in_full {
                    for difference in result.difference_between_simulators().iter().chain(&result.difference_in_play())
                    {
                        console::warn(format_args!("{}: {difference}", result.spec().title()));
                    }
                }
                match (arguments.json, in_full) {
                    (true, _) => console::print(console::json_line(&result))?,
                    (false, true) => console::print(result.to_text(!saves))?,
                    (false, false) => tables.add(&result),
                }
            }
            Err(error) => {
                console::error(&error);
                status = Status::BadInput;
            }
        }
        Ok(if saves || console::has_reader() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;

    console::print(tables.into_text())?;
    match arguments.out.as_deref().map(shown_path) {
        Some(out) if outcome.results == 0 => {
            console::note(format_args!("There is no run to write, so {out} is left as it was."))
        }
        Some(out) => console::note(format_args!("Wrote {} to {out}.", counted(outcome.results, "run"))),
        None => {}
    }
    Ok(if stop.is_requested() { Status::Interrupted } else { status })
}

/// A line for each run. Levels go by their wins, and other boards by their stability.
#[derive(Default)]
struct ResultTables {
    levels: Vec<Vec<String>>,
    won: u64,
    boards: Vec<Vec<String>>,
    /// The columns that follow the usual ones: a score's terms, and with measures `quality_index`.
    further: Vec<String>,
}

impl ResultTables {
    fn add(&mut self, result: &RunResult) {
        let summary = result.summary();
        let [name, cells, score] = [result.spec().title(), grouped(summary.cells), grouped(summary.total_score)];
        let quality = result.measures().map(|measures| ("quality_index".to_owned(), measures.quality_index().into()));
        let further: Record = result.terms().clone().into_iter().chain(quality).collect();
        self.further = further.keys().cloned().collect();
        let with_further = |row: Vec<String>| row.into_iter().chain(further.values().map(shown_json)).collect();
        if let Some(verdict) = result.verdict() {
            let [won_tick, best_flow] = [summary.won_tick, summary.best_flow].map(|value| shown_json(&value.into()));
            self.levels.push(with_further(vec![
                name,
                cells,
                won_tick,
                grouped(summary.alive_ticks),
                best_flow,
                score,
                verdict,
            ]));
            self.won += u64::from(summary.won_tick.is_some());
        } else {
            let failed_flags = summary.failed_flags().map(Flag::name).collect::<Vec<_>>().join(" ");
            self.boards.push(with_further(vec![name, cells, score, summary.stable().to_string(), failed_flags]));
        }
    }

    fn into_text(self) -> String {
        let table = |header: &[&str], rows: Vec<Vec<String>>| {
            aligned(
                [header.iter().map(|&name| name.to_owned()).chain(self.further.clone()).collect()]
                    .into_iter()
                    .chain(rows),
            )
        };
        let mut text = String::new();
        if !self.levels.is_empty() {
            text += &format!("{} won.\n\n", some_of(self.won, self.levels.len() as u64, "level"));
            text += &table(&LEVEL_HEADER, self.levels);
        }
        if !self.boards.is_empty() {
            text += if text.is_empty() { "" } else { "\nWithout a win condition:\n" };
            text += &table(&BOARD_HEADER, self.boards);
        }
        text
    }
}
