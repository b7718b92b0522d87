//! The boards of some rankings, run, with the value of each term.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::ops::ControlFlow;

use super::ranking_file::RankedBoard;
use crate::formula::Formula;
use crate::sim::parameters::Choices;
use crate::support::text::printable;
use crate::support::{Result, RunOptions, refuse};
use crate::sweep::run_list::{RunList, RunResult};

/// A board that is in several rankings is here once.
#[derive(Default)]
pub(super) struct RatedBoards {
    pub names: Vec<String>,
    /// By board, and then by term.
    pub values: Vec<Vec<f64>>,
    /// The numbers of each one's boards, best first.
    pub rankings: Vec<Vec<usize>>,
    /// By a board's name and a hash of its file.
    numbers: HashMap<(String, u64), usize>,
}

impl RatedBoards {
    pub(super) fn run(
        rankings: &[Vec<RankedBoard>],
        terms: &[Formula],
        choices: &Choices,
        options: &RunOptions,
    ) -> Result<Self> {
        let tables = terms.iter().flat_map(Formula::tables);
        let list = RunList::new(rankings.iter().flatten().map(|board| board.input.clone()));
        let list = list.varied(choices.clone()).tables(tables).resilience(terms.iter().any(Formula::needs_resilience));
        let mut rated = Self { rankings: vec![Vec::new(); rankings.len()], ..Self::default() };
        let mut boards =
            rankings.iter().enumerate().flat_map(|(at, ranking)| ranking.iter().map(move |board| (at, board)));
        list.for_each(options, |result| {
            let (ranking, board) = boards.next().expect("there is a result for each input");
            result
                .and_then(|run| rated.add(ranking, board, &run, terms))
                .map_err(|error| error.within(&board.place))?;
            Ok(ControlFlow::Continue(()))
        })?;
        options.stop.check()?;
        Ok(rated)
    }

    fn add(&mut self, ranking: usize, board: &RankedBoard, run: &RunResult, terms: &[Formula]) -> Result<()> {
        let name = board.name.as_deref().map_or_else(|| run.spec().title(), |name| printable(name).into());
        let key = (name.clone(), self.numbers.hasher().hash_one(run.spec().scenario().to_json()));
        let number = *self.numbers.entry(key).or_insert(self.names.len());
        if self.rankings[ranking].contains(&number) {
            refuse!("{name} is in this ranking twice");
        }
        self.rankings[ranking].push(number);
        if number == self.names.len() {
            let row = run.values();
            let value = |term: &Formula| match term.value_of(&row).as_f64() {
                Some(value) => Ok(value),
                None => refuse!(
                    "{0} is null for {name}; give it a value there, as in coalesce({0}, 0)",
                    printable(&term.key())
                ),
            };
            self.values.push(terms.iter().map(value).collect::<Result<_>>()?);
            self.names.push(name);
        }
        Ok(())
    }

    /// Each board's value in one term.
    pub(super) fn column(&self, term: usize) -> impl Iterator<Item = f64> {
        self.values.iter().map(move |values| values[term])
    }
}
