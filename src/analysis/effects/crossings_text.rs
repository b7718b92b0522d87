//! Crossings, as sentences for the terminal and for pages.

use super::crossings::position_of;
use super::{Crossing, Crossings, EffectsOutcome, ParameterCrossings};
use crate::support::text::{counted, listed, printable, shown_json, shown_number};

const VALUES_NAMED: usize = 8;

impl Crossing {
    /// "rises between 32 and 33, at about 32.6 (95% interval 30.1 to 36.8)"
    pub(crate) fn to_text(&self) -> String {
        let [from, to] = self.between.each_ref().map(shown_json);
        let step = self.between.each_ref().map(|value| position_of(value).unwrap_or(0.0));
        let decimals = (1.0 - (step[1] - step[0]).log10().floor()).max(0.0) as usize;
        let unit = if self.between[0].is_number() { "" } else { "%" };
        let shown = |position: f64| format!("{position:.decimals$}{unit}");
        let interval = match self.interval.map(|end| end.map(shown)) {
            _ if self.interval == [Some(self.at); 2] => String::new(),
            [Some(low), Some(high)] => format!(" (95% interval {low} to {high})"),
            [Some(low), None] => format!(" (not sure yet; if so, from {low} on)"),
            [None, Some(high)] => format!(" (not sure yet; if so, by {high})"),
            [None, None] => " (not sure yet)".to_owned(),
        };
        format!(
            "{} between {from} and {to}, at about {}{interval}",
            if self.rises { "rises" } else { "falls" },
            shown(self.at)
        )
    }
}

impl Crossings {
    /// "50%"
    pub(crate) fn shown_mark(&self, outcome: &EffectsOutcome) -> String {
        if outcome.is_share { format!("{}%", (1e10 * self.mark).round() / 1e8) } else { shown_number(Some(self.mark)) }
    }

    /// "Where stable passes 50%"
    pub(crate) fn title(&self, outcome: &EffectsOutcome) -> String {
        format!("Where {} passes {}", printable(&outcome.of), self.shown_mark(outcome))
    }

    /// A sentence for each crossing, and for each parameter without one.
    pub(crate) fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for ParameterCrossings { name, starts_above, crossings, unsettled } in &self.parameters {
            lines.extend(crossings.iter().map(|crossing| format!("Along {name}, it {}.", crossing.to_text())));
            if crossings.is_empty() {
                let side = if *starts_above { "above" } else { "below" };
                let doubt = if unsettled.is_empty() { "" } else { " (not sure yet)" };
                lines.push(format!("Along {name}, it stays {side}{doubt}."));
            }
        }
        lines
    }

    /// What is still open and what would settle it, or why there are no lines.
    pub(crate) fn advice(&self) -> Option<String> {
        if self.parameters.is_empty() {
            return Some("No parameter has several values here that are numbers.".to_owned());
        }
        let open = self.parameters.iter().filter(|parameter| !parameter.unsettled.is_empty());
        let open =
            open.map(|open| format!("{} {}", open.name, listed(open.unsettled.iter().map(shown_json), VALUES_NAMED)));
        let open = Some(Vec::from_iter(open).join("; ")).filter(|open| !open.is_empty())?;
        let needed = [
            self.seeds_needed.map(|seeds| counted(seeds, "seed")),
            self.sample_needed.map(|size| format!("a sample of {}", counted(size, "combination"))),
        ];
        let needed = Vec::from_iter(needed.into_iter().flatten()).join(" and ");
        let end = if self.settling_command.is_some() { ":" } else { "." };
        let remedy = self
            .runs_needed
            .map(|runs| format!(" About {needed} would settle that, with {} in all{end}", counted(runs, "run")));
        let remedy = remedy.unwrap_or_default();
        Some(format!("The runs are too few to tell which side of the mark it is on at {open}.{remedy}"))
    }
}
