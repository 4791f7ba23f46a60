//! The shapes that built-in functions take and give.

use super::shape::Shape;
use super::tree::{Builtin, Service};

/// The one service that is an expression here.
pub(crate) const DUPLICATE: Builtin = Builtin::Service(Service::Duplicate);

/// The shape that an operand must have, unless that depends on the first operand or there is a choice.
pub(crate) fn operand(builtin: Builtin, position: usize) -> Option<Shape> {
    use Builtin::*;
    match (builtin, position) {
        (Chr | Range, _) | (Slice, 1..) => Some(Shape::Integer),
        (Floor | Ceil | Round | Sqrt | Exp | Log | Sin | Cos | Tan | Atan | Pow, _) => Some(Shape::Real),
        (Split | Ord, _) => Some(Shape::Text),
        _ => None,
    }
}

/// Whether its first operand can have this shape without being tagged.
pub(crate) fn suits(builtin: Builtin, first: Shape) -> bool {
    use Builtin::*;
    match first {
        Shape::List(_) => matches!(builtin, Pop | Remove | Slice | Find),
        Shape::Dict(_) => matches!(builtin, Remove | Has | Entries),
        Shape::Tag | Shape::Text => matches!(builtin, Slice | Find | Text | Int | Real),
        Shape::Integer | Shape::Real => matches!(builtin, Text | Int | Real),
        Shape::Boolean => builtin == Text,
        _ => false,
    }
}

/// `made` is the shape of the new list or dict, for those that make one.
pub(crate) fn result(builtin: Builtin, made: Shape, first: impl FnOnce() -> Shape) -> Shape {
    use Builtin::*;
    match builtin {
        Dict | Split => made,
        DUPLICATE => first(),
        Has | Put => Shape::Boolean,
        Find | Ord | Int => Shape::Integer,
        Chr | Text => Shape::Text,
        Pop | Remove | Slice | Entries => match first() {
            Shape::Never => Shape::Never,
            first if !suits(builtin, first) => Shape::Tagged,
            Shape::Tag => Shape::Text,
            _ if builtin == Entries => made,
            first => first,
        },
        _ => Shape::Real,
    }
}

/// Whether it can't fault, given the shapes of its operands.
pub(super) fn always_works(builtin: Builtin, operands: &[Shape]) -> bool {
    use Builtin::*;
    match (builtin, operands) {
        (Dict | DUPLICATE, _) | (Has | Entries | Remove, [Shape::Dict(_), ..]) | (Find, [Shape::List(_), _]) => true,
        (Find | Split, [text, part]) => text.is_text() && part.is_text(),
        (Floor | Ceil | Round | Real, [Shape::Real]) | (Int | Real, [Shape::Integer]) => true,
        (Text, &[operand]) => suits(builtin, operand),
        _ => false,
    }
}
