//! Expressions and places. A value of [`Shape::Never`] is written as a tagged one, which no run gets to see.

use super::body::Body;
use super::constants::literal;
use super::names::quoted;
use super::types::chars;
use crate::ir::*;

/// Longer paths are followed in stages, since C++ compilers recurse through their steps, and are slow to optimise them.
const LONGEST_PATH: usize = 64;

pub(super) fn is_tagged(shape: Shape) -> bool {
    matches!(shape, Shape::Tagged | Shape::Never)
}

impl<'p> Body<'_, 'p> {
    /// `expr`, for a position of this shape.
    pub fn value(&self, expr: &Expr<'p>, wanted: Shape) -> String {
        match (&expr.kind, wanted) {
            (ExprKind::Text(text), Shape::Text) => format!("m::Text({}, {})", chars(text), self.line(expr.at)),
            (ExprKind::Text(_), Shape::Tagged | Shape::Never) => format!("m::Value({})", self.value(expr, Shape::Text)),
            (ExprKind::Integer(_), Shape::Tagged | Shape::Never) => format!("m::Value({})", self.exact(expr)),
            _ => self.convert(self.expr(expr), self.typing.expr(expr), wanted, expr.at),
        }
    }

    pub fn convert(&self, code: String, shape: Shape, wanted: Shape, at: At) -> String {
        match (shape, wanted) {
            _ if shape == wanted || (is_tagged(shape) && is_tagged(wanted)) => code,
            (Shape::Integer | Shape::Real | Shape::Boolean, Shape::Tagged | Shape::Never) => {
                format!("m::Value({code})")
            }
            (_, Shape::Tagged | Shape::Never) => {
                self.context.types.expose(shape);
                format!("m::tagged({code})")
            }
            (Shape::Tag, Shape::Text) => format!("m::Text(spelling({code}), {})", self.line(at)),
            (Shape::Never, _) => format!("m::never<{}>({code})", self.type_name(wanted)),
            _ => unreachable!("a value of {shape:?} is put where {wanted:?} is wanted"),
        }
    }

    /// `expr`, with exactly the type of its shape.
    pub fn exact(&self, expr: &Expr<'p>) -> String {
        let code = self.expr(expr);
        if matches!(expr.kind, ExprKind::Integer(_)) { format!("m::Integer{{{code}}}") } else { code }
    }

    pub fn tagged(&self, expr: &Expr<'p>) -> String {
        self.value(expr, Shape::Tagged)
    }

    /// An operand that must be an integer. `need` begins the message if it isn't.
    pub fn integer(&self, expr: &Expr<'p>, need: &str, at: At) -> String {
        match self.typing.expr(expr) {
            Shape::Integer => self.expr(expr),
            _ => format!("{}.integer(\"{need}\", {})", self.tagged(expr), self.line(at)),
        }
    }

    /// An operand that must be a Boolean. It is in brackets if it has an operator and `is_nested`.
    pub fn boolean(&self, expr: &Expr<'p>, need: &str, at: At, is_nested: bool) -> String {
        match self.typing.expr(expr) {
            Shape::Boolean if is_nested => self.nested(expr),
            Shape::Boolean => self.expr(expr),
            _ => format!("{}.boolean(\"{need}\", {})", self.tagged(expr), self.line(at)),
        }
    }

    pub fn condition(&self, expr: &Expr<'p>) -> String {
        self.boolean(expr, "a condition must be a Boolean", expr.at, false)
    }

    /// `expr`, as the operand of an operator.
    pub fn nested(&self, expr: &Expr<'p>) -> String {
        let code = self.expr(expr);
        match &expr.kind {
            ExprKind::Unary(UnaryOp::Truth, operand) if self.typing.expr(operand) == Shape::Boolean => {
                self.nested(operand)
            }
            ExprKind::Unary(UnaryOp::Not, _) | ExprKind::Binary(..) if self.typing.expr(expr) == Shape::Boolean => {
                format!("({code})")
            }
            _ => code,
        }
    }

    pub fn expr(&self, expr: &Expr<'p>) -> String {
        let (line, shapes) = (self.line(expr.at), self.typing.shapes);
        match &expr.kind {
            ExprKind::Integer(_) | ExprKind::Real(_) | ExprKind::Boolean(_) | ExprKind::Text(_) => {
                literal(expr, self.context.types).unwrap_or_default()
            }
            ExprKind::Place(place) => match place.access {
                Access::Copy if !shapes.is_flat(self.typing.place(place)) => {
                    format!("m::copy({}, {line})", self.place(place))
                }
                Access::Move if self.is_character(place) => format!("m::Text({})", self.place(place)),
                Access::Move => {
                    let owners = self.typing.shared_owners(place);
                    let tests = Vec::from_iter(owners.iter().map(|owner| format!("{}.is_sole()", self.place(owner))));
                    let comma = if tests.is_empty() { "" } else { ", " };
                    format!("m::take({}{comma}{})", self.place(place), tests.join(" && "))
                }
                _ => self.place(place),
            },
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, expr.at),
            ExprKind::Binary(operator, operands) => self.binary(expr, *operator, operands),
            ExprKind::Range(shape, bounds) => {
                let [start, end] = self.bounds(bounds, expr.at);
                format!("m::range<{}>({start}, {end}, {line})", self.context.types.element(*shape))
            }
            &ExprKind::Builtin(made, builtin, ref operands) => self.builtin(made, builtin, operands, expr.at),
            ExprKind::List(shape, elements) if !elements.is_empty() => {
                let elements =
                    Vec::from_iter(elements.iter().map(|element| self.value(element, shapes.element(*shape))));
                format!("{}::of({{{}}}, {line})", self.type_name(*shape), elements.join(", "))
            }
            &ExprKind::Record(shape @ Shape::Record(record), code, ref fields) => {
                fields.iter().for_each(|(name, _)| self.context.types.note_field(record, name));
                if let Some(constant) = self.context.constants.name(expr, shapes, self.context.types) {
                    return format!("{}(&{constant})", self.type_name(shape));
                }
                let fields = fields.iter().map(|(name, value)| (*name, self.value(value, shapes.field(shape, name))));
                self.record(record, code.routine, fields.collect(), expr.at)
            }
            ExprKind::List(shape, _) | ExprKind::Record(shape, ..) | ExprKind::Blank(shape) => {
                format!("{}()", self.type_name(*shape))
            }
        }
    }

    pub fn record(&self, record: usize, routine: Routine, fields: Vec<(&str, String)>, at: At) -> String {
        let value = self.context.types.initialiser(record, routine, fields, false);
        if self.typing.shapes.records[record].is_boxed {
            format!("{}({value}, {})", self.type_name(Shape::Record(record)), self.line(at))
        } else {
            value
        }
    }

    pub fn unary(&self, operator: UnaryOp, operand: &Expr<'p>, at: At) -> String {
        let line = self.line(at);
        match (operator, self.typing.expr(operand)) {
            (UnaryOp::Not, _) => format!("!{}", self.boolean(operand, "`!` needs a Boolean", at, true)),
            (UnaryOp::Truth, _) => self.condition(operand),
            (UnaryOp::Negate, Shape::Integer) => format!("m::negate({}, {line})", self.expr(operand)),
            (UnaryOp::Negate, Shape::Real) => format!("-({})", self.expr(operand)),
            (UnaryOp::Negate, _) => format!("m::negate({}, {line})", self.tagged(operand)),
            (UnaryOp::Len, Shape::List(_) | Shape::Dict(_)) => format!("{}.len()", self.expr(operand)),
            (UnaryOp::Len, Shape::Tag | Shape::Text) => format!("{}.len()", self.chars(operand)),
            (UnaryOp::Len, _) => format!("{}.len({line})", self.tagged(operand)),
            (UnaryOp::Routine, Shape::Record(record)) => {
                let arrow = if self.typing.shapes.records[record].is_boxed { "->" } else { "." };
                format!("{}{arrow}function()", self.expr(operand))
            }
            (UnaryOp::Routine, _) => format!("{}.function({line})", self.tagged(operand)),
        }
    }

    /// An operand that is a string, to be read.
    pub fn chars(&self, expr: &Expr<'p>) -> String {
        match (&expr.kind, self.typing.expr(expr)) {
            (ExprKind::Text(text), _) => chars(text),
            (_, Shape::Tag) => format!("spelling({})", self.expr(expr)),
            _ => self.expr(expr),
        }
    }

    pub fn bounds(&self, bounds: &[Expr<'p>], at: At) -> [String; 2] {
        [0, 1].map(|which| self.integer(&bounds[which], "`range` needs an integer", at))
    }

    /// The shape of what `place` is an element of.
    pub fn indexed_owner(&self, place: &Place<'p>) -> Option<Shape> {
        let ((Step::Element(_), _), steps) = place.steps.split_last()? else { return None };
        Some(
            steps
                .iter()
                .fold(self.function.variables[place.root].shape, |owner, (step, _)| self.typing.step(owner, step)),
        )
    }

    fn is_character(&self, place: &Place<'p>) -> bool {
        self.indexed_owner(place).is_some_and(Shape::is_text)
    }

    pub fn place(&self, place: &Place<'p>) -> String {
        let local = &self.locals[place.root];
        let mut code = if local.is_pointer { format!("(*{})", local.name) } else { local.name.clone() };
        let mut shape = self.function.variables[place.root].shape;
        let mut parts = String::new();
        for (number, (step, at)) in place.steps.iter().enumerate() {
            if number > 0 && number % LONGEST_PATH == 0 {
                // No name of the program's starts with an underscore.
                let part = format!("_part_{number}");
                parts += &format!("auto& {part} = [&]() __attribute__((noinline)) -> auto& {{ return {code}; }}(); ");
                code = part;
            }
            let adds = place.access == Access::Write && number + 1 == place.steps.len();
            code = match (step, shape) {
                (Step::Element(index), _) => self.element(code, shape, index, place.access, adds, *at),
                (Step::Field(name), Shape::Record(record)) => {
                    self.field(code, record, name, place.access.changes(), adds, *at)
                }
                (Step::Field(name), _) => {
                    format!("{code}.{}({}, {})", if adds { "set" } else { "field" }, quoted(name), self.line(*at))
                }
            };
            shape = self.typing.step(shape, step);
        }
        if parts.is_empty() { code } else { format!("([&]() -> auto& {{ {parts}return {code}; }}())") }
    }

    fn element(&self, owner: String, shape: Shape, index: &Expr<'p>, access: Access, adds: bool, at: At) -> String {
        let (line, position) = (self.line(at), || self.integer(index, "an index must be an integer", at));
        match shape {
            Shape::List(_) => format!("{owner}.at({}, {line})", position()),
            Shape::Text => format!("m::character({owner}, {}, {line})", position()),
            Shape::Tag => format!("m::character(spelling({owner}), {}, {line})", position()),
            Shape::Dict(_) => {
                let key = self.key(index, self.typing.shapes.key(shape));
                format!("{owner}.{}({key}, {line})", if adds { "slot" } else { "at" })
            }
            _ => {
                let changes = access.changes() || access == Access::Move;
                let method = if adds {
                    "slot"
                } else if changes {
                    "edit"
                } else {
                    "part"
                };
                format!("{owner}.{method}({}, {line})", self.tagged(index))
            }
        }
    }

    fn field(&self, owner: String, record: usize, name: &str, changes: bool, adds: bool, at: At) -> String {
        let (types, line) = (self.context.types, self.line(at));
        let Some(member) = types.member(record, name) else {
            return format!("m::missing({owner}, {}, {line})", quoted(name));
        };
        types.note_field(record, name);
        let Record { is_boxed, is_counted, .. } = self.typing.shapes.records[record];
        let owner = match is_boxed {
            true if changes && (is_counted || types.structs[record].has_constants) => format!("{owner}.edit({line})->"),
            true => owner + "->",
            false => owner + ".",
        };
        match &member.optional {
            None => owner + &member.name,
            Some([_, _, set]) if adds => format!("{owner}{set}()"),
            Some([_, get, _]) => format!("{owner}{get}({line})"),
        }
    }
}
