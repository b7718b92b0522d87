//! The results of small components, which recur from board to board.

use foldhash::HashMap;

use super::components::Component;
use super::stepper::ComponentEnd;
use crate::sim::engine::history::History;
use crate::sim::engine::run_log::CellLog;
use crate::sim::engine::{Job, MeasureCounts};
use crate::sim::model::SLOTS;
use crate::sim::score::Counts;

/// The most cells in a component that is remembered. Larger ones hardly ever recur.
const MOST_CELLS: usize = 4;
const MOST_OFFERS: usize = 32;
/// The size at which a thread's memo is full, and starts afresh.
const MOST_BYTES: usize = 24 << 20;

/// What identifies a component: its offers, four bits a slot, padded with 0. No offer is 0, as it cannot want a
/// product.
pub(super) type Key = [u16; MOST_OFFERS];

/// Returns the component's key, or `None` if it is too large for the memo.
pub(super) fn key(component: &Component) -> Option<Key> {
    (component.members.len() <= MOST_CELLS && component.offers.len() <= MOST_OFFERS).then(|| {
        let mut key = Key::default();
        for (packed, offer) in key.iter_mut().zip(&component.offers) {
            *packed = (offer.wants | offer.pays << 4 | offer.gives << 8 | offer.takes << 12) as u16;
        }
        key
    })
}

/// Whether a component gives the same entries in both jobs.
pub(super) fn is_shared_by(job: &Job, other: &Job) -> bool {
    (job.form.template, job.rules, job.wanted.measures) == (other.form.template, other.rules, other.wanted.measures)
        && job.readings == other.readings
}

/// A component at one reading.
#[derive(Clone, Copy, Default)]
struct MemoEntry {
    at_marks: [Counts; 3],
    logs: [CellLog; MOST_CELLS],
    stock: [[u8; SLOTS]; MOST_CELLS],
}

/// The results of the small components run so far, all under the same rules and readings.
#[derive(Default)]
pub(super) struct Memo {
    positions: HashMap<Key, u32>,
    /// For each component in turn, an entry for each reading.
    entries: Vec<MemoEntry>,
    /// The counts for each entry's measures, or none at all if those are not wanted.
    measures: Vec<MeasureCounts>,
    /// The history of each component, or none at all if histories are not being kept.
    pub histories: Histories,
    bytes: usize,
}

impl Memo {
    pub(super) fn clear(&mut self) {
        self.positions.clear();
        self.entries.clear();
        self.measures.clear();
        self.histories.clear();
        self.bytes = 0;
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    pub(super) fn find(&self, key: &Key) -> Option<usize> {
        self.positions.get(key).map(|&position| position as usize)
    }

    /// Remembers one reading of a component that is about to be [inserted](Self::insert).
    pub(super) fn add_reading(&mut self, end: &ComponentEnd<'_>) {
        let mut entry = MemoEntry { at_marks: end.at_marks, ..MemoEntry::default() };
        entry.logs[..end.logs.len()].copy_from_slice(end.logs);
        entry.stock.copy_from_slice(&end.stock[..MOST_CELLS]);
        self.bytes += size_of::<MemoEntry>() + end.measures.map_or(0, size_of_val);
        self.entries.push(entry);
        self.measures.extend(end.measures);
    }

    /// Files the component whose readings have just been added, and returns its position.
    pub(super) fn insert(&mut self, key: Key, history: Option<&History>) -> usize {
        let position = self.positions.len();
        self.bytes += size_of::<(Key, u32)>();
        if let Some(history) = history {
            self.histories.push(history);
            self.bytes += history.bytes();
        }
        self.positions.insert(key, position as u32);
        position
    }

    /// Returns a reading of the component at that position, of a job that has so many.
    pub(super) fn reading(&self, position: usize, reading: usize, readings: usize) -> ComponentEnd<'_> {
        let at = position * readings + reading;
        let entry = &self.entries[at];
        ComponentEnd {
            at_marks: entry.at_marks,
            logs: &entry.logs,
            stock: &entry.stock,
            measures: self.measures.get(at),
        }
    }
}

/// A list of histories that keeps their memory when it is cleared.
#[derive(Default)]
pub(super) struct Histories {
    pool: Vec<History>,
    length: usize,
}

impl Histories {
    pub(super) fn clear(&mut self) {
        self.length = 0;
    }

    pub(super) fn push(&mut self, history: &History) {
        if self.length == self.pool.len() {
            self.pool.push(History::default());
        }
        self.pool[self.length].copy_from(history);
        self.length += 1;
    }

    pub(super) fn as_slice(&self) -> &[History] {
        &self.pool[..self.length]
    }
}
