//! Expressions, from left to right.

use sysm_base::Span;
use sysm_calculus::scope::{Binding, Builtin};
use sysm_calculus::syntax::{Bid, BinaryOp, Call, Expr, ExprKind, Field, Name, UnaryOp};

use super::condition::short_circuits;
use super::{Compiler, Named};
use crate::code::{Op, Operand, Register, Window};

impl<'p> Compiler<'_, 'p> {
    /// Leaves an owned value in `to`. Only the last step writes `to`, so it may be a variable of `expr`.
    pub(super) fn take(&mut self, expr: &'p Expr, to: Register) {
        let (top, span) = (self.top, expr.span);
        match &expr.kind {
            ExprKind::Name(keyword, name) => {
                let op = match (self.resolve(name), keyword.map(|keyword| keyword.bid)) {
                    (Named::Function(routine), _) => Op::Function { to, routine },
                    (Named::Place(from), Some(Bid::Move)) => Op::Move { to, from },
                    (Named::Place(from), Some(Bid::Ref)) => {
                        self.code.has_aliases = true;
                        Op::Ref { to, from }
                    }
                    (Named::Place(from), _) => Op::Copy { to, from },
                };
                self.emit(op, name.span());
            }
            &ExprKind::Integer(value) => self.emit(Op::Integer { to, value }, span),
            &ExprKind::Boolean(value) => self.emit(Op::Boolean { to, value }, span),
            ExprKind::String(text) => self.string(text, span, to, true),
            ExprKind::Paren(inner) => self.take(inner, to),
            ExprKind::Unary(operators, inner) => self.unary(operators, inner, span, to),
            ExprKind::Chain(_, rest) if short_circuits(rest) => self.truth(expr, to),
            ExprKind::Chain(first, rest) => self.chain(first, rest, to),
            ExprKind::Call(call) => self.call(call, span, to),
            ExprKind::List(elements) => {
                let elements = self.take_all(elements.iter());
                self.emit(Op::List { to, elements }, span);
            }
            ExprKind::Record(fields) => self.record(fields, None, span, to),
            ExprKind::Closure(closure) => self.record(&closure.captures, Some(self.routine_of(closure)), span, to),
        }
        self.top = top;
    }

    pub(super) fn take_temporary(&mut self, expr: &'p Expr) -> Register {
        let to = self.temporary();
        self.take(expr, to);
        to
    }

    fn take_all(&mut self, exprs: impl Iterator<Item = &'p Expr>) -> Window {
        let first = self.top;
        for expr in exprs {
            self.take_temporary(expr);
        }
        Window { first, count: self.top - first }
    }

    fn string(&mut self, text: &'p str, span: Span, to: Register, owned: bool) {
        let literal = self.code.literals.len() as u32;
        self.code.literals.push(text);
        self.emit(Op::String { to, literal, owned }, span);
    }

    fn record(&mut self, fields: &'p [Field], routine: Option<u32>, span: Span, to: Register) {
        let first = self.take_all(fields.iter().map(|field| &field.value)).first;
        let names = self.intern(fields.iter().map(|field| field.name));
        let op = match routine {
            Some(routine) if fields.is_empty() => Op::Function { to, routine },
            None if fields.is_empty() => Op::Unit { to },
            _ => Op::Record { to, first, names, routine },
        };
        self.emit(op, span);
    }

    fn unary(&mut self, operators: &[UnaryOp], inner: &'p Expr, span: Span, to: Register) {
        let partial = self.temporary();
        let mut value = self.read(inner);
        for (index, &operator) in operators.iter().enumerate().rev() {
            let to = if index == 0 { to } else { partial };
            self.emit_with_operands(Op::Unary { operator, to, value }, span, [operand_span(inner); 2]);
            value = Operand::Register(partial);
        }
    }

    fn chain(&mut self, first: &'p Expr, rest: &'p [(BinaryOp, Expr)], to: Register) {
        let partial = self.temporary();
        for (index, &(operator, ref operand)) in rest.iter().enumerate() {
            let (left, right, spans) = match index {
                0 => self.read_pair(first, operand),
                _ => (Operand::Register(partial), self.read(operand), [operand_span(operand); 2]),
            };
            let to = if index + 1 == rest.len() { to } else { partial };
            self.emit_with_operands(Op::Binary { operator, to, left, right }, first.span.to(operand.span), spans);
            self.top = partial + 1;
        }
    }

    pub(super) fn call(&mut self, call: &'p Call, span: Span, to: Register) {
        if let Binding::Builtin(builtin) = self.scope.resolve(call.callee.root) {
            return self.builtin(builtin, &call.arguments, span, to);
        }
        let arguments = self.take_all(call.arguments.iter());
        let op = match self.resolve(&call.callee) {
            Named::Function(routine) => Op::CallFunction { to, routine, arguments },
            Named::Place(callee) => Op::Call { to, callee, arguments },
        };
        self.emit(op, call.callee.span());
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &'p [Expr], span: Span, to: Register) {
        let first = &arguments[0];
        let mut spans = [operand_span(first); 2];
        let op = match builtin {
            Builtin::Len => Op::Len { to, value: self.read(first) },
            Builtin::Range => Op::Range { to, end: self.read(first) },
            Builtin::At => {
                let (list, index);
                (list, index, spans) = self.read_pair(first, &arguments[1]);
                Op::At { to, list, index }
            }
            Builtin::Append => {
                Op::Append { to, list: self.take_temporary(first), element: self.take_temporary(&arguments[1]) }
            }
            Builtin::Concat => {
                Op::Concat { to, list: self.take_temporary(first), tail: self.take_temporary(&arguments[1]) }
            }
            Builtin::Put => Op::Put {
                to,
                list: self.take_temporary(first),
                index: self.read_ahead_of(&arguments[1], &arguments[2]),
                element: self.take_temporary(&arguments[2]),
            },
        };
        self.emit_with_operands(op, span, spans);
    }

    /// The operand for an expression that needs no step of its own.
    fn direct(&self, expr: &Expr) -> Option<Operand> {
        match &expr.without_parens().kind {
            &ExprKind::Integer(value) => value.try_into().ok().map(Operand::Integer),
            ExprKind::Name(_, name) => self.variable(name).map(Operand::Register),
            _ => None,
        }
    }

    /// Reads an operand of the very next instruction.
    pub(super) fn read(&mut self, expr: &'p Expr) -> Operand {
        self.direct(expr).unwrap_or_else(|| match &expr.without_parens().kind {
            ExprKind::Name(_, name) => self.view(name, false),
            ExprKind::String(text) => {
                let to = self.temporary();
                self.string(text, expr.span, to, false);
                Operand::Register(to)
            }
            _ => Operand::Register(self.take_temporary(expr)),
        })
    }

    pub(super) fn read_name(&mut self, name: &Name) -> Operand {
        self.variable(name).map_or_else(|| self.view(name, false), Operand::Register)
    }

    fn view(&mut self, name: &Name, may_change: bool) -> Operand {
        let to = self.temporary();
        let op = match self.resolve(name) {
            Named::Function(routine) => Op::Function { to, routine },
            Named::Place(from) if may_change => Op::Snapshot { to, from },
            Named::Place(from) => Op::Read { to, from },
        };
        self.emit(op, name.span());
        Operand::Register(to)
    }

    pub(super) fn read_pair(&mut self, left: &'p Expr, right: &'p Expr) -> (Operand, Operand, [Span; 2]) {
        let first = if self.direct(right).is_some() { self.read(left) } else { self.read_ahead_of(left, right) };
        (first, self.read(right), [operand_span(left), operand_span(right)])
    }

    /// Reads an operand that must keep its value, and meet any hole, before `later` is evaluated.
    fn read_ahead_of(&mut self, expr: &'p Expr, later: &'p Expr) -> Operand {
        let ExprKind::Name(_, name) = &expr.without_parens().kind else { return self.read(expr) };
        let mut may_change = false;
        later.walk(&mut |part| match &part.kind {
            ExprKind::Name(Some(keyword), moved) if keyword.bid == Bid::Move => may_change |= self.overlap(name, moved),
            ExprKind::Call(call) => may_change |= self.overlap(name, &call.callee),
            _ => {}
        });
        self.view(name, may_change)
    }
}

fn operand_span(expr: &Expr) -> Span {
    expr.without_parens().span
}
