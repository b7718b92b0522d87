//! The swap phase of any single board. It follows the rules as they read:
//!
//! ```text
//! work out what each slot allows                               slots.rs
//! list the offers on the unused edges, each with its rank      filter.rs, rank.rs
//! sort them                                                    order.rs, network.rs
//! look up their slots                                          turn.rs
//! go through them once, and accept each that still fits        scan.rs
//! ```
//!
//! All but the last step use vectors. What is called within a `pass!` is `#[inline(always)]`, as only inlined code gets the back end's
//! instructions. A large board goes strip by strip (`strips.rs`). The stock stays with the caller, who makes the swaps.

mod edge;
mod filter;
mod list;
mod network;
mod order;
mod rank;
mod scan;
mod slots;
mod strips;
mod turn;

pub(super) use edge::EdgeEnd;
pub(super) use slots::{GROUP, SlotLimits};

use crate::sim::engine::lanes::{NumberVisitor, Numbers, dispatch_numbers, pass};
use crate::sim::model::SLOTS;
use crate::support::Simd;
use edge::{OfferNumber, TradingEdge};
use filter::Filter;
use list::OfferList;
use order::Sorter;
use scan::{BATCH, Scan};
use slots::BoardSlots;
use strips::Strips;
use turn::Turn;

/// A swap that is to be made.
pub(super) struct AcceptedOffer {
    pub edge: usize,
    /// The asker's slots that want and pay, and the giver's that give and take.
    pub slots: [usize; 4],
    pub amount: u32,
    /// What is left of it after fees: for the slot that takes, and for the one that wants.
    pub arriving: [u32; 2],
}

/// Some of a round's offers, accepted or not.
pub(super) struct FoundOffers<'a> {
    numbers: &'a [u32],
    edges: &'a [TradingEdge],
}

impl FoundOffers<'_> {
    /// Gives each as its edge and the slot that wants.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        let numbers = self.numbers.iter().map(|&number| OfferNumber(number));
        numbers.map(|number| (number.edge(), number.wanting_slot(&self.edges[number.edge()])))
    }
}

