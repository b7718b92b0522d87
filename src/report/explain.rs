//! Why a run is won or not, and stable or not, in words.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use serde::Serialize;

use super::difference_in_play;
use crate::engine::{Event, Observer, Runner, TickEnd};
use crate::groups::Groups;
use crate::measures::{Cause, Detail, DetailedRun};
use crate::model::{Adjacency, Resource, Scenario};
use crate::score::{Flag, Summary};
use crate::text::{counted, grouped, listed, quoted};

const WORST_CELLS: usize = 8;
const LISTED: usize = 12;

/// One part of the explanation of a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// The question that it answers, such as "Why it is not stable".
    pub title: String,
    /// Sentences, as printable text.
    pub lines: Vec<String>,
}

/// What the win check goes by, as far as the ticks tell; the buffer's length is considered apart.
struct Flows {
    /// Ticks, 0 for never.
    by_resource: Vec<u32>,
    by_edge: Vec<u32>,
    longest_life: u32,
    last_alive: u32,
}

impl Observer for Flows {
    fn event(&mut self, tick: u32, event: Event) {
        if let Event::Swap(swap) = event {
            self.by_edge[swap.edge] = tick;
            self.by_resource[usize::from(swap.pays)] = tick;
            self.by_resource[usize::from(swap.gets)] = tick;
        }
    }

    fn tick_ends(&mut self, moment: &TickEnd<'_>) -> ControlFlow<()> {
        self.longest_life = self.longest_life.max(moment.life.sustained_ticks);
        if moment.life.sustained_ticks > 0 {
            self.last_alive = moment.tick;
        }
        ControlFlow::Continue(())
    }
}

struct ExplainedRun<'a> {
    scenario: &'a Scenario,
    adjacency: Adjacency,
    ticks: u32,
    detailed: DetailedRun,
    flows: Flows,
}

/// Replays the run. For a level, the first section is about its win. `None` if it is abandoned.
pub(crate) fn explain(runner: &mut Runner, scenario: &Scenario, ticks: u32) -> Option<Vec<Section>> {
    let run = ExplainedRun::new(runner, scenario, ticks)?;
    let mut win = run.why_won().or_else(|| run.why_not_won());
    let in_play = difference_in_play(runner, scenario, ticks, &run.detailed.summary).ok()?;
    win.iter_mut().for_each(|section| section.lines.extend(in_play.clone()));
    Some([win, Some(run.flags()), run.strain()].into_iter().flatten().collect())
}

/// Nothing if it is won, or if the run is abandoned.
pub(crate) fn why_not_won(runner: &mut Runner, scenario: &Scenario, ticks: u32) -> Vec<String> {
    ExplainedRun::new(runner, scenario, ticks)
        .and_then(|run| run.why_not_won())
        .map(|section| section.lines)
        .unwrap_or_default()
}

impl<'a> ExplainedRun<'a> {
    fn new(runner: &mut Runner, scenario: &'a Scenario, ticks: u32) -> Option<Self> {
        let adjacency = Adjacency::of(scenario);
        let mut flows = Flows {
            by_resource: vec![0; scenario.resources.len()],
            by_edge: vec![0; adjacency.edges.len()],
            longest_life: 0,
            last_alive: 0,
        };
        let detailed =
            DetailedRun::new(runner, scenario, ticks, Detail { cells: true, ..Detail::default() }, Some(&mut flows))?;
        Some(Self { scenario, adjacency, ticks, detailed, flows })
    }

    fn cell(&self, cell: usize) -> String {
        format!("{} at {}", quoted(&self.scenario.cells[cell].id), self.scenario.cells[cell].tile)
    }

    fn resource(&self, resource: Resource) -> String {
        quoted(self.scenario.resource_name(resource))
    }

    fn flags(&self) -> Section {
        let summary = &self.detailed.summary;
        let failure = |flag: Flag| {
            let condition = summary.condition(flag);
            let value = grouped(condition.value);
            let by = grouped(condition.shortfall());
            format!(
                "{} fails by {by}: {} is {value}, and must be {}.",
                flag.name(),
                condition.column,
                condition.requirement()
            )
        };
        match summary.failed_flags().map(failure).collect::<Vec<_>>() {
            lines if lines.is_empty() => {
                Section { title: "Why it is stable".into(), lines: vec!["All five flags hold.".into()] }
            }
            lines => Section { title: "Why it is not stable".into(), lines },
        }
    }

