//! Gives a round's offers their turns in rank order. They come in the order of their numbers, which settles ties.
//!
//! A network sorts keys of 32 bits: a rank, less the lowest that it can be, above the offer's position. A list that is too long for
//! that, or whose ranks lie too far apart, is first split at a rank. The later part waits. When its turn comes, most of its offers are
//! on edges that are used by then, and are never sorted.

use std::ops::Range;

use super::edge::OfferNumber;
use super::list::OfferList;
use super::network;
use super::scan::{RankedOffer, Scan};
use crate::sim::engine::lanes::{Numbers, POSITIONS, pass};

/// The bits of a key that hold the position. So a network takes up to so many offers, whose ranks lie in a smaller range than that.
const POSITION_BITS: u32 = 8;
pub(super) const MAX_SORTED: usize = 1 << POSITION_BITS;
const MAX_SPAN: u32 = 1 << (u32::BITS - POSITION_BITS);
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
                let ranked = offers.ranks[..offers.count].iter().zip(&offers.numbers);
                scan.take_turns(ranked.map(|(&rank, &number)| RankedOffer { rank, number: OfferNumber(number) }));
            } else if offers.count <= MAX_SORTED && ranks.end - ranks.start < MAX_SPAN {
                pass!({ sort::<V>(offers, ranks.start) });
                let numbers: &[u32; MAX_SORTED] = offers.numbers.first_chunk().expect("no list is shorter");
                scan.take_turns(offers.ranks[..offers.count].iter().map(move |&key| RankedOffer {
                    rank: (key >> POSITION_BITS) + ranks.start,
                    number: OfferNumber(numbers[key as usize % MAX_SORTED]),
                }));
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
            some_ranks.compress(earlier).store(&mut ranks[kept..]);
            some_numbers.compress(earlier).store(&mut numbers[kept..]);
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
    pub(super) fn give_turns_wide(&mut self, offers: &OfferList, stock: &[u32], scan: &mut Scan<'_>) {
        let layout = scan.slots.layout;
        self.wide_keys.clear();
        for (&amount, &number) in offers.ranks[..offers.count].iter().zip(&offers.numbers) {
            let [wants, pays, _, takes] = OfferNumber(number).slots(&scan.edges[OfferNumber(number).edge()]);
            let rank = layout.wide(stock[wants], (stock[takes], scan.slots.role(takes)), scan.slots.role(pays), amount);
            self.wide_keys.push(rank << NUMBER_BITS | u128::from(number));
        }
        self.wide_keys.sort_unstable();
        scan.scan::<false, false>(self.wide_keys.iter().map(|&key| RankedOffer {
            rank: (key >> NUMBER_BITS) as u32,
            number: OfferNumber(key as u32 & !(u32::MAX << NUMBER_BITS)),
        }));
    }
}

/// Returns a rank near the middle of these, at which both parts of their range are smaller than the whole.
fn pivot(ranks: &[u32], range: &Range<u32>) -> u32 {
    if ranks.len() <= MAX_SORTED {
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
