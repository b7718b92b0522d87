//! The page of a folder of levels: their difficulty, their problems, and each start beside its solution.

mod level_pair;
mod mending;

use std::collections::BTreeMap;
use std::path::Path;

use askama::Template;

use super::page::{STYLE, TABLES};
use super::parts::{Entry, PointChart, RowTarget, SortableHeading, SortableRow, SortableTable, Titles, chart};
use crate::levels::check::LevelCheck;
use crate::levels::files::ProblemKind;
use crate::sim::engine::Runner;
use crate::support::text::{counted, grouped, printable, shown_path};
use crate::support::{Result, ShellCommand, whole_path};
use level_pair::LevelPair;

/// Levels are drawn until they have had so many cells and rocks, which keeps the page to some megabytes.
const MAX_SHAPES: usize = 50_000;

#[derive(Template)]
#[template(path = "levels.html")]
struct LevelsPage {
    title: String,
    summary: String,
    /// The position and the difficulty of the hardest level, if several have one.
    hardest: Option<(usize, f64)>,
    /// `None` if no level has a difficulty. Its points know their positions in `levels`.
    curve: Option<PointChart>,
    /// For each kind of problem, the positions of the levels that have it.
    problems: BTreeMap<ProblemKind, Vec<usize>>,
    table: SortableTable,
    levels: Vec<LevelPair>,
    command: ShellCommand,
}

/// `checks` are those of the levels in `folder`.
pub(crate) fn levels_page(folder: &Path, checks: &[LevelCheck], runner: &mut Runner) -> Result<String> {
    let mut shapes = 0;
    let pair = |(check, number): (&LevelCheck, usize)| {
        let layouts = check.start.iter().chain(&check.solution);
        let own_shapes: usize = layouts.map(|layout| layout.cells.len() + layout.rocks.len()).sum();
        let is_drawn = shapes + own_shapes <= MAX_SHAPES;
        shapes += if is_drawn { own_shapes } else { 0 };
        LevelPair::new(check, number, is_drawn, runner)
    };
    let levels: Vec<_> = checks.iter().zip(1..).map(pair).collect::<Result<_>>()?;
    let summary = match checks.iter().filter(|check| !check.problems.is_empty()).count() {
        0 => format!("No problem in {}.", counted(checks.len(), "level")),
        faulty => format!("Problems in {} of {}.", grouped(faulty as u64), counted(checks.len(), "level")),
    };
    super::page::render(&LevelsPage {
        title: shown_path(folder),
        summary,
        hardest: hardest(checks),
        curve: curve(checks),
        problems: levels_by_problem(checks),
        table: table(checks, &levels),
        levels,
        command: ShellCommand::new("levels check").path(&whole_path(folder)),
    })
}

/// Of equals, the first.
fn hardest(checks: &[LevelCheck]) -> Option<(usize, f64)> {
    let rated = checks.iter().enumerate().filter_map(|(at, check)| Some((at, check.difficulty?)));
    if rated.clone().count() < 2 { None } else { rated.rev().max_by(|a, b| a.1.total_cmp(&b.1)) }
}

fn curve(checks: &[LevelCheck]) -> Option<PointChart> {
    let point = |check: &LevelCheck| {
        check.difficulty.map(|difficulty| (difficulty, format!("{}: {difficulty:.1}", printable(&check.name))))
    };
    let titles =
        Titles { chart: "Difficulty by level".to_owned(), across: "level, in the order of the list", up: "bits" };
    Some(chart::curve(titles, checks.iter().map(point).collect())).filter(|chart| !chart.points.is_empty())
}

fn levels_by_problem(checks: &[LevelCheck]) -> BTreeMap<ProblemKind, Vec<usize>> {
    let mut levels = BTreeMap::<ProblemKind, Vec<usize>>::new();
    for (at, check) in checks.iter().enumerate() {
        for same_kind in check.problems.chunk_by(|a, b| a.kind == b.kind) {
            levels.entry(same_kind[0].kind).or_default().push(at);
        }
    }
    levels
}

fn table(checks: &[LevelCheck], levels: &[LevelPair]) -> SortableTable {
    let row = |(at, check): (usize, &LevelCheck)| SortableRow {
        name: levels[at].name.clone(),
        note: String::new(),
        target: RowTarget::Anchor(levels[at].anchor.clone()),
        cells: vec![
            Entry::whole(Some(at as i64 + 1)),
            Entry::whole(check.start.as_ref().map(|start| start.cells.len() as i64)),
            Entry::whole(check.moves),
            Entry::whole(check.won_tick),
            Entry::whole(check.alive_ticks),
            Entry::whole(check.best_flow),
            check.difficulty.map_or_else(|| Entry::missing("–"), |bits| Entry::new(format!("{bits:.1}"), bits)),
            match check.problems.len() {
                0 => Entry::new("✓", 0.0).with_class("pass"),
                count => Entry::new(format!("✗ {count}"), count as f64).with_class("fail"),
            },
        ],
    };
    SortableTable {
        id: "levels",
        name_heading: "Level",
        headings: vec![
            SortableHeading::of_minor_numbers("No."),
            SortableHeading::of_minor_numbers("Cells"),
            SortableHeading::of_minor_numbers("Moves"),
            SortableHeading::of_numbers("Winning tick"),
            SortableHeading::of_numbers("Living ticks"),
            SortableHeading::of_minor_numbers("Best Flow"),
            SortableHeading::of_numbers("Difficulty"),
            SortableHeading::of_numbers("Problems"),
        ],
        rows: checks.iter().enumerate().map(row).collect(),
    }
}
