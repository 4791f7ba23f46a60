//! Expressions.

use sysm_base::Span;
use sysm_calculus::builtin::Access;
use sysm_calculus::resolved::{Bid, Builtin, Call, Callee, Expr, ExprKind, Field, FunctionId, Link, UnaryOp};

use super::Compiler;
use crate::code::{Op, Operand, Register, Window};

impl<'p> Compiler<'_, 'p> {
    /// Leaves the value in `to`. Only the last step writes `to`, so it may be a variable of `expr`.
    pub(super) fn evaluate(&mut self, expr: &Expr<'p>, to: Register) {
        let claim = self.claim.take_if(|&mut (selection, _)| std::ptr::eq(selection, expr));
        self.produce(expr, to, claim.is_none());
        if let Some((_, target)) = claim {
            self.emit(Op::Claim { value: to, target }, expr.span);
        }
    }

    /// [`Self::evaluate`], but a selection may be a view unless it must be `owned`.
    pub(super) fn produce(&mut self, expr: &Expr<'p>, to: Register, owned: bool) {
        let (top, span) = (self.top, expr.span);
        match &expr.kind {
            &ExprKind::Integer(value) => self.emit(Op::Integer { to, value }, span),
            &ExprKind::Real(value) => self.emit(Op::Real { to, value }, span),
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
            ExprKind::Builtin(operands, builtin) => self.builtin(operands, *builtin, span, to, owned),
            ExprKind::Call(call) => self.call(call, to),
            ExprKind::Select(owner, selectors) => self.select(owner, selectors, to, owned),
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

    pub(super) fn string(&mut self, text: &'p str, span: Span, to: Register, owned: bool) {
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
            self.emit_with_operands(Op::Unary { operator, to, value }, span, [operand.span]);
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

    fn builtin(&mut self, operands: &[Expr<'p>], builtin: Builtin, span: Span, to: Register, owned: bool) {
        let op = match (builtin, operands) {
            (Builtin::Len, [value]) => Op::Len { to, value: self.operand(value) },
            (Builtin::Range, [end]) => Op::Range { to, end: self.operand(end) },
            (Builtin::Append, [list, element]) => {
                Op::Append { to, list: self.in_temporary(list), element: self.in_temporary(element) }
            }
            (Builtin::Concat, [list, tail]) => {
                Op::Concat { to, list: self.in_temporary(list), tail: self.in_temporary(tail) }
            }
            (Builtin::Put, [list, index, element]) => Op::Put {
                to,
                list: self.in_temporary(list),
                index: self.held(index, self.may_change([element], index)),
                element: self.in_temporary(element),
            },
            _ => {
                let mut values = [Operand::Integer(0); 3];
                for (position, (operand, access)) in operands.iter().zip(builtin.parameters()).enumerate() {
                    values[position] = match (access, &operand.kind) {
                        (Access::Read, _) | (_, ExprKind::Integer(_)) => {
                            self.operand_ahead_of(operand, &operands[position + 1..])
                        }
                        (Access::Take, _) => Operand::Register(self.in_temporary(operand)),
                    };
                }
                Op::Builtin { builtin, owned, to, operands: values }
            }
        };
        self.emit_with_operands(op, span, operands.iter().map(|operand| operand.span));
    }
}
