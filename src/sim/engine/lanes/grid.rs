//! A grid of tiles with a scenario in each lane, and one tick of it.

use std::ops::Range;

use super::backend::{MAX_LANES, Vector};
use super::cell_slots::LaneRules;
use super::counter::Counter;
use super::meter::LaneMeter;
use super::passes::{NO_RESOURCE, is_absent};
use super::recorder::{CellRecorder, TickRecorder};
use super::swap_phase::LaneSwapPhase;
use super::tile::{TileActivity, TileState, take_lane, update_last};
use super::{GridShape, pass};
use crate::sim::engine::bytes::{ByteRules, CellProfile};
use crate::sim::engine::cell_log::CellLog;
use crate::sim::model::{CompactCell, PRODUCT_CAPACITY, SLOTS};

/// What each lane does in the next tick.
pub(super) struct TickInput<V> {
    /// A mask of the lanes that have a board to run.
    pub running: V,
    /// A mask of the lanes whose sources are due.
    pub producing: V,
    pub swap_rounds: [u32; MAX_LANES],
    /// The number of the tick, as [`TileActivity`] counts it.
    pub clock: V,
}

/// What happened in each lane in a tick.
pub(super) struct TickCounts<V> {
    pub overflows: Counter<V>,
    pub swaps: Counter<V>,
    pub reactions: Counter<V>,
    pub unmet_needs: Counter<V>,
    pub strained_cells: Counter<V>,
    /// A bit for each lane whose stock equals its snapshot.
    pub repeating: u64,
}

/// The state of all the boards that are being run, tile by tile, with one board in each lane.
pub(super) struct LaneGrid<V> {
    pub shape: GridShape,
    rules: LaneRules<V>,
    pub tiles: Vec<TileState<V>>,
    /// What each tile produces at a time, which is 0 without a cell.
    rates: Vec<V>,
    swap_phase: LaneSwapPhase<V>,
    /// Each is `None` unless the jobs' outputs take it.
    pub meter: Option<LaneMeter<V>>,
    pub cell_recorder: Option<CellRecorder<V>>,
    pub tick_recorder: Option<TickRecorder<V>>,
    /// A mask of the lanes that have been given a board since the last tick.
    fresh: V,
    start_stock: V,
    /// A mask of the lanes whose stock is to be the new snapshot.
    snapshots_due: V,
}

impl<V: Vector> LaneGrid<V> {
    pub(super) fn new(shape: GridShape) -> Self {
        let zero = V::splat(0);
        let (width, height) = (shape.width as usize, shape.height as usize);
        let tile = TileState {
            resources: [V::splat(NO_RESOURCE); SLOTS],
            stock: [zero; SLOTS],
            recent: TileActivity { strain: zero, last_unstrained: zero, last_reaction: zero, last_sent: [zero; SLOTS] },
            strained: zero,
            snapshot: [zero; SLOTS],
        };
        Self {
            shape,
            rules: LaneRules::blank(),
            tiles: vec![tile; width * height],
            rates: vec![zero; width * height],
            swap_phase: LaneSwapPhase::new(width, height, shape.is_metered),
            meter: shape.is_metered.then(|| LaneMeter::new(width, width * height)),
            cell_recorder: shape.cell_records.then(|| CellRecorder::new(width, width * height)),
            tick_recorder: shape.tick_records.then(|| TickRecorder::new(width * height)),
            fresh: zero,
            start_stock: zero,
            snapshots_due: zero,
        }
    }

    /// Puts a board into a lane. `tiles` has each cell's tile on this grid, which may be larger than the board's own.
    pub(super) fn load(&mut self, lane: usize, rules: &ByteRules, cells: &[CompactCell], tiles: &[u32]) {
        self.rules.set(lane, rules);
        self.start_stock.bytes_mut()[lane] = rules.start_stock;
        self.fresh.bytes_mut()[lane] = u8::MAX;
        if let Some(meter) = &mut self.meter {
            meter.load(lane, rules);
        }
        if cells.len() < self.tiles.len() {
            let resources = self.tiles.iter_mut().flat_map(|tile| &mut tile.resources);
            for resource in resources {
                resource.bytes_mut()[lane] = NO_RESOURCE;
            }
            for rate in &mut self.rates {
                rate.bytes_mut()[lane] = 0;
            }
        }
        for (cell, &tile) in cells.iter().zip(tiles) {
            for (vector, resource) in self.tiles[tile as usize].resources.iter_mut().zip(cell.sorted_resources()) {
                vector.bytes_mut()[lane] = resource as u8;
            }
            self.rates[tile as usize].bytes_mut()[lane] = CellProfile::of(cell).rate;
        }
    }

