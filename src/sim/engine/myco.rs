//! The numbers and hashes by which a myco chooses. `docs/rules.md` says how they are used.

use arrayvec::ArrayVec;

use crate::sim::model::{Resource, SLOTS, Scenario, Simulator};
use crate::support::limits;

/// The resources that a myco holds or might choose, in slot order.
pub(super) type MycoList = ArrayVec<Resource, SLOTS>;

/// The most steps over edges at which a cell still adds weight to a resource.
pub(super) const SIGHT: u32 = 8;
/// The most resources from which a myco picks its list.
pub(super) const CONTENDERS: usize = 12;
/// The ticks for which a myco watches a new shortage before it chooses again.
pub(super) const PATIENCE: u32 = 6;

/// What a list scores for each of its resources that a neighbour can supply.
pub(super) const CAN_SUPPLY: u64 = 260;
/// What a list scores for each of its resources that a neighbour needs.
pub(super) const IS_NEEDED: u64 = 320;
/// What a hint scores if all its resources have some weight.
pub(super) const TRUSTED: u64 = 100_000;
/// The gain in score for which a myco leaves a list that covers as many urgent signals.
const WORTH_CHANGING: u64 = 800;

/// Three of the four ways in which the simulators differ. [`Ties`] has the last.
impl Simulator {
    /// The most resources in a local supply.
    pub(super) fn max_supply(self) -> usize {
        match self {
            Self::CSharp => SLOTS,
            Self::Web => usize::MAX,
        }
    }

    /// Whether a myco that has a hint takes it, as repaired, and rates nothing else.
    pub(super) fn always_takes_hints(self) -> bool {
        self == Self::Web
    }

    /// How often the mycos look at their shortages, and apply their choices, before each tick.
    pub(super) fn passes_per_tick(self) -> u32 {
        match self {
            Self::CSharp => 1,
            Self::Web => 2,
        }
    }
}

/// Why a cell draws attention to a resource.
#[derive(Clone, Copy)]
pub(super) enum Interest {
    MycoSlot,
    /// A `SourceOutput` slot, or a source.
    Output,
    Need,
}

impl Interest {
    /// Returns the weight that a cell so many steps away adds to the resource. A cell one step away that shows any
    /// interest is a useful neighbour, and adds more.
    pub(super) fn weight(self, steps: u32) -> u32 {
        let (seen, adjacent) = match self {
            Self::MycoSlot => (72, 170),
            Self::Output => (88, 170),
            Self::Need => (58, 210),
        };
        seen - 6 * steps + if steps == 1 { adjacent } else { 0 }
    }
}

/// A `Need` slot one or two steps from a myco.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Signal {
    pub cell: u32,
    pub resource: Resource,
    pub near: bool,
    pub urgent: bool,
    pub bridged: bool,
}

impl Signal {
    /// Returns the weight that the signal adds to its resource.
    pub(super) const fn weight(self) -> u32 {
        let [near, far, bridged] = if self.urgent { [6_000, 3_600, 900] } else { [900, 450, 300] };
        if self.near { near } else { far + if self.bridged { bridged } else { 0 } }
    }

    /// Returns the score that the signal adds to a list that has its resource.
    pub(super) const fn score(self) -> u64 {
        let (listed, urgent) = if self.near { (1_200, 50_000) } else { (450, 24_000) };
        listed + if self.urgent { urgent } else { 0 }
    }
}

/// Returns a list's score for its `mutual` neighbours, which both can supply and hold something listed, and for the
/// `one_sided` ones, which do just one of the two.
pub(super) const fn partner_score(mutual: u64, one_sided: u64) -> u64 {
    1_400 * mutual + 250 * one_sided + 180 * mutual * mutual
}

/// How good a list of resources is for a myco. The fields compare in turn, and greater is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rating {
    pub trusted: bool,
    pub urgent_near: u32,
    pub urgent: u32,
    pub score: u64,
}

impl Rating {
    /// Whether a list with this rating is enough of a gain to replace the `present` one.
    pub(super) fn is_worth_leaving(self, present: Self) -> bool {
        (self.urgent_near, self.urgent, self.score)
            >= (present.urgent_near, present.urgent, present.score + WORTH_CHANGING)
    }
}

/// One myco's tie breakers: FNV-1a over whole words.
#[derive(Clone, Copy)]
pub(super) struct Ties {
    /// The hash of the myco's id, with which every tie breaker starts.
    after_id: u32,
    /// The same with the tag of a contender, which is by far the most frequent.
    after_candidate: u32,
    /// `V` in the rules: the cells, the rocks and the player's moves together.
    version: u32,
    simulator: Simulator,
}

