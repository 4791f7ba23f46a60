//! Moves a tree along its text, after an edit before it.

use sysm_base::Span;

use crate::syntax::{Arm, Block, Call, Expr, ExprKind, Field, Function, Name, Selector, Stmt, StmtKind};

/// A distance in bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shift(pub i32);

impl Shift {
    pub fn offset(self, offset: u32) -> u32 {
        offset.wrapping_add_signed(self.0)
    }

    pub fn span(self, span: &mut Span) {
        *span = Span::new(self.offset(span.start), self.offset(span.end));
    }

    pub fn statement(self, Stmt { kind, span }: &mut Stmt) {
        self.span(span);
        match kind {
            StmtKind::Assign(target, value) => {
                self.name(target);
                self.expression(value);
            }
            StmtKind::Update(update) => {
                self.name(&mut update.name);
                self.selectors(&mut update.selectors);
                self.expression(&mut update.value);
            }
            StmtKind::Null(name) => self.name(name),
            StmtKind::Call(call) => self.call(call),
            StmtKind::If(arms, otherwise) => {
                arms.iter_mut().for_each(|arm| self.arm(arm));
                otherwise.iter_mut().for_each(|block| self.block(block));
            }
            StmtKind::While(arm) => self.arm(arm),
            StmtKind::For(variable, arm) => {
                self.span(variable);
                self.arm(arm);
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(None) | StmtKind::Error(None) => {}
            StmtKind::Observe(value) | StmtKind::Return(Some(value)) => self.expression(value),
            StmtKind::Supply(names) => names.iter_mut().for_each(|name| self.span(name)),
            StmtKind::Demand(names) => names.iter_mut().for_each(|name| self.name(name)),
            StmtKind::Function(function) => self.function(function),
            StmtKind::Error(Some(name)) => self.span(name),
        }
    }

    fn expression(self, Expr { kind, span }: &mut Expr) {
        self.span(span);
        match kind {
            ExprKind::Name(keyword, name) => {
                keyword.iter_mut().for_each(|keyword| self.span(&mut keyword.span));
                self.name(name);
            }
            ExprKind::Integer(_) | ExprKind::Real(_) | ExprKind::String(_) | ExprKind::Boolean(_) => {}
            ExprKind::Select(owner, selectors) => {
                self.expression(owner);
                self.selectors(selectors);
            }
            ExprKind::Paren(inner) | ExprKind::Unary(_, inner) => self.expression(inner),
            ExprKind::Chain(first, rest) => {
                self.expression(first);
                rest.iter_mut().for_each(|(_, operand)| self.expression(operand));
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Record(fields) => self.fields(fields),
            ExprKind::List(elements) => elements.iter_mut().for_each(|element| self.expression(element)),
            ExprKind::Closure(function) => self.function(function),
        }
    }

    fn name(self, Name { root, fields }: &mut Name) {
        self.span(root);
        fields.iter_mut().for_each(|field| self.span(field));
    }

    fn selectors(self, selectors: &mut [Selector]) {
        for selector in selectors {
            match selector {
                Selector::Field(name) => self.span(name),
                Selector::Index(index, span) => {
                    self.expression(index);
                    self.span(span);
                }
            }
        }
    }

    fn call(self, Call { callee, arguments }: &mut Call) {
        self.name(callee);
        arguments.iter_mut().for_each(|argument| self.expression(argument));
    }

    fn arm(self, Arm { head, block }: &mut Arm) {
        self.expression(head);
        self.block(block);
    }

    fn block(self, Block { statements, span }: &mut Block) {
        self.span(span);
        statements.iter_mut().for_each(|statement| self.statement(statement));
    }

    fn fields(self, fields: &mut [Field]) {
        for Field { name, value } in fields {
            self.span(name);
            self.expression(value);
        }
    }

    fn function(self, Function { name, is_closure: _, captures, parameters, body, span }: &mut Function) {
        self.span(span);
        name.iter_mut().for_each(|name| self.span(name));
        self.fields(captures);
        parameters.iter_mut().for_each(|parameter| self.span(&mut parameter.name));
        self.block(body);
    }
}
