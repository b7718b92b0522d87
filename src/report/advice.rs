//! What to tell someone whose sweep of generated boards has no stable one.
//!
//! Changing one setting seldom helps, so each tip is a whole command. A test runs them all, and holds them to what they promise.

use std::fmt;
use std::path::Path;

use crate::command::Command;
use crate::output::free_name;
use crate::parameters::{Parameters, Recipe};
use crate::score::Flag;
use crate::tables::Census;
use crate::text::{counted, grouped};

/// It displays as text for the terminal.
pub(super) struct Advice {
    /// Sentences: the flag that is most to blame, and what in the settings works against stable boards.
    pub reasons: Vec<String>,
    pub tips: [Tip; 3],
}

/// A command that gives stable boards.
pub(super) struct Tip {
    pub what: &'static str,
    pub command: Command,
}

impl Advice {
    pub(super) const BEFORE_TIPS: &str = "It mostly takes several changes at once. These give stable boards:";

    /// `parameters` are those of the sweep's best combination.
    pub(super) fn new(total: &Census, culprit: Flag, parameters: &Parameters) -> Self {
        let blame = format!(
            "Nothing is stable. {} is most to blame, and fails in {}.",
            culprit.name(),
            counted(total.failures(culprit), "run")
        );
        Self { reasons: [blame].into_iter().chain(obstacles(parameters)).collect(), tips: tips(&parameters.recipe) }
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", self.reasons.join("\n  "), Self::BEFORE_TIPS)?;
        self.tips.iter().try_for_each(|Tip { what, command }| writeln!(f, "  {what}:\n    {command}"))
    }
}

/// Whether more than half of the tiles have no cell.
fn is_sparse(recipe: &Recipe) -> bool {
    2 * u64::from(recipe.cells) < recipe.tiles()
}

fn obstacles(parameters: &Parameters) -> impl Iterator<Item = String> {
    let recipe = &parameters.recipe;
    let used_up = recipe.needs + 1;
    let obstacles = [
        (parameters.ticks == 0, "A run of no ticks has no swaps.".to_owned()),
        (
            recipe.start_stock == 0,
            "start_stock is 0. An empty need is strain in tick 1, and strain never goes away.".to_owned(),
        ),
        (
            recipe.source_rate != used_up || recipe.source_interval > 1,
            format!(
                "Reactions use up exactly a source_rate of {used_up} in every tick. More overflows, and less starves."
            ),
        ),
        (
            is_sparse(recipe),
            format!(
                "With {} on {} tiles, few have neighbours to trade with.",
                counted(recipe.cells, "cell"),
                grouped(recipe.tiles())
            ),
        ),
    ];
    obstacles.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence))
}

fn tips(recipe: &Recipe) -> [Tip; 3] {
    let tip = |what, name, flags, out: &str| Tip {
        what,
        command: Command::new(name).flags(flags).out(&free_name(Path::new(out), |_| false)),
    };
    let design = match is_sparse(recipe) {
        true => "--preset sparse --source-rate 4 --max-swap 1 --goal stable",
        false => "--preset dense --max-swap 1 --goal stable",
    };
    [
        tip(
            "Full boards with stock and the levels' rules, of which about 2 in 3 are stable",
            "sweep",
            "--preset stocked --count 300",
            "stocked",
        ),
        tip(
            "Full boards of cells with one need, of which nearly all are stable",
            "sweep",
            "--preset dense --needs 1 --resources 2 --source-rate 2 --start-stock 10 --count 300",
            "one-need",
        ),
        tip("A board that is designed to be stable", "search", design, "found"),
    ]
}
