//! Every limit on input. `docs/parameters.md` lists them for users.

pub(crate) const CELLS: usize = 1_000_000;
pub(crate) const RESOURCES: usize = 16_384;
pub(crate) const ROCKS: usize = 16_777_216;
pub(crate) const SOURCES_PER_CELL: usize = 1_024;
/// The generator shuffles every tile. A file's grid has no such limit.
pub(crate) const GENERATED_TILES: u64 = 16_777_216;
pub(crate) const FILE_BYTES: u64 = 512 << 20;
/// Bytes of a file that are not UTF-8. Each takes three in memory.
pub(crate) const FOREIGN_BYTES: usize = 10_000_000;
pub(crate) const NESTING: usize = 256;
/// The game's numbers are 32-bit.
pub(crate) const NUMBER: i64 = i32::MAX as i64;
pub(crate) const COMBINATIONS: usize = 1_000_000;
pub(crate) const PLAN_BYTES: u64 = 64 << 20;
/// Each takes about a hundred bytes to read. A value in a list is three at most, with its comma and its space.
pub(crate) const PLAN_TOKENS: usize = 6_100_000;
pub(crate) const STORED_PLAN_BYTES: u64 = 256 << 20;
/// The columns and formulas that rows are ranked by.
pub(crate) const RANKING_KEYS: usize = 32;
/// A score file, or a ranking to fit one to.
pub(crate) const SCORE_FILE_BYTES: u64 = 1 << 20;
pub(crate) const SCORE_TERMS: usize = 200;
/// The places in all rankings that a score is fitted to.
pub(crate) const RANKED_BOARDS: usize = 10_000;
