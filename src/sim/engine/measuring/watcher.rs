//! The counts for any scenario, on the engines that carry observers. The byte engines are held to this.

use std::ops::ControlFlow;

use super::{DEAD_LOOP_TICKS, MeasureCounts, QUICK_REPAIR, REACTIONS_THAT_REPAIR, Sum, nearly_full};
use crate::sim::engine::{CellState, Event, Observer, TickEnd};
use crate::sim::model::{Role, Scenario};
use crate::sim::score::{WINDOWS, window};
use crate::support::UnionFind;

/// Ticks are 0 for never.
#[derive(Clone, Copy, Default)]
struct CellHistory {
    reactions: u32,
    last_reaction: u32,
    streak: u32,
    longest_streak: u32,
    last_unmet_need: u32,
    last_strain: u32,
    last_ignition: u32,
    /// The last tick in which it swapped with a cell that ignited the tick before.
    last_sparked: u32,
    episode_opened: Option<u32>,
    had_episode: bool,
}

/// Counts by watching a run event by event.
pub(crate) struct MeasureWatcher<'a> {
    scenario: &'a Scenario,
    ticks: u32,
    tick: u32,
    cells: Vec<CellHistory>,
    groups: UnionFind,
    /// By edge, the last tick in which it had an offer.
    last_offer: Vec<u32>,
    /// This tick's.
    swaps: Vec<[usize; 2]>,
    counts: MeasureCounts,
}

impl<'a> MeasureWatcher<'a> {
    pub(crate) fn new(scenario: &'a Scenario, ticks: u32) -> Self {
        let count = scenario.cells.len();
        let cells = vec![CellHistory::default(); count];
        let groups = UnionFind::new(count);
        let last_offer = vec![0; 2 * count];
        Self {
            scenario,
            ticks,
            tick: 1,
            cells,
            groups,
            last_offer,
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
        } else {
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
        sums[Sum::StrainingCells] += u64::from(history.last_strain == tick);
        for slot in &state.slots {
            let has_headroom = slot.quantity < nearly_full(slot.capacity);
            *slot_ticks += 1;
            sums[Sum::EfficientSlots] += u64::from(has_headroom & ((slot.quantity > 0) | reacted));
        }
    }

    pub(crate) fn finish(mut self) -> MeasureCounts {
        let designs = &self.scenario.cells;
        let counted = || (0..designs.len()).filter(|&cell| !designs[cell].kind.is_myco());
        for cell in counted() {
            let history = &self.cells[cell];
            let is_untroubled = designs[cell].resources(Role::Need).next().is_some() && !history.had_episode;
            let is_reacting = history.last_reaction > self.ticks - window(self.ticks);
            self.counts.add_cell(history.reactions, history.longest_streak, is_untroubled, is_reacting);
        }
        let largest_group = self.groups.partition(counted()).first().map_or(1, Vec::len) as u64;
        MeasureCounts { largest_group, ..self.counts }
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
            Event::Overflow { cell, .. } => self.cells[cell].last_strain = tick,
            Event::UnmetNeed { cell, .. } => {
                (self.cells[cell].last_strain, self.cells[cell].last_unmet_need) = (tick, tick)
            }
            Event::Swap(swap) => {
                self.counts.sums[Sum::Swapped] += u64::from(swap.amount);
                self.swaps.push([swap.asker, swap.giver]);
            }
            Event::Reaction { cell } => {
                self.cells[cell].reactions += 1;
                self.cells[cell].last_reaction = tick;
                let window = (tick - 1) / window(self.ticks);
                self.counts.reactions_by_window[(window as usize).min(WINDOWS - 1)] += 1;
            }
            Event::Won => {}
        }
    }

    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
        let MeasureWatcher { cells, swaps, groups, counts, ticks, .. } = self;
        let tick = moment.tick;
        for [a, b] in swaps.drain(..) {
            counts.sums[Sum::DeadLoops] += u64::from(
                cells[a].last_reaction.max(cells[b].last_reaction) <= tick.saturating_sub(DEAD_LOOP_TICKS.into()),
            );
            for (cell, partner) in [(a, b), (b, a)] {
                if tick > 1 && cells[partner].last_ignition == tick - 1 {
                    cells[cell].last_sparked = tick;
                }
            }
            if tick > *ticks - window(*ticks) {
                groups.join(a, b);
            }
        }
        for (cell, state) in moment.cells.states().iter().enumerate().filter(|(_, state)| !state.kind.is_myco()) {
            self.review_cell(cell, state);
        }
        self.tick += 1;
        ControlFlow::Continue(())
    }
}
