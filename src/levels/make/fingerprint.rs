//! A number that tells whether one level is a relabelled copy of another.

use crate::sim::model::{Cell, Scenario};
use crate::sim::sources::digest;

/// In each round, a resource learns of those that are one more cell away.
const ROUNDS: usize = 6;

/// Levels get the same fingerprint if they have the same cells, but for the names of resources, the ids, the order and the
/// mycos' hints. Their boards do not count. Other levels get different ones, unless they are so regular that all their
/// resources look alike from nearby.
///
/// This is colour refinement: each resource is described by the cells that have it, and each cell by its resources.
pub(crate) fn fingerprint(level: &Scenario) -> u64 {
    let mut resources = vec![0; level.resources.len()];
    let mut cells = Vec::new();
    for _ in 0..ROUNDS {
        cells = level.cells.iter().map(|cell| describe_cell(cell, &resources)).collect();
        let mut uses = vec![Vec::new(); resources.len()];
        for (cell, &described) in level.cells.iter().zip(&cells).filter(|(cell, _)| !cell.kind.is_myco()) {
            for slot in &cell.slots {
                uses[usize::from(slot.resource)].push(of_list(&[described, slot.role as u64]));
            }
        }
        resources = uses.into_iter().map(of_set).collect();
    }
    of_set(cells)
}

fn describe_cell(cell: &Cell, resources: &[u64]) -> u64 {
    let slots = cell.fixed_slots().iter();
    let slots = slots.map(|slot| of_list(&[resources[usize::from(slot.resource)], slot.role as u64]));
    of_list(&[cell.kind as u64, of_set(slots.collect())])
}

fn of_list(numbers: &[u64]) -> u64 {
    // FNV mixes its low bits poorly, so the high ones take their place.
    digest(&numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>()).rotate_left(32)
}

fn of_set(mut numbers: Vec<u64>) -> u64 {
    numbers.sort_unstable();
    of_list(&numbers)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::sources::{Draw, Xoshiro};

    #[test]
    fn relabelling_keeps_it_and_another_need_changes_it() {
        for path in ["data/made/level-005.json", "data/made/level-025.json"] {
            let level = Scenario::read(path).unwrap();
            for seed in 0..20 {
                let random = &mut Xoshiro::new(seed);
                let mut names: Vec<_> = (0..level.resources.len() as u16).collect();
                random.shuffle(&mut names);
                let mut copy = level.clone();
                random.shuffle(&mut copy.cells);
                for cell in &mut copy.cells {
                    cell.id.push('x');
                    for slot in &mut cell.slots {
                        slot.resource = names[usize::from(slot.resource)];
                    }
                    random.shuffle(&mut cell.slots[1..]);
                }
                assert_eq!(fingerprint(&copy), fingerprint(&level));

                let slots = &mut copy.cells.iter_mut().find(|cell| !cell.kind.is_myco()).unwrap().slots;
                slots[1].resource =
                    names.into_iter().find(|&name| slots.iter().all(|slot| slot.resource != name)).unwrap();
                assert_ne!(fingerprint(&copy), fingerprint(&level));
            }
        }
    }
}
