//! What the generator needs to know to make a board.

use crate::error::{Error, Result, refuse};
use crate::model::{BoardForm, CellTemplate, limits};
use crate::text::{counted, grouped};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RandomSource {
    Xoshiro,
    Dotnet,
}

impl RandomSource {
    pub(crate) const ALL: [Self; 2] = [Self::Xoshiro, Self::Dotnet];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Xoshiro => "xoshiro",
            Self::Dotnet => "dotnet",
        }
    }
}

/// How the generator makes a board from a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Recipe {
    pub width: u32,
    pub height: u32,
    pub rocks: u32,
    pub cells: u32,
    pub resources: u32,
    pub source_rate: u32,
    pub source_interval: u32,
    pub start_stock: u32,
    pub need_capacity: u32,
    pub needs: u32,
    pub rng: RandomSource,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            width: 16,
            height: 16,
            rocks: 20,
            cells: 100,
            resources: 6,
            source_rate: 2,
            source_interval: 1,
            start_stock: 0,
            need_capacity: 100,
            needs: 3,
            rng: RandomSource::Xoshiro,
        }
    }
}

impl Recipe {
    /// The form of the boards that it makes.
    pub(crate) fn form(&self) -> BoardForm {
        let Self {
            width,
            height,
            cells,
            resources,
            source_rate,
            source_interval,
            start_stock,
            need_capacity,
            needs,
            ..
        } = *self;
        let template = CellTemplate { source_rate, source_interval, start_stock, need_capacity, needs };
        BoardForm { width, height, cells, resources, template }
    }

    /// This recipe, making cells like `template`.
    pub(crate) fn with_template(self, template: CellTemplate) -> Self {
        let CellTemplate { source_rate, source_interval, start_stock, need_capacity, needs } = template;
        Self { source_rate, source_interval, start_stock, need_capacity, needs, ..self }
    }

    pub(crate) fn tiles(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub(super) fn free_tiles(&self) -> u64 {
        self.tiles().saturating_sub(self.rocks.into())
    }

    /// Refuses values that are each fine but make no board together.
    pub(crate) fn check(&self) -> Result<()> {
        let Self { width, height, cells, rocks, resources, needs, start_stock, need_capacity, .. } = *self;
        if self.tiles() > limits::GENERATED_TILES {
            refuse!(
                "width {width} × height {height} is over the limit of {}",
                counted(limits::GENERATED_TILES, "tile")
            );
        }
        if u64::from(cells) + u64::from(rocks) > self.tiles() {
            let tiles = counted(self.tiles(), "tile");
            refuse!("cells {cells} and rocks {rocks} do not fit a {width} × {height} grid, which has {tiles}");
        }
        if !(1..=limits::CELLS).contains(&(cells as usize)) {
            let most = grouped(limits::CELLS as u64);
            let free = counted(self.free_tiles(), "free tile");
            refuse!("cells comes to {cells} on {free}, and must be from 1 to {most}");
        }
        if resources <= needs {
            refuse!("resources {resources} must be larger than needs {needs}");
        }
        if start_stock > need_capacity {
            refuse!("start_stock {start_stock} is above need_capacity {need_capacity}");
        }
        Ok(())
    }

    pub(crate) fn check_seed(&self, seed: i64) -> Result<()> {
        if self.rng == RandomSource::Dotnet && i32::try_from(seed).is_err() {
            return Err(Error::Invalid(format!("seed {seed} needs more than the 32 bits that rng dotnet takes")));
        }
        Ok(())
    }
}
