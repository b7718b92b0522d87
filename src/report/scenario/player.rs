//! The part of a scenario's page that replays its run: the data of the player, and the charts that follow it.

use std::borrow::Cow;

use serde::Serialize;

use super::find_solution::Solution;
use super::recording::{Frame, MAX_TICKS_RECORDED, Recording};
use crate::report::parts::{LineChart, Series};
use crate::sim::engine::{Runner, TickRecord, TickWatcher};
use crate::sim::measures::{ExtraTables, MeasuredRun, add_resilience};
use crate::sim::model::Scenario;
use crate::support::text::printable;
use crate::support::{Error, Result};

/// A chart's title, and its value in a tick.
type Plotted = (&'static str, fn(&TickRecord) -> i64);
const PLOTTED: [Plotted; 5] = [
    ("Swaps", |tick| tick.counts.swaps as i64),
    ("Reactions", |tick| tick.counts.reactions as i64),
    ("Strain gained", |tick| tick.counts.strain() as i64),
    ("Glowing cells", |tick| tick.glowing_cells.into()),
    ("Running score", |tick| tick.total_score),
];
const ALIVE: Plotted = ("Circuit alive", |tick| tick.alive.into());

pub(super) struct Player {
    pub ticks: u32,
    /// The ticks that it can show, which are the first of the run.
    pub recorded: u32,
    /// A [`PlayerData`] as JSON.
    pub data: String,
    /// A run of no ticks has none.
    pub charts: Vec<LineChart>,
    /// The win of the run after the solution's last move.
    pub won_mark: Option<TickMark>,
}

/// All that is seen of the page's own run.
pub(super) struct RecordedRun<'a> {
    scenario: &'a Scenario,
    ticks: u32,
    frames: Vec<Frame>,
    /// For each chart, its value in each recorded tick.
    series: Vec<Vec<i64>>,
    charts: Vec<LineChart>,
}

/// The `Replay` of `player.js`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PlayerData<'a> {
    ticks: u32,
    frames: &'a [Frame],
    won_frames: &'a [Frame],
    won_tick: u32,
    resources: Vec<Cow<'a, str>>,
    fees: Vec<u32>,
    series: Vec<Vec<i64>>,
}

/// A tick that is marked on the slider and the charts.
pub(super) struct TickMark {
    pub tick: u32,
    pub label: String,
    pub is_win: bool,
}

impl TickMark {
    pub(super) fn of_win(tick: u32) -> Self {
        Self { tick, label: format!("won in tick {tick}"), is_win: true }
    }

    /// How far it is along so many ticks, from 0 to 1.
    pub(super) fn share_of(&self, ticks: &u32) -> f64 {
        f64::from(self.tick) / f64::from(*ticks.max(&1))
    }
}

impl<'a> RecordedRun<'a> {
    /// Makes the run, and gives its measures too.
    pub(super) fn new(scenario: &'a Scenario, ticks: u32, runner: &mut Runner) -> Result<(Self, MeasuredRun)> {
        let mut plotted = PLOTTED.to_vec();
        if scenario.has_win_check() {
            plotted.insert(0, ALIVE);
        }
        let mut recording = Recording::new(scenario);
        let mut series = vec![Series::new(ticks); plotted.len()];
        let mut first_ticks = Vec::new();
        let plotter = TickWatcher::new(|record| {
            for (series, (_, value)) in series.iter_mut().zip(&plotted) {
                series.add(record.tick, value(&record));
            }
            if first_ticks.len() < MAX_TICKS_RECORDED {
                first_ticks.push(record);
            }
        });
        let run = MeasuredRun::observed(runner, scenario, ticks, ExtraTables::MEASURES, &mut (&mut recording, plotter));
        let mut run = run.ok_or(Error::Stopped)?;
        add_resilience(runner, &[(scenario, ticks)], std::slice::from_mut(&mut run)).ok_or(Error::Stopped)?;

        first_ticks.truncate(recording.frames.len() - 1);
        let mut charts = Vec::new();
        if ticks > 0 {
            charts.extend(series.iter().zip(&plotted).map(|(series, (title, _))| series.chart(title)));
        }
        let series = plotted.iter().map(|(_, value)| first_ticks.iter().map(value).collect()).collect();
        Ok((Self { scenario, ticks, frames: recording.frames, series, charts }, run))
    }
}

impl Player {
    /// If the `solution` has moves, it also replays the run after those.
    pub(super) fn new(run: RecordedRun<'_>, solution: Option<&Solution>, runner: &mut Runner) -> Result<Self> {
        let RecordedRun { scenario, ticks, frames, series, charts } = run;
        let recorded = frames.len() as u32 - 1;
        let solution = solution.filter(|solution| !solution.moves.is_empty());
        let mut won_frames = Vec::new();
        if let Some(Solution { played, .. }) = solution {
            let mut recording = Recording::new(played);
            runner.observe(played, recorded, &mut recording).ok_or(Error::Stopped)?;
            won_frames = recording.frames;
        }
        let data = serde_json::to_string(&PlayerData {
            ticks,
            frames: &frames,
            won_frames: &won_frames,
            won_tick: solution.map_or(0, |solution| solution.won_tick),
            resources: scenario.resources.iter().map(|name| printable(name)).collect(),
            fees: scenario.cells.iter().map(|cell| cell.kind.fee()).collect(),
            series,
        });
        // With no "<" left, nothing in it can end the script element.
        let data = data.map_err(|cause| Error::system("cannot draw the page", cause))?.replace('<', "\\u003c");
        let won_mark = solution.map(|solution| TickMark::of_win(solution.won_tick));
        Ok(Self { ticks, recorded, data, charts, won_mark })
    }
}
