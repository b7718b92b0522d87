//! What a sweep varies, and where each of its combinations lies on that.

use foldhash::HashSet;
use serde_json::Value as Json;

use super::Numbering;
use crate::support::UnionFind;

/// The levels of a sweep count as a parameter, which has the name of their column.
pub(crate) const LEVEL_AXIS: &str = "name";
/// A parameter with more values than this has them pooled into ranges. Levels have no order, so they get more room.
const MAX_GROUPS: usize = 24;
const MAX_LEVEL_GROUPS: usize = 1_000;
/// A sample has fewer groups, so that there are at least this many combinations for each mean that is fitted.
const COMBINATIONS_PER_MEAN: usize = 4;
const PAIRS_NAMED: usize = 6;

/// A swept parameter, or the levels.
pub(crate) struct Axis {
    pub name: &'static str,
    /// In ascending order.
    pub groups: Vec<Group>,
    pub is_levels: bool,
    /// The values in all its groups.
    pub selected_count: usize,
    /// By the position of a value in the plan.
    group_of: Vec<u16>,
}

/// One value, or a range of neighbouring ones.
pub(crate) struct Group {
    pub first: Json,
    /// `None` if it has only one.
    pub last: Option<Json>,
}

/// The levels if there are several, and then the swept parameters.
pub(crate) struct Axes {
    pub all: Vec<Axis>,
    /// Combination by combination, its group on each axis.
    groups: Vec<u16>,
}

impl Axis {
    /// `order` has the positions of the values that are analysed, lowest first, among the plan's `value_count`.
    fn new(
        name: &'static str,
        order: &[usize],
        value_count: usize,
        max_groups: usize,
        value_at: impl Fn(usize) -> Json,
    ) -> Self {
        let count = order.len().min(max_groups);
        let mut group_of = vec![0; value_count];
        let group = |group: usize| {
            let members = &order[group * order.len() / count..(group + 1) * order.len() / count];
            for &at in members {
                group_of[at] = group as u16;
            }
            Group { first: value_at(members[0]), last: members[1..].last().map(|&at| value_at(at)) }
        };
        Self { name, groups: (0..count).map(group).collect(), is_levels: false, selected_count: order.len(), group_of }
    }

    pub(crate) fn value_count(&self) -> usize {
        self.group_of.len()
    }
}

impl Axes {
    /// Of the combinations that are selected, or with `None` of all.
    pub(crate) fn of(numbering: &Numbering, is_selected: Option<&[bool]>) -> Self {
        let plan = &numbering.plan;
        // A Sobol sample is most even over halves, quarters and so on.
        let for_a_sample =
            |settings: usize| 1 << (settings / COMBINATIONS_PER_MEAN / plan.lists.swept().count()).max(2).ilog2();
        let max_groups = plan.sampled_settings().map_or(MAX_GROUPS, for_a_sample).min(MAX_GROUPS);
        Self::with_max_groups(numbering, is_selected, max_groups)
    }

    /// The same with so many groups for a parameter, at most.
    pub(crate) fn with_max_groups(numbering: &Numbering, is_selected: Option<&[bool]>, max_groups: usize) -> Self {
        let plan = &numbering.plan;
        let used = is_selected.map(|is_selected| Self::used_positions(numbering, is_selected));
        let selected = |axis: usize, mut order: Vec<usize>| {
            if let Some(used) = &used {
                order.retain(|&at| used.contains(&(axis, at)));
            }
            order
        };
        let mut all = Vec::new();
        if let count @ 2.. = plan.levels.len() {
            let order = selected(0, (0..count).collect());
            let levels = Axis::new(LEVEL_AXIS, &order, count, MAX_LEVEL_GROUPS, |at| (*plan.levels[at].name).into());
            all.push(Axis { is_levels: true, ..levels });
        }
        for (parameter, values) in plan.lists.swept() {
            let order = selected(all.len(), values.ascending_positions());
            all.push(Axis::new(parameter.name, &order, values.len(), max_groups, |at| values.get(at).into()));
        }

        let groups_of =
            |combination| Self::positions(numbering, combination).zip(&all).map(|(at, axis)| axis.group_of[at]);
        Self { groups: (0..numbering.combinations()).flat_map(groups_of).collect(), all }
    }

