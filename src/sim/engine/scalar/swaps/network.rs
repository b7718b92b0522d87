//! A bitonic sorting network: a fixed pattern of comparisons, a vector at a time, without a branch on the keys.
//!
//! Each vector is sorted, and then runs of 1, 2, 4… vectors are merged in pairs. Every comparison puts the lower key first. So the
//! vectors that a power of two would have beyond the last can stand for the greatest keys, and be left out.

use crate::sim::engine::lanes::Numbers;

/// Sorts keys that fill a whole number of vectors, each of which is [`sorted`].
#[inline(always)]
pub(super) fn merge_all<V: Numbers>(keys: &mut [u32]) {
    debug_assert!(keys.len().is_multiple_of(V::LANES));
    let mut run = V::LANES;
    while run < keys.len() {
        for pair in keys.chunks_mut(2 * run) {
            if pair.len() > run {
                merge::<V>(pair, run);
            }
        }
        run *= 2;
    }
}

/// Merges the first `run` keys with the rest, which are no more.
#[inline(always)]
fn merge<V: Numbers>(keys: &mut [u32], run: usize) {
    // Comparing the runs back to back leaves the lower keys in the first. The second's vectors stay reversed, which later steps allow.
    let (first, second) = keys.split_at_mut(run);
    for (low, high) in first.rchunks_exact_mut(V::LANES).zip(second.chunks_exact_mut(V::LANES)) {
        let other = V::load(high);
        order(V::load(low), if V::LANES == 16 { other.exchange::<15>() } else { other.exchange::<7>() }, low, high);
    }
    let mut distance = run / 2;
    while distance > V::LANES {
        for pair in keys.chunks_mut(2 * distance) {
            let (first, second) = pair.split_at_mut(distance.min(pair.len()));
            for (low, high) in first.chunks_exact_mut(V::LANES).zip(second.chunks_exact_mut(V::LANES)) {
                order(V::load(low), V::load(high), low, high);
            }
        }
        distance /= 2;
    }
    let mut pairs = keys.chunks_exact_mut(2 * V::LANES);
    for pair in &mut pairs {
        let (low, high) = pair.split_at_mut(V::LANES);
        let (first, second) = (V::load(low), V::load(high));
        merged(first.min(second)).store(low);
        merged(first.max(second)).store(high);
    }
    for last in pairs.into_remainder().chunks_exact_mut(V::LANES) {
        merged(V::load(last)).store(last);
    }
}

#[inline(always)]
fn order<V: Numbers>(first: V, second: V, low: &mut [u32], high: &mut [u32]) {
    first.min(second).store(low);
    first.max(second).store(high);
}

/// Compares lane `i` with lane `i ^ FLIP`, and puts the greater key into the one that has `BIT`.
#[inline(always)]
fn compared<V: Numbers, const FLIP: u32, const BIT: u32>(keys: V) -> V {
    let others = keys.exchange::<FLIP>();
    V::by_position::<BIT>(keys.max(others), keys.min(others))
}

#[inline(always)]
pub(super) fn sorted<V: Numbers>(keys: V) -> V {
    let twos = compared::<V, 1, 1>(keys);
    let fours = compared::<V, 1, 1>(compared::<V, 3, 2>(twos));
    let eights = compared::<V, 1, 1>(compared::<V, 2, 2>(compared::<V, 7, 4>(fours)));
    if V::LANES == 16 { merged_eights(compared::<V, 15, 8>(eights)) } else { eights }
}

/// Sorts a vector whose keys rise and then fall, from some lane on and round again.
#[inline(always)]
fn merged<V: Numbers>(keys: V) -> V {
    merged_eights(if V::LANES == 16 { compared::<V, 8, 8>(keys) } else { keys })
}

#[inline(always)]
fn merged_eights<V: Numbers>(keys: V) -> V {
    compared::<V, 1, 1>(compared::<V, 2, 2>(compared::<V, 4, 4>(keys)))
}
