//! The effects as Arrow tables.

use arrow_array::RecordBatch;
use serde_json::Value as Json;

use super::crossings::position_of;
use super::{EffectsOutcome, Estimate};
use crate::store::tables::ColumnType::{self, Bool, Float64, Int64, Text};
use crate::store::tables::{Record, batch_of_records};

/// A table that is built column by column.
struct ArrowTable<T> {
    rows: Vec<T>,
    columns: Vec<(String, ColumnType)>,
    records: Vec<Record>,
}

impl<T> ArrowTable<T> {
    fn of(rows: impl IntoIterator<Item = T>) -> Self {
        let rows: Vec<_> = rows.into_iter().collect();
        Self { records: vec![Record::new(); rows.len()], rows, columns: Vec::new() }
    }

    fn column<V: Into<Json>>(mut self, name: &str, kind: ColumnType, value: impl Fn(&T) -> V) -> Self {
        for (record, row) in self.records.iter_mut().zip(&self.rows) {
            let value = match value(row).into() {
                other @ (Json::Number(_) | Json::Bool(_)) if kind == Text => other.to_string().into(),
                value => value,
            };
            record.insert(name.to_owned(), value);
        }
        self.columns.push((name.to_owned(), kind));
        self
    }

    /// Three columns: the value, and the ends of its interval.
    fn estimate(self, name: &str, estimate: impl Fn(&T) -> Option<Estimate>) -> Self {
        let end = |row: &T, end: usize| Some(estimate(row)?.interval?[end]);
        self.column(name, Float64, |row| estimate(row).map(|estimate| estimate.value))
            .column(&format!("{name}_low"), Float64, |row| end(row, 0))
            .column(&format!("{name}_high"), Float64, |row| end(row, 1))
    }

    fn finish(self) -> RecordBatch {
        batch_of_records(&self.columns, &self.records)
    }
}

impl EffectsOutcome {
    /// Its tables by their names: `parameters`, `values`, `interactions`, `best`, `crossings` and `features`. Each is there even if it
    /// has no row. An estimate has three columns: itself, and with `_low` and `_high` the ends of its interval.
    pub fn to_batches(&self) -> Vec<(&'static str, RecordBatch)> {
        let parameters = ArrowTable::of(&self.parameters)
            .column("parameter", Text, |parameter| parameter.name)
            .column("share", Float64, |parameter| parameter.share)
            .column("is_too_small_to_tell", Bool, |parameter| parameter.is_too_small_to_tell)
            .column("moves_with", Text, |own| Some(own.moves_with.join(", ")).filter(|names| !names.is_empty()));

        let values = self.parameters.iter().flat_map(|own| own.values.iter().map(|value| (own.name, value)));
        let values = ArrowTable::of(values)
            .column("parameter", Text, |&(name, _)| name)
            .column("value", Text, |(_, value)| value.value.clone())
            .column("number", Float64, |(_, value)| position_of(&value.value))
            .column("up_to", Float64, |(_, value)| value.up_to.as_ref().and_then(position_of))
            .column("runs", Int64, |(_, value)| value.runs)
            .estimate("mean", |(_, value)| value.mean)
            .estimate("effect", |(_, value)| value.effect);

        let interactions = ArrowTable::of(&self.interactions)
            .column("first", Text, |pair| pair.parameters[0])
            .column("second", Text, |pair| pair.parameters[1])
            .column("share", Float64, |pair| pair.share);

        let mut best = ArrowTable::of(&self.best).column("combination", Int64, |best| best.combination);
        for name in self.best.iter().take(1).flat_map(|first| first.parameters.keys()) {
            let kind = kind_of(self.best.iter().map(|best| &best.parameters[name]));
            best = best.column(name, kind, |best| best.parameters[name].clone());
        }
        let best = best.column("runs", Int64, |best| best.runs).estimate("mean", |best| Some(best.mean));

        let crossings = self.crossings.iter().flat_map(|all| &all.parameters);
        let crossings =
            ArrowTable::of(crossings.flat_map(|own| own.crossings.iter().map(|crossing| (own.name, crossing))))
                .column("parameter", Text, |&(name, _)| name)
                .column("rises", Bool, |(_, crossing)| crossing.rises)
                .column("at", Float64, |(_, crossing)| crossing.at)
                .column("at_low", Float64, |(_, crossing)| crossing.interval[0])
                .column("at_high", Float64, |(_, crossing)| crossing.interval[1]);

        let features = ArrowTable::of(self.why_seeds_differ.iter().flat_map(|why| &why.features))
            .column("feature", Text, |feature| feature.name)
            .estimate("auc", |feature| feature.auc)
            .column("direction", Text, |feature| feature.direction);

        vec![
            ("parameters", parameters.finish()),
            ("values", values.finish()),
            ("interactions", interactions.finish()),
            ("best", best.finish()),
            ("crossings", crossings.finish()),
            ("features", features.finish()),
        ]
    }
}

/// The narrowest that holds them all.
fn kind_of<'a>(values: impl Iterator<Item = &'a Json> + Clone) -> ColumnType {
    let all = |holds: fn(&Json) -> bool| values.clone().all(holds);
    if all(Json::is_boolean) {
        Bool
    } else if all(Json::is_i64) {
        Int64
    } else if all(Json::is_number) {
        Float64
    } else {
        Text
    }
}
