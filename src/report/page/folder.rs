//! The page of a folder. Its rows are summed up as they stream by, so the page's size does not depend on their number.

use askama::Template;
use serde_json::Value as Json;

use super::card::Card;
use super::chart::BarChart;
use super::digest::Digest;
use super::effects::EffectsSection;
use super::funnel::Funnel;
use super::percents::Percents;
use crate::engine::Runner;
use crate::error::Result;
use crate::folder::Purpose;
use crate::query::{CheckedFolder, Order};
use crate::report::advice::Advice;
use crate::report::{Overview, wins};
use crate::sweep::Numbering;
use crate::tables::{Census, CensusRow};
use crate::text::{counted, listed, shown_json, shown_path, some_of};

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
    funnel: Funnel,
    advice: Option<Advice>,
    /// Only a sweep has any.
    effects: Option<EffectsSection>,
    gallery: Vec<Card>,
    components: Vec<BarChart>,
    qualities: Vec<BarChart>,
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
        funnel: Funnel::new(&total, percents),
        advice: numbering.as_ref().and_then(|numbering| Overview::new(numbering, &census).advice()),
        effects,
        gallery: digest.best.iter().map(|record| Card::new(results, record, &swept, runner)).collect::<Result<_>>()?,
        components: digest.components,
        qualities: digest.qualities,
    })
}
