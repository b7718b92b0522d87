//! What a myco hears of the needs around it. Its shortage is kept as bits, as it is looked at before every tick.

use arrayvec::ArrayVec;

use super::board::Board;
use super::sight::Sight;
use crate::sim::engine::myco::{Signal, Ties};
use crate::sim::model::{Adjacency, Resource, Role, SLOTS, Scenario};

/// A cell within two steps of a myco.
struct Heard {
    cell: u32,
    /// The myco's neighbours through which it is reached: none if it is a neighbour itself.
    bridges: ArrayVec<u32, 2>,
}

/// The cells within two steps of a myco, whose needs are its signals. There are at most twelve.
pub(super) struct Surroundings {
    pub cell: usize,
    pub ties: Ties,
    pub sight: Sight,
    heard: ArrayVec<Heard, 12>,
    /// Sets of their slots, with four bits for each cell: those of mycos, and those that are bridged.
    of_mycos: u64,
    bridged: u64,
}

/// A myco's urgent signals, in a form that is equal just when they are.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Shortage {
    /// The empty needs of standard cells, and those of them that are bridged.
    empty: u64,
    bridged: u64,
    /// Those of other mycos, sorted, as a bit would not say which resource their slot holds. They are rare.
    of_mycos: Vec<Signal>,
}

impl Heard {
    fn is_bridged(&self, resource: Resource, board: &Board) -> bool {
        self.bridges.iter().any(|&bridge| board.resources[bridge as usize].contains(&resource))
    }
}

impl Surroundings {
    pub(super) fn new(scenario: &Scenario, adjacency: &Adjacency, cell: usize, sight: Sight) -> Self {
        let mut heard: ArrayVec<_, 12> =
            adjacency.neighbours(cell).map(|near| Heard { cell: near as u32, bridges: ArrayVec::new() }).collect();
        for near in adjacency.neighbours(cell) {
            for far in adjacency.neighbours(near).filter(|&far| far != cell) {
                match heard.iter_mut().find(|heard| heard.cell == far as u32) {
                    Some(heard) => heard.bridges.push(near as u32),
                    None => heard.push(Heard { cell: far as u32, bridges: ArrayVec::from_iter([near as u32]) }),
                }
            }
        }
        let mut around = Self { cell, ties: Ties::new(scenario, cell), sight, heard, of_mycos: 0, bridged: 0 };
        around.of_mycos = around.slots(|heard| 0b1111 * u8::from(scenario.cells[heard.cell as usize].kind.is_myco()));
        around
    }

    /// Joins a set of slots from each cell into one.
    fn slots(&self, of: impl Fn(&Heard) -> u8) -> u64 {
        self.heard.iter().fold(0, |bits, heard| bits << SLOTS | u64::from(of(heard)))
    }

    /// Works out which slots are bridged. That must be done again when a neighbouring myco changes its resources.
    pub(super) fn find_bridges(&mut self, board: &Board) {
        self.bridged = self.slots(|heard| {
            if heard.bridges.is_empty() {
                return 0;
            }
            let slots = board.states[heard.cell as usize].slots.iter().enumerate();
            slots.fold(0, |mask, (at, slot)| mask | u8::from(heard.is_bridged(slot.resource, board)) << at)
        });
    }

    #[inline]
    pub(super) fn shortage(&self, board: &Board) -> Shortage {
        let empty = self.slots(|heard| board.empty_needs(heard.cell as usize));
        let mut of_mycos = Vec::new();
        if empty & self.of_mycos != 0 {
            self.for_each_signal(board, |signal| {
                if signal.urgent && board.states[signal.cell as usize].kind.is_myco() {
                    of_mycos.push(signal);
                }
            });
            of_mycos.sort_unstable();
        }
        let empty = empty & !self.of_mycos;
        Shortage { empty, bridged: empty & self.bridged, of_mycos }
    }

    pub(super) fn for_each_signal(&self, board: &Board, mut hear: impl FnMut(Signal)) {
        for heard in &self.heard {
            let slots = board.states[heard.cell as usize].slots.iter().zip(board.stock[heard.cell as usize]);
            for (slot, stock) in slots.filter(|(slot, _)| slot.role == Role::Need) {
                let bridged = heard.is_bridged(slot.resource, board);
                let near = heard.bridges.is_empty();
                hear(Signal { cell: heard.cell, resource: slot.resource, near, urgent: stock == 0, bridged });
            }
        }
    }
}
