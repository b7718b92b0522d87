//! `run --trace`.

use std::fmt::Write;
use std::ops::{ControlFlow, RangeInclusive};

use cellsweep::frontend::parse_whole;
use cellsweep::{Error, Result, RunOptions, RunSpec, TraceFilter};
use clap::Args;

use super::console;
use super::exit_status::Status;

/// Lines are printed once this many bytes of them wait.
const BUFFER: usize = 1 << 16;

#[derive(Args)]
pub(super) struct TraceFlags {
    /// Prints the run event by event, with the slots after each tick
    #[arg(long)]
    trace: bool,
    /// Traces only these ticks: 7, 5..9 or 100..; tick 0 is the state after loading
    #[arg(long, value_name = "RANGE", value_parser = tick_range)]
    trace_ticks: Option<RangeInclusive<u32>>,
    /// Traces only these cells, by id
    #[arg(long, value_name = "IDS")]
    trace_cells: Vec<String>,
}

fn tick_range(text: &str) -> Result<RangeInclusive<u32>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, default| if text.trim().is_empty() { Ok(default) } else { parse_whole(text, 0..=u32::MAX) };
    match end(first, 0)?..=end(last, u32::MAX)? {
        range if range.is_empty() => {
            Err(Error::Invalid("expected a tick, or a range such as 5..9 with the lower end first".into()))
        }
        range => Ok(range),
    }
}

impl TraceFlags {
    pub(super) fn is_on(&self) -> bool {
        self.trace || self.trace_ticks.is_some() || !self.trace_cells.is_empty()
    }

    /// Prints the trace of a run, if one is asked for.
    pub(super) fn print(&self, spec: &RunSpec, as_json: bool, options: &RunOptions) -> Result<Status> {
        if !self.is_on() {
            return Ok(Status::Done);
        }
        let mut filter = TraceFilter::new().cells(&self.trace_cells);
        if let Some(ticks) = &self.trace_ticks {
            filter = filter.ticks(ticks.clone());
        }
        let mut waiting = String::new();
        let mut printed = Ok(());
        let traced = spec.trace(&filter, options, |line| {
            if as_json {
                waiting += &console::json_line(line);
            } else {
                writeln!(waiting, "{line}").expect("a string takes any text");
            }
            if waiting.len() > BUFFER {
                printed = console::print(std::mem::take(&mut waiting));
            }
            if printed.is_ok() && console::has_reader() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if let Some(error) = traced.err().filter(|error| !matches!(error, Error::Stopped)) {
            console::error(&error);
            return Ok(Status::BadInput);
        }
        printed.and_then(|()| console::print(waiting + if as_json { "" } else { "\n" })).map(|()| Status::Done)
    }
}
