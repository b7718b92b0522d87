//! What the estimate knows about each cell of a level, as it starts in play: without hints or stock.

use crate::sim::model::{Cell, Resource, Role, Scenario};

/// The most cells that are looked at as partners for one, and the most entries that its list gets.
const PARTNERS_LOOKED_AT: usize = 2_000;
const MAX_PARTNERS: usize = 200;

/// A set of resources, with a bit for each. Beyond 64 they share bits, which only blurs the estimate.
pub(super) type Resources = u64;

fn set_of(resources: impl Iterator<Item = Resource>) -> Resources {
    resources.fold(0, |set, resource| set | 1 << (resource % 64))
}

pub(super) fn has_two(resources: Resources) -> bool {
    resources & resources.wrapping_sub(1) != 0
}

/// One cell. The default stands for an empty tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Profile {
    /// Nothing for a myco.
    pub holds: Resources,
    pub supplies: Resources,
    /// What it needs, if the win requires it; else nothing.
    pub needs: Resources,
    pub is_myco: bool,
}

impl Profile {
    fn of(cell: &Cell) -> Self {
        let is_myco = cell.kind.is_myco();
        let holds = set_of(cell.fixed_slots().iter().map(|slot| slot.resource));
        Self { holds, supplies: set_of(cell.sourced_resources()), needs: 0, is_myco }
    }

    /// The resources that the two could swap. That takes two which both hold.
    #[inline]
    pub(super) fn tradable_with(&self, other: &Self) -> Resources {
        let shared = self.holds & other.holds;
        if has_two(shared) { shared } else { 0 }
    }

    /// How much of a partner the other is: 0 for none, and most if each makes what the other holds.
    fn affinity(&self, other: &Self) -> usize {
        let tradable = self.tradable_with(other);
        match [self, other].iter().filter(|cell| cell.supplies & tradable != 0).count() {
            0 => usize::from(tradable != 0 || self.is_myco || other.is_myco),
            suppliers => 3 * suppliers,
        }
    }
}

/// The cells of a level.
pub(super) struct Profiles {
    /// In cell order, and then one for an empty tile.
    pub cells: Vec<Profile>,
    /// The cells that the win requires, each once.
    pub required: Vec<usize>,
    /// For each cell, some next to which it could trade. Each is listed the more often, the better it suits.
    pub partners: Vec<Vec<u32>>,
}

impl Profiles {
    pub(super) fn of(level: &Scenario) -> Self {
        let mut cells: Vec<_> = level.cells.iter().map(Profile::of).collect();
        let mut required = level.win.cells.clone();
        required.sort_unstable();
        required.dedup();
        for &cell in required.iter().filter(|&&cell| !level.cells[cell].kind.is_myco()) {
            cells[cell].needs = set_of(level.cells[cell].resources(Role::Need));
        }
        let partners_of = |cell: usize| {
            let others = (1..cells.len().min(PARTNERS_LOOKED_AT)).map(|step| (cell + step) % cells.len());
            let listed =
                others.flat_map(|other| std::iter::repeat_n(other as u32, cells[cell].affinity(&cells[other])));
            listed.take(MAX_PARTNERS).collect()
        };
        let partners = (0..cells.len()).map(partners_of).collect();
        cells.push(Profile::default());
        Self { cells, required, partners }
    }
}
