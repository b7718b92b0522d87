//! A grid of tiles with a scenario in each lane, and one tick of it.

use super::backend::{MOST_LANES, Vector};
use super::cell_slots::LaneRules;
use super::counter::Counter;
use super::swap_phase::SwapPhase;
use super::{NO_RESOURCE, pass};
use crate::engine::bytes::ByteRules;
use crate::engine::run_log::CellLog;
use crate::model::{CompactCell, PRODUCT_CAPACITY, SLOTS};

/// The most ticks between updates of a lane's logs. A cell gains at most 5 strain a tick, so a byte holds that much.
pub(super) const TICKS_IN_A_BYTE: u32 = 48;

/// What has happened to a tile since its lane's logs were last updated. Ticks count from then, and 0 is never.
#[derive(Clone, Copy)]
struct RecentActivity<V> {
    strain: V,
    /// The last tick after which the cell had no strain at all.
    last_unstrained: V,
    last_reaction: V,
    last_sent: [V; SLOTS],
}

/// What each lane does in the next tick.
pub(super) struct TickInput<V> {
    /// A mask of the lanes that have a board to run.
    pub running: V,
    /// What each source produces in this tick, which is 0 where the sources are not due.
    pub rate: V,
    pub swap_rounds: [u32; MOST_LANES],
    /// The number of the tick, as [`RecentActivity`] counts it.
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
pub(super) struct Grid<V> {
    pub width: u32,
    pub height: u32,
    rules: LaneRules<V>,
    /// The resource of each slot. This and the four below are by tile.
    resources: Vec<[V; SLOTS]>,
    stock: Vec<[V; SLOTS]>,
    snapshot: Vec<[V; SLOTS]>,
    recent: Vec<RecentActivity<V>>,
    /// A byte that is not 0 once the cell is strained.
    strained: Vec<V>,
    swap_phase: SwapPhase<V>,
    /// A mask of the lanes that have been given a board since the last tick.
    fresh: V,
    start_stock: V,
}

impl<V: Vector> Grid<V> {
    pub(super) fn new(width: u32, height: u32) -> Self {
        let zero = V::splat(0);
        let tiles = (width * height) as usize;
        Self {
            width,
            height,
            rules: LaneRules::blank(),
            resources: vec![[V::splat(NO_RESOURCE); SLOTS]; tiles],
            stock: vec![[zero; SLOTS]; tiles],
            snapshot: vec![[zero; SLOTS]; tiles],
            recent: vec![
                RecentActivity {
                    strain: zero,
                    last_unstrained: zero,
                    last_reaction: zero,
                    last_sent: [zero; SLOTS]
                };
                tiles
            ],
            strained: vec![zero; tiles],
            swap_phase: SwapPhase::new(width as usize, height as usize),
            fresh: zero,
            start_stock: zero,
        }
    }

    /// Puts a board into a lane. `tiles` has each cell's tile on this grid, which may be larger than the board's own.
    pub(super) fn load(&mut self, lane: usize, rules: &ByteRules, cells: &[CompactCell], tiles: &[u32]) {
        self.rules.set(lane, rules);
        self.start_stock.bytes_mut()[lane] = rules.start_stock;
        self.fresh.bytes_mut()[lane] = u8::MAX;
        if cells.len() < self.resources.len() {
            self.resources.as_flattened_mut().iter_mut().for_each(|resource| resource.bytes_mut()[lane] = NO_RESOURCE);
        }
        for (cell, &tile) in cells.iter().zip(tiles) {
            for (vector, resource) in self.resources[tile as usize].iter_mut().zip(cell.sorted_resources()) {
                vector.bytes_mut()[lane] = resource as u8;
            }
        }
    }

    pub(super) fn stock(&self, lane: usize, tile: u32) -> [u8; SLOTS] {
        self.stock[tile as usize].each_ref().map(|stock| stock.bytes()[lane])
    }

    pub(super) fn take_snapshot(&mut self, lane: usize) {
        for (snapshot, stock) in self.snapshot.iter_mut().zip(&self.stock) {
            snapshot.iter_mut().zip(stock).for_each(|(then, now)| then.bytes_mut()[lane] = now.bytes()[lane]);
        }
    }

    /// Moves a lane's recent activity, which started after tick `since`, into its cells' logs.
    pub(super) fn update_logs(&mut self, lane: usize, since: u32, tiles: &[u32], logs: &mut [CellLog]) {
        let take = |vector: &mut V| std::mem::take(&mut vector.bytes_mut()[lane]);
        let update = |last: &mut u32, tick: u8| {
            *last = std::hint::select_unpredictable(tick > 0, since + u32::from(tick), *last)
        };
        for (&tile, log) in tiles.iter().zip(logs) {
            let recent = &mut self.recent[tile as usize];
            if log.strain == 0 {
                log.first_strain = since + u32::from(take(&mut recent.last_unstrained)) + 1;
            }
            log.strain += u64::from(take(&mut recent.strain));
            update(&mut log.last_reaction, take(&mut recent.last_reaction));
            log.last_sent.iter_mut().zip(&mut recent.last_sent).for_each(|(last, tick)| update(last, take(tick)));
        }
    }

