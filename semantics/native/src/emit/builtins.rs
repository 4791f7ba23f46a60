//! Calls of built-in functions.

use super::body::Body;
use super::tagged;
use crate::ir::*;

impl<'p> Body<'_, 'p> {
    pub fn builtin(&self, made: Shape, builtin: Builtin, operands: &[Expr<'p>], at: At) -> String {
        let (line, name, shapes) = (self.line(at), builtin.name(), self.typing.shapes);
        let Some(first) = operands.first() else { return format!("{}()", self.type_name(made)) };
        let shape = self.typing.expr(first);
        if builtin == builtins::DUPLICATE {
            return format!("m::copy<{}>({}, {line})", self.type_name(shape), self.expr(first));
        }
        let is_untagged = builtins::suits(builtin, shape);
        let operand = |(position, operand): (usize, &Expr<'p>)| match (builtins::operand(builtin, position), shape) {
            (Some(Shape::Text), _) if self.typing.expr(operand).is_text() => self.chars(operand),
            (Some(wanted), _) if self.typing.expr(operand) == wanted => self.expr(operand),
            (Some(wanted), _) => tagged::operand(builtin, &self.tagged(operand), wanted, line),
            _ if !is_untagged => self.tagged(operand),
            _ if position == 0 => self.looked_at(operand),
            (_, Shape::Dict(_)) => self.key(operand, shapes.key(shape)),
            (_, Shape::List(_)) if builtin == Builtin::Find => self.key(operand, shapes.element(shape)),
            (_, Shape::List(_)) => self.integer(operand, "`remove` needs an integer index", at),
            _ => self.text(operand, "`find` in a string needs a string", at),
        };
        let operands = Vec::from_iter(operands.iter().enumerate().map(operand));
        match builtin {
            Builtin::Has if is_untagged => format!("{}.has({})", operands[0], operands[1]),
            Builtin::Find if is_untagged => format!("m::find({})", operands.join(", ")),
            Builtin::Split | Builtin::Entries if is_untagged || builtin == Builtin::Split => {
                if let (Shape::Dict(entry), Shape::Tagged) = (shape, shapes.element(made)) {
                    self.context.types.expose(Shape::Record(entry));
                }
                format!("m::{name}<{}>({}, {line})", self.context.types.element(made), operands.join(", "))
            }
            _ => tagged::builtin(builtin, &operands, line),
        }
    }

    /// A key or a sought element, to be compared with those of this shape.
    pub fn key(&self, key: &Expr<'p>, shape: Shape) -> String {
        self.context.types.compare(shape);
        match shape {
            Shape::Text if self.typing.expr(key).is_text() => format!("m::view({})", self.chars(key)),
            Shape::Integer => format!("m::Integer({})", self.value(key, shape)),
            _ => self.value(key, shape),
        }
    }

    /// An operand that is only read, with exactly the type of its shape or else as `m::Chars`.
    pub fn looked_at(&self, operand: &Expr<'p>) -> String {
        match self.typing.expr(operand) {
            Shape::Integer if operand.place().is_some() => format!("m::Integer({})", self.expr(operand)),
            shape if shape.is_text() => self.chars(operand),
            _ => self.exact(operand),
        }
    }

    /// An operand that must be a string.
    pub fn text(&self, expr: &Expr<'p>, need: &str, at: At) -> String {
        match self.typing.expr(expr) {
            shape if shape.is_text() => self.chars(expr),
            _ => format!("{}.text(\"{need}\", {})", self.tagged(expr), self.line(at)),
        }
    }
}
