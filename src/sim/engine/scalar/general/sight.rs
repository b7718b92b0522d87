//! The weights that mycos give to resources for the cells in their sight. Those for standard cells never change in a run, so they are
//! summed up once, for a vector of mycos at a time.

use std::ops::Range;

use wide::{u8x16, u16x16};

use super::board::Board;
use crate::sim::engine::myco::{Interest, SIGHT};
use crate::sim::model::{Adjacency, NO_RESOURCE, Resource, Role, Scenario};

/// The mycos that look together.
pub(super) const TOGETHER: usize = 16;
const UNSEEN: u8x16 = u8x16::from_array([u8::MAX; TOGETHER]);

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
    // The rest is about the mycos that look together.
    /// The cells that any of them sees, each with its neighbours, padded with itself.
    reached: Vec<(u32, [u32; 4])>,
    /// By cell, whether it is among those, and its steps from each.
    is_reached: Vec<bool>,
    steps: Vec<u8x16>,
    /// The resources and the mycos that any of them sees, with each one's weights.
    resource_weights: Vec<(Resource, [u32; TOGETHER])>,
    myco_weights: Vec<(u32, [u32; TOGETHER])>,
    /// By resource, 1 more than its position in that list, or 0.
    positions: Vec<u16>,
}

/// What a cell that is so many steps from each myco adds for this interest.
#[inline(always)]
fn weights(interest: Interest, steps: u8x16) -> [u32; TOGETHER] {
    let steps = u16x16::from(steps);
    let weight = |steps: u32| u16x16::splat(interest.weight(steps) as u16);
    // From two steps on, a weight falls evenly.
    let from_two = steps - u16x16::splat(2);
    let is_far = from_two.min(u16x16::splat(SIGHT as u16 - 2)).simd_eq(from_two);
    let far = weight(2) - from_two * (weight(2) - weight(3));
    let weights = (is_far & far) | (steps.simd_eq(u16x16::splat(1)) & weight(1));
    let mut widened = [0; TOGETHER];
    for (wide, narrow) in widened.iter_mut().zip(weights.to_array()) {
        *wide = narrow.into();
    }
    widened
}

/// Adds to `list` the entries that have a weight for one of the mycos, and returns where they are.
fn add_seen<T: Copy + Default>(
    list: &mut Vec<(T, u32)>,
    weights: &[(T, [u32; TOGETHER])],
    myco: usize,
) -> Range<usize> {
    let start = list.len();
    let mut end = start;
    list.resize(start + weights.len(), Default::default());
    for (entry, weights) in weights {
        list[end] = (*entry, weights[myco]);
        end += usize::from(weights[myco] > 0);
    }
    list.truncate(end);
    start..end
}

impl Sights {
    pub(super) fn reset(&mut self, scenario: &Scenario) {
        self.fixed.clear();
        self.mycos.clear();
        self.is_reached.resize(scenario.cells.len(), false);
        self.steps.resize(scenario.cells.len(), UNSEEN);
        self.positions.resize(scenario.resources.len(), 0);
    }

    /// Looks at all cells within [`SIGHT`] steps of these mycos, which are at most [`TOGETHER`], and gives the sight of each.
    pub(super) fn add(
        &mut self,
        mycos: &[usize],
        scenario: &Scenario,
        adjacency: &Adjacency,
    ) -> impl Iterator<Item = Sight> {
        self.reach(mycos, adjacency);
        self.count_steps(mycos);
        self.weigh(scenario);
        (0..mycos.len()).map(|myco| Sight {
            fixed: add_seen(&mut self.fixed, &self.resource_weights, myco),
            mycos: add_seen(&mut self.mycos, &self.myco_weights, myco),
        })
    }

    /// Finds the cells that any of the mycos sees, going breadth first.
    fn reach(&mut self, mycos: &[usize], adjacency: &Adjacency) {
        for &myco in mycos {
            self.is_reached[myco] = true;
            self.reached.push((myco as u32, [myco as u32; 4]));
        }
        let mut next = 0;
        for steps in 0..=SIGHT {
            for at in std::mem::replace(&mut next, self.reached.len())..self.reached.len() {
                for (side, cell) in adjacency.neighbours(self.reached[at].0 as usize).enumerate() {
                    self.reached[at].1[side] = cell as u32;
                    if steps < SIGHT && !std::mem::replace(&mut self.is_reached[cell], true) {
                        self.reached.push((cell as u32, [cell as u32; 4]));
                    }
                }
            }
        }
    }

    /// Each pass gets at least one step further.
    fn count_steps(&mut self, mycos: &[usize]) {
        let steps = self.steps.as_mut_slice();
        for (lane, &myco) in mycos.iter().enumerate() {
            steps[myco].as_mut_array()[lane] = 0;
        }
        for _ in 0..SIGHT {
            for &(cell, [a, b, c, d]) in &self.reached {
                let nearest = steps[a as usize].min(steps[b as usize]).min(steps[c as usize].min(steps[d as usize]));
                steps[cell as usize] = steps[cell as usize].min(nearest.saturating_add(u8x16::splat(1)));
            }
        }
    }

    /// Sums up the weights of the cells that are reached, and forgets those.
    fn weigh(&mut self, scenario: &Scenario) {
        self.resource_weights.clear();
        self.myco_weights.clear();
        let mut add = |resource: Resource, weights: &[u32; TOGETHER]| {
            let position = &mut self.positions[usize::from(resource)];
            if *position == 0 {
                self.resource_weights.push((resource, [0; TOGETHER]));
                *position = self.resource_weights.len() as u16;
            }
            for (sum, weight) in self.resource_weights[usize::from(*position - 1)].1.iter_mut().zip(weights) {
                *sum += weight;
            }
        };
        for (cell, _) in self.reached.drain(..) {
            let design = &scenario.cells[cell as usize];
            let steps = std::mem::replace(&mut self.steps[cell as usize], UNSEEN);
            self.is_reached[cell as usize] = false;
            if design.kind.is_myco() {
                self.myco_weights.push((cell, weights(Interest::MycoSlot, steps)));
                continue;
            }
            let (of_output, of_need) = (weights(Interest::Output, steps), weights(Interest::Need, steps));
            for slot in &design.slots {
                match slot.role {
                    Role::SourceOutput => add(slot.resource, &of_output),
                    Role::Need => add(slot.resource, &of_need),
                    Role::AcceptOnly | Role::Catalyst => {}
                }
            }
            for resource in design.sourced_resources() {
                add(resource, &of_output);
            }
        }
        for &(resource, _) in &self.resource_weights {
            self.positions[usize::from(resource)] = 0;
        }
    }

    /// Gives the parts of the resources' weights that come from one myco's sight, as the board stands.
    #[inline]
    pub(super) fn for_each_weight(&self, sight: &Sight, board: &Board, mut add: impl FnMut(Resource, u32)) {
        for &(resource, weight) in &self.fixed[sight.fixed.clone()] {
            add(resource, weight);
        }
        for &(myco, weight) in &self.mycos[sight.mycos.clone()] {
            for resource in board.resources[myco as usize] {
                if resource != NO_RESOURCE {
                    add(resource, weight);
                }
            }
        }
    }
}
