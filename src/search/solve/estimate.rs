//! How promising a layout looks without running it: can each need be reached, and do the cells hang together?

use super::layout::Layout;
use crate::groups::Groups;
use crate::model::{Cell, Resource, Role, Scenario, TileGrid};

/// A set of resources, with a bit for each. Beyond 64 they share bits, which only blurs the estimate.
type Resources = u64;

fn set_of(resources: impl Iterator<Item = Resource>) -> Resources {
    resources.fold(0, |set, resource| set | 1 << (resource % 64))
}

/// What the estimate knows about a cell.
#[derive(Clone, Copy)]
struct Profile {
    holds: Resources,
    supplies: Resources,
    /// What it needs, if it is a cell that the win requires and no myco; else nothing.
    needs: Resources,
    is_myco: bool,
}

impl Profile {
    fn of(cell: &Cell) -> Self {
        let is_myco = cell.kind.is_myco();
        let holds = set_of(cell.slots.iter().filter(|_| !is_myco).map(|slot| slot.resource));
        Self { holds, supplies: set_of(cell.sourced_resources()), needs: 0, is_myco }
    }

    /// Whether the two could swap, which takes two resources that both hold.
    fn trades_with(&self, other: &Self) -> bool {
        has_two(self.holds & other.holds)
    }
}

/// Two touching cells, and the resources that both hold.
#[derive(Clone, Copy)]
struct Link {
    cells: [u32; 2],
    shared: Resources,
}

fn has_two(resources: Resources) -> bool {
    resources & resources.wrapping_sub(1) != 0
}

/// Estimates the cost of a level's layouts, by letting resources spread between neighbours that could trade.
#[derive(Clone)]
pub(super) struct Estimator {
    profiles: Vec<Profile>,
    required: Vec<usize>,
    partners: std::sync::Arc<[Vec<u32>]>,
    /// Neighbours with two resources in common, as the mycos' hints stand: those that cannot trade yet, and the others.
    idle: Vec<Link>,
    trading: Vec<Link>,
    /// Each myco with each of its neighbours.
    by_myco: Vec<[u32; 2]>,
    /// For each cell, the resources that have got to it.
    reached: Vec<Resources>,
    groups: Groups,
}

// What each flaw costs. One that remains even if mycos choose freely is much the worse.
const FAR_NEED: f64 = 0.3;
const UNREACHED_NEED: f64 = 0.5;
const EXTRA_GROUP: f64 = 0.5;
const HOPELESS_NEED: f64 = 2.5;
const HOPELESS_GROUP: f64 = 2.5;
const TRADING_LINK: f64 = -0.15;
/// The partners that a move may lose, beyond its slack, and still be looked at in full.
const TOLERATED_LOSS: f64 = 0.3;

impl Estimator {
    pub(super) fn new(scenario: &Scenario) -> Self {
        let mut profiles: Vec<_> = scenario.cells.iter().map(Profile::of).collect();
        let mut required = scenario.win.cells.clone();
        required.sort_unstable();
        required.dedup();
        for &cell in required.iter().filter(|&&cell| !scenario.cells[cell].kind.is_myco()) {
            profiles[cell].needs = set_of(scenario.cells[cell].resources(Role::Need));
        }
        Self {
            partners: Self::all_partners(&profiles).into(),
            profiles,
            required,
            idle: Vec::new(),
            trading: Vec::new(),
            by_myco: Vec::new(),
            reached: Vec::new(),
            groups: Groups::default(),
        }
    }

    /// For each cell, some cells next to which it could trade.
    pub(super) fn partners(&self, cell: usize) -> &[u32] {
        &self.partners[cell]
    }

    fn all_partners(profiles: &[Profile]) -> Vec<Vec<u32>> {
        let count = profiles.len();
        let partners_of = |(cell, own): (usize, &Profile)| {
            let others = (1..count.min(2_000)).map(|step| (cell + step) % count);
            let suits = |other: &Profile| {
                own.trades_with(other)
                    || own.is_myco
                    || (other.is_myco && other.holds & own.holds != 0)
                    || other.holds == 0
            };
            others.filter(|&other| suits(&profiles[other])).take(200).map(|other| other as u32).collect()
        };
        profiles.iter().enumerate().map(partners_of).collect()
    }

