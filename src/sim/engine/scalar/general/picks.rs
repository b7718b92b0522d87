//! Finds the few picks of four contenders that can be a myco's choice, of the 495 that the rules rate.
//!
//! A rating is the sum of its resources' merits, and a part for the neighbours that has a known limit. So with the
//! contenders in order of merit, most picks are ruled out from their first one or two.

use std::hint::select_unpredictable;

use super::worth::{RatingSum, Worth};
use crate::sim::engine::myco::{self, CONTENDERS};
use crate::sim::model::SLOTS;

/// A set of contenders. The first has the top bit, so that the rules rate the greater pick first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pick(u16);

impl Pick {
    /// These stand for the hint, and for all of fewer than four contenders.
    pub(super) const HINT: Self = Self(u16::MAX);
    pub(super) const FEW: Self = Self(0);

    /// Its positions among the contenders, rising.
    pub(super) fn positions(self) -> [usize; SLOTS] {
        let mut rest = self.0;
        std::array::from_fn(|_| {
            let position = rest.leading_zeros();
            rest ^= 0x8000 >> position;
            position as usize
        })
    }
}

/// A contender, among those in order of merit.
#[derive(Clone, Copy, Default)]
struct RankedContender {
    worth: Worth,
    /// Its bit in a [`Pick`], below its [`myco::repair_rank`].
    repair_key: u64,
}

/// Returns the worth of a list that is repaired with the champion, and the bit of the entry that made way.
#[inline(always)]
fn repaired(four: [RankedContender; SLOTS], champion: Worth) -> (Worth, u16) {
    let dropped = four.iter().fold(u64::MAX, |least, entry| least.min(entry.repair_key));
    let kept =
        |entry: &RankedContender| select_unpredictable(entry.repair_key == dropped, Worth::default(), entry.worth);
    (four.iter().fold(champion, |sum, entry| sum.with(kept(entry))), dropped as u16)
}

/// Calls `rate` for every pick that may be as good as the best so far, which starts as `to_beat`, but not again for the same list.
/// `champion` is the worth of the resource that repairs a list without any of the local supply.
#[inline]
pub(super) fn for_each_promising(
    contenders: &[Worth],
    champion: Option<Worth>,
    to_beat: RatingSum,
    mut rate: impl FnMut(Pick),
) {
    let count = contenders.len().min(CONTENDERS);
    let mut keys = [0; CONTENDERS];
    for (at, worth) in contenders[..count].iter().enumerate() {
        keys[at] = worth.merit << 4 | (CONTENDERS - at) as u64;
    }
    let mut sorted = [RankedContender::default(); CONTENDERS];
    for (at, &worth) in contenders[..count].iter().enumerate() {
        let repair_key = u64::from(myco::repair_rank(worth.weight, worth.is_urgent_near())) << 16 | 0x8000 >> at;
        sorted[keys.iter().filter(|&&key| key > keys[at]).count()] = RankedContender { worth, repair_key };
    }
    let merit_at = |at: usize| sorted[at].worth.merit;
    let most_for_partners =
        contenders.iter().fold(champion.unwrap_or_default(), |all, &worth| all.with(worth)).partner_score();
    // A repair drops one of the four for the champion, so the last place is worth at most the better of the two.
    let of_champion = champion.unwrap_or_default().merit;
    let last = |at: usize, so_far: Worth| merit_at(at).max(if so_far.is_in_supply() { 0 } else { of_champion });

    let mut best = to_beat;
    // The last pick that was rated, and its list: the entries that it keeps, and those of them that follow the champion.
    let mut rated = (Pick(0), [0; 2]);
    for a in 0..count.saturating_sub(3) {
        if merit_at(a) + merit_at(a + 1) + merit_at(a + 2) + last(a + 3, Worth::default()) + most_for_partners < best {
            break;
        }
        for b in a + 1..count - 2 {
            let two = sorted[a].worth.with(sorted[b].worth);
            if two.merit + most_for_partners + merit_at(b + 1) + last(b + 2, Worth::default()) < best {
                break;
            }
            for c in b + 1..count - 1 {
                let three = two.with(sorted[c].worth);
                if three.merit + most_for_partners + last(c + 1, two) < best {
                    break;
                }
                for d in c + 1..count {
                    if three.merit + most_for_partners + last(d, three) < best {
                        break;
                    }
                    let four = [sorted[a], sorted[b], sorted[c], sorted[d]];
                    let (worth, dropped) = match (three.with(sorted[d].worth), champion) {
                        (worth, Some(champion)) if !worth.is_in_supply() => repaired(four, champion),
                        (worth, _) => (worth, 0),
                    };
                    let pick = Pick(four.iter().fold(0, |pick, entry| pick | entry.repair_key as u16));
                    let list = [pick.0 ^ dropped, pick.0 & dropped.wrapping_sub(1)];
                    let merit = worth.merit + worth.partner_score();
                    if merit >= best && (list != rated.1 || pick > rated.0) {
                        (best, rated) = (merit, (pick, list));
                        rate(pick);
                    }
                }
            }
        }
    }
}
