//! What a folder's page takes from one pass over the rows: distributions, and the best runs.

use super::histogram::{Histogram, RangeHistogram};
use crate::analysis::ranking::{LEVEL_ORDER, Leaders};
use crate::analysis::{fetch, scan};
use crate::formula::{Field, Formula, Order, Score};
use crate::report::parts::BarChart;
use crate::sim::measures::QUALITIES;
use crate::store::tables::{Record, Table};
use crate::support::Result;
use crate::sweep::Results;

const GALLERY: usize = 12;

/// The columns whose distribution is shown.
const WIN_COLUMNS: [&str; 3] = ["won_tick", "alive_ticks", "best_flow"];
const RUN_COLUMNS: [&str; 6] =
    ["total_score", "reaction_score", "flow_diversity_score", "settlement_score", "strain_penalty", "strained_cells"];
const MEASURE_COLUMNS: [&str; 7] =
    ["extended_score", "resilience", "repairs", "autonomy", "hoarding", "dead_loops", "failed_swaps"];

#[derive(Default)]
pub(super) struct Digest {
    pub components: Vec<BarChart>,
    pub qualities: Vec<BarChart>,
    pub best: Vec<Record>,
}

impl Digest {
    /// It is of the rows that pass the `filters`. The best go by `of` first, if that is given.
    pub(super) fn new(
        results: &Results<'_>,
        filters: &[Formula],
        has_win_check: bool,
        of: Option<&Order>,
    ) -> Result<Self> {
        let has_measures = results.manifest().has(Table::Measures);
        let mut wholes = Vec::new();
        let mut shares = Vec::new();
        if has_win_check {
            wholes.extend(WIN_COLUMNS);
        }
        wholes.extend(RUN_COLUMNS);
        if has_measures {
            wholes.extend(MEASURE_COLUMNS);
            shares.push(("quality_index", "All seven in one"));
            shares.extend(QUALITIES);
        }
        let usual = if has_win_check { LEVEL_ORDER } else { "stable, total_score" };
        let orders: Vec<_> =
            of.cloned().into_iter().chain(Order::parse_all(usual, false, &Score::default())?).collect();
        let mut fields = Order::fields_of(&orders);
        let ranking_fields = fields.len();
        for name in wholes.iter().copied().chain(shares.iter().map(|&(name, _)| name)) {
            fields.push(Field::named(name)?);
        }

        let mut rows = 0;
        let mut leaders = Leaders::new(&orders, GALLERY);
        let mut histograms: Vec<_> = wholes.iter().map(|_| Histogram::new()).collect();
        let mut share_histograms = vec![RangeHistogram::new(0.0, 1.0); shares.len()];
        scan(results, &fields, filters, &mut |row| {
            rows += 1;
            leaders.consider(row);
            let mut values = (ranking_fields..fields.len()).map(|field| row.get(field));
            for (histogram, value) in histograms.iter_mut().zip(&mut values) {
                if let Some(value) = value.as_i64() {
                    histogram.add(value);
                }
            }
            for (histogram, value) in share_histograms.iter_mut().zip(values) {
                if let Some(value) = value.as_f64() {
                    histogram.add(value);
                }
            }
            Ok(())
        })?;
        let components =
            histograms.into_iter().zip(wholes).filter_map(|(histogram, name)| histogram.chart(name)).collect();
        let qualities = share_histograms
            .iter()
            .zip(shares)
            .filter_map(|(histogram, (name, meaning))| histogram.chart(meaning, name))
            .collect();
        let best = fetch(results, &leaders.finish())?;
        // A single run has no distribution.
        Ok(if rows > 1 { Self { components, qualities, best } } else { Self { best, ..Self::default() } })
    }
}
