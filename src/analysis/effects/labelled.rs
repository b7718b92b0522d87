//! The effects of a label that the caller gives each run of a list. No seed pairs such runs, so they count as independent.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::estimator::{Estimator, Missing, SeedDesign};
use super::notes::{NEVER_NOTE, nulls_note};
use super::pools::Totals;
use super::{Analysis, BestCombination, EffectsOutcome, ParameterEffect, ValueEffect};
use crate::analysis::ranking::LevelRows;
use crate::analysis::scan;
use crate::formula::{Formula, Never, Order};
use crate::store::tables::{ColumnType, Record};
use crate::support::text::{counted, printable};
use crate::support::{Result, refuse};
use crate::sweep::Results;
use crate::sweep::plan::left_out_note;

/// The name of the one parameter that the labels count as.
pub(super) const LABEL: &str = "label";

/// The runs of each label.
pub(super) struct Groups {
    /// Numbers are in ascending order, and anything else in the order in which it first comes.
    labels: Vec<Json>,
    /// By `run_id`.
    group_of: Vec<usize>,
}

impl Groups {
    pub(super) fn new(labels: &[Json], runs: u64) -> Result<Self> {
        if labels.len() as u64 != runs {
            refuse!("expected a label for each of the {}, found {}", counted(runs, "run"), labels.len());
        }
        if let Some(at) = labels.iter().position(|label| matches!(label, Json::Null | Json::Array(_) | Json::Object(_)))
        {
            refuse!(
                "the label of run {at} is {}; expected text, a number, true or false",
                printable(&labels[at].to_string())
            );
        }
        let mut in_order: Vec<_> = labels.iter().zip(0..).collect();
        if labels.iter().all(Json::is_number) {
            in_order.sort_by(|a, b| a.0.as_f64().unwrap_or(0.0).total_cmp(&b.0.as_f64().unwrap_or(0.0)));
        }
        let mut groups = Self { labels: Vec::new(), group_of: vec![0; labels.len()] };
        let mut known = HashMap::new();
        for (label, run) in in_order {
            // 2.0 is the same label as 2.
            let key =
                label.as_f64().filter(|_| label.is_f64()).map_or_else(|| label.to_string(), |real| real.to_string());
            groups.group_of[run] = *known.entry(key).or_insert_with(|| {
                groups.labels.push(label.clone());
                groups.labels.len() - 1
            });
        }
        Ok(groups)
    }

    /// `levels` are the rows that can be won, if any can. The outcome lacks its `condition`.
    pub(super) fn outcome(
        &self,
        results: &Results<'_>,
        order: &Order,
        mut filters: Vec<Formula>,
        levels: Option<LevelRows>,
        best_count: usize,
    ) -> Result<EffectsOutcome> {
        Analysis::check(order)?;
        filters.iter().try_for_each(Formula::check_is_of_a_run)?;
        let formula = order.formula.with_never(Never::AfterItsLast)?;
        let is_share = formula.kind() == ColumnType::Bool;
        let mut notes = vec!["The intervals take the runs for independent draws, which no seed pairs up.".to_owned()];
        match levels {
            None if formula.counts_as_late("won_tick") => {
                refuse!("none of these runs has a win condition, so won_tick is null in every row")
            }
            Some(levels) if formula.fields.iter().any(|field| field.def.is_about_wins()) => {
                filters.extend(levels.filters);
                notes.extend(left_out_note(levels.left_out));
            }
            _ => {}
        }
        if !is_share && formula.counts_never_as_late() {
            notes.push(NEVER_NOTE.to_owned());
        }

        let mut by_label = vec![Totals::default(); self.labels.len()];
        let mut all = Totals::default();
        let mut nulls = 0;
        scan(results, &formula.fields, &filters, &mut |row| {
            if let Some(value) = formula.value(|field| row.get(field)).as_f64() {
                by_label[self.group_of[row.run_id as usize]].add(value);
                all.add(value);
            } else {
                nulls += 1;
            }
            Ok(())
        })?;
        if nulls > 0 && all.count == 0.0 {
            return Err(formula.null_everywhere());
        }
        notes.extend(nulls_note(&printable(&order.formula.key()), all.count as u64, nulls));

        if all.count > 1.0 && by_label.iter().all(|totals| totals.count <= 1.0) {
            notes.push(
                "No two runs have the same label, so the labels take all the variance, whatever they are.".to_owned(),
            );
        }

        let estimator =
            Estimator { is_share, origin: 0.0, seeds: SeedDesign::Known, missing: Missing::Ignored, sampling: None };
        let mean = |totals: &Totals| (totals.count > 0.0).then(|| estimator.of_combination(totals));
        let base = by_label.iter().position(|totals| totals.count > 0.0).unwrap_or(0);
        let value = |(at, totals): (usize, &Totals)| ValueEffect {
            value: self.labels[at].clone(),
            up_to: None,
            runs: totals.count as u64,
            mean: mean(totals),
            effect: mean(totals).zip(mean(&by_label[base])).filter(|_| at > base).map(|(own, base)| own.minus(base)),
        };
        let values: Vec<_> = by_label.iter().enumerate().map(value).collect();
        let within: f64 = by_label.iter().map(|totals| totals.scatter).sum();
        let varies = all.scatter > 0.0;
        let seed_share = if varies { (within / all.scatter).min(1.0) } else { 0.0 };
        Ok(EffectsOutcome {
            of: order.formula.key(),
            condition: None,
            is_share,
            minimizes: order.lowest_first,
            superlative: order.superlative(),
            combinations: self.labels.len() as u64,
            seeds: 0,
            runs: all.count as u64,
            mean: mean(&all),
            best: if varies { best(&values, order, best_count) } else { Vec::new() },
            parameters: vec![ParameterEffect {
                name: LABEL,
                share: Some(if varies { 1.0 - seed_share } else { 0.0 }),
                is_too_small_to_tell: false,
                moves_with: Vec::new(),
                values,
            }],
            crossings: None,
            interactions: Vec::new(),
            seed_share,
            seed_alone_share: None,
            why_seeds_differ: None,
            notes,
            pooling_note: None,
            confirming_command: None,
        })
    }
}

/// Of equals, the one with more runs comes first, and then the earlier.
fn best(values: &[ValueEffect], order: &Order, count: usize) -> Vec<BestCombination> {
    let combination = |(value, combination): (&ValueEffect, u64)| {
        let parameters = Record::from_iter([(LABEL.to_owned(), value.value.clone())]);
        Some(BestCombination { combination, parameters, runs: value.runs, mean: value.mean? })
    };
    let mut best: Vec<_> = values.iter().zip(0..).filter_map(combination).collect();
    let merit = |one: &BestCombination| order.merit(one.mean.value);
    best.sort_by(|a, b| merit(b).total_cmp(&merit(a)).then(b.runs.cmp(&a.runs)));
    best.truncate(count);
    best
}
