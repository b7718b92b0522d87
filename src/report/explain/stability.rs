//! Why a run is stable or not, and where its strain comes from.

use super::{ExplainedRun, Section};
use crate::measures::{Cause, DetailedRun};
use crate::score::Flag;
use crate::text::{counted, grouped, listed};

const WORST_CELLS: usize = 8;

impl ExplainedRun<'_> {
    pub(super) fn flags(&self) -> Section {
        let summary = &self.detailed.summary;
        let failure = |flag: Flag| {
            let condition = summary.condition(flag);
            let value = grouped(condition.value);
            let by = grouped(condition.shortfall());
            format!(
                "{} fails by {by}: {} is {value}, and must be {}.",
                flag.name(),
                condition.column,
                condition.requirement()
            )
        };
        match summary.failed_flags().map(failure).collect::<Vec<_>>() {
            lines if lines.is_empty() => {
                Section { title: "Why it is stable".into(), lines: vec!["All five flags hold.".into()] }
            }
            lines => Section { title: "Why it is not stable".into(), lines },
        }
    }

    pub(super) fn strain(&self) -> Option<Section> {
        let DetailedRun { cells, states, .. } = &self.detailed;
        let mut strained: Vec<_> =
            cells.iter().enumerate().filter_map(|(cell, record)| Some((cell, record.first_strain?))).collect();
        strained.sort_by_key(|&(cell, _)| std::cmp::Reverse(states[cell].strain()));
        let causes =
            [Cause::NoSupply, Cause::NoPayment, Cause::Outbid, Cause::SourceFull].into_iter().filter_map(|cause| {
                let count = strained.iter().filter(|(_, first)| first.cause == cause).count();
                (count > 0).then(|| format!("{} ({})", in_words(cause), counted(count, "cell")))
            });
        let earliest = strained.iter().map(|(_, first)| first.tick).min()?;
        let mut lines = vec![format!("Strain starts in tick {earliest}. First causes: {}.", listed(causes, 4))];
        lines.extend(strained.iter().take(WORST_CELLS).map(|&(cell, first)| {
            let strain = grouped(states[cell].strain());
            let resource = self.resource(first.resource);
            let cause = in_words(first.cause);
            let what = if first.cause == Cause::SourceFull { "overflowed with" } else { "lacked" };
            format!(
                "{}: strain {strain}, first in tick {}, when it {what} {resource}: {cause}.",
                self.cell(cell),
                first.tick
            )
        }));
        Some(Section { title: "The most strained cells".into(), lines })
    }
}

fn in_words(cause: Cause) -> &'static str {
    match cause {
        Cause::NoSupply => "no neighbour has the resource to spare",
        Cause::NoPayment => "no payment that the neighbour accepts",
        Cause::Outbid => "outbid by other swaps",
        Cause::SourceFull => "source full",
    }
}
