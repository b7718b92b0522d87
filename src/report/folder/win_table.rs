//! The wins of a sweep over levels, level by setting. A *setting* is one combination of the parameters' values.

use std::collections::BTreeMap;

use super::heat_map::{HeatCell, HeatLine, HeatMap};
use super::win_cells::{WinCells, setting_in_words, wins};
use crate::store::tables::TableSource;
use crate::store::tables::{Census, CensusRow};
use crate::support::Result;
use crate::support::text::{Percents, counted, grouped, joined, listed, printable};
use crate::sweep::Results;
use crate::sweep::plan::Numbering;

const MAX_SETTINGS: usize = 16;
const MAX_LEVELS: usize = 1_000;
const BEST_NAMED: usize = 2;

pub(super) struct WinTable {
    /// A sentence that names the settings with the most wins, if not all have as many.
    pub best: Option<String>,
    /// What it leaves out.
    pub notes: Vec<String>,
    pub map: HeatMap,
}

impl WinTable {
    /// `census` has one row for each combination. Scenarios without a win check are left out. `None` if there is
    /// only one setting, or no run.
    pub(super) fn new(
        results: &Results<'_>,
        numbering: &Numbering,
        census: &[CensusRow],
        percents: Percents,
    ) -> Result<Option<Self>> {
        let plan = &numbering.plan;
        let levels: Vec<_> = (0..plan.levels.len()).filter(|&at| plan.levels[at].scenario.has_win_check()).collect();
        let cells = census.iter().map(|row| (numbering.level_and_setting(row.combination), row));
        let cells: BTreeMap<_, _> = cells.filter(|((level, _), _)| levels.binary_search(level).is_ok()).collect();
        let mut totals = BTreeMap::<usize, Census>::new();
        for (&(_, setting), row) in &cells {
            totals.entry(setting).or_default().add(row.census);
        }

        if plan.lists.swept().next().is_none() || totals.is_empty() {
            return Ok(None);
        }
        let mut ranked: Vec<_> = totals.keys().copied().collect();
        ranked.sort_by(|a, b| totals[b].share_won().total_cmp(&totals[a].share_won()));
        let (shown, settings_note) = settings_shown(numbering, &ranked, &totals);
        let win_cells = WinCells::new(results, numbering, census, percents)?;
        let mut lines = Vec::new();
        if levels.len() > 1 {
            let cells = shown.iter().map(|setting| win_cells.of_all_levels(&totals[setting])).collect();
            lines.push(HeatLine { label: "all levels".to_owned(), cells });
        }
        for &level in levels.iter().take(MAX_LEVELS) {
            results.options().stop.check()?;
            let cell =
                |&at: &usize| cells.get(&(level, at)).map_or_else(HeatCell::without_runs, |row| win_cells.of(row));
            let label = printable(&plan.levels[level].name).into();
            lines.push(HeatLine { label, cells: shown.iter().map(cell).collect() });
        }
        let swept: Vec<_> = plan.lists.swept().map(|(parameter, _)| parameter.name.to_owned()).collect();
        let has_frames = lines.iter().flat_map(|line| &line.cells).any(|cell| cell.is_framed);
        let notes = [
            settings_note,
            (levels.len() > MAX_LEVELS).then(|| {
                format!("Of {}, these are the first {}.", counted(levels.len(), "level"), grouped(MAX_LEVELS as u64))
            }),
        ];
        Ok(Some(Self {
            best: best_settings(numbering, &ranked, &totals),
            notes: notes.into_iter().flatten().collect(),
            map: HeatMap {
                rows: "level".to_owned(),
                columns: swept.join(", "),
                labels: shown
                    .iter()
                    .map(|&at| listed(plan.values_of_setting(at).map(|(_, value)| value.to_string()), usize::MAX))
                    .collect(),
                lines,
                key: ["never won", "always won"].map(str::to_owned),
                frame_key: has_frames.then(|| format!("the level's own {}", joined(swept))),
            },
        }))
    }
}

/// The columns, in the order of their values, and a sentence if they are not all. `ranked` has the settings with the most
/// wins first.
fn settings_shown(
    numbering: &Numbering,
    ranked: &[usize],
    totals: &BTreeMap<usize, Census>,
) -> (Vec<usize>, Option<String>) {
    let all = counted(ranked.len(), "setting");
    let (count, note) = match ranked.iter().filter(|setting| totals[setting].won > 0).count() {
        _ if ranked.len() <= MAX_SETTINGS => (ranked.len(), None),
        0 => (MAX_SETTINGS, Some(format!("None of the {all} wins. These are the first {MAX_SETTINGS}."))),
        winning @ ..=MAX_SETTINGS => (winning, Some(format!("The others of the {all} never win."))),
        _ => (MAX_SETTINGS, Some(format!("Of {all}, these {MAX_SETTINGS} win most often."))),
    };
    let orders: Vec<_> = numbering.plan.lists.swept().map(|(_, values)| values.ascending_positions()).collect();
    let mut shown = ranked[..count].to_vec();
    shown.sort_by_cached_key(|&setting| {
        let positions = numbering.plan.positions_of_setting(setting).into_iter().zip(&orders);
        positions.map(|(at, order)| order.iter().position(|&other| other == at)).collect::<Vec<_>>()
    });
    (shown, note)
}

/// `ranked` has the settings with the most wins first.
fn best_settings(numbering: &Numbering, ranked: &[usize], totals: &BTreeMap<usize, Census>) -> Option<String> {
    let first = &totals[ranked.first()?];
    let best = ranked.iter().take_while(|setting| totals[setting].share_won() == first.share_won());
    let named = |&setting: &usize| setting_in_words(numbering, setting);
    let count = Some(best.clone().count()).filter(|&count| count < ranked.len())?;
    let others = (count > BEST_NAMED).then(|| counted(count - BEST_NAMED, "other setting"));
    let names: Vec<_> = best.take(BEST_NAMED).map(named).chain(others).collect();
    Some(format!("The most wins, {}, are at {}.", wins(first), names.join(", and at ")))
}
