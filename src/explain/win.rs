//! Why a level is won or not.

use std::collections::{BTreeMap, BTreeSet};

use super::explained_run::ExplainedRun;
use super::idle::idle_cells;
use super::section::Answer;
use super::sentence::{Phrase, Sentence};
use crate::sim::Summary;
use crate::sim::model::Resource;
use crate::support::UnionFind;
use crate::support::text::{counted, grouped, listed, quoted, some_of};

const LISTED: usize = 12;
const LISTED_PER_GROUP: usize = 6;

impl ExplainedRun<'_> {
    pub(super) fn why_won(&self) -> Option<Answer> {
        let Summary { won_tick, alive_ticks, sustained_ticks, .. } = self.detailed.summary;
        let needed = counted(self.scenario.rules.win_duration, "living tick");
        let won = Sentence::new("It is won in ")
            .and(Phrase::tick(won_tick? as u32))
            .and(format!(", after {needed} in a row."));
        let alive = Sentence::new(format!(
            "The circuit is alive in {} of {}. ",
            grouped(alive_ticks),
            counted(self.ticks, "tick")
        ));
        let alive = match sustained_ticks {
            0 => alive.and("It is last alive in ").and(Phrase::tick(self.flows.last_alive)).and("."),
            _ => alive.and("It is still alive at the end."),
        };
        Some(Answer { title: "Why it is won", sentences: [won, alive].into_iter().chain(self.idle_cells()).collect() })
    }

    pub(super) fn why_not_won(&self) -> Option<Answer> {
        if !self.scenario.has_win_check() || self.detailed.summary.won_tick.is_some() {
            return None;
        }
        let dark = self.dark_cells().map(|cell| self.cell(cell).in_tick(self.ticks)).collect();
        let at_the_end = [
            Sentence::headed_list("Dark at the end", dark, LISTED),
            self.resources_by_last_flow("Never flowed", |tick| tick == 0),
            self.resources_by_last_flow("Stopped flowing", |tick| tick > 0 && !self.is_recent(tick)),
            self.separate_groups(),
        ];
        let mut sentences: Vec<_> = at_the_end.into_iter().flatten().collect();
        if sentences.is_empty() && self.detailed.summary.sustained_ticks == 0 {
            let capacity = grouped(self.scenario.rules.event_capacity);
            sentences.push(Sentence::new(format!(
                "The event buffer of {capacity} has dropped flows that the win check needs; try a larger event_capacity."
            )));
        }
        let sentences = self.idle_cells().into_iter().chain(sentences).chain([self.longest_life()]).collect();
        Some(Answer { title: "Why it is not won", sentences })
    }

    /// Whether the level is won, and if not, the first thing that stands in the way.
    pub(super) fn win_headline(&self) -> String {
        let Summary { won_tick, sustained_ticks, .. } = self.detailed.summary;
        if let Some(tick) = won_tick {
            let end = if sustained_ticks > 0 { "still alive" } else { "no longer alive" };
            return format!("This level is won in tick {tick}, and its circuit is {end} in tick {}.", self.ticks);
        }
        let required = self.required_cells();
        let idle =
            idle_cells(self.scenario, &self.adjacency).into_iter().filter(|cell| required.contains(cell)).count();
        let dark = self.dark_cells().count();
        let are = |count: usize| some_of(count as u64, required.len() as u64, "required cell");
        let cause = if self.flows.longest_life > 0 {
            let longest = counted(self.flows.longest_life, "tick");
            format!(
                "its circuit lives for {longest} in a row, and a win takes {}",
                grouped(self.scenario.rules.win_duration)
            )
        } else if idle > 0 {
            format!("{} without a neighbour to swap with", are(idle))
        } else if dark > 0 {
            format!("{} dark at the end", are(dark))
        } else {
            "its cells glow, but their swaps never make one circuit of them all".to_owned()
        };
        format!("This level is not won as it stands: {cause}.")
    }

    fn idle_cells(&self) -> Option<Sentence> {
        let idle = idle_cells(self.scenario, &self.adjacency).into_iter().map(|cell| self.cell(cell)).collect();
        Sentence::headed_list("Touching no useful neighbour, so unable to swap", idle, LISTED)
    }

    /// Whether the last tick's win check still sees a flow of this tick.
    fn is_recent(&self, tick: u32) -> bool {
        tick > 0 && tick >= self.ticks.saturating_sub(self.scenario.rules.flow_window)
    }

    fn required_cells(&self) -> BTreeSet<usize> {
        self.scenario.win.cells.iter().copied().collect()
    }

    fn dark_cells(&self) -> impl Iterator<Item = usize> {
        self.required_cells().into_iter().filter(|&cell| !self.detailed.details.cells[cell].state.glows())
    }

    /// The required resources whose last flow is in such a tick. Each stands for the cells that have a slot for it.
    fn resources_by_last_flow(&self, heading: &str, is_such: impl Fn(u32) -> bool) -> Option<Sentence> {
        let resources = self.scenario.win.resources.iter().copied();
        let resources = resources.filter(|&resource| is_such(self.flows.by_resource[usize::from(resource)]));
        let mut phrases: BTreeMap<Resource, Phrase> =
            resources.map(|resource| (resource, self.resource_name(resource).into())).collect();
        for (cell, record) in self.detailed.details.cells.iter().enumerate() {
            for slot in &record.state.slots {
                phrases.entry(slot.resource).and_modify(|phrase| phrase.cells.push(cell));
            }
        }
        Sentence::headed_list(heading, phrases.into_values().map(|phrase| phrase.in_tick(self.ticks)).collect(), LISTED)
    }

    fn separate_groups(&self) -> Option<Sentence> {
        let cells = &self.scenario.cells;
        let mut groups = UnionFind::new(cells.len());
        for (&[a, b], _) in
            self.adjacency.edges.iter().zip(&self.flows.by_edge).filter(|&(_, &tick)| self.is_recent(tick))
        {
            groups.join(a as usize, b as usize);
        }
        let phrase = |group: Vec<usize>| {
            let members = listed(group.iter().map(|&cell| quoted(&cells[cell].id)), LISTED_PER_GROUP);
            Phrase::of_cells(format!("[{members}] at {}", cells[group[0]].tile), group).in_tick(self.ticks)
        };
        let mut groups = groups.partition(self.required_cells());
        let count = Some(groups.len()).filter(|&count| count > 1)?;
        // Where not all can be listed, cells on their own say least.
        let alone: Vec<_> = groups.extract_if(.., |group| count > LISTED && group.len() == 1).flatten().collect();
        let mut sentence = Sentence::new(format!("Recent flows leave the required cells in {count} separate groups: "));
        if !alone.is_empty() {
            let alone = Phrase::of_cells(format!("{} alone", counted(alone.len(), "cell")), alone).in_tick(self.ticks);
            sentence = sentence.and(alone).and(if groups.is_empty() { "" } else { ", " });
        }
        Some(sentence.and_list(groups.into_iter().map(phrase).collect(), LISTED).and("."))
    }

    fn longest_life(&self) -> Sentence {
        let needed = counted(self.scenario.rules.win_duration, "living tick");
        let life = match self.flows.longest_life_ends {
            None => Sentence::new("The circuit is never alive"),
            Some(tick) => {
                let longest = counted(self.flows.longest_life, "tick");
                Sentence::new(format!("The circuit is alive for at most {longest} in a row, up to "))
                    .and(Phrase::tick(tick))
            }
        };
        life.and(format!(". A win takes {needed} in a row."))
    }
}
