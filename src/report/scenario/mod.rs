//! The page of one scenario.

mod find_solution;
mod picture;
mod player;
mod recording;
mod solution;

use askama::Template;

use super::page::{PLAYER, STYLE};
use super::parts::{Badge, BoardPicture, CellShapes, ROCK};
use crate::explain::{Explanation, ScorePart, Viewport, components, facts, start_of};
use crate::formula::Score;
use crate::sim::Summary;
use crate::sim::engine::Runner;
use crate::sim::measures::{MeasuredRun, Measures, QUALITIES};
use crate::sim::model::Scenario;
use crate::store::tables::{MeasuresRow, Table};
use crate::support::text::{counted, grouped, printable, shown_json};
use crate::support::{Error, Result, RunOptions, ShellCommand, refuse};
use crate::sweep::input::RunSpec;
use find_solution::Solving;
use player::{Player, RecordedRun, TickMark};
use solution::SolutionSection;

const MAX_CELLS: usize = 20_000;
const MAX_ROCKS: usize = 250_000;

#[derive(Template)]
#[template(path = "scenario.html")]
struct ScenarioPage {
    title: String,
    verdict: Badge,
    /// For a level, whether it is run as loaded or in play.
    start: Option<String>,
    best_flow: Option<String>,
    facts: String,
    score: String,
    explanation: Explanation,
    solution: Option<SolutionSection>,
    board: BoardPicture,
    player: Player,
    mark: Option<TickMark>,
    quality_index: String,
    qualities: Vec<Quality>,
    components: [ScorePart; 4],
    /// These two have a name, a value and a note in each row.
    measures: Vec<(&'static str, String, String)>,
    terms: Vec<(String, String, String)>,
    command: Option<ShellCommand>,
    run_flags: String,
}

struct Quality {
    name: &'static str,
    meaning: &'static str,
    value: String,
    /// In percent.
    width: f64,
}

pub(crate) fn scenario_page(spec: &RunSpec, score: &Score, options: &RunOptions) -> Result<String> {
    let runner = &mut Runner::of(options);
    let scenario = &spec.scenario;
    let ticks = spec.parameters.ticks;
    check_size(scenario, Viewport::of(scenario))?;
    let (recorded, run) = RecordedRun::new(scenario, ticks, runner)?;
    let explanation = Explanation::new(runner, scenario, ticks).ok_or(Error::Stopped)?;
    let summary = run.summary;
    let measures = run.measures.unwrap_or_default();
    let is_level = scenario.has_win_check();
    let won_tick = summary.won_tick.map(|tick| tick as u32);
    let others = &explanation.other_verdicts;
    let needs_solving = won_tick.is_none() || others.sentences().next().is_some();
    let solving = if is_level { Solving::new(spec, needs_solving, options)? } else { None };
    let view = solving.iter().flat_map(Solving::moves).fold(Viewport::of(scenario), |view, step| view.with(step.to));
    check_size(scenario, view)?;
    let player = Player::new(recorded, solving.as_ref().and_then(|solving| solving.solution.as_ref()), runner)?;
    super::page::render(&ScenarioPage {
        title: spec.title(),
        verdict: if !is_level {
            Badge::of_board(summary.stable())
        } else if others.in_other_simulator.is_some() {
            Badge::of_both_simulators(scenario.rules.simulator, won_tick.is_some())
        } else {
            Badge::of_level(won_tick, others.in_play.is_some())
        },
        start: is_level.then(|| start_of(&scenario.rules)),
        best_flow: summary.best_flow.map(grouped),
        facts: facts(scenario, ticks),
        score: grouped(summary.total_score),
        mark: mark(won_tick, &explanation),
        explanation,
        solution: solving.map(|solving| SolutionSection::new(solving, scenario, view, runner)).transpose()?,
        board: BoardPicture::live(scenario, view),
        player,
        quality_index: format!("{:.2}", measures.quality_index()),
        qualities: qualities(&measures),
        components: components(&summary),
        measures: further_measures(measures, is_level),
        terms: terms(score, spec, summary, measures),
        command: spec.replay.clone().with_whole_path().command(&spec.parameters),
        run_flags: spec.replay.flags(&spec.parameters),
    })
}

/// Whether a board of so many cells and rocks is sure to be within the limits of a page.
pub(super) fn can_be_shown(cells: usize, rocks: usize) -> bool {
    cells <= MAX_CELLS && rocks <= MAX_ROCKS
}

fn check_size(scenario: &Scenario, view: Viewport) -> Result<()> {
    for (count, most, noun) in
        [(scenario.cells.len(), MAX_CELLS, "cell"), (view.rocks(scenario).count(), MAX_ROCKS, "rock")]
    {
        if count > most {
            refuse!("a page has a limit of {}, and this one would show {}", counted(most, noun), grouped(count as u64));
        }
    }
    Ok(())
}

/// The winning tick, or else the one in which a win was nearest.
fn mark(won_tick: Option<u32>, explanation: &Explanation) -> Option<TickMark> {
    let nearest = |tick| TickMark { tick, label: format!("nearest a win in tick {tick}"), is_win: false };
    won_tick.map(TickMark::of_win).or(explanation.longest_life_ends.map(nearest))
}

fn qualities(measures: &Measures) -> Vec<Quality> {
    let quality =
        |((name, meaning), value)| Quality { name, meaning, value: format!("{value:.2}"), width: 100.0 * value };
    QUALITIES.into_iter().zip(measures.qualities).map(quality).collect()
}

fn terms(score: &Score, spec: &RunSpec, summary: Summary, measures: Measures) -> Vec<(String, String, String)> {
    let run = MeasuredRun::new(summary, measures, Some(spec.scenario.features()), Vec::new());
    let values = score.values_of(&spec.rows(0, 0, run).first_values());
    score
        .terms()
        .map(|(name, formula)| (name.to_owned(), shown_json(&values[name]), printable(formula).into()))
        .collect()
}

/// `healthy` is a kind of stability, which says nothing of a level.
fn further_measures(measures: Measures, is_level: bool) -> Vec<(&'static str, String, String)> {
    let record = MeasuresRow { run_id: 0, measures }.to_record();
    let headings = Table::Measures.defs().into_iter().skip(1 + QUALITIES.len());
    let is_shown = |name| name != "quality_index" && !(is_level && name == "healthy");
    let rows = headings.filter(|heading| is_shown(heading.name)).map(|heading| {
        let value = &record[heading.name];
        (heading.name, value.as_i64().map_or_else(|| value.to_string(), grouped), heading.help.replace('`', ""))
    });
    rows.collect()
}
