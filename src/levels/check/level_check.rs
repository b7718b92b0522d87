//! Checks one level's files against each other, and in play.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::Serializer;
use serde_json::json;

use crate::levels::difficulty::difficulty;
use crate::levels::files::{Definition, Problem, ProblemKind, agreement};
use crate::levels::solve::moves_between;
use crate::levels::{Standard, WinTest, win_untouched};
use crate::sim::WinGoal;
use crate::sim::engine::Runner;
use crate::sim::model::{Scenario, Simulator};
use crate::sim::parameters::Overrides;
use crate::sim::sources::{LevelFile, ScenarioFile};
use crate::support::text::shown_path;
use crate::support::{Result, limits, serialize, text_file};

/// What a check has found out about one level.
///
/// It serializes as the object that `cellsweep levels check --json` prints.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct LevelCheck {
    /// The name of the start's file.
    pub name: String,
    /// The start, if it can be read.
    #[serde(flatten, serialize_with = "serialize_size")]
    pub start: Option<Scenario>,
    /// The fewest moves that lead to the solution, if any do.
    pub moves: Option<u32>,
    /// The tick in which the solution is won in play, after one move.
    pub won_tick: Option<u32>,
    /// Its living ticks, of 200.
    pub alive_ticks: Option<u32>,
    /// Its highest Flow in those.
    pub best_flow: Option<u32>,
    /// How much luck it would take to meet all needs by putting the cells together at random, in bits. This is a model's
    /// figure, with no data on people behind it. `None` without a win condition, or on a grid too large for moving cells.
    #[serde(serialize_with = "serialize::thousandths")]
    pub difficulty: Option<f64>,
    /// What is wrong, in the order of their kinds.
    #[serde(flatten, serialize_with = "serialize_problems")]
    pub problems: Vec<Problem>,
    /// The start's file.
    #[serde(skip)]
    pub file: PathBuf,
    /// The solution, if there is one that can be read.
    #[serde(skip)]
    pub solution: Option<Scenario>,
}

fn codes_of(problems: &[Problem]) -> Vec<&'static str> {
    let mut codes: Vec<_> = problems.iter().map(|problem| problem.kind.code()).collect();
    codes.dedup();
    codes
}

fn serialize_problems<S: Serializer>(problems: &[Problem], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    let details: Vec<_> = problems.iter().map(Problem::to_string).collect();
    json!({ "problems": codes_of(problems), "details": details }).serialize(serializer)
}

/// Writes a level's `width`, `height` and number of `cells`.
pub(crate) fn serialize_size<S: Serializer>(
    start: &Option<Scenario>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    let sizes = start.as_ref().map(|start| [start.width, start.height, start.cells.len() as u32]);
    serializer.collect_map(
        ["width", "height", "cells"].into_iter().zip(0..).map(|(key, at)| (key, sizes.map(|sizes| sizes[at]))),
    )
}

/// Checks the level whose start is, or should be, at `file`, as it would be with these `settings`. Whatever is wrong with its
/// files is a problem, and no error.
pub(crate) fn check_level(
    name: &str,
    file: &Path,
    settings: &Overrides,
    seed: i64,
    runner: &mut Runner,
) -> Result<LevelCheck> {
    let mut check = LevelCheck { name: name.to_owned(), file: file.to_owned(), ..LevelCheck::default() };
    let mut read = |path: &Path, if_missing| {
        let layout = check.read(path, if_missing).map(|layout| settings.applied_to(layout));
        layout.transpose().map_err(|error| error.within(shown_path(path)))
    };
    let start = read(file, ProblemKind::NoStart)?;
    let solution = read(&LevelFile::Solution.beside(file), ProblemKind::NoSolution)?;
    if let Some(start) = &start {
        check.check_start(start, seed, runner)?;
        check.check_definition(start, solution.as_ref());
    }
    if let Some(solution) = &solution {
        if let Some(start) = &start {
            check.compare(solution, start);
        }
        check.play(solution, runner)?;
    }
    runner.stop().check()?;
    check.problems.sort_by_key(|problem| problem.kind);
    Ok(LevelCheck { start, solution, ..check })
}

fn shown_name(path: &Path) -> String {
    shown_path(path.file_name().unwrap_or_default().as_ref())
}

