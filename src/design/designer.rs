//! Designing boards that meet a goal.
//!
//! A *lineage* starts from a blueprint or a given board, and climbs until it meets the goal or stalls. With something to
//! maximise, the lineages whose finds are among the elites are then polished in turn.

use super::Lifespan;
use super::archive::{Archive, Find};
use super::climb::Climb;
use super::closest::{BestBoard, Closest, Shortfall};
use super::evaluator::Evaluator;
use super::objective::Objective;
use super::options::SearchOptions;
use super::space::DesignSpace;
use crate::sim::engine::Runner;
use crate::sim::measures::{ExtraTables, MeasuredRun, damage};
use crate::sim::model::{CompactBoard, Scenario};
use crate::support::{Engine, EngineChoice, Error, Result, Stop};

/// Generations of polishing between two confirmations by `reference`.
const POLISHING: u32 = 24;
/// Generations without a gain after which a first lineage is given up.
const PATIENCE: u64 = 40;
/// Lineages for each find wanted, so that there is a choice among niches.
const CHOICE: usize = 2;

/// A search in progress.
pub(crate) struct Designer<'a> {
    evaluator: Evaluator<'a>,
    /// For the runs without which there is nothing to report. They are not counted, and get some grace after a stop.
    closing_evaluator: Evaluator<'a>,
    archive: Archive,
    /// The lineages with a find that may be polished, each with its present merit.
    climbs: Vec<(u64, Climb, f64)>,
    closest: Option<BestBoard>,
}

impl<'a> Designer<'a> {
    pub(crate) fn new(
        space: &'a DesignSpace,
        options: &'a SearchOptions,
        method: EngineChoice,
        pool: &'a rayon::ThreadPool,
        stop: &Stop,
    ) -> Self {
        let mut closing_evaluator = Evaluator::new(space, options, method, pool, stop.with_grace());
        closing_evaluator.max_evaluations = None;
        Self {
            evaluator: Evaluator::new(space, options, method, pool, stop.clone()),
            closing_evaluator,
            archive: Archive::default(),
            climbs: Vec::new(),
            closest: None,
        }
    }

    pub(crate) fn evaluations(&self) -> u64 {
        self.evaluator.evaluations
    }

    /// Best first.
    pub(crate) fn finds(&self) -> Vec<&Find> {
        self.archive.elites(self.evaluator.options.finds)
    }

    pub(crate) fn fewest_strained(&self) -> Option<i64> {
        self.closest.as_ref().map(|closest| closest.evaluation.last.summary.strained_cells)
    }

    pub(crate) fn max_strained(&self) -> u32 {
        self.evaluator.max_strained
    }

    /// For a board that is as the goal asks after its ticks. `None` if it need not be stable, or the limit and its grace are over first.
    pub(crate) fn lifespan(&self, scenario: &Scenario) -> Option<Lifespan> {
        let Evaluator { space, options, .. } = self.closing_evaluator;
        self.closing_evaluator.with_runner(|runner| Lifespan::of(runner, scenario, space.ticks(), options.target.goal?))
    }

    /// Searches until it is done or spent, and returns the closest board if there is no find. `report` is called
    /// often, and is told whether the finds have changed.
    pub(crate) fn run(&mut self, report: &mut dyn FnMut(&Self, bool) -> Result<()>) -> Result<Option<Closest>> {
        let space = self.evaluator.space;
        // The start may meet the goal as it is, however soon the limit comes.
        for (board, evaluation) in self.closing_evaluator.run(vec![space.start.clone()], space.ticks(), u32::MAX) {
            let evaluation = self.closing_evaluator.prolonged(&board, evaluation);
            BestBoard::offer(&mut self.closest, &board, &evaluation, f64::INFINITY);
        }
        self.climb_lineages(report)?;
        if self.archive.len() > 0 { Ok(None) } else { self.examine_closest(report) }
    }

    /// `None` if the closest board turns out to be a find.
    fn examine_closest(&mut self, report: &mut dyn FnMut(&Self, bool) -> Result<()>) -> Result<Option<Closest>> {
        let space = self.evaluator.space;
        let Some(BestBoard { board, evaluation, .. }) = self.closest.take() else {
            return Ok(Some(Closest { scenario: space.template().clone(), shortfall: Shortfall::NotRun }));
        };
        let is_find = evaluation.meets_goal && self.confirm(0, &board, report)?.is_some();
        Ok((!is_find).then(|| Closest {
            scenario: space.scenario(&board),
            shortfall: Shortfall::of(&self.evaluator, &board, &evaluation),
        }))
    }

