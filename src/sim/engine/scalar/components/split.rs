//! Splits a compact board into parts that cannot affect each other, leaving out the offers that can never exist.

use crate::sim::engine::Job;
use crate::sim::engine::bits::Bits;
use crate::sim::engine::bytes::ByteRules;
use crate::sim::model::{CompactBoard, CompactCell, NO_RESOURCE, Resource, SLOTS};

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

/// A set of cells that can only swap with each other. Cells and needs are numbered as they first appear in the offers,
/// so that look-alikes get the same list.
#[derive(Default)]
pub(super) struct Component {
    /// The possible offers, in the order of rank rules 7 to 10.
    pub offers: Vec<PossibleOffer>,
    pub members: Vec<Member>,
}

/// A cell of a component.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// Its position in the board's cell order.
    pub cell: u32,
    /// Its resources, by the component's numbering of the slots; [`NO_RESOURCE`] for a need that no offer names.
    pub resources: [Resource; SLOTS],
}

/// Two touching cells.
#[derive(Clone, Copy, Default)]
struct Pair {
    cells: [u32; 2],
    /// Bit 4i + j is set if the first cell's slot i and the second's slot j have the same resource.
    matches: u16,
    /// A number that rises in edge order.
    place: u32,
    /// Both cells' [`CellNode::can_send`] when the pair was last looked at, and whether they could swap then.
    seen: [u8; 2],
    can_swap: bool,
}

/// What the analysis knows about one cell.
#[derive(Clone, Copy, Default)]
struct CellNode {
    /// The product, and then the needs in sorted order.
    resources: [Resource; SLOTS],
    /// A bit for each slot that can ever have something to spare.
    can_send: u8,
    /// Its position among its component's members, or [`NOWHERE`] while it has none.
    member: u32,
}

/// Finds a board's components, and hands them out one at a time.
#[derive(Default)]
pub(super) struct Components {
    pub touching_pairs: usize,
    /// The number of cells that are in no component, as they can never swap.
    pub loners: u32,
    /// The cell on each tile, with a spare row and column.
    cell_at: Vec<u32>,
    nodes: Vec<CellNode>,
    pairs: Vec<Pair>,
    groups: crate::support::UnionFind,
    /// The pairs that can swap, as (group, place in edge order, position in `pairs`), sorted.
    trading: Vec<(u32, u32, u32)>,
    /// Where in `trading` the next component starts.
    next: usize,
}

impl Components {
    /// Works out which pairs of a board can ever swap, and groups them for [`Self::next`] to hand out.
    pub(super) fn analyse(&mut self, job: &Job, byte_rules: &ByteRules, board: &CompactBoard) {
        let can_send = if byte_rules.start_stock > byte_rules.reserve { 0b1111 } else { 0b0001 };
        self.nodes.clear();
        self.nodes.extend(board.cells.iter().map(|cell| CellNode {
            resources: cell.sorted_resources(),
            can_send,
            member: NOWHERE,
        }));
        self.find_pairs(job, board);
        while self.spread(byte_rules.capacity > byte_rules.reserve) {}

        self.groups.reset(self.nodes.len());
        self.trading.clear();
        self.loners = self.nodes.len() as u32;
        for (pair, at) in self.pairs.iter().zip(0..) {
            if pair.can_swap {
                self.loners -= u32::from(self.groups.join(pair.cells[0] as usize, pair.cells[1] as usize));
                self.trading.push((pair.cells[0], pair.place, at));
            }
        }
        for (group, ..) in &mut self.trading {
            *group = self.groups.find(*group as usize) as u32;
        }
        self.trading.sort_unstable();
        self.loners -= self.trading.chunk_by(|a, b| a.0 == b.0).count() as u32;
        self.next = 0;
    }

    /// Lists the pairs of touching cells. It does so without branches, as whether a tile is taken cannot be predicted.
    fn find_pairs(&mut self, job: &Job, board: &CompactBoard) {
        let width = job.form.width as usize;
        let tiles = job.form.tiles() as usize;
        self.cell_at.clear();
        self.cell_at.resize(tiles + width + 1, NOWHERE);
        for (cell, index) in board.cells.iter().zip(0..) {
            self.cell_at[cell.tile as usize] = index;
        }

        self.pairs.resize(2 * board.cells.len() + 1, Pair::default());
        let mut found = 0;
        for (&CompactCell { tile, .. }, cell) in board.cells.iter().zip(0..) {
            let right =
                if (tile + 1).is_multiple_of(job.form.width) { NOWHERE } else { self.cell_at[tile as usize + 1] };
            for (other, place) in [(right, 2 * tile), (self.cell_at[tile as usize + width], 2 * tile + 1)] {
                self.pairs[found] = Pair { cells: [cell, other], place, ..Pair::default() };
                found += usize::from(other != NOWHERE);
            }
        }
        self.pairs.truncate(found);
        self.touching_pairs = found;
        for pair in &mut self.pairs {
            pair.matches = matches(pair.cells.map(|cell| self.nodes[cell as usize].resources));
        }
    }

    /// Marks the pairs that can swap. If needs can hold more than they keep back, the slots that can receive something
    /// are marked as able to send it on. Returns whether there were new such slots.
    fn spread(&mut self, needs_pass_on: bool) -> bool {
        let mut new = 0;
        for pair in &mut self.pairs {
            let can_send = pair.cells.map(|cell| self.nodes[cell as usize].can_send);
            if std::mem::replace(&mut pair.seen, can_send) == can_send {
                continue;
            }
            let tradable = tradable(pair.matches, can_send);
            pair.can_swap = tradable != 0;
            if pair.can_swap && needs_pass_on {
                for (cell, slots) in pair.cells.into_iter().zip([rows(tradable), columns(tradable)]) {
                    let can_send = &mut self.nodes[cell as usize].can_send;
                    new |= slots & !*can_send;
                    *can_send |= slots;
                }
            }
        }
        new != 0
    }

