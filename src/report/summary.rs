//! What a sweep says at its end: how its runs fared, and how to go on from there.

use std::path::Path;

use serde_json::Value as Json;

use super::{Overview, is_page};
use crate::command::Command;
use crate::error::Result;
use crate::folder::{Folder, Runs, shown_runs};
use crate::output::{Guard, Target, free_name};
use crate::query::Sql;
use crate::sweep::Plan;
use crate::tables::CensusRow;

pub(crate) struct SweepSummary<'a> {
    plan: &'a Plan,
    folder: &'a Folder,
    /// The runs that `census` counts.
    covered: Runs,
    census: Vec<CensusRow>,
    /// `None` for a shard, which checks no parts but its own, and for a folder that DuckDB cannot open.
    query: Option<String>,
    pub stray_warning: Option<String>,
}

impl<'a> SweepSummary<'a> {
    pub(crate) fn new(plan: &'a Plan, folder: &'a Folder, runs: &Runs) -> Result<Self> {
        folder.read_with_contents(runs, |contents| {
            let (covered, census) = folder.census_within(&contents.parts, runs)?;
            let sql = Sql::new(folder, &contents).ok().filter(|_| *runs == plan.runs());
            let query = sql.map(|sql| sql.best_runs(&plan.swept_columns()));
            Ok(Self { plan, folder, covered, census, query, stray_warning: contents.stray_warning() })
        })
    }

    pub(crate) fn to_json(&self) -> Json {
        let mut json = Overview::new(self.plan, &self.census).to_json();
        json["out"] = self.folder.path.to_string_lossy().into();
        json["first_run_id"] = self.covered.start.into();
        json["skipped_combinations"] = self.plan.skipped.as_ref().map_or(0, |(count, _)| *count).into();
        json
    }

    pub(crate) fn to_text(&self) -> String {
        let is_part = self.covered != self.plan.runs() && !self.covered.is_empty();
        let heading = if is_part { format!("Runs {}: ", shown_runs(&self.covered)) } else { String::new() };
        let query = self.query.as_ref().map_or_else(String::new, |query| format!("In DuckDB:\n  {query}\n"));
        let page = free_name(Path::new("report.html"), |path| {
            Guard::default().check(Target::named(path, &is_page).renewed(), None).is_ok()
        });
        let [top, report, views] = ["top", "report", "views"].map(|name| Command::new(name).path(&self.folder.path));
        let overview = Overview::new(self.plan, &self.census).to_text();
        format!("{heading}{overview}\n{query}Next:\n  {top}\n  {}\n  {}\n", report.out(&page), views.in_duckdb())
    }
}
