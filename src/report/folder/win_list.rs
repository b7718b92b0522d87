//! The list of a folder's levels, each with its winning tick, its living ticks and its best Flow.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::level_runs::{ScannedRun, scan_runs};
use super::stored_run::{StoredRun, cell_ticks, level_replay_command};
use super::win_cells::wins;
use crate::analysis::fetch;
use crate::analysis::ranking::LevelRows;
use crate::report::parts::{Badge, Entry, RowTarget, SortableHeading, SortableRow, SortableTable};
use crate::sim::engine::Runner;
use crate::sim::sources::Level;
use crate::store::tables::TableSource;
use crate::store::tables::{Census, CensusRow, Record};
use crate::support::Result;
use crate::support::text::{counted, grouped, listed, printable};
use crate::sweep::Results;
use crate::sweep::plan::{Numbering, left_out_note};

const MAX_LISTED: usize = 5_000;
const NAMED_AT_THE_TOP: usize = 3;
/// The listed runs are also made as in play, unless together they have more cell-ticks than this.
const MAX_COMPARED: i64 = 30_000_000;

pub(super) struct WinList {
    /// The runs that can be won, and those that are, listed or not.
    pub runs: u64,
    pub won: u64,
    /// A sentence that names the levels of which no run is won, if there are any.
    pub never_won: Option<String>,
    /// Sentences on what the list has.
    pub notes: Vec<String>,
    /// A warning, if play goes or may go otherwise than these runs.
    pub play_note: Option<String>,
    pub table: SortableTable,
}

/// A run that has a line in the list.
struct ListedRun {
    row: SortableRow,
    has_win_check: bool,
    is_won: bool,
    differs_in_play: bool,
}

impl WinList {
    /// For a folder that has a row for each file. `None` if none has a win check.
    pub(super) fn of_files(results: &Results<'_>, levels: &LevelRows) -> Result<Option<Self>> {
        let mut locations = Vec::new();
        let mut rows = 0;
        let mut won = 0;
        scan_runs(results, &levels.filters, |run| {
            rows += 1;
            won += u64::from(run.won_tick.is_some());
            if rows <= MAX_LISTED {
                locations.push(run.location);
            }
        })?;
        let (mut runs, play_note) = listed_runs(results, &fetch(results, &locations)?, &[], rows <= MAX_LISTED)?;
        // Only the files of older rows tell whether they can be won.
        let unchecked = runs.extract_if(.., |run| !run.has_win_check).count();
        if runs.is_empty() && won == 0 {
            return Ok(None);
        }
        let notes = [
            (rows > MAX_LISTED)
                .then(|| format!("These are the first {} of {}.", grouped(runs.len() as u64), counted(rows, "run"))),
            left_out_note(levels.left_out + unchecked),
        ];
        Ok(Some(Self {
            runs: (rows - unchecked) as u64,
            won,
            never_won: naming("Not won", runs.iter().filter(|run| !run.is_won).map(|run| run.row.name.clone())),
            notes: notes.into_iter().flatten().collect(),
            play_note,
            table: table("File", runs.into_iter().map(|run| run.row).collect(), &[]),
        }))
    }

    /// For a sweep over levels. A level that has several runs is listed with its best.
    pub(super) fn of_levels(results: &Results<'_>, numbering: &Numbering, census: &[CensusRow]) -> Result<Self> {
        let level_of = |combination| numbering.level_and_setting(combination).0;
        let levels = numbering.plan.levels.iter().enumerate().filter(|(_, level)| level.scenario.has_win_check());
        let mut totals: BTreeMap<_, _> = levels.map(|(level, _)| (level, Census::default())).collect();
        for row in census {
            totals.entry(level_of(row.combination)).and_modify(|total| total.add(row.census));
        }
        let mut best = BTreeMap::<usize, ScannedRun>::new();
        scan_runs(results, &[], |run| {
            let level = level_of(run.combination);
            if best.get(&level).is_none_or(|leader| run.merit() > leader.merit()) {
                best.insert(level, run);
            }
        })?;
        let listed = || totals.iter().take(MAX_LISTED);
        let locations: Vec<_> = listed().filter_map(|(level, _)| best.get(level)).map(|run| run.location).collect();
        let has_several = totals.values().any(|total| total.evaluated > 1);
        let are_all = !has_several && locations.len() == totals.len();
        let swept = numbering.plan.lists.swept_columns();
        let (runs, play_note) = listed_runs(results, &fetch(results, &locations)?, &swept, are_all)?;

        let mut rows_of_runs = runs.into_iter().map(|run| run.row);
        let rows = listed().map(|(level, total)| {
            let of_best = best.get(level).and_then(|_| rows_of_runs.next());
            let mut row = of_best.unwrap_or_else(|| {
                let first = census.iter().find(|row| level_of(row.combination) == *level);
                row_without_run(results, &numbering.plan.levels[*level], total, first)
            });
            if let Some(run) = best.get(level).filter(|_| total.evaluated > 1 && total.won == 0) {
                let (verdict, place) =
                    if run.is_ever_alive() { ("never won", "nearest") } else { ("never won, nor alive", "here") };
                row.note =
                    if swept.is_empty() { verdict.to_owned() } else { format!("{verdict}; {place} at {}", row.note) };
            }
            if has_several {
                row.cells.push(Entry::new(wins(total), total.share_won()));
            }
            row
        });
        let wins_heading = Vec::from_iter(has_several.then(|| SortableHeading::of_numbers("Runs won")));
        let notes = [
            has_several.then(|| {
                "A level that is won has its run with the most living ticks here. One that never is has the run that came \
                 nearest: by living ticks, then Flow, then score."
                    .to_owned()
            }),
            (totals.len() > MAX_LISTED).then(|| format!("These are the first {} levels.", grouped(MAX_LISTED as u64))),
            left_out_note(numbering.plan.files_without_win_check()),
        ];
        let never_won = totals.iter().filter(|(_, total)| total.evaluated > 0 && total.won == 0);
        Ok(Self {
            runs: totals.values().map(|total| total.evaluated).sum(),
            won: totals.values().map(|total| total.won).sum(),
            never_won: naming(
                "Never won",
                never_won.map(|(&level, _)| printable(&numbering.plan.levels[level].name).into()),
            ),
            notes: notes.into_iter().flatten().collect(),
            play_note,
            table: table("Level", rows.collect(), &wins_heading),
        })
    }
}

