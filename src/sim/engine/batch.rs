//! What the engines are given, and give back, when they run many compact boards.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::holding::Holding;
use super::{CellState, Run};
use crate::sim::model::{BoardForm, CompactBoard, Role, Rules, SLOTS, Slot};

/// Boards to run, numbered from 0. Engines take and finish them in any order.
///
/// An engine asks for a board only when it is about to run it, so a batch need not hold its boards in memory. Boards that
/// [are alike](Self::are_alike) should follow each other, as an engine is chosen once for each such stretch.
pub(crate) trait Batch {
    fn len(&self) -> usize;

    /// How the board of that number is to be run.
    fn job(&self, number: usize) -> &Job;

    /// Whether two boards have equal jobs, and should cost about the same.
    fn are_alike(&self, first: usize, second: usize) -> bool {
        self.job(first) == self.job(second)
    }

    /// Makes `board` the board of that number. It may be asked for more than once. Breaking abandons the run, and is
    /// only for after a stop.
    fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()>;

    /// Takes the result of the board's run at that one of its job's scoring points. A run that is abandoned gives none for
    /// the scoring points that it did not reach. The cells are in cell order, and empty unless the job wants them.
    fn finish(&mut self, number: usize, point: usize, run: Run<&[CellEnd]>);
}

/// All that an engine is told about a run, besides its [`CompactBoard`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Job {
    pub form: BoardForm,
    /// Of these, each scoring point has its own `glow_ttl` and `event_capacity`.
    pub rules: Rules,
    /// There is at least one, and they are sorted.
    pub points: Arc<[ScoringPoint]>,
    pub outputs: RunOutputs,
}

/// When a run's result is taken, and the settings that change the result but no stock. One run can serve many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ScoringPoint {
    pub ticks: u32,
    pub glow_ttl: u32,
    pub event_capacity: u32,
}

impl ScoringPoint {
    pub(crate) fn new(ticks: u32, rules: &Rules) -> Self {
        Self { ticks, glow_ttl: rules.glow_ttl, event_capacity: rules.event_capacity }
    }
}

impl Job {
    /// A job with one scoring point.
    pub(crate) fn new(form: BoardForm, rules: Rules, ticks: u32, outputs: RunOutputs) -> Self {
        Self { form, rules, points: Arc::new([ScoringPoint::new(ticks, &rules)]), outputs }
    }

    /// The length of the run, up to its last scoring point.
    pub(super) fn ticks(&self) -> u32 {
        self.points.last().map_or(0, |point| point.ticks)
    }
}

/// What is wanted of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RunOutputs {
    /// Whether each cell's [`CellEnd`] is wanted, as well as the tally.
    pub cell_ends: bool,
    /// Whether the counts for the measures are.
    pub measures: bool,
    /// Whether each of the two lists of [`Details`](super::Details) is. Those of ticks take one `glow_ttl` for all scoring points.
    pub cell_records: bool,
    pub tick_records: bool,
    /// Whether the tally must say what the event buffer holds, which only the score needs.
    pub buffered: bool,
    /// The most cells that may be strained. Strain only grows, so the run is dropped as soon as there are more.
    pub max_strained: u32,
}

impl RunOutputs {
    pub(crate) const TALLY: Self = Self {
        cell_ends: false,
        measures: false,
        cell_records: false,
        tick_records: false,
        buffered: true,
        max_strained: u32::MAX,
    };
    pub(crate) const CELL_ENDS: Self = Self { cell_ends: true, ..Self::TALLY };

    /// Whether the byte engines need their meters. The records of cells draw on what those count.
    pub(super) fn is_metered(self) -> bool {
        self.measures || self.cell_records
    }

    pub(super) fn has_records(self) -> bool {
        self.cell_records || self.tick_records
    }
}

/// A cell after the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellEnd {
    /// The product's stock, and then each other slot's in their order; 0 for those that it lacks.
    pub stock: [u32; SLOTS],
    pub strain: u64,
}

impl CellEnd {
    pub(super) fn new(holding: Holding, strain: u64) -> Self {
        Self { stock: holding.stock.map(u32::from), strain }
    }
}

impl From<&CellState> for CellEnd {
    fn from(cell: &CellState) -> Self {
        let is_product = |slot: &&Slot| slot.role == Role::SourceOutput;
        let mut slots = cell.slots.iter().filter(is_product).chain(cell.slots.iter().filter(|slot| !is_product(slot)));
        let stock = std::array::from_fn(|_| slots.next().map_or(0, |slot| slot.quantity));
        Self { stock, strain: cell.strain() }
    }
}

impl Run<Vec<CellEnd>> {
    /// Has a batch [take](Batch::finish) it.
    pub(crate) fn hand_to(mut self, batch: &mut dyn Batch, number: usize, point: usize) {
        let ends = std::mem::take(&mut self.cells);
        batch.finish(number, point, self.map_cells(|_| ends.as_slice()));
    }
}

/// A scoring point of a board's run for which a byte engine's counts cannot settle the score. See
/// [`TallyBuilder::finish`](super::tally_builder::TallyBuilder::finish).
pub(super) struct Rerun {
    pub number: usize,
    pub point: usize,
}

/// The result of a run; `None` if it was abandoned, for too much strain or after a stop.
pub(crate) type Outcome = Option<Run<Vec<CellEnd>>>;
