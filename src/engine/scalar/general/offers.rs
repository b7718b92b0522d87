//! The offers on one edge, and their ranks.

use std::array::from_fn;
use std::hint::select_unpredictable;
use std::ops::Range;

use arrayvec::ArrayVec;

use crate::engine::bits::Bits;
use crate::engine::scalar::offer_queue::Key;
use crate::engine::{CellState, Observer};
use crate::model::{Role, Rules, SLOTS, Slot};

/// A possible offer, as the positions of the asker's slots that want and pay, and of the giver's that give and take.
#[derive(Clone, Copy, Default)]
pub(super) struct Offer {
    pub wants: u8,
    pub pays: u8,
    pub gives: u8,
    pub takes: u8,
}

/// Two touching cells that may trade, and the offers that they may make to each other.
pub(super) struct Edge {
    /// Its position in edge order, among all edges.
    pub number: u32,
    /// The two cells' positions among the [`CellSlots`], the earlier in board order first.
    pub positions: [u32; 2],
    /// For each cell as the asker, its part of the list of offers, in the order of rank rules 9 and 10.
    pub offers: [Range<u32>; 2],
}

/// What a cell's slots allow whatever their stock. It changes only when a myco's resources do.
#[derive(Clone, Copy, Default)]
struct Limits {
    kept_back: [u32; SLOTS],
    desired: [u32; SLOTS],
    /// The capacity, or for a slot that takes any payment, so much that its room always exceeds a swap.
    capacity: [u32; SLOTS],
    /// The rank rules that go by a slot's role, as they stand in `taking`, for when it is empty and when it is not.
    taking_if_empty: [u64; SLOTS],
    taking_if_stocked: [u64; SLOTS],
}

/// What a cell's slots can still give and take in a round, kept by kind so that the four are worked out together.
#[derive(Clone, Copy, Default)]
pub(super) struct Allowances {
    spare: [u32; SLOTS],
    appetite: [u32; SLOTS],
    room: [u32; SLOTS],
}

/// A cell during a round. These lie nearly in board order, so that neighbours are close in memory.
#[derive(Clone, Default)]
pub(super) struct CellSlots {
    limits: Limits,
    at_start: Allowances,
    pub remaining: Allowances,
    /// Each slot's share of a [`Rank`]: when it wants, when it takes and when it pays.
    wanting: [u32; SLOTS],
    taking: [u64; SLOTS],
    paying: [u8; SLOTS],
    /// All ones for a slot whose room is used up by what it is paid, and 0 for one that takes any payment.
    room_taken: [u32; SLOTS],
    pub fee: u32,
    pub cell: u32,
    /// The last round in which it swapped, and the last in which its stock was read.
    pub last_swap: u64,
    pub last_read: u64,
}

/// The ten rank rules in one number; lower comes first. From the top: the wanted slot's quantity (31 bits), the taking
/// slot (33), the paying role (2), the amount inverted (32), the edge (25), the asker (1), and the offer's position
/// (4).
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u128);

impl Key for Rank {
    const NONE: Self = Self(u128::MAX);

    fn edge(self) -> usize {
        (self.0 as usize & ((1 << 30) - 1)) >> 5
    }
}

impl Rank {
    pub(super) fn amount(self) -> u32 {
        !((self.0 >> 30) as u32)
    }

    /// Returns the positions of the asker and the giver, and the offer.
    pub(super) fn decode(self, edges: &[Edge], offers: &[Offer]) -> ([usize; 2], Offer) {
        let edge = &edges[self.edge()];
        let side = (self.0 >> 4) as usize & 1;
        let position = self.0 as usize & 15;
        (
            [edge.positions[side] as usize, edge.positions[1 - side] as usize],
            offers[edge.offers[side].start as usize + position],
        )
    }
}

/// The most offers that one cell can make to another: each of its slots can be wanted, and paid for by any other.
const MOST_OFFERS: usize = SLOTS * (SLOTS - 1);

/// Whether two cells hold the two resources in common that a swap takes, or may come to, as one is a myco.
pub(super) fn may_trade(first: &CellState, second: &CellState) -> bool {
    let is_shared =
        |own: &&Slot| second.slots.iter().fold(false, |found, other| found | (other.resource == own.resource));
    first.kind.is_myco() || second.kind.is_myco() || first.slots.iter().filter(is_shared).count() >= 2
}

/// The offers that `asker` may make to `giver`.
fn offers_of(asker: &CellState, giver: &CellState) -> ArrayVec<Offer, MOST_OFFERS> {
    let mut shared = ArrayVec::<_, SLOTS>::new();
    for (slot, own) in asker.slots.iter().zip(0..) {
        if let Some(theirs) = giver.slot_of(slot.resource) {
            shared.push((slot.resource, slot.role, own, theirs as u8));
        }
    }
    shared.sort_unstable_by_key(|&(resource, ..)| resource);
    let mut offers = ArrayVec::new();
    for &(_, _, pays, takes) in &shared {
        for &(_, _, wants, gives) in shared.iter().filter(|&&(_, role, own, _)| role == Role::Need && own != pays) {
            offers.push(Offer { wants, pays, gives, takes });
        }
    }
    offers
}

/// Turns a slot's position into an index that needs no bounds check.
fn slot(position: u8) -> usize {
    usize::from(position) % SLOTS
}

