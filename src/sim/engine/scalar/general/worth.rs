//! What a resource, or a list of them, contributes to a myco's rating, in a form that adds up.

use crate::sim::engine::myco::{self, Rating, Signal};

/// A [`Rating`] that is not trusted, as one number that compares and adds as its fields do. Its top four bits are free.
pub(super) type RatingSum = u64;
const URGENT: RatingSum = 1 << 44;
const URGENT_NEAR: RatingSum = 1 << 52;

pub(super) fn merit(rating: Rating) -> RatingSum {
    u64::from(rating.urgent_near) * URGENT_NEAR + u64::from(rating.urgent) * URGENT + rating.score
}

/// The part of a score that depends on the whole list, by the low byte of [`Worth::sets`].
static PARTNER_SCORES: [u16; 256] = {
    let mut scores = [0; 256];
    let mut sets = 0usize;
    while sets < 256 {
        let (suppliers, holders) = (sets & 15, sets >> 4);
        scores[sets] =
            myco::partner_score(suppliers.count_ones() as u64, (holders & !suppliers).count_ones() as u64) as u16;
        sets += 1;
    }
    scores
};

/// By whether a signal is near, urgent and bridged, from the low bit up.
static SIGNAL_WORTHS: [Worth; 8] = {
    let mut worths = [Worth::of_weight(0); 8];
    let mut kind = 0;
    while kind < 8 {
        let signal =
            Signal { cell: 0, resource: 0, near: kind & 1 != 0, urgent: kind & 2 != 0, bridged: kind & 4 != 0 };
        worths[kind] = Worth::of_weight(signal.weight());
        worths[kind].merit += signal.score() + signal.urgent as u64 * (URGENT + signal.near as u64 * URGENT_NEAR);
        kind += 1;
    }
    worths
};

#[derive(Clone, Copy, Default)]
pub(super) struct Worth {
    /// Without the part for the neighbours.
    pub merit: RatingSum,
    pub weight: u32,
    /// From the low bit up: a bit for each neighbour that can supply it, one for each that has a slot for it, and one for being in the
    /// local supply. Every supplier is also a holder.
    sets: u32,
}

impl Worth {
    pub(super) const IN_SUPPLY: Self = Self { merit: 0, weight: 0, sets: 1 << 8 };

    pub(super) const fn of_weight(weight: u32) -> Self {
        Self { merit: weight as RatingSum, weight, sets: 0 }
    }

    #[inline]
    pub(super) fn of_signal(signal: Signal) -> Self {
        SIGNAL_WORTHS[usize::from(signal.near) | usize::from(signal.urgent) << 1 | usize::from(signal.bridged) << 2]
    }

    /// Of a slot of the neighbour that has this position among the myco's.
    #[inline]
    pub(super) fn of_slot(neighbour: usize, can_supply: bool, is_need: bool) -> Self {
        let merit = myco::CAN_SUPPLY * u64::from(can_supply) + myco::IS_NEEDED * u64::from(is_need);
        Self { merit, weight: 0, sets: (0x10 | u32::from(can_supply)) << neighbour }
    }

    #[inline]
    pub(super) fn with(self, other: Self) -> Self {
        Self { merit: self.merit + other.merit, weight: self.weight + other.weight, sets: self.sets | other.sets }
    }

    pub(super) fn is_nothing(self) -> bool {
        self.weight | self.sets == 0
    }

    /// For a list, whether any entry is.
    pub(super) fn is_in_supply(self) -> bool {
        self.sets & Self::IN_SUPPLY.sets != 0
    }

    pub(super) fn is_urgent_near(self) -> bool {
        self.merit >= URGENT_NEAR
    }

    #[inline]
    pub(super) fn partner_score(self) -> u64 {
        PARTNER_SCORES[usize::from(self.sets as u8)].into()
    }

    pub(super) fn rating(self) -> Rating {
        let (urgent_near, urgent) = ((self.merit / URGENT_NEAR) as u32, (self.merit % URGENT_NEAR / URGENT) as u32);
        Rating { trusted: false, urgent_near, urgent, score: self.merit % URGENT + self.partner_score() }
    }
}