    /// Fills in the next component, if there is one.
    pub(super) fn next(&mut self, component: &mut Component) -> bool {
        let Some(pairs) = self.trading[self.next..].chunk_by(|a, b| a.0 == b.0).next() else { return false };
        self.next += pairs.len();
        component.offers.clear();
        component.members.clear();
        for (&(.., at), edge) in pairs.iter().zip(0..) {
            let pair = self.pairs[at as usize];
            component.add_offers(&mut self.nodes, edge, pair.cells, pair.matches);
            component.add_offers(&mut self.nodes, edge, [pair.cells[1], pair.cells[0]], transposed(pair.matches));
        }
        true
    }

    /// Lists the pairs of touching cells. One that can swap has its position among its component's edges.
    pub(super) fn touching(&self) -> impl Iterator<Item = ([usize; 2], Option<u32>)> {
        let trading = self.trading.chunk_by(|a, b| a.0 == b.0).flat_map(|pairs| pairs.iter().zip(0..));
        let trading = trading.map(|(&(.., at), edge)| (&self.pairs[at as usize], Some(edge)));
        let others = self.pairs.iter().filter(|pair| !pair.can_swap).map(|pair| (pair, None));
        trading.chain(others).map(|(pair, edge)| (pair.cells.map(|cell| cell as usize), edge))
    }

    /// Returns the cells that are in no component. It is only right after [`Self::next`] has given all components.
    pub(super) fn loner_cells(&self) -> impl Iterator<Item = usize> {
        (0..self.nodes.len()).filter(|&cell| self.nodes[cell].member == NOWHERE)
    }
}

impl Component {
    /// Lists the edges in order, each as its two members. Where both make offers, the earlier in board order comes first.
    pub(super) fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let members = |offer: &PossibleOffer| [offer.wants, offer.gives].map(|slot| slot / SLOTS as u32);
        self.offers.chunk_by(|a, b| a.edge == b.edge).map(move |offers| members(&offers[0]))
    }

    /// Adds the offers that `asker` may come to make to `giver`. `matches` has a row for each of the asker's slots.
    fn add_offers(&mut self, nodes: &mut [CellNode], edge: u32, [asker, giver]: [u32; 2], matches: u16) {
        let payments = matches & in_rows(nodes[asker as usize].can_send);
        let wants = matches & in_columns(nodes[giver as usize].can_send) & !FIRST_ROW;
        for payment in Bits(payments.into()) {
            for want in Bits(u64::from(wants) & !(1 << payment)) {
                let mut number = |cell: u32, slot: usize| self.number(&mut nodes[cell as usize], cell, slot);
                let wants = number(asker, want / SLOTS);
                let pays = number(asker, payment / SLOTS);
                let gives = number(giver, want % SLOTS);
                let takes = number(giver, payment % SLOTS);
                self.offers.push(PossibleOffer { edge, wants, pays, gives, takes });
            }
        }
    }

    /// Returns a slot's number in the component, giving the cell and the slot one if they have none yet.
    fn number(&mut self, node: &mut CellNode, cell: u32, slot: usize) -> u32 {
        if node.member == NOWHERE {
            node.member = self.members.len() as u32;
            self.members.push(Member { cell, resources: [node.resources[0], NO_RESOURCE, NO_RESOURCE, NO_RESOURCE] });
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

/// Returns the matrix of the pairs of slots that have the same resource.
fn matches([first, second]: [[Resource; SLOTS]; 2]) -> u16 {
    let rows = wide::u16x16::from_array(std::array::from_fn(|bit| first[bit / SLOTS]));
    let columns = wide::u16x16::from_array(std::array::from_fn(|bit| second[bit % SLOTS]));
    (rows.simd_eq(columns) & !rows.simd_eq(wide::u16x16::splat(NO_RESOURCE))).to_bitmask() as u16
}

/// Returns the matches that can be part of a swap, given the slots from which each cell can send. Each side sends a
/// different one, and one of the two is asked for.
fn tradable(matches: u16, [first, second]: [u8; 2]) -> u16 {
    let sent = matches & in_rows(first);
    let returned = matches & in_columns(second);
    let swaps = |payments: u16, wants: u16| {
        let both = payments | wants;
        let has_two = both & both.wrapping_sub(1) != 0;
        both * u16::from((payments != 0) & (wants != 0) & has_two)
    };
    swaps(sent, returned & !FIRST_ROW) | swaps(returned, sent & !FIRST_COLUMN)
}

/// Returns the matrix with the rows of these slots filled.
fn in_rows(slots: u8) -> u16 {
    ((u16::from(slots) | u16::from(slots) << 3 | u16::from(slots) << 6 | u16::from(slots) << 9) & FIRST_COLUMN)
        * FIRST_ROW
}

/// Returns the matrix with the columns of these slots filled.
fn in_columns(slots: u8) -> u16 {
    u16::from(slots) * FIRST_COLUMN
}

/// Returns a bit for each row that is not empty.
fn rows(matrix: u16) -> u8 {
    columns(transposed(matrix))
}

/// Returns a bit for each column that is not empty.
fn columns(matrix: u16) -> u8 {
    ((matrix | matrix >> 4 | matrix >> 8 | matrix >> 12) & FIRST_ROW) as u8
}

fn transposed(matrix: u16) -> u16 {
    let exchange = |bits: u16, mask: u16, distance: u32| {
        let differing = (bits ^ bits >> distance) & mask;
        bits ^ differing ^ differing << distance
    };
    exchange(exchange(matrix, 0x0A0A, 3), 0x00CC, 6)
}
