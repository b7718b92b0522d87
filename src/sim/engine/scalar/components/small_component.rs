//! Swap rounds for a component with few offers. Each offer is a word of a vector, with a byte for each of its four
//! slots, and nothing is sorted.
//!
//! ```text
//! gather each offer's four stocks, and work out its amount, its rank, and the slack that each slot leaves it
//! while some offer has slack in all four slots:
//!     carry out the one of highest rank
//!     take its amount off the slack of the offers that share a slot with it, and close those on its edge
//! ```
//!
//! All that is called within a round is `#[inline(always)]`, as only inlined code gets the back end's instructions.

use super::meter::ComponentMeter;
use super::split::{Component, PossibleOffer};
use super::stock::Stock;
use crate::sim::engine::bytes::ByteRules;
use crate::sim::engine::lanes::WordVector;
use crate::sim::engine::run_log::RunLog;
use crate::sim::model::SLOTS;

/// An offer's position and a slot's number must each fit a byte. The cost of a swap grows with the offers, and at this
/// many it is close to that of a `LargeComponent`.
pub(in crate::sim::engine) const MAX_SMALL_OFFERS: usize = 256;
const MAX_CELLS: usize = 256 / SLOTS;

/// An offer's word has the slots that pay, give, take and want, from the low byte up. These are the two that receive.
const RECEIVING: u32 = 0xFFFF_0000;
/// A rank is a word too, and the greatest wins. From the top: 127 less the wanted slot's stock; 128 if a product takes
/// the payment, plus 127 less that slot's stock; 128 if a product pays, plus the amount; and 255 less the position.
const AMOUNT: u32 = 0x0000_7F00;
/// More than a wanting slot's slack can be, so taking it away closes an offer.
const CLOSE: u8 = 0x80;

/// As many offers as a vector has words. The padding has limits of 255, and so no amount.
#[derive(Clone, Copy)]
struct OfferVector<V> {
    slots: V,
    /// What a slot allows is its stock less this. For a slot that receives, both are counted down from 255.
    limits: V,
    /// The bits of the ranks that never change, to be flipped in the rest.
    fixed: V,
    ranks: V,
    /// 1 more than what each slot allows beyond the offer's amount, or 0 if it allows too little.
    slack: V,
}

/// The offers of a component that has at most [`MAX_SMALL_OFFERS`].
pub(super) struct SmallComponent<V> {
    offers: Vec<PossibleOffer>,
    vectors: Vec<OfferVector<V>>,
    /// For each offer a row like `vectors`, which says how carrying it out changes the slack: `!CLOSE` in the slots
    /// whose allowance it uses, and all bits in the offers on its edge.
    effects: Vec<V>,
    /// The positions of the offers that have been carried out in this tick.
    carried_out: Vec<u8>,
}

fn is_product(slot: u32) -> bool {
    (slot as usize).is_multiple_of(SLOTS)
}

/// Returns a vector with a word for each of these offers, and `padding` in all other bytes.
#[inline(always)]
fn words<V: WordVector>(offers: &[PossibleOffer], padding: u8, word: impl Fn(usize, &PossibleOffer) -> [u8; 4]) -> V {
    debug_assert!(offers.len() <= V::LANES / 4);
    let mut vector = V::splat(padding);
    for (at, (bytes, offer)) in vector.bytes_mut().as_chunks_mut().0.iter_mut().zip(offers).enumerate() {
        *bytes = word(at, offer);
    }
    vector
}

fn slots_of(offer: &PossibleOffer) -> [u8; 4] {
    [offer.pays, offer.gives, offer.takes, offer.wants].map(|slot| slot as u8)
}

impl<V: WordVector> OfferVector<V> {
    /// `first` is the position of the first of these offers.
    #[inline(always)]
    fn new(offers: &[PossibleOffer], first: usize, rules: &ByteRules) -> Self {
        debug_assert!(first + offers.len() <= MAX_SMALL_OFFERS && rules.capacity < CLOSE);
        let limits = |_, offer: &PossibleOffer| {
            let kept = |slot| if is_product(slot) { 1 } else { rules.reserve };
            let full = if takes_any_payment(offer, rules) { u8::MAX } else { rules.capacity };
            [kept(offer.pays), kept(offer.gives), !full, !rules.desired]
        };
        let fixed = |at, offer: &PossibleOffer| {
            let top_bit = |is_set: bool| u8::from(is_set) << 7;
            [!((first + at) as u8), top_bit(is_product(offer.pays)), top_bit(!is_product(offer.takes)), top_bit(true)]
        };
        Self {
            slots: words(offers, 0, |_, offer| slots_of(offer)),
            limits: words(offers, u8::MAX, limits),
            fixed: words(offers, 0, fixed),
            ranks: V::splat(0),
            slack: V::splat(0),
        }
    }

    /// Works out the ranks and the slack as a round starts.
    #[inline(always)]
    fn start_round(&mut self, stock: &Stock, max_swap: V) {
        let receiving = V::splat_word(RECEIVING);
        let levels = self.slots.gather(stock.vectors()) ^ receiving;
        let allowed = levels.saturating_sub(self.limits);
        let amounts = allowed.min(max_swap).least_of_word();
        self.ranks = ((levels & receiving) | (amounts & V::splat_word(AMOUNT))) ^ self.fixed;
        // An amount of 0 wraps round here, and leaves no slack.
        self.slack = allowed.saturating_sub(amounts.wrapping_sub(V::splat(1)));
    }

