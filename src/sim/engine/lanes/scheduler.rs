//! Keeps the lanes busy. Each has its own rules and clock, and takes the next board as soon as it is free.

use std::ops::Range;

use super::backend::{MAX_LANES, Vector};
use super::grid::{LaneGrid, TickCounts, TickInput};
use super::tile::TICKS_PER_BYTE;
use super::{GridShape, byte_rules};
use crate::sim::engine::batch::Rerun;
use crate::sim::engine::bits::Bits;
use crate::sim::engine::bytes::{ByteRules, CellProfile};
use crate::sim::engine::detail::{CellTotals, FirstStrain};
use crate::sim::engine::holding::Holding;
use crate::sim::engine::run_log::{EngineState, RunLog};
use crate::sim::engine::tally_builder::TallyBuilder;
use crate::sim::engine::{Batch, CellEnd, Details, Run};
use crate::sim::model::{CompactBoard, Tile};
use crate::sim::score::Counts;
use crate::support::Stop;

/// The run that one lane is working on.
#[derive(Default)]
struct Lane {
    /// The number of its board in the batch, or `None` while the lane is idle.
    number: Option<usize>,
    /// The position of the next of its job's scoring points.
    point: usize,
    board: CompactBoard,
    /// Each cell's tile on the grid.
    tiles: Vec<u32>,
    run_log: RunLog,
    rules: ByteRules,
    max_strained: u32,
    /// Both are only filled for records: the cell on each tile of the grid, and each cell's first strain.
    cell_at: Vec<u32>,
    first_strains: Vec<Option<FirstStrain>>,
}

/// One lane of the grid, as its [`RunLog`] sees it.
struct LaneState<'a, V> {
    grid: &'a mut LaneGrid<V>,
    lane: usize,
    tiles: &'a [u32],
}

impl<V: Vector> EngineState for LaneState<'_, V> {
    const MAX_UNLOGGED_TICKS: u32 = TICKS_PER_BYTE;
    const HAS_CHEAP_SNAPSHOTS: bool = false;

    fn update_logs(&mut self, ticks: Range<u32>, run_log: &mut RunLog) {
        self.grid.update_logs(self.lane, ticks.clone(), self.tiles, &mut run_log.cells);
        if let Some((recorder, log)) = self.grid.cell_recorder.as_mut().zip(run_log.cell_counts.as_mut()) {
            recorder.update_log(self.lane, self.tiles, log);
        }
        if let Some((meter, log)) = self.grid.meter.as_mut().zip(run_log.measures.as_mut()) {
            meter.update_log(self.lane, ticks, self.tiles, log);
        }
    }

    fn take_snapshot(&mut self) {
        self.grid.take_snapshot(self.lane);
    }
}

/// Runs a batch on one grid: it loads boards into free lanes, ticks them together, and hands in the results.
pub(super) struct LaneScheduler<V> {
    grid: LaneGrid<V>,
    input: TickInput<V>,
    lanes: Vec<Lane>,
    tally_builder: TallyBuilder,
    /// Scratch space: a finished board's cells, and the cell on each tile of the grid.
    ends: Vec<CellEnd>,
    totals: Vec<CellTotals>,
    cell_at: Vec<u32>,
}

/// The lanes engine, with its back end hidden.
pub(in crate::sim::engine) trait Lanes: Send {
    /// Runs the boards numbered in `numbers`, which all fit `shape`, and adds the scoring points that need a replay to `replays`.
    fn run(
        &mut self,
        batch: &mut dyn Batch,
        numbers: &[usize],
        shape: GridShape,
        replays: &mut Vec<Rerun>,
        stop: &Stop,
    );
}

impl<V: Vector> Lanes for LaneScheduler<V> {
    fn run(
        &mut self,
        batch: &mut dyn Batch,
        numbers: &[usize],
        shape: GridShape,
        replays: &mut Vec<Rerun>,
        stop: &Stop,
    ) {
        if self.grid.shape != shape {
            self.grid = LaneGrid::new(shape);
        }
        for lane in &mut self.lanes {
            lane.number = None;
        }
        let mut numbers = numbers.iter();
        while !stop.is_requested() {
            for at in 0..V::LANES {
                if self.lanes[at].number.is_none()
                    && let Some(&number) = numbers.next()
                {
                    self.load(at, number, batch);
                }
                self.prepare_tick(at);
            }
            if self.lanes.iter().all(|lane| lane.number.is_none()) {
                return;
            }
            let counts = if shape.need_overflow {
                self.grid.tick::<true>(&self.input)
            } else {
                self.grid.tick::<false>(&self.input)
            };
            self.record_cells();
            for at in 0..V::LANES {
                if self.lanes[at].number.is_some() {
                    self.record_tick(at, &counts);
                }
                while let Some(number) = self.lanes[at].number
                    && self.lanes[at].run_log.is_at_point()
                {
                    self.take_point(at, number, batch, replays);
                }
            }
        }
    }
}

