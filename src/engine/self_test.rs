//! A small batch with known results, which a back end must get right before a process uses it. That guards against a
//! fault in a processor, an emulator or the compiler.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::{Batch, CellEnd, Engine, EngineChoice, Job, Run, Runner, Simd, Wanted};
use crate::model::{BoardForm, CellTemplate, CompactBoard, CompactCell, Resource, Rules};
use crate::stop::Stop;

/// The digests that `reference` gives for the boards of each engine. A test holds them to that.
const KNOWN: [(Engine, usize, u64); 2] =
    [(Engine::Lanes, LANE_BOARDS, 0xE24C_162D_3202_12FC), (Engine::Scalar, 8, 0x356A_656A_1DD5_87DD)];
/// Half of them have each job, which fills every lane of the widest back end.
const LANE_BOARDS: usize = 2 * 64;
const TICKS: u32 = 8;
const RESOURCES: u32 = 5;

/// Small boards on which needs fill up, products overflow and offers compete within a few ticks.
struct KnownBoards {
    boards: usize,
    /// With `need_overflow` and without, as each has its own machine code.
    jobs: [Job; 2],
    /// A hash of all results, whatever their order.
    digest: u64,
}

fn mixed(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(23) ^ value).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl KnownBoards {
    fn new(boards: usize) -> Self {
        let template =
            CellTemplate { source_rate: 24, source_interval: 1, start_stock: 3, need_capacity: 20, needs: 3 };
        let form = BoardForm { width: 3, height: 3, cells: 9, resources: RESOURCES, template };
        let rules = Rules::GENERATED.swap_rounds(2).need_desired(14).need_reserve(2);
        let wanted = Wanted { measures: true, ..Wanted::CELL_ENDS };
        let jobs = [false, true].map(|overflow| Job::new(form, rules.need_overflow(overflow), TICKS, wanted));
        Self { boards, jobs, digest: 0 }
    }
}

impl Batch for KnownBoards {
    fn len(&self) -> usize {
        self.boards
    }

    fn job(&self, number: usize) -> &Job {
        &self.jobs[2 * number / self.boards]
    }

    fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()> {
        // As `RESOURCES` is prime, any step gives a cell four different resources.
        let cell = |tile: u32| {
            let random = (mixed(mixed(1, number as u64), tile.into()) >> 40) as u32;
            let step = 1 + random / RESOURCES % (RESOURCES - 1);
            CompactCell { tile, resources: [0, 1, 2, 3].map(|slot| ((random + slot * step) % RESOURCES) as Resource) }
        };
        board.cells.clear();
        board.cells.extend((0..self.jobs[0].form.cells).map(cell));
        ControlFlow::Continue(())
    }

    fn finish(&mut self, number: usize, _: usize, Run { tally, cells, measures }: Run<&[CellEnd]>) {
        let total = tally.total();
        let counts = [total.swaps, total.reactions, total.overflows, total.unmet_needs];
        let sets = [tally.active_cells, tally.glowing_cells, tally.strained_cells, tally.buffered.resources];
        let ends = cells.iter().flat_map(|cell| cell.stock.map(u64::from).into_iter().chain([cell.strain]));
        let measured = measures.iter().flat_map(|counts| {
            counts.sums.0.into_iter().chain([counts.longest_streaks, counts.untroubled_cells, counts.largest_group])
        });
        let values = counts.into_iter().chain(sets.map(u64::from)).chain(ends).chain(measured);
        self.digest = self.digest.wrapping_add(values.fold(number as u64, mixed));
    }
}

fn digest(choice: EngineChoice, boards: usize) -> u64 {
    let mut batch = KnownBoards::new(boards);
    Runner::new(choice, Stop::default()).run(&mut batch);
    batch.digest
}

/// Whether both engines that use a back end give these digests on it. A fault could also make one panic.
fn gives(backend: Simd, known: &[(Engine, usize, u64)]) -> bool {
    let agrees =
        |&(engine, boards, known): &(Engine, usize, u64)| digest(EngineChoice { engine, backend }, boards) == known;
    std::panic::catch_unwind(|| known.iter().all(agrees)).unwrap_or(false)
}

/// Whether a back end that the processor has passes the test, which is only run on the first call.
fn passes(backend: Simd) -> bool {
    static VERDICTS: [OnceLock<bool>; Simd::ALL.len()] = [const { OnceLock::new() }; _];
    *VERDICTS[backend as usize].get_or_init(|| gives(backend, &KNOWN))
}

impl EngineChoice {
    /// This choice if its back end passes the self-test. If not, the next narrower back end that does, or as a last
    /// resort `reference`, which uses none; and then a warning too.
    pub(crate) fn tested(self) -> (Self, Option<String>) {
        self.first_that(passes)
    }

    fn first_that(self, passes: impl Fn(Simd) -> bool) -> (Self, Option<String>) {
        if self.engine == Engine::Reference || passes(self.backend) {
            return (self, None);
        }
        let narrower: Vec<_> = Simd::available().take_while(|&backend| backend != self.backend).collect();
        let (choice, instead) = match narrower.into_iter().rfind(|&backend| passes(backend)) {
            Some(backend) => (Self { backend, ..self }, backend.name()),
            None => (Self { engine: Engine::Reference, ..self }, "the slow reference engine"),
        };
        let failed = self.backend.name();
        let warning = format!(
            "the {failed} back end gives wrong results in its self-test on this processor, so {instead} is used"
        );
        (choice, Some(warning))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_known_digests_are_those_of_the_reference() {
        let reference = EngineChoice { engine: Engine::Reference, backend: Simd::Portable };
        assert_eq!(KNOWN.map(|(_, boards, _)| digest(reference, boards)), KNOWN.map(|(.., known)| known));
    }

    #[test]
    fn every_back_end_passes_but_not_against_other_results() {
        for backend in Simd::available() {
            assert!(passes(backend), "{backend:?}");
            for wrong in 0..KNOWN.len() {
                let mut known = KNOWN;
                known[wrong].2 ^= 1;
                assert!(!gives(backend, &known), "{backend:?}");
            }
        }
    }

    #[test]
    fn a_back_end_that_fails_gives_way_to_the_next_with_a_warning() {
        let available: Vec<_> = Simd::available().collect();
        for (at, &backend) in available.iter().enumerate() {
            let asked = EngineChoice { engine: Engine::Auto, backend };
            assert_eq!(asked.first_that(|_| true), (asked, None));

            let (choice, warning) = asked.first_that(|other| other != backend);
            let next = at.checked_sub(1).map(|next| EngineChoice { backend: available[next], ..asked });
            assert_eq!(choice, next.unwrap_or(EngineChoice { engine: Engine::Reference, backend }));
            assert!(warning.unwrap().starts_with(&format!("the {} back end gives wrong", backend.name())));

            assert_eq!(asked.first_that(|_| false).0.engine, Engine::Reference);
        }
    }
}
