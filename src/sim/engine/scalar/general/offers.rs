//! The offers on one edge, and their ranks.
//!
//! An offer's amount is the lower of what its wanted resource allows and what its payment allows. So those are worked
//! out once for each resource that both cells hold, and only the few pairs that can be the best are ranked.

use std::array::from_fn;
use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use crate::sim::engine::bits::Bits;
use crate::sim::engine::scalar::offer_queue::RankKey;
use crate::sim::engine::{CellState, Observer};
use crate::sim::model::{Role, Rules, SLOTS};

/// An offer, as the positions of the asker's slots that want and pay, and of the giver's that give and take.
#[derive(Clone, Copy)]
pub(super) struct RankedOffer {
    pub wants: u8,
    pub pays: u8,
    pub gives: u8,
    pub takes: u8,
}

/// Two touching cells that may trade.
pub(super) struct TradingEdge {
    /// Its position in edge order, among all edges.
    pub number: u32,
    /// The two cells' positions among the [`CellSlots`], the earlier in board order first.
    pub positions: [u32; 2],
    pub shared: SharedSlots,
}

/// For each resource that two cells both hold, its slot in each. They are in the order of rank rules 9 and 10.
pub(super) type SharedSlots = ArrayVec<[u8; 2], SLOTS>;

pub(super) fn shared_slots([first, second]: [&CellState; 2]) -> SharedSlots {
    let mut shared = SharedSlots::new();
    for (slot, own) in first.slots.iter().zip(0..) {
        if let Some(theirs) = second.slot_of(slot.resource) {
            shared.push([own, theirs as u8]);
        }
    }
    shared.sort_unstable_by_key(|&[own, _]| first.slots[usize::from(own)].resource);
    shared
}

/// What a cell's slots allow whatever their stock. It changes only when a myco's resources do.
#[derive(Clone, Copy, Default)]
struct SlotLimits {
    kept_back: [u32; SLOTS],
    /// 0 for a slot that is never asked for.
    desired: [u32; SLOTS],
    /// The capacity, or for a slot that takes any payment, so much that its room always exceeds a swap.
    capacity: [u32; SLOTS],
    /// The rank rules that go by a slot's role, as they stand in `taking`, for when it is empty and when it is not.
    taking_if_empty: [u64; SLOTS],
    taking_if_stocked: [u64; SLOTS],
}

/// What a cell's slots can still give and take in a round, kept by kind so that the four are worked out together.
#[derive(Clone, Copy, Default)]
struct CellAllowances {
    spare: [u32; SLOTS],
    appetite: [u32; SLOTS],
    room: [u32; SLOTS],
}

/// A cell during a round. These lie nearly in board order, so that neighbours are close in memory.
#[derive(Clone, Default)]
pub(super) struct CellSlots {
    limits: SlotLimits,
    at_start: CellAllowances,
    remaining: CellAllowances,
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
/// slot (33), the paying role (2), the amount inverted (32), the edge (25), the asker (1), and the positions among the
/// shared resources of the payment (2) and of the wanted one (2).
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u128);

impl RankKey for Rank {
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
    pub(super) fn decode(self, edges: &[TradingEdge]) -> ([usize; 2], RankedOffer) {
        let edge = &edges[self.edge()];
        let side = (self.0 >> 4) as usize & 1;
        let offer = edge.offer(side, (self.0 >> 2) as usize & 3, self.0 as usize & 3);
        ([edge.positions[side] as usize, edge.positions[1 - side] as usize], offer)
    }
}

/// Turns a slot's position into an index that needs no bounds check.
fn slot(position: u8) -> usize {
    usize::from(position) % SLOTS
}

impl TradingEdge {
    /// The offer in which the cell on this side asks, given the positions of its two resources among the shared ones.
    #[inline(always)]
    fn offer(&self, side: usize, payment: usize, wanted: usize) -> RankedOffer {
        let payment = self.shared[payment];
        let wanted = self.shared[wanted];
        RankedOffer { wants: wanted[side], pays: payment[side], gives: wanted[1 - side], takes: payment[1 - side] }
    }

    /// Returns the rank of the edge's best offer of the round; with `CHECKED`, of the best that still fits. The
    /// observer is told of each need that has an offer.
    #[inline]
    pub(super) fn best<const CHECKED: bool>(
        &self,
        edge: usize,
        cell_slots: &[CellSlots],
        max_swap: u32,
        observer: &mut impl Observer,
    ) -> Rank {
        let [first, second] = self.positions.map(|position| &cell_slots[position as usize]);
        let of_first = self.best_of_side::<CHECKED>(edge, 0, [first, second], max_swap, observer);
        of_first.min(self.best_of_side::<CHECKED>(edge, 1, [second, first], max_swap, observer))
    }

