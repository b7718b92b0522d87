//! Splits a compact board into parts that cannot affect each other, leaving out the offers that can never exist.

use wide::u16x8;

use crate::sim::engine::Job;
use crate::sim::engine::bits::Bits;
use crate::sim::engine::bytes::{ByteRules, CellProfile};
use crate::sim::model::{CompactBoard, NO_RESOURCE, Pair, Resource, SLOTS, TouchingPairs, matching_slots};

/// The most cells in a component that the memo holds. Larger ones hardly ever recur.
pub(super) const MAX_MEMO_CELLS: usize = 4;
const NOWHERE: u32 = u32::MAX;

/// An offer that may come to exist, as its four slots: the asker's that want and pay, and the giver's that give and
/// take. Slots are numbered across the component, [`SLOTS`] to a cell, the product first.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PossibleOffer {
    /// The edge's position among those of the component.
    pub edge: u32,
    pub wants: u32,
    pub pays: u32,
    pub gives: u32,
    pub takes: u32,
}

impl PossibleOffer {
    pub(super) fn slots(&self) -> [usize; 4] {
        [self.wants, self.pays, self.gives, self.takes].map(|slot| slot as usize)
    }
}

/// A set of cells that can only swap with each other. Cells and needs are numbered as they first appear in its edges,
/// so that look-alikes get the same list.
#[derive(Default)]
pub(super) struct Component {
    /// The possible offers, in the order of rank rules 7 to 10.
    pub offers: Vec<PossibleOffer>,
    pub members: Vec<Member>,
    /// Without offers, its one member stands for all cells of its profile that never swap. These are they, if they are asked for.
    pub loners: Vec<u32>,
}

/// A cell of a component.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// Its position in the board's cell order.
    pub cell: u32,
    /// Its resources, by the component's numbering of the slots; [`NO_RESOURCE`] for a need that no offer names.
    pub resources: [Resource; SLOTS],
    pub profile: CellProfile,
}

/// What eight pairs have in common. Each set has bit 4i + j for the first cell's slot i and the second's slot j.
#[derive(Clone, Copy, Default)]
struct PairSets {
    /// The slots that have the same resource, and those of them that can be part of a swap.
    matches: u16x8,
    tradable: u16x8,
}

const PAIRS_PER_VECTOR: usize = 8;

/// What the analysis knows about one cell.
#[derive(Clone, Copy, Default)]
struct CellNode {
    /// The product, and then the needs in sorted order.
    resources: [Resource; SLOTS],
    profile: CellProfile,
    /// Whether it is in a pair that can swap.
    trades: bool,
    /// A bit for each slot that can ever have something to spare.
    can_send: u16,
    /// Its position among its component's members, or [`NOWHERE`] while it has none.
    member: u32,
}

/// Finds a board's components, and hands them out one at a time.
#[derive(Default)]
pub(super) struct Components {
    pub touching_pairs: usize,
    /// The profiles of the cells that can never swap, each with the number of those cells. They are still to be handed out.
    loners: Vec<(CellProfile, u32)>,
    nodes: Vec<CellNode>,
    pairs: TouchingPairs,
    sets: Vec<PairSets>,
    groups: crate::support::UnionFind,
    /// The pairs that can swap, as (group, place in edge order, position in `pairs`), sorted.
    trading: Vec<(u32, u32, u32)>,
    /// Where in `trading` the next component starts.
    next: usize,
}

impl Components {
    /// Works out which pairs of a board can ever swap, and groups them for [`Self::next_loners`] and [`Self::next`] to hand out.
    pub(super) fn analyse(&mut self, job: &Job, byte_rules: &ByteRules, board: &CompactBoard) {
        let can_send = if byte_rules.start_stock > byte_rules.reserve { 0b1111 } else { 0b0001 };
        self.nodes.clear();
        self.nodes.extend(board.cells.iter().map(|cell| CellNode {
            resources: cell.sorted_resources(),
            profile: CellProfile::of(cell),
            trades: false,
            can_send,
            member: NOWHERE,
        }));
        self.find_pairs(job, board);
        while self.spread(byte_rules.capacity > byte_rules.reserve) {}

        self.groups.reset(self.nodes.len());
        self.trading.clear();
        for (sets, first) in self.sets.iter().zip((0..).step_by(PAIRS_PER_VECTOR)) {
            for at in Bits(nonzero(sets.tradable)).map(|lane| first + lane as u32) {
                let pair = self.pairs.all[at as usize];
                self.groups.join(pair.cells[0] as usize, pair.cells[1] as usize);
                for cell in pair.cells {
                    self.nodes[cell as usize].trades = true;
                }
                self.trading.push((pair.cells[0], pair.place, at));
            }
        }
        for (group, ..) in &mut self.trading {
            *group = self.groups.find(*group as usize) as u32;
        }
        self.trading.sort_unstable();
        self.next = 0;
        self.count_loners();
    }

