//! The page of one scenario.

use serde_json::{Value as Json, json};

use super::board::board;
use super::chart::Series;
use super::recording::{MOST_TICKS_RECORDED, Recording};
use crate::engine::Runner;
use crate::error::{Error, Result, refuse};
use crate::measures::{Detail, DetailedRun, QUALITIES, TickRecord, TickWatcher};
use crate::query::RunSpec;
use crate::report::explain;
use crate::report::map::rocks_in_view;
use crate::report::scorecard::{components, facts, win_line};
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

pub(crate) fn scenario_page(spec: &RunSpec, runner: &mut Runner) -> Result<String> {
    let scenario = &spec.scenario;
    let ticks = spec.parameters.ticks;
    let mut recording = Recording::default();
    for (count, most, noun) in
        [(scenario.cells.len(), MOST_CELLS, "cell"), (rocks_in_view(scenario).count(), MOST_ROCKS, "rock")]
    {
        if count > most {
            refuse!("a page has a limit of {}, and this one would show {}", counted(most, noun), grouped(count as u64));
        }
    }
    let mut series = PLOTTED.map(|_| Series::new(ticks));
    let mut first_ticks = Vec::new();
    let plotter = TickWatcher::new(|record| {
        series.iter_mut().zip(PLOTTED).for_each(|(series, (_, value))| series.add(record.tick, value(&record)));
        first_ticks.extend((first_ticks.len() < MOST_TICKS_RECORDED).then_some(record));
    });
    let detailed = DetailedRun::new(runner, scenario, ticks, Detail::MEASURES, (&mut recording, plotter));
    let (detailed, explanation) = detailed.zip(explain(runner, scenario, ticks)).ok_or(Error::Stopped)?;
    let summary = detailed.summary;
    let measures = detailed.measures.unwrap_or_default();

    let flags = Flag::ALL.map(|flag| {
        let condition = summary.condition(flag);
        json!({ "name": flag.name(), "holds": summary.has(flag), "column": condition.column, "value": grouped(condition.value), "requirement": condition.requirement() })
    });
    let qualities = QUALITIES.iter().zip(measures.qualities);
    let qualities = qualities.map(|((name, meaning), value)| json!({ "name": name, "meaning": meaning, "value": format!("{value:.2}"), "width": 100.0 * value }));
    let record = MeasuresRow { run_id: 0, measures }.to_record();
    let others = Table::Measures.headings().into_iter().skip(1 + QUALITIES.len()).map(|heading| {
        let value = &record[heading.name];
        json!([heading.name, value.as_i64().map_or_else(|| value.to_string(), grouped), heading.help.replace('`', "")])
    });
    let recorded = recording.frames.len() - 1;
    let replay = json!({
        "ticks": ticks, "frames": recording.frames, "resources": scenario.resources.iter().map(|name| printable(name)).collect::<Vec<_>>(),
        "series": PLOTTED.map(|(_, value)| first_ticks[..recorded].iter().map(value).collect::<Json>()),
    });
    let context = json!({
        "title": spec.origin.title(), "facts": facts(scenario, ticks), "command": spec.command(),
        "run_flags": spec.replay.flags(&spec.parameters), "stable": summary.stable(), "won": win_line(scenario, &summary),
        "score": grouped(summary.total_score), "components": components(&summary).map(|(name, value, note)| json!([name, grouped(value), note])),
        "flags": flags, "qualities": qualities.collect::<Json>(), "measures": others.collect::<Json>(), "explanation": explanation,
        "board": board(scenario, &detailed.states), "series": series.iter().zip(PLOTTED).map(|(series, (title, _))| series.chart(title)).collect::<Json>(),
        "recorded": recorded, "ticks": ticks,
        // With no "<" left, nothing in it can end the script element.
        "replay": replay.to_string().replace('<', "\\u003c"),
    });
    super::render("scenario.html", &context)
}