    #[inline(always)]
    fn best_of_side<const CHECKED: bool>(
        &self,
        edge: usize,
        side: usize,
        cells @ [asker, giver]: [&CellSlots; 2],
        max_swap: u32,
        observer: &mut impl Observer,
    ) -> Rank {
        let mut as_wanted = [0; SLOTS];
        let mut as_payment = [0; SLOTS];
        let mut wanted = 0u64;
        let mut payments = 0u64;
        for (at, slots) in self.shared.iter().enumerate().take(SLOTS) {
            let own = slot(slots[side]);
            let theirs = slot(slots[1 - side]);
            as_wanted[at] = giver.at_start.most_to(theirs, giver.fee, asker.at_start.appetite[own]).min(max_swap);
            as_payment[at] = asker.at_start.most_to(own, asker.fee, giver.at_start.room[theirs]);
            wanted |= u64::from(as_wanted[at] > asker.fee | giver.fee) << at;
            payments |= u64::from(as_payment[at] > asker.fee | giver.fee) << at;
        }
        if payments == 0 {
            return Rank::NONE;
        }
        // A resource cannot pay for itself.
        wanted &= if payments & (payments - 1) == 0 { !payments } else { u64::MAX };
        let wanting_slots =
            Bits(wanted).fold(0, |slots, at| slots | self.shared.get(at).map_or(0, |shared| 1 << shared[side]));
        for want in Bits(wanting_slots) {
            observer.offer(self.number as usize, asker.cell as usize, want);
        }

        // The first rank rule puts the lowest stock first, but its offers may be the ones that no longer fit.
        let stock_of = |at: usize| asker.wanting[slot(self.shared[at][side])];
        let lowest_stock = Bits(wanted).map(stock_of).min();
        let mut best = Rank::NONE;
        for want in Bits(wanted).filter(|&want| CHECKED || Some(stock_of(want)) == lowest_stock) {
            for payment in Bits(payments & !(1 << want)) {
                let offer = self.offer(side, payment, want);
                let amount = as_wanted[want % SLOTS].min(as_payment[payment % SLOTS]);
                let fits = !CHECKED || offer.fits(cells, amount);
                let position = (edge << 5 | side << 4 | payment << 2 | want) as u64;
                let high = u64::from(asker.wanting[slot(offer.wants)]) << 33 | giver.taking[slot(offer.takes)];
                let low = u64::from(asker.paying[slot(offer.pays)]) << 62 | u64::from(!amount) << 30 | position;
                let rank = Rank(u128::from(high) << 64 | u128::from(low));
                best = select_unpredictable(fits & (rank < best), rank, best);
            }
        }
        best
    }
}

impl RankedOffer {
    /// Whether its four slots still allow this amount.
    #[inline(always)]
    pub(super) fn fits(&self, [asker, giver]: [&CellSlots; 2], amount: u32) -> bool {
        let wanted = giver.remaining.most_to(slot(self.gives), giver.fee, asker.remaining.appetite[slot(self.wants)]);
        let paid = asker.remaining.most_to(slot(self.pays), asker.fee, giver.remaining.room[slot(self.takes)]);
        amount <= wanted.min(paid)
    }
}

impl CellAllowances {
    /// The most that a slot can send, at this fee, to one that can receive so much.
    #[inline(always)]
    fn most_to(&self, slot: usize, fee: u32, receivable: u32) -> u32 {
        self.spare[slot].min(receivable + fee)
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
            new.limits.desired[at] = if slot.role == Role::Need { state.desired(slot, rules) } else { 0 };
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
        let SlotLimits { kept_back, desired, capacity, taking_if_empty, taking_if_stocked } = &self.limits;
        let stock: [u32; SLOTS] = from_fn(|at| cell.slots.get(at).map_or(0, |slot| slot.quantity));
        self.at_start = CellAllowances {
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
        let CellAllowances { spare, appetite, room } = &mut self.remaining;
        spare[slot(sending)] -= sent;
        appetite[slot(receiving)] = appetite[slot(receiving)].saturating_sub(received);
        room[slot(receiving)] -= received & self.room_taken[slot(receiving)];
    }
}
