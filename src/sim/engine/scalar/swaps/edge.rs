//! An edge as the swap phase keeps it, and how its offers are numbered.

use super::slots::RoundCell;
use crate::sim::model::{NO_RESOURCE, Resource, SLOTS};
use crate::support::limits;

/// One of an edge's two cells.
#[derive(Clone, Copy)]
pub(in crate::sim::engine::scalar) struct EdgeEnd {
    pub cell: u32,
    /// By slot; [`NO_RESOURCE`] where it has none.
    pub resources: [Resource; SLOTS],
    pub fee: u32,
}

/// Two touching cells, each a *side*, with their slots for the resources that both hold put next to each other.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct TradingEdge {
    /// For each side, its slots for the shared resources in the order of those, and then any of its slots. From the top, a word has
    /// the side's fee (1 bit), the edge's position in [`EDGE_KINDS`] (7), and the slot's *place*: its cell (20) and its position (4).
    pub slots: [u32; 2 * SLOTS],
}

const PLACE_BITS: u32 = 24;
pub(super) const PLACE_MASK: u32 = (1 << PLACE_BITS) - 1;
/// A place counts the numbers in the [`RoundCell`]s.
pub(super) const PLACES_PER_CELL: usize = size_of::<RoundCell>() / size_of::<u32>();
const _: () = assert!(limits::CELLS * PLACES_PER_CELL <= 1 << PLACE_BITS);

fn place(word: u32) -> usize {
    (word & PLACE_MASK) as usize
}

/// What follows from an edge's fees and the number of its shared resources, with a lane for each of [`TradingEdge::slots`].
#[derive(Clone, Copy)]
#[repr(align(128))]
pub(super) struct EdgeKind {
    pub own_fees: [u32; 2 * SLOTS],
    pub their_fees: [u32; 2 * SLOTS],
    /// The amount that an offer must exceed. None does in a lane without a shared resource.
    pub too_little: [u32; 2 * SLOTS],
}

/// By four times the shared resources, plus twice the second side's fee, plus the first's.
static EDGE_KINDS: [EdgeKind; 32] = {
    let mut kinds = [EdgeKind { own_fees: [0; 8], their_fees: [0; 8], too_little: [i32::MAX as u32; 8] }; 32];
    let mut entry = 0;
    while entry < 32 * 8 {
        let (kind, lane) = (entry / 8, entry % 8);
        let (own_fee, their_fee) = ((kind >> (lane / SLOTS)) as u32 & 1, (kind >> (1 - lane / SLOTS)) as u32 & 1);
        kinds[kind].own_fees[lane] = own_fee;
        kinds[kind].their_fees[lane] = their_fee;
        if lane % SLOTS < kind / 4 {
            kinds[kind].too_little[lane] = own_fee | their_fee;
        }
        entry += 1;
    }
    kinds
};

impl TradingEdge {
    /// The cell that is earlier in board order comes first.
    pub(super) fn new([first, second]: [EdgeEnd; 2]) -> Self {
        debug_assert!(first.fee <= 1 && second.fee <= 1);
        const UNSHARED: u32 = u32::MAX;
        let mut pairs = [UNSHARED; SLOTS];
        for (theirs, &other) in second.resources.iter().enumerate() {
            for (own, &resource) in first.resources.iter().enumerate() {
                let pair = u32::from(resource) << 4 | (own << 2 | theirs) as u32;
                let is_shared = (resource == other) & (resource != NO_RESOURCE);
                pairs[own] = std::hint::select_unpredictable(is_shared, pair, pairs[own]);
            }
        }
        for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (pairs[low], pairs[high]) = (pairs[low].min(pairs[high]), pairs[low].max(pairs[high]));
        }
        let shared: u32 = pairs.iter().map(|&pair| u32::from(pair != UNSHARED)).sum();
        let kind = 4 * shared + 2 * second.fee + first.fee;
        let word = |end: EdgeEnd, position: u32| {
            end.fee << 31 | kind << PLACE_BITS | (end.cell * PLACES_PER_CELL as u32 + position % SLOTS as u32)
        };
        Self { slots: bytemuck::cast([pairs.map(|pair| word(first, pair >> 2)), pairs.map(|pair| word(second, pair))]) }
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> [usize; 2] {
        [place(self.slots[0]) / PLACES_PER_CELL, place(self.slots[SLOTS]) / PLACES_PER_CELL]
    }

    #[inline(always)]
    fn kind_number(&self) -> usize {
        (self.slots[0] >> PLACE_BITS) as usize % EDGE_KINDS.len()
    }

    #[inline(always)]
    pub(super) fn kind(&self) -> &'static EdgeKind {
        &EDGE_KINDS[self.kind_number()]
    }

    /// A swap takes two resources that both cells hold.
    pub(super) fn may_trade(&self) -> bool {
        self.kind_number() / 4 >= 2
    }
}

/// An offer's number, which rises as rank rules 7 to 10 go. From the top: the edge, the side that asks, and the positions among the
/// shared resources of the payment and of the one that is wanted.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct OfferNumber(pub u32);

impl OfferNumber {
    /// The numbers that a side has.
    pub(super) const PER_SIDE: usize = SLOTS * SLOTS;

    /// The first of an edge's numbers.
    #[inline(always)]
    pub(super) fn first(edge: u32) -> Self {
        Self(edge << 5)
    }

    #[inline(always)]
    pub(super) fn edge(self) -> usize {
        self.0 as usize >> 5
    }

    /// The asker's slot that wants, by its number across the board.
    #[inline(always)]
    pub(super) fn wanting_slot(self, edge: &TradingEdge) -> usize {
        let place = place(edge.slots[self.0 as usize >> 2 & SLOTS | self.0 as usize & 3]);
        place / PLACES_PER_CELL * SLOTS + place % SLOTS
    }
}
