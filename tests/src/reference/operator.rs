//! Operators, on operands that are already evaluated.

use std::cmp::Ordering;

use sysm_calculus::syntax::{BinaryOp, UnaryOp};

use super::value::{Fault, Shallow, Value};

/// A string is one cell, so fuel doesn't stop one that keeps doubling.
const LONGEST_STRING: usize = 1 << 16;

pub(super) fn unary<'p>(operator: UnaryOp, operand: &Value<'p>) -> Result<Shallow<'p>, Fault> {
    match (operator, &operand.shallow) {
        (UnaryOp::Not, _) => Ok(Shallow::Boolean(!operand.boolean()?)),
        (UnaryOp::Negate, Shallow::Real(real)) => Shallow::finite(-real),
        (UnaryOp::Negate, _) => Shallow::checked(operand.integer()?.checked_neg()),
    }
}

pub(super) fn binary<'p>(operator: BinaryOp, left: &Value<'p>, right: &Value<'p>) -> Result<Shallow<'p>, Fault> {
    use BinaryOp::*;
    use Shallow::{Boolean, Code, Integer, Real, String};
    match (operator, &left.shallow, &right.shallow) {
        (_, Integer(_), Real(_)) | (_, Real(_), Integer(_)) | (_, Code(..), _) | (_, _, Code(..)) => Err(Fault::Error),
        (Or, Boolean(a), Boolean(b)) => Ok(Boolean(*a || *b)),
        (And, Boolean(a), Boolean(b)) => Ok(Boolean(*a && *b)),
        (Equal, ..) => Ok(Boolean(left.equals(right))),
        (NotEqual, ..) => Ok(Boolean(!left.equals(right))),
        (Less, ..) => Ok(Boolean(order(left, right)?.is_lt())),
        (LessEqual, ..) => Ok(Boolean(order(left, right)?.is_le())),
        (Greater, ..) => Ok(Boolean(order(left, right)?.is_gt())),
        (GreaterEqual, ..) => Ok(Boolean(order(left, right)?.is_ge())),
        (Add, String(a), String(b)) if a.len() + b.len() > LONGEST_STRING => Err(Fault::Limit),
        (Add, String(a), String(b)) => Ok(String(format!("{a}{b}"))),
        (Add, Integer(a), Integer(b)) => Shallow::checked(a.checked_add(*b)),
        (Subtract, Integer(a), Integer(b)) => Shallow::checked(a.checked_sub(*b)),
        (Multiply, Integer(a), Integer(b)) => Shallow::checked(a.checked_mul(*b)),
        (Divide, Integer(a), Integer(b)) => Shallow::checked(a.checked_div(*b)),
        (Remainder, Integer(a), Integer(b)) => Shallow::checked((*b != 0).then(|| a.wrapping_rem(*b))),
        (Add, Real(a), Real(b)) => Shallow::finite(a + b),
        (Subtract, Real(a), Real(b)) => Shallow::finite(a - b),
        (Multiply, Real(a), Real(b)) => Shallow::finite(a * b),
        (Divide, Real(a), Real(b)) => Shallow::finite(a / b),
        _ => Err(Fault::Error),
    }
}

fn order<'p>(left: &Value<'p>, right: &Value<'p>) -> Result<Ordering, Fault> {
    use Shallow::{Integer, List, Real, String};
    match (&left.shallow, &right.shallow) {
        (Integer(a), Integer(b)) => Ok(a.cmp(b)),
        (Real(a), Real(b)) => Ok(a.total_cmp(b)),
        (String(a), String(b)) => Ok(a.chars().cmp(b.chars())),
        (List(a), List(b)) => match a.iter().zip(b).find(|(a, b)| !a.equals(b)) {
            Some((a, b)) => order(a, b),
            None => Ok(a.len().cmp(&b.len())),
        },
        _ => Err(Fault::Error),
    }
}
