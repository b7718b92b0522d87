//! When mycos choose. A myco works its shortage out again only if a slot near it has emptied, filled or changed.

use std::collections::VecDeque;

use arrayvec::ArrayVec;

use super::choice::{Chooser, Surroundings};
use crate::engine::CellState;
use crate::engine::myco::{List, PATIENCE, Signal};
use crate::model::{Adjacency, Scenario};

/// A myco's urgent signals, sorted. Twelve cells, of four slots each, lie within two steps.
type Shortage = ArrayVec<Signal, 48>;

/// What one myco sees and remembers.
struct Myco {
    around: Surroundings,
    shortage: Shortage,
    /// The empty slots, and the count of changed lists, from which `shortage` was worked out.
    seen: Option<(u64, u64)>,
    /// The shortage that it last made a choice for, or decided to put up with.
    known: Shortage,
    /// The tick in which the watch on `shortage` started, if there is one.
    watch: Option<u32>,
    /// The choice that it has made for this pass of the queue.
    prepared: Option<List>,
    /// How often it has entered the queue in this pass.
    entries: usize,
}

/// All the mycos of a board, and the queue in which they apply their choices.
#[derive(Default)]
pub(super) struct Mycos {
    /// The mycos, in cell order.
    mycos: Vec<Myco>,
    /// Those that are to apply a choice, as positions in `mycos`.
    queue: VecDeque<usize>,
    /// How often any myco has changed its resources.
    changes: u64,
    chooser: Chooser,
}

impl Mycos {
    /// Finds the scenario's mycos, and lets each make its first choice, with its hint.
    pub(super) fn load(&mut self, scenario: &Scenario, adjacency: &Adjacency, cells: &mut [CellState]) {
        self.mycos.clear();
        for cell in (0..cells.len()).filter(|&cell| cells[cell].kind.is_myco()) {
            self.queue.push_back(self.mycos.len());
            let around = Surroundings::new(scenario, adjacency, cell);
            let shortage = Shortage::new();
            let known = Shortage::new();
            self.mycos.push(Myco { around, shortage, seen: None, known, watch: None, prepared: None, entries: 1 });
        }
        self.work_off(true, scenario, adjacency, cells);
    }

    /// Lets the mycos react to their shortages before a tick. Returns whether any has other resources than before.
    pub(super) fn adapt(
        &mut self,
        tick: u32,
        scenario: &Scenario,
        adjacency: &Adjacency,
        cells: &mut [CellState],
    ) -> bool {
        for (at, myco) in self.mycos.iter_mut().enumerate() {
            myco.prepared = None;
            myco.entries = 0;
            if myco.look(self.changes, cells) {
                myco.watch = (myco.shortage != myco.known).then_some(tick);
            } else if myco.watch.is_some_and(|start| tick - start >= PATIENCE) {
                myco.prepared =
                    self.chooser.rater(&myco.around, scenario, adjacency, cells).better_than(&cells[myco.around.cell]);
                if myco.prepared.is_some() {
                    myco.entries = 1;
                    self.queue.push_back(at);
                } else {
                    myco.accept_shortage();
                }
            }
        }
        let changes = self.changes;
        self.work_off(false, scenario, adjacency, cells);
        self.changes != changes
    }

    /// Applies the choice of each myco in the queue. A change adds the neighbouring mycos that have no slots to the
    /// queue.
    fn work_off(&mut self, with_hints: bool, scenario: &Scenario, adjacency: &Adjacency, cells: &mut [CellState]) {
        while let Some(at) = self.queue.pop_front() {
            let myco = &mut self.mycos[at];
            let cell = myco.around.cell;
            let choice = myco.prepared.clone().unwrap_or_else(|| {
                let hint = if with_hints { scenario.hint(cell) } else { List::new() };
                self.chooser.rater(&myco.around, scenario, adjacency, cells).choose(&hint).0
            });
            self.changes += u64::from(!cells[cell].slots.iter().map(|slot| slot.resource).eq(choice.iter().copied()));
            let differs = cells[cell].adopt(&choice);
            myco.look(self.changes, cells);
            myco.accept_shortage();

            for neighbour in
                adjacency.neighbours(cell).filter(|&neighbour| differs && cells[neighbour].slots.is_empty())
            {
                let at = self.mycos.partition_point(|myco| myco.around.cell < neighbour);
                if self.mycos[at].entries < cells.len() {
                    self.mycos[at].entries += 1;
                    self.queue.push_back(at);
                }
            }
        }
    }
}

impl Myco {
    /// Brings `shortage` up to date, and returns whether it has changed.
    fn look(&mut self, changes: u64, cells: &[CellState]) -> bool {
        let seen = Some((self.around.empty_slots(cells), changes));
        if std::mem::replace(&mut self.seen, seen) == seen {
            return false;
        }
        let mut shortage = Shortage::new();
        self.around.for_each_signal(cells, true, |signal| shortage.push(signal));
        shortage.sort_unstable();
        let changed = shortage != self.shortage;
        self.shortage = shortage;
        changed
    }

    /// Makes the present shortage the known one, and ends the watch.
    fn accept_shortage(&mut self) {
        self.known.clone_from(&self.shortage);
        self.watch = None;
    }
}
