//! How far the needs of a layout are from their makers.

use std::collections::VecDeque;

use crate::sim::model::{Adjacency, Role, Scenario};

/// A layout's needs, counted by their shortest route. That leads through cells which need the resource too, or mycos.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Routes {
    pub next_door: usize,
    /// Two or more steps away.
    pub relayed: usize,
    /// The cell and the slot of each need that has no route. It could only live on the stock that a myco gets as it chooses.
    pub cut_off: Vec<[usize; 2]>,
}

impl Routes {
    pub(super) fn of(layout: &Scenario, adjacency: &Adjacency) -> Self {
        let cells = &layout.cells;
        let mut routes = Self::default();
        let mut steps = vec![None; cells.len()];
        let mut queue = VecDeque::new();
        for resource in 0..layout.resources.len() as u16 {
            let slot_for = |cell: usize, role: Role| {
                cells[cell].slots.iter().position(|slot| slot.resource == resource && slot.role == role)
            };
            steps.fill(None);
            queue.extend(
                (0..cells.len()).filter(|&cell| slot_for(cell, Role::SourceOutput).is_some()).map(|cell| (cell, 0)),
            );
            while let Some((cell, distance)) = queue.pop_front() {
                if steps[cell].is_none() {
                    steps[cell] = Some(distance);
                    let passes = |&next: &usize| cells[next].kind.is_myco() || slot_for(next, Role::Need).is_some();
                    queue.extend(adjacency.neighbours(cell).filter(passes).map(|next| (next, distance + 1)));
                }
            }
            for cell in (0..cells.len()).filter(|&cell| !cells[cell].kind.is_myco()) {
                match (slot_for(cell, Role::Need), steps[cell]) {
                    (None, _) => {}
                    (Some(_), Some(1)) => routes.next_door += 1,
                    (Some(_), Some(_)) => routes.relayed += 1,
                    (Some(slot), None) => routes.cut_off.push([cell, slot]),
                }
            }
        }
        routes
    }
}
