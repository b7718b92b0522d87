//! The rules as they are written, with a real event buffer. It is the oracle for the other engines and is never tuned.

mod choice;
mod myco;
mod swaps;
mod win;

use std::collections::{BTreeSet, VecDeque};

use super::state::{pour, strained_cells};
use super::{CellState, Event, Observer, Run, TickEnd};
use crate::sim::Life;
use crate::sim::model::{Adjacency, CellKind, Resource, Role, Scenario};
use crate::sim::score::{Buffered, Counts, FlowMeter, GameScore, Tally, before_last_window, marks};

/// An entry of the event buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BufferedEvent {
    Overflow,
    Strain,
    Swap,
    Flow { tick: u32, from: usize, to: usize, resource: Resource },
    Reaction,
    Won,
}

/// The whole state of a run. Its methods are the phases of a tick.
struct World<'a> {
    scenario: &'a Scenario,
    adjacency: Adjacency,
    cells: Vec<CellState>,
    tick: u32,
    buffer: VecDeque<BufferedEvent>,
    counts: Counts,
    /// The last tick in which each cell swapped, and in which it reacted.
    last_swap: Vec<u32>,
    last_reaction: Vec<u32>,
    observer: &'a mut dyn Observer,
}

/// Runs a scenario for so many ticks. Returns `None` if the observer abandons the run.
pub(super) fn run(scenario: &Scenario, ticks: u32, observer: &mut dyn Observer) -> Option<Run> {
    let cell_count = scenario.cells.len();
    let mut world = World {
        scenario,
        adjacency: Adjacency::of(scenario),
        cells: scenario.cells.iter().map(|cell| CellState::new(cell, &scenario.rules)).collect(),
        tick: 0,
        buffer: VecDeque::new(),
        counts: Counts::default(),
        last_swap: vec![0; cell_count],
        last_reaction: vec![0; cell_count],
        observer,
    };
    let mut mycos = myco::Mycos::load(scenario, &world.adjacency, &mut world.cells);
    world.observer.loaded(&mut world.cells);

    let touching_pairs = world.adjacency.edges.len() as u32;
    let life = Life::new(scenario.has_win_check());
    let mut tally = Tally { ticks, cells: cell_count as u32, touching_pairs, life, ..Tally::default() };
    let mut flow_meter = FlowMeter::default();
    for tick in 1..=ticks {
        world.tick = tick;
        let before = world.counts;
        for _ in 0..scenario.rules.simulator.passes_per_tick() {
            mycos.adapt(tick, scenario, &world.adjacency, &mut world.cells);
        }
        world.produce();
        world.swap();
        world.react();
        world.fade_and_strain();
        let strained_cells = strained_cells(&world.cells) as u32;
        tally.check_strain(tick, strained_cells);

        let mut score = 0;
        if tick == ticks || world.observer.wants_score() {
            tally.buffered = world.buffered();
            score = GameScore::new(world.counts, tally.buffered).total();
        }
        let flow = flow_meter.record(tick, world.counts.swaps);
        if scenario.has_win_check() && tally.life.record(tick, world.is_alive(), flow, scenario.rules.win_duration) {
            world.log(BufferedEvent::Won);
            world.observer.event(tick, Event::Won);
        }
        for (counts, _) in tally.at_marks.iter_mut().zip(marks(ticks)).filter(|&(_, mark)| mark == tick) {
            *counts = world.counts;
        }
        let mut end = TickEnd {
            tick,
            cells: &mut world.cells,
            counts: world.counts - before,
            strained_cells,
            life: tally.life,
            score,
        };
        world.observer.tick_ends(&mut end).continue_value()?;
    }

    let is_active = |&cell: &usize| world.last_swap[cell].max(world.last_reaction[cell]) > before_last_window(ticks);
    tally.active_cells = (0..cell_count).filter(is_active).count() as u32;
    Some(Run::new(tally, world.cells))
}

impl World<'_> {
    fn log(&mut self, entry: BufferedEvent) {
        if self.buffer.len() == self.scenario.rules.event_capacity as usize {
            self.buffer.pop_front();
        }
        self.buffer.push_back(entry);
    }

    fn produce(&mut self) {
        for (cell, design) in self.scenario.cells.iter().enumerate() {
            for source in &design.sources {
                if !self.tick.is_multiple_of(source.interval) {
                    continue;
                }
                let slot = &mut self.cells[cell].slots[source.slot];
                let resource = slot.resource;
                let lost = pour(slot, source.rate);
                if lost > 0 {
                    self.cells[cell].overflows += 1;
                    self.counts.overflows += 1;
                    self.log(BufferedEvent::Overflow);
                    self.log(BufferedEvent::Strain);
                    self.observer.event(self.tick, Event::Overflow { cell, resource, lost });
                }
            }
        }
    }

    fn react(&mut self) {
        for cell in 0..self.cells.len() {
            let state = &mut self.cells[cell];
            if state.can_react() {
                for slot in state.slots.iter_mut().filter(|slot| slot.role.is_used_up()) {
                    slot.quantity -= 1;
                }
                state.glow = self.scenario.rules.glow_ttl;
                self.last_reaction[cell] = self.tick;
                self.counts.reactions += 1;
                self.log(BufferedEvent::Reaction);
                self.observer.event(self.tick, Event::Reaction { cell });
            }
        }
    }

    fn fade_and_strain(&mut self) {
        for cell in 0..self.cells.len() {
            let state = &mut self.cells[cell];
            match state.kind {
                CellKind::WhiteMyco => {}
                CellKind::RedMyco if self.last_swap[cell] == self.tick => state.glow = self.scenario.rules.glow_ttl,
                CellKind::RedMyco => state.glow = state.glow.saturating_sub(1),
                CellKind::Standard if self.last_reaction[cell] == self.tick => {}
                CellKind::Standard => {
                    state.glow = state.glow.saturating_sub(1);
                    self.strain(cell);
                }
            }
        }
    }

    /// Adds strain for each of the cell's empty needs.
    fn strain(&mut self, cell: usize) {
        for (slot, held) in self.cells[cell].slots.clone().into_iter().enumerate() {
            if held.role == Role::Need && held.quantity == 0 {
                self.cells[cell].unmet_needs += 1;
                self.counts.unmet_needs += 1;
                self.log(BufferedEvent::Strain);
                self.observer.event(self.tick, Event::UnmetNeed { cell, slot });
            }
        }
    }

    /// Returns what the score needs to know about the buffer.
    fn buffered(&self) -> Buffered {
        let flowed = self.buffer.iter().filter_map(|entry| match *entry {
            BufferedEvent::Flow { resource, .. } => Some(resource),
            _ => None,
        });
        Buffered {
            resources: flowed.collect::<BTreeSet<_>>().len() as u32,
            reactions: self.buffer.iter().filter(|&&entry| entry == BufferedEvent::Reaction).count() as u64,
        }
    }
}
