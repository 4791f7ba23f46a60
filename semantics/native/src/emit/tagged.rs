//! Operators on tagged values.

use crate::ir::BinaryOp;

/// The runtime's function for an operator on integers.
pub(super) fn function(operator: BinaryOp) -> &'static str {
    match operator {
        BinaryOp::Add => "add",
        BinaryOp::Subtract => "subtract",
        BinaryOp::Multiply => "multiply",
        BinaryOp::Divide => "divide",
        BinaryOp::Remainder => "remainder",
        BinaryOp::Less => "less",
        BinaryOp::LessEqual => "less_or_equal",
        BinaryOp::Greater => "greater",
        BinaryOp::GreaterEqual => "greater_or_equal",
        BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::And | BinaryOp::Or => unreachable!("it takes other kinds too"),
    }
}

/// An equality, or an operator on operands that must be integers.
pub(crate) fn binary(operator: BinaryOp, left: &str, right: &str, line: u32) -> String {
    use BinaryOp::*;
    let operands = format!("{left}, \"{}\", {right}, {line}", operator.spelling());
    match operator {
        Equal => format!("m::equal({operands})"),
        NotEqual => format!("!m::equal({operands})"),
        Less | LessEqual | Greater | GreaterEqual => format!("m::{}(m::Integers({operands}))", function(operator)),
        _ => format!("m::{}(m::Integers({operands}), {line})", function(operator)),
    }
}
