//! Every query that cellsweep prints. Each reads just the parts that are whole, wherever the folder is.

use std::path::{Component, Path, PathBuf};

use super::folder::{Contents, Folder, has_mixed_columns, place_of_file};
use super::tables::{ColumnType, Table};
use crate::support::text::{shown_path, steers};
use crate::support::{Result, refuse};

/// Exactly the length of a part's name, which leaves out the copies that file browsers and sync tools make.
const PARTS: &str = "part-????????????.parquet";
/// From here on a part's name is longer than that.
const RUNS_IN_THE_PATTERN: u64 = 1_000_000_000_000;

/// DuckDB's SQL for a folder. The contents must be those of all its runs.
pub(crate) struct Sql<'a> {
    folder: &'a Folder,
    contents: &'a Contents,
    path: String,
    has_mixed_columns: bool,
}

impl<'a> Sql<'a> {
    pub(crate) fn new(folder: &'a Folder, contents: &'a Contents) -> Result<Self> {
        let path = unmistakable(&folder.path)?;
        let Some(text) = path.to_str() else {
            refuse!("DuckDB cannot open {}, as its name is not UTF-8", shown_path(&folder.path))
        };
        let path = text.trim_end_matches(std::path::is_separator).replace(std::path::MAIN_SEPARATOR, "/");
        Ok(Self { folder, contents, path, has_mixed_columns: has_mixed_columns(folder, contents)? })
    }

    /// Each table's name, and a query for its rows.
    pub(crate) fn queries(&self) -> Vec<(&'static str, String)> {
        self.folder
            .manifest
            .tables()
            .map(|table| (table.name(), format!("SELECT * FROM {}", self.rows(table))))
            .collect()
    }

    /// The ten best runs, with the `swept` columns.
    pub(crate) fn best_runs(&self, swept: &[&str]) -> String {
        let columns = [&["run_id", "seed"], swept, &["total_score", "stable"]].concat().join(", ");
        format!(
            "SELECT {columns} FROM {} ORDER BY stable DESC, total_score DESC, run_id LIMIT 10;",
            self.rows(Table::Runs)
        )
    }

    /// The runs and wins of each combination of the `swept` columns.
    pub(crate) fn wins(&self, swept: &[&str]) -> String {
        let counts = "sum(evaluated) AS runs, sum(won_runs) AS won";
        format!("SELECT {}, {counts} FROM {} GROUP BY ALL ORDER BY ALL;", swept.join(", "), self.rows(Table::Census))
    }

    fn rows(&self, table: Table) -> String {
        let parts = self.contents.parts_with(table);
        if parts.is_empty() {
            return no_rows(table);
        }
        // DuckDB splits a pattern at backslashes, and then takes one that matches nothing as a plain path.
        let is_literal = self.path.contains('\\');
        let escape = |c: char| if "*?[".contains(c) && !is_literal { format!("[{c}]") } else { c.to_string() };
        let folder: String = self.path.chars().map(escape).collect();
        let files = if !is_literal && self.pattern_gives_the_whole_parts() {
            literal(&format!("{folder}/{}/{PARTS}", table.name()))
        } else {
            let file = |part| {
                let place = place_of_file(self.folder, part, table);
                let within = place.strip_prefix(&self.folder.path).unwrap_or(&place).to_string_lossy();
                literal(&format!("{folder}/{}", within.replace(std::path::MAIN_SEPARATOR, "/")))
            };
            format!("[{}]", parts.iter().map(file).collect::<Vec<_>>().join(", "))
        };
        let by_name = if self.has_mixed_columns { ", union_by_name = true" } else { "" };
        // Otherwise a folder named seed=7 would set that column.
        format!("read_parquet({files}, hive_partitioning = false{by_name})")
    }

    fn pattern_gives_the_whole_parts(&self) -> bool {
        let matches = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with("part-") && name.ends_with(".parquet") && name.len() == PARTS.len()
        };
        self.contents.faults.is_empty()
            && self.contents.half_moved().is_none()
            && self.contents.without_measures().next().is_none()
            && self.folder.manifest.runs <= RUNS_IN_THE_PATTERN
            && !self.contents.strays.iter().any(|path| matches(path))
    }
}

/// DuckDB takes a path that starts with `~` for the home folder, and one with a colon there for an address, even after `./`.
fn unmistakable(path: &Path) -> Result<PathBuf> {
    let first = path.components().find(|component| *component != Component::CurDir);
    let is_mistakable = |name: &str| name.starts_with('~') || name.contains(':');
    match first {
        Some(Component::Normal(name)) if is_mistakable(&name.to_string_lossy()) => Ok(std::path::absolute(path)?),
        _ => Ok(path.to_owned()),
    }
}

/// The statements that make a view of each query.
pub(super) fn views(queries: Vec<(&str, String)>) -> String {
    queries.into_iter().map(|(name, query)| format!("CREATE OR REPLACE VIEW {name} AS {query};\n")).collect()
}

/// `runs` with the tables beside it, from the views of these tables.
pub(super) fn joined_query(tables: &[Table]) -> String {
    let beside = Table::BESIDE_RUNS.into_iter().filter(|table| tables.contains(table));
    let joins: String = beside.map(|table| format!(" LEFT JOIN {} USING (run_id)", table.name())).collect();
    format!("SELECT * FROM runs{joins}")
}

pub(crate) fn literal(text: &str) -> String {
    let spelled = |c: char| match c {
        '\'' => "''".to_owned(),
        _ if steers(c) => format!("' || chr({}) || '", u32::from(c)),
        _ => c.to_string(),
    };
    format!("'{}'", text.chars().map(spelled).collect::<String>())
}

/// A table's columns without any file, as a pattern that matches none is an error.
fn no_rows(table: Table) -> String {
    let columns = table.defs().into_iter().map(|def| {
        let kind = match def.kind {
            ColumnType::Int64 => "BIGINT",
            ColumnType::Float64 => "DOUBLE",
            ColumnType::Bool => "BOOLEAN",
            ColumnType::Text => "VARCHAR",
        };
        format!("NULL::{kind} AS \"{}\"", def.name)
    });
    format!("(SELECT {} WHERE false)", columns.collect::<Vec<_>>().join(", "))
}
