//! A way to win a level, for its page: the solution that lies beside its file, or else one that a short search finds.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use crate::explain::winning_tick;
use crate::levels::files::difference;
use crate::levels::solve::{LevelSolver, Move, SolveOptions, list_moves_between};
use crate::levels::{Standard, WinTest, win_untouched};
use crate::sim::WinGoal;
use crate::sim::engine::Runner;
use crate::sim::model::{Rules, Scenario};
use crate::sim::parameters::{LayoutKind, Parameters};
use crate::sim::sources::LevelFile;
use crate::support::text::{counted, shown_path};
use crate::support::{Error, ErrorKind, Result, RunOptions, ShellCommand};
use crate::sweep::input::{Replay, RunSpec};

/// The search ends after so many evaluations, so that `solve` can repeat it. On a large level, the time ends it sooner.
const EVALUATIONS: u64 = 1_000;
const TIME_LIMIT: Duration = Duration::from_secs(3);

/// What has come of looking for a solution.
#[derive(Default)]
pub(super) struct Solving {
    /// Printable sentences: where the solution is from, or why there is none.
    pub sentences: Vec<String>,
    pub solution: Option<Solution>,
    /// A command to go on with, after what it is for.
    pub command: Option<(&'static str, ShellCommand)>,
}

pub(super) struct Solution {
    pub moves: Vec<Move>,
    /// The level after those moves, with the rules of play.
    pub played: Scenario,
    pub won_tick: u32,
}

/// What the moves on a page have to do: win in play within its ticks. They are shown in its simulator.
fn standard_of(spec: &RunSpec) -> Standard {
    let Rules { simulator, moves, .. } = spec.scenario.rules;
    let shown = WinTest { simulator, moves: moves.max(1), goal: WinGoal::new(spec.ticks(), 0), ..WinTest::PLAY };
    Standard { shown, ..Standard::SOLUTION }.for_a_hint()
}

impl Solution {
    /// The level after these moves, or else the test that it then fails.
    fn new(spec: &RunSpec, moves: Vec<Move>, runner: &mut Runner) -> Result<std::result::Result<Self, WinTest>> {
        let standard = standard_of(spec);
        let test = WinTest { moves: moves.len().max(1) as u32, ..standard.shown };
        let mut played = test.applied_to(&spec.scenario);
        let last_tiles: HashMap<_, _> = moves.iter().map(|step| (&step.cell, step.to)).collect();
        for cell in &mut played.cells {
            cell.tile = last_tiles.get(&cell.id).copied().unwrap_or(cell.tile);
        }
        if let Some(failed) = standard.first_failure(&played, test.moves, runner)? {
            return Ok(Err(failed));
        }
        Ok(winning_tick(&played, spec.ticks(), runner)?.map(|won_tick| Self { moves, played, won_tick }).ok_or(test))
    }

    /// `source` says where it is from.
    fn sentence(&self, source: &str) -> String {
        let tick = self.won_tick;
        match self.moves.len() {
            0 => format!("{source} moves no cell. As it stands, the level is won in play, in tick {tick}."),
            moves => {
                format!("{source} takes {}. In play, the level is then won in tick {tick}.", counted(moves, "move"))
            }
        }
    }
}

impl Solving {
    /// It only searches if the level `needs_solving`. `None` if there is nothing to say.
    pub(super) fn new(spec: &RunSpec, needs_solving: bool, options: &RunOptions) -> Result<Option<Self>> {
        let replay = spec.replay.clone().with_whole_path();
        let start = replay.path().filter(|path| LevelFile::of(path) == LevelFile::Start);
        let mut solving = Self::default();
        if let Some(path) = start.map(|start| LevelFile::Solution.beside(start)).filter(|path| path.is_file()) {
            if !spec.parameters.layout.is_drawn() && win_untouched(&spec.scenario, &mut Runner::of(options))?.is_some()
            {
                solving.sentences.push("This start is won untouched, so the player has nothing to do.".into());
            }
            solving.take_from_file(spec, &path, &mut Runner::of(options))?;
        }
        if needs_solving && solving.solution.is_none() {
            solving.search(spec, replay.solving_command(&spec.parameters), options)?;
        }
        Ok(Some(solving).filter(|solving| !solving.sentences.is_empty()))
    }

