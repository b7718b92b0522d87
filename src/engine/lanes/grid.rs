//! A grid of tiles with a scenario in each lane, and one tick of it.

use super::NO_RESOURCE;
use super::backend::{MOST_LANES, Vector};
use super::counter::Counter;
use super::market::Market;
use super::stall::{Limits, Stall};
use crate::engine::bytes::ByteRules;
use crate::engine::ledger::CellLog;
use crate::scenario::{PRODUCT_CAPACITY, SLOTS, Seat};

/// A cell gains at most 5 strain a tick, so a byte holds this many ticks of it.
pub(super) const TICKS_IN_A_BYTE: u32 = 48;

/// What has happened to a tile since its lane's notes were last collected. Ticks count from then, and 0 is never.
#[derive(Clone, Copy)]
struct Notes<V> {
    strain: V,
    last_reaction: V,
    last_sent: [V; SLOTS],
}

/// What each lane does in the next tick.
pub(super) struct Orders<V> {
    /// A mask.
    pub running: V,
    /// 0 where the sources are not due.
    pub rate: V,
    pub swap_rounds: [u32; MOST_LANES],
    /// The tick, as [`Notes`] count it.
    pub clock: V,
}

/// What happened in each lane in a tick.
pub(super) struct Report<V> {
    pub overflows: Counter<V>,
    pub swaps: Counter<V>,
    pub reactions: Counter<V>,
    pub unmet_needs: Counter<V>,
    pub strained_cells: Counter<V>,
    /// A bit for each lane whose stock equals its snapshot.
    pub repeating: u64,
}

pub(super) struct Grid<V> {
    pub width: u32,
    pub height: u32,
    limits: Limits<V>,
    /// This and the four below are by tile.
    resources: Vec<[V; SLOTS]>,
    stalls: Vec<Stall<V>>,
    snapshot: Vec<[V; SLOTS]>,
    notes: Vec<Notes<V>>,
    /// Not 0 once the cell is strained.
    strained: Vec<V>,
    market: Market<V>,
    /// A mask of the lanes that have been given a board since the last tick.
    fresh: V,
    start_stock: V,
}

impl<V: Vector> Grid<V> {
    pub(super) fn new(width: u32, height: u32) -> Self {
        let (zero, tiles) = (V::splat(0), (width * height) as usize);
        Self {
            width,
            height,
            limits: Limits { max_swap: zero, capacity: zero, desired: zero, reserve: zero, unwanted: zero, zero },
            resources: vec![[V::splat(NO_RESOURCE); SLOTS]; tiles],
            stalls: vec![Stall::empty(); tiles],
            snapshot: vec![[zero; SLOTS]; tiles],
            notes: vec![Notes { strain: zero, last_reaction: zero, last_sent: [zero; SLOTS] }; tiles],
            strained: vec![zero; tiles],
            market: Market::new(width as usize, height as usize),
            fresh: zero,
            start_stock: zero,
        }
    }

    /// Puts a board into a lane. `tiles` has each seat's tile on this grid, which may be larger than its own.
    pub(super) fn load(&mut self, lane: usize, rules: &ByteRules, seats: &[Seat], tiles: &[u32]) {
        let Limits { max_swap, capacity, desired, reserve, unwanted, .. } = &mut self.limits;
        for (vector, byte) in [
            (max_swap, rules.max_swap),
            (capacity, rules.capacity),
            (desired, rules.desired),
            (reserve, rules.reserve),
            (unwanted, rules.capacity - rules.desired),
            (&mut self.start_stock, rules.start_stock),
            (&mut self.fresh, u8::MAX),
        ] {
            vector.bytes_mut()[lane] = byte;
        }
        if seats.len() < self.resources.len() {
            self.resources.as_flattened_mut().iter_mut().for_each(|resource| resource.bytes_mut()[lane] = NO_RESOURCE);
        }
        for (seat, &tile) in seats.iter().zip(tiles) {
            for (vector, resource) in self.resources[tile as usize].iter_mut().zip(seat.sorted_resources()) {
                vector.bytes_mut()[lane] = resource as u8;
            }
        }
    }

    pub(super) fn stock(&self, lane: usize, tile: u32) -> [u8; SLOTS] {
        self.stalls[tile as usize].stock.each_ref().map(|stock| stock.bytes()[lane])
    }

    pub(super) fn take_snapshot(&mut self, lane: usize) {
        for (snapshot, stall) in self.snapshot.iter_mut().zip(&self.stalls) {
            snapshot.iter_mut().zip(&stall.stock).for_each(|(then, now)| then.bytes_mut()[lane] = now.bytes()[lane]);
        }
    }

    /// Moves a lane's notes, which started after tick `since`, into its cells' logs.
    pub(super) fn collect_notes(&mut self, lane: usize, since: u32, tiles: &[u32], logs: &mut [CellLog]) {
        let take = |vector: &mut V| std::mem::take(&mut vector.bytes_mut()[lane]);
        let update = |last: &mut u32, tick: u8| {
            *last = std::hint::select_unpredictable(tick > 0, since + u32::from(tick), *last)
        };
        for (&tile, log) in tiles.iter().zip(logs) {
            let notes = &mut self.notes[tile as usize];
            log.strain += u64::from(take(&mut notes.strain));
            update(&mut log.last_reaction, take(&mut notes.last_reaction));
            log.last_sent.iter_mut().zip(&mut notes.last_sent).for_each(|(last, tick)| update(last, take(tick)));
        }
    }

