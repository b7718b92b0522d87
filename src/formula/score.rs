//! [`Score`]: named formulas, of which one is the score.

use std::path::{Path, PathBuf};

use super::parse::{Parsed, parse_term};
use super::term::Term;
use super::tokens::{TokenKind, token_from};
use super::{Field, Formula};
use crate::store::tables::{Record, RunValues};
use crate::support::text::{counted, quoted};
use crate::support::{Result, limits, refuse};

/// The name of the term that is the score.
pub(crate) const FINAL: &str = "final";

/// The words of formulas, and the keys that a run's JSON has besides its columns.
const RESERVED: [&str; 13] = [
    "and",
    "or",
    "not",
    "in",
    "is",
    "null",
    "true",
    "false",
    "won",
    "lifespan",
    "explanation",
    "cell_rows",
    "tick_rows",
];

/// A score of one's own: named formulas over a run's columns, its *terms*. Each may use the earlier ones, and `final` is the score.
///
/// An operation that is given one takes the names wherever it takes a column. The default has no terms.
///
/// ```
/// use cellsweep::{Choices, RunList, RunOptions, Score};
///
/// let score = Score::parse("[score]\n circuit = 'breadth_index * sustained_index'\n final = 'round(1000 * circuit)'")?;
/// let list = RunList::files(["data/finds/dense.json"], Choices::new()).score(score);
/// let run = &list.collect(&RunOptions::new())?[0];
/// assert_eq!(run.terms()["final"], (1000.0 * run.terms()["circuit"].as_f64().unwrap()).round());
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Score {
    pub(super) terms: Vec<Term>,
    /// Each term as a formula that has its name as its key.
    formulas: Vec<Formula>,
    /// The file that it was read from, which must not be overwritten.
    pub(super) file: Option<PathBuf>,
}

impl Score {
    /// Takes each term's name and formula, in order.
    ///
    /// # Errors
    /// If a name is taken, a formula is wrong, or none is named `final`.
    pub fn new(terms: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Result<Self> {
        let terms = terms.into_iter().take(limits::SCORE_TERMS + 1);
        let terms: Vec<_> = terms.map(|(name, text)| (name.as_ref().to_owned(), text.as_ref().to_owned())).collect();
        if terms.len() > limits::SCORE_TERMS {
            refuse!("a score has a limit of {}", counted(limits::SCORE_TERMS, "term"));
        }
        let mut score = Self::default();
        for (at, (name, text)) in terms.iter().enumerate() {
            score.check_name(name)?;
            let name = if name.eq_ignore_ascii_case(FINAL) { FINAL } else { name };
            score.add(name, text).map_err(|error| match first_named(text, &terms[at..]) {
                Some(later) if error.to_string().starts_with("unknown column") => {
                    error.reworded(|_| format!("{name} uses {later}, but a term can only use those above it"))
                }
                _ => error.within(name),
            })?;
        }
        if score.final_term().is_none() {
            refuse!("no term is named final, which is the score");
        }
        Ok(score)
    }

    /// A score that is just this column or formula.
    ///
    /// # Errors
    /// If the formula is wrong.
    pub fn from_formula(formula: &str) -> Result<Self> {
        let mut score = Self::default();
        score.add(FINAL, formula).map(|()| score)
    }

    /// Each term's name and formula, in order.
    pub fn terms(&self) -> impl Iterator<Item = (&str, &str)> {
        self.terms.iter().map(|term| (term.name.as_str(), term.text.as_str()))
    }

    fn check_name(&self, name: &str) -> Result<()> {
        let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word {
            refuse!("{} cannot name a term; a name has letters, digits and _, and starts with no digit", quoted(name));
        }
        let taken_by = if Field::named(name).is_ok_and(|field| !field.is_detail()) {
            "a column"
        } else if RESERVED.iter().any(|word| word.eq_ignore_ascii_case(name)) {
            "a word of cellsweep's"
        } else if Term::named(&self.terms, name).is_some() {
            "another term"
        } else {
            return Ok(());
        };
        refuse!("{name} is {taken_by} already; give the term another name, such as my_{name}")
    }

    fn add(&mut self, name: &str, text: &str) -> Result<()> {
        let Parsed { root, fields, tokens, .. } = parse_term(text.trim(), &self.terms)?;
        let formula = Formula { is_term: true, ..Formula::new(name, fields.clone(), root.clone()) };
        formula.check_is_of_a_run()?;
        if name == FINAL && fields.is_empty() {
            refuse!("this names no column, so it is the same for every board");
        }
        self.terms.push(Term { name: name.to_owned(), text: text.trim().to_owned(), root, fields, tokens });
        self.formulas.push(formula);
        Ok(())
    }

    /// Its other terms, for a score that is to have another `final`.
    pub(crate) fn without_final(&self) -> Self {
        let mut score = Self::default();
        for (name, text) in self.terms().filter(|&(name, _)| name != FINAL) {
            // This fails for just those that depend on `final`, which go with it.
            let _ = score.add(name, text);
        }
        score
    }

    /// Reads a column or a formula, in which the terms count as columns.
    pub(crate) fn formula(&self, text: &str) -> Result<Formula> {
        match self.formulas.iter().find(|formula| formula.text.eq_ignore_ascii_case(text.trim())) {
            Some(formula) if formula.fields.is_empty() => refuse!("{} is the same in every row", formula.text),
            Some(formula) => Ok(formula.clone()),
            None => Formula::parse_with(text, &self.terms),
        }
    }

    /// The terms, each with its name as its key.
    pub(crate) fn formulas(&self) -> &[Formula] {
        &self.formulas
    }

    /// `None` if it has no terms.
    pub(crate) fn final_term(&self) -> Option<&Formula> {
        self.formulas.iter().find(|formula| formula.text == FINAL)
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The columns of all its terms.
    pub(crate) fn fields(&self) -> impl Iterator<Item = Field> {
        self.formulas.iter().flat_map(|formula| &formula.fields).copied()
    }

    pub(crate) fn needs_resilience(&self) -> bool {
        self.formulas.iter().any(Formula::needs_resilience)
    }

    /// Each term's value in a run, by its name.
    pub(crate) fn values_of(&self, run: &RunValues) -> Record {
        self.formulas.iter().map(|formula| (formula.key(), formula.value_of(run).into())).collect()
    }
}

/// The first of the `terms` that a formula names.
fn first_named<'a>(formula: &str, terms: &'a [(String, String)]) -> Option<&'a str> {
    let tokens =
        std::iter::successors(Some(token_from(formula, 0)), |token| Some(token_from(formula, token.span().end)));
    let mut tokens =
        tokens.take_while(|token| token.kind != TokenKind::End).filter(|token| token.kind == TokenKind::Word);
    tokens.find_map(|token| terms.iter().map(|(name, _)| name.as_str()).find(|name| token.is(name)))
}
