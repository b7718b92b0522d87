//! The settings that a designer can change in all levels at once.

use super::standard::check_win_duration;
use crate::sim::parameters::{Choices, Overrides, Parameter, Parameters};
use crate::support::{Result, refuse};

/// One value for each setting that is chosen. Refuses what a level's file cannot hold.
pub(crate) fn level_settings(choices: &Choices) -> Result<Overrides> {
    choices.lists_for_files()?;
    let settings = choices.overrides()?;
    if let Some((parameter, _)) = settings.given().find(|(parameter, _)| !parameter.is_held_by_files()) {
        refuse!("{} is not among the settings that a level's file holds", parameter.name);
    }
    check_win_duration(&settings.over(Parameters::default()).rules)?;
    Ok(settings.only(Parameter::is_held_by_files))
}
