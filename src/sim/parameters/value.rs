//! The value of a parameter, for code that treats them all alike.

use std::fmt;

use serde_json::Value as Json;
use strum::{VariantArray, VariantNames};

use super::{LayoutKind, Placement, Products, RandomSource, RockPattern};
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
    /// One of a parameter's names, with its position among those.
    Name(&'static str, u8),
}

impl Value {
    /// A share of so many percent. It is at least so many hundredths. `text` is the number as it was written, for the message.
    pub(super) fn share(percent: f64, lowest: i64, text: &str) -> Result<Self> {
        let hundredths = percent * 100.0;
        if (lowest as f64..=10_000.0).contains(&hundredths.round()) && (hundredths - hundredths.round()).abs() < 1e-6 {
            return Ok(Self::Share(hundredths.round() as u32));
        }
        let lowest = Self::Share(lowest as u32);
        refuse!(
            "expected a share from {lowest} to 100% with at most two decimals, found {}",
            quoted(&format!("{text}%"))
        )
    }

    /// The number itself, or for a share that much of `all`, rounded down.
    pub(super) fn count_among(self, all: u64) -> u32 {
        match self {
            Self::Share(share) => (all.min(u32::MAX.into()) * u64::from(share) / 10_000) as u32,
            whole => whole.number() as u32,
        }
    }

    pub(crate) fn number(self) -> i64 {
        match self {
            Self::Int64(number) => number,
            Self::Share(share) => share.into(),
            Self::Bool(on) => on.into(),
            Self::Name(_, position) => position.into(),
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
            Self::Name(name, _) => name.fmt(f),
        }
    }
}

/// A field's type, as it converts to and from a [`Value`] of the parameter's domain.
pub(super) trait Assign: Into<Value> {
    fn assign(&mut self, value: Value);
}

macro_rules! field {
    ($type:ty, $to_value:expr, $from_number:expr) => {
        impl From<$type> for Value {
            fn from(field: $type) -> Self {
                $to_value(field)
            }
        }

        impl Assign for $type {
            fn assign(&mut self, value: Value) {
                *self = $from_number(value.number());
            }
        }
    };
}
field!(u32, |number| Value::Int64(i64::from(number)), |number| number as u32);
field!(bool, Value::Bool, |number| number != 0);

macro_rules! named_fields {
    ($($type:ty),+) => {$(
        field!(
            $type,
            |variant| Value::Name(<$type as VariantNames>::VARIANTS[variant as usize], variant as u8),
            |position| <$type as VariantArray>::VARIANTS[position as usize]
        );
    )+};
}
named_fields!(RandomSource, LayoutKind, Simulator, Products, Placement, RockPattern);

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        match value {
            Value::Int64(number) => number.into(),
            Value::Bool(on) => on.into(),
            Value::Share(_) | Value::Name(..) => value.to_string().into(),
        }
    }
}
