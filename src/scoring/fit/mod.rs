//! `score fit`: the weights under which a sum of terms agrees with a designer's ranking.

mod agreement;
mod boards;
mod notes;
mod outcome;
mod ranking_file;
mod weights;

use std::path::{Path, PathBuf};

use statrs::statistics::Statistics;

pub use agreement::UnexplainedPair;
pub use outcome::{ScoreFit, TermWeight};

use crate::formula::{FINAL, Formula, Order, Score, split_formulas};
use crate::sim::parameters::Choices;
use crate::store::folder::Folder;
use crate::store::safe_write::{Guard, Target};
use crate::store::tables::ColumnType;
use crate::support::text::{counted, printable, shown_share};
use crate::support::{Result, RunOptions, ShellCommand, refuse};
use crate::sweep::MemoryTables;
use crate::sweep::input::{Input, RunSpec};
use agreement::{Agreement, Unexplained};
use boards::RatedBoards;
use notes::{BOARDS_PER_TERM, notes_on};
use ranking_file::{RankedBoard, check_count, read_rankings};
use weights::{dot, fit_weights, pairs_of};

/// Finds weights, none negative, under which a sum of terms agrees with one or more rankings of boards.
///
/// ```
/// use cellsweep::{Choices, FitScore, Input, Preset, RunOptions};
///
/// // Here, the more stock a board starts with, the better it is liked.
/// let board = |stock| Choices::new().preset(Preset::Stocked).size([4]).ticks([20]).start_stock([stock]).parameters();
/// let ranking = [Input::Seed(board(10)?, 1), Input::Seed(board(2)?, 1), Input::Seed(board(0)?, 1)];
/// let fit = FitScore::new([ranking]).terms(["calm_index", "-calm_index"]).run(&RunOptions::new())?;
/// assert_eq!((fit.formula.as_str(), fit.agreement), ("1*calm_index", 1.0));
/// assert!(fit.has_too_few_boards);
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct FitScore {
    rankings: Vec<Vec<RankedBoard>>,
    /// The ranking's file, and those of its folder of results.
    files: Vec<PathBuf>,
    terms: Vec<String>,
    score: Score,
    choices: Choices,
    out: Option<PathBuf>,
    overwrites: bool,
}

impl FitScore {
    /// Each ranking has its boards best first. Boards of different rankings are not compared.
    pub fn new(rankings: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Input>>>) -> Self {
        let mut fit = Self::default();
        for (ranking, number) in rankings.into_iter().zip(1..) {
            let board = |(input, place): (Input, u64)| RankedBoard {
                place: format!("ranking {number}, board {place}"),
                name: None,
                input,
            };
            fit.rankings.push(ranking.into_iter().map(Into::into).zip(1..).map(board).collect());
        }
        fit
    }

    /// Takes rankings of a folder's runs, by their `run_id`. The runs are made again, so it needs no measures.
    ///
    /// # Errors
    /// If the folder has no such run.
    pub fn of_runs(rankings: &[Vec<u64>], folder: &Folder) -> Result<Self> {
        Ok(Self { files: folder.files()?, ..Self::of_run_ids(rankings, &mut folder.run_specs()?)? })
    }

    /// The same for tables in memory.
    ///
    /// # Errors
    /// If they have no such run.
    pub fn of_runs_in_memory(rankings: &[Vec<u64>], tables: &MemoryTables, options: &RunOptions) -> Result<Self> {
        Self::of_run_ids(rankings, &mut |run_id| tables.run_spec(run_id, options))
    }

    fn of_run_ids(rankings: &[Vec<u64>], spec_of: &mut dyn FnMut(u64) -> Result<RunSpec>) -> Result<Self> {
        check_count(rankings.iter().map(Vec::len).sum())?;
        let specs =
            rankings.iter().map(|ranking| ranking.iter().map(|&run_id| spec_of(run_id)).collect::<Result<Vec<_>>>());
        let mut fit = Self::new(specs.collect::<Result<Vec<_>>>()?);
        for (board, run_id) in fit.rankings.iter_mut().flatten().zip(rankings.iter().flatten()) {
            board.name = Some(format!("run {run_id}"));
        }
        Ok(fit)
    }

