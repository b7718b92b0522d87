//! Boards from seeds.
//!
//! The game's generator draws a board, and each further parameter then changes as little of it as it can, with numbers from a
//! `Stream` of its own. So a seed's boards under two values compare pair by pair. No draw may ever change.

mod cells;
mod products;
mod stream;
#[cfg(test)]
mod tests;
mod tiles;

use std::ops::ControlFlow;

use super::random::Dotnet;
use super::{Draw, Xoshiro};
use crate::sim::model::{CompactBoard, CompactCell, NO_RESOURCE, Resource, Scenario};
use crate::sim::parameters::{Parameters, RandomSource, Recipe};
use crate::support::{Error, Result, Stop};
use products::ProductMixer;
use tiles::TileArranger;

/// Looking at the stop for each cell costs 3% of a sweep that ends its runs early.
const CELLS_BETWEEN_CHECKS: usize = 256;

/// Scratch space, so that generating allocates nothing.
pub(crate) struct Generator {
    stop: Stop,
    tiles: Vec<u32>,
    /// The resources other than a cell's product, padded to whole vectors.
    others: Vec<Resource>,
    arranger: TileArranger,
    mixer: ProductMixer,
}

impl Generator {
    pub(crate) fn new(stop: Stop) -> Self {
        Self {
            stop,
            tiles: Vec::new(),
            others: Vec::new(),
            arranger: TileArranger::default(),
            mixer: ProductMixer::default(),
        }
    }

    /// Makes the board as it is without mycos. `seed` must have passed [`Recipe::check_seed`]. Breaks, with the board unfinished, if it is stopped.
    pub(crate) fn fill(&mut self, board: &mut CompactBoard, recipe: &Recipe, seed: i64) -> ControlFlow<()> {
        match recipe.rng {
            RandomSource::Xoshiro => self.draw(board, recipe, seed, Xoshiro::new(seed))?,
            RandomSource::Dotnet => self.draw(board, recipe, seed, Dotnet::new(seed as i32))?,
        }
        self.mixer.mix(&mut board.cells, recipe, seed);
        cells::vary_needs(&mut board.cells, recipe, seed);
        cells::vary_rates(&mut board.cells, recipe, seed);
        ControlFlow::Continue(())
    }

    /// Makes the whole scenario, with its mycos. `None` if it is stopped.
    pub(crate) fn scenario(&mut self, parameters: &Parameters, seed: i64) -> Option<Scenario> {
        let Parameters { recipe, rules, ticks, .. } = *parameters;
        let mut board = CompactBoard::default();
        self.fill(&mut board, &recipe, seed).continue_value()?;
        let mut scenario = board.to_scenario(&recipe.form(), rules);
        cells::put_in_mycos(&mut scenario.cells, &recipe, seed);
        Some(Scenario { ticks, ..scenario })
    }

    fn draw(&mut self, board: &mut CompactBoard, recipe: &Recipe, seed: i64, mut random: impl Draw) -> ControlFlow<()> {
        self.tiles.clear();
        self.tiles.extend(0..recipe.width * recipe.height);
        random.shuffle(&mut self.tiles);
        self.arranger.arrange(&mut self.tiles, recipe, seed, &self.stop)?;
        let (rocks, free) = self.tiles.split_at(recipe.rocks as usize);
        board.rocks.clear();
        board.rocks.extend(rocks);

        self.others.resize((recipe.resources as usize).next_multiple_of(8), 0);
        let others = self.others.as_mut_slice();
        board.cells.clear();
        for (at, &tile) in free[..recipe.cells as usize].iter().enumerate() {
            if at % CELLS_BETWEEN_CHECKS == 0 && self.stop.is_requested() {
                return ControlFlow::Break(());
            }
            let product = random.below(recipe.resources as usize) as Resource;
            random.below(1); // The game draws this and ignores it.
            for (eight, first) in others.as_chunks_mut::<8>().0.iter_mut().zip((0..).step_by(8)) {
                *eight = std::array::from_fn(|at| {
                    first + at as Resource + Resource::from(first + at as Resource >= product)
                });
            }
            random.shuffle(&mut others[..recipe.resources as usize - 1]);
            let need = |at: usize| if at < recipe.needs as usize { others[at] } else { NO_RESOURCE };
            board.cells.push(CompactCell {
                tile,
                resources: [product, need(0), need(1), need(2)],
                rate: recipe.source_rate,
            });
        }
        ControlFlow::Continue(())
    }
}

impl Scenario {
    /// The scenario that `seed` gives under `parameters`.
    ///
    /// # Errors
    /// If the seed needs more than 32 bits and `rng` is `dotnet`.
    pub fn generate(parameters: &Parameters, seed: i64) -> Result<Self> {
        Self::generate_unless_stopped(parameters, seed, &Stop::default())
    }

    pub(crate) fn generate_unless_stopped(parameters: &Parameters, seed: i64, stop: &Stop) -> Result<Self> {
        parameters.recipe.check_seed(seed)?;
        Generator::new(stop.clone()).scenario(parameters, seed).ok_or(Error::Stopped)
    }
}

#[cfg(test)]
impl CompactBoard {
    pub(crate) fn generate(recipe: &Recipe, seed: i64, stop: &Stop) -> Result<Self> {
        let mut board = Self::default();
        Generator::new(stop.clone()).fill(&mut board, recipe, seed).continue_value().ok_or(Error::Stopped)?;
        Ok(board)
    }
}
