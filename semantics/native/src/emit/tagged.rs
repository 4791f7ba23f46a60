//! Operators and built-in functions, as they are called on tagged values.

use crate::ir::{BinaryOp, Builtin, Shape};

/// The runtime's function for arithmetic on integers.
pub(super) fn function(operator: BinaryOp) -> &'static str {
    match operator {
        BinaryOp::Add => "add",
        BinaryOp::Subtract => "subtract",
        BinaryOp::Multiply => "multiply",
        BinaryOp::Divide => "divide",
        BinaryOp::Remainder => "remainder",
        _ => unreachable!("it isn't arithmetic"),
    }
}

/// Arithmetic on operands that must be integers.
pub(super) fn on_integers(operator: BinaryOp, left: &str, right: &str, line: u32) -> String {
    format!("m::{}(m::Integers({left}, \"{}\", {right}, {line}), {line})", function(operator), operator.spelling())
}

/// Any operator but `&&` and `||`.
pub(crate) fn binary(operator: BinaryOp, left: &str, right: &str, line: u32) -> String {
    use BinaryOp::*;
    let sign = operator.spelling();
    let compared = format!("{left}, \"{sign}\", {right}, {line}");
    match operator {
        Equal => format!("m::equal({compared})"),
        NotEqual => format!("!m::equal({compared})"),
        Add => format!("m::sum({left}, {right}, {line})"),
        Subtract | Multiply | Divide => format!("m::calculate<'{sign}'>({left}, {right}, {line})"),
        Remainder => on_integers(operator, left, right, line),
        _ => format!("(m::compare({compared}) {sign} 0)"),
    }
}

/// An operand of `builtin` without its tag, which must be that of an integer, a real or a string.
pub(crate) fn operand(builtin: Builtin, value: &str, shape: Shape, line: u32) -> String {
    let kind = match shape {
        Shape::Integer => "an integer",
        Shape::Real => "a real",
        _ => "a string",
    };
    format!("{value}.{}(\"`{}` needs {kind}\", {line})", method(shape), builtin.name())
}

/// What gives an integer, a real or a string, from a tagged value or a file.
pub(super) fn method(shape: Shape) -> &'static str {
    match shape {
        Shape::Integer => "integer",
        Shape::Real => "real",
        _ => "text",
    }
}

/// Those of the `operands` that must be of one kind are no longer tagged. The runtime has overloads for some others too.
pub(crate) fn builtin(builtin: Builtin, operands: &[String], line: u32) -> String {
    use Builtin::*;
    let (name, all) = (builtin.name(), operands.join(", "));
    match builtin {
        Floor | Ceil => format!("__builtin_{name}({all})"),
        Round => format!("m::round({all})"),
        Sqrt => format!("m::finite(__builtin_{name}({all}), \"{name}\", {line})"),
        Exp | Log | Sin | Cos | Tan | Atan | Pow => {
            let hidden = Vec::from_iter(operands.iter().map(|operand| format!("m::hidden({operand})"))).join(", ");
            format!("m::finite(__builtin_{name}({hidden}), \"{name}\", {line})")
        }
        Text | Int | Real => format!("m::to_{name}({all}, {line})"),
        Put => format!("m::expect_changeable({all}, {line})"),
        _ => format!("m::{name}({all}, {line})"),
    }
}
