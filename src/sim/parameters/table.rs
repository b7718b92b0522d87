//! Every parameter, declared once. Flags, plan keys, columns and the game's keys all come from [`PARAMETERS`].

use serde_json::Value as Json;
use strum::VariantNames;

use super::combination::{BoardSource, CellSetting};
use super::value::Assign;
use super::{LayoutKind, Parameters, Placement, Products, RandomSource, RockPattern, Value};
use crate::sim::model::Simulator;
use crate::support::{Result, limits, lookup, number, refuse, switch};

/// The description of a parameter, from which a front end can make a flag, an argument or a page of help.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in plans, and as a column.
    pub name: &'static str,
    /// What it means, in a few words.
    pub help: &'static str,
    pub(crate) domain: Domain,
    pub(crate) scope: Scope,
    pub(crate) get: fn(&Parameters) -> Value,
    pub(crate) set: fn(&mut Parameters, Value),
}

/// What sort of values a [`Parameter`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueKind {
    /// A whole number; for `cells` and the mycos, also a share such as `100%`.
    Number,
    /// True or false.
    Bool,
    /// One of a few names.
    Name,
}

/// The values that a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Domain {
    /// Lowest and highest.
    Int64(i64, i64),
    /// A number of cells from this one on, or a share.
    Cells(i64),
    Bool,
    Name(&'static [&'static str]),
}

/// What a parameter means to a scenario file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Nothing.
    Generator,
    /// It overrides the file's standard cells if it is given, and else has no value.
    Cells(CellSetting),
    /// The file has a value of its own, which cannot be changed.
    Shape,
    /// It applies to a run of the file, which has no place for it.
    Run,
    /// It applies, and a file can hold it under its own name in the section [`OWN_SECTION`], which the game ignores.
    Saved,
    /// It applies, and the file holds it in this section under this key.
    Stored(&'static str, &'static str),
    /// It only sets other parameters, and has no column.
    Shorthand,
}

macro_rules! parameter {
    ($($field:ident).+ as $name:literal, $domain:expr, $scope:expr, $help:literal) => {
        Parameter {
            name: $name,
            help: $help,
            domain: $domain,
            scope: $scope,
            get: |parameters| parameters.$($field).+.into(),
            set: |parameters, value| parameters.$($field).+.assign(value),
        }
    };
}

/// The key of a scenario file under which cellsweep keeps what the game's format has no place for.
pub(crate) const OWN_SECTION: &str = "cellsweep";

/// The one parameter whose default is no constant, but the value of `needs`.
pub(crate) const MIN_NEEDS: &str = "min_needs";

const POSITIVE: Domain = Domain::Int64(1, limits::NUMBER);
const MAX_CELLS: i64 = limits::CELLS as i64;
const NEED_COUNTS: Domain = Domain::Int64(1, 3);
const FROM_ZERO: Domain = Domain::Int64(0, limits::NUMBER);
/// How many of [`PARAMETERS`] the plans of folder format 1 have.
const IN_FORMAT_1: usize = 22;

