//! The counts for any scenario, on the engines that carry observers. The byte engines are held to this.

use std::ops::ControlFlow;

use super::groups::GroupMeter;
use super::{Activity, DEAD_LOOP_TICKS, MeasureCounts, QUICK_REPAIR, REACTIONS_THAT_REPAIR, Sum, nearly_full};
use crate::sim::engine::readings::Readings;
use crate::sim::engine::trading_groups::LastSwaps;
use crate::sim::engine::{CellState, Event, Observer, TickEnd};
use crate::sim::model::Scenario;
use crate::sim::score::{before_last_window, window_ends};

/// Ticks are 0 for never.
#[derive(Clone, Copy, Default)]
struct CellHistory {
    reactions: u32,
    last_reaction: u32,
    streak: u32,
    longest_streak: u32,
    last_unmet_need: u32,
    last_swap: u32,
    last_ignition: u32,
    /// The last tick in which it swapped with a cell that ignited the tick before.
    last_sparked: u32,
    episode_opened: Option<u32>,
    had_episode: bool,
}

/// Counts by watching a run event by event.
pub(in crate::sim::engine) struct MeasureWatcher<'a> {
    scenario: &'a Scenario,
    tick: u32,
    cells: Vec<CellHistory>,
    last_swaps: LastSwaps,
    /// So far, and at the end of each window.
    activity: Activity,
    at_window_ends: Readings<Activity>,
    /// By edge, the last tick in which it had an offer.
    last_offer: Vec<u32>,
    /// This tick's.
    swaps: Vec<[usize; 2]>,
    counts: MeasureCounts,
}

impl<'a> MeasureWatcher<'a> {
    /// The run is to be [read](Self::read) after each of `lengths`.
    pub(in crate::sim::engine) fn new(scenario: &'a Scenario, lengths: &[u32]) -> Self {
        let count = scenario.cells.len();
        let mut at_window_ends = Readings::default();
        at_window_ends.restart(lengths.iter().flat_map(|&ticks| window_ends(ticks)));
        Self {
            scenario,
            tick: 1,
            cells: vec![CellHistory::default(); count],
            last_swaps: LastSwaps::of_unknown_edges(count),
            activity: Activity::default(),
            at_window_ends,
            last_offer: vec![0; 2 * count],
            swaps: Vec::new(),
            counts: MeasureCounts::default(),
        }
    }

    fn review_cell(&mut self, cell: usize, state: &CellState) {
        let tick = self.tick;
        let history = &mut self.cells[cell];
        let MeasureCounts { sums, consumed, slot_ticks, .. } = &mut self.counts;
        let reacted = history.last_reaction == tick;
        history.streak = if reacted { history.streak + 1 } else { 0 };
        history.longest_streak = history.longest_streak.max(history.streak);
        if reacted {
            *consumed += state.needs().count() as u64;
        }
        if !reacted || history.last_swap != tick {
            sums[Sum::HoardingCells] += u64::from(state.needs().any(|slot| slot.quantity > slot.capacity / 2));
        }
        if history.streak == 1 {
            history.last_ignition = tick;
            sums[Sum::Ignitions] += u64::from(tick > 1);
            sums[Sum::ChainedIgnitions] += u64::from(history.last_sparked == tick);
        }
        if history.last_unmet_need == tick && history.episode_opened.is_none() {
            history.episode_opened = Some(tick);
            history.had_episode = true;
            sums[Sum::Episodes] += 1;
        }
        if let Some(opened) = history.episode_opened.take_if(|_| history.streak == u32::from(REACTIONS_THAT_REPAIR)) {
            sums[Sum::Repairs] += 1;
            sums[Sum::QuickRepairs] += u64::from(tick - opened <= QUICK_REPAIR.into());
        }
        sums[Sum::LackingCells] += u64::from(history.last_unmet_need == tick);
        for slot in &state.slots {
            let has_headroom = slot.quantity < nearly_full(slot.capacity);
            *slot_ticks += 1;
            sums[Sum::EfficientSlots] += u64::from(has_headroom & ((slot.quantity > 0) | reacted));
        }
    }

    /// Returns the counts of a run that ends now, after so many ticks.
    pub(in crate::sim::engine) fn read(&mut self, ticks: u32) -> MeasureCounts {
        let mut counts = self.counts;
        let designs = &self.scenario.cells;
        let counted = || (0..designs.len()).filter(|&cell| !designs[cell].kind.is_myco());
        for cell in counted() {
            let history = &self.cells[cell];
            counts.add_cell(history.reactions, history.longest_streak, history.had_episode);
        }
        counts.split_into_windows(ticks, |end| self.at_window_ends.at(end));
        let is_reacting = |cell: usize| self.cells[cell].last_reaction > before_last_window(ticks);
        let cells = counted().map(|cell| (cell, self.cells[cell].reactions, is_reacting(cell)));
        GroupMeter::default().measure(self.last_swaps.groups(designs.len(), ticks), cells, &mut counts);
        counts
    }
}

impl Observer for MeasureWatcher<'_> {
    fn wants_offers(&self) -> bool {
        true
    }

    fn offer(&mut self, edge: usize, _: usize, _: usize) {
        let tick = self.tick;
        self.counts.sums[Sum::OfferingEdges] += u64::from(std::mem::replace(&mut self.last_offer[edge], tick) != tick);
    }

    fn event(&mut self, tick: u32, event: Event) {
        match event {
            Event::UnmetNeed { cell, .. } => self.cells[cell].last_unmet_need = tick,
            Event::Swap(swap) => {
                self.counts.sums[Sum::Swapped] += u64::from(swap.amount);
                self.activity[1] += 1;
                self.swaps.push([swap.asker, swap.giver]);
                self.last_swaps.edges[swap.edge] = ([swap.asker as u32, swap.giver as u32], tick);
            }
            Event::Reaction { cell } => {
                self.cells[cell].reactions += 1;
                self.cells[cell].last_reaction = tick;
                self.activity[0] += 1;
            }
            Event::Overflow { .. } | Event::Won => {}
        }
    }

    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
        let MeasureWatcher { cells, swaps, counts, .. } = self;
        let tick = moment.tick;
        for [a, b] in swaps.drain(..) {
            counts.sums[Sum::DeadLoops] += u64::from(
                cells[a].last_reaction.max(cells[b].last_reaction) <= tick.saturating_sub(DEAD_LOOP_TICKS.into()),
            );
            for (cell, partner) in [(a, b), (b, a)] {
                cells[cell].last_swap = tick;
                if tick > 1 && cells[partner].last_ignition == tick - 1 {
                    cells[cell].last_sparked = tick;
                }
            }
        }
        for (cell, state) in moment.cells.states().iter().enumerate().filter(|(_, state)| !state.kind.is_myco()) {
            self.review_cell(cell, state);
        }
        self.at_window_ends.record(tick, self.activity);
        self.tick += 1;
        ControlFlow::Continue(())
    }
}
