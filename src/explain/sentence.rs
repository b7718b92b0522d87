//! Sentences that know which cells and ticks they speak of, so that a page can show those on the board.

use std::collections::BTreeSet;
use std::fmt;

/// It displays as printable text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sentence {
    pub phrases: Vec<Phrase>,
}

/// Some words of a sentence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Phrase {
    pub text: String,
    /// The cells that it means, by their positions in cell order.
    pub cells: Vec<usize>,
    /// The tick in which what it says can be seen.
    pub tick: Option<u32>,
}

impl<T: Into<String>> From<T> for Phrase {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Phrase {
    /// "tick 8".
    pub(super) fn tick(tick: u32) -> Self {
        Self::from(format!("tick {tick}")).in_tick(tick)
    }

    pub(super) fn of_cells(text: impl Into<String>, cells: impl IntoIterator<Item = usize>) -> Self {
        Self { text: text.into(), cells: cells.into_iter().collect(), tick: None }
    }

    /// Other words for all that these phrases mean.
    fn for_all(text: impl Into<String>, phrases: &[Self]) -> Self {
        let cells: BTreeSet<_> = phrases.iter().flat_map(|phrase| phrase.cells.iter().copied()).collect();
        Self { tick: phrases.first().and_then(|first| first.tick), ..Self::of_cells(text, cells) }
    }

    /// Whether it means any cells, or a tick up to `last_tick`.
    pub(crate) fn can_be_shown(&self, last_tick: u32) -> bool {
        !self.cells.is_empty() || self.tick.is_some_and(|tick| tick <= last_tick)
    }

    pub(super) fn in_tick(self, tick: u32) -> Self {
        Self { tick: Some(tick), ..self }
    }
}

impl Sentence {
    pub(super) fn new(start: impl Into<Phrase>) -> Self {
        Self::default().and(start)
    }

    /// "Heading: a, b and 3 more.", where the heading means all the items. `None` if there are none.
    pub(super) fn headed_list(heading: &str, items: Vec<Phrase>, most: usize) -> Option<Self> {
        (!items.is_empty())
            .then(|| Self::new(Phrase::for_all(heading, &items)).and(": ").and_list(items, most).and("."))
    }

    pub(super) fn and(mut self, phrase: impl Into<Phrase>) -> Self {
        self.phrases.push(phrase.into());
        self
    }

    /// Goes on with the first `most` items, and how many more there are.
    pub(super) fn and_list(mut self, mut items: Vec<Phrase>, most: usize) -> Self {
        let rest = items.split_off(most.min(items.len()));
        for (at, item) in items.into_iter().enumerate() {
            if at > 0 {
                self.phrases.push(", ".into());
            }
            self.phrases.push(item);
        }
        if rest.is_empty() {
            self
        } else {
            self.and(" and ").and(Phrase::for_all(format!("{} more", rest.len()), &rest))
        }
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.phrases.iter().try_for_each(|phrase| f.write_str(&phrase.text))
    }
}
