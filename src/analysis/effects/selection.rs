//! Which of a sweep's runs an analysis is about.
//!
//! A condition on the parameters picks whole combinations, which are then analysed as a smaller sweep, with or without rows.
//! Any other condition takes a run's row to tell.

use crate::formula::{Field, Formula};
use crate::sim::parameters::Parameter;
use crate::store::tables::{ColumnType, Scalar, Table};
use crate::support::{Result, refuse};
use crate::sweep::plan::{Keep, Numbering};

pub(crate) struct Selection {
    /// The conditions as they were written.
    pub text: Option<String>,
    /// By combination.
    is_selected: Vec<bool>,
    pub count: usize,
    /// Those that a row has to be read for. That leaves out a flag that all kept runs have, which may have no column.
    pub row_filters: Vec<Formula>,
    /// What is sure to keep every run that it has.
    pub implied_keep: Keep,
    /// The files that it leaves out, as they cannot be won.
    pub left_out: usize,
}

/// A column of `runs` that is the same in all runs of a combination.
#[derive(Clone, Copy)]
enum Setting {
    Combination,
    Name,
    Parameter(&'static Parameter),
}

impl Setting {
    fn of(field: &Field) -> Option<Self> {
        match field.def.name {
            _ if field.table != Table::Runs => None,
            "combination" => Some(Self::Combination),
            "name" => Some(Self::Name),
            name => Parameter::recorded().find(|parameter| parameter.name == name).map(Self::Parameter),
        }
    }
}

impl Selection {
    pub(crate) fn all(numbering: &Numbering) -> Self {
        let count = numbering.combinations() as usize;
        let is_selected = vec![true; count];
        Self { text: None, is_selected, count, row_filters: Vec::new(), implied_keep: Keep::ALL, left_out: 0 }
    }

    /// The same without the files that cannot be won, if the `formula` is about wins and some can be.
    pub(crate) fn for_formula(mut self, numbering: &Numbering, formula: &Formula) -> Result<Self> {
        if !numbering.plan.has_win_check() || !formula.fields.iter().any(|field| field.def.is_about_wins()) {
            return Ok(self);
        }
        for (is_selected, combination) in self.is_selected.iter_mut().zip(0..) {
            *is_selected &= numbering.can_be_won(combination);
        }
        self.count = self.is_selected.iter().filter(|&&is_selected| is_selected).count();
        if self.count == 0 {
            refuse!("no level with a win condition meets the condition");
        }
        Ok(Self { left_out: numbering.plan.files_without_win_check(), ..self })
    }

    /// The runs that pass all `filters`, which have been read from `conditions`.
    pub(crate) fn new(numbering: &Numbering, conditions: &[String], filters: Vec<Formula>) -> Result<Self> {
        let mut selection = Self::all(numbering);
        for filter in filters {
            filter.check_is_of_a_run()?;
            match filter.fields.iter().map(Setting::of).collect::<Option<Vec<_>>>() {
                Some(settings) => selection.narrow(numbering, &filter, &settings),
                None => selection.add_row_filter(filter, numbering.plan.keep.flags),
            }
        }
        selection.count = selection.is_selected.iter().filter(|&&is_selected| is_selected).count();
        if selection.count == 0 {
            refuse!("no combination of the sweep meets the condition");
        }
        selection.text = (!conditions.is_empty()).then(|| conditions.join(", "));
        Ok(selection)
    }

    fn add_row_filter(&mut self, filter: Formula, keep: Keep) {
        let implied = Keep::implied_by(&filter);
        self.implied_keep = self.implied_keep.and(implied);
        let is_flag = matches!(filter.fields[..], [field] if field.def.kind == ColumnType::Bool);
        if !(is_flag && !implied.keeps_all() && implied.covers(keep) && filter.holds(|_| Scalar::Bool(true))) {
            self.row_filters.push(filter);
        }
    }

    /// `settings` are the filter's fields.
    fn narrow(&mut self, numbering: &Numbering, filter: &Formula, settings: &[Setting]) {
        for (is_selected, combination) in self.is_selected.iter_mut().zip(0..) {
            let parameters = numbering.parameters(combination);
            *is_selected &= filter.holds(|field| match settings[field] {
                Setting::Combination => Scalar::Int64(combination.into()),
                Setting::Name => numbering.level(combination).map_or(Scalar::Null, |level| Scalar::Text(&level.name)),
                Setting::Parameter(parameter) => parameter.value(&parameters).map_or(Scalar::Null, Scalar::from),
            });
        }
    }

    #[inline]
    pub(super) fn has(&self, combination: usize) -> bool {
        self.is_selected[combination]
    }

    /// By combination, whether it is selected; `None` if all are.
    pub(super) fn narrowed(&self) -> Option<&[bool]> {
        if self.has_every_combination() { None } else { Some(&self.is_selected) }
    }

    pub(super) fn has_every_combination(&self) -> bool {
        self.count == self.is_selected.len()
    }

    /// Whether it has all the runs of its combinations.
    pub(super) fn has_whole_combinations(&self) -> bool {
        self.row_filters.is_empty() && self.implied_keep.keeps_all()
    }
}
