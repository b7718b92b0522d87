//! Keeps the lanes busy. Each has its own parameters and clock, and takes the next job as soon as it is free.

use super::backend::{MOST_LANES, Vector};
use super::grid::{Grid, Orders, Report, TICKS_IN_A_BYTE};
use super::{Frame, Lanes, rules};
use crate::engine::batch::{Batch, CellEnd};
use crate::engine::ledger::Ledger;
use crate::engine::reckoning::Reckoning;
use crate::scenario::{Board, Tile};
use crate::score::Counts;
use crate::stop::Stop;

#[derive(Default)]
struct Lane {
    /// `None` while the lane is idle.
    job: Option<usize>,
    board: Board,
    /// Each cell's tile on the grid.
    tiles: Vec<u32>,
    ledger: Ledger,
    rate: u8,
    most_strained: u32,
    /// The tick after which the grid's notes start.
    noted_since: u32,
}

pub(super) struct Crew<V> {
    grid: Grid<V>,
    orders: Orders<V>,
    lanes: Vec<Lane>,
    reckoning: Reckoning,
    ends: Vec<CellEnd>,
    occupied: Vec<bool>,
}

impl<V: Vector> Lanes for Crew<V> {
    fn run(&mut self, batch: &mut dyn Batch, jobs: &[usize], frame: Frame, replays: &mut Vec<usize>, stop: &Stop) {
        if (self.grid.width, self.grid.height) != (frame.width, frame.height) {
            self.grid = Grid::new(frame.width, frame.height);
        }
        self.lanes.iter_mut().for_each(|lane| lane.job = None);
        let mut jobs = jobs.iter();
        while !stop.is_requested() {
            for at in 0..V::LANES {
                if self.lanes[at].job.is_none()
                    && let Some(&job) = jobs.next()
                {
                    self.load(at, job, batch);
                }
                self.give_orders(at);
            }
            if self.lanes.iter().all(|lane| lane.job.is_none()) {
                return;
            }
            let report = if frame.need_overflow {
                self.grid.tick::<true>(&self.orders)
            } else {
                self.grid.tick::<false>(&self.orders)
            };
            for at in 0..V::LANES {
                if let Some(job) = self.lanes[at].job
                    && self.book(at, &report)
                {
                    self.retire(at, job, batch, replays);
                }
            }
        }
    }
}

impl<V: Vector> Crew<V> {
    pub(super) fn new() -> Self {
        let zero = V::splat(0);
        Self {
            grid: Grid::new(1, 1),
            orders: Orders { running: zero, rate: zero, swap_rounds: [0; MOST_LANES], clock: zero },
            lanes: std::iter::repeat_with(Lane::default).take(V::LANES).collect(),
            reckoning: Reckoning::default(),
            ends: Vec::new(),
            occupied: Vec::new(),
        }
    }

    fn load(&mut self, at: usize, number: usize, batch: &mut dyn Batch) {
        let lane = &mut self.lanes[at];
        if batch.fill(number, &mut lane.board).is_break() {
            return;
        }
        let job = batch.job(number);
        let rules = rules(job.parameters).expect("only jobs that the lanes can hold are sent here");
        let (own_width, width) = (job.parameters.width, self.grid.width);
        let on_grid = |tile| if own_width == width { tile } else { Tile::numbered(tile, own_width).number(width) };
        lane.tiles.clear();
        lane.tiles.extend(lane.board.seats.iter().map(|seat| on_grid(seat.tile)));
        lane.ledger.restart(job.parameters, lane.tiles.len());
        (lane.job, lane.rate, lane.most_strained, lane.noted_since) = (Some(number), rules.rate, job.most_strained, 0);
        self.orders.swap_rounds[at] = job.parameters.settings.swap_rounds;
        self.grid.load(at, &rules, &lane.board.seats, &lane.tiles);
    }

    fn give_orders(&mut self, at: usize) {
        let lane = &mut self.lanes[at];
        self.orders.running.bytes_mut()[at] = if lane.job.is_some() { u8::MAX } else { 0 };
        if lane.job.is_some() {
            lane.ledger.tick += 1;
            self.orders.rate.bytes_mut()[at] = if lane.ledger.sources_are_due() { lane.rate } else { 0 };
            self.orders.clock.bytes_mut()[at] = (lane.ledger.tick - lane.noted_since) as u8;
        }
    }

    /// Enters a tick into a lane's ledger, and returns whether its run has reached the end.
    fn book(&mut self, at: usize, report: &Report<V>) -> bool {
        let lane = &mut self.lanes[at];
        if u32::from(report.strained_cells.totals[at]) > lane.most_strained {
            lane.job = None;
            return false;
        }
        lane.ledger.history.record(Counts {
            overflows: report.overflows.totals[at].into(),
            swaps: report.swaps.totals[at].into(),
            reactions: report.reactions.totals[at].into(),
            unmet_needs: report.unmet_needs.totals[at].into(),
        });

        let cycles = report.repeating >> at & 1 == 1 && lane.ledger.could_cycle();
        if cycles || lane.ledger.is_finished() || lane.ledger.tick - lane.noted_since == TICKS_IN_A_BYTE {
            self.grid.collect_notes(at, lane.noted_since, &lane.tiles, &mut lane.ledger.cells);
            if cycles {
                lane.ledger.skip_cycles();
            } else if lane.ledger.wants_snapshot() {
                lane.ledger.note_snapshot();
                self.grid.take_snapshot(at);
            }
            lane.noted_since = lane.ledger.tick;
        }
        lane.ledger.is_finished()
    }

    fn retire(&mut self, at: usize, job: usize, batch: &mut dyn Batch, replays: &mut Vec<usize>) {
        let touching_pairs = self.touching_pairs(at);
        let lane = &mut self.lanes[at];
        lane.job = None;
        self.reckoning.restart(batch.job(job).parameters, touching_pairs);
        self.reckoning.add_counts(&lane.ledger.history.at_marks, 1);
        self.ends.clear();
        let wants_ends = batch.wants_cell_ends();
        for ((seat, log), &tile) in lane.board.seats.iter().zip(&lane.ledger.cells).zip(&lane.tiles) {
            let resources = seat.sorted_resources();
            self.reckoning.add_cell(log, resources, 1);
            if wants_ends {
                self.ends.push(CellEnd::new(seat, resources, self.grid.stock(at, tile), log.strain));
            }
        }
        match self.reckoning.finish([(&lane.ledger.history, 1)].into_iter()) {
            Some(tally) => batch.finish(job, tally, &self.ends),
            None => replays.push(job),
        }
    }

    fn touching_pairs(&mut self, at: usize) -> usize {
        let width = self.grid.width as usize;
        self.occupied.clear();
        self.occupied.resize(width * self.grid.height as usize, false);
        self.lanes[at].tiles.iter().for_each(|&tile| self.occupied[tile as usize] = true);
        let pairs = |tiles: &[bool], apart: usize| tiles.iter().zip(&tiles[apart..]).filter(|&(&a, &b)| a & b).count();
        pairs(&self.occupied, width) + self.occupied.chunks(width).map(|row| pairs(row, 1)).sum::<usize>()
    }
}