impl<V: Vector> LaneScheduler<V> {
    pub(super) fn new() -> Self {
        let zero = V::splat(0);
        Self {
            grid: LaneGrid::new(GridShape { width: 1, height: 1, ..GridShape::default() }),
            input: TickInput { running: zero, producing: zero, swap_rounds: [0; MAX_LANES], clock: zero },
            lanes: std::iter::repeat_with(Lane::default).take(V::LANES).collect(),
            tally_builder: TallyBuilder::default(),
            ends: Vec::new(),
            totals: Vec::new(),
            cell_at: Vec::new(),
        }
    }

    /// Puts the board of that number into lane `at`. The lane stays idle if the batch abandons the run.
    fn load(&mut self, at: usize, number: usize, batch: &mut dyn Batch) {
        let lane = &mut self.lanes[at];
        if batch.fill(number, &mut lane.board).is_break() {
            return;
        }
        let job = batch.job(number);
        let byte_rules = byte_rules(job).expect("only jobs that the lanes can hold are sent here");
        let own_width = job.form.width;
        let width = self.grid.shape.width;
        let on_grid = |tile| if own_width == width { tile } else { Tile::numbered(tile, own_width).number(width) };
        lane.tiles.clear();
        lane.tiles.extend(lane.board.cells.iter().map(|cell| on_grid(cell.tile)));
        lane.run_log.restart(job, lane.tiles.len());
        if let Some(measures) = &mut lane.run_log.measures {
            measures
                .last_swaps
                .edges
                .extend(edges(self.grid.shape, &lane.tiles, &mut self.cell_at).map(|cells| (cells, 0)));
        }
        if job.outputs.has_records() {
            find_cells(self.grid.shape, &lane.tiles, &mut lane.cell_at);
            lane.first_strains.clear();
            lane.first_strains.resize(lane.tiles.len(), None);
        }
        if let Some(recorder) = &mut self.grid.tick_recorder {
            recorder.load(job.form.resources);
        }
        lane.number = Some(number);
        lane.point = 0;
        lane.rules = byte_rules;
        lane.max_strained = job.outputs.max_strained;
        self.input.swap_rounds[at] = job.rules.swap_rounds;
        self.grid.load(at, &byte_rules, &lane.board.cells, &lane.tiles);
    }

    /// Advances a lane's clock, and fills in its part of the next tick's input.
    fn prepare_tick(&mut self, at: usize) {
        let lane = &mut self.lanes[at];
        self.input.running.bytes_mut()[at] = if lane.number.is_some() { u8::MAX } else { 0 };
        if lane.number.is_some() {
            lane.run_log.tick += 1;
            self.input.producing.bytes_mut()[at] = if lane.run_log.sources_are_due() { u8::MAX } else { 0 };
            self.input.clock.bytes_mut()[at] = (lane.run_log.tick - lane.run_log.logged_until) as u8;
        }
    }

    /// Enters what single cells did in the last tick into their lanes, if records are wanted.
    fn record_cells(&mut self) {
        if let Some(recorder) = &self.grid.cell_recorder {
            for (tile, &lanes) in recorder.newly_strained.iter().enumerate() {
                for at in Bits(lanes) {
                    let Lane { board, cell_at, first_strains, run_log, rules, .. } = &mut self.lanes[at];
                    let cell = cell_at[tile] as usize;
                    let when = (run_log.tick, self.input.swap_rounds[at]);
                    first_strains[cell] =
                        Some(recorder.first_strain(&self.grid.tiles, (at, tile), &board.cells[cell], when, rules).0);
                }
            }
        }
        if let Some(recorder) = &self.grid.tick_recorder {
            for (tile, &lanes) in recorder.reacted.iter().enumerate() {
                for at in Bits(lanes) {
                    let Lane { cell_at, run_log, .. } = &mut self.lanes[at];
                    if let Some(log) = &mut run_log.ticks {
                        log.note_reaction(run_log.tick, cell_at[tile] as usize);
                    }
                }
            }
        }
    }

