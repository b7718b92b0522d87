//! What each slot of a board allows in a round, and what it adds to a rank.

use super::rank::{MAX_SPAN, RankLayout};
use crate::sim::engine::lanes::Numbers;
use crate::sim::engine::state::UNLIMITED;
use crate::sim::model::{Role, SLOTS};

/// What a slot allows whatever its stock.
#[derive(Clone, Copy)]
pub(in crate::sim::engine::scalar) struct SlotLimits {
    pub role: Role,
    pub capacity: u32,
    pub kept_back: u32,
    /// The stock at which the cell stops asking; 0 if it never asks.
    pub desired: u32,
    /// Whether it takes any payment, and drops what does not fit.
    pub is_bottomless: bool,
}

/// A cell during a round. It fills one line of the cache, as offers in rank order leap about a large board.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct RoundCell {
    pub spare: [u32; SLOTS],
    pub appetite: [u32; SLOTS],
    pub room: [u32; SLOTS],
    /// Each slot's parts of the ranks of the cell's own offers.
    pub asking: [u32; SLOTS],
}

/// The [`SlotLimits`] of a group of cells.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct GroupLimits {
    roles: [u32; GROUP * SLOTS],
    kept_back: [u32; GROUP * SLOTS],
    desired: [u32; GROUP * SLOTS],
    /// The stock up to which it takes payments, or [`UNLIMITED`].
    top: [u32; GROUP * SLOTS],
}

/// The cells in the widest vector. A stock is padded to a multiple of this.
pub(in crate::sim::engine::scalar) const GROUP: usize = 4;

#[derive(Default)]
pub(super) struct BoardSlots {
    limits: Vec<GroupLimits>,
    /// The greatest that any slot has had.
    max_capacity: u32,
    max_desired: u32,
    max_role: u32,
    pub layout: RankLayout,
    /// Whether that holds for any stock, and its ranks are still close enough together to be sorted at once.
    has_lasting_layout: bool,
    pub cells: Vec<RoundCell>,
    /// By cell, each slot's part of the rank of an offer in which it takes the payment.
    pub taking: Vec<[u32; SLOTS]>,
}

impl BoardSlots {
    pub(super) fn reset(&mut self, cells: usize) {
        self.limits.resize(cells.div_ceil(GROUP), GroupLimits::default());
        self.cells.resize(cells.next_multiple_of(GROUP), RoundCell::default());
        self.taking.resize(self.cells.len(), [0; SLOTS]);
        self.max_capacity = 0;
        self.max_desired = 0;
        self.max_role = 0;
    }

    pub(super) fn set(&mut self, slot: usize, limits: SlotLimits) {
        let (group, at) = (&mut self.limits[slot / (GROUP * SLOTS)], slot % (GROUP * SLOTS));
        group.roles[at] = limits.role as u32;
        group.kept_back[at] = limits.kept_back;
        group.desired[at] = limits.desired;
        group.top[at] = if limits.is_bottomless { UNLIMITED } else { limits.capacity };
        self.max_capacity = self.max_capacity.max(limits.capacity);
        self.has_lasting_layout = false;
        self.max_desired = self.max_desired.max(limits.desired);
        self.max_role = self.max_role.max(limits.role as u32);
    }

    pub(super) fn role(&self, slot: usize) -> u32 {
        self.limits[slot / (GROUP * SLOTS)].roles[slot % (GROUP * SLOTS)]
    }

    /// Works out the allowances and the parts of ranks from the stock.
    #[inline(always)]
    pub(super) fn start_round<V: Numbers>(&mut self, stock: &[u32], max_swap: u32) {
        debug_assert!(stock.len() == self.cells.len() * SLOTS);
        let stock = stock.as_chunks::<{ GROUP * SLOTS }>().0;
        if !self.has_lasting_layout {
            self.layout = RankLayout::new(self.max_capacity, self.max_desired, self.max_role, max_swap);
            self.has_lasting_layout = self.layout.range < MAX_SPAN.into();
        }
        if !self.has_lasting_layout {
            let mut max_stock = V::splat(0);
            for vector in stock.as_flattened().chunks_exact(V::LANES) {
                max_stock = max_stock.max(V::load(vector));
            }
            self.layout = RankLayout::new(max_stock.reduce(u32::max), self.max_desired, self.max_role, max_swap);
        }
        let layout = self.layout;
        let cells = self.cells.as_chunks_mut::<GROUP>().0;
        let taking = self.taking.as_chunks_mut::<GROUP>().0;
        for ((stock, limits), (cells, taking)) in stock.iter().zip(&self.limits).zip(cells.iter_mut().zip(taking)) {
            for part in 0..GROUP * SLOTS / V::LANES {
                let at = part * V::LANES;
                let (held, roles, top) =
                    (V::load(&stock[at..]), V::load(&limits.roles[at..]), V::load(&limits.top[at..]));
                let spare = held.sub(held.min(V::load(&limits.kept_back[at..])));
                let appetite = held.max(V::load(&limits.desired[at..])).sub(held);
                // Only an unlimited top has the highest bit.
                let room = top.sub(held).max(top.and(V::splat(UNLIMITED)));
                V::store_quads(
                    [spare, appetite, room, layout.asking(held, roles)],
                    bytemuck::cast_slice_mut(&mut cells[at / SLOTS..]),
                );
                layout.taking(held, roles).store(&mut taking.as_flattened_mut()[at..]);
            }
        }
    }
}
