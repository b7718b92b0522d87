//! Makes one level: plants candidates, and keeps the first that passes, in the order in which they fit the curve.

use super::Difficulty;
use super::curve::{Style, normal_bits};
use super::fingerprint::fingerprint;
use super::plant::plant;
use super::recipe::LevelRecipe;
use super::repair::repair;
use super::routes::Routes;
use super::size::Size;
use crate::levels::difficulty::estimate;
use crate::levels::files::Provenance;
use crate::levels::proven::ProvenLevel;
use crate::levels::solve::moves_between;
use crate::levels::standard::confirm;
use crate::levels::{Standard, WinTest};
use crate::sim::PLAY_TICKS;
use crate::sim::engine::{RunOutputs, Runner};
use crate::sim::model::{Adjacency, Rules, Scenario, can_be_joined};
use crate::sim::parameters::LayoutKind;
use crate::sim::sources::{LayoutDrawer, Xoshiro};
use crate::support::text::counted;
use crate::support::{Error, Result};

/// The candidates that are compared with each other.
const CANDIDATES_PER_ROUND: u32 = 4;
/// The circuit must come alive in so many ticks. Each further round allows as many more, as some settings are slower.
const TICKS_TO_START: u32 = 21;
/// A candidate is rated from layouts of so many cells in all: a sixth of those behind a level's reported difficulty.
const CELLS_SAMPLED: usize = 10_000;
/// At least one need in so many must come from two or more steps away.
const NEEDS_PER_RELAY: usize = 20;
/// Below so many producers there are few different levels, and two could well be the same.
const FEW_PRODUCERS: u32 = 10;
/// So each of those looks for a fingerprint that leaves the same remainder by this number as its own number does.
const FINGERPRINT_CLASSES: u64 = 16;
/// The draws that are made for such a fingerprint, or for a start that cannot win.
const MAX_DRAWS: usize = 200;
/// Up to so many cells, a tick's events fit into the buffer of 4,096 that a file has when it is run as loaded.
const MAX_CELLS_WITH_SHORT_BUFFER: usize = 400;

/// A level that is planted, but not yet repaired or tested.
struct PlantedLevel {
    solution: Scenario,
    /// How many were drawn before it.
    index: u32,
    /// How far its difficulty is from the aim, in bits.
    misfit: f64,
}

/// What becomes of a candidate.
enum Screening {
    Kept(Box<(ProvenLevel, Provenance)>),
    /// With the reason.
    Dropped(&'static str),
}

/// Makes the level of one number. All that it does follows from that and the recipe, so a stop only cuts it short.
pub(crate) struct LevelMaker<'a> {
    recipe: &'a LevelRecipe,
    number: u32,
    size: Size,
    random: Xoshiro,
    runner: Runner,
    drawn: u32,
    /// How many candidates have failed, and why the last one did.
    failures: u32,
    last_failure: Option<&'static str>,
}

impl<'a> LevelMaker<'a> {
    pub(crate) fn new(recipe: &'a LevelRecipe, number: u32, size: Size, runner: Runner) -> Self {
        let random = Xoshiro::stream(recipe.seed, number.into());
        Self { recipe, number, size, random, runner, drawn: 0, failures: 0, last_failure: None }
    }

    /// Goes on until it has a level, or the runner is stopped.
    pub(crate) fn make(&mut self) -> Result<(ProvenLevel, Provenance)> {
        let aim = self.aim()?;
        loop {
            for candidate in self.draw_candidates(aim)? {
                match self.finish(&candidate)? {
                    Screening::Kept(made) => return Ok(*made),
                    Screening::Dropped(failure) => self.last_failure = Some(failure),
                }
                self.failures += 1;
            }
        }
    }

    /// What has come of the work so far, as a sentence.
    pub(crate) fn shortfall(&self) -> Option<String> {
        Some(format!("{} failed; in the last, {}.", counted(self.failures, "candidate"), self.last_failure?))
    }

    /// The bits to aim for. The curve holds for levels like the game's; for others, one normal candidate stands in for it.
    fn aim(&mut self) -> Result<f64> {
        let Self { recipe, size, .. } = *self;
        let is_usual = Size { rocks: size.rocks, ..Size::usual(size.producers) } == size
            && recipe.relay.is_none()
            && recipe.has_usual_settings();
        let normal = if is_usual {
            normal_bits(recipe.size.unrounded_producers(self.number))
        } else {
            self.plant(Difficulty::Normal.style(0.5)).and_then(|level| self.rate(&level))?
        };
        Ok(recipe.difficulty.shifted(normal))
    }

