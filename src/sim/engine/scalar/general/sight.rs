//! The weights that mycos give to resources for the cells in their sight. Those for standard cells never change in a
//! run, so they are summed up once.

use std::ops::Range;

use crate::sim::engine::CellState;
use crate::sim::engine::myco::{Interest, SIGHT};
use crate::sim::model::{Adjacency, Resource, Role, Scenario};

/// One myco's part of the lists of [`Sights`].
pub(super) struct Sight {
    fixed: Range<usize>,
    mycos: Range<usize>,
}

/// What all the mycos of a board see.
#[derive(Default)]
pub(super) struct Sights {
    /// The weights of resources for the standard cells.
    fixed: Vec<(Resource, u32)>,
    /// The other mycos, each with the weight that one of its slots adds.
    mycos: Vec<(u32, u32)>,
    /// Working memory, which is all false and 0 between calls: whether each cell has been reached, and each resource's weight.
    visited: Vec<bool>,
    weights: Vec<u32>,
    /// The cells reached, each with its steps from the myco.
    reached: Vec<(usize, u32)>,
}

impl Sights {
    pub(super) fn reset(&mut self, scenario: &Scenario) {
        self.fixed.clear();
        self.mycos.clear();
        self.visited.resize(scenario.cells.len(), false);
        self.weights.resize(scenario.resources.len(), 0);
    }

    /// Looks at all cells within [`SIGHT`] steps of a myco, going breadth first.
    pub(super) fn add(&mut self, myco: usize, scenario: &Scenario, adjacency: &Adjacency) -> Sight {
        let first_fixed = self.fixed.len();
        let first_myco = self.mycos.len();
        self.visited[myco] = true;
        self.reached.push((myco, 0));
        let mut next = 0;
        while let Some(&(from, steps)) = self.reached.get(next).filter(|&&(_, steps)| steps < SIGHT) {
            next += 1;
            for cell in adjacency.neighbours(from) {
                if !std::mem::replace(&mut self.visited[cell], true) {
                    self.reached.push((cell, steps + 1));
                    self.weigh(cell, steps + 1, scenario);
                }
            }
        }
        for (cell, _) in self.reached.drain(..) {
            self.visited[cell] = false;
        }
        for (resource, weight) in &mut self.fixed[first_fixed..] {
            *weight = std::mem::take(&mut self.weights[usize::from(*resource)]);
        }
        Sight { fixed: first_fixed..self.fixed.len(), mycos: first_myco..self.mycos.len() }
    }

    fn weigh(&mut self, cell: usize, steps: u32, scenario: &Scenario) {
        let design = &scenario.cells[cell];
        if design.kind.is_myco() {
            return self.mycos.push((cell as u32, Interest::MycoSlot.weight(steps)));
        }
        let mut add = |resource: Resource, interest: Interest| {
            let weight = &mut self.weights[usize::from(resource)];
            if *weight == 0 {
                self.fixed.push((resource, 0));
            }
            *weight += interest.weight(steps);
        };
        for slot in &design.slots {
            match slot.role {
                Role::SourceOutput => add(slot.resource, Interest::Output),
                Role::Need => add(slot.resource, Interest::Need),
                Role::AcceptOnly | Role::Catalyst => {}
            }
        }
        for resource in design.sourced_resources() {
            add(resource, Interest::Output);
        }
    }

    /// Gives the parts of the resources' weights that come from one myco's sight, as the board stands.
    pub(super) fn for_each_weight(&self, sight: &Sight, cells: &[CellState], mut add: impl FnMut(Resource, u32)) {
        for &(resource, weight) in &self.fixed[sight.fixed.clone()] {
            add(resource, weight);
        }
        for &(myco, weight) in &self.mycos[sight.mycos.clone()] {
            for slot in &cells[myco as usize].slots {
                add(slot.resource, weight);
            }
        }
    }
}
