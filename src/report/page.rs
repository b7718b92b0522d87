//! What all pages share: their styles, their scripts, and the checksum in their last line.

use askama::Template;

use crate::store::safe_write::with_checksum;
use crate::support::{Error, Result};

/// The text of these files of `templates/`, one after another.
macro_rules! included {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!("templates/", $file))),+)
    };
}

pub(super) const STYLE: &str = included!(
    "styles/page.css",
    "styles/charts.css",
    "styles/board.css",
    "styles/player.css",
    "styles/sortable.css",
    "styles/levels.css"
);
pub(super) const PLAYER: &str = included!(
    "scripts/elements.js",
    "scripts/replay.js",
    "scripts/address.js",
    "scripts/viewport.js",
    "scripts/inspector.js",
    "scripts/board.js",
    "scripts/moves.js",
    "scripts/tab_stops.js",
    "scripts/player.js"
);
pub(super) const TABLES: &str = included!(
    "scripts/elements.js",
    "scripts/sorting.js",
    "scripts/scrolling.js",
    "scripts/tab_stops.js",
    "scripts/picking.js"
);

pub(super) fn render(page: &impl Template) -> Result<String> {
    page.render().map(|page| with_checksum(&page)).map_err(|cause| Error::system("cannot draw the page", cause))
}
