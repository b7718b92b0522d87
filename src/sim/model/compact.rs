//! The compact form of a board, which the fast engines run.
//!
//! A board has this form if its cells differ only in their tiles, resources and rates. All that they share is then said once,
//! in a [`BoardForm`], and a cell takes sixteen bytes. Generated boards without mycos have it, and so do many files.

use arrayvec::ArrayVec;

use super::{Cell, CellKind, Resource, Role, Rules, SLOTS, Scenario, Slot, Source, Tile, Win};

/// Fills the places of the needs that a cell does not have.
pub(crate) const NO_RESOURCE: Resource = Resource::MAX;
/// The capacity of the product's slot, which starts empty.
pub(crate) const PRODUCT_CAPACITY: u32 = 100;

/// The fast engines keep something for every tile. So a grid with more tiles than this is cut down to where its cells
/// are, and is not taken if it then still has more than so many tiles for each cell.
const MAX_TILES_UNCUT: u64 = 4_096;
const MAX_TILES_PER_CELL: u64 = 16;

/// What all cells of a compact board have in common: one product with one source, and needs that are all alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CellTemplate {
    pub source_interval: u32,
    pub start_stock: u32,
    pub need_capacity: u32,
}

/// All about a compact board but its [`CompactCell`]s. Many boards share one form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BoardForm {
    pub width: u32,
    pub height: u32,
    pub cells: u32,
    pub resources: u32,
    pub template: CellTemplate,
}

/// Where the cells and rocks of a board stand, and what each cell produces and needs. Its [`BoardForm`] says the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CompactBoard {
    /// Tiles by their number in board order. Rocks change no result on such a board, so engines ignore them.
    pub rocks: Vec<u32>,
    /// In cell order.
    pub cells: Vec<CompactCell>,
}

/// A cell of a compact board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CompactCell {
    /// Its number in board order.
    pub tile: u32,
    /// The product, then the needs.
    pub resources: [Resource; SLOTS],
    /// Units that it produces at a time.
    pub rate: u32,
}

impl CompactCell {
    pub(crate) fn need_count(&self) -> usize {
        self.resources[1..].iter().filter(|&&need| need != NO_RESOURCE).count()
    }

    /// Replaces `a` by `b` among its resources, and `b` by `a`.
    pub(crate) fn exchange(&mut self, a: Resource, b: Resource) {
        for resource in &mut self.resources {
            if *resource == a {
                *resource = b;
            } else if *resource == b {
                *resource = a;
            }
        }
    }

    /// The resources with the needs sorted, so that slot order breaks ties as resource order does.
    pub(crate) fn sorted_resources(&self) -> [Resource; SLOTS] {
        let [product, a, b, c] = self.resources;
        [product, a.min(b).min(c), a.min(b).max(a.max(b).min(c)), a.max(b).max(c)]
    }
}

impl BoardForm {
    pub(crate) fn tiles(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }
}

impl CellTemplate {
    /// The slots with which a cell that has these resources starts.
    pub(crate) fn slots(&self, [product, needs @ ..]: [Resource; SLOTS]) -> ArrayVec<Slot, SLOTS> {
        let mut slots = ArrayVec::new();
        slots.push(Slot { resource: product, role: Role::SourceOutput, quantity: 0, capacity: PRODUCT_CAPACITY });
        for resource in needs {
            if resource != NO_RESOURCE {
                slots.push(Slot {
                    resource,
                    role: Role::Need,
                    quantity: self.start_stock,
                    capacity: self.need_capacity,
                });
            }
        }
        slots
    }

    /// The template that gives this cell, if one does. The order of its slots does not matter.
    fn of(cell: &Cell) -> Option<Self> {
        let [source] = cell.sources[..] else { return None };
        let product = cell.slots[source.slot];
        let is_plain_product =
            product.role == Role::SourceOutput && product.quantity == 0 && product.capacity == PRODUCT_CAPACITY;
        let need = cell.slots.iter().find(|slot| slot.role == Role::Need)?;
        let is_like_it = |slot: &&Slot| **slot == Slot { resource: slot.resource, ..*need };
        let needs = cell.slots.iter().filter(is_like_it).count();
        (cell.kind == CellKind::Standard && is_plain_product && needs + 1 == cell.slots.len()).then_some(Self {
            source_interval: source.interval,
            start_stock: need.quantity,
            need_capacity: need.capacity,
        })
    }
}

impl Scenario {
    /// What all cells have in common, if the scenario has the compact form. The fast engines have no win check.
    pub(crate) fn cell_template(&self) -> Option<CellTemplate> {
        let template = CellTemplate::of(self.cells.first()?)?;
        let is_uniform = self.cells.iter().all(|cell| CellTemplate::of(cell) == Some(template));
        (is_uniform && !self.has_win_check()).then_some(template)
    }

    /// A compact board that gives the scenario's results, if there is one. It has the same cell order, and no rocks.
    pub(crate) fn to_compact(&self) -> Option<(BoardForm, CompactBoard)> {
        let mut form = BoardForm {
            width: self.width,
            height: self.height,
            cells: self.cells.len() as u32,
            resources: self.resources.len() as u32,
            template: self.cell_template()?,
        };
        let mut origin = Tile { x: 0, y: 0 };
        if form.tiles() > MAX_TILES_UNCUT {
            let [first, last] = self.corners_of_cells();
            origin = first;
            form.width = last.x - first.x + 1;
            form.height = last.y - first.y + 1;
        }
        if form.tiles() > MAX_TILES_UNCUT.max(MAX_TILES_PER_CELL * u64::from(form.cells)) {
            return None;
        }
        let compact_cell = |cell: &Cell| {
            let mut resources = cell.resources(Role::SourceOutput).chain(cell.resources(Role::Need));
            CompactCell {
                tile: Tile { x: cell.tile.x - origin.x, y: cell.tile.y - origin.y }.number(form.width),
                resources: std::array::from_fn(|_| resources.next().unwrap_or(NO_RESOURCE)),
                rate: cell.sources[0].rate,
            }
        };
        Some((form, CompactBoard { rocks: Vec::new(), cells: self.cells.iter().map(compact_cell).collect() }))
    }
}

impl CompactBoard {
    pub(crate) fn most_needs(&self) -> usize {
        self.cells.iter().map(CompactCell::need_count).max().unwrap_or(0)
    }

    /// The whole scenario, with the names that the game's generator gives to cells and resources.
    pub(crate) fn to_scenario(&self, form: &BoardForm, rules: Rules) -> Scenario {
        let cell = |(index, cell): (usize, &CompactCell)| Cell {
            id: format!("cell-{index:03}"),
            tile: Tile::numbered(cell.tile, form.width),
            kind: CellKind::Standard,
            slots: form.template.slots(cell.resources),
            sources: vec![Source { slot: 0, rate: cell.rate, interval: form.template.source_interval }],
        };
        Scenario {
            resources: (0..form.resources).map(resource_name).collect(),
            width: form.width,
            height: form.height,
            rocks: self.rocks.iter().map(|&rock| Tile::numbered(rock, form.width)).collect(),
            cells: self.cells.iter().enumerate().map(cell).collect(),
            rules,
            ticks: Scenario::DEFAULT_TICKS,
            win: Win::default(),
        }
    }
}

fn resource_name(index: u32) -> String {
    if index < 26 { char::from(b'A' + index as u8).to_string() } else { format!("R{index}") }
}
