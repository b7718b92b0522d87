//! Random sets of tiles that hang together. A seed keeps its board and its layout for good, so no draw may change.

use super::{Draw, Xoshiro};

/// Grows clumps tile by tile. A tile is the likelier to join the more of the clump it touches, which keeps that round.
#[derive(Default)]
pub(super) struct ClumpGrower {
    /// The tiles beside the present clump, each once for every tile of it that they touch.
    border: Vec<u32>,
}

impl ClumpGrower {
    /// Starts a new clump, whose first tile this will be.
    pub(super) fn start(&mut self, tile: u32) {
        self.border.clear();
        self.border.push(tile);
    }

    /// Takes one more tile for the clump, unless it has no room. `around` gives the tiles that touch one.
    pub(super) fn grow<Tiles: IntoIterator<Item = u32>>(
        &mut self,
        is_taken: &mut [bool],
        around: impl Fn(u32) -> Tiles,
        random: &mut Xoshiro,
    ) -> Option<u32> {
        while !self.border.is_empty() {
            let tile = self.border.swap_remove(random.below(self.border.len()));
            if !std::mem::replace(&mut is_taken[tile as usize], true) {
                self.border.extend(around(tile).into_iter().filter(|&next| !is_taken[next as usize]));
                return Some(tile);
            }
        }
        None
    }
}
