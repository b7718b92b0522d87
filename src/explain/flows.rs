//! When each resource and edge last carried a swap, and how long the circuit lived.

use std::ops::ControlFlow;

use crate::sim::engine::{Event, Observer, TickEnd};
use crate::sim::model::{Adjacency, Scenario};

/// What the win check goes by, as far as the ticks tell; the buffer's length is considered apart.
pub(super) struct Flows {
    /// Ticks, 0 for never.
    pub by_resource: Vec<u32>,
    pub by_edge: Vec<u32>,
    pub longest_life: u32,
    /// The last tick of the first life that was so long.
    pub longest_life_ends: Option<u32>,
    pub last_alive: u32,
}

impl Flows {
    pub(super) fn new(scenario: &Scenario, adjacency: &Adjacency) -> Self {
        Self {
            by_resource: vec![0; scenario.resources.len()],
            by_edge: vec![0; adjacency.edges.len()],
            longest_life: 0,
            longest_life_ends: None,
            last_alive: 0,
        }
    }
}

impl Observer for Flows {
    fn event(&mut self, tick: u32, event: Event) {
        if let Event::Swap(swap) = event {
            self.by_edge[swap.edge] = tick;
            self.by_resource[usize::from(swap.pays)] = tick;
            self.by_resource[usize::from(swap.gets)] = tick;
        }
    }

    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
        if moment.life.sustained_ticks > self.longest_life {
            self.longest_life = moment.life.sustained_ticks;
            self.longest_life_ends = Some(moment.tick);
        }
        if moment.life.sustained_ticks > 0 {
            self.last_alive = moment.tick;
        }
        ControlFlow::Continue(())
    }
}
