//! The few words that say how a run went. A level goes by its win, and any other board by its stability.

use askama::Template;

#[derive(Template)]
#[template(source = r#"<span class="verdict {{ class }}">{{ text }}</span>"#, ext = "html")]
pub(super) struct Verdict {
    /// `pass`, `fail` or `doubt`.
    class: &'static str,
    text: String,
}

impl Verdict {
    pub(super) fn of_board(is_stable: bool) -> Self {
        let (class, text) = if is_stable { ("pass", "✓ stable") } else { ("fail", "✗ not stable") };
        Self { class, text: text.to_owned() }
    }

    pub(super) fn of_level(won_tick: Option<u32>, differs_in_play: bool) -> Self {
        let (class, text) = match (won_tick, differs_in_play) {
            (Some(tick), false) => ("pass", format!("✓ won in tick {tick}")),
            (Some(tick), true) => ("doubt", format!("! won in tick {tick}, but not in play")),
            (None, false) => ("fail", "✗ not won".to_owned()),
            (None, true) => ("doubt", "! not won, unlike in play".to_owned()),
        };
        Self { class, text }
    }
}
