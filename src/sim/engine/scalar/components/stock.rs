//! A component's slots, a byte each and four cells to a vector: production, swaps, reactions and strain.

use bytemuck::cast;
use wide::{u8x16, u32x4};

use crate::sim::engine::bytes::{ByteRules, CellProfile};
use crate::sim::engine::cell_log::CellLog;
use crate::sim::engine::run_log::RunLog;
use crate::sim::model::{PRODUCT_CAPACITY, SLOTS};
use crate::sim::score;

/// The most vectors, of four cells each, whose cells can be counted in a byte.
const COUNTABLE: usize = 63;

/// The stock of one component's slots, with the rules laid out as vectors to match.
#[derive(Default)]
pub(super) struct Stock {
    vectors: Vec<u8x16>,
    snapshot: Vec<u8x16>,
    recent: Vec<RecentActivity>,
    capacity: u8x16,
}

/// What has happened to the four cells of one vector since their logs were last updated.
#[derive(Clone, Copy)]
struct RecentActivity {
    /// A mask of the slots that exist.
    present: u8x16,
    /// What each product gains at a time.
    rate: u8x16,
    /// Each product's overflows, and the ticks for which each need was unmet.
    strain: u8x16,
    last_reaction: u32x4,
    /// The ticks after which `strain` was still 0 in all of a cell's slots.
    unstrained_ticks: u32x4,
}

/// Returns a vector with one value in every product's slot and another in every need's.
pub(super) fn by_role(product: u8, need: u8) -> u8x16 {
    cast([[product, need, need, need]; 4])
}

/// Sums a vector's four cells, for each position in a cell.
fn summed(counts: u8x16) -> [u64; SLOTS] {
    cast::<_, [u32; 4]>(counts).into_iter().sum::<u32>().to_ne_bytes().map(u64::from)
}

impl Stock {
    /// Sets up the starting stock of cells that have these profiles.
    pub(super) fn restart(&mut self, profiles: &[CellProfile], byte_rules: &ByteRules) {
        let recent = |profiles: &[CellProfile]| {
            let [mut present, mut rate] = [[[0; SLOTS]; 4]; 2];
            for (cell, profile) in profiles.iter().enumerate() {
                present[cell] = std::array::from_fn(|slot| u8::MAX * u8::from(slot as u8 <= profile.needs));
                rate[cell][0] = profile.rate;
            }
            RecentActivity {
                present: cast(present),
                rate: cast(rate),
                strain: u8x16::splat(0),
                last_reaction: u32x4::splat(0),
                unstrained_ticks: u32x4::splat(0),
            }
        };
        self.recent.clear();
        self.recent.extend(profiles.chunks(4).map(recent));
        self.vectors.clear();
        self.vectors.resize(self.recent.len(), by_role(0, byte_rules.start_stock));
        self.take_snapshot();
        self.capacity = by_role(PRODUCT_CAPACITY as u8, byte_rules.capacity);
    }

    pub(super) fn cells(&self) -> &[[u8; SLOTS]] {
        bytemuck::cast_slice(&self.vectors)
    }

    #[inline(always)]
    pub(super) fn vectors(&self) -> &[u8x16] {
        &self.vectors
    }

    /// Makes a swap: moves `amount` each way, and logs the tick for the two slots that send.
    #[inline(always)]
    pub(super) fn carry_out(&mut self, [wants, pays, gives, takes]: [usize; 4], amount: u8, run_log: &mut RunLog) {
        let stock: &mut [u8] = bytemuck::cast_slice_mut(&mut self.vectors);
        for (from, to) in [(pays, takes), (gives, wants)] {
            stock[from] -= amount;
            stock[to] = (stock[to] + amount).min(self.capacity.as_array()[to % SLOTS]);
            run_log.cells[from / SLOTS].last_sent[from % SLOTS] = run_log.tick;
        }
    }

    #[inline(always)]
    pub(super) fn equals_snapshot(&self) -> bool {
        self.vectors.iter().zip(&self.snapshot).all(|(now, then)| now == then)
    }

    /// Runs the production phase, and returns the number of overflows.
    #[inline(always)]
    pub(super) fn produce(&mut self) -> u64 {
        let mut overflows = 0;
        for (stock, recent) in self.vectors.iter_mut().zip(&mut self.recent) {
            let poured = *stock + recent.rate;
            *stock = poured.min(self.capacity);
            let overflow = (poured - *stock).min(u8x16::splat(1));
            recent.strain += overflow;
            overflows += summed(overflow)[0];
        }
        overflows
    }

    /// Whether the product of the cell at that position would overflow, if it were produced now.
    pub(super) fn would_overflow(&self, cell: usize) -> bool {
        self.cells()[cell][0] + self.recent[cell / 4].rate.as_array()[cell % 4 * SLOTS] > PRODUCT_CAPACITY as u8
    }

    /// Runs the reactions and adds strain. Returns the numbers of reactions and of unmet needs.
    #[inline(always)]
    pub(super) fn react(&mut self, tick: u32) -> (u64, u64) {
        let mut reactions = 0;
        let mut unmet_needs = 0;
        for (vectors, recent) in self.vectors.chunks_mut(COUNTABLE).zip(self.recent.chunks_mut(COUNTABLE)) {
            let mut counts = u8x16::splat(0);
            for (stock, recent) in vectors.iter_mut().zip(recent) {
                let empty = stock.simd_eq(u8x16::splat(0)) & recent.present;
                let reacts = cast::<_, u32x4>(empty).simd_eq(u32x4::splat(0));
                let used_up = cast::<_, u8x16>(reacts) & recent.present;
                let unmet = empty & by_role(0, 1);
                // Adding a mask takes 1 away.
                *stock += used_up;
                recent.strain += unmet;
                recent.unstrained_ticks -= cast::<_, u32x4>(recent.strain).simd_eq(u32x4::splat(0));
                // A plain select would become a masked store, which is slow on some processors.
                recent.last_reaction += reacts & (u32x4::splat(tick) - recent.last_reaction);
                counts += unmet | (used_up & by_role(1, 0));
            }
            let [reacted, unmet @ ..] = summed(counts);
            reactions += reacted;
            unmet_needs += unmet.iter().sum::<u64>();
        }
        (reactions, unmet_needs)
    }

    /// Whether the cell at that position has reacted in this tick. It only holds until the logs are updated.
    pub(super) fn has_reacted(&self, cell: usize, tick: u32) -> bool {
        self.recent[cell / 4].last_reaction.as_array()[cell % 4] == tick
    }

    /// Moves what the cells have done after tick `since` into their logs.
    pub(super) fn update_logs(&mut self, since: u32, logs: &mut [CellLog]) {
        for (recent, logs) in self.recent.iter_mut().zip(logs.chunks_mut(4)) {
            let strain: [[u8; SLOTS]; 4] = cast(std::mem::take(&mut recent.strain));
            let reactions = std::mem::take(&mut recent.last_reaction).to_array();
            let unstrained_ticks = std::mem::take(&mut recent.unstrained_ticks).to_array();
            for (cell, log) in logs.iter_mut().enumerate() {
                let [overflows, unmet @ ..] = strain[cell];
                if log.strain == 0 {
                    log.first_strain = since + unstrained_ticks[cell] + 1;
                }
                log.strain += score::strain(unmet.into_iter().map(u64::from).sum(), overflows.into());
                log.last_reaction = log.last_reaction.max(reactions[cell]);
            }
        }
    }

    pub(super) fn take_snapshot(&mut self) {
        self.snapshot.clone_from(&self.vectors);
    }
}
