//! What a column's values mean to someone who ranks by it.

use super::ColumnDef;
use crate::sim::Flag;

/// Which end of a column is the good one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Better {
    High,
    Low,
}

const BETTER_LOW: [&str; 15] = [
    "won_tick",
    "strain",
    "strain_events",
    "overflow_events",
    "strained_cells",
    "unmet_need_ticks",
    "failed_swap_count",
    "source_blocked_ticks",
    "over_capacity_ticks",
    "strain_penalty",
    "hoarding_penalty",
    "dead_loop_penalty",
    "hoarding",
    "dead_loops",
    "failed_swaps",
];

/// Besides the scores, the qualities and the flags.
const BETTER_HIGH: [&str; 14] = [
    "reactions",
    "active_cells",
    "glowing_cells",
    "alive_ticks",
    "sustained_ticks",
    "best_flow",
    "low_strain_lost_tick",
    "first_strained_tick",
    "resilience",
    "repairs",
    "autonomy",
    "largest_group",
    "reacting_cells",
    "healthy",
];

/// Each is the tick in which something first happened, and null if it never did.
const FIRST_TICKS: [&str; 3] = ["won_tick", "low_strain_lost_tick", "first_strained_tick"];

impl ColumnDef {
    /// `None` for a column that is neither good nor bad, such as a parameter or the number of swaps.
    pub(crate) fn better(&self) -> Option<Better> {
        let name = self.name;
        let is_flag = name == "stable" || Flag::ALL.iter().any(|flag| flag.name() == name);
        if BETTER_LOW.contains(&name) {
            Some(Better::Low)
        } else if is_flag || BETTER_HIGH.contains(&name) || name.ends_with("_score") || name.ends_with("_index") {
            Some(Better::High)
        } else {
            None
        }
    }

    /// Whether it says nothing of a board that has no win condition.
    pub(crate) fn is_about_wins(&self) -> bool {
        ["won_tick", "alive_ticks", "sustained_ticks", "best_flow"].contains(&self.name)
    }

    /// Whether it holds a tick, and null means never.
    pub(crate) fn is_null_for_never(&self) -> bool {
        FIRST_TICKS.contains(&self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::tables::table::Table;

    #[test]
    fn every_name_is_a_column_and_every_penalty_is_better_low() {
        let defs: Vec<_> = Table::ALL.into_iter().flat_map(Table::defs).collect();
        for name in BETTER_LOW.iter().chain(&BETTER_HIGH).chain(&FIRST_TICKS) {
            assert!(defs.iter().any(|def| def.name == *name), "{name}");
        }
        for def in defs.iter().filter(|def| def.name.ends_with("_penalty")) {
            assert_eq!(def.better(), Some(Better::Low), "{}", def.name);
        }
    }
}
