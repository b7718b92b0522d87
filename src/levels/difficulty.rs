//! A model of how hard a level is: how much luck it would take to win it without thinking. No data on people is behind it.

use super::WinTest;
use crate::sim::engine::{Event, Observer, Runner};
use crate::sim::model::Scenario;
use crate::sim::parameters::LayoutKind;
use crate::sim::sources::{LayoutDrawer, Xoshiro};

/// The cells of all layouts that are run, together. So a small level gets more layouts, and every level about the same time.
const CELLS_SAMPLED: usize = 60_000;
/// The seed of the layouts, unless the user gives another.
pub(crate) const DIFFICULTY_SEED: i64 = 1;
/// A myco can choose three times in so many ticks.
const TICKS: u32 = 21;

/// An observer that notes which cells react.
struct Reactions(Vec<bool>);

impl Observer for Reactions {
    fn event(&mut self, _: u32, event: Event) {
        if let Event::Reaction { cell } = event {
            self.0[cell] = true;
        }
    }
}

/// Runs random compact layouts in play, and takes the share p of the required cells' needs that are ever met. With n such
/// needs, the chance that all are is about pⁿ, and the difficulty is −log₂ of that.
///
/// `None` if the grid is too large for moving cells, or the runner is stopped.
pub(super) fn difficulty(level: &Scenario, seed: i64, runner: &mut Runner) -> Option<f64> {
    estimate(level, seed, CELLS_SAMPLED, runner)
}

/// The [`difficulty`] from as many layouts as make `cells_sampled` cells.
pub(super) fn estimate(level: &Scenario, seed: i64, cells_sampled: usize, runner: &mut Runner) -> Option<f64> {
    // Rocks can leave no room for one clump of all the cells.
    let kinds = [LayoutKind::Compact, LayoutKind::Scattered];
    let mut drawer = kinds.into_iter().find_map(|kind| LayoutDrawer::new(level, kind).ok().flatten())?;
    let mut layout = WinTest::PLAY.applied_to(level);
    let mut required: Vec<_> =
        level.win.cells.iter().copied().filter(|&cell| !level.cells[cell].kind.is_myco()).collect();
    required.sort_unstable();
    required.dedup();

    let mut random = Xoshiro::new(seed);
    let mut reactions = Reactions(vec![false; level.cells.len()]);
    let layouts = cells_sampled.div_ceil(level.cells.len());
    let mut needs = 0u32;
    let mut met = 0u32;
    for _ in 0..layouts {
        drawer.draw(random.seed(), &mut layout);
        reactions.0.fill(false);
        let run = runner.observe(&layout, TICKS, &mut reactions)?;
        for &cell in &required {
            for need in run.cells[cell].needs() {
                needs += 1;
                met += u32::from(reactions.0[cell] || need.quantity > 0);
            }
        }
    }
    // The added one keeps the result finite if no need is ever met.
    Some(f64::from(needs) / layouts as f64 * (f64::from(needs + 1) / f64::from(met + 1)).log2())
}