    /// Each candidate halves the range of styles in which the next is planted. The best fit comes first.
    fn draw_candidates(&mut self, aim: f64) -> Result<Vec<PlantedLevel>> {
        let mut easiest = 0.0;
        let mut hardest = 1.0;
        let mut candidates = Vec::new();
        for _ in 0..CANDIDATES_PER_ROUND {
            let position = f64::midpoint(easiest, hardest);
            let solution = self.plant(self.recipe.difficulty.style(position))?;
            let bits = self.rate(&solution)?;
            if bits > aim {
                hardest = position;
            } else {
                easiest = position;
            }
            candidates.push(PlantedLevel { solution, index: self.drawn, misfit: (bits - aim).abs() });
            self.drawn += 1;
        }
        candidates.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
        Ok(candidates)
    }

    fn plant(&mut self, style: Style) -> Result<Scenario> {
        let style = Style { relay: self.recipe.relay.unwrap_or(style.relay), ..style };
        let mut level = plant(self.size, style, &mut self.random)?;
        let redraws = if self.size.producers < FEW_PRODUCERS { MAX_DRAWS } else { 0 };
        for _ in 0..redraws {
            if fingerprint(&level) % FINGERPRINT_CLASSES == u64::from(self.number) % FINGERPRINT_CLASSES {
                break;
            }
            level = plant(self.size, style, &mut self.random)?;
        }
        self.recipe.applied_to(level)
    }

    fn rate(&mut self, level: &Scenario) -> Result<f64> {
        estimate(level, self.random.seed(), CELLS_SAMPLED, &mut self.runner).ok_or(Error::Stopped)
    }

    /// Repairs and tests a candidate, and gives it a start.
    fn finish(&mut self, candidate: &PlantedLevel) -> Result<Screening> {
        let latest_start = TICKS_TO_START.saturating_mul(self.drawn / CANDIDATES_PER_ROUND);
        let latest_start = latest_start.min(PLAY_TICKS + 1 - candidate.solution.rules.win_duration);
        let Some((solution, repairs)) = repair(&candidate.solution, latest_start, &mut self.random, &mut self.runner)?
        else {
            return Ok(Screening::Dropped("no repair made the circuit come alive and last"));
        };
        let routes = Routes::of(&solution, &Adjacency::of(&solution));
        if routes.relayed * NEEDS_PER_RELAY < routes.relayed + routes.next_door {
            return Ok(Screening::Dropped("hardly any need came from two or more steps away"));
        }
        let solution = self.with_hints(solution)?;
        let Some((start, moves)) = self.draw_start(&solution)? else {
            return Ok(Screening::Dropped("every start that was drawn might win"));
        };
        let fits_short_buffer = self.recipe.has_usual_settings() && self.size.cells() <= MAX_CELLS_WITH_SHORT_BUFFER;
        let with_short_buffer = WinTest { event_capacity: Rules::FROM_FILE.event_capacity, ..WinTest::UNTOUCHED };
        if !Standard::SOLUTION.is_met_by(&solution, moves, &mut self.runner)?
            || (fits_short_buffer && !with_short_buffer.is_passed_by(&solution, &mut self.runner)?)
        {
            return Ok(Screening::Dropped(
                "the solution failed as loaded, in the web build, or after some number of moves",
            ));
        }
        Standard::SOLUTION.confirm(&solution, moves, self.runner.stop())?;
        confirm(WinTest::UNTOUCHED, &start, false, self.runner.stop())?;
        let provenance = Provenance {
            candidate: candidate.index,
            candidates: self.drawn,
            repairs,
            ..self.recipe.provenance(self.number)
        };
        Ok(Screening::Kept(Box::new((ProvenLevel::new(start, solution, moves, &mut self.runner)?, provenance))))
    }

    /// The game's levels give each myco four resources as a hint. Here those are the ones that it starts with in play, so the
    /// solution runs much the same as loaded.
    fn with_hints(&mut self, mut solution: Scenario) -> Result<Scenario> {
        let before_tick_1 = self.runner.run(&solution, 0, RunOutputs { cell_records: true, ..RunOutputs::TALLY });
        let records = before_tick_1.ok_or(Error::Stopped)?.details.cells;
        let mycos = solution.cells.iter_mut().zip(records).filter(|(cell, _)| cell.kind.is_myco());
        for (myco, record) in mycos {
            myco.slots = record.state.slots;
        }
        Ok(solution)
    }

    /// Scatters the cells so that they cannot be joined by swaps, however long they run. Returns the moves back, too.
    fn draw_start(&mut self, solution: &Scenario) -> Result<Option<(Scenario, u32)>> {
        let Some(mut drawer) = LayoutDrawer::new(solution, LayoutKind::Scattered)? else { return Ok(None) };
        let mut start = solution.clone();
        let is_drawn = (0..MAX_DRAWS).any(|_| {
            drawer.draw(self.random.seed(), &mut start);
            !can_be_joined(&start)
        });
        if !is_drawn {
            return Ok(None);
        }
        Ok(moves_between(&start, solution).map(|moves| (start, moves)))
    }
}
