//! Counts for the measures, in every lane at once. It looks at the grid before and after a tick, and changes nothing.

use std::ops::Range;

use super::backend::{MAX_LANES, Vector};
use super::counter::Counter;
use super::pass;
use super::passes::{for_each_slot, is_absent};
use super::swap_phase::LaneSwapPhase;
use super::tile::{TileState, take_lane, update_last};
use crate::sim::engine::Sum;
use crate::sim::engine::bytes::ByteRules;
use crate::sim::engine::measuring::{
    CellMemory, DEAD_LOOP_TICKS, MeasureLog, MeasureSums, QUICK_REPAIR, REACTIONS_THAT_REPAIR, SUMS, nearly_full,
};
use crate::sim::model::PRODUCT_CAPACITY;

/// A count for each [`Sum`]. A tile adds at most 4 to one.
type Counters<V> = MeasureSums<Counter<V, 32>>;

/// What a tile has done since its lane's logs were last updated. Ticks count from then, and 0 is never.
#[derive(Clone, Copy)]
struct RecentStreaks<V> {
    reactions: V,
    /// Its reactions in a row: from the first of those ticks on, up to the last, and the most.
    first: V,
    latest: V,
    longest: V,
    had_episode: V,
    /// The last swap over the edge to the right, and over the one down.
    last_swap: [V; 2],
}

#[derive(Clone, Copy)]
struct MeteredTile<V> {
    memory: CellMemory<V>,
    snapshot: CellMemory<V>,
    /// Masks of the lanes in which one of its needs is over half full, and in which it ignited in the tick before.
    has_plenty: V,
    ignited_before: V,
    recent: RecentStreaks<V>,
}

/// The measures' part of a grid.
pub(super) struct LaneMeter<V> {
    width: usize,
    tiles: Vec<MeteredTile<V>>,
    /// The stock from which a need is nearly full, and the most at which it is not hoarded.
    nearly_full: V,
    half_full: V,
    /// The last tick's counts, by lane.
    counts: MeasureSums<[u32; MAX_LANES]>,
}

#[inline(always)]
fn starting_memory<V: Vector>() -> CellMemory<V> {
    let CellMemory { streak, quiet, episode } = CellMemory::START;
    CellMemory { streak: V::splat(streak), quiet: V::splat(quiet), episode: V::splat(episode) }
}

impl<V: Vector> MeteredTile<V> {
    /// Takes in a tick, but for the swaps.
    #[inline(always)]
    fn review(&mut self, tile: &TileState<V>, meter: [V; 2], clock: V, step: usize, counters: &mut Counters<V>) {
        let [nearly_full_need, half_full] = meter;
        let [zero, one] = [V::splat(0), V::splat(1)];
        let reacted = tile.recent.last_reaction.equals(clock);
        let [mut has_empty_need, mut has_plenty, mut efficient] = [zero; 3];
        for_each_slot!(|slot| {
            let stock = tile.stock[slot];
            let is_empty = stock.equals(zero);
            let absent = is_absent(tile.resources[slot]);
            let limit = if slot == 0 { V::splat(nearly_full(PRODUCT_CAPACITY) as u8) } else { nearly_full_need };
            efficient = efficient.wrapping_sub(limit.exceeds(stock).without(absent | is_empty.without(reacted)));
            if slot > 0 {
                has_empty_need = has_empty_need | is_empty.without(absent);
                has_plenty = has_plenty | stock.exceeds(half_full);
            }
        });
        let is_unmet = has_empty_need.without(reacted);
        self.has_plenty = has_plenty;

        let CellMemory { streak, quiet, episode } = self.memory;
        self.ignited_before = streak.equals(one);
        let streak = streak.wrapping_add(one).min(V::splat(REACTIONS_THAT_REPAIR)) & reacted;
        let quiet = quiet.wrapping_add(one).min(V::splat(DEAD_LOOP_TICKS)).without(reacted);
        let is_open = episode.exceeds(zero);
        let opens = is_unmet.without(is_open);
        let too_late = V::splat(QUICK_REPAIR + 2);
        let episode = episode.wrapping_sub(is_open | opens).min(too_late);
        let repairs = is_open & streak.equals(V::splat(REACTIONS_THAT_REPAIR));
        self.memory = CellMemory { streak, quiet, episode: episode.without(repairs) };

        let recent = &mut self.recent;
        recent.reactions = recent.reactions.wrapping_sub(reacted);
        recent.latest = recent.latest.wrapping_add(one) & reacted;
        recent.first = recent.first.wrapping_sub(recent.latest.equals(clock));
        recent.longest = recent.longest.max(recent.latest);
        recent.had_episode = recent.had_episode | is_unmet;

        counters[Sum::EfficientSlots].add(step, efficient);
        counters[Sum::LackingCells].add(step, one & is_unmet);
        counters[Sum::Ignitions].add(step, one & streak.equals(one));
        counters[Sum::Episodes].add(step, one & opens);
        counters[Sum::Repairs].add(step, one & repairs);
        counters[Sum::QuickRepairs].add(step, one & repairs & too_late.exceeds(episode));
    }
}

