//! Which combinations of a sweep can share a run, as they differ in nothing that changes a stock.

use std::hash::BuildHasher;

use super::CheckedPlan;
use crate::sim::model::{Rules, Simulator};
use crate::sim::parameters::Parameters;

/// The parameters that only say when and how a run's result is read.
const SCORING_PARAMETERS: [&str; 3] = ["ticks", "glow_ttl", "event_capacity"];
/// Those that change nothing on a generated board without mycos, each with what that lacks.
pub(super) const IDLE_PARAMETERS: [(&str, &str); 3] =
    [("flow_window", "win check"), ("win_duration", "win check"), ("simulator", "mycos")];
/// The most combinations that share one run. This bounds the rows of a block.
const MAX_MEMBERS: u64 = 256;
/// So many rows of a family can wait in memory for their turn.
const WAITING_ROWS: u64 = 1 << 15;
/// Beyond that, each member's rows are saved as a part of their own whenever memory fills up. That costs about as much
/// as this many cell-ticks for each member and row.
const CELL_TICKS_PER_MEMBER: u64 = 15;
/// A cell-tick of a level, or of a board with mycos, costs about as much as so many of a compact board.
const LEVEL_SLOWNESS: u64 = 8;

/// A sweep's combinations, split into *families* whose members have the same run for each seed.
#[derive(Debug, Default)]
pub(super) struct Families {
    /// By combination, its position in `members`. It is empty if each combination is alone.
    family_of: Vec<u32>,
    members: Vec<Vec<u32>>,
}

/// What the members of a family have in common. A run of no ticks stays apart, as it would keep all out of the lanes.
///
/// In a level or with mycos, the other parameters can bear on the win check or the mycos, so only `ticks` may differ.
fn shared_part(parameters: Parameters) -> Parameters {
    let mut rules = parameters.rules;
    if parameters.is_compact() {
        let simulator = Simulator::CSharp;
        rules = Rules { glow_ttl: 0, event_capacity: 0, flow_window: 0, win_duration: 0, simulator, ..rules };
    }
    Parameters { ticks: parameters.ticks.min(1), rules, ..parameters }
}

/// How many of these combinations, which could all share a run, do best to. With n members, a row costs 1/n of a run and
/// n times [`CELL_TICKS_PER_MEMBER`], and the sum is least where the two are equal.
fn best_size(seeds: u64, parameters_of: &dyn Fn(u32) -> Parameters, alike: &[(u64, u32)]) -> usize {
    let cell_ticks = |&(_, combination): &(u64, u32)| {
        let parameters = parameters_of(combination);
        let slowness = if parameters.is_compact() { 1 } else { LEVEL_SLOWNESS };
        u64::from(parameters.recipe.cells) * u64::from(parameters.ticks) * slowness
    };
    let worth_their_parts = (alike.iter().map(cell_ticks).max().unwrap_or(0) / CELL_TICKS_PER_MEMBER).isqrt();
    worth_their_parts.max(WAITING_ROWS / seeds).clamp(1, MAX_MEMBERS) as usize
}

impl Families {
    /// `level_of` gives the position of a combination's level in the plan.
    pub(super) fn of(
        plan: &CheckedPlan,
        parameters_of: &dyn Fn(u32) -> Parameters,
        level_of: &dyn Fn(u32) -> usize,
    ) -> Self {
        let is_shareable = |column: &&str| {
            SCORING_PARAMETERS.contains(column) || IDLE_PARAMETERS.iter().any(|(name, _)| name == column)
        };
        if !plan.swept_columns().iter().any(is_shareable) {
            return Self::default();
        }
        // Only hashes are held, as there can be a million combinations.
        let shared = |combination| (level_of(combination), shared_part(parameters_of(combination)));
        let hash = |combination| foldhash::quality::FixedState::default().hash_one(shared(combination));
        let mut by_hash: Vec<_> = (0..plan.combinations()).map(|number| (hash(number), number)).collect();
        by_hash.sort_unstable();
        let alike = by_hash.chunk_by(|a, b| a.0 == b.0 && shared(a.1) == shared(b.1));
        let numbers = |family: &[(u64, u32)]| family.iter().map(|&(_, combination)| combination).collect();
        let members: Vec<Vec<u32>> =
            alike.flat_map(|alike| alike.chunks(best_size(plan.count, parameters_of, alike))).map(numbers).collect();
        let mut family_of = vec![0; by_hash.len()];
        for (family, position) in members.iter().zip(0..) {
            for &combination in family {
                family_of[combination as usize] = position;
            }
        }
        Self { family_of, members }
    }

    /// The members of a combination's family, in order, itself among them.
    pub(super) fn members<'a>(&'a self, combination: &'a u32) -> &'a [u32] {
        let family = self.family_of.get(*combination as usize);
        family.map_or(std::slice::from_ref(combination), |&family| &self.members[family as usize])
    }
}
