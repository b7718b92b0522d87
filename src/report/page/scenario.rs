//! The page of one scenario.

use std::borrow::Cow;

use askama::Template;
use serde::Serialize;

use super::board::{BoardPicture, CellShapes};
use super::chart::{LineChart, Series};
use super::recording::{Frame, MOST_TICKS_RECORDED, Recording};
use crate::engine::Runner;
use crate::error::{Error, Result, refuse};
use crate::measures::{Detail, DetailedRun, QUALITIES, TickRecord, TickWatcher};
use crate::query::RunSpec;
use crate::report::map::rocks_in_view;
use crate::report::scorecard::{components, facts, win_line};
use crate::report::{Section, explain};
use crate::score::Flag;
use crate::tables::{MeasuresRow, Table};
use crate::text::{counted, grouped, printable};

const MOST_CELLS: usize = 20_000;
const MOST_ROCKS: usize = 250_000;

/// A chart's title, and its value in a tick.
type Plotted = (&'static str, fn(&TickRecord) -> i64);
const PLOTTED: [Plotted; 5] = [
    ("Swaps", |tick| tick.counts.swaps as i64),
    ("Reactions", |tick| tick.counts.reactions as i64),
    ("Strain gained", |tick| tick.counts.strain() as i64),
    ("Glowing cells", |tick| tick.glowing_cells.into()),
    ("Running score", |tick| tick.total_score),
];

#[derive(Template)]
#[template(path = "scenario.html")]
struct ScenarioPage {
    title: String,
    facts: String,
    is_stable: bool,
    score: String,
    won: Option<String>,
    board: BoardPicture,
    ticks: usize,
    /// The ticks that the player has, and its data as JSON.
    recorded: usize,
    replay: String,
    qualities: Vec<Quality>,
    series: Vec<LineChart>,
    explanation: Vec<Section>,
    flags: [FlagRow; 5],
    /// These two have a name, a value and a note in each row.
    components: [(&'static str, String, String); 4],
    measures: Vec<(&'static str, String, String)>,
    command: Option<String>,
    run_flags: String,
}

struct Quality {
    name: &'static str,
    meaning: &'static str,
    value: String,
    /// In percent.
    width: f64,
}

struct FlagRow {
    name: &'static str,
    holds: bool,
    column: &'static str,
    value: String,
    requirement: String,
}

/// The data of `player.js`.
#[derive(Serialize)]
struct PlayerData<'a> {
    ticks: u32,
    frames: &'a [Frame],
    resources: Vec<Cow<'a, str>>,
    /// For each chart, its value in each recorded tick.
    series: [Vec<i64>; PLOTTED.len()],
}

pub(crate) fn scenario_page(spec: &RunSpec, runner: &mut Runner) -> Result<String> {
    let scenario = &spec.scenario;
    let ticks = spec.parameters.ticks;
    for (count, most, noun) in
        [(scenario.cells.len(), MOST_CELLS, "cell"), (rocks_in_view(scenario).count(), MOST_ROCKS, "rock")]
    {
        if count > most {
            refuse!("a page has a limit of {}, and this one would show {}", counted(most, noun), grouped(count as u64));
        }
    }
    let mut recording = Recording::new(scenario);
    let mut series = PLOTTED.map(|_| Series::new(ticks));
    let mut first_ticks = Vec::new();
    let plotter = TickWatcher::new(|record| {
        series.iter_mut().zip(PLOTTED).for_each(|(series, (_, value))| series.add(record.tick, value(&record)));
        first_ticks.extend((first_ticks.len() < MOST_TICKS_RECORDED).then_some(record));
    });
    let detailed = DetailedRun::new(runner, scenario, ticks, Detail::MEASURES, Some(&mut (&mut recording, plotter)));
    let (detailed, explanation) = detailed.zip(explain(runner, scenario, ticks)).ok_or(Error::Stopped)?;
    let summary = detailed.summary;
    let measures = detailed.measures.unwrap_or_default();

    let flags = Flag::ALL.map(|flag| {
        let condition = summary.condition(flag);
        FlagRow {
            name: flag.name(),
            holds: summary.has(flag),
            column: condition.column,
            value: grouped(condition.value),
            requirement: condition.requirement(),
        }
    });
    let qualities = QUALITIES.iter().zip(measures.qualities);
    let qualities = qualities.map(|(&(name, meaning), value)| Quality {
        name,
        meaning,
        value: format!("{value:.2}"),
        width: 100.0 * value,
    });
    let record = MeasuresRow { run_id: 0, measures }.to_record();
    let others = Table::Measures.headings().into_iter().skip(1 + QUALITIES.len()).map(|heading| {
        let value = &record[heading.name];
        (heading.name, value.as_i64().map_or_else(|| value.to_string(), grouped), heading.help.replace('`', ""))
    });
    let recorded = recording.frames.len() - 1;
    let replay = serde_json::to_string(&PlayerData {
        ticks,
        frames: &recording.frames,
        resources: scenario.resources.iter().map(|name| printable(name)).collect(),
        series: PLOTTED.map(|(_, value)| first_ticks[..recorded].iter().map(value).collect()),
    });
    super::render(&ScenarioPage {
        title: spec.title(),
        facts: facts(scenario, ticks),
        is_stable: summary.stable(),
        score: grouped(summary.total_score),
        won: win_line(scenario, &summary),
        board: BoardPicture::live(scenario),
        ticks: ticks as usize,
        recorded,
        // With no "<" left, nothing in it can end the script element.
        replay: replay.map_err(|cause| Error::system("cannot draw the page", cause))?.replace('<', "\\u003c"),
        qualities: qualities.collect(),
        series: series.iter().zip(PLOTTED).map(|(series, (title, _))| series.chart(title)).collect(),
        explanation,
        flags,
        components: components(&summary).map(|(name, value, note)| (name, grouped(value), note)),
        measures: others.collect(),
        command: spec.replay.clone().with_whole_path().command(&spec.parameters).map(|command| command.to_string()),
        run_flags: spec.replay.flags(&spec.parameters),
    })
}
