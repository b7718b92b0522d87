//! The sentences at the top of a sweep's page that say what its settings do.

use crate::analysis::effects::{EffectsOutcome, Estimate, NumberFormat, ParameterEffect, ValueEffect};
use crate::support::text::{printable, shown_json};
use crate::sweep::plan::{LEVEL_AXIS, shown_axis};

/// A setting with so much of the strongest one's share of the variance is named too.
const CLOSE: f64 = 0.8;

/// "The best combination for stable is start_stock 10 and max_swap 8, at 64.4%."
pub(super) fn best_sentence(outcome: &EffectsOutcome) -> Option<String> {
    let best = outcome.best.first()?;
    let values: Vec<_> =
        best.parameters.iter().map(|(name, value)| format!("{} {}", shown_axis(name), shown_json(value))).collect();
    let most = outcome.superlative;
    let is_tied = outcome.best.get(1).is_some_and(|next| next.mean.value == best.mean.value);
    Some(format!(
        "{} for {} is {}, at {}.",
        if is_tied { format!("One of the {most} combinations") } else { format!("The {most} combination") },
        printable(&outcome.of),
        values.join(" and "),
        NumberFormat::of(outcome).value(best.mean.value)
    ))
}

/// "The setting that matters most is max_swap: stable goes from 0.9% at 2 to 40.8% at 8." `None` if no setting has a share.
pub(super) fn strongest_sentence(outcome: &EffectsOutcome) -> Option<String> {
    let is_a_setting = |parameter: &&ParameterEffect| parameter.name != LEVEL_AXIS && parameter.share.is_some();
    let mut settings = outcome.parameters.iter().filter(is_a_setting);
    let strongest = settings.next()?;
    let rival = settings.next().filter(|next| next.share >= strongest.share.map(|share| CLOSE * share));
    let rival = rival.map(|next| format!(" {} matters nearly as much.", next.name)).unwrap_or_default();
    let means = || strongest.values.iter().filter_map(|value| Some((value, value.mean?)));
    let by_mean = |a: &(&ValueEffect, Estimate), b: &(&ValueEffect, Estimate)| a.1.value.total_cmp(&b.1.value);
    let [lowest, highest] = [means().min_by(by_mean)?, means().max_by(by_mean)?];
    let of = printable(&outcome.of);
    if lowest.1.value == highest.1.value {
        return Some(format!("No setting changes {of} on its own."));
    }
    let format = NumberFormat::of(outcome);
    let [low, high] =
        [lowest, highest].map(|(value, mean)| format!("{} at {}", format.value(mean.value), value.label()));
    let range = format!("{of} goes from {low} to {high}");
    let is_apart = |effect: Estimate| effect.interval.is_none_or(|[low, high]| low > 0.0 || high < 0.0);
    let are_apart = lowest.1.interval.zip(highest.1.interval).is_some_and(|(lower, upper)| lower[1] < upper[0]);
    if are_apart || strongest.values.iter().filter_map(|value| value.effect).any(is_apart) {
        Some(format!("The setting that matters most is {}: {range}.{rival}", strongest.name))
    } else {
        Some(format!("No setting clearly matters. With {}, {range}, which can be chance.", strongest.name))
    }
}
