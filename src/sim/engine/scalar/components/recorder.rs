//! Takes in a component's run for the records of cells and ticks. It is told of rounds and swaps, and changes nothing.

use super::split::{Component, MAX_MEMO_CELLS};
use super::stock::Stock;
use super::tape::Tape;
use crate::sim::engine::Job;
use crate::sim::engine::detail::TickSums;
use crate::sim::engine::run_log::{RunLog, restart_if};
use crate::sim::model::{Resource, SLOTS};
use crate::sim::score::Counts;

/// What a component's whole run gives to the records. Each part is empty unless they need it.
#[derive(Default)]
pub(super) struct ComponentRecording {
    pub tape: Tape,
    pub ticks: TickSums,
}

/// The records' part of a stepper.
#[derive(Default)]
pub(super) struct ComponentRecorder {
    /// `None` unless the cells' records are wanted.
    tape: Option<Tape>,
    /// By slot, the number under which its flows are logged.
    flow_numbers: Vec<Resource>,
}

/// The memo's entries serve boards with other resources, so a component that small logs its flows by slot.
fn logs_slots(component: &Component) -> bool {
    component.members.len() <= MAX_MEMO_CELLS
}

/// The resource that a number in the component's flows stands for.
pub(super) fn flowing_resource(component: &Component, number: Resource) -> Resource {
    let slot = usize::from(number);
    if logs_slots(component) { component.members[slot / SLOTS].resources[slot % SLOTS] } else { number }
}

impl ComponentRecorder {
    pub(super) fn restart(&mut self, component: &Component, job: &Job, stock: &Stock) {
        let cells = component.members.len();
        restart_if(job.outputs.cell_records, &mut self.tape, |tape| {
            tape.restart(&stock.cells()[..cells], component.edges().count(), job.form.cells);
        });
        self.flow_numbers.clear();
        if logs_slots(component) {
            self.flow_numbers.extend(0..(cells * SLOTS) as Resource);
        } else {
            self.flow_numbers.extend(component.members.iter().flat_map(|member| member.resources));
        }
    }

    #[inline(never)]
    pub(super) fn start_tick(&mut self, stock: &Stock, sources_are_due: bool, run_log: &mut RunLog) {
        if let Some((tape, counts)) = self.tape.as_mut().zip(run_log.cell_counts.as_mut()) {
            tape.start_tick(run_log.history.period());
            for (cell, counts) in counts.cells.iter_mut().enumerate() {
                counts.overflows += u64::from(sources_are_due && stock.would_overflow(cell));
            }
        }
    }

    #[inline(never)]
    pub(super) fn start_round(&mut self, stock: &Stock) {
        if let Some(tape) = &mut self.tape {
            tape.add_frame(stock.cells());
        }
    }

    /// Takes a round's swaps, each as its edge and its slots that want, pay, give and take.
    #[inline(never)]
    pub(super) fn note_swaps(&mut self, swaps: impl Iterator<Item = (usize, [usize; 4])>, run_log: &mut RunLog) {
        for (edge, [_, pays, gives, _]) in swaps {
            if let Some((tape, counts)) = self.tape.as_mut().zip(run_log.cell_counts.as_mut()) {
                tape.note_swap(edge);
                counts.cells[pays / SLOTS].swaps_asked += 1;
                counts.cells[pays / SLOTS].swaps += 1;
                counts.cells[gives / SLOTS].swaps += 1;
            }
            if let Some(log) = &mut run_log.ticks {
                log.note_flow(run_log.tick, self.flow_numbers[pays]);
                log.note_flow(run_log.tick, self.flow_numbers[gives]);
            }
        }
    }

    #[inline(never)]
    pub(super) fn end_tick(&mut self, counts: Counts, stock: &Stock, run_log: &mut RunLog) {
        if let Some(tape) = &mut self.tape {
            tape.end_tick(stock.cells());
        }
        if let Some(log) = &mut run_log.ticks {
            log.note_counts(run_log.tick, counts);
            if counts.reactions > 0 {
                for cell in (0..run_log.cells.len()).filter(|&cell| stock.has_reacted(cell, run_log.tick)) {
                    log.note_reaction(run_log.tick, cell);
                }
            }
        }
    }

    /// Ends the component's run.
    pub(super) fn finish(&mut self, run_log: &mut RunLog) -> ComponentRecording {
        let mut tape = self.tape.clone().unwrap_or_default();
        tape.stop(run_log.history.period());
        ComponentRecording {
            tape,
            ticks: run_log.ticks.as_mut().map(|log| std::mem::take(&mut log.sums)).unwrap_or_default(),
        }
    }
}
