//! Goes through offers in rank order, and accepts those that still fit.

use std::cell::Cell;
use std::hint::select_unpredictable;

use super::edge::{OfferNumber, PLACES_PER_CELL, TradingEdge};
use super::slots::BoardSlots;
use super::strips::Strips;
use super::turn::Turn;
use crate::sim::engine::lanes::{Numbers, pass};
use crate::sim::engine::state::UNLIMITED;
use crate::sim::model::SLOTS;

/// The offers that are looked up together, so that a byte numbers them.
pub(super) const BATCH: usize = 256;

/// A round in the middle of its offers.
pub(super) struct Scan<'a> {
    pub edges: &'a [TradingEdge],
    pub slots: &'a mut BoardSlots,
    pub used: &'a mut [bool],
    /// Working memory.
    pub turns: &'a mut [Turn; BATCH],
    pub accepted: &'a mut Vec<Turn>,
    /// `None` in the last strip.
    pub strips: Option<&'a mut Strips>,
}

impl Scan<'_> {
    /// Takes the next offers, at most a [`BATCH`], each as its rank and its number.
    #[inline(always)]
    pub(super) fn take_turns<V: Numbers>(&mut self, offers: impl ExactSizeIterator<Item = (u32, OfferNumber)>) {
        let end = offers.len();
        let (turns, edges) = (&mut self.turns[..end], self.edges);
        pass!({
            for (turn, (rank, number)) in turns.iter_mut().zip(offers) {
                turn.set::<V::Pair>(rank, number, edges);
            }
        });
        match (self.slots.layout.is_narrow(), &self.strips) {
            (true, None) => self.scan::<true, false>(end),
            (true, Some(_)) => self.scan::<true, true>(end),
            (false, _) => self.scan::<false, false>(end),
        }
    }

    /// Whether an offer fits cannot be predicted. So there is no branch: one that does not fit takes 0 off each allowance. With
    /// `NARROW` ranks, an amount is below 2¹⁶. Then no unlimited room runs out, and an appetite may fall below 0 as a signed number.
    #[inline(never)]
    fn scan<const NARROW: bool, const MAY_WAIT: bool>(&mut self, end: usize) {
        let layout = self.slots.layout;
        // Views that start at each field of a `RoundCell` take one index, and one bounds check.
        let cells = Cell::from_mut(bytemuck::cast_slice_mut::<_, u32>(&mut self.slots.cells)).as_slice_of_cells();
        let length = cells.len() - 2 * SLOTS;
        let (spare, appetite, room) = (&cells[..length], &cells[SLOTS..][..length], &cells[2 * SLOTS..][..length]);
        let used = &mut *self.used;
        let mut fitting = [0u8; BATCH];
        let mut count = 0;
        for (at, turn) in self.turns[..end].iter().enumerate() {
            let [wants, pays, gives, takes] =
                [turn.wants as usize, turn.pays as usize, turn.gives as usize, turn.takes as usize];
            let amount = layout.amount(turn.rank);
            let [paid, given] = turn.arriving(amount);
            let slack = spare[pays].get().wrapping_sub(amount)
                | spare[gives].get().wrapping_sub(amount)
                | appetite[wants].get().wrapping_sub(given)
                | room[takes].get().wrapping_sub(paid);
            let is_used = &mut used[turn.number().edge()];
            let mut fits = (slack.cast_signed() >= 0) & !*is_used;
            if MAY_WAIT && let Some(strips) = &mut self.strips {
                fits &=
                    !strips.puts_off(fits, [pays / PLACES_PER_CELL, gives / PLACES_PER_CELL], turn.rank, turn.number());
            }
            fitting[count % BATCH] = at as u8;
            count += usize::from(fits);
            *is_used |= fits;
            let mask = select_unpredictable(fits, u32::MAX, 0);
            for (from, to, received) in [(pays, takes, paid & mask), (gives, wants, given & mask)] {
                spare[from].update(|spare| spare - (amount & mask));
                if NARROW {
                    appetite[to].update(|appetite| appetite.wrapping_sub(received));
                    room[to].update(|room| room - received);
                } else {
                    appetite[to].update(|appetite| appetite.saturating_sub(received));
                    room[to].update(|room| if room == UNLIMITED { room } else { room - received });
                }
            }
        }
        self.accepted.extend(fitting[..count].iter().map(|&at| self.turns[usize::from(at)]));
    }
}
