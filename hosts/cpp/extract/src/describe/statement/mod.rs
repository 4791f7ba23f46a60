//! Statements.

mod control;
mod declaration;
mod range;
mod returns;
mod write_back;

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::Object;

use crate::describe::{Describer, Exit};
use crate::tree::Node;

/// How many statements after a copy are searched for the overwriting.
const LONGEST_RUN: usize = 4;

impl<'u> Describer<'_, 'u> {
    pub fn statement(&mut self, node: &Node<'u>) {
        let span = self.span_of(node);
        self.control.floor = Some(Object(self.facts.function().objects.len() as u32));
        match (node.kind(), &node.children[..]) {
            (CXCursor_CompoundStmt, parts) => self.scoped(|this| this.statements(parts, span)),
            (CXCursor_DeclStmt, parts) => {
                self.facts.statement(span);
                self.declare_all(parts);
            }
            (CXCursor_VarDecl, _) => self.declare(node, false, None),
            (CXCursor_IfStmt, _) => self.scoped(|this| this.branch(node)),
            (CXCursor_SwitchStmt, [head @ .., body]) => self.scoped(|this| this.switch(node, head, body)),
            (CXCursor_CaseStmt | CXCursor_DefaultStmt, [.., inner]) => {
                if let Some(case) = self.control.cases.remove(&std::ptr::from_ref(node)) {
                    self.facts.place(case);
                }
                self.statement(inner);
            }
            (CXCursor_WhileStmt, [head @ .., body]) => {
                self.repeat(node, body, |this, after| this.loop_test(head, false, after), |_, _| {})
            }
            (CXCursor_DoStmt, [body, test @ ..]) if test.len() == 1 => {
                self.repeat(node, body, |_, _| {}, |this, after| this.loop_test(test, true, after))
            }
            (CXCursor_ForStmt, [head @ .., body]) => self.scoped(|this| this.for_loop(node, head, body)),
            (CXCursor_CXXForRangeStmt, [variable, range, body]) => {
                self.scoped(|this| this.range_loop(node, variable, range, body))
            }
            (CXCursor_BreakStmt, _) => self.jump(self.control.breaks.last().copied()),
            (CXCursor_ContinueStmt, _) => self.jump(self.control.continues.last().copied()),
            (CXCursor_GotoStmt, [label]) => {
                let label = self.label(label.name()).0;
                self.may_leave_any_scope();
                self.facts.jump(label);
            }
            (CXCursor_LabelStmt, [.., inner]) => {
                let (label, is_placed) = self.label(node.name());
                *is_placed = true;
                let label = *label;
                self.facts.place(label);
                self.statement(inner);
            }
            (CXCursor_ReturnStmt, _) => self.return_statement(node),
            (CXCursor_CXXTryStmt, [body, handlers @ ..]) => self.try_block(handlers, |this| this.statement(body)),
            (CXCursor_NullStmt | CXCursor_OverloadedDeclRef | CXCursor_MemberRef | CXCursor_ParmDecl, _) => {}
            // An attribute, such as `[[fallthrough]]`.
            (CXCursor_UnexposedStmt, [inner]) if !inner.is_expression() || inner.kind() == CXCursor_CallExpr => {
                self.statement(inner)
            }
            _ if node.is_expression() => {
                self.facts.statement(span);

                self.full_expression(|this| this.discard(node));
            }
            _ => {
                self.gaps.has_unknown_flow = true;
                self.opaque(node);
            }
        }
    }

    fn jump(&mut self, exit: Option<Exit>) {
        let Some(Exit { label, depth }) = exit else {
            self.gaps.has_unknown_flow = true;
            return;
        };
        self.leave(depth);
        self.facts.jump(label);
    }

    pub fn statements(&mut self, statements: &[Node<'u>], block: Span) {
        let (mut from, mut staged) = (block.start, None);
        for (index, statement) in statements.iter().enumerate() {
            if !is_plain(statement) {
                self.end_run(self.span_of(statement));
            }
            let rest = statements[index + 1..].iter().take(LONGEST_RUN);
            self.control.following =
                rest.take_while(|next| is_plain(statement) && is_plain(next)).map(|it| it.cursor).collect();
            self.stage(&mut staged, statements, index);
            self.statement(statement);
            self.settle(&mut staged, index);
            let until = statements.get(index + 1).map_or(block.end, |next| self.span_of(next).start);
            self.may_throw_in_other_build(Span::new(from.min(until), until));
            from = self.span_of(statement).end;
        }
        self.end_run(statements.last().map_or(self.span, |last| self.span_of(last)));
    }
}

fn is_plain(statement: &Node<'_>) -> bool {
    statement.is_expression() || statement.kind() == CXCursor_DeclStmt
}
