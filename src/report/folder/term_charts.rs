//! The distributions of a score's terms.

use super::histogram::RangeHistogram;
use crate::analysis::scan_values;
use crate::formula::Score;
use crate::report::parts::BarChart;
use crate::support::Result;
use crate::sweep::Results;

/// A chart for each term that differs between runs. A first pass finds their ranges.
pub(super) fn term_charts(results: &Results<'_>, score: &Score) -> Result<Vec<BarChart>> {
    let terms = score.formulas();
    if terms.is_empty() {
        return Ok(Vec::new());
    }
    let for_each_value = |visit: &mut dyn FnMut(usize, f64)| {
        scan_values(results, terms, &mut |values| {
            for (term, value) in values.iter().enumerate() {
                if let Some(value) = value.as_f64() {
                    visit(term, value);
                }
            }
            Ok(())
        })
    };
    let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); terms.len()];
    for_each_value(&mut |term, value| ranges[term] = (ranges[term].0.min(value), ranges[term].1.max(value)))?;
    let mut histograms: Vec<_> = ranges.iter().map(|&(low, high)| RangeHistogram::new(low, high)).collect();
    for_each_value(&mut |term, value| histograms[term].add(value))?;
    Ok(terms.iter().zip(histograms).filter_map(|(term, histogram)| histogram.chart(&term.key(), "value")).collect())
}
