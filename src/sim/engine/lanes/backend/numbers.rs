//! What a back end must be able to do with 32-bit numbers, for the swap phase of a single board.

/// A number in each of 8 or 16 lanes. Arithmetic wraps.
///
/// Each back end keeps its type private, and only hands it to a [`NumberVisitor`] once it has checked the processor.
pub(in crate::sim::engine) trait Numbers: Copy + 'static {
    const LANES: usize;
    type Pair: QuadPair;

    /// Calls `work` with the back end's instructions enabled. They reach only the code that is inlined into it.
    fn enabled<R>(work: impl FnOnce() -> R) -> R;

    fn splat(number: u32) -> Self;
    /// Both use the start of the slice.
    fn load(numbers: &[u32]) -> Self;
    fn store(self, numbers: &mut [u32]);
    /// Stores the first four lanes of each vector, then the next four of each, and so on.
    fn store_quads(vectors: [Self; 4], numbers: &mut [u32]);

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    /// A bit for each lane in which it is less.
    fn is_below(self, other: Self) -> u32;

    /// `a b c d a b c d …`
    fn repeated(quad: &[u32; 4]) -> Self;
    /// The part of `a a a a b b b b c c c c d d d d` that starts at `first`, a multiple of the lanes.
    fn spread(quad: &[u32; 4], first: usize) -> Self;
    /// Stores the lanes whose bit is set, in order. What follows them is then arbitrary, up to the length of a vector.
    fn store_some(self, bits: u32, numbers: &mut [u32]);

    /// Gives lane `i` the number of lane `i ^ FLIP`.
    fn exchange<const FLIP: u32>(self) -> Self;
    /// Takes the lanes whose position has that `BIT` from `set`, and the others from `clear`.
    fn by_position<const BIT: u32>(set: Self, clear: Self) -> Self;

    /// Combines all lanes into one number, starting from 0.
    #[inline(always)]
    fn reduce(self, combine: impl Fn(u32, u32) -> u32) -> u32 {
        let mut lanes = [0; POSITIONS.len()];
        self.store(&mut lanes);
        lanes[..Self::LANES].iter().copied().fold(0, combine)
    }
}

/// Eight lanes: four for each cell of an edge.
pub(in crate::sim::engine) trait QuadPair: Numbers {
    /// Looks each of the first four lanes up in one quad, and each of the others in the other, by its two low bits.
    fn pick(self, quads: [&[u32; 4]; 2]) -> Self;
    /// A bit for each lane in which it is greater, as a signed number.
    fn exceeds(self, other: Self) -> u8;
}

/// Code that is generic over a back end's [`Numbers`].
pub(in crate::sim::engine) trait NumberVisitor {
    type Output;
    fn with<V: Numbers>(self) -> Self::Output;
}

/// `0 1 2 3 …`, for the widest back end.
pub(in crate::sim::engine) const POSITIONS: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// For each set of eight lanes, their positions, and then zeros.
pub(super) static COMPRESSED: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (bits, lane) = (entry / 8, entry % 8);
        if bits >> lane & 1 == 1 {
            table[bits][(bits & ((1 << lane) - 1)).count_ones() as usize] = lane as u8;
        }
        entry += 1;
    }
    table
};
