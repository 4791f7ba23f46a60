//! A query's rows, however an engine prints them.

use anyhow::{Context, Result};

/// Each query, with the fields of its rows in the order of the published answers.
pub const QUERIES: [(i32, &str); 6] = [
    (
        1,
        "l_returnflag l_linestatus sum_qty sum_base_price sum_disc_price sum_charge avg_qty avg_price avg_disc count_order",
    ),
    (3, "l_orderkey revenue o_orderdate o_shippriority"),
    (5, "n_name revenue"),
    (6, "revenue"),
    (18, "c_name c_custkey o_orderkey o_orderdate o_totalprice sum_qty"),
    (22, "cntrycode numcust totacctbal"),
];

#[derive(Debug, PartialEq)]
enum Cell {
    /// A date is `yyyymmdd`.
    Number(f64),
    Text(String),
}

#[derive(Debug, PartialEq)]
pub struct Answer(Vec<Vec<Cell>>);

impl Cell {
    fn new(text: &str) -> Cell {
        let text = text.trim().trim_matches('"');
        let undated = if text.matches('-').count() == 2 { text.replace('-', "") } else { text.into() };
        undated.parse().map_or_else(|_| Cell::Text(text.into()), Cell::Number)
    }
}

impl Answer {
    pub fn published(query: i32) -> Result<Answer> {
        let text = tpchgen::q_and_a::answers_sf1::answer(query).context("there is no such query")?;
        Ok(Answer::of_columns(text.trim().split_once('\n').context("the answer has no header")?.1))
    }

    /// Lines of cells with `|` between them.
    pub fn of_columns(text: &str) -> Answer {
        Answer(text.lines().map(|line| line.split('|').map(Cell::new).collect()).collect())
    }

    pub fn of_trace(trace: &str, fields: &str) -> Result<Answer> {
        let row = |line: &str| {
            let given = Vec::from_iter(line.split(['{', ',', '}']).filter_map(|field| field.trim().split_once(" = ")));
            let cell = |name| given.iter().find(|(field, _)| *field == name).map(|(_, value)| Cell::new(value));
            fields.split(' ').map(cell).collect::<Option<_>>().with_context(|| format!("`{line}` lacks a field"))
        };
        trace.lines().map(row).collect::<Result<_>>().map(Answer)
    }

    /// Whether `other` is the same but for rounding to cents, and for the error in a long sum of reals.
    pub fn is_near(&self, other: &Answer) -> bool {
        let is_near = |(one, other): (&Cell, &Cell)| match (one, other) {
            (Cell::Number(one), Cell::Number(other)) => (one - other).abs() <= 0.0051 + 1e-11 * one.abs(),
            _ => one == other,
        };
        let shape = |answer: &Answer| Vec::from_iter(answer.0.iter().map(Vec::len));
        shape(self) == shape(other) && self.0.iter().flatten().zip(other.0.iter().flatten()).all(is_near)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_is_held_to_each_column() {
        let trace = Answer::of_trace("row = {day = 19950305, name = \"A-1\", sum = 2.5}\n", "name sum day").unwrap();
        assert_eq!(trace, Answer::of_columns("A-1 | 2.50|1995-03-05"));
        assert!(trace.is_near(&Answer::of_columns("A-1|2.504|1995-03-05")));
        for other in ["A-1|2.51|1995-03-05", "A-2|2.5|1995-03-05", "A-1|2.5", "A-1|2.5|1995-03-06", ""] {
            assert!(!trace.is_near(&Answer::of_columns(other)), "{other}");
        }
    }
}