impl Ties {
    pub(super) fn new(scenario: &Scenario, myco: usize) -> Self {
        let after_id = hash(2_166_136_261, scenario.cells[myco].id.encode_utf16().map(u32::from));
        let version = (scenario.cells.len() + scenario.rocks.len()) as u32 + scenario.rules.moves;
        Self { after_id, after_candidate: tagged(after_id, "candidate"), version, simulator: scenario.rules.simulator }
    }

    /// Hashes in the word 0, which the web simulator lacks.
    fn padded(self, so_far: u32) -> u32 {
        match self.simulator {
            Simulator::CSharp => hash(so_far, [0]),
            Simulator::Web => so_far,
        }
    }

    fn tie(self, after_tag: u32, resource: Resource, a: u32, b: usize, v: u32) -> u32 {
        self.padded(hash(after_tag, [resource.into(), a, b as u32, v])) & LOW_BITS
    }

    /// Returns the tie breaker between lists of equal rating. Lower wins.
    pub(super) fn of_list(self, list: &[Resource], score: u64) -> u32 {
        let entries = list.iter().zip(0..).flat_map(|(&resource, position)| [resource.into(), position]);
        hash(self.padded(hash(self.after_id, [score as u32, self.version])), entries) & LOW_BITS
    }

    /// The sort key of a resource with some weight.
    pub(super) fn contender(self, resource: Resource, weight: u32) -> Contender {
        Contender::new(weight / 25, self.tie(self.after_candidate, resource, weight, 0, self.version), resource)
    }

    /// The sort key of a resource that only the hint has.
    pub(super) fn hinted(self, resource: Resource, position: usize) -> Contender {
        Contender::new(0, self.tie(tagged(self.after_id, "hint"), resource, 0, position, 0), resource)
    }

    /// Picks the entry of the local supply that repairs a list: the heaviest, with ties broken by hash.
    pub(super) fn champion(self, supply: &[Resource], weight: impl Fn(Resource) -> u32) -> Option<Resource> {
        let tie = |resource, position| {
            self.tie(tagged(self.after_id, "local-offer"), resource, weight(resource), position, self.version)
        };
        let mut champion = *supply.first()?;
        for (position, &entry) in supply.iter().enumerate().skip(1) {
            let as_heavy = weight(entry) == weight(champion);
            if weight(entry) > weight(champion) || (as_heavy && tie(entry, position) < tie(champion, 0)) {
                champion = entry;
            }
        }
        Some(champion)
    }
}

/// A resource's sort key among the contenders: its coarse weight, its tie breaker, and the resource. Lower comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Contender(u64);

impl Contender {
    const RESOURCE_BITS: u32 = limits::RESOURCES.ilog2();

    /// A coarse weight has 19 bits: all 144 cells in sight, each with all the sources that it may have, give 351,000.
    fn new(coarse_weight: u32, tie: u32, resource: Resource) -> Self {
        const { assert!(limits::RESOURCES == 1 << 14 && limits::SOURCES_PER_CELL <= 1_024) };
        Self((u64::from(!coarse_weight) << 31 | u64::from(tie)) << Self::RESOURCE_BITS | u64::from(resource))
    }

    pub(super) fn resource(self) -> Resource {
        (self.0 % (1 << Self::RESOURCE_BITS)) as Resource
    }
}

const LOW_BITS: u32 = u32::MAX >> 1;

fn hash(start: u32, words: impl IntoIterator<Item = u32>) -> u32 {
    words.into_iter().fold(start, |hash, word| (hash ^ word).wrapping_mul(16_777_619))
}

fn tagged(start: u32, tag: &str) -> u32 {
    hash(start, tag.bytes().map(u32::from))
}

/// A repair replaces the last of a full list's entries for which this is least.
pub(super) fn repair_rank(weight: u32, is_urgent_near: bool) -> u32 {
    if is_urgent_near { u32::MAX } else { weight }
}

/// Puts the champion into a list that shares nothing with the local supply.
#[inline]
pub(super) fn repair(
    list: &mut MycoList,
    champion: Resource,
    weight: impl Fn(Resource) -> u32,
    is_urgent_near: impl Fn(Resource) -> bool,
) {
    if list.try_push(champion).is_err() {
        let rank = |resource: &&mut Resource| repair_rank(weight(**resource), is_urgent_near(**resource));
        if let Some(replaced) = list.iter_mut().rev().min_by_key(rank) {
            *replaced = champion;
        }
    }
}
