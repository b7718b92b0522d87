//! What the parameters can change in a scenario file, besides its rules: its standard cells, and where its cells stand.

use strum::IntoStaticStr;

use super::{Parameters, Recipe};
use crate::sim::model::{Role, Scenario};
use crate::support::text::quoted;
use crate::support::{Result, refuse};

/// Where the cells of a scenario file stand in a run. All but `Given` are drawn from a seed, which keeps its layout for good.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum LayoutKind {
    /// As in the file.
    #[default]
    Given,
    /// Each on a random tile.
    Scattered,
    /// In one random clump, in which all hang together.
    Compact,
    /// As in the file, but for one random cell that is moved to a random empty tile.
    Nudged,
}

impl LayoutKind {
    pub(crate) const ALL: [Self; 4] = [Self::Given, Self::Scattered, Self::Compact, Self::Nudged];

    /// Its name in a plan.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn is_drawn(self) -> bool {
        self != Self::Given
    }
}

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

impl Parameters {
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
