//! The parameters of a run, and the values that users give them.

mod table;
mod value_lists;

pub(crate) use table::{Domain, PARAMETERS, Parameter, Scope, Value};
pub(crate) use value_lists::{PRESETS, ValueLists};

use crate::error::{Error, Result, refuse};
use crate::model::{Rules, Scenario, limits};
use crate::sources::RandomSource;
use crate::text::{counted, grouped};

/// One value for each parameter: all that a generated run depends on, but for its seed.
///
/// ```
/// let parameters = cellsweep::Parameters::new(Some("dense"), &[("max_swap", "1"), ("size", "12")])?;
/// let scenario = cellsweep::Scenario::generate(&parameters, 7)?;
/// assert!(scenario.to_json().contains("cell-143"));
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Parameters {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) cells: u32,
    pub(crate) resources: u32,
    pub(crate) rocks: u32,
    pub(crate) source_rate: u32,
    pub(crate) source_interval: u32,
    pub(crate) start_stock: u32,
    pub(crate) need_capacity: u32,
    pub(crate) needs: u32,
    pub(crate) rng: RandomSource,
    pub(crate) ticks: u32,
    pub(crate) rules: Rules,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            width: 16,
            height: 16,
            cells: 100,
            resources: 6,
            rocks: 20,
            source_rate: 2,
            source_interval: 1,
            start_stock: 0,
            need_capacity: 100,
            needs: 3,
            rng: RandomSource::Xoshiro,
            ticks: 500,
            rules: Rules::GENERATED,
        }
    }
}

impl Parameters {
    /// The defaults, changed by a preset and then by `values`, which are named and written as in a plan file.
    ///
    /// # Errors
    /// If a name is unknown, a value is out of range, or the values make no board together.
    pub fn new(preset: Option<&str>, values: &[(&str, &str)]) -> Result<Self> {
        let mut given = ValueLists::default();
        for (name, value) in values {
            given.set(name, value)?;
        }
        given.over(preset.map(ValueLists::preset).transpose()?.unwrap_or_default()).single()
    }

    /// What a run of a scenario file records. The parameters of [`Scope::Generator`] mean nothing in it.
    pub(crate) fn of_file(scenario: &Scenario, ticks: u32) -> Self {
        Self {
            width: scenario.width,
            height: scenario.height,
            cells: scenario.cells.len() as u32,
            resources: scenario.resources.len() as u32,
            rocks: scenario.rocks.len() as u32,
            ticks,
            rules: scenario.rules,
            ..Self::default()
        }
    }

    pub(crate) fn tiles(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    fn free_tiles(&self) -> u64 {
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

    /// The flags that give these values.
    pub(crate) fn flags(&self) -> String {
        let differences = |base: Self| {
            let differing = Parameter::recorded().filter(|parameter| (parameter.get)(self) != (parameter.get)(&base));
            differing.map(|parameter| parameter.flag_for(self)).collect::<Vec<_>>()
        };
        let mut shortest = differences(Self::default());
        for (name, _) in PRESETS {
            // A preset's share of cells follows the grid, so only use one whose grid is kept.
            let same_grid =
                |base: &Self| (base.width, base.height, base.rocks) == (self.width, self.height, self.rocks);
            let Some(base) = Self::new(Some(name), &[]).ok().filter(same_grid) else { continue };
            let flags = [vec![format!("--preset {name}")], differences(base)].concat();
            if flags.len() < shortest.len() {
                shortest = flags;
            }
        }
        shortest.join(" ")
    }
}
