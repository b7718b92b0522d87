//! Takes in all lanes at once for the records of cells and ticks. It looks at the grid during a tick, and changes nothing.

use super::backend::Vector;
use super::pass;
use super::passes::{NO_RESOURCE, for_each_slot};
use super::screen::SET_OF;
use super::swap_phase::LaneSwapPhase;
use super::tile::{TileState, take_lane};
use crate::sim::engine::bits::Bits;
use crate::sim::engine::bytes::ByteRules;
use crate::sim::engine::detail::{CellCounts, CountLog, StrainSearch};
use crate::sim::engine::holding::Holding;
use crate::sim::model::{self, CompactCell, Resource, SLOTS};

/// A tile as a round started.
#[derive(Clone, Copy)]
struct RoundStart<V> {
    stock: [V; SLOTS],
    /// Masks of the lanes in which it had swapped to the right, and down.
    used: [V; 2],
}

/// What the cells' records take of a grid.
pub(super) struct CellRecorder<V> {
    width: usize,
    /// By tile, since its lane's logs were last updated.
    counts: Vec<CellCounts<V>>,
    /// By tile, a bit for each lane: in which it overflowed in the last tick, is strained, and was first strained in the last tick.
    overflowed: Vec<u64>,
    strained: Vec<u64>,
    pub newly_strained: Vec<u64>,
    /// All tiles, for each round of the last tick.
    rounds: Vec<RoundStart<V>>,
}

impl<V: Vector> CellRecorder<V> {
    pub(super) fn new(width: usize, tiles: usize) -> Self {
        let zero = V::splat(0);
        Self {
            width,
            counts: vec![CellCounts { swaps: zero, swaps_asked: zero, overflows: zero }; tiles],
            overflowed: vec![0; tiles],
            strained: vec![0; tiles],
            newly_strained: vec![0; tiles],
            rounds: Vec::new(),
        }
    }

    /// Clears what the last boards left behind in the lanes that have a `fresh` one.
    #[inline(always)]
    pub(super) fn start_lanes(&mut self, fresh: V) {
        for (CellCounts { swaps, swaps_asked, overflows }, strained) in self.counts.iter_mut().zip(&mut self.strained) {
            for vector in [swaps, swaps_asked, overflows] {
                *vector = vector.without(fresh);
            }
            *strained &= !fresh.top_bits();
        }
    }

    /// Notes the lanes in which a tile's product does not fit in this tick.
    #[inline(always)]
    pub(super) fn note_overflows(&mut self, tile: usize, mask: V) {
        self.counts[tile].overflows = self.counts[tile].overflows.wrapping_sub(mask);
        self.overflowed[tile] = mask.top_bits();
    }

    #[inline(never)]
    pub(super) fn start_round(&mut self, is_first: bool, tiles: &[TileState<V>], swap_phase: &LaneSwapPhase<V>) {
        pass!({
            if is_first {
                self.rounds.clear();
            }
            for (at, tile) in tiles.iter().enumerate() {
                let [.., right, down] = if is_first { [V::splat(0); 4] } else { swap_phase.swaps_around(at) };
                self.rounds.push(RoundStart { stock: tile.stock, used: [right, down] });
            }
        });
    }

    /// Takes in the tick that has just been run.
    #[inline(never)]
    pub(super) fn review(&mut self, tiles: &[TileState<V>], swap_phase: &LaneSwapPhase<V>, running: V) {
        pass!({
            swap_phase.count_by_tile(&mut self.counts);
            for (at, tile) in tiles.iter().enumerate() {
                let strained = running.without(tile.strained.equals(V::splat(0))).top_bits();
                self.newly_strained[at] = strained & !std::mem::replace(&mut self.strained[at], strained);
            }
        });
    }

    /// Moves the counts of a lane's cells, which stand on `tiles`, into its log.
    pub(super) fn update_log(&mut self, lane: usize, tiles: &[u32], log: &mut CountLog) {
        for (&tile, cell) in tiles.iter().zip(&mut log.cells) {
            let recent = &mut self.counts[tile as usize];
            cell.swaps += u64::from(take_lane(&mut recent.swaps, lane));
            cell.swaps_asked += u64::from(take_lane(&mut recent.swaps_asked, lane));
            cell.overflows += u64::from(take_lane(&mut recent.overflows, lane));
        }
    }

