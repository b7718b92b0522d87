//! Steps one component, a byte a slot, until it ends or cycles.

use wide::u8x16;

use super::components::{Component, Offer};
use crate::engine::bytes::ByteRules;
use crate::engine::ledger::Ledger;
use crate::scenario::{PRODUCT_CAPACITY, Parameters, SLOTS};
use crate::score::{self, Counts};
use crate::stop::Stop;

const FULL_PRODUCT: u8 = PRODUCT_CAPACITY as u8;
/// More room than four swaps can use would not fit a byte, so a bottomless slot's room is never lowered.
const BOTTOMLESS: u8 = u8::MAX;

#[derive(Default)]
pub(super) struct Stepper {
    pub ledger: Ledger,
    /// This and the three below are by slot, padded to whole vectors.
    stock: Vec<u8x16>,
    spare: Vec<u8x16>,
    appetite: Vec<u8x16>,
    room: Vec<u8x16>,
    snapshot: Vec<u8x16>,
    /// By edge, the last tick in which it carried a swap.
    last_used: Vec<u32>,
    /// By offer, the parts of its rank that never change.
    fixed_rank: Vec<u64>,
    ranked: Vec<u64>,
    sorting: Vec<u64>,
}

/// An offer's rank is one number, lower first. From the top: the wanted slot's stock; whether the taking slot is a
/// need, and its stock; whether the paying slot is a need, and 127 less the amount; the offer's position.
const WANTED_STOCK: u32 = 48;
const TAKER: u32 = 40;
const PAYER: u32 = 32;

impl Stepper {
    pub(super) fn stock(&self) -> &[[u8; SLOTS]] {
        bytemuck::cast_slice(&self.stock)
    }

    /// Returns false if it gives up, as more than `most_strained` cells are strained or `stop` asks it to.
    pub(super) fn run(
        &mut self,
        component: &Component,
        parameters: &Parameters,
        rules: &ByteRules,
        most_strained: u32,
        stop: &Stop,
    ) -> bool {
        self.load(component, parameters, rules);
        let mut strained = 0;
        while !self.ledger.is_finished() {
            self.ledger.tick += 1;
            let mut counts = Counts::default();
            if self.ledger.sources_are_due() {
                self.produce(rules.rate, &mut counts, &mut strained);
            }
            for _ in 0..parameters.settings.swap_rounds {
                let swaps = self.swap_round(component, rules);
                counts.swaps += swaps;
                if swaps == 0 {
                    break;
                }
            }
            self.react(parameters.needs, &mut counts, &mut strained);
            self.ledger.history.record(counts);
            if strained > most_strained || stop.is_requested() {
                return false;
            }

            if self.stock.iter().zip(&self.snapshot).all(|(now, then)| now == then) && self.ledger.could_cycle() {
                self.ledger.skip_cycles();
            } else if self.ledger.wants_snapshot() {
                self.ledger.note_snapshot();
                self.snapshot.copy_from_slice(&self.stock);
            }
        }
        true
    }

    fn load(&mut self, component: &Component, parameters: &Parameters, rules: &ByteRules) {
        let cells = component.members.len();
        self.ledger.restart(parameters, cells);
        for slots in [&mut self.stock, &mut self.spare, &mut self.appetite, &mut self.room] {
            slots.clear();
            slots.resize(cells.div_ceil(4), by_role(0, rules.start_stock));
        }
        self.snapshot.clone_from(&self.stock);
        self.last_used.clear();
        self.last_used.resize(component.edge_of.last().map_or(0, |&edge| edge as usize + 1), 0);

        let is_need = |slot: u32| u64::from(!(slot as usize).is_multiple_of(SLOTS));
        let fixed_rank = |(offer, position): (&Offer, u64)| {
            is_need(offer.takes) << 7 << TAKER | (is_need(offer.pays) << 7 | 127) << PAYER | position
        };
        self.fixed_rank.clear();
        self.fixed_rank.extend(component.offers.iter().zip(0..).map(fixed_rank));
        self.ranked.resize(component.offers.len(), 0);
    }

    fn produce(&mut self, rate: u8, counts: &mut Counts, strained: &mut u32) {
        let stock: &mut [[u8; SLOTS]] = bytemuck::cast_slice_mut(&mut self.stock);
        for (slots, log) in stock.iter_mut().zip(&mut self.ledger.cells) {
            let overflows = u64::from(slots[0] + rate > FULL_PRODUCT);
            slots[0] = (slots[0] + rate).min(FULL_PRODUCT);
            counts.overflows += overflows;
            *strained += u32::from(log.strain == 0) & overflows as u32;
            log.strain += score::strain(0, overflows);
        }
    }