    pub(super) fn tick<const OVERFLOW: bool>(&mut self, orders: &Orders<V>) -> Report<V> {
        V::enabled(
            #[inline(always)]
            || {
                if self.fresh.top_bits() != 0 {
                    self.start_fresh_lanes();
                }
                let overflows = self.produce(orders.rate);
                let swaps = self.swap::<OVERFLOW>(orders);
                let [reactions, unmet_needs, strained_cells] = self.react(orders.clock);
                Report {
                    overflows,
                    swaps,
                    reactions,
                    unmet_needs,
                    strained_cells,
                    repeating: self.repeating(orders.running),
                }
            },
        )
    }

    #[inline(always)]
    fn start_fresh_lanes(&mut self) {
        let fresh = std::mem::replace(&mut self.fresh, V::splat(0));
        for tile in 0..self.stalls.len() {
            let (stock, snapshot, notes) =
                (&mut self.stalls[tile].stock, &mut self.snapshot[tile], &mut self.notes[tile]);
            for slot in 0..SLOTS {
                let start = if slot == 0 {
                    V::splat(0)
                } else {
                    self.start_stock.without(is_absent(self.resources[tile][slot]))
                };
                stock[slot] = fresh.select(start, stock[slot]);
                snapshot[slot] = fresh.select(start, snapshot[slot]);
                notes.last_sent[slot] = notes.last_sent[slot].without(fresh);
            }
            notes.strain = notes.strain.without(fresh);
            notes.last_reaction = notes.last_reaction.without(fresh);
            self.strained[tile] = self.strained[tile].without(fresh);
        }
        self.market.match_slots(&self.resources);
    }

    #[inline(always)]
    fn produce(&mut self, rate: V) -> Counter<V> {
        let mut overflows = Counter::new();
        for tile in 0..self.stalls.len() {
            let (product, strain) = (&mut self.stalls[tile].stock[0], &mut self.notes[tile].strain);
            let poured = product.wrapping_add(rate.without(is_absent(self.resources[tile][0])));
            *product = poured.min(V::splat(PRODUCT_CAPACITY as u8));
            let overflow = V::splat(1).without(poured.equals(*product));
            *strain = strain.wrapping_add(overflow).wrapping_add(overflow);
            overflows.add(tile, overflow);
        }
        overflows.carried()
    }

    #[inline(always)]
    fn swap<const OVERFLOW: bool>(&mut self, orders: &Orders<V>) -> Counter<V> {
        self.market.open(orders.running);
        let mut trading = orders.running;
        for round in 0.. {
            for (lane, rounds) in trading.bytes_mut().iter_mut().zip(orders.swap_rounds) {
                *lane = if round < rounds { *lane } else { 0 };
            }
            if trading.top_bits() == 0 {
                break;
            }
            for stall in &mut self.stalls {
                stall.start_round::<OVERFLOW>(&self.limits);
            }
            if !self.market.round::<OVERFLOW>(round == 0, &mut self.stalls, trading, &self.limits) {
                break;
            }
            for (stall, notes) in self.stalls.iter_mut().zip(&mut self.notes) {
                let sent = stall.end_round::<OVERFLOW>(&self.limits);
                for slot in 0..SLOTS {
                    notes.last_sent[slot] = sent[slot].equals(V::splat(0)).select(notes.last_sent[slot], orders.clock);
                }
            }
        }
        self.market.count_swaps()
    }

    /// Counts reactions, unmet needs and strained cells.
    #[inline(always)]
    fn react(&mut self, clock: V) -> [Counter<V>; 3] {
        let (zero, one) = (V::splat(0), V::splat(1));
        let (mut reactions, mut unmet_needs, mut strained_cells) = (Counter::new(), Counter::new(), Counter::new());
        for tile in 0..self.stalls.len() {
            let (stock, notes, resources) =
                (&mut self.stalls[tile].stock, &mut self.notes[tile], &self.resources[tile]);
            let mut unmet = zero;
            for slot in 1..SLOTS {
                unmet = unmet.wrapping_sub(stock[slot].equals(zero).without(is_absent(resources[slot])));
            }
            // An absent cell has no product, and an absent need stays at 0.
            let reacts = unmet.equals(zero).without(stock[0].equals(zero));
            for slot in 0..SLOTS {
                stock[slot] = stock[slot].saturating_sub(reacts & one);
            }
            notes.last_reaction = reacts.select(clock, notes.last_reaction);
            notes.strain = notes.strain.wrapping_add(unmet);
            self.strained[tile] = self.strained[tile] | notes.strain;
            reactions.add(tile, reacts & one);
            unmet_needs.add(tile, unmet);
            strained_cells.add(tile, self.strained[tile].min(one));
        }
        [reactions.carried(), unmet_needs.carried(), strained_cells.carried()]
    }

    #[inline(always)]
    fn repeating(&self, mut same: V) -> u64 {
        for (stall, snapshot) in self.stalls.iter().zip(&self.snapshot) {
            for slot in 0..SLOTS {
                same = same & stall.stock[slot].equals(snapshot[slot]);
            }
            if same.top_bits() == 0 {
                break;
            }
        }
        same.top_bits()
    }
}

#[inline(always)]
fn is_absent<V: Vector>(resource: V) -> V {
    resource.equals(V::splat(NO_RESOURCE))
}