    /// Enters a tick into a lane's run log. A run with too many strained cells is dropped, which frees the lane.
    fn record_tick(&mut self, at: usize, counts: &TickCounts<V>) {
        let lane = &mut self.lanes[at];
        if counts.strained_cells.totals[at] > lane.max_strained {
            lane.number = None;
            return;
        }
        let lane_counts = Counts {
            overflows: counts.overflows.totals[at].into(),
            swaps: counts.swaps.totals[at].into(),
            reactions: counts.reactions.totals[at].into(),
            unmet_needs: counts.unmet_needs.totals[at].into(),
        };
        if let Some((meter, log)) = self.grid.meter.as_ref().zip(lane.run_log.measures.as_mut()) {
            meter.add_counts(at, &mut log.sums);
        }
        if let Some((recorder, log)) = self.grid.tick_recorder.as_ref().zip(lane.run_log.ticks.as_mut()) {
            log.note_counts(lane.run_log.tick, lane_counts);
            for resource in recorder.flows(at) {
                log.note_flow(lane.run_log.tick, resource);
            }
        }
        let mut state = LaneState { grid: &mut self.grid, lane: at, tiles: &lane.tiles };
        lane.run_log.end_tick(lane_counts, counts.repeating >> at & 1 == 1, false, &mut state);
    }

    /// Hands a lane's result to the batch, or to `replays` if counts cannot settle the score. The run then heads for
    /// its next scoring point, or frees the lane.
    fn take_point(&mut self, at: usize, number: usize, batch: &mut dyn Batch, replays: &mut Vec<Rerun>) {
        let lane = &mut self.lanes[at];
        let touching_pairs = edges(self.grid.shape, &lane.tiles, &mut self.cell_at).count();
        let job = batch.job(number);
        let is_last = lane.point + 1 == job.points.len();
        let point = job.points[lane.point];
        self.tally_builder.restart(job, point, touching_pairs);
        self.tally_builder.add_counts(&lane.run_log.history.at_marks(lane.run_log.tick), None, 1);
        let measures = lane.run_log.measure_counts(job, lane.board.cells.iter().map(CellProfile::of));
        lane.run_log.cell_totals(&mut self.totals);
        self.ends.clear();
        let mut cells = Vec::with_capacity(self.totals.len());
        for (position, (cell, log)) in lane.board.cells.iter().zip(&lane.run_log.cells).enumerate() {
            let resources = cell.sorted_resources();
            self.tally_builder.add_cell(log, resources, 1);
            let end = || Holding::new(cell, resources, self.grid.stock(at, lane.tiles[position]));
            if job.outputs.cell_ends {
                self.ends.push(CellEnd::new(end(), log.strain));
            }
            if let Some(totals) = self.totals.get(position) {
                cells.push(totals.record(end(), lane.first_strains[position], &job.form.template, point));
            }
        }
        let tally = self.tally_builder.finish([(&lane.run_log.history, 1)].into_iter());
        let ticks = match &lane.run_log.ticks {
            Some(log) => log.sums.records(point, self.tally_builder.first_strains()),
            None => Some(Vec::new()),
        };
        match tally.zip(ticks) {
            Some((tally, ticks)) => batch.finish(
                number,
                lane.point,
                Run { tally, cells: &self.ends, measures, details: Details { cells, ticks } },
            ),
            None => replays.push(Rerun { number, point: lane.point }),
        }
        if is_last {
            lane.number = None;
        } else {
            lane.point += 1;
            lane.run_log.head_for(lane.point);
        }
    }
}

const EMPTY: u32 = u32::MAX;

/// Lists the cell on each tile of the grid, or [`EMPTY`], given each cell's tile.
fn find_cells(shape: GridShape, tiles: &[u32], cell_at: &mut Vec<u32>) {
    cell_at.clear();
    cell_at.resize(shape.tiles() as usize, EMPTY);
    for (&tile, cell) in tiles.iter().zip(0..) {
        cell_at[tile as usize] = cell;
    }
}

/// Lists the pairs of cells that touch, given each cell's tile. `cell_at` is scratch space.
fn edges<'a>(shape: GridShape, tiles: &[u32], cell_at: &'a mut Vec<u32>) -> impl Iterator<Item = [u32; 2]> + use<'a> {
    let width = shape.width as usize;
    find_cells(shape, tiles, cell_at);
    let pairs =
        |cells: &'a [u32], apart: usize| cells.iter().zip(&cells[apart..]).map(|(&first, &second)| [first, second]);
    let along_rows = cell_at.chunks(width).flat_map(move |row| pairs(row, 1));
    pairs(cell_at, width).chain(along_rows).filter(|cells| !cells.contains(&EMPTY))
}
