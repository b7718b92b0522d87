//! `cellsweep run`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use cellsweep::text::{aligned, counted, grouped, shown_json, shown_path};
use cellsweep::{Flag, Result, RunList, RunOptions, RunResult, Stop, Table};
use clap::Args;

use super::flags::{ParameterFlags, SpeedFlags};
use super::trace::TraceFlags;
use super::{Status, console};

const TABLE_HEADER: [&str; 7] = ["name", "cells", "total_score", "won_tick", "alive_ticks", "stable", "failed flags"];

#[derive(Args)]
pub(super) struct Arguments {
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
    /// Further tables: measures, cells, ticks
    #[arg(long, value_name = "TABLES")]
    tables: Vec<String>,
    /// Leaves resilience and extended_score out of the measures, which saves five runs of each board
    #[arg(long)]
    no_resilience: bool,
    /// Says why a level is won or not, and why the run is stable or not
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    trace: TraceFlags,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

pub(super) fn main(arguments: Arguments, options: RunOptions, stop: &Stop) -> Result<Status> {
    let options = arguments.speed.applied_to(options)?;
    let tables = Table::parse_list(&arguments.tables.join(","))?;
    let has_detail = tables.iter().any(|table| ![Table::Runs, Table::Census].contains(table));
    let list = match arguments.files.is_empty() {
        true => RunList::new([arguments.parameters.generated()?]),
        false => RunList::files(&arguments.files, arguments.parameters.for_files(&[])?),
    };
    let list = list
        .tables(tables)
        .resilience(!arguments.no_resilience)
        .explain(arguments.explain)
        .compare_with_play(true)
        .overwrite(arguments.overwrite);
    let list = arguments.out.iter().fold(list, RunList::out);
    let saves = arguments.out.is_some();
    let in_full = list.len() == 1 || arguments.explain || arguments.trace.is_on() || (has_detail && !saves);

    let mut status = Status::Done;
    let mut table = Vec::new();
    let outcome = list.for_each(&options, |result| {
        match result {
            Ok(result) => {
                status = status.max(arguments.trace.print(result.spec(), arguments.json, &options)?);
                if let Some(difference) = result.difference_in_play().filter(|_| arguments.json || !in_full) {
                    console::warn(format_args!("{}: {difference}", result.spec().title()));
                }
                match (arguments.json, in_full) {
                    (true, _) => console::print(console::json_line(result.to_json()))?,
                    (false, true) => console::print(result.to_text(!saves))?,
                    (false, false) => table.push(table_row(&result)),
                }
            }
            Err(error) => {
                console::error(&error);
                status = Status::BadInput;
            }
        }
        Ok(if saves || console::has_reader() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;

    if !table.is_empty() {
        console::print(aligned([TABLE_HEADER.map(str::to_owned).to_vec()].into_iter().chain(table)))?;
    }
    match arguments.out.as_deref().map(shown_path) {
        Some(out) if outcome.results == 0 => {
            console::note(format_args!("There is no run to write, so {out} is left as it was."))
        }
        Some(out) => console::note(format_args!("Wrote {} to {out}.", counted(outcome.results, "run"))),
        None => {}
    }
    Ok(if stop.is_requested() { Status::Interrupted } else { status })
}

fn table_row(result: &RunResult) -> Vec<String> {
    let summary = result.summary();
    vec![
        result.spec().title(),
        grouped(summary.cells),
        grouped(summary.total_score),
        shown_json(&summary.won_tick.into()),
        grouped(summary.alive_ticks),
        summary.stable().to_string(),
        summary.failed_flags().map(Flag::name).collect::<Vec<_>>().join(" "),
    ]
}