    pub(super) fn moves(&self) -> &[Move] {
        self.solution.as_ref().map_or(&[], |solution| &solution.moves)
    }

    fn take_from_file(&mut self, spec: &RunSpec, path: &Path, runner: &mut Runner) -> Result<()> {
        let source = format!("{}, which lies beside it,", shown_path(path.file_name().unwrap_or_default().as_ref()));
        let mut pass_over = |fault: &str| {
            self.sentences.push(format!("{source} {fault}."));
            Ok(())
        };
        let Ok(file) = Scenario::read(path) else { return pass_over("is no valid scenario") };
        let Ok(layout) = spec.parameters.applied_to(file.clone()) else {
            return pass_over("does not take these settings");
        };
        if let Some(how) = difference(&layout, &spec.scenario) {
            return pass_over(&format!("is of another level: it {how}"));
        }
        let Some(moves) = list_moves_between(&spec.scenario, &layout) else {
            return pass_over("is out of reach of any moves");
        };
        let solution = match Solution::new(spec, moves, runner)? {
            Ok(solution) => solution,
            Err(test) => return pass_over(&format!("fails: {}", test.failure())),
        };

        // The file may list its cells in another order, which can change a run.
        let rules = solution.played.rules;
        if winning_tick(&Scenario { rules, ..layout }, spec.ticks(), runner)? == Some(solution.won_tick) {
            let parameters = Parameters { rules, layout: LayoutKind::Given, ..spec.parameters };
            let command = Replay::of_file(path, &file).page_command(&parameters);
            self.command = command.map(|command| ("To watch that run:", command));
        }
        self.sentences.push(solution.sentence(&source));
        self.solution = Some(solution);
        Ok(())
    }

    /// `solve` is the command that solves the level, if it has a file.
    fn search(&mut self, spec: &RunSpec, solve: Option<ShellCommand>, options: &RunOptions) -> Result<()> {
        let (moves, is_repeatable) = match search_briefly(spec, options) {
            Err(error) if error.kind() == ErrorKind::Invalid => {
                self.sentences.push(format!("There is no solution to show: {error}."));
                return Ok(());
            }
            searched => searched?,
        };
        if let Some(moves) = moves {
            self.solution = Solution::new(spec, moves, &mut Runner::of(options))?.ok();
        }
        let (sentence, purpose, flags) = match &self.solution {
            None => (
                "A short search has found no solution.".to_owned(),
                "To search for a minute:",
                "--fewest-moves".to_owned(),
            ),
            Some(solution) => {
                let sentence = solution.sentence("The best solution of a short search");
                if is_repeatable {
                    (sentence, "To get these moves again:", format!("--fewest-moves --evaluations {EVALUATIONS}"))
                } else {
                    (sentence, "To search for fewer moves:", "--fewest-moves".to_owned())
                }
            }
        };
        self.sentences.push(sentence);
        if solve.is_none() && self.solution.is_none() {
            self.sentences.push("Save the level as a file, and give that to cellsweep solve.".to_owned());
        }
        self.command = solve.map(|solve| (purpose, solve.flags(&flags)));
        Ok(())
    }
}

/// The moves of a solution if it finds one, and whether it ended before its time did. It refuses a level that cannot be won.
fn search_briefly(spec: &RunSpec, options: &RunOptions) -> Result<(Option<Vec<Move>>, bool)> {
    let level = spec.scenario.clone();
    let standard = standard_of(spec);
    let solver = options.stop.wait_for(move || LevelSolver::new(level, standard))?;
    if let Some(reason) = solver.obstacle(Runner::of(options)) {
        return Err(Error::Invalid(format!("no layout can win, as {reason}")));
    }
    let pool = options.pool()?;
    let stop = options.stop.within(Some(TIME_LIMIT));
    let best = solver.solve(&SolveOptions {
        seed: 1,
        max_evaluations: Some(EVALUATIONS),
        wants_fewest_moves: true,
        near: None,
        method: options.engine_choice(),
        pool: &pool,
        stop: &stop,
        // It has nothing to save, so it takes no grace.
        closing: &stop,
    })?;
    Ok((best.is_solution().then_some(best.moves), !stop.is_requested()))
}
