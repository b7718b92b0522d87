//! The measures beyond the game's score. `docs/measures.md` defines them.

use std::ops::ControlFlow;

use crate::engine::{CellState, Event, Observer, TickEnd};
use crate::groups::Groups;
use crate::model::Scenario;
use crate::score::{Summary, window};

/// Each of the seven qualities' column, and what it stands for.
pub(crate) const QUALITIES: [(&str, &str); 7] = [
    ("settlement_index", "Flow that ends in fulfilment"),
    ("breadth_index", "Breadth of participation"),
    ("sustained_index", "Sustained flow"),
    ("repair_index", "Repair"),
    ("calm_index", "Low strain"),
    ("limits_index", "Efficient use of limits"),
    ("chain_index", "Chain reactions"),
];

const REACTIONS_THAT_REPAIR: u32 = 5;
const QUICK_REPAIR: u32 = 20;
const DEAD_LOOP_TICKS: u32 = 5;

/// What cellsweep measures of a run beyond the game's score. Each method gives the `measures` column of the same name, which
/// `docs/measures.md` defines. The seven qualities are from 0 to 1, and higher is better.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// In the order of [`QUALITIES`].
    pub(crate) qualities: [f64; 7],
    pub(crate) resilience: i64,
    pub(crate) repairs: i64,
    pub(crate) autonomy: i64,
    pub(crate) hoarding: i64,
    pub(crate) dead_loops: i64,
    pub(crate) failed_swaps: i64,
    pub(crate) largest_group: i64,
    pub(crate) reacting_cells: i64,
    pub(crate) healthy: bool,
    total_score: i64,
}

macro_rules! getters {
    ($measures:ident; $($name:ident -> $type:ty = $value:expr;)*) => {$(
        #[doc = concat!("The column `", stringify!($name), "`.")]
        pub fn $name(&self) -> $type {
            let $measures = self;
            $value
        }
    )*};
}

impl Measures {
    getters! { measures;
        settlement_index -> f64 = measures.qualities[0];
        breadth_index -> f64 = measures.qualities[1];
        sustained_index -> f64 = measures.qualities[2];
        repair_index -> f64 = measures.qualities[3];
        calm_index -> f64 = measures.qualities[4];
        limits_index -> f64 = measures.qualities[5];
        chain_index -> f64 = measures.qualities[6];
        repairs -> i64 = measures.repairs;
        autonomy -> i64 = measures.autonomy;
        hoarding -> i64 = measures.hoarding;
        dead_loops -> i64 = measures.dead_loops;
        failed_swaps -> i64 = measures.failed_swaps;
        largest_group -> i64 = measures.largest_group;
        reacting_cells -> i64 = measures.reacting_cells;
        healthy -> bool = measures.healthy;
    }

    /// The column `resilience`. It takes five more runs, so it is optional, as that column is nullable.
    pub fn resilience(&self) -> Option<i64> {
        Some(self.resilience)
    }

    /// The column `extended_score`, which is known wherever [`resilience`](Self::resilience) is.
    pub fn extended_score(&self) -> Option<i64> {
        Some(
            self.total_score + self.resilience + self.repairs + self.autonomy
                - self.hoarding
                - self.dead_loops
                - self.failed_swaps,
        )
    }
}

/// Ticks are 0 for never.
#[derive(Clone, Copy, Default)]
struct CellHistory {
    reactions: u64,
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

#[derive(Default)]
struct Sums {
    moved: u64,
    consumed: u64,
    by_window: [u64; 5],
    episodes: u64,
    quick_repairs: u64,
    cell_ticks: u64,
    calm_cell_ticks: u64,
    slot_ticks: u64,
    efficient_slot_ticks: u64,
    ignitions: u64,
    chained_ignitions: u64,
}

pub(super) struct QualityWatcher<'a> {
    scenario: &'a Scenario,
    ticks: u32,
    tick: u32,
    cells: Vec<CellHistory>,
    groups: Groups,
    /// By edge, the last tick in which it had an offer.
    last_offer: Vec<u32>,
    /// This tick's.
    swaps: Vec<[usize; 2]>,
    sums: Sums,
    measures: Measures,
}

impl<'a> QualityWatcher<'a> {
    pub(super) fn new(scenario: &'a Scenario, ticks: u32) -> Self {
        let count = scenario.cells.len();
        let cells = vec![CellHistory::default(); count];
        let groups = Groups::new(count);
        let last_offer = vec![0; 2 * count];
        Self {
            scenario,
            ticks,
            tick: 1,
            cells,
            groups,
            last_offer,
            swaps: Vec::new(),
            sums: Sums::default(),
            measures: Measures::default(),
        }
    }