/// In this order they are applied, and the last varies fastest in a sweep. The order fixes `run_id`: add at the end.
#[rustfmt::skip]
pub(crate) static PARAMETERS: [Parameter; 33] = [
    Parameter {
        name: "size", help: "Sets width and height together", domain: POSITIVE, scope: Scope::Shorthand,
        get: |parameters| parameters.recipe.width.into(),
        set: |parameters, value| { parameters.recipe.width.assign(value); parameters.recipe.height.assign(value) },
    },
    parameter!(recipe.width as "width", POSITIVE, Scope::Shape, "Tiles in a row"),
    parameter!(recipe.height as "height", POSITIVE, Scope::Shape, "Tiles in a column"),
    parameter!(recipe.rocks as "rocks", FROM_ZERO, Scope::Shape, "Tiles that hold a rock"),
    Parameter {
        name: "cells", help: "Cells: a number, or a share of the tiles without rocks, as 100%",
        domain: Domain::Cells(1), scope: Scope::Shape,
        get: |parameters| parameters.recipe.cells.into(),
        set: |parameters, value| parameters.recipe.cells = value.count_among(parameters.recipe.free_tiles()),
    },
    parameter!(recipe.resources as "resources", Domain::Int64(2, limits::RESOURCES as i64), Scope::Shape, "Kinds of resource"),
    parameter!(recipe.source_rate as "source_rate", POSITIVE, Scope::Cells(CellSetting::SourceRate), "Units that a cell produces at a time"),
    parameter!(recipe.source_interval as "source_interval", POSITIVE, Scope::Cells(CellSetting::SourceInterval), "Ticks from one production to the next"),
    parameter!(recipe.start_stock as "start_stock", FROM_ZERO, Scope::Cells(CellSetting::StartStock), "What each need starts with"),
    parameter!(recipe.need_capacity as "need_capacity", POSITIVE, Scope::Cells(CellSetting::NeedCapacity), "Capacity of each need"),
    parameter!(recipe.needs as "needs", NEED_COUNTS, Scope::Generator, "Needs in a cell"),
    parameter!(recipe.rng as "rng", Domain::Name(RandomSource::VARIANTS), Scope::Generator, "Random numbers: xoshiro, or dotnet for the game's own boards"),
    parameter!(ticks as "ticks", FROM_ZERO, Scope::Saved, "Length of a run"),
    parameter!(rules.swap_rounds as "swap_rounds", POSITIVE, Scope::Stored("engine", "swapRoundsPerTick"), "Swap rounds in a tick"),
    parameter!(rules.max_swap as "max_swap", POSITIVE, Scope::Stored("engine", "maxSwapQuantityPerEdge"), "Most units each way in one swap"),
    parameter!(rules.need_desired as "need_desired", POSITIVE, Scope::Stored("engine", "needDesiredQuantity"), "Stock at which a cell stops asking"),
    parameter!(rules.need_reserve as "need_reserve", POSITIVE, Scope::Stored("engine", "needOfferReserve"), "Stock of a need that is never offered"),
    parameter!(rules.need_overflow as "need_overflow", Domain::Bool, Scope::Stored("engine", "allowNeedOverflowPayments"), "Whether a full need still takes payment, and drops the excess"),
    parameter!(rules.glow_ttl as "glow_ttl", POSITIVE, Scope::Stored("engine", "glowTtlTicks"), "Ticks that a glow lasts"),
    parameter!(rules.event_capacity as "event_capacity", POSITIVE, Scope::Saved, "Length of the event buffer; 65536 for a level, and 4096 for any other file"),
    parameter!(rules.flow_window as "flow_window", POSITIVE, Scope::Stored("engine", "winRecentFlowWindowTicks"), "How many ticks back the win check looks"),
    parameter!(rules.win_duration as "win_duration", POSITIVE, Scope::Stored("win", "durationTicks"), "Living ticks in a row that win"),
    parameter!(rules.moves as "moves", FROM_ZERO, Scope::Saved, "A player's moves so far, and 1 for a level; after one, a run starts without hints or stock"),
    parameter!(layout as "layout", Domain::Name(LayoutKind::VARIANTS), Scope::Run, "Where a file's cells stand: as given, or scattered, compact or nudged by the seed"),
    parameter!(rules.simulator as "simulator", Domain::Name(Simulator::VARIANTS), Scope::Saved, "Whose rules mycos follow: csharp, or web for the game's web build"),
    Parameter {
        name: "mycos", help: "Cells that are red mycos: a number, or a share of the cells, as 5%",
        domain: Domain::Cells(0), scope: Scope::Generator,
        get: |parameters| parameters.recipe.mycos.into(),
        set: |parameters, value| parameters.recipe.mycos = value.count_among(parameters.recipe.cells.into()),
    },
    Parameter {
        name: "white_mycos", help: "Cells that are white mycos: a number, or a share of the cells",
        domain: Domain::Cells(0), scope: Scope::Generator,
        get: |parameters| parameters.recipe.white_mycos.into(),
        set: |parameters, value| parameters.recipe.white_mycos = value.count_among(parameters.recipe.cells.into()),
    },
    Parameter {
        name: MIN_NEEDS, help: "The fewest needs in a cell; its rate is 1 lower for each that it lacks",
        domain: NEED_COUNTS, scope: Scope::Generator,
        get: |parameters| parameters.recipe.fewest_needs().into(),
        // Equal boards get equal parameters, by which an extension finds the combinations that it has.
        set: |Parameters { recipe, .. }, value| recipe.min_needs = Some(value.number() as u32).filter(|&fewest| fewest != recipe.needs),
    },
    parameter!(recipe.rate_spread as "rate_spread", FROM_ZERO, Scope::Generator, "A cell's rate is up to this much higher or lower"),
    parameter!(recipe.products as "products", Domain::Name(Products::VARIANTS), Scope::Generator, "Products: random, or even for the same number of producers of each resource"),
    parameter!(recipe.product_skew as "product_skew", Domain::Int64(0, 100), Scope::Generator, "Each resource is this many percent less often a product than the one before"),
    parameter!(recipe.placement as "placement", Domain::Name(Placement::VARIANTS), Scope::Generator, "Where the cells stand: scattered, or in a clump"),
    parameter!(recipe.rock_pattern as "rock_pattern", Domain::Name(RockPattern::VARIANTS), Scope::Generator, "Where the rocks stand: scattered, in clumps, or in walls"),
];

