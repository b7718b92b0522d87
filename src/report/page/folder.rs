//! The page of a folder. Its rows are summed up as they stream by, so the page's size does not depend on their number.

use askama::Template;
use serde_json::Value as Json;

use super::board::BoardPicture;
use super::chart::BarChart;
use super::effects::EffectsSection;
use super::histogram::{Histogram, ShareHistogram};
use super::percents::Percents;
use super::verdict::Verdict;
use crate::engine::Runner;
use crate::error::{ErrorKind, Result};
use crate::folder::Purpose;
use crate::measures::QUALITIES;
use crate::query::{CheckedFolder, Field, Leaders, Order, Replay, RunSpec};
use crate::report::advice::Advice;
use crate::report::{Overview, wins};
use crate::sweep::Numbering;
use crate::tables::{Census, CensusRow, Record, RunRow, Table};
use crate::text::{counted, grouped, listed, shown_json, shown_path, some_of};

const GALLERY: usize = 12;
/// A board is drawn in the gallery if it has no more cells and rocks than these, and its replay takes no more cell-ticks.
const MOST_CELLS_DRAWN: i64 = 2_500;
const MOST_ROCKS_DRAWN: i64 = 10_000;
const MOST_REPLAYED: i64 = 20_000_000;

/// The scan's fields: the two that rank, and then those whose distribution is shown.
const RANKING: [&str; 2] = ["stable", "total_score"];
const RUN_COLUMNS: [&str; 6] =
    ["total_score", "reaction_score", "flow_diversity_score", "settlement_score", "strain_penalty", "strained_cells"];
const MEASURE_COLUMNS: [&str; 7] =
    ["extended_score", "resilience", "repairs", "autonomy", "hoarding", "dead_loops", "failed_swaps"];

#[derive(Template)]
#[template(path = "folder.html")]
struct FolderPage {
    title: String,
    summary: String,
    unfinished: Option<String>,
    /// How many runs have rows, unless all do.
    kept: Option<String>,
    /// The plan's keys and values.
    plan: Vec<(String, String)>,
    funnel: Vec<FunnelStep>,
    advice: Option<Advice>,
    /// Only a sweep has any.
    effects: Option<EffectsSection>,
    gallery: Vec<Card>,
    components: Vec<BarChart>,
    qualities: Vec<BarChart>,
}

struct FunnelStep {
    name: &'static str,
    meaning: &'static str,
    count: String,
    share: String,
    /// In percent.
    width: f64,
}

/// One of the best boards.
struct Card {
    title: String,
    score: String,
    verdict: Verdict,
    facts: String,
    board: Option<BoardPicture>,
    /// Why its scenario cannot be had, if it cannot.
    fault: Option<String>,
    command: Option<String>,
}

/// All that the page takes from the rows.
struct Digest {
    components: Vec<BarChart>,
    qualities: Vec<BarChart>,
    best: Vec<Record>,
}

/// `of` is the column or formula whose effects it shows.
pub(crate) fn folder_page(results: &CheckedFolder<'_>, of: &Order, runner: &mut Runner) -> Result<String> {
    let folder = results.folder;
    let census = CensusRow::by_combination(folder.census(&results.contents.parts)?);
    let missing = results.contents.missing(&folder.manifest.all_runs());
    let numbering = (folder.manifest.purpose == Purpose::Sweep).then(|| Numbering::stored(folder)).transpose()?;
    let effects = numbering.as_ref().map(|numbering| EffectsSection::new(results, numbering, of)).transpose()?;
    let digest = Digest::new(results)?;
    let mut total = Census::default();
    census.iter().for_each(|row| total.add(row.census));

    let percents = effects.as_ref().map_or_else(Percents::default, |effects| effects.percents);
    let step = |name, meaning, count: u64| FunnelStep {
        name,
        meaning,
        count: grouped(count),
        share: percents.of(count, total.evaluated),
        width: 100.0 * count as f64 / total.evaluated.max(1) as f64,
    };
    let mut funnel = vec![step("all runs", "Every run that was made", total.evaluated)];
    funnel.extend(total.funnel().into_iter().map(|(flag, count)| step(flag.name(), flag.meaning(), count)));
    let value = |json: &Json| {
        // A level is listed as an object, with its name.
        let item = |item: &Json| shown_json(item.get("name").unwrap_or(item));
        json.as_array().map_or_else(|| shown_json(json), |items| listed(items.iter().map(item), 16))
    };
    let swept = numbering.as_ref().map(|numbering| numbering.plan.swept_columns()).unwrap_or_default();
    let stable = some_of(total.stable, total.evaluated, "run");
    let has_win_check = numbering.as_ref().is_some_and(|numbering| numbering.plan.has_win_check());
    let won = if has_win_check { format!("{} ", wins::headline(&total)) } else { String::new() };
    let is_unfinished = missing > 0 && numbering.is_some();
    super::render(&FolderPage {
        title: shown_path(&folder.path),
        summary: format!("{won}{stable} stable ({}).", percents.of(total.stable, total.evaluated)),
        unfinished: is_unfinished.then(|| format!("This sweep is unfinished: it lacks {}.", counted(missing, "run"))),
        kept: (total.kept < total.evaluated).then(|| counted(total.kept, "kept run")),
        plan: folder.manifest.plan.iter().map(|(key, json)| (key.clone(), value(json))).collect(),
        funnel,
        advice: numbering.as_ref().and_then(|numbering| Overview::new(numbering, &census).advice()),
        effects,
        gallery: digest.best.iter().map(|record| card(results, record, &swept, runner)).collect::<Result<_>>()?,
        components: digest.components,
        qualities: digest.qualities,
    })
}