    /// A cell's four slots as one word: a zero byte is an empty slot.
    fn react(&mut self, needs: u32, counts: &mut Counts, strained: &mut u32) {
        let ones = 0x0101_0101 >> (8 * (3 - needs));
        let stock: &mut [[u8; SLOTS]] = bytemuck::cast_slice_mut(&mut self.stock);
        for (slots, log) in stock.iter_mut().zip(&mut self.ledger.cells) {
            let word = u32::from_le_bytes(*slots);
            // No stock is above 127, so adding that sets the top bit of just the bytes that are not zero.
            let empty = !(word + 0x7F7F_7F7F) >> 7 & ones;
            let (reacts, unmet_needs) = (empty == 0, (empty >> 8).wrapping_mul(0x0101_0101) >> 24);
            *slots = (word - ones * u32::from(reacts)).to_le_bytes();
            log.last_reaction = std::hint::select_unpredictable(reacts, self.ledger.tick, log.last_reaction);
            counts.reactions += u64::from(reacts);
            counts.unmet_needs += u64::from(unmet_needs);
            *strained += u32::from((log.strain == 0) & (unmet_needs > 0));
            log.strain += score::strain(unmet_needs.into(), 0);
        }
    }

    /// Returns the number of swaps.
    fn swap_round(&mut self, component: &Component, rules: &ByteRules) -> u64 {
        let (kept, desired, capacity) =
            (by_role(1, rules.reserve), by_role(0, rules.desired), u8x16::splat(rules.capacity));
        let bottomless = by_role(BOTTOMLESS, if rules.need_overflow { BOTTOMLESS } else { 0 });
        let allowances = self.spare.iter_mut().zip(&mut self.appetite).zip(&mut self.room);
        for (&stock, ((spare, appetite), room)) in self.stock.iter().zip(allowances) {
            *spare = stock.saturating_sub(kept);
            *appetite = desired.saturating_sub(stock);
            *room = capacity.saturating_sub(stock) | bottomless;
        }
        let stock: &mut [u8] = bytemuck::cast_slice_mut(&mut self.stock);
        let [spare, appetite, room] = [&mut self.spare, &mut self.appetite, &mut self.room]
            .map(|slots| &mut bytemuck::cast_slice_mut::<_, u8>(slots)[..stock.len()]);

        let mut existing = 0;
        for (offer, fixed_rank) in component.offers.iter().zip(&self.fixed_rank) {
            let [wants, pays, gives, takes] = offer.slots();
            let amount = spare[pays].min(spare[gives]).min(appetite[wants].min(room[takes])).min(rules.max_swap);
            let stocks = u64::from(stock[wants]) << WANTED_STOCK | u64::from(stock[takes]) << TAKER;
            self.ranked[existing] = fixed_rank + stocks - (u64::from(amount) << PAYER);
            existing += usize::from(amount > 0);
        }
        let ranked = sort(&mut self.ranked[..existing], &mut self.sorting);

        let (tick, mut swaps) = (self.ledger.tick, 0);
        for &rank in ranked {
            let (position, amount) = (rank as u32 as usize, !(rank >> PAYER) as u8 & 127);
            let last_used = &mut self.last_used[component.edge_of[position] as usize];
            if *last_used == tick {
                continue;
            }
            let [wants, pays, gives, takes] = component.offers[position].slots();
            if amount > spare[pays].min(spare[gives]).min(appetite[wants].min(room[takes])) {
                continue;
            }
            (*last_used, swaps) = (tick, swaps + 1);
            for (from, to) in [(pays, takes), (gives, wants)] {
                spare[from] -= amount;
                stock[from] -= amount;
                self.ledger.cells[from / SLOTS].last_sent[from % SLOTS] = tick;
                appetite[to] = appetite[to].saturating_sub(amount);
                room[to] -= amount * u8::from(room[to] != BOTTOMLESS);
                stock[to] =
                    (stock[to] + amount).min(if to.is_multiple_of(SLOTS) { FULL_PRODUCT } else { rules.capacity });
            }
        }
        swaps
    }
}

impl Offer {
    fn slots(&self) -> [usize; 4] {
        [self.wants, self.pays, self.gives, self.takes].map(|slot| slot as usize)
    }
}

fn by_role(product: u8, need: u8) -> u8x16 {
    bytemuck::cast([[product, need, need, need]; 4])
}

/// A long list gets a radix sort, so that the cost of a cell does not grow with the board. It is in position order
/// already, which leaves three bytes to sort by.
fn sort<'a>(ranks: &'a mut [u64], scratch: &'a mut Vec<u64>) -> &'a [u64] {
    if ranks.len() < 96 {
        ranks.sort_unstable();
        return ranks;
    }
    scratch.resize(ranks.len(), 0);
    let (mut from, mut to) = (ranks, scratch.as_mut_slice());
    let mut starts = [[0u32; 256]; 3];
    for rank in &*from {
        for (counts, shift) in starts.iter_mut().zip([PAYER, TAKER, WANTED_STOCK]) {
            counts[usize::from((rank >> shift) as u8)] += 1;
        }
    }
    for (starts, shift) in starts.iter_mut().zip([PAYER, TAKER, WANTED_STOCK]) {
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &rank in &*from {
            let start = &mut starts[usize::from((rank >> shift) as u8)];
            to[*start as usize] = rank;
            *start += 1;
        }
        std::mem::swap(&mut from, &mut to);
    }
    from
}
