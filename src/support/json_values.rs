//! The values of a plan's keys. Each may also be text, as a flag gives it.

use serde_json::Value as Json;

use super::text::quoted;
use super::{Result, refuse, switch};

/// The items of an array, or else the value itself.
pub(crate) fn items_in_json(json: &Json) -> &[Json] {
    json.as_array().map_or(std::slice::from_ref(json), Vec::as_slice)
}

/// An array of one value stands for that value.
pub(crate) fn single_in_json(json: &Json) -> &Json {
    if let [single] = items_in_json(json) { single } else { json }
}

pub(crate) fn text_in_json(json: &Json) -> Result<&str> {
    match single_in_json(json) {
        Json::String(text) => Ok(text),
        other => refuse!("expected text in quotes, found {}", quoted(&other.to_string())),
    }
}

pub(crate) fn switch_in_json(json: &Json) -> Result<bool> {
    match single_in_json(json) {
        Json::Bool(is_on) => Ok(*is_on),
        Json::String(text) => switch(text),
        other => refuse!("expected true or false, found {}", quoted(&other.to_string())),
    }
}

/// The names in an array, or in a text with commas between them.
pub(crate) fn names_in_json(json: &Json) -> Result<Vec<&str>> {
    let mut names = Vec::new();
    for item in items_in_json(json) {
        names.extend(text_in_json(item)?.split(',').filter(|name| !name.trim().is_empty()));
    }
    Ok(names)
}
