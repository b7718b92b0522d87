use std::fmt::Write;

use proptest::prelude::*;

use super::column::{batch_of, schema_of};
use super::{ColumnType, Origin, ROW_GROUP, Record, RowCursor, Rows, RunRow, Scalar, Table, TableFile, TableWriter};
use crate::sim::Tally;
use crate::sim::engine::tests::runner;
use crate::sim::engine::tests::strategies::{config, parameters, scenario};
use crate::sim::measures::{ExtraTables, MeasuredRun};
use crate::sim::parameters::{PARAMETERS, Scope};
use crate::support::{Engine, Stop};

fn sum(records: &[Record], column: &str) -> i64 {
    records.iter().map(|record| record[column].as_i64().or(record[column].as_bool().map(i64::from)).unwrap()).sum()
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn cells_and_ticks_sum_to_runs(scenario in scenario(), ticks in 1..40u32) {
        let detailed = MeasuredRun::observed(&mut runner(Engine::Scalar), &scenario, ticks, ExtraTables::ALL, &mut ()).unwrap();
        let mut rows = Rows::default();
        rows.add_cells(0, &scenario, detailed.details.cells);
rows.add_ticks(0, detailed.details.ticks);
        let run = detailed.summary;
        let cells = rows.records(Table::Cells);
        let ticks = rows.records(Table::Ticks);
        prop_assert_eq!(
            ["reactions", "swaps", "swaps_asked", "unmet_need_ticks", "source_blocked_ticks", "over_capacity_ticks", "glowing"].map(|column| sum(&cells, column)),
            [run.reactions, 2 * run.swaps, run.swaps, run.unmet_need_ticks, run.source_blocked_ticks, run.over_capacity_ticks, run.glowing_cells]
        );
        prop_assert_eq!(cells.iter().filter(|cell| !cell["first_strained_tick"].is_null()).count() as i64, run.strained_cells);
        prop_assert_eq!(
            ["swaps", "reactions", "strain", "strain_events", "overflow_events", "alive"].map(|column| sum(&ticks, column)),
            [run.swaps, run.reactions, run.strain_penalty, run.strain_events, run.overflow_events, run.alive_ticks]
        );
        let last = &ticks[ticks.len() - 1..];
        prop_assert_eq!(["total_score", "glowing_cells", "strained_cells"].map(|column| sum(last, column)), [run.total_score, run.glowing_cells, run.strained_cells]);
    }

    #[test]
    fn a_row_is_enough_to_replay_its_run(parameters in parameters(), seed in any::<i64>()) {
        let row = RunRow { run_id: 0, combination: 0, origin: Origin::Seed(seed), parameters, summary: Tally::default().into() };
        prop_assert_eq!(RunRow::inputs_of(&row.to_record()), (row.origin, parameters));
    }
}

/// Compares what a page has between `<!-- NAME -->` and `<!-- end -->`. With `UPDATE_DOCS=1` it rewrites that instead.
fn check_section(page: &str, name: &str, expected: &str) {
    let path = format!("{}/docs/{page}", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let marker = format!("<!-- {name} -->\n");
    let (before, rest) = text.split_once(&marker).unwrap();
    let (found, after) = rest.split_once("<!-- end -->").unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, format!("{before}{marker}{expected}<!-- end -->{after}")).unwrap();
    } else {
        assert_eq!(found, expected, "docs/{page} is out of date; run the tests with UPDATE_DOCS=1");
    }
}

#[test]
fn the_docs_list_every_column_and_parameter() {
    for table in Table::ALL {
        let mut text = "| Column | Type | Meaning |\n|---|---|---|\n".to_owned();
        let is_parameter = |name| {
            matches!(table, Table::Runs | Table::Census) && PARAMETERS.iter().any(|parameter| parameter.name == name)
        };
        for def in table.defs().into_iter().filter(|def| !is_parameter(def.name)) {
            let kind = match def.kind {
                ColumnType::Int64 => "int64",
                ColumnType::Float64 => "double",
                ColumnType::Bool => "boolean",
                ColumnType::Text => "string",
            };
            writeln!(text, "| `{}` | {kind} | {} |", def.name, def.help).unwrap();
        }
        check_section("tables.md", table.name(), &text);
    }

    let mut text = "| Parameter | Default | Meaning | Key in a game file |\n|---|---|---|---|\n".to_owned();
    for parameter in &PARAMETERS {
        let key = if let Scope::Stored(section, key) = parameter.scope {
            format!("`{section}.{key}`")
        } else {
            String::new()
        };
        writeln!(text, "| `{}` | {} | {} | {key} |", parameter.name, parameter.default_value(), parameter.help)
            .unwrap();
    }
    check_section("parameters.md", "parameters", &text);
}

/// Crosses the ends of batches and of row groups, with nulls in every kind of column that can have them.
#[test]
fn rows_are_read_as_they_were_written_in_whole_or_in_part() {
    let defs = Table::Runs.defs_named(&["run_id", "name", "seed", "need_overflow"]);
    let count = ROW_GROUP + 9_000;
    let values = |row: usize| {
        let or_null = |every: usize, scalar| if row.is_multiple_of(every) { Scalar::Null } else { scalar };
        let name = Scalar::Text(["", "é", "a.json"][row % 3]);
        [
            Scalar::Int64(row as i64),
            or_null(2, name),
            or_null(7, Scalar::Int64(-(row as i64))),
            or_null(5, Scalar::Bool(row % 3 == 1)),
        ]
    };
    let arrays = defs.iter().enumerate().map(|(at, def)| def.kind.array((0..count).map(|row| values(row)[at])));
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = TableWriter::new(file.as_file(), &defs).unwrap();
    writer.write(&batch_of(schema_of(&defs), arrays.collect())).unwrap();
    writer.finish().unwrap();

    let with_absent = [defs.clone(), Table::Runs.defs_named(&["max_swap", "swaps"])].concat();
    let some = [3, 8_191, 8_192, 50_000, ROW_GROUP - 1, ROW_GROUP, count - 1];
    for only in [None, Some(&some[..]), Some(&some[6..])] {
        let batches = TableFile::open(file.path()).unwrap().batches(with_absent.clone(), only, Stop::default());
        let mut cursor = RowCursor::new(std::iter::once(Ok(batches))).unwrap();
        for row in only.map_or_else(|| (0..count).collect(), <[usize]>::to_vec) {
            assert_eq!([0, 1, 2, 3].map(|column| cursor.get(column)), values(row));
            assert_eq!([cursor.get(4), cursor.get(5)], [Scalar::Int64(8), Scalar::Null]);
            cursor.advance().unwrap();
        }
        assert!(cursor.is_at_end());
    }
}
