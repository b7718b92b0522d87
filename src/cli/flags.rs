//! The flags that several commands share.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use cellsweep::frontend::{parse_seconds, parse_whole};
use cellsweep::{Choices, Engine, Error, Input, Parameter, Preset, Result, RunOptions, Score, Simd, ValueKind};
use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::console;

/// Reads the value of a flag that takes a whole number.
pub(super) fn whole<T>(range: RangeInclusive<T>) -> impl Fn(&str) -> Result<T> + Clone
where
    T: Copy + Into<i128> + TryFrom<i128>,
{
    move |text| parse_whole(text, range.clone())
}

/// `--preset`, `--seed`, `--in-play`, `--as-loaded` and a flag for each parameter, as (key, text). They are checked later, as
/// a plan file's are.
pub(super) struct ParameterFlags(Vec<(&'static str, String)>);

fn keys() -> impl Iterator<Item = &'static str> {
    ["preset", "seed", "in_play", "as_loaded"]
        .into_iter()
        .chain(Parameter::all().iter().map(|parameter| parameter.name))
}

fn flag(parameter: &'static Parameter) -> Arg {
    let default = parameter.default_value();
    let flag = Arg::new(parameter.name)
        .long(parameter.name.replace('_', "-"))
        .help(format!("{} [default: {default}]", parameter.help));
    let flag = if parameter.name.contains('_') { flag.alias(parameter.name) } else { flag };
    match parameter.kind() {
        ValueKind::Number => flag.value_name("N").allow_negative_numbers(true),
        ValueKind::Bool => flag.value_name("true|false").num_args(0..=1).default_missing_value("true"),
        _ => flag.value_name("NAME"),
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
        let switch = |name: &'static str, help: &'static str| {
            let flag = Arg::new(name).long(name.replace('_', "-")).alias(name).help(help);
            flag.action(ArgAction::Set).num_args(0).default_missing_value("true")
        };
        let in_play = switch("in_play", "Runs any board as a level does by default: --moves 1 --event-capacity 65536");
        let as_loaded = switch("as_loaded", "Runs a level before any move: --moves 0 --event-capacity 4096");
        command.args(
            [preset, seed, as_loaded, in_play]
                .into_iter()
                .chain(Parameter::all().iter().map(flag))
                .map(|flag| flag.help_heading("Parameters")),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ParameterFlags {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        Ok(Self::among(keys(), matches))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl ParameterFlags {
    fn among(keys: impl Iterator<Item = &'static str>, matches: &ArgMatches) -> Self {
        Self(keys.filter_map(|key| Some((key, matches.get_one::<String>(key)?.clone()))).collect())
    }

    /// Describes a parameter's flag for a command in which it selects rows, and so has no default.
    pub(super) fn as_filter(flag: Arg) -> Arg {
        let help = match Parameter::all().iter().find(|parameter| flag.get_id() == parameter.name) {
            Some(parameter) if parameter.name == "cells" => "Cells on the board",
            Some(parameter) if parameter.takes_shares() => parameter.help.split(':').next().unwrap_or_default(),
            Some(parameter) => parameter.help,
            None if flag.get_id() == "seed" => "The seed",
            None if flag.get_id() == "preset" => return flag.hide(true),
            None => return flag,
        };
        flag.help(help).help_heading("Filters (each takes a value, a list or a range)")
    }

    /// Describes a parameter's flag for `solve`, where the level's own values are the defaults.
    pub(super) fn for_solving(flag: Arg) -> Arg {
        let parameter = Parameter::all().iter().find(|parameter| flag.get_id() == parameter.name);
        match (flag.get_id().as_str(), parameter) {
            ("seed", _) => flag.help("Steers the search [default: 1]"),
            ("ticks", _) => flag.help("Length of the run in which it must win [default: 200]"),
            ("event_capacity", _) => flag.help("Length of the event buffer [default: 65536, as in play]"),
            ("moves", _) => flag.help("One more number of moves after which it must win; the figures are then of that"),
            ("simulator", _) => flag.help("The simulator whose figures are shown; it must win in both"),
            ("win_duration", _) => flag.help("Living ticks in a row that it must have; this is not saved"),
            ("as_loaded", _) => flag.help("Shows the figures of the run as loaded, and not of play"),
            ("preset" | "in_play" | "layout", _) => flag.hide(true),
            (_, Some(parameter)) => flag.help(parameter.help).hide(!parameter.applies_to_files()),
            (_, None) => flag,
        }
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

    /// The one scenario that the flags generate.
    pub(super) fn generated(&self) -> Result<Input> {
        let choices = self.choices()?;
        Ok(Input::Seed(choices.parameters()?, choices.first_seed()))
    }

    /// The choices that override a file's settings. Warns of the flags that cannot, but for those that are `used`.
    pub(super) fn for_files(&self, used: &[&str]) -> Result<Choices> {
        let draws_layout = self.text_of("layout").is_some_and(|layout| !layout.eq_ignore_ascii_case("given"));
        let applies = |key: &str| {
            used.contains(&key)
                || ["in_play", "as_loaded"].contains(&key)
                || (key == "seed" && draws_layout)
                || Parameter::all().iter().any(|parameter| parameter.name == key && parameter.applies_to_files())
        };
        for (key, _) in self.0.iter().filter(|(key, _)| !applies(key)) {
            console::warn(format_args!(
                "--{} is for generated scenarios, and does not apply to a file",
                key.replace('_', "-")
            ));
        }
        self.choices()
    }

    /// For commands that take the parameters from a folder.
    pub(super) fn refuse_any(&self) -> Result<()> {
        let Some((key, _)) = self.0.first() else { return Ok(()) };
        let flag = key.replace('_', "-");
        Err(Error::Invalid(format!("--{flag} cannot be given with a folder, which has its own parameters")))
    }
}

/// A flag for each setting that a level's file holds.
pub(super) struct SettingFlags(pub ParameterFlags);

impl SettingFlags {
    fn parameters() -> impl Iterator<Item = &'static Parameter> {
        Parameter::all().iter().filter(|parameter| parameter.is_held_by_files())
    }
}

impl Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        let flags = Self::parameters().map(|parameter| flag(parameter).help(parameter.help));
        let flags = flags.map(|flag| {
            flag.help_heading("Settings (by default each level's own; for a new one, those of the game's)")
        });
        command.args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        Ok(Self(ParameterFlags::among(Self::parameters().map(|parameter| parameter.name), matches)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Speed (never changes results)")]
pub(super) struct SpeedFlags {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = whole(1..=RunOptions::MAX_THREADS as u16))]
    threads: Option<u16>,
    /// The engine
    #[arg(long, value_name = "NAME", default_value = "auto", ignore_case = true, 
          value_parser = PossibleValuesParser::new(Engine::ALL.iter().map(|engine| engine.name())))]
    engine: String,
    /// The instructions that the fast engines use
    #[arg(long, value_name = "NAME", default_value = "auto", ignore_case = true,
          value_parser = PossibleValuesParser::new(["auto"].into_iter().chain(Simd::ALL.iter().map(|simd| simd.name()))))]
    simd: String,
}

impl SpeedFlags {
    pub(super) fn applied_to(&self, options: RunOptions) -> Result<RunOptions> {
        let mut options = options.engine(self.engine.parse()?);
        if let Some(threads) = self.threads {
            options = options.threads(threads.into());
        }
        if self.simd.eq_ignore_ascii_case("auto") { Ok(options) } else { options.simd(self.simd.parse()?) }
    }
}

#[derive(Args)]
pub(super) struct LimitFlags {
    /// Gives up after this many seconds, for each level in solve [default: 60, or none with --evaluations]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub time_limit: Option<Duration>,
    /// Gives up after this many runs; with the same --seed the result is then the same on any number of threads
    #[arg(long, value_name = "N", value_parser = whole(0..=u64::MAX))]
    pub evaluations: Option<u64>,
}

#[derive(Args)]
pub(super) struct ScoreFlag {
    /// A score file. Its names count as columns, and `final` is the score
    #[arg(long, value_name = "FILE")]
    score: Option<PathBuf>,
}

impl ScoreFlag {
    /// Without the flag, it has no terms.
    pub(super) fn read(&self) -> Result<Score> {
        self.score.as_ref().map_or_else(|| Ok(Score::default()), Score::read)
    }
}
