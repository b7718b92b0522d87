//! What a sweep's census says: wins, pass rates, the best combinations, and what to try if nothing is stable.

use serde::Serialize;
use serde_json::Value as Json;

use super::wins::Wins;
use super::{Advice, StrainDecline};
use crate::sim::Flag;
use crate::store::tables::{Census, CensusRow};
use crate::support::text::{Percents, aligned, grouped, percent, shown_json, some_of};
use crate::sweep::plan::Numbering;

const BEST_SHOWN: usize = 5;

/// How the runs of one combination fared.
#[derive(Clone, Debug, Serialize)]
pub(super) struct CombinationCounts {
    combination: u32,
    parameters: Json,
    evaluated: u64,
    won: u64,
    stable: u64,
    best_total_score: Option<i64>,
}

pub(super) struct Overview<'a> {
    numbering: &'a Numbering,
    census: &'a [CensusRow],
    pub total: Census,
    /// Best first.
    best: Vec<&'a CensusRow>,
    /// If any run can be won. The text is then about nothing else.
    pub wins: Option<Wins<'a>>,
}

impl<'a> Overview<'a> {
    pub(crate) fn new(numbering: &'a Numbering, census: &'a [CensusRow]) -> Self {
        let merit = |CensusRow { census, .. }: &CensusRow| {
            ([census.won, census.stable].map(|runs| runs as f64 / census.evaluated as f64), census.best_score)
        };
        let mut best = if numbering.combinations() > 1 { census.iter().collect() } else { Vec::new() };
        best.sort_by(|a, b| merit(b).partial_cmp(&merit(a)).unwrap_or(std::cmp::Ordering::Equal));
        best.truncate(BEST_SHOWN);
        Self {
            numbering,
            census,
            total: Census::total(census),
            best,
            wins: numbering.plan.has_win_check().then(|| Wins::new(numbering, census)),
        }
    }

    pub(crate) fn to_text(&self) -> String {
        if let Some(wins) = &self.wins {
            return format!("{}\n{}", wins.headline(), wins.to_text());
        }
        let total = &self.total;
        let mut text = format!(
            "{} stable ({})",
            some_of(total.stable, total.evaluated, "run"),
            percent(total.stable, total.evaluated)
        );
        if !self.numbering.plan.keep.keeps_all() {
            text += &format!("; {} kept", grouped(total.kept));
            if self.numbering.plan.levels.is_empty() {
                text += &format!(", {} ended early for strain", grouped(total.ended_early));
            }
        }
        text += ".\n\n";
        text += &aligned(Flag::ALL.map(|flag| {
            let passed = total.passed[flag as usize];
            let judged = total.judged_on(flag);
            let note = if judged < total.evaluated {
                format!("of the {} that ran to the end", grouped(judged))
            } else {
                String::new()
            };
            vec![format!("  {}", flag.name()), percent(passed, judged), note]
        }));
        if let Some(decline) = StrainDecline::of(self.numbering, self.census) {
            text += &format!("\n{}\n", decline.to_text(Percents::default()));
        }
        if let Some(first) = self.best.first() {
            let names =
                self.numbering.swept_values(first.combination).map(|(name, _)| name).chain(["stable", "best score"]);
            let rows = self.best.iter().map(|row| {
                let results = [
                    percent(row.census.stable, row.census.evaluated),
                    row.census.best_score.map_or("-".to_owned(), grouped),
                ];
                [String::new()]
                    .into_iter()
                    .chain(self.numbering.swept_values(row.combination).map(|(_, value)| shown_json(&value)))
                    .chain(results)
                    .collect()
            });
            text += "\nBest combinations:\n";
            text += &aligned([[""].into_iter().chain(names).map(str::to_owned).collect()].into_iter().chain(rows));
        }
        text
    }

    pub(super) fn advice(&self) -> Option<Advice> {
        Advice::new(self.numbering, self.census, &self.total)
    }

    pub(super) fn best(&self) -> Vec<CombinationCounts> {
        let counts = |row: &&CensusRow| {
            let Census { evaluated, stable, won, best_score, .. } = row.census;
            let parameters = self.numbering.swept_values(row.combination).collect();
            CombinationCounts {
                combination: row.combination,
                parameters,
                evaluated,
                won,
                stable,
                best_total_score: best_score,
            }
        };
        self.best.iter().map(counts).collect()
    }
}
