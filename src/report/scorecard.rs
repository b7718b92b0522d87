//! One run's score and flags as text.

use crate::model::Scenario;
use crate::score::{Flag, Summary};
use crate::text::{aligned, counted, grouped};

/// The components that can differ from 0, signed as they count, each with how it came about.
pub(super) fn components(summary: &Summary) -> [(&'static str, i64, String); 4] {
    let strain = format!(
        "{}, {}",
        counted(summary.unmet_need_ticks, "unmet need"),
        counted(summary.overflow_events, "overflow")
    );
    [
        ("reaction_score", summary.reaction_score, counted(summary.reactions, "reaction")),
        (
            "flow_diversity_score",
            summary.flow_diversity_score,
            "for the resources that flow in the event buffer".to_owned(),
        ),
        ("settlement_score", summary.settlement_score, "reactions in the event buffer".to_owned()),
        ("strain_penalty", -summary.strain_penalty, strain),
    ]
}

/// "10 × 10, 100 cells, 6 resources, 500 ticks".
pub(crate) fn facts(scenario: &Scenario, ticks: u32) -> String {
    let counts =
        [counted(scenario.cells.len(), "cell"), counted(scenario.resources.len(), "resource"), counted(ticks, "tick")];
    format!("{} × {}, {}", scenario.width, scenario.height, counts.join(", "))
}

/// `None` if there is no win condition.
fn win_line(scenario: &Scenario, summary: &Summary) -> Option<String> {
    let outcome = summary.won_tick.map_or_else(|| "Not won".to_owned(), |tick| format!("Won in tick {tick}"));
    scenario.has_win_check().then(|| format!("{outcome}; alive in {}", counted(summary.alive_ticks, "tick")))
}

pub(crate) fn scorecard(scenario: &Scenario, summary: &Summary) -> String {
    let components = components(summary).map(|(name, value, note)| vec![format!("  {name}"), grouped(value), note]);
    let score = [vec!["total_score".to_owned(), grouped(summary.total_score)]].into_iter().chain(components);
    let flags = Flag::ALL.map(|flag| {
        let condition = summary.condition(flag);
        let verdict = if summary.has(flag) { "pass" } else { "FAIL" };
        vec![
            format!("  {verdict}"),
            flag.name().to_owned(),
            condition.column.to_owned(),
            grouped(condition.value),
            condition.requirement(),
        ]
    });
    let stable = if summary.stable() { "Stable" } else { "Not stable" };
    let won = win_line(scenario, summary).map_or_else(String::new, |line| format!("\n{line}\n"));
    format!("{}\n{stable}\n{}{won}", aligned(score), aligned(flags))
}
