//! Solving a level by moving its cells.
//!
//! An *attempt* first anneals a static estimate, and then the results of short runs. Attempts are numbered, each has
//! its own random numbers, and under a limit on evaluations the lowest that succeeds wins. So threads then change only
//! how soon the result is known.

mod attempts;
mod estimate;
mod files;
mod layout;
mod proof;
mod trial;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::anneal::Cooling;
use crate::engine::{Engine, EngineChoice, Runner};
use crate::error::{Error, Result, refuse};
use crate::model::{Scenario, Tile, TileGrid};
use crate::score::Life;
use crate::sources::{Draw, Xoshiro};
use crate::stop::{Stop, Stops};
use attempts::{Attempts, Best};
use estimate::Estimator;
pub(crate) use files::LevelFiles;
use layout::Layout;
use trial::{Trial, meets_goal};

/// As in play.
pub(crate) const PLAY_TICKS: u32 = 200;
pub(crate) const PLAY_EVENT_CAPACITY: u32 = 65_536;

/// The most evaluations in an attempt, for each cell. It ends sooner if it stalls: after this many for each cell
/// without a new best, divided by the flaws left.
const EVALUATIONS_FOR_A_CELL: u64 = 100;
const PATIENCE: f64 = 12.0;
/// By how much a move may worsen the estimate and still get a run, and the estimate's weight beside the run's flaws.
const LOOSE_FILTER: f64 = 1.5;
const ESTIMATE_WEIGHT: f64 = 0.2;
/// A step on the estimate is so quick that asking the other threads after each would slow it.
const STEPS_BETWEEN_CHECKS: u64 = 64;

pub(crate) struct LevelSolver {
    scenario: Scenario,
    alive_ticks: u32,
    grid: TileGrid,
    estimator: Estimator,
    partners: Vec<Vec<u32>>,
    /// For showing progress: runs so far, and the fewest flaws, in halves.
    evaluations: AtomicU64,
    fewest_flaws: AtomicU64,
}

/// The layout that came closest.
pub(crate) struct BestLayout {
    pub scenario: Scenario,
    /// `None` if time ran out before the run did.
    pub life: Option<Life>,
    /// Whether a fast engine has seen it meet the goal, and whether `reference` has confirmed that.
    pub seems_solved: bool,
    pub meets_goal: bool,
    pub evaluations: u64,
}

/// One attempt's place among the others.
struct Attempt<'a> {
    number: u64,
    most_evaluations: u64,
    all: &'a Mutex<Attempts>,
    stop: &'a Stop,
}

fn locked(attempts: &Mutex<Attempts>) -> MutexGuard<'_, Attempts> {
    attempts.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Attempt<'_> {
    fn is_wanted(&self) -> bool {
        !self.stop.is_requested() && locked(self.all).can_count(self.number)
    }
}

impl LevelSolver {
    /// The goal is a win with at least `alive_ticks` living ticks.
    pub(crate) fn new(scenario: Scenario, alive_ticks: u32) -> Result<Self> {
        if scenario.win.cells.is_empty() {
            refuse!("it has no win condition; expected some cells in \"win\": {{\"requiredCells\": […]}}");
        }
        let grid = TileGrid::of(&scenario)?;
        let estimator = Estimator::new(&scenario);
        let partners = estimator.partners();
        let evaluations = AtomicU64::new(0);
        let fewest_flaws = AtomicU64::new(u64::MAX);
        Ok(Self { scenario, alive_ticks, grid, estimator, partners, evaluations, fewest_flaws })
    }

    /// Why no layout can win, if that is certain.
    pub(crate) fn obstacle(&self) -> Option<String> {
        proof::obstacle(&self.scenario)
    }

    /// Evaluations so far, and the fewest flaws seen.
    pub(crate) fn progress(&self) -> (u64, Option<f64>) {
        (
            self.evaluations.load(Relaxed),
            Some(self.fewest_flaws.load(Relaxed)).filter(|&flaws| flaws < u64::MAX).map(|halves| halves as f64 / 2.0),
        )
    }

    pub(crate) fn solve(
        &self,
        seed: i64,
        most_evaluations: Option<u64>,
        method: EngineChoice,
        pool: &rayon::ThreadPool,
        stops: &Stops,
    ) -> Result<BestLayout> {
        let stop = &stops.work;
        let start: Vec<_> = self.scenario.cells.iter().map(|cell| cell.tile.number(self.grid.width)).collect();
        let new_trial =
            |stop: &Stop| Trial::new(self.scenario.clone(), self.alive_ticks, Runner::new(method, stop.clone()));
        let start_cost = new_trial(&stops.closing).cost(&start, f64::INFINITY).unwrap_or(f64::INFINITY);
        let all = Mutex::new(Attempts::new(Best { cost: start_cost, tiles: start.clone() }, most_evaluations));
        let most_evaluations = most_evaluations.unwrap_or(u64::MAX).min(EVALUATIONS_FOR_A_CELL * start.len() as u64);
        pool.broadcast(|_| {
            let mut trial = new_trial(stop);
            let begin = || stop.check().ok().and_then(|()| locked(&all).begin());
            while let Some(number) = begin() {
                let attempt = Attempt { number, most_evaluations, all: &all, stop };
                self.attempt(&attempt, &start, &mut trial, &mut Xoshiro::stream(seed, number));
                locked(&all).end(number);
            }
        });
        let all = locked(&all);
        self.confirm(&all.best, all.evaluations, &stops.closing)
    }

