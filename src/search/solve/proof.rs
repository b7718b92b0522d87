//! Reasons why no layout can win. Each is certain; finding none proves nothing.

use super::PLAY_TICKS;
use crate::model::{CellKind, Role, Scenario};
use crate::text::quoted;

/// Says why no layout of the level can win, if it finds a reason.
pub(super) fn obstacle(scenario: &Scenario) -> Option<String> {
    let Scenario { cells, win, rules, .. } = scenario;
    if rules.win_duration > PLAY_TICKS {
        return Some(format!(
            "a win takes {} living ticks in a row, and there are only {PLAY_TICKS}",
            rules.win_duration
        ));
    }
    let mut required = win.cells.iter().map(|&cell| &cells[cell]).filter(|cell| cell.kind == CellKind::Standard);
    if let Some(cell) = required.clone().find(|cell| cell.resources(Role::Need).next().is_none()) {
        return Some(format!("cell {} has no Need slot, so it never reacts or glows", quoted(&cell.id)));
    }
    // A myco can conjure up any resource that is needed near it.
    if cells.iter().any(|cell| cell.kind.is_myco()) {
        return None;
    }

    let mut exists = vec![false; scenario.resources.len()];
    let mut holders = vec![0; scenario.resources.len()];
    for cell in cells {
        cell.sourced_resources().for_each(|resource| exists[usize::from(resource)] = true);
        for slot in &cell.slots {
            exists[usize::from(slot.resource)] |= slot.quantity > 0;
            holders[usize::from(slot.resource)] += 1;
        }
    }
    let name = |resource| quoted(scenario.resource_name(resource));
    let starved = required.find_map(|cell| {
        let slot = cell.slots.iter().find(|slot| slot.role.is_used_up() && !exists[usize::from(slot.resource)])?;
        Some(format!("cell {} needs {} to react, which nothing can supply", quoted(&cell.id), name(slot.resource)))
    });
    starved.or_else(|| {
        let &resource = win
            .resources
            .iter()
            .find(|&&resource| !exists[usize::from(resource)] || holders[usize::from(resource)] < 2)?;
        let reason =
            if exists[usize::from(resource)] { "only one cell has a slot for it" } else { "nothing can supply it" };
        Some(format!("the win requires a flow of {}, but {reason}", name(resource)))
    })
}