    fn count_loners(&mut self) {
        self.loners.clear();
        for alike in self.nodes.chunk_by(|a, b| a.profile == b.profile) {
            let loners = alike.iter().map(|node| u32::from(!node.trades)).sum();
            match self.loners.iter_mut().find(|(profile, _)| *profile == alike[0].profile) {
                Some((_, count)) => *count += loners,
                None => self.loners.push((alike[0].profile, loners)),
            }
        }
        self.loners.retain(|&(_, count)| count > 0);
    }

    /// Lists the pairs of touching cells, with the slots that match.
    fn find_pairs(&mut self, job: &Job, board: &CompactBoard) {
        self.pairs.find(&job.form, board);
        self.touching_pairs = self.pairs.all.len();
        self.sets.clear();
        self.sets.resize(self.touching_pairs.div_ceil(PAIRS_PER_VECTOR), PairSets::default());
        for (pairs, sets) in self.pairs.all.chunks(PAIRS_PER_VECTOR).zip(&mut self.sets) {
            for (Pair { cells: [first, second], .. }, set) in pairs.iter().zip(sets.matches.as_mut_array()) {
                *set = matching_slots(self.nodes[*first as usize].resources, self.nodes[*second as usize].resources);
            }
        }
    }

    /// Marks the pairs that can swap. If needs can hold more than they keep back, the slots that can receive something
    /// are marked as able to send it on. Returns whether there were new such slots.
    fn spread(&mut self, needs_pass_on: bool) -> bool {
        let mut new = 0;
        for (pairs, sets) in self.pairs.all.chunks(PAIRS_PER_VECTOR).zip(&mut self.sets) {
            let mut can_send = [u16x8::ZERO; 2];
            for (lane, pair) in pairs.iter().enumerate() {
                for (slots, cell) in can_send.iter_mut().zip(pair.cells) {
                    slots.as_mut_array()[lane] = self.nodes[cell as usize].can_send;
                }
            }
            sets.tradable = tradable(sets.matches, can_send);
            let gained = [rows(sets.tradable) & !can_send[0], columns(sets.tradable) & !can_send[1]];
            if needs_pass_on {
                for lane in Bits(nonzero(gained[0] | gained[1])) {
                    for (slots, cell) in gained.iter().zip(pairs[lane].cells) {
                        self.nodes[cell as usize].can_send |= slots.as_array()[lane];
                    }
                    new += 1;
                }
            }
        }
        new > 0
    }

    fn tradable(&self, pair: usize) -> u16 {
        self.sets[pair / PAIRS_PER_VECTOR].tradable.as_array()[pair % PAIRS_PER_VECTOR]
    }

    /// Fills in the cells of the next profile that never swap, which all fare alike, and returns their number.
    pub(super) fn next_loners(&mut self, component: &mut Component, lists_them: bool) -> Option<u32> {
        let (profile, count) = self.loners.pop()?;
        component.offers.clear();
        component.members.clear();
        component.members.push(Member { cell: 0, resources: [NO_RESOURCE; SLOTS], profile });
        component.loners.clear();
        if lists_them {
            let alike = self.nodes.iter().zip(0..).filter(|(node, _)| !node.trades && node.profile == profile);
            component.loners.extend(alike.map(|(_, cell)| cell));
        }
        Some(count)
    }

    /// Fills in the next component that has offers, if there is one.
    pub(super) fn next(&mut self, component: &mut Component) -> bool {
        let Some(pairs) = self.trading[self.next..].chunk_by(|a, b| a.0 == b.0).next() else { return false };
        self.next += pairs.len();
        component.offers.clear();
        component.members.clear();
        for (&(.., at), edge) in pairs.iter().zip(0..) {
            let tradable = self.tradable(at as usize);
            component.add_offers(&mut self.nodes, edge, self.pairs.all[at as usize].cells, tradable);
        }
        true
    }

    /// Lists the pairs of touching cells. One that can swap has its position among its component's edges.
    pub(super) fn touching(&self) -> impl Iterator<Item = ([usize; 2], Option<u32>)> {
        let trading = self.trading.chunk_by(|a, b| a.0 == b.0).flat_map(|pairs| pairs.iter().zip(0..));
        let trading = trading.map(|(&(.., at), edge)| (&self.pairs.all[at as usize], Some(edge)));
        let others =
            (0..self.pairs.all.len()).filter(|&at| self.tradable(at) == 0).map(|at| (&self.pairs.all[at], None));
        trading.chain(others).map(|(pair, edge)| (pair.cells.map(|cell| cell as usize), edge))
    }
}

impl Component {
    /// The cells of the board that the member at this position stands for.
    pub(super) fn cells_of(&self, member: usize) -> &[u32] {
        if self.offers.is_empty() { &self.loners } else { std::slice::from_ref(&self.members[member].cell) }
    }

