//! The runs of one family whose boards are whole scenarios: those of a level, or generated ones with mycos.

use super::planned_run::PlannedRun;
use crate::sim::engine::{RunOutputs, Runner};
use crate::sim::measures::{ExtraTables, Measures, damage};
use crate::sim::model::Scenario;
use crate::sim::parameters::Parameters;
use crate::sim::sources::{Generator, LayoutDrawer, Level};
use crate::sweep::plan::CheckedPlan;

/// Boards that can have the lanes are run together, up to so many cells at a time.
const CELLS_PER_BATCH: usize = 50_000;

/// Makes the runs, which all have this level if any, and these parameters but for the ticks that stand beside each. They are
/// sorted by seed and then by those. `None` if the runner is stopped meanwhile.
///
/// No run of a level is ended early for its strain, so that the census has every win.
pub(super) fn run_family(
    runner: &mut Runner,
    plan: &CheckedPlan,
    level: Option<&Level>,
    parameters: &Parameters,
    extra_tables: ExtraTables,
    runs: &mut [(u32, &mut PlannedRun)],
) -> Option<()> {
    let mut generator = Generator::new(runner.stop().clone());
    let board = match level {
        Some(level) => parameters.applied_to(level.scenario.clone()).expect("the plan has checked the overrides"),
        None => generator.scenario(parameters, runs[0].1.seed)?,
    };
    let mut drawer = LayoutDrawer::new(&board, parameters.layout).expect("the plan has checked the layout");
    let together = if board.cell_template().is_some() { CELLS_PER_BATCH / board.cells.len() } else { 1 };
    let mut by_seed: Vec<_> = runs.chunk_by_mut(|a, b| a.1.seed == b.1.seed).collect();
    let mut boards: Vec<Scenario> = vec![board; together.clamp(1, by_seed.len())];
    let max_strained = if level.is_some() { u32::MAX } else { plan.keep.max_strained(parameters.recipe.cells) };
    let outputs = plan.keep.tables_with(extra_tables).added_to(RunOutputs { max_strained, ..RunOutputs::TALLY });

    for by_seed in by_seed.chunks_mut(boards.len()) {
        let mut runs = Vec::new();
        let mut scenarios = Vec::new();
        for (sharing, board) in by_seed.iter_mut().zip(&mut boards) {
            let seed = sharing[0].1.seed;
            if let Some(drawer) = &mut drawer {
                drawer.draw(seed, board);
            } else if level.is_none() {
                *board = generator.scenario(parameters, seed)?;
            }
            for (ticks, run) in sharing.iter_mut() {
                scenarios.push((&*board, *ticks));
                runs.push(run);
            }
        }
        for (run, outcome) in runs.iter_mut().zip(runner.run_all(&scenarios, outputs)) {
            if let Some(made) = outcome {
                run.record(made.tally.into(), Measures::of(&made), made.details, plan.keep);
            }
        }
        runner.stop().check().ok()?;
        if extra_tables.measures && !plan.lacks_resilience {
            let (kept, scenarios): (Vec<_>, Vec<_>) =
                runs.into_iter().zip(scenarios).filter(|(run, _)| run.is_kept).unzip();
            for (run, resilience) in kept.into_iter().zip(damage::resilience(runner, &scenarios)?) {
                run.set_resilience(resilience);
            }
        }
    }
    Some(())
}