    /// How well the cells on some tiles suit their neighbours.
    fn local_fit(&self, grid: &TileGrid, layout: &Layout, tiles: &[u32]) -> f64 {
        let mut fit = 0;
        for cell in tiles.iter().filter_map(|&tile| layout.occupant(tile)) {
            for neighbour in layout.neighbours(grid, cell) {
                let own = &self.profiles[cell];
                let other = &self.profiles[neighbour];
                fit += 2 * u32::from(own.trades_with(other)) + u32::from(own.is_myco | other.is_myco);
            }
        }
        f64::from(fit) / 2.0
    }

    /// Returns the cost after a move, unless that is above `ceiling`. Most moves tear a cell away from its partners,
    /// and are turned down by a look at just the tiles that changed.
    pub(super) fn cost_of_move(
        &mut self,
        grid: &TileGrid,
        layout: &mut Layout,
        slack: f64,
        ceiling: f64,
    ) -> Option<f64> {
        let tiles = layout.changed_tiles();
        let lost =
            layout.as_before(|layout| self.local_fit(grid, layout, &tiles)) - self.local_fit(grid, layout, &tiles);
        let is_promising = !tiles.is_empty() && lost <= TOLERATED_LOSS + slack;
        is_promising.then(|| self.cost(grid, layout, ceiling)).filter(|&cost| cost <= ceiling)
    }

    /// Estimates a layout's cost; lower is better. A result above `ceiling` may be too low, but the full one is above
    /// it too.
    pub(super) fn cost(&mut self, grid: &TileGrid, layout: &Layout, ceiling: f64) -> f64 {
        self.find_links(grid, layout);
        self.reached.clear();
        self.reached.extend(self.profiles.iter().map(|profile| profile.supplies));
        self.groups.reset(self.profiles.len());
        self.spread_once();
        let mut cost = FAR_NEED * self.unreached_needs();
        cost += UNREACHED_NEED * self.spread();
        cost += EXTRA_GROUP * self.extra_groups() + TRADING_LINK * self.trading.len() as f64;
        if cost > ceiling {
            return cost;
        }

        for &[myco, cell] in &self.by_myco {
            self.reached[cell as usize] = self.profiles[cell as usize].holds;
            self.groups.join(myco as usize, cell as usize);
        }
        cost + HOPELESS_NEED * self.spread() + HOPELESS_GROUP * self.extra_groups()
    }

    /// Lists the neighbours that might trade, all as idle, and the neighbours of each myco.
    fn find_links(&mut self, grid: &TileGrid, layout: &Layout) {
        self.idle.clear();
        self.trading.clear();
        self.by_myco.clear();
        for (cell, own) in self.profiles.iter().enumerate() {
            if own.is_myco {
                self.by_myco.extend(layout.neighbours(grid, cell).map(|neighbour| [cell as u32, neighbour as u32]));
            }
            for neighbour in layout.later_neighbours(grid, cell) {
                let shared = self.profiles.get(neighbour as usize).map_or(0, |other| own.holds & other.holds);
                if has_two(shared) {
                    self.idle.push(Link { cells: [cell as u32, neighbour], shared });
                }
            }
        }
    }

    /// Lets each link trade once, if each side has something different to send. Returns whether anything spread.
    fn spread_once(&mut self) -> bool {
        let Self { idle, trading, reached, groups, .. } = self;
        idle.retain(|link| {
            let [first, second] = link.cells.map(|cell| reached[cell as usize] & link.shared);
            let can_trade = (first != 0) & (second != 0) & has_two(first | second);
            if can_trade {
                trading.push(*link);
                groups.join(link.cells[0] as usize, link.cells[1] as usize);
            }
            !can_trade
        });
        let mut new = 0;
        for &Link { cells: [first, second], shared } in &*trading {
            let passed = (reached[first as usize] ^ reached[second as usize]) & shared;
            reached[first as usize] |= passed;
            reached[second as usize] |= passed;
            new |= passed;
        }
        new != 0
    }

    /// Passes resources on as far as they go, and returns the number of needs left out.
    fn spread(&mut self) -> f64 {
        while self.spread_once() {}
        self.unreached_needs()
    }

    fn unreached_needs(&self) -> f64 {
        self.profiles
            .iter()
            .zip(&self.reached)
            .map(|(profile, reached)| (profile.needs & !reached).count_ones())
            .sum::<u32>()
            .into()
    }

    /// Counts the groups, beyond the first, that the required cells fall into.
    fn extra_groups(&mut self) -> f64 {
        self.groups.count_among(&self.required).saturating_sub(1) as f64
    }
}