type Round = fn(&mut SwapPhase, &[u32], &mut dyn FnMut(FoundOffers<'_>));

/// A board's slots and edges, and the working memory of its swap rounds. Slots are numbered across the board, [`SLOTS`] to a cell.
pub(super) struct SwapPhase {
    /// [`Self::round_on`] the back end.
    round: Round,
    max_swap: u32,
    slots: BoardSlots,
    /// In edge order.
    edges: Vec<TradingEdge>,
    /// Those that may trade; `None` until that is worked out again. On a level that is not solved, they are few.
    trading: Option<Vec<u32>>,
    /// Those of them that were unused as this round started.
    open: Vec<u32>,
    /// For each edge, whether it has carried a swap in this tick.
    used: Vec<bool>,
    strips: Strips,
    filter: Box<Filter>,
    offers: OfferList,
    sorter: Sorter,
    turns: Box<[Turn; BATCH]>,
    /// In this round.
    accepted: Vec<Turn>,
}

impl SwapPhase {
    pub(super) fn new(backend: Simd) -> Self {
        struct RoundOn;
        impl NumberVisitor for RoundOn {
            type Output = Round;
            fn with<V: Numbers>(self) -> Round {
                SwapPhase::round_on::<V>
            }
        }
        Self {
            round: dispatch_numbers(backend, RoundOn),
            max_swap: 0,
            slots: BoardSlots::default(),
            edges: Vec::new(),
            trading: None,
            open: Vec::new(),
            used: Vec::new(),
            strips: Strips::default(),
            filter: Box::new(Filter::new()),
            offers: OfferList::default(),
            sorter: Sorter::default(),
            turns: Box::new([Turn::default(); BATCH]),
            accepted: Vec::new(),
        }
    }

    /// Starts on a board of so many cells, with these edges. Each slot that the cells have must then be set.
    pub(super) fn load(&mut self, cells: usize, edges: impl Iterator<Item = [EdgeEnd; 2]>, max_swap: u32) {
        self.max_swap = max_swap;
        self.slots.reset(cells);
        self.edges.clear();
        self.edges.extend(edges.map(TradingEdge::new));
        self.trading = None;
        self.used.resize(self.edges.len(), false);
        self.strips.load(cells, &self.edges);
    }

    pub(super) fn set_slot(&mut self, slot: usize, limits: SlotLimits) {
        self.slots.set(slot, limits);
    }

    /// For when one of the edge's cells has changed its resources.
    pub(super) fn set_edge(&mut self, edge: usize, ends: [EdgeEnd; 2]) {
        let before = std::mem::replace(&mut self.edges[edge], TradingEdge::new(ends));
        if before.may_trade() != self.edges[edge].may_trade() {
            self.trading = None;
        }
    }

    pub(super) fn start_tick(&mut self) {
        let edges = &self.edges;
        let may_trade = |&edge: &u32| edges[edge as usize].may_trade();
        self.open.clone_from(self.trading.get_or_insert_with(|| (0..edges.len() as u32).filter(may_trade).collect()));
        self.used.fill(false);
        self.accepted.clear();
    }

    /// For each edge, whether it has carried a swap in this tick.
    pub(super) fn used(&self) -> &[bool] {
        &self.used
    }

    /// Runs a round on this stock, which is padded to a multiple of [`GROUP`] cells, and shows all its offers to `watch`. Returns how
    /// many it accepts.
    pub(super) fn round(&mut self, stock: &[[u32; SLOTS]], watch: &mut dyn FnMut(FoundOffers<'_>)) -> u64 {
        if !self.accepted.is_empty() {
            self.accepted.clear();
            self.close_used_edges();
        }
        if !self.open.is_empty() {
            (self.round)(self, stock.as_flattened(), watch);
        }
        self.accepted.len() as u64
    }

    /// The offers that the round has accepted. Those of each cell are in rank order.
    #[inline(always)]
    pub(super) fn accepted(&self) -> impl Iterator<Item = AcceptedOffer> {
        let layout = self.slots.layout;
        self.accepted.iter().map(move |turn| {
            let amount = layout.amount(turn.rank);
            AcceptedOffer { edge: turn.number().edge(), slots: turn.slots(), amount, arriving: turn.arriving(amount) }
        })
    }

    /// Puts all the accepted offers in rank order.
    pub(super) fn sort_accepted(&mut self) {
        if self.slots.layout.is_narrow() && self.open.len() > self.strips.length {
            // Each strip has left a sorted run, which this sort merges.
            self.accepted.sort_by_key(|turn| u64::from(turn.rank) << 32 | u64::from(turn.number().0));
        }
    }

    fn round_on<V: Numbers>(&mut self, stock: &[u32], watch: &mut dyn FnMut(FoundOffers<'_>)) {
        let Self { slots, edges, open, used, strips, filter, offers, sorter, turns, accepted, .. } = self;
        pass!({ slots.start_round::<V>(stock, self.max_swap) });
        strips.start_round();
        let mut rest = open.as_slice();
        while !rest.is_empty() {
            let strip;
            (strip, rest) =
                rest.split_at(if slots.layout.is_narrow() { strips.length.min(rest.len()) } else { rest.len() });
            std::mem::swap(offers, &mut strips.put_off);
            strips.put_off.count = 0;
            let put_off = offers.count;
            pass!({ filter.find::<V>(edges, strip, slots, offers) });
            watch(FoundOffers { numbers: &offers.numbers[put_off..offers.count], edges });

            strips.next_edge = rest.first().copied().unwrap_or(u32::MAX);
            let strips = if rest.is_empty() { None } else { Some(&mut *strips) };
            let mut scan = Scan { edges, slots, used, turns, accepted, strips };
            if scan.slots.layout.is_narrow() {
                sorter.give_turns::<V>(offers, &mut scan);
            } else {
                sorter.give_turns_wide::<V>(offers, stock, &mut scan);
            }
        }
    }

    fn close_used_edges(&mut self) {
        let (open, used) = (self.open.as_mut_slice(), self.used.as_slice());
        let mut count = 0;
        for at in 0..open.len() {
            let edge = open[at];
            open[count] = edge;
            count += usize::from(!used[edge as usize]);
        }
        self.open.truncate(count);
    }
}
