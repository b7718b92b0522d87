//! Warnings about a plan that is probably not what was meant. One that runs the same board twice, say, would count it
//! twice in every share and mean.

use foldhash::HashMap;

use super::CheckedPlan;
use super::families::IDLE_PARAMETERS;
use crate::sim::parameters::{Placement, RandomSource, Recipe, RockPattern, Value, ValueList};
use crate::support::text::{counted, grouped};

impl CheckedPlan {
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        [self.repeated_counts(), self.idle_patterns(), self.repeated_seeds(), self.lost_stock(), self.short_sample()]
            .into_iter()
            .flatten()
            .chain(self.idle_parameters())
            .chain(self.keep.conditions.all().iter().filter_map(|condition| condition.warning.clone()))
    }

    fn idle_parameters(&self) -> impl Iterator<Item = String> {
        let mut swept = if self.levels.is_empty() { self.swept_columns() } else { Vec::new() };
        let has_mycos = || (0..self.combinations()).any(|combination| self.parameters(combination).recipe.has_mycos());
        swept.retain(|&name| name != "simulator" || !has_mycos());
        IDLE_PARAMETERS.into_iter().filter(move |(name, _)| swept.contains(name)).map(|(name, lacking)| {
            format!(
                "{name}: generated boards have no {lacking}, so its values all give the same results, and share one run"
            )
        })
    }

    fn short_sample(&self) -> Option<String> {
        let wanted = self.sample?;
        match self.sampled_settings() {
            Some(found) => ((found as u64) < wanted).then(|| {
                format!(
                    "sample: drawing gave only {} of the {} asked for",
                    grouped(found as u64),
                    counted(wanted, "combination")
                )
            }),
            None => (wanted as f64 > self.lists.grid_size()).then(|| {
                format!(
                    "sample: the values make only {}, so all are run",
                    counted(self.lists.grid_size() as u64, "combination")
                )
            }),
        }
    }

    fn lost_stock(&self) -> Option<String> {
        let has_stocks = self.lists.values_of("start_stock")?.len() > 1;
        let is_after_a_move = |combination| !self.parameters(combination).rules.is_as_loaded();
        (has_stocks && (0..self.combinations()).all(is_after_a_move))
            .then(|| "start_stock: in play every slot starts empty, so its values all give the same results".into())
    }

    /// Two values of the cells or the mycos, of which one is a share, can come to one number.
    fn repeated_counts(&self) -> Option<String> {
        let has_share = |values: &ValueList| values.iter().any(|value| matches!(value, Value::Share(_)));
        let mut swept = self.lists.swept().enumerate().filter(|(_, (_, values))| has_share(values));
        swept.find_map(|(axis, (parameter, values))| {
            let name = parameter.name;
            let mut first_value = HashMap::default();
            (0..self.combinations()).find_map(|combination| {
                let parameters = self.parameters(combination);
                let Recipe { width, height, rocks, cells, .. } = parameters.recipe;
                let count = (parameter.get)(&parameters);
                let value = values.get(self.positions(combination)[axis]);
                let first = *first_value.entry(([width, height, rocks, cells], count)).or_insert(value);
                (first != value).then(|| {
                    let cells = counted(cells, "cell");
                    let both = if name == "cells" {
                        format!("{cells} on {width} × {height} tiles")
                    } else {
                        format!("{count} of {cells}")
                    };
                    format!("{name}: {first} and {value} both come to {both}, so those runs are made twice")
                })
            })
        })
    }

    /// The full presets have neither rocks nor empty tiles, so that a pattern or a placement alone changes nothing.
    fn idle_patterns(&self) -> Option<String> {
        let is_chosen =
            |name, default: Value| self.lists.values_of(name).is_some_and(|values| values.single() != Some(default));
        let recipes = || (0..self.combinations()).map(|combination| self.parameters(combination).recipe);
        if is_chosen("rock_pattern", RockPattern::Scattered.into()) && recipes().all(|recipe| recipe.rocks == 0) {
            return Some("rock_pattern: these boards have no rocks, so it changes nothing; give rocks too".into());
        }
        let is_full = |recipe: Recipe| u64::from(recipe.cells) == recipe.free_tiles();
        (is_chosen("placement", Placement::Scattered.into()) && recipes().all(is_full))
            .then(|| "placement: these boards are full, so it changes nothing; give fewer cells too".into())
    }

    fn repeated_seeds(&self) -> Option<String> {
        let dotnet = Value::from(RandomSource::Dotnet);
        let uses_dotnet = self.lists.given().any(|(_, values)| values.contains(dotnet));
        let pairs = self.seed.saturating_neg().min(self.last_seed());
        (uses_dotnet && pairs > 0).then(|| {
            let pairs = counted(pairs, "such pair");
            format!("seed: with rng dotnet, seeds -n and n give the same board, and this sweep has {pairs}")
        })
    }
}

/// Says that so many files are left out of a question about wins, unless none are.
pub(crate) fn left_out_note(files: usize) -> Option<String> {
    let verb = if files == 1 { "is" } else { "are" };
    (files > 0).then(|| format!("{} without a win condition {verb} left out.", counted(files, "file")))
}
