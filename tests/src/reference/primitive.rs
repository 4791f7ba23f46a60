//! Operators and built-ins, on operands that are already evaluated.

use sysm_calculus::syntax::{BinaryOp, UnaryOp};

use super::value::{Fault, Shallow, Value};

/// A string is one cell, so fuel doesn't stop one that keeps doubling.
const LONGEST_STRING: usize = 1 << 16;

pub(super) fn unary<'p>(operator: UnaryOp, operand: &Value<'p>) -> Result<Shallow<'p>, Fault> {
    match operator {
        UnaryOp::Not => Ok(Shallow::Boolean(!operand.boolean()?)),
        UnaryOp::Negate => checked(operand.integer()?.checked_neg()),
    }
}

pub(super) fn binary<'p>(operator: BinaryOp, left: &Value<'p>, right: &Value<'p>) -> Result<Shallow<'p>, Fault> {
    use BinaryOp::*;
    use Shallow::{Boolean, Integer, String};
    match (operator, &left.shallow, &right.shallow) {
        (Or, Boolean(a), Boolean(b)) => Ok(Boolean(*a || *b)),
        (And, Boolean(a), Boolean(b)) => Ok(Boolean(*a && *b)),
        (Equal, a, b) => equal(a, b).map(Boolean),
        (NotEqual, a, b) => equal(a, b).map(|equal| Boolean(!equal)),
        (Less, Integer(a), Integer(b)) => Ok(Boolean(a < b)),
        (LessEqual, Integer(a), Integer(b)) => Ok(Boolean(a <= b)),
        (Greater, Integer(a), Integer(b)) => Ok(Boolean(a > b)),
        (GreaterEqual, Integer(a), Integer(b)) => Ok(Boolean(a >= b)),
        (Add, String(a), String(b)) if a.len() + b.len() > LONGEST_STRING => Err(Fault::Limit),
        (Add, String(a), String(b)) => Ok(String(format!("{a}{b}"))),
        (Add, Integer(a), Integer(b)) => checked(a.checked_add(*b)),
        (Subtract, Integer(a), Integer(b)) => checked(a.checked_sub(*b)),
        (Multiply, Integer(a), Integer(b)) => checked(a.checked_mul(*b)),
        (Divide, Integer(a), Integer(b)) => checked(a.checked_div(*b)),
        (Remainder, Integer(a), Integer(b)) => checked((*b != 0).then(|| a.wrapping_rem(*b))),
        _ => Err(Fault::Error),
    }
}

fn checked<'p>(result: Option<i64>) -> Result<Shallow<'p>, Fault> {
    result.map(Shallow::Integer).ok_or(Fault::Error)
}

fn equal(left: &Shallow<'_>, right: &Shallow<'_>) -> Result<bool, Fault> {
    use Shallow::{Boolean, Integer, String};
    match (left, right) {
        (Integer(a), Integer(b)) => Ok(a == b),
        (Boolean(a), Boolean(b)) => Ok(a == b),
        (String(a), String(b)) => Ok(a == b),
        (Integer(_) | Boolean(_) | String(_), Integer(_) | Boolean(_) | String(_)) => Ok(false),
        _ => Err(Fault::Error),
    }
}

/// For each parameter of a built-in, whether it takes its argument rather than reading it.
pub(crate) fn takes(builtin: &str) -> Option<&'static [bool]> {
    match builtin {
        "len" | "range" => Some(&[false]),
        "at" => Some(&[false, false]),
        "append" | "concat" => Some(&[true, true]),
        "put" => Some(&[true, false, true]),
        _ => None,
    }
}

pub(super) fn builtin<'p>(name: &str, arguments: &mut [Value<'p>]) -> Result<Value<'p>, Fault> {
    let integer = |integer| Value::from(Shallow::Integer(integer));
    match (name, &mut *arguments) {
        ("len", [Value { shallow: Shallow::String(text), .. }]) => return Ok(integer(text.chars().count() as i64)),
        ("len", [list]) => return Ok(integer(list.list()?.len() as i64)),
        ("range", [count]) => return Ok(Shallow::List((0..count.integer()?).map(integer).collect()).into()),
        ("at", [list, index]) => return Ok(list.element(index)?.take()),
        ("append", [list, element]) => list.list()?.push(element.take()),
        ("concat", [list, more]) => list.list()?.append(more.list()?),
        ("put", [list, index, element]) => *list.element(index)? = element.take(),
        _ => unreachable!("a built-in with the wrong number of arguments is a static error"),
    }
    Ok(arguments[0].take())
}
