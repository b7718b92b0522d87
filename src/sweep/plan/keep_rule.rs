//! All that a run must be to get rows: the flags of a [`Keep`], and any conditions.

use serde_json::Value as Json;

use super::Keep;
use crate::formula::{Formula, Requirements, Score};
use crate::sim::measures::ExtraTables;
use crate::sim::{Flag, strain_allowance};
use crate::store::tables::Table;
use crate::support::{Result, items_in_json, text_in_json};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct KeepRule {
    pub flags: Keep,
    pub conditions: Requirements,
}

impl From<Keep> for KeepRule {
    fn from(flags: Keep) -> Self {
        Self { flags, conditions: Requirements::default() }
    }
}

impl KeepRule {
    /// Reads a text or an array of texts, each with flags or conditions and commas between them.
    pub(super) fn from_json(json: &Json) -> Result<Self> {
        let mut rule = Self::default();
        for item in items_in_json(json) {
            for flags in rule.conditions.read(text_in_json(item)?, "flag", &Keep::by_name(), &Score::default())? {
                rule.flags = rule.flags.and(flags);
            }
        }
        Ok(rule)
    }

    /// Each flag and each condition, as a plan has them.
    pub(crate) fn texts(&self) -> Vec<String> {
        self.flags.names().into_iter().map(str::to_owned).chain(self.conditions.texts()).collect()
    }

    pub(crate) fn keeps_all(&self) -> bool {
        self.flags.keeps_all() && self.conditions.is_empty()
    }

    /// Whether it keeps every run that has these `flags` and meets these `conditions`.
    pub(crate) fn covers(&self, flags: Keep, conditions: &[Formula]) -> bool {
        self.flags.covers(flags) && self.conditions.all().iter().all(|own| conditions.contains(own))
    }

    /// Whether it keeps no run that is not won.
    pub(super) fn takes_wins(&self) -> bool {
        self.flags.won || self.conditions.require("won_tick")
    }

    /// These tables, and any other that it takes to tell which runs are kept.
    pub(crate) fn tables_with(&self, tables: ExtraTables) -> ExtraTables {
        tables.with(self.conditions.tables().chain(self.flags.healthy.then_some(Table::Measures)))
    }

    /// The most cells that may be strained before a run is ended. Strain only grows, so such a run could never be kept. It has lost
    /// `low_strain` too, so the census still counts every stable run.
    pub(crate) fn max_strained(&self, cells: u32) -> u32 {
        if Keep::from(Flag::LowStrain).covers(self.flags) {
            return strain_allowance(cells);
        }
        let most = self.conditions.max_strained(cells);
        if most < cells { most.max(strain_allowance(cells)) } else { u32::MAX }
    }
}
