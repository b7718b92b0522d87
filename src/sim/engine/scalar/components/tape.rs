//! A component's stock, round by round. A cell's first strain can depend on a neighbour in another component, so its cause is only
//! looked up here once all have been run.

use crate::sim::model::SLOTS;

/// The most memory that the tapes of one board take. A board whose cells are first strained beyond their ends is left to `general`.
/// The tests have less, so that their small boards fall on both sides.
const MAX_BOARD_BYTES: usize = if cfg!(test) { 1 << 16 } else { 1 << 26 };
const NEVER: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct Tape {
    members: usize,
    edges: usize,
    max_bytes: usize,
    /// *Frames*, each of all members' stocks: one before tick 1, and for each tick one as each round starts and one at its end.
    frames: Vec<[u8; SLOTS]>,
    /// For each tick from 0 on, the number of its last frame.
    tick_ends: Vec<u32>,
    /// For each tick and edge, the frame of the round in which it carried a swap, or [`NEVER`].
    swap_frames: Vec<u32>,
    /// If the last so many ticks repeat for ever.
    period: Option<u32>,
    is_running: bool,
}

/// One tick of a tape.
pub(super) struct TapedTick<'a> {
    tape: &'a Tape,
    first_frame: usize,
    pub rounds: usize,
    swap_frames: &'a [u32],
}

impl Tape {
    /// Starts with this stock, on a component with so many edges, of a board with so many cells.
    pub(super) fn restart(&mut self, stock: &[[u8; SLOTS]], edges: usize, board_cells: u32) {
        self.members = stock.len();
        self.edges = edges;
        self.max_bytes = MAX_BOARD_BYTES / board_cells as usize * stock.len();
        self.frames.clear();
        self.frames.extend(stock);
        self.tick_ends.clear();
        self.tick_ends.push(0);
        self.swap_frames.clear();
        self.period = None;
        self.is_running = true;
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.frames) + size_of_val(&*self.tick_ends) + size_of_val(&*self.swap_frames)
    }

    /// Stops for good once the run is known to have a `period`, or the tape is full.
    pub(super) fn start_tick(&mut self, period: Option<u32>) {
        if self.is_running {
            self.period = period;
            self.is_running = period.is_none() && self.bytes() < self.max_bytes;
        }
        if self.is_running {
            self.swap_frames.resize(self.swap_frames.len() + self.edges, NEVER);
        }
    }

    pub(super) fn add_frame(&mut self, stock: &[[u8; SLOTS]]) {
        if self.is_running {
            self.frames.extend_from_slice(&stock[..self.members]);
        }
    }

    pub(super) fn note_swap(&mut self, edge: usize) {
        if self.is_running {
            let at = self.swap_frames.len() - self.edges + edge;
            self.swap_frames[at] = self.last_frame();
        }
    }

    pub(super) fn end_tick(&mut self, stock: &[[u8; SLOTS]]) {
        if self.is_running {
            self.add_frame(stock);
            self.tick_ends.push(self.last_frame());
        }
    }

    fn last_frame(&self) -> u32 {
        self.frames.len() as u32 / self.members as u32 - 1
    }

    /// Notes the run's `period`, if it has one, for when no further tick was run.
    pub(super) fn stop(&mut self, period: Option<u32>) {
        if std::mem::take(&mut self.is_running) {
            self.period = period;
        }
    }

    /// `None` if the tape ends before that tick.
    pub(super) fn tick(&self, mut tick: u32) -> Option<TapedTick<'_>> {
        let last = self.tick_ends.len() as u32 - 1;
        if tick > last {
            tick -= (tick - last).next_multiple_of(self.period?);
        }
        let [before, end] = [tick - 1, tick].map(|tick| self.tick_ends[tick as usize] as usize);
        let swap_frames = &self.swap_frames[(tick as usize - 1) * self.edges..];
        Some(TapedTick { tape: self, first_frame: before + 1, rounds: end - before - 1, swap_frames })
    }

    fn stock(&self, frame: usize, member: u32) -> [u8; SLOTS] {
        self.frames[frame * self.members + member as usize]
    }
}

impl TapedTick<'_> {
    pub(super) fn before(&self, member: u32) -> [u8; SLOTS] {
        self.tape.stock(self.first_frame - 1, member)
    }

    /// After its last round a component stays as it is, however many rounds others have.
    pub(super) fn at_round(&self, round: usize, member: u32) -> [u8; SLOTS] {
        self.tape.stock(self.first_frame + round.min(self.rounds - 1), member)
    }

    pub(super) fn after(&self, member: u32) -> [u8; SLOTS] {
        self.tape.stock(self.first_frame + self.rounds, member)
    }

    pub(super) fn is_used_before(&self, round: usize, edge: u32) -> bool {
        (self.swap_frames[edge as usize] as usize) < self.first_frame + round
    }
}
