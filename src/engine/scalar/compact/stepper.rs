//! Steps one component until it ends or cycles.

use wide::u8x16;

use super::components::Component;
use super::few::Few;
use super::many::Many;
use super::stock::Stock;
use crate::engine::bytes::ByteRules;
use crate::engine::ledger::Ledger;
use crate::scenario::Parameters;
use crate::score::Counts;
use crate::stop::Stop;

#[derive(Default)]
pub(super) struct Stepper {
    pub ledger: Ledger,
    pub stock: Stock,
    snapshot: Vec<u8x16>,
    few: Few,
    many: Many,
}

impl Stepper {
    /// Returns false if it gives up, as more than `most_strained` cells are strained or `stop` asks it to.
    pub(super) fn run(
        &mut self,
        component: &Component,
        parameters: &Parameters,
        rules: &ByteRules,
        most_strained: u32,
        stop: &Stop,
    ) -> bool {
        let (cells, most_strained) = (component.members.len(), most_strained as usize);
        self.ledger.restart(parameters, cells);
        self.stock.restart(cells, parameters.needs as usize, rules);
        self.snapshot.clear();
        self.snapshot.extend(self.stock.vectors());
        let has_few = self.few.load(component);
        if !has_few {
            self.many.load(component);
        }

        while !self.ledger.is_finished() {
            self.ledger.tick += 1;
            let mut counts = Counts {
                overflows: if self.ledger.sources_are_due() { self.stock.produce() } else { 0 },
                ..Counts::default()
            };
            self.few.start_tick();
            for _ in 0..parameters.settings.swap_rounds {
                let swaps = match has_few {
                    true => self.few.round(rules.max_swap, &mut self.stock, &mut self.ledger),
                    false => self.many.round(rules.max_swap, &mut self.stock, &mut self.ledger),
                };
                counts.swaps += swaps;
                if swaps == 0 {
                    break;
                }
            }
            (counts.reactions, counts.unmet_needs) = self.stock.react(self.ledger.tick);
            self.ledger.history.record(counts);
            self.review(most_strained < cells);
            let strained = || self.ledger.cells.iter().filter(|log| log.strain > 0).count();
            if (most_strained < cells && strained() > most_strained) || stop.is_requested() {
                return false;
            }
        }
        true
    }

    /// Looks for a cycle after a tick, and updates the cells' logs when that is due or `forced`.
    #[inline]
    fn review(&mut self, forced: bool) {
        let Self { ledger, stock, snapshot, .. } = self;
        let repeats = stock.vectors().iter().zip(&*snapshot).all(|(now, then)| now == then) && ledger.could_cycle();
        if forced || repeats || ledger.wants_snapshot() || ledger.is_finished() || ledger.tick.is_multiple_of(128) {
            stock.collect_notes(&mut ledger.cells);
            if repeats {
                ledger.skip_cycles();
            } else if ledger.wants_snapshot() {
                ledger.note_snapshot();
                snapshot.copy_from_slice(stock.vectors());
            }
        }
    }
}
