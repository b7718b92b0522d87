//! What can be told of a layout without running it.

use super::{Adjacency, CellOutline, Scenario};
use crate::support::UnionFind;

/// Whether the required cells hang together through neighbours that could ever swap. If not, this layout cannot win.
pub(crate) fn can_be_joined(layout: &Scenario) -> bool {
    let mut groups = UnionFind::new(layout.cells.len());
    for ends in Adjacency::of(layout).edges {
        let [first, second] = ends.map(|cell| CellOutline::from(&layout.cells[cell as usize]));
        if first.beside(&second).can_trade {
            groups.join(ends[0] as usize, ends[1] as usize);
        }
    }
    groups.count_among(&layout.win.cells) <= 1
}
