//! A level's start beside its solution, each as the playable game runs it.

use std::path::Path;

use super::mending::Mending;
use crate::explain::facts;
use crate::levels::WinTest;
use crate::levels::check::LevelCheck;
use crate::report::parts::BoardPicture;
use crate::report::scenario::can_be_shown;
use crate::sim::PLAY_TICKS;
use crate::sim::engine::Runner;
use crate::sim::model::Scenario;
use crate::sim::parameters::Parameters;
use crate::sim::sources::LevelFile;
use crate::support::text::{counted, printable};
use crate::support::{Result, ShellCommand, whole_path};
use crate::sweep::input::Replay;

pub(super) struct LevelPair {
    /// The id of its element.
    pub anchor: String,
    pub name: String,
    pub facts: String,
    pub mendings: Vec<Mending>,
    /// Those of the two that can be read.
    pub layouts: Vec<LayoutCard>,
}

pub(super) struct LayoutCard {
    pub caption: String,
    pub board: Option<BoardPicture>,
    /// The command that replays it on a page.
    pub command: Option<ShellCommand>,
}

impl LevelPair {
    /// `number` counts the page's levels from 1.
    pub(super) fn new(check: &LevelCheck, number: usize, is_drawn: bool, runner: &mut Runner) -> Result<Self> {
        let mut layouts = Vec::new();
        if let Some(start) = &check.start {
            layouts.push(LayoutCard::new(
                "The start, untouched",
                start,
                &check.file,
                WinTest::UNTOUCHED,
                is_drawn,
                runner,
            )?);
        }
        if let Some(solution) = &check.solution {
            let file = LevelFile::Solution.beside(&check.file);
            layouts.push(LayoutCard::new("The solution, in play", solution, &file, WinTest::PLAY, is_drawn, runner)?);
        }
        let facts = [
            check.start.as_ref().map(|start| facts(start, PLAY_TICKS)),
            check.moves.map(|moves| format!("{} to the solution", counted(moves, "move"))),
            check.difficulty.map(|difficulty| format!("difficulty {difficulty:.1}")),
        ];
        Ok(Self {
            anchor: format!("level-{number}"),
            name: printable(&check.name).into(),
            facts: facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            mendings: Mending::all(check, runner)?,
            layouts,
        })
    }
}

impl LayoutCard {
    /// It shows the `layout` that is in `file`, in the run of that `test`.
    fn new(
        what: &str,
        layout: &Scenario,
        file: &Path,
        test: WinTest,
        is_drawn: bool,
        runner: &mut Runner,
    ) -> Result<Self> {
        let played = test.applied_to(layout);
        let won_tick = test.life(layout, runner)?.won_tick;
        let board = is_drawn.then(|| BoardPicture::of_glow(&played, won_tick.unwrap_or(PLAY_TICKS), runner));
        let command = if can_be_shown(layout.cells.len(), layout.rocks.len()) {
            Replay::of_file(&whole_path(file), layout)
                .page_command(&Parameters { ticks: PLAY_TICKS, ..Parameters::of_file(&played) })
        } else {
            None
        };
        Ok(Self {
            caption: won_tick.map_or_else(|| format!("{what}: not won"), |tick| format!("{what}: won in tick {tick}")),
            board: board.transpose()?,
            command,
        })
    }
}
