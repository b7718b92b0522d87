//! Finds the few picks of four contenders that can be a myco's choice, of the 495 that the rules rate.
//!
//! A rating is the sum of its resources' merits, and a part for the neighbours that has a known limit. So with the
//! contenders in order of merit, most picks are ruled out from their first one or two.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use crate::sim::engine::myco;
use crate::sim::engine::myco::{CONTENDERS, Rating};
use crate::sim::model::SLOTS;

/// Counts the bits among the lowest four. A portable build has no instruction for that.
fn count_of_four(set: u8) -> u64 {
    const BITS_SET: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
    BITS_SET[usize::from(set & 15)].into()
}

/// What a resource, or a list of them, contributes to a rating.
#[derive(Clone, Copy, Default)]
pub(super) struct Worth {
    pub weight: u32,
    /// The score without the weight, and without the part that depends on the whole list.
    pub score: u32,
    pub urgent_near: u8,
    pub urgent: u8,
    /// The neighbours that can supply it and that have a slot for it, a bit for each. Every supplier is also a holder.
    pub suppliers: u8,
    pub holders: u8,
    /// Whether it is in the local supply, or for a list, whether any entry is.
    pub in_supply: bool,
}

impl Worth {
    pub(super) fn with(self, other: Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            score: self.score + other.score,
            urgent_near: self.urgent_near + other.urgent_near,
            urgent: self.urgent + other.urgent,
            suppliers: self.suppliers | other.suppliers,
            holders: self.holders | other.holders,
            in_supply: self.in_supply | other.in_supply,
        }
    }

    fn partner_score(self) -> u64 {
        myco::partner_score(count_of_four(self.suppliers), count_of_four(self.holders & !self.suppliers))
    }

    /// Its rating without the part for the neighbours.
    fn plain_rating(self) -> Rating {
        let score = u64::from(self.weight + self.score);
        Rating { trusted: false, urgent_near: self.urgent_near.into(), urgent: self.urgent.into(), score }
    }

    pub(super) fn rating(self) -> Rating {
        let plain = self.plain_rating();
        Rating { score: plain.score + self.partner_score(), ..plain }
    }
}

/// A rating that is not trusted, as one number that compares and adds as its fields do. A score stays far below 2^48.
fn merit(rating: Rating) -> u64 {
    u64::from(rating.urgent_near) << 56 | u64::from(rating.urgent) << 48 | rating.score
}

/// Positions among the contenders, rising. The rules rate picks in the order in which these compare.
pub(super) type Pick = [u8; SLOTS];

/// Calls `rate` for every pick that may be as good as the best so far, which starts as `to_beat`. `rate` returns the
/// pick's rating. `champion` is the worth of the resource that repairs a list without any of the local supply.
#[inline]
pub(super) fn for_each_promising(
    contenders: &[Worth],
    champion: Worth,
    to_beat: Rating,
    mut rate: impl FnMut(Pick) -> Rating,
) {
    let mut sorted: ArrayVec<_, CONTENDERS> =
        contenders.iter().zip(0u8..).map(|(worth, at)| (merit(worth.plain_rating()), at)).collect();
    sorted.sort_unstable_by_key(|&(merit, _)| Reverse(merit));
    let merit_at = |at: usize| sorted[at].0;
    let worth_at = |at: usize| contenders[usize::from(sorted[at].1)];
    let most_for_partners = contenders.iter().fold(champion, |all, &worth| all.with(worth)).partner_score();
    // A repair drops one of the four for the champion, so the last place is worth at most the better of the two.
    let of_champion = merit(champion.plain_rating());
    let last = |at: usize, so_far: Worth| merit_at(at).max(if so_far.in_supply { 0 } else { of_champion });

    let count = sorted.len();
    let mut best = merit(to_beat);
    for a in 0..count.saturating_sub(3) {
        for b in a + 1..count - 2 {
            let two = worth_at(a).with(worth_at(b));
            let base = merit_at(a) + merit_at(b) + most_for_partners;
            if base + merit_at(b + 1) + last(b + 2, Worth::default()) < best {
                break;
            }
            for c in b + 1..count - 1 {
                if base + merit_at(c) + last(c + 1, two) < best {
                    break;
                }
                let three = two.with(worth_at(c));
                for d in c + 1..count {
                    if base + merit_at(c) + last(d, three) < best {
                        break;
                    }
                    let four = three.with(worth_at(d));
                    if !four.in_supply || merit(four.rating()) >= best {
                        let mut pick = [a, b, c, d].map(|at| sorted[at].1);
                        pick.sort_unstable();
                        best = best.max(merit(rate(pick)));
                    }
                }
            }
        }
    }
}
