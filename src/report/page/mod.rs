//! Self-contained HTML pages. Rust works out every number and shape; the templates escape all text.

mod board;
mod chart;
mod effects;
mod folder;
mod histogram;
mod recording;
mod scenario;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::Value as Json;

pub(crate) use folder::folder_page;
pub(crate) use scenario::scenario_page;

use crate::error::{Error, Result};
use crate::output::with_checksum;

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../templates/", $name)))),*] };
}

/// Names that end in `.html` are escaped automatically.
const TEMPLATES: [(&str, &str); 4] = templates!("base.html", "parts.html", "folder.html", "scenario.html");

pub(crate) fn is_page(content: &[u8]) -> bool {
    content.starts_with(b"<!doctype html>") && String::from_utf8_lossy(content).contains("· cellsweep</title>")
}

fn render(name: &str, context: &Json) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_global("style", include_str!("../../../templates/style.css"));
    environment.add_global("player", include_str!("../../../templates/player.js"));
    let page = TEMPLATES.iter().try_for_each(|(name, source)| environment.add_template(name, source));
    page.and_then(|()| environment.get_template(name)?.render(Serde(context)))
        .map(|page| with_checksum(&page))
        .map_err(|cause| Error::Failed(format!("cannot draw the page: {cause}")))
}
