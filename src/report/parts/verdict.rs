//! The few words that say how a run went. A level goes by its win, and any other board by its stability.

use askama::Template;

use super::Entry;
use crate::explain::both_verdicts;
use crate::sim::model::Simulator;

#[derive(Template)]
#[template(source = r#"<span class="verdict {{ class }}">{{ text }}</span>"#, ext = "html")]
pub(crate) struct Badge {
    /// `pass`, `fail` or `doubt`.
    class: &'static str,
    text: String,
}

impl Badge {
    pub(crate) fn of_board(is_stable: bool) -> Self {
        let (class, text) = if is_stable { ("pass", "✓ stable") } else { ("fail", "✗ not stable") };
        Self { class, text: text.to_owned() }
    }

    pub(crate) fn of_level(won_tick: Option<u32>, differs_in_play: bool) -> Self {
        let when = won_tick.map(|tick| format!(" in tick {tick}")).unwrap_or_default();
        Self::of_win(won_tick.is_some(), &when, differs_in_play)
    }

    /// For a run in the `own` simulator, with which the other disagrees.
    pub(crate) fn of_both_simulators(own: Simulator, is_won: bool) -> Self {
        Self { class: "doubt", text: format!("! {}", both_verdicts(own, is_won)) }
    }

    /// That of a level as a cell of a table, without its tick. Sorted by it, the worst come first.
    pub(crate) fn entry(is_won: bool, differs_in_play: bool) -> Entry {
        let Self { class, text } = Self::of_win(is_won, "", differs_in_play);
        Entry::new(text, if differs_in_play { 0.5 } else { f64::from(u8::from(is_won)) }).with_class(class)
    }

    fn of_win(is_won: bool, when: &str, differs_in_play: bool) -> Self {
        let (class, text) = match (is_won, differs_in_play) {
            (true, false) => ("pass", format!("✓ won{when}")),
            (true, true) => ("doubt", format!("! won{when}, but not in play")),
            (false, false) => ("fail", "✗ not won".to_owned()),
            (false, true) => ("doubt", "! not won, unlike in play".to_owned()),
        };
        Self { class, text }
    }
}
