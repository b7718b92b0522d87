//! What a myco hears of the needs around it. Its shortage is kept as bits, as it is looked at before every tick.

use wide::u16x8;

use super::board::Board;
use super::sight::Sight;
use crate::sim::engine::bits::Bits;
use crate::sim::engine::myco::{Signal, Ties};
use crate::sim::model::{Adjacency, SLOTS, Scenario};

/// The most cells within two steps of one.
const MAX_HEARD: usize = 12;

/// The cells within two steps of a myco, whose needs are its signals.
pub(super) struct Surroundings {
    pub cell: usize,
    pub ties: Ties,
    pub sight: Sight,
    /// Its neighbours come first, and the myco itself fills the rest.
    heard: [u32; MAX_HEARD],
    /// For each cell that is no neighbour, the neighbours through which it is reached. One stands twice if there is no other.
    bridges: [[u32; 2]; MAX_HEARD],
    /// Sets of their slots, with four bits for each cell: those of neighbours, of the others, of mycos, and those that are bridged.
    near: u64,
    far: u64,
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

impl Surroundings {
    pub(super) fn new(scenario: &Scenario, adjacency: &Adjacency, cell: usize, sight: Sight) -> Self {
        let mut heard = [cell as u32; MAX_HEARD];
        let mut bridges = [[cell as u32; 2]; MAX_HEARD];
        let neighbours = adjacency.neighbours(cell).count();
        let mut count = neighbours;
        for (at, near) in adjacency.neighbours(cell).enumerate() {
            heard[at] = near as u32;
            for far in adjacency.neighbours(near).filter(|&far| far != cell) {
                if let Some(known) = heard.iter().position(|&heard| heard == far as u32) {
                    bridges[known][1] = near as u32;
                } else {
                    (heard[count], bridges[count]) = (far as u32, [near as u32; 2]);
                    count += 1;
                }
            }
        }
        let near = !(u64::MAX << (SLOTS * neighbours));
        let far = !(u64::MAX << (SLOTS * count)) & !near;
        let ties = Ties::new(scenario, cell);
        let mut around = Self { cell, ties, sight, heard, bridges, near, far, of_mycos: 0, bridged: 0 };
        around.of_mycos = around.slots(|cell| 0b1111 * u8::from(scenario.cells[cell].kind.is_myco()));
        around
    }

    /// Joins a set of slots from each cell into one.
    #[inline(always)]
    fn slots(&self, of: impl Fn(usize) -> u8) -> u64 {
        let mut slots = 0;
        for (at, &cell) in self.heard.iter().enumerate() {
            slots |= u64::from(of(cell as usize)) << (SLOTS * at);
        }
        slots & (self.near | self.far)
    }

    /// Works out which slots are bridged. That must be done again when a myco that is heard changes its resources.
    pub(super) fn find_bridges(&mut self, board: &Board) {
        self.bridged = 0;
        for first in Bits(self.far & 0x1111_1111_1111) {
            let [one, other] = self.bridges[first / SLOTS];
            let held: u16x8 = bytemuck::cast([board.resources[one as usize], board.resources[other as usize]]);
            for (slot, resource) in board.resources[self.heard[first / SLOTS] as usize].into_iter().enumerate() {
                self.bridged |= u64::from(held.simd_eq(u16x8::splat(resource)).to_bitmask() != 0) << (first + slot);
            }
        }
    }

    /// The mycos that it hears.
    pub(super) fn mycos(&self) -> impl Iterator<Item = usize> + use<> {
        let heard = self.heard;
        Bits(self.of_mycos & 0x1111_1111_1111).map(move |first| heard[first / SLOTS] as usize)
    }

    /// Makes `shortage` the present one, and returns whether that is a change.
    #[inline]
    pub(super) fn update(&self, shortage: &mut Shortage, board: &Board) -> bool {
        let empty = self.slots(|cell| board.empty_needs(cell));
        let bits = (empty & !self.of_mycos, empty & !self.of_mycos & self.bridged);
        let mut has_changed = bits != (shortage.empty, shortage.bridged);
        (shortage.empty, shortage.bridged) = bits;
        if empty & self.of_mycos != 0 || !shortage.of_mycos.is_empty() {
            let mut of_mycos: Vec<_> = self.signals_of(empty & self.of_mycos, empty, board).collect();
            of_mycos.sort_unstable();
            has_changed |= of_mycos != shortage.of_mycos;
            shortage.of_mycos = of_mycos;
        }
        has_changed
    }

    #[inline]
    pub(super) fn signals(&self, board: &Board) -> impl Iterator<Item = Signal> {
        self.signals_of(self.slots(|cell| board.needs(cell)), self.slots(|cell| board.empty_needs(cell)), board)
    }

    #[inline]
    fn signals_of(&self, slots: u64, empty: u64, board: &Board) -> impl Iterator<Item = Signal> {
        Bits(slots).map(move |slot| {
            let cell = self.heard[slot / SLOTS];
            let has = |set: u64| set >> slot & 1 == 1;
            let resource = board.resources[cell as usize][slot % SLOTS];
            Signal { cell, resource, near: has(self.near), urgent: has(empty), bridged: has(self.bridged) }
        })
    }
}
