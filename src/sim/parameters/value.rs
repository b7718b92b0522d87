//! The value of a parameter, for code that treats them all alike.

use std::fmt;

use serde_json::Value as Json;

use super::{LayoutKind, RandomSource};
use crate::sim::model::Simulator;
use crate::support::text::quoted;
use crate::support::{Result, refuse};

/// One value of any parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Int64(i64),
    /// In hundredths of a percent.
    Share(u32),
    Bool(bool),
    RandomSource(RandomSource),
    Layout(LayoutKind),
    Simulator(Simulator),
}

impl Value {
    /// A share of so many percent. `text` is the number as it was written, for the message.
    pub(super) fn share(percent: f64, text: &str) -> Result<Self> {
        let hundredths = percent * 100.0;
        if (1.0..=10_000.0).contains(&hundredths.round()) && (hundredths - hundredths.round()).abs() < 1e-6 {
            return Ok(Self::Share(hundredths.round() as u32));
        }
        refuse!("expected a share from 0.01% to 100% with at most two decimals, found {}", quoted(&format!("{text}%")))
    }

    pub(crate) fn number(self) -> i64 {
        match self {
            Self::Int64(number) => number,
            Self::Share(share) => share.into(),
            Self::Bool(on) => on.into(),
            Self::RandomSource(source) => source as i64,
            Self::Layout(layout) => layout as i64,
            Self::Simulator(simulator) => simulator as i64,
        }
    }

    /// What values are ordered by. Shares come after numbers.
    pub(super) fn rank(self) -> (bool, i64) {
        (matches!(self, Self::Share(_)), self.number())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Int64(number) => number.fmt(f),
            Self::Share(share) => write!(f, "{}%", f64::from(share) / 100.0),
            Self::Bool(on) => on.fmt(f),
            Self::RandomSource(source) => source.name().fmt(f),
            Self::Layout(layout) => layout.name().fmt(f),
            Self::Simulator(simulator) => simulator.name().fmt(f),
        }
    }
}

/// A field's type, as it converts to and from a [`Value`] of the parameter's domain.
pub(super) trait Assign: Into<Value> {
    fn assign(&mut self, value: Value);
}

macro_rules! field {
    ($type:ty, $variant:ident, $from_number:expr) => {
        impl From<$type> for Value {
            fn from(field: $type) -> Self {
                Self::$variant(field.into())
            }
        }

        impl Assign for $type {
            fn assign(&mut self, value: Value) {
                *self = $from_number(value.number());
            }
        }
    };
}
field!(u32, Int64, |number| number as u32);
field!(bool, Bool, |number| number != 0);
field!(RandomSource, RandomSource, |number| RandomSource::ALL[number as usize]);
field!(LayoutKind, Layout, |number| LayoutKind::ALL[number as usize]);
field!(Simulator, Simulator, |number| Simulator::ALL[number as usize]);

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        match value {
            Value::Int64(number) => number.into(),
            Value::Bool(on) => on.into(),
            Value::Share(_) | Value::RandomSource(_) | Value::Layout(_) | Value::Simulator(_) => {
                value.to_string().into()
            }
        }
    }
}