    fn climb_lineages(&mut self, report: &mut dyn FnMut(&Self, bool) -> Result<()>) -> Result<()> {
        let options = self.evaluator.options;
        let wanted = if options.finds == 1 && (options.objective.is_none() || self.evaluator.space.keeps_start) {
            1
        } else {
            CHOICE * options.finds
        };
        let mut lineage = 0;
        let mut failures = 0;
        while !self.evaluator.is_spent() && (self.archive.len() < wanted || options.objective.is_some()) {
            let before = (self.archive.len(), self.evaluator.evaluations);
            if self.archive.len() < wanted {
                self.start_lineage(lineage, failures, report)?;
                lineage += 1;
                failures += u64::from(self.archive.len() == before.0);
            }
            // Finding enough boards comes first, unless they are hard to come by.
            if let Some(objective) = options.objective.as_ref()
                && (self.archive.len() >= options.finds || failures > 2)
            {
                self.polish_elites(objective, report)?;
            }
            // A tiny space has only so many designs, and may have no change to make at all.
            if self.evaluator.evaluations == before.1
                || (self.archive.len() >= options.finds && failures > 8 * wanted as u64 && options.objective.is_none())
            {
                break;
            }
        }
        Ok(())
    }

    /// Each lineage that fails makes the next try harder.
    fn start_lineage(
        &mut self,
        lineage: u64,
        failures: u64,
        report: &mut dyn FnMut(&Self, bool) -> Result<()>,
    ) -> Result<()> {
        let Some(mut climb) = Climb::start(&mut self.evaluator, lineage, (1 + failures * 3).min(16)) else {
            return Ok(());
        };
        let mut lowest = f64::INFINITY;
        let mut stalled = 0;
        let mut ticks = 0;
        while !climb.evaluation.meets_goal && !self.evaluator.is_spent() && stalled < PATIENCE * (1 + failures.min(8)) {
            let cost = climb.cost(&self.evaluator);
            // A longer run is a fresh start, as it has more strain.
            let has_gained = cost < lowest - 0.25 || climb.evaluation.ticks > ticks;
            (lowest, stalled) = if has_gained { (cost, 0) } else { (lowest, stalled + 1) };
            ticks = climb.evaluation.ticks;
            self.note_closest(&climb);
            report(self, false)?;
            climb.step(&mut self.evaluator);
        }
        self.note_closest(&climb);
        if climb.evaluation.meets_goal
            && let Some(merit) = self.confirm(lineage, &climb.board, report)?
        {
            self.climbs.push((lineage, climb, merit));
        }
        Ok(())
    }

    fn note_closest(&mut self, climb: &Climb) {
        BestBoard::offer(&mut self.closest, &climb.board, &climb.evaluation, climb.cost(&self.evaluator));
    }

    fn polish_elites(
        &mut self,
        objective: &Objective,
        report: &mut dyn FnMut(&Self, bool) -> Result<()>,
    ) -> Result<()> {
        let elites: Vec<_> = self.finds().iter().map(|find| find.lineage).collect();
        for at in (0..self.climbs.len()).filter(|&at| elites.contains(&self.climbs[at].0)).collect::<Vec<_>>() {
            let before = self.climbs[at].2;
            for _ in 0..POLISHING {
                let (_, climb, merit) = &mut self.climbs[at];
                if !self.evaluator.is_spent() {
                    *merit = climb.polish(&mut self.evaluator, objective, *merit).unwrap_or(*merit);
                    report(self, false)?;
                }
            }
            let (lineage, climb, merit) = &self.climbs[at];
            if *merit > before {
                self.confirm(*lineage, &climb.board.clone(), report)?;
            }
        }
        Ok(())
    }

    /// Has `reference` run the board, and files it. Returns its merit, unless the archive declines it or time runs out.
    ///
    /// The long run of a lasting board is left to the fast engines, as it would outlast the grace after a time limit.
    fn confirm(
        &mut self,
        lineage: u64,
        board: &CompactBoard,
        report: &mut dyn FnMut(&Self, bool) -> Result<()>,
    ) -> Result<Option<f64>> {
        let space = self.evaluator.space;
        let options = self.evaluator.options;
        let scenario = space.scenario(board);
        let extra_tables = ExtraTables::MEASURES;
        let runner = |engine: Engine| Runner::new(engine.into(), self.closing_evaluator.stop.clone());
        let (detailed, resilience) = self.evaluator.pool.join(
            || MeasuredRun::observed(&mut runner(Engine::Reference), &scenario, space.ticks(), extra_tables, &mut ()),
            || damage::resilience(&mut runner(Engine::Scalar), &[(&scenario, space.ticks())]),
        );
        let (Some(MeasuredRun { summary, strained, measures: Some(mut measures), .. }), Some(mut resilience)) =
            (detailed, resilience)
        else {
            return Ok(None);
        };
        measures.resilience = resilience.pop();
        let values = space.values(board, summary, Some(measures), true);
        if !options.target.has_goal_in(&summary, Some(measures))
            || options.target.conditions.unmet(&values).next().is_some()
        {
            return Err(Error::Failed(
                "the reference engine does not confirm a find; this is a bug in cellsweep".into(),
            ));
        }
        let merit = options
            .objective
            .as_ref()
            .map_or(summary.total_score as f64, |objective| objective.merit(space, board, summary, Some(measures)));
        let is_taken = self.archive.add(Find { scenario, summary, measures, strained, merit, lineage });
        report(self, is_taken)?;
        Ok(is_taken.then_some(merit))
    }
}
