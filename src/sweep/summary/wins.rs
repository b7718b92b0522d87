//! What the census of a sweep of levels says about wins: in all, by setting and by level.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::store::tables::{Census, CensusRow};
use crate::support::text::{aligned, grouped, listed, percent, printable, some_of};
use crate::sweep::plan::{Numbering, left_out_note};

/// The most lines in each table, and the most levels that one line names.
const LINES_SHOWN: usize = 50;
const NAMES_SHOWN: usize = 12;

/// The runs that have one setting, or one level.
#[derive(Default)]
struct WinPool {
    census: Census,
    /// For a setting, the positions of the levels that are never won with it.
    never_won: Vec<usize>,
}

impl WinPool {
    fn counts(&self) -> [String; 3] {
        let Census { won, evaluated, .. } = self.census;
        [grouped(won), grouped(evaluated), percent(won, evaluated)]
    }
}

/// The runs and wins of one level.
#[derive(Clone, Debug, Serialize)]
pub(super) struct LevelWins {
    name: String,
    evaluated: u64,
    won: u64,
}

/// A sweep's wins, without the files that cannot be won. A *setting* is one combination of the parameters' values, with any level.
pub(super) struct Wins<'a> {
    numbering: &'a Numbering,
    pub total: Census,
    by_setting: BTreeMap<usize, WinPool>,
    by_level: BTreeMap<usize, WinPool>,
}

impl<'a> Wins<'a> {
    /// `census` has one row for each combination.
    pub(super) fn new(numbering: &'a Numbering, census: &[CensusRow]) -> Self {
        let mut wins =
            Self { numbering, total: Census::default(), by_setting: BTreeMap::new(), by_level: BTreeMap::new() };
        for row in census.iter().filter(|row| numbering.can_be_won(row.combination)) {
            let (level, setting) = numbering.level_and_setting(row.combination);
            wins.total.add(row.census);
            wins.by_level.entry(level).or_default().census.add(row.census);
            let pool = wins.by_setting.entry(setting).or_default();
            pool.census.add(row.census);
            if row.census.won == 0 {
                pool.never_won.push(level);
            }
        }
        for pool in wins.by_setting.values_mut() {
            pool.never_won.sort_unstable();
        }
        wins
    }

    fn name(&self, level: usize) -> &str {
        &self.numbering.plan.levels[level].name
    }

    /// "3 of 4 runs are won (75.0%).", and what else a reader has to know about that.
    pub(super) fn headline(&self) -> String {
        let Census { won, evaluated, kept, .. } = self.total;
        let plan = &self.numbering.plan;
        let mut text = format!("{} won ({})", some_of(won, evaluated, "run"), percent(won, evaluated));
        if plan.runs_as_loaded() {
            text += ", as loaded";
        }
        if !plan.keep.keeps_all() {
            text += &format!("; {} kept", grouped(kept));
        }
        match left_out_note(plan.files_without_win_check()) {
            Some(note) => format!("{text}. {note}"),
            None => text + ".",
        }
    }

    /// The tables that say more than the total does.
    pub(super) fn to_text(&self) -> String {
        let lists = &self.numbering.plan.lists;
        let has_several_levels = self.numbering.plan.levels.len() - self.numbering.plan.files_without_win_check() > 1;
        let names =
            |pool: &WinPool, most| listed(pool.never_won.iter().map(|&at| printable(self.name(at)).into()), most);
        let mut text = String::new();
        if lists.swept().next().is_some() {
            let line = |setting: usize, pool: &WinPool| {
                let values = self.numbering.plan.values_of_setting(setting).map(|(_, value)| value.to_string());
                values.chain(pool.counts()).chain(has_several_levels.then(|| names(pool, NAMES_SHOWN))).collect()
            };
            let header = lists.swept().map(|(parameter, _)| parameter.name).chain(["won", "runs", "share"]);
            text += &table("setting", header.chain(has_several_levels.then_some("never won")), &self.by_setting, line);
        } else if let Some(pool) =
            self.by_setting.values().find(|pool| has_several_levels && !pool.never_won.is_empty())
        {
            text += &format!("Never won: {}.\n", names(pool, LINES_SHOWN));
        }
        if has_several_levels && self.numbering.plan.count > 1 {
            let line =
                |level, pool: &WinPool| [printable(self.name(level)).into()].into_iter().chain(pool.counts()).collect();
            text += &table("level", ["level", "won", "runs", "share"].into_iter(), &self.by_level, line);
        }
        text
    }

    pub(super) fn by_level(&self) -> Vec<LevelWins> {
        let wins = |(&level, pool): (&usize, &WinPool)| LevelWins {
            name: self.name(level).to_owned(),
            evaluated: pool.census.evaluated,
            won: pool.census.won,
        };
        self.by_level.iter().map(wins).collect()
    }
}

/// A line for each pool, or if there are too many, for those that win most often.
fn table<'a>(
    noun: &str,
    header: impl Iterator<Item = &'a str>,
    pools: &BTreeMap<usize, WinPool>,
    line: impl Fn(usize, &WinPool) -> Vec<String>,
) -> String {
    let mut shown: Vec<_> = pools.iter().collect();
    let mut title = format!("Wins by {noun}");
    if shown.len() > LINES_SHOWN {
        shown.sort_by(|(_, a), (_, b)| b.census.share_won().total_cmp(&a.census.share_won()));
        shown.truncate(LINES_SHOWN);
        title += &format!(", for the best {LINES_SHOWN} of {}", grouped(pools.len() as u64));
    }
    let lines =
        [header.map(str::to_owned).collect()].into_iter().chain(shown.into_iter().map(|(&key, pool)| line(key, pool)));
    format!("\n{title}:\n{}", aligned(lines.map(|line: Vec<String>| [vec![String::new()], line].concat())))
}
