//! Steps any scenario, and carries observers. It stores no events, and reuses its memory from run to run.

mod choice;
mod masks;
mod myco;
mod offers;
mod picks;
mod shortage;
mod sight;
mod swaps;
mod win;
mod window;

use crate::sim::Life;
use crate::sim::engine::state::{pour, strained_cells};
use crate::sim::engine::{CellState, Event, Observer, Run, TickEnd};
use crate::sim::model::{Adjacency, CellKind, SLOTS, Scenario};
use crate::sim::score::{Counts, FlowMeter, Score, Tally, marks, window};
use masks::{SlotMasks, count_of_four, empty_slots};
use myco::MycoWatch;
use swaps::SwapPhase;
use win::WinCheck;
use window::EventWindow;

/// The engine for any scenario, including those with mycos or a win check.
#[derive(Default)]
pub(crate) struct GeneralEngine {
    adjacency: Adjacency,
    cells: Vec<CellState>,
    /// The last tick in which each cell swapped or reacted.
    last_active: Vec<u32>,
    masks: Vec<SlotMasks>,
    swap_phase: SwapPhase,
    mycos: MycoWatch,
    events: EventWindow,
    win: WinCheck,
    counts: Counts,
}

impl GeneralEngine {
    /// Runs a scenario for so many ticks. Returns `None` if the observer abandons the run.
    pub(crate) fn run(
        &mut self,
        scenario: &Scenario,
        ticks: u32,
        observer: &mut impl Observer,
    ) -> Option<Run<&[CellState]>> {
        self.load(scenario);
        observer.loaded(&self.cells);
        let touching_pairs = self.adjacency.edges.len() as u32;
        let life = Life::new(scenario.has_win_check());
        let mut tally = Tally { ticks, cells: self.cells.len() as u32, touching_pairs, life, ..Tally::default() };
        let mut flow_meter = FlowMeter::default();
        for tick in 1..=ticks {
            self.adapt_mycos(scenario, tick);
            self.produce(scenario, tick, observer);
            self.swap(scenario, tick, observer);
            self.react(scenario, tick, observer);
            tally.check_strain(tick, || strained_cells(&self.cells));

            let mut score = 0;
            if tick == ticks || observer.wants_score() {
                tally.buffered = self.events.buffered();
                score = Score::new(self.counts, tally.buffered).total();
            }
            if scenario.has_win_check() {
                let alive = self.win.is_alive(tick, scenario, &self.adjacency, &self.cells, &self.events);
                let flow = flow_meter.record(tick, self.counts.swaps);
                if tally.life.record(tick, alive, flow, scenario.rules.win_duration) {
                    self.events.log_others(1);
                    observer.event(tick, Event::Won);
                }
            }
            for (counts, _) in tally.at_marks.iter_mut().zip(marks(ticks)).filter(|&(_, mark)| mark == tick) {
                *counts = self.counts;
            }
            observer.tick_ends(&TickEnd { tick, cells: &self.cells, life: tally.life, score }).continue_value()?;
        }
        tally.active_cells = self.last_active.iter().filter(|&&last| last > ticks - window(ticks)).count() as u32;
        Some(Run::new(tally, self.cells.as_slice()))
    }

    fn load(&mut self, scenario: &Scenario) {
        self.adjacency.rebuild(scenario);
        self.cells.clear();
        self.cells.extend(scenario.cells.iter().map(|cell| CellState::new(cell, &scenario.rules)));
        self.last_active.clear();
        self.last_active.resize(self.cells.len(), 0);
        self.counts = Counts::default();
        self.events.reset(scenario, self.adjacency.edges.len());
        self.win.reset(self.adjacency.edges.len());
        self.masks.clear();
        self.masks.extend(self.cells.iter().map(SlotMasks::of));
        self.mycos.load(scenario, &self.adjacency, &mut self.cells, &mut self.masks);
        self.swap_phase.list_edges(&self.adjacency, &self.cells, &scenario.rules);
    }

    fn adapt_mycos(&mut self, scenario: &Scenario, tick: u32) {
        for _ in 0..scenario.rules.simulator.passes_per_tick() {
            for &myco in self.mycos.adapt(tick, scenario, &self.adjacency, &mut self.cells, &mut self.masks) {
                self.swap_phase.update_myco(myco, &self.adjacency, &self.cells, &scenario.rules);
            }
        }
    }

    fn produce(&mut self, scenario: &Scenario, tick: u32, observer: &mut impl Observer) {
        let mut counts = Counts::default();
        for (cell, (design, state)) in scenario.cells.iter().zip(&mut self.cells).enumerate() {
            for source in
                design.sources.iter().filter(|source| source.interval == 1 || tick.is_multiple_of(source.interval))
            {
                let slot = &mut state.slots[source.slot];
                let lost = pour(slot, source.rate);
                state.overflows += u64::from(lost > 0);
                counts.overflows += u64::from(lost > 0);
                if lost > 0 {
                    observer.event(tick, Event::Overflow { cell, resource: slot.resource, lost });
                }
            }
        }
        self.events.log_others(counts.events());
        self.counts += counts;
    }

    fn swap(&mut self, scenario: &Scenario, tick: u32, observer: &mut impl Observer) {
        self.swap_phase.open();
        for _ in 0..scenario.rules.swap_rounds {
            let swaps = self.swap_phase.round(&scenario.rules, &mut self.cells, observer);
            if swaps.is_empty() {
                break;
            }
            self.counts.swaps += swaps.len() as u64;
            for swap in swaps {
                self.last_active[swap.asker] = tick;
                self.last_active[swap.giver] = tick;
                self.events.log_swap(tick, swap);
                observer.event(tick, Event::Swap(*swap));
            }
        }
    }

    /// Runs the reactions, and then the phase of glow and strain.
    fn react(&mut self, scenario: &Scenario, tick: u32, observer: &mut impl Observer) {
        let mut counts = Counts::default();
        let cells = self.cells.iter_mut().zip(&mut self.last_active).zip(&mut self.masks);
        for (cell, ((state, last_active), masks)) in cells.enumerate() {
            let reacts = masks.used_up != 0 && empty_slots(state) & masks.used_up == 0;
            if reacts {
                for slot in &mut state.slots {
                    slot.quantity -= u32::from(slot.role.is_used_up());
                }
                *last_active = tick;
                counts.reactions += 1;
                observer.event(tick, Event::Reaction { cell });
            }
            let is_lit = reacts | ((state.kind == CellKind::RedMyco) & (*last_active == tick));
            let fading = u32::from(state.kind != CellKind::WhiteMyco);
            state.glow = if is_lit { scenario.rules.glow_ttl } else { state.glow.saturating_sub(fading) };
            masks.empty_needs = empty_slots(state) & masks.needs;
            masks.unmet = if reacts || state.kind.is_myco() { 0 } else { masks.empty_needs };
            let unmet = count_of_four(masks.unmet);
            state.unmet_needs += unmet;
            counts.unmet_needs += unmet;
        }
        for (cell, masks) in self.masks.iter().enumerate() {
            for slot in (0..SLOTS).filter(|slot| masks.unmet >> slot & 1 == 1) {
                observer.event(tick, Event::UnmetNeed { cell, slot });
            }
        }
        self.events.log_reactions(counts.reactions);
        self.events.log_others(counts.unmet_needs);
        self.counts += counts;
    }
}
