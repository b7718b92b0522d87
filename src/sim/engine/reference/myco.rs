//! When mycos choose, and how their choices are applied.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::choice::MycoView;
use crate::sim::engine::CellState;
use crate::sim::engine::myco::{MycoList, PATIENCE, Rating, Signal};
use crate::sim::model::{Adjacency, Scenario};

/// What a myco remembers from tick to tick.
#[derive(Default)]
struct Memory {
    /// The shortage that it last made a choice for, or decided to put up with.
    known: BTreeSet<Signal>,
    /// A shortage, and the tick in which the watch on it started.
    watch: Option<(BTreeSet<Signal>, u32)>,
}

/// Each myco's memory, by its position in cell order.
pub(super) struct Mycos(BTreeMap<usize, Memory>);

/// One pass through the queue of mycos, with the choices that they have prepared and the hints that they may use.
#[derive(Default)]
struct Pass {
    queue: VecDeque<usize>,
    prepared: BTreeMap<usize, MycoList>,
    hints: BTreeMap<usize, MycoList>,
}

impl Mycos {
    /// Finds the scenario's mycos, and lets each make its first choice, with its hint.
    pub(super) fn load(scenario: &Scenario, adjacency: &Adjacency, cells: &mut [CellState]) -> Self {
        let mut mycos = Self(BTreeMap::new());
        let mut pass = Pass::default();
        for myco in (0..cells.len()).filter(|&cell| cells[cell].kind.is_myco()) {
            mycos.0.insert(myco, Memory::default());
            pass.queue.push_back(myco);
            pass.hints.insert(myco, scenario.hint(myco));
        }
        mycos.work_off(pass, scenario, adjacency, cells);
        mycos
    }

    /// Lets the mycos react to their shortages before a tick.
    pub(super) fn adapt(&mut self, tick: u32, scenario: &Scenario, adjacency: &Adjacency, cells: &mut [CellState]) {
        let mut pass = Pass::default();
        for (&myco, memory) in &mut self.0 {
            let view = MycoView { scenario, adjacency, cells, myco };
            let shortage = view.shortage();
            match &memory.watch {
                _ if shortage == memory.known => memory.watch = None,
                Some((watched, start)) if *watched == shortage && tick - start < PATIENCE => {}
                Some((watched, _)) if *watched == shortage => match better_choice(&view) {
                    Some(choice) => {
                        pass.prepared.insert(myco, choice);
                        pass.queue.push_back(myco);
                    }
                    None => *memory = Memory { known: shortage, watch: None },
                },
                _ => memory.watch = Some((shortage, tick)),
            }
        }
        self.work_off(pass, scenario, adjacency, cells);
    }

    /// Applies the choice of each myco in the queue. A change adds the neighbouring mycos that have no slots to the
    /// queue.
    fn work_off(&mut self, mut pass: Pass, scenario: &Scenario, adjacency: &Adjacency, cells: &mut [CellState]) {
        let mut entries: BTreeMap<usize, usize> = pass.queue.iter().map(|&myco| (myco, 1)).collect();
        while let Some(myco) = pass.queue.pop_front() {
            let hint = pass.hints.get(&myco).cloned().unwrap_or_default();
            let choose = || MycoView { scenario, adjacency, cells, myco }.rater().choose(&hint).0;
            let choice = pass.prepared.get(&myco).cloned().unwrap_or_else(choose);
            let changed = cells[myco].adopt(&choice);
            self.0
                .insert(myco, Memory { known: MycoView { scenario, adjacency, cells, myco }.shortage(), watch: None });

            for neighbour in adjacency.neighbours(myco).filter(|&cell| changed && cells[cell].slots.is_empty()) {
                let entered = entries.entry(neighbour).or_default();
                if *entered < cells.len() {
                    *entered += 1;
                    pass.queue.push_back(neighbour);
                }
            }
        }
    }
}

/// Returns the myco's choice, if that is worth leaving its present list for.
fn better_choice(view: &MycoView<'_>) -> Option<MycoList> {
    let rater = view.rater();
    let (choice, rating) = rater.choose(&MycoList::new());
    let present: MycoList = view.cells[view.myco].slots.iter().map(|slot| slot.resource).collect();
    let (present, present_rating) =
        if present.is_empty() { (present, Rating::default()) } else { rater.rate(present, false) };
    (!choice.is_empty() && choice != present && rating.is_worth_leaving(present_rating)).then_some(choice)
}
