//! Puts the records of a board's cells and ticks together from its components.

use std::sync::Arc;

use super::recorder::{ComponentRecording, flowing_resource};
use super::split::{Component, Components};
use super::tape::TapedTick;
use crate::sim::engine::Job;
use crate::sim::engine::bytes::{ByteRules, CellProfile};
use crate::sim::engine::detail::{CellRecord, CellTotals, StrainSearch, TickSums};
use crate::sim::engine::holding::Holding;
use crate::sim::model::{CompactBoard, PRODUCT_CAPACITY, Resource, SLOTS};

/// Where a cell's run is.
#[derive(Clone, Copy)]
struct CellPlace {
    recording: u32,
    member: u32,
    /// The order of its slots there; `None` for a cell that never swaps, which has them in its own.
    order: Option<[Resource; SLOTS]>,
}

/// A board's components, as far as they have been added.
#[derive(Default)]
pub(super) struct BoardRecords {
    recordings: Vec<Arc<ComponentRecording>>,
    /// Both are by cell, and empty unless the cells' records are wanted.
    places: Vec<CellPlace>,
    /// Those of each scoring point in turn.
    totals: Vec<CellTotals>,
    pub ticks: TickSums,
}

impl BoardRecords {
    pub(super) fn restart(&mut self, job: &Job) {
        let cells = if job.outputs.cell_records { job.form.cells as usize } else { 0 };
        self.recordings.clear();
        self.places.clear();
        self.places.resize(cells, CellPlace { recording: 0, member: 0, order: None });
        self.totals.resize(cells * job.points.len(), CellTotals::default());
        self.ticks.restart(if job.outputs.tick_records { job.ticks() } else { 0 });
    }

    /// Adds a component's totals at a scoring point, by member.
    pub(super) fn add_totals(&mut self, point: usize, component: &Component, members: &[CellTotals]) {
        let cells = &mut self.totals[point * self.places.len()..][..self.places.len()];
        if cells.is_empty() {
            return;
        }
        if component.offers.is_empty() {
            for &cell in &component.loners {
                cells[cell as usize] = members[0];
                cells[cell as usize].trading_group = cell;
            }
        } else {
            // A group goes by its lowest member, and is to go by its lowest cell. The member's own entry finds that out.
            let leader_of = |totals: &CellTotals| component.members[totals.trading_group as usize].cell as usize;
            for (member, totals) in component.members.iter().zip(members) {
                cells[member.cell as usize] = *totals;
                cells[member.cell as usize].trading_group = member.cell;
                let group = &mut cells[leader_of(totals)].trading_group;
                *group = member.cell.min(*group);
            }
            for (member, totals) in component.members.iter().zip(members) {
                cells[member.cell as usize].trading_group = cells[leader_of(totals)].trading_group;
            }
        }
    }

    /// Adds the whole run of a component of which the board has so many `copies`.
    pub(super) fn add_recording(&mut self, component: &Component, recording: Arc<ComponentRecording>, copies: u32) {
        self.ticks.add(&recording.ticks, copies, |number| flowing_resource(component, number));
        if !self.places.is_empty() {
            let place = self.recordings.len() as u32;
            for (at, member) in component.members.iter().enumerate() {
                let order = (!component.offers.is_empty()).then_some(member.resources);
                for &cell in component.cells_of(at) {
                    self.places[cell as usize] = CellPlace { recording: place, member: at as u32, order };
                }
            }
            self.recordings.push(recording);
        }
    }

    /// Returns the cells' records at a scoring point, given their stocks there. `None` if a tape ends too soon.
    pub(super) fn cells(
        &self,
        point: usize,
        ends: impl Iterator<Item = Holding>,
        job: &Job,
        rules: &ByteRules,
        board: &CompactBoard,
        components: &Components,
    ) -> Option<Vec<CellRecord>> {
        let totals = &self.totals[point * self.places.len()..][..self.places.len()];
        let holding = |cell: usize, stock| {
            Holding::new(&board.cells[cell], self.places[cell].order.unwrap_or(board.cells[cell].resources), stock)
        };
        let mut searches = vec![None; totals.len()];
        for (cell, totals) in totals.iter().enumerate().filter(|(_, totals)| totals.log.strain > 0) {
            let tick = totals.log.first_strain;
            let (taped, member) = self.taped(cell, tick)?;
            let is_due = tick.is_multiple_of(job.form.template.source_interval);
            let rate = if is_due { CellProfile::of(&board.cells[cell]).rate } else { 0 };
            let overflows = taped.before(member)[0] + rate > PRODUCT_CAPACITY as u8;
            searches[cell] = Some(StrainSearch::new(tick, overflows, holding(cell, taped.after(member))));
        }
        for ([first, second], edge) in components.touching().filter(|_| !totals.is_empty()) {
            for (cell, neighbour) in [(first, second), (second, first)] {
                let resources = board.cells[neighbour].resources;
                let Some(search) = searches[cell].as_mut().filter(|search| search.depends_on(resources)) else {
                    continue;
                };
                let (own, member) = self.taped(cell, search.0.tick)?;
                let (other, other_member) = self.taped(neighbour, search.0.tick)?;
                for round in 0..own.rounds.max(other.rounds) {
                    search.add_round(
                        holding(cell, own.at_round(round, member)),
                        holding(neighbour, other.at_round(round, other_member)),
                        edge.is_some_and(|edge| own.is_used_before(round, edge)),
                        rules,
                    );
                }
            }
        }
        let records = totals.iter().zip(searches).zip(ends).map(|((totals, search), end)| {
            totals.record(end, search.map(|search| search.0), &job.form.template, job.points[point])
        });
        Some(records.collect())
    }

    /// A tick of the cell's component, and the cell's position in that.
    fn taped(&self, cell: usize, tick: u32) -> Option<(TapedTick<'_>, u32)> {
        let CellPlace { recording, member, .. } = self.places[cell];
        Some((self.recordings[recording as usize].tape.tick(tick)?, member))
    }
}
