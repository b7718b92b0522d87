//! Ranks the offers of a large component four at a time.
//!
//! A rank is 32 bits, lower first. From the top, a byte each: the wanted slot's stock; 128 if a need takes the payment,
//! plus the taking slot's stock; 128 if a need pays, plus 127 less the amount; and the offer's position.
//!
//! SSE2 has no minimum of 32-bit integers, but positive floats order as their bits do, so ranks are kept as floats.

use bytemuck::cast;
use wide::{f32x4, u8x16, u32x4};

use super::allowances::SlotAllowance;
use super::split::PossibleOffer;
use crate::sim::model::SLOTS;

/// The rank that stands for no offer. It is above every real one.
pub(super) const NO_OFFER: f32 = f32::MAX;
/// A number added to every rank, to keep it out of the slow subnormal range.
const SMALLEST_NORMAL: u32 = f32::MIN_POSITIVE.to_bits();

/// Up to four offers, which are ranked together in one vector.
#[derive(Clone, Copy, Default)]
pub(super) struct OfferGroup {
    /// For each offer, the slots that want, pay, give and take. The padding wants slot 0, a product, which has no
    /// appetite.
    pub slots: [[u8; 4]; 4],
    /// The parts of the ranks that never change.
    fixed: [u32; 4],
}

impl OfferGroup {
    /// Splits offers into groups of four. `renumber` brings a slot's number into a byte.
    pub(super) fn list(offers: &[PossibleOffer], renumber: impl Fn(u32) -> u8) -> impl Iterator<Item = Self> {
        let is_need = |slot: u32| u8::from(!(slot as usize).is_multiple_of(SLOTS));
        offers.chunks(4).zip((0u8..=u8::MAX).step_by(4)).map(move |(offers, first)| {
            let mut group = Self::default();
            for (at, offer) in offers.iter().enumerate() {
                group.slots[at] = [offer.wants, offer.pays, offer.gives, offer.takes].map(&renumber);
                let bytes = [0, is_need(offer.takes) << 7, is_need(offer.pays) << 7 | 127, first + at as u8];
                group.fixed[at] = u32::from_be_bytes(bytes) + SMALLEST_NORMAL;
            }
            group
        })
    }

    /// Returns the ranks and the amounts of the four offers. An offer exists if its amount is not 0.
    #[inline(always)]
    pub(super) fn rank(&self, allowance: impl Fn(u8) -> SlotAllowance, max_swap: u8) -> (f32x4, u32x4) {
        // From the low byte up, each lane has an entry's spare, appetite, room and stock.
        let allowances = |role: usize| {
            u32x4::from_array(std::array::from_fn(|at| u32::from_le(cast(allowance(self.slots[at][role])))))
        };
        let wanting = allowances(0);
        let taking = allowances(3);
        let bytes = cast::<u32x4, u8x16>;
        let spare = bytes(allowances(1)).min(bytes(allowances(2))).min(bytes(u32x4::splat(max_swap.into())));
        let amounts: u32x4 = cast(spare.min(bytes(wanting >> 8u32).min(bytes(taking >> 16u32))));
        let stocks = (wanting & u32x4::splat(0xFF00_0000)) + (taking >> 24u32 << 16u32);
        (cast(u32x4::from_array(self.fixed) + stocks - (amounts << 8u32)), amounts)
    }
}

/// Returns the bits of the lowest, and so the best, of four ranks.
#[inline(always)]
pub(super) fn lowest(ranks: f32x4) -> u32 {
    let [first, _, second, _] = ranks.interleave_low(ranks).fast_min(ranks.interleave_high(ranks)).to_array();
    first.to_bits().min(second.to_bits())
}

/// Returns the position and the amount of the offer that a rank belongs to.
#[inline(always)]
pub(super) fn decode(rank: u32) -> (usize, u8) {
    let [.., terms, position] = rank.to_be_bytes();
    (position.into(), !terms & 127)
}