    /// Finds out why a lane's cell was first strained in the last tick, which had that number and at most so many rounds.
    pub(super) fn first_strain(
        &self,
        tiles: &[TileState<V>],
        (lane, tile): (usize, usize),
        cell: &CompactCell,
        (tick, swap_rounds): (u32, u32),
        rules: &ByteRules,
    ) -> StrainSearch {
        let byte = |vector: &V| vector.bytes()[lane];
        let resources_at = |tile: usize| {
            tiles[tile].resources.each_ref().map(|resource| match byte(resource) {
                NO_RESOURCE => model::NO_RESOURCE,
                resource => resource.into(),
            })
        };
        let resources = cell.sorted_resources();
        let end = Holding::new(cell, resources, tiles[tile].stock.each_ref().map(byte));
        let mut search = StrainSearch::new(tick, self.overflowed[tile] >> lane & 1 == 1, end);
        let column = tile % self.width;
        let neighbours = [
            (tile.checked_sub(self.width), 1),
            ((column > 0).then(|| tile - 1), 0),
            ((column + 1 < self.width).then_some(tile + 1), 0),
            (Some(tile + self.width).filter(|&below| below < tiles.len()), 1),
        ];
        for (neighbour, direction) in neighbours {
            let Some(neighbour) = neighbour.filter(|&neighbour| search.depends_on(resources_at(neighbour))) else {
                continue;
            };
            for round in self.rounds.chunks(tiles.len()).take(swap_rounds as usize) {
                search.add_round(
                    Holding { resources, stock: round[tile].stock.each_ref().map(byte) },
                    Holding { resources: resources_at(neighbour), stock: round[neighbour].stock.each_ref().map(byte) },
                    byte(&round[tile.min(neighbour)].used[direction]) != 0,
                    rules,
                );
            }
        }
        search
    }
}

/// What the ticks' records take of a grid, beyond its counts.
pub(super) struct TickRecorder<V> {
    /// By tile, a bit for each lane in which it reacted in the last tick.
    pub reacted: Vec<u64>,
    /// For each eight resources, the set of those that flowed in the last tick.
    flowed: Vec<V>,
}

impl<V: Vector> TickRecorder<V> {
    pub(super) fn new(tiles: usize) -> Self {
        Self { reacted: vec![0; tiles], flowed: Vec::new() }
    }

    /// Makes room for a board that has so many resources.
    pub(super) fn load(&mut self, resources: u32) {
        self.flowed.resize(self.flowed.len().max(resources.div_ceil(8) as usize), V::splat(0));
    }

    /// Takes in the tick that has just been run.
    #[inline(never)]
    pub(super) fn review(&mut self, tiles: &[TileState<V>], clock: V, running: V) {
        pass!({
            for (reacted, tile) in self.reacted.iter_mut().zip(tiles) {
                *reacted = (tile.recent.last_reaction.equals(clock) & running).top_bits();
            }
            let low_bits = V::splat(7);
            for (flowed, eight) in self.flowed.iter_mut().zip(0u8..) {
                let mut set = V::splat(0);
                for TileState { resources, recent, .. } in tiles {
                    for_each_slot!(|slot| {
                        let is_among_them = resources[slot].without(low_bits).equals(V::splat(8 * eight));
                        set = set
                            | ((resources[slot] & low_bits).look_up(SET_OF)
                                & is_among_them
                                & recent.last_sent[slot].equals(clock));
                    });
                }
                *flowed = set;
            }
        });
    }

    /// The resources that flowed in a lane in the last tick.
    pub(super) fn flows(&self, lane: usize) -> impl Iterator<Item = Resource> {
        let sets = self.flowed.iter().enumerate();
        sets.flat_map(move |(eight, set)| Bits(set.bytes()[lane].into()).map(move |bit| (8 * eight + bit) as Resource))
    }
}
