//! How a score's terms are spread over some runs, and which of them say the same.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;
use statrs::statistics::{Data, OrderStatistics, RankTieBreaker, Statistics};

use crate::analysis::scan_values;
use crate::formula::{FINAL, Field, Formula, Score};
use crate::sim::measures::QUALITIES;
use crate::sim::sources::{Draw, Xoshiro};
use crate::store::tables::{ColumnType, TableSource};
use crate::support::text::{counted, grouped, indented_table, listed, percent, shown_number};
use crate::support::{Result, Stop, refuse};

/// Quartiles and correlations are of a random sample of so many runs, if there are more.
const SAMPLE: usize = 100_000;
/// From this rank correlation on, or its negative, two terms say much the same.
pub(super) const ALIKE: f64 = 0.9;

/// How a score's terms are spread over some runs, and how they go together. It displays as text.
///
/// For a score that is one formula, the terms are its columns, with the seven qualities for `quality_index`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TermStatistics {
    /// The runs that were read.
    pub runs: u64,
    /// Of those, the ones that quartiles and correlations are taken from.
    pub sampled: u64,
    /// Each term, with `final` last.
    pub terms: Vec<TermSpread>,
    /// Spearman's rank correlation of each two, in the order of `terms`. It is `None` where one does not vary.
    pub correlations: Vec<Vec<Option<f64>>>,
}

/// The values of one term.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TermSpread {
    /// Its name.
    pub name: String,
    /// The runs in which it is null.
    pub nulls: u64,
    /// Its lowest value.
    pub lowest: Option<f64>,
    /// The values that a quarter, half and three quarters of the runs are below.
    pub quartiles: Option<[f64; 3]>,
    /// Its highest value.
    pub highest: Option<f64>,
    /// The runs that have its lowest value.
    pub at_lowest: u64,
    /// The runs that have its highest value.
    pub at_highest: u64,
}

impl TermSpread {
    fn add(&mut self, value: Option<f64>) {
        let Some(value) = value else { return self.nulls += 1 };
        let limits = [
            (&mut self.lowest, &mut self.at_lowest, Ordering::Less),
            (&mut self.highest, &mut self.at_highest, Ordering::Greater),
        ];
        for (limit, runs, beyond) in limits {
            if limit.is_none_or(|limit| value.total_cmp(&limit) == beyond) {
                (*limit, *runs) = (Some(value), 0);
            }
            *runs += u64::from(*limit == Some(value));
        }
    }
}

impl TermStatistics {
    pub(super) fn read(rows: &dyn TableSource, score: &Score) -> Result<Self> {
        let formulas = terms_of(score)?;
        let mut terms: Vec<_> =
            formulas.iter().map(|term| TermSpread { name: term.key(), ..TermSpread::default() }).collect();
        let mut sample = vec![Vec::new(); terms.len()];
        let mut random = Xoshiro::new(1);
        let mut runs = 0;
        scan_values(rows, &formulas, &mut |values| {
            runs += 1;
            // Reservoir sampling.
            let place = if runs <= SAMPLE { runs - 1 } else { random.below(runs) };
            for ((term, sample), value) in terms.iter_mut().zip(&mut sample).zip(values) {
                term.add(value.as_f64());
                sample.resize(runs.min(SAMPLE), None);
                if place < SAMPLE {
                    sample[place] = value.as_f64();
                }
            }
            Ok(())
        })?;
        if runs == 0 {
            refuse!("these results have no rows to take the terms from");
        }
        for (term, sample) in terms.iter_mut().zip(&sample) {
            let mut values = Data::new(sample.iter().flatten().copied().collect::<Vec<_>>());
            term.quartiles = (!values.is_empty()).then(|| [0.25, 0.5, 0.75].map(|share| values.quantile(share)));
        }
        let correlations = rank_correlations(&sample, &rows.options().stop)?;
        Ok(Self { runs: runs as u64, sampled: runs.min(SAMPLE) as u64, terms, correlations })
    }

