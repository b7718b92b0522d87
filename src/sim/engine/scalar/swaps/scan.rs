//! Goes through offers in rank order, and accepts those that still fit.

use std::cell::Cell;

use super::edge::{OfferNumber, PLACES_PER_CELL, TradingEdge};
use super::slots::BoardSlots;
use super::strips::Strips;
use crate::sim::engine::state::UNLIMITED;
use crate::sim::model::SLOTS;

/// An offer with its rank, or with the low bits of a wide one. They compare as the rules have it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RankedOffer {
    pub rank: u32,
    pub number: OfferNumber,
}

/// A round in the middle of its offers.
pub(super) struct Scan<'a> {
    pub edges: &'a [TradingEdge],
    pub slots: &'a mut BoardSlots,
    pub used: &'a mut [bool],
    /// It starts with the `count` offers that have been accepted, and is longer than there are edges.
    pub accepted: &'a mut [RankedOffer],
    pub count: usize,
    /// `None` in the last strip.
    pub strips: Option<&'a mut Strips>,
}

impl Scan<'_> {
    /// Takes the next offers, whose ranks are narrow.
    #[inline(always)]
    pub(super) fn take_turns(&mut self, offers: impl ExactSizeIterator<Item = RankedOffer>) {
        if self.strips.is_some() { self.scan::<true, true>(offers) } else { self.scan::<true, false>(offers) }
    }

    /// Whether an offer fits cannot be predicted. So there is no branch: one that does not fit takes 0 off each allowance. With
    /// `NARROW` ranks, an amount is below 2¹⁶. Then no unlimited room runs out, and an appetite may fall below 0 as a signed number.
    #[inline(never)]
    pub(super) fn scan<const NARROW: bool, const MAY_WAIT: bool>(
        &mut self,
        offers: impl ExactSizeIterator<Item = RankedOffer>,
    ) {
        let (edges, layout) = (self.edges, self.slots.layout);
        // Views that start at each field of a `RoundCell` take one index, and one bounds check.
        let cells = Cell::from_mut(bytemuck::cast_slice_mut::<_, u32>(&mut self.slots.cells)).as_slice_of_cells();
        let length = cells.len() - 2 * SLOTS;
        let (spare, appetite, room) = (&cells[..length], &cells[SLOTS..][..length], &cells[2 * SLOTS..][..length]);
        let (used, accepted) = (&mut self.used[..edges.len()], &mut *self.accepted);
        let mut strip = match &mut self.strips {
            Some(Strips { waits_for, next_edge, put_off, .. }) if MAY_WAIT => {
                Some((waits_for.as_mut_slice(), *next_edge, put_off.appender(offers.len())))
            }
            _ => None,
        };
        let mut count = self.count;
        for offer @ RankedOffer { rank, number } in offers {
            accepted[count] = offer;
            let edge = &edges[number.edge()];
            let [wants, pays, gives, takes] = number.places(edge);
            let amount = layout.amount(rank);
            let [paid, given] = number.arriving(edge, amount);
            let slack = spare[pays].get().wrapping_sub(amount)
                | spare[gives].get().wrapping_sub(amount)
                | appetite[wants].get().wrapping_sub(given)
                | room[takes].get().wrapping_sub(paid);
            let mut fits = (slack.cast_signed() >= 0) & !used[number.edge()];
            if let Some((waits_for, next_edge, put_off)) = &mut strip {
                let [asker, giver] = [pays, gives].map(|place| place / PLACES_PER_CELL);
                if fits & (waits_for[asker].max(waits_for[giver]) >= *next_edge) {
                    waits_for[asker] = waits_for[asker].max(*next_edge);
                    waits_for[giver] = waits_for[giver].max(*next_edge);
                    put_off.add_if(rank, number.0, true);
                    fits = false;
                }
            }
            let mask = u32::from(fits).wrapping_neg();
            used[number.edge()] |= fits;
            count += usize::from(fits);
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
        self.count = count;
    }
}