    pub(super) fn stock(&self, lane: usize, tile: u32) -> [u8; SLOTS] {
        self.tiles[tile as usize].stock.each_ref().map(|stock| stock.bytes()[lane])
    }

    /// The stock is copied as the next tick starts, for all lanes at once.
    pub(super) fn take_snapshot(&mut self, lane: usize) {
        self.snapshots_due.bytes_mut()[lane] = u8::MAX;
        if let Some(meter) = &mut self.meter {
            meter.take_snapshot(lane);
        }
    }

    /// Moves what a lane's cells, which stand on `tiles`, have done in these ticks into their logs.
    pub(super) fn update_logs(&mut self, lane: usize, ticks: Range<u32>, tiles: &[u32], logs: &mut [CellLog]) {
        debug_assert!(ticks.len() <= u8::MAX.into(), "the ticks since the last update are counted in bytes");
        for (&tile, log) in tiles.iter().zip(logs) {
            let recent = &mut self.tiles[tile as usize].recent;
            if log.strain == 0 {
                log.first_strain = ticks.start + u32::from(take_lane(&mut recent.last_unstrained, lane)) + 1;
            }
            log.strain += u64::from(take_lane(&mut recent.strain, lane));
            update_last(&mut log.last_reaction, ticks.start, take_lane(&mut recent.last_reaction, lane));
            for (last, tick) in log.last_sent.iter_mut().zip(&mut recent.last_sent) {
                update_last(last, ticks.start, take_lane(tick, lane));
            }
        }
    }

    /// Runs one tick in all lanes: production, swaps and reactions.
    ///
    /// Each phase is one pass over the tiles, with a vector for each slot. A lane without a cell on a tile has [`NO_RESOURCE`] there,
    /// which masks out all that the cell would do. Nothing is kept for a single lane: events are summed in byte counters, and the
    /// scheduler reads each lane's totals afterwards. A last pass compares the stock with the snapshot, to find the runs that cycle.
    pub(super) fn tick<const OVERFLOW: bool>(&mut self, input: &TickInput<V>) -> TickCounts<V> {
        debug_assert!(input.running.is_mask() && self.fresh.is_mask());
        pass!({
            if self.snapshots_due.top_bits() != 0 {
                self.take_snapshots();
            }
            if self.fresh.top_bits() != 0 {
                self.start_fresh_lanes();
            }
            let overflows = self.produce::<OVERFLOW>(input.producing);
            let swaps = self.swap::<OVERFLOW>(input);
            let [reactions, unmet_needs, strained_cells] = self.react(input.clock);
            let mut repeating = self.repeating(input.running);
            if let Some(meter) = &mut self.meter {
                meter.review(&self.tiles, &mut self.swap_phase, input.clock);
                repeating = meter.repeating(repeating);
            }
            if let Some(recorder) = &mut self.cell_recorder {
                recorder.review(&self.tiles, &self.swap_phase, input.running);
            }
            if let Some(recorder) = &mut self.tick_recorder {
                recorder.review(&self.tiles, input.clock, input.running);
            }
            TickCounts { overflows, swaps, reactions, unmet_needs, strained_cells, repeating }
        })
    }

    #[inline(always)]
    fn take_snapshots(&mut self) {
        let due = std::mem::replace(&mut self.snapshots_due, V::splat(0));
        for TileState { snapshot, stock, .. } in &mut self.tiles {
            for slot in 0..SLOTS {
                snapshot[slot] = due.select(stock[slot], snapshot[slot]);
            }
        }
    }

    /// Gives the lanes that have a new board their starting stock, and clears what their last board left behind.
    #[inline(always)]
    fn start_fresh_lanes(&mut self) {
        let fresh = std::mem::replace(&mut self.fresh, V::splat(0));
        for TileState { resources, stock, recent, strained, snapshot } in &mut self.tiles {
            for slot in 0..SLOTS {
                let start = if slot == 0 { V::splat(0) } else { self.start_stock.without(is_absent(resources[slot])) };
                stock[slot] = fresh.select(start, stock[slot]);
                snapshot[slot] = fresh.select(start, snapshot[slot]);
                recent.last_sent[slot] = recent.last_sent[slot].without(fresh);
            }
            for vector in [&mut recent.strain, &mut recent.last_unstrained, &mut recent.last_reaction, strained] {
                *vector = vector.without(fresh);
            }
        }
        self.swap_phase.match_slots(&self.tiles);
        if let Some(meter) = &mut self.meter {
            meter.start_lanes(fresh);
        }
        if let Some(recorder) = &mut self.cell_recorder {
            recorder.start_lanes(fresh);
        }
    }

