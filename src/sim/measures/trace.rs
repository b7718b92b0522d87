//! A run event by event, with the slots after each tick.

use std::fmt;
use std::ops::{ControlFlow, RangeInclusive};

use serde::Serialize;
use serde::Serializer;
use serde_json::Value as Json;

use crate::sim::engine::{CellState, Cells, Event, Observer, TickEnd};
use crate::sim::model::Scenario;
use crate::support::text::printable;

/// An observer that hands each line of a trace to a function.
pub(crate) struct Trace<'a, F> {
    scenario: &'a Scenario,
    ticks: RangeInclusive<u32>,
    /// By cell; `None` for all.
    chosen: Option<Vec<bool>>,
    /// Returns whether to go on.
    emit: F,
    is_cut_off: bool,
}

/// An event of a traced run, or the cells' slots after a tick. It displays as a line of printable text.
#[derive(Debug)]
#[non_exhaustive]
pub struct TraceLine<'a> {
    scenario: &'a Scenario,
    tick: u32,
    content: Content<'a>,
}

#[derive(Debug)]
enum Content<'a> {
    Event(Event),
    State(Vec<(usize, &'a CellState)>),
}

impl<'a, F: FnMut(TraceLine<'_>) -> bool> Trace<'a, F> {
    /// Tick 0 is the state after loading.
    pub(crate) fn new(scenario: &'a Scenario, ticks: RangeInclusive<u32>, chosen: Option<Vec<bool>>, emit: F) -> Self {
        Self { scenario, ticks, chosen, emit, is_cut_off: false }
    }

    fn shows(&self, cell: usize) -> bool {
        self.chosen.as_ref().is_none_or(|chosen| chosen[cell])
    }

    fn write(&mut self, tick: u32, content: Content<'_>) {
        self.is_cut_off = self.is_cut_off || !(self.emit)(TraceLine { scenario: self.scenario, tick, content });
    }

    fn write_state(&mut self, tick: u32, cells: &mut dyn Cells) {
        if self.ticks.contains(&tick) {
            self.write(
                tick,
                Content::State(cells.states().iter().enumerate().filter(|&(cell, _)| self.shows(cell)).collect()),
            );
        }
    }
}

impl<F: FnMut(TraceLine<'_>) -> bool> Observer for Trace<'_, F> {
    fn loaded(&mut self, cells: &mut dyn Cells) {
        self.write_state(0, cells);
    }

    fn event(&mut self, tick: u32, event: Event) {
        let is_shown = match event {
            Event::Overflow { cell, .. } | Event::Reaction { cell } | Event::UnmetNeed { cell, .. } => self.shows(cell),
            Event::Swap(swap) => self.shows(swap.asker) || self.shows(swap.giver),
            Event::Won => true,
        };
        if is_shown && self.ticks.contains(&tick) {
            self.write(tick, Content::Event(event));
        }
    }

    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
        self.write_state(moment.tick, moment.cells);
        if self.is_cut_off { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl fmt::Display for TraceLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = |cell: usize| printable(&self.scenario.cells[cell].id);
        let name = |resource| printable(self.scenario.resource_name(resource));
        write!(f, "{} ", self.tick)?;
        match &self.content {
            Content::Event(Event::Overflow { cell, resource, lost }) => {
                write!(f, "overflow {} {} lost={lost}", id(*cell), name(*resource))
            }
            Content::Event(Event::Swap(swap)) => {
                write!(
                    f,
                    "swap {} {} pays={} gets={} amount={}",
                    id(swap.asker),
                    id(swap.giver),
                    name(swap.pays),
                    name(swap.gets),
                    swap.amount
                )
            }
            Content::Event(Event::Reaction { cell }) => write!(f, "reaction {}", id(*cell)),
            Content::Event(Event::UnmetNeed { cell, .. }) => write!(f, "unmet {}", id(*cell)),
            Content::Event(Event::Won) => f.write_str("won"),
            Content::State(cells) => {
                f.write_str("state")?;
                for (cell, state) in cells {
                    write!(f, " {}=", id(*cell))?;
                    for (at, slot) in state.slots.iter().enumerate() {
                        write!(f, "{}{}:{}", if at == 0 { "" } else { "," }, name(slot.resource), slot.quantity)?;
                    }
                }
                Ok(())
            }
        }
    }
}

impl TraceLine<'_> {
    /// The tick that it belongs to. Tick 0 is the state after loading.
    pub fn tick(&self) -> u32 {
        self.tick
    }
}

/// A [`TraceLine`] with its cells and resources by name.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum NamedEvent<'a> {
    Overflow { cell: &'a str, resource: &'a str, lost: u32 },
    Swap { asker: &'a str, giver: &'a str, pays: &'a str, gets: &'a str, amount: u32 },
    Reaction { cell: &'a str },
    Unmet { cell: &'a str, resource: &'a str },
    Won,
    State { cells: Json },
}

#[derive(Serialize)]
struct NamedLine<'a> {
    tick: u32,
    #[serde(flatten)]
    event: NamedEvent<'a>,
}

/// As an object, whose key `event` says what it is.
impl Serialize for TraceLine<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let id = |cell: usize| self.scenario.cells[cell].id.as_str();
        let name = |resource| self.scenario.resource_name(resource);
        let event = match &self.content {
            &Content::Event(Event::Overflow { cell, resource, lost }) => {
                NamedEvent::Overflow { cell: id(cell), resource: name(resource), lost }
            }
            Content::Event(Event::Swap(swap)) => NamedEvent::Swap {
                asker: id(swap.asker),
                giver: id(swap.giver),
                pays: name(swap.pays),
                gets: name(swap.gets),
                amount: swap.amount,
            },
            &Content::Event(Event::Reaction { cell }) => NamedEvent::Reaction { cell: id(cell) },
            &Content::Event(Event::UnmetNeed { cell, slot }) => {
                NamedEvent::Unmet { cell: id(cell), resource: name(self.scenario.cells[cell].slots[slot].resource) }
            }
            Content::Event(Event::Won) => NamedEvent::Won,
            Content::State(cells) => {
                let slots = |state: &CellState| {
                    state.slots.iter().map(|slot| (name(slot.resource), slot.quantity)).collect::<Json>()
                };
                NamedEvent::State { cells: cells.iter().map(|(cell, state)| (id(*cell), slots(state))).collect() }
            }
        };
        NamedLine { tick: self.tick, event }.serialize(serializer)
    }
}
