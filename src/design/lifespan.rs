//! How long a board goes on meeting a goal, beyond the run that it was designed for.

use std::fmt;

use serde::Serialize;

use super::Goal;
use super::cycle::repeats_by;
use super::goal::span;
use crate::sim::Summary;
use crate::sim::engine::{CellEnd, Run, RunOutputs, Runner};
use crate::sim::measures::Measures;
use crate::sim::model::Scenario;
use crate::support::text::{counted, grouped};

/// How long a board lasts, within 20 times the ticks of its run. It displays as a sentence or two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Lifespan {
    /// What it has to stay: `stable` or `healthy`.
    pub stays: &'static str,
    /// The longest run that was tried.
    pub span: u32,
    /// That, if the board is still so then. Else it is so in a run of this length, and not in one that is a tick longer.
    pub lasts_until: u32,
    /// The flag that the longer run fails, or `healthy` if it is still stable.
    pub fails: Option<&'static str>,
    /// The board's cells.
    pub cells: u64,
    /// Those that are strained at the end of the span.
    pub strained_cells: u64,
    /// A tick by which its stocks have been through a whole cycle, if there is one in the span. That proves that no more cells
    /// can ever be strained. A board with mycos never has one, as those remember more than their stocks.
    pub repeats_by: Option<u32>,
}

impl Lifespan {
    /// For a board that is as the goal asks after `ticks`. `None` if the runner is stopped before its end is known; a later
    /// stop only leaves it without a cycle.
    pub(super) fn of(runner: &mut Runner, scenario: &Scenario, ticks: u32, goal: Goal) -> Option<Self> {
        let goal = goal.of_a_run();
        let outputs = RunOutputs { measures: goal != Goal::Stable, buffered: false, ..RunOutputs::CELL_ENDS };
        let failure = |run: &Run<Vec<CellEnd>>| {
            let summary = Summary::from(run.tally);
            let failure = summary.failed_flags().next().map_or(goal.name(), |flag| flag.name());
            (!goal.is_met(&summary, Measures::of(run))).then_some(failure)
        };
        let span = span(ticks);
        let whole = runner.run(scenario, span, outputs)?;
        let mut fails = failure(&whole);
        let mut meets = if fails.is_some() { ticks } else { span };
        let mut misses = span;
        // It is nearly always strain that ends it, and that is known to the tick. Anything else is found by halving.
        let mut guesses = whole.tally.low_strain_lost_tick.into_iter().flat_map(|tick| [tick, tick - 1]);
        while misses - meets > 1 {
            let length = guesses.find(|&guess| meets < guess && guess < misses).unwrap_or(meets.midpoint(misses));
            match failure(&runner.run(scenario, length, outputs)?) {
                None => meets = length,
                failure => (misses, fails) = (length, failure),
            }
        }
        Some(Self {
            stays: goal.name(),
            span,
            lasts_until: meets,
            fails,
            cells: whole.tally.cells.into(),
            strained_cells: whole.tally.strained_cells.into(),
            repeats_by: repeats_by(runner, scenario, span, &whole.cells),
        })
    }
}

impl fmt::Display for Lifespan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { stays, fails, .. } = *self;
        let span = grouped(self.span);
        let strained = format!("{} of its {}", grouped(self.strained_cells), counted(self.cells, "cell"));
        match fails {
            None => write!(f, "It lasts: it is still {stays} at tick {span}, with {strained} strained."),
            Some(flag) => write!(
                f,
                "It is {stays} until tick {}, and then fails {flag}. At tick {span} it has {strained} strained.",
                grouped(self.lasts_until)
            ),
        }?;
        let repeats_by = if self.strained_cells < self.cells { self.repeats_by } else { None };
        match repeats_by {
            Some(tick) => write!(
                f,
                "\nBy tick {} it is in a cycle, which proves that no more cells can ever be strained.",
                grouped(tick)
            ),
            None if fails.is_none() => f.write_str("\nNo cycle was found, so nothing proves that it lasts for ever."),
            None => Ok(()),
        }
    }
}
