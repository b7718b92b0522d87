//! Holds every operation of every back end that the processor has to its meaning on single bytes.

use super::{Simd, Vector, Visitor};

/// Checks a back end's operations on every pair of byte values.
struct EveryPairOfBytes;

fn mask(condition: bool) -> u8 {
    if condition { 0xFF } else { 0 }
}

impl Visitor for EveryPairOfBytes {
    type Output = ();

    fn with<V: Vector>(self) {
        let table = std::array::from_fn(|index| 200 - 7 * index as u8);
        for (first, b) in (0..=255).step_by(V::LANES).flat_map(|first| (0..=255).map(move |b| (first, b))) {
            let mut x = V::splat(0);
            let y = V::splat(b);
            x.bytes_mut().iter_mut().zip(first..=255).for_each(|(lane, a)| *lane = a);
            let check = |name, vector: V, byte: &dyn Fn(u8) -> u8| {
                assert_eq!(vector.bytes(), x.bytes().iter().map(|&a| byte(a)).collect::<Vec<_>>(), "{name} with {b}");
            };
            check("and", x & y, &|a| a & b);
            check("or", x | y, &|a| a | b);
            check("xor", x ^ y, &|a| a ^ b);
            check("without", x.without(y), &|a| a & !b);
            check("wrapping_add", x.wrapping_add(y), &|a| a.wrapping_add(b));
            check("wrapping_sub", x.wrapping_sub(y), &|a| a.wrapping_sub(b));
            check("saturating_sub", x.saturating_sub(y), &|a| a.saturating_sub(b));
            check("min", x.min(y), &|a| a.min(b));
            check("max", x.max(y), &|a| a.max(b));
            check("equals", x.equals(y), &|a| mask(a == b));
            check("exceeds", x.exceeds(y), &|a| mask(a.cast_signed() > b.cast_signed()));
            check("select", (x ^ y).select(x, y), &|a| if a ^ b > 127 { a } else { b });
            check("shift_left", (x & V::splat(31)).shift_left::<3>(), &|a| (a & 31) * 8);
            check("shift_left, top bits", x.shift_left::<2>() & V::splat(!3), &|a| a << 2);
            check("shift_right", (x & V::splat(!7)).shift_right::<3>(), &|a| a / 8);
            check("look_up", (x & V::splat(15)).look_up(table), &|a| table[usize::from(a & 15)]);
            let lane = b.checked_sub(first).filter(|&lane| usize::from(lane) < V::LANES);
            assert_eq!(x.equals(y).top_bits(), lane.map_or(0, |lane| 1 << lane));
        }
    }
}

#[test]
fn operations_mean_the_same_on_every_back_end() {
    for backend in Simd::available() {
        backend.dispatch(EveryPairOfBytes).unwrap();
    }
}
