//! One run in words: its map, its scorecard, and why it is won or not, and stable or not.
//!
//! An `Explanation` is made of `Phrase`s, each with its cells and its tick, so that a page can point at them. The terminal gets just
//! their words.

mod explained_run;
mod flows;
mod idle;
mod map;
mod play;
mod scorecard;
mod section;
mod sentence;
mod stability;
mod viewport;
mod win;

pub(crate) use map::{Labels, map};
pub(crate) use play::{OtherVerdicts, both_verdicts, difference_in_play, winning_tick};
pub(crate) use scorecard::{ScorePart, components, facts, scorecard, start_of, win_line};
pub use section::Section;
pub(crate) use viewport::Viewport;

use crate::sim::engine::Runner;
use crate::sim::model::Scenario;
use explained_run::ExplainedRun;
use section::Answer;
use sentence::Sentence;

/// All that there is to say about why a run went as it did.
pub(super) struct Explanation {
    /// The verdict and its main cause, in a sentence.
    pub headline: String,
    /// Why a level is won or not, or any other board stable or not.
    pub verdict: Answer,
    /// Where its strain comes from, if it has any.
    pub strain: Option<Answer>,
    /// The last tick of the circuit's longest life, if it is ever alive.
    pub longest_life_ends: Option<u32>,
    /// `verdict` has their sentences too.
    pub other_verdicts: OtherVerdicts,
}

impl Explanation {
    /// Replays the run. `None` if it is abandoned.
    pub(super) fn new(runner: &mut Runner, scenario: &Scenario, ticks: u32) -> Option<Self> {
        let run = ExplainedRun::new(runner, scenario, ticks)?;
        let other_verdicts = OtherVerdicts::new(runner, scenario, ticks, run.detailed.summary.won_tick).ok()?;
        let (headline, mut verdict) = match run.why_won().or_else(|| run.why_not_won()) {
            Some(answer) => (run.win_headline(), answer),
            None => (run.stability_headline(), run.why_stable_or_not()),
        };
        verdict.sentences.extend(other_verdicts.sentences().map(Sentence::new));
        let longest_life_ends = run.flows.longest_life_ends;
        Some(Self { headline, verdict, strain: run.strain(), longest_life_ends, other_verdicts })
    }
}

/// Replays the run, and gives its sections and its other verdicts. For a level, the first section is about its win. `None` if it is
/// abandoned.
pub(crate) fn explain(runner: &mut Runner, scenario: &Scenario, ticks: u32) -> Option<(Vec<Section>, OtherVerdicts)> {
    let Explanation { verdict, strain, other_verdicts, .. } = Explanation::new(runner, scenario, ticks)?;
    Some(([verdict].into_iter().chain(strain).map(Section::from).collect(), other_verdicts))
}

/// Nothing if it is won, or if the run is abandoned.
pub(crate) fn why_not_won(runner: &mut Runner, scenario: &Scenario, ticks: u32) -> Vec<String> {
    ExplainedRun::new(runner, scenario, ticks)
        .and_then(|run| run.why_not_won())
        .map(|answer| Section::from(answer).lines)
        .unwrap_or_default()
}
