//! Expressions whose parts can be replaced, and that remember their text.

use sysm_base::{Edit, Span};
use sysm_calculus::builtin::{Access, Builtin};
use sysm_calculus::scope::{Binding, Scope};
use sysm_calculus::syntax::{Bid, BinaryOp, Call, Expr, ExprKind, Keyword, Name, Selector, Update};
use sysm_calculus::{Program, library};

use super::place::Place;

/// A longer expression reads better under its own name.
const LONGEST_FORWARDED: usize = 60;

#[derive(Clone, Debug)]
pub(super) enum Operation<'p> {
    Name {
        place: Place<'p>,
        is_moved: bool,
        /// It can't be replaced.
        is_fixed: bool,
        /// ILCR won't make it a move.
        is_pinned: bool,
    },
    Literal,
    /// The name of a top-level function, or of one of the library.
    Function(&'p str),
    Record(Vec<&'p str>),
    List,
    Closure(Vec<&'p str>),
    /// An operator, a selection or a built-in, which may fault.
    Primitive {
        short_circuits: bool,
    },
    /// The last part is the callee.
    Call,
}

#[derive(Clone, Debug)]
pub(super) struct Expression<'p> {
    pub operation: Operation<'p>,
    pub parts: Vec<Expression<'p>>,
    pub usage: Access,
    /// Where its text comes from. This is also its identity.
    pub origin: Span,
    /// The text that it stands in for.
    slot: Span,
    /// In a short capture, the name that a replacement has to spell out.
    capture: Option<&'p str>,
    is_replacement: bool,
}

impl<'p> Expression<'p> {
    fn new(operation: Operation<'p>, parts: Vec<Self>, usage: Access, span: Span) -> Self {
        Expression { operation, parts, usage, origin: span, slot: span, capture: None, is_replacement: false }
    }

    pub fn place(&self) -> Option<&Place<'p>> {
        match &self.operation {
            Operation::Name { place, .. } => Some(place),
            _ => None,
        }
    }

    /// With no name that may be replaced, as the trace shows its text.
    pub fn fixed(mut self) -> Self {
        if let Operation::Name { is_fixed, .. } = &mut self.operation {
            *is_fixed = true;
        }
        self.parts = self.parts.into_iter().map(Self::fixed).collect();
        self
    }

    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        self.parts.iter().for_each(|part| part.walk(visit));
    }

    /// Whether this is an operation or a call with `place` somewhere among its operands.
    pub fn computes_from(&self, place: &Place<'_>) -> bool {
        matches!(self.operation, Operation::Primitive { .. } | Operation::Call)
            && self.has(&|part| part.place().is_some_and(|used| used.overlaps(place)))
    }

    /// Whether it, or a part at any depth, is `wanted`.
    pub fn has(&self, wanted: &impl Fn(&Self) -> bool) -> bool {
        wanted(self) || self.parts.iter().any(|part| part.has(wanted))
    }

    pub fn has_closure(&self) -> bool {
        matches!(self.operation, Operation::Closure(_)) || self.parts.iter().any(Self::has_closure)
    }

    pub fn calls_a_variable(&self) -> bool {
        matches!(self.operation, Operation::Call) && self.parts.last().is_some_and(|callee| callee.place().is_some())
            || self.parts.iter().any(Self::calls_a_variable)
    }

    /// Whether this may be written where a name is used as `usage`, with no brackets added.
    pub fn can_stand(&self, usage: Access) -> bool {
        match self.operation {
            Operation::Name { .. } | Operation::Closure(_) => false,
            Operation::Literal | Operation::Function(_) => true,
            _ => usage == Access::Take,
        }
    }

    pub fn is_short(&self, program: &Program) -> bool {
        let text = self.text(program, false);
        text.chars().count() <= LONGEST_FORWARDED && !text.contains(['\n', '\r'])
    }

    pub fn replace_with(&mut self, other: &Self) {
        (self.operation, self.parts, self.origin) = (other.operation.clone(), other.parts.clone(), other.origin);
        self.is_replacement = true;
    }

    pub fn rename(&mut self, place: Place<'p>) {
        self.operation = Operation::Name { place, is_moved: false, is_fixed: false, is_pinned: false };
        self.is_replacement = true;
    }

    pub fn collect_edits(&self, program: &Program, edits: &mut Vec<Edit>) {
        if self.is_replacement {
            edits.push(Edit::new(self.slot, self.text_in_slot(program, false)));
        } else {
            self.parts.iter().for_each(|part| part.collect_edits(program, edits));
        }
    }

    /// Its text. For the prover, bids are left out, and a closure is a record of its captures and its
    /// position: z3 would take one with a rewritten capture for different code.
    pub fn text(&self, program: &Program, for_prover: bool) -> String {
        if (for_prover || self.is_replacement)
            && let Some(place) = self.place()
        {
            return place.to_string();
        }
        if for_prover && let Operation::Closure(captures) = &self.operation {
            let fields =
                captures.iter().zip(&self.parts).map(|(name, part)| format!(", {name} = {}", part.text(program, true)));
            return format!("{{fn = {}{}}}", self.origin.start, fields.collect::<String>());
        }
        let mut parts: Vec<_> = self.parts.iter().collect();
        parts.sort_by_key(|part| part.slot);
        let (mut text, mut done) = (String::new(), self.origin.start);
        for part in parts {
            text += program.text(Span::new(done, part.slot.start));
            text += &part.text_in_slot(program, for_prover);
            done = part.slot.end;
        }
        text + program.text(Span::new(done, self.origin.end))
    }

    fn text_in_slot(&self, program: &Program, for_prover: bool) -> String {
        let mut text = self.text(program, for_prover);
        if self.is_replacement
            && let Some(name) = self.capture
        {
            text = format!("{name} = {text}");
        }
        // `copy(x)` may touch the next statement.
        if program.source().text()[self.slot.end as usize..].starts_with(|c: char| c == '_' || c.is_alphanumeric()) {
            text.push(' ');
        }
        text
    }
}

