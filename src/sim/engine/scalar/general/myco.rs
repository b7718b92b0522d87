//! When mycos choose, and how their choices are applied.

use std::collections::VecDeque;

use super::board::Board;
use super::choice::Chooser;
use super::shortage::{Shortage, Surroundings};
use super::sight::{Sights, TOGETHER};
use crate::sim::engine::myco::{MycoList, PATIENCE};
use crate::sim::model::{Adjacency, Scenario};

/// What one myco sees and remembers.
struct Myco {
    around: Surroundings,
    shortage: Shortage,
    /// Whether `around` knows which slots are bridged, as the resources around it stand.
    knows_bridges: bool,
    /// The shortage that it last made a choice for, or decided to put up with.
    known: Shortage,
    /// The tick in which the watch on `shortage` started, if there is one.
    watch: Option<u32>,
    /// The choice that it has made for this pass of the queue.
    prepared: Option<MycoList>,
    /// How often it has entered the queue in this pass.
    entries: usize,
}

/// All the mycos of a board, and the queue in which they apply their choices.
#[derive(Default)]
pub(super) struct MycoWatch {
    /// The mycos, in cell order.
    mycos: Vec<Myco>,
    /// Those that are to apply a choice, as positions in `mycos`.
    queue: VecDeque<usize>,
    /// The cells of those that have changed their resources in the last pass of the queue.
    changed: Vec<usize>,
    sights: Sights,
    chooser: Chooser,
}

impl MycoWatch {
    /// Finds the scenario's mycos, and lets each make its first choice, with its hint.
    pub(super) fn load(&mut self, scenario: &Scenario, adjacency: &Adjacency, board: &mut Board) {
        self.mycos.clear();
        self.sights.reset(scenario);
        let cells: Vec<_> = (0..scenario.cells.len()).filter(|&cell| scenario.cells[cell].kind.is_myco()).collect();
        for cells in cells.chunks(TOGETHER) {
            for (&cell, sight) in cells.iter().zip(self.sights.add(cells, scenario, adjacency)) {
                self.queue.push_back(self.mycos.len());
                self.mycos.push(Myco {
                    around: Surroundings::new(scenario, adjacency, cell, sight),
                    shortage: Shortage::default(),
                    knows_bridges: false,
                    known: Shortage::default(),
                    watch: None,
                    prepared: None,
                    entries: 1,
                });
            }
        }
        self.work_off(true, scenario, adjacency, board);
    }

    /// Lets the mycos react to their shortages before a tick. Returns the cells that have changed their resources.
    pub(super) fn adapt(&mut self, scenario: &Scenario, adjacency: &Adjacency, board: &mut Board) -> &[usize] {
        let tick = board.tick;
        for (at, myco) in self.mycos.iter_mut().enumerate() {
            myco.prepared = None;
            myco.entries = 0;
            if myco.look(board) {
                myco.watch = (myco.shortage != myco.known).then_some(tick);
            } else if myco.watch.is_some_and(|start| tick - start >= PATIENCE) {
                myco.prepared = self
                    .chooser
                    .rater(&myco.around, &self.sights, scenario, adjacency, board)
                    .better_than(&board.states[myco.around.cell]);
                if myco.prepared.is_some() {
                    myco.entries = 1;
                    self.queue.push_back(at);
                } else {
                    myco.accept_shortage();
                }
            }
        }
        self.work_off(false, scenario, adjacency, board);
        &self.changed
    }

    /// Applies the choice of each myco in the queue. A change adds the neighbouring mycos that have no slots to the
    /// queue.
    fn work_off(&mut self, with_hints: bool, scenario: &Scenario, adjacency: &Adjacency, board: &mut Board) {
        self.changed.clear();
        while let Some(at) = self.queue.pop_front() {
            let myco = &mut self.mycos[at];
            let cell = myco.around.cell;
            myco.find_bridges(board);
            let choice = myco.prepared.clone().unwrap_or_else(|| {
                let hint = if with_hints { scenario.hint(cell) } else { MycoList::new() };
                self.chooser.rater(&myco.around, &self.sights, scenario, adjacency, board).choose(&hint).0
            });
            if !board.states[cell].slots.iter().map(|slot| slot.resource).eq(choice.iter().copied()) {
                self.changed.push(cell);
            }
            let differs = board.adopt(cell, &choice);
            myco.look(board);
            myco.accept_shortage();

            for other in myco.around.mycos().filter(|_| differs) {
                let at = self.mycos.partition_point(|myco| myco.around.cell < other);
                self.mycos[at].knows_bridges = false;
                if board.states[other].slots.is_empty()
                    && adjacency.neighbours(cell).any(|neighbour| neighbour == other)
                    && self.mycos[at].entries < board.states.len()
                {
                    self.mycos[at].entries += 1;
                    self.queue.push_back(at);
                }
            }
        }
    }
}

impl Myco {
    #[inline]
    fn find_bridges(&mut self, board: &Board) {
        if !std::mem::replace(&mut self.knows_bridges, true) {
            self.around.find_bridges(board);
        }
    }

    /// Brings `shortage` up to date, and returns whether it has changed.
    #[inline]
    fn look(&mut self, board: &Board) -> bool {
        self.find_bridges(board);
        self.around.update(&mut self.shortage, board)
    }

    /// Makes the present shortage the known one, and ends the watch.
    fn accept_shortage(&mut self) {
        self.known.clone_from(&self.shortage);
        self.watch = None;
    }
}