/// "Heading: a, b, c and 2 more." `None` if there is no name.
fn naming(heading: &str, names: impl Iterator<Item = String>) -> Option<String> {
    let names = listed(names, NAMED_AT_THE_TOP);
    (!names.is_empty()).then(|| format!("{heading}: {names}."))
}

fn table(name_heading: &'static str, rows: Vec<SortableRow>, more_headings: &[SortableHeading]) -> SortableTable {
    let headings = [
        SortableHeading::of_words("Result"),
        SortableHeading::of_numbers("Winning tick"),
        SortableHeading::of_numbers("Living ticks"),
        SortableHeading::of_minor_numbers("Best Flow"),
        SortableHeading::of_minor_numbers("Score"),
    ];
    SortableTable { id: "files", name_heading, headings: [&headings, more_headings].concat(), rows }
}

/// The lines of these rows, and a warning if play may go otherwise. `swept` has the columns of their settings, and `are_all`
/// says whether the folder has no other runs.
fn listed_runs(
    results: &Results<'_>,
    records: &[Record],
    swept: &[&str],
    are_all: bool,
) -> Result<(Vec<ListedRun>, Option<String>)> {
    let options = results.options();
    let compares = records.iter().map(cell_ticks).fold(0, i64::saturating_add) <= MAX_COMPARED;
    let list = |runner: &mut Runner, record| {
        options.stop.check()?;
        let run = StoredRun::read(results, record)?;
        let differs_in_play = compares && run.differs_in_play(runner)?;
        let (has_win_check, is_won) = (run.has_win_check(), run.won_tick().is_some());
        Ok(ListedRun { row: row(&run, differs_in_play, swept), has_win_check, is_won, differs_in_play })
    };
    let runs = records.par_iter().map_init(|| Runner::of(options), list);
    let runs: Vec<_> = options.pool()?.install(|| runs.collect::<Result<_>>())?;
    let differing = runs.iter().filter(|run| run.differs_in_play).count();
    let is_as_loaded = records.iter().any(|record| record["moves"] == 0);
    let sentences = [
        (is_as_loaded && (differing > 0 || !compares || !are_all)).then(|| {
            "These runs are as loaded. In play, a move takes away the mycos' hints and the cells' stock.".to_owned()
        }),
        (differing > 0).then(|| format!("In play, {} would go the other way.", counted(differing, "listed run"))),
    ];
    let note = sentences.into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
    Ok((runs, note))
}

fn row(run: &StoredRun<'_>, differs_in_play: bool, swept: &[&str]) -> SortableRow {
    SortableRow {
        name: run.title(),
        note: run.fault().map_or_else(|| run.facts(swept.iter().copied()), str::to_owned),
        target: run.report_command().map_or(RowTarget::Nothing, RowTarget::Command),
        cells: vec![
            Badge::entry(run.won_tick().is_some(), differs_in_play),
            Entry::whole(run.won_tick()),
            Entry::whole(Some(run.number("alive_ticks"))),
            Entry::whole(run.best_flow()),
            Entry::whole(Some(run.number("total_score"))),
        ],
    }
}

/// For a level of which no run was made, or none kept. `first` counts its first runs.
fn row_without_run(results: &Results<'_>, level: &Level, total: &Census, first: Option<&CensusRow>) -> SortableRow {
    let command = first.and_then(|row| level_replay_command(results, level, row.first_run_id as u64));
    let (note, result) = match total.evaluated {
        0 => ("", Entry::missing("not run")),
        _ => ("no run kept", Badge::entry(total.won > 0, false)),
    };
    SortableRow {
        name: printable(&level.name).into(),
        note: note.to_owned(),
        target: command.map_or(RowTarget::Nothing, RowTarget::Command),
        cells: [vec![result], vec![Entry::missing("–"); 4]].concat(),
    }
}
