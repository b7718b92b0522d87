//! All that a made level depends on, besides its number.

use std::ops::RangeInclusive;

use super::Difficulty;
use super::size::{Size, SizeChoices};
use crate::levels::files::Provenance;
use crate::sim::PLAY_TICKS;
use crate::sim::model::{Rules, Scenario};
use crate::sim::parameters::{Overrides, Parameter, Parameters, Preset, Value};
use crate::support::{Result, number};

/// A level's files have three digits for its number.
pub(crate) const NUMBERS: RangeInclusive<u32> = 1..=999;
/// A producer has four different resources, and each of those a maker.
const PRODUCERS: RangeInclusive<u32> = 4..=1_000;
const RESOURCES: RangeInclusive<u32> = 4..=Size::MAX_RESOURCES;
const ROCKS: RangeInclusive<u32> = 0..=10_000;

/// What the user has asked of the levels.
#[derive(Clone, Debug, Default)]
pub(crate) struct LevelRecipe {
    pub seed: i64,
    pub size: SizeChoices,
    pub relay: Option<f64>,
    pub difficulty: Difficulty,
    /// One value for each setting that the user has given.
    pub settings: Overrides,
}

/// The settings of the game's levels.
pub(super) fn usual_settings() -> Parameters {
    let puzzle = Parameters::from(Preset::Puzzle);
    Parameters { rules: Rules { flow_window: 200, win_duration: 3, ..puzzle.rules.in_play() }, ..puzzle }
}

/// Refuses a value that is out of range, in the words that a flag's would get.
fn check_range(name: &str, value: u32, range: RangeInclusive<u32>) -> Result<()> {
    number::whole(&value.to_string(), range).map(drop).map_err(|error| error.within(name))
}

impl LevelRecipe {
    /// The size of a level. Refuses a number that is out of range, or at which the choices do not go together.
    pub(crate) fn size_of(&self, number: u32) -> Result<Size> {
        check_range("level number", number, NUMBERS)?;
        self.size.size_of(number)
    }

    /// Refuses values that are out of range, or do not go together.
    pub(crate) fn check(&self) -> Result<()> {
        let SizeChoices { producers, resources, rocks, .. } = self.size;
        for (name, value, range) in
            [("producers", producers, PRODUCERS), ("resources", resources, RESOURCES), ("rocks", rocks, ROCKS)]
        {
            if let Some(value) = value {
                check_range(name, value, range)?;
            }
        }
        if let Some(relay) = self.relay {
            number::chance(&relay.to_string()).map_err(|error| error.within("relay"))?;
        }
        self.settings.over(Parameters::default()).recipe.check()
    }

    /// The level with the user's settings.
    pub(super) fn applied_to(&self, level: Scenario) -> Result<Scenario> {
        self.settings.applied_to(level)
    }

    pub(super) fn has_usual_settings(&self) -> bool {
        self.unusual_settings().next().is_none()
    }

    /// The settings whose values are not those of the game's levels.
    fn unusual_settings(&self) -> impl Iterator<Item = (&'static Parameter, Value)> {
        let usual = usual_settings();
        let given = self.settings.given();
        given.filter(move |&(parameter, value)| (parameter.get)(&usual) != value)
    }

    /// Why no level of this size can win, if that is certain.
    pub(crate) fn obstacle(&self, size: Size) -> Option<&'static str> {
        let settings = self.settings.over(Parameters::default());
        if settings.recipe.source_interval > PLAY_TICKS {
            return Some("nothing is produced within 200 ticks");
        }
        (size.mycos > 0 && settings.rules.max_swap < 2)
            .then_some("a red myco only takes part in swaps of 2 or more, so it never glows with a max_swap of 1; that takes mycos 0")
    }

    /// What the definition of a level tells of this recipe.
    pub(crate) fn provenance(&self, number: u32) -> Provenance {
        let SizeChoices { producers, mycos, rocks, resources } = self.size;
        let sizes = [("producers", producers), ("mycos", mycos), ("rocks", rocks), ("resources", resources)];
        let sizes = sizes.into_iter().filter_map(|(name, value)| Some(format!("{name} {}", value?)));
        let relay = self.relay.map(|relay| format!("relay {relay}"));
        let settings = self.unusual_settings().map(|(parameter, value)| format!("{} {value}", parameter.name));
        let parts = [format!("made {}", self.difficulty.name())].into_iter().chain(sizes).chain(relay).chain(settings);
        Provenance { number, seed: self.seed, method: parts.collect::<Vec<_>>().join(", "), ..Provenance::default() }
    }
}