impl Digest {
    fn new(results: &CheckedFolder<'_>) -> Result<Self> {
        let has_measures = results.folder.manifest.has(Table::Measures);
        let wholes: Vec<_> =
            RUN_COLUMNS.into_iter().chain(MEASURE_COLUMNS.into_iter().filter(|_| has_measures)).collect();
        let shares: Vec<_> = QUALITIES.into_iter().filter(|_| has_measures).collect();
        let names = RANKING.into_iter().chain(wholes.iter().copied()).chain(shares.iter().map(|&(name, _)| name));
        let fields = names.map(Field::named).collect::<Result<Vec<_>>>()?;
        let orders: Vec<_> =
            fields[..RANKING.len()].iter().map(|&field| Order { formula: field.into(), lowest_first: false }).collect();

        let mut leaders = Leaders::new(&orders, GALLERY);
        let mut histograms: Vec<_> = wholes.iter().map(|_| Histogram::new()).collect();
        let mut share_histograms = vec![ShareHistogram::default(); shares.len()];
        results.scan(&fields, &[], &mut |row| {
            leaders.consider(row);
            let mut values = (RANKING.len()..fields.len()).map(|field| row.get(field));
            histograms
                .iter_mut()
                .zip(&mut values)
                .for_each(|(histogram, value)| value.whole().into_iter().for_each(|value| histogram.add(value)));
            share_histograms
                .iter_mut()
                .zip(values)
                .for_each(|(histogram, value)| value.real().into_iter().for_each(|value| histogram.add(value)));
            Ok(())
        })?;
        let components =
            histograms.into_iter().zip(wholes).filter_map(|(histogram, name)| histogram.chart(name)).collect();
        let qualities = share_histograms
            .iter()
            .zip(shares)
            .filter_map(|(histogram, (name, meaning))| histogram.chart(meaning, name))
            .collect();
        Ok(Self { components, qualities, best: results.fetch(&leaders.finish())? })
    }
}

fn card(results: &CheckedFolder<'_>, record: &Record, swept: &[&str], runner: &mut Runner) -> Result<Card> {
    let (origin, parameters) = RunRow::inputs_of(record);
    let number = |key: &str| record[key].as_i64().unwrap_or(0);
    let is_drawn = number("cells") <= MOST_CELLS_DRAWN
        && number("rocks") <= MOST_ROCKS_DRAWN
        && number("cells") * number("ticks") <= MOST_REPLAYED;
    let fault = match results.folder.check_replayable(&results.contents.parts, record) {
        Err(error) if error.kind() == ErrorKind::Invalid => Some(error.to_string()),
        checked => checked.map(|()| None)?,
    };
    let mut draw = || BoardPicture::of_strain(&RunSpec::from_row(results, record)?.scenario, parameters.ticks, runner);
    let board = (is_drawn && fault.is_none()).then(&mut draw).transpose()?;
    let command = fault
        .is_none()
        .then(|| Replay::of_row(results.folder, record))
        .transpose()?
        .and_then(|replay| replay.with_whole_path().command(&parameters));
    let facts =
        swept.iter().chain(&["strained_cells", "run_id"]).map(|&key| format!("{key} {}", shown_json(&record[key])));
    Ok(Card {
        title: origin.title(),
        score: grouped(number("total_score")),
        verdict: Verdict::of_board(record["stable"] == true),
        facts: facts.collect::<Vec<_>>().join(" · "),
        board,
        fault,
        command: command.map(|command| command.to_string()),
    })
}
