//! One question about a run, with its answer.

use serde::Serialize;

use super::sentence::Sentence;

/// One part of the explanation of a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// The question that it answers, such as "Why it is not stable".
    pub title: String,
    /// Sentences, as printable text.
    pub lines: Vec<String>,
}

/// A [`Section`] whose sentences still know what they speak of.
pub(crate) struct Answer {
    pub title: &'static str,
    pub sentences: Vec<Sentence>,
}

impl From<Answer> for Section {
    fn from(answer: Answer) -> Self {
        Self { title: answer.title.to_owned(), lines: answer.sentences.iter().map(ToString::to_string).collect() }
    }
}
