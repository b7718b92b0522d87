//! Cells that differ: in their needs, in their rates, and as mycos.
//!
//! Each cell draws one number for each of those, in cell order and whatever the parameter's value is. So the cell that lacks the most
//! needs under one value does so under all.

use super::stream::Stream;
use crate::sim::model::{Cell, CellKind, CompactCell, NO_RESOURCE};
use crate::sim::parameters::Recipe;
use crate::sim::sources::Draw;

/// Takes the last needs from some cells, and a unit of their rate with each.
pub(super) fn vary_needs(cells: &mut [CompactCell], recipe: &Recipe, seed: i64) {
    let needs = recipe.needs as usize;
    let most_lacking = needs - recipe.fewest_needs() as usize;
    if most_lacking == 0 {
        return;
    }
    let mut random = Stream::Needs.of(recipe, seed);
    for cell in cells {
        let lacking = random.below(most_lacking + 1);
        let resource = |slot: usize| if slot + lacking > needs { NO_RESOURCE } else { cell.resources[slot] };
        cell.resources = std::array::from_fn(resource);
        cell.rate = cell.rate.saturating_sub(lacking as u32).max(1);
    }
}

pub(super) fn vary_rates(cells: &mut [CompactCell], recipe: &Recipe, seed: i64) {
    let spread = recipe.rate_spread;
    if spread == 0 {
        return;
    }
    let mut random = Stream::Rates.of(recipe, seed);
    for cell in cells {
        let above_lowest = random.below(2 * spread as usize + 1) as u32;
        cell.rate = (cell.rate + above_lowest).saturating_sub(spread).max(1);
    }
}

/// The cells that draw the lowest numbers become red mycos, and those with the highest white ones.
pub(super) fn put_in_mycos(cells: &mut [Cell], recipe: &Recipe, seed: i64) {
    if !recipe.has_mycos() {
        return;
    }
    let mut random = Stream::Mycos.of(recipe, seed);
    let mut order: Vec<_> = (0..cells.len()).map(|cell| (random.seed(), cell)).collect();
    order.sort_unstable();
    let red = &order[..recipe.mycos as usize];
    let white = &order[order.len() - recipe.white_mycos as usize..];
    for (kind, chosen) in [(CellKind::RedMyco, red), (CellKind::WhiteMyco, white)] {
        for &(_, cell) in chosen {
            cells[cell].kind = kind;
            cells[cell].slots.clear();
            cells[cell].sources.clear();
        }
    }
}
