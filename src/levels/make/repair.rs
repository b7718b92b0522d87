//! Changes the needs of a planted level, one at a time, until its circuit comes alive and lasts.

use super::routes::Routes;
use crate::levels::solve::FlawCounter;
use crate::sim::TEST_DURATION;
use crate::sim::engine::Runner;
use crate::sim::model::{Adjacency, Resource, Role, SLOTS, Scenario};
use crate::sim::sources::{Draw, Xoshiro};
use crate::support::{Error, Result};

/// A level is given up after so many changes in a row that gain nothing.
const PATIENCE: u32 = 120;

/// What keeps a level from passing.
struct Flaws {
    /// 0 for none, and below 1 if the circuit comes alive but does not last.
    cost: f64,
    /// The cell and the slot of each need that has no supply.
    needs: Vec<[usize; 2]>,
    /// The cells that are dark, or cut off from the rest.
    cells: Vec<usize>,
}

struct Repairer<'a> {
    level: Scenario,
    adjacency: Adjacency,
    latest_start: u32,
    counter: FlawCounter,
    runner: &'a mut Runner,
}

/// Returns the level with its needs mended and the number of changes that were tried, or `None` if it gives up. The level
/// runs in play, and its circuit must come alive by tick `latest_start`, which is at most 200.
pub(super) fn repair(
    level: &Scenario,
    latest_start: u32,
    random: &mut Xoshiro,
    runner: &mut Runner,
) -> Result<Option<(Scenario, u32)>> {
    let mut repairer = Repairer {
        level: level.clone(),
        adjacency: Adjacency::of(level),
        latest_start,
        counter: FlawCounter::default(),
        runner,
    };
    let mut flaws = repairer.flaws(f64::INFINITY)?;
    let mut changes = 0;
    let mut last_gain = 0;
    while flaws.cost > 0.0 {
        if changes - last_gain == PATIENCE {
            return Ok(None);
        }
        changes += 1;
        let Some(([cell, slot], resource)) = repairer.draw_change(&flaws, random) else { continue };
        let before = std::mem::replace(&mut repairer.level.cells[cell].slots[slot].resource, resource);
        let changed = repairer.flaws(flaws.cost)?;
        if changed.cost < flaws.cost {
            last_gain = changes;
        }
        if changed.cost <= flaws.cost {
            flaws = changed;
        } else {
            repairer.level.cells[cell].slots[slot].resource = before;
        }
    }
    Ok(Some((repairer.level, changes)))
}

impl Repairer<'_> {
    /// A cost above `ceiling` may be too low, but the full one is above it too.
    fn flaws(&mut self, ceiling: f64) -> Result<Flaws> {
        let needs = Routes::of(&self.level, &self.adjacency).cut_off;
        let mut flaws = Flaws { cost: needs.len() as f64, needs, cells: self.beside_unwanted_products() };
        let Self { level, counter, runner, latest_start, .. } = self;
        if flaws.cost > ceiling {
            return Ok(flaws);
        }
        let early = counter.count(level, *latest_start, &|life| life.alive_ticks > 0, runner, &mut flaws.cells);
        let mut of_runs = early.ok_or(Error::Stopped)?;
        if flaws.cost + of_runs == 0.0 {
            // The later it breaks the better; and of two that break in one tick, the one with fewer flaws.
            let broken = counter.count_at_break(level, TEST_DURATION, runner, &mut flaws.cells)?;
            of_runs = broken.map_or(0.0, |(tick, count)| 1.0 / (f64::from(tick) + 1.0 / (1.0 + count)));
        }
        flaws.needs.extend(
            counter.empty_needs.iter().filter(|&&[cell, _]| of_runs > 0.0 && !level.cells[cell].kind.is_myco()),
        );
        Ok(Flaws { cost: flaws.cost + of_runs, ..flaws })
    }

    /// The neighbours of the cells whose product nobody needs. A win takes a flow of every resource.
    fn beside_unwanted_products(&self) -> Vec<usize> {
        let cells = &self.level.cells;
        let mut is_needed = vec![false; self.level.resources.len()];
        for need in cells.iter().flat_map(|cell| cell.resources(Role::Need)) {
            is_needed[usize::from(need)] = true;
        }
        let is_unwanted = |&cell: &usize| cells[cell].product().is_some_and(|product| !is_needed[usize::from(product)]);
        (0..cells.len()).filter(is_unwanted).flat_map(|cell| self.adjacency.neighbours(cell)).collect()
    }

    /// Draws a need at or beside a flaw, and a resource for it that can be had nearby. `None` if the draw leads nowhere.
    fn draw_change(&self, flaws: &Flaws, random: &mut Xoshiro) -> Option<([usize; 2], Resource)> {
        let cells = &self.level.cells;
        let [cell, slot] = match random.pick(&flaws.needs) {
            Some(need) if random.below(3) > 0 => need,
            _ => {
                let flawed = random.pick(&flaws.cells).unwrap_or_else(|| random.below(cells.len()));
                let near = self.adjacency.neighbours(flawed).chain([flawed; 2]);
                let producers: Vec<_> = near.filter(|&cell| !cells[cell].kind.is_myco()).collect();
                [random.pick(&producers)?, 1 + random.below(SLOTS - 1)]
            }
        };
        let mut nearby = Vec::new();
        for other in self.adjacency.neighbours(cell) {
            nearby.extend(cells[other].slots.iter().map(|slot| slot.resource).chain(cells[other].product()));
            if cells[other].kind.is_myco() {
                nearby.extend(self.adjacency.neighbours(other).filter_map(|giver| cells[giver].product()));
            }
        }
        nearby.retain(|&resource| cells[cell].slots.iter().all(|slot| slot.resource != resource));
        Some(([cell, slot], random.pick(&nearby)?))
    }
}
