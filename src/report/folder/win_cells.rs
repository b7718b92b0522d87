//! The cells of the table of wins. Each says how a level fares under a setting, and leads to a replay.

use std::collections::HashMap;

use super::heat_map::HeatCell;
use super::level_runs::scan_runs;
use super::stored_run::level_replay_command;
use crate::sim::parameters::{Choices, Parameters};
use crate::sim::sources::Level;
use crate::store::tables::{Census, CensusRow};
use crate::support::text::{Percents, grouped, printable};
use crate::support::{Result, ShellCommand};
use crate::sweep::Results;
use crate::sweep::plan::{Keep, Numbering};

pub(super) struct WinCells<'a> {
    results: &'a Results<'a>,
    numbering: &'a Numbering,
    percents: Percents,
    /// By combination, the first row that is not won, and the first run after its unbroken rows.
    first_lost: HashMap<u32, u64>,
    first_without_row: HashMap<u32, u64>,
}

/// "3 of 4".
pub(super) fn wins(census: &Census) -> String {
    format!("{} of {}", grouped(census.won), grouped(census.evaluated))
}

/// "source_rate 8 and max_swap 2".
pub(super) fn setting_in_words(numbering: &Numbering, setting: usize) -> String {
    let values = numbering.plan.values_of_setting(setting);
    values.map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(" and ")
}

impl<'a> WinCells<'a> {
    pub(super) fn new(
        results: &'a Results<'a>,
        numbering: &'a Numbering,
        census: &[CensusRow],
        percents: Percents,
    ) -> Result<Self> {
        let mut first_lost = HashMap::new();
        let mut first_without_row: HashMap<_, _> =
            census.iter().map(|row| (row.combination, row.first_run_id as u64)).collect();
        scan_runs(results, &[], |run| {
            if run.won_tick.is_none() {
                first_lost.entry(run.combination).or_insert(run.run_id);
            }
            first_without_row.entry(run.combination).and_modify(|next| *next += u64::from(*next == run.run_id));
        })?;
        Ok(Self { results, numbering, percents, first_lost, first_without_row })
    }

    pub(super) fn of_all_levels(&self, total: &Census) -> HeatCell {
        shaded(total, self.percents.show(total.share_won()))
    }

    pub(super) fn of(&self, row: &CensusRow) -> HeatCell {
        let (level, setting) = self.numbering.level_and_setting(row.combination);
        let level = &self.numbering.plan.levels[level];
        let mut cell = match (self.numbering.plan.count, row.census.won) {
            (1, 0) => shaded(&row.census, "✗".to_owned()),
            (1, _) => shaded(&row.census, "✓".to_owned()),
            _ => self.of_all_levels(&row.census),
        };
        cell.is_framed = self.is_own(level, setting);
        cell.command = self.replay(level, setting, row);
        cell
    }

    /// Whether the setting leaves the level as its file has it.
    fn is_own(&self, level: &Level, setting: usize) -> bool {
        let mut values = self.numbering.plan.values_of_setting(setting);
        let choices = values.try_fold(Choices::new(), |choices, (name, value)| choices.set(name, &value.to_string()));
        let varied = choices.and_then(|choices| {
            level.scenario.clone().varied(&choices.overrides()?.over(Parameters::of_file(&level.scenario)), 1)
        });
        varied.is_ok_and(|varied| varied == level.scenario)
    }

    /// Of several runs, it picks one that is lost.
    fn replay(&self, level: &Level, setting: usize, row: &CensusRow) -> Option<(String, ShellCommand)> {
        let first = row.first_run_id as u64;
        let (verdict, which, run_id) = match (row.census.evaluated, row.census.won, self.lost_run(row)) {
            (1, 0, _) => ("not won".to_owned(), "it", first),
            (1, ..) => ("won".to_owned(), "it", first),
            (.., Some(lost)) => (format!("{} won", wins(&row.census)), "one that is not won", lost),
            _ => (format!("{} won", wins(&row.census)), "the first", first),
        };
        let place = format!("{} at {}", printable(&level.name), setting_in_words(self.numbering, setting));
        let command = level_replay_command(self.results, level, run_id)?;
        Some((format!("{place}: {verdict}. To replay {which}:"), command))
    }

    fn lost_run(&self, row: &CensusRow) -> Option<u64> {
        if self.numbering.plan.keep != Keep::WON.into() {
            return self.first_lost.get(&row.combination).copied();
        }
        // Only those that are won have rows. Beyond its first stretch, a run may be another combination's.
        let first = row.first_run_id as u64;
        let made = first..self.numbering.stretch_from(first).runs.end.min(first + row.census.evaluated);
        self.first_without_row.get(&row.combination).copied().filter(|run_id| made.contains(run_id))
    }
}

fn shaded(census: &Census, text: String) -> HeatCell {
    HeatCell::new(text, census.share_won(), format!("won: {}", wins(census)))
}
