//! A cell as a program writes and reads it, with its resources by name.

use super::{Cell, CellKind, PRODUCT_CAPACITY, Role, Scenario, Tile};

/// A cell, for building a scenario or looking into one. [`ScenarioBuilder::build`](crate::ScenarioBuilder::build) checks it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CellSpec {
    /// A name that no other cell has. A myco's id also settles its ties.
    pub id: String,
    /// Where it stands.
    pub tile: Tile,
    /// Whether it is a standard cell or a myco.
    pub kind: CellKind,
    /// One to four, each for another resource. A myco may have none, and takes those that it has only as a hint.
    pub slots: Vec<SlotSpec>,
    /// What it produces. Each source needs a slot for its resource.
    pub sources: Vec<SourceSpec>,
}

/// A cell's store of one resource.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SlotSpec {
    /// The resource's name.
    pub resource: String,
    /// What the slot is for.
    pub role: Role,
    /// What it starts with.
    pub quantity: u32,
    /// The most that it holds.
    pub capacity: u32,
}

/// A cell's production of one resource.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceSpec {
    /// The resource's name.
    pub resource: String,
    /// Units produced at a time.
    pub rate: u32,
    /// Ticks from one production to the next.
    pub interval: u32,
}

super::setters!(CellSpec { kind: CellKind });
super::setters!(SlotSpec { quantity: u32, capacity: u32 });
super::setters!(SourceSpec { interval: u32 });

impl CellSpec {
    /// A standard cell in column `x` and row `y`, with no slots yet.
    pub fn new(id: impl Into<String>, x: u32, y: u32) -> Self {
        Self { id: id.into(), tile: Tile { x, y }, kind: CellKind::Standard, slots: Vec::new(), sources: Vec::new() }
    }

    /// Adds a slot for a product, and a source that puts `rate` units into it in every tick.
    #[must_use]
    pub fn produces(self, resource: &str, rate: u32) -> Self {
        self.slot(SlotSpec::new(resource, Role::SourceOutput)).source(SourceSpec::new(resource, rate))
    }

    /// Adds an empty slot for a need.
    #[must_use]
    pub fn needs(self, resource: &str) -> Self {
        self.slot(SlotSpec::new(resource, Role::Need))
    }

    /// Adds any slot.
    #[must_use]
    pub fn slot(mut self, slot: SlotSpec) -> Self {
        self.slots.push(slot);
        self
    }

    /// Adds any source.
    #[must_use]
    pub fn source(mut self, source: SourceSpec) -> Self {
        self.sources.push(source);
        self
    }
}

impl SlotSpec {
    /// An empty slot that holds 100 units.
    pub fn new(resource: impl Into<String>, role: Role) -> Self {
        Self { resource: resource.into(), role, quantity: 0, capacity: PRODUCT_CAPACITY }
    }
}

impl SourceSpec {
    /// A source of `rate` units in every tick.
    pub fn new(resource: impl Into<String>, rate: u32) -> Self {
        Self { resource: resource.into(), rate, interval: 1 }
    }
}

impl Scenario {
    /// Its cells, in cell order, which is the order of their rows and of their turns.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = CellSpec> {
        self.cells.iter().map(|cell| self.spec_of(cell))
    }

    /// The cell that has this id.
    pub fn cell(&self, id: &str) -> Option<CellSpec> {
        self.cells.iter().find(|cell| cell.id == id).map(|cell| self.spec_of(cell))
    }

    fn spec_of(&self, cell: &Cell) -> CellSpec {
        let slots = cell.slots.iter().map(|slot| {
            SlotSpec::new(self.resource_name(slot.resource), slot.role).quantity(slot.quantity).capacity(slot.capacity)
        });
        let sources = cell.sources.iter().map(|source| {
            SourceSpec::new(self.resource_name(cell.slots[source.slot].resource), source.rate).interval(source.interval)
        });
        CellSpec {
            id: cell.id.clone(),
            tile: cell.tile,
            kind: cell.kind,
            slots: slots.collect(),
            sources: sources.collect(),
        }
    }
}
