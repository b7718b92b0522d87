//! Takes a round's offers in rank order as far as that matters, without sorting.
//!
//! An edge's turn comes when its offer is the best at both its cells. To find such an edge, walk from any edge to ever
//! better neighbours. A walk stays among nearby cells, and follows close behind the ranking, while those are still in
//! the cache. So the cost of a cell hardly grows with the board.

/// How many edges are ranked at a time, before those that are ready get their turns.
const STRIDE: usize = 1_024;

/// An offer's place in the order, lower first. Edges have different keys.
pub(super) trait RankKey: Ord + Copy + Default {
    /// The key of an edge that has no offer. It comes after all others.
    const NONE: Self;
    fn edge(self) -> usize;
}

/// One swap round of an engine, which the queue drives by asking for offers and giving them their turns.
pub(super) trait SwapRound {
    type RankKey: RankKey;

    /// Returns the edge's best offer. It is asked for before any swap at the edge's cells.
    fn open(&mut self, edge: usize) -> Self::RankKey;

    /// Carries the offer out and returns [`RankKey::NONE`]; or if it no longer fits, returns the edge's best that does.
    fn turn(&mut self, key: Self::RankKey) -> Self::RankKey;
}

/// The best offers of the edges at one cell.
#[derive(Clone)]
struct CellKeys<K> {
    /// A key for each of the cell's edges, padded with [`RankKey::NONE`].
    keys: [K; 4],
    edges: u8,
    /// The last of the cell's edges in edge order. Its keys are complete once that one is ranked.
    last_edge: u32,
}

/// Each edge's best offer, stored at both its cells so that it is quick to compare with its neighbours.
#[derive(Default)]
pub(super) struct OfferQueue<K> {
    cells: Vec<CellKeys<K>>,
    /// For each edge, its two cells and its place among each one's keys.
    ends: Vec<[(u32, u8); 2]>,
    /// A buffer, as long as `ends`, that starts with the edges that may still have an offer.
    waiting: Vec<u32>,
    /// A stack of the edges that wait for a better neighbour to take its turn.
    deferred: Vec<u32>,
}

impl<K: RankKey> OfferQueue<K> {
    pub(super) fn reset(&mut self, cells: usize) {
        self.cells.clear();
        self.cells.resize(cells, CellKeys { keys: [K::NONE; 4], edges: 0, last_edge: 0 });
        self.ends.clear();
        self.waiting.clear();
    }

    /// Adds the edge between two cells. Edges must be added in edge order.
    pub(super) fn add_edge(&mut self, cells: [u32; 2]) {
        let edge = self.ends.len() as u32;
        self.ends.push(cells.map(|cell| {
            let cell_keys = &mut self.cells[cell as usize];
            cell_keys.edges += 1;
            cell_keys.last_edge = edge;
            (cell, cell_keys.edges - 1)
        }));
        self.waiting.push(0);
    }

    /// Runs a round: ranks every edge, and gives turns until none has an offer left.
    #[inline]
    pub(super) fn settle(&mut self, round: &mut impl SwapRound<RankKey = K>) {
        let mut waiting = 0;
        for start in (0..self.ends.len()).step_by(STRIDE) {
            let opened = self.ends.len().min(start + STRIDE);
            for edge in start..opened {
                let key = round.open(edge);
                self.set(edge, key);
                self.waiting[waiting] = edge as u32;
                waiting += usize::from(key != K::NONE);
            }
            for at in 0..std::mem::take(&mut waiting) {
                if !self.settle_edge(self.waiting[at], opened as u32, round) {
                    self.waiting[waiting] = self.waiting[at];
                    waiting += 1;
                }
            }
        }
    }

    /// Settles the edge and all that must go before it. Returns false if that takes an edge beyond those `opened`.
    #[inline(always)]
    fn settle_edge(&mut self, start: u32, opened: u32, round: &mut impl SwapRound<RankKey = K>) -> bool {
        let mut next = Some(start);
        while let Some(edge) = next {
            let [(first, place), (second, _)] = self.ends[edge as usize];
            let first = &self.cells[first as usize];
            let second = &self.cells[second as usize];
            let own = first.keys[usize::from(place % 4)];
            if own == K::NONE {
                next = self.deferred.pop();
                continue;
            }
            if first.last_edge.max(second.last_edge) >= opened {
                self.deferred.clear();
                return false;
            }
            let [a, b, c, d] = first.keys;
            let [e, f, g, h] = second.keys;
            let best = a.min(b).min(c.min(d)).min(e.min(f).min(g.min(h)));
            if best < own {
                self.deferred.push(edge);
                next = Some(best.edge() as u32);
            } else {
                let key = round.turn(own);
                self.set(edge as usize, key);
                next = if key == K::NONE { self.deferred.pop() } else { next };
            }
        }
        true
    }

    #[inline(always)]
    fn set(&mut self, edge: usize, key: K) {
        for (cell, place) in self.ends[edge] {
            self.cells[cell as usize].keys[usize::from(place % 4)] = key;
        }
    }
}
