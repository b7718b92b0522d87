//! Watching a run. Every method does nothing by default, so an absent observer costs nothing.

use std::ops::ControlFlow;

use super::CellState;
use crate::sim::Life;
use crate::sim::model::Resource;
use crate::sim::score::Counts;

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

/// The cells of a run. An engine may keep them in another form, and only make their states when it is asked.
pub(crate) trait Cells {
    fn states(&mut self) -> &[CellState];

    fn glowing(&mut self) -> usize {
        self.states().iter().filter(|cell| cell.glows()).count()
    }
}

impl Cells for Vec<CellState> {
    fn states(&mut self) -> &[CellState] {
        self
    }
}

/// The board at the end of a tick.
pub(crate) struct TickEnd<'a> {
    pub tick: u32,
    pub cells: &'a mut dyn Cells,
    /// Those of this tick.
    pub counts: Counts,
    pub strained_cells: u32,
    pub life: Life,
    /// 0 unless the observer [wants it](Observer::wants_score).
    pub score: i64,
}

#[expect(unused_variables)]
pub(crate) trait Observer {
    fn wants_score(&self) -> bool {
        false
    }

    /// One that ignores them all can say so, to save time.
    fn wants_events(&self) -> bool {
        true
    }

    fn wants_offers(&self) -> bool {
        false
    }

    /// Before tick 1, the mycos having chosen.
    fn loaded(&mut self, cells: &mut dyn Cells) {}

    /// `used` says which edges have carried a swap in this tick.
    fn round_starts(&mut self, cells: &mut dyn Cells, used: &[bool]) {}

    /// An offer exists in this round, for the asker's slot `want`. Only an observer that [wants them](Self::wants_offers) is sure to
    /// hear of it.
    fn offer(&mut self, edge: usize, asker: usize, want: usize) {}

    fn event(&mut self, tick: u32, event: Event) {}

    /// Breaking abandons the run.
    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// No observer.
impl Observer for () {
    fn wants_events(&self) -> bool {
        false
    }
}

impl<T: Observer + ?Sized> Observer for &mut T {
    fn wants_score(&self) -> bool {
        T::wants_score(self)
    }

    fn wants_events(&self) -> bool {
        T::wants_events(self)
    }

    fn wants_offers(&self) -> bool {
        T::wants_offers(self)
    }

    fn loaded(&mut self, cells: &mut dyn Cells) {
        T::loaded(self, cells);
    }

    fn round_starts(&mut self, cells: &mut dyn Cells, used: &[bool]) {
        T::round_starts(self, cells, used);
    }

    fn offer(&mut self, edge: usize, asker: usize, want: usize) {
        T::offer(self, edge, asker, want);
    }

    fn event(&mut self, tick: u32, event: Event) {
        T::event(self, tick, event);
    }

    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
        T::tick_ends(self, moment)
    }
}

impl<T: Observer> Observer for Option<T> {
    fn wants_score(&self) -> bool {
        self.as_ref().is_some_and(T::wants_score)
    }

    fn wants_events(&self) -> bool {
        self.as_ref().is_some_and(T::wants_events)
    }

    fn wants_offers(&self) -> bool {
        self.as_ref().is_some_and(T::wants_offers)
    }

    fn loaded(&mut self, cells: &mut dyn Cells) {
        if let Some(observer) = self {
            observer.loaded(cells);
        }
    }

    fn round_starts(&mut self, cells: &mut dyn Cells, used: &[bool]) {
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

    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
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

    fn wants_events(&self) -> bool {
        self.0.wants_events() || self.1.wants_events()
    }

    fn wants_offers(&self) -> bool {
        self.0.wants_offers() || self.1.wants_offers()
    }

    fn loaded(&mut self, cells: &mut dyn Cells) {
        self.0.loaded(cells);
        self.1.loaded(cells);
    }

    fn round_starts(&mut self, cells: &mut dyn Cells, used: &[bool]) {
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

    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
        self.0.tick_ends(moment)?;
        self.1.tick_ends(moment)
    }
}

/// Abandons a run once more cells than this are strained.
pub(crate) struct StrainLimit(pub u32);

impl Observer for StrainLimit {
    fn wants_events(&self) -> bool {
        false
    }

    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
        if moment.strained_cells > self.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Observer for crate::support::Stop {
    fn wants_events(&self) -> bool {
        false
    }

    fn tick_ends(&mut self, _: &mut TickEnd<'_>) -> ControlFlow<()> {
        if self.is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
