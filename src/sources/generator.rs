//! Boards from seeds.

use std::ops::ControlFlow;

use super::random::Dotnet;
use super::{Draw, RandomSource, Xoshiro};
use crate::error::{Error, Result};
use crate::model::{
    Cell, CellKind, CompactBoard, CompactCell, NO_RESOURCE, PRODUCT_CAPACITY, Resource, Role, Scenario, Slot, Source,
    Tile, Win,
};
use crate::parameters::Parameters;
use crate::stop::Stop;

/// Looking at the stop for each cell costs 3% of a sweep that ends its runs early.
const CELLS_BETWEEN_CHECKS: usize = 256;

/// Scratch space, so that generating allocates nothing.
pub(crate) struct Generator {
    stop: Stop,
    tiles: Vec<u32>,
    others: Vec<Resource>,
}

impl Generator {
    pub(crate) fn new(stop: Stop) -> Self {
        Self { stop, tiles: Vec::new(), others: Vec::new() }
    }

    /// `seed` must have passed [`Parameters::check_seed`]. Breaks, with the board unfinished, if it is stopped.
    pub(crate) fn fill(&mut self, board: &mut CompactBoard, parameters: &Parameters, seed: i64) -> ControlFlow<()> {
        match parameters.rng {
            RandomSource::Xoshiro => self.draw(board, parameters, &mut Xoshiro::new(seed)),
            RandomSource::Dotnet => self.draw(board, parameters, &mut Dotnet::new(seed as i32)),
        }
    }

    fn draw(&mut self, board: &mut CompactBoard, parameters: &Parameters, random: &mut impl Draw) -> ControlFlow<()> {
        self.tiles.clear();
        self.tiles.extend(0..parameters.width * parameters.height);
        random.shuffle(&mut self.tiles);
        let (rocks, free) = self.tiles.split_at(parameters.rocks as usize);
        board.rocks.clear();
        board.rocks.extend(rocks);

        self.others.resize(parameters.resources as usize - 1, 0);
        let others = self.others.as_mut_slice();
        board.cells.clear();
        let mut compact = |&tile: &u32| {
            let product = random.below(parameters.resources as usize) as Resource;
            random.below(1); // The game draws this and ignores it.
            for (other, index) in others.iter_mut().zip(0..) {
                *other = index + Resource::from(index >= product);
            }
            random.shuffle(others);
            let need = |at: usize| if at < parameters.needs as usize { others[at] } else { NO_RESOURCE };
            CompactCell { tile, resources: [product, need(0), need(1), need(2)] }
        };
        for tiles in free[..parameters.cells as usize].chunks(CELLS_BETWEEN_CHECKS) {
            if self.stop.is_requested() {
                return ControlFlow::Break(());
            }
            board.cells.extend(tiles.iter().map(&mut compact));
        }
        ControlFlow::Continue(())
    }
}

impl CompactBoard {
    pub(crate) fn generate(parameters: &Parameters, seed: i64, stop: &Stop) -> Result<Self> {
        parameters.check_seed(seed)?;
        let mut board = Self::default();
        Generator::new(stop.clone()).fill(&mut board, parameters, seed).continue_value().ok_or(Error::Stopped)?;
        Ok(board)
    }

    pub(crate) fn to_scenario(&self, parameters: &Parameters) -> Scenario {
        let cell = |(index, compact): (usize, &CompactCell)| {
            let [product, needs @ ..] = compact.resources;
            let product = Slot { resource: product, role: Role::SourceOutput, quantity: 0, capacity: PRODUCT_CAPACITY };
            let quantity = parameters.start_stock;
            let capacity = parameters.need_capacity;
            let needs = needs.into_iter().filter(|&need| need != NO_RESOURCE);
            let needs = needs.map(|resource| Slot { resource, role: Role::Need, quantity, capacity });
            Cell {
                id: format!("cell-{index:03}"),
                tile: Tile::numbered(compact.tile, parameters.width),
                kind: CellKind::Standard,
                slots: std::iter::once(product).chain(needs).collect(),
                sources: vec![Source { slot: 0, rate: parameters.source_rate, interval: parameters.source_interval }],
            }
        };
        Scenario {
            resources: (0..parameters.resources).map(resource_name).collect(),
            width: parameters.width,
            height: parameters.height,
            rocks: self.rocks.iter().map(|&rock| Tile::numbered(rock, parameters.width)).collect(),
            cells: self.cells.iter().enumerate().map(cell).collect(),
            rules: parameters.rules,
            win: Win::default(),
        }
    }
}

fn resource_name(index: u32) -> String {
    if index < 26 { char::from(b'A' + index as u8).to_string() } else { format!("R{index}") }
}

impl Scenario {
    /// The scenario that `seed` gives under `parameters`.
    ///
    /// # Errors
    /// If the seed needs more than 32 bits and `rng` is `dotnet`.
    pub fn generate(parameters: &Parameters, seed: i64) -> Result<Self> {
        Ok(CompactBoard::generate(parameters, seed, &Stop::default())?.to_scenario(parameters))
    }
}
