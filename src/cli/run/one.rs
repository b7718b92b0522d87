//! Runs one scenario, and puts the result into words or JSON.

use crate::engine::{Runner, Wanted};
use serde_json::{Value as Json, json};

use crate::measures::{Detail, DetailedRun};
use crate::query::RunSpec;
use crate::report::{Section, explain, facts, map, scorecard};
use crate::score::{Flag, Summary};
use crate::tables::{Record, Rows, Table};
use crate::text::{aligned, grouped, shown_json};

pub(super) const TABLE_HEADER: [&str; 7] =
    ["name", "cells", "total_score", "won_tick", "alive_ticks", "stable", "failed flags"];

pub(super) struct Outcome {
    pub spec: RunSpec,
    pub rows: Rows,
    pub summary: Summary,
    /// By cell.
    strained: Vec<bool>,
    explanation: Option<Vec<Section>>,
}

impl Outcome {
    /// `None` if the run is abandoned.
    pub(super) fn new(runner: &mut Runner, spec: RunSpec, run_id: i64, detail: Detail, explains: bool) -> Option<Self> {
        let RunSpec { scenario, parameters, .. } = &spec;
        let mut rows = Rows::default();
        let (summary, strained) = match spec.origin {
            _ if detail == Detail::default() => {
                let run = runner.run_scenario(scenario, parameters.ticks, Wanted::CELL_ENDS)?;
                (run.tally.into(), run.cells.iter().map(|end| end.strain > 0).collect())
            }
            _ => {
                let detailed = DetailedRun::new(runner, scenario, parameters.ticks, detail, ())?;
                rows.add_detail(run_id, scenario, &detailed, detail);
                (detailed.summary, detailed.states.iter().map(|state| state.strain() > 0).collect())
            }
        };
        rows.runs.push(spec.row(run_id, summary));
        let explanation = if explains { Some(explain(runner, scenario, parameters.ticks)?) } else { None };
        Some(Self { spec, rows, summary, strained, explanation })
    }

    pub(super) fn to_json(&self) -> Record {
        let mut record: Record =
            [Table::Runs, Table::Measures].into_iter().flat_map(|table| self.rows.records(table)).flatten().collect();
        for (key, table) in [("cell_rows", Table::Cells), ("tick_rows", Table::Ticks)] {
            let records = self.rows.records(table);
            record.extend((!records.is_empty()).then(|| (key.to_owned(), Json::from(records))));
        }
        record.extend(self.explanation.as_ref().map(|sections| ("explanation".to_owned(), json!(sections))));
        record
    }

    pub(super) fn table_row(&self) -> Vec<String> {
        let summary = &self.summary;
        let failed: Vec<_> = Flag::ALL.into_iter().filter(|&flag| !summary.has(flag)).map(Flag::name).collect();
        let won = shown_json(&summary.won_tick.into());
        let stable = summary.stable().to_string();
        vec![
            self.spec.origin.title(),
            grouped(summary.cells),
            grouped(summary.total_score),
            won,
            grouped(summary.alive_ticks),
            stable,
            failed.join(" "),
        ]
    }

    /// `with_long_tables` adds the rows of `cells` and `ticks`.
    pub(super) fn to_text(&self, with_long_tables: bool) -> String {
        let RunSpec { scenario, parameters, .. } = &self.spec;
        let mut text = format!("{}: {}\n\n", self.spec.origin.title(), facts(scenario, parameters.ticks));
        text += &format!("{}\n{}", map(scenario, |cell| self.strained[cell]), scorecard(scenario, &self.summary));
        for measures in self.rows.records(Table::Measures) {
            text += &format!(
                "\nMeasures\n{}",
                aligned(measures.iter().skip(1).map(|(name, value)| vec![format!("  {name}"), shown_json(value)]))
            );
        }
        for records in
            [Table::Cells, Table::Ticks].into_iter().filter(|_| with_long_tables).map(|table| self.rows.records(table))
        {
            let header = records.first().map(|first| first.keys().skip(1).cloned().collect());
            let table = aligned(
                header
                    .into_iter()
                    .chain(records.iter().map(|record| record.values().skip(1).map(shown_json).collect())),
            );
            text.extend((!table.is_empty()).then(|| format!("\n{table}")));
        }
        for Section { title, lines } in self.explanation.iter().flatten() {
            text += &format!("\n{title}\n  {}\n", lines.join("\n  "));
        }
        text + "\n"
    }
}