    /// The ranks of the offers that fit, and 0 for the others.
    #[inline(always)]
    fn fitting_ranks(&self) -> V {
        self.ranks & self.slack.words_without_zero()
    }
}

fn takes_any_payment(offer: &PossibleOffer, rules: &ByteRules) -> bool {
    rules.need_overflow || is_product(offer.takes)
}

impl<V: WordVector> SmallComponent<V> {
    const WORDS: usize = V::LANES / 4;

    pub(super) fn new() -> Self {
        Self { offers: Vec::new(), vectors: Vec::new(), effects: Vec::new(), carried_out: Vec::new() }
    }

    /// Takes in a component, unless it is too large. Returns whether it did.
    #[inline(always)]
    pub(super) fn load(&mut self, component: &Component, rules: &ByteRules) -> bool {
        if component.offers.len() > MAX_SMALL_OFFERS || component.members.len() > MAX_CELLS {
            return false;
        }
        self.offers.clone_from(&component.offers);
        self.vectors.clear();
        let vectors = self.offers.len().div_ceil(Self::WORDS);
        self.effects.resize(self.offers.len() * vectors, V::splat(0));
        for (at, offers) in self.offers.chunks(Self::WORDS).enumerate() {
            let vector = OfferVector::<V>::new(offers, at * Self::WORDS, rules);
            let edges: V = words(offers, 0, |_, offer| [offer.edge as u8; 4]);
            let limited: V = words(offers, 0, |_, offer| {
                [!CLOSE, !CLOSE, if takes_any_payment(offer, rules) { 0 } else { !CLOSE }, !CLOSE]
            });
            for (offer, row) in self.offers.iter().zip(self.effects.chunks_mut(vectors)) {
                // The two slots that send use up the same kind of allowance, and so do the two that receive.
                let [pays, gives, takes, wants] = slots_of(offer);
                let straight = V::splat_word(u32::from_le_bytes([pays, gives, takes, wants]));
                let crossed = V::splat_word(u32::from_le_bytes([gives, pays, wants, takes]));
                let shared = vector.slots.equals(straight) | vector.slots.equals(crossed);
                row[at] = (shared & limited) | edges.equals(V::splat(offer.edge as u8));
            }
            self.vectors.push(vector);
        }
        true
    }

    #[inline(always)]
    pub(super) fn start_tick(&mut self) {
        self.carried_out.clear();
    }

    /// Runs a swap round, and returns the number of swaps.
    #[inline(always)]
    pub(super) fn round(
        &mut self,
        max_swap: u8,
        stock: &mut Stock,
        run_log: &mut RunLog,
        mut meter: Option<&mut ComponentMeter>,
    ) -> u64 {
        debug_assert!(max_swap < CLOSE, "a rank has seven bits for the amount");
        let mut best = V::splat(0);
        for vector in &mut self.vectors {
            vector.start_round(stock, V::splat(max_swap));
            best = best.max_words(vector.fitting_ranks());
        }
        let earlier_swaps = self.carried_out.len();
        for swap in 0..earlier_swaps {
            best = self.take_off_slack(self.carried_out[swap], 0);
        }
        if let Some(meter) = &mut meter {
            self.note_offers(meter);
        }
        while let rank @ 1.. = best.greatest_word() {
            let position = !rank as u8;
            let amount = ((rank & AMOUNT) >> 8) as u8;
            best = self.take_off_slack(position, amount);
            let offer = &self.offers[usize::from(position)];
            stock.carry_out(offer.slots(), amount, run_log);
            if let Some(meter) = &mut meter {
                meter.note_swap(offer.edge as usize, amount);
            }
            self.carried_out.push(position);
        }
        (self.carried_out.len() - earlier_swaps) as u64
    }

    /// The last so many swaps, each as its edge and its slots.
    pub(super) fn last_swaps(&self, swaps: u64) -> impl Iterator<Item = (usize, [usize; 4])> {
        let offers =
            self.carried_out.iter().rev().take(swaps as usize).map(|&position| &self.offers[usize::from(position)]);
        offers.map(|offer| (offer.edge as usize, offer.slots()))
    }

    /// Accounts for a swap by the offer at `position`. Returns ranks, among which is the best that still fits.
    #[inline(always)]
    fn take_off_slack(&mut self, position: u8, amount: u8) -> V {
        debug_assert!(amount < CLOSE);
        let effects = &self.effects[usize::from(position) * self.vectors.len()..][..self.vectors.len()];
        let mut best = V::splat(0);
        for (vector, &effect) in self.vectors.iter_mut().zip(effects) {
            vector.slack = vector.slack.saturating_sub(effect & V::splat(CLOSE | amount));
            best = best.max_words(vector.fitting_ranks());
        }
        best
    }

    #[inline(always)]
    fn note_offers(&self, meter: &mut ComponentMeter) {
        for (vector, offers) in self.vectors.iter().zip(self.offers.chunks(Self::WORDS)) {
            let fitting = vector.slack.words_without_zero().top_bits();
            for (at, offer) in offers.iter().enumerate() {
                meter.note_offer(offer.edge as usize, fitting >> (4 * at) & 1 == 1);
            }
        }
    }
}
