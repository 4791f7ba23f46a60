//! Statements, and the edges between them.

use sysm_base::Span;
use sysm_base::flow::{Effect, Origin, PlaceId, Target};

use super::Lowering;
use crate::scope::{Binding, Role};
use crate::syntax::{Arm, Block, ExprKind, Name, Stmt, StmtKind};

impl<'p> Lowering<'p> {
    pub(super) fn statements(&mut self, statements: &'p [Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'p Stmt) {
        let span = statement.span;
        match &statement.kind {
            StmtKind::Assign(target, value) => {
                self.graph.statement(span);
                let variable = self.alias_holder(target);
                match self.take_into(value, variable.is_some()).zip(variable) {
                    Some((site, variable)) => self.graph.bind(variable, Origin::Site(site), target.span()),
                    None => self.write(target, Effect::Supply),
                }
            }
            StmtKind::Null(target) => {
                self.graph.statement(span);
                self.write(target, Effect::Null);
            }
            StmtKind::Observe(name) => {
                self.graph.statement(span);
                self.read_name(name);
            }
            StmtKind::Call(call) => {
                self.graph.statement(span);
                self.call(call);
            }
            StmtKind::If(arms, otherwise) => self.branches(span, arms, otherwise.as_ref()),
            StmtKind::While(arm) => {
                self.graph.statement(span.to(arm.head.span));
                self.repeat(span, arm, |lowering, after| {
                    lowering.read(&arm.head);
                    if !arm.head.is_true() {
                        lowering.graph.branch(after);
                    }
                });
            }
            StmtKind::For(variable, arm) => {
                self.graph.statement(span.to(arm.head.span));
                let (name, source) = (Name::bare(*variable), arm.head.without_parens());
                let source = if let ExprKind::Name(_, name) = &source.kind { name.span() } else { source.span };
                let variable = self.alias_holder(&name);
                let site = self.take_into(&arm.head, variable.is_some());
                let list = site.map(|site| self.hold(site, "<list>", source));
                self.repeat(span, arm, |lowering, after| {
                    if let Some(list) = list {
                        lowering.graph.read(list, source);
                    }
                    lowering.graph.branch(after);
                    match site.zip(variable) {
                        Some((site, variable)) => lowering.graph.bind(variable, Origin::Element(site), name.root),
                        None => lowering.write(&name, Effect::Supply),
                    }
                });
            }
            StmtKind::Break => self.leave(span, self.loops.last().map(|&(_, after)| after), "is outside any loop"),
            StmtKind::Continue => self.leave(span, self.loops.last().map(|&(next, _)| next), "is outside any loop"),
            StmtKind::Return(value) => {
                self.graph.statement(span);
                if let Some(value) = value {
                    self.take(value);
                }
                let keyword = Span::new(span.start, span.start + "return".len() as u32);
                self.leave(keyword, self.exit, "is outside any function");
            }
            StmtKind::Error(None) => self.has_syntax_error = true,
            StmtKind::Supply(_) | StmtKind::Demand(_) | StmtKind::Function(_) | StmtKind::Error(Some(_)) => {}
        }
    }

    /// The variable that `target` is, if that can be an alias.
    fn alias_holder(&self, target: &Name) -> Option<PlaceId> {
        if !self.for_aliases || !target.fields.is_empty() {
            return None;
        }
        let Binding::Variable(index) = self.scope.resolve(target.root) else { return None };
        matches!(self.scope.variables[index].role, Role::Local | Role::Parameter(_)).then(|| self.variables[index])
    }

    fn write(&mut self, target: &Name, effect: Effect) {
        let binding = self.scope.resolve(target.root);
        if self.is_self_name(binding) {
            return self.error(target.root, "is the closure's self name; neither it nor its fields can be assigned");
        }
        if let Some(place) = self.place_of(target, binding) {
            self.graph.write(effect, place, target.span());
        }
    }

    fn branches(&mut self, span: Span, arms: &'p [Arm], otherwise: Option<&'p Block>) {
        let after = self.graph.target();
        for (index, arm) in arms.iter().enumerate() {
            let head = if index == 0 { span.to(arm.head.span) } else { arm.head.span };
            let next = self.graph.target();
            self.graph.statement(head);
            self.read(&arm.head);
            self.graph.branch(next);
            self.graph.enter_region(false, head);
            self.statements(&arm.block.statements);
            self.graph.jump(after);
            self.graph.leave_region();
            self.graph.place(next);
        }
        if let Some(block) = otherwise {
            self.graph.enter_region(false, Span::new(block.span.start, block.span.start + 1));
            self.statements(&block.statements);
            self.graph.leave_region();
        }
        self.graph.place(after);
    }

    /// A loop. `begin_round` lowers what starts each round, given the way out.
    fn repeat(&mut self, span: Span, arm: &'p Arm, begin_round: impl FnOnce(&mut Self, Target)) {
        let (next, after) = (self.graph.target(), self.graph.target());
        self.graph.place(next);
        self.graph.enter_region(true, span.to(arm.head.span));
        begin_round(self, after);
        self.loops.push((next, after));
        self.statements(&arm.block.statements);
        self.loops.pop();
        self.graph.jump(next);
        self.graph.leave_region();
        self.graph.place(after);
    }

    fn leave(&mut self, keyword: Span, target: Option<Target>, misplaced: &str) {
        match target {
            Some(target) => self.graph.jump(target),
            None => self.error(keyword, misplaced),
        }
    }
}