impl<V: Vector> LaneMeter<V> {
    pub(super) fn new(width: usize, tiles: usize) -> Self {
        let zero = V::splat(0);
        let recent = RecentStreaks {
            reactions: zero,
            first: zero,
            latest: zero,
            longest: zero,
            had_episode: zero,
            last_swap: [zero; 2],
        };
        let start = starting_memory();
        let tile = MeteredTile { memory: start, snapshot: start, has_plenty: zero, ignited_before: zero, recent };
        Self {
            width,
            tiles: vec![tile; tiles],
            nearly_full: zero,
            half_full: zero,
            counts: MeasureSums([[0; MAX_LANES]; SUMS]),
        }
    }

    pub(super) fn load(&mut self, lane: usize, rules: &ByteRules) {
        self.nearly_full.bytes_mut()[lane] = nearly_full(rules.capacity.into()) as u8;
        self.half_full.bytes_mut()[lane] = rules.capacity / 2;
    }

    /// Clears what the last boards left behind in the lanes that have a `fresh` one.
    #[inline(always)]
    pub(super) fn start_lanes(&mut self, fresh: V) {
        let start = starting_memory::<V>();
        for MeteredTile { memory, snapshot, recent, .. } in &mut self.tiles {
            for memory in [memory, snapshot] {
                memory.streak = fresh.select(start.streak, memory.streak);
                memory.quiet = fresh.select(start.quiet, memory.quiet);
                memory.episode = fresh.select(start.episode, memory.episode);
            }
            let RecentStreaks { reactions, first, latest, longest, had_episode, last_swap: [right, down] } = recent;
            for vector in [reactions, first, latest, longest, had_episode, right, down] {
                *vector = vector.without(fresh);
            }
        }
    }

    /// Counts the tick that has just been run.
    #[inline(never)]
    pub(super) fn review(&mut self, tiles: &[TileState<V>], swap_phase: &mut LaneSwapPhase<V>, clock: V) {
        pass!({
            let mut counters: Counters<V> = MeasureSums([Counter::new(); SUMS]);
            for (step, (metered, tile)) in self.tiles.iter_mut().zip(tiles).enumerate() {
                metered.review(tile, [self.nearly_full, self.half_full], clock, step, &mut counters);
            }
            for tile in 0..self.tiles.len() {
                self.review_swaps(tile, swap_phase.swaps_around(tile), clock, &mut counters);
            }
            for (counts, counter) in self.counts.0.iter_mut().zip(counters.0) {
                *counts = counter.carried().totals;
            }
            self.counts[Sum::Swapped] = swap_phase.count_amounts().totals;
            self.counts[Sum::OfferingEdges] = swap_phase.count_offering_edges().totals;
        });
    }

