//! What the generator needs to know to make a board.

use strum::{VariantArray, VariantNames};

use crate::sim::model::{BoardForm, CellTemplate, setters};
use crate::support::text::{counted, grouped};
use crate::support::{Error, Result, limits, refuse};

/// Where the generator gets its random numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum RandomSource {
    /// Xoshiro256++, which is faster and takes any 64-bit seed.
    Xoshiro,
    /// The game's own, so that a seed gives the same board in both. It takes 32-bit seeds.
    Dotnet,
}

/// How the products of a generated board are dealt out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Products {
    /// Each cell draws its own.
    Random,
    /// Each resource has its share of the cells as producers, give or take one.
    Even,
}

/// Where the cells of a generated board stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Placement {
    /// Each on a random tile.
    Scattered,
    /// They hang together, as far as the rocks allow.
    Clump,
}

/// Where the rocks of a generated board stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum RockPattern {
    /// Each on a random tile.
    Scattered,
    /// In clumps of 4 to 12.
    Clumps,
    /// In straight lines.
    Walls,
}

/// How the generator makes a board from a seed. It is checked when it is made part of [`Parameters`](super::Parameters).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Recipe {
    /// Tiles in a row.
    pub width: u32,
    /// Tiles in a column.
    pub height: u32,
    /// Tiles that hold a rock.
    pub rocks: u32,
    /// The number of cells.
    pub cells: u32,
    /// Kinds of resource.
    pub resources: u32,
    /// Units that a cell produces at a time.
    pub source_rate: u32,
    /// Ticks from one production to the next.
    pub source_interval: u32,
    /// What each need starts with.
    pub start_stock: u32,
    /// The capacity of each need.
    pub need_capacity: u32,
    /// Needs in a cell, from 1 to 3.
    pub needs: u32,
    /// Where the random numbers come from.
    pub rng: RandomSource,
    /// So many of the cells are red mycos.
    pub mycos: u32,
    /// So many of the cells are white mycos.
    pub white_mycos: u32,
    /// The fewest needs in a cell; `None` for as many as `needs`. A cell's rate is 1 lower for each that it lacks.
    pub min_needs: Option<u32>,
    /// A cell's rate is up to this much higher or lower.
    pub rate_spread: u32,
    /// How the products are dealt out.
    pub products: Products,
    /// Each resource is this many percent less often a product than the one before it.
    pub product_skew: u32,
    /// Where the cells stand.
    pub placement: Placement,
    /// Where the rocks stand.
    pub rock_pattern: RockPattern,
}

setters!(Recipe {
    width: u32,
    height: u32,
    rocks: u32,
    cells: u32,
    resources: u32,
    source_rate: u32,
    source_interval: u32,
    start_stock: u32,
    need_capacity: u32,
    needs: u32,
    rng: RandomSource,
    mycos: u32,
    white_mycos: u32,
    rate_spread: u32,
    products: Products,
    product_skew: u32,
    placement: Placement,
    rock_pattern: RockPattern,
});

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
            mycos: 0,
            white_mycos: 0,
            min_needs: None,
            rate_spread: 0,
            products: Products::Random,
            product_skew: 0,
            placement: Placement::Scattered,
            rock_pattern: RockPattern::Scattered,
        }
    }
}

impl Recipe {
    /// Sets [`min_needs`](field@Self::min_needs).
    #[must_use]
    pub fn min_needs(self, min_needs: u32) -> Self {
        Self { min_needs: Some(min_needs), ..self }
    }

    pub(crate) fn fewest_needs(&self) -> u32 {
        self.min_needs.unwrap_or(self.needs)
    }

    pub(crate) fn has_mycos(&self) -> bool {
        self.mycos > 0 || self.white_mycos > 0
    }

    /// Whether it asks for more than that each resource is as likely a product as any other.
    pub(crate) fn shapes_products(&self) -> bool {
        self.products == Products::Even || self.product_skew > 0
    }

    /// The form of the boards that it makes, but for their mycos.
    pub(crate) fn form(&self) -> BoardForm {
        let Self { width, height, cells, resources, source_interval, start_stock, need_capacity, .. } = *self;
        BoardForm {
            width,
            height,
            cells,
            resources,
            template: CellTemplate { source_interval, start_stock, need_capacity },
        }
    }

    /// This recipe, making cells like `template`.
    pub(crate) fn with_template(self, template: CellTemplate) -> Self {
        let CellTemplate { source_interval, start_stock, need_capacity } = template;
        Self { source_interval, start_stock, need_capacity, ..self }
    }

    pub(crate) fn tiles(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub(crate) fn free_tiles(&self) -> u64 {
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
        let Self { mycos, white_mycos, source_rate, rate_spread, .. } = *self;
        if mycos + white_mycos > cells {
            refuse!("mycos {mycos} and white_mycos {white_mycos} are more than cells {cells}");
        }
        if self.fewest_needs() > needs {
            refuse!("min_needs {} is above needs {needs}", self.fewest_needs());
        }
        if i64::from(source_rate) + i64::from(rate_spread) > limits::NUMBER {
            let most = grouped(limits::NUMBER);
            refuse!("source_rate {source_rate} and rate_spread {rate_spread} give rates above the limit of {most}");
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
