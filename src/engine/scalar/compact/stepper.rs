//! Steps one component until it ends or cycles.

use super::components::Component;
use super::large_component::LargeComponent;
use super::small_component::SmallComponent;
use super::stock::Stock;
use crate::engine::Job;
use crate::engine::bytes::ByteRules;
use crate::engine::run_log::{CellLog, RunLog};
use crate::model::SLOTS;
use crate::score::Counts;
use crate::stop::Stop;

/// A component at a reading.
pub(super) struct ComponentEnd<'a> {
    pub at_marks: [Counts; 3],
    /// Both are by member, and may be longer.
    pub logs: &'a [CellLog],
    pub stock: &'a [[u8; SLOTS]],
}

/// Runs components one after another, and holds the log and the stock of the last.
#[derive(Default)]
pub(super) struct Stepper {
    pub run_log: RunLog,
    stock: Stock,
    is_small: bool,
    small: SmallComponent,
    large: LargeComponent,
}

impl Stepper {
    pub(super) fn start(&mut self, component: &Component, job: &Job, byte_rules: &ByteRules) {
        let cells = component.members.len();
        self.run_log.restart(job, cells);
        self.stock.restart(cells, job.form.template.needs as usize, byte_rules);
        self.is_small = self.small.load(component);
        if !self.is_small {
            self.large.load(component);
        }
    }

    /// Runs on to the next of the job's readings, which has that position. Returns `None` if it gives up, as more than
    /// `most_strained` cells are strained or `stop` asks it to.
    pub(super) fn run_to(
        &mut self,
        reading: usize,
        job: &Job,
        byte_rules: &ByteRules,
        most_strained: u32,
        stop: &Stop,
    ) -> Option<ComponentEnd<'_>> {
        let cells = self.run_log.cells.len();
        let most_strained = most_strained as usize;
        self.run_log.head_for(reading);
        while !self.run_log.is_at_reading() {
            self.run_log.tick += 1;
            let mut counts = Counts {
                overflows: if self.run_log.sources_are_due() { self.stock.produce() } else { 0 },
                ..Counts::default()
            };
            self.small.start_tick();
            for _ in 0..job.rules.swap_rounds {
                let swaps = match self.is_small {
                    true => self.small.round(byte_rules.max_swap, &mut self.stock, &mut self.run_log),
                    false => self.large.round(byte_rules.max_swap, &mut self.stock, &mut self.run_log),
                };
                counts.swaps += swaps;
                if swaps == 0 {
                    break;
                }
            }
            (counts.reactions, counts.unmet_needs) = self.stock.react(self.run_log.tick);
            self.run_log.end_tick(counts, self.stock.equals_snapshot(), most_strained < cells, &mut self.stock);
            let strained = || self.run_log.cells.iter().filter(|log| log.strain > 0).count();
            if (most_strained < cells && strained() > most_strained) || stop.is_requested() {
                return None;
            }
        }
        let at_marks = self.run_log.history.at_marks(self.run_log.tick);
        Some(ComponentEnd { at_marks, logs: &self.run_log.cells, stock: self.stock.cells() })
    }
}
