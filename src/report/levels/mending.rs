//! What to do about a level's problems.

use std::path::Path;

use crate::levels::check::LevelCheck;
use crate::levels::files::{Problem, ProblemKind};
use crate::levels::win_untouched;
use crate::sim::engine::Runner;
use crate::sim::model::Scenario;
use crate::sim::parameters::{LayoutKind, Parameters};
use crate::sim::sources::LevelFile;
use crate::support::{Result, ShellCommand, whole_path};

/// So many scattered layouts are tried for a start that is not won untouched.
const SEEDS_TRIED: i64 = 20;

/// Some problems of a level that are mended in the same way. No command changes the level's own files.
pub(super) struct Mending {
    pub problems: Vec<Problem>,
    pub advice: &'static str,
    pub command: Option<ShellCommand>,
}

impl Mending {
    pub(super) fn all(check: &LevelCheck, runner: &mut Runner) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        for problem in &check.problems {
            let (advice, command) = way_to_mend(problem.kind, check, runner)?;
            match all.iter_mut().find(|other| other.advice == advice) {
                Some(same) => same.problems.push(problem.clone()),
                None => all.push(Self { problems: vec![problem.clone()], advice, command }),
            }
        }
        Ok(all)
    }
}

fn way_to_mend(
    kind: ProblemKind,
    check: &LevelCheck,
    runner: &mut Runner,
) -> Result<(&'static str, Option<ShellCommand>)> {
    let file = whole_path(&check.file);
    let scattered = |source: &Path, layout: Option<&Scenario>, runner: &mut Runner| {
        let seed = layout.map(|layout| seed_of_a_start(layout, runner)).transpose()?.flatten();
        let Some(seed) = seed else { return Ok(("Lay out a start by hand that is not won untouched.", None)) };
        let command = ShellCommand::new("export").path(source).flags(&format!("--layout scattered --seed {seed}"));
        let name = Path::new(file.file_name().unwrap_or_default());
        Ok(("To scatter the cells into a new start, which is not won untouched:", Some(command.out_of_its_own(name))))
    };
    let has = |kind| check.problems.iter().any(|problem| problem.kind == kind);
    match kind {
        ProblemKind::StartWins => scattered(&file, check.start.as_ref(), runner),
        ProblemKind::NoStart => scattered(&LevelFile::Solution.beside(&file), check.solution.as_ref(), runner),
        _ if check.start.is_none() => Ok(("Mend the start by hand first, as no command can read it.", None)),
        _ if has(ProblemKind::NoWinCondition) => {
            Ok(("By hand, list the cells that must glow as \"requiredCells\" under the start's \"win\".", None))
        }
        _ if has(ProblemKind::SolutionOutOfReach) => {
            Ok(("By hand, enlarge the grid, or take away a rock or a cell.", None))
        }
        _ => {
            let command = ShellCommand::new("levels make --from").path(&file).out_of_its_own("mended".as_ref());
            Ok(("To write the level into a new folder, with a solution that holds:", Some(command)))
        }
    }
}

/// The first seed that scatters the layout into one that is not won untouched.
fn seed_of_a_start(layout: &Scenario, runner: &mut Runner) -> Result<Option<i64>> {
    let parameters = Parameters { layout: LayoutKind::Scattered, ..Parameters::of_file(layout) };
    for seed in 1..=SEEDS_TRIED {
        let Ok(start) = layout.clone().varied(&parameters, seed) else { break };
        if win_untouched(&start, runner)?.is_none() {
            return Ok(Some(seed));
        }
    }
    Ok(None)
}
