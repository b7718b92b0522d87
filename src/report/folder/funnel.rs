//! The runs that are left as each of the five flags is required in turn.

use crate::sim::Flag;
use crate::store::tables::Census;
use crate::support::text::{Percents, counted, grouped};

pub(super) struct Funnel {
    pub steps: Vec<FunnelStep>,
    /// A sentence on the flag that blocks most runs, if any does.
    pub blocker: Option<String>,
    /// Why the flag that is most to blame is not the one at which most runs drop out, if it is not.
    pub explanation: Option<String>,
}

pub(super) struct FunnelStep {
    pub name: &'static str,
    pub meaning: &'static str,
    /// The share of the runs that pass its flag, whatever the others say.
    pub alone: Option<String>,
    pub count: String,
    pub share: String,
    /// In percent.
    pub width: f64,
}

impl Funnel {
    pub(super) fn new(total: &Census, percents: Percents) -> Self {
        let step = |name, meaning, alone, count: u64| FunnelStep {
            name,
            meaning,
            alone,
            count: grouped(count),
            share: percents.of(count, total.evaluated),
            width: 100.0 * count as f64 / total.evaluated.max(1) as f64,
        };
        let of_flag = |(flag, count): (Flag, u64)| {
            // Of runs that were ended early, it is not known.
            let is_known = total.evaluated > 0 && total.judged_on(flag) == total.evaluated;
            let alone = is_known.then(|| percents.of(total.passed[flag as usize], total.evaluated));
            step(flag.name(), flag.meaning(), alone, count)
        };
        let mut steps = vec![step("all runs", "Every run that was made", None, total.evaluated)];
        if total.outside_the_funnel() > 0 {
            let meaning = "It was not ended early for more strain than a kept run can have";
            steps.push(step("whole runs", meaning, None, total.evaluated - total.ended_early));
        }
        steps.extend(total.funnel().into_iter().map(of_flag));
        let blocker = total.most_failed().map(|flag| {
            let runs = counted(total.failures(flag), "run");
            format!("What most often blocks stability is that {} ({}), in {runs}.", flag.failure(), flag.name())
        });
        Self { steps, blocker, explanation: explanation(total) }
    }
}

fn explanation(total: &Census) -> Option<String> {
    let culprit = total.culprit()?;
    let mut left = total.evaluated - total.outside_the_funnel();
    let losses = total.funnel().into_iter().map(|(flag, count)| (flag, std::mem::replace(&mut left, count) - count));
    let (flag, lost) = losses.max_by_key(|&(_, lost)| lost).filter(|&(flag, _)| flag != culprit)?;
    let [first, blamed] = [flag, culprit].map(Flag::name);
    Some(format!(
        "The funnel loses the most at {first}, {}, because a run drops out at the first flag that it fails. Taken on its own, \
         {first} fails in {} and {blamed} in {}. So passing {first} is not enough: {blamed} would still stand in the way.",
        counted(lost, "run"),
        counted(total.failures(flag), "run"),
        grouped(total.failures(culprit)),
    ))
}