    /// Each axis and position that a selected combination has.
    fn used_positions(numbering: &Numbering, is_selected: &[bool]) -> HashSet<(usize, usize)> {
        let selected = (0..numbering.combinations()).filter(|&combination| is_selected[combination as usize]);
        selected.flat_map(|combination| Self::positions(numbering, combination).enumerate()).collect()
    }

    /// The pairs of axes that move together in these combinations: some values of the one only ever come with some of the
    /// other, so nothing tells which of the two makes the difference.
    pub(crate) fn confounded(&self, combinations: impl Iterator<Item = usize> + Clone) -> Vec<[usize; 2]> {
        let moves_together = |&[first, second]: &[usize; 2]| {
            let offset = self.all[first].groups.len();
            let all = offset + self.all[second].groups.len();
            let mut linked = UnionFind::new(all);
            let mut is_used = vec![false; all];
            let mut links = 0;
            for combination in combinations.clone() {
                let ends = [self.group(combination, first), offset + self.group(combination, second)];
                for &end in &ends {
                    is_used[end] = true;
                }
                links += usize::from(linked.join(ends[0], ends[1]));
                if links + 1 == all {
                    break;
                }
            }
            links + 1 < is_used.iter().filter(|&&is_used| is_used).count()
        };
        self.pairs().filter(moves_together).collect()
    }

    /// For each axis, the position in the plan of a combination's level or value.
    pub(crate) fn positions(numbering: &Numbering, combination: u32) -> impl Iterator<Item = usize> {
        let level = (numbering.plan.levels.len() > 1).then(|| numbering.level_and_setting(combination).0);
        level.into_iter().chain(numbering.value_positions(combination))
    }

    /// A combination's group on one axis.
    #[inline]
    pub(crate) fn group(&self, combination: usize, axis: usize) -> usize {
        self.groups[combination * self.all.len() + axis].into()
    }

    /// How many ways there are to take a group from each of some axes.
    pub(crate) fn cell_count(&self, axes: &[usize]) -> usize {
        axes.iter().map(|&axis| self.all[axis].groups.len()).product()
    }

    /// Which of those a combination is in. The last axis varies fastest.
    pub(crate) fn cell(&self, combination: usize, axes: &[usize]) -> usize {
        axes.iter().fold(0, |cell, &axis| cell * self.all[axis].groups.len() + self.group(combination, axis))
    }

    /// Every two of the axes.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.all.len();
        (0..count).flat_map(move |first| (first + 1..count).map(move |second| [first, second]))
    }
}

/// "a and b; c and d", or `None` without a pair.
pub(crate) fn pair_names(axes: &Axes, pairs: &[[usize; 2]]) -> Option<String> {
    let names: Vec<_> =
        pairs.iter().map(|pair| pair.map(|axis| shown_axis(axes.all[axis].name)).join(" and ")).collect();
    let more = if names.len() > PAIRS_NAMED {
        format!(", and {} more pairs", names.len() - PAIRS_NAMED)
    } else {
        String::new()
    };
    (!names.is_empty()).then(|| names[..names.len().min(PAIRS_NAMED)].join("; ") + &more)
}

/// For a sweep that is about to run a sample in which some parameters cannot be told apart.
pub(crate) fn confounding_warning(numbering: &Numbering) -> Option<String> {
    numbering.plan.sampled_settings()?;
    let axes = Axes::of(numbering, None);
    let pairs = pair_names(&axes, &axes.confounded(0..numbering.combinations() as usize))?;
    Some(format!(
        "sample: {pairs} move together in it, so their effects cannot be told apart; that takes a larger sample"
    ))
}

/// What a reader is told that an axis is called.
pub(crate) fn shown_axis(name: &str) -> &str {
    if name == LEVEL_AXIS { "level" } else { name }
}
