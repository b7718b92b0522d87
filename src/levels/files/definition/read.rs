//! Reads a definition, and compares it with its level.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;

use super::produced_resource;
use crate::levels::files::agreement::{cell_differences, other_board};
use crate::sim::model::{CellKind, Role, Scenario, Tile};
use crate::support::{Error, Result, limits, text_file};

/// The keys that must agree with the level. Older definitions have no kinds and no rocks.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Definition {
    resources: Vec<String>,
    cells: Vec<DefinedCell>,
    starting_layout: DefinedLayout,
    solution_layout: DefinedLayout,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct DefinedCell {
    id: String,
    kind: Option<String>,
    produced_resource: Option<String>,
    needs: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DefinedLayout {
    width: u32,
    height: u32,
    cells: Vec<PlacedItem>,
    rocks: Option<Vec<PlacedItem>>,
}

/// A rock's has no id.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PlacedItem {
    cell_id: String,
    x: u32,
    y: u32,
}

impl PlacedItem {
    fn tile(&self) -> Tile {
        Tile::new(self.x, self.y)
    }
}

impl Definition {
    /// Reads it as strictly as the playable game does. Errors do not name the file.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let bytes = text_file::read_file(path, limits::FILE_BYTES)?;
        serde_json::from_str(&text_file::decode(&bytes))
            .map_err(|error| Error::unreadable("not a definition in strict JSON", error))
    }

    /// The first way in which it does not describe the level.
    pub(crate) fn disagreement(&self, start: &Scenario, solution: Option<&Scenario>) -> Option<String> {
        let resources = || {
            let is_same = BTreeSet::from_iter(&self.resources) == BTreeSet::from_iter(&start.resources);
            (!is_same).then(|| "its resources are not the start's".to_owned())
        };
        let cells = self.other_cells(start).map(|how| format!("compared with the start, its list of cells {how}"));
        cells
            .or_else(resources)
            .or_else(|| {
                Some(format!("compared with the start, its startingLayout {}", self.starting_layout.difference(start)?))
            })
            .or_else(|| {
                Some(format!(
                    "compared with the solution, its solutionLayout {}",
                    self.solution_layout.difference(solution?)?
                ))
            })
    }

    /// A myco's needs are left out, as they are only hints.
    fn other_cells(&self, start: &Scenario) -> Option<String> {
        let defined = self.cells.iter().map(|cell| {
            let name = cell.kind.as_deref().filter(|kind| !kind.is_empty()).unwrap_or(CellKind::Standard.name());
            let kind = CellKind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name));
            let product = cell.produced_resource.as_deref().filter(|product| !product.is_empty());
            let mut needs = BTreeSet::new();
            if kind == Some(CellKind::Standard) {
                needs.extend(cell.needs.iter().flatten().map(String::as_str));
            }
            (cell.id.as_str(), (kind, product, needs))
        });
        let actual = start.cells.iter().map(|cell| {
            let needs = cell.fixed_slots().iter().filter(|slot| slot.role == Role::Need);
            let needs = needs.map(|slot| start.resource_name(slot.resource));
            (cell.id.as_str(), (Some(cell.kind), produced_resource(start, cell), needs.collect()))
        });
        cell_differences(&defined.collect(), &actual.collect())
    }
}

impl DefinedLayout {
    fn difference(&self, scenario: &Scenario) -> Option<String> {
        let rocks = self
            .rocks
            .as_ref()
            .map_or_else(|| scenario.rocks.clone(), |rocks| rocks.iter().map(PlacedItem::tile).collect());
        let defined: BTreeMap<_, _> = self.cells.iter().map(|place| (place.cell_id.as_str(), place.tile())).collect();
        let actual = scenario.cells.iter().map(|cell| (cell.id.as_str(), cell.tile)).collect();
        other_board([self.width, self.height], &rocks, scenario).or_else(|| cell_differences(&defined, &actual))
    }
}