    /// Runs a given layout, which counts as no evaluation.
    pub(crate) fn try_layout(&self, tiles: &[Tile], stop: &Stop) -> Result<BestLayout> {
        let tiles = tiles.iter().map(|tile| tile.number(self.grid.width)).collect();
        self.confirm(&Best { cost: f64::INFINITY, tiles }, 0, stop)
    }

    fn confirm(&self, best: &Best, evaluations: u64, stop: &Stop) -> Result<BestLayout> {
        let mut scenario = self.scenario.clone();
        scenario
            .cells
            .iter_mut()
            .zip(&best.tiles)
            .for_each(|(cell, &tile)| cell.tile = Tile::numbered(tile, self.grid.width));
        let run = |engine: Engine| {
            Runner::new(engine.into(), stop.clone()).tally(&scenario, PLAY_TICKS).map(|tally| tally.life)
        };
        let life = run(Engine::Scalar);
        let seems_solved = best.cost == 0.0 || life.is_some_and(|life| meets_goal(life, self.alive_ticks));
        let confirmed = seems_solved.then(|| run(Engine::Reference)).flatten();
        if confirmed.is_some_and(|life| !meets_goal(life, self.alive_ticks)) {
            return Err(Error::Failed(
                "the reference engine does not confirm a solution; this is a bug in cellsweep".into(),
            ));
        }
        Ok(BestLayout {
            life: confirmed.or(life),
            seems_solved,
            meets_goal: confirmed.is_some(),
            scenario,
            evaluations,
        })
    }

    fn attempt(&self, attempt: &Attempt<'_>, start: &[u32], trial: &mut Trial, random: &mut Xoshiro) {
        let Attempt { number, most_evaluations, .. } = *attempt;
        let mut layout = Layout::new(&self.grid, start.to_vec());
        let mut estimator = self.estimator.clone();
        // Most levels fall to a quick first try, so only later attempts take their time.
        let steps = 25 * (start.len() as u64).pow(2).min(10_000) * (number + 1).min(16) + 500;
        let mut estimate = self.anneal_estimate(&mut layout, &mut estimator, steps, random, attempt);

        let mut cost = f64::INFINITY;
        let mut lowest_cost = f64::INFINITY;
        let mut evaluations = 0;
        let mut proposals = 0;
        let mut last_gain = 0;
        let mut troubled = Vec::new();
        let mut cooling = Cooling::new(0.4, 0.2, most_evaluations);
        let patience = |lowest_cost: f64| 30.0 + PATIENCE * start.len() as f64 / lowest_cost.max(1.0);
        while evaluations < most_evaluations
            && (evaluations - last_gain) as f64 <= patience(lowest_cost)
            && attempt.is_wanted()
        {
            let mut new_estimate = estimate;
            if evaluations > 0 {
                let cell = random
                    .pick(&troubled)
                    .filter(|_| random.below(2) == 0)
                    .unwrap_or_else(|| random.below(start.len()));
                // The filter loosens for as long as it lets nothing through.
                let slack = LOOSE_FILTER + f64::from(proposals) / 200.0;
                layout.disturb(&self.grid, &self.partners, cell, random);
                proposals += 1;
                match estimator.cost_of_move(&self.grid, &mut layout, slack / 2.0, estimate + slack) {
                    Some(cost) => new_estimate = cost,
                    None if proposals < 2_000 => {
                        layout.undo();
                        continue;
                    }
                    None => layout.undo(),
                }
            }
            let Some(new_cost) = trial.cost(&layout.tiles, lowest_cost) else { break };
            evaluations += 1;
            proposals = 0;
            self.evaluations.fetch_add(1, Relaxed);
            let gain = (new_cost < lowest_cost).then(|| Best { cost: new_cost, tiles: layout.tiles.clone() });
            locked(attempt.all).record(number, gain);
            if new_cost < lowest_cost {
                lowest_cost = new_cost;
                last_gain = evaluations;
                self.fewest_flaws.fetch_min((2.0 * new_cost).ceil() as u64, Relaxed);
            }
            if new_cost + ESTIMATE_WEIGHT * (new_estimate - estimate) <= cost + cooling.slack(random) {
                cost = new_cost;
                estimate = new_estimate;
                troubled.clone_from(&trial.troubled);
                layout.keep();
            }
            layout.undo();
        }
    }

    /// Returns the estimate of the layout as it leaves it.
    fn anneal_estimate(
        &self,
        layout: &mut Layout,
        estimator: &mut Estimator,
        steps: u64,
        random: &mut Xoshiro,
        attempt: &Attempt<'_>,
    ) -> f64 {
        let mut cost = estimator.cost(&self.grid, layout, f64::INFINITY);
        let mut cooling = Cooling::new(0.9, 0.35, steps);
        for _ in (0..steps)
            .take_while(|step| !attempt.stop.is_requested() && (step % STEPS_BETWEEN_CHECKS > 0 || attempt.is_wanted()))
        {
            let slack = cooling.slack(random);
            layout.disturb(&self.grid, &self.partners, random.below(layout.tiles.len()), random);
            if let Some(new_cost) = estimator.cost_of_move(&self.grid, layout, slack, cost + slack) {
                cost = new_cost;
                layout.keep();
            }
            layout.undo();
        }
        cost
    }
}
