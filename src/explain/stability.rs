//! Why a run is stable or not, and where its strain comes from.

use super::explained_run::ExplainedRun;
use super::section::Answer;
use super::sentence::{Phrase, Sentence};
use crate::sim::Flag;
use crate::sim::engine::StrainCause;
use crate::support::text::{counted, grouped};

const WORST_CELLS: usize = 8;
const CAUSES: [StrainCause; 4] =
    [StrainCause::NoSupply, StrainCause::NoPayment, StrainCause::Outbid, StrainCause::SourceFull];

impl ExplainedRun<'_> {
    pub(super) fn flags(&self) -> Answer {
        let summary = &self.detailed.summary;
        let failure = |flag: Flag| {
            let condition = summary.condition(flag);
            let value = grouped(condition.value);
            let by = grouped(condition.shortfall());
            Sentence::new(format!(
                "{} fails by {by}: {} is {value}, and must be {}.",
                flag.name(),
                condition.column,
                condition.requirement()
            ))
        };
        if summary.stable() {
            Answer { title: "Why it is stable", sentences: vec![Sentence::new("All five flags hold.")] }
        } else {
            Answer { title: "Why it is not stable", sentences: summary.failed_flags().map(failure).collect() }
        }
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

fn in_words(cause: StrainCause) -> &'static str {
    match cause {
        StrainCause::NoSupply => "no neighbour has the resource to spare",
        StrainCause::NoPayment => "no payment that the neighbour accepts",
        StrainCause::Outbid => "outbid by other swaps",
        StrainCause::SourceFull => "source full",
    }
}
