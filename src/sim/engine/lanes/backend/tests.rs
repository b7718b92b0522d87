//! Holds every operation of every back end that the processor has to its meaning on single bytes.

use wide::u8x16;

use super::{
    NumberVisitor, Numbers, QuadPair, Vector, Visitor, WordVector, WordVisitor, dispatch, dispatch_numbers,
    dispatch_words,
};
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
            let mut stored = V::splat(0);
            x.exceeds(y).store_mask(&mut stored);
            check("recall_mask", V::recall_mask(&stored, x.exceeds(y).top_bits()), &|a| {
                mask(a.cast_signed() > b.cast_signed())
            });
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

/// Checks a back end's operations on random numbers, of which many are equal or have the top bit.
struct RandomNumbers;

fn lanes<V: Numbers>(vector: V) -> Vec<u32> {
    let mut numbers = vec![0; V::LANES];
    vector.store(&mut numbers);
    numbers
}

fn check_numbers<V: Numbers>(a: [u32; 16], b: [u32; 16], bits: u32) {
    let (x, y) = (V::load(&a), V::load(&b));
    let check = |name, vector: V, lane: &dyn Fn(usize) -> u32| {
        assert_eq!(lanes(vector), Vec::from_iter((0..V::LANES).map(lane)), "{name}")
    };
    check("splat", V::splat(a[0]), &|_| a[0]);
    check("add", x.add(y), &|i| a[i].wrapping_add(b[i]));
    check("sub", x.sub(y), &|i| a[i].wrapping_sub(b[i]));
    check("mul", x.mul(y), &|i| a[i].wrapping_mul(b[i]));
    check("min", x.min(y), &|i| a[i].min(b[i]));
    check("max", x.max(y), &|i| a[i].max(b[i]));
    check("and", x.and(y), &|i| a[i] & b[i]);
    check("shift_left", x.shift_left(bits % 32), &|i| a[i] << (bits % 32));
    check("repeated", V::repeated(&a.as_chunks().0[0]), &|i| a[i % 4]);
    check("spread", V::spread(&a.as_chunks().0[0], 16 - V::LANES), &|i| a[(16 - V::LANES + i) / 4]);
    let exchanged = [x.exchange::<1>(), x.exchange::<2>(), x.exchange::<3>(), x.exchange::<4>(), x.exchange::<7>()];
    for (vector, flip) in exchanged.into_iter().zip([1, 2, 3, 4, 7]) {
        check("exchange", vector, &|i| a[i ^ flip]);
    }
    for (vector, bit) in
        [(V::by_position::<1>(x, y), 1), (V::by_position::<2>(x, y), 2), (V::by_position::<4>(x, y), 4)]
    {
        check("by_position", vector, &|i| if i & bit == 0 { b[i] } else { a[i] });
    }
    assert_eq!(x.is_below(y), (0..V::LANES).map(|i| u32::from(a[i] < b[i]) << i).sum::<u32>());
    assert_eq!(Some(x.reduce(u32::max)), lanes(x).into_iter().max());

    let mut stored = [0; 64];
    let chosen: Vec<_> = (0..V::LANES).filter(|i| bits >> i & 1 == 1).map(|i| a[i]).collect();
    x.store_some(bits % (1 << V::LANES), &mut stored);
    assert_eq!(stored[..chosen.len()], chosen);
    let four = [x, y, x.add(y), x.sub(y)];
    V::store_quads(four, &mut stored);
    assert!((0..4 * V::LANES).all(|at| stored[at] == lanes(four[at / 4 % 4])[at / 16 * 4 + at % 4]));
}

impl NumberVisitor for RandomNumbers {
    type Output = ();

    fn with<V: Numbers>(self) {
        let mut random = Xoshiro::new(1);
        for _ in 0..1_000 {
            let [a, b] = [(); 2].map(|()| [(); 16].map(|()| (random.below(1 << 32) >> (30 * random.below(2))) as u32));
            let bits = (random.below(1 << 16) & random.below(1 << 16)) as u32;
            check_numbers::<V>(a, b, bits);
            check_numbers::<V::Pair>(a, b, bits);
            let (x, y) = (V::Pair::load(&a), V::Pair::load(&b));
            let quads = b.as_chunks().0;
            assert_eq!(
                lanes(x.pick([&quads[0], &quads[1]])),
                Vec::from_iter((0..8).map(|i| quads[i / 4][a[i] as usize % 4]))
            );
            assert_eq!(
                x.exceeds(y),
                (0..8).map(|i| u8::from(a[i].cast_signed() > b[i].cast_signed()) << i).sum::<u8>()
            );
        }
    }
}

#[test]
fn operations_on_numbers_mean_the_same_on_every_back_end() {
    for backend in Simd::available() {
        dispatch_numbers(backend, RandomNumbers);
    }
}
