//! What the engine did, tick by tick, for the page to replay.

use std::ops::ControlFlow;

use serde::Serialize;

use crate::engine::{CellState, Event, Observer, TickEnd};

/// Ticks are recorded while cells × ticks stays within this, which keeps a page to some megabytes.
const MOST_CELL_TICKS: usize = 400_000;
/// A frame costs about as much as this many cells, however few it has.
const FEWEST_CELLS_COUNTED: usize = 20;
pub(super) const MOST_TICKS_RECORDED: usize = MOST_CELL_TICKS / FEWEST_CELLS_COUNTED;

/// Resource, role and capacity.
type Slot = (u16, &'static str, u32);

/// The `Frame` of `player.js`.
#[derive(Default, Serialize)]
pub(super) struct Frame {
    /// A digit for each cell: the sum of the flags below.
    flags: String,
    /// For each cell, its slots' quantities.
    stock: Vec<Vec<u32>>,
    /// Asker, giver, resource paid, resource got, amount.
    swaps: Vec<[usize; 5]>,
    /// Each cell whose resources are new, with its slots.
    slots: Vec<(usize, Vec<Slot>)>,
}

const GLOWS: u32 = 1;
const REACTED: u32 = 2;
const GAINED_STRAIN: u32 = 4;
const HAS_STRAIN: u32 = 8;

#[derive(Default)]
pub(super) struct Recording {
    /// From tick 0.
    pub frames: Vec<Frame>,
    previous: Vec<CellState>,
    reacted: Vec<bool>,
    swaps: Vec<[usize; 5]>,
}

impl Recording {
    fn has_room(&self) -> bool {
        self.frames.len() * self.previous.len().max(FEWEST_CELLS_COUNTED) <= MOST_CELL_TICKS
    }

    fn record(&mut self, cells: &[CellState]) {
        let mut frame = Frame { swaps: std::mem::take(&mut self.swaps), ..Frame::default() };
        for (at, cell) in cells.iter().enumerate() {
            let before = self.previous.get(at);
            let resources = |cell: &CellState| cell.slots.iter().map(|slot| slot.resource).collect::<Vec<_>>();
            let gained = before.is_some_and(|before| cell.strain() > before.strain());
            let flags = [
                (GLOWS, cell.glows()),
                (REACTED, self.reacted.get(at) == Some(&true)),
                (GAINED_STRAIN, gained),
                (HAS_STRAIN, cell.strain() > 0),
            ];
            frame
                .flags
                .extend(char::from_digit(flags.iter().filter(|(_, holds)| *holds).map(|(flag, _)| flag).sum(), 16));
            frame.stock.push(cell.slots.iter().map(|slot| slot.quantity).collect());
            if before.is_none_or(|before| resources(before) != resources(cell)) {
                frame.slots.push((
                    at,
                    cell.slots.iter().map(|slot| (slot.resource, slot.role.name(), slot.capacity)).collect(),
                ));
            }
        }
        self.previous = cells.to_vec();
        self.reacted = vec![false; cells.len()];
        self.frames.push(frame);
    }
}

impl Observer for Recording {
    fn loaded(&mut self, cells: &[CellState]) {
        self.record(cells);
    }

    fn event(&mut self, _: u32, event: Event) {
        match event {
            Event::Swap(swap) if self.has_room() => {
                self.swaps.push([swap.asker, swap.giver, swap.pays.into(), swap.gets.into(), swap.amount as usize])
            }
            Event::Reaction { cell } => self.reacted[cell] = true,
            _ => {}
        }
    }

    fn tick_ends(&mut self, moment: &TickEnd<'_>) -> ControlFlow<()> {
        if self.has_room() {
            self.record(moment.cells);
        }
        ControlFlow::Continue(())
    }
}
