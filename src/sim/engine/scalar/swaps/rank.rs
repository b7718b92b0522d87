//! Rank rules 1 to 6 as one number, lower first.

use crate::sim::engine::lanes::Numbers;
use crate::sim::model::Role;

/// Ranks that are sorted together must lie in a smaller range than this.
pub(super) const MAX_SPAN: u32 = 1 << 24;

/// How a round's ranks are made up. Each digit is only as large as the board's stock calls for, so that a rank nearly always fits
/// 32 bits. From the top: the stock of the slot that wants, the slot that takes the payment, the role of the one that pays, and by
/// how much the amount is below the greatest.
#[derive(Clone, Copy, Default)]
pub(super) struct RankLayout {
    max_stock: u32,
    pub max_amount: u32,
    amount_bits: u32,
    /// The bits of the last two digits together.
    terms_bits: u32,
    /// What a unit of the first digit is worth, if the ranks fit.
    want_step: u32,
    /// All ranks are below this.
    pub range: u128,
}

fn bits_for(greatest: u32) -> u32 {
    u32::BITS - greatest.leading_zeros()
}

impl RankLayout {
    #[inline(always)]
    pub(super) fn new(max_stock: u32, max_desired: u32, max_role: u32, max_swap: u32) -> Self {
        let max_amount = max_swap.min(max_stock).max(1);
        let amount_bits = bits_for(max_amount - 1);
        let terms_bits = amount_bits + bits_for(max_role);
        let want_step = (2 * u128::from(max_stock) + 3) << terms_bits;
        let range = want_step * u128::from(max_desired.clamp(1, max_stock + 1));
        Self { max_stock, max_amount, amount_bits, terms_bits, want_step: want_step as u32, range }
    }

    /// Whether a rank has 32 bits. If not, only [`Self::wide`] is right.
    pub(super) fn is_narrow(self) -> bool {
        self.range <= u32::MAX.into()
    }

    /// A slot's parts of the ranks of its cell's offers: within [`Self::terms_mask`] for when it pays, and beyond for when it wants.
    #[inline(always)]
    pub(super) fn asking<V: Numbers>(self, stock: V, roles: V) -> V {
        stock.mul(V::splat(self.want_step)).add(roles.shift_left(self.amount_bits))
    }

    /// A slot's part of the rank of an offer in which it takes the payment. The amount is still to be taken off.
    ///
    /// A product comes first, then an empty need, and else the lower stock.
    #[inline(always)]
    pub(super) fn taking<V: Numbers>(self, stock: V, roles: V) -> V {
        let (zero, one) = (V::splat(0), V::splat(1));
        // Roles count from 0: a product, a need, and the others.
        let is_no_empty_need = stock.max(roles.sub(one)).min(one);
        let after_products = V::splat(self.max_stock + 1).add(is_no_empty_need).and(zero.sub(roles.min(one)));
        stock.add(after_products).shift_left(self.terms_bits % u32::BITS).add(V::splat(self.max_amount))
    }

    #[inline(always)]
    pub(super) fn terms_mask(self) -> u32 {
        !u32::MAX.wrapping_shl(self.terms_bits)
    }

    /// The amount of the offer that has a rank with these low bits.
    #[inline(always)]
    pub(super) fn amount(self, rank: u32) -> u32 {
        self.max_amount - (rank & !(u32::MAX << self.amount_bits))
    }

    /// The rank of an offer in 97 bits, for any stock, given the stock and the role of the slots that want, take and pay.
    pub(super) fn wide(self, wanting: u32, (taking, taker): (u32, u32), payer: u32, amount: u32) -> u128 {
        let is_empty_need = taker == Role::Need as u32 && taking == 0;
        let taker =
            u64::from(taker != Role::SourceOutput as u32) << 32 | u64::from(!is_empty_need) << 31 | u64::from(taking);
        let terms = u64::from(payer) << 31 | u64::from(self.max_amount - amount);
        u128::from(wanting) << 66 | u128::from(taker) << 33 | u128::from(terms)
    }
}
