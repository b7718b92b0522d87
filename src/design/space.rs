//! What a search may change: each cell's tile, product and needs. All else comes from a template.

use arrayvec::ArrayVec;

use crate::sim::model::{Cell, CompactBoard, CompactCell, NO_RESOURCE, Role, SLOTS, Scenario, Tile, TileGrid};
use crate::sim::parameters::Parameters;
use crate::support::{Result, Stop};

/// The boards that a design search may try, and the one that it starts from.
pub(crate) struct DesignSpace {
    template: Scenario,
    pub(super) parameters: Parameters,
    pub(super) grid: TileGrid,
    pub(super) start: CompactBoard,
    /// Whether its boards have the compact form, so that the lanes can run them.
    pub(super) is_plain: bool,
    /// Whether all cells also have the rate and the needs of `parameters`. Else those are the most that any has.
    pub(super) is_uniform: bool,
    /// Whether the start was given, and is to be improved rather than replaced.
    pub(super) keeps_start: bool,
}

/// Returns which of a cell's slots hold its product and its needs. A myco has none, as it picks its own resources.
fn designed_slots(cell: &Cell) -> [Option<usize>; SLOTS] {
    let with_role =
        |role| (0..cell.slots.len()).filter(move |&slot| cell.slots[slot].role == role && !cell.kind.is_myco());
    let mut needs = with_role(Role::Need);
    [with_role(Role::SourceOutput).next(), needs.next(), needs.next(), needs.next()]
}

impl DesignSpace {
    /// Makes the space of the boards with these parameters. The seed's board gives the rocks.
    pub(crate) fn generated(parameters: Parameters, seed: i64, stop: &Stop) -> Result<Self> {
        let template = Scenario::generate_unless_stopped(&parameters, seed, stop)?;
        Ok(Self { keeps_start: false, ..Self::around(template)? })
    }

    /// Makes the space of the boards that can be had by changing a given scenario.
    pub(crate) fn around(template: Scenario) -> Result<Self> {
        let grid = TileGrid::of(&template)?;
        let design_of = |cell: &Cell| CompactCell {
            tile: cell.tile.number(template.width),
            resources: designed_slots(cell).map(|slot| slot.map_or(NO_RESOURCE, |slot| cell.slots[slot].resource)),
            rate: cell.sources.first().map_or(0, |source| source.rate),
        };
        let start = CompactBoard {
            rocks: template.rocks.iter().map(|rock| rock.number(template.width)).collect(),
            cells: template.cells.iter().map(design_of).collect(),
        };

        let mut parameters = Parameters::of_file(&template);
        let cell_template = template.cell_template();
        let source_rate = start.cells.iter().map(|cell| cell.rate).max().unwrap_or(0);
        if let Some(cells) = cell_template {
            parameters.recipe =
                parameters.recipe.with_template(cells).source_rate(source_rate).needs(start.most_needs() as u32);
        }
        let is_plain = cell_template.is_some();
        let is_like_it =
            |cell: &CompactCell| (cell.rate, cell.need_count() as u32) == (source_rate, parameters.recipe.needs);
        let is_uniform = is_plain && start.cells.iter().all(is_like_it);
        Ok(Self { template, parameters, grid, start, is_plain, is_uniform, keeps_start: true })
    }

    /// Returns the template with a board's tiles and resources put in.
    pub(super) fn scenario(&self, board: &CompactBoard) -> Scenario {
        let mut scenario = self.template.clone();
        for (cell, design) in scenario.cells.iter_mut().zip(&board.cells) {
            cell.tile = Tile::numbered(design.tile, scenario.width);
            for (slot, resource) in designed_slots(cell).into_iter().zip(design.resources) {
                if let Some(slot) = slot {
                    cell.slots[slot].resource = resource;
                }
            }
        }
        scenario
    }

    /// Whether no cell has a resource twice.
    pub(super) fn allows(&self, board: &CompactBoard) -> bool {
        self.template.cells.iter().zip(&board.cells).all(|(cell, design)| {
            let designed = designed_slots(cell);
            let fixed = (0..cell.slots.len())
                .filter(|&slot| !designed.contains(&Some(slot)))
                .map(|slot| cell.slots[slot].resource);
            let all: ArrayVec<_, SLOTS> =
                design.resources.into_iter().filter(|&resource| resource != NO_RESOURCE).chain(fixed).collect();
            (1..all.len()).all(|at| !all[..at].contains(&all[at]))
        })
    }

    pub(crate) fn template(&self) -> &Scenario {
        &self.template
    }

    pub(crate) fn ticks(&self) -> u32 {
        self.parameters.ticks
    }
}
