//! The results of small components, which recur from board to board.

use std::sync::Arc;

use foldhash::HashMap;

use super::recorder::ComponentRecording;
use super::split::{Component, MAX_MEMO_CELLS, Member};
use super::stepper::ComponentEnd;
use crate::sim::engine::cell_log::CellLog;
use crate::sim::engine::detail::CellTotals;
use crate::sim::engine::history::History;
use crate::sim::engine::{Job, MeasureCounts, RunOutputs};
use crate::sim::model::SLOTS;
use crate::sim::score::Counts;

/// The most offers in a component that is remembered.
const MAX_OFFERS: usize = 32;
/// The size at which a thread's memo is full, and starts afresh.
const MAX_BYTES: usize = 24 << 20;

/// What identifies a component: its members' profiles, and then its offers, four bits a slot. Both are padded with 0. No offer is 0,
/// as it cannot want a product.
pub(super) type MemoKey = [u16; MAX_MEMO_CELLS + MAX_OFFERS];

/// Returns the component's key, or `None` if it is too large for the memo.
pub(super) fn key(component: &Component) -> Option<MemoKey> {
    (component.members.len() <= MAX_MEMO_CELLS && component.offers.len() <= MAX_OFFERS).then(|| {
        let mut key = [0; _];
        for (packed, Member { profile, .. }) in key.iter_mut().zip(&component.members) {
            *packed = u16::from_le_bytes([profile.rate, profile.needs]);
        }
        for (packed, offer) in key[MAX_MEMO_CELLS..].iter_mut().zip(&component.offers) {
            *packed = (offer.wants | offer.pays << 4 | offer.gives << 8 | offer.takes << 12) as u16;
        }
        key
    })
}

/// Whether a component gives the same entries in both jobs.
pub(super) fn is_shared_by(job: &Job, other: &Job) -> bool {
    let common = |job: &Job| {
        let RunOutputs { measures, cell_records, tick_records, .. } = job.outputs;
        // How far a log of ticks can merge flows depends on the size of the board.
        (job.form.template, job.rules, measures, cell_records, tick_records.then_some(job.form.cells))
    };
    common(job) == common(other) && job.points == other.points
}

/// A component at one scoring point.
#[derive(Clone, Copy, Default)]
struct MemoEntry {
    at_marks: [Counts; 3],
    logs: [CellLog; MAX_MEMO_CELLS],
    stock: [[u8; SLOTS]; MAX_MEMO_CELLS],
}

/// The results of the small components run so far, all under the same rules and scoring points.
#[derive(Default)]
pub(super) struct Memo {
    positions: HashMap<MemoKey, u32>,
    /// For each component in turn, an entry for each scoring point.
    entries: Vec<MemoEntry>,
    /// The counts for each entry's measures, or none at all if those are not wanted.
    measures: Vec<MeasureCounts>,
    /// The same for the records: each entry's totals, and each component's recording.
    totals: Vec<[CellTotals; MAX_MEMO_CELLS]>,
    pub recordings: Vec<Arc<ComponentRecording>>,
    /// The history of each component, or none at all if histories are not being kept.
    pub histories: Vec<History>,
    bytes: usize,
}

impl Memo {
    pub(super) fn clear(&mut self) {
        self.positions.clear();
        self.entries.clear();
        self.measures.clear();
        self.totals.clear();
        self.recordings.clear();
        self.histories.clear();
        self.bytes = 0;
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes > MAX_BYTES
    }

    pub(super) fn find(&self, key: &MemoKey) -> Option<usize> {
        self.positions.get(key).map(|&position| position as usize)
    }

    /// Remembers one scoring point of a component that is about to be [inserted](Self::insert).
    pub(super) fn add_point(&mut self, end: &ComponentEnd<'_>) {
        let mut entry = MemoEntry { at_marks: end.at_marks, ..MemoEntry::default() };
        entry.logs[..end.logs.len()].copy_from_slice(end.logs);
        entry.stock.copy_from_slice(&end.stock[..MAX_MEMO_CELLS]);
        self.bytes += size_of::<MemoEntry>() + end.measures.map_or(0, size_of_val);
        self.entries.push(entry);
        self.measures.extend(end.measures);
        if !end.totals.is_empty() {
            self.totals.push(std::array::from_fn(|member| end.totals.get(member).copied().unwrap_or_default()));
            self.bytes += size_of::<[CellTotals; MAX_MEMO_CELLS]>();
        }
    }

    /// Files the component whose scoring points have just been added, and returns its position.
    pub(super) fn insert(
        &mut self,
        key: MemoKey,
        history: Option<&History>,
        recording: Option<ComponentRecording>,
    ) -> usize {
        let position = self.positions.len();
        self.bytes += size_of::<(MemoKey, u32)>();
        if let Some(history) = history {
            self.histories.push(history.clone());
            self.bytes += history.bytes();
        }
        if let Some(recording) = recording {
            self.bytes += recording.tape.bytes() + recording.ticks.bytes();
            self.recordings.push(recording.into());
        }
        self.positions.insert(key, position as u32);
        position
    }

    /// Returns a scoring point of the component at that position, of a job that has so many.
    pub(super) fn point(&self, position: usize, point: usize, points: usize) -> ComponentEnd<'_> {
        let at = position * points + point;
        let entry = &self.entries[at];
        ComponentEnd {
            at_marks: entry.at_marks,
            logs: &entry.logs,
            stock: &entry.stock,
            totals: self.totals.get(at).map_or(&[], |totals| totals),
            measures: self.measures.get(at),
        }
    }
}
