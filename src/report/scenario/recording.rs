//! What the engine did, tick by tick, for the page to replay. `report/templates/scripts/replay.js` reads it.

use std::fmt::Write;
use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use serde::Serialize;

use crate::sim::engine::{CellState, Cells, Event, Observer, Swap, TickEnd};
use crate::sim::model::{Role, SLOTS, Scenario, Tile};

/// Ticks are recorded while cells × ticks stays within this, which keeps a page to some megabytes.
const MAX_CELL_TICKS: usize = 400_000;
/// A frame costs about as much as this many cells, however few it has.
const MIN_CELLS_COUNTED: usize = 20;
pub(super) const MAX_TICKS_RECORDED: usize = MAX_CELL_TICKS / MIN_CELLS_COUNTED;

/// Resource, role and capacity.
type RecordedSlot = (u16, &'static str, u32);

fn in_words(role: Role) -> &'static str {
    match role {
        Role::SourceOutput => "product",
        Role::Need => "need",
        Role::AcceptOnly => "payment",
        Role::Catalyst => "catalyst",
    }
}

/// The board after one tick.
#[derive(Default, Serialize)]
pub(super) struct Frame {
    /// Numbers, as [`push_number`] writes them. Each cell in turn has:
    ///
    /// 1. the sum of its flags, plus 16 for each swap that it asked for;
    /// 2. for each slot, how its stock has changed since the frame before: 2n for a gain of n, and 2n − 1 for a loss;
    /// 3. for each of those swaps, its [`way`] + 4 × the slot that paid + 16 × the slot that got; and then its amount.
    cells: String,
    /// Each cell whose resources are new, with its slots.
    slots: Vec<(usize, Vec<RecordedSlot>)>,
}

const GLOWS: u64 = 1;
const REACTED: u64 = 2;
const GAINED_STRAIN: u64 = 4;
const HAS_STRAIN: u64 = 8;

const DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";

/// Nearly all numbers are below 64, and take one character. A larger one is written in decimal, between brackets.
fn push_number(text: &mut String, number: u64) {
    match usize::try_from(number).ok().and_then(|number| DIGITS.get(number)) {
        Some(&digit) => text.push(digit.into()),
        None => drop(write!(text, "({number})")),
    }
}

/// 0 if `to` is left of `from`, 1 if right, 2 if above and 3 if below.
fn way(from: Tile, to: Tile) -> usize {
    if from.y == to.y { usize::from(to.x > from.x) } else { 2 + usize::from(to.y > from.y) }
}

pub(super) struct Recording<'a> {
    scenario: &'a Scenario,
    /// From tick 0.
    pub frames: Vec<Frame>,
    previous: Vec<CellState>,
    /// By cell, in the present tick: whether it has reacted, and the swaps that it has asked for.
    reacted: Vec<bool>,
    asked: Vec<Vec<Swap>>,
}

impl<'a> Recording<'a> {
    pub(super) fn new(scenario: &'a Scenario) -> Self {
        let cells = scenario.cells.len();
        Self {
            scenario,
            frames: Vec::new(),
            previous: Vec::new(),
            reacted: vec![false; cells],
            asked: vec![Vec::new(); cells],
        }
    }

    fn has_room(&self) -> bool {
        self.frames.len() * self.scenario.cells.len().max(MIN_CELLS_COUNTED) <= MAX_CELL_TICKS
    }

    fn record(&mut self, cells: &[CellState]) {
        let mut frame = Frame::default();
        for (at, cell) in cells.iter().enumerate() {
            self.write_cell(&mut frame.cells, at, cell);
            let resources =
                |cell: &CellState| cell.slots.iter().map(|slot| slot.resource).collect::<ArrayVec<_, SLOTS>>();
            if self.previous.get(at).is_none_or(|before| resources(before) != resources(cell)) {
                let slots = cell.slots.iter().map(|slot| (slot.resource, in_words(slot.role), slot.capacity));
                frame.slots.push((at, slots.collect()));
            }
        }
        self.previous = cells.to_vec();
        self.reacted.fill(false);
        for asked in &mut self.asked {
            asked.clear();
        }
        self.frames.push(frame);
    }

    fn write_cell(&self, text: &mut String, at: usize, cell: &CellState) {
        let before = self.previous.get(at);
        let flags = [
            (GLOWS, cell.glows()),
            (REACTED, self.reacted[at]),
            (GAINED_STRAIN, before.is_some_and(|before| cell.strain() > before.strain())),
            (HAS_STRAIN, cell.strain() > 0),
        ];
        let flags: u64 = flags.into_iter().filter_map(|(flag, holds)| holds.then_some(flag)).sum();
        push_number(text, flags + 16 * self.asked[at].len() as u64);
        for (position, slot) in cell.slots.iter().enumerate() {
            let earlier = before.and_then(|before| before.slots.get(position)).map_or(0, |slot| slot.quantity);
            push_number(text, 2 * u64::from(slot.quantity.abs_diff(earlier)) - u64::from(slot.quantity < earlier));
        }
        for swap in &self.asked[at] {
            let [from, to] = [swap.asker, swap.giver].map(|cell| self.scenario.cells[cell].tile);
            let [pays, gets] = [swap.pays, swap.gets].map(|resource| cell.slot_of(resource).unwrap_or(0));
            push_number(text, (way(from, to) + 4 * pays + 16 * gets) as u64);
            push_number(text, swap.amount.into());
        }
    }
}

impl Observer for Recording<'_> {
    fn loaded(&mut self, cells: &mut dyn Cells) {
        self.record(cells.states());
    }

    fn event(&mut self, _: u32, event: Event) {
        match event {
            Event::Swap(swap) if self.has_room() => self.asked[swap.asker].push(swap),
            Event::Reaction { cell } => self.reacted[cell] = true,
            _ => {}
        }
    }

    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
        if self.has_room() {
            self.record(moment.cells.states());
        }
        ControlFlow::Continue(())
    }
}
