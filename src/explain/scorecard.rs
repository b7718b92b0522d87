//! One run's win, score and flags as text.

use crate::sim::model::{Rules, Scenario};
use crate::sim::{Flag, Summary};
use crate::support::text::{aligned, counted, grouped};

/// The components that can differ from 0, signed as they count, each with how it came about.
pub(crate) fn components(summary: &Summary) -> [(&'static str, i64, String); 4] {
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

/// "As loaded" or "In play, after 1 move".
pub(crate) fn start_of(rules: &Rules) -> String {
    match rules.moves {
        0 => "As loaded".to_owned(),
        moves => format!("In play, after {}", counted(moves, "move")),
    }
}

/// What a level's text starts with. `None` if there is no win condition.
pub(crate) fn win_line(scenario: &Scenario, summary: &Summary) -> Option<String> {
    let flow = grouped(summary.best_flow?);
    let outcome = summary.won_tick.map_or_else(|| "Not won".to_owned(), |tick| format!("Won in tick {tick}"));
    let alive = counted(summary.alive_ticks, "tick");
    Some(format!("{outcome}; alive in {alive}; best Flow {flow}. {}.", start_of(&scenario.rules)))
}

/// The score, and the five flags unless it is a level.
pub(crate) fn scorecard(scenario: &Scenario, summary: &Summary) -> String {
    let components = components(summary).map(|(name, value, note)| vec![format!("  {name}"), grouped(value), note]);
    let score = [vec!["total_score".to_owned(), grouped(summary.total_score)]].into_iter().chain(components);
    if scenario.has_win_check() {
        return aligned(score);
    }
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
    format!("{}\n{stable}\n{}", aligned(score), aligned(flags))
}
