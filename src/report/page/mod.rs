//! Self-contained HTML pages. Rust works out every number and shape; the templates in `templates/` escape all text.

mod axes;
mod board;
mod card;
mod chart;
mod digest;
mod effects;
mod folder;
mod funnel;
mod heat_map;
mod histogram;
mod level_pair;
mod levels;
mod percents;
mod picture;
mod player;
mod recording;
mod scenario;
mod solution;
mod sortable;
mod stored_run;
mod verdict;
mod win_list;
mod win_table;

use askama::Template;

pub(crate) use folder::folder_page;
pub(crate) use levels::levels_page;
pub(crate) use scenario::scenario_page;

use crate::error::{Error, Result};
use crate::output::with_checksum;

/// The text of these files of `templates/`, one after another.
macro_rules! included {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!("../../../templates/", $file))),+)
    };
}

const STYLE: &str = included!(
    "styles/page.css",
    "styles/charts.css",
    "styles/board.css",
    "styles/player.css",
    "styles/sortable.css",
    "styles/levels.css"
);
const PLAYER: &str = included!(
    "scripts/elements.js",
    "scripts/replay.js",
    "scripts/address.js",
    "scripts/viewport.js",
    "scripts/inspector.js",
    "scripts/moves.js",
    "scripts/player.js"
);
const SORTING: &str = included!("scripts/sorting.js");

fn render(page: &impl Template) -> Result<String> {
    page.render().map(|page| with_checksum(&page)).map_err(|cause| Error::system("cannot draw the page", cause))
}