    /// Lists the edges in order, each as its two members. Where both make offers, the earlier in board order comes first.
    pub(super) fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let members = |offer: &PossibleOffer| [offer.wants, offer.gives].map(|slot| slot / SLOTS as u32);
        self.offers.chunk_by(|a, b| a.edge == b.edge).map(move |offers| members(&offers[0]))
    }

    /// Adds the offers that two cells may come to make to each other, with the slots that are `tradable`.
    fn add_offers(&mut self, nodes: &mut [CellNode], edge: u32, cells: [u32; 2], tradable: u16) {
        // For each side and each of its slots: that slot's number and its partner's. And for each side, its slots that can send
        // something to a partner, and whose partners can.
        let mut numbers = [[[0; 2]; SLOTS]; 2];
        let [mut sending, mut getting] = [[0; 2]; 2];
        for bit in Bits(tradable.into()) {
            let slots = [bit / SLOTS, bit % SLOTS];
            let first = self.number(&mut nodes[cells[0] as usize], cells[0], slots[0]);
            let second = self.number(&mut nodes[cells[1] as usize], cells[1], slots[1]);
            (numbers[0][slots[0]], numbers[1][slots[1]]) = ([first, second], [second, first]);
            for (side, other) in [(0, 1), (1, 0)] {
                let can_send = u64::from(nodes[cells[side] as usize].can_send >> slots[side] & 1);
                sending[side] |= can_send << slots[side];
                getting[other] |= can_send << slots[other];
            }
        }
        for side in 0..2 {
            let wanted = (getting[side] & !1) * u64::from(FIRST_COLUMN);
            let paid = ((sending[side] | sending[side] << 3 | sending[side] << 6 | sending[side] << 9)
                & u64::from(FIRST_COLUMN))
                * u64::from(FIRST_ROW);
            for offer in Bits(wanted & paid & !DIAGONAL) {
                let ([pays, takes], [wants, gives]) =
                    (numbers[side][offer / SLOTS % SLOTS], numbers[side][offer % SLOTS]);
                self.offers.push(PossibleOffer { edge, wants, pays, gives, takes });
            }
        }
    }

    /// Returns a slot's number in the component, giving the cell and the slot one if they have none yet.
    fn number(&mut self, node: &mut CellNode, cell: u32, slot: usize) -> u32 {
        if node.member == NOWHERE {
            node.member = self.members.len() as u32;
            let resources = [node.resources[0], NO_RESOURCE, NO_RESOURCE, NO_RESOURCE];
            self.members.push(Member { cell, resources, profile: node.profile });
        }
        let numbered = &mut self.members[node.member as usize].resources;
        let resource = node.resources[slot % SLOTS];
        let is_passed = |at: usize| numbered[at] != resource && numbered[at] != NO_RESOURCE;
        let number = usize::from(is_passed(0)) * (1 + usize::from(is_passed(1)) * (1 + usize::from(is_passed(2))));
        numbered[number] = resource;
        node.member * SLOTS as u32 + number as u32
    }
}

// Sets of matches are 4 × 4 bit matrices: a row for each slot of the first cell, a column for each of the second.
const FIRST_ROW: u16 = 0x000F;
const FIRST_COLUMN: u16 = 0x1111;
const DIAGONAL: u64 = 0x8421;

/// Returns a bit for each lane that is not 0.
fn nonzero(sets: u16x8) -> u64 {
    u64::from(!sets.simd_eq(u16x8::ZERO).to_bitmask() as u8)
}

/// Returns the matches that can be part of a swap, given the slots from which each cell can send. Each side sends a
/// different one, and one of the two is asked for.
fn tradable(matches: u16x8, [first, second]: [u16x8; 2]) -> u16x8 {
    let (first_row, first_column) = (u16x8::splat(FIRST_ROW), u16x8::splat(FIRST_COLUMN));
    let sent = matches & (((first | first << 3 | first << 6 | first << 9) & first_column) * first_row);
    let returned = matches & (second * first_column);
    let swaps = |payments: u16x8, wants: u16x8| {
        let both = payments | wants;
        let beyond_one = both & (both - u16x8::ONE);
        both & !(payments.simd_eq(u16x8::ZERO) | wants.simd_eq(u16x8::ZERO) | beyond_one.simd_eq(u16x8::ZERO))
    };
    swaps(sent, returned & !first_row) | swaps(returned, sent & !first_column)
}

/// Returns a bit for each row that is not empty.
fn rows(matrix: u16x8) -> u16x8 {
    let halves = matrix | matrix >> 2;
    let firsts = (halves | halves >> 1) & u16x8::splat(FIRST_COLUMN);
    (firsts | firsts >> 3 | firsts >> 6 | firsts >> 9) & u16x8::splat(FIRST_ROW)
}

/// Returns a bit for each column that is not empty.
fn columns(matrix: u16x8) -> u16x8 {
    (matrix | matrix >> 4 | matrix >> 8 | matrix >> 12) & u16x8::splat(FIRST_ROW)
}
