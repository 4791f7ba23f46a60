//! Expressions.

use sysm_base::Span;
use sysm_calculus::resolved::{Bid, Builtin, Call, Callee, Expr, ExprKind, Field, FunctionId, Link, UnaryOp};

use super::Compiler;
use crate::code::{Op, Operand, Register, Window};

impl<'p> Compiler<'_, 'p> {
    /// Leaves the value in `to`. Only the last step writes `to`, so it may be a variable of `expr`.
    pub(super) fn evaluate(&mut self, expr: &Expr<'p>, to: Register) {
        let (top, span) = (self.top, expr.span);
        match &expr.kind {
            &ExprKind::Integer(value) => self.emit(Op::Integer { to, value }, span),
            &ExprKind::Boolean(value) => self.emit(Op::Boolean { to, value }, span),
            ExprKind::String(text) => self.string(text, span, to, true),
            &ExprKind::Function(function) => self.record(&[], Some(function), span, to),
            ExprKind::Read(place) => {
                let from = self.place(place);
                self.emit(Op::Read { to, from }, span);
            }
            ExprKind::Take(place, bid, _) => {
                let from = self.place(place);
                self.code.has_aliases |= *bid == Bid::Ref;
                let op = match bid {
                    Bid::Copy => Op::Copy { to, from },
                    Bid::Move => Op::Move { to, from },
                    Bid::Ref => Op::Ref { to, from },
                };
                self.emit(op, span);
            }
            ExprKind::Unary(operand, operators) => self.unary(operand, operators, span, to),
            ExprKind::Chain(first, links) => self.chain(first, links, to),
            ExprKind::ShortCircuit { .. } => self.truth(expr, to),
            ExprKind::List(elements) => {
                let elements = self.window(elements);
                self.emit(Op::List { to, elements }, span);
            }
            ExprKind::Record(fields) => self.record(fields, None, span, to),
            ExprKind::Closure(captures, function) => self.record(captures, Some(*function), span, to),
            ExprKind::Builtin(operands, builtin) => self.builtin(operands, *builtin, span, to),
            ExprKind::Call(call) => self.call(call, to),
            _ => todo!(),
        }
        self.top = top;
    }

    pub(super) fn in_temporary(&mut self, expr: &Expr<'p>) -> Register {
        let to = self.temporary();
        self.evaluate(expr, to);
        to
    }

    fn window<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr<'p>>) -> Window
    where
        'p: 'e,
    {
        let first = self.top;
        for expr in exprs {
            self.in_temporary(expr);
        }
        Window { first, count: self.top - first }
    }

    fn string(&mut self, text: &'p str, span: Span, to: Register, owned: bool) {
        let literal = self.code.literals.len() as u32;
        self.code.literals.push(text);
        self.emit(Op::String { to, literal, owned }, span);
    }

    fn record(&mut self, fields: &[Field<'p>], function: Option<FunctionId>, span: Span, to: Register) {
        let first = self.window(fields.iter().map(|field| &field.value)).first;
        let names = self.intern(fields.iter().map(|field| field.name));
        let op = match function.map(|function| self.program.index_of(function) as u32) {
            Some(routine) if fields.is_empty() => Op::Function { to, routine },
            None if fields.is_empty() => Op::Unit { to },
            routine => Op::Record { to, first, names, routine },
        };
        self.emit(op, span);
    }

    fn unary(&mut self, operand: &Expr<'p>, operators: &[UnaryOp], span: Span, to: Register) {
        let partial = self.temporary();
        let mut value = self.operand(operand);
        for (index, &operator) in operators.iter().enumerate() {
            let to = if index + 1 == operators.len() { to } else { partial };
            self.emit_with_operands(Op::Unary { operator, to, value }, span, [operand.span; 2]);
            value = Operand::Register(partial);
        }
    }

    fn chain(&mut self, first: &Expr<'p>, links: &[Link<'p>], to: Register) {
        let partial = self.temporary();
        for (index, &Link { ref operand, operator, span }) in links.iter().enumerate() {
            let (left, right) = match index {
                0 => self.operands(first, operand),
                _ => (Operand::Register(partial), self.operand(operand)),
            };
            let to = if index + 1 == links.len() { to } else { partial };
            self.emit_with_operands(Op::Binary { operator, to, left, right }, span, [first.span, operand.span]);
            self.top = partial + 1;
        }
    }

    fn call(&mut self, call: &Call<'p>, to: Register) {
        let arguments = self.window(&call.arguments);
        match &call.callee {
            &Callee::Function(function, span) => {
                self.emit(Op::CallFunction { to, routine: self.program.index_of(function) as u32, arguments }, span);
            }
            Callee::Place(place) => {
                let callee = self.place(place);
                self.emit(Op::Call { to, callee, arguments }, place.span);
            }
        }
    }

    fn builtin(&mut self, operands: &[Expr<'p>], builtin: Builtin, span: Span, to: Register) {
        let first = &operands[0];
        let op = match builtin {
            Builtin::Len => Op::Len { to, value: self.operand(first) },
            Builtin::Range => Op::Range { to, end: self.operand(first) },
            Builtin::At => {
                let (list, index) = self.operands(first, &operands[1]);
                Op::At { to, list, index }
            }
            Builtin::Append => {
                Op::Append { to, list: self.in_temporary(first), element: self.in_temporary(&operands[1]) }
            }
            Builtin::Concat => Op::Concat { to, list: self.in_temporary(first), tail: self.in_temporary(&operands[1]) },
            Builtin::Put => Op::Put {
                to,
                list: self.in_temporary(first),
                index: self.operand_ahead_of(&operands[1], &operands[2]),
                element: self.in_temporary(&operands[2]),
            },
            _ => todo!(),
        };
        self.emit_with_operands(op, span, [first.span, operands.get(1).unwrap_or(first).span]);
    }

    /// Evaluates an operand of the very next instruction.
    pub(super) fn operand(&mut self, expr: &Expr<'p>) -> Operand {
        if let ExprKind::String(text) = expr.kind {
            let to = self.temporary();
            self.string(text, expr.span, to, false);
            return Operand::Register(to);
        }
        direct(expr).unwrap_or_else(|| Operand::Register(self.in_temporary(expr)))
    }

    pub(super) fn operands(&mut self, left: &Expr<'p>, right: &Expr<'p>) -> (Operand, Operand) {
        let first = if direct(right).is_some() { self.operand(left) } else { self.operand_ahead_of(left, right) };
        (first, self.operand(right))
    }

    /// Evaluates an operand that must keep its value, and meet any hole, before `later` is evaluated.
    fn operand_ahead_of(&mut self, expr: &Expr<'p>, later: &Expr<'p>) -> Operand {
        let ExprKind::Read(place) = &expr.kind else { return self.operand(expr) };
        let (to, from) = (self.temporary(), self.place(place));
        let op = if self.changes.may_change(later, place) { Op::Snapshot { to, from } } else { Op::Read { to, from } };
        self.emit(op, expr.span);
        Operand::Register(to)
    }
}

/// The operand for an expression that needs no step of its own.
fn direct(expr: &Expr<'_>) -> Option<Operand> {
    match &expr.kind {
        &ExprKind::Integer(value) => value.try_into().ok().map(Operand::Integer),
        ExprKind::Read(place) => place.slot().map(Operand::Register),
        _ => None,
    }
}
