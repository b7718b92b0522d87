//! Small random changes to a design.

use arrayvec::ArrayVec;

use super::Space;
use crate::scenario::{Board, Draw, NO_RESOURCE, Resource, Seat, Xoshiro};

/// Proposes changes to one board.
pub(super) struct Mover<'a> {
    space: &'a Space,
    base: &'a Board,
    /// By tile.
    occupants: Vec<Option<u32>>,
    /// The cells near which most moves are made.
    troubled: Vec<usize>,
}

impl<'a> Mover<'a> {
    pub(super) fn new(space: &'a Space, base: &'a Board, troubled: Vec<usize>) -> Self {
        let mut occupants = vec![None; space.floor.tiles()];
        base.seats.iter().zip(0..).for_each(|(seat, cell)| occupants[seat.tile as usize] = Some(cell));
        Self { space, base, occupants, troubled }
    }

    /// `None` if it finds nothing to change.
    pub(super) fn propose(&self, random: &mut Xoshiro) -> Option<Board> {
        (0..20).find_map(|_| {
            let mut board = self.base.clone();
            let mut cell = random
                .pick(&self.troubled)
                .filter(|_| random.below(8) > 0)
                .unwrap_or_else(|| random.below(board.seats.len()));
            for _ in 0..1 + random.below(4) / 2 {
                cell = random.pick(&self.neighbours(cell)).filter(|_| random.below(3) == 0).unwrap_or(cell);
                self.change(&mut board.seats, cell, random);
            }
            (board != *self.base && self.is_sound(&board)).then_some(board)
        })
    }

    /// A second change can put a cell where the first has put another.
    fn is_sound(&self, board: &Board) -> bool {
        let moved: Vec<_> = board
            .seats
            .iter()
            .zip(&self.base.seats)
            .filter(|(new, old)| new.tile != old.tile)
            .map(|(new, _)| new.tile)
            .collect();
        moved.iter().all(|&tile| board.seats.iter().filter(|seat| seat.tile == tile).count() == 1)
            && (self.space.is_plain || self.space.allows(board))
    }

    fn neighbours(&self, cell: usize) -> ArrayVec<usize, 4> {
        let around = self.space.floor.around(self.base.seats[cell].tile).iter();
        around.filter_map(|&tile| self.occupants[tile as usize]).map(|cell| cell as usize).collect()
    }

    fn change(&self, seats: &mut [Seat], cell: usize, random: &mut Xoshiro) {
        let (around, resource) =
            (self.neighbours(cell), random.below(self.space.parameters.resources as usize) as Resource);
        match (random.below(10), random.pick(&around)) {
            // Make two neighbours need each other's product.
            (0..3, Some(other)) => {
                for (asker, giver) in [(cell, other), (other, cell)] {
                    let product = seats[giver].resources[0];
                    add_need(&mut seats[asker], product, random);
                }
            }
            (3..6, _) => add_need(&mut seats[cell], resource, random),
            // Change the product, and let the neighbours that needed the old one need the new.
            (6..8, _) if seats[cell].resources[0] != NO_RESOURCE => {
                let old = seats[cell].resources[0];
                exchange_resources(&mut seats[cell], old, resource);
                for other in around {
                    if seats[other].resources[1..].contains(&old) && !seats[other].resources.contains(&resource) {
                        exchange_resources(&mut seats[other], old, resource);
                    }
                }
            }
            // Take a tile beside another cell, in exchange if it is taken.
            _ => {
                let host = random
                    .pick(&self.troubled)
                    .filter(|_| random.below(2) == 0)
                    .unwrap_or_else(|| random.below(seats.len()));
                let floor = &self.space.floor;
                let target = random
                    .pick(floor.around(seats[host].tile))
                    .or_else(|| random.pick(&floor.open))
                    .unwrap_or(seats[cell].tile);
                let from = std::mem::replace(&mut seats[cell].tile, target);
                if let Some(other) = self.occupants[target as usize].filter(|&other| other as usize != cell) {
                    seats[other as usize].tile = from;
                }
            }
        }
    }
}

/// In place of one of its needs, unless it has the resource already.
fn add_need(seat: &mut Seat, resource: Resource, random: &mut Xoshiro) {
    let needs = seat.resources[1..].iter().filter(|&&need| need != NO_RESOURCE).count();
    if needs > 0 && resource != NO_RESOURCE && !seat.resources.contains(&resource) {
        seat.resources[1 + random.below(needs)] = resource;
    }
}

fn exchange_resources(seat: &mut Seat, a: Resource, b: Resource) {
    seat.resources = seat.resources.map(|resource| {
        if resource == a {
            b
        } else if resource == b {
            a
        } else {
            resource
        }
    });
}