impl Edge {
    /// Appends the offers of its two `cells` to the list. Beside a myco, it leaves room for any that may come later.
    pub(super) fn new(number: u32, positions: [u32; 2], cells: [&CellState; 2], list: &mut Vec<Offer>) -> Self {
        let offers = [0, 1].map(|side| {
            let start = list.len();
            list.extend_from_slice(&offers_of(cells[side], cells[1 - side]));
            let end = list.len();
            if cells.iter().any(|cell| cell.kind.is_myco()) {
                list.resize(start + MOST_OFFERS, Offer::default());
            }
            start as u32..end as u32
        });
        Self { number, positions, offers }
    }

    /// Lists its offers anew, after a myco among its `cells` has changed its resources.
    pub(super) fn relist(&mut self, cells: [&CellState; 2], list: &mut [Offer]) {
        for (side, range) in self.offers.iter_mut().enumerate() {
            let offers = offers_of(cells[side], cells[1 - side]);
            range.end = range.start + offers.len() as u32;
            list[range.start as usize..range.end as usize].copy_from_slice(&offers);
        }
    }

    /// Returns the rank of the edge's best offer of the round; with `CHECKED`, of the best that still fits. The
    /// observer is told of each need that has an offer.
    #[inline]
    pub(super) fn best<const CHECKED: bool>(
        &self,
        edge: usize,
        offers: &[Offer],
        cell_slots: &[CellSlots],
        max_swap: u32,
        observer: &mut impl Observer,
    ) -> Rank {
        let mut best = Rank::NONE;
        for (side, range) in self.offers.iter().enumerate() {
            let cells @ [asker, giver] =
                [&cell_slots[self.positions[side] as usize], &cell_slots[self.positions[1 - side] as usize]];
            let mut wanted = 0u8;
            for (offer, position) in
                offers[range.start as usize..range.end as usize].iter().zip((edge << 5 | side << 4) as u64..)
            {
                let amount = offer.most(cells, |slots| &slots.at_start).min(max_swap);
                let exists = (amount > asker.fee | giver.fee)
                    & (!CHECKED || amount <= offer.most(cells, |slots| &slots.remaining));
                let high = u64::from(asker.wanting[slot(offer.wants)]) << 33 | giver.taking[slot(offer.takes)];
                let low = u64::from(asker.paying[slot(offer.pays)]) << 62 | u64::from(!amount) << 30 | position;
                let rank = Rank(u128::from(high) << 64 | u128::from(low));
                best = select_unpredictable(exists & (rank < best), rank, best);
                wanted |= u8::from(exists) << slot(offer.wants);
            }
            Bits(wanted.into()).for_each(|want| observer.offer(self.number as usize, asker.cell as usize, want));
        }
        best
    }
}

impl Offer {
    /// The largest amount that the four slots allow.
    #[inline(always)]
    pub(super) fn most(&self, [asker, giver]: [&CellSlots; 2], allowances: impl Fn(&CellSlots) -> &Allowances) -> u32 {
        let asking = allowances(asker);
        let giving = allowances(giver);
        let spare = asking.spare[slot(self.pays)].min(giving.spare[slot(self.gives)]);
        spare.min((asking.appetite[slot(self.wants)] + giver.fee).min(giving.room[slot(self.takes)] + asker.fee))
    }
}

impl CellSlots {
    /// Reads all about the cell that does not depend on its stock.
    pub(super) fn new(cell: u32, state: &CellState, rules: &Rules) -> Self {
        let mut new = Self { cell, fee: state.kind.fee(), ..Self::default() };
        for (at, slot) in state.slots.iter().enumerate().take(SLOTS) {
            let is_bottomless = state.is_bottomless(slot, rules);
            let by_role = u64::from(slot.role != Role::SourceOutput) << 32;
            new.limits.kept_back[at] = state.kept_back(slot, rules);
            new.limits.desired[at] = state.desired(slot, rules);
            new.limits.capacity[at] = if is_bottomless { u32::MAX - 1 } else { slot.capacity };
            new.limits.taking_if_empty[at] = by_role | u64::from(slot.role != Role::Need) << 31;
            new.limits.taking_if_stocked[at] = by_role | 1 << 31;
            new.room_taken[at] = if is_bottomless { 0 } else { u32::MAX };
            new.paying[at] = slot.role as u8;
        }
        new
    }

    /// Reads the cell's allowances, and its slots' shares of a rank, at the start of a round.
    #[inline]
    pub(super) fn take_stock(&mut self, cell: &CellState) {
        let Limits { kept_back, desired, capacity, taking_if_empty, taking_if_stocked } = &self.limits;
        let stock: [u32; SLOTS] = from_fn(|at| cell.slots.get(at).map_or(0, |slot| slot.quantity));
        self.at_start = Allowances {
            spare: from_fn(|at| stock[at].saturating_sub(kept_back[at])),
            appetite: from_fn(|at| desired[at].saturating_sub(stock[at])),
            room: from_fn(|at| capacity[at] - stock[at]),
        };
        self.remaining = self.at_start;
        self.wanting = stock;
        self.taking = from_fn(|at| {
            select_unpredictable(stock[at] == 0, taking_if_empty[at], taking_if_stocked[at]) | u64::from(stock[at])
        });
    }

    /// Lowers what remains of two slots' allowances for an accepted offer.
    pub(super) fn promise(&mut self, sending: u8, sent: u32, receiving: u8, received: u32) {
        let Allowances { spare, appetite, room } = &mut self.remaining;
        spare[slot(sending)] -= sent;
        appetite[slot(receiving)] = appetite[slot(receiving)].saturating_sub(received);
        room[slot(receiving)] -= received & self.room_taken[slot(receiving)];
    }
}
