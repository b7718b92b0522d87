//! The best rows of a stream, in memory that does not depend on its length.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::analysis::RowLocation;
use crate::analysis::scan::JoinedRow;
use crate::formula::Order;
use crate::store::tables::Scalar;
use crate::support::text::counted;
use crate::support::{Result, refuse};

pub(crate) const MAX_ROWS: usize = 1_000_000;
/// Each row is compared with the whole front.
const MAX_ON_THE_FRONT: usize = 20_000;

/// Greater is better, so nulls come last either way.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    Null,
    Number(i64),
    Text(String),
    ReversedText(Reverse<String>),
}

impl Merit {
    #[inline]
    fn of(value: Scalar<'_>, lowest_first: bool) -> Self {
        let number = match value {
            Scalar::Null => return Self::Null,
            Scalar::Text(text) if lowest_first => return Self::ReversedText(Reverse(text.to_owned())),
            Scalar::Text(text) => return Self::Text(text.to_owned()),
            Scalar::Int64(number) => number,
            Scalar::Bool(on) => on.into(),
            // A double's bits order as it does, but backwards below zero.
            Scalar::Float64(number) => {
                number.to_bits().cast_signed() ^ if number.is_sign_negative() { i64::MAX } else { 0 }
            }
        };
        Self::Number(if lowest_first { !number } else { number })
    }
}

/// The first fields of the scan must be [those of `orders`](Order::fields_of).
fn read_merits(merits: &mut Vec<Merit>, orders: &[Order], row: &JoinedRow<'_>) {
    merits.clear();
    let mut first_field = 0;
    for order in orders {
        merits.push(Merit::of(order.ranked.value(|field| row.get(first_field + field)), order.lowest_first));
        first_field += order.ranked.fields.len();
    }
}

/// Counts the rows of a ranking, and notices an order that has no value in any.
pub(crate) struct RowsSeen<'a> {
    pub count: u64,
    order_count: usize,
    /// The orders that have only been null, each with its first field.
    without_value: Vec<(&'a Order, usize)>,
}

impl<'a> RowsSeen<'a> {
    pub(crate) fn new(orders: &'a [Order]) -> Self {
        let without_value = orders.iter().enumerate().map(|(at, order)| (order, Order::fields_of(&orders[..at]).len()));
        Self { count: 0, order_count: orders.len(), without_value: without_value.collect() }
    }

    #[inline]
    pub(crate) fn add(&mut self, row: &JoinedRow<'_>) {
        self.count += 1;
        if self.without_value.is_empty() {
            return;
        }
        self.without_value.retain(|(order, first)| {
            let formula = if order.can_be_never() { &order.formula } else { &order.ranked };
            formula.value(|field| row.get(first + field)) == Scalar::Null
        });
    }

    /// Refuses an order that would rank nothing but nulls. A tick that came in no run is a true tie, if another order breaks it.
    pub(crate) fn check(&self) -> Result<()> {
        let has_tie_breaker = self.without_value.len() < self.order_count;
        match self.without_value.iter().find(|(order, _)| !(has_tie_breaker && order.can_be_never())) {
            Some((order, _)) if self.count > 0 => Err(order.formula.null_everywhere()),
            _ => Ok(()),
        }
    }
}

/// The first rows by some orders. Of equals, the earlier comes first.
pub(crate) struct Leaders<'a> {
    orders: &'a [Order],
    count: usize,
    /// The worst on top.
    best: BinaryHeap<(Reverse<Vec<Merit>>, RowLocation)>,
    merits: Vec<Merit>,
}

impl<'a> Leaders<'a> {
    pub(crate) fn new(orders: &'a [Order], count: usize) -> Self {
        Self { orders, count, best: BinaryHeap::new(), merits: Vec::new() }
    }

    #[inline]
    pub(crate) fn consider(&mut self, row: &JoinedRow<'_>) {
        read_merits(&mut self.merits, self.orders, row);
        if self.best.len() < self.count {
            self.best.push((Reverse(self.merits.clone()), row.location()));
        } else if let Some(mut worst) = self.best.peek_mut().filter(|worst| worst.0.0 < self.merits) {
            std::mem::swap(&mut worst.0.0, &mut self.merits);
            worst.1 = row.location();
        }
    }

    pub(crate) fn finish(self) -> Vec<RowLocation> {
        self.best.into_sorted_vec().into_iter().map(|(_, place)| place).collect()
    }
}

/// The rows that no other matches in every order and beats in one. Rows with a null take no part.
pub(crate) struct ParetoFront<'a> {
    orders: &'a [Order],
    max_equals: usize,
    /// Each point with the first rows that are on it.
    points: Vec<(Vec<Merit>, Vec<RowLocation>)>,
    merits: Vec<Merit>,
}

impl<'a> ParetoFront<'a> {
    pub(crate) fn new(orders: &'a [Order], max_equals: usize) -> Self {
        Self { orders, max_equals, points: Vec::new(), merits: Vec::new() }
    }

    pub(crate) fn consider(&mut self, row: &JoinedRow<'_>) -> Result<()> {
        read_merits(&mut self.merits, self.orders, row);
        let covers = |a: &[Merit], b: &[Merit]| a.iter().zip(b).all(|(a, b)| a >= b);
        if let Some(at) = self.points.iter().position(|(point, _)| covers(point, &self.merits)) {
            let (point, places) = &mut self.points[at];
            if *point == self.merits && places.len() < self.max_equals {
                places.push(row.location());
            }
            // A point that beats one row tends to beat the next.
            self.points.swap(at, at / 2);
        } else if !self.merits.contains(&Merit::Null) {
            self.points.retain(|(point, _)| !covers(&self.merits, point));
            self.points.push((self.merits.clone(), vec![row.location()]));
        }
        if self.points.len() > MAX_ON_THE_FRONT {
            refuse!(
                "the Pareto front has more than the limit of {}; use fewer columns, or a filter",
                counted(MAX_ON_THE_FRONT, "point")
            );
        }
        Ok(())
    }

    /// Best first, by the orders in turn.
    pub(crate) fn finish(mut self) -> Vec<RowLocation> {
        self.points.sort_by(|a, b| b.0.cmp(&a.0));
        self.points.into_iter().flat_map(|(_, places)| places).collect()
    }
}