    /// Reads rankings from a text file with the path of a scenario on each line, best first. An empty line starts another ranking.
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self { rankings: read_rankings(path, None)?, files: vec![path.to_owned()], ..Self::default() })
    }

    /// The same for a file that has [`run_id`s](Self::of_runs) of this folder.
    ///
    /// # Errors
    /// Also if the folder has no such run.
    pub fn read_runs(path: impl AsRef<Path>, folder: &Folder) -> Result<Self> {
        let path = path.as_ref();
        let files = [folder.files()?, vec![path.to_owned()]].concat();
        Ok(Self { rankings: read_rankings(path, Some(folder))?, files, ..Self::default() })
    }

    /// Weighs these columns or formulas, up to 32. One of which less is better takes a minus, as in `-hoarding`.
    pub fn terms(self, terms: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { terms: terms.into_iter().map(Into::into).collect(), ..self }
    }

    /// Lets the terms of this score count as columns. The fitted score has them too, with a new `final`.
    pub fn score(self, score: Score) -> Self {
        Self { score, ..self }
    }

    /// Runs every board [under these settings](crate::RunSpec::varied), which beat its own.
    pub fn varied(self, choices: Choices) -> Self {
        Self { choices, ..self }
    }

    /// Also saves the fitted score as a score file.
    pub fn out(self, file: impl AsRef<Path>) -> Self {
        Self { out: Some(file.as_ref().to_owned()), ..self }
    }

    /// Lets that replace a file. One that cellsweep did not write is kept with `.kept` added to its name.
    pub fn overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// Runs the boards, and fits the weights.
    ///
    /// # Errors
    /// If a term is wrong or null, a board cannot be loaded, no term goes with the rankings, the file may not or cannot be written,
    /// or the work is stopped.
    pub fn run(&self, options: &RunOptions) -> Result<ScoreFit> {
        let base = self.score.without_final();
        let terms = self.formulas(&base)?;
        self.check_rankings(options)?;
        // A board whose files cannot be listed cannot be loaded either, and is reported in its turn.
        let boards = self.rankings.iter().flatten().flat_map(|board| board.input.files(options).unwrap_or_default());
        let inputs = boards.chain(self.files.iter().cloned()).chain(self.score.file().map(Path::to_owned));
        let guard = Guard::new(inputs, self.overwrites, options);
        if let Some(out) = &self.out {
            guard.check_for_now(Target::named(out))?;
        }

        let mut fit = fit(&RatedBoards::run(&self.rankings, &terms, &self.choices, options)?, &terms, &base, options)?;
        if let Some(out) = &self.out {
            let (boards, agreement) = (counted(fit.boards, "ranked board"), shown_share(fit.held_out_agreement));
            let heading =
                format!("# Fitted to {boards}. For boards that were held out, {agreement} of the pairs agreed.\n");
            guard.write(Target::named(out), (heading + &fit.score.to_toml()).as_bytes())?;
            fit.command = Some(ShellCommand::new("score check").path(out).to_string());
        }
        Ok(fit)
    }

    fn formulas(&self, base: &Score) -> Result<Vec<Formula>> {
        let mut terms: Vec<Formula> = Vec::new();
        for text in &self.terms {
            for text in split_formulas(text)? {
                let term = base.formula(&text)?;
                if term.detail_field().is_some() || term.kind() == ColumnType::Text {
                    refuse!(
                        "{} cannot be weighed; expected numbers in runs, measures or boards",
                        printable(&term.key())
                    );
                }
                if terms.iter().any(|other| other.key() == term.key()) {
                    refuse!("{} is among the terms twice", printable(&term.key()));
                }
                terms.push(term);
                Order::check_count(terms.len())?;
            }
        }
        if terms.is_empty() {
            refuse!("there are no terms to weigh; name some, such as breadth_index and calm_index");
        }
        Ok(terms)
    }

    fn check_rankings(&self, options: &RunOptions) -> Result<()> {
        check_count(self.rankings.iter().map(Vec::len).sum())?;
        if self.rankings.iter().all(|ranking| ranking.len() < 2) {
            refuse!("there are too few boards: no ranking has two to compare");
        }
        for ranking in &self.rankings {
            if let [board] = &ranking[..] {
                options.warn(format_args!("{}: this board is alone in its ranking, so it says nothing", board.place));
            }
        }
        Ok(())
    }
}

/// `base` has the terms that those which are weighed may name.
fn fit(boards: &RatedBoards, terms: &[Formula], base: &Score, options: &RunOptions) -> Result<ScoreFit> {
    // A term that does not vary gets no weight.
    let spreads: Vec<_> = (0..terms.len()).map(|term| boards.column(term).population_std_dev()).collect();
    let varies =
        |term: usize| spreads[term].is_normal() && boards.column(term).any(|value| value != boards.values[0][term]);
    let scales: Vec<_> = (0..terms.len()).map(|term| if varies(term) { 1.0 / spreads[term] } else { 0.0 }).collect();
    let scaled = |values: &Vec<f64>| values.iter().zip(&scales).map(|(value, scale)| value * scale).collect();
    let scaled: Vec<Vec<f64>> = boards.values.iter().map(scaled).collect();

    let influences = fit_weights(&scaled, &boards.rankings);
    let total = dot(&influences, &scales);
    if !total.is_normal() {
        refuse!(
            "no term is higher on the better boards; the best come first, and a term of which less is better takes a minus"
        );
    }
    let weight = |(at, term): (usize, &Formula)| TermWeight {
        term: term.key(),
        weight: to_four_digits(influences[at] * scales[at] / total),
        influence: influences[at] / influences.iter().sum::<f64>(),
    };
    let weights: Vec<_> = terms.iter().enumerate().map(weight).collect();
    let formula = weighted_sum(&weights);
    let factors: Vec<_> = weights.iter().map(|term| term.weight).collect();
    let scores: Vec<_> = boards.values.iter().map(|values| dot(values, &factors)).collect();
    let agreement = Agreement::of(pairs_of(&boards.rankings), &scores);
    let unexplained = Unexplained::find(boards, &scores);
    let mut fit = ScoreFit {
        score: Score::new(base.terms().chain([(FINAL, formula.as_str())]))?,
        formula,
        weights,
        boards: boards.names.len() as u64,
        pairs: agreement.pairs,
        agreement: agreement.share(),
        held_out_agreement: Agreement::held_out(&scaled, &boards.rankings, options)?.share(),
        has_too_few_boards: boards.names.len() < BOARDS_PER_TERM * terms.len(),
        unexplained: unexplained.count,
        unexplained_pairs: unexplained.pairs,
        notes: Vec::new(),
        command: None,
    };
    fit.notes = notes_on(&fit, boards, terms, &unexplained.by_board)?;
    Ok(fit)
}

fn to_four_digits(number: f64) -> f64 {
    format!("{number:.3e}").parse().unwrap_or(number)
}

fn weighted_sum(weights: &[TermWeight]) -> String {
    let product = |TermWeight { term, weight, .. }: &TermWeight| {
        let is_name = term.chars().all(|c| c.is_alphanumeric() || c == '_');
        if is_name { format!("{weight}*{term}") } else { format!("{weight}*({term})") }
    };
    weights.iter().filter(|term| term.weight > 0.0).map(product).collect::<Vec<_>>().join(" + ")
}
