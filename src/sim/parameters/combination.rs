//! One value for each parameter, and what those change in a scenario file.

use super::{LayoutKind, Recipe};
use crate::sim::engine::{Job, RunOutputs};
use crate::sim::model::{Role, Rules, Scenario};
use crate::support::text::quoted;
use crate::support::{Result, refuse};

/// A parameter of the generator that can also override the standard cells of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellSetting {
    SourceRate,
    SourceInterval,
    StartStock,
    NeedCapacity,
}

/// Where the board of a run comes from, as far as that decides which parameters have a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BoardSource {
    Generator,
    /// With whether each [`CellSetting`] is overridden.
    File([bool; 4]),
}

/// One value for each parameter: all that a generated run depends on, but for its seed. That is a [`Recipe`] for the
/// board, the [`Rules`], and the length of the run.
///
/// ```
/// let parameters = cellsweep::Choices::new().preset(cellsweep::Preset::Dense).max_swap([1]).size([12]).parameters()?;
/// let scenario = cellsweep::Scenario::generate(&parameters, 7)?;
/// assert!(scenario.to_json().contains("cell-143"));
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Parameters {
    pub(crate) recipe: Recipe,
    pub(crate) ticks: u32,
    pub(crate) rules: Rules,
    pub(crate) layout: LayoutKind,
    pub(crate) source: BoardSource,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            recipe: Recipe::default(),
            ticks: Scenario::DEFAULT_TICKS,
            rules: Rules::GENERATED,
            layout: LayoutKind::Given,
            source: BoardSource::Generator,
        }
    }
}

impl Parameters {
    /// How the board is generated.
    pub fn recipe(&self) -> Recipe {
        self.recipe
    }

    /// The settings under which it runs.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The length of a run.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// Refuses values that are each fine, but that the generator makes no board of.
    pub(crate) fn check_for_generator(&self) -> Result<()> {
        if self.layout.is_drawn() {
            refuse!("layout {} moves the cells of a file, and does not apply to generated boards", self.layout.name());
        }
        self.recipe.check()
    }

    /// What a run of a scenario file records, with nothing overridden.
    pub(crate) fn of_file(scenario: &Scenario) -> Self {
        let recipe = Recipe {
            width: scenario.width,
            height: scenario.height,
            cells: scenario.cells.len() as u32,
            resources: scenario.resources.len() as u32,
            rocks: scenario.rocks.len() as u32,
            ..Recipe::default()
        };
        Self { recipe, ticks: scenario.ticks, rules: scenario.rules, ..Self::of_a_bare_file(false) }
    }

    /// What a file runs with as far as it says nothing.
    pub(crate) fn of_a_bare_file(has_win_check: bool) -> Self {
        Self { rules: Rules::of_a_bare_file(has_win_check), source: BoardSource::File([false; 4]), ..Self::default() }
    }

    /// The same before any move, if `is_as_loaded`.
    pub(crate) fn as_loaded_if(self, is_as_loaded: bool) -> Self {
        let plain = if self.is_generated() { Rules::GENERATED } else { Rules::FROM_FILE };
        if is_as_loaded { Self { rules: self.rules.as_loaded_like(plain), ..self } } else { self }
    }

    /// What an engine is told about a run of these parameters.
    pub(crate) fn job(&self, outputs: RunOutputs) -> Job {
        Job::new(self.recipe.form(), self.rules, self.ticks, outputs)
    }

    /// Whether the generator gives its boards in the compact form.
    pub(crate) fn is_compact(&self) -> bool {
        self.is_generated() && !self.recipe.has_mycos()
    }

    pub(crate) fn is_generated(&self) -> bool {
        self.source == BoardSource::Generator
    }

    /// The value that overrides a file's cells, if one does.
    pub(super) fn overriding(&self, setting: CellSetting) -> Option<u32> {
        let Recipe { source_rate, source_interval, start_stock, need_capacity, .. } = self.recipe;
        let is_overridden = matches!(self.source, BoardSource::File(overridden) if overridden[setting as usize]);
        is_overridden.then_some([source_rate, source_interval, start_stock, need_capacity][setting as usize])
    }

    /// Refuses overrides that would give a need of the file more stock than it holds.
    pub(crate) fn check_overrides(&self, file: &Scenario) -> Result<()> {
        let stock = self.overriding(CellSetting::StartStock);
        let capacity = self.overriding(CellSetting::NeedCapacity);
        for cell in file.cells.iter().filter(|cell| stock.or(capacity).is_some() && !cell.kind.is_myco()) {
            for slot in cell.slots.iter().filter(|slot| slot.role == Role::Need) {
                let need =
                    || format!("cell {} has for {}", quoted(&cell.id), quoted(file.resource_name(slot.resource)));
                match (stock, capacity) {
                    _ if stock.unwrap_or(slot.quantity) <= capacity.unwrap_or(slot.capacity) => {}
                    (Some(stock), Some(capacity)) => refuse!("start_stock {stock} is above need_capacity {capacity}"),
                    (Some(stock), None) => {
                        refuse!("start_stock {stock} is above the capacity of {} that {}", slot.capacity, need())
                    }
                    (None, capacity) => refuse!(
                        "need_capacity {} is below the stock of {} that {}; give start_stock too",
                        capacity.unwrap_or(slot.capacity),
                        slot.quantity,
                        need()
                    ),
                }
            }
        }
        Ok(())
    }

    /// The file's scenario with these rules and ticks, and with its standard cells overridden. Its cells stay where they are.
    pub(crate) fn applied_to(&self, mut file: Scenario) -> Result<Scenario> {
        self.check_overrides(&file)?;
        file.rules = self.rules;
        file.ticks = self.ticks;
        for cell in file.cells.iter_mut().filter(|cell| !cell.kind.is_myco()) {
            for source in &mut cell.sources {
                source.rate = self.overriding(CellSetting::SourceRate).unwrap_or(source.rate);
                source.interval = self.overriding(CellSetting::SourceInterval).unwrap_or(source.interval);
            }
            for slot in cell.slots.iter_mut().filter(|slot| slot.role == Role::Need) {
                slot.quantity = self.overriding(CellSetting::StartStock).unwrap_or(slot.quantity);
                slot.capacity = self.overriding(CellSetting::NeedCapacity).unwrap_or(slot.capacity);
            }
        }
        Ok(file)
    }
}
