//! Gives a round's offers their turns in rank order. They come in the order of their numbers, which settles ties.
//!
//! A network sorts keys of 32 bits: a rank, less the lowest that it can be, above the offer's position. A list that is too long for
//! that, or whose ranks lie too far apart, is first split at a rank. The later part waits. When its turn comes, most of its offers are
//! on edges that are used by then, and are never sorted.

use std::ops::Range;

use super::edge::OfferNumber;
use super::list::OfferList;
use super::network;
use super::rank::MAX_SPAN;
use super::scan::{BATCH, Scan};
use super::turn::Turn;
use crate::sim::engine::lanes::{Numbers, POSITIONS, pass};

/// The bits of a key that hold the position. So a network takes up to a [`BATCH`] of offers.
const POSITION_BITS: u32 = BATCH.ilog2();
const _: () = assert!(MAX_SPAN == 1 << (u32::BITS - POSITION_BITS));
/// The bits of an [`OfferNumber`] in a wide key.
const NUMBER_BITS: u32 = 31;

#[derive(Default)]
pub(super) struct Sorter {
    /// The parts that wait, one after another, the last to have its turn first.
    waiting: OfferList,
    /// For each, where it starts and the rank that all of its are below.
    parts: Vec<(usize, u32)>,
    wide_keys: Vec<u128>,
}

impl Sorter {
    /// For offers with narrow ranks. Their list is used up.
    #[inline(always)]
    pub(super) fn give_turns<V: Numbers>(&mut self, offers: &mut OfferList, scan: &mut Scan<'_>) {
        let mut ranks = 0..scan.slots.layout.range as u32;
        loop {
            if offers.count <= 1 || ranks.len() == 1 {
                for (ranks, numbers) in offers.ranks[..offers.count].chunks(BATCH).zip(offers.numbers.chunks(BATCH)) {
                    scan.take_turns::<V>(ranks.iter().zip(numbers).map(|(&rank, &number)| (rank, OfferNumber(number))));
                }
            } else if offers.count <= BATCH && ranks.end - ranks.start < MAX_SPAN {
                pass!({ sort::<V>(offers, ranks.start) });
                let numbers: &[u32; BATCH] = offers.numbers.first_chunk().expect("no list is shorter");
                let offer =
                    |&key: &u32| ((key >> POSITION_BITS) + ranks.start, OfferNumber(numbers[key as usize % BATCH]));
                scan.take_turns::<V>(offers.ranks[..offers.count].iter().map(offer));
            } else {
                let pivot = pivot(&offers.ranks[..offers.count], &ranks);
                self.parts.push((self.waiting.count, ranks.end));
                pass!({ self.put_off::<V>(offers, pivot) });
                ranks.end = pivot;
                continue;
            }
            let Some((start, end)) = self.parts.pop() else { return };
            self.take_up(start, offers, scan.used);
            ranks = ranks.end..end;
        }
    }

    /// Makes the offers from this rank on wait.
    #[inline(always)]
    fn put_off<V: Numbers>(&mut self, offers: &mut OfferList, pivot: u32) {
        let mut later = self.waiting.appender(offers.count);
        let (ranks, numbers) = (offers.ranks.as_mut_slice(), offers.numbers.as_mut_slice());
        let mut kept = 0;
        let mut at = 0;
        while at < offers.count {
            let lanes = !(u32::MAX << (offers.count - at).min(V::LANES));
            let (some_ranks, some_numbers) = (V::load(&ranks[at..]), V::load(&numbers[at..]));
            let earlier = some_ranks.is_below(V::splat(pivot)) & lanes;
            later.add_lanes(some_ranks, some_numbers, lanes & !earlier);
            some_ranks.store_some(earlier, &mut ranks[kept..]);
            some_numbers.store_some(earlier, &mut numbers[kept..]);
            kept += earlier.count_ones() as usize;
            at += V::LANES;
        }
        offers.count = kept;
    }

    /// Moves the last waiting part, which starts there, into `offers`, but for those on used edges.
    #[inline(never)]
    fn take_up(&mut self, start: usize, offers: &mut OfferList, used: &[bool]) {
        let part = start..std::mem::replace(&mut self.waiting.count, start);
        offers.count = 0;
        let mut list = offers.appender(part.len());
        let (ranks, numbers) = (&self.waiting.ranks[part.clone()], &self.waiting.numbers[part]);
        for (&rank, &number) in ranks.iter().zip(numbers) {
            list.add_if(rank, number, !used[OfferNumber(number).edge()]);
        }
    }

    /// For offers whose ranks are wide, which it works out from their amounts and the stock. A key has 128 bits.
    pub(super) fn give_turns_wide<V: Numbers>(&mut self, offers: &OfferList, stock: &[u32], scan: &mut Scan<'_>) {
        let layout = scan.slots.layout;
        self.wide_keys.clear();
        for (&amount, &number) in offers.ranks[..offers.count].iter().zip(&offers.numbers) {
            let mut turn = Turn::default();
            pass!({ turn.set::<V::Pair>(0, OfferNumber(number), scan.edges) });
            let [wants, pays, _, takes] = turn.slots();
            let rank = layout.wide(stock[wants], (stock[takes], scan.slots.role(takes)), scan.slots.role(pays), amount);
            self.wide_keys.push(rank << NUMBER_BITS | u128::from(number));
        }
        self.wide_keys.sort_unstable();
        let offer = |&key: &u128| ((key >> NUMBER_BITS) as u32, OfferNumber(key as u32 & !(u32::MAX << NUMBER_BITS)));
        for keys in self.wide_keys.chunks(BATCH) {
            scan.take_turns::<V>(keys.iter().map(offer));
        }
    }
}

/// Returns a rank near the middle of these, at which both parts of their range are smaller than the whole.
fn pivot(ranks: &[u32], range: &Range<u32>) -> u32 {
    if ranks.len() <= BATCH {
        return range.start.midpoint(range.end);
    }
    let middle_of = |a: u32, b: u32, c: u32| a.min(b).max(a.max(b).min(c));
    let sample = |at: usize| ranks[ranks.len() * (2 * at + 1) / 18];
    let of_three = |at: usize| middle_of(sample(at), sample(at + 3), sample(at + 6));
    middle_of(of_three(0), of_three(1), of_three(2)).max(range.start + 1)
}

/// Replaces the ranks with keys, and sorts those.
#[inline(always)]
fn sort<V: Numbers>(offers: &mut OfferList, lowest_rank: u32) {
    let keys = &mut offers.ranks[..offers.count.next_multiple_of(V::LANES)];
    let count = offers.count as u32;
    for (vector, first) in keys.chunks_exact_mut(V::LANES).zip(0..) {
        let positions = V::splat(first * V::LANES as u32).add(V::load(&POSITIONS));
        let keys = V::load(vector).sub(V::splat(lowest_rank)).shift_left(POSITION_BITS).add(positions);
        // This gives all bits to the lanes beyond the last offer.
        let padding =
            V::splat(0).sub(positions.add(V::splat(1)).max(V::splat(count)).sub(V::splat(count)).min(V::splat(1)));
        network::sorted(keys.max(padding)).store(vector);
    }
    network::merge_all::<V>(keys);
}