/// Makes [`Expression`]s of one body's syntax.
pub(super) struct ExpressionReader<'p, 's> {
    pub program: &'p Program,
    pub scope: &'s Scope<'p>,
}

impl<'p> ExpressionReader<'p, '_> {
    pub fn expression(&self, expr: &'p Expr, usage: Access) -> Expression<'p> {
        let take = |expr| self.expression(expr, Access::Take);
        let read = |expr| self.expression(expr, Access::Read);
        let (operation, parts) = match &expr.kind {
            ExprKind::Paren(inner) => return self.expression(inner, usage),
            ExprKind::Call(call) => return self.call(call, expr.span, usage),
            ExprKind::Name(keyword, name) => (self.name(*keyword, name, expr.span, false), Vec::new()),
            ExprKind::Integer(_) | ExprKind::Real(_) | ExprKind::String(_) | ExprKind::Boolean(_) => {
                (Operation::Literal, Vec::new())
            }
            ExprKind::Unary(_, operand) => (Operation::Primitive { short_circuits: false }, vec![read(operand)]),
            ExprKind::Chain(first, rest) => {
                let short_circuits = rest.iter().any(|(operator, _)| matches!(operator, BinaryOp::And | BinaryOp::Or));
                let operands = std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand));
                (Operation::Primitive { short_circuits }, operands.map(read).collect())
            }
            ExprKind::List(elements) => (Operation::List, elements.iter().map(take).collect()),
            ExprKind::Record(fields) => (
                Operation::Record(fields.iter().map(|field| self.program.text(field.name)).collect()),
                fields.iter().map(|field| take(&field.value)).collect(),
            ),
            ExprKind::Closure(closure) => {
                let captures = closure.captures.iter().map(|capture| Expression {
                    capture: capture.value.span.covers(capture.name).then(|| self.program.text(capture.name)),
                    ..take(&capture.value)
                });
                let names = closure.captures.iter().map(|capture| self.program.text(capture.name));
                (Operation::Closure(names.collect()), captures.collect())
            }
            ExprKind::Select(owner, selectors) => {
                let operands = std::iter::once(&**owner).chain(selectors.iter().filter_map(Selector::index));
                (Operation::Primitive { short_circuits: false }, operands.map(read).collect())
            }
        };
        Expression::new(operation, parts, usage, expr.span)
    }

    pub fn call(&self, call: &'p Call, span: Span, usage: Access) -> Expression<'p> {
        if let Some(builtin) = self.free_name(&call.callee).and_then(Builtin::named) {
            let arguments = call
                .arguments
                .iter()
                .zip(builtin.parameters())
                .map(|(argument, &access)| self.expression(argument, access));
            if builtin.reads_file() {
                return Expression::new(
                    Operation::Call,
                    arguments.chain([self.fixed_name(&call.callee)]).collect(),
                    usage,
                    span,
                );
            }
            return Expression::new(Operation::Primitive { short_circuits: false }, arguments.collect(), usage, span);
        }
        let arguments = call.arguments.iter().map(|argument| self.expression(argument, Access::Take));
        Expression::new(Operation::Call, arguments.chain([self.fixed_name(&call.callee)]).collect(), usage, span)
    }

    /// The whole statement, as an operation that gives the new value of its place.
    pub fn update(&self, update: &'p Update, span: Span) -> Expression<'p> {
        let indices = update.selectors.iter().filter_map(Selector::index);
        let mut parts: Vec<_> = indices.map(|index| self.expression(index, Access::Read)).collect();
        parts.push(self.expression(&update.value, if update.operator.is_some() { Access::Read } else { Access::Take }));
        parts.push(self.fixed_name(&update.name));
        Expression::new(Operation::Primitive { short_circuits: false }, parts, Access::Read, span)
    }

    /// The name, if it is no variable and no function of the program.
    fn free_name(&self, name: &Name) -> Option<&'p str> {
        let is_free = matches!(self.scope.resolve(name.root), Binding::Builtin(_) | Binding::Unbound);
        (is_free && name.fields.is_empty()).then(|| self.program.text(name.root))
    }

    /// A name that matters as such: a call changes its callee, and an update its place.
    fn fixed_name(&self, name: &Name) -> Expression<'p> {
        Expression::new(self.name(None, name, name.span(), true), Vec::new(), Access::Read, name.span())
    }

    fn name(&self, keyword: Option<Keyword>, name: &Name, span: Span, is_fixed: bool) -> Operation<'p> {
        if matches!(self.scope.resolve(name.root), Binding::Function { .. })
            || self.free_name(name).and_then(library::function).is_some()
        {
            return Operation::Function(self.program.text(name.root));
        }
        let is_pinned = [span.start, name.root.start].into_iter().any(|at| self.program.pragmas().keeps(at));
        Operation::Name {
            place: Place::of(self.program, name),
            is_moved: keyword.is_some_and(|keyword| keyword.bid == Bid::Move),
            is_fixed: is_fixed || is_pinned || self.program.text(span).contains(['\n', '\r']),
            is_pinned,
        }
    }
}
