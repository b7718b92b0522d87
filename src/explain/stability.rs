//! Why a run is stable or not, and where its strain comes from.

use super::explained_run::ExplainedRun;
use super::section::Answer;
use super::sentence::{Phrase, Sentence};
use crate::sim::engine::StrainCause;
use crate::sim::{Flag, Summary};
use crate::support::text::{capitalized, counted, grouped, joined, some_of};

const WORST_CELLS: usize = 8;
const CAUSES: [StrainCause; 4] =
    [StrainCause::NoSupply, StrainCause::NoPayment, StrainCause::Outbid, StrainCause::SourceFull];

impl ExplainedRun<'_> {
    /// For a stable run it goes through all five flags, and else through those that fail.
    pub(super) fn why_stable_or_not(&self) -> Answer {
        let summary = &self.detailed.summary;
        let sentence = |flag| Sentence::new(flag_in_words(summary, flag));
        if summary.stable() {
            return Answer { title: "Why it is stable", sentences: Flag::ALL.map(sentence).into() };
        }
        Answer { title: "Why it is not stable", sentences: summary.failed_flags().map(sentence).collect() }
    }

    pub(super) fn stability_headline(&self) -> String {
        let summary = &self.detailed.summary;
        let strained = some_of(summary.strained_cells as u64, summary.cells as u64, "cell");
        if summary.stable() {
            return format!("This board is stable: it still swaps and reacts at the end, and {strained} strained.");
        }
        let failure = |flag: Flag| match flag {
            Flag::LowStrain => format!("{strained} strained, which is more than half"),
            _ => flag.failure().to_owned(),
        };
        format!("This board is not stable: {}.", joined(summary.failed_flags().map(failure).collect()))
    }

    pub(super) fn strain(&self) -> Option<Answer> {
        let cells = &self.detailed.details.cells;
        let mut strained: Vec<_> =
            cells.iter().enumerate().filter_map(|(cell, record)| Some((cell, record.story.first_strain?))).collect();
        strained.sort_by_key(|&(cell, _)| std::cmp::Reverse(cells[cell].state.strain()));
        let causes = CAUSES.into_iter().filter_map(|cause| {
            let cells: Vec<_> =
                strained.iter().filter(|(_, first)| first.cause == cause).map(|&(cell, _)| cell).collect();
            let text = format!("{} ({})", in_words(cause), counted(cells.len(), "cell"));
            (!cells.is_empty()).then(|| Phrase::of_cells(text, cells))
        });
        let earliest = strained.iter().map(|(_, first)| first.tick).min()?;
        let start = Sentence::new("Strain starts in ").and(Phrase::tick(earliest)).and(". First causes: ");
        let mut sentences = vec![start.and_list(causes.collect(), CAUSES.len()).and(".")];
        sentences.extend(strained.iter().take(WORST_CELLS).map(|&(cell, first)| {
            let what = if first.cause == StrainCause::SourceFull { "overflowed with" } else { "lacked" };
            Sentence::new(self.cell(cell).in_tick(first.tick)).and(format!(
                ": strain {}, first in tick {}, when it {what} {}: {}.",
                grouped(cells[cell].state.strain()),
                first.tick,
                self.resource_name(first.resource),
                in_words(first.cause)
            ))
        }));
        Some(Answer { title: "The most strained cells", sentences })
    }
}

/// How a run fares on a flag, with the limit and where that comes from.
fn flag_in_words(summary: &Summary, flag: Flag) -> String {
    let condition = summary.condition(flag);
    let [value, limit] = [condition.value, condition.threshold].map(grouped);
    let window = counted(summary.window_ticks, "tick");
    let cells = counted(summary.cells, "cell");
    let (success, facts) = match flag {
        Flag::HasSwaps => {
            ("cells still swap", format!("{} in the last {window}. It takes one", counted(condition.value, "swap")))
        }
        Flag::HasReactions => (
            "cells still react",
            format!("{} in the last {window}. It takes one", counted(condition.value, "reaction")),
        ),
        Flag::NotCollapsed => {
            let first = grouped(summary.first_window_reactions);
            let rule = format!("a quarter of the {first} in the first {window}");
            ("the reactions keep up", format!("{value} in the last {window}. It takes {limit}, {rule}"))
        }
        Flag::Broad => (
            "enough cells take part",
            format!(
                "{value} of {cells} swapped or reacted in the last {window}. It takes {limit}: a fifth, and at least three"
            ),
        ),
        Flag::LowStrain => (
            "few cells are strained",
            format!("{value} of {cells} lacked a need or overflowed in some tick. Up to {limit} may, which is half"),
        ),
    };
    let verdict = if summary.has(flag) { success } else { flag.failure() };
    format!("{} ({}): {facts}.", capitalized(verdict), flag.name())
}

fn in_words(cause: StrainCause) -> &'static str {
    match cause {
        StrainCause::NoSupply => "no neighbour has the resource to spare",
        StrainCause::NoPayment => "no payment that the neighbour accepts",
        StrainCause::Outbid => "outbid by other swaps",
        StrainCause::SourceFull => "source full",
    }
}
