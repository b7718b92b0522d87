//! The columns of a ranking's rows, and those of them that are worth showing.

use std::collections::BTreeSet;

use super::{LevelRows, Ranking};
use crate::formula::{Field, Formula};
use crate::store::folder::{Folder, Manifest, Purpose};
use crate::store::tables::{ColumnType, Table};
use crate::support::{Result, RunOptions};
use crate::sweep::plan::{Numbering, Plan};
use crate::sweep::{MemoryTables, Results};

impl Ranking {
    /// All keys of a row, in their order. They are known even if no row is picked.
    ///
    /// # Errors
    /// If a column or condition is wrong.
    #[doc(hidden)]
    pub fn all_columns(&self, folder: &Folder) -> Result<Vec<String>> {
        Ok(self.typed_columns(&folder.manifest)?.into_iter().map(|(key, _)| key).collect())
    }

    pub(super) fn typed_columns(&self, manifest: &Manifest) -> Result<Vec<(String, ColumnType)>> {
        let asked = self.fields()?;
        let is_joined = |&table: &Table| match table {
            Table::Cells | Table::Ticks => asked.iter().any(|field| field.table == table),
            other => other != Table::Census,
        };
        let mut formulas = Vec::new();
        for table in manifest.tables().filter(is_joined) {
            // Only `runs` keeps the `run_id` that joins them.
            let defs = table.defs().into_iter().skip(usize::from(table != Table::Runs));
            formulas.extend(defs.map(|def| Formula::from(Field { table, def })));
        }
        formulas.extend(self.score.formulas().iter().cloned());
        formulas.extend(self.orders()?.into_iter().map(|order| order.formula));
        let mut seen = BTreeSet::new();
        let columns = formulas.iter().map(|formula| (formula.key(), formula.kind()));
        Ok(columns.filter(|(key, _)| seen.insert(key.clone())).collect())
    }

    /// The few keys of a row that are worth showing: what tells rows apart, what was asked about, and the result.
    ///
    /// # Errors
    /// If a column or condition is wrong, or the folder's plan cannot be read.
    #[doc(hidden)]
    pub fn key_columns(&self, folder: &Folder) -> Result<Vec<String>> {
        let swept = match folder.purpose() {
            // This needs no copy of a level, so that the rows can be ranked whatever has become of those.
            Purpose::Sweep if !folder.manifest.levels.is_empty() => {
                Plan::from_record(&folder.manifest.plan)?.choices.lists()?.swept_columns()
            }
            Purpose::Sweep => Numbering::stored(folder)?.plan.swept_columns(),
            Purpose::Run | Purpose::Search => Vec::new(),
        };
        self.keys_to_show(&folder.manifest, swept, LevelRows::of_folder(folder)?.is_some())
    }

    /// The same for tables in memory.
    ///
    /// # Errors
    /// If a column or condition is wrong.
    #[doc(hidden)]
    pub fn key_columns_in_memory(&self, tables: &MemoryTables, options: &RunOptions) -> Result<Vec<String>> {
        let swept = tables.sweep().map(|sweep| sweep.numbering.plan.swept_columns()).unwrap_or_default();
        self.keys_to_show(tables.manifest(), swept, LevelRows::of(&Results::in_memory(tables, options))?.is_some())
    }

    fn keys_to_show(&self, manifest: &Manifest, swept: Vec<&str>, has_levels: bool) -> Result<Vec<String>> {
        let asked = self.fields()?;
        let mut keys = vec!["run_id"];
        let is_sweep = manifest.purpose == Purpose::Sweep;
        if !is_sweep || !manifest.levels.is_empty() {
            keys.push("name");
        }
        if is_sweep {
            keys.push("seed");
        }
        keys.extend(swept);
        for (table, key) in [(Table::Cells, "cells.id"), (Table::Ticks, "ticks.tick")] {
            if asked.iter().any(|field| field.table == table) {
                keys.push(key);
            }
        }
        let ordered = self.orders()?.into_iter().map(|order| order.formula.key());
        // The terms stand for the columns that they are made of.
        let terms = self.score.formulas().iter().filter(|term| !term.fields.is_empty());
        let named = asked.iter().filter(|field| terms.clone().all(|term| !term.fields.contains(field)));
        let keys = keys.into_iter().map(str::to_owned).chain(ordered);
        let keys = keys.chain(terms.clone().map(Formula::key)).chain(named.map(|field| field.key()));
        let results: &[_] = if has_levels {
            &["won_tick", "alive_ticks", "best_flow", "total_score"]
        } else {
            &["total_score", "stable"]
        };
        let quality = manifest.has_current_measures().then_some(&"quality_index");
        let mut seen = BTreeSet::new();
        let keys = keys.chain(results.iter().chain(quality).map(|&key| key.to_owned()));
        Ok(keys.filter(|key| seen.insert(key.clone())).collect())
    }
}