    fn strain(&self) -> Option<Section> {
        let DetailedRun { cells, states, .. } = &self.detailed;
        let mut strained: Vec<_> =
            cells.iter().enumerate().filter_map(|(cell, record)| Some((cell, record.first_strain?))).collect();
        strained.sort_by_key(|&(cell, _)| std::cmp::Reverse(states[cell].strain()));
        let causes =
            [Cause::NoSupply, Cause::NoPayment, Cause::Outbid, Cause::SourceFull].into_iter().filter_map(|cause| {
                let count = strained.iter().filter(|(_, first)| first.cause == cause).count();
                (count > 0).then(|| format!("{} ({})", in_words(cause), counted(count, "cell")))
            });
        let earliest = strained.iter().map(|(_, first)| first.tick).min()?;
        let mut lines = vec![format!("Strain starts in tick {earliest}. First causes: {}.", listed(causes, 4))];
        lines.extend(strained.iter().take(WORST_CELLS).map(|&(cell, first)| {
            let strain = grouped(states[cell].strain());
            let resource = self.resource(first.resource);
            let cause = in_words(first.cause);
            let what = if first.cause == Cause::SourceFull { "overflowed with" } else { "lacked" };
            format!(
                "{}: strain {strain}, first in tick {}, when it {what} {resource}: {cause}.",
                self.cell(cell),
                first.tick
            )
        }));
        Some(Section { title: "The most strained cells".into(), lines })
    }

    fn why_won(&self) -> Option<Section> {
        let Summary { won_tick, alive_ticks, sustained_ticks, .. } = self.detailed.summary;
        let needed = counted(self.scenario.rules.win_duration, "living tick");
        let end = match sustained_ticks {
            0 => format!("It is last alive in tick {}.", self.flows.last_alive),
            _ => "It is still alive at the end.".to_owned(),
        };
        let lines = vec![
            format!("It is won in tick {}, after {needed} in a row.", won_tick?),
            format!("The circuit is alive in {} of {}. {end}", grouped(alive_ticks), counted(self.ticks, "tick")),
        ];
        Some(Section { title: "Why it is won".into(), lines })
    }

    fn why_not_won(&self) -> Option<Section> {
        let Scenario { win, rules, .. } = self.scenario;
        if win.cells.is_empty() || self.detailed.summary.won_tick.is_some() {
            return None;
        }
        let is_recent = |tick: u32| tick > 0 && tick >= self.ticks.saturating_sub(rules.flow_window);
        let cells = BTreeSet::from_iter(win.cells.iter().copied());
        let resources = BTreeSet::from_iter(win.resources.iter().copied());
        let last_flow = |resource: Resource| self.flows.by_resource[usize::from(resource)];
        let with_last_flow = |test: &dyn Fn(u32) -> bool| {
            resources.iter().filter(|&&r| test(last_flow(r))).map(|&r| self.resource(r)).collect()
        };
        let lists: [(_, Vec<_>); 3] = [
            (
                "Dark at the end",
                cells
                    .iter()
                    .filter(|&&cell| !self.detailed.states[cell].glows())
                    .map(|&cell| self.cell(cell))
                    .collect(),
            ),
            ("Never flowed", with_last_flow(&|tick| tick == 0)),
            ("Stopped flowing", with_last_flow(&|tick| tick > 0 && !is_recent(tick))),
        ];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        let mut lines: Vec<_> = lists.map(|(what, items)| format!("{what}: {}.", listed(items, LISTED))).collect();

        let mut groups = Groups::new(self.scenario.cells.len());
        for (&[a, b], _) in self.adjacency.edges.iter().zip(&self.flows.by_edge).filter(|&(_, &tick)| is_recent(tick)) {
            groups.join(a as usize, b as usize);
        }
        let groups = groups.partition(cells);
        if groups.len() > 1 {
            let members = |group: &Vec<usize>| {
                format!("[{}]", listed(group.iter().map(|&cell| quoted(&self.scenario.cells[cell].id)), 6))
            };
            lines.push(format!(
                "Recent flows leave the required cells in {} separate groups: {}.",
                groups.len(),
                listed(groups.iter().map(members), LISTED)
            ));
        }
        if lines.is_empty() && self.detailed.summary.sustained_ticks == 0 {
            let capacity = grouped(rules.event_capacity);
            lines.push(format!("The event buffer of {capacity} has dropped flows that the win check needs; try a larger --event-capacity."));
        }
        let longest = counted(self.flows.longest_life, "tick");
        let needed = grouped(rules.win_duration);
        lines.push(format!("The circuit was alive for at most {longest} in a row, and needs {needed}."));
        Some(Section { title: "Why it is not won".into(), lines })
    }
}

fn in_words(cause: Cause) -> &'static str {
    match cause {
        Cause::NoSupply => "no neighbour has the resource to spare",
        Cause::NoPayment => "no payment that the neighbour accepts",
        Cause::Outbid => "outbid by other swaps",
        Cause::SourceFull => "source full",
    }
}