    /// Takes in a tile's swaps, once all tiles are reviewed. Each edge's own counts go with its first tile.
    #[inline(always)]
    fn review_swaps(&mut self, tile: usize, swaps: [V; 4], clock: V, counters: &mut Counters<V>) {
        // At the border there is no swap, so any tile can stand in for the neighbour.
        let last = self.tiles.len() - 1;
        let around =
            [tile.saturating_sub(self.width), tile.saturating_sub(1), last.min(tile + 1), last.min(tile + self.width)];
        let own = self.tiles[tile].memory;
        let [mut is_sparked, mut dead_loops] = [V::splat(0); 2];
        for side in 0..around.len() {
            let neighbour = &self.tiles[around[side]];
            is_sparked = is_sparked | (swaps[side] & neighbour.ignited_before);
            if let Some(edge) = side.checked_sub(2) {
                let are_quiet = own.quiet.min(neighbour.memory.quiet).equals(V::splat(DEAD_LOOP_TICKS));
                dead_loops = dead_loops.wrapping_sub(swaps[side] & are_quiet);
                let last_swap = &mut self.tiles[tile].recent.last_swap[edge];
                *last_swap = swaps[side].select(clock, *last_swap);
            }
        }
        let is_working = (swaps[0] | swaps[1] | swaps[2] | swaps[3]) & own.streak.exceeds(V::splat(0));
        counters[Sum::HoardingCells].add(tile, V::splat(1) & self.tiles[tile].has_plenty.without(is_working));
        counters[Sum::DeadLoops].add(tile, dead_loops);
        counters[Sum::ChainedIgnitions].add(tile, V::splat(1) & is_sparked & own.streak.equals(V::splat(1)));
    }

    /// Adds a lane's counts of the last tick to `sums`.
    pub(super) fn add_counts(&self, lane: usize, sums: &mut MeasureSums) {
        for (sum, counts) in sums.0.iter_mut().zip(&self.counts.0) {
            *sum += u64::from(counts[lane]);
        }
    }

    /// Returns a bit for each of these `lanes` in which the cells' memories equal their snapshot.
    #[inline(always)]
    pub(super) fn repeating(&self, mut lanes: u64) -> u64 {
        for MeteredTile { memory, snapshot, .. } in &self.tiles {
            if lanes == 0 {
                break;
            }
            let are_streaks_equal = memory.streak.equals(snapshot.streak) & memory.quiet.equals(snapshot.quiet);
            lanes &= (are_streaks_equal & memory.episode.equals(snapshot.episode)).top_bits();
        }
        lanes
    }

    pub(super) fn take_snapshot(&mut self, lane: usize) {
        for MeteredTile { memory, snapshot, .. } in &mut self.tiles {
            let CellMemory { streak, quiet, episode } = snapshot;
            for (then, now) in [(streak, &memory.streak), (quiet, &memory.quiet), (episode, &memory.episode)] {
                then.bytes_mut()[lane] = now.bytes()[lane];
            }
        }
    }

    /// Moves what a lane's cells, which stand on `tiles`, have done in these ticks into its log.
    pub(super) fn update_log(&mut self, lane: usize, ticks: Range<u32>, tiles: &[u32], log: &mut MeasureLog) {
        for (&tile, cell) in tiles.iter().zip(&mut log.cells) {
            let RecentStreaks { reactions, first, latest, longest, had_episode, .. } =
                &mut self.tiles[tile as usize].recent;
            let [reactions, first, latest, longest] =
                [reactions, first, latest, longest].map(|count| u32::from(take_lane(count, lane)));
            cell.reactions += reactions;
            cell.longest = cell.longest.max(cell.latest + first).max(longest);
            cell.latest = latest + if latest == ticks.end - ticks.start { cell.latest } else { 0 };
            cell.had_episode = had_episode.bytes()[lane] != 0;
        }
        for ([first, second], last_swap) in &mut log.last_swaps.edges {
            let [first, second] = [*first, *second].map(|cell| tiles[cell as usize] as usize);
            let recent = &mut self.tiles[first].recent.last_swap[usize::from(second == first + self.width)];
            update_last(last_swap, ticks.start, take_lane(recent, lane));
        }
    }
}
