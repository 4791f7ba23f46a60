//! Moves from what the function doesn't own, but overwrites or pops a few statements later. From such a site to the
//! end of its run of plain statements, each way out is described as a read of the world.

use clang_sys::CXCursor_DeclStmt;
use sysm_base::Span;

use super::{Describer, Form};
use crate::tree::{Cursor, Node};

/// How many statements after a copy are searched for the overwriting.
const LONGEST_RUN: usize = 4;

#[derive(Default)]
pub(super) struct Run<'u> {
    /// The plain statements that follow the current one, if that is plain too.
    following: Vec<Cursor<'u>>,
    /// Some site of it has `is_refilled_unobserved`.
    has_brief_site: bool,
}

fn is_plain(statement: &Node<'_>) -> bool {
    statement.is_expression() || statement.kind() == CXCursor_DeclStmt
}

impl<'u> Describer<'_, 'u> {
    /// The statements of a block.
    pub(super) fn statements(&mut self, statements: &[Node<'u>], block: Span) {
        let mut from = block.start;
        for (index, statement) in statements.iter().enumerate() {
            if !is_plain(statement) {
                self.end_run(self.span_of(statement));
            }
            let rest = statements[index + 1..].iter().take(LONGEST_RUN);
            self.run.following =
                rest.take_while(|next| is_plain(statement) && is_plain(next)).map(|it| it.cursor).collect();
            self.statement(statement);
            let until = statements.get(index + 1).map_or(block.end, |next| self.span_of(next).start);
            self.may_throw_in_other_build(Span::new(from.min(until), until));
            from = self.span_of(statement).end;
        }
        self.end_run(statements.last().map_or(self.span, |last| self.span_of(last)));
    }

    fn end_run(&mut self, span: Span) {
        self.may_leave_run(span);
        self.run = Run::default();
    }

    /// Control may leave the run here, and other code may then read what was moved from.
    pub(super) fn may_leave_run(&mut self, span: Span) {
        if self.run.has_brief_site {
            self.may_use(self.world, span);
        }
    }

    /// Whether one of the next few statements overwrites or pops `source`. The analysis still has to show that it is
    /// the same object.
    pub(super) fn is_overwritten_soon(&mut self, source: &Node<'u>) -> bool {
        let container = Form::of_call(source).and_then(|form| form.object?.node());
        let Some(named) = container.map_or(source, Node::unwrapped).referenced() else { return false };
        let overwrites = |&statement: &Cursor<'u>| {
            let statement = Node::new(statement);
            let Some((callee, form)) = Form::of_direct_call(statement.unwrapped()) else { return false };
            let model = || self.context.model(callee, form.object_type(), form.arity());
            form.object.and_then(|object| object.node()?.unwrapped().referenced()) == Some(named)
                && (callee.is_copy_or_move() || model().is_some_and(|model| model.refills || model.removes.is_some()))
        };
        let is_found = self.run.following.iter().any(overwrites);
        self.run.has_brief_site |= is_found;
        is_found
    }
}
