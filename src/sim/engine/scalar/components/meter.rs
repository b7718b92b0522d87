//! Counts for the measures of a component. It is told of offers and swaps, and looks at the stock after a tick.

use super::split::Component;
use crate::sim::engine::Sum;
use crate::sim::engine::bytes::{ByteRules, CellProfile};
use crate::sim::engine::measuring::{
    CellMemory, DEAD_LOOP_TICKS, MeasureLog, MeasureSums, QUICK_REPAIR, REACTIONS_THAT_REPAIR, Streaks, nearly_full,
};
use crate::sim::model::{PRODUCT_CAPACITY, SLOTS};

/// What is known of a cell in the present tick.
#[derive(Clone, Copy, Default)]
struct CellTick {
    ignited_before: bool,
    /// Whether it has swapped with a cell that did, and with any.
    is_sparked: bool,
    has_swapped: bool,
    /// Whether one of its needs is over half full.
    has_plenty: bool,
}

/// The measures' part of a stepper.
#[derive(Default)]
pub(super) struct ComponentMeter {
    /// The stock from which each slot is nearly full, and the most at which a need is not hoarded.
    nearly_full: [u8; SLOTS],
    half_full: u8,
    memories: Vec<CellMemory>,
    snapshot: Vec<CellMemory>,
    cells: Vec<CellTick>,
    /// By edge, whether it has had an offer in this tick.
    has_offered: Vec<bool>,
    /// This tick's, each as its edge and its amount.
    swaps: Vec<(usize, u8)>,
}

impl ComponentMeter {
    /// Starts on a component, and lists its edges in `log`.
    pub(super) fn restart(&mut self, component: &Component, rules: &ByteRules, log: &mut MeasureLog) {
        self.nearly_full = [nearly_full(rules.capacity.into()) as u8; SLOTS];
        self.nearly_full[0] = nearly_full(PRODUCT_CAPACITY) as u8;
        self.half_full = rules.capacity / 2;
        self.memories.clear();
        self.memories.resize(component.members.len(), CellMemory::START);
        self.take_snapshot();
        self.cells.resize(component.members.len(), CellTick::default());
        log.last_swaps.edges.extend(component.edges().map(|cells| (cells, 0)));
        self.has_offered.clear();
        self.has_offered.resize(log.last_swaps.edges.len(), false);
    }

    pub(super) fn take_snapshot(&mut self) {
        self.snapshot.clone_from(&self.memories);
    }

    pub(super) fn equals_snapshot(&self) -> bool {
        self.memories == self.snapshot
    }

    /// Notes whether an edge has an offer in this round.
    pub(super) fn note_offer(&mut self, edge: usize, has_offer: bool) {
        self.has_offered[edge] |= has_offer;
    }

    pub(super) fn note_swap(&mut self, edge: usize, amount: u8) {
        self.swaps.push((edge, amount));
    }

    /// Counts the tick that has just been run. `reacted` says whether the cell at a position did.
    pub(super) fn end_tick(
        &mut self,
        tick: u32,
        stock: &[[u8; SLOTS]],
        profiles: &[CellProfile],
        reacted: impl Fn(usize) -> bool,
        log: &mut MeasureLog,
    ) {
        for (cell, streaks) in log.cells.iter_mut().enumerate() {
            self.review(cell, &stock[cell][..=profiles[cell].needs.into()], reacted(cell), streaks, &mut log.sums);
        }
        for (edge, amount) in self.swaps.drain(..) {
            let (cells, last_swap) = &mut log.last_swaps.edges[edge];
            let [first, second] = cells.map(|cell| cell as usize);
            *last_swap = tick;
            log.sums[Sum::Swapped] += u64::from(amount);
            let quiet = self.memories[first].quiet.min(self.memories[second].quiet);
            log.sums[Sum::DeadLoops] += u64::from(quiet == DEAD_LOOP_TICKS);
            for (cell, partner) in [(first, second), (second, first)] {
                self.cells[cell].is_sparked |= self.cells[partner].ignited_before;
                self.cells[cell].has_swapped = true;
            }
        }
        for (cell, memory) in self.cells.iter().zip(&self.memories) {
            log.sums[Sum::HoardingCells] += u64::from(cell.has_plenty & !(cell.has_swapped & (memory.streak > 0)));
            log.sums[Sum::ChainedIgnitions] += u64::from(cell.is_sparked & (memory.streak == 1));
        }
        log.sums[Sum::OfferingEdges] +=
            self.has_offered.iter_mut().map(|edge| u64::from(std::mem::take(edge))).sum::<u64>();
    }

    /// Takes in a cell's tick, but for its swaps.
    #[inline]
    fn review(&mut self, cell: usize, stock: &[u8], reacted: bool, streaks: &mut Streaks, sums: &mut MeasureSums) {
        let needs = &stock[1..];
        let is_unmet = !reacted & needs.contains(&0);
        let is_efficient = |&(&stock, &limit): &(&u8, &u8)| (stock < limit) & (reacted | (stock > 0));
        sums[Sum::EfficientSlots] += stock.iter().zip(&self.nearly_full).filter(is_efficient).count() as u64;
        sums[Sum::LackingCells] += u64::from(is_unmet);
        self.cells[cell] = CellTick {
            ignited_before: self.memories[cell].streak == 1,
            has_plenty: needs.iter().any(|&stock| stock > self.half_full),
            ..CellTick::default()
        };

        streaks.reactions += u32::from(reacted);
        streaks.latest = if reacted { streaks.latest + 1 } else { 0 };
        streaks.longest = streaks.longest.max(streaks.latest);
        streaks.had_episode |= is_unmet;

        let CellMemory { streak, quiet, episode } = &mut self.memories[cell];
        *streak = streaks.latest.min(REACTIONS_THAT_REPAIR.into()) as u8;
        *quiet = if reacted { 0 } else { (*quiet + 1).min(DEAD_LOOP_TICKS) };
        sums[Sum::Ignitions] += u64::from(*streak == 1);
        sums[Sum::Episodes] += u64::from(is_unmet & (*episode == 0));
        let too_late = QUICK_REPAIR + 2;
        *episode = (*episode + u8::from(is_unmet | (*episode > 0))).min(too_late);
        if *episode > 0 && *streak == REACTIONS_THAT_REPAIR {
            sums[Sum::Repairs] += 1;
            sums[Sum::QuickRepairs] += u64::from(std::mem::take(episode) < too_late);
        }
    }
}
