//! `score check`: whether a score rewards one broad circuit that works, and nothing else.

mod boards;
mod outcome;
mod text;

use std::path::{Path, PathBuf};

pub use outcome::{BoardScore, ScoreCheck, ScoreGrowth, SearchedSetting};

use super::statistics::TermStatistics;
use crate::design::{HighScorer, Objective, highest_scoring};
use crate::formula::{FINAL, Score};
use crate::sim::parameters::{Choices, Parameters};
use crate::store::folder::{CheckedFolder, Folder};
use crate::store::safe_write::{Guard, Target};
use crate::store::tables::{Table, TableSource};
use crate::support::text::{printable, shown_path};
use crate::support::{Result, RunOptions, ShellCommand, refuse};
use crate::sweep::input::{Input, RunSpec};
use crate::sweep::run_list::{RunList, RunResult};
use crate::sweep::{MemoryRows, MemoryTables};
use boards::{LARGER_SIDE, MORE_TICKS, SIDE, TICKS};

/// Checks whether a score rewards the right thing. It takes a few seconds, and always gives the same result.
///
/// 1. Built-in degenerate boards must all rank below built-in working ones.
/// 2. The best boards that a short search finds must have most of their cells reacting in one trading group.
/// 3. The score must not grow by half just because a board is larger or runs longer.
///
/// ```no_run
/// use cellsweep::{CheckScore, RunOptions, Score};
///
/// let check = CheckScore::new(Score::from_formula("calm_index")?).run(&RunOptions::new())?;
/// assert!(!check.passed && check.exploit.is_some());
/// println!("{check}");
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct CheckScore {
    score: Score,
    out: Option<PathBuf>,
    overwrites: bool,
}

impl CheckScore {
    /// Checks the term `final`, of which higher is better.
    pub fn new(score: Score) -> Self {
        Self { score, out: None, overwrites: false }
    }

    /// Saves the [exploit](ScoreCheck::exploit), if there is one, as a scenario file.
    pub fn out(self, file: impl AsRef<Path>) -> Self {
        Self { out: Some(file.as_ref().to_owned()), ..self }
    }

    /// Lets that replace a file. One that cellsweep did not write is kept with `.kept` added to its name.
    pub fn overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// Does the three checks. A score that fails them is no error.
    ///
    /// # Errors
    /// If the score has no value on the working boards, the file may not or cannot be written, or the work is stopped.
    pub fn run(&self, options: &RunOptions) -> Result<ScoreCheck> {
        self.check(None, Vec::new(), options)
    }

    /// Also says how the terms are spread over a folder's runs, and which say the same.
    ///
    /// # Errors
    /// Also if the folder lacks a table that a term needs, or is damaged.
    pub fn run_on(&self, folder: &Folder) -> Result<ScoreCheck> {
        self.score.check_tables_of(folder)?;
        self.check(Some(&CheckedFolder::new(folder)?), folder.files()?, &folder.options)
    }

    /// The same for tables in memory.
    ///
    /// # Errors
    /// Also if they lack a table that a term needs.
    pub fn run_in_memory(&self, tables: &MemoryTables, options: &RunOptions) -> Result<ScoreCheck> {
        self.check(Some(&MemoryRows { tables, options }), Vec::new(), options)
    }

    fn check(&self, rows: Option<&dyn TableSource>, inputs: Vec<PathBuf>, options: &RunOptions) -> Result<ScoreCheck> {
        let Some((_, formula)) = self.score.terms().find(|&(name, _)| name == FINAL) else {
            refuse!("the score has no terms")
        };
        let guard = Guard::new(inputs.iter().map(PathBuf::as_path).chain(self.score.file()), self.overwrites, options);
        let target = self.out.as_deref().map(Target::named);
        if let Some(target) = target {
            guard.check_for_now(target)?;
        }
        let name = match self.score.file() {
            Some(file) => shown_path(file),
            None if self.score.terms().count() == 1 => printable(formula).into_owned(),
            None => FINAL.to_owned(),
        };
        let objective = Objective::new(FINAL, false, &self.score).map_err(|error| error.within(&name))?;
        let bench = Bench { objective, options: options.clone().on_progress(|_| ()) };
        let boards = bench.built_in_boards()?;
        if boards.iter().all(|board| board.value.is_none()) {
            refuse!("{name} is null on all built-in boards, which have no win condition, so it cannot be checked");
        }
        let lowest = boards.iter().filter_map(|board| board.value).fold(f64::INFINITY, f64::min);
        let statistics = rows.map(|rows| TermStatistics::read(rows, &self.score)).transpose()?;
        let mut check = ScoreCheck::new(name, boards, bench.searches(lowest)?, bench.growth()?, statistics);
        if let (Some(out), Some(target), Some(exploit)) = (&self.out, target, &check.exploit) {
            guard.write(target, exploit.spec().scenario().to_json().as_bytes())?;
            let run = ShellCommand::new("run").path(out);
            let run = match self.score.file() {
                Some(file) => run.flags("--score").path(file),
                None => run.flags("--tables measures"),
            };
            check.command = Some(run.to_string());
        }
        Ok(check)
    }
}