impl LevelCheck {
    /// The [code](ProblemKind::code) of each kind of problem that it has.
    pub fn problem_codes(&self) -> Vec<&'static str> {
        codes_of(&self.problems)
    }

    fn add(&mut self, kind: ProblemKind, detail: impl IntoIterator<Item = String>) {
        self.problems.extend(detail.into_iter().map(|detail| Problem { kind, detail }));
    }

    fn read(&mut self, path: &Path, if_missing: ProblemKind) -> Option<Scenario> {
        if !path.is_file() {
            self.add(if_missing, [format!("there is no {}", shown_name(path))]);
            return None;
        }
        let read = text_file::read_file(path, limits::FILE_BYTES).and_then(|bytes| ScenarioFile::parse(&bytes));
        let refusal =
            read.as_ref().map_or_else(|error| Some(error.to_string()), |read| read.refusal_in_play().cloned());
        self.add(ProblemKind::GameRefuses, refusal.map(|why| format!("{}: {why}", shown_name(path))));
        Some(read.ok()?.scenario)
    }

    /// The game runs a start as it is loaded, until the first move.
    fn check_start(&mut self, start: &Scenario, seed: i64, runner: &mut Runner) -> Result<()> {
        if !start.has_win_check() {
            self.add(ProblemKind::NoWinCondition, ["the start has no \"requiredCells\"".to_owned()]);
            return Ok(());
        }
        if let Some((simulator, tick)) = win_untouched(start, runner)? {
            let place = if simulator == Simulator::Web { " of the web build" } else { "" };
            self.add(ProblemKind::StartWins, [format!("it is won untouched, in tick {tick}{place}")]);
        }
        self.difficulty = difficulty(start, seed, runner);
        Ok(())
    }

    fn check_definition(&mut self, start: &Scenario, solution: Option<&Scenario>) {
        let path = LevelFile::Definition.beside(&self.file);
        match path.is_file().then(|| Definition::read(&path)) {
            Some(Ok(definition)) => {
                self.add(ProblemKind::DefinitionDisagrees, definition.disagreement(start, solution))
            }
            Some(Err(error)) => self.add(ProblemKind::GameRefuses, [format!("{}: {error}", shown_name(&path))]),
            None => {}
        }
    }

    /// A solution with other cells is of another level, so nothing more about it is compared.
    fn compare(&mut self, solution: &Scenario, start: &Scenario) {
        let compared = |how: String| format!("compared with the start, the solution {how}");
        if let Some(how) = agreement::other_cells(solution, start) {
            return self.add(ProblemKind::SolutionHasOtherCells, [compared(how)]);
        }
        self.add(ProblemKind::SolutionHasOtherSettings, agreement::other_settings(solution, start).map(compared));
        if let Some(how) = agreement::other_board([solution.width, solution.height], &solution.rocks, start) {
            return self.add(ProblemKind::SolutionHasOtherBoard, [compared(how)]);
        }
        self.moves = moves_between(start, solution);
        let is_full =
            (start.cells.len() + start.rocks.len()) as u64 == u64::from(start.width) * u64::from(start.height);
        let reason =
            (self.moves.is_none() && is_full).then(|| "the grid has no empty tile to move a cell to".to_owned());
        self.add(ProblemKind::SolutionOutOfReach, reason);
    }

    /// Takes the solution's figures, and notes the first test of each kind that it fails.
    fn play(&mut self, solution: &Scenario, runner: &mut Runner) -> Result<()> {
        let life = WinTest::PLAY.life(solution, runner)?;
        self.won_tick = life.won_tick;
        self.alive_ticks = Some(life.alive_ticks);
        self.best_flow = life.best_flow;

        let mut failed = Vec::new();
        for test in Standard::SOLUTION.tests(solution, self.moves.unwrap_or(0)) {
            // What fails in C# is a fault already, whatever the web build makes of it.
            let fails_in_csharp = failed.contains(&WinTest { simulator: Simulator::CSharp, ..test });
            if !fails_in_csharp && !test.is_passed_by(solution, runner)? {
                failed.push(test);
            }
        }
        if failed.iter().any(|&test| problem_of(test) == ProblemKind::SolutionLosesInPlay) {
            failed.retain(|&test| problem_of(test) != ProblemKind::SolutionLosesAsLoaded);
        }
        for test in failed {
            if self.problems.iter().all(|problem| problem.kind != problem_of(test)) {
                self.add(problem_of(test), [test.failure()]);
            }
        }
        Ok(())
    }
}

/// What it means that a solution fails a test.
fn problem_of(test: WinTest) -> ProblemKind {
    if test.simulator == Simulator::Web {
        ProblemKind::SolutionLosesOnWeb
    } else if test.moves == 0 {
        ProblemKind::SolutionLosesAsLoaded
    } else if test.goal == WinGoal::DESIGNERS_TEST {
        ProblemKind::SolutionDiesEarly
    } else {
        ProblemKind::SolutionLosesInPlay
    }
}
