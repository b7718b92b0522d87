//! A score as a DuckDB query that gives the same values.
//!
//! In a formula, whatever is not finite is null. In SQL it stays infinite or NaN, which is as good as long as it is only added or
//! multiplied. Before anything else is done with it, it is made null. That names a value twice, so the value is first given a
//! column in a step of its own, and the query grows no faster than the formula.

use std::cmp::Ordering::{Equal, Greater, Less};

use serde_json::Value as Json;

use super::node::Node;
use super::operation::{Binary, Unary};
use super::value_set::ValueSet;
use super::{Field, Score};
use crate::store::sql_literal;
use crate::store::tables::{ColumnType, Table};

/// An expression that needs no brackets around it.
#[derive(Clone)]
struct Expression {
    sql: String,
    /// How many steps must come before it.
    step: usize,
    /// Whether it is a name or a constant, and so cheap to repeat.
    is_plain: bool,
    is_finite: bool,
}

impl Expression {
    fn plain(sql: String) -> Self {
        Self { sql, step: 0, is_plain: true, is_finite: true }
    }

    /// One that is finite or null, and made of these `parts`.
    fn of(sql: String, parts: &[&Self]) -> Self {
        let step = parts.iter().map(|part| part.step).max().unwrap_or(0);
        Self { sql, step, is_plain: false, is_finite: true }
    }

    fn maybe_infinite(self) -> Self {
        Self { is_finite: false, ..self }
    }
}

impl std::fmt::Display for Expression {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.sql)
    }
}

#[derive(Default)]
struct Translator<'a> {
    /// Those of the term in hand.
    fields: &'a [Field],
    /// The values that have a column. That of the first is `_1`.
    columns: Vec<Expression>,
}

impl Score {
    /// A query for `run_id` and each term, on the views `runs`, `measures` and `boards`.
    pub(crate) fn to_sql(&self) -> String {
        let mut translator = Translator::default();
        let mut selected = vec!["run_id".to_owned()];
        for term in &self.terms {
            translator.fields = &term.fields;
            let value = match term.root.kind(&term.fields) {
                ColumnType::Bool => translator.truth(&term.root),
                ColumnType::Int64 => translator.comparable(&term.root),
                _ => translator.finite(&term.root),
            };
            selected.push(format!("{value} AS \"{}\"", term.name));
        }
        let mut source = "runs".to_owned();
        for table in Table::BESIDE_RUNS {
            if self.fields().any(|field| field.table == table) {
                source += &format!(" LEFT JOIN {} USING (run_id)", table.name());
            }
        }
        let mut steps = Vec::new();
        for step in 0..translator.columns.iter().map(|column| column.step + 1).max().unwrap_or(0) {
            let own = translator.columns.iter().zip(1..).filter(|(column, _)| column.step == step);
            let own: Vec<_> = own.map(|(column, number)| format!("{column} AS _{number}")).collect();
            let name = format!("step_{}", step + 1);
            steps.push(format!("{name} AS (SELECT *, {} FROM {source})", own.join(", ")));
            source = name;
        }
        let with = if steps.is_empty() { String::new() } else { format!("WITH {}\n", steps.join(",\n  ")) };
        format!("{with}SELECT {}\nFROM {source}", selected.join(",\n  "))
    }
}