/// The flags of each setting of the search. In each, a board on which all cells work together can be had, and so can one on
/// which they do not: with few needs, with the rules of the levels, with room to move apart, and with stock to live off.
const SETTINGS: [&str; 4] = [
    "--preset dense --size 6 --needs 2 --source-rate 3 --max-swap 1",
    "--preset puzzle --size 6",
    "--preset stocked --size 8 --cells 36",
    "--preset stocked --size 6 --start-stock 100 --need-capacity 120 --need-desired 110",
];

fn parameters_of(flags: &str) -> Result<Parameters> {
    let mut flags = flags.split("--").filter_map(|flag| flag.trim().split_once(' '));
    flags.try_fold(Choices::new().ticks([TICKS]), |choices, (name, value)| choices.set(name, value))?.parameters()
}

/// Scores boards.
struct Bench {
    objective: Objective,
    options: RunOptions,
}

impl Bench {
    fn run(&self, inputs: impl IntoIterator<Item = impl Into<Input>>) -> Result<Vec<(RunResult, Option<f64>)>> {
        let tables = self.objective.formula.tables().chain([Table::Measures]);
        let list = RunList::new(inputs).tables(tables).resilience(self.objective.needs_resilience());
        let with_value = |result: RunResult| {
            let value = self.objective.formula.value_of(&result.values()).as_f64();
            (result, value)
        };
        Ok(list.collect(&self.options)?.into_iter().map(with_value).collect())
    }

    fn built_in_boards(&self) -> Result<Vec<BoardScore>> {
        let mut scores = Vec::new();
        for (is_working, boards) in [(true, boards::working(&self.options)?), (false, boards::degenerate()?)] {
            let (specs, descriptions): (Vec<_>, Vec<_>) = boards.into_iter().unzip();
            for ((run, value), description) in self.run(specs)?.into_iter().zip(descriptions) {
                scores.push(BoardScore { name: run.spec().title(), description, is_working, value, run });
            }
        }
        Ok(scores)
    }

    /// A board that scores no more than the `lowest` built-in one has gained nothing, and so is no exploit.
    fn searches(&self, lowest: f64) -> Result<Vec<SearchedSetting>> {
        let settings: Vec<_> = SETTINGS.into_iter().map(parameters_of).collect::<Result<_>>()?;
        let found = highest_scoring(&settings, &self.objective, &self.options)?;
        let spec = |best: &HighScorer| RunSpec::new("exploit", best.scenario.clone(), TICKS);
        let runs = self.run(found.iter().map(spec).collect::<Result<Vec<_>>>()?)?;
        let mut searches = Vec::new();
        for ((setting, best), (run, value)) in SETTINGS.into_iter().zip(&found).zip(runs) {
            let cells = run.summary().cells as u64;
            let working_cells = run.measures().map_or(0, |measures| measures.most_reacting_together);
            let is_exploit = 2 * working_cells <= cells && value > Some(lowest);
            let evaluations = best.evaluations;
            searches.push(SearchedSetting { setting, evaluations, value, cells, working_cells, is_exploit, run });
        }
        Ok(searches)
    }

    /// Random boards will not do for this, as a larger one has fewer cells at its border, and so is really better.
    fn growth(&self) -> Result<Vec<ScoreGrowth>> {
        let mut growth = Vec::new();
        for board in [boards::ring, boards::lattice, boards::pulsing_ring] {
            let runs = self.run([board(SIDE, TICKS)?, board(LARGER_SIDE, TICKS)?, board(SIDE, MORE_TICKS)?])?;
            growth.push(ScoreGrowth {
                board: runs[0].0.spec().title(),
                value: runs[0].1,
                larger: runs[1].1,
                longer: runs[2].1,
            });
        }
        Ok(growth)
    }
}
