//! Three engines with one result: `reference`, `scalar` and `lanes`. [`Runner`] is the way in.

mod batch;
mod bits;
mod bytes;
mod cost;
mod history;
mod lanes;
mod myco;
mod observer;
mod reference;
mod run_log;
mod runner;
mod scalar;
mod state;
mod tally_builder;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use batch::{Batch, CellEnd, Job};
pub(crate) use lanes::{Simd, check as check_lanes};
pub(crate) use observer::{Event, MostStrained, Observer, Swap, TickEnd};
pub(crate) use runner::Runner;
pub(crate) use state::CellState;

use crate::error::{Result, refuse};
use crate::model::Scenario;
use crate::score::{Summary, Tally};
use crate::text::lookup;

/// Which engine runs the scenarios. It changes speed, never results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The faster of `Scalar` and `Lanes`, for each combination of parameters.
    #[default]
    Auto,
    /// The rules as written: slow, and the oracle for the others.
    Reference,
    /// One scenario at a time.
    Scalar,
    /// Many generated boards in SIMD lanes, and `Scalar` for what those cannot hold.
    Lanes,
}

impl Engine {
    pub(crate) const ALL: [Self; 4] = [Self::Auto, Self::Reference, Self::Scalar, Self::Lanes];

    pub(crate) fn name(self) -> &'static str {
        ["auto", "reference", "scalar", "lanes"][self as usize]
    }
}

/// An engine, and a back end that the processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EngineChoice {
    pub engine: Engine,
    pub backend: Simd,
}

impl From<Engine> for EngineChoice {
    fn from(engine: Engine) -> Self {
        Self { engine, backend: Simd::widest() }
    }
}

impl EngineChoice {
    /// From the words of `--engine` and `--simd`.
    pub(crate) fn named(engine: &str, simd: &str) -> Result<Self> {
        let engine = lookup("engine", engine, Engine::ALL.map(|engine| (engine.name(), engine)))?;
        let backends = Simd::ALL.map(|backend| (backend.name(), backend));
        let backend = lookup("simd back end", simd, [("auto", Simd::widest())].into_iter().chain(backends))?;
        if backend.lanes().is_none() {
            refuse!("this processor lacks {}; its widest back end is {}", backend.name(), Simd::widest().name());
        }
        Ok(Self { engine, backend })
    }

    pub(crate) fn lanes(self) -> usize {
        self.backend.lanes().unwrap_or(1)
    }
}

/// A finished run, with its cells as they ended.
pub(crate) struct Run<Cells = Vec<CellState>> {
    pub tally: Tally,
    pub cells: Cells,
}

impl<Cells: AsRef<[CellState]>> Run<Cells> {
    /// Completes a tally with what the cells show.
    fn new(mut tally: Tally, cells: Cells) -> Self {
        tally.glowing_cells = cells.as_ref().iter().filter(|cell| cell.glows()).count() as u32;
        tally.strained_cells = cells.as_ref().iter().filter(|cell| cell.strain() > 0).count() as u32;
        Self { tally, cells }
    }
}

impl Scenario {
    /// Runs the scenario for so many ticks, and returns the game's numbers.
    ///
    /// ```
    /// let parameters = cellsweep::Parameters::new(Some("stocked"), &[("rng", "dotnet")])?;
    /// let summary = cellsweep::Scenario::generate(&parameters, 1)?.run(500);
    /// assert_eq!(summary.total_score, 335_772);
    /// assert!(!summary.has(cellsweep::Flag::LowStrain));
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    pub fn run(&self, ticks: u32) -> Summary {
        let run = scalar::GeneralEngine::default().run(self, ticks, &mut ()).map(|run| run.tally);
        run.expect("only an observer abandons a run").into()
    }
}