    fn review_cell(&mut self, cell: usize, state: &CellState) {
        let tick = self.tick;
        let history = &mut self.cells[cell];
        let sums = &mut self.sums;
        let reacted = history.last_reaction == tick;
        history.streak = if reacted { history.streak + 1 } else { 0 };
        history.longest_streak = history.longest_streak.max(history.streak);
        if reacted {
            sums.consumed += state.needs().count() as u64;
        } else {
            self.measures.hoarding += i64::from(state.needs().any(|slot| slot.quantity > slot.capacity / 2));
        }
        if history.streak == 1 {
            history.last_ignition = tick;
            sums.ignitions += u64::from(tick > 1);
            sums.chained_ignitions += u64::from(history.last_sparked == tick);
        }
        if history.last_unmet_need == tick && history.episode_opened.is_none() {
            history.episode_opened = Some(tick);
            history.had_episode = true;
            sums.episodes += 1;
        }
        if let Some(opened) = history.episode_opened.take_if(|_| history.streak == REACTIONS_THAT_REPAIR) {
            self.measures.repairs += 1;
            sums.quick_repairs += u64::from(tick - opened <= QUICK_REPAIR);
        }
        sums.cell_ticks += 1;
        sums.calm_cell_ticks += u64::from(history.last_strain != tick);
        for slot in &state.slots {
            let has_headroom = 10 * u64::from(slot.quantity) < 9 * u64::from(slot.capacity);
            sums.slot_ticks += 1;
            sums.efficient_slot_ticks += u64::from(has_headroom & ((slot.quantity > 0) | reacted));
        }
    }

    /// Leaves `resilience` at 0, as that takes further runs.
    pub(super) fn finish(mut self, summary: &Summary) -> Measures {
        let designs = &self.scenario.cells;
        let counted: Vec<_> = (0..designs.len()).filter(|&cell| !designs[cell].kind.is_myco()).collect();
        let histories = || counted.iter().map(|&cell| &self.cells[cell]);
        let has_need = |&cell: &usize| designs[cell].resources(crate::model::Role::Need).next().is_some();
        let untroubled = counted.iter().filter(|&cell| has_need(cell) && !self.cells[*cell].had_episode).count() as u64;
        let reactions: f64 = histories().map(|cell| cell.reactions as f64).sum();
        let squares: f64 = histories().map(|cell| (cell.reactions as f64).powi(2)).sum();
        let reacting_cells = histories().filter(|cell| cell.last_reaction > self.ticks - window(self.ticks)).count();
        let autonomy = histories().map(|cell| i64::from(cell.longest_streak)).sum();
        let largest_group = self.groups.partition(counted.iter().copied()).first().map_or(1, Vec::len);

        let sums = &self.sums;
        let ratio = |above: u64, below: u64| if below == 0 { 0.0 } else { above as f64 / below as f64 };
        let (fewest, most) =
            sums.by_window.iter().fold((u64::MAX, 0), |(low, high), &count| (low.min(count), high.max(count)));
        Measures {
            qualities: [
                ratio(sums.consumed, sums.moved.max(sums.consumed)),
                if squares == 0.0 { 0.0 } else { (reactions * reactions / (counted.len() as f64 * squares)).min(1.0) },
                ratio(fewest, most),
                ratio(sums.quick_repairs + untroubled, sums.episodes + untroubled),
                ratio(sums.calm_cell_ticks, sums.cell_ticks),
                ratio(sums.efficient_slot_ticks, sums.slot_ticks),
                ratio(sums.chained_ignitions, sums.ignitions),
            ],
            autonomy,
            // Every swap was an offer first.
            failed_swaps: self.measures.failed_swaps - summary.swaps,
            largest_group: largest_group as i64,
            reacting_cells: reacting_cells as i64,
            healthy: summary.stable() && 2 * largest_group.min(reacting_cells) > counted.len(),
            total_score: summary.total_score,
            ..self.measures
        }
    }
}

impl Observer for QualityWatcher<'_> {
    fn offer(&mut self, edge: usize, _: usize, _: usize) {
        let tick = self.tick;
        self.measures.failed_swaps += i64::from(std::mem::replace(&mut self.last_offer[edge], tick) != tick);
    }

    fn event(&mut self, tick: u32, event: Event) {
        match event {
            Event::Overflow { cell, .. } => self.cells[cell].last_strain = tick,
            Event::UnmetNeed { cell, .. } => {
                (self.cells[cell].last_strain, self.cells[cell].last_unmet_need) = (tick, tick)
            }
            Event::Swap(swap) => {
                self.sums.moved += 2 * u64::from(swap.amount);
                self.swaps.push([swap.asker, swap.giver]);
            }
            Event::Reaction { cell } => {
                self.cells[cell].reactions += 1;
                self.cells[cell].last_reaction = tick;
                let window = (tick - 1) / window(self.ticks);
                self.sums.by_window[window.min(4) as usize] += 1;
            }
            Event::Won => {}
        }
    }

    fn tick_ends(&mut self, moment: &TickEnd<'_>) -> ControlFlow<()> {
        let QualityWatcher { cells, swaps, groups, measures, ticks, .. } = self;
        let tick = moment.tick;
        for [a, b] in swaps.drain(..) {
            measures.dead_loops +=
                i64::from(cells[a].last_reaction.max(cells[b].last_reaction) <= tick.saturating_sub(DEAD_LOOP_TICKS));
            for (cell, partner) in [(a, b), (b, a)] {
                if tick > 1 && cells[partner].last_ignition == tick - 1 {
                    cells[cell].last_sparked = tick;
                }
            }
            if tick > *ticks - window(*ticks) {
                groups.join(a, b);
            }
        }
        for (cell, state) in moment.cells.iter().enumerate().filter(|(_, state)| !state.kind.is_myco()) {
            self.review_cell(cell, state);
        }
        self.tick += 1;
        ControlFlow::Continue(())
    }
}
