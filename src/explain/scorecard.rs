//! One run's win, score and flags as text.

use crate::sim::model::{Rules, Scenario};
use crate::sim::{Flag, POINTS_PER_REACTION, POINTS_PER_RESOURCE, STRAIN_PER_OVERFLOW, Summary};
use crate::support::text::{aligned, counted, grouped};

/// One part of the game's score.
pub(crate) struct ScorePart {
    pub column: &'static str,
    /// Signed as they count.
    pub points: i64,
    /// What was counted, and with which weight.
    pub reckoning: String,
}

/// Those that can differ from 0.
pub(crate) fn components(summary: &Summary) -> [ScorePart; 4] {
    let reactions = counted(summary.reactions, "reaction");
    let resources = counted(summary.flow_diversity_score / POINTS_PER_RESOURCE, "resource");
    let settled = counted(summary.settlement_score, "reaction");
    let unmet = counted(summary.unmet_need_ticks, "unmet need");
    let overflows = counted(summary.overflow_events, "overflow");
    [
        ("reaction_score", summary.reaction_score, format!("{POINTS_PER_REACTION} × {reactions}")),
        (
            "flow_diversity_score",
            summary.flow_diversity_score,
            format!("{POINTS_PER_RESOURCE} × {resources} swapped in the event buffer"),
        ),
        ("settlement_score", summary.settlement_score, format!("1 × {settled} in the event buffer")),
        (
            "strain_penalty",
            -summary.strain_penalty,
            format!("1 × {unmet}, and {STRAIN_PER_OVERFLOW} × {overflows}, as each counts twice"),
        ),
    ]
    .map(|(column, points, reckoning)| ScorePart { column, points, reckoning })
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
    let components =
        components(summary).map(|part| vec![format!("  {}", part.column), grouped(part.points), part.reckoning]);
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
