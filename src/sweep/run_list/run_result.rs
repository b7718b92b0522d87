//! The result of one run, as values, rows or text.

use std::fmt;

use arrow_array::RecordBatch;
use serde::Serialize;
use serde::Serializer;
use serde_json::json;

use crate::explain::{OtherVerdicts, Section, both_verdicts, explain, map, scorecard, win_line};
use crate::formula::Score;
use crate::sim::Summary;
use crate::sim::engine::Runner;
use crate::sim::measures::{MeasuredRun, Measures};
use crate::store::tables::{Census, CensusRow, Record, Rows, RunValues, Table};
use crate::support::text::{aligned, shown_json};
use crate::sweep::input::RunSpec;

/// The result of one run, with the tables that were asked for. It displays as [text](Self::to_text) without the long tables.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RunResult {
    spec: RunSpec,
    run_id: u64,
    summary: Summary,
    pub(super) rows: Rows,
    /// By cell, whether it has any strain at the end.
    strained: Vec<bool>,
    terms: Record,
    explanation: Option<Vec<Section>>,
    other_verdicts: OtherVerdicts,
}

impl RunResult {
    pub(crate) fn new(spec: RunSpec, run_id: u64, mut run: MeasuredRun) -> Self {
        let (summary, strained) = (run.summary, std::mem::take(&mut run.strained));
        let rows = spec.rows(run_id, 0, run);
        Self {
            spec,
            run_id,
            summary,
            rows,
            strained,
            terms: Record::new(),
            explanation: None,
            other_verdicts: OtherVerdicts::default(),
        }
    }

    /// Adds the values of the score's terms.
    pub(crate) fn scored(self, score: &Score) -> Self {
        if score.formulas().is_empty() { self } else { Self { terms: score.values_of(&self.values()), ..self } }
    }

    pub(crate) fn values(&self) -> RunValues {
        self.rows.first_values()
    }

    /// Replays the run to explain it. That compares it with play anyway, and the result is kept if it is asked for. `None` if
    /// it is abandoned.
    pub(super) fn explained(self, runner: &mut Runner, compares_with_play: bool) -> Option<Self> {
        let (sections, other_verdicts) = explain(runner, &self.spec.scenario, self.spec.ticks())?;
        let other_verdicts = if compares_with_play { other_verdicts } else { OtherVerdicts::default() };
        Some(Self { explanation: Some(sections), other_verdicts, ..self })
    }

    /// Runs a level again, in the other simulator and in play. `None` if that is abandoned.
    pub(super) fn compared_with_play(self, runner: &mut Runner) -> Option<Self> {
        let other_verdicts = OtherVerdicts::new(runner, &self.spec.scenario, self.spec.ticks(), self.summary.won_tick);
        Some(Self { other_verdicts: other_verdicts.ok()?, ..self })
    }

    /// Its part of the census of a list of so many runs. That has one row for the whole list, and so parameters only if
    /// there is one run.
    pub(super) fn census_row(&self, runs: u64) -> CensusRow {
        let mut census = Census::default();
        census.count(&self.summary, self.spec.ticks(), true);
        let parameters = Some(self.spec.parameters).filter(|parameters| parameters.is_generated() && runs == 1);
        CensusRow { combination: 0, name: None, parameters, first_run_id: self.run_id as i64, census }
    }

    /// What was run.
    pub fn spec(&self) -> &RunSpec {
        &self.spec
    }

    /// The number that its rows have. In a list of runs, that is its position.
    pub fn run_id(&self) -> u64 {
        self.run_id
    }

    /// The game's numbers.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The measures beyond the game's score, if that table was asked for.
    pub fn measures(&self) -> Option<&Measures> {
        self.rows.measures().next()
    }

    /// The value of each term of the [score](crate::RunList::score), by its name. It is empty without one.
    pub fn terms(&self) -> &Record {
        &self.terms
    }

    /// For a level that is won here but not in play, or the other way round, a sentence that says so and why. It takes
    /// [`RunList::compare_with_play`](crate::RunList::compare_with_play).
    pub fn difference_in_play(&self) -> Option<&str> {
        self.other_verdicts.in_play.as_deref()
    }

