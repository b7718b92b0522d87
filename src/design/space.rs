//! What a search may change: each cell's tile, product and needs. All else comes from a template.

use arrayvec::ArrayVec;

use crate::sim::Summary;
use crate::sim::measures::Measures;
use crate::sim::model::{Cell, CompactBoard, CompactCell, NO_RESOURCE, Role, SLOTS, Scenario, Tile, TileGrid};
use crate::sim::parameters::{Parameters, Placement, Recipe};
use crate::store::tables::{Origin, RunRow, RunValues};
use crate::support::{Result, Stop};

/// The boards that a design search may try, and the one that it starts from.
pub(crate) struct DesignSpace {
    template: Scenario,
    pub(super) parameters: Parameters,
    pub(super) grid: TileGrid,
    pub(super) start: CompactBoard,
    /// Whether its boards have the compact form, so that the lanes can run them.
    pub(super) is_plain: bool,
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
    /// Makes the space of the boards with these parameters. The seed's board gives the rocks, the mycos, and each cell's rate and
    /// number of needs. Where the parameters ask for a clump or shape the products, it also gives the tiles or those.
    pub(crate) fn generated(parameters: Parameters, seed: i64, stop: &Stop) -> Result<Self> {
        let recipe = parameters.recipe;
        let mut space = Self::around(Scenario::generate_unless_stopped(&parameters, seed, stop)?)?;
        if recipe.placement == Placement::Clump {
            let empty = space.grid.empty_tiles(&space.grid.tiles_of(&space.template));
            let closed = empty.into_iter().map(|tile| Tile::numbered(tile, recipe.width));
            let closed: Vec<_> = closed.chain(space.template.rocks.iter().copied()).collect();
            space.grid = TileGrid::new(recipe.width, recipe.height, &closed)?;
        }
        space.parameters.recipe = recipe;
        Ok(Self { keeps_start: false, ..space })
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
        if let Some(cells) = cell_template {
            let recipe = parameters.recipe.with_template(cells);
            parameters.recipe = recipe.source_rate(start.cells[0].rate).needs(start.most_needs() as u32);
        }
        Ok(Self { template, parameters, grid, start, is_plain: cell_template.is_some(), keeps_start: true })
    }

    /// Whether all cells have the rate and the number of needs that `parameters` give.
    pub(super) fn is_uniform(&self) -> bool {
        let Recipe { source_rate, needs, .. } = self.parameters.recipe;
        self.is_plain
            && self.start.cells.iter().all(|cell| (cell.rate, cell.need_count() as u32) == (source_rate, needs))
    }

    /// Whether each resource is to keep its number of producers.
    pub(super) fn keeps_products(&self) -> bool {
        self.parameters.recipe.shapes_products()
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

    /// A board's run, as formulas see it.
    pub(super) fn values(
        &self,
        board: &CompactBoard,
        summary: Summary,
        measures: Option<Measures>,
        has_features: bool,
    ) -> RunValues {
        let row = RunRow { run_id: 0, combination: 0, origin: Origin::Seed(0), parameters: self.parameters, summary };
        RunValues::new(row, measures, has_features.then(|| self.scenario(board).features()))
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
