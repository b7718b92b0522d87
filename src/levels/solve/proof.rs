//! Reasons why no layout can win. Each is certain; finding none proves nothing.

use crate::sim::WinGoal;
use crate::sim::model::{CellKind, Role, Scenario};
use crate::support::text::quoted;

/// Says why no layout of the level can win, if it finds a reason.
pub(super) fn obstacle(scenario: &Scenario, goal: WinGoal) -> Option<String> {
    let Scenario { cells, win, rules, .. } = scenario;
    if rules.win_duration > goal.ticks {
        return Some(format!(
            "a win takes {} living ticks in a row, and there are only {}",
            rules.win_duration, goal.ticks
        ));
    }
    let mut required = win.cells.iter().map(|&cell| &cells[cell]).filter(|cell| cell.kind == CellKind::Standard);
    if let Some(cell) = required.clone().find(|cell| cell.resources(Role::Need).next().is_none()) {
        return Some(format!("cell {} has no Need slot, so it never reacts or glows", quoted(&cell.id)));
    }
    // A myco can conjure up any resource that is needed near it.
    if scenario.has_mycos() {
        return None;
    }

    // Stock does not count, as a move takes it away.
    let mut exists = vec![false; scenario.resources.len()];
    let mut holders = vec![0; scenario.resources.len()];
    for cell in cells {
        for resource in cell.sourced_resources() {
            exists[usize::from(resource)] = true;
        }
        for slot in &cell.slots {
            holders[usize::from(slot.resource)] += 1;
        }
    }
    let name = |resource| quoted(scenario.resource_name(resource));
    let starved = required.find_map(|cell| {
        let slot = cell.slots.iter().find(|slot| slot.role.is_used_up() && !exists[usize::from(slot.resource)])?;
        Some(format!(
            "cell {} needs {} to react, which nothing can supply in play",
            quoted(&cell.id),
            name(slot.resource)
        ))
    });
    starved.or_else(|| {
        let &resource = win
            .resources
            .iter()
            .find(|&&resource| !exists[usize::from(resource)] || holders[usize::from(resource)] < 2)?;
        let reason = if exists[usize::from(resource)] {
            "only one cell has a slot for it"
        } else {
            "nothing can supply it in play"
        };
        Some(format!("the win requires a flow of {}, but {reason}", name(resource)))
    })
}