    /// For a level that is won in just one of the game's two simulators, a sentence with both verdicts. It takes
    /// [`RunList::compare_with_play`](crate::RunList::compare_with_play).
    pub fn difference_between_simulators(&self) -> Option<&str> {
        self.other_verdicts.in_other_simulator.as_deref()
    }

    /// For a level: "won", "not won", or both verdicts if its [simulators disagree](Self::difference_between_simulators).
    pub fn verdict(&self) -> Option<String> {
        let scenario = &self.spec.scenario;
        let is_won = self.summary.won_tick.is_some();
        scenario.has_win_check().then(|| match self.difference_between_simulators() {
            Some(_) => both_verdicts(scenario.rules.simulator, is_won),
            None if is_won => "won".to_owned(),
            None => "not won".to_owned(),
        })
    }

    /// Why a level is won or not, or any other board stable or not, and where its strain comes from, if that was asked for.
    pub fn explanation(&self) -> Option<&[Section]> {
        self.explanation.as_deref()
    }

    /// The board as text, with its strained cells marked.
    pub fn map(&self) -> String {
        map(&self.spec.scenario, |cell| self.strained[cell])
    }

    /// Its rows, for each table that has some.
    pub fn to_batches(&self) -> Vec<(Table, RecordBatch)> {
        self.rows.to_batches()
    }

    /// The result as text: a level's win, its map, score and flags, its measures and features, its terms and its explanation. `with_long_tables` adds the rows of
    /// `cells` and `ticks`.
    pub fn to_text(&self, with_long_tables: bool) -> String {
        let scenario = &self.spec.scenario;
        let mut text = self.spec.heading() + "\n\n";
        let shown = |Section { title, lines }: &Section| format!("{title}\n  {}\n", lines.join("\n  "));
        let mut sections = self.explanation.iter().flatten().map(shown);
        if let Some(line) = win_line(scenario, &self.summary) {
            text += &format!("{line}\n");
            match sections.next() {
                Some(why) => text += &format!("\n{why}"),
                None => text.extend(self.other_verdicts.sentences().map(|sentence| format!("{sentence}\n"))),
            }
            text += "\n";
        }
        text += &format!("{}\n{}", self.map(), scorecard(scenario, &self.summary));
        let line = |(name, value)| vec![format!("  {name}"), shown_json(value)];
        let records = [("Measures", Table::Measures), ("Board", Table::Boards)]
            .map(|(title, table)| (title, self.rows.records(table)));
        for (title, records) in &records {
            for record in records {
                text += &format!("\n{title}\n{}", aligned(record.iter().skip(1).map(line)));
            }
        }
        if !self.terms.is_empty() {
            text += &format!("\nYour score\n{}", aligned(self.terms.iter().map(line)));
        }
        let long_tables: &[_] = if with_long_tables { &[Table::Cells, Table::Ticks] } else { &[] };
        for &table in long_tables {
            let records = self.rows.records(table);
            let header = records.first().map(|first| first.keys().skip(1).cloned().collect());
            let table = aligned(
                header
                    .into_iter()
                    .chain(records.iter().map(|record| record.values().skip(1).map(shown_json).collect())),
            );
            if !table.is_empty() {
                text += &format!("\n{table}");
            }
        }
        text.extend(sections.map(|section| format!("\n{section}")));
        text + "\n"
    }
}

/// Its row of `runs`, with the columns of `measures` and `boards`, and the terms of a score. The rows of `cells` and `ticks` are under `cell_rows` and `tick_rows`, and the
/// explanation under `explanation`, each if it was asked for.
impl Serialize for RunResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record: Record = [Table::Runs, Table::Measures, Table::Boards]
            .into_iter()
            .flat_map(|table| self.rows.records(table))
            .flatten()
            .collect();
        record.extend(self.terms.clone());
        for (key, table) in [("cell_rows", Table::Cells), ("tick_rows", Table::Ticks)] {
            let records = self.rows.records(table);
            if !records.is_empty() {
                record.insert(key.to_owned(), records.into());
            }
        }
        if let Some(sections) = &self.explanation {
            record.insert("explanation".to_owned(), json!(sections));
        }
        record.serialize(serializer)
    }
}

impl fmt::Display for RunResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text(false))
    }
}
