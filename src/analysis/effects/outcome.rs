//! What an analysis of a sweep gives, as plain values.

use serde::Serialize;
use serde_json::Value as Json;

use super::{Crossing, Estimate};
use crate::store::tables::Record;
use crate::support::ShellCommand;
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
    /// Seeds for each of them; 0 for [labelled](crate::Effects::labels) runs.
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
    pub confirming_command: Option<ShellCommand>,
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

/// Where a mean, pooled over the other parameters, passes a mark.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Crossings {
    /// For a share, it is from 0 to 1.
    pub mark: f64,
    /// The swept parameters whose values are numbers, but for any that moves together with another.
    pub parameters: Vec<ParameterCrossings>,
    /// If the seeds are too few to settle all of it, about how many would.
    pub seeds_needed: Option<u64>,
    /// The same for the size of a sample.
    pub sample_needed: Option<u64>,
    /// The runs that the sweep would then have in all, and so what that costs.
    pub runs_needed: Option<u64>,
    /// For a folder, the command that extends it to those.
    pub settling_command: Option<ShellCommand>,
}

/// Where the mean passes the mark along one parameter.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ParameterCrossings {
    /// Its name.
    pub name: &'static str,
    /// Whether the mean is above the mark at its lowest value.
    pub starts_above: bool,
    /// In ascending order.
    pub crossings: Vec<Crossing>,
    /// The values for which more runs could tell on which side of the mark the mean is.
    pub unsettled: Vec<Json>,
}

/// What the features of the boards say about the differences among the seeds of a combination.
///
/// An *AUC* is the chance that a run for which the outcome is true is told from one for which it is false. It is 0.5 for a guess,
/// and 1 at best. For a number, the upper half of a combination's runs counts as true.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SeedDifferences {
    /// The columns of `boards`, the best predictor first. It is empty if they cannot be compared, and the `summary` then says why.
    pub features: Vec<FeatureEffect>,
    /// The AUC of all features together, on seeds that were held out of the fit.
    pub held_out_auc: Option<Estimate>,
    /// The runs that were looked at.
    pub runs: u64,
    /// A sentence or two: how well all features do together, or why nothing can be said.
    pub summary: String,
    /// For a folder without the `boards` table, the command that adds it.
    pub command: Option<ShellCommand>,
}

/// How well one feature of a board predicts the outcome, on its own.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FeatureEffect {
    /// Its column in `boards`.
    pub name: &'static str,
    /// In the direction in which it does better. `None` if it is the same on all boards of a combination.
    pub auc: Option<Estimate>,
    /// Whether the outcome is `higher` or `lower` where it is high. `None` unless that is more than chance.
    pub direction: Option<&'static str>,
}

impl ValueEffect {
    /// The value or range, as printable text.
    pub fn label(&self) -> String {
        let value = shown_json(&self.value);
        self.up_to.as_ref().map_or_else(|| value.clone(), |last| format!("{value}–{}", shown_json(last)))
    }
}
