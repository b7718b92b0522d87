//! What a fit has found, as values and in words.

use std::fmt;

use serde::Serialize;

use super::agreement::UnexplainedPair;
use crate::formula::Score;
use crate::support::text::{counted, grouped, indented_table, printable, shown_number, shown_share};

/// The text names so many pairs.
const PAIRS_SHOWN: usize = 10;

/// What [`FitScore`](crate::FitScore) has found. It displays as the text that `cellsweep score fit` prints.
///
/// It serializes as the object that `cellsweep score fit --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ScoreFit {
    /// The score, whose `final` is the weighted sum.
    #[serde(skip)]
    pub score: Score,
    /// That sum, without the terms that have no weight.
    pub formula: String,
    /// Each term, in the order in which they were given.
    pub weights: Vec<TermWeight>,
    /// The different boards in the rankings.
    pub boards: u64,
    /// The pairs of boards that the rankings put in order.
    pub pairs: u64,
    /// The share of those that the score puts in the same order. A tie counts as half, so guessing gets 0.5.
    pub agreement: f64,
    /// The same for boards that were left out of the fit, which is what to expect of new ones.
    pub held_out_agreement: f64,
    /// Whether there are too few boards for so many terms.
    pub has_too_few_boards: bool,
    /// The pairs that the score does not put in their order.
    pub unexplained: u64,
    /// Up to 1,000 of those, the furthest out first.
    pub unexplained_pairs: Vec<UnexplainedPair>,
    /// What you have to know to read these numbers rightly.
    pub notes: Vec<String>,
    /// The command that checks the score, if it has been saved.
    pub command: Option<String>,
}

/// One term of a fitted score.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TermWeight {
    /// Its name or formula.
    pub term: String,
    /// What it is multiplied by. The weights add up to about 1.
    pub weight: f64,
    /// Its weight times its standard deviation among the boards, as a share of all terms'. Unlike a weight, that has no unit.
    pub influence: f64,
}

impl fmt::Display for ScoreFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "final = {}\n", printable(&self.formula))?;
        let weight = |term: &TermWeight| {
            vec![printable(&term.term).into(), shown_number(Some(term.weight)), shown_share(term.influence)]
        };
        writeln!(f, "{}", indented_table(&["term", "weight", "influence"], self.weights.iter().map(weight)))?;
        writeln!(
            f,
            "For boards that were held out, it puts {} of the pairs in your order; guessing gets 50%.",
            shown_share(self.held_out_agreement)
        )?;
        let (pairs, boards) = (counted(self.pairs, "pair"), counted(self.boards, "board"));
        writeln!(f, "Fitted to all {boards}, it gets {} of their {pairs}.", shown_share(self.agreement))?;
        for note in &self.notes {
            writeln!(f, "{note}")?;
        }
        if self.unexplained > 0 {
            let which = if self.unexplained > PAIRS_SHOWN as u64 {
                format!(". The {} furthest out", grouped(PAIRS_SHOWN as u64))
            } else {
                String::new()
            };
            writeln!(f, "\nIt cannot explain {}{which}:", counted(self.unexplained, "pair"))?;
            let row = |pair: &UnexplainedPair| {
                let [low, high] = pair.scores.map(|score| shown_number(Some(score)));
                vec![pair.better.clone(), low, pair.worse.clone(), high]
            };
            let rows = self.unexplained_pairs.iter().take(PAIRS_SHOWN).map(row);
            f.write_str(&indented_table(&["you rank", "score", "above", "score"], rows))?;
        }
        self.command.as_ref().map_or(Ok(()), |command| writeln!(f, "\nIt is saved. To check it: {command}"))
    }
}