impl Parameter {
    /// Every parameter.
    pub fn all() -> &'static [Self] {
        &PARAMETERS
    }

    /// What sort of values it takes.
    pub fn kind(&self) -> ValueKind {
        match self.domain {
            Domain::Int64(..) | Domain::Cells(_) => ValueKind::Number,
            Domain::Bool => ValueKind::Bool,
            Domain::Name(_) => ValueKind::Name,
        }
    }

    /// Its default, written as in a plan; or the name of the parameter whose value that is.
    pub fn default_value(&self) -> String {
        if self.name == MIN_NEEDS { "needs".to_owned() } else { (self.get)(&Parameters::default()).to_string() }
    }

    /// Whether it also takes a share, such as `100%`.
    pub fn takes_shares(&self) -> bool {
        matches!(self.domain, Domain::Cells(_))
    }

    /// Whether its value among `parameters` just follows from another's, and so is not to be spelled out.
    pub(crate) fn is_derived_in(&self, parameters: &Parameters) -> bool {
        self.name == MIN_NEEDS && parameters.recipe.min_needs.is_none()
    }

    /// Its value among `parameters`. For a file, the generator's parameters have none unless they override its cells.
    pub(crate) fn value(&self, parameters: &Parameters) -> Option<Value> {
        match self.scope {
            _ if parameters.is_generated() => Some((self.get)(parameters)),
            Scope::Generator => None,
            Scope::Cells(setting) => parameters.overriding(setting).map(Value::from),
            _ => Some((self.get)(parameters)),
        }
    }

    /// Sets it, and notes if that overrides a file's cells.
    pub(super) fn assign(&self, parameters: &mut Parameters, value: Value) {
        (self.set)(parameters, value);
        if let (Scope::Cells(setting), BoardSource::File(overridden)) = (self.scope, &mut parameters.source) {
            overridden[setting as usize] = true;
        }
    }

    /// Refuses a value that is not among those that it takes.
    pub(crate) fn check(&self, value: Value) -> Result<Value> {
        match (self.domain, value) {
            (Domain::Int64(lowest, highest), Value::Int64(number)) => {
                number::within(number, lowest..=highest).map(Value::Int64)
            }
            (Domain::Cells(lowest), Value::Int64(number)) => {
                number::within(number, lowest..=MAX_CELLS).map(Value::Int64)
            }
            (Domain::Cells(_), Value::Share(_))
            | (Domain::Bool, Value::Bool(_))
            | (Domain::Name(_), Value::Name(..)) => Ok(value),
            _ => {
                let expected = match self.kind() {
                    ValueKind::Number => "a whole number",
                    ValueKind::Bool => "true or false",
                    ValueKind::Name => "a name in quotes",
                };
                refuse!("expected {expected}, found {value}")
            }
        }
    }

    /// Reads one value of a plan or of a row.
    pub(crate) fn read(&self, json: &Json) -> Result<Value> {
        match (json, self.domain) {
            (Json::String(text), _) => self.parse(text),
            (Json::Bool(is_on), _) => self.check(Value::Bool(*is_on)),
            (_, Domain::Int64(lowest, highest)) => number::whole_in_json(json, lowest..=highest).map(Value::Int64),
            _ => self.check(Value::Int64(number::whole_in_json(json, i64::MIN..=i64::MAX)?)),
        }
    }

    pub(crate) fn index_of(name: &str) -> Result<usize> {
        lookup("parameter", name, PARAMETERS.iter().map(|parameter| parameter.name).zip(0..))
    }

    /// The parameters that have a column.
    pub(crate) fn recorded() -> impl Iterator<Item = &'static Self> {
        PARAMETERS.iter().filter(|parameter| parameter.scope != Scope::Shorthand)
    }

    /// Whether a stored plan leaves it out where it has its default, so that plans of format 1 keep their fingerprints.
    pub(crate) fn is_later(&self) -> bool {
        PARAMETERS[IN_FORMAT_1..].iter().any(|later| later.name == self.name)
    }

    /// Those that a file holds in [`OWN_SECTION`].
    pub(crate) fn saved() -> impl Iterator<Item = &'static Self> {
        PARAMETERS.iter().filter(|parameter| parameter.scope == Scope::Saved)
    }

    /// Those that a file holds in this section of the game's format, each after its key there.
    pub(crate) fn stored_in(section: &str) -> impl Iterator<Item = (&'static str, &'static Self)> + Clone {
        PARAMETERS.iter().filter_map(move |parameter| match parameter.scope {
            Scope::Stored(home, key) if home == section => Some((key, parameter)),
            _ => None,
        })
    }

    /// The columns that it sets.
    pub(crate) fn columns(&self) -> Vec<&'static str> {
        if self.scope == Scope::Shorthand { vec!["width", "height"] } else { vec![self.name] }
    }

    pub(crate) fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    /// The flag with its value among `parameters`.
    pub(crate) fn flag_for(&self, parameters: &Parameters) -> String {
        format!("--{} {}", self.flag(), (self.get)(parameters))
    }

    /// Whether it can override the value that a scenario file runs with. The others are for generated boards.
    pub fn applies_to_files(&self) -> bool {
        matches!(self.scope, Scope::Cells(_) | Scope::Run | Scope::Saved | Scope::Stored(..))
    }

    /// Whether it is a setting that the game reads from a scenario file. The length of a run, for one, is not.
    pub fn is_held_by_files(&self) -> bool {
        matches!(self.scope, Scope::Cells(_) | Scope::Stored(..))
    }

    /// Reads one value.
    pub(crate) fn parse(&self, text: &str) -> Result<Value> {
        let text = text.trim();
        match self.domain {
            Domain::Int64(lowest, highest) => number::whole(text, lowest..=highest).map(Value::Int64),
            Domain::Cells(lowest) => match text.strip_suffix('%') {
                Some(percent) => Value::share(number::real(percent).unwrap_or(f64::NAN), lowest, percent),
                None => number::whole(text, lowest..=MAX_CELLS).map(Value::Int64),
            },
            Domain::Bool => switch(text).map(Value::Bool),
            Domain::Name(names) => lookup(
                "value",
                text,
                names.iter().zip(0..).map(|(&name, position)| (name, Value::Name(name, position))),
            ),
        }
    }
}