impl Translator<'_> {
    /// The same value, in a form that can be repeated.
    fn named(&mut self, value: Expression) -> Expression {
        if value.is_plain {
            return value;
        }
        let at = self.columns.iter().position(|column| column.sql == value.sql).unwrap_or_else(|| {
            self.columns.push(value.clone());
            self.columns.len() - 1
        });
        Expression { sql: format!("_{}", at + 1), step: value.step + 1, is_plain: true, ..value }
    }

    /// The node's number, or null where the formula has none.
    fn finite(&mut self, node: &Node) -> Expression {
        let value = self.number(node);
        if value.is_finite {
            return value;
        }
        let value = self.named(value);
        Expression::of(format!("CASE WHEN isfinite({value}) THEN {value} END"), &[&value])
    }

    fn named_finite(&mut self, node: &Node) -> Expression {
        let value = self.finite(node);
        self.named(value)
    }

    /// The node as a double. Where the formula has no value, it is null or not finite.
    fn number(&mut self, node: &Node) -> Expression {
        match node {
            Node::Constant(constant) => Expression::plain(double(constant)),
            Node::Column(at) => {
                let def = self.fields[*at].def;
                let cast = if def.kind == ColumnType::Float64 { "" } else { "::DOUBLE" };
                Expression::plain(format!("{}{cast}", def.name))
            }
            Node::Unary(operation, operand) => self.unary(*operation, operand),
            Node::Binary(operation, sides) => self.binary(*operation, sides),
            Node::Coalesce(sides) => {
                let [a, b] = sides.each_ref().map(|side| self.named_finite(side));
                Expression::of(format!("coalesce({a}, {b})"), &[&a, &b])
            }
            Node::If(parts) => {
                let condition = self.truth(&parts[0]);
                let condition = self.named(condition);
                let [a, b] = [&parts[1], &parts[2]].map(|part| self.finite(part));
                Expression::of(
                    format!("CASE WHEN {condition} THEN {a} WHEN NOT {condition} THEN {b} END"),
                    &[&condition, &a, &b],
                )
            }
            Node::Comparison(..) | Node::In { .. } | Node::IsNull { .. } | Node::Logic { .. } => {
                let truth = self.truth(node);
                Expression::of(format!("{truth}::DOUBLE"), &[&truth])
            }
        }
    }

    fn unary(&mut self, operation: Unary, operand: &Node) -> Expression {
        let x = match operation {
            Unary::Sqrt | Unary::Ln => self.named_finite(operand),
            Unary::Exp => self.finite(operand),
            _ => self.number(operand),
        };
        let sql = match operation {
            Unary::Negate => format!("(- {x})"),
            Unary::Abs => format!("abs({x})"),
            // DuckDB takes a value out of range for an error.
            Unary::Sqrt => format!("sqrt(CASE WHEN {x} >= 0 THEN {x} END)"),
            Unary::Ln => format!("ln(CASE WHEN {x} > 0 THEN {x} END)"),
            Unary::Exp => format!("exp({x})"),
            Unary::Round => format!("round({x})"),
            Unary::Floor => format!("floor({x})"),
            Unary::Ceil => format!("ceil({x})"),
        };
        Expression { is_finite: x.is_finite && operation != Unary::Exp, ..Expression::of(sql, &[&x]) }
    }

    fn binary(&mut self, operation: Binary, [a, b]: &[Node; 2]) -> Expression {
        let [a, b] = match operation {
            Binary::Add | Binary::Subtract | Binary::Multiply => [self.number(a), self.number(b)],
            Binary::Divide => [self.number(a), self.finite(b)],
            Binary::Power => [self.finite(a), self.finite(b)],
            Binary::Min | Binary::Max => [self.named_finite(a), self.named_finite(b)],
        };
        let of = |sql| Expression::of(sql, &[&a, &b]);
        match operation {
            Binary::Add => of(format!("({a} + {b})")).maybe_infinite(),
            Binary::Subtract => of(format!("({a} - {b})")).maybe_infinite(),
            Binary::Multiply => of(format!("({a} * {b})")).maybe_infinite(),
            Binary::Divide => of(format!("({a} / {b})")).maybe_infinite(),
            Binary::Power => of(format!("pow({a}, {b})")).maybe_infinite(),
            // `least` and `greatest` would pass over a null.
            Binary::Min => of(format!("CASE WHEN {a} < {b} THEN {a} WHEN {a} >= {b} THEN {b} END")),
            Binary::Max => of(format!("CASE WHEN {a} > {b} THEN {a} WHEN {a} <= {b} THEN {b} END")),
        }
    }

    /// Text and whole numbers keep their type, so that they compare exactly.
    fn comparable(&mut self, node: &Node) -> Expression {
        match node {
            Node::Constant(constant) => Expression::plain(exact(constant)),
            Node::Column(at) if self.fields[*at].def.kind != ColumnType::Bool => {
                Expression::plain(self.fields[*at].def.name.to_owned())
            }
            _ => self.finite(node),
        }
    }

    /// A node that is true or false, as a boolean.
    fn truth(&mut self, node: &Node) -> Expression {
        match node {
            Node::Column(at) => Expression::plain(self.fields[*at].def.name.to_owned()),
            Node::Comparison(passing, sides) => {
                let sign = match passing {
                    [Less] => "<",
                    [Less, Equal] => "<=",
                    [Equal] => "=",
                    [Equal, Greater] => ">=",
                    [Greater] => ">",
                    _ => "<>",
                };
                let [a, b] = sides.each_ref().map(|side| self.comparable(side));
                Expression::of(format!("({a} {sign} {b})"), &[&a, &b])
            }
            Node::In { operand, values, is_negated } => {
                let value = self.comparable(operand);
                let value = self.named(value);
                Expression::of(format!("({}({}))", not(*is_negated), is_in(&value, values)), &[&value])
            }
            Node::IsNull { operand, is_negated } => {
                let value = self.comparable(operand);
                Expression::of(format!("({value} IS {}NULL)", not(*is_negated)), &[&value])
            }
            Node::Logic { decisive, sides } => {
                let [a, b] = sides.each_ref().map(|side| self.truth(side));
                Expression::of(format!("({a} {} {b})", if *decisive { "OR" } else { "AND" }), &[&a, &b])
            }
            _ => unreachable!("the parser has checked that it is true or false"),
        }
    }
}

fn not(is_negated: bool) -> &'static str {
    if is_negated { "NOT " } else { "" }
}

fn is_in(value: &Expression, set: &ValueSet) -> String {
    let mut tests = Vec::new();
    if set.has_null {
        tests.push(format!("{value} IS NULL"));
    }
    if !set.values.is_empty() {
        tests.push(format!("{value} IN ({})", set.values.iter().map(exact).collect::<Vec<_>>().join(", ")));
    }
    for range in &set.ranges {
        let (first, last, step) = (range.first, range.last, range.step);
        tests.push(format!("({value} BETWEEN {first} AND {last} AND ({value}::HUGEINT - ({first})) % {step} = 0)"));
    }
    tests.join(" OR ")
}

/// With an exponent, as DuckDB would read the digits alone as a decimal, and round twice.
fn double(constant: &Json) -> String {
    let number = constant.as_f64().unwrap_or_else(|| f64::from(constant == true));
    let digits = format!("{number:?}");
    let exponent = if digits.contains('e') { "" } else { "e0" };
    if number.is_sign_negative() { format!("({digits}{exponent})") } else { format!("{digits}{exponent}") }
}

fn exact(constant: &Json) -> String {
    match constant {
        Json::String(text) => sql_literal(text),
        _ if constant.is_i64() => constant.to_string(),
        _ => double(constant),
    }
}
