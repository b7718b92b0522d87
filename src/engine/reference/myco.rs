//! When mycos choose, and how their choices are applied.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::choice::View;
use crate::engine::CellState;
use crate::engine::myco::{List, PATIENCE, Rating, Signal};
use crate::model::{Adjacency, Scenario};

#[derive(Default)]
struct Memory {
    known: BTreeSet<Signal>,
    /// A shortage, and the tick in which the watch on it started.
    watch: Option<(BTreeSet<Signal>, u32)>,
}

/// By position in cell order.
pub(super) struct Mycos(BTreeMap<usize, Memory>);

/// One working-off of the queue.
#[derive(Default)]
struct Pass {
    queue: VecDeque<usize>,
    prepared: BTreeMap<usize, List>,
    hints: BTreeMap<usize, List>,
}

impl Mycos {
    pub(super) fn load(scenario: &Scenario, adjacency: &Adjacency, cells: &mut [CellState]) -> Self {
        let mut mycos = Self(BTreeMap::new());
        let mut pass = Pass::default();
        for (myco, cell) in scenario.cells.iter().enumerate().filter(|(_, cell)| cell.kind.is_myco()) {
            mycos.0.insert(myco, Memory::default());
            pass.queue.push_back(myco);
            pass.hints.insert(myco, cell.slots.iter().map(|slot| slot.resource).collect());
        }
        mycos.work_off(pass, scenario, adjacency, cells);
        mycos
    }

    pub(super) fn adapt(&mut self, tick: u32, scenario: &Scenario, adjacency: &Adjacency, cells: &mut [CellState]) {
        let mut pass = Pass::default();
        for (&myco, memory) in &mut self.0 {
            let view = View { scenario, adjacency, cells, myco };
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

    fn work_off(&mut self, mut pass: Pass, scenario: &Scenario, adjacency: &Adjacency, cells: &mut [CellState]) {
        let mut entries: BTreeMap<usize, usize> = pass.queue.iter().map(|&myco| (myco, 1)).collect();
        while let Some(myco) = pass.queue.pop_front() {
            let hint = pass.hints.get(&myco).cloned().unwrap_or_default();
            let choose = || View { scenario, adjacency, cells, myco }.rater().choose(&hint).0;
            let choice = pass.prepared.get(&myco).cloned().unwrap_or_else(choose);
            let changed = cells[myco].adopt(&choice);
            self.0.insert(myco, Memory { known: View { scenario, adjacency, cells, myco }.shortage(), watch: None });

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

fn better_choice(view: &View<'_>) -> Option<List> {
    let rater = view.rater();
    let (choice, rating) = rater.choose(&List::new());
    let present: List = view.cells[view.myco].slots.iter().map(|slot| slot.resource).collect();
    let (present, present_rating) =
        if present.is_empty() { (present, Rating::default()) } else { rater.rate(present, false) };
    (!choice.is_empty() && choice != present && rating.is_worth_leaving(present_rating)).then_some(choice)
}
