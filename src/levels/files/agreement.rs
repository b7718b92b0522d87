//! How two files of one level differ, in what should be the same. The order of cells, slots and rocks does not count.

use std::collections::{BTreeMap, BTreeSet};

use crate::sim::model::{Scenario, Tile};
use crate::sim::parameters::{Parameter, Parameters, Scope};
use crate::support::text::{listed, quoted};

const NAMES_SHOWN: usize = 4;

/// Says how some cells, by their ids, differ from the `expected` ones.
pub(super) fn cell_differences<T: PartialEq>(
    found: &BTreeMap<&str, T>,
    expected: &BTreeMap<&str, T>,
) -> Option<String> {
    let named = |what: &str, ids: &mut dyn Iterator<Item = &&str>| {
        Some(listed(ids.map(|id| quoted(id)), NAMES_SHOWN))
            .filter(|ids| !ids.is_empty())
            .map(|ids| format!("{what} {ids}"))
    };
    let differs = |id: &&&str| found.get(**id).is_some_and(|cell| *cell != expected[**id]);
    let parts = [
        named("lacks", &mut expected.keys().filter(|&id| !found.contains_key(id))),
        named("adds", &mut found.keys().filter(|&id| !expected.contains_key(id))),
        named("differs in", &mut expected.keys().filter(differs)),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join("; ")).filter(|text| !text.is_empty())
}

/// A myco's slots are left out, as they are only hints, which play drops.
pub(crate) fn other_cells(solution: &Scenario, start: &Scenario) -> Option<String> {
    fn cells(scenario: &Scenario) -> BTreeMap<&str, impl PartialEq> {
        let cells = scenario.cells.iter().map(|cell| {
            let name = |slot: usize| scenario.resource_name(cell.slots[slot].resource);
            let slots = cell.fixed_slots().iter().enumerate();
            let slots: BTreeSet<_> =
                slots.map(|(at, slot)| (name(at), slot.role, slot.quantity, slot.capacity)).collect();
            let mut sources: Vec<_> =
                cell.sources.iter().map(|source| (name(source.slot), source.rate, source.interval)).collect();
            sources.sort_unstable();
            (cell.id.as_str(), (cell.kind, slots, sources))
        });
        cells.collect()
    }
    cell_differences(&cells(solution), &cells(start))
}

/// Says how a grid of this size with these rocks is not the scenario's.
pub(crate) fn other_board([width, height]: [u32; 2], rocks: &[Tile], expected: &Scenario) -> Option<String> {
    if [width, height] != [expected.width, expected.height] {
        return Some(format!("has a grid of {width} × {height}, not {} × {}", expected.width, expected.height));
    }
    let [found, expected] = [rocks, &expected.rocks].map(BTreeSet::from_iter);
    let tiles = listed(found.symmetric_difference(&expected).map(ToString::to_string), NAMES_SHOWN);
    (!tiles.is_empty()).then(|| format!("differs in the rocks at {tiles}"))
}

pub(crate) fn other_settings(solution: &Scenario, start: &Scenario) -> Option<String> {
    let [found, expected] = [solution, start].map(Parameters::of_file);
    let settings = Parameter::recorded().filter(|parameter| matches!(parameter.scope, Scope::Stored(..)));
    let differing = settings.filter(|parameter| parameter.value(&found) != parameter.value(&expected));
    let wins = [solution, start]
        .map(|of| [BTreeSet::from_iter(of.required_cells()), BTreeSet::from_iter(of.required_resources())]);
    let others =
        [("its list of resources", solution.resources != start.resources), ("its win condition", wins[0] != wins[1])];
    let others = others.into_iter().filter_map(|(what, differs)| differs.then_some(what));
    let all: Vec<_> = differing.map(|parameter| parameter.name).chain(others).collect();
    (!all.is_empty()).then(|| format!("differs in {}", all.join(", ")))
}

/// Says how a layout does not have the start's cells, board and settings, if it does not.
pub(crate) fn difference(layout: &Scenario, start: &Scenario) -> Option<String> {
    let other_board = || other_board([layout.width, layout.height], &layout.rocks, start);
    other_cells(layout, start).or_else(other_board).or_else(|| other_settings(layout, start))
}

/// Whether a layout has the start's cells, board and settings.
pub(crate) fn is_layout_of(layout: &Scenario, start: &Scenario) -> bool {
    difference(layout, start).is_none()
}
