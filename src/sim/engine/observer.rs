//! Watching a run. Every method does nothing by default, so an absent observer costs nothing.

use std::ops::ControlFlow;

use super::CellState;
use super::state::strained_cells;
use crate::sim::Life;
use crate::sim::model::Resource;

/// Cells are named by their position in cell order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Overflow { cell: usize, resource: Resource, lost: u32 },
    Swap(Swap),
    Reaction { cell: usize },
    UnmetNeed { cell: usize, slot: usize },
    Won,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Swap {
    pub edge: usize,
    pub asker: usize,
    pub giver: usize,
    pub pays: Resource,
    pub gets: Resource,
    /// Before fees.
    pub amount: u32,
}

/// The board at the end of a tick.
pub(crate) struct TickEnd<'a> {
    pub tick: u32,
    pub cells: &'a [CellState],
    pub life: Life,
    /// 0 unless the observer [wants it](Observer::wants_score).
    pub score: i64,
}

#[expect(unused_variables)]
pub(crate) trait Observer {
    fn wants_score(&self) -> bool {
        false
    }

    /// Before tick 1, the mycos having chosen.
    fn loaded(&mut self, cells: &[CellState]) {}

    /// `used` says which edges have carried a swap in this tick.
    fn round_starts(&mut self, cells: &[CellState], used: &[bool]) {}

    /// An offer exists in this round, for the asker's slot `want`.
    fn offer(&mut self, edge: usize, asker: usize, want: usize) {}

    fn event(&mut self, tick: u32, event: Event) {}

    /// Breaking abandons the run.
    fn tick_ends(&mut self, moment: &TickEnd<'_>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// No observer.
impl Observer for () {}

impl<T: Observer + ?Sized> Observer for &mut T {
    fn wants_score(&self) -> bool {
        T::wants_score(self)
    }

    fn loaded(&mut self, cells: &[CellState]) {
        T::loaded(self, cells);
    }

    fn round_starts(&mut self, cells: &[CellState], used: &[bool]) {
        T::round_starts(self, cells, used);
    }

    fn offer(&mut self, edge: usize, asker: usize, want: usize) {
        T::offer(self, edge, asker, want);
    }

    fn event(&mut self, tick: u32, event: Event) {
        T::event(self, tick, event);
    }

    fn tick_ends(&mut self, moment: &TickEnd<'_>) -> ControlFlow<()> {
        T::tick_ends(self, moment)
    }
}

impl<T: Observer> Observer for Option<T> {
    fn wants_score(&self) -> bool {
        self.as_ref().is_some_and(T::wants_score)
    }

    fn loaded(&mut self, cells: &[CellState]) {
        if let Some(observer) = self {
            observer.loaded(cells);
        }
    }

    fn round_starts(&mut self, cells: &[CellState], used: &[bool]) {
        if let Some(observer) = self {
            observer.round_starts(cells, used);
        }
    }

    fn offer(&mut self, edge: usize, asker: usize, want: usize) {
        if let Some(observer) = self {
            observer.offer(edge, asker, want);
        }
    }

    fn event(&mut self, tick: u32, event: Event) {
        if let Some(observer) = self {
            observer.event(tick, event);
        }
    }

    fn tick_ends(&mut self, moment: &TickEnd<'_>) -> ControlFlow<()> {
        if let Some(observer) = self {
            observer.tick_ends(moment)?;
        }
        ControlFlow::Continue(())
    }
}

impl<A: Observer, B: Observer> Observer for (A, B) {
    fn wants_score(&self) -> bool {
        self.0.wants_score() || self.1.wants_score()
    }

    fn loaded(&mut self, cells: &[CellState]) {
        self.0.loaded(cells);
        self.1.loaded(cells);
    }

    fn round_starts(&mut self, cells: &[CellState], used: &[bool]) {
        self.0.round_starts(cells, used);
        self.1.round_starts(cells, used);
    }

    fn offer(&mut self, edge: usize, asker: usize, want: usize) {
        self.0.offer(edge, asker, want);
        self.1.offer(edge, asker, want);
    }

    fn event(&mut self, tick: u32, event: Event) {
        self.0.event(tick, event);
        self.1.event(tick, event);
    }

    fn tick_ends(&mut self, moment: &TickEnd<'_>) -> ControlFlow<()> {
        self.0.tick_ends(moment)?;
        self.1.tick_ends(moment)
    }
}

/// Abandons a run once more cells than this are strained.
pub(crate) struct StrainLimit(pub u32);

impl Observer for StrainLimit {
    fn tick_ends(&mut self, moment: &TickEnd<'_>) -> ControlFlow<()> {
        let can_exceed = (self.0 as usize) < moment.cells.len();
        if can_exceed && strained_cells(moment.cells) > self.0 as usize {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}

impl Observer for crate::support::Stop {
    fn tick_ends(&mut self, _: &TickEnd<'_>) -> ControlFlow<()> {
        if self.is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
