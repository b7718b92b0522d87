//! The parameters of a run, and the values that users give them.

mod checks;
mod choices;
mod combination;
mod layout_kind;
mod overrides;
mod preset;
mod recipe;
mod table;
mod value;
mod value_list;
mod value_lists;

pub(crate) use checks::{check_ranges, check_rules, parameters_in};
pub use choices::Choices;
pub(crate) use choices::parameter_methods;
#[cfg(test)]
pub(crate) use choices::parameters_from_text;
pub use combination::Parameters;
pub use layout_kind::LayoutKind;
pub(crate) use overrides::Overrides;
pub use preset::Preset;
pub(crate) use preset::flags_for;
pub use recipe::{Placement, Products, RandomSource, Recipe, RockPattern};
pub(crate) use table::{Domain, MIN_NEEDS, OWN_SECTION, PARAMETERS, Scope};
pub use table::{Parameter, ValueKind};
pub(crate) use value::Value;
pub(crate) use value_list::{ValueList, refuse_long_lists};
pub(crate) use value_lists::ValueLists;
