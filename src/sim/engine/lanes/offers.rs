//! An edge's best offer in every lane at once: its rank, whether it still fits, and carrying it out.

use super::backend::Vector;
use super::cell_slots::{LaneRules, LaneSlots, SlotNumber};

/// An offer's rank by rules 1 to 6, as three signed bytes that compare in turn. Greater is better.
#[derive(Clone, Copy)]
pub(super) struct LaneRank<V> {
    /// The priority of the slot that wants (rule 1); 0 where there is no offer, and −1 once the edge has carried a
    /// swap in this tick.
    pub wanted_priority: V,
    /// The priority of the slot that takes the payment (rules 2 to 4).
    pub taker_priority: V,
    /// Whether the product pays, and the amount (rules 5 and 6).
    pub terms: V,
}

/// An edge's best offer.
#[derive(Clone, Copy)]
pub(super) struct BestOffer<V> {
    /// Four slot numbers. From the top: those in which the second cell receives and the first sends, and then those in
    /// which the second sends and the first receives.
    pub slots: V,
    /// The amount, with the top bit set if the first cell asks.
    pub asked: V,
}

impl<V: Vector> LaneRank<V> {
    pub(super) fn none() -> Self {
        Self { wanted_priority: V::splat(0), taker_priority: V::splat(0), terms: V::splat(0) }
    }

    #[inline(always)]
    pub(super) fn replace_where(&mut self, mask: V, new: &Self) {
        self.wanted_priority = mask.select(new.wanted_priority, self.wanted_priority);
        self.taker_priority = mask.select(new.taker_priority, self.taker_priority);
        self.terms = mask.select(new.terms, self.terms);
    }

    /// Returns a mask of the lanes that have an offer.
    #[inline(always)]
    pub(super) fn exists(&self) -> V {
        self.wanted_priority.exceeds(V::splat(0))
    }

    /// Closes the edge for the rest of the tick, in the lanes of `mask`.
    #[inline(always)]
    pub(super) fn mark_swapped(&mut self, mask: V) {
        debug_assert!(mask.is_mask());
        self.wanted_priority = self.wanted_priority | mask;
    }

    /// Returns a mask of the lanes in which the edge has carried a swap in this tick.
    #[inline(always)]
    pub(super) fn has_swapped(&self) -> V {
        V::splat(0).exceeds(self.wanted_priority)
    }

    /// Sets the top bit of the lanes in which this rank is the better one. With `wins_ties`, an equal one is too. It
    /// only holds in the lanes that have an offer.
    #[inline(always)]
    pub(super) fn beats(&self, other: &Self, wins_ties: bool) -> V {
        let terms = self.terms.wrapping_add(V::splat(wins_ties.into()));
        V::is_less(
            [other.wanted_priority, other.taker_priority, other.terms],
            [self.wanted_priority, self.taker_priority, terms],
        )
    }
}

impl<V: Vector> BestOffer<V> {
    pub(super) fn none() -> Self {
        Self { slots: V::splat(0), asked: V::splat(0) }
    }

    #[inline(always)]
    pub(super) fn replace_where(&mut self, mask: V, new: &Self) {
        self.slots = mask.select(new.slots, self.slots);
        self.asked = mask.select(new.asked, self.asked);
    }

    #[inline(always)]
    pub(super) fn amount(&self) -> V {
        self.asked & V::splat(0x7F)
    }

    /// The slot from which the first cell (0) or the second (1) sends.
    #[inline(always)]
    fn sending(&self, cell: usize) -> SlotNumber<V> {
        SlotNumber { packed: self.slots, low_bit: [4, 2][cell] }
    }

    #[inline(always)]
    fn receiving(&self, cell: usize) -> SlotNumber<V> {
        SlotNumber { packed: self.slots, low_bit: [0, 6][cell] }
    }

    /// Returns a mask of the lanes in which the four slots no longer allow the offer.
    #[inline(always)]
    pub(super) fn misfits<const OVERFLOW: bool>(&self, cells: [&LaneSlots<V>; 2], rules: &LaneRules<V>) -> V {
        let spare = self.sending(0).pick(cells[0].left.spare).min(self.sending(1).pick(cells[1].left.spare));
        let first = self.receiving(0).pick(cells[0].left.spaces());
        let second = self.receiving(1).pick(cells[1].left.spaces());
        let appetite = rules.appetite_left::<OVERFLOW>(self.asked.select(first, second));
        let space = if OVERFLOW { appetite } else { appetite.min(first.min(second)) };
        self.amount().exceeds(spare.min(space))
    }

    /// Makes the swap in the `accepted` lanes. `cells` runs from the edge's first cell to its second.
    #[inline(always)]
    pub(super) fn carry_out<const OVERFLOW: bool>(self, accepted: V, cells: &mut [LaneSlots<V>]) {
        debug_assert!(accepted.is_mask() && cells.len() > 1);
        let amount = self.amount() & accepted;
        cells[0].exchange::<OVERFLOW>(self.sending(0), self.receiving(0), amount);
        cells[cells.len() - 1].exchange::<OVERFLOW>(self.sending(1), self.receiving(1), amount);
    }
}
