//! The page of results, in a folder or in memory. Their rows are summed up as they stream by, so the page's size does not depend on their number.
//!
//! `digest.rs` makes that pass. Each other file works out one part of the page, which `templates/folder.html` puts together.

mod card;
mod digest;
mod effects;
mod findings;
mod funnel;
mod heat_map;
mod histogram;
mod level_runs;
mod stored_run;
mod term_charts;
mod win_cells;
mod win_list;
mod win_table;

use askama::Template;
use serde_json::Value as Json;

use super::page::{STYLE, TABLES};
use super::parts::BarChart;
use crate::analysis::ranking::LevelRows;
use crate::formula::{FINAL, Order, Score};
use crate::sim::engine::Runner;
use crate::store::folder::Folder;
use crate::store::tables::{Census, Record, Table, TableSource};
use crate::support::Result;
use crate::support::text::{Percents, counted, listed, printable, shown_json, shown_path, some_of};
use crate::sweep::Results;
use crate::sweep::plan::Numbering;
use crate::sweep::summary::{Advice, QualitySummary, StrainDecline};
use card::Card;
use digest::Digest;
use effects::EffectsSection;
use funnel::Funnel;
use term_charts::term_charts;
use win_list::WinList;
use win_table::WinTable;

#[derive(Template)]
#[template(path = "folder.html")]
struct FolderPage {
    title: String,
    /// A sentence on how many runs are won if any can be, and else on how many are stable.
    summary: String,
    /// A sentence that names the best settings.
    best: Option<String>,
    quality: Option<QualitySummary>,
    /// Only a folder has files from which a command can replay a level.
    is_in_a_folder: bool,
    unfinished: Option<String>,
    older_measures: Option<String>,
    /// What it means for the page that not all runs have rows, if they do not.
    kept: Option<String>,
    /// The plan's keys and values.
    plan: Vec<(String, String)>,
    win_table: Option<WinTable>,
    win_list: Option<WinList>,
    funnel: Funnel,
    /// Sentences, if the share with `low_strain` is still falling.
    decline: Option<String>,
    advice: Option<Advice>,
    /// Only a sweep has any.
    effects: Option<EffectsSection>,
    gallery_title: String,
    is_ranked_by_formula: bool,
    gallery: Vec<Card>,
    /// A score's terms with their formulas, and their distributions.
    terms: Vec<(String, String)>,
    term_charts: Vec<BarChart>,
    components: Vec<BarChart>,
    qualities: Vec<BarChart>,
    has_measures: bool,
}

/// `of` is the column or formula whose effects it shows, and by which it ranks the boards, instead of the usual one.
/// `mark` is the same for its crossings.
pub(crate) fn folder_page(
    results: &Results<'_>,
    of: Option<&Order>,
    mark: Option<f64>,
    score: &Score,
) -> Result<String> {
    let manifest = results.manifest();
    let census = results.census()?;
    let total = Census::total(&census);
    let numbering = results.numbering()?;
    let sweep = numbering.as_deref();
    let level_sweep = sweep.filter(|sweep| sweep.plan.has_win_check());

    // Levels that are only run once each have nothing that the list does not say.
    let has_effects =
        |sweep: &&Numbering| of.is_some() || sweep.plan.uses_seeds() || sweep.plan.lists.swept().next().is_some();
    let effects = sweep.filter(has_effects).map(|sweep| EffectsSection::new(results, sweep, of, mark)).transpose()?;
    let percents = effects.as_ref().map_or_else(Percents::default, |effects| effects.percents);
    let win_table = level_sweep.map(|sweep| WinTable::new(results, sweep, &census, percents)).transpose()?.flatten();
    let levels = LevelRows::of(results)?.unwrap_or_default();
    let win_list = match sweep {
        None => WinList::of_files(results, &levels)?,
        Some(_) => level_sweep.map(|sweep| WinList::of_levels(results, sweep, &census)).transpose()?,
    };
    let best = if level_sweep.is_some() && of.is_none() {
        win_table.as_ref().and_then(|table| table.best.clone())
    } else {
        effects.as_ref().and_then(|effects| effects.best_sentence.clone())
    };
    let digest = Digest::new(results, &levels.filters, win_list.is_some(), of)?;

    let runs_that_are =
        |count, runs, what: &str| format!("{} {what} ({}).", some_of(count, runs, "run"), percents.of(count, runs));
    let missing = sweep.map(|_| results.missing()).filter(|&missing| missing > 0);
    let swept = sweep.map(|sweep| sweep.plan.swept_columns()).unwrap_or_default();
    let all_runs = manifest.all_runs();
    let quality = if manifest.has_current_measures() { QualitySummary::read(results, &all_runs)? } else { None };
    let runner = &mut Runner::of(results.options());
    super::page::render(&FolderPage {
        title: results.folder().map_or_else(|| "Results".to_owned(), |folder| shown_path(&folder.path)),
        summary: match &win_list {
            Some(list) => runs_that_are(list.won, list.runs, "won"),
            None => runs_that_are(total.stable, total.evaluated, "stable"),
        },
        // Those that are still to run may be better.
        best: if missing.is_none() { best } else { None },
        quality,
        is_in_a_folder: results.folder().is_some(),
        older_measures: results.folder().and_then(Folder::older_measures).map(|(note, _)| note + "."),
        unfinished: missing.map(|missing| format!("This sweep is unfinished: it lacks {}.", counted(missing, "run"))),
        kept: (total.kept < total.evaluated).then(|| match total.kept {
            0 => "No run was kept, so there are no scores, distributions or boards to show.".to_owned(),
            kept => format!(
                "Counts and shares are of all runs. Scores, distributions and boards are of the {} only.",
                counted(kept, "kept run")
            ),
        }),
        plan: shown_plan(&manifest.plan),
        win_table,
        win_list,
        funnel: Funnel::new(&total, percents),
        decline: sweep.and_then(|sweep| StrainDecline::of(sweep, &census)).map(|decline| decline.to_text(percents)),
        advice: sweep.and_then(|sweep| Advice::new(sweep, &census, &total)),
        effects,
        gallery_title: match of {
            Some(of) if of.formula.key() == FINAL && !of.lowest_first => "The best boards by your score".to_owned(),
            Some(of) => format!("The {} boards for {}", of.superlative(), printable(&of.formula.key())),
            None => "The best boards".to_owned(),
        },
        is_ranked_by_formula: of.is_some(),
        gallery: digest
            .best
            .iter()
            .map(|record| Card::new(results, record, &swept, of, runner))
            .collect::<Result<_>>()?,
        terms: score.terms().map(|(name, formula)| (name.to_owned(), printable(formula).into())).collect(),
        term_charts: term_charts(results, score)?,
        components: digest.components,
        qualities: digest.qualities,
        has_measures: manifest.has(Table::Measures),
    })
}

fn shown_plan(plan: &Record) -> Vec<(String, String)> {
    // A level is listed as an object, with its name.
    let item = |item: &Json| shown_json(item.get("name").unwrap_or(item));
    let value = |json: &Json| match json {
        Json::Array(items) => listed(items.iter().map(item), 16),
        Json::String(list) => listed(list.split(", ").map(|item| printable(item).into()), 16),
        other => shown_json(other),
    };
    plan.iter().map(|(key, json)| (key.clone(), value(json))).collect()
}
