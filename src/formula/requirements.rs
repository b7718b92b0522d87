//! What a whole run has to meet, to be kept or to be a find: some names such as `stable`, and any conditions.

use super::node::{GetColumn, Node};
use super::order::is_unfinished;
use super::{Field, Formula, Score, read_conditions};
use crate::sim::strain_allowance;
use crate::store::tables::{RunValues, Scalar, Table};
use crate::support::{Result, lookup};

/// The least by which a condition that does not hold falls short.
const NEAR_MISS: f64 = 0.01;

/// Conditions on the columns of `runs`, `measures` and `boards`, which must all hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Requirements(Vec<Formula>);

impl Requirements {
    /// Adds the conditions in a text that has commas between them. Where one is just one of the `names`, which are of that `kind`,
    /// what that stands for is returned instead.
    pub(crate) fn read<T: Copy>(
        &mut self,
        text: &str,
        kind: &str,
        names: &[(&'static str, T)],
        score: &Score,
    ) -> Result<Vec<T>> {
        let mut named = Vec::new();
        let mut texts: Vec<String> = Vec::new();
        let mut goes_on = false;
        for piece in text.split(',') {
            let is_word = piece.trim().chars().all(|c| c.is_alphabetic() || "_-".contains(c));
            let name = lookup(kind, piece, names.iter().copied());
            match (texts.last_mut().filter(|_| goes_on), name) {
                (Some(last), _) if is_unfinished(last) => last.extend([",", piece]),
                (_, Ok(name)) => {
                    named.push(name);
                    goes_on = false;
                }
                _ if piece.trim().is_empty() => {}
                (Some(last), _) => last.extend([",", piece]),
                (None, Err(error)) if is_word && score.formula(piece).is_err() => return Err(error),
                (None, _) => {
                    texts.push(piece.to_owned());
                    goes_on = true;
                }
            }
        }
        for condition in read_conditions(&texts, score)? {
            condition.check_is_of_a_run()?;
            self.0.push(condition);
        }
        Ok(named)
    }

    pub(crate) fn all(&self) -> &[Formula] {
        &self.0
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each as it was written.
    pub(crate) fn texts(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(Formula::key)
    }

    pub(crate) fn tables(&self) -> impl Iterator<Item = Table> {
        self.0.iter().flat_map(Formula::tables)
    }

    pub(crate) fn needs_resilience(&self) -> bool {
        self.0.iter().any(Formula::needs_resilience)
    }

    /// Whether this column must be true.
    pub(crate) fn require(&self, column: &str) -> bool {
        self.0.iter().flat_map(Formula::required_columns).any(|field| field.def.name == column)
    }

    /// Those that a run does not meet.
    pub(crate) fn unmet(&self, run: &RunValues) -> impl Iterator<Item = &Formula> {
        self.0.iter().filter(|condition| condition.value_of(run) != Scalar::Bool(true))
    }

    /// How far a run is from meeting them: 0 if it does, and up to about 1 for each comparison that fails.
    pub(crate) fn shortfall(&self, run: &RunValues) -> f64 {
        let of = |condition: &Formula| {
            condition.root.shortfall(&|at| run.get(condition.fields[at].table, condition.fields[at].def))
        };
        self.0.iter().map(of).sum()
    }

    /// The most of so many cells that can be strained in a run that meets them, as far as that is sure whatever else happens.
    pub(crate) fn max_strained(&self, cells: u32) -> u32 {
        let may_hold = |&strained: &u32| {
            let is_low = strained <= strain_allowance(cells);
            let known = |field: Field| match field.def.name {
                "cells" => Some(Scalar::Int64(cells.into())),
                "strained_cells" => Some(Scalar::Int64(strained.into())),
                "low_strain" => Some(Scalar::Bool(is_low)),
                "stable" | "healthy" if !is_low => Some(Scalar::Bool(false)),
                _ => None,
            };
            self.0.iter().all(|condition| condition.root.may_hold(&|at| known(condition.fields[at])))
        };
        (0..=cells).rev().find(may_hold).unwrap_or(0)
    }
}

impl Node {
    /// Whether a condition can be true, if only some columns are `known`.
    fn may_hold(&self, known: &dyn Fn(usize) -> Option<Scalar<'static>>) -> bool {
        if let Self::Logic { decisive, sides } = self {
            let [first, second] = sides.each_ref().map(|side| side.may_hold(known));
            return if *decisive { first || second } else { first && second };
        }
        let is_unknown = std::cell::Cell::new(false);
        let value = self.number(&|at| {
            is_unknown.set(is_unknown.get() || known(at).is_none());
            known(at).unwrap_or(Scalar::Null)
        });
        is_unknown.get() || value == Some(1.0)
    }

    fn shortfall(&self, get: GetColumn<'_, '_>) -> f64 {
        match self {
            _ if self.number(get) == Some(1.0) => 0.0,
            Self::Logic { decisive: false, sides } => sides[0].shortfall(get) + sides[1].shortfall(get),
            Self::Logic { decisive: true, sides } => sides[0].shortfall(get).min(sides[1].shortfall(get)),
            Self::Comparison(_, sides) => {
                let (Some(left), Some(right)) = (sides[0].number(get), sides[1].number(get)) else { return 1.0 };
                NEAR_MISS + ((left - right).abs() / (left.abs() + right.abs()).max(f64::MIN_POSITIVE)).min(1.0)
            }
            _ => 1.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<(Vec<u8>, Requirements)> {
        let mut requirements = Requirements::default();
        let named = requirements.read(text, "flag", &[("all", 0), ("stable", 1)], &Score::default())?;
        Ok((named, requirements))
    }

    #[test]
    fn names_are_told_from_conditions_and_their_lists() {
        let (named, requirements) = read("rng=xoshiro,dotnet, Stable,max(swaps, stable, 3) > 4,,all,broad").unwrap();
        assert_eq!(named, [1, 0]);
        assert_eq!(Vec::from_iter(requirements.texts()), ["rng=xoshiro,dotnet", "max(swaps, stable, 3) > 4", "broad"]);
        for (text, message) in
            [("stabel", "unknown flag"), ("swaps", "swaps is not true or false"), ("x > 3", "cells.x is not a result")]
        {
            let found = read(text).unwrap_err().to_string();
            assert!(found.starts_with(message), "{found}");
        }
    }

    #[test]
    fn strain_is_bounded_only_where_that_is_sure() {
        for (text, most) in [
            ("strained_cells <= 20", 20),
            ("swaps > 5 and strained_cells / cells < 0.7", 69),
            ("strained_cells < 10 or strained_cells = 80", 80),
            ("not (strained_cells > 30)", 30),
            ("swaps > 5 and healthy", 50),
            ("(stable and swaps > 5) or strained_cells < 60", 59),
            ("strained_cells < 10 or swaps > 5", 100),
            ("strained_cells < reactions", 100),
            ("coalesce(won_tick, strained_cells) < 10", 100),
            ("strained_cells > 90", 100),
            ("not stable", 100),
        ] {
            assert_eq!(read(text).unwrap().1.max_strained(100), most, "{text}");
        }
    }
}