    /// Runs the production phase, gets the tiles ready for the first swap round, and counts the overflows.
    #[inline(always)]
    fn produce<const OVERFLOW: bool>(&mut self, producing: V) -> Counter<V> {
        let mut overflows = Counter::new();
        for (at, (TileState { stock, recent, .. }, &rate)) in self.tiles.iter_mut().zip(&self.rates).enumerate() {
            debug_assert!(rate.is_at_most(V::splat(u8::MAX - PRODUCT_CAPACITY as u8)));
            let poured = stock[0].wrapping_add(rate & producing);
            stock[0] = poured.min(V::splat(PRODUCT_CAPACITY as u8));
            let is_lost = V::splat(u8::MAX).without(poured.equals(stock[0]));
            recent.strain = recent.strain.wrapping_add(is_lost & V::splat(2));
            overflows.add(at, is_lost & V::splat(1));
            if let Some(recorder) = &mut self.cell_recorder {
                recorder.note_overflows(at, is_lost);
            }
            self.swap_phase.start_round::<OVERFLOW>(true, at, stock, &self.rules);
        }
        overflows.carried()
    }

    /// Runs the swap rounds, as many as each lane has, and counts the swaps.
    #[inline(always)]
    fn swap<const OVERFLOW: bool>(&mut self, input: &TickInput<V>) -> Counter<V> {
        let rules = self.rules;
        let mut trading = input.running;
        let mut rounds_run = 0;
        while trading.top_bits() != 0 {
            if let Some(recorder) = &mut self.cell_recorder {
                recorder.start_round(rounds_run == 0, &self.tiles, &self.swap_phase);
            }
            if !self.swap_phase.round::<OVERFLOW>(rounds_run == 0, trading, &self.rules) {
                break;
            }
            rounds_run += 1;
            for (lane, rounds) in trading.bytes_mut().iter_mut().zip(input.swap_rounds) {
                *lane = if rounds_run < rounds { *lane } else { 0 };
            }
            let goes_on = trading.top_bits() != 0;
            for (tile, TileState { stock, recent, .. }) in self.tiles.iter_mut().enumerate() {
                let sent = self.swap_phase.end_round::<OVERFLOW>(tile, stock, &rules);
                for slot in 0..SLOTS {
                    recent.last_sent[slot] = recent.last_sent[slot].max(input.clock.only_if(sent[slot]));
                }
                if goes_on {
                    self.swap_phase.start_round::<OVERFLOW>(false, tile, stock, &rules);
                }
            }
        }
        self.swap_phase.count_swaps()
    }

    /// Runs the reactions and adds strain. Returns the counts of reactions, unmet needs and strained cells.
    #[inline(always)]
    fn react(&mut self, clock: V) -> [Counter<V>; 3] {
        let zero = V::splat(0);
        let one = V::splat(1);
        let mut reactions = Counter::new();
        let mut unmet_needs = Counter::new();
        let mut strained_cells = Counter::new();
        // Backwards, it starts with the tiles that the last pass has left in the cache, and ends with those that the next one needs.
        for (tile, TileState { resources, stock, recent, strained, .. }) in self.tiles.iter_mut().rev().enumerate() {
            let mut unmet = zero;
            for slot in 1..SLOTS {
                unmet = unmet.wrapping_sub(stock[slot].equals(zero).without(is_absent(resources[slot])));
            }
            // An absent cell has no product, and an absent need stays at 0.
            let reacts = unmet.equals(zero).without(stock[0].equals(zero));
            for slot in 0..SLOTS {
                stock[slot] = stock[slot].saturating_sub(reacts & one);
            }
            recent.last_reaction = reacts.select(clock, recent.last_reaction);
            recent.strain = recent.strain.wrapping_add(unmet);
            *strained = *strained | recent.strain;
            recent.last_unstrained = strained.equals(zero).select(clock, recent.last_unstrained);
            reactions.add(tile, reacts & one);
            unmet_needs.add(tile, unmet);
            strained_cells.add(tile, strained.min(one));
        }
        [reactions.carried(), unmet_needs.carried(), strained_cells.carried()]
    }

    /// Returns a bit for each lane of the mask `same` whose stock equals its snapshot.
    #[inline(always)]
    fn repeating(&self, mut same: V) -> u64 {
        for TileState { stock, snapshot, .. } in &self.tiles {
            for slot in 0..SLOTS {
                same = same & stock[slot].equals(snapshot[slot]);
            }
            if same.top_bits() == 0 {
                break;
            }
        }
        same.top_bits()
    }
}
