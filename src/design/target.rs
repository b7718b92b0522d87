//! All that a find must be: as a [`Goal`] asks, or as some conditions do, or both.

use super::Goal;
use crate::formula::{Requirements, Score};
use crate::sim::measures::Measures;
use crate::sim::{Flag, Summary, strain_allowance};
use crate::store::tables::Table;
use crate::support::text::{counted, printable};
use crate::support::{Result, refuse};

#[derive(Clone, Debug)]
pub(crate) struct DesignTarget {
    /// The one that is named, or that the conditions imply.
    pub goal: Option<Goal>,
    /// They are about the run of the search's ticks, even for a lasting board.
    pub conditions: Requirements,
    /// The flags that must hold.
    pub flags: Vec<Flag>,
}

impl From<Goal> for DesignTarget {
    fn from(goal: Goal) -> Self {
        Self { goal: Some(goal), conditions: Requirements::default(), flags: Flag::ALL.to_vec() }
    }
}

impl DesignTarget {
    /// Reads goals and conditions, with commas between them.
    pub(super) fn read(text: &str, score: &Score) -> Result<Self> {
        let names: Vec<_> = Goal::ALL.iter().map(|&goal| (goal.name(), goal)).collect();
        let mut conditions = Requirements::default();
        let mut goals = conditions.read(text, "goal", &names, score)?;
        goals.extend([Goal::Stable, Goal::Healthy].into_iter().filter(|goal| conditions.require(goal.name())));
        let goal = goals.into_iter().max_by_key(|&goal| goal as u8);
        if goal.is_none() && conditions.is_empty() {
            refuse!("expected stable, healthy, lasting or a condition");
        }
        let flags = Flag::ALL.into_iter().filter(|flag| goal.is_some() || conditions.require(flag.name())).collect();
        Ok(Self { goal, conditions, flags })
    }

    /// As it can be given again.
    pub(super) fn text(&self) -> String {
        Vec::from_iter(self.goal.iter().map(|goal| goal.name().to_owned()).chain(self.conditions.texts())).join(", ")
    }

    /// "2 stable boards", or "1 board where strained_cells < 9". Without a count it is "stable board".
    pub(super) fn boards(&self, count: Option<usize>) -> String {
        let noun = self.goal.map_or_else(|| "board".to_owned(), |goal| format!("{} board", goal.name()));
        let boards = count.map_or_else(|| noun.clone(), |count| counted(count, &noun));
        if self.conditions.is_empty() {
            return boards;
        }
        format!("{boards} where {}", printable(&Vec::from_iter(self.conditions.texts()).join(" and ")))
    }

    pub(super) fn takes_health(&self) -> bool {
        self.goal.is_some_and(|goal| goal != Goal::Stable)
    }

    pub(super) fn needs_measures(&self) -> bool {
        self.takes_health() || self.conditions.tables().any(|table| table == Table::Measures)
    }

    /// Whether one run is as the goal asks, whatever the conditions say.
    pub(super) fn has_goal_in(&self, summary: &Summary, measures: Option<Measures>) -> bool {
        self.goal.is_none_or(|goal| goal.is_met(summary, measures))
    }

    /// The longest run that it asks about.
    pub(super) fn last_tick(&self, ticks: u32) -> u32 {
        self.goal.map_or(ticks, |goal| goal.last_tick(ticks))
    }

    /// The most of so many cells that a find can have strained.
    pub(super) fn max_strained(&self, cells: u32) -> u32 {
        self.conditions.max_strained(cells).min(if self.goal.is_some() { strain_allowance(cells) } else { cells })
    }
}