    /// Runs one tick in all lanes: production, swaps and reactions.
    pub(super) fn tick<const OVERFLOW: bool>(&mut self, input: &TickInput<V>) -> TickCounts<V> {
        pass!({
            if self.fresh.top_bits() != 0 {
                self.start_fresh_lanes();
            }
            let overflows = self.produce(input.rate);
            let swaps = self.swap::<OVERFLOW>(input);
            let [reactions, unmet_needs, strained_cells] = self.react(input.clock);
            TickCounts {
                overflows,
                swaps,
                reactions,
                unmet_needs,
                strained_cells,
                repeating: self.repeating(input.running),
            }
        })
    }

    /// Gives the lanes that have a new board their starting stock, and clears what their last board left behind.
    #[inline(always)]
    fn start_fresh_lanes(&mut self) {
        let fresh = std::mem::replace(&mut self.fresh, V::splat(0));
        for tile in 0..self.stock.len() {
            let stock = &mut self.stock[tile];
            let snapshot = &mut self.snapshot[tile];
            let recent = &mut self.recent[tile];
            for slot in 0..SLOTS {
                let start = if slot == 0 {
                    V::splat(0)
                } else {
                    self.start_stock.without(is_absent(self.resources[tile][slot]))
                };
                stock[slot] = fresh.select(start, stock[slot]);
                snapshot[slot] = fresh.select(start, snapshot[slot]);
                recent.last_sent[slot] = recent.last_sent[slot].without(fresh);
            }
            recent.strain = recent.strain.without(fresh);
            recent.last_unstrained = recent.last_unstrained.without(fresh);
            recent.last_reaction = recent.last_reaction.without(fresh);
            self.strained[tile] = self.strained[tile].without(fresh);
        }
        self.swap_phase.match_slots(&self.resources);
    }

    /// Runs the production phase, and counts the overflows.
    #[inline(always)]
    fn produce(&mut self, rate: V) -> Counter<V> {
        let mut overflows = Counter::new();
        for tile in 0..self.stock.len() {
            let product = &mut self.stock[tile][0];
            let strain = &mut self.recent[tile].strain;
            let poured = product.wrapping_add(rate.without(is_absent(self.resources[tile][0])));
            *product = poured.min(V::splat(PRODUCT_CAPACITY as u8));
            let overflow = V::splat(1).without(poured.equals(*product));
            *strain = strain.wrapping_add(overflow).wrapping_add(overflow);
            overflows.add(tile, overflow);
        }
        overflows.carried()
    }

    /// Runs the swap rounds, as many as each lane has, and counts the swaps.
    #[inline(always)]
    fn swap<const OVERFLOW: bool>(&mut self, input: &TickInput<V>) -> Counter<V> {
        let rules = self.rules;
        for (tile, stock) in self.stock.iter().enumerate() {
            self.swap_phase.start_round::<OVERFLOW>(true, tile, stock, &rules);
        }
        let mut trading = input.running;
        let mut rounds_run = 0;
        while trading.top_bits() != 0 && self.swap_phase.round::<OVERFLOW>(rounds_run == 0, trading, &self.rules) {
            rounds_run += 1;
            for (lane, rounds) in trading.bytes_mut().iter_mut().zip(input.swap_rounds) {
                *lane = if rounds_run < rounds { *lane } else { 0 };
            }
            let goes_on = trading.top_bits() != 0;
            for (tile, (stock, recent)) in self.stock.iter_mut().zip(&mut self.recent).enumerate() {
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
        for tile in 0..self.stock.len() {
            let stock = &mut self.stock[tile];
            let recent = &mut self.recent[tile];
            let resources = &self.resources[tile];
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
            self.strained[tile] = self.strained[tile] | recent.strain;
            recent.last_unstrained = self.strained[tile].equals(zero).select(clock, recent.last_unstrained);
            reactions.add(tile, reacts & one);
            unmet_needs.add(tile, unmet);
            strained_cells.add(tile, self.strained[tile].min(one));
        }
        [reactions.carried(), unmet_needs.carried(), strained_cells.carried()]
    }

    /// Returns a bit for each lane of the mask `same` whose stock equals its snapshot.
    #[inline(always)]
    fn repeating(&self, mut same: V) -> u64 {
        for (stock, snapshot) in self.stock.iter().zip(&self.snapshot) {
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

#[inline(always)]
fn is_absent<V: Vector>(resource: V) -> V {
    resource.equals(V::splat(NO_RESOURCE))
}
