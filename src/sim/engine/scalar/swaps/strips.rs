//! Cuts a large board's round into strips of edges, so that the offers which are sorted together have their cells in the cache.
//!
//! An offer's fate depends only on the better offers at its two cells. So it can be decided within its strip, unless one of those cells
//! *waits*: for edges that are in a later strip, or for an offer that was put off. An offer that fits, but has such a cell, is put off
//! to the next strip. Each cell still has its swaps in rank order, and the result is that of one list for the whole board.

use super::edge::{OfferNumber, TradingEdge};
use super::list::OfferList;

/// The fewest edges in a strip, and the fewest rows of the board. About two rows' offers are put off.
pub(super) const MIN_EDGES: usize = 8_192;
const MIN_ROWS: usize = 10;

#[derive(Default)]
pub(super) struct Strips {
    /// The edges in a strip.
    pub length: usize,
    /// By cell, the last of its edges. It is empty on a board that is one strip.
    last_edges: Vec<u32>,
    /// The same in this round, but raised for a cell whose offer is put off.
    waits_for: Vec<u32>,
    /// The first edge of the next strip.
    pub next_edge: u32,
    /// In rank order, which is the order of their numbers where ranks are equal.
    pub put_off: OfferList,
}

impl Strips {
    pub(super) fn load(&mut self, cells: usize, edges: &[TradingEdge]) {
        self.last_edges.clear();
        let mut edges_per_row = 0;
        if edges.len() > MIN_EDGES {
            self.last_edges.resize(cells, 0);
            for (edge, at) in edges.iter().zip(0..) {
                for cell in edge.cells() {
                    let earlier = std::mem::replace(&mut self.last_edges[cell], at);
                    if earlier > 0 {
                        edges_per_row = edges_per_row.max(at - earlier);
                    }
                }
            }
        }
        self.length = MIN_EDGES.max(MIN_ROWS * edges_per_row as usize);
    }

    pub(super) fn start_round(&mut self) {
        self.waits_for.clone_from(&self.last_edges);
    }

    /// Puts off an offer between these cells, if it `fits` and one of them waits. Returns whether it does.
    #[inline(always)]
    pub(super) fn puts_off(&mut self, fits: bool, [asker, giver]: [usize; 2], rank: u32, number: OfferNumber) -> bool {
        let waits = fits & (self.waits_for[asker].max(self.waits_for[giver]) >= self.next_edge);
        if waits {
            self.put_off([asker, giver], rank, number);
        }
        waits
    }

    #[cold]
    fn put_off(&mut self, cells: [usize; 2], rank: u32, number: OfferNumber) {
        for cell in cells {
            self.waits_for[cell] = self.waits_for[cell].max(self.next_edge);
        }
        self.put_off.appender(1).add_if(rank, number.0, true);
    }
}
