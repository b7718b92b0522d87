//! The runs of one combination in a sweep of levels.

use super::planned_run::PlannedRun;
use crate::sim::engine::Runner;
use crate::sim::measures::{ExtraTables, MeasuredRun, damage};
use crate::sim::model::Scenario;
use crate::sim::parameters::Parameters;
use crate::sim::sources::{LayoutDrawer, Level};
use crate::sweep::plan::CheckedPlan;

/// Boards that can have the lanes are run together, up to so many cells at a time.
const CELLS_PER_BATCH: usize = 50_000;

/// Makes the runs, which all have this level and these parameters. `None` if the runner is stopped meanwhile.
///
/// No run is ended early for its strain, so that the census has every win.
pub(super) fn run_level(
    runner: &mut Runner,
    plan: &CheckedPlan,
    level: &Level,
    parameters: &Parameters,
    extra_tables: ExtraTables,
    runs: &mut [PlannedRun],
) -> Option<()> {
    let board = parameters.applied_to(level.scenario.clone()).expect("the plan has checked the overrides");
    let mut drawer = LayoutDrawer::new(&board, parameters.layout).expect("the plan has checked the layout");
    let together = if board.cell_template().is_some() { CELLS_PER_BATCH / board.cells.len() } else { 1 };
    let mut boards: Vec<Scenario> = vec![board; together.clamp(1, runs.len())];
    let tables = ExtraTables { measures: extra_tables.measures || plan.keep.healthy, ..ExtraTables::default() };

    for runs in runs.chunks_mut(boards.len()) {
        if let Some(drawer) = &mut drawer {
            for (run, board) in runs.iter().zip(&mut boards) {
                drawer.draw(run.seed, board);
            }
        }
        let scenarios: Vec<_> = boards[..runs.len()].iter().map(|board| (board, parameters.ticks)).collect();
        for (run, measured) in runs.iter_mut().zip(MeasuredRun::all(runner, &scenarios, tables)?) {
            run.record(measured.summary, measured.measures, plan.keep);
        }
        if extra_tables.measures && !plan.lacks_resilience {
            let (kept, scenarios): (Vec<_>, Vec<_>) =
                runs.iter_mut().zip(scenarios).filter(|(run, _)| run.is_kept).unzip();
            for (run, resilience) in kept.into_iter().zip(damage::resilience(runner, &scenarios)?) {
                run.set_resilience(resilience);
            }
        }
    }
    Some(())
}
