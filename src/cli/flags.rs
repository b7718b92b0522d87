//! The flags that several commands share.

use std::ops::RangeInclusive;
use std::time::Duration;

use cellsweep::{Choices, Preset, RunOptions};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::console;
use crate::engine::{Engine, Simd};
use crate::error::Result;
use crate::number::{self, seconds};
use crate::parameters::{Domain, PARAMETERS, Parameter, Parameters, ValueLists};
use crate::stop::Stop;

/// Reads the value of a flag that takes a whole number.
pub(super) fn whole<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T> + Clone
where
    T: Copy + Into<i128> + TryFrom<i128>,
{
    move |text| number::whole(text, range.clone())
}

/// `--preset`, `--seed` and a flag for each parameter, as (key, text). They are checked later, as a plan file's are.
pub(super) struct ParameterFlags(Vec<(&'static str, String)>);

fn keys() -> impl Iterator<Item = &'static str> {
    ["preset", "seed"].into_iter().chain(PARAMETERS.iter().map(|parameter| parameter.name))
}

fn flag(parameter: &'static Parameter) -> Arg {
    let default = (parameter.get)(&Parameters::default());
    let flag = Arg::new(parameter.name).long(parameter.flag()).help(format!("{} [default: {default}]", parameter.help));
    let flag = if parameter.name.contains('_') { flag.alias(parameter.name) } else { flag };
    match parameter.domain {
        Domain::Whole(..) | Domain::Cells => flag.value_name("N").allow_negative_numbers(true),
        Domain::Switch => flag.value_name("true|false").num_args(0..=1).default_missing_value("true"),
        Domain::RandomSource => flag.value_name("NAME"),
    }
}

impl Args for ParameterFlags {
    fn augment_args(command: Command) -> Command {
        let preset = Arg::new("preset").long("preset").value_name("NAME").help("A set of parameters to start from");
        let preset = preset
            .value_parser(PossibleValuesParser::new(Preset::ALL.iter().map(|preset| preset.name())))
            .ignore_case(true);
        let seed = Arg::new("seed")
            .long("seed")
            .value_name("N")
            .allow_negative_numbers(true)
            .help("The seed; in a sweep, the first one [default: 1]");
        command.args(
            [preset, seed].into_iter().chain(PARAMETERS.iter().map(flag)).map(|flag| flag.help_heading("Parameters")),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ParameterFlags {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        Ok(Self(keys().filter_map(|key| Some((key, matches.get_one::<String>(key)?.clone()))).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl ParameterFlags {
    /// Describes a parameter's flag for a command in which it selects rows, and so has no default.
    pub(super) fn as_filter(flag: Arg) -> Arg {
        let help = match PARAMETERS.iter().find(|parameter| flag.get_id() == parameter.name) {
            Some(parameter) if parameter.domain == Domain::Cells => "Cells on the board",
            Some(parameter) => parameter.help,
            None if flag.get_id() == "seed" => "The seed",
            None if flag.get_id() == "preset" => return flag.hide(true),
            None => return flag,
        };
        flag.help(help).help_heading("Filters (each takes a value, a list or a range)")
    }

    pub(super) fn text_of(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(other, _)| *other == key).map(|(_, text)| text.as_str())
    }

    pub(super) fn without(&self, key: &str) -> Self {
        Self(self.0.iter().filter(|(other, _)| *other != key).cloned().collect())
    }

    pub(super) fn choices(&self) -> Result<Choices> {
        self.0.iter().try_fold(Choices::new(), |choices, (key, text)| choices.set(key, text))
    }

    /// One board's parameters, and its seed.
    pub(super) fn single(&self) -> Result<(Parameters, i64)> {
        let choices = self.choices()?;
        choices.warn(&super::options(&Stop::new()));
        Ok((choices.parameters()?, choices.first_seed()))
    }

    /// The choices that override a file's settings. Warns of the flags that cannot, but for those that are `used`.
    pub(super) fn for_files(&self, used: &[&str]) -> Result<ValueLists> {
        let choices = self.choices()?;
        choices.warn(&super::options(&Stop::new()));
        let applies = |key: &str| {
            used.contains(&key)
                || Parameter::all().iter().any(|parameter| parameter.name == key && parameter.applies_to_files())
        };
        for (key, _) in self.0.iter().filter(|(key, _)| !applies(key)) {
            console::warn(format_args!(
                "--{} is for generated scenarios, and does not apply to a file",
                key.replace('_', "-")
            ));
        }
        choices.overrides()
    }

    /// For commands that take the parameters from a folder.
    pub(super) fn refuse_any(&self) -> Result<()> {
        match self.0.first() {
            Some((key, _)) => crate::error::refuse!(
                "--{} cannot be given with a folder, which has its own parameters",
                key.replace('_', "-")
            ),
            None => Ok(()),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Speed (never changes results)")]
pub(super) struct SpeedFlags {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = whole(1..=RunOptions::MOST_THREADS as u16))]
    threads: Option<u16>,
    /// The engine
    #[arg(long, value_name = "NAME", default_value = "auto", ignore_case = true, 
          value_parser = PossibleValuesParser::new(Engine::ALL.iter().map(|engine| engine.name())))]
    engine: String,
    /// The instructions that the lanes engine uses
    #[arg(long, value_name = "NAME", default_value = "auto", ignore_case = true,
          value_parser = PossibleValuesParser::new(["auto"].into_iter().chain(Simd::ALL.iter().map(|simd| simd.name()))))]
    simd: String,
}

impl SpeedFlags {
    pub(super) fn applied_to(&self, options: RunOptions) -> Result<RunOptions> {
        let engine = Engine::ALL.iter().find(|engine| self.engine.eq_ignore_ascii_case(engine.name()));
        let simd = Simd::ALL.iter().find(|simd| self.simd.eq_ignore_ascii_case(simd.name()));
        let options = engine.copied().into_iter().fold(options, RunOptions::engine);
        let options = self.threads.map(usize::from).into_iter().fold(options, RunOptions::threads);
        simd.copied().into_iter().try_fold(options, RunOptions::simd)
    }
}

#[derive(Args)]
pub(super) struct LimitFlags {
    /// Gives up after this many seconds, for each level in solve [default: 60, or none with --evaluations]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Gives up after this many runs; with the same --seed the result is then the same on any number of threads
    #[arg(long, value_name = "N", value_parser = whole(0..=u64::MAX))]
    evaluations: Option<u64>,
}

impl LimitFlags {
    pub(super) fn limits(&self) -> crate::search::Limits {
        let default = self.evaluations.is_none().then_some(Duration::from_secs(60));
        crate::search::Limits { time: self.time_limit.or(default), evaluations: self.evaluations }
    }
}
