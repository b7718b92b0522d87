//! Checks one level's files against each other, and in play.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::definition::Definition;
use super::difficulty::difficulty;
use super::play::{TEST_DURATION, TEST_TICKS, life, passes_designers_test};
use super::{Problem, ProblemKind, agreement};
use crate::engine::Runner;
use crate::error::Result;
use crate::model::{Scenario, limits};
use crate::search::{PLAY_TICKS, moves_between};
use crate::sources::LevelFile;
use crate::sources::json::ScenarioFile;
use crate::text::{counted, shown_path, to_thousandths};
use crate::text_file;

/// What a check has found out about one level.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LevelCheck {
    /// The name of the start's file.
    pub name: String,
    /// The start's file.
    pub file: PathBuf,
    /// The start, if it can be read.
    pub start: Option<Scenario>,
    /// The solution, if there is one that can be read.
    pub solution: Option<Scenario>,
    /// The fewest moves that lead to the solution, if any do.
    pub moves: Option<u32>,
    /// The tick in which the solution is won in play, after one move.
    pub won_tick: Option<u32>,
    /// Its living ticks, of 200.
    pub alive_ticks: Option<u32>,
    /// How much luck it would take to meet all needs by putting the cells together at random, in bits. This is a model's
    /// figure, with no data on people behind it. `None` without a win condition, or on a grid too large for moving cells.
    pub difficulty: Option<f64>,
    /// What is wrong, in the order of their kinds.
    pub problems: Vec<Problem>,
}

/// Checks the level whose start is, or should be, at `file`. Whatever is wrong with its files is a problem, and no error.
pub(crate) fn check_level(name: &str, file: &Path, seed: i64, runner: &mut Runner) -> Result<LevelCheck> {
    let mut check = LevelCheck { name: name.to_owned(), file: file.to_owned(), ..LevelCheck::default() };
    let start = check.read(file, ProblemKind::NoStart);
    let solution = check.read(&LevelFile::Solution.beside(file), ProblemKind::NoSolution);
    if let Some(start) = &start {
        check.check_start(start, seed, runner)?;
        check.check_definition(start, solution.as_ref());
    }
    if let Some(solution) = &solution {
        start.iter().for_each(|start| check.compare(solution, start));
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
        let mut codes: Vec<_> = self.problems.iter().map(|problem| problem.kind.code()).collect();
        codes.dedup();
        codes
    }

    /// The object that `cellsweep levels check --json` prints.
    pub fn to_json(&self) -> Json {
        let start = self.start.as_ref();
        json!({
            "name": self.name,
            "width": start.map(|start| start.width()),
            "height": start.map(|start| start.height()),
            "cells": start.map(|start| start.cells().len()),
            "moves": self.moves,
            "won_tick": self.won_tick,
            "alive_ticks": self.alive_ticks,
            "difficulty": self.difficulty.map(to_thousandths),
            "problems": self.problem_codes(),
            "details": self.problems.iter().map(ToString::to_string).collect::<Json>(),
        })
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
        let won_tick = life(start, 0, runner)?.won_tick;
        self.add(ProblemKind::StartWins, won_tick.map(|tick| format!("it is won untouched, in tick {tick}")));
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
        let beside_the_start = |how: String| format!("beside the start, it {how}");
        if let Some(how) = agreement::other_cells(solution, start) {
            return self.add(ProblemKind::SolutionHasOtherCells, [beside_the_start(how)]);
        }
        self.add(
            ProblemKind::SolutionHasOtherSettings,
            agreement::other_settings(solution, start).map(beside_the_start),
        );
        if let Some(how) = agreement::other_board([solution.width, solution.height], &solution.rocks, start) {
            return self.add(ProblemKind::SolutionHasOtherBoard, [beside_the_start(how)]);
        }
        self.moves = moves_between(start, solution);
        let is_full =
            (start.cells.len() + start.rocks.len()) as u64 == u64::from(start.width) * u64::from(start.height);
        let reason =
            (self.moves.is_none() && is_full).then(|| "the grid has no empty tile to move a cell to".to_owned());
        self.add(ProblemKind::SolutionOutOfReach, reason);
    }

    /// Runs the solution after one move, as `--in-play` does, and after its own number of moves.
    fn play(&mut self, solution: &Scenario, runner: &mut Runner) -> Result<()> {
        let mut lost = None;
        let mut failed = None;
        for moves in std::iter::once(1).chain(self.moves.filter(|&moves| moves > 1)) {
            let life = life(solution, moves, runner)?;
            if moves == 1 {
                self.won_tick = life.won_tick;
                self.alive_ticks = Some(life.alive_ticks);
            }
            let passes = passes_designers_test(solution, moves, runner)?;
            lost = lost.or(life.won_tick.is_none().then_some(moves));
            failed = failed.or((!passes).then_some(moves));
        }
        let after = |moves: u32| format!("after {}", counted(moves, "move"));
        self.add(
            ProblemKind::SolutionLosesInPlay,
            lost.map(|moves| format!("{}, it is not won within {PLAY_TICKS} ticks", after(moves))),
        );
        let test = format!("{TEST_DURATION} living ticks in a row within {TEST_TICKS}");
        self.add(ProblemKind::SolutionDiesEarly, failed.map(|moves| format!("{}, it has no {test}", after(moves))));
        Ok(())
    }
}
