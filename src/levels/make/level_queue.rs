//! The levels of one `levels make`, from the threads that finish them in any order to a caller who gets them in order.

use std::collections::BTreeMap;
use std::time::Duration;

use super::MakeOutcome;
use super::level_store::{LevelStore, file_name};
use super::size::Size;
use crate::levels::files::Provenance;
use crate::levels::proven::ProvenLevel;
use crate::support::{ErrorKind, Progress, Result, RunOptions};

/// What has come of the work on one level.
pub(super) enum Attempted {
    Made { level: ProvenLevel, provenance: Provenance, elapsed: Duration },
    Failed(MakeOutcome),
    Stopped,
}

/// Saves each level as it comes. It only waits for lower ones of its own size, which it could be a copy of: so it is always
/// the same one of two copies that is kept.
pub(super) struct LevelQueue<'a> {
    store: LevelStore<'a>,
    options: &'a RunOptions,
    each: &'a mut dyn FnMut(Result<MakeOutcome>) -> Result<()>,
    /// The levels that are still to be saved: those that are being made, and those that have `arrived`.
    open: BTreeMap<u32, Size>,
    arrived: BTreeMap<u32, Attempted>,
    /// How the others went, until all before them have been handed over.
    outcomes: BTreeMap<u32, Result<MakeOutcome>>,
    done: u64,
    done_before: u64,
    total: u64,
}

impl<'a> LevelQueue<'a> {
    pub(super) fn new(
        store: LevelStore<'a>,
        to_make: &[(u32, Size)],
        kept: BTreeMap<u32, Result<MakeOutcome>>,
        options: &'a RunOptions,
        each: &'a mut dyn FnMut(Result<MakeOutcome>) -> Result<()>,
    ) -> Self {
        let done = kept.len() as u64;
        let total = done + to_make.len() as u64;
        let open = to_make.iter().copied().collect();
        Self { store, options, each, open, arrived: BTreeMap::new(), outcomes: kept, done, done_before: done, total }
    }

    pub(super) fn take(&mut self, number: u32, attempted: Attempted) -> Result<()> {
        self.arrived.insert(number, attempted);
        let of_its_size = self.open.iter().filter(|&(_, size)| *size == self.open[&number]);
        for number in of_its_size.map(|(&number, _)| number).collect::<Vec<_>>() {
            let Some(attempted) = self.arrived.remove(&number) else { break };
            self.open.remove(&number);
            self.save(number, attempted)?;
        }
        self.hand_over()
    }

    fn save(&mut self, number: u32, attempted: Attempted) -> Result<()> {
        let outcome = match attempted {
            Attempted::Made { level, provenance, elapsed } => match self.store.save(level, &provenance) {
                Err(error) if error.kind() == ErrorKind::Failed => return Err(error),
                outcome => outcome.map(|outcome| MakeOutcome { elapsed, ..outcome }),
            },
            Attempted::Failed(outcome) => self.store.keep_existing(number).unwrap_or(Ok(outcome)),
            Attempted::Stopped => return Ok(()),
        };
        self.outcomes.insert(number, outcome);
        self.done += 1;
        self.options.report(Progress::Runs { done: self.done, done_before: self.done_before, total: self.total });
        Ok(())
    }

    /// Hands over all the outcomes that no open level comes before.
    pub(super) fn hand_over(&mut self) -> Result<()> {
        let first_open = self.open.keys().next().copied().unwrap_or(u32::MAX);
        while let Some(first) = self.outcomes.first_entry().filter(|first| *first.key() < first_open) {
            let (number, outcome) = first.remove_entry();
            (self.each)(outcome.map(|outcome| MakeOutcome {
                name: file_name(number),
                number: Some(number),
                ..outcome
            }))?;
        }
        Ok(())
    }

    /// Whether every level has an outcome. Only a stop leaves some without.
    pub(super) fn is_done(&self) -> bool {
        self.done == self.total
    }
}
