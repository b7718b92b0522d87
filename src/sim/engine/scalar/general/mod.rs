//! Steps any scenario, and carries observers. It stores no events, and reuses its memory from run to run.

mod board;
mod choice;
mod myco;
mod picks;
mod shortage;
mod sight;
mod win;
mod window;
mod worth;

use super::swaps::SwapPhase;
use crate::sim::Life;
use crate::sim::engine::readings::Readings;
use crate::sim::engine::{CellState, Cells, Event, Observer, Run, TickEnd};
use crate::sim::model::{Adjacency, SLOTS, Scenario};
use crate::sim::score::{Counts, FlowMeter, GameScore, Tally, before_last_window, marks};
use crate::support::Simd;
use board::Board;
use myco::MycoWatch;
use win::WinCheck;
use window::EventWindow;

/// The engine for any scenario, including those with mycos or a win check.
pub(crate) struct GeneralEngine {
    adjacency: Adjacency,
    board: Board,
    swap_phase: SwapPhase,
    mycos: MycoWatch,
    events: EventWindow,
    win: WinCheck,
    counts: Counts,
    at_marks: Readings<Counts>,
    flow_meter: FlowMeter,
    /// What is known of the run so far.
    tally: Tally,
}

impl GeneralEngine {
    pub(crate) fn new(backend: Simd) -> Self {
        Self {
            adjacency: Adjacency::default(),
            board: Board::new(backend),
            swap_phase: SwapPhase::new(backend),
            mycos: MycoWatch::default(),
            events: EventWindow::default(),
            win: WinCheck::default(),
            counts: Counts::default(),
            at_marks: Readings::default(),
            flow_meter: FlowMeter::default(),
            tally: Tally::default(),
        }
    }

    /// Runs the scenario that is [loaded](Self::load) on to that tick, which is one of its lengths. Returns `None` if the observer
    /// abandons the run.
    pub(crate) fn run_to(
        &mut self,
        scenario: &Scenario,
        ticks: u32,
        observer: &mut impl Observer,
    ) -> Option<Run<&[CellState]>> {
        if self.board.tick == 0 {
            observer.loaded(&mut self.board);
        }
        let mut tally = Tally { ticks, ..self.tally };
        for tick in self.board.tick + 1..=ticks {
            self.board.tick = tick;
            let before = self.counts;
            self.adapt_mycos(scenario);
            let produced = Counts { overflows: self.board.produce(observer), ..Counts::default() };
            self.events.log_others(produced.events());
            self.swap(scenario, observer);
            let reacted = self.board.react(observer);
            self.events.log_reactions(reacted.reactions);
            self.events.log_others(reacted.unmet_needs);
            self.counts += produced + reacted;
            let strained_cells = self.board.strained_cells;
            tally.check_strain(tick, strained_cells);

            let mut score = 0;
            if tick == ticks || observer.wants_score() {
                tally.buffered = self.events.buffered();
                score = GameScore::new(self.counts, tally.buffered).total();
            }
            if scenario.has_win_check() {
                let alive = self.win.is_alive(scenario, &self.adjacency, &self.board, &mut self.events);
                let flow = self.flow_meter.record(tick, self.counts.swaps);
                if tally.life.record(tick, alive, flow, scenario.rules.win_duration) {
                    self.events.log_others(1);
                    observer.event(tick, Event::Won);
                }
            }
            self.at_marks.record(tick, self.counts);
            let mut end = TickEnd {
                tick,
                cells: &mut self.board,
                counts: self.counts - before,
                strained_cells,
                life: tally.life,
                score,
            };
            observer.tick_ends(&mut end).continue_value()?;
        }
        let last_active =
            (0..scenario.cells.len()).map(|cell| self.board.last_swap(cell).max(self.board.last_reaction(cell)));
        tally.active_cells = last_active.filter(|&last| last > before_last_window(ticks)).count() as u32;
        tally.at_marks = marks(ticks).map(|mark| self.at_marks.at(mark));
        self.tally = tally;
        Some(Run::new(tally, self.board.states()))
    }

    /// Starts a run that is to be read after each of `lengths`.
    pub(crate) fn load(&mut self, scenario: &Scenario, lengths: &[u32]) {
        self.adjacency.rebuild(scenario);
        self.board.load(scenario);
        self.counts = Counts::default();
        self.at_marks.restart(lengths.iter().flat_map(|&ticks| marks(ticks)));
        self.flow_meter = FlowMeter::default();
        self.tally = Tally {
            cells: scenario.cells.len() as u32,
            touching_pairs: self.adjacency.edges.len() as u32,
            life: Life::new(scenario.has_win_check()),
            ..Tally::default()
        };
        self.events.reset(scenario, self.adjacency.edges.len());
        self.win.reset(self.adjacency.edges.len());
        self.mycos.load(scenario, &self.adjacency, &mut self.board);
        let edges = self.adjacency.edges.iter().map(|cells| cells.map(|cell| self.board.edge_end(cell)));
        self.swap_phase.load(scenario.cells.len(), edges, scenario.rules.max_swap);
        for cell in 0..scenario.cells.len() {
            set_slots(&mut self.swap_phase, &self.board, cell, scenario);
        }
    }

    fn adapt_mycos(&mut self, scenario: &Scenario) {
        for _ in 0..scenario.rules.simulator.passes_per_tick() {
            for &myco in self.mycos.adapt(scenario, &self.adjacency, &mut self.board) {
                set_slots(&mut self.swap_phase, &self.board, myco, scenario);
                for (_, edge) in self.adjacency.links(myco) {
                    self.swap_phase.set_edge(edge, self.adjacency.edges[edge].map(|cell| self.board.edge_end(cell)));
                }
            }
        }
    }

    #[inline(never)]
    fn swap(&mut self, scenario: &Scenario, observer: &mut impl Observer) {
        let tick = self.board.tick;
        self.swap_phase.start_tick();
        for _ in 0..scenario.rules.swap_rounds {
            observer.round_starts(&mut self.board, self.swap_phase.used());
            let swaps = self.swap_phase.round(&self.board.stock, &mut |offers| {
                if observer.wants_offers() {
                    for (edge, wants) in offers.iter() {
                        observer.offer(edge, wants / SLOTS, wants % SLOTS);
                    }
                }
            });
            if swaps == 0 {
                break;
            }
            self.counts.swaps += swaps;
            let mut log = self.events.log_swaps(swaps);
            self.swap_phase.sort_accepted();
            self.board.carry_out(self.swap_phase.accepted(), |swap| {
                log(&swap);
                observer.event(tick, Event::Swap(swap));
            });
        }
    }
}

/// Tells the swap phase what a cell's slots allow.
fn set_slots(swap_phase: &mut SwapPhase, board: &Board, cell: usize, scenario: &Scenario) {
    for (slot, limits) in board.limits(cell, &scenario.rules).enumerate() {
        swap_phase.set_slot(cell * SLOTS + slot, limits);
    }
}
