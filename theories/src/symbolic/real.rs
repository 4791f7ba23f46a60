//! Reals as integers. A real's code keeps its order and its sign, so comparison and negation are exact.
//!
//! Of the other operators it is only known that they are functions, and that `+` and `*` commute.

use sysm_calculus::resolved::BinaryOp;

use crate::logic::{Sort, Term, Terms};

/// The code of the greatest real. Any beyond it stands for a result that doesn't exist.
pub(super) const GREATEST: i64 = f64::MAX.to_bits() as i64;

pub(super) fn code_of(real: f64) -> i64 {
    let size = real.abs().to_bits() as i64;
    if real < 0.0 { -size } else { size }
}

pub(crate) fn real_of(code: i64) -> f64 {
    let size = f64::from_bits(code.unsigned_abs().min(GREATEST as u64));
    if code < 0 { -size } else { size }
}

/// The code of the result of `+`, `-`, `*` or `/`.
pub(super) fn arithmetic(terms: &Terms, operator: BinaryOp, a: Term, b: Term) -> Term {
    let (name, exactly): (_, fn(f64, f64) -> f64) = match operator {
        BinaryOp::Subtract => return arithmetic(terms, BinaryOp::Add, a, terms.subtract(terms.int(0), b)),
        BinaryOp::Add => ("real-sum", |a, b| a + b),
        BinaryOp::Multiply => ("real-product", |a, b| a * b),
        _ => ("real-quotient", |a, b| a / b),
    };
    let known = |term| Some(real_of(terms.as_int(term)?.try_into().ok()?));
    match (known(a), known(b)) {
        (Some(a), Some(b)) => terms.int(code_of(exactly(a, b))),
        _ if operator == BinaryOp::Divide => terms.apply(name, None, &[a, b], Sort::Int),
        _ => terms.apply(name, None, &terms.in_order(a, b), Sort::Int),
    }
}