    /// The terms that tell few runs apart, and those that say the same as another.
    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for TermSpread { name, nulls, lowest, highest, at_lowest, at_highest, .. } in &self.terms {
            let (runs, limit, value) =
                if at_lowest > at_highest { (at_lowest, "lowest", lowest) } else { (at_highest, "highest", highest) };
            if *nulls > 0 {
                remarks.push(format!("{name} is null in {} of the runs.", percent(*nulls, self.runs)));
            }
            if lowest.is_some() && lowest == highest {
                remarks.push(format!("{name} is always {}, so it tells no runs apart.", shown_number(*value)));
            } else if 2 * runs > self.runs {
                remarks.push(format!(
                    "{name} is at its {limit} in {} of the runs, which it cannot tell apart.",
                    percent(*runs, self.runs)
                ));
            }
        }
        // That the score follows one of its terms is no fault.
        let terms = &self.terms[..self.terms.len() - 1];
        let pairs = (0..terms.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let alike = pairs.filter_map(|(first, second)| {
            let correlation = self.correlations[first][second].filter(|correlation| correlation.abs() >= ALIKE)?;
            Some(format!("{} and {} ({correlation:.2})", terms[first].name, terms[second].name))
        });
        remarks.push(match listed(alike, 20) {
            alike if alike.is_empty() => "No two terms say the same.".to_owned(),
            alike => format!("These say much the same: {alike}."),
        });
        remarks
    }
}

/// Those that are worth describing, and then `final`.
fn terms_of(score: &Score) -> Result<Vec<Formula>> {
    let whole = score.formula(FINAL)?;
    let mut terms: Vec<_> =
        score.formulas().iter().filter(|term| term.key() != FINAL && !term.fields.is_empty()).cloned().collect();
    if terms.is_empty() {
        let mut fields = Vec::new();
        for &field in whole.fields.iter().filter(|field| field.def.kind != ColumnType::Text) {
            if field.def.name == "quality_index" {
                for (quality, _) in QUALITIES {
                    Field::named(quality)?.position_in(&mut fields);
                }
            } else {
                field.position_in(&mut fields);
            }
        }
        terms.extend(fields.into_iter().map(Formula::from));
    }
    terms.push(whole);
    Ok(terms)
}

/// Spearman's, of each two of the `columns`, over the rows in which both have a value.
pub(super) fn rank_correlations(columns: &[Vec<Option<f64>>], stop: &Stop) -> Result<Vec<Vec<Option<f64>>>> {
    let ranks = |values: Vec<f64>| Data::new(values).ranks(RankTieBreaker::Average);
    let whole: Vec<_> = columns.iter().map(|column| column.iter().copied().collect::<Option<_>>().map(ranks)).collect();
    let mut correlations = vec![vec![None; columns.len()]; columns.len()];
    for second in 0..columns.len() {
        for first in 0..=second {
            stop.check()?;
            let correlation = if let (Some(a), Some(b)) = (&whole[first], &whole[second]) {
                pearson(a, b)
            } else {
                let (a, b) = columns[first].iter().zip(&columns[second]).filter_map(|(a, b)| a.zip(*b)).unzip();
                pearson(&ranks(a), &ranks(b))
            };
            (correlations[first][second], correlations[second][first]) = (correlation, correlation);
        }
    }
    Ok(correlations)
}

fn pearson(a: &[f64], b: &[f64]) -> Option<f64> {
    let spreads = a.std_dev() * b.std_dev();
    (spreads > 0.0).then(|| (a.covariance(b) / spreads).clamp(-1.0, 1.0))
}

impl fmt::Display for TermStatistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The terms in {}", counted(self.runs, "run"))?;
        for remark in self.remarks() {
            writeln!(f, "  {remark}")?;
        }
        let spreads = self.terms.iter().map(|term| {
            let [low, median, high] = term.quartiles.map_or([None; 3], |quartiles| quartiles.map(Some));
            let values = [term.lowest, low, median, high, term.highest].map(shown_number);
            let shares = [term.at_lowest, term.at_highest].map(|runs| percent(runs, self.runs));
            [term.name.clone()].into_iter().chain(values).chain(shares).collect()
        });
        let headings = ["term", "lowest", "25%", "median", "75%", "highest", "at lowest", "at highest"];
        f.write_str(&indented_table(&headings, spreads))?;

        let sample = if self.sampled < self.runs {
            format!(", in a sample of {}", grouped(self.sampled))
        } else {
            String::new()
        };
        writeln!(f, "  Rank correlations{sample}:")?;
        let numbers: Vec<_> = (1..self.terms.len()).map(|number| format!("({number})")).collect();
        let rows = self.terms.iter().zip(&self.correlations).enumerate().map(|(at, (term, correlations))| {
            let shown =
                correlations[..at].iter().map(|value| value.map_or("-".to_owned(), |value| format!("{value:.2}")));
            [format!("({}) {}", at + 1, term.name)].into_iter().chain(shown).collect()
        });
        f.write_str(&indented_table(
            &[""].into_iter().chain(numbers.iter().map(String::as_str)).collect::<Vec<_>>(),
            rows,
        ))
    }
}
