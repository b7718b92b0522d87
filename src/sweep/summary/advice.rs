//! What to tell someone whose sweep of generated boards has no stable one.
//!
//! Changing one setting seldom helps, so each tip is a whole command. A test runs them all, and holds them to what they promise.

use std::fmt;
use std::path::Path;

use crate::sim::parameters::Parameters;
use crate::store::safe_write::free_name;
use crate::store::tables::{Census, CensusRow};
use crate::support::text::counted;
use crate::support::{ShellCommand, Spelled, Spelling};
use crate::sweep::plan::Numbering;

/// A test for something in the parameters that works against stable boards, and a sentence about it.
type Obstacle = (fn(&Parameters) -> bool, &'static str);
const OBSTACLES: [Obstacle; 5] = [
    (|parameters| parameters.ticks == 0, "A run of no ticks has no swaps."),
    (
        |parameters| parameters.recipe.start_stock == 0,
        "start_stock is 0. An empty need is strain in tick 1, and strain never goes away.",
    ),
    (
        |Parameters { recipe, .. }| recipe.source_rate != recipe.needs + 1 || recipe.source_interval > 1,
        "source_rate is not what reactions use up: needs + 1, in every tick. More overflows, and less starves.",
    ),
    (
        |parameters| parameters.recipe.rate_spread > 0,
        "rate_spread gives most cells more or less than their reactions use up.",
    ),
    (is_sparse, "Most tiles have no cell, so few cells have neighbours to trade with."),
];

#[derive(Clone, Debug)]
pub(crate) struct Advice {
    /// Sentences: the flag that is most to blame, and what in the settings works against stable boards.
    pub reasons: Vec<String>,
    pub tips: [Tip; 3],
}

/// A command that gives stable boards.
#[derive(Clone, Debug)]
pub(crate) struct Tip {
    pub what: &'static str,
    /// It lacks its output, for which `out` is a name.
    pub command: ShellCommand,
    pub out: &'static str,
}

impl Advice {
    pub(crate) const BEFORE_TIPS: &str = "It mostly takes several changes at once. These give stable boards:";

    /// `total` is the sum of `census`. `None` if the sweep is of levels, or has a stable run.
    pub(crate) fn new(numbering: &Numbering, census: &[CensusRow], total: &Census) -> Option<Self> {
        if !numbering.plan.levels.is_empty() {
            return None;
        }
        let culprit = total.culprit()?;
        let blame = format!(
            "Nothing is stable. {} is most to blame, and fails in {}.",
            culprit.name(),
            counted(total.failures(culprit), "run")
        );
        let is_in_all =
            |applies: fn(&Parameters) -> bool| census.iter().all(|row| applies(&numbering.parameters(row.combination)));
        let obstacles = OBSTACLES.into_iter().filter(|&(applies, _)| is_in_all(applies));
        Some(Self {
            reasons: [blame].into_iter().chain(obstacles.map(|(_, sentence)| sentence.to_owned())).collect(),
            tips: tips(is_in_all(is_sparse)),
        })
    }
}

impl Spelled for Advice {
    fn write(&self, f: &mut dyn fmt::Write, spelling: Spelling) -> fmt::Result {
        writeln!(f, "{}\n{}", self.reasons.join("\n  "), Self::BEFORE_TIPS)?;
        for Tip { what, command, out } in &self.tips {
            writeln!(
                f,
                "  {what}:\n    {}",
                command.clone().out(&free_name(Path::new(out), |_| false)).spelled(spelling)
            )?;
        }
        Ok(())
    }
}

fn is_sparse(parameters: &Parameters) -> bool {
    2 * u64::from(parameters.recipe.cells) < parameters.recipe.tiles()
}

fn tips(is_sparse: bool) -> [Tip; 3] {
    let tip = |what, name, flags, out| Tip { what, command: ShellCommand::new(name).flags(flags), out };
    let design = if is_sparse {
        "--preset sparse --source-rate 4 --max-swap 1 --goal stable"
    } else {
        "--preset dense --max-swap 1 --goal stable"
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
