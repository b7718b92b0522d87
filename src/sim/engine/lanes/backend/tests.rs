//! Holds every operation of every back end that the processor has to its meaning on single bytes.

use wide::u8x16;

use super::{Vector, Visitor, WordVector, WordVisitor, dispatch, dispatch_words};
use crate::sim::sources::{Draw, Xoshiro};
use crate::support::Simd;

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
            for (lane, a) in x.bytes_mut().iter_mut().zip(first..=255) {
                *lane = a;
            }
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
            for position in 0..8 {
                let selected = (x ^ y).select_by_bit(position, x, y);
                check("select_by_bit", selected, &|a| if (a ^ b) >> position & 1 == 1 { a } else { b });
            }
            check("only_if", x.only_if(y & V::splat(127)), &|a| if b & 127 == 0 { 0 } else { a });
            // The pair of bytes stands in each place in turn, among bytes that are less, equal or greater.
            for (place, others) in (0..3).flat_map(|place| [[5, 5], [4, 5], [5, 4]].map(|others| (place, others))) {
                // The first number's leading bytes may not be −128, nor the second's 127.
                let lowest = if place < 2 { 0x81 } else { 0x80 };
                let b = if place < 2 && b == 0x7F { 0x7E } else { b };
                let mut numbers = others.map(|other| [V::splat(other); 3]);
                numbers[0][place] = x.equals(V::splat(0x80)).select(V::splat(lowest), x);
                numbers[1][place] = V::splat(b);
                check("is_less", V::splat(0).exceeds(V::is_less(numbers[0], numbers[1])), &|a| {
                    let [mut first, mut second] = others.map(|other| [other.cast_signed(); 3]);
                    first[place] = (if a == 0x80 { lowest } else { a }).cast_signed();
                    second[place] = b.cast_signed();
                    mask(first < second)
                });
            }
            let lane = b.checked_sub(first).filter(|&lane| usize::from(lane) < V::LANES);
            assert_eq!(x.equals(y).top_bits(), lane.map_or(0, |lane| 1 << lane));
        }
    }
}

#[test]
fn operations_mean_the_same_on_every_back_end() {
    for backend in Simd::available() {
        dispatch(backend, EveryPairOfBytes).unwrap();
    }
}

/// Checks a back end's operations on words, with random bytes of which many are 0.
struct RandomWords;

fn words<V: Vector>(vector: V) -> Vec<[u8; 4]> {
    vector.bytes().as_chunks().0.to_vec()
}

impl WordVisitor for RandomWords {
    type Output = ();

    fn with<V: WordVector>(self) {
        let mut random = Xoshiro::new(1);
        let table: [u8; 256] = std::array::from_fn(|at| (at as u8).wrapping_mul(77) ^ 5);
        let parts = table.as_chunks().0.iter().map(|&part| u8x16::from_array(part)).collect::<Vec<_>>();
        for length in (1..=16).cycle().take(2_000) {
            let mut vector = |bound: usize| {
                let mut vector = V::splat(0);
                vector.bytes_mut().fill_with(|| (random.below(bound) * random.below(6).min(1)) as u8);
                vector
            };
            let positions = vector(16 * length);
            let gathered: Vec<_> = positions.bytes().iter().map(|&at| table[usize::from(at)]).collect();
            assert_eq!(positions.gather(&parts[..length]).bytes(), gathered);

            let x = vector(256);
            let each = |byte: fn([u8; 4]) -> u8| words(x).into_iter().map(|word| [byte(word); 4]).collect::<Vec<_>>();
            assert_eq!(words(x.least_of_word()), each(|word| word.into_iter().min().unwrap()));
            assert_eq!(words(x.words_without_zero()), each(|word| mask(!word.contains(&0))));

            let [x, y] = [x, vector(256)].map(|vector| vector & V::splat_word(0x7FFF_FFFF));
            let numbers = |vector: V| words(vector).into_iter().map(u32::from_le_bytes);
            assert!(numbers(x.max_words(y)).eq(numbers(x).zip(numbers(y)).map(|(a, b)| a.max(b))));
            assert_eq!(Some(x.greatest_word()), numbers(x).max());
            assert!(numbers(V::splat_word(x.greatest_word())).all(|word| word == x.greatest_word()));
        }
    }
}

#[test]
fn operations_on_words_mean_the_same_on_every_back_end() {
    for backend in Simd::available() {
        dispatch_words(backend, RandomWords);
    }
}
