//! The cells that touch no useful neighbour, and so can never swap where they stand.

use crate::sim::model::{Adjacency, Cell, Role, SLOTS, Scenario};
use crate::support::UnionFind;

/// Follows the resources from where they start, through every swap that could ever be made. A myco may choose any resource, so
/// it can swap with any other kind of cell. It is idle if it reaches only mycos, as it then gets no slots.
pub(super) fn idle_cells(scenario: &Scenario, adjacency: &Adjacency) -> Vec<usize> {
    let cells = &scenario.cells;
    let is_myco = |cell: usize| cells[cell].kind.is_myco();
    let mut can_swap = vec![false; cells.len()];
    let mut around_mycos = UnionFind::new(cells.len());
    for [first, second] in adjacency.edges.iter().map(|ends| ends.map(|cell| cell as usize)) {
        if is_myco(first) || is_myco(second) {
            around_mycos.join(first, second);
        }
    }
    for group in around_mycos.partition(0..cells.len()) {
        let is_mixed = group.len() > 1 && !group.iter().all(|&cell| is_myco(cell));
        for &cell in &group {
            can_swap[cell] = is_mixed;
        }
    }

    // For each slot of each cell, whether it could ever have stock.
    let mut may_hold: Vec<_> = (0..cells.len()).map(|cell| stocked_slots(scenario, cell, can_swap[cell])).collect();
    let mut changed: Vec<_> = (0..cells.len()).filter(|&cell| !is_myco(cell)).collect();
    while let Some(cell) = changed.pop() {
        let neighbours = adjacency.neighbours(cell).filter(|&other| !is_myco(other));
        for [asker, giver] in neighbours.flat_map(|other| [[cell, other], [other, cell]]) {
            for swap in conceivable_swaps(&cells[asker], &cells[giver]) {
                if !(may_hold[asker][swap.paid_from] && may_hold[giver][swap.given_from]) {
                    continue;
                }
                for (receiver, slot) in [(asker, swap.given_into), (giver, swap.paid_into)] {
                    can_swap[receiver] = true;
                    if !std::mem::replace(&mut may_hold[receiver][slot], true) {
                        changed.push(receiver);
                    }
                }
            }
        }
    }
    (0..cells.len()).filter(|&cell| !can_swap[cell]).collect()
}

/// The slots that get stock without a swap between two standard cells.
fn stocked_slots(scenario: &Scenario, cell: usize, touches_myco: bool) -> [bool; SLOTS] {
    let Cell { slots, sources, .. } = &scenario.cells[cell];
    std::array::from_fn(|at| {
        let starts_with_stock = scenario.rules.is_as_loaded() && slots.get(at).is_some_and(|slot| slot.quantity > 0);
        touches_myco || starts_with_stock || sources.iter().any(|source| source.slot == at)
    })
}

/// The four slots of a swap, by their positions in their cells.
struct SwapSlots {
    given_from: usize,
    given_into: usize,
    paid_from: usize,
    paid_into: usize,
}

/// The swaps that the two cells' slots allow, given the stock.
fn conceivable_swaps(asker: &Cell, giver: &Cell) -> impl Iterator<Item = SwapSlots> {
    let shared = asker.slots.iter().enumerate().filter_map(|(own, slot)| {
        giver.slots.iter().position(|other| other.resource == slot.resource).map(|givers| (own, givers))
    });
    let wanted = shared.clone().filter(|&(own, _)| asker.slots[own].role == Role::Need);
    wanted.flat_map(move |(given_into, given_from)| {
        let payments = shared.clone().filter(move |&(own, _)| own != given_into);
        payments.map(move |(paid_from, paid_into)| SwapSlots { given_from, given_into, paid_from, paid_into })
    })
}

#[cfg(test)]
mod tests {
    use crate::sim::engine::Runner;
    use proptest::prelude::*;

    use super::*;
    use crate::sim::engine::tests::strategies::{config, scenario};
    use crate::sim::engine::{Event, Observer};
    use crate::support::RunOptions;

    struct Swappers(Vec<usize>);

    impl Observer for Swappers {
        fn event(&mut self, _: u32, event: Event) {
            if let Event::Swap(swap) = event {
                self.0.extend([swap.asker, swap.giver]);
            }
        }
    }

    proptest! {
        #![proptest_config(config(300))]

        #[test]
        fn an_idle_cell_never_swaps(scenario in scenario()) {
            let mut swappers = Swappers(Vec::new());
            Runner::of(&RunOptions::new()).observe(&scenario, 40, &mut swappers).unwrap();
            let idle = idle_cells(&scenario, &Adjacency::of(&scenario));
            prop_assert!(swappers.0.iter().all(|cell| !idle.contains(cell)));
        }
    }

    /// In this start, some neighbours share two resources, but nothing brings them either.
    #[test]
    fn resources_in_common_are_no_use_without_a_supply() {
        for (name, idle) in [("plain-20", 20), ("plain-20-solution", 0)] {
            let level = Scenario::read(format!("data/levels/{name}.json")).unwrap();
            assert_eq!(idle_cells(&level, &Adjacency::of(&level)).len(), idle);
        }
    }
}
