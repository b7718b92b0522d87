//! What an analysis of a sweep gives, as plain values.

use serde::Serialize;
use serde_json::Value as Json;

use super::{Crossings, Estimate, SeedDifferences};
use crate::store::tables::Record;
use crate::support::text::shown_json;

/// How a column or formula varies over a sweep, from [`Effects`](crate::Effects). It displays as the text of `cellsweep effects`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EffectsOutcome {
    /// The column or formula.
    pub of: String,
    /// The condition that the runs have to meet, if it is not about all.
    pub condition: Option<String>,
    /// Whether the column or formula is true or false, so that its means are shares from 0 to 1.
    pub is_share: bool,
    /// Whether the lowest means come first.
    pub minimizes: bool,
    /// What the first combinations are: `best` for a column whose good end is known, and else `highest` or `lowest`.
    pub superlative: &'static str,
    /// The combinations of the plan, as far as they meet the condition.
    pub combinations: u64,
    /// Seeds for each of them.
    pub seeds: u64,
    /// The runs that have a value.
    pub runs: u64,
    /// The mean of all those, if there are any.
    pub mean: Option<Estimate>,
    /// The swept parameters, largest share of the variance first. The levels of a sweep count as one, called `name`.
    pub parameters: Vec<ParameterEffect>,
    /// Where the mean passes a mark, if [one is given](crate::Effects::crossing).
    pub crossings: Option<Crossings>,
    /// The pairs of parameters that have a share of the variance, largest first.
    pub interactions: Vec<Interaction>,
    /// The share of the variance that is within the combinations, and so due to the seed, alone or with the parameters.
    pub seed_share: f64,
    /// As much of that as the seed explains alone, whatever the parameters are. `None` if the runs' seeds are not known.
    pub seed_alone_share: Option<f64>,
    /// What the boards' features say about that share. `None` if the seeds do not differ.
    pub why_seeds_differ: Option<SeedDifferences>,
    /// The combinations with the best means, or the highest or lowest, in that order.
    pub best: Vec<BestCombination>,
    /// What a reader has to know to read these numbers rightly, in sentences.
    pub notes: Vec<String>,
    /// A sentence, if the best pooled values lead away from the best combination.
    pub pooling_note: Option<String>,
    /// The command that runs the best combination with fresh seeds, if its boards are generated.
    pub confirming_command: Option<String>,
}

/// What one swept parameter does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ParameterEffect {
    /// Its name.
    pub name: &'static str,
    /// The share of the variance among all runs that it explains on its own, from 0 to 1. `None` if only one of its values has
    /// runs, or for one of the two reasons below, or if a sample is too small to say anything.
    pub share: Option<f64>,
    /// Whether its share is too small for this sample to tell from chance.
    pub is_too_small_to_tell: bool,
    /// The parameters that it moves together with in these runs. It then has no share, and its values have no effect.
    pub moves_with: Vec<&'static str>,
    /// In ascending order.
    pub values: Vec<ValueEffect>,
}

/// The runs that have one value of a parameter, or one of a range, pooled over all other parameters.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ValueEffect {
    /// The value, or the lowest of the range.
    pub value: Json,
    /// The highest of the range, if it is one.
    pub up_to: Option<Json>,
    /// How many of these runs have a value of the column or formula.
    pub runs: u64,
    /// The mean of that, if any has.
    pub mean: Option<Estimate>,
    /// That mean less the parameter's first, paired by seed. The first has none. In a grid with skipped combinations,
    /// both means are of just those that the two values share.
    pub effect: Option<Estimate>,
}

/// Two parameters, of which each changes what the other does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Interaction {
    /// Their names.
    pub parameters: [&'static str; 2],
    /// The share of the variance that they explain together, beyond their own shares.
    pub share: f64,
}

/// One of the best combinations of a sweep.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BestCombination {
    /// Its number, as in the tables.
    pub combination: u64,
    /// Its value of each swept parameter, and its level's `name`.
    pub parameters: Record,
    /// Its runs that have a value.
    pub runs: u64,
    /// Their mean.
    pub mean: Estimate,
}

impl ValueEffect {
    /// The value or range, as printable text.
    pub fn label(&self) -> String {
        let value = shown_json(&self.value);
        self.up_to.as_ref().map_or_else(|| value.clone(), |last| format!("{value}–{}", shown_json(last)))
    }
}
