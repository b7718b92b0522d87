//! `run --trace`.

use std::ops::RangeInclusive;

use clap::Args;

use crate::cli::{Status, console};
use crate::engine::Runner;
use crate::error::{Error, Result, refuse};
use crate::lookup::did_you_mean;
use crate::measures::Trace;
use crate::model::Scenario;
use crate::number::{self, Item};
use crate::query::RunSpec;
use crate::text::quoted;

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
    let (first, last) = match Item::of(text) {
        Item::Range { first, last, step: None, .. } => (first, last),
        _ => (text, text),
    };
    let end =
        |text: &str, default| if text.trim().is_empty() { Ok(default) } else { number::whole(text, 0..=u32::MAX) };
    match end(first, 0)?..=end(last, u32::MAX)? {
        range if range.is_empty() => refuse!("expected a tick, or a range such as 5..9 with the lower end first"),
        range => Ok(range),
    }
}

impl TraceFlags {
    pub(super) fn is_on(&self) -> bool {
        self.trace || self.trace_ticks.is_some() || !self.trace_cells.is_empty()
    }

    /// An id can itself hold a comma, so the whole word is tried first.
    fn chosen(&self, scenario: &Scenario) -> Result<Option<Vec<bool>>> {
        let ids = || scenario.cells.iter().map(|cell| cell.id.as_str());
        let mut chosen = vec![false; scenario.cells.len()];
        for list in &self.trace_cells {
            for id in if ids().any(|id| id == list) { vec![list.as_str()] } else { list.split(',').collect() } {
                let unknown = || {
                    Error::Invalid(format!("--trace-cells: there is no cell {}{}", quoted(id), did_you_mean(id, ids())))
                };
                chosen[ids().position(|other| other == id).ok_or_else(unknown)?] = true;
            }
        }
        Ok((!self.trace_cells.is_empty()).then_some(chosen))
    }

    pub(super) fn print(&self, runner: &mut Runner, spec: &RunSpec, as_json: bool) -> Result<Status> {
        if !self.is_on() {
            return Ok(Status::Done);
        }
        let Ok(chosen) =
            self.chosen(&spec.scenario).map_err(|error| console::error(&error.within(spec.origin.title())))
        else {
            return Ok(Status::BadInput);
        };
        let ticks = self.trace_ticks.clone().unwrap_or(0..=u32::MAX);
        let mut waiting = String::new();
        let mut printed = Ok(());
        let last = spec.parameters.ticks.min(*ticks.end());
        let trace = Trace::new(&spec.scenario, ticks, chosen, |line| {
            waiting += &if as_json { console::json_line(line.to_json()) } else { format!("{line}\n") };
            if waiting.len() > BUFFER {
                printed = console::print(std::mem::take(&mut waiting));
            }
            printed.is_ok() && console::has_reader()
        });
        runner.observe(&spec.scenario, last, trace);
        printed.and_then(|()| console::print(waiting + if as_json { "" } else { "\n" })).map(|()| Status::Done)
    }
}
