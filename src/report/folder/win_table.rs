//! The wins of a sweep over levels, level by setting. A *setting* is one combination of the parameters' values.

use std::collections::BTreeMap;

use super::heat_map::{HeatCell, HeatLine, HeatMap};
use crate::store::tables::{Census, CensusRow};
use crate::support::text::{Percents, counted, grouped, listed, printable};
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

/// "3 of 4".
pub(super) fn wins(census: &Census) -> String {
    format!("{} of {}", grouped(census.won), grouped(census.evaluated))
}

impl WinTable {
    /// `census` has one row for each combination. Scenarios without a win check are left out. `None` if there is
    /// only one setting, or no run.
    pub(super) fn new(numbering: &Numbering, census: &[CensusRow], percents: Percents) -> Option<Self> {
        let plan = &numbering.plan;
        let levels: Vec<_> = (0..plan.levels.len()).filter(|&at| plan.levels[at].scenario.has_win_check()).collect();
        let cells = census.iter().map(|row| (numbering.level_and_setting(row.combination), &row.census));
        let cells: BTreeMap<_, _> = cells.filter(|((level, _), _)| levels.binary_search(level).is_ok()).collect();
        let mut totals = BTreeMap::<usize, Census>::new();
        for (&(_, setting), &census) in &cells {
            totals.entry(setting).or_default().add(*census);
        }

        if plan.lists.swept().next().is_none() || totals.is_empty() {
            return None;
        }
        let mut ranked: Vec<_> = totals.keys().copied().collect();
        ranked.sort_by(|a, b| totals[b].share_won().total_cmp(&totals[a].share_won()));
        let (shown, settings_note) = settings_shown(numbering, &ranked, &totals);
        let cell =
            |census: &Census, text: String| HeatCell::new(text, census.share_won(), format!("won: {}", wins(census)));
        let level_cell = |census: &&Census| match (plan.count, census.won) {
            (1, 0) => cell(census, "✗".to_owned()),
            (1, _) => cell(census, "✓".to_owned()),
            _ => cell(census, percents.show(census.share_won())),
        };
        let line = |level: usize| HeatLine {
            label: printable(&plan.levels[level].name).into(),
            cells: shown
                .iter()
                .map(|&at| cells.get(&(level, at)).map_or_else(HeatCell::without_runs, level_cell))
                .collect(),
        };
        let all_levels = (levels.len() > 1).then(|| HeatLine {
            label: "all levels".to_owned(),
            cells: shown
                .iter()
                .map(|setting| cell(&totals[setting], percents.show(totals[setting].share_won())))
                .collect(),
        });
        let notes = [
            settings_note,
            (levels.len() > MAX_LEVELS).then(|| {
                format!("Of {}, these are the first {}.", counted(levels.len(), "level"), grouped(MAX_LEVELS as u64))
            }),
        ];
        Some(Self {
            best: best_settings(numbering, &ranked, &totals),
            notes: notes.into_iter().flatten().collect(),
            map: HeatMap {
                rows: "level".to_owned(),
                columns: listed(plan.lists.swept().map(|(parameter, _)| parameter.name.to_owned()), usize::MAX),
                labels: shown
                    .iter()
                    .map(|&at| listed(plan.values_of_setting(at).map(|(_, value)| value.to_string()), usize::MAX))
                    .collect(),
                lines: all_levels.into_iter().chain(levels.iter().copied().take(MAX_LEVELS).map(line)).collect(),
                key: ["never won", "always won"].map(str::to_owned),
            },
        })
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
    let named = |&setting: &usize| {
        let values = numbering.plan.values_of_setting(setting);
        values.map(|(name, value)| format!("{name} {value}")).collect::<Vec<_>>().join(" and ")
    };
    let count = Some(best.clone().count()).filter(|&count| count < ranked.len())?;
    let others = (count > BEST_NAMED).then(|| counted(count - BEST_NAMED, "other setting"));
    let names: Vec<_> = best.take(BEST_NAMED).map(named).chain(others).collect();
    Some(format!("The most wins, {}, are at {}.", wins(first), names.join(", and at ")))
}
