//! A quick test of whether an edge can have an offer. After the first round of a tick, few have.

use super::backend::Vector;
use super::cell_slots::{LaneAllowances, LaneRules};
use super::passes::{for_each_slot, is_absent};
use super::tile::TileState;
use crate::sim::model::SLOTS;

/// Turns a resource's three low bits into the set of just that resource. So a set tells eight resources apart. Any
/// others share their bits, which can only let more edges pass.
pub(super) const SET_OF: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

/// The resources that a cell can send, ask for and take as payment, each as a set of bits.
#[derive(Clone, Copy)]
struct ResourceSets<V> {
    spare: V,
    wanted: V,
    taken: V,
}

/// Each tile's [`ResourceSets`] as a round starts.
pub(super) struct Screen<V> {
    /// For each tile, the set of each slot's resource.
    resources: Vec<[V; SLOTS]>,
    sets: Vec<ResourceSets<V>>,
    /// Not 0 in the lanes that have more resources than a set has bits.
    has_shared_bits: V,
}

impl<V: Vector> Screen<V> {
    pub(super) fn new(tiles: usize) -> Self {
        let zero = V::splat(0);
        let sets = vec![ResourceSets { spare: zero, wanted: zero, taken: zero }; tiles];
        Self { resources: vec![[zero; SLOTS]; tiles], sets, has_shared_bits: zero }
    }

    /// Takes in the resource of each tile's slots.
    #[inline(always)]
    pub(super) fn load(&mut self, tiles: &[TileState<V>]) {
        let low_bits = V::splat(7);
        self.has_shared_bits = V::splat(0);
        for (sets, tile) in self.resources.iter_mut().zip(tiles) {
            for (set, resource) in sets.iter_mut().zip(tile.resources) {
                let absent = is_absent(resource);
                *set = (resource & low_bits).look_up(SET_OF).without(absent);
                self.has_shared_bits = self.has_shared_bits | resource.without(low_bits | absent);
            }
        }
    }

    /// Notes what a tile allows as a round starts.
    #[inline(always)]
    pub(super) fn update<const OVERFLOW: bool>(&mut self, tile: usize, left: &LaneAllowances<V>, rules: &LaneRules<V>) {
        let resources = &self.resources[tile];
        let mut sets = ResourceSets { spare: V::splat(0), wanted: V::splat(0), taken: resources[0] };
        for_each_slot!(|slot| {
            let resource = resources[slot];
            sets.spare = sets.spare | resource.only_if(left.spare[slot]);
            if let Some(need) = slot.checked_sub(1) {
                sets.wanted = sets.wanted | resource.only_if(rules.appetite_left::<OVERFLOW>(left.space[need]));
                sets.taken = sets.taken | if OVERFLOW { resource } else { resource.only_if(left.space[need]) };
            }
        });
        self.sets[tile] = sets;
    }

    /// Returns a vector that is 0 in the lanes where neither tile can make an offer to the other.
    #[inline(always)]
    pub(super) fn may_trade(&self, first: usize, second: usize) -> V {
        self.may_ask(&self.sets[first], &self.sets[second]) | self.may_ask(&self.sets[second], &self.sets[first])
    }

    #[inline(always)]
    fn may_ask(&self, asker: &ResourceSets<V>, giver: &ResourceSets<V>) -> V {
        let wants = asker.wanted & giver.spare;
        let payments = asker.spare & giver.taken;
        let both = wants | payments;
        // The want and the payment are different resources, but they may share a bit.
        let has_two = both & both.wrapping_sub(V::splat(1));
        wants.min(payments).min(has_two | self.has_shared_bits)
    }
}
